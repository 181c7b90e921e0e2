/* Numeric code: nested loops over globals, rows on the heap, and backtracking. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char composite[5000];
static int columns[8];

static int count_primes(int limit) {
  int primes = 0;
  for (int n = 2; n < limit; n++) {
    if (composite[n])
      continue;
    primes += 1;
    for (int multiple = n * 2; multiple < limit; multiple += n) composite[multiple] = 1;
  }
  return primes;
}

static int smaller(int a, int b) { return a < b ? a : b; }

static int distance(const char *from, const char *to) {
  int rows = strlen(from) + 1, width = strlen(to) + 1;
  int **cost = malloc(rows * sizeof *cost);
  for (int i = 0; i < rows; i++) {
    cost[i] = calloc(width, sizeof **cost);
    cost[i][0] = i;
  }
  for (int j = 0; j < width; j++)
    cost[0][j] = j;
  for (int i = 1; i < rows; i++) {
    for (int j = 1; j < width; j++) {
      int change = cost[i - 1][j - 1] + (from[i - 1] != to[j - 1]);
      int gap = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
      cost[i][j] = smaller(change, gap);
    }
  }
  return cost[rows - 1][width - 1];
}

static int is_safe(int row, int column) {
  for (int earlier = 0; earlier < row; earlier++) {
    int gap = abs(columns[earlier] - column);
    if (gap == 0 || gap == row - earlier)
      return 0;
  }
  return 1;
}

static int queens(int row, int size) {
  if (row == size)
    return 1;
  int solutions = 0;
  for (int column = 0; column < size; column++) {
    if (!is_safe(row, column))
      continue;
    columns[row] = column;
    solutions += queens(row + 1, size);
  }
  return solutions;
}

int main(void) {
  int primes = count_primes(4000);
  int edits = distance("the quick brown fox", "a quack brawn box");
  double root = primes;
  do {
    root = (root + primes / root) / 2;
  } while (root * root - primes > 0.001);
  printf("%d %d %.6f ", primes, edits, root);
  printf("%d\n", queens(0, 7));
  return 0;
}
