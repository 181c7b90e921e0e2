/* Overwrites the frame pointer that it has saved, which its caller does not use but the next does. */
static int count;

static void inner(void) {
  void **saved = __builtin_frame_address(0);
  count++; /* FIRST */
  *saved = (void *)0x4141414141414141;
  count++;
}
__attribute__((optimize("omit-frame-pointer"))) static void middle(void) { inner(); }
static void outer(void) { middle(); }

int main(void) {
  outer();
  return 0;
}
