from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
metrics = library("sklearn.metrics")
F = torch.nn.functional
oracles = Oracles()


@oracles.of("mae-mse-outlier")
def mae_mse_outlier(case):
    data = case.arrays("y y_hat")
    return [metrics.mean_absolute_error(*data), metrics.mean_squared_error(*data)]


@oracles.of("huber-loss")
def huber_loss(case):
    y_hat, y = case.tensors("y_hat y")
    loss = F.huber_loss(y_hat, y, delta=case["delta"])
    return [loss, grad(loss, y_hat)]


@oracles.of("log-cosh-loss")
def log_cosh_loss(case):
    y_hat, y = case.tensors("y_hat y")
    residual = y - y_hat
    loss = torch.logaddexp(residual, -residual) - torch.log(torch.tensor(2.0).double())
    return [loss, grad(loss, residual), grad(loss, y_hat)]


@oracles.of("pinball-loss")
def pinball_loss(case):
    def loss(y_hat):
        return metrics.mean_pinball_loss([case["y"]], [y_hat], alpha=case["tau"])

    # The miss is at least 1, so this difference stays on one straight branch.
    return [loss(case["y_hat"]), loss(case["y_hat"] + 0.5) - loss(case["y_hat"] - 0.5)]


@oracles.of("hinge-loss", follows=["labels", "relu_at_zero"])
def hinge_loss(case):
    w, b, x = case.tensors("w b x")
    sign = 1.0 if case["y"] > 0 else -1.0
    score = F.linear(x, w) + b
    # At the kink, PyTorch's relu has slope 0 and its clamp has slope 1.
    shortfall = 1 - sign * score
    loss = shortfall.relu() if case.conventions["relu_at_zero"] == "0" else shortfall.clamp(min=0)
    mirrored = metrics.hinge_loss([sign, -sign], [score.item(), -score.item()])
    return [sign * score, mirrored, grad(loss, w)]


@oracles.of("multiclass-hinge", follows=["hinge", "first_class"])
def multiclass_hinge(case):
    scores, true = case.tensor("s"), case.index("c")
    violations = F.margin_ranking_loss(scores[true].expand(4), scores, torch.ones(4), 1, reduction="none")
    mean = F.multi_margin_loss(scores, torch.tensor(true))
    largest = metrics.hinge_loss([true], [case["s"]], labels=range(4))
    loss = {"sum": 4 * mean, "mean": mean, "max": largest}[case.conventions["hinge"]]
    return [violations.index_fill(0, torch.tensor(true), 0), loss]


@oracles.of("focal-loss")
def focal_loss(case):
    p = case.tensor("p")
    factor = (1 - p).pow(case["gamma"])
    loss = factor * F.binary_cross_entropy(p, torch.ones_like(p))
    return {"f": factor, "L": loss, "grad(L, p)": grad(loss, p)}


@oracles.of("linear-regression-step", follows=["squared_error"])
def linear_regression_step(case):
    w, b, x, y = case.tensors("w b x y")
    loss = case.squared_error(w * x + b, y)
    loss.backward()
    torch.optim.SGD([w, b], lr=case["eta"]).step()
    return [loss, w.grad, b.grad, [w, b]]


test_answers = oracles.test()
