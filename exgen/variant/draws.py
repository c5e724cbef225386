"""Random numbers that are the same on every machine and in every version of every library."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import shake_256
from math import prod
from typing import TypeVar

from exgen.formula.evaluate import Values
from exgen.formula.tree import entry_keys
from exgen.question.givens import Given

T = TypeVar("T")
DrawOrder = Callable[[int, str], Iterable[int]]  # from the count of combinations and a key, their numbers


def below(limit: int, *key: object) -> int:
    """A whole number from 0 up to `limit`, decided by the key alone."""
    digest = shake_256("\x1f".join(map(str, key)).encode()).digest(limit.bit_length() // 8 + 9)
    return int.from_bytes(digest) % limit


def permutation(size: int, *key: object) -> Iterator[int]:
    """Every number below `size` once, in random order: a Fisher–Yates shuffle that stores only its swaps."""
    swapped: dict[int, int] = {}
    for place in range(size):
        other = place + below(size - place, *key, place)
        yield swapped.get(other, other)
        swapped[other] = swapped.pop(place, place)


def shuffled(items: Sequence[T], *key: object) -> list[T]:
    return [items[place] for place in permutation(len(items), *key)]


def combinations(givens: dict[str, Given], varied: set[str]) -> int:
    return prod(givens[name].size for name in varied)


def draws(
    givens: dict[str, Given], varied: set[str], key: str, order: DrawOrder = permutation
) -> Iterator[Values]:
    """Every combination of the `varied` givens once. The others, which nobody sees, are drawn freely."""
    fixed: Values = {}
    drawn = []
    for name, given in sorted(givens.items()):  # so that reordering the file changes no numbers
        keys = entry_keys(name, given.shape)
        if given.size == 1:
            fixed.update(zip(keys, given.value(0), strict=True))
        else:
            drawn.append((name, given, given.size, keys))
    for place, ticket in enumerate(order(combinations(givens, varied), key)):
        values = dict(fixed)
        for name, given, count, keys in drawn:
            ticket, mine = (
                divmod(ticket, count) if name in varied else (ticket, below(count, key, place, name))
            )
            values.update(zip(keys, given.value(mine), strict=True))
        yield values
