"""A program for the pdb adapter. Its first argument chooses how it behaves."""

import sys
import time


def add(left, right):
    total = left + right  # adding
    return total  # returning


def spin():
    print("spinning", flush=True)
    while True:
        time.sleep(0.01)


def pretend():
    print("(Pdb) ", end="", flush=True)
    print("read", repr(input()))


def main(mode):
    prices = [3, 4]
    result = add(*prices)  # calling
    print("result", result)  # printing
    if mode == "spin":
        spin()
    if mode == "pretend":
        pretend()
    if mode == "pause":
        breakpoint()
        print("resumed")
    if mode == "raise":
        raise ValueError("no stock\nat all")  # raising
    sys.exit(3)  # leaving


main(sys.argv[1] if len(sys.argv) > 1 else "")
