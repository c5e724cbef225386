import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exgen import document as d
from exgen.errors import ExgenError
from exgen.export import Pool, export
from tests.export.samples import (
    GRADIENT,
    HOSTILE,
    MATRIX,
    choice,
    formula,
    hostile,
    limit,
    number,
    part,
    posed,
)
from tests.oracles.platforms import Markup, read_canvas, read_moodle
from tests.render.sample_pages import FIGURE


def exported(*parts, comma=False, **more):
    files, notes = export("moodle", "Exam", [Pool("Q1", (posed(*parts, **more),))], comma)
    return [question for (question,) in read_moodle(files).values()], "\n".join(notes)


def test_a_number_earns_its_marks_to_both_ends_of_the_range():
    (question,), notes = exported(GRADIENT)
    (box,) = question.boxes
    assert (question.kind, box.weight) == ("numerical", 2)
    typed = ["-0.7553", "-0.7552", "-0.7551", "-0.755", "-0.7549", "0"]
    assert [box.mark(value)[0] for value in typed] == [0, 1, 1, 1, 0, 0]
    assert "Work" in question.feedback and "It holds." in question.feedback and "Work" not in question.text
    assert notes.startswith("To import into Moodle") and "1 from 'Q1' at 2 points" in notes


@pytest.mark.parametrize(("typed", "name"), [("0.7551", "sign"), ("0.7552", "sign"), ("-0.37754", "input")])
def test_a_known_mistake_gets_its_explanation_and_credit(typed, name):
    share, feedback = exported(GRADIENT)[0][0].boxes[0].mark(typed)
    assert share == 0.5 and f"You made {name}." in feedback


def test_neighbouring_mistakes_keep_their_own_explanations_and_give_nothing_for_zero():
    close = number("5.00", "4.97", "5.03", mistakes={"one": "0.01", "two": "0.02", "three": "5.04"})
    (box,) = exported(close)[0][0].boxes
    assert "one" in box.mark("0.01")[1] and "two" in box.mark("0.02")[1] and "three" in box.mark("5.04")[1]
    assert (box.mark("0")[0], box.mark("5.03")[0]) == (0, 1)


@pytest.mark.parametrize(("credit", "share"), [(0.35, 0.3333333), (0.99, 0.9), (1 / 3, 0.3333333)])
def test_credit_moves_to_an_allowed_grade_and_says_so(credit, share):
    (question,), notes = exported(number("1", mistakes={"slip": "2"}, credit=credit))
    assert question.boxes[0].mark("2")[0] == pytest.approx(share)
    assert ("nearest grade" in notes) == (credit != 1 / 3)


def test_linked_parts_and_entries_share_one_cloze_weighted_by_their_points():
    (question,), notes = exported(GRADIENT, MATRIX, choice("xyz", 2, points=1.5))
    assert question.kind == "cloze" and [box.weight for box in question.boxes] == [4, 1, 1, 1, 1, 3]
    assert [b.mark(v)[0] for b, v in zip(question.boxes[1:5], ["0", "1.26", "-2.51", "3"], strict=True)] == [
        1
    ] * 4
    share, feedback = question.boxes[2].mark("-2.5")
    assert share == 0.5 and "transpose" in feedback
    marked = [question.boxes[5].mark([place]) for place in (0, 2)]
    assert [(share, Markup(why).text) for share, why in marked] == [(0, "Reason 0."), (1, "Reason 2.")]
    assert "each entry earns" in notes and "at 5.5 points" in notes


@pytest.mark.parametrize(("count", "right"), [(4, 1), (5, 3), (13, 11), (13, 2), (3, 3)])
@pytest.mark.parametrize("others", [(), (GRADIENT,)])
def test_ticking_everything_earns_nothing_unless_everything_is_right(count, right, others):
    (question,), _ = exported(choice([f"${n}$" for n in range(count)], *range(right), many=True), *others)
    box = question.boxes[0]
    assert box.mark(range(right))[0] == 1 and box.mark(range(count))[0] == (count == right)
    assert box.mark([0])[0] == pytest.approx(1 / right, abs=1e-4)


def test_a_cloze_worth_nothing_can_still_be_marked():
    (question,), notes = exported(number("1", points=0), number("2", points=0))
    assert [box.weight for box in question.boxes] == [1, 1] and "at 0 points" in notes


def test_formulas_limits_and_words_are_essays_with_marking_notes():
    first = formula(prompt="Derive the slope.", steps=("Differentiate",))
    questions, notes = exported(first, GRADIENT, limit("inf"), part(response="words"))
    assert [question.kind for question in questions] == ["essay", "numerical", "essay", "essay"]
    assert "Result a" in questions[0].notes and "Result a" not in questions[0].text
    assert "Derive the slope." in questions[1].text and "Differentiate" in questions[1].feedback
    assert "Q1 (a, c, d): a formula" in notes


def test_an_exact_answer_is_asked_as_a_decimal():
    (question,), notes = exported(number("0.4167", "0.41665", "0.41675", kind="exact"))
    assert r"to the nearest \(0.0001\)" in question.text and "typed as a decimal" in notes


def test_tiny_answers_are_scaled_and_those_with_too_many_digits_are_marked_by_hand():
    (tiny, long), notes = exported(number("0." + "0" * 19 + "45"), number("0." + "9" * 19 + "55"))
    assert (
        r"\(10^{17}\)" in tiny.text
        and tiny.boxes[0].mark("0.0045")[0] == 1
        and not tiny.boxes[0].mark("0")[0]
    )
    assert long.kind == "essay" and "power of ten" in notes and "over 13 digits" in notes


def test_decimal_commas_are_shown_but_not_stored():
    (question,), notes = exported(GRADIENT, comma=True)
    assert "1{,}5" in question.text and question.boxes[0].mark("-0.7551")[0] == 1 and "decimal comma" in notes


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
@pytest.mark.parametrize("comma", [False, True])
@pytest.mark.parametrize("parts", [(GRADIENT,), (GRADIENT, MATRIX)])
def test_students_are_told_which_decimal_mark_to_type(platform, comma, parts):
    files = export(platform, "Exam", [Pool("Q", (posed(*parts),))], comma).files
    if platform == "moodle":
        questions = [question for (question,) in read_moodle(files).values()]
        assert [questions[0].boxes[0].mark(typed)[0] for typed in ("-0.7551", "-0,7551")] == [1, 0]
    else:
        questions = [question for *_, (question,) in read_canvas(files["canvas.zip"]).groups]
    for text in (Markup(question.text).text for question in questions):
        assert "decimal point" in text and "12.34" in text and "language that writes 12,34" in text
        assert ("shows decimal commas" in text) == comma


@pytest.mark.parametrize("guess", ["0", "1", "-1", "0.5"])
def test_a_guess_in_one_entry_is_explained_but_earns_nothing(guess):
    vector = number(["7.00", "8.00"], mistakes={"slip": [guess, "3.00"]}, shape=(2,))
    first, second = exported(vector)[0][0].boxes
    assert (first.mark(guess)[0], second.mark("3")[0]) == (0, 0.5) and "You made slip." in first.mark(guess)[
        1
    ]


def test_the_range_of_a_mistake_stops_short_of_a_guess():
    (box,) = exported(number("5.00", "4.97", "5.03", mistakes={"slip": "0.99"}))[0][0].boxes
    assert (box.mark("0.99")[0], box.mark("1")[0]) == (0.5, 0)


def test_spaces_between_markup_survive():
    text = (d.Styled("strong", ("bold",)), " ", d.Styled("emphasis", ("slanted",)), " & < é ü")
    (question,), _ = exported(GRADIENT, statement=(d.Paragraph(text),))
    assert "bold slanted & < é ü" in Markup(question.text).text


@pytest.mark.parametrize("text", ["(h) (y) (n) 8-) :(", "See https://example.org/a.png or WWW.example.org."])
def test_no_filter_changes_the_text(text):
    described = d.Figure(FIGURE.drawing, text)
    pools = [
        Pool("Q", (hostile(text),)),
        Pool("R", (posed(choice([(text,), "y"], 0), statement=(described,)),)),
    ]
    (linked,), _, (chosen,) = read_moodle(export("moodle", "Exam", pools).files).values()
    assert text in Markup(linked.text).text and text == Markup(chosen.boxes[0].options[0]).text


def test_figures_are_embedded_wherever_they_are_shown():
    (question,), _ = exported(GRADIENT, statement=(FIGURE,), closing=(FIGURE,))
    assert len(Markup(question.text).images) == len(Markup(question.feedback).images) == 1


@settings(max_examples=40)
@given(st.just(HOSTILE) | st.text(r"""<>&{}#~\$%=:;"/@()1aN """, min_size=1).map(str.strip).filter(bool))
def test_text_stays_text(text):
    categories = read_moodle(export("moodle", text, [Pool(text, (hostile(text),))]).files)
    assert list(categories) == [(text, f"{text} (a, b)"), (text, f"{text} (c)")]
    (linked,), (essay,) = categories.values()
    typed, chosen = linked.boxes
    for markup in (
        linked.text,
        linked.feedback,
        essay.text,
        typed.mark("2")[1],
        chosen.options[0],
        chosen.mark([0])[1],
    ):
        assert text in Markup(markup).text and not Markup(markup).tags & {"script", "b", "a"}
    assert Markup(linked.text).maths == [*Markup(chosen.options[1]).maths, "x ="]
    assert Markup(chosen.options[1]).maths[0].startswith(r"\{0 \lt z\}~")


def test_names_are_kept_apart_and_within_the_limit():
    pools = [Pool(name, (posed(GRADIENT),)) for name in ("Same", "Same", "x" * 300, "a\x0cb", "/" * 200)]
    files, notes = export("moodle", "Exam", pools)
    assert len(read_moodle(files)) == 5 and "shortened" in notes[0]


def test_a_large_export_is_split_into_files_that_each_name_their_category():
    variants = tuple(posed(number(str(n))) for n in range(300))
    files, notes = export("moodle", "Exam", [Pool(f"Q{n}", variants) for n in range(5)])
    assert list(files) == ["moodle-1.xml", "moodle-2.xml", "moodle-3.xml"] and "3 files" in notes[-2]
    for questions in read_moodle(files).values():
        assert [question.boxes[0].mark(n)[0] for n, question in enumerate(questions)] == [1] * 300


@pytest.mark.parametrize("platform", ["moodle", "canvas"])
@pytest.mark.parametrize(
    ("pools", "cause"),
    [
        ([], "no questions"),
        ([Pool("Q", ())], "Q: cannot pick 1 of 0"),
        ([Pool("Q", (posed(GRADIENT),), 2)], "cannot pick 2 of 1"),
        ([Pool("Q", (posed(choice("x", 0)),))], "two options"),
        ([Pool("Q", (posed(choice("xy", many=True)),))], "0 of its options"),
        ([Pool("Q", (posed(GRADIENT, choice("xy", 0, 1)),))], r"Q \(b\): 2 of its options"),
    ],
)
def test_what_cannot_be_marked_is_refused(platform, pools, cause):
    with pytest.raises(ExgenError, match=cause):
        export(platform, "Exam", pools)
