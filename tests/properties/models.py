"""Random questions, each with the same formulas written out for the oracle."""

import json
from dataclasses import dataclass, field

# Few values, so that kinks, ties and zeros are common.
VALUES = [-2, -1.5, -1, -0.5, -0.3, 0, 0, 0.1, 0.25, 0.5, 1, 1, 1.2, 2, 3]
CONSTANTS = ["1", "2", "3", "0.5", "0.1", "0"]
UNARY = [
    *["sigmoid({})", "tanh({})", "relu({})", "({})^2"] * 2,
    *["abs({})", "exp({})", "exp(-({}))", "-({})", "({})^3", "softplus({})", "max(0, {})", "min({}, 1)"],
    *["ln(1 + ({})^2)", "sqrt(1 + ({})^2)", "1/(2 + ({})^2)", "ln(cosh({}))", "({})/3", "1 - ({})", "2^({})"],
    *["log2(2 + abs({}))", "1/(1 + exp(-({})))", "1/2*({})^2", "(2 + ({})^2)^-1.5", "sinh({})", "ln({})"],
    *["log10(3 + ({})^2)", "floor({})", "sign({})"],
]
BINARY = [
    *["{} + {}", "{} - ({})", "({})*({})"] * 4,
    *["({})/({})", "({})/(1 + ({})^2)", "max({}, {})", "min({}, {})", "({} - ({}))^2", "({} > 0)*({})"],
    *[
        "({0} if {0} > 0 else 0.1*({1}))",
        "(({0})^2/2 if abs({0}) <= 1 else {1})",
        "({0} if {0} >= {1} else 1)",
    ],
]
BCE = "-(y*ln({0}) + (1 - y)*ln(1 - {0}))"


@dataclass
class Case:
    given: dict = field(default_factory=dict)
    model: dict = field(default_factory=dict)
    asks: list = field(default_factory=list)
    pin: dict = field(default_factory=dict)
    each: dict = field(default_factory=dict)
    times: int = 0
    unrolled: dict = field(default_factory=dict)
    kink: int = 0

    def __repr__(self):
        def table(name, items):
            return [name, *(f"{key} = {written(value)}" for key, value in items.items())] if items else []

        def written(value):
            return (
                f"{{ {', '.join(table('', value)[1:])} }}" if isinstance(value, dict) else json.dumps(value)
            )

        lines = table("[conventions]", {"relu_at_zero": 1} if self.kink else {})
        lines += table("[given]", self.given) + table("[pin]", self.pin) + table("[model]", self.model)
        lines += table("[repeat]", {"times": self.times} if self.times else {}) + table(
            "[repeat.each]", self.each
        )
        return "\n".join(lines + [line for ask in self.asks for line in table("[[ask]]", ask)]) + "\n"

    def formulas(self, ask):
        formulas = {key: str(value) for key, value in self.given.items()} | self.model | self.unrolled
        for key, value in (self.pin | ask.get("assume", {})).items():
            if key in self.given:
                formulas[key] = str(value)
            else:  # only sigmoids are pinned: move the logit to where it gives this value
                logit = self.model[key].removeprefix("sigmoid")
                formulas[key] = f"sigmoid({logit} - still{logit} + ln({value}/(1 - {value})))"
        return formulas


def _numbers(random, shape):
    return [_numbers(random, shape[1:]) for _ in range(shape[0])] if shape else random.choice(VALUES)


def _formula(random, names, depth):
    if not depth:
        return random.choice(names[-2:] if random.random() < 0.5 else names)
    inner = _formula(random, names, depth - 1)
    if random.random() < 0.45:
        return random.choice(UNARY).format(inner)
    other = (
        random.choice(CONSTANTS)
        if random.random() < 0.15
        else _formula(random, names, random.randrange(depth))
    )
    return random.choice(BINARY).format(*random.sample([inner, other], 2))


def _ask(random, find, kind):
    precision = random.choice([{}, {}, {"decimals": 2}, {"decimals": 6}, {"decimals": 0}, {"figures": 3}])
    # With no words of the author's, a part may not ask for a formula that its prompt or the model would print.
    words = {"text": "Derive its formula."} if kind == "formula" else {}
    return {"find": find, **words, **(precision if kind == "decimal" else {"answer": kind})}


def scalar_case(random, kind):
    case = Case(
        {key: random.choice(VALUES) for key in "wxb"[: random.randint(1, 3)]}, kink=int(random.random() < 0.2)
    )
    names = list(case.given)
    for key in ["z", "h", "g"][: random.randint(0, 3)]:
        case.model[key] = _formula(random, names, random.randint(1, 2))
        names.append(key)
    case.model["L"] = _formula(random, names, random.randint(1, 2))
    extra = {}
    if random.random() < 0.3:
        case.given["y"] = random.choice([0, 1, 0.9])
        case.model["y_hat"] = f"sigmoid({names[-1]})"
        del case.model["L"]
        case.model["L"] = random.choice([BCE, "(y - {0})^2", "-(1 - {0})^2*ln({0})"]).format("y_hat")
        value = {"y_hat": random.choice([0.02, 0.5, 0.8])}
        case.pin, extra = random.choice([({}, {}), (value, {}), ({}, {"assume": value})])
    elif random.random() < 0.1:
        extra = {"assume": {"w": random.choice(VALUES)}}
    by = random.choice(names)
    finds = ["L", "grad(L, w)", "grad(L, w)", f"grad(L, {by})", "w - 0.1*grad(L, w)"]
    if not (case.pin or extra):
        finds += [
            "at(L, w=0.5)",
            "at(grad(L, w), w=-1)",
            f"grad(grad(L, w), {random.choice('w' + names[0])})",
        ]
    case.asks = [
        _ask(random, find, kind) for find in dict.fromkeys(random.sample(finds, random.randint(1, 2)))
    ]
    case.asks[-1] |= extra
    return case


def repeat_case(random, kind):
    case = Case({key: random.choice(VALUES) for key in "wvx"}, times=random.randint(2, 3))
    if random.random() < 0.5:
        loss = _formula(random, ["x", "W"], random.randint(1, 2))
        loss += "" if "W" in loss else " + W^2"
        steps = {
            "L": loss,
            "v": "0.9*V + grad(K, W)",
            "w": random.choice(["W - 0.1*U", "W - U/sqrt(1 + U^2)"]),
        }
        finds = [f"w_{case.times}", f"L_{case.times}", "v_2"]
    else:
        steps = {"v": random.choice(UNARY[:8]).format("w*V + x")}
        finds = [f"v_{case.times}", f"grad(v_{case.times}, w)", f"grad(v_{case.times}, v)"]

    def fill(text, **names):
        return "".join(names.get(letter, letter) for letter in text)

    case.each = {key: fill(text, W="w", V="v", U="v", K="L") for key, text in steps.items()}
    for t in range(1, case.times + 1):
        before = f"_{t - 1}" if t > 1 else ""
        for key, text in steps.items():
            case.unrolled[f"{key}_{t}"] = fill(text, W=f"w{before}", V=f"v{before}", U=f"v_{t}", K=f"L_{t}")
    case.asks = [_ask(random, random.choice(finds), kind)]
    return case


def array_case(random, kind):
    case, shapes = Case(kink=int(random.random() < 0.2)), {}

    def given(*shape):
        """Sometimes one that is already in use: a shared weight, or a skip connection."""
        if (fitting := [key for key in shapes if shapes[key] == shape]) and random.random() < 0.4:
            return random.choice(fitting)
        key = next(key for key in ["tkdf", "xbgw", "WXKA"][len(shape)] + "BCDEFGH" if key not in shapes)
        case.given[key], shapes[key] = _numbers(random, shape), shape
        return key

    def layer(a, shape):
        n, k = shape[-1], random.randint(1, 3)
        options = [
            lambda: (random.choice(UNARY).format(a), shape),
            lambda: (random.choice(UNARY[:4]).format(a), shape),
            lambda: (random.choice(BINARY).format(*random.sample([a, given(*shape)], 2)), shape),
            lambda: (random.choice(BINARY[:3]).format(a, given(*shape[random.randint(1, 2) :])), shape),
            lambda: (f"softmax({a})", shape),
            lambda: (f"{a} @ {given(n, k)}", (*shape[:-1], k)),
            lambda: (f"{a} @ transpose({given(k, n)}) + {given(k)}", (*shape[:-1], k)),
            lambda: (f"{random.choice(['relu', 'tanh', ''])}({given(k, shape[0])} @ {a})", (k, *shape[1:])),
            lambda: (f"{a} - {random.choice(['mean', 'max'])}({a})", shape),
            lambda: (f"{a}*{a}[{', '.join(str(random.randint(1, side)) for side in shape)}]", shape),
        ]
        if min(shape) > 1:
            stride, padding = random.randint(1, 2), random.randint(0, 1)
            slid = tuple((side + 2 * padding - 2) // stride + 1 for side in shape)
            pool, pooled = (
                random.choice(["maxpool", "avgpool"]),
                tuple((side - 2) // stride + 1 for side in shape),
            )
            options += [
                lambda: (f"conv({a}, {given(*(2,) * len(shape))}, stride={stride}, padding={padding})", slid),
                lambda: (f"{pool}({a}, size=2, stride={stride})", pooled),
            ]
        if len(shape) == 1:
            options += [lambda: (f"outer({a}, {given(k)})", (n, k)), lambda: (f"[{a}[1], sum({a})]", (2,))]
        else:
            fold, axis = random.choice(["sum", "mean", "max", "min", "prod"]), random.randint(0, 1)
            options += [
                lambda: (f"{fold}({a}, axis={axis})", (shape[1 - axis],)),
                lambda: (f"{a} - {fold}({a}, axis={axis}, keepdims=1)", shape),
                lambda: (f"transpose({a})", shape[::-1]),
                lambda: (f"{a} @ transpose({a})", (shape[0], shape[0])),
                lambda: (f"{a}*{given(shape[0], 1)}", shape),
                lambda: (f"{a}[:, {n}]", shape[:1]),
                lambda: (f"{a}[1]", (n,)),
                lambda: (f"{a} @ {given(n)}", shape[:1]),
            ]
            options += [lambda: (f"flatten({a})", (shape[0] * n,))] * (shape[0] * n <= 6)
        return random.choice(options)()

    last = given(*random.choice([(2,), (3,), (4,), (2, 2), (2, 3), (3, 2), (3, 3), (1, 2)]))
    for key in ["z", "h", "o"][: random.randint(1, 3)]:
        case.model[key], shapes[key] = layer(last, shapes[last])
        last = key
    shape, by = shapes[last], random.choice(list(shapes))
    losses = [
        "sum({0})",
        "mean({0}^2)",
        "sum({0}^2)/2",
        "max({0})",
        "mean(abs({0} - 1))",
        "ln(sum(exp({0})))",
    ]
    if len(shape) == 1:
        case.given |= {"c": random.randint(1, shape[0]), "y": [1] + [0] * (shape[0] - 1)}
        losses += [
            "-ln(softmax({0})[c])",
            "-sum(y*ln(softmax({0})))",
            "{0} @ {0}",
            "sum(relu({0} - {0}[c] + 1))",
        ]
        losses += [f"mean({BCE.format('sigmoid({0})')})"]
    case.model["L"] = random.choice(losses).format(last) + random.choice(
        ["", "", f" + 0.1*sum({by}^2)" * bool(shapes[by])]
    )
    first = next(iter(shapes))
    finds = ["L", last, f"grad(L, {by})", f"grad(L, {first})", f"{by} - 0.5*grad(L, {by})"]
    finds += [f"grad(L, {first}[{', '.join(str(random.randint(1, side)) for side in shapes[first])}])"]
    finds += [f"grad({last}, {first})"] * (len(shape) == len(shapes[first]) == 1)
    case.asks = [
        _ask(random, find, kind) for find in dict.fromkeys(random.sample(finds, random.randint(1, 2)))
    ]
    return case


def matrix_case(random, kind):
    """Linear algebra, where a slip in a transpose or a power leaves the shapes right."""
    n = random.choice([2, 2, 2, 3, 3, 4] if kind == "decimal" else [2, 2, 3])
    case = Case({key: _numbers(random, (n, n) if key.isupper() else (n,)) for key in "ABxb"})
    matrices = [
        *["inv({})", "matpow({}, 2)", "matpow({}, 3)", "matpow({}, -2)", "inv(transpose({0}) @ {0} + B)"],
        *["transpose({})", "{} @ B", "B*{}", "B/(1 + {}^2)", "exp({}/3)", "sqrt(1 + {}^2)", "abs({})"],
        *["{} + b", "{}*b", "{} - outer(x, b)", "1 - tanh({})^2", "(x @ b)*{}", "matpow({}, 0) + A"],
    ]
    vectors = [
        "M @ x",
        "x @ M",
        "x @ M + b",
        "x @ M @ B",
        "(x @ M)*b",
        "(x @ M @ b)*x",
        "inv(M) @ b",
        "M[1] + b",
    ]
    losses = ["v @ v", "x @ M @ v/2 + b @ x", "sum(M^2) + v[1]", "(v @ b)/(norm(v)*norm(b))", "sum(tanh(v))"]
    case.model = {
        "M": random.choice(matrices).format("A"),
        "v": random.choice(vectors),
        "L": random.choice(losses),
    }
    finds = ["M", "v", "L", "grad(L, A)", "grad(L, A)", "grad(L, x)", "grad(v, x)", "grad(grad(L, x), x)"]
    case.asks = [_ask(random, random.choice(finds[: 8 if n == 2 else 6]), kind)]
    return case
