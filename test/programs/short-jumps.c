// `counted` starts with instructions shorter than a jump, and other code enters at the second.
#include <pthread.h>

long counted(long), uncounted(long);
__asm__(".text\n.globl counted\n.type counted, @function\ncounted:\n"
        ".cfi_startproc\n"
        "  inc %rdi\n"
        "second:\n"
        "  mov %rdi, %rax\n"
        "  ret\n"
        "uncounted:\n"
        "  jmp second\n"
        ".cfi_endproc\n");

void *sum(void *total) {
  for (long i = 0; i < 100000; i++)
    *(long *)total += i % 1000 == 999 ? uncounted(i + 1) : counted(i);
  return NULL;
}

int main(int argc, char **argv) {
  long totals[2] = {0, 0};
  pthread_t thread;
  if (argc > 1) pthread_create(&thread, NULL, sum, &totals[1]);
  sum(&totals[0]);
  if (argc > 1) pthread_join(thread, NULL);
  return totals[0] != 5000050000 || totals[1] != (argc > 1) * 5000050000;
}
