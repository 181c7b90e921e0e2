/* For -O2: a stack whose depth moves around 20 frames, with inlined and tail calls at its top. */
volatile int total;

static inline __attribute__((always_inline)) void add(int amount) {
  total += amount;
  total ^= 1;
}
__attribute__((noinline)) void leaf(int amount) { add(amount); }
__attribute__((noinline)) void hand_on(int amount) { leaf(amount + 1); }

__attribute__((noinline)) void descend(int depth) {
  if (depth) descend(depth - 1);
  add(depth);
  hand_on(depth);
  total++;
}

int main(void) {
  descend(21);
  return 0;
}
