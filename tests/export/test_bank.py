"""Every cell of the bank, through each kind of web output."""

import re
from decimal import Decimal

import numpy as np
import pytest

from exgen.answers import make_plans
from exgen.export import Pool, export
from exgen.export.writer import PlatformWriter
from exgen.practice import practice_page
from exgen.question.load import load_question, shipped
from exgen.question.scenario import Options
from exgen.traps import pose
from exgen.variant.stream import Stream
from exgen.words import BUILT_IN_WORDS
from tests.oracles.browser import mathjax_faults
from tests.oracles.platforms import PNG, Markup, asked, factor, read_canvas, read_moodle
from tests.render.sample_pages import every_command


@pytest.fixture(scope="module")
def pools():
    with pytest.MonkeyPatch.context() as patch:
        # Drawing every figure would take longer than all the rest, and other tests draw some.
        patch.setattr("exgen.render.pdf.to_png", lambda markup: PNG)
        patch.setattr("exgen.render.pdf.to_svg", lambda markup: b"<svg/>")
        yield [
            Pool(f"{name}:{cell}", (pose(Stream(make_plans(question, Options(cell)), 0)[0]),))
            for name, question in ((name, load_question(path)) for name, path in shipped("questions").items())
            for cell in question.content.cells or [None]
        ]


@pytest.fixture(scope="module")
def moodle(pools):
    return [list(read_moodle(export("moodle", "Bank", [pool]).files).values()) for pool in pools]


@pytest.fixture(scope="module")
def canvas(pools):
    return [read_canvas(export("canvas", "Bank", [pool]).files["canvas.zip"]).groups for pool in pools]


def numbers(value):
    return [Decimal(str(text)) for text in np.ravel(value)]


def test_moodle_marks_the_key_both_ends_and_each_mistake(pools, moodle):
    marked = 0
    for pool, categories in zip(pools, moodle, strict=True):
        (posed,), questions = pool.variants, [question for (question,) in categories]
        essays = [question for question in questions if question.kind == "essay"]
        boxes = iter([box for question in questions if question.kind != "essay" for box in question.boxes])
        texts = "".join(question.text for question in questions if question.kind != "essay")
        for part, solved, data in zip(
            posed.problem.parts, posed.solution.parts, posed.data["answers"], strict=True
        ):
            if part.options:
                assert next(boxes).mark(solved.correct)[0] == 1, pool.name
            elif not any(f"({part.label})" * bool(part.label) in essay.name for essay in essays):
                # In a cloze, a part's own instruction follows its label.
                own = re.split(r"<strong>\([a-z]\)", texts.partition(f"<strong>({part.label})")[2] or texts)[
                    0
                ]
                scale = factor(own)
                for place, key in enumerate(numbers(data["value"])):
                    box, (low, high) = next(boxes), (numbers(end)[place] for end in data["accept"])
                    assert [box.mark(value * scale)[0] for value in (key, low, high)] == [1, 1, 1], pool.name
                    for slip in solved.slips:
                        if not low <= (wrong := numbers(data["mistakes"][slip.name])[place]) <= high:
                            share, feedback = box.mark(wrong * scale)
                            words = [span for span in slip.explanation if isinstance(span, str)]
                            assert share < 1 and all(word in Markup(feedback).text for word in words), (
                                pool.name
                            )
                    marked += 1
        assert next(boxes, None) is None
    assert marked > len(pools)


def test_canvas_marks_the_key_and_both_ends_and_no_mistake(pools, canvas):
    marked = 0
    for pool, groups in zip(pools, canvas, strict=True):
        (posed,) = pool.variants
        rows = zip(groups, posed.problem.parts, posed.solution.parts, posed.data["answers"], strict=True)
        for (_, _, points, (question,)), part, solved, data in rows:
            (box,) = question.boxes
            assert points == part.points
            if part.options:
                assert box.mark(solved.correct)[0] == 1, pool.name
            elif box.kind == "number":
                key, low, high, *wrong = (
                    asked(question.text, value, posed.data.get("numbered_from", 1))
                    for value in (data["value"], *data["accept"], *data["mistakes"].values())
                )
                assert [box.mark(value)[0] for value in (key, low, high)] == [1, 1, 1], pool.name
                assert not any(box.mark(value)[0] for value in wrong), pool.name
                assert not box.mark(0)[0] or not any(numbers(data["value"])), pool.name
                marked += 1
            else:
                assert part.response != "number" or len(str(data["value"])) > 13, pool.name
    assert marked > len(pools)


def test_a_guess_in_moodle_is_right_or_earns_nothing(moodle):
    questions = [question for categories in moodle for (question,) in categories]
    for question in questions:
        for box in (box for box in question.boxes if box.kind == "number"):
            assert {box.mark(guess)[0] for guess in ("0", "1", "-1", "0.5")} <= {0, 1}, question.name


def test_all_maths_parses_in_mathjax(moodle, canvas, program):
    questions = [question for categories in moodle for (question,) in categories]
    questions += [question for groups in canvas for *_, (question,) in groups]
    found = {tex for question in questions for markup in question.markup for tex in markup.maths}
    w = PlatformWriter(BUILT_IN_WORDS, "", True)
    found |= {tex for source in every_command() for tex in Markup(w.maths(source)).maths}
    skeletons = sorted({re.sub(r"[0-9]+(\.[0-9]+)?", "1", tex) for tex in found})
    faults = mathjax_faults(program, [*skeletons, r"\bm{x}"])
    assert len(skeletons) > 1000 and [tex for tex, _ in faults] == [r"\bm{x}"]


def test_every_cell_can_be_practised(pools):
    assert practice_page("Bank", pools).count(b'<section class="question"') == len(pools)
