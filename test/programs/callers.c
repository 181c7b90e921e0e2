/* One call at the same depth under two callers, which rewrites a far return address for a while. */
static int count;

static void inner(void) {
  void **far = (void **)__builtin_frame_address(2) + 1, *saved = *far;
  count++; /* FIRST */
  count++;
  count++; /* THIRD */
  count++;
  *far = (char *)inner + 8;
  *far = saved;
}
static void middle(void) { inner(); }
static void outer(void) { middle(); }
static void left(void) { outer(); }
static void right(void) { outer(); }

int main(void) {
  left();
  right();
  return 0;
}
