"""A question whose answer a test can work out from the printed paper alone."""

import re
from fractions import Fraction
from pathlib import Path

STEP = Path(__file__).with_name("format1").joinpath("step.toml").read_text(encoding="utf-8")
USE = '[[question]]\nuse = "step.toml"\n'
HALVED = ('"(z - y)^2"', '"(z - y)^2/2"')
MISTAKE = """
[mistakes.target-for-input]
says = "The target is taken for the input."
change = { "grad(z, w)" = "y + 3*w" }
credit = 0.25
"""
NUMBER = r"-?\d+(?:\.\d+)?"


def printed_givens(text):
    """Each question's w, x and y."""
    found = re.findall(rf"w = ({NUMBER})`.*?x = ({NUMBER})`.*?y = ({NUMBER})`", text)
    return [tuple(map(Fraction, numbers)) for numbers in found]


def gradient(w, x, y, halved=False):
    return (w * x - y) * x * (1 if halved else 2)


def marking_rows(key):
    """The marking sheet's line for each part, by its label."""
    return dict(re.findall(r"^\*\*(\d+[a-z]?)\*\* (.*)", key.partition("## Question")[0], re.MULTILINE))


def keyed_value(row):
    return Fraction(re.search(rf"(?:=|approx) ({NUMBER})`", row)[1])


def keyed_letters(row):
    return re.findall(r"\*\*([A-L])\*\*", row)


def printed_options(paper):
    """The value of each lettered option of a paper with one choice."""
    return {letter: Fraction(value) for letter, value in re.findall(rf"\b([A-D])\b\W*\$`({NUMBER})`", paper)}
