"""A variant as plain data, for JSON. Numbers are decimal strings, and arrays nested lists of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from exgen.formula.dimensions import Shape, nest
from exgen.formula.naming import plain_name
from exgen.formula.printed import Printed, literal
from exgen.narrate.steps.calculations import Calculation, calculations, calculator_lines
from exgen.variant.answer import Answer
from exgen.variant.variant import Variant

Data = dict[str, Any]


def variant_data(variant: Variant, worked: Mapping[str, Calculation] | None = None) -> Data:
    """Pass the calculations of the steps, if those have been written, to save doing them again."""
    plan = variant.plan
    data: Data = {
        "question": plan.scenario.question.id,
        "cell": plan.scenario.options.cell,
        "given": {
            plain_name(name): texts(list(map(literal, values)), plan.model[name].shape)
            for name, values in variant.givens.items()
        },
        "answers": [_answer(variant, answer) for answer in variant.answers],
        "lines": calculator_lines((worked or calculations(variant)).values()),
    }
    if variant.significant_figures:
        data["keep_figures"] = variant.significant_figures
    if plan.scenario.first_class != 1:
        data["numbered_from"] = plan.scenario.first_class
    if plan.scenario.setting:
        data["setting"] = plan.scenario.setting
    return data


def texts(numbers: Sequence[Printed], shape: Shape) -> Any:
    return nest([number.text for number in numbers], shape)


def value_data(answer: Answer) -> Data:
    """The key, its accepted range, and what each mistake gives."""
    shape = answer.part.shape
    return {
        "value": texts(answer.printed(), shape),
        "accept": [texts(end, shape) for end in answer.accepted()],
        "mistakes": {name: texts(answer.printed(wrong), shape) for name, wrong in answer.mistakes.items()},
    }


def _answer(variant: Variant, answer: Answer) -> Data:
    ask = answer.part.ask
    return {"find": ask.find, **({"id": ask.id} if ask.id else {}), **answer.part.data(variant, answer)}
