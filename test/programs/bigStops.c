/* One loop to step through: near the top of the stack, far down it, or beside a huge local. */
#include <string.h>

static void loop(void) {
  int a = 0, b = 0;
  for (;;) {
    a++; /* LOOP */
    b ^= a;
  }
}

static void wide(void) {
  int a = 0, b = 0, many[1000000];
  for (int i = 0; i < 1000000; i++) many[i] = i;
  for (;;) {
    a++; /* WIDE */
    b ^= many[a];
  }
}

static void descend(int depth) {
  if (depth == 0) loop();
  descend(depth - 1);
}

int main(int argc, char **argv) {
  if (!strcmp(argv[argc - 1], "wide")) wide();
  descend(strcmp(argv[argc - 1], "deep") ? 2 : 100000);
}
