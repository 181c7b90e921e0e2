int late(int n) {
  return n + 1; /* LATE */
}
