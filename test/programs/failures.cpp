// One way to fail for each argument, of those that take C++.
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>
#include <unistd.h>

#define KEEP __attribute__((noinline))
struct Node { Node *next; int key; };
Node first;
Node *volatile head = &first;
std::unique_ptr<Node> owned;
volatile int sink, ready;
std::mutex a, b;

KEEP int null() {
  sink = 1;
  return head->next->key; // AT null
}
inline __attribute__((always_inline)) int key_of(Node *node) { return node->key; } // AT inlined
KEEP void inlined() {
  volatile int key = key_of(head->next);
  sink = key;
}
KEEP void smart() {
  sink = owned->key; // AT smart
}
KEEP void exception() {
  throw std::out_of_range("no such row"); // AT exception
}
KEEP void handled() {
  std::set_terminate([] { abort(); });
  throw std::runtime_error("unprinted"); // AT handled
}
KEEP void cross(std::mutex &mine, std::mutex &theirs) {
  std::lock_guard<std::mutex> one(mine);
  if (__atomic_add_fetch(&ready, 1, __ATOMIC_SEQ_CST) == 2) sink = write(1, "crossed\n", 8);
  while (ready < 2) {}
  std::lock_guard<std::mutex> other(theirs); // AT deadlock
  sink = 1;
}

int main(int, char **words) {
  std::string name = words[1];
  if (name == "null") return null();
  if (name == "inlined") inlined();
  if (name == "smart") smart();
  if (name == "exception") exception();
  if (name == "handled") handled();
  if (name == "deadlock") {
    std::thread one([] { cross(a, b); }), two([] { cross(b, a); });
    one.join();
    two.join();
  }
  return 0;
}
