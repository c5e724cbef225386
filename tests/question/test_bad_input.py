"""Bad input names the file, the field, the cause and a remedy."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import exgen
from tests.support import question, solved


def formula(text, given="x = 2; v = [1, 2]; M = [[1, 2, 3], [4, 5, 6]]"):
    return question(given, f"f = {text}", "f")


def prose(text):
    return question("x = 2", "f = x^2", "f", top=f"text = '''{text}'''")


def nest(form, depth, inside="x"):
    for _ in range(depth):
        inside = form.format(inside)
    return inside


CASES = [
    ("[given\nx = 1", "not valid TOML", "line 1"),
    ("```toml\n[given]", "not valid TOML", "Remove the ```"),
    ("[given]\nx =\u00a01", "not valid TOML", "no-break space"),
    (question("x = 1", "", 'find = "x"\ndecimals = "2"'), "ask[1].decimals", "without quotes"),
    ("[given]\nx = 0,5", "not valid TOML", "with a point"),
    ('text = "$\\sigma$"', "not valid TOML", "single quotes"),
    ("[given]\nx = " + "[" * 5000 + "]" * 5000, "nested too deeply", ""),
    ("[given]\nx = 1", "asks nothing", "[[ask]]"),
    ('[given]\nx = 1\n[ask]\nfind = "x"', "ask", "double brackets"),
    (question("x = 1", "", "x", top='titel = "a"'), "unknown key 'titel'", "'title'"),
    (question("x = 1", "", 'find = "x"\ndecimal = 2'), "ask[1]: unknown key", "'decimals'"),
    (question("x = 1", "", 'find = "x"\ndecimals = 99'), "ask[1].decimals", "<= 12"),
    (question("x = 1", "", 'find = "x"\nanswer = "exakt"'), "ask[1].answer", "'exact'"),
    (question("x = {form = 1, to = 2}", "", "x"), "given.x", "'from'"),
    (question("x = {from = 3, to = 2}", "", "x"), "given.x", "empty"),
    (question("x = {from = 0, to = 1, step = 0}", "", "x"), "given.x", "positive"),
    (question("x = {from = 0, to = 1, shape = [1000, 1000]}", "", "x"), "given.x", "400 entries"),
    (question("x = [[1, 2], [3]]", "", "x"), "given.x", "different lengths"),
    (question("x = nan", "", "x"), "given.x", "expected a number"),
    (question("x = true", "", "x"), "given.x", "expected a number"),
    (question("x = 1e999999999", "", "x"), "given.x", "out of range"),
    (question('x = "1/7919"', "", "x"), "given.x", "[model]"),
    (question("x = 1", "x = 2", "x"), "model.x", "both a given and a formula"),
    (question("x = 1", "a = b + x; b = 2*a", "a"), "circle", "a uses b uses a"),
    (question("x = 1", "a = grad(a, x)", "a"), "circle", "a_new"),
    (question("weight = 1", "a = 2*wieght", "a"), "model.a: unknown name", "'weight'"),
    (question("x = 1", "", "x", extra="[why]\nxx = 'a'"), "why.xx", "'x'"),
    (question("x = 1", "", "x", extra="[notation]\nx = '\\input{a}'"), "notation.x", "\\input"),
    (question("x = 1", "", "x", extra="[conventions]\nlabels = 'sined'"), "conventions", "'signed'"),
    (question("x = 1", "", "x", top="where = 'x + 1'"), "where", "not a condition"),
    (
        question("x = 1", "f = x", "f", extra="[mistakes.m]\nsays = ''\nchange = {g = 'x'}"),
        "mistakes.m.change",
        "'g'",
    ),
    (question("x = 1; y = 2", "f = x*y", 'find = "f"\nin_terms_of = ["x"]'), "in_terms_of", "depends on y"),
    (formula("sigmod(x)"), "model.f: unknown function", "'sigmoid'"),
    (question("x = 1", "f = x; where = x > 0", "f"), "model.where", "top of the file"),
    (question("w = 1; x = 2", "z = wx", "z"), "unknown name 'wx'", "w*x"),
    (question("w = 1", "L = w^2", "dL/dw"), "unknown name 'dL'", "grad(L, w)"),
    (question("w = 1", "L = w^2", "grad(w, L)"), "not the reverse", "grad(L, w)"),
    ('course = "ML"\n[[question]]\nuse = "a"', "unknown key", "exgen build"),
    (formula("e^x"), "unknown name 'e'", "exp(x)"),
    (formula("2x"), "cannot read", "2*x"),
    (formula("(x + 1"), "cannot read", "bracket"),
    (formula("ln(-x)"), "model.f", "logarithm of -2"),
    (formula("ln(x - 2)"), "model.f", "logarithm of 0"),
    (formula("0*ln(-x)"), "model.f", "logarithm of -2"),
    (formula("sqrt(-x)"), "model.f", "square root"),
    (formula("1/(x - 2)"), "model.f", "division by zero"),
    (formula("(x - 2)/(x - 2)"), "model.f", "division by zero"),
    (formula("(-x)^0.5"), "model.f", "whole power"),
    (formula("9^9^9^9"), "model.f", "beyond"),
    (formula("x^(9^9)"), "model.f", "beyond"),
    (formula("(x + 7)^(x + 7)^(x + 7)"), "model.f", "beyond"),
    (formula("exp(exp(exp(x + 1)))"), "model.f", "out of range"),
    (formula("grad(x*2^2^2^2^2^2^(3 + x - x), x)"), "model.f", "beyond"),
    (formula("grad(x*(((3*x^0)^999)^999)^999, x)"), "model.f", "beyond"),
    (formula("grad(x*sin(exp(1e30*x/x)), x)"), "model.f", "out of range"),
    (question("x = 2", "f = " + nest("tanh({})", 9), "limit(f, x, inf)"), "too long", "smaller part"),
    (question("x = 2", "f = " + nest("abs(sigmoid({}))", 19, "0"), "limit(f, x, 0)"), "too long", "part"),
    (formula("(" * 300 + "x" + ")" * 300), "model.f", "nested"),
    (formula("-" * 900 + "x"), "model.f", "nested"),
    (formula("x+" * 2000 + "x"), "model.f", "characters long"),
    (formula("__import__('os')"), "model.f", "cannot read"),
    (formula("x.real"), "model.f", "cannot read"),
    (formula("M @ v"), "a 2×3 matrix by a vector of 2", "inner sizes"),
    (formula("M + v"), "a 2×3 matrix with a vector of 2", "same shape"),
    (formula("v[0]"), "no entry 0", "1 to 2"),
    (formula("v[x + 1]"), "no entry 3", "1 to 2"),
    (formula("sum(v, axis=1)"), "no axis 1", "axis=0"),
    (formula("grad(M, v)"), "cannot differentiate", "single number"),
    (formula("grad(x^2, 2*x)"), "by a name", "[model]"),
    (formula("grad(sqrt(x - 2), x)"), "division by zero", ""),
    (formula("grad(ln(-x), x)"), "logarithm of -2", ""),
    (formula("1 + limit(x, x, 0)"), "limit", "alone"),
    (prose("$\\fraq{1}{2}$"), "text", "\\frac"),
    (prose("<<xx>>"), "text: unknown name", "'x'"),
    (prose("<<x"), "not closed", ">>"),
    (prose("The answer is <<f>>."), "would print an answer", "symbol"),
    (question("x = {from = 1, to = 9}", "", "x", top="where = ['x > 2', 'x > 20']"), "x > 20", "Widen"),
    (question("x = {from = -9, to = -1}", "f = ln(x)", "f"), "model.f", "logarithm"),
    (
        question("x = {from = 0, to = 1000, step = 0.001}", "", "x", top="where = 'x < 0'"),
        "x < 0",
        "no usable",
    ),
]


@pytest.mark.parametrize(
    ("source", "cause", "detail"), CASES, ids=[f"{k}-{case[1]}" for k, case in enumerate(CASES)]
)
def test_bad_input_is_explained(source, cause, detail):
    with pytest.raises(exgen.ExgenError) as caught:
        solved(source)
    message = str(caught.value)
    assert message.startswith("question.toml: ")
    assert cause in message
    assert detail in message
    assert caught.value.remedy


def test_an_exact_answer_that_would_stall_sympy_is_refused():
    text = "0.5"
    for squares in (9, 9, 0, 3):
        text = f"sigmoid({nest('({})^2', squares, text)})"
    with pytest.raises(exgen.ExgenError, match="too long to write down"):
        solved(question("x = 1", f"g = {text}", "g"), answer="exact")


def test_a_file_in_another_encoding_is_refused_by_name(tmp_path):
    path = tmp_path / "é.toml"
    path.write_text(question("x = 1", "", "x"), encoding="utf-16")
    with pytest.raises(exgen.ExgenError, match=r"é\.toml: the file is not UTF-8"):
        exgen.solve(path)


def test_a_byte_order_mark_and_windows_line_ends_change_nothing(tmp_path):
    source = question("x = 1.5", "f = x^2", "f", top="text = '''One\n\nTwo <<x>>'''")
    (tmp_path / "question.toml").write_bytes(b"\xef\xbb\xbf" + source.replace("\n", "\r\n").encode())
    assert exgen.solve(tmp_path / "question.toml").text() == solved(source).text()


ATOMS = st.sampled_from(["x", "v", "M", "c", "0", "1", "2", "0.5", "1000", "f", "True"])
SHAPES = [
    *(f"({{}} {op} {{}})" for op in ["+", "-", "*", "/", "^", "@", "<", "==", "and"]),
    *(
        f"{name}({{}}, {{}})"
        for name in ["max", "grad", "conv", "outer", "onehot", "sum", "maxpool", "linear"]
    ),
    *(
        f"{name}({{}})"
        for name in ["ln", "exp", "sqrt", "relu", "softmax", "mean", "transpose", "argmax", "floor", "cos"]
    ),
    *("{}[{}]", "M[:, {}]", "M[{}, {}]", "[{}, {}]", "-{}", "(not {})", "({} if {} else 1)", "at({}, x={})"),
    *(
        "grad({}, x)",
        "grad(sum({}), v)",
        "grad(sum({}), M)",
        "limit({}, x, 0)",
        "min({}, axis={})",
        "all({})",
        "norm({})^2",
        "{}*pi",
    ),
]
FORMULAS = st.recursive(
    ATOMS,
    lambda inner: st.builds(lambda shape, a, b: shape.format(a, b), st.sampled_from(SHAPES), inner, inner),
    max_leaves=8,
)
JUNK = st.text("xv01.e+-*/^@()[],:=<> ifelsnotad_λ²", max_size=20)


def answers_or_explains(source, **options):
    try:
        result = solved(source, **options)
    except exgen.ExgenError as error:
        assert error.cause
    else:
        assert "Answer" in result.text()
        assert result.variants[0]["answers"]


@settings(max_examples=300)
@given(FORMULAS | JUNK, st.sampled_from(["decimal", "exact", "formula"]))
def test_any_formula_gives_a_result_or_a_clear_error(text, kind):
    givens = "x = -1.5; c = 2; v = [1, 0]; M = [[1, 2], [0, -1]]"
    answers_or_explains(question(givens, f"f = 2*x; g = {text}", "g"), answer=kind)
    answers_or_explains(question(givens, "f = 2*x", text), answer=kind)


PIECES = [
    "<<",
    ">>",
    "$",
    "$$",
    "x",
    "v",
    "=",
    "^",
    "_",
    "{",
    "}",
    "\\frac",
    "\\text{",
    "def ",
    "model",
    "givens",
]
PIECES += [
    "<<x>>",
    "<<v=>>",
    "<<model>>",
    "<<x < 0 ? a | b>>",
    "<<def f>>",
    "*",
    "|",
    "\n",
    "\n\n",
    "- ",
    "#",
    "`",
    " ",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_prose_gives_a_result_or_a_clear_error(text):
    answers_or_explains(question("x = -1.5; v = [1, 0]", "f = 2*x", "f + 1", top=f"text = '''{text} '''"))


@pytest.mark.parametrize("kind", ["decimal", "exact", "formula"])
@pytest.mark.parametrize(
    "text",
    [
        *(
            nest(form, 36)
            for form in ["sign({})", "abs({})", "({})^2", "({})*x", "sigmoid({})", "max({}, c)"]
        ),
        nest("({})*x", 36, "0"),
        nest("({})^2", 36, "2 + x - x"),
        nest("({})^999", 9, "1 + 1e-30"),
        nest("ln(floor({}))", 19, "0.5"),
        "sum(((1e-30^2)^2^M)^2)",
        "1e-30*ln(1e30)*ln(c)",
        nest("exp({} == 1)", 18),
        nest("exp(floor({}))", 5, "1"),
        "sum(transpose(transpose(v)))",
        "sum(grad(transpose(x*v), x))",
        f"sum({nest('softmax({})', 20, 'M')})",
        nest("sum(M*{})", 16),
        nest("grad({}, x)", 7, nest("log2({})", 4)),
        "sum(max(M, 9) + grad([2, 3], x))",
    ],
)
def test_deep_nesting_does_not_blow_up(text, kind):
    givens = "x = -1.5; c = 2; v = [1, 0]; M = [[1, 2], [0, -1]]"
    for find in ("g", "grad(g, x)", "grad(g^2, M)"):
        answers_or_explains(question(givens, f"g = {text}", find), answer=kind)


@pytest.mark.parametrize("text", ["#", "$$ $$", "```math\n```"])
def test_empty_markup_can_be_typeset(text):
    assert solved(question("x = 1", "y = 2*x", "y", top=f"text = '''{text}'''")).files("pdf")
