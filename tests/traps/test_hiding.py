"""Printed working gives away no other part's answer. The page is read as a student would, by its LaTeX alone."""

import re

import pytest

from exgen.answers import make_plans
from exgen.document import Equation, Math, Table
from exgen.errors import ExgenError
from exgen.question.load import load_question, shipped
from exgen.question.scenario import Options
from exgen.traps import pose
from exgen.variant.stream import Stream
from tests.support import flat, question
from tests.traps import samples as s

BOX = re.compile(r"\\boxed\{(.*?)\}\\,\}")
GAP = re.compile(r"\?_\{\d+\}")
RELATION = re.compile(r" = | \\approx ")
TELLING = 4  # significant figures, which no number has in common with an answer by luck


def chains(part):
    """The sides of each calculation in a part's printed working."""
    for block in (block for step in s.steps_in(part.prompt) for block in step.blocks):
        if isinstance(block, Equation) and block.chain:
            yield [side for _, side in block.chain]
        for cell in (cell for row in block.rows for cell in row[1:]) if isinstance(block, Table) else ():
            if isinstance(cell[0], Math):
                yield RELATION.split(cell[0].tex)


def solvable(posed):
    """Calculations that put in a box of another part's, or one that follows from it, and print their result."""
    gaps = [gap for answer in posed.data["answers"] for gap in answer.get("gaps", ())]
    formulas = {
        f"?_{{{number}}}" for number, gap in enumerate(gaps, 1) if re.search(r"\\|[a-z](?![a-z(])", gap)
    }
    foreign = set()
    for part in posed.problem.parts:
        met = set()
        for *sides, result in chains(part):
            boxes = {box for side in sides for box in BOX.findall(side)} - formulas
            met |= boxes | set(BOX.findall(result))
            if any(box in foreign or not (GAP.fullmatch(box) or box.startswith(r"\text{(")) for box in boxes):
                foreign.update(BOX.findall(result))
                if not BOX.search(result) and not re.search(
                    "[A-Za-z]", re.sub(r"\\[a-z]+|\{\w+\}", "", result)
                ):
                    yield " = ".join([*sides, result])
        foreign |= met


def copied(posed, forms):
    """Long answers that stand in the working of another part."""
    for place, answer in enumerate(posed.data["answers"]):
        mine = {
            n for n in s.numbers_in(str(answer["value"])) if len(n.replace(".", "").strip("0")) >= TELLING
        }
        others = [part for at, part in enumerate(posed.problem.parts) if at != place]
        printed = s.numbers_in(" ".join(side for part in others for sides in chains(part) for side in sides))
        yield from (number for number in mine if number in printed and answer["form"] in forms)


def mixes(count):
    """Each part in turn as the error and as gaps among open parts, and gaps throughout."""
    yield ["gaps"] * count
    for place in range(count):
        for form, others in (("error", "open"), ("gaps", "open"), ("error", "gaps")):
            yield [form if at == place else others for at in range(count)]


@pytest.mark.parametrize("name", shipped("questions"))
def test_no_bank_question_prints_a_way_back_to_another_part(name):
    variant = Stream(make_plans(load_question(name), Options()), 3)[0]
    for forms in mixes(len(variant.answers)):
        try:
            posed = pose(variant, forms, "3")
        except ExgenError as error:
            assert "error" in forms and "no step" in error.cause
            continue
        assert not list(solvable(posed)), forms
        assert not list(copied(posed, ("open", "gaps"))), forms


@pytest.mark.parametrize("first", ["open", "gaps", "choice"])
@pytest.mark.parametrize("last", ["error", "gaps"])
def test_an_update_does_not_give_its_gradient_back(first, last):
    for mine in s.posed(s.THREE_PARTS, [first, first, last], 30):
        given = {abs(float(value)) for value in mine.data["given"].values()}
        printed = s.numbers_in(" ".join(side for sides in chains(mine.problem.parts[-1]) for side in sides))
        assert set(map(float, printed)) <= given


def test_a_slip_beside_a_hidden_result_shows_in_the_numbers():
    source = question("a = {from=2, to=9}; b = {from=11, to=19}", "g = a*b; v = b - a*g", "g", "v")
    for mine in s.posed(source, ["open", "error"], 20):
        ((formula, numbers, *_),) = chains(mine.problem.parts[-1])
        a, b = map(int, mine.data["given"].values())
        calc = re.sub(r"\{\\,\\boxed.*?\\,\}", "g", numbers).replace(r"\cdot", "*")
        calc = re.sub(r"\\frac\{(.*)\}\{2\}", r"(\1)/2", re.sub(r"(\d)\(", r"\1*(", calc))
        assert formula == "b - a g"
        assert s.evaluate(calc, g=a * b) != b - a * a * b
        assert "put into the formula for $v$ wrongly" in flat(mine.solution.parts[-1].answer)


@pytest.mark.parametrize(
    ("model", "givens"),
    [
        ("k = argmax(z); v = 2*c[k]", "z = {from=1, to=9, shape=[3]}; c = [4, 5, 7]"),
        ("k = z - 5; v = 3*c if k > 0 else 7*c", "z = {from=1, to=9}; c = 2"),
        ("k = relu(z - 5); v = c*k", "z = {from=1, to=9, shape=[5]}; c = 2"),
    ],
)
def test_the_working_reads_the_same_whatever_the_hidden_answer_is(model, givens):
    posed = s.posed(question(givens, model, "k", "v"), ["open", "gaps"], 9)
    assert len({str(mine.data["answers"][0]["value"]) for mine in posed}) > 2
    assert len({str(next(chains(mine.problem.parts[1]))[:-1]) for mine in posed}) == 1


def test_a_formula_that_is_asked_for_is_not_shown_entry_by_entry():
    model = "p = softmax(z); L = -sum(y*ln(p))"
    derive = 'find = "grad(L, z)"\nin_terms_of = ["p", "y"]'
    source = question("z = {from=-2, to=2, step=0.5, shape=[3]}; y = [1, 0, 0]", model, derive, "grad(L, z)")
    for mine in s.posed(source, ["open", "gaps"], 5):
        assert not re.search(r"- y_|- 1\b", s.paper(mine))
