"""The draws of the bank as released in commit a97a847, whose records hold slots but no numbers.

Each line of released_draws.txt has a question, a cell (- for none) and a digest of the drawn givens of each of
the first slots. Running this file prints those lines, and they were made by doing so with the Python of an
installation of a97a847. Never make them again from later code: a change here changes papers that were printed.
"""

from hashlib import sha256
from pathlib import Path

import pytest

from exgen.answers import make_plans
from exgen.formula.tree import entry_names
from exgen.question.load import load_question, shipped
from exgen.question.scenario import Options
from exgen.variant.stream import Stream
from exgen.variant.variant import Variant

SEED = 2027
SLOTS = 12  # enough to reach every setting, and to pass draws that are put off
NO_CELL = "-"
PINNED = Path(__file__).with_name("released_draws.txt")


def digest(variant: Variant) -> str:
    scenario = variant.plan.scenario
    keys = sorted(key for name, given in scenario.givens.items() for key in entry_names(name, given.shape))
    text = " ".join([scenario.setting or "", *(f"{key}={variant.values[key]}" for key in keys)])
    return sha256(text.encode()).hexdigest()[:5]


def digests(question: str, cell: str) -> list[str]:
    plans = make_plans(load_question(question), Options(None if cell == NO_CELL else cell))
    stream = Stream(plans, SEED)
    return [digest(stream[slot]) for slot in range(SLOTS)]


def pinned() -> dict[str, dict[str, list[str]]]:
    questions: dict[str, dict[str, list[str]]] = {}
    for question, cell, *slots in map(str.split, PINNED.read_text().splitlines()):
        questions.setdefault(question, {})[cell] = slots
    return questions


@pytest.mark.parametrize(("question", "cells"), pinned().items(), ids=pinned())
def test_each_slot_keeps_its_released_draw(question, cells):
    assert {cell: digests(question, cell) for cell in cells} == cells


if __name__ == "__main__":
    for name in shipped("questions"):
        for case in (NO_CELL, *load_question(name).content.cells):
            print(name, case, *digests(name, case))
