"""Checks of one finished variant that share no working with the engine. Each says what it found wrong."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

import gmpy2
import numpy as np
from gmpy2 import mpfr, mpq

from exgen.checker.evaluators import EVALUATORS, constant_called, noise
from exgen.checker.numpy_evaluator import NumpyEvaluator, Unsupported, as_array
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

# A disagreement counts only if it survives the second precision: 1 − σ(300) is lost at the first.
_PRECISIONS = (320, 8192)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def _rounds_to(value: Any, shown: Any, places: int, slack: Any) -> bool:
    """Ties go away from zero. A value within `slack` of a tie is one."""
    scale = mpq(10) ** places
    whole = gmpy2.rint_floor((abs(value) + slack) * scale + 0.5)
    return bool(gmpy2.is_finite(value) and (whole if value > 0 else -whole) == shown * scale)


def recompute(variant: Variant) -> tuple[int, list[str]]:
    """How many of the answers NumPy could reach, and where it disagrees."""
    for bits in _PRECISIONS:
        with gmpy2.context(precision=bits), np.errstate(all="ignore"):
            verdicts = [_disagreement(answer, value) for answer, value in _second_answers(variant)]
        if not any(verdicts):
            break
    return len(verdicts), [verdict for verdict in verdicts if verdict]


def _second_answers(variant: Variant) -> Iterator[tuple[Answer, list[Any]]]:
    plan = variant.plan
    givens = {
        name: as_array(
            [variant.values[entry] for entry in plan.model[name].entry_names], plan.model[name].shape
        )
        for name in plan.scenario.order
        if name in plan.model
    }
    for name, formula in plan.scenario.computed.items():
        # The engine holds ln 3 to fewer digits than are needed here to tell a tie, as in ln 2 + ln 3 = ln 6.
        if name in givens and any(
            type(variant.values[entry]) is not mpq for entry in plan.model[name].entry_names
        ):
            with suppress(Unsupported):
                givens[name] = 0 * givens[name] + NumpyEvaluator(plan.scenario, givens)(formula)
    evaluator = NumpyEvaluator(plan.scenario, givens)
    for answer in variant.answers:
        with suppress(Unsupported):
            entries = (
                [entry.real for entry in np.ravel(evaluator.answer(answer.part.position))]
                if answer.key
                else []
            )
            if entries and all(map(gmpy2.is_finite, entries)):  # a cancelled 0/0 has no value here
                yield answer, entries


def _disagreement(answer: Answer, entries: list[Any]) -> str:
    find = answer.part.ask.find
    if len(entries) != len(answer.key):
        return f"{find} has {len(answer.key)} entries in the key, but {len(entries)} by NumPy"
    for value, key, places, shown in zip(entries, answer.key, answer.places, answer.printed(), strict=True):
        if not _rounds_to(value, key, places, mpq(10) ** (-places - 25)):
            return f"{find} is {shown.text} in the key, but {value:.10g} by NumPy"
    return ""


def false_lines(lines: list[dict[str, str]]) -> list[str]:
    """The lines of a variant's JSON that a calculator would not confirm."""
    return [
        f"the line {line['calc']} {line['relation']} {line['result']} is false"
        for line in lines
        if not any(_is_true(line, bits) for bits in _PRECISIONS)
    ]


def _is_true(line: dict[str, str], bits: int) -> bool:
    result = line["result"]
    # Numbers are quoted, so that Python's parser does not make floats of them.
    source = re.sub(r"(?<![a-z\d])[\d.]+", r"'\g<0>'", line["calc"]).replace("^", "**")
    with gmpy2.context(precision=bits):
        value = _calculate(ast.parse(source, mode="eval").body)
        slack = noise() * (1 + abs(value))
        if line["relation"] == "=":
            return bool(abs(value - mpq(result)) <= slack)
        # In 1200, the last zeros may only hold places.
        places = len(result.partition(".")[2])
        zeros = 0 if "." in result else len(result) - len(result.rstrip("0"))
        return any(_rounds_to(value, mpq(result), places - less, slack) for less in range(zeros + 1))


def _calculate(node: ast.expr) -> Any:
    match node:
        case ast.Constant(str(digits)):
            return mpfr(digits)
        case ast.Name(name) if value := constant_called(name):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_calculate(operand)
        case ast.Call(ast.Name(function), args) if apply := EVALUATORS[function].on_reals:
            return apply(*map(_calculate, args))
        case ast.BinOp():
            steps, first = [], node
            while True:  # a long sum is too deep for recursion
                steps.append((_OPERATORS[type(first.op)], _calculate(first.right)))
                if not isinstance(first.left, ast.BinOp):
                    break
                first = first.left
            return reduce(lambda left, step: step[0](left, step[1]), reversed(steps), _calculate(first.left))
    return mpfr("nan")
