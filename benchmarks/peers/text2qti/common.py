"""Helpers for the code blocks of quiz.txt."""

import os
from math import exp, log, sqrt
from random import randint, seed


def variants(question):
    seed(question)
    return range(1, int(os.environ["N"]) + 1)


def f(x):
    return f"{round(x, 4):g}"


def fp(x):
    return f"({f(x)})" if x < 0 else f(x)


def numeric(x):
    return f"{x:.4f} +- 0.005"
