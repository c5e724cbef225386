"""How well a student does who never works the question out."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from exgen.formula.numbers import Number
from exgen.formula.printed import literal
from exgen.traps.distractors import right_value, wrong_values
from exgen.traps.near import squared_length
from exgen.traps.piece import Dice
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

DIGITS = ("fewest digits", "most digits")
BY_MAGNITUDE = ("largest magnitude", "smallest magnitude")
BY_VALUE = ("largest", "smallest", "middle")


class Offered(NamedTuple):
    """One student's options for one part, in their order."""

    options: list[list[Number]]
    correct: int
    digits: list[int]  # empty beside closed forms, which are slow to write


def offered(variant: Variant, answer: Answer, dice: Dice) -> Offered:
    """What `choice` prints with the same dice, without the cost of printing it."""
    right = right_value(variant, answer)
    values = dice.shuffled([right, *wrong_values(variant, answer, dice)])
    digits = [] if right.forms else [sum(map(_digits, value.entries)) for value in values]
    return Offered([answer.round(value.entries) for value in values], values.index(right), digits)


def guessability(papers: Sequence[Offered]) -> dict[str, float]:
    """Each strategy's score on one part minus chance, from −1 to 1.

    A strategy that leaves several options guesses among them. An answer that never changes is judged on its
    letters alone.
    """
    keys = [paper.options[paper.correct] for paper in papers]
    varies = keys.count(keys[0]) < len(keys)
    totals: dict[str, float] = defaultdict(float)
    for options, correct, digits in papers:
        picks = {f"letter {ascii_uppercase[i]}": [i] for i in range(len(options))}
        if varies:
            picks |= _by_value(options)
        if varies and digits:
            picks |= dict(zip(DIGITS, (_tied(digits, min), _tied(digits, max)), strict=True))
        for name, mine in picks.items():
            totals[name] += ((correct in mine) / len(mine) - 1 / len(options)) / len(papers)
    # One round mistake sinks "fewest digits" to nothing, yet gives away only itself.
    return {name: max(score, 0.0) if name in DIGITS else score for name, score in totals.items()}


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


def _tied(measures: list[Any], best: Callable[[list[Any]], Any]) -> list[int]:
    wanted = best(measures)
    return [i for i, measure in enumerate(measures) if measure == wanted]


def _digits(value: Number) -> int:
    """Those that say something: 0.2500 has two."""
    return sum(map(str.isdigit, literal(value).text.lstrip("-0.")))
