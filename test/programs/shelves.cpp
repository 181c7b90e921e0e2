// Nested values for the lldb adapter.
#include <memory>

struct Base {
  int id, hidden;
};

struct Item : Base {
  const char *name;
  Item *next;
  union {
    int whole;
    float part;
  };
  int hidden;
};

int main() {
  Item bolt{}, item{};
  item.id = 9, item.Base::hidden = 1, item.hidden = 2, item.whole = 4;
  item.name = "a = {", item.next = &bolt;
  bolt.name = "bolt", bolt.next = &item;
  int counts[1000];
  for (int i = 0; i < 1000; i++)
    counts[i] = i;
  int *cursor = counts + 10;
  Item &same = item, **handle = &item.next;
  std::unique_ptr<Base> owner(new Base{7, 8});
  return *cursor + same.id + (*handle)->id; // filled
}
