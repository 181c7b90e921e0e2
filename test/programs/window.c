/* A little of everything that the window's panels show. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct point {
  int x, y;
};

struct shape {
  const char *name;
  struct point corner;
};

int squares[8];
volatile int spinning = 1;
pthread_barrier_t started;

int measure(struct shape *shape, int *sides) {
  int total = 0;

  for (int i = 0; i < 8; i++) { /* loop */
    squares[i] = i * i;         /* square */
    shape->corner.x += 2;       /* move */
    total += squares[i];        /* add */
  }
  return total + sides[0]; /* measured */
}

void *worker(void *unused) {
  pthread_barrier_wait(&started);
  for (;;) pause();
}

int count(void) {
  int n = 0; /* counting */
  n++;
  n++;
  n++;
  n++;
  n++;
  n++;
  n++;
  n++;
  n++;
  n++;
  return n; /* counted */
}

int marked_up(void) __asm__("\"<img/src=x/onerror=alert(1)>\"");
int marked_up(void) {
  const char *markup = "<img src=x onerror=alert(1)><b>bold</b>";
  puts(markup);
  return 0; /* markup */
}

int descend(int depth) {
  if (depth == 0) return 0; /* bottom */
  return descend(depth - 1) + 1;
}

int main(int argc, char **argv) {
  struct shape box = {"box", {1, 2}};
  int sides[] = {3, 4, 5};
  int area = measure(&box, sides); /* call */
  area += count();                 /* after */
  marked_up();
  descend(500);
  pthread_t thread;
  pthread_barrier_init(&started, NULL, 2);
  pthread_create(&thread, NULL, worker, NULL);
  pthread_barrier_wait(&started);
  while (argc > 1 && spinning) usleep(1000); /* threaded */
  return area == 0;
}
