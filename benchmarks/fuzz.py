"""Feeds the parsers random formulas and prose under a cap on memory and time.

Run: python benchmarks/fuzz.py [SECONDS] [SEED]
Every input must give a result or an ExgenError. Anything else is printed, and the exit status is 1.
"""

import faulthandler
import random
import resource
import signal
import sys
import time
import traceback
from collections import Counter

import tomlkit

import exgen
from exgen.errors import CheckFailed
from exgen.question.load import parse_question

MOST_MEGABYTES, MOST_SECONDS = 1000, 10  # of data, and of CPU time for one input
ATOMS = "x x v v M M c f f 0 1 2 0.5 pi 1e-30 1e30 999".split()  # noqa: SIM905
FORMS = [
    *(f"({{}} {op} {{}})" for op in ["+", "-", "*", "/", "^", "@", "<", "==", "and"]),
    *(f"{name}({{}}, {{}})" for name in ["max", "min", "grad", "conv", "outer", "onehot", "sum", "maxpool"]),
    *(
        f"{name}({{}})"
        for name in ["ln", "log2", "exp", "sqrt", "relu", "sigmoid", "tanh", "abs", "sin", "cos"]
    ),
    *(
        f"{name}({{}})"
        for name in ["softmax", "mean", "prod", "norm", "transpose", "inv", "argmax", "floor", "sign"]
    ),
    *["{}[{}]", "M[:, {}]", "[{}, {}]", "-{}", "({})^2", "({} if {} else 1)", "at({}, x={})", "grad({}, x)"],
    *["grad(sum({}), v)", "limit({}, x, 0)", "sum({}, axis=1)", "matpow({}, 3)", "matpow({}, {})"],
]
SYMBOLS = [*"xv019.e+-*/^@()[],:=<> _λ²'\"\\", "if ", " else ", "not ", "lambda", "**"]
PROSE = [
    *"$^_{}*|#`[]()<>&%~ \n",
    *["<<", ">>", "$$", "\n\n", "- ", "> ", "x", "1.5", "def ", "\\\\", "é", "|---|", "<b>", "\t"],
    *[
        r"\frac",
        r"\text{",
        r"\left(",
        r"\right)",
        r"\sqrt[",
        r"\begin{cases}",
        r"\end{cases}",
        r"\hat",
        r"\sum",
    ],
    *["<<x>>", "<<v=>>", "<<M>>", "<<model>>", "<<givens>>", "<<x < 0 ? a | b>>", "<<def f>>", "<<f:2>>"],
]


def formula(dice: random.Random, depth: int) -> str:
    if not depth or dice.random() < 0.2:
        return dice.choice(ATOMS)
    return dice.choice(FORMS).format(formula(dice, depth - 1), formula(dice, depth - 1))


def nested(dice: random.Random) -> str:
    """One or two forms inside each other many times, which is what finds a blow-up."""
    forms, text = dice.choices(FORMS, k=2), dice.choice(ATOMS)
    for _ in range(dice.choice([4, 12, 40, 400])):
        text = dice.choice(forms).format(text, dice.choice(ATOMS))
    return text


def soup(dice: random.Random, pieces: list[str]) -> str:
    """A few pieces, with one run of them perhaps repeated up to the limit on a file's size."""
    before, run, after = ("".join(dice.choices(pieces, k=dice.randint(0, 4))) for _ in range(3))
    return before + run * dice.choice([1, 1, 1, 3, 100, 3000]) + after


def question(dice: random.Random) -> str:
    text, model = "", "x + 1"
    match dice.randrange(6):
        case 0 | 1:
            model = formula(dice, dice.randint(1, 4))
        case 2:
            model = dice.choice([nested(dice), soup(dice, SYMBOLS)])
        case 3:
            text = f"It is <<{dice.choice([formula(dice, 2), nested(dice), soup(dice, SYMBOLS)])}>>."
        case _:
            text = dice.choice(["{}", "${}$"]).format(soup(dice, PROSE))
    given = {"x": -1.5, "c": 2, "v": [1, 0.5], "M": [[1, 2], [0, -1]]}
    limit = f"limit({dice.choice(['sum(g)', 'grad(sum(g), x)'])}, x, {dice.choice(['0', '-inf'])})"
    find = dice.choice(["g", "grad(sum(g), x)", "grad(sum(g^2), M)", limit])
    return tomlkit.dumps(
        {"text": text, "given": given, "model": {"f": "2*x", "g": model}, "ask": [{"find": find}]}
    )


def outcome(source: str, dice: random.Random) -> str:
    try:
        result = exgen.solve(parse_question(source), answer=dice.choice(["decimal", "exact", "formula"]))
        for format in ("json", "md", dice.choice(["tex", "html", "pdf"])):
            result.files(format)
    except CheckFailed:
        return "withheld"
    except exgen.ExgenError as error:
        if "can't be typeset" in error.cause:  # the parsers should have refused it
            raise
        return "refused"
    return "solved"


class TooSlow(BaseException):
    """Not an Exception, which a library might swallow."""


def too_slow(*_: object) -> None:
    raise TooSlow


def main(seconds: int = 60, seed: int = 0) -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEGABYTES * 2**20,) * 2)
    faulthandler.enable()  # GMP aborts when it is refused memory
    signal.signal(signal.SIGPROF, too_slow)
    counts, slowest = Counter[str](), 0.0
    while time.process_time() < seconds:
        source = question(dice := random.Random(f"{seed} {counts.total()}"))
        start = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        try:
            counts[outcome(source, dice)] += 1
        except (Exception, TooSlow):
            print(
                f"input {counts.total()}:",
                source[:500],
                traceback.format_exc(-6),
                sep="\n",
                flush=True,
            )
            counts["FAULT"] += 1
        signal.setitimer(signal.ITIMER_PROF, 0)
        slowest = max(slowest, time.process_time() - start)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{counts.total():,} inputs: {dict(counts)}. The slowest took {slowest:.1f} s; the peak was {megabytes:.0f} MB."
    )
    sys.exit(bool(counts["FAULT"]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
