// Standard containers, class hierarchies, and containers that are not yet constructed.
#include <bitset>
#include <cstring>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <stack>
#include <string>
#include <vector>

struct Shape {
  int id = 1;
  virtual ~Shape() {}
};
struct Named {
  std::string name = "disc";
  virtual ~Named() {}
};
struct Circle : Shape, virtual Named {
  int id = 2;
  static Circle unit;
};
Circle Circle::unit;

// Each word points at itself, so whatever follows a link never finds an end.
void dirty_the_stack() {
  volatile void *words[512];
  for (int i = 0; i < 512; i++) words[i] = i % 3 ? (void *)&words[i - i % 3 + 1] : (void *)-9999;
}

int unconstructed() {
  int before = 1;  // garbage
  std::vector<int> numbers{1, 2, 3};
  std::vector<std::string> words{"a"};
  std::map<int, int> table{{1, 2}};
  std::set<int> keys{1};
  std::list<int> chain{1};
  std::string text = "made";
  return before + numbers.size();
}

int main() {
  dirty_the_stack();
  unconstructed();
  std::vector<int> numbers(1000000, 3);
  numbers.back() = 9;
  std::map<int, int> squares;
  for (int i = 0; i < 1000000; i++)
    squares.emplace_hint(squares.end(), i, i % 1000 * (i % 1000));
  std::map<std::string, std::vector<int>> groups{{"odd", {1, 3}}, {"even", {2}}};
  std::string text("nul\0\xff", 5);
  std::vector<bool> bits{true, false};
  std::bitset<8> flags(5);
  std::vector<int> empty;
  std::stack<int> pile;
  pile.push(4);
  auto owned = std::make_unique<Circle>();
  Circle circle;
  Circle &alias = circle;
  Named *named = &circle;
  return named->name.size() - alias.id + 1;  // ready
}
