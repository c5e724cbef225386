"""Plausible wrong values, which look as the key does: as round, of the same sign, and in the same bounds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import gcd, lcm

from gmpy2 import mpq

from exgen.errors import ExgenError
from exgen.formula.evaluate import calculator
from exgen.formula.numbers import Number, exact_places, places_for, precisely, rounded, ten
from exgen.formula.shapes import build, times
from exgen.formula.tree import Node, constant, number, replace, walk
from exgen.traps.digits import digits
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer

_RUNGS, _MOST_STEPS = 8, 32
_CLOSE_RUNGS, _CLOSER = 16, mpq(4, 5)
_NARROWEST, _USUAL, _WIDEST = mpq(1, 50), mpq(2, 5), mpq(4, 5)
_STEPS = (-3, -2, -1, 1, 2, 3)
_SCALES = [mpq(2), mpq(1, 2), mpq(3), mpq(1, 3), mpq(3, 2), mpq(2, 3), mpq(4), mpq(1, 4)]


def squared_length(entries: Iterable[Number]) -> Number:
    return sum([entry * entry for entry in entries])


def names_its_mistake(wrong: Iterable[Node], right: Iterable[Node]) -> bool:
    """Nobody would pick log₁₀ 2 where the question says ln."""

    def logarithms(forms: Iterable[Node]) -> set[str]:
        return {node.op for form in forms for node in walk(form)} & {"ln", "log2", "log10"}

    return bool(logarithms(wrong) - (logarithms(right) or {"ln", "log2"}))


def spacing(answer: Answer) -> Number:
    """As far apart as the nearest mistake is from the key, so that the gaps between options tell nothing."""
    largest = max(map(abs, answer.key))
    gaps = [
        max(abs(wrong - right) for wrong, right in zip(values, answer.key, strict=True)) / largest
        for values in (answer.mistakes.values() if largest else ())
    ]
    return min(max(min(gaps, default=_USUAL), _NARROWEST), _WIDEST)


def near_values(
    answer: Answer, start: Sequence[Number], outwards: bool, crosses: bool, rng: SeededRandom
) -> Iterator[list[Number]]:
    """Values that move away from `start` in size, on the key's own grid first and then on finer ones.

    Where `crosses` allows, the other sign is tried before a finer grid: below 2 there is only one whole number.
    """
    move, spread = mover(answer, start), spacing(answer)
    totals = _totals(answer, start)
    scale = mpq(1)
    rungs: list[list[Number]] = []
    for fineness, sign in ((0, 1), (1, 1), *[(1, -1)] * crosses, (2, 1), (3, 1)):
        for rung in range(_RUNGS):
            if rung == len(rungs):
                ratio = 1 + spread * (1 + mpq(rung, 4)) * mpq(4000 + rng.below(12_000), 10_000)
                scale = scale * ratio if outwards else scale / ratio
                rungs.append(move(scale))
            yield [sign * value for value in _on_grid(answer, rungs[rung], fineness, totals)]
    if any(totals):  # no shares of 1 are shorter than equal ones, or longer than a single 1
        for scale in rng.shuffled(_SCALES):
            yield [value * scale for value in start]


def close_values(answer: Answer, outwards: bool, rng: SeededRandom) -> Iterator[list[Number]]:
    """Values ever nearer to the key, which are the likeliest to have as many digits."""
    move, totals, spread = mover(answer, answer.key), _totals(answer, answer.key), spacing(answer)
    for rung in range(_CLOSE_RUNGS):
        ratio = 1 + spread * _CLOSER**rung * mpq(4000 + rng.below(12_000), 10_000)
        values = _on_grid(answer, move(ratio if outwards else 1 / ratio), 0, totals)
        yield values
        if not totals and answer.part.kind == "decimal":  # (9, 7) can still grow to (9, 8)
            pairs = zip(answer.key, answer.round(values), strict=True)
            yield [new if digits([new]) == digits([old]) else old for old, new in pairs]


def as_round(answer: Answer, values: Iterable[list[Number]], old: list[Number]) -> Iterator[list[Number]]:
    """Each as it is, and then cut to the key's digits, which may be few even if it is rounded.

    Where they are to replace an `old` one that has the key's sum of 0 or 1, they must have it too, and none is cut.
    """
    totals, slack = row_totals(answer), len(answer.key) * ten(-min(answer.places))

    def has_totals(entries: list[Number]) -> bool:
        return all(abs(sum(entries[at] for at in row) - total) <= slack for row, total in totals)

    keeps_totals = bool(totals) and has_totals(old)
    figures = [max(digits([entry]), 1) for entry in answer.key]
    for entries in values:
        if not keeps_totals or has_totals(entries):
            yield entries
        if answer.part.kind == "decimal" and not keeps_totals:
            yield [v and rounded(v, places_for(v, count)) for v, count in zip(entries, figures, strict=True)]


def around(answer: Answer, fixed: Mapping[int, Number]) -> Iterator[list[Number]]:
    """Values with these entries. The others grow or shrink with them, or, as a second choice, by more or less."""
    key = answer.key
    ratio = mpq(sum(key[at] * value for at, value in fixed.items()) / squared_length(key[at] for at in fixed))
    for scale in (ratio, *(ratio * scale for scale in _SCALES)) if len(fixed) < len(key) else (ratio,):
        moved = mover(answer, key)(scale) if scale > 0 else [scale * value for value in key]
        values = [
            fixed[at] if at in fixed else _snapped(answer, at, value, 0) for at, value in enumerate(moved)
        ]
        settled = {
            key[at]: value for at, value in fixed.items()
        }  # by the key's value, so that equals stay so
        for row, total in row_totals(answer):
            free = [at for at in row if key[at] and key[at] not in settled]
            lacking = total - sum(settled.get(key[at], values[at]) for at in row)
            size = sum(abs(key[at]) for at in free)
            settled |= {key[at]: values[at] + lacking * abs(key[at]) / size for at in free}
        yield [settled.get(old, new) for old, new in zip(key, values, strict=True)]


def row_totals(answer: Answer) -> list[tuple[range, int]]:
    """The entries of each row with their sum, where the key's rows all sum to 0 or to 1."""
    width = answer.part.shape[-1] if answer.part.shape else 1
    totals = _totals(answer, answer.key)
    return [(range(row * width, (row + 1) * width), total) for row, total in enumerate(totals)]


def stepped_values(answer: Answer, signed: bool, rng: SeededRandom) -> Iterator[list[Number]]:
    """The last resort, for a key of zero or one with no room beside it: whole steps to either side."""
    sizes = [abs(value) for values in (answer.key, *answer.mistakes.values()) for value in values if value]
    step = mpq(1) if not sizes or not answer.part.decimals or min(sizes) >= 1 else min(sizes)
    step = max(step, 2 * max(answer.tolerance, default=0))
    for count in range(1, _MOST_STEPS):
        for sign in rng.shuffled([1, -1]):
            values = [value + sign * count * step for value in answer.key]
            if signed or min(values) >= 0:
                yield values


def _rows(answer: Answer, entries: Sequence[Number]) -> list[Sequence[Number]]:
    width = answer.part.shape[-1] if answer.part.shape else 1
    return [entries[at : at + width] for at in range(0, len(entries), width)]


def _totals(answer: Answer, start: Sequence[Number]) -> list[int]:
    """What each row sums to, if that is 0 throughout, or 1 in shares; otherwise nothing."""
    rows = _rows(answer, start)
    for total in (0, 1) if len(rows[0]) > 1 else ():
        slack = len(rows[0]) * ten(-min(answer.places))
        if all(abs(sum(row) - total) <= slack and (not total or min(row) >= 0) for row in rows) and all(
            abs(sum(row) - total) < ten(-12) for row in _rows(answer, answer.exact)
        ):
            return [total] * len(rows)
    return []


def mover(answer: Answer, start: Sequence[Number]) -> Callable[[Number], list[Number]]:
    """A path on which size grows with the scale, and no entry turns back.

    Zeros, equal entries and sums of 0 or 1 stay so, and anything between 0 and 1 stays between them.
    """
    totals = _totals(answer, start)
    centres, room = [mpq(0)] * len(start), None
    if any(totals):  # away from equal shares, until one of them is used up
        even = [mpq(1, sum(map(bool, row))) if v else v for row in _rows(answer, start) for v in row]
        if limits := [
            c / (c - v) for c, v in zip(even, start, strict=True) if v < c - ten(-min(answer.places))
        ]:
            centres, room = even, min(limits)
    elif totals and 0 < (largest := max(map(abs, start))) < 1:
        room = 1 / largest
    elif all(0 <= value <= 1 for value in (*start, *answer.key)) and not {*start} <= {0, 1}:
        return lambda scale: [value * scale / (1 - value + value * scale) for value in start]

    def move(scale: Number) -> list[Number]:
        scale = scale * room / (room - 1 + scale) if room else scale
        return [centre + scale * (value - centre) for centre, value in zip(centres, start, strict=True)]

    return move


def _on_grid(answer: Answer, values: list[Number], fineness: int, totals: list[int]) -> list[Number]:
    if not totals or (answer.part.kind == "decimal" and answer.exact != answer.key):
        return [_snapped(answer, entry, value, fineness) for entry, value in enumerate(values)]
    # The entries share one grid, and the largest make up the sum.
    parts = lcm(*(int(value.denominator) for value in answer.exact))
    parts *= ((1, 2, 10, 100) if answer.part.kind == "decimal" else (1, 2, 6, 12))[fineness]
    found = []
    for row, total in zip(_rows(answer, values), totals, strict=True):
        snapped, top = [rounded(value * parts, 0) / parts for value in row], max(row, key=abs)
        share = (total - sum(snapped)) / row.count(top)
        found += [new + share * (old == top) for old, new in zip(row, snapped, strict=True)]
    keeps_signs = all(new * old > 0 or not old for old, new in zip(values, found, strict=True))
    return found if keeps_signs else list(answer.key)


def _snapped(answer: Answer, entry: int, value: Number, fineness: int) -> Number:
    """Beside 5/12 stand twelfths, and beside 0.36 (9/25) stand 0.28 and 0.44."""
    exact = answer.exact[entry]
    if answer.part.kind == "decimal" and exact != answer.key[entry]:
        return value
    places = exact_places(exact)
    parts = int(exact.denominator)
    if fineness and places is not None and (answer.part.kind == "decimal" or parts == 1):
        parts = 10 ** (places + max(fineness - 2, 0)) * (2 if fineness == 2 else 1)
    elif fineness:
        parts *= (2, 6, 12)[fineness - 1]
    if parts == 1 and not fineness and abs(exact) >= 100:
        return rounded(value, -(len(str(exact)) - len(str(exact).rstrip("0"))))
    count = int(rounded(value * parts, 0))
    while not fineness and value and (gcd(count, parts) > 1 or not count):
        count += 1 if value > 0 else -1
    snapped = mpq(count, parts)
    if 0 < exact < 1 and 0 < value < 1 < snapped:  # the grid has no room left below 1
        return exact
    return snapped if answer.part.kind == "exact" or not snapped % ten(-answer.places[entry]) else value


def near_forms(forms: Sequence[Node], rng: SeededRandom) -> Iterator[tuple[list[Number], list[Node]]]:
    """Closed forms with one of their numbers changed, ln 3 for ln 2, and then with a factor put in."""
    nodes = list(dict.fromkeys(node for form in forms for node in walk(form)))
    # Changing a power of e wherever it stands keeps a softmax's sum at 1, so those come first.
    powers = [(node, value) for node in nodes if node.op == "exp" and (value := constant(node.args[0]))]
    leaves = [(node, node.value) for node in nodes if node.op == "num"]
    changed = (
        [replace(form, {node: build("exp", new) if node.op == "exp" else new}) for form in forms]
        for group in (powers, leaves)
        for node, value, step in rng.shuffled([(*item, step) for item in group[:6] for step in _STEPS])
        if (value + step) * value > 0 and (new := number(value + step))
    )
    for mine in chain(changed, ([times(number(scale), form) for form in forms] for scale in _SCALES)):
        try:
            values = [precisely(calculator(form), {}) for form in mine]
        except ExgenError:
            continue
        yield values, mine
