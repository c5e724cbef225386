"""Each question takes SymPy symbols and returns (expressions to evaluate, expressions to typeset)."""

import sympy as sp

QUESTIONS = []


def question(**ranges):
    """Register a question; each range is (low, high, divisor)."""
    return lambda build: QUESTIONS.append((build, ranges))


def sigmoid(z):
    return 1 / (1 + sp.exp(-z))


@question(
    y1=(1, 9, 1),
    y2=(1, 9, 1),
    y3=(1, 9, 1),
    y4=(1, 9, 1),
    p1=(10, 90, 10),
    p2=(10, 90, 10),
    p3=(10, 90, 10),
    p4=(10, 90, 10),
)
def q01_mse(y1, y2, y3, y4, p1, p2, p3, p4):
    e = [p1 - y1, p2 - y2, p3 - y3, p4 - y4]
    L = sum(r**2 for r in e) / 4
    g = L.diff(p1)
    return dict(e1=e[0], e2=e[1], e3=e[2], e4=e[3], sse=4 * L, ans=L, g=g), dict(g=g)


@question(p=(5, 950, 1000))
def q02_bce1(p):
    L = -sp.log(p)
    g = L.diff(p)
    return dict(lp=-L, ans=L, g=g), dict(L=L, g=g)


@question(p=(5, 950, 1000))
def q03_bce0(p):
    L = -sp.log(1 - p)
    g = L.diff(p)
    return dict(u=1 - p, ans=L, g=g), dict(L=L, g=g)


@question(z1=(-20, 30, 10), z2=(-20, 30, 10), z3=(-20, 30, 10))
def q04_softmax(z1, z2, z3):
    e = [sp.exp(z) for z in (z1, z2, z3)]
    p = e[0] / sum(e)
    L = -sp.log(p)
    g = L.diff(z1)
    return dict(e1=e[0], e2=e[1], e3=e[2], tot=sum(e), p=p, ans=L, g=g), dict(p=p, g=g)


@question(y1=(20, 60, 1), y2=(20, 60, 1), y3=(20, 60, 1), p1=(20, 60, 1), p2=(20, 60, 1), p3=(20, 60, 1))
def q05_rmse(y1, y2, y3, p1, p2, p3):
    e = [p1 - y1, p2 - y2, p3 - y3]
    mse = sum(r**2 for r in e) / 3
    return dict(e1=e[0], e2=e[1], e3=e[2], sse=3 * mse, mse=mse, ans=sp.sqrt(mse)), dict(mse=mse)


@question(z=(-400, -50, 100))
def q06_ratio(z):
    p = sigmoid(z)
    gb, gm = (-sp.log(p)).diff(z), ((p - 1) ** 2).diff(z)
    return dict(p=p, ds=p.diff(z), gb=gb, gm=gm, ans=gb / gm), dict(ds=p.diff(z), gb=gb, gm=gm)


@question(w=(-15, 15, 10), b=(-10, 10, 10), x=(5, 30, 10), y=(0, 1, 1), eta=(1, 5, 10))
def q07_logreg(w, b, x, y, eta):
    z = w * x + b
    p = sigmoid(z)
    L = -(y * sp.log(p) + (1 - y) * sp.log(1 - p))
    g = L.diff(w)
    return dict(z=z, p=p, dz=L.diff(b), g=g, ans=w - eta * g), dict(z=z, g=g)


@question(
    x1=(5, 20, 10),
    x2=(5, 20, 10),
    w11=(-9, 9, 10),
    w12=(-9, 9, 10),
    w21=(-9, 9, 10),
    w22=(-9, 9, 10),
    v1=(3, 15, 10),
    v2=(-15, 15, 10),
    y=(0, 1, 1),
)
def q08_backprop(x1, x2, w11, w12, w21, w22, v1, v2, y):
    a1, a2 = w11 * x1 + w12 * x2, w21 * x1 + w22 * x2
    h1, h2 = sigmoid(a1), sigmoid(a2)
    z = v1 * h1 + v2 * h2
    A, Z = sp.symbols("a_1 z")
    dLdZ = (-(y * sp.log(sigmoid(Z)) + (1 - y) * sp.log(1 - sigmoid(Z)))).diff(Z)
    dZdA = (v1 * sigmoid(A)).diff(A)
    dz = dLdZ.subs(Z, z)
    da = dz * dZdA.subs(A, a1)
    return (
        dict(a1=a1, a2=a2, h1=h1, h2=h2, z=z, p=sigmoid(z), dz=dz, da=da, ans=da * a1.diff(w11)),
        dict(dz=dLdZ, loc=dZdA),
    )


@question(z=(100, 300, 100))
def q09_choice_sigmoid(z):
    p = sigmoid(z)
    g = p.diff(z)
    return dict(e=sp.exp(-z), p=p, ans=g, d1=p, d2=1 - p, d3=-g), dict(g=g)


@question(w=(11, 30, 10), x=(3, 5, 1), y=(1, 3, 1), eta=(1, 9, 100))
def q10_choice_step(w, x, y, eta):
    e = w * x - y
    g = (e**2).diff(w)
    return dict(e=e, g=g, ans=w - eta * g, d1=w + eta * g, d2=w - eta * g / 2, d3=w - g), dict(g=g)
