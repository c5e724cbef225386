"""Documents that exercise every block, and the widest things that must still fit."""

from exgen import document as d
from exgen.markup.prose import parse_prose, parse_text

t = parse_text


def chain(left, *sides, note=""):
    return d.Equation(left, tuple(("=", side) for side in sides), t(note))


def logistic(w="1.5", z="-2.5", p="0.07586", label="Example A"):
    cancel = r"\cancel{\hat{y}(1 - \hat{y})}"
    steps = (
        d.Step("Logit", (chain("z", "wx + b", f"{w}(-2) + 0.5", z),)),
        d.Step(
            "Prediction",
            (chain(r"\hat{y}", r"\sigma(z)", rf"\frac{{1}}{{1 + e^{{{z[1:]}}}}}", p, note="since $z < 0$"),),
            t("The sigmoid turns any score into a probability."),
        ),
        d.Step(
            "Chain rule",
            parse_prose(
                r"$w$ reaches $L$ only through $z$ and $\hat{y}$. $$\frac{\partial L}{\partial w} = "
                r"\frac{\partial L}{\partial \hat{y}} \cdot \frac{\partial \hat{y}}{\partial z} \cdot x$$"
            ),
        ),
        d.Step(
            "Cancel",
            (
                chain(
                    r"\frac{\partial L}{\partial z}",
                    rf"\frac{{\hat{{y}} - y}}{{{cancel}}} \cdot {cancel}",
                    r"\hat{y} - y",
                    f"{p} - 1",
                    "-0.92414",
                ),
            ),
            t("The sigmoid’s slope meets the same factor in the denominator, so saturation can’t shrink it."),
        ),
    )
    problem = d.Problem(
        "One step of logistic regression",
        parse_prose(f"A model has $w = {w}$ and $b = 0.5$. It sees $x = -2$ with the label $y = 1$."),
        (
            d.Part("a", parse_prose(r"Find $\frac{\partial L}{\partial z}$."), 2),
            d.Part("b", parse_prose("Which way does $w$ move?"), options=(t("Up"), t("Down by $0.18$"))),
        ),
        t("Give four decimal places."),
    )
    slip = d.Slip("sign", t("$0.9241$"), t("Subtracting the wrong way round flips the sign."))
    parts = (
        d.PartSolution(
            "a", (d.Working(steps),), t("$-0.9241$"), t("Accept $-0.9243$ to $-0.9239$."), (slip,)
        ),
        d.PartSolution("b", parse_prose("The gradient is positive."), t("B"), correct=(1,)),
    )
    solution = d.Solution(parts, (t(r"Moving $z$ by $\pm 0.001$ changes $L$ at that rate."),))
    return d.Exercise(problem, solution, label, (d.Note("Forecast", t("Is the gradient *large*?")),), 1)


PROSE = r"""
## Definitions

The **mean squared error** has units of °C², and σ(ŷ) ≈ ½ − x⁻¹ is `plain_text`.
$$L = \frac{1}{n}\sum_{i=1}^{n} \left(y_i - \hat{y}_i\right)^2 \,\text{°C²}$$

- No half in the loss.
- Logarithms are natural.

| cell | scenario | loss |
|:-:|:--|--:|
| A | Prediction below the truth | $0.25$ |
| B | Prediction above the truth | $\lvert -1 \rvert$ |
"""
PAGE = d.Page("Losses", (*parse_prose(PROSE), logistic()), "Worked examples")

_SUM = " + ".join(f"({i}.125 - 0.{i}5)^2" for i in range(1, 15))
_MATRIX = r"\begin{bmatrix}" + r" \\ ".join([" & ".join(["-10.1234"] * 12)] * 2) + r"\end{bmatrix}"
_WIDE = (
    chain("L", "0.1234567 + 0.7654321 + 0.1234567 + 0.7654321", "0.8888888 + 0.8888888 + 0", "1.7777776"),
    chain("L", _SUM, "1", note="a note that can’t stand beside it"),
    chain(
        "L", rf"\frac{{1}}{{14}}\left({_SUM}\right)", rf"-\frac{{1}}{{14}}({_SUM})", rf"\frac{{{_SUM}}}{{14}}"
    ),
    chain(_SUM + " = 3"),
    chain("W", _MATRIX, _MATRIX),
    chain("n", "1234567890" * 12),
    d.Paragraph(("Inline ", d.Math(_MATRIX), " and ", d.Math(rf"\left({_SUM}\right)"), " " + "W" * 80)),
    d.Table(tuple(t(f"column {i}") for i in range(14)), ((t("$-0.123456$"),) * 14,)),
    d.Table(
        (t("cell"), t("what"), t("why")), ((t("A"), t("many words " * 20), t("more words " * 9)),), "cll"
    ),
)
WIDE = d.Page("Wide things", (d.Working((d.Step("Wide", _WIDE),)),))
