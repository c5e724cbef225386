"""Variants written out by hand, so that each test knows its own numbers."""

from exgen import document as d
from exgen.markup.prose import parse_prose, parse_text
from exgen.narrate.solution import Posed
from exgen.scheme import Expected, MistakenAnswer, PartScheme

HOSTILE = (
    r'<script>alert(1)</script> a & b &amp; 0 < z < 1 } # ~ {1:NM:=3} {#1} \(x\) $$y$$ ]]> "q" @@PLUGINFILE@@'
)
HOSTILE += " \\"


def part(prompt="Find it.", *, points=1, steps=("Work",), form="open", kind="concept", **more):
    """A part, its solution and its mark scheme. `more` goes to whichever has such a field."""
    asked = {key: more.pop(key) for key in ("response", "options", "shape", "unit", "symbol") if key in more}
    solved = {key: more.pop(key) for key in ("slips", "correct", "feedback") if key in more}
    working = d.Working(
        tuple(d.Step(title, (d.Equation("x", (("=", r"\cancel{2} + 1"),)),)) for title in steps)
    )
    blocks = parse_prose(prompt) if isinstance(prompt, str) else prompt
    scheme = {"form": form, "points": points, "answers": (Expected(0, kind, asked.get("shape", ()), **more),)}
    return {"prompt": blocks, "points": points, **asked}, {"blocks": (working,), **solved}, scheme


def flat(value):
    return (value,) if isinstance(value, str) else tuple(entry for item in value for entry in flat(item))


def number(value, low=None, high=None, *, mistakes=None, credit=0.5, says="", **more):
    mistakes = mistakes or {}
    slips = tuple(
        d.MistakeNote(name, (str(wrong),), (says or f"You made {name}.",), credit)
        for name, wrong in mistakes.items()
    )
    marked = {"key": flat(value), "low": flat(low or value), "high": flat(high or value)}
    wrong = tuple(MistakenAnswer(name, flat(wrong), credit) for name, wrong in mistakes.items())
    return part(**{"symbol": "x", "kind": "decimal"} | more, **marked, mistakes=wrong, slips=slips)


def choice(options, *correct, many=False, **more):
    texts = tuple(option if isinstance(option, tuple) else parse_text(option) for option in options)
    more = {"feedback": tuple((f"Reason {place}.",) for place in range(len(options)))} | more
    response, form = ("many-options", "select-all") if many else ("one-option", "choice")
    return part(response=response, form=form, options=texts, correct=correct, **more)


def formula(**more):
    return part(response="formula", kind="formula", formula="2*x", **more)


def limit(value, **more):
    return part(response="formula", kind="limit", formula=value, **more)


def posed(*parts, statement="Let $x = 1.5$.", closing=()):
    labels = "abcdefgh" if len(parts) > 1 else [""]
    pairs = list(zip(labels, parts, strict=False))
    blocks = parse_prose(statement) if isinstance(statement, str) else statement
    problem = d.Problem(
        "Title", blocks, tuple(d.Part(label, **p[0]) for label, p in pairs), ("Keep 5 figures.",)
    )
    solved = tuple(d.PartSolution(label, answer=(f"Result {label}",), **p[1]) for label, p in pairs)
    solution, scheme = (
        d.Solution(solved, (("It holds.",),), closing),
        (PartScheme(label, **p[2]) for label, p in pairs),
    )
    return Posed(problem, solution, {"answers": [{} for _ in parts]}, tuple(scheme))


def hostile(text=HOSTILE):
    """The text in every place where an author's words go."""
    said, maths = (
        (text,),
        d.Math(r"\{0 < z\} ~ \text{<b> \& \# \} 1:NM:=3} \begin{matrix} 1 & 2 \end{matrix}"),
    )
    prompt = (d.Paragraph(said),)
    return posed(
        number("1", mistakes={"slip": "2"}, says=text, prompt=prompt, unit=text, steps=said),
        choice([said, (maths,)], 0, feedback=(said, (maths,)), prompt=prompt),
        formula(prompt=prompt),
        statement=(d.Paragraph((text, maths)), d.Table((said,), ((said,),)), d.Bullets((said,))),
    )


GRADIENT = number("-0.7551", "-0.7552", "-0.7550", mistakes={"sign": "0.7551", "input": "-0.3775"}, points=2)
MATRIX = number(
    [["0.00", "1.25"], ["-2.50", "3.00"]],
    [["-0.01", "1.24"], ["-2.51", "2.99"]],
    [["0.01", "1.26"], ["-2.49", "3.01"]],
    mistakes={"transpose": [["0.00", "-2.50"], ["1.25", "3.00"]]},
    shape=(2, 2),
    points=2,
)
