/* A small call graph, to be read with and without its symbols. */
#include <stdio.h>

int checked;

int leaf(int value) {
  return checked += value; /* in leaf */
}

int (*indirect)(int) = leaf;

int middle(int value) {
  puts("middle");
  return leaf(value) + indirect(value); /* calls leaf */
}

int main(void) {
  int first = middle(1);
  return first + leaf(2) == 0;
}
