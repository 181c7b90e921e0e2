/* One of each kind of C value, including the awkward ones. */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

#define BUMP(x) ((x) += 1)

struct node {
  int key;
  struct node *next;
};

struct packet {
  unsigned kind : 3;
  union {
    int whole;
    unsigned char bytes[4];
  };
  struct {
    short x, y;
  } corner[2];
};

enum colour { RED, GREEN, BLUE };

int calls;
int million[1000000];
static const char *greeting = "hello";

int counted(int by) { return calls += by; }

int inspect(int depth, struct node *ring) {
  int shadowed = 1;
  uint64_t big = (1ULL << 53) + 1;
  unsigned __int128 wide = (unsigned __int128)1 << 100;
  int negative = -2;
  uint8_t small = 200;
  char letter = 'A';
  bool yes = true;
  double nothing = NAN;
  enum colour colour = BLUE;
  const char *invalid = "a\xff\"\\\n\xc3\xa9";
  const char *wild = (const char *)8;
  struct node *stray = (struct node *)16;
  const wchar_t *broad = L"wide \u00e9";
  char buffer[16] = "abc";
  char lengthy[5000] = {0};
  int grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
  int *cells = grid[0];
  int (*callback)(int) = counted;
  struct packet packet = {5, {.whole = 258}, {{1, 2}, {3, 4}}};
  int huge[1000000];
  memset(lengthy, 'x', sizeof lengthy - 1);
  huge[999999] = 7;
  {
    int shadowed = 2;
    puts(greeting); /* ready */
    depth += shadowed;
  }
  return depth + shadowed;
}

int main(void) {
  struct node first = {1, 0}, second = {2, &first};
  first.next = &second;
  million[999999] = 42;
  return inspect(10, &first) == 0;
}
