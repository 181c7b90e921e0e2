/* One function of 50,000 instructions, with a call after them. */
void finish_line(void) {}

void marathon(void) {
  __asm__(".rept 25000\n nop\n add $1, %%rax\n .endr" ::: "rax");
  finish_line(); /* far end */
}

int main(void) { marathon(); }
