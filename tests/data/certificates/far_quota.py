"""Take up to a billion from the first heap, or one from the second."""


def moves(a, b):
    for take in range(1, min(a, 10**9) + 1):
        yield a - take, b
    if b:
        yield a, b - 1
