"""Plausible wrong values, which look as the key does: as round, of the same sign, and in the same bounds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from gmpy2 import mpq

from exgen.formula.numbers import EXACT_ONE, Number, places_for, rounded
from exgen.traps.distractors.digits import digits
from exgen.traps.distractors.grids import Fineness, on_grid, snapped
from exgen.traps.distractors.option_value import negated, squared_length
from exgen.traps.distractors.row_sums import last_place, row_positions, row_sum, rows_of
from exgen.traps.distractors.scaling import SIMPLE_SCALES, scaler
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer

# The gap between neighbouring values, as a share of the key. A narrower one looks like rounding, a wider one absurd.
_NARROWEST_GAP, _USUAL_GAP, _WIDEST_GAP = mpq(1, 50), mpq(2, 5), mpq(4, 5)
# Each gap is scaled at random, by 0.4 to 1.6 in so many steps, so that the options make no regular series.
_LEAST_JITTER, _JITTER_STEP, _JITTER_STEPS = mpq(2, 5), mpq(1, 10_000), 12_000
_NEARBY_VALUES = 8  # on each grid, by when they are too far from the key to be plausible
_WIDENING = mpq(
    1, 4
)  # of the first gap, added to each later one, so as to get off a coarse grid's first point
_CLOSER_VALUES, _NARROWING = 16, mpq(4, 5)  # which takes the gap down to a thirtieth
_MOST_WHOLE_STEPS = 31  # to either side, which is far more than three options need


def nearby_values(
    answer: Answer, start: Sequence[Number], outwards: bool, may_flip: bool, rng: SeededRandom
) -> Iterator[list[Number]]:
    """Values that move away from `start` in magnitude, on the key's own grid first and then on finer ones."""
    scaled, gap, total = scaler(answer, start), _gap(answer), row_sum(answer, start)
    scale, series = EXACT_ONE, []
    for count in range(_NEARBY_VALUES):
        ratio = 1 + gap * (1 + count * _WIDENING) * _jitter(rng)
        scale = scale * ratio if outwards else scale / ratio
        series.append(scaled(scale))
        yield on_grid(answer, series[-1], Fineness.OWN, total)

    def on(fineness: Fineness) -> Iterator[list[Number]]:
        return (on_grid(answer, values, fineness, total) for values in series)

    yield from on(Fineness.FINE)
    if may_flip:  # below 2 there is only one whole number, and −1 looks more like it than 1.5 does
        yield from map(negated, on(Fineness.FINE))
    yield from on(Fineness.FINER)
    yield from on(Fineness.FINEST)
    if total == 1:  # no shares of 1 are shorter than equal ones, or longer than a single 1
        for scale in rng.shuffled(SIMPLE_SCALES):
            yield [entry * scale for entry in start]


def closer_values(answer: Answer, outwards: bool, rng: SeededRandom) -> Iterator[list[Number]]:
    """Values ever nearer to the key, which are the likeliest to have as many digits."""
    scaled, gap, total = scaler(answer, answer.key), _gap(answer), row_sum(answer, answer.key)
    for count in range(_CLOSER_VALUES):
        ratio = 1 + gap * _NARROWING**count * _jitter(rng)
        values = on_grid(answer, scaled(ratio if outwards else 1 / ratio), Fineness.OWN, total)
        yield values
        if total is None and answer.part.is_rounded:  # (9, 7) can still grow to (9, 8)
            pairs = zip(answer.key, answer.round(values), strict=True)
            yield [new if digits([new]) == digits([old]) else old for old, new in pairs]


def _gap(answer: Answer) -> Number:
    """As wide as that from the key to the nearest mistake, so that the gaps between options tell nothing."""
    largest = max(map(abs, answer.key))
    if not largest or not answer.mistakes:
        return _USUAL_GAP
    nearest = min(
        max(abs(wrong - right) for wrong, right in zip(values, answer.key, strict=True))
        for values in answer.mistakes.values()
    )
    return min(max(nearest / largest, _NARROWEST_GAP), _WIDEST_GAP)


def _jitter(rng: SeededRandom) -> Number:
    return _LEAST_JITTER + _JITTER_STEP * rng.below(_JITTER_STEPS)


def also_shortened(
    answer: Answer, values: Iterable[list[Number]], old: list[Number]
) -> Iterator[list[Number]]:
    """Each as it is, and then cut to the key's digits, which may be few even if it is rounded.

    Where they are to replace an `old` one that has the key's sum of 0 or 1, they must have it too, and none is cut.
    """
    total, rounding = row_sum(answer, answer.key), len(answer.key) * last_place(answer)

    def has_keys_sum(entries: list[Number]) -> bool:
        return total is not None and all(
            abs(sum(row) - total) <= rounding for row in rows_of(answer, entries)
        )

    if has_keys_sum(old):
        yield from filter(has_keys_sum, values)
        return
    counts = [max(digits([entry]), 1) for entry in answer.key]
    for entries in values:
        yield entries
        if answer.part.is_rounded:
            yield [v and rounded(v, places_for(v, count)) for v, count in zip(entries, counts, strict=True)]


def values_with(answer: Answer, fixed: Mapping[int, Number]) -> Iterator[list[Number]]:
    """Values with these entries. The others grow or shrink with them, or, as a second choice, by more or less."""
    key, total = answer.key, row_sum(answer, answer.key)
    best_fit = mpq(
        sum(key[at] * value for at, value in fixed.items()) / squared_length(key[at] for at in fixed)
    )
    scales = [best_fit]
    if len(fixed) < len(key):
        scales += [best_fit * scale for scale in SIMPLE_SCALES]
    for scale in scales:
        scaled = scaler(answer, key)(scale) if scale > 0 else [scale * entry for entry in key]
        values = [
            fixed[at] if at in fixed else snapped(answer, at, value, Fineness.OWN)
            for at, value in enumerate(scaled)
        ]
        # By the key's entry that each replaces, so that equal entries stay equal.
        settled = {key[at]: value for at, value in fixed.items()}
        if total is not None:
            for row in row_positions(answer):
                free = [at for at in row if key[at] and key[at] not in settled]
                lacking = total - sum(settled.get(key[at], values[at]) for at in row)
                size = sum(abs(key[at]) for at in free)
                settled |= {key[at]: values[at] + lacking * abs(key[at]) / size for at in free}
        yield [settled.get(old, new) for old, new in zip(key, values, strict=True)]


def stepped_values(answer: Answer, may_be_negative: bool, rng: SeededRandom) -> Iterator[list[Number]]:
    """Whole steps to either side, for a key that has too few values near it."""
    sizes = [abs(entry) for entries in (answer.key, *answer.mistakes.values()) for entry in entries if entry]
    step = min([EXACT_ONE, *sizes]) if answer.part.decimals else EXACT_ONE
    step = max(step, 2 * max(answer.tolerance, default=0))  # which clears the accepted range
    for count in range(1, _MOST_WHOLE_STEPS + 1):
        for sign in rng.shuffled([1, -1]):
            values = [entry + sign * count * step for entry in answer.key]
            if may_be_negative or min(values) >= 0:
                yield values
