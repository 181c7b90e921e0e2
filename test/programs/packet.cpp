#include "packet.h"

enum Colour {
  RED,
  GREEN, // ENUMERATOR
};
enum { LOOSE = 3 };

struct Header { // HEADER
  char tag;
  long length; // LENGTH
};

struct Packet : Header {
  int sum() {
    int flags = 1;
    return flags + count + length; // IN METHOD
  }
  char count; // COUNT
  unsigned flags : 3; // FLAGS
  union {
    short small;
    int wide;
  };
  static int made;
};

typedef struct {
  int x; // UNTAGGED
} Point;

namespace net {
struct Port { // IN NAMESPACE
  Port() {}
} port;
}

template <class T> struct Box { T item; }; // TEMPLATE
int total = 1; // GLOBAL
int twice(int n) { return 2 * n; }
int twice(long n) { return 2 * n; }

int main() {
  Packet packet{}, *p = &packet;
  Point point = {total + GREEN}; // BEFORE
  int total = PACKET_LIMIT + LOOSE; // LOCAL
  return p->flags + p->sum() + point.x + twice(total) + twice(1L); // USES
}
