// A heap with each kind of free chunk, and then the damage that the argument names.
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

char *kept, *victim, *cached, *fast, *small, *large, *unsorted, *mapped, *threaded;
void *loop = &loop;

static void *allocate(void *unused) {
  threaded = strcpy(malloc(100), "from a thread");
  return unused;
}

void ready(void) {}

int main(int argc, char **argv) {
  char *many[8], *wide[8];
  pthread_t thread;
  pthread_create(&thread, NULL, allocate, NULL);
  pthread_join(thread, NULL);
  kept = strcpy(malloc(24), "hunter2");
  victim = malloc(24);
  mapped = malloc(1 << 20);
  for (int i = 0; i < 8; i++) many[i] = malloc(40), wide[i] = malloc(200), malloc(8);
  large = malloc(2000), malloc(8);
  unsorted = malloc(3000), malloc(8);
  for (int i = 0; i < 8; i++) free(wide[i]);
  free(large);
  char *last = malloc(5000);  // Sorts those two.
  free(unsorted);
  for (int i = 0; i < 8; i++) free(many[i]);
  cached = many[6], fast = many[7], small = wide[7];
  ready();

  const char *damage = argc > 1 ? argv[1] : "";
  if (!strcmp(damage, "overflow")) memset(kept, 'A', 32);
  if (!strcmp(damage, "top")) memset(last, 'A', 5008);
  if (!strcmp(damage, "stale")) memset(cached, 'A', 8);
  if (!strcmp(damage, "binned")) memset(large, 'A', 8);
  if (!strcmp(damage, "twice")) malloc(40), cached = many[0], cached[8] ^= 1, free(cached);
  ready();
  return 0;
}
