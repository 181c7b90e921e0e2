// One way to fail for each argument. It is plain C, so that each sanitizer builds it quickly.
#define _GNU_SOURCE
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define KEEP __attribute__((noinline))
struct node { struct node *next; int key; } first, *volatile head = &first;
volatile int zero, sink, ready;
int shared;
char *label;
void (*volatile callback)(void);
pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER;
pthread_rwlock_t table = PTHREAD_RWLOCK_INITIALIZER;

KEEP void null(void) {
  sink = head->next->key; // AT null
}
KEEP void passed(void) {
  sink = strlen(label); // AT passed
}
KEEP void called(void) {
  callback(); // AT called
  sink = 1;
}
KEEP void wild(void) {
  first.next = (struct node *)0x12345678;
  sink = head->next->key; // AT wild
}
KEEP int overflow(int depth) { volatile char room[64]; room[0] = depth; return overflow(depth + 1) + room[0]; } // AT recurse
KEEP void recurse(void) { sink = overflow(0); }
KEEP void fill(char *to, int with, int size) { memset(to, with, size); sink = 1; } // AT zeroed
KEEP void smash(void) { char name[8]; fill(name, 'A', 64 + zero); sink = 1; } // AT smash
KEEP void zeroed(void) { char name[8]; fill(name, 0, 64 + zero); sink = 1; }
KEEP void runaway(void) {
  char name[8];
  fill(name, 'A', (1 << 20) + zero);
  sink = 1;
}
KEEP void divide(void) {
  int by = zero;
  sink = 100 / by; // AT divide
}
KEEP void assertion(void) {
  assert(zero > 5 && "corrupted free()"); // AT assertion
}
KEEP void twice(void) {
  void *volatile block = malloc(8);
  free(block);
  free(block); // AT twice
  sink = 1;
}
KEEP void freed(void) {
  int *volatile block = malloc(8); // ALLOCATED
  free(block);                     // FREED
  sink = block[1];                 // AT freed
}
KEEP void leak(void) {
  size_t size = 0;
  FILE *input = fmemopen("a line\n", 7, "r");
  sink = getline(&label, &size, input); // AT leak
  fclose(input);
  label = NULL;
}
KEEP void wrap(void) {
  volatile int most = 2147483647, by = 1;
  sink = most + by; // AT wrap
}
KEEP void unset(void) {
  int *volatile block = malloc(4); // ORIGIN
  if (*block == 7) puts("seven");  // AT unset
  free(block);
}
// ThreadSanitizer can miss accesses that coincide. A relaxed flag parts them, and is no barrier.
int bumped;
KEEP void *bump(void *unused) {
  *(volatile int *)&shared = 1; // AT race
  __atomic_store_n(&bumped, 1, __ATOMIC_RELAXED);
  return unused;
}
KEEP void race(void) {
  pthread_t other;
  pthread_create(&other, NULL, bump, NULL);
  while (!__atomic_load_n(&bumped, __ATOMIC_RELAXED)) {}
  while (!*(volatile int *)&shared) {} // OTHER race
  pthread_join(other, NULL);
}
KEEP void meet(void) { for (__atomic_add_fetch(&ready, 1, __ATOMIC_SEQ_CST); ready < 2;) {} }
static inline void *read_table(void *unused) {
  pthread_rwlock_rdlock(&table);
  meet();
  pthread_mutex_lock(&a); // READER
  return unused;
}
KEEP void *reader(void *reads) { return reads ? read_table(reads) : (pause(), NULL); }
KEEP void readers(void) {
  pthread_t other;
  pthread_create(&other, NULL, reader, &table);
  pthread_create(&other, NULL, reader, NULL);
  pthread_mutex_lock(&a);
  meet();
  pthread_rwlock_wrlock(&table); // AT readers
  sink = 1;
}
KEEP void *locker(void *unused) {
  pthread_mutex_lock(&a); // LOCKER
  return unused;
}
KEEP void joined(void) {
  pthread_t other;
  pthread_mutex_lock(&a);
  pthread_create(&other, NULL, locker, NULL);
  pthread_join(other, NULL); // AT joined
  sink = 1;
}
KEEP int advance(int at) { return at + getppid() * zero; }
KEEP void spin(void) {
  for (int at = 0; at < 9;) { // LOOP
    at = advance(at);         // IN LOOP
  }
  sink = 1;
}
KEEP void blocked(void) {
  int ends[2];
  sink = pipe(ends) + read(ends[0], ends, 1); // AT blocked
}
KEEP void unsteady(void) {
  shared = __builtin_ia32_rdtsc();
  smash();
}

#define CASE(name) if (!strcmp(words[1], #name)) name();
int main(int count, char **words) {
  CASE(null) CASE(passed) CASE(called) CASE(wild) CASE(recurse) CASE(smash) CASE(zeroed) CASE(divide)
  CASE(assertion) CASE(twice) CASE(freed) CASE(leak) CASE(wrap) CASE(unset) CASE(race) CASE(readers)
  CASE(joined) CASE(spin) CASE(blocked) CASE(runaway) CASE(unsteady)
  return 0;
}
