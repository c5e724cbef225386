"""The reader is only worth having if it refuses what is false, ugly or unreadable."""

import re

import pytest

import exgen
from tests.oracles.calculator import check_lines
from tests.oracles.numeric_lines import check_form, check_markdown


def page(*displays):
    return "With $`w = 2`$ and $`x = -3`$.\n\n**Solution**\n\n" + "".join(
        f"```math\n{tex}\n```\n\n" for tex in displays
    )


@pytest.mark.parametrize(
    "tex",
    [
        "z = wx = 2(-3) = -6",
        r"a = \frac{1}{8} \approx 0.13",
        r"a = -\frac{1}{8} \approx -0.13",
        r"a = \cancel{0 \cdot \ln 0} + 1 = 1",
        r"a = e^{-20} \approx 2.06 \times 10^{-9}",
        r"a = \sigma(30) \approx 1 - 9.4 \times 10^{-14}",
        r"a = \vert 2\vert -3\vert \vert = 6",
    ],
)
def test_a_true_line_passes(tex):
    assert check_markdown(page(tex)).numeric == 1


@pytest.mark.parametrize(
    ("tex", "complaint"),
    [
        (r"a = \frac{1}{8} \approx 0.12", "false line"),
        (r"a = \frac{1}{3} = 0.3333", "false line"),
        (r"a = 0.12449 \approx 0.125", "false line"),
        ("a = x^{2} = -3^{2} = -9", "false line"),
        ("z = wx = 2 \\cdot 3 = 6", "false line"),
        (r"a = e^{-20} \approx 2.07 \times 10^{-9}", "false line"),
        (r"a = \cancel{1 \cdot \ln 2} + 1 \approx 1.69", "not zero"),
        (r"a = 1\qquad\text{(since }{x = -3 \gt 0}\text{)}", "false reason"),
        ("a = 2 + -3 = -1", "ugly"),
        ("a = 2 - -3 = 5", "ugly"),
        (r"a = -0.001 \approx -0.00", "ugly"),
        ("a = 1x", "ugly"),
        ("a = 1e-05", "ugly"),
        (r"a = 2\frac{1}{2} = 1", "mixed number"),
        (r"a = \binom{4}{2} = 6", "cannot read"),
        (r"a = \ln(-1) = 0", "no value"),
    ],
)
def test_a_bad_line_fails(tex, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_markdown(page(tex))


@pytest.mark.parametrize(
    "subscript",
    ["1i", "i1", "i,1", "1,j", "2,1i", "t-1,1j", r"\mathrm{new},1i", r"\text{new},1j", "1e2", "i=1"],
)
def test_a_subscript_is_not_read_as_arithmetic(subscript):
    check_form(f"a = z_{{{subscript}}}x")
    with pytest.raises(AssertionError, match="a factor of 1"):
        check_form(f"a = z_{{{subscript}}} + 1x")


@pytest.mark.parametrize(
    ("calc", "relation", "result"),
    [
        ("1/8", "≈", "0.12"),
        ("1/3", "=", "0.33"),
        ("-3^2", "=", "9"),
        ("cosh(0)", "=", "1"),
        ("2+-3", "=", "-1"),
    ],
)
def test_a_bad_json_line_fails(calc, relation, result):
    with pytest.raises(AssertionError):
        check_lines({"lines": [{"calc": calc, "relation": relation, "result": result}]})


@pytest.mark.parametrize("question", ["logistic-step", "softmax-loss", "mse-batch"])
def test_any_changed_number_in_a_real_working_is_noticed(question):
    text = exgen.solve(question, seed=5).text()
    working = [
        block
        for block in re.finditer(r"```math\n.*?```|^\| \$`\d.*?$", text, re.S | re.M)
        if block.start() > text.index("**Solution")
    ]
    places = [
        block.start() + number.end() - 1
        for block in working
        for number in re.finditer(r"(?<!0 \\cdot \\ln )\d\.\d", block[0])
    ]
    assert len(places) >= 6
    for place in places:
        with pytest.raises(AssertionError):
            check_markdown(f"{text[:place]}{(int(text[place]) + 5) % 10}{text[place + 1 :]}")
