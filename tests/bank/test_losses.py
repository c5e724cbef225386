from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
metrics = library("sklearn.metrics")
F = torch.nn.functional
oracles = Oracles()


@oracles.of("squared-error", follows=["squared_error"])
def squared_error(case):
    y, y_hat = case.tensors("y y_hat")
    return [y - y_hat, case.squared_error(y_hat, y)]


@oracles.of("mse-batch", follows=["squared_error"])
def mse_batch(case):
    y, y_hat = case.tensors("y y_hat")
    return [case.squared_error(y_hat, y), y.mean() - y_hat.mean()]


@oracles.of("forecast-rmse")
def forecast_rmse(case):
    data = case.arrays("y y_hat")
    return [metrics.mean_squared_error(*data), metrics.root_mean_squared_error(*data)]


@oracles.of("binary-cross-entropy")
def binary_cross_entropy(case):
    return [F.binary_cross_entropy(*case.tensors("y_hat y"))]


@oracles.of("bce-batch")
def bce_batch(case):
    return [metrics.log_loss(*case.arrays("y y_hat"))]


@oracles.of("softmax-loss", follows=["first_class"])
def softmax_loss(case):
    z = case.tensor("z")
    return {
        "S": z.logsumexp(0).exp(),
        "p": z.softmax(0),
        "L": F.cross_entropy(z, torch.tensor(case.index("c"))),
    }


@oracles.of("saturated-sigmoid")
def saturated_sigmoid(case):
    z, y = case.tensor("y_hat").logit(), case.tensor("y")
    bce, mse = grad(F.binary_cross_entropy_with_logits(z, y), z), grad(F.mse_loss(z.sigmoid(), y), z)
    return [bce, grad(z.sigmoid(), z), mse, bce / mse]


@oracles.of("misclassification-penalty")
def misclassification_penalty(case):
    x, y, output = case.tensors("x y y_hat")
    w = output.logit() / x
    z = w * x
    y_hat = z.sigmoid()
    losses = [F.mse_loss(y_hat, y), F.binary_cross_entropy(y_hat, y)]
    return [losses, *([grad(loss, by) for loss in losses] for by in (y_hat, z, w))]


test_answers = oracles.test()
