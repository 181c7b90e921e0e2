#include <cstdio>
#include <cstdlib>
#include <vector>

#define LIMIT 3

struct Padded {
  char tag;
  long weight;
  struct {
    short x;
    int y;
  } inner;
  unsigned ready : 1, kind : 3;
};
typedef Padded Parcel;
enum Colour { RED, GREEN };

int numbers[100000];
Colour colour = GREEN;

static int twice(int n) {
  return 2 * n; /* TWICE */
}

int main(int argc, char **argv) {
  Parcel parcel = {'p', 7, {1, 2}, 1, 5};
  std::vector<int> items{10, 20, 30};
  int c = 0;
  numbers[99999] = 42; /* READY */
  for (int i = 0; i < LIMIT; i++) {
    c += twice(i); /* LOOP */
  }
  parcel.weight = c; /* WEIGH */
  std::printf("c=%d %s\n", c, argc > 1 ? argv[1] : "");
  try {
    throw 1; /* THROW */
  } catch (int) {
  }
  int *nowhere = nullptr;
  return argc > 2 ? *nowhere : 3; /* CRASH */
}
