"""Questions for the trap tests, and ways to read what is posed."""

import math
import re
from fractions import Fraction
from functools import cache

from exgen.answers import make_plans
from exgen.document import Exercise, Page, Working
from exgen.question.load import parse_question
from exgen.question.scenario import Options
from exgen.render import to_markdown
from exgen.traps import pose
from exgen.variant.stream import Stream
from tests.support import LOGISTIC, question

FORMS = ["choice", "error", "gaps", "true-false", "select-all"]
SIX_LINES = question("w = {from=-2, to=2, step=0.1}; x = 3", "L = (w*x - 1)^2", "grad(L, w)")
LOSS = LOGISTIC.replace('find = "grad(L, w)"', 'find = "L"')
UPDATE = LOGISTIC.replace('find = "grad(L, w)"', 'find = "w_new"')
THREE_PARTS = LOSS + '\n[[ask]]\nfind = "grad(L, w)"\n[[ask]]\nfind = "w_new"'
WHOLE = question(
    "w = {from=-4, to=4}; x = {from=-4, to=4}; y = {from=-6, to=6}",
    "e = w*x - y; L = e^2",
    'find = "grad(L, w)"\ndecimals = 0',
)
COUNT = question("n = {from=2, to=30}; m = {from=2, to=30}", "P = n*m + m", 'find = "P"\ndecimals = 0')
SOFTMAX = question("z = {from=-2, to=2, step=0.1, shape=[3]}", "p = softmax(z)", "p")
LAYER = question(
    "W = {from=-3, to=3, shape=[2, 2]}; x = {from=-3, to=3, shape=[2]}; y = {from=-3, to=3, shape=[2]}",
    "h = W @ x; e = h - y; L = sum(e^2)",
    "grad(L, x)",
)
CLOSE = question("z = {from=0, to=0.6, step=0.05, shape=[3]}", "p = softmax(z)", "p")
TIED = question(
    "a = {from=-2, to=2, step=0.1}; b = {from=-2, to=2, step=0.1}",
    "z = [a, a, b]; p = softmax(z); g = p - 1/3",
    "g",
)
GATED = question("w = {from=-1, to=4, step=0.1}; x = {from=1, to=4, step=0.1}", "a = relu(w*x)", "a")
SMALL = question(
    "n = {from=1, to=5}; m = {from=1, to=200}", "k = n + floor(m/200)", 'find = "k"\ndecimals = 0'
)
RATIO = question("a = {from=1, to=30}; b = {from=1, to=30}", "P = a/(a + b)", "P")
ZERO_ERROR = question('y = {from=1, to=9}; y_hat = "y"', "e = y - y_hat; L = e^2", "grad(L, y_hat)")
DEAD = question(
    "w = {from=-3, to=-1}; x = {from=1, to=4}", "z = w*x; a = relu(z); L = (a - 1)^2", "grad(L, w)"
)
FIXED = question("w = 1; x = 1", "L = (w*x - 3)^2", "grad(L, w)")


@cache
def stream(source, kind=None, cell=None):
    return Stream(make_plans(parse_question(source), Options(cell, answer=kind)), 7)


def posed(source, form, count, kind=None, cell=None):
    return [pose(stream(source, kind, cell)[slot], form, f"7:{slot}") for slot in range(count)]


def paper(mine):
    """All that the student sees, as Markdown."""
    return to_markdown(Page("", (Exercise(mine.problem),)), "jupyter", "alt", None)


def steps_in(blocks):
    return [step for block in blocks if isinstance(block, Working) for step in block.steps]


def numbers_in(text):
    return set(re.findall(r"\d+\.\d+", text))


def logistic(given, **changes):
    """The logistic model in floating point."""
    w, b, x, y, eta = ({**given, **changes}[key] for key in ("w", "b", "x", "y", "eta"))
    w, b, x, y, eta = map(float, (w, b, x, y, eta))
    p = 1 / (1 + math.exp(-(w * x + b)))
    loss = -math.log(p if y else 1 - p)
    return {"z": w * x + b, "p": p, "L": loss, "g": (p - y) * x, "w_new": w - eta * (p - y) * x}


def evaluate(text, **names):
    """A formula or a `calc` that exgen wrote, by Python's own arithmetic."""
    known = {
        "ln": math.log,
        "log10": math.log10,
        "exp": math.exp,
        "sigmoid": lambda z: 1 / (1 + math.exp(-z)),
    }
    return eval(text.replace("^", "**"), {"relu": lambda z: max(z, 0), **known, **names})


def survives(line):
    places = len(line["result"].partition(".")[2])
    room = 1e-9 if line["relation"] == "=" else 0.5 * 10**-places + 1e-12
    return abs(evaluate(line["calc"]) - Fraction(line["result"])) <= room
