"""Steps come from torch.optim.SGD, and stability limits from the eigenvalues of autograd's Hessian."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
oracles = Oracles()


def descend(weight, eta, losses):
    """The weight after each step, with one loss function a step."""
    weight = weight.detach().clone().requires_grad_()
    optimiser = torch.optim.SGD([weight], lr=eta)
    path = []
    for loss in losses:
        optimiser.zero_grad()
        loss(weight).backward()
        optimiser.step()
        path.append(weight.detach().clone())
    return path


def stability_limit(loss, weight):
    hessian = torch.atleast_2d(torch.autograd.functional.hessian(loss, weight))
    return 2 / torch.linalg.eigvalsh(hessian).max()


@oracles.of("descent-step")
def descent_step(case):
    a, b, c, w = case.tensors("a b c w")

    def loss(w):
        return (a * w + b) * w + c

    [new] = descend(w, case["eta"], [loss])
    return [grad(loss(w), w), new, loss(new)]


@oracles.of("learning-rate-regimes")
def learning_rate_regimes(case):
    curvature, c, w = case.tensors("lambda c w")

    def loss(w):
        return curvature * torch.nn.functional.mse_loss(w, c) / 2

    first, _, third = descend(w, case["eta"], [loss] * 3)
    [from_one_away] = descend(c + 1, case["eta"], [loss])
    return [first, third, from_one_away - c, stability_limit(loss, w)]


@oracles.of("narrow-valley")
def narrow_valley(case):
    curvatures = torch.diag(torch.stack(case.tensors("a b")))
    w = torch.stack(case.tensors("u v"))

    def loss(w):
        return w @ curvatures @ w / 2

    return [*descend(w, case["eta"], [loss] * 2), stability_limit(loss, w)]


@oracles.of("batch-or-stochastic", follows=["squared_error"])
def batch_or_stochastic(case):
    w, x, y = case.tensors("w x y")

    def loss_on(rows):
        return lambda w: case.squared_error(w * x[rows], y[rows])

    [batch] = descend(w, case["eta"], [loss_on([0, 1])])
    return [batch, descend(w, case["eta"], [loss_on([0]), loss_on([1])])[-1]]


@oracles.of("stationary-points")
def stationary_points(case):
    a, b, w = case.tensors("a b w")

    def loss(w):
        return ((w + a) * w + b) * w

    slope = grad(loss(w), w)
    return [slope, *descend(w, case["eta"], [loss]), grad(slope, w)]


test_answers = oracles.test()
