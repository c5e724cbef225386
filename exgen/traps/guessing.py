"""How well a student does who never works the question out."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.formula.numbers import Number
from exgen.traps.digits import digits
from exgen.traps.distractors import right_value
from exgen.traps.linked import wrong_values_together
from exgen.traps.nearby_values import squared_length
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

DIGITS = ("fewest digits", "most digits")
SHARED = ("fewest shared numbers", "most shared numbers")
BY_MAGNITUDE = ("largest magnitude", "smallest magnitude")
BY_VALUE = ("largest", "smallest", "middle")


class Offered(NamedTuple):
    """One student's options for one part, in their order."""

    options: list[list[Number]]
    correct: int
    digits: list[int]  # empty beside closed forms, which are slow to write
    shared: Sequence[int] = ()  # how many of each option's numbers the other parts' options show too


def offered_together(variant: Variant, rng: Mapping[int, SeededRandom]) -> dict[int, Offered]:
    """What `pose` prints for the numeric parts with these dice, by their places, without the cost of printing it."""
    papers = {}
    for place, wrong in wrong_values_together(variant, rng).items():
        answer = variant.answers[place]
        right = right_value(variant, answer)
        values = rng[place].shuffled([right, *wrong])
        counts = [] if right.forms else [digits(value.entries) for value in values]
        papers[place] = Offered(
            [answer.round(value.entries) for value in values], values.index(right), counts
        )
    return with_shared(papers)


def with_shared(papers: Mapping[int, Offered]) -> dict[int, Offered]:
    """The parts of one student's question, with their shared numbers counted. A sign makes no difference."""
    shown = {place: {abs(v) for option in paper.options for v in option} for place, paper in papers.items()}
    counted = {}
    for place, paper in papers.items():
        others = {size for other, sizes in shown.items() if other != place for size in sizes}
        shared = [sum(abs(value) in others for value in option) for option in paper.options]
        counted[place] = paper._replace(shared=shared if others else ())
    return counted


def offered(variant: Variant, answer: Answer, rng: SeededRandom) -> Offered:
    """The options of a part that is its question's only single choice."""
    return offered_together(variant, {answer.part.place: rng})[answer.part.place]


def guessability(papers: Sequence[Offered]) -> dict[str, float]:
    """Each strategy's score on one part minus chance, from −1 to 1.

    A strategy that leaves several options guesses among them. An answer that never changes is judged on its
    letters alone.
    """
    keys = [paper.options[paper.correct] for paper in papers]
    varies = keys.count(keys[0]) < len(keys)
    totals: dict[str, float] = defaultdict(float)
    for options, correct, lengths, shared in papers:
        picks = {f"letter {ascii_uppercase[i]}": [i] for i in range(len(options))}
        if varies:
            picks |= _by_value(options)
        for names, counts in ((DIGITS, lengths), (SHARED, shared)):
            if varies and counts:
                picks |= dict(zip(names, (_tied(counts, min), _tied(counts, max)), strict=True))
        for name, mine in picks.items():
            totals[name] += ((correct in mine) / len(mine) - 1 / len(options)) / len(papers)
    # One round mistake sinks "fewest digits" to nothing, yet gives away only itself. So does one that fills
    # in a shared 0. Each of these strategies has its reverse, which shows whatever more there is to gain.
    return {name: max(score, 0.0) if name in DIGITS + SHARED else score for name, score in totals.items()}


def _by_value(options: list[list[Number]]) -> dict[str, list[int]]:
    """An array's value is that of its first entry that tells the options apart, and its magnitude its length."""
    sizes = list(map(squared_length, options))
    ranked = sorted(range(len(options)), key=options.__getitem__)
    paired = [
        i for i, size in enumerate(sizes) if sizes.count(size) > 1 and [-v for v in options[i]] in options
    ]
    return {
        "largest": ranked[-1:],
        "smallest": ranked[:1],
        "largest magnitude": _tied(sizes, max),
        "smallest magnitude": _tied(sizes, min),
        "middle": ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1],
        "one of a ± pair": paired or ranked,
    }


def _tied(measures: Sequence[Any], best: Callable[[Sequence[Any]], Any]) -> list[int]:
    wanted = best(measures)
    return [i for i, measure in enumerate(measures) if measure == wanted]
