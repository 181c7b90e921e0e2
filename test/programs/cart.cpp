#include <map>
#include <memory>
#include <string>
#include <vector>

struct Item { std::string name; int qty; };
struct Shape { virtual ~Shape() {} int id = 1; };
struct Disc : Shape { int radius = 77; };

int main() {
  std::vector<Item> items{{"bolt", 3}, {"yoyo", 4}};
  std::map<std::string, int> stock{{"bolt", 7}, {"nut", 8}};
  std::unique_ptr<Shape> owned(new Disc);
  Shape &shape = *owned;
  const char bytes[] = {1, 0, 2}, *raw = bytes;
  int sum = 0; // FILLED
  for (auto &item : items)
    sum += item.qty; // EACH
  items.resize(100);
  return sum + shape.id + *raw; // GROWN
}
