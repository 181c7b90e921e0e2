/* Prints that many numbered 80-column lines, as fast as it can. With a negative count, it sleeps. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
  long count = argc > 1 ? atol(argv[1]) : 0;
  while (count < 0) pause();
  setvbuf(stdout, NULL, _IOFBF, 1 << 16);
  for (long i = 0; i < count; i++) printf("%012ld %065d\n", i, 0);
  return 0;
}
