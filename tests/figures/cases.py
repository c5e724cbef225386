"""Figures that a course would set."""

from math import exp, inf, log, nan

from exgen.figures.graph import Vertex, graph
from exgen.figures.network import Layer, network
from exgen.figures.plot import Curve, Mark, Panel, plot


def sampled(label, function, low, high, count=200):
    def value(x):
        try:
            return function(x)
        except ZeroDivisionError:
            return inf
        except ValueError:
            return nan

    xs = [low + (high - low) * i / count for i in range(count + 1)]
    return Curve(label, [(x, value(x)) for x in xs])


def losses():
    bowl = [Mark(rf"\text{{{name}}}", e, e * e) for name, e in zip("ABC", (0.5, -1, 0), strict=True)]
    cases = zip("EFGHIKL", (0.9, 0.1, 0.5, 0.8, 0.659, 0.02, 0.1), strict=True)
    cliff = [Mark(rf"\text{{{name}}}", p, -log(p)) for name, p in cases]
    return [
        Panel(
            r"e = y - \hat{y}", "e^2", [sampled("", lambda e: e * e, -2, 2)], bowl, r"\text{Squared error}"
        ),
        Panel("p", r"-\ln p", [sampled("", lambda p: -log(p), 0, 1)], cliff, r"\text{Cross-entropy}"),
    ]


def tangents(y):
    curves = [
        sampled(r"\text{BCE}", lambda p: -log(p if y else 1 - p), 0, 1),
        sampled(r"\text{MSE}", lambda p: (p - y) ** 2, 0, 1),
    ]
    marks = [Mark(r"\text{slope } 10", 0.9, 2.3026, 10), Mark(r"\text{slope } 1.8", 0.9, 0.81, 1.8)]
    return Panel(r"\hat{y}", r"\text{loss}", curves, () if y else marks, f"y = {y}")


def awkward():
    activations = [
        sampled(r"\text{step}", lambda z: float(z > 0), -3, 3),
        sampled(r"\text{ReLU}", lambda z: max(z, 0), -3, 3),
        sampled(r"\sigma(z)", lambda z: 1 / (1 + exp(-z)), -3, 3),
        sampled(r"\tanh z", lambda z: 2 / (1 + exp(-2 * z)) - 1, -3, 3),
    ]
    return [
        Panel("z", "a", activations),
        Panel("p", r"\frac{1}{p}", [sampled("1/p", lambda p: 1 / p, -1, 1, 199)]),
        Panel("z", r"\frac{\partial L}{\partial z}", [sampled("", lambda z: 1e-5 * exp(-z * z), -20, 20)]),
    ]


def model(*lines):
    """Vertices from (label, formula, input, …); inputs that are not defined become givens."""
    vertices = {}
    for label, formula, *inputs in lines:
        for name in inputs:
            vertices.setdefault(name, Vertex(name, name, (), "", "-1.5", "0.1848"))
        vertices[label] = Vertex(label, label, tuple(inputs), formula, "0.07586", "-0.92414")
    return list(vertices.values())


def logistic():
    return model(
        ("z", "wx + b", "w", "x", "b"),
        (r"\hat{y}", r"\sigma(z)", "z"),
        ("L", r"\operatorname{BCE}(y, \hat{y})", r"\hat{y}", "y"),
    )


def two_layers(outputs):
    def unit(name, weight, i, source, bias):
        a, b = f"{weight}_{{{i}1}}", f"{weight}_{{{i}2}}"
        formula = f"{a} {source}_1 + {b} {source}_2 + {bias}_{i}"
        return f"{name}_{i}", formula, a, f"{source}_1", b, f"{source}_2", f"{bias}_{i}"

    units = range(1, outputs + 1)
    return model(
        *(unit("z", "w", i, "x", "b") for i in (1, 2)),
        *((f"h_{i}", rf"\sigma(z_{i})", f"z_{i}") for i in (1, 2)),
        *(unit("o", "v", i, "h", "c") for i in units),
        ("L", r"\frac{1}{2} \sum_i (o_i - y_i)^2", *(f"{name}_{i}" for i in units for name in "oy")),
    )


def residual():
    return model(
        ("z", "W_1 x + b_1", "W_1", "x", "b_1"),
        ("h", r"\operatorname{ReLU}(z)", "z"),
        ("u", "W_2 h", "W_2", "h"),
        ("s", "u + x", "u", "x"),
        ("p", r"\operatorname{softmax}(s)", "s"),
        ("L", r"-\ln p_y", "p", "y"),
    )


def recurrent(steps):
    lines = []
    for t in range(1, steps + 1):
        lines.append((f"a_{t}", f"w h_{t - 1} + u x_{t}", "w", f"h_{t - 1}", "u", f"x_{t}"))
        lines.append((f"h_{t}", rf"\tanh a_{t}", f"a_{t}"))
    return model(*lines, ("L", f"(h_{steps} - y)^2", f"h_{steps}", "y"))


def layers(*sizes, number="-0.25"):
    names = ["x", *"hgkmnq"[: len(sizes) - 2], r"\hat{y}"]
    titles = ["input", *["hidden"] * (len(sizes) - 2), "output"]
    return [
        Layer(
            tuple(f"{names[k]}_{{{i + 1}}}" for i in range(size)),
            rf"\text{{{titles[k]}}}",
            ((number,) * sizes[k - 1],) * size if k else (),
            (number,) * size if k else (),
        )
        for k, size in enumerate(sizes)
    ]


NETWORKS = [(2, 2, 1), (2, 2, 2), (2, 3, 2), (3, 3, 2)]
GALLERY = {
    "losses": lambda: plot(losses()),
    "tangents": lambda: plot([tangents(0), tangents(1)]),
    "one panel": lambda: plot([tangents(0)]),
    "awkward": lambda: plot(awkward()),
    "logistic": lambda: graph(logistic()),
    "logistic blank": lambda: graph(logistic(), blank=True),
    "residual": lambda: graph(residual()),
    "recurrent": lambda: graph(recurrent(3)),
    "graph 2-2-1": lambda: graph(two_layers(1)),
    "graph 2-2-2 blank": lambda: graph(two_layers(2), blank=True),
    **{f"network {s}": lambda s=s: network(layers(*s)) for s in [*NETWORKS, (4, 8, 8, 3)]},
}
