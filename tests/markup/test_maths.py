import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exgen.errors import ExgenError
from exgen.markup.maths import check_maths, parse_maths


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        (r"\alpah", r"Did you mean '\alpha'"),
        (r"\input{notes}", r"unknown LaTeX command \input"),
        (r"\def\x{1}", r"unknown LaTeX command \def"),
        (r"\text{\input notes}", r"\input stands inside \text"),
        (r"\begin{document}x\end{document}", "unknown environment"),
        ("^^5c", "lacks an argument"),
        ("50%", "a bare %"),
        ("a # b", "a bare #"),
        ("a $ b", "a bare $"),
        (r"\text{a $ b}", "a bare $"),
        ("a & b", "a bare &"),
        (r"\begin{matrix}{a & b}\end{matrix}", "a bare &"),
        (r"a \\ b", "aligned"),
        ("{a", "never closed"),
        ("a}", "no matching {"),
        (r"\left(a", r"missing \right"),
        (r"a\right)", r"no matching \left"),
        (r"\left x\right)", "lacks a bracket"),
        (r"\frac{a}", "lacks an argument"),
        ("x^a^b", "double"),
        ("x_a^b_c", "double"),
        ("x^a'", "double"),
        ("x'_1^2", "double"),
        (r"x\limits_1", "follows no operator"),
        (r"\begin{matrix}1\end{cases}", "is closed by"),
        (r"\begin{cases}1&2&3\end{cases}", "too many cells"),
        (r"\hspace{9999em}", "length"),
        ("{" * 500 + "}" * 500, "nesting"),
        (r"\sqrt[" * 500, "nesting"),
        ("x" * 5000, "characters long"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(tex, message):
    with pytest.raises(ExgenError) as caught:
        check_maths(tex)
    assert message in str(caught.value)


@pytest.mark.parametrize("command", ["frac12", "theta", "beta", "nabla", "rho", "times", "text{a}", "bar x"])
def test_a_command_eaten_by_toml_is_explained(command):
    with pytest.raises(ExgenError, match="single quotes"):
        check_maths(tomllib.loads(f'x = "a \\{command}"')["x"])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("σ ≤ ŷ", r"\sigma \le \hat{y}"), ("2 × 10⁻⁷", r"2 \times 10^{-7}"), ("β̂ − xᵢ", r"\hat\beta - x_i")],
)
def test_unicode_means_its_command(typed, meant):
    assert parse_maths(typed) == parse_maths(meant)


def test_a_prime_belongs_to_the_base():
    assert parse_maths("x_1''") == parse_maths("x''_1")


def test_a_placeholder_is_an_atom():
    assert [node.name for node in parse_maths("\ue000^\ue7ff")] == ["\ue000", "^"]


@given(st.text() | st.text("\\{}[]^_'&ab1 ²ŷ\u0302"))
def test_any_text_passes_or_is_explained(tex):
    try:
        check_maths(tex)
    except ExgenError as error:
        assert error.cause and error.remedy
