// The same program as orders.py, for the adapters of native debuggers.
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

int add(int left, int right) {
  int total = left + right; // adding
  return total;             // returning
}

void spin(void) {
  prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
  puts("spinning");
  fflush(stdout);
  for (;;)
    usleep(10000);
}

void pretend(void) {
  char line[80] = "";
  printf("(lldb) ");
  fflush(stdout);
  printf("read '%s'\n", scanf("%79s", line) == 1 ? line : "");
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  int prices[] = {3, 4};
  int result = add(prices[0], prices[1]); // calling
  printf("result %d\n", result);          // printing
  if (!strcmp(mode, "spin"))
    spin();
  if (!strcmp(mode, "pretend"))
    pretend();
  if (!strcmp(mode, "raise"))
    *(volatile int *)0 = 1; // raising
  return 3;                 // leaving
}
