/* Does what its first argument names. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

volatile long ticks;
volatile int done;

void tick(void) {
  ticks++; /* TICK */
}

void spin(void) {
  while (!done) tick();
}

static void *worker(void *barrier) {
  pthread_barrier_wait(barrier);
  for (;;) pause();
}

static void *spinner(void *main_thread) {
  pthread_join(*(pthread_t *)main_thread, NULL);
  puts("spinning");
  spin();
  return NULL;
}

static void in_child(void) {
  puts("child"); /* CHILD */
}

int main(int argc, char **argv) {
  const char *mode = argc > 1 ? argv[1] : "";
  if (!strcmp(mode, "spin")) {
    puts("spinning");
    fflush(stdout);
    spin();
  } else if (!strcmp(mode, "spin-blocked")) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigprocmask(SIG_BLOCK, &set, NULL);
    puts("spinning");
    spin();
  } else if (!strcmp(mode, "sigwait")) {
    sigset_t set;
    int taken;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigprocmask(SIG_BLOCK, &set, NULL);
    puts("spinning");
    sigwait(&set, &taken);
  } else if (!strcmp(mode, "echo")) {
    for (int i = 2; i < argc; i++) printf("[%s]\n", argv[i]);
    printf("cwd [%s]\n", getcwd(NULL, 0));
  } else if (!strcmp(mode, "env")) {
    for (int i = 2; i < argc; i++) printf("%s=[%s]\n", argv[i], getenv(argv[i]));
  } else if (!strcmp(mode, "add")) {
    int a = 0, b = 0;
    puts("two numbers?");
    int count = scanf("%d %d", &a, &b);
    printf("read %d, sum %d\n", count, a + b); /* SUM */
  } else if (!strcmp(mode, "bytes")) {
    fputs("\x90\xff\n", stdout);
    puts("later"); /* LATER */
  } else if (!strcmp(mode, "crash")) {
    puts("last words");
    *(volatile int *)0x10 = 1; /* CRASH */
  } else if (!strcmp(mode, "fork")) {
    if (fork() == 0) {
      in_child();
      return 5;
    }
    wait(NULL);
    puts("parent"); /* PARENT */
  } else if (!strcmp(mode, "exec")) {
    execl(argv[0], argv[0], "echo", NULL);
  } else if (!strcmp(mode, "threads")) {
    pthread_t thread;
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, worker, &barrier);
    pthread_barrier_wait(&barrier);
    puts("two threads"); /* THREADS */
  } else if (!strcmp(mode, "spin-alone")) {
    static pthread_t self, thread;
    self = pthread_self();
    pthread_create(&thread, NULL, spinner, &self);
    pthread_exit(NULL);
  } else if (!strcmp(mode, "dlopen")) {
    int (*late)(int) = dlsym(dlopen(argv[2], RTLD_NOW), "late");
    late(4);
  } else if (!strcmp(mode, "signal")) {
    signal(SIGUSR1, SIG_IGN);
    raise(SIGUSR1);
  } else {
    puts("last words");
    return 7;
  }
  return 0;
}
