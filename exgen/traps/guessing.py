"""How well a student does who never works the question out."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from statistics import fmean
from string import ascii_uppercase
from typing import Any

from exgen.narrate.solution import Posed

Scores = dict[str, float]  # for each strategy, its expected score on one question minus chance


def guessability(posed: Sequence[Posed]) -> dict[str, float]:
    """Each strategy's score minus chance, from −1 to 1, on the part where it is furthest from chance.

    A strategy that leaves several options guesses among them. A part whose answer never changes is judged
    on its letters alone, and a part with no options not at all.
    """
    worst: Scores = {}
    for answers in zip(*(mine.data["answers"] for mine in posed), strict=False):
        varies = any(answer["value"] != answers[0]["value"] for answer in answers)
        scores = defaultdict(list)
        for answer in answers:
            for strategy, score in _scores(answer, varies).items():
                scores[strategy].append(score)
        for strategy, mine in scores.items():
            # One round mistake sinks "fewest digits" to nothing, yet gives away only itself.
            score = max(fmean(mine), 0.0) if strategy.endswith("digits") else fmean(mine)
            worst[strategy] = max(score, worst.get(strategy, 0.0), key=abs)
    return worst


def _scores(answer: dict[str, Any], varies: bool) -> Scores:
    if "options" not in answer:
        return {}
    options, correct = answer["options"], answer["correct"]
    if isinstance(correct, list):
        # Ticking one letter is measured against ticking any option of the same question.
        share = len(correct) / len(options)
        return {f"letter {ascii_uppercase[i]}": (i in correct) - share for i in range(len(options))}
    picks = {f"letter {ascii_uppercase[i]}": [i] for i in range(len(options))}
    if answer["form"] == "true-false":
        picks = {"true": [0], "false": [1]} if answer["find"] else {}
    elif answer["find"] and varies and "formula" not in answer and "inf" not in str(options):
        picks |= _by_value([list(_entries(option)) for option in options])
        digits = [sum(map(_digits, _texts(option))) for option in answer.get("exact_options", options)]
        picks |= {"fewest digits": _tied(digits, min), "most digits": _tied(digits, max)}
    return {name: (correct in mine) / len(mine) - 1 / len(options) for name, mine in picks.items()}


def _by_value(options: list[list[Fraction]]) -> dict[str, list[int]]:
    """An array's value is that of its first entry that tells the options apart, and its magnitude its length."""
    sizes = [sum(entry * entry for entry in option) for option in options]
    ranked = sorted(range(len(options)), key=options.__getitem__)
    paired = [i for i, option in enumerate(options) if any(option) and [-v for v in option] in options]
    return {
        "largest": ranked[-1:],
        "smallest": ranked[:1],
        "largest magnitude": _tied(sizes, max),
        "smallest magnitude": _tied(sizes, min),
        "middle": ranked[(len(ranked) - 1) // 2 : len(ranked) // 2 + 1],
        "one of a ± pair": paired or ranked,
    }


def _tied(measures: list[Any], best: Callable[[list[Any]], Any]) -> list[int]:
    return [i for i, measure in enumerate(measures) if measure == best(measures)]


def _texts(option: Any) -> Iterator[str]:
    if isinstance(option, list):
        for item in option:
            yield from _texts(item)
    else:
        yield option


def _entries(option: Any) -> Iterator[Fraction]:
    return map(Fraction, _texts(option))


def _digits(text: str) -> int:
    """Those that say something: 0.2500 has two."""
    return sum(map(str.isdigit, (text.rstrip("0") if "." in text else text).lstrip("-0.")))
