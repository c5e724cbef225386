"""No code decides anything by the name of a kind or form, or by the keys that one adds to the JSON."""

import ast
from pathlib import Path
from typing import get_args

import pytest

import exgen
from exgen.answers import KINDS
from exgen.document import Response
from exgen.scheme import FORM_NAMES, KindName
from exgen.traps.forms import FORMS

SOURCE = Path(exgen.__file__).parent
NAMES = {*FORM_NAMES, *get_args(KindName), *get_args(Response), "exact_options", "option_mistakes"}
CLASSES = {base.__name__ for cls in (*KINDS, *map(type, FORMS.values())) for base in cls.__mro__} - {"Part"}
HOMES = ("answers/", "traps/forms/")
EXEMPT = {
    "exam/issuing/printed_text.py": "it reads records of format 1, whose kinds and forms are fixed for ever",
    "exam/paper/space.py": "it draws the box for each `Response`",
    "exam/record/issued.py": "it tells the form of a part that format 1 stored with no scheme",
}
# What these are compared with has the same spelling and another meaning.
OTHER_SUBJECTS = ("role", "placeholder", "function", "conventions", "question_type", "call.value")


def offences(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare | ast.MatchValue):
            if any(subject in ast.unparse(node) for subject in OTHER_SUBJECTS):
                continue
            operands = [node.value] if isinstance(node, ast.MatchValue) else [node.left, *node.comparators]
            values = [value for operand in operands for value in getattr(operand, "elts", [operand])]
            if any(isinstance(value, ast.Constant) and value.value in NAMES for value in values):
                yield ast.unparse(node)
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in ("isinstance", "issubclass"):
            classes = {name.id for name in ast.walk(node.args[1]) if isinstance(name, ast.Name)}
            if classes & CLASSES:
                yield ast.unparse(node)


def test_only_their_homes_ask_which_kind_or_form_a_part_has():
    files = {path.relative_to(SOURCE).as_posix(): path for path in SOURCE.rglob("*.py")}
    outside = [name for name in files if not name.startswith(HOMES) and name not in EXEMPT]
    assert [(name, found) for name in outside for found in offences(files[name].read_text())] == []
    assert all(any(offences(files[name].read_text())) for name in EXEMPT)


@pytest.mark.parametrize(
    "code",
    ['part.name == "exact"', 'form in ("gaps", "error")', '"gaps" in data', "isinstance(part, LimitPart)"],
)
def test_the_rule_finds_an_offence(code):
    assert list(offences(code))
