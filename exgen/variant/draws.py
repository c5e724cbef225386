"""Random numbers that are the same on every machine and in every version of every library."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import shake_256
from math import prod
from typing import TypeVar

from exgen.formula.evaluate import Values
from exgen.formula.tree import entry_names
from exgen.question.givens import Given

T = TypeVar("T")
DrawOrder = Callable[[int, str], Iterable[int]]  # from the count of combinations and a seed, their numbers
_SPARE_BYTES = 9  # beyond the limit's own, so that taking the remainder favours no number


def joined_seed(*parts: object) -> str:
    """One seed that depends on all of these. The separator can be part of no name."""
    return "\x1f".join(map(str, parts))


def below(limit: int, *seed: object) -> int:
    """A whole number from 0 up to `limit`, decided by the seed alone."""
    digest = shake_256(joined_seed(*seed).encode()).digest(limit.bit_length() // 8 + _SPARE_BYTES)
    return int.from_bytes(digest) % limit


def permutation(size: int, *seed: object) -> Iterator[int]:
    """Every number below `size` once, in random order: a Fisher–Yates shuffle that stores only its swaps."""
    swapped: dict[int, int] = {}
    for position in range(size):
        other = position + below(size - position, *seed, position)
        yield swapped.get(other, other)
        swapped[other] = swapped.pop(position, position)


def shuffled(items: Sequence[T], *seed: object) -> list[T]:
    return [items[position] for position in permutation(len(items), *seed)]


def combinations(givens: dict[str, Given], varied: set[str]) -> int:
    return prod(givens[name].size for name in varied)


def draws(
    givens: dict[str, Given], varied: set[str], seed: str, order: DrawOrder = permutation
) -> Iterator[Values]:
    """Every combination of the `varied` givens once. The others, which nobody sees, are drawn freely."""
    fixed: Values = {}
    drawn = []
    for name, given in sorted(givens.items()):  # so that reordering the file changes no numbers
        names = entry_names(name, given.shape)
        if given.size == 1:
            fixed.update(zip(names, given.value(0), strict=True))
        else:
            drawn.append((name, given, given.size, names))
    for position, combination in enumerate(order(combinations(givens, varied), seed)):
        values = dict(fixed)
        for name, given, count, names in drawn:
            combination, choice = (
                divmod(combination, count)
                if name in varied
                else (combination, below(count, seed, position, name))
            )
            values.update(zip(names, given.value(choice), strict=True))
        yield values
