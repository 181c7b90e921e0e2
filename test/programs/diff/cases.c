/* One small case for each first argument. -DBAD builds the version that has gone wrong. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#ifdef BAD
#define PICK(good, bad) (bad)
#else
#define PICK(good, bad) (good)
#endif

struct node {
  char tag;
  int key;
  int spare;
  struct node *next;
};

static void bump(struct node *ring) {
  ring->next->next->key += PICK(1, 2); /* HEAP */
}

static int heap(void) {
  struct node *head = calloc(1, sizeof *head);
  head->next = calloc(1, sizeof *head);
  head->next->next = calloc(1, sizeof *head);
  head->next->next->next = head;
  bump(head);
  return head->next->next->key;
}

static void dirty(void) {
  volatile char junk[2048];
  memset((char *)junk, PICK(0x11, 0x77), sizeof junk);
}

static struct node partly_set(void) {
  struct node node;
  char text[40];
  char *unset;
  node.key = 7;
  strcpy(text, "seven");
  return node;
}

/* Different addresses, leftovers, padding and program path; the same behaviour. */
static int harmless(const char *self) {
  free(memset(malloc(PICK(40, 4000)), PICK(1, 2), 40));
  malloc(PICK(24, 1000));
  dirty();
  struct node copy = partly_set();
  struct node *fresh = malloc(sizeof *fresh);
  fresh->key = copy.key;
  unsigned long address = (unsigned long)fresh;
  char usage[300];
  snprintf(usage, sizeof usage, "usage: %s", self);
  printf("%s %p %d\n", usage, (void *)address, fresh->key);
  free(fresh);
  return 0;
}

static int control(void) {
  int kept = 0;
  for (int i = 0; i < 500; i++) {
    if (i != PICK(-1, 300)) /* CONTROL */
      kept++;
    else
      kept += 2;
    kept += 10; /* REJOINED */
  }
  return kept % 2;
}

static int output(void) {
  printf("first\n");
  printf("total %d", PICK(10, 11)); /* OUTPUT */
  printf("\n");
  return 0;
}

static int crash(void) {
  *(volatile char *)PICK(malloc(1), NULL) = 1; /* CRASH */
  return 0;
}

static int hang(void) {
  for (volatile int spin = 0; spin < 5; spin += PICK(1, 0)) {} /* HANG */
  return 0;
}

static int scratch(int n) {
  int unused = n * PICK(2, 3); /* FLEETING */
  return n;
}

static int rounding(void) {
  double third = 1 / PICK(3.0, 3.0000000001); /* FLOAT */
  printf("%.12f\n", third);
  return 0;
}

static int noisy(void) {
  struct timespec now;
  int pid = getpid();
  clock_gettime(CLOCK_REALTIME, &now);
  printf("started as %d\n", pid);
  int answer = PICK(42, 43); /* BEHIND NOISE */
  return answer;
}

static int erratic(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  srand(now.tv_nsec);
  for (int round = 0; round < 200; round++) {
    if (rand() % 2)
      printf("heads in round %d\n", round);
  }
  return 0;
}

static int configured(const char *argument) {
  char line[32] = "";
  int size = atoi(argument); /* ARGUMENT */
  int verbose = getenv("VERBOSE") != NULL; /* ENVIRONMENT */
  fgets(line, sizeof line, stdin); /* INPUT */
  return size + verbose + line[0];
}

static void *opaque;

static void stash(void) {
  struct node *node = opaque = calloc(1, sizeof *node);
  node->key = PICK(5, 6); /* OUT OF SIGHT */
}

static int hidden(void) {
  stash();
  struct node *found = opaque;
  return found->key;
}

static long sum_to(int n) {
  if (n == 0)
    return PICK(0, 1); /* DEEP */
  return n + sum_to(n - 1);
}

static int weigh(int i) {
  return i == 250 ? PICK(1, 2) : 1; /* ONE LINE */
}

static int compact(void) {
  int total = 0;
  for (int i = 0; i < 300; i++) total += weigh(i);
  return total % 2;
}

static void *worker(void *result) {
  int share = 20;
  share += PICK(1, 2); /* THREAD */
  *(int *)result = share;
  return NULL;
}

static int threaded(void) {
  pthread_t thread;
  int result = 0;
  pthread_create(&thread, NULL, worker, &result);
  pthread_join(thread, NULL);
  return result;
}

static int endless(void) {
  for (;;)
    pause();
}

int main(int argc, char **argv) {
#define IS(name) if (strcmp(argv[1], name) == 0)
  IS("heap") return heap();
  IS("harmless") return harmless(argv[0]);
  IS("control") return control();
  IS("output") return output();
  IS("crash") return crash();
  IS("hang") return hang();
  IS("fleeting") return scratch(argc);
  IS("rounding") return rounding();
  IS("noisy") return noisy();
  IS("erratic") return erratic();
  IS("configured") return configured(argv[2]);
  IS("hidden") return hidden();
  IS("deep") return sum_to(40) % 2;
  IS("compact") return compact();
  IS("threaded") return threaded();
  IS("endless") return endless();
  IS("exit") exit(PICK(0, 3)); /* EXIT */
  return PICK(0, 4); /* STATUS */
}
