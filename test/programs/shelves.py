"""Nested values for the pdb adapter. Any of its own code that a read runs adds to `calls`."""

import collections

calls = []


class Item:
    def __init__(self, name, following=None):
        self.name = name
        self.next = following

    def __repr__(self):
        calls.append("repr")
        return "an item"

    @property
    def price(self):
        calls.append("price")
        return 5


def main():
    item = Item("a = {", Item("bolt"))
    item.next.next = item
    counts = list(range(1000))
    stock = collections.defaultdict(list, {"nuts": [1, 2], (1, 2): {"deep": [7]}})
    print(item.name, counts[0], len(stock))  # filled


main()
