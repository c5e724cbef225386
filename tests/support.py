"""Short ways to write a question in a test."""

import exgen
from exgen.document import Equation, Math, Styled, Working
from exgen.question.load import parse_question


def question(given="", model="", *asks, top="", extra=""):
    """Givens and formulas are parted by semicolons. An ask is a formula, or a table's lines."""
    formulas = (formula.split("=", 1) for formula in model.split(";") if formula)
    lines = [
        top,
        "[given]",
        *given.split(";"),
        "[model]",
        *(f'{k} = "{v.strip()}"' for k, v in formulas),
        extra,
    ]
    lines += ["[[ask]]\n" + (ask if ask.startswith("find") else f'find = "{ask}"') for ask in asks]
    return "\n".join(lines)


def solved(source, **options):
    return exgen.solve(parse_question(source), **options)


def answers(source, key="value", **options):
    return [answer[key] for answer in solved(source, **options).variants[0]["answers"]]


def flat(text):
    """Text as one string, with its maths in dollars."""
    return "".join(
        f"${span.tex}$" if isinstance(span, Math) else flat(span.text) if isinstance(span, Styled) else span
        for span in text
    )


def steps(result):
    parts = result.page.body[0].solution.parts
    return [
        step for part in parts for block in part.blocks if isinstance(block, Working) for step in block.steps
    ]


def equations(result):
    blocks = [block for step in steps(result) for block in step.blocks if isinstance(block, Equation)]
    return [" ".join([block.left, *(piece for link in block.chain for piece in link)]) for block in blocks]


def statement(result):
    """All that a student sees."""
    problem = result.page.body[0].problem
    blocks = [*problem.statement, *(block for part in problem.parts for block in part.prompt)]
    lines = [
        " ".join([b.left, *(piece for link in b.chain for piece in link)])
        if isinstance(b, Equation)
        else flat(b.text)
        for b in blocks
        if isinstance(b, Equation) or hasattr(b, "text")
    ]
    return "\n".join([*lines, flat(problem.closing)])


LOGISTIC = question(
    "w = {from=-2, to=2, step=0.1}; b = 0.5; x = {from=-3, to=3, step=0.5}; y = {choose=[0, 1]}; eta = 0.1",
    "z = w*x + b; y_hat = sigmoid(z); L = -(y*ln(y_hat) + (1 - y)*ln(1 - y_hat)); w_new = w - eta*grad(L, w)",
    "grad(L, w)",
    extra='[cells.confident-wrong]\nwhere = ["y == 1", "y_hat < 0.1"]',
)
