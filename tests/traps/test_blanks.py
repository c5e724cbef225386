"""Boxes as a mask on the steps' data."""

import pytest

from exgen.formula.parse import parse
from exgen.formula.tree import name, struck
from exgen.narrate.steps.lines import GapBox, SideKind, WorkedLine
from exgen.narrate.steps.writer import appearance, inline
from exgen.traps.blanks import Blanks, masked_working
from exgen.traps.reading import boxes_in, has_derivatives, spells_out
from tests.support import question
from tests.traps.samples import stream

GAP, OTHER_GAP = GapBox(1), GapBox(2)
LETTERS = question("a = 2; b = 3; c = 5", "L = a*b*c", "grad(L, a)")


def masked_line(source, left, blanks):
    variant = stream(source)[0]
    items = (item for step in masked_working(variant, blanks).parts[0] for item in step.items)
    line = next(item for item in items if isinstance(item, WorkedLine) and item.left == name(left))
    return line, inline(variant, line).tex.replace(r"{\,\boxed{?_{1}}\,}", "?")


@pytest.mark.parametrize("a", [-7, -1, 0, 3])
def test_a_box_is_laid_out_alike_whatever_it_hides(a):
    source = question(f"a = {a}", "z = a + 1; c = 5 - z", "c")
    assert masked_line(source, "c", Blanks({"z": GAP}))[1] == f"c = 5 - z = 5 - ? = {4 - a}"


def test_a_bracket_with_a_box_in_it_is_not_worked_out():
    source = question("a = 3", "z = 2*a; L = (z - 2)^2", "L")
    assert masked_line(source, "L", Blanks())[1] == "L = (z - 2)^{2} = (6 - 2)^{2} = 4^{2} = 16"
    assert masked_line(source, "L", Blanks({"z": GAP}))[1] == "L = (z - 2)^{2} = (? - 2)^{2} = 16"


def test_a_side_that_is_the_hidden_value_goes():
    source = question("a = 3", "b = -a; c = 2*b", "c")
    assert masked_line(source, "b", Blanks({"b": GAP}))[1] == "b = -a = ?"


def test_a_branch_that_turns_on_a_hidden_value_is_left_to_the_student():
    source = question("a = -3", "z = 2*a; r = z if z > 0 else z/10", "r")
    line, tex = masked_line(source, "r", Blanks({"z": GAP, "r": OTHER_GAP}))
    assert line.note is None
    assert tex.count("otherwise") == 2  # in symbols, and with the box put in


def test_a_hidden_formula_takes_its_substitution_with_it():
    source = question("a = 2; b = 3", "c = a*b + a", "c")
    formula = appearance(stream(source)[0], parse("a*b + a"))
    line, tex = masked_line(source, "c", Blanks(formulas={formula: GAP}))
    assert [side.kind for side in line.sides] == [SideKind.FORMULA, SideKind.RESULT]
    assert tex == "c = ? = 8"


def test_a_steps_boxes_are_found():
    variant = stream(question("a = 3", "z = 2*a; L = z^2", "L"))[0]
    for boxes in ({}, {"z": GAP, "L": OTHER_GAP}):
        (step,) = masked_working(variant, Blanks(boxes)).parts[0]
        assert set(boxes_in(step)) == set(boxes.values())


@pytest.mark.parametrize(
    ("formula", "side", "is_spelt"),
    [
        ("a - b", "(a - b)*c", True),
        ("b*c", "a*b*c", True),
        ("b - c", "a + b - c", True),
        ("-a*b", "c - a*b*c", True),
        ("a/b", "a/(b*c)", True),
        ("a*b", "b*a", False),
        ("a + b", "c*a + b", False),
        ("1", "12.25*a", True),
    ],
)
def test_what_can_be_read_off_a_side(formula, side, is_spelt):
    assert spells_out(stream(LETTERS)[0], parse(side), parse(formula)) == is_spelt


def test_a_formula_can_be_read_through_its_strokes():
    quotient = parse("a/(b - c)")
    assert spells_out(stream(LETTERS)[0], quotient.with_arg(1, struck(quotient.args[1])), quotient)


def test_derivatives_are_known_by_their_symbols():
    notation = "[notation]\ng = '\\frac{\\partial L}{\\partial a}'"
    plan = stream(question("g = 2; a = 3", "L = g*a", "grad(L, a)", extra=notation))[0].plan
    assert has_derivatives(plan, name("grad(L, a)"))
    assert has_derivatives(plan, parse("g*a"))
    assert not has_derivatives(plan, parse("2*a"))
