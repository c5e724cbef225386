import pytest

from exgen.document import Figure, Table
from exgen.errors import ExgenError
from tests.support import LOGISTIC, flat, question, solved, statement, steps


def test_a_file_with_no_prose_gets_a_statement_of_just_what_it_needs():
    assert statement(solved(LOGISTIC, values={"w": 1.5, "x": -2, "y": 1})).splitlines() == [
        "Consider the model",
        "z = w x + b",
        r"\hat{y} = \sigma(z)",
        r"L = -(y \ln \hat{y} + (1 - y) \ln(1 - \hat{y}))",
        "with $w = 1.5$, $b = 0.5$, $x = -2$ and $y = 1$.",
        r"Find $\frac{\partial L}{\partial w}$ to 4 decimal places.",
        "Keep at least 6 significant figures in your working.",
    ]


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("<<x>>", "$-2$\u00a0m"),
        ("<<x=>>", "$x = -2$\u00a0m"),
        ("<<x/3=>>", r"$\frac{x}{3} \approx -0.6667$"),
        ("<<x/3:1>>", "$-0.7$"),
        ("<<def g>>", "$g = 2 x$"),
        ("<<x < 0 ? left | right>>", "left"),
        ("$<<x>>^2$", "$(-2)^2$"),
        ("$3 + <<x>>$", "$3 + (-2)$"),
        ("$e^<<x>>$", "$e^{-2}$"),
    ],
)
def test_placeholders(text, printed):
    source = question("x = -2", "g = 2*x; f = g + 1", "f", top=f"text = '{text}'", extra="[units]\nx = 'm'")
    assert statement(solved(source)).splitlines()[0] == printed


def test_a_given_that_the_prose_forgets_is_added():
    source = question("x = 2; y = 3; unused = 4", "f = x*y", "f", top="text = 'Multiply <<x=>> by $y$.'")
    assert statement(solved(source)).splitlines()[1] == "Take $y = 3$."


def test_a_pin_hides_the_givens_behind_it():
    result = solved(LOGISTIC, values={"y_hat": 0.02, "x": 2, "y": 1})
    assert r"with $x = 2$, $y = 1$ and $\hat{y} = 0.02$." in statement(result)
    assert "w" not in result.variants[0]["given"]


def test_a_repeat_is_stated_once_for_a_general_step():
    extra = '[repeat]\ntimes = 3\n[repeat.each]\nh = "h*w + t"'
    assert "h_{t} = h_{t-1} w + t" in statement(solved(question("h = 0; w = 2", "", "h_3", extra=extra)))


def test_a_batch_is_worked_in_one_table():
    result = solved(question("y = [3, 3]; p = [2.5, 4]", "e = y - p; L = mean(e^2)", "L"))
    (table,) = [block for step in steps(result) for block in step.blocks if isinstance(block, Table)]
    assert list(map(flat, table.rows[1])) == ["$2$", "$3 - 4 = -1$", "$(-1)^{2} = 1$"]


def test_the_graph_is_blank_for_the_student_and_filled_in_the_key():
    source = question("x = -2; y = 5; z = -4", "q = x + y; f = q*z", "grad(f, x)", top='diagram = "graph"')
    exercise = solved(source).page.body[0]
    blank, filled = (
        {
            getattr(shape, "tex", "")
            for block in blocks
            if isinstance(block, Figure)
            for shape in block.drawing.shapes
        }
        for blocks in (exercise.problem.statement, exercise.solution.closing)
    )
    assert {"-12", "3", "-4"} <= filled - blank


def test_a_vector_of_givens_keeps_to_fractions():
    source = question('c = [1, 3, 8]; w = "c/sum(c)"', "y = sum(w^2)", "y")
    assert r"\frac{1}{12}, \frac{1}{4}, \frac{2}{3}" in statement(solved(source))


def test_a_factor_that_remains_is_not_said_to_drop_out():
    model = "p = softmax(t/T); q = softmax(s/T); L = T^2*sum(p*ln(p/q))"
    text = solved(question("s = [1, 0]; t = [2, -1]; T = 2", model, "grad(L, s)")).text()
    assert "so it cancels." in text and "no longer affects" not in text


def test_reasons_that_are_cut_short_say_so():
    source = question("y = [1, 1, 0, 0, 1]; h = [1, 0, 0, 1, 1]", "errors = sum(y != h)", "errors")
    assert "and so on" in solved(source).text()


def test_a_squared_norm_takes_no_root_and_has_a_slope_at_zero():
    result = solved(question("v = [0, 0]", "L = norm(v)^2", "grad(L, v)"))
    assert result.variants[0]["answers"][0]["value"] == ["0.0000", "0.0000"] and "sqrt" not in result.text()


@pytest.mark.parametrize("placeholder", ["L", "z^2", "(b + x*w)^2"])
def test_no_spelling_of_an_answer_reaches_the_paper(placeholder):
    source = question(
        "w = 2; x = 3; b = 1", "z = w*x + b; L = z^2", "L", top=f'text = "It is <<{placeholder}>>."'
    )
    with pytest.raises(ExgenError, match="would print an answer"):
        solved(source)


@pytest.mark.parametrize("form", ["open", "choice", "gaps", "true-false"])
@pytest.mark.parametrize(
    ("find", "definition"),
    [
        ("grad(sum(v^2), v)", r"$f = \sum_{i} v_{i}^{2}$"),
        ("grad(sum(v^2), v[1])", r"$f = \sum_{i} v_{i}^{2}$"),
        ("2*grad(w^3, w)", "$f = w^{3}$"),
        ("grad(grad(w^3, w), w)", "$f = w^{3}$"),
    ],
)
def test_a_formula_that_is_differentiated_under_a_letter_is_stated(find, definition, form):
    source = question("v = {from=1, to=9, shape=[2]}; w = {from=2, to=9}", "", find)
    assert f"Write {definition}." in statement(solved(source, form=form))


@pytest.mark.parametrize("text", ["", 'text = "Take <<model>>"', 'text = "Take <<def g>>."'])
def test_so_is_one_in_a_printed_formula(text):
    source = question("w = 3", "g = w - grad(w^3, w)", "g", top=text)
    assert "Write $f = w^{3}$." in statement(solved(source))
