"""Documents that exercise every block, and the widest things that must still fit."""

from exgen import document as d
from exgen.drawing import Drawing, Label, Polyline
from exgen.markup import vocabulary as v
from exgen.markup.maths import COMMANDS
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
    slip = d.MistakeNote("sign", t("$0.9241$"), t("Subtracting the wrong way round flips the sign."))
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
FIGURE = d.Figure(
    Drawing(200, 80, (Polyline(((0, 80), (200, 0))), Label(40, 20, r"\hat{y} = 0.75"))),
    "A rising line",
    t("The loss"),
)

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

_SPECIAL_USES = {
    r"\left": r"\left(\frac{a}{b}\right]^2 \left.\frac{a}{b}\right|_{x=1} \left|-x\right| \left\|x\right\|_2",
    r"\middle": r"\left\{\frac{a}{b}\middle|b\right\}",
    r"\hspace": r"a\hspace{2ex}b\underline{\hspace{4em}}",
    r"\not": r"a \not\equiv b \not= c",
    r"\substack": r"\sum_{\substack{i \\ j \ne 2}} x",
    r"\limits": r"\int\limits_0^1 x",
    r"\nolimits": r"\sum\nolimits_i x",
    r"\underbrace": r"\underbrace{a+b}_{c}",
    r"\overbrace": r"\overbrace{a+b}^{c}",
    r"\argmax": r"\argmax_k p",
}
AWKWARD = (
    r"\frac{a,b}{(c;d]} \sqrt{a,b} \sqrt[3]{x} \frac12 \frac 12 x^23 \log_2 8",
    r"{x^a}^b {}^2 x_i(a) \sigma'(z) f''_1 f'^2 x_1' W^{(1)}_{12} W^\top x",
    r"a<-b, a->b, |x||y|, a!=b, a/b, x:=1, 5\% 1{,}000 (-3)^2 |-3|",
    r"\text{#f @a <b> | } x".replace("#", r"\#") + r'\text{ "q" 50\% a_b 12} \textbf{b 1}',
    r"ŷ ≤ σ² × 20° − xᵢ ∈ ℝ · β̂ 10⁻⁷ \,\text{°C² ŷ σ}",
    r"\mathbf{1}[y=1] \mathbb{1} \mathbf{\theta} \mathrm{ReLU}(z) \lim_{p \to 0^+} -\ln p",
    r"\begin{cases} 1, & \text{if } x > 0 \\[2pt] -\frac{1}{2} & \text{else} \end{cases} + 1",
    r"\begin{aligned} a &= b & c &= d \\ [e] &= f \end{aligned} + 1",
    r"\left[\begin{array}{cc|c} 1 & & -2.5 \\ 3 & 4 & 5 \\ \end{array}\right]^\top",
    r"\boxed{\frac{1}{2} = 0.5} \cancel{0 \cdot \ln 0} \square \overset{=}{2} \phantom{3}4 \quad^2",
)


def every_command():
    """A use of each command and environment that an author may type."""
    for name in COMMANDS:
        meant = v.SYNONYMS.get(name, name)
        if name in _SPECIAL_USES:
            yield _SPECIAL_USES[name]
        elif name in v.SIZES:
            yield f"a{name}|b"
        elif meant in v.ARGUMENTS or meant in v.TEXTS:
            yield "a" + name + "{R}{y}"[: 3 * v.ARGUMENTS.get(meant, 1)] + "b"
        elif name not in (r"\right", r"\begin", r"\end"):
            yield f"a {name} b"
    for name in v.ENVIRONMENTS:
        yield rf"\begin{{{name}}}{'{r}' * (name == 'array')} 1 \\ -22 \end{{{name}}}"
    yield from AWKWARD
    yield from (f"a {char} b" for char in v.CHARACTERS)
