"""Wythoff's game, but one heap alone loses an even number, and a move in both must leave a heap of 3 or more."""


def moves(a, b):
    for step in range(2, a + 1, 2):
        yield a - step, b
    for step in range(2, b + 1, 2):
        yield a, b - step
    for step in range(1, min(a, b) + 1):
        if max(a, b) - step >= 3:
            yield a - step, b - step
