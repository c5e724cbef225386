"""How well a student does who never works the question out."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.formula.numbers import Number
from exgen.traps.distractors.digits import digits
from exgen.traps.distractors.linked import wrong_values_together
from exgen.traps.distractors.option_value import negated, right_value, squared_length
from exgen.traps.posed_part import SeededRandom
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

# The names of the strategies, as `exgen check` reports them.
DIGITS = FEWEST_DIGITS, MOST_DIGITS = "fewest digits", "most digits"
SHARED = FEWEST_SHARED, MOST_SHARED = "fewest shared numbers", "most shared numbers"
BY_MAGNITUDE = LARGEST_MAGNITUDE, SMALLEST_MAGNITUDE = "largest magnitude", "smallest magnitude"
BY_VALUE = LARGEST, SMALLEST, MIDDLE = "largest", "smallest", "middle"
ONE_OF_A_PAIR = "one of a ± pair"


class Offered(NamedTuple):
    """One student's options for one part, in their order."""

    options: list[list[Number]]
    correct: int
    digits: list[int]  # empty beside closed forms, which are slow to write
    shared: Sequence[int] = ()  # how many of each option's numbers the other parts' options show too


def offered_together(variant: Variant, rngs: Mapping[int, SeededRandom]) -> dict[int, Offered]:
    """What `pose` prints for the numeric parts that have `rngs`, by position, without the cost of printing it."""
    parts = {}
    for part, wrong in wrong_values_together(variant, rngs).items():
        answer = variant.answers[part]
        right = right_value(variant, answer)
        values = rngs[part].shuffled([right, *wrong])
        counts = [] if right.forms else [digits(value.entries) for value in values]
        parts[part] = Offered([answer.round(value.entries) for value in values], values.index(right), counts)
    return _with_shared(parts)


def _with_shared(parts: Mapping[int, Offered]) -> dict[int, Offered]:
    """The parts of one student's question, with their shared numbers counted. A sign makes no difference."""
    shown = {part: {abs(v) for option in offer.options for v in option} for part, offer in parts.items()}
    counted = {}
    for part, offer in parts.items():
        elsewhere = {size for other, sizes in shown.items() if other != part for size in sizes}
        shared = [sum(abs(entry) in elsewhere for entry in option) for option in offer.options]
        counted[part] = offer._replace(shared=shared if elsewhere else ())
    return counted


def offered(variant: Variant, answer: Answer, rng: SeededRandom) -> Offered:
    """The options of a part that is its question's only single choice."""
    return offered_together(variant, {answer.part.position: rng})[answer.part.position]


def guessability(papers: Sequence[Offered]) -> dict[str, float]:
    """Each strategy's score on one part minus chance, from −1 to 1.

    A strategy that leaves several options guesses among them. An answer that never changes is judged on its
    letters alone.
    """
    keys = [paper.options[paper.correct] for paper in papers]
    varies = keys.count(keys[0]) < len(keys)
    scores: dict[str, float] = defaultdict(float)
    for paper in papers:
        picks = _by_letter(paper)
        if varies:
            picks |= _by_value(paper.options) | _by_counting(paper)
        chance = 1 / len(paper.options)
        for strategy, picked in picks.items():
            scores[strategy] += ((paper.correct in picked) / len(picked) - chance) / len(papers)
    # One round mistake sinks "fewest digits" to nothing, yet gives away only itself. So does one that fills
    # in a shared 0. Each of these strategies has its reverse, which shows whatever more there is to gain.
    return {name: max(score, 0.0) if name in DIGITS + SHARED else score for name, score in scores.items()}


def _by_letter(paper: Offered) -> dict[str, list[int]]:
    return {f"letter {ascii_uppercase[i]}": [i] for i in range(len(paper.options))}


def _by_value(options: list[list[Number]]) -> dict[str, list[int]]:
    """An array's value is that of its first entry that tells the options apart, and its magnitude its length."""
    sizes = list(map(squared_length, options))
    ranked = sorted(range(len(options)), key=options.__getitem__)
    paired = [i for i, size in enumerate(sizes) if sizes.count(size) > 1 and negated(options[i]) in options]
    return {
        LARGEST: ranked[-1:],
        SMALLEST: ranked[:1],
        LARGEST_MAGNITUDE: _tied(sizes, max),
        SMALLEST_MAGNITUDE: _tied(sizes, min),
        MIDDLE: ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1],
        ONE_OF_A_PAIR: paired or ranked,
    }


def _by_counting(paper: Offered) -> dict[str, list[int]]:
    picks: dict[str, list[int]] = {}
    if paper.digits:
        picks |= {FEWEST_DIGITS: _tied(paper.digits, min), MOST_DIGITS: _tied(paper.digits, max)}
    if paper.shared:
        picks |= {FEWEST_SHARED: _tied(paper.shared, min), MOST_SHARED: _tied(paper.shared, max)}
    return picks


def _tied(measures: Sequence[Any], best: Callable[[Sequence[Any]], Any]) -> list[int]:
    wanted = best(measures)
    return [i for i, measure in enumerate(measures) if measure == wanted]
