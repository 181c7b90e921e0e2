#include <stdio.h>

struct point {
  int x, y;
};

int total;

static int square(int n) {
  int result = n * n; /* SQUARE */
  return result;
}

static void nothing(void) {
  total += 0; /* NOTHING */
}

int main(void) {
  struct point corner = {3, 4}; /* FIRST */
  int x = corner.x;             /* SECOND */
  x += corner.y;                /* THIRD */

  nothing(); /* AFTER BLANK */
  for (int i = 0; i < 10; i++) {
    total += square(i); /* LOOP */
  }
  printf("total %d\n", total); /* PRINT */
  return x;
}
