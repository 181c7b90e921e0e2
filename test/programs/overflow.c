/* Mutual recursion until the stack overflows. */
int pong(int depth);

int ping(int depth) { return pong(depth + 1) + 1; }
int pong(int depth) { return ping(depth + 1) + 1; }

int main(void) { return ping(0); }
