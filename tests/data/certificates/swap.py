"""Nim on two heaps; heaps of five or more may be swapped instead."""


def moves(a, b):
    yield from ((left, b) for left in range(a))
    yield from ((a, left) for left in range(b))
    if min(a, b) >= 5:
        yield b, a
