/* A second thread that is certain to be parked in `work` by the end of main. */
#include <pthread.h>

static volatile int parked;

static void *work(void *argument) {
  int ticket = 41;
  for (;;) parked = ticket;
  return argument;
}

int main(void) {
  pthread_t thread;
  int own = 7;
  pthread_create(&thread, 0, work, 0);
  while (!parked) continue;
  return own; /* ready */
}
