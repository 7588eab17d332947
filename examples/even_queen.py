"""Wythoff's game, but only an even number may be taken from one heap alone."""


def moves(a, b):
    for step in range(2, a + 1, 2):
        yield a - step, b
    for step in range(2, b + 1, 2):
        yield a, b - step
    for step in range(1, min(a, b) + 1):
        yield a - step, b - step
