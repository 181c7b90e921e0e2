#include <stdexcept>
#include <vector>

static int first(const std::vector<int> &items) {
  return items.front(); /* FIRST */
}

int main() {
  std::vector<int> items{1, 2};
  int sum = first(std::vector<int>(items)); /* CALL */
  try {
    throw std::runtime_error("no");
  } catch (const std::exception &) {
    return sum;
  }
}
