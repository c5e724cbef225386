"""Steps as data, before any of it is printed. Expected values are worked by hand."""

import ast
from pathlib import Path

import pytest

import exgen
from exgen.formula.latex import Printer
from exgen.formula.parse import parse
from exgen.formula.tree import name
from exgen.narrate.steps import kinds, patterns
from exgen.narrate.steps.assemble import worked_steps
from exgen.narrate.steps.calculations import calculations, calculator_lines
from exgen.narrate.steps.chains import chains
from exgen.narrate.steps.kinds import StepHeading
from exgen.narrate.steps.lines import ComparedValue, SideKind, WorkedLine
from exgen.narrate.steps.sections import Section, merged, slight_section
from exgen.narrate.steps.writer import write_steps
from exgen.words import BUILT_IN_WORDS, Sentence, Words
from tests.support import question
from tests.traps.samples import stream

SQUARE = question("w = 2; x = -3; b = 1", "z = w*x + b; L = (z - 1)^2", "grad(L, w)")
DESCENT = question(
    "w = 4; eta = 0.25",
    "",
    "w_2",
    extra='[repeat]\ntimes = 2\n[repeat.each]\nL = "w^2"\nw = "w - eta*grad(L, w)"',
)
COMPUTE, UPDATE = StepHeading(kinds.COMPUTE), StepHeading(kinds.UPDATE)
FIRST, SECOND = Sentence("note.direct"), Sentence("note.rest_likewise")  # any two items


def data(source, slot=0):
    variant = stream(source)[slot]
    return variant, worked_steps(variant, chains(variant, calculations(variant)))[0]


def titles(source, words=BUILT_IN_WORDS):
    variant, steps = data(source)
    return [step.title for step in write_steps(variant, words, steps)]


def line_of(steps, left):
    lines = (item for step in steps for item in step.items if isinstance(item, WorkedLine))
    return next(line for line in lines if line.left == name(left))


def test_a_line_holds_its_formula_its_numbers_and_its_result():
    formula, substitution, result = line_of(data(SQUARE)[1], "z").sides
    assert (formula.kind, formula.expression) == (SideKind.FORMULA, parse("w*x + b"))
    assert substitution.kind == SideKind.SUBSTITUTION
    assert [number.value for number in substitution.expression.numbers] == [2, -3, 1]
    assert (result.kind, result.expression.value, result.approximate) == (SideKind.RESULT, -5, False)


def test_each_step_has_a_kind():
    assert [step.heading for step in data(SQUARE)[1]] == [
        StepHeading(kinds.FORWARD_PASS),
        StepHeading(kinds.CHAIN_RULE),
        StepHeading(kinds.LOCAL_DERIVATIVES),
        StepHeading(kinds.REACH_LETTER, "w"),
    ]


def test_a_branch_has_its_reason_as_data():
    source = question("z = -2", "a = z if z > 0 else 0.1*z", "a")
    line = line_of(data(source)[1], "a")
    assert (line.sides[0].kind, line.sides[0].expression) == (SideKind.BRANCH, parse("0.1*z"))
    (fact,) = line.note.facts
    assert isinstance(fact, ComparedValue)
    assert fact.name == name("z")


def test_the_writer_prints_the_data():
    variant, steps = data(SQUARE)
    (equation,) = write_steps(variant, BUILT_IN_WORDS, steps)[0].blocks
    assert equation.tex == "z = w x + b = 2(-3) + 1 = -5"


def test_an_iteration_is_a_field_of_the_heading():
    headings = [step.heading for step in data(DESCENT)[1]]
    assert [heading.iteration for heading in headings] == [1, 1, 2, 2]
    assert headings[2].kind == kinds.GRADIENT_AGAIN
    assert titles(DESCENT)[2:] == ["Iteration 2: gradient", "Iteration 2"]


@pytest.mark.parametrize("source", [SQUARE, DESCENT])
def test_steps_stay_apart_when_all_their_titles_are_the_same(source):
    same = Words({id: "Schritt" for id in BUILT_IN_WORDS if id.startswith("title.")})
    assert titles(source, same) == ["Schritt"] * 4


def test_neighbours_in_one_group_share_a_step():
    sections = [Section(COMPUTE, (FIRST,), group=COMPUTE), Section(COMPUTE, (SECOND,), group=COMPUTE)]
    assert [section.items for section in merged(sections)] == [(FIRST, SECOND)]
    assert len(merged([sections[0], Section(UPDATE, (SECOND,), group=UPDATE)])) == 2
    assert len(merged([Section(COMPUTE, (FIRST,)), Section(COMPUTE, (SECOND,))])) == 2


def test_an_authors_reason_closes_its_step():
    explained = Section(COMPUTE, (FIRST,), ("Because.",), group=COMPUTE, origin="a")
    _, following = merged([explained, Section(COMPUTE, (SECOND,), group=COMPUTE, origin="b")])
    assert following.heading.continued
    assert len(merged([explained, Section(COMPUTE, (SECOND,), group=COMPUTE, origin="a")])) == 1


def test_a_slight_section_joins_any_step():
    (step,) = merged([Section(UPDATE, (FIRST,)), slight_section([SECOND])])
    assert (step.heading, step.items) == (UPDATE, (FIRST, SECOND))


def test_the_json_lines_take_no_latex(monkeypatch):
    source = question("w = {from=-9, to=9}; x = -3", "z = w*x + 2; a = z if z > 0 else z/10", "a")
    calculations(stream(source)[0])  # the outline is made once for a plan
    variants = [stream(source)[slot] for slot in range(1, 10)]
    monkeypatch.setattr(Printer, "piece", None)
    for variant in variants:
        w = variant.values["w"]
        first, *_ = calculator_lines(calculations(variant).values())
        calc = f"({w})*(-3) + 2" if w < 0 else f"{w}*(-3) + 2"
        assert first == {"calc": calc, "relation": "=", "result": str(2 - 3 * w)}


def test_a_pattern_of_signs_is_built_once(monkeypatch):
    source = question("a = {from=2, to=40}; b = {from=-9, to=-2}", "c = a*b + a", "c")
    built = []
    monkeypatch.setattr(patterns, "plain", lambda tree: built.append(tree) or "")
    for slot in range(20):
        data(source, slot)
    assert len(built) == 1


def test_only_the_writer_makes_the_documents_steps():
    for path in Path(exgen.__file__).parent.glob("narrate/steps/*.py"):
        imports = [
            node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)
        ]
        imported = {alias.name for node in imports for alias in node.names}
        printing = imported & {"Step", "Equation", "Table", "Paragraph", "Words"}
        assert bool(printing) == (path.name == "writer.py"), path.name
