"""Says why the program called `abort`."""

from __future__ import annotations

import re

from ..gdbapi import settings
from ..protocol import Finding
from . import exceptions, overwrites, peek
from .stack import Stack

_THROWS = r"^__cxa_throw|^std::rethrow_exception"
_TERMINATES = r"^std::terminate|^__cxa_(rethrow|call_terminate)|verbose_terminate_handler"
_HEAP_COMPLAINT = (
    r"(\w*alloc\w*|free|munmap_chunk|mremap_chunk|int_mallinfo|tcache_thread_shutdown)\(\)"
    r"|corrupted |double free|invalid fastbin|break adjusted|Fatal glibc error: malloc"
)


def explain(stack: Stack) -> Finding:
    said = _last_words()
    if "stack smashing detected" in said or stack.find("__stack_chk_fail"):
        return overwrites.finding(stack, overwrites.canary_slot(stack))
    if re.match(_HEAP_COMPLAINT, said) or stack.find("malloc_assert|malloc_printerr"):
        return damaged_heap(stack, f"glibc found the heap damaged{said and ': '}{said}.")
    if assertion := re.search(r"Assertion [`'](.*)' failed", said, re.DOTALL):
        return stack.finding("assertion", f"The assertion `{assertion[1]}` failed.")
    if stack.find("__assert_fail|__glibcxx_assert_fail"):
        return stack.finding("assertion", f"An assertion failed{f': {said}' if said else '.'}")
    if "buffer overflow detected" in said:
        return stack.finding("signal", f"{stack.called} was about to overflow a buffer.")
    if stack.look_past(_THROWS) or stack.find(_TERMINATES):
        return _of_terminate(stack)
    if stack.find(r"rust_panic|rust_begin_unwind"):
        return stack.finding("panic", "The program panicked.")
    return stack.finding("signal", f"The program aborted{f': {said}' if said else '.'}")


def damaged_heap(stack: Stack, fact: str) -> Finding:
    return stack.finding("heap-corruption", f"{fact} The damage may be from much earlier.")


def _of_terminate(stack: Stack) -> Finding:
    if thrown := exceptions.uncaught(stack):
        name, what = thrown
        summary = f"An exception of type {name} was not caught{f': {what}' if what else '.'}"
        return stack.finding("exception", summary)
    if stack.find(_THROWS):
        return stack.finding("exception", "An exception was not caught.")
    if stack.find(r"^std::thread::(~thread|operator=)"):
        return stack.finding("signal", "A std::thread was destroyed without being joined.")
    return stack.finding("signal", "The program called std::terminate.")


def _last_words() -> str:
    """glibc keeps what it has printed, after its length, for whoever reads a core."""
    with settings.temporary({"language": "c"}):
        address = peek.integer("*(unsigned long *) &__abort_msg")
    return peek.text(address + 4).strip() if address else ""
