// One way to fail for each argument.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <shared_mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>

#define KEEP __attribute__((noinline))
struct Node { Node *next; int key; };
Node first;
Node *volatile head = &first;
volatile int zero, sink, ready;
int shared;
std::mutex a, b;
std::shared_mutex table;

KEEP int null() {
  sink = 1;
  return head->next->key; // AT null
}
KEEP int overflow(int depth) { volatile char room[64]; room[0] = depth; return overflow(depth + 1) + room[0]; } // AT overflow
KEEP void fill(char *to, int size) { memset(to, 'A', size); }
KEEP void smash() { char name[8]; fill(name, 64 + zero); } // AT smash
KEEP int divide(int by) {
  return 100 / by; // AT divide
}
KEEP void assertion(int count) {
  assert(count > 5); // AT assertion
}
KEEP void exception() {
  throw std::out_of_range("no such row"); // AT exception
}
KEEP void twice() {
  void *volatile block = malloc(8);
  free(block);
  free(block); // AT twice
  sink = 1;
}
KEEP void cross(std::mutex &mine, std::mutex &theirs) {
  std::lock_guard<std::mutex> one(mine);
  for (__atomic_add_fetch(&ready, 1, __ATOMIC_SEQ_CST); ready < 2;) {}
  std::lock_guard<std::mutex> other(theirs); // AT deadlock
  sink = 1;
}
KEEP void upgrade() {
  table.lock_shared();
  table.lock(); // AT upgrade
  sink = 1;
}
KEEP void spin() { while (!zero) sink = 1; } // AT spin
KEEP void blocked() {
  int ends[2];
  sink = pipe(ends) + read(ends[0], ends, 1); // AT blocked
}
KEEP int freed() {
  int *volatile block = (int *)malloc(8); // ALLOCATED
  free(block);                            // FREED
  return block[1];                        // AT freed
}
KEEP void leak() {
  head = (Node *)malloc(24); // AT leak
  head = nullptr;
}
KEEP int wrap(int by) {
  return 2147483647 + by; // AT wrap
}
KEEP void bump() { shared++; } // AT race
KEEP void unset() {
  int *volatile block = (int *)malloc(4); // ORIGIN
  if (*block == 7) puts("seven");         // AT unset
  free(block);
}

int main(int, char **words) {
  std::string name = words[1];
  if (name == "null") return null();
  if (name == "overflow") return overflow(0);
  if (name == "smash") smash();
  if (name == "divide") return divide(zero);
  if (name == "assertion") assertion(zero);
  if (name == "exception") exception();
  if (name == "twice") twice();
  if (name == "upgrade") upgrade();
  if (name == "spin") spin();
  if (name == "blocked") blocked();
  if (name == "freed") sink = freed();
  if (name == "leak") leak();
  if (name == "wrap") sink = wrap(1 + zero);
  if (name == "unset") unset();
  if (name == "deadlock" || name == "race") {
    bool locks = name == "deadlock";
    std::thread one([=] { locks ? cross(a, b) : bump(); }), two([=] { locks ? cross(b, a) : bump(); });
    one.join();
    two.join();
  }
  return 0;
}
