#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Link { int value; Link *next; };
struct Twin { int value; Twin *prev, *next; };
struct Tree { int key; Tree *left, *right; };
struct Task {
  std::string name;
  std::vector<std::shared_ptr<Task>> needs;
  std::weak_ptr<Task> owner;
  virtual ~Task() = default;
};
struct Timed : Task { int seconds = 9; };
struct Point { int x, y; };
struct Person { int id; const char *name; Point home; double score; };
struct Colour { uint8_t r, g, b; };

Link *chain(int length) {
  Link *head = nullptr;
  while (length) head = new Link{length--, head};
  return head;
}

Tree *grow(int low, int high) {
  if (low > high) return nullptr;
  int middle = (low + high) / 2;
  return new Tree{middle, grow(low, middle - 1), grow(middle + 1, high)};
}

void bump(Link *at) {
  at->value += 100; // bumping
}

Colour frame[2000][2000];
float field[600][800];

int main() {
  Link *head = chain(5), *cursor = head->next, *many = chain(1000);
  Link *ring = chain(3), *wild = chain(2), *stale = chain(3);
  ring->next->next->next = ring;
  wild->next->next = (Link *)0xdead0000;
  Twin first{1}, second{2, &first};
  first.next = &second;
  Tree *root = grow(1, 7);
  root->right->left->left = root->left->right;

  auto build = std::make_shared<Task>(), compile = std::make_shared<Task>();
  auto fetch = std::make_shared<Timed>();
  build->name = "build", compile->name = "compile", fetch->name = "fetch";
  build->needs = {compile, fetch}, compile->needs = {fetch}, compile->owner = build;

  double matrix[3][4] = {{0, .5, 1, 1.5}, {2, 2.5, 3, 3.5}, {4, 4.5, NAN, 5.5}};
  std::vector<std::vector<int>> ragged{{1}, {2, 3, -4}, {}};
  std::array<std::array<short, 2>, 2> square{{{1, 2}, {3, 4}}};
  std::list<std::list<int>> listed{{1, 2}, {3}};
  std::vector<int> flat{1, 2, 3, 4, 5, 6};
  int *cells = flat.data(), *lines[] = {cells + 3, cells}, width = 2;
  Person people[] = {{1, "Ada, \"A\"", {3, 4}, 1.5}, {2, "Grace", {5, 6}, -2}};

  for (int y = 0; y < 2000; y++)
    for (int x = 0; x < 2000; x++) frame[y][x] = {uint8_t(x / 8), uint8_t(y / 8), uint8_t((x ^ y) / 4)};
  for (int y = 0; y < 600; y++)
    for (int x = 0; x < 800; x++) field[y][x] = std::sin(x / 70.f) * std::cos(y / 50.f) * y;
  unsigned char padded[] = {10, 20, 99, 30, 40, 99}, *pixels = padded;

  std::map<int, std::string> names;
  for (int i = 0; i < 300; i++) names[i * 2] = "v" + std::to_string(i);
  names[7] = std::string(500, '.') + "Needle";
  std::map<std::string, int> ages{{std::string(300, 'k') + "end", 1}, {"bob", 2}};
  std::string log;
  for (int i = 0; i < 2000; i++) log += "{\"line\":" + std::to_string(i) + "} é\n";
  const char *raw = "a\xff<b>";
  std::wstring wide = L"wide é";
  alignas(16) char junk[64];
  memset(junk, 0x41, sizeof junk);
  delete stale->next;

  bump(cursor); // ready
  head->next = new Link{42, head->next};
  matrix[1][1] = frame[0][0].r = 77;
  log += "the end";
  for (int turn = 0; turn < 100000; turn++)
    many->value = frame[0][0].g = turn; // turning
}
