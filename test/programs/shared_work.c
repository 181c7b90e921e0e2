/* One behaviour for each first argument, for the tests of sharing a session. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct node {
  int key;
  struct node *next;
};

int counter = 5;
int numbers[5000];
volatile long spins;

int bump(void) { return ++counter; }

static int sum(int limit) {
  int total = 0;
  for (int i = 1; i <= limit; i++) {
    total += i; /* adding */
  }
  return total; /* summed */
}

static void *idle(void *started) {
  pthread_barrier_wait(started);
  for (;;) pause();
}

static int crash(struct node *node) {
  int attempt = 3;
  return node->next->next->key + attempt; /* crashing */
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  struct node last = {2, NULL}, first = {1, &last};
  for (int i = 0; i < 5000; i++) numbers[i] = i;
  printf("mode [%s]\n", mode); /* ready */

  if (strcmp(mode, "crash") == 0) {
    pthread_barrier_t started;
    pthread_t thread;
    pthread_barrier_init(&started, NULL, 2);
    pthread_create(&thread, NULL, idle, &started);
    pthread_barrier_wait(&started);
    puts("about to ``` <b>fall</b> \033[2J over");
    return crash(&first);
  }
  assert(strcmp(mode, "assert") != 0); /* asserting */
  if (strcmp(mode, "spin") == 0)
    for (;;) spins++; /* spinning */
  if (strcmp(mode, "gate") == 0)
    while (access("gate", F_OK) != 0) usleep(1000);
  if (strcmp(mode, "ask") == 0 && scanf("%d", &counter) == 1) printf("got %d\n", counter);
  if (strcmp(mode, "flood") == 0)
    for (int i = 0; i < 5000; i++) printf("line %d\n", i);

  printf("sum %d\n", sum(argc > 2 ? atoi(argv[2]) : 10)); /* summing */
  return 7;
}
