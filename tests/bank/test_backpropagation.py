"""The backpropagation questions against PyTorch's autograd."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
F = torch.nn.functional
oracles = Oracles()
RELU = ["squared_error", "relu_at_zero"]


def relu(case, z):
    return torch.relu(z) if case.conventions["relu_at_zero"] == "0" else torch.where(z >= 0, z, 0)


def dense(case, x, weights, bias):
    return F.linear(x, weights.T if case.conventions["vectors"] == "rows" else weights, bias)


def descended(loss, parameters, rate):
    """Copies of the parameters after one step of PyTorch's own optimiser."""
    copies = [parameter.detach().clone() for parameter in parameters]
    for copy, parameter in zip(copies, parameters, strict=True):
        copy.grad = grad(loss, parameter).detach()
    torch.optim.SGD(copies, lr=rate).step()
    return copies


@oracles.of("backprop-neuron", follows=RELU)
def neuron(case):
    w, x, b, y = case.tensors("w x b y")
    loss = case.squared_error(relu(case, w * x + b), y)
    return [loss, grad(loss, b), grad(loss, w)]


@oracles.of("backprop-gates")
def gates(case):
    a, b, c, d = case.tensors("a b c d")
    f = (a + b) * torch.maximum(c, d)
    return [f, [grad(f, a), grad(f, b)], [grad(f, c), grad(f, d)]]


@oracles.of("backprop-derive", follows=["squared_error"])
def derive(case):
    x, v, y, h = case.tensors("x v y h")
    w = (torch.atanh(h) / x).detach().requires_grad_()
    z = w * x
    hidden = torch.tanh(z)
    loss = case.squared_error(v * hidden, y)
    return [grad(loss, by) for by in (hidden, z, w)]


@oracles.of("backprop-fan-out")
def fan_out(case):
    w, x, a, b = case.tensors("w x a b")
    h = w * x
    f = a * h + (h - b) ** 2
    return [f, grad(f, h), grad(f, w)]


@oracles.of("backprop-shared-weight", follows=RELU)
def shared_weight(case):
    w, x, b, y = case.tensors("w x b y")
    z = w * x + b
    y_hat = w * relu(case, z)
    loss = case.squared_error(y_hat, y)
    return [y_hat, grad(loss, z), grad(loss, w)]


@oracles.of("backprop-residual", follows=RELU)
def residual(case):
    h, w, v, y = case.tensors("h w v y")
    output = h + v * relu(case, w * h)
    loss = case.squared_error(output, y)
    return [output, grad(loss, w), grad(loss, h)]


@oracles.of("backprop-update-order", follows=["squared_error"])
def update_order(case):
    w, v, x, y = case.tensors("w v x y")
    v_new, w_new = descended(case.squared_error(v * w * x, y), [v, w], case["eta"])
    return [v_new, w_new, v_new * w_new * x]


@oracles.of("backprop-relu-network", follows=[*RELU, "vectors"])
def relu_network(case):
    x, weights, b, v, y = case.tensors("x W b v y")
    z = dense(case, x, weights, b)
    y_hat = torch.dot(v, relu(case, z))
    loss = case.squared_error(y_hat, y)
    return [y_hat, grad(loss, v), grad(loss, z), grad(loss, weights)]


@oracles.of("backprop-221", follows=["labels", "vectors"])
def two_two_one(case):
    x, weights, b, v, c, y = case.tensors("x W b v c y")
    z = dense(case, x, weights, b)
    logit = torch.dot(v, torch.sigmoid(z)) + c
    loss = F.binary_cross_entropy_with_logits(logit, (y > 0).double())
    gradients = [grad(loss, by) for by in (logit, v, z, weights)]
    return [torch.sigmoid(logit), loss, *gradients, *descended(loss, [weights], case["eta"])]


@oracles.of("backprop-222", follows=["squared_error", "vectors"])
def two_two_two(case):
    x, first, b, second, c, y = case.tensors("x W b V c y")
    h = torch.sigmoid(dense(case, x, first, b))
    y_hat = torch.sigmoid(dense(case, h, second, c))
    loss = case.squared_error(y_hat, y)
    [updated] = descended(loss, [second], case["eta"])
    return [y_hat, loss, grad(loss, second), updated, grad(loss, h), grad(loss, first)]


@oracles.of("backprop-linear-layer")
def linear_layer(case):
    x, weights, b, y = case.tensors("X W b Y")
    z = F.linear(x, weights.T, b)
    loss = F.mse_loss(z, y, reduction="sum") / 2
    return [grad(loss, by) for by in (z, weights, weights, b, x)]


test_answers = oracles.test()
