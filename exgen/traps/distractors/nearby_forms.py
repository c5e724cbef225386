"""Plausible wrong values beside a key that is written in closed form, such as ln 3 beside ln 2."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from exgen.errors import ExgenError
from exgen.formula.evaluate import calculator
from exgen.formula.numbers import Number, precisely
from exgen.formula.operations.functions import is_exponential
from exgen.formula.operations.registry import operation_of
from exgen.formula.tree import Node, constant, number, replace, times, walk
from exgen.traps.distractors.option_value import OptionValue
from exgen.traps.distractors.scaling import SIMPLE_SCALES
from exgen.traps.posed_part import SeededRandom

_STEPS = (-3, -2, -1, 1, 2, 3)  # by which a number is changed, so that it stays as small as the key's
_USUAL_LOGARITHMS = {"ln", "log2"}  # neither stands out beside a key that has no logarithm
_MOST_NUMBERS = 6  # of a long form that are tried, which gives far more values than are needed


def value_of(form: Node) -> Number:
    return precisely(calculator(form), {})


def names_its_mistake(wrong: Iterable[Node], right: Iterable[Node]) -> bool:
    """Nobody would pick log₁₀ 2 where the question says ln."""

    def logarithms(forms: Iterable[Node]) -> set[str]:
        return {node.op for form in forms for node in walk(form) if operation_of(node).is_logarithm}

    return bool(logarithms(wrong) - (logarithms(right) or _USUAL_LOGARITHMS))


def nearby_forms(forms: Sequence[Node], rng: SeededRandom) -> Iterator[OptionValue]:
    """With one of their numbers changed, and then with a factor put in."""
    scaled = ([times(number(scale), form) for form in forms] for scale in SIMPLE_SCALES)
    for changed in chain(_with_a_number_changed(forms, rng), scaled):
        try:
            entries = list(map(value_of, changed))
        except ExgenError:
            continue
        yield OptionValue(entries, (), changed)


def _with_a_number_changed(forms: Sequence[Node], rng: SeededRandom) -> Iterator[list[Node]]:
    nodes = list(dict.fromkeys(node for form in forms for node in walk(form)))
    # Changing a power of e wherever it stands keeps a softmax's sum at 1, so those come first.
    powers = [(node, value) for node in nodes if is_exponential(node) and (value := constant(node.args[0]))]
    for node, new in _stepped(powers, rng):
        yield [replace(form, {node: node.with_args([new])}) for form in forms]
    for node, new in _stepped([(node, node.value) for node in nodes if node.is_number], rng):
        yield [replace(form, {node: new}) for form in forms]


def _stepped(numbers: list[tuple[Node, Number]], rng: SeededRandom) -> Iterator[tuple[Node, Node]]:
    """Each node with each new number of the same sign, in random order."""
    changes = [(node, old, old + step) for node, old in numbers[:_MOST_NUMBERS] for step in _STEPS]
    return ((node, number(new)) for node, old, new in rng.shuffled(changes) if new * old > 0)
