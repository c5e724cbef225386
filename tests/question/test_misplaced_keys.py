"""A setting under the wrong table is refused, and the same word is a name like any other where it is used."""

import pytest

import exgen
from tests.support import answers, question, solved


@pytest.mark.parametrize("table", ["given", "model", "pin", "names", "cells.easy.given", "repeat.each"])
@pytest.mark.parametrize(
    ("line", "home"),
    [
        ("decimals = 2", "[[ask]]"),
        ("points = 3", "[[ask]]"),
        ('answer = "exact"', "[[ask]]"),
        ('where = ["w > 0"]', "top of the file"),
        ('title = "The title"', "top of the file"),
        ("step = 0.5", "braces"),
        ("times = 2", "[repeat]"),
        ('labels = "signed"', "[conventions]"),
        ("seed = 7", "exam file"),
    ],
)
def test_a_setting_under_a_table_of_names_is_refused(table, line, home):
    tables = {"given": "w = 2", "model": 'L = "w/3"'}
    tables[table] = f"{tables.get(table, '')}\n{line}"
    source = "".join(f"[{name}]\n{body}\n" for name, body in tables.items()) + '[[ask]]\nfind = "L"'
    with pytest.raises(exgen.ExgenError) as refusal:
        solved(source)
    assert refusal.value.field == f"{table}.{line.split()[0]}"
    assert home in refusal.value.remedy


@pytest.mark.parametrize(
    "source",
    [
        question("points = 3; decimals = 2", "answer = points*decimals", "answer"),
        question('step = 3; w = "2*step"', "", "w"),
        question("w = 6; points = 4", "", "w", top="text = 'There are <<points>> of them.'"),
        question("w = 6; figures = 4", "", "w", top='where = "figures > 0"'),
        question("w = 6; unit = 4", "", "w", extra='[[cells.other.ask]]\nfind = "unit"'),
        question("step = 3", "", "step_last", extra='[repeat]\ntimes = 1\neach = { step = "2*step" }'),
        question("w = 6; momentum = 0.9; x = 1", "", "w"),
    ],
)
def test_any_word_is_a_name_where_it_is_used(source):
    assert answers(source) == ["6.0000"]
