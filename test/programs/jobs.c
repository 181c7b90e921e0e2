/* Each line of input starts a thread that does one job, while main waits for the next line. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void *job(void *argument) {
  long number = (long)argument; /* JOB */
  printf("job %ld\n", number);  /* REPORT */
  for (;;) pause();
}

int main(void) {
  pthread_t thread;
  char line[16];
  for (long number = 1; fgets(line, sizeof line, stdin); number++)
    pthread_create(&thread, 0, job, (void *)number);
  return 0;
}
