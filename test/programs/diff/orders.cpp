// C++: containers, classes, virtual calls, lambdas and exceptions.
#include <algorithm>
#include <deque>
#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <vector>

struct Order {
  std::string customer;
  int quantity;
  double price;
};

class Discount {
public:
  virtual ~Discount() = default;
  virtual double apply(const Order &order) const = 0;
};

class Bulk : public Discount {
public:
  explicit Bulk(int dozens) {
    threshold = dozens * 12;
  }
  double apply(const Order &order) const override {
    if (order.quantity >= threshold)
      return order.price * 0.75;
    return order.price;
  }

private:
  int threshold;
};

static std::vector<Order> makeOrders(int count) {
  std::vector<Order> orders;
  for (int i = 0; i < count; i++) {
    std::string name = "customer number " + std::to_string(i % 5);
    int quantity = (i * 7 + 3) % 31;
    orders.push_back({name, quantity, 2.5 + i});
  }
  return orders;
}

static void check(const Order &order) {
  if (order.quantity < 4)
    throw std::invalid_argument("too few");
}

int main() {
  std::vector<Order> orders = makeOrders(30);
  std::unique_ptr<Discount> discount = std::make_unique<Bulk>(2);
  std::sort(orders.begin(), orders.end(), [](const Order &a, const Order &b) {
    return a.quantity > b.quantity;
  });
  std::map<std::string, double> totals;
  std::unordered_map<int, int> sizes;
  std::deque<int> recent;
  int rejected = 0;
  for (const Order &order : orders) {
    try {
      check(order);
    } catch (const std::invalid_argument &) {
      rejected += 1;
      continue;
    }
    totals[order.customer] += discount->apply(order) * order.quantity;
    sizes[order.quantity / 10] += 1;
    recent.push_back(order.quantity + 100);
    if (recent.size() > 3)
      recent.pop_front();
  }
  for (const auto &entry : totals)
    std::cout << entry.first << ": " << entry.second << "\n";
  std::cout << rejected << " " << sizes[1] << " " << recent.front() << std::endl;
}
