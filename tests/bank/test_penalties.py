"""L2 steps come from PyTorch's weight decay, and resting points from scikit-learn's Ridge and Lasso."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
linear_model = library("sklearn.linear_model")
oracles = Oracles()


def decay(case):
    """PyTorch's weight_decay, which stands for a penalty of half that times the squared norm."""
    option = case.conventions["l2_penalty"]
    if option == "half-mean":
        return case["lambda"] / case["n"]
    return case["lambda"] * (2 if option == "plain" else 1)


def stepped(weight, gradient, eta, weight_decay=0, steps=1):
    weight = torch.tensor(weight, requires_grad=True)
    optimiser = torch.optim.SGD([weight], lr=eta, weight_decay=weight_decay)
    for _ in range(steps):
        weight.grad = torch.full_like(weight, gradient)
        optimiser.step()
    return weight.item()


@oracles.of("l2-penalty-step", follows=["l2_penalty"])
def l2_penalty_step(case):
    w, b, g_w, g_b, eta = case.arrays("w b g_w g_b eta")
    return [w - stepped(w, 0, 1, decay(case)), stepped(w, g_w, eta, decay(case)), stepped(b, g_b, eta)]


@oracles.of("l1-penalty-step")
def l1_penalty_step(case):
    w, strength, g = case.tensors("w lambda g")
    penalty = strength * torch.linalg.vector_norm(w, 1)
    return [penalty, grad(penalty, w), stepped(case["w"], grad(g * w + penalty, w).item(), case["eta"])]


@oracles.of("penalised-regression", follows=["l2_penalty", "squared_error"])
def penalised_regression(case):
    w, b, x, y = case.tensors("w b x y")
    objective = case.squared_error(torch.dot(w, x) + b, y) + decay(case) / 2 * torch.dot(w, w)
    return [objective, grad(objective, w), grad(objective, b)]


@oracles.of("weight-decay", follows=["l2_penalty"])
def weight_decay(case):
    w, eta = case.arrays("w eta")
    return [stepped(start, 0, eta, decay(case), steps) for start, steps in [(w, 2), (w / w, 1), (w, 4)]]


@oracles.of("ridge-and-lasso", follows=["l2_penalty"])
def ridge_and_lasso(case):
    models = [
        linear_model.Ridge(decay(case), fit_intercept=False),
        linear_model.Lasso(case["lambda"], fit_intercept=False),
    ]
    return [model.fit([[1.0]], [case["c"]]).coef_[0] for model in models]


test_answers = oracles.test()
