import re

import pytest

import exgen
from exgen.document import Exercise, Figure, Heading, Table
from tests.support import flat, question

SQUARE = question(
    "y = {from=1, to=9}; y_hat = {from=1, to=9, step=0.1}",
    "e = y - y_hat; L = squared_error(e)",
    "L",
    top='why = { L = "Squaring removes the sign." }',
    extra="""
[mistakes.unsquared]
says = "The error is not squared."
change = { L = "abs(e)" }
[cells.below]
where = ["e > 0", "e < 5"]
example = { y = 5, y_hat = 2 }
[cells.above]
where = "e < 0"
example = { y = 2, y_hat = 6 }
mistakes.negative = { says = "The sign is kept.", change = { L = "-L" } }
""",
)


@pytest.fixture
def page(tmp_path):
    def make(top="", examples='["square.toml"]', **questions):
        for name, source in {"square": SQUARE, **questions}.items():
            (tmp_path / f"{name}.toml").write_text(source)
        (path := tmp_path / "topic.toml").write_text(
            f'title = "T"\n{top}\n[[section]]\ntitle = "S"\nexamples = {examples}'
        )
        return exgen.examples(path)

    return make


def tables(result):
    return [[list(map(flat, row)) for row in b.rows] for b in result.page.body if isinstance(b, Table)]


def test_notes_are_not_repeated_but_every_step_keeps_its_reason(page):
    examples = page().text("jupyter").partition("Exam trap")[0]
    assert re.findall(r"Common mistake\W+(.*)", examples) == [
        "The error is not squared. This gives $3.0000$.",
        "The sign is kept. This gives $-16.0000$.",
    ]
    assert examples.count("Squaring removes the sign.") == 2


def test_the_trap_comes_before_coverage_with_new_numbers(page):
    result = page('trap = "square.toml:below"')
    headings = [flat(block.text) for block in result.page.body if isinstance(block, Heading)]
    assert headings[-2:] == ["Exam trap", "Coverage"]
    first, *_, trap = (block for block in result.page.body if isinstance(block, Exercise))
    assert trap.problem.statement != first.problem.statement
    assert len(trap.problem.parts[0].options) == 4
    assert "The error is not squared." in map(flat, trap.solution.parts[0].feedback)


def test_the_trap_can_be_left_out_or_misspelt(page):
    assert "Exam trap" not in page("trap = false").text()
    with pytest.raises(exgen.ExgenError, match=r"(?s)trap: no example.*square.toml:above"):
        page('trap = "square.toml:abve"')


def test_the_matrix_has_a_title_once_and_first_conditions(page):
    matrix = tables(page())[0]
    assert [(row[0], row[1], row[3]) for row in matrix] == [("A", "Square", "$e > 0$"), ("B", "", "$e < 0$")]


def test_labels_go_on_after_z(page):
    cells = "".join(f"[cells.c{count}]\n" for count in range(28))
    result = page(examples='["many.toml"]', many=question("x = 1", "L = x + 1", "L", extra=cells))
    assert [row[0] for row in tables(result)[0]][-3:] == ["Z", "AA", "AB"]


def test_coverage_shows_matrices(page):
    result = page(examples='["m.toml"]', m=question("A = [[1, 2], [3, 4]]; B = [[5], [6]]", "C = A @ B", "C"))
    given = tables(result)[-1][0][1]
    assert "3 & 4" in given
    assert r"2 \times 1" in given


def test_a_disputed_convention_is_stated_under_its_examples(page):
    halved = 'conventions = { squared_error = "half-sum" }\n' + SQUARE
    same, differing = (page(examples='["square.toml", "b.toml"]', b=source) for source in (SQUARE, halved))
    assert "# Conventions" in same.text()
    assert "# Conventions" not in differing.text()
    closings = [flat(block.problem.closing) for block in differing.page.body if isinstance(block, Exercise)]
    assert len({*closings[:4]}) == 2


def test_a_mark_off_the_curve_is_left_out(page):
    def labels(curves):
        panel = f'[[figure.panel]]\nuse = "square.toml"\nx = "y_hat"\ny = "L"\nfrom = 0\nto = 9\ncurves = {curves}'
        (figure,) = (block for block in page(panel).page.body if isinstance(block, Figure))
        return set(re.findall(r"text\{([AB])\}", repr(figure.drawing)))

    assert labels("[{ y = 5 }, { y = 2 }]") == {"A", "B"}
    assert labels("[{ y = 5 }]") == {"A"}


def test_a_conceptual_question_can_be_an_example(page):
    text = page(examples='["c.toml"]', c='[[ask]]\ntext = "Is it so?"\nkey = true').text()
    assert "True or false?" in text
    assert "Forecast" not in text
