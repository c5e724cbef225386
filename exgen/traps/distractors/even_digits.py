"""Keeping the key from being the option with the fewest digits, or the most."""

from collections.abc import Callable, Iterable, Iterator

from exgen.formula.numbers import Number
from exgen.traps.distractors.digits import digits, ruled_out
from exgen.traps.distractors.nearby_values import also_shortened
from exgen.traps.distractors.selection import Selection
from exgen.traps.distractors.sides import OptionSide

_MAY_BE_RULED_OUT = 1  # wrong option, so that a round mistake can still be offered

_Candidates = Callable[[OptionSide], Iterable[list[Number]]]


def even_digits(selection: Selection, candidates: _Candidates) -> None:
    """Swap options for `candidates` on the same side, where that lessens what their lengths give away."""
    chosen = selection.chosen
    mistakes_last = sorted(range(len(chosen)), key=lambda position: bool(chosen[position].mistakes))
    for position in mistakes_last:
        old, side = chosen[position].entries, selection.sides.of(selection.printed[position])
        if side is None or not any(old):  # these were let in for other reasons
            continue
        excess = _excess_with(selection, position, old)
        if not excess:
            return  # the lengths give nothing away
        if _excess_with(selection, position, selection.right.entries) >= excess:
            continue  # not even a value of the key's own length would help
        for entries in _substitutes(selection, position, candidates(side), excess):
            if selection.can_substitute(selection.answer.round(entries), side):
                selection.substitute(position, entries)
                break


def _excess_with(selection: Selection, position: int, entries: list[Number]) -> int:
    """With one option replaced, how many too many are ruled out by length, here and in the parts that copy them."""
    options = [value.entries for value in selection.chosen]
    options[position] = entries
    right, excess = selection.right.entries, 0
    for shown in (range(len(right)), *selection.others.copied):
        key, *others = ([option[at] for at in shown] for option in (right, *options))
        excess += max(ruled_out(key, others) - _MAY_BE_RULED_OUT, 0)
    return excess


def _substitutes(
    selection: Selection, position: int, candidates: Iterable[list[Number]], excess: int
) -> Iterator[list[Number]]:
    """Those that would leave less than this excess."""
    helps: dict[tuple[int, ...], bool] = {}  # only the lengths matter, and most candidates share theirs
    for entries in also_shortened(selection.answer, candidates, selection.chosen[position].entries):
        kept = selection.as_kept(entries, selection.answer.round(entries))
        lengths = tuple([digits([entry]) for entry in kept])
        if lengths not in helps:
            helps[lengths] = _excess_with(selection, position, kept) < excess
        if helps[lengths]:
            yield kept
