/* Threads reach one line together, while more are being started. */
#include <pthread.h>

enum { MEETING = 4, THREADS = 8 };
static pthread_barrier_t barrier;
static int arrived;

static void *meet(void *unused) {
  pthread_barrier_wait(&barrier);
  arrived++;
  return unused;
}

static void *pass(void *unused) { return unused; }

int main(void) {
  pthread_t threads[THREADS];
  pthread_barrier_init(&barrier, 0, MEETING);
  for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], 0, i < MEETING ? meet : pass, 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], 0);
  return 0;
}
