"""The reader of symbolic lines must refuse a page that misleads, and pass the pages that once did."""

import pytest

import exgen
from exgen.question.load import parse_question
from tests.oracles.calculator import mp
from tests.oracles.printed_arrays import array
from tests.oracles.symbolic_lines import Course, Page, check_question
from tests.support import equations, question, solved, statement

A, X, B = r"\mathbf{A}", r"\mathbf{x}", r"\mathbf{b}"


def read(*lines):
    numbers = {"A": [[1, 2], [3, 4]], "x": [[1], [2]], "b": [[3], [5]]}
    givens = {key: array([list(map(mp.mpf, row)) for row in rows]) for key, rows in numbers.items()}
    page = Page(givens | {"d": mp.mpf(3)}, Course())
    page.introduce("A x b d")
    for line in [page.read(tex, solving=True) for tex in lines]:
        page.compare(*line)
    return page.compared


@pytest.mark.parametrize(
    "line",
    [
        rf"\mathbf{{M}} = {A}^{{2}} = {A} {A}",
        rf"\mathbf{{v}} = {A}^{{-1}} {A} {X} = {X}",
        rf"M_{{ij}} = A_{{ij}}^{{2}} = ({A} \odot {A})_{{ij}}",
        rf"\mathbf{{M}} = {A} + \mathbf{{1}} {B}^\top = [A_{{ij}} + b_{{j}}]_{{ij}}",
        rf"f = {X}^\top {A} {X} = \sum_{{i,j}} x_{{i}} A_{{ij}} x_{{j}}",
    ],
)
def test_a_true_line_passes(line):
    assert read(line) == 2


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (rf"\mathbf{{M}} = {A}^{{2}} = {A} \odot {A}", "differ"),
        (rf"\mathbf{{v}} = {A} {X} = {A}^\top {X}", "differ"),
        (r"f = d \cdot \cancel{1 - d} = d(1 - d) + 1", "differ"),
        (rf"\mathbf{{v}} = {X}^\top {A} + {B}", "combined"),
        (rf"\mathbf{{v}} = A_{{1,:}} + {B}", "combined"),
        (rf"\mathbf{{M}} = {A} + {B}", "combined"),
        (rf"\mathbf{{v}} = {X}^\top {B} {X}", "multiplied"),
        (rf"\mathbf{{M}} = \frac{{1}}{{{A}}}", "below the line"),
        (rf"\mathbf{{M}} = e^{{{A}}}", "exponent"),
        (rf"\mathbf{{M}} = \sqrt{{{A}}}", "matrix function"),
        ("f = d v", "v is not defined"),
        (r"\frac{\partial d}{\partial u} = 2", "u is not defined"),
    ],
)
def test_a_misleading_line_fails(line, complaint):
    with pytest.raises(AssertionError, match=complaint):
        read(line)


def derive(find):
    return f'find = "{find}"\nanswer = "formula"'


SQUARE = "A = [[1, 2], [3, 5]]; B = [[2, 1], [4, 3]]; x = [1, -2]; b = [3, 2]"
COSINE = question("a = [3, 4]; b = [1, 2]", "c = (a @ b)/(norm(a)*norm(b))", derive("grad(c, a)"))
QUADRATIC = question(SQUARE, "f = x @ A @ x/2 + b @ x", derive("grad(f, x)"), derive("grad(grad(f, x), x)"))
STRUCK = question("a = 1", "D = sigmoid(a); L = ln(1 - D)", "grad(L, a)")
PAGES = {
    "cosine": COSINE,
    "quadratic form": QUADRATIC,
    "struck-out bracket": STRUCK,
    "Adam": question(SQUARE, "v = 0.1*A^2; W = B - A/(sqrt(v) + 0.1)", "v", "W"),
    "weight decay": question(SQUARE, "L = sum(A^3)", "L", derive("grad(L, A)")),
    "unnamed": question(SQUARE, "", "1/A", "A/B", "exp(A)", "sqrt(A)", "abs(A)", "A*B", "2^A"),
    "repeated vector": question(SQUARE, "Z = A @ B + b; Y = Z*x; L = sum(Y)", "Y", derive("grad(L, A)")),
    "repeated row": question(f"{SQUARE}; R = [[2, 7]]; K = [[3]]", "Y = A*R*K; Z = A - R", "Y", "Z"),
    "row and column": question(SQUARE, "v = A[1] + A[:, 2] + b", "v"),
    "layer": question(SQUARE, "h = linear(A, x) + A[1]; L = h @ B @ h", "h", derive("grad(L, A)")),
}


@pytest.mark.parametrize("vectors", ["columns", "rows"])
@pytest.mark.parametrize("name", PAGES)
def test_a_page_means_what_its_key_computes(name, vectors):
    assert check_question(parse_question(PAGES[name]), conventions={"vectors": vectors})


def test_a_struck_out_factor_keeps_its_brackets():
    assert r"D \cdot \cancel{(1 - D)}" in equations(solved(STRUCK))[-1]


def test_a_quadratic_form_has_its_textbook_hessian():
    result = solved(QUADRATIC)
    assert rf"\frac{{{X}^\top {A} {X}}}{{2}}" in statement(result)
    assert result.variants[0]["answers"][1]["formula"] == "transpose(A)/2 + A/2"


def test_a_formula_is_asked_only_in_names_that_the_text_has():
    assert r"\mathbf{u}" not in statement(exgen.solve("softmax-loss", answer="formula"))


def test_the_statement_defines_a_term_that_the_text_leaves_out():
    source = question(
        "w = 2; k = 3",
        "u = k*w; L = u^2",
        'find = "grad(L, w)"\nin_terms_of = ["u", "k"]',
        top="text = 'The loss $L$ is the square of <<k>> times $w$.'",
    )
    assert "Write $k = 3$ and $u = k w$." in statement(solved(source))


def test_the_solution_names_a_given_that_the_text_only_quotes():
    source = question("w = 2; eta = 0.1", "s = eta*w", "s", top="text = 'Scale <<w=>> by <<eta>>.'")
    assert check_question(parse_question(source))
    assert r"Write $`\eta = 0.1`$." in solved(source).text()
