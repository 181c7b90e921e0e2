/* Built with -O2: `twice` is inlined, and `spent` is dead by the time `sink` runs. */
volatile int total;

__attribute__((noipa)) void sink(int value) {
  total += value; /* ready */
}

static inline __attribute__((always_inline)) void twice(int value) {
  sink(value);
  sink(total);
}

int main(void) {
  int spent = total;
  twice(spent * spent + total);
  return 0;
}
