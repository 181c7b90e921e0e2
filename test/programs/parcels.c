#include <stdio.h>
#include <stdlib.h>

struct parcel {
  int width;
  int height;
};

static int area(struct parcel parcel) {
  int result = parcel.width * parcel.height; /* in area */
  result += 1; /* after product */
  return result; /* leaving area */
}

int main(int argc, char **argv) {
  struct parcel first = {6, 7};
  for (int i = 1; i < argc; i++) printf("argument [%s]\n", argv[i]);
  if (getenv("GREETING")) {
    int number = 0;
    if (scanf("%d", &number) == 1) printf("%s %d\n", getenv("GREETING"), number * 2);
  }
  int total = area(first); /* calls area */
  printf("total %d\n", total);
  return 0;
}
