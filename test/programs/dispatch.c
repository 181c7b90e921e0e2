// Jump tables, and each way in which code and data refer to things.
#include <stdio.h>
#include <stdlib.h>

volatile int sink;
int counts[16];
const char *const names[] = {"only in a table", "its neighbour"};

#define CASE(n) \
  case n:       \
    __asm__ volatile(".globl at_" #n "\nat_" #n ":"); \
    sink = sink * n + n;                              \
    break;

__attribute__((noinline)) void first(int kind) {
  switch (kind) { CASE(10) CASE(11) CASE(12) CASE(13) CASE(14) CASE(15) CASE(16) CASE(17)
                  CASE(18) CASE(19) CASE(20) CASE(21) }
}

// Its table follows the other's, with nothing between them.
__attribute__((noinline)) void second(int kind) {
  switch (kind) { CASE(30) CASE(31) CASE(32) CASE(33) CASE(34) CASE(35) CASE(36) CASE(37)
                  CASE(38) CASE(39) CASE(40) CASE(41) CASE(42) }
}

void (*const handlers[])(int) = {first, second};

int main(int argc, char **argv) {
  if (argc > 9) exit(3);
  counts[3] = argc;
  handlers[argc & 1](argc);
  printf("\nAfter a break: %s\n", names[argc & 1]);
  return counts[5];
}
