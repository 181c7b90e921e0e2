/* A small warehouse, with one real bug.
 *
 * After the day's orders, the audit should find that the stock adds up. It does not.
 * Try a breakpoint in `audit`, or step through `ship` and keep an eye on `remaining`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct batch {
  int quantity;
  int unit_cents;
  struct batch *next;
};

struct item {
  const char *name;
  struct batch *batches; /* oldest first */
  int received;
  int shipped;
};

static struct item items[] = {{.name = "bolt"}, {.name = "gear"}, {.name = "spring"}};
enum { ITEM_COUNT = sizeof items / sizeof items[0] };

static struct item *find(const char *name) {
  for (int i = 0; i < ITEM_COUNT; i++)
    if (strcmp(items[i].name, name) == 0) return &items[i];
  return NULL;
}

static void receive(const char *name, int quantity, int unit_cents) {
  struct item *item = find(name);
  struct batch **last = &item->batches;
  while (*last) last = &(*last)->next;
  *last = malloc(sizeof **last);
  **last = (struct batch){quantity, unit_cents, NULL};
  item->received += quantity;
}

/* Takes from the oldest batches first, and returns what the goods cost. */
static int ship(const char *name, int ordered) {
  struct item *item = find(name);
  int remaining = ordered;
  int cents = 0;
  while (remaining > 0 && item->batches) {
    struct batch *batch = item->batches;
    int taken = remaining < batch->quantity ? remaining : batch->quantity;
    cents += taken * batch->unit_cents;
    batch->quantity -= taken;
    if (batch->quantity == 0) {
      item->batches = batch->next;
      free(batch);
    }
    remaining = ordered - taken;
  }
  item->shipped += ordered;
  return cents;
}

static int audit(const struct item *item) {
  int on_shelf = 0;
  for (const struct batch *batch = item->batches; batch; batch = batch->next)
    on_shelf += batch->quantity;
  int expected = item->received - item->shipped;
  printf("%-7s expected %3d, counted %3d  %s\n", item->name, expected, on_shelf,
         on_shelf == expected ? "ok" : "MISMATCH");
  return on_shelf == expected;
}

int main(void) {
  receive("bolt", 100, 12);
  receive("gear", 10, 450);
  receive("gear", 25, 430);
  receive("gear", 40, 410);
  receive("spring", 60, 35);

  int cents = ship("bolt", 30);
  cents += ship("gear", 18);
  cents += ship("spring", 60);
  printf("cost of goods: %d.%02d\n", cents / 100, cents % 100);

  int sound = 1;
  for (int i = 0; i < ITEM_COUNT; i++) sound &= audit(&items[i]);
  return sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
