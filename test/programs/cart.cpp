#include <csetjmp>
#include <iostream>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

struct Item { std::string name; int qty; };
struct Shape { virtual ~Shape() {} int id = 1; };
struct Disc : Shape { int radius = 77; };
struct Dangling { int &lost; int kept; };

int result = 9; // GLOBAL
std::jmp_buf escape;

double square(int x) {
  int result = x * x; // OUTER
  {
    int result = 5;
    x += result; // INNER
  }
  return result;
}

int even(int n) {
  if (n % 2) std::longjmp(escape, 1);
  return n + 40;
}

int odd(int n) {
  if (n % 2 == 0) throw n;
  return n + 40;
}

void skips(std::istream &input) {
  if (!setjmp(escape)) even(1);
  try { odd(2); } catch (int) {}
  if (!setjmp(escape)) even(2);
  try { odd(3); } catch (int) {}
}

int main() {
  std::vector<Item> items{{"bolt", 3}, {"yoyo", 4}};
  std::map<std::string, int> stock{{"bolt", 7}, {"nut", 8}};
  std::list<int> queue{5, 6};
  std::vector<bool> flags{true};
  std::unique_ptr<Shape> owned(new Disc);
  Shape &shape = *owned;
  Dangling dangling{*(int *)8, 6};
  const char bytes[] = {1, 0, 2}, *raw = bytes;
  int sum = 0; // FILLED
  for (auto &item : items)
    sum += item.qty; // EACH
  int result = 1; // CALLER
  double area = square(3);
  static int n;
  setjmp(escape);
  sum += even(++n);
  skips(std::cin);
  items.resize(100);
  return sum + shape.id + *raw + area + result; // GROWN
}
