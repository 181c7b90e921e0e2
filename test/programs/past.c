// Each case makes a value that someone will ask about. argv[1] chooses one.
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

struct config {
  char name[32];
  int limit;
  unsigned low : 3, mode : 5;
} config = {"x", 10};
struct node {
  long key;
  struct node *next;
};
long total, flag, untouched = 7;
char line[8];
volatile size_t too_long = 36;

__attribute__((noinline)) void done(void) { __asm__ volatile("" ::: "memory"); }

__attribute__((noinline)) void rename_to(const char *text, size_t size) {
  memcpy(config.name, text, size); // OVERRUN
  done();
}

int overrun(void) {
  char text[64];
  config.limit = 20; // LIMIT
  config.mode = 9;   // MODE
  config.low = 1;
  memset(text, 'A', sizeof text);
  puts("renaming");
  rename_to(text, too_long); // RENAME
  return 0;
}

__attribute__((noinline)) void stray(long *pointer) {
  *pointer = 0; // STRAY
}

int crash(void) {
  struct node *volatile head = malloc(sizeof *head);
  head->next = head; // LINK
  stray(&head->key + 1);
  return head->next->key; // CRASH
}

int hot(long count) {
  for (long i = 0; i < count; i++) { // LOOP
    total += i * 3;                  // HOT
    if (i == count / 2) flag = 7;    // FLAG
  }
  stray(&total); // AFTER
  done();
  return 0;
}

int input(void) {
  volatile int unset;
  (void)&unset;
  int sum = 0;
  while (read(0, line, sizeof line - 1) > 1) // READ
    sum += atoi(line);                       // SUM
  printf("sum %d\n", sum);                   // SUMMED
  return 0;
}

int from_file(const char *path) {
  int file = open(path, O_RDONLY);
  for (int i = 0; i < 4; i++) {
    for (volatile long spin = 0; spin < 30000000; spin++) {}
    read(file, line, 1); // NEXT_BYTE
    total = total * 10 + line[0] - '0';
  }
  printf("total %ld\n", total); // FILE_READ
  return 0;
}

int noisy(void) {
  struct timespec now;
  long seed, device;
  clock_gettime(CLOCK_REALTIME, &now);
  getrandom(&seed, sizeof seed, 0);
  read(open("/dev/urandom", O_RDONLY), &device, sizeof device);
  total = (seed ^ device ^ now.tv_nsec ^ time(NULL) ^ getpid()) & 0xffffff; // SEEDED
  printf("drew %ld\n", total);
  done();
  abort();
}

void *work(void *number) {
  flag = (long)number; // WORK
  return NULL;
}

void *idle(void *unused) {
  for (;;) pause();
}

int threads(void) {
  pthread_t thread;
  for (long i = 1; i <= 2; i++) {
    pthread_create(&thread, NULL, work, (void *)i);
    pthread_join(thread, NULL);
  }
  pthread_create(&thread, NULL, idle, NULL);
  total = flag; // JOINED
  done();       // WITH_IDLER
  return 0;
}

int child(void) {
  for (long i = 0; i < 2000; i++) {
    total += i; // FORKING
    if (i == 1000 && !fork()) puts("child");
  }
  int status = 0;
  if (wait(&status) < 0) exit(0);
  printf("status %d\n", status); // WAITED
  return 0;
}

int filled(void) {
  static char block[1 << 16];
  char *at = block;
  long count = sizeof block;
  __asm__ volatile("rep stosb" : "+D"(at), "+c"(count) : "a"(5) : "memory"); // FILL
  done();
  return block[0];
}

int bump(int by) { return flag += by; }

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  const char *name = argv[1];
  if (!strcmp(name, "overrun")) return overrun();
  if (!strcmp(name, "crash")) return crash();
  if (!strcmp(name, "hot")) return hot(atol(argv[2]));
  if (!strcmp(name, "input")) return input();
  if (!strcmp(name, "file")) return from_file(argv[2]);
  if (!strcmp(name, "noisy")) return noisy();
  if (!strcmp(name, "threads")) return threads();
  if (!strcmp(name, "child")) return child();
  return filled();
}
