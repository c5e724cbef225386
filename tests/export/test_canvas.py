import re
from decimal import Decimal
from io import BytesIO
from zipfile import ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen.answers import make_plans
from exgen.errors import ExgenError
from exgen.export import Pool, export
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.traps import pose
from exgen.variant.stream import Stream
from tests.export.samples import GRADIENT, HOSTILE, MATRIX, choice, formula, hostile, number, posed
from tests.oracles.platforms import Markup, asked, factor, read_canvas
from tests.render.sample_pages import FIGURE
from tests.support import question


def exported(*parts, **more):
    files, notes = export("canvas", "Exam", [Pool("Q1", (posed(*parts, **more),))])
    return [question for *_, (question,) in read_canvas(files["canvas.zip"]).groups], "\n".join(notes)


def test_only_the_right_range_scores_and_the_feedback_explains_the_mistakes():
    (question,), notes = exported(GRADIENT)
    typed = ["-0.7553", "-0.7552", "-0.7551", "-0.755", "-0.7549", "0.7551", "-0.3775"]
    assert [question.boxes[0].mark(value)[0] for value in typed] == [0, 1, 1, 1, 0, 0, 0]
    assert "You made sign." in question.feedback and "You made input." in question.feedback
    assert "no partial credit" in notes and notes.splitlines()[-1].startswith("To import into Canvas")


def test_each_part_is_a_group_and_the_quiz_arrives_with_its_answers_hidden():
    variants = (posed(GRADIENT, formula(points=1.5)),) * 3
    files, notes = export("canvas", "Exam", [Pool("Q1", variants), Pool("Q2", (posed(GRADIENT),) * 3, 2)])
    quiz = read_canvas(files["canvas.zip"])
    shapes = [(title, pick, points, len(questions)) for title, pick, points, questions in quiz.groups]
    assert shapes == [("Q1 (a)", 1, 2, 3), ("Q1 (b)", 1, 1.5, 3), ("Q2", 2, 2, 3)]
    expected = {
        "points_possible": "7.5",
        "hide_results": "always",
        "result_view_restricted": "true",
        "shuffle_answers": "false",
        "available": "false",
    }
    assert expected.items() <= quiz.settings.items() and any("Q1: parts are drawn apart" in n for n in notes)


def test_a_part_stands_alone_with_the_prompts_and_steps_before_it():
    parts = [number("1", prompt=f"Prompt {n}.", steps=(f"Step {n}",)) for n in range(3)]
    second = exported(*parts)[0][1]
    assert re.search(r"x = 1.5.*reference.*Prompt 0.*Now answer.*Prompt 1.*Keep 5", second.text, re.DOTALL)
    assert "Step 0" in second.feedback and "Step 1" in second.feedback
    assert "Prompt 2" not in second.text and "Step 2" not in second.feedback and "Step" not in second.text


def test_a_matrix_is_asked_by_an_entry_that_the_mistake_changes():
    (question,), notes = exported(MATRIX)
    assert "row 1, column 2" in question.text and "one box" in notes
    assert [question.boxes[0].mark(value)[0] for value in ("1.25", "-2.5", "0")] == [1, 0, 0]


def test_mistakes_in_different_entries_are_caught_by_a_sum():
    mistakes = {"counted": ["1", "1", "1", "1"], "no-margin": ["0", "0", "0", "0"]}
    (question,), _ = exported(number(["0", "1", "1", "1"], mistakes=mistakes, shape=(4,)))
    assert "this sum, without rounding it further: (entry 1) + (entry 2)." in question.text
    assert [question.boxes[0].mark(value)[0] for value in ("1", "2", "0")] == [1, 0, 0]
    assert r"The sum asked for is \(1\)" in question.feedback


VECTORS = st.lists(st.integers(-3, 3), min_size=4, max_size=4)


@given(
    VECTORS, st.lists(VECTORS, max_size=5), st.sampled_from([0, -2, -4, -7]), st.sampled_from(["0", "0.5"])
)
def test_no_mistake_in_an_array_gets_the_marks(key, wrong, exponent, room):
    def written(vector, off=0):
        return [f"{(Decimal(3 * entry) + off).scaleb(exponent):f}" for entry in vector]

    right = [written(key, off) for off in (0, -Decimal(room), Decimal(room))]
    mistakes = {f"slip-{place}": written(vector) for place, vector in enumerate(wrong) if vector != key}
    (question,), _ = exported(number(*right, mistakes=mistakes, shape=(4,)))
    if (box := question.boxes[0]).kind == "number":
        assert [box.mark(asked(question.text, vector))[0] for vector in right] == [1, 1, 1]
        assert not any(box.mark(asked(question.text, vector))[0] for vector in mistakes.values())
        assert box.mark(0)[0] == (not any(key))


def test_an_array_whose_mistakes_every_sum_would_hide_is_marked_by_hand():
    mistakes = {"first": ["13", "20"], "second": ["10", "23"]}
    (question,), notes = exported(
        number(["10", "20"], ["8", "18"], ["12", "22"], mistakes=mistakes, shape=(2,))
    )
    assert question.kind == "essay_question" and "no one number" in notes


def test_a_mistake_is_not_rounded_into_the_range():
    (question,), _ = exported(number("0.0100", "0.0099", "0.0101", mistakes={"slip": "0.00989"}))
    typed = [asked(question.text, value) for value in ("0.0099", "0.00989")]
    assert [question.boxes[0].mark(value)[0] for value in typed] == [1, 0]


def test_a_tiny_answer_is_asked_in_scaled_units():
    (question,), notes = exported(number("0.0000454", "0.0000453", "0.0000455"))
    assert r"Multiply your answer by \(1000\)" in question.text and "0.0454" in question.feedback
    assert [question.boxes[0].mark(value)[0] for value in ("0.0454", "0.0000454", "0.0456")] == [1, 0, 0]
    assert "power of ten" in notes


def test_an_exact_range_is_widened_unless_a_mistake_lies_next_to_it():
    (plain, crowded), notes = exported(number("0.2499"), number("0.2499", mistakes={"peak": "0.2500"}))
    assert factor(plain.text) == 1 and factor(crowded.text) == 10 and "widened" in notes
    assert [crowded.boxes[0].mark(value)[0] for value in ("2.499", "2.5")] == [1, 0]


@given(
    st.integers(-99_999, 99_999),
    st.integers(-30, 30),
    st.sampled_from(["0", "0.5", "1", "2"]),
    st.integers(1, 3),
)
def test_at_any_size_the_range_scores_and_the_nearest_mistake_does_not(digits, exponent, units, beyond):
    room = Decimal(units) if abs(digits) > 2 else Decimal(0)
    key, low, high, wrong = (
        Decimal(digits + off).scaleb(exponent) for off in (0, -room, room, int(room) + beyond)
    )
    (question,), _ = exported(number(f"{key:f}", f"{low:f}", f"{high:f}", mistakes={"slip": f"{wrong:f}"}))
    scale, (box,) = factor(question.text), question.boxes
    assert [box.mark(value * scale)[0] for value in (key, low, high, wrong, 0)] == [1, 1, 1, 0, not digits]


def test_a_count_in_the_billions_is_typed_whole():
    (question,), _ = exported(number("6738415616"))
    assert [question.boxes[0].mark(value)[0] for value in ("6738415616", "6738415617")] == [1, 0]


def test_choices_are_marked_and_explained():
    (one, many), _ = exported(choice("xyz", 1), choice("wxyz", 0, 3, many=True))
    assert [one.boxes[0].mark([place]) for place in (0, 1)] == [(0, "Reason 0."), (1, "Reason 1.")]
    assert [many.boxes[0].mark(ticked)[0] for ticked in ([0, 3], [0], range(4))] == [1, 0.5, 0]
    assert Markup(one.boxes[0].options[1]).text == "B. y"


def test_picking_two_questions_never_gives_one_twice():
    variants = [posed(GRADIENT, statement=f"About {name}.") for name in "xyzzyx"]
    for variant, name in zip(variants, "xyzzyx", strict=True):
        variant.data["question"] = name
    groups = read_canvas(export("canvas", "Exam", [Pool("Q", tuple(variants), 2)]).files["canvas.zip"]).groups
    about = [
        (pick, sorted(re.search(r"About (.)", q.text)[1] for q in questions))
        for _, pick, _, questions in groups
    ]
    assert about == [(1, list("xxzz")), (1, list("yy"))]


def test_a_text_that_canvas_would_discard_is_refused():
    with pytest.raises(ExgenError, match="Q1: its text is over"):
        exported(GRADIENT, statement="word " * 3300)


@settings(max_examples=25)
@given(st.just(HOSTILE) | st.text(r"""<>&{}#\$"/@()]a """, min_size=1).map(str.strip).filter(bool))
def test_text_stays_text(text):
    quiz = read_canvas(export("canvas", text, [Pool(text, (hostile(text),))]).files["canvas.zip"])
    assert quiz.settings["title"] == text and quiz.groups[0][0] == f"{text} (a)"
    typed, chosen, essay = (question for *_, (question,) in quiz.groups)
    for markup in (
        typed.text,
        typed.feedback,
        essay.text,
        chosen.boxes[0].options[0],
        chosen.boxes[0].mark([0])[1],
    ):
        assert text in Markup(markup).text and not Markup(markup).tags & {"script", "b", "a"}
    assert len(Markup(typed.text).maths) == 1


def test_a_figure_is_stored_once_and_the_zip_has_no_date():
    pools = [Pool("Q", (posed(GRADIENT, MATRIX, statement=(FIGURE,), closing=(FIGURE,)),) * 3)]
    content = export("canvas", "Exam", pools).files["canvas.zip"]
    assert content == export("canvas", "Exam", pools).files["canvas.zip"] and read_canvas(content)
    with ZipFile(BytesIO(content)) as archive:
        assert sum(name.endswith(".png") for name in archive.namelist()) == 1
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_a_large_export_is_split_into_whole_exams_that_hold_every_version():
    variants = tuple(posed(number(str(n)), number(str(-n))) for n in range(1, 751))
    files, notes = export("canvas", "Exam", [Pool("Q1", variants), Pool("Fixed", (posed(GRADIENT),))])
    quizzes = list(map(read_canvas, files.values()))
    assert len(quizzes) == 2 and "2 zips" in notes[-2]
    assert all([title for title, *_ in quiz.groups] == ["Q1 (a)", "Q1 (b)", "Fixed"] for quiz in quizzes)
    firsts = [question for quiz in quizzes for question in quiz.groups[0][3]]
    assert [question.boxes[0].mark(n)[0] for n, question in enumerate(firsts, 1)] == [1] * 750


@pytest.mark.parametrize("first", [0, 1])
def test_the_entry_asked_is_numbered_as_the_course_numbers_them(first):
    source = question("v = [7, 0, 0]; c = 2", "u = 3*v; y = u*u[c]*0 + u", "y")
    stream = Stream(make_plans(parse_question(source), Options(conventions={"first_class": first})), 0)
    content = export("canvas", "Exam", [Pool("Q", (pose(stream[0]),))]).files["canvas.zip"]
    with ZipFile(BytesIO(content)) as archive:
        quiz = b"".join(map(archive.read, archive.namelist())).decode()
    assert f"Type only entry {first} of" in quiz and ">21<" in quiz
