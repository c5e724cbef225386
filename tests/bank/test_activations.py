"""The questions on activations against PyTorch's functions and autograd."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
F = torch.nn.functional
oracles = Oracles()


def through(case, function):
    z, g = case.tensors("z g")
    a = function(z)
    return [a, grad(a, z), grad(g * a, z)]


@oracles.of("sigmoid-slope")
def sigmoid_slope(case):
    return through(case, torch.sigmoid)


@oracles.of("tanh-slope")
def tanh_slope(case):
    return through(case, torch.tanh)


@oracles.of("slope-from-output")
def slope_from_output(case):
    a, h, v, w = case.tensors("a h v w")
    z, u = torch.logit(a), torch.atanh(h)
    loss = v * torch.sigmoid(z) + w * torch.tanh(u)
    return [grad(loss, z), grad(loss, u)]


@oracles.of("leaky-relu", follows=["relu_at_zero"])
def leaky_relu(case):
    a, _, delta_a = through(case, torch.relu)
    h, _, delta_h = through(case, lambda z: F.leaky_relu(z, case["alpha"]))
    if case["z"] == 0 and case.conventions["relu_at_zero"] == "1":  # PyTorch takes the slope on the left
        delta_a = delta_h = case["g"]
    return [[a, h], delta_a, delta_h]


@oracles.of("silu-slope")
def silu_slope(case):
    z = case.tensor("z")
    slope = grad(F.silu(z), z)
    return [slope, F.silu(z), slope]


@oracles.of("gradient-over-depth")
def gradient_over_depth(case):
    """A real chain, with the bias that keeps every output at a."""
    a, w, g = case.tensors("a w g")
    bias = (torch.logit(a) - w * a).detach()
    outputs = [a]
    for _ in range(int(case["n"])):
        outputs.append(torch.sigmoid(w * outputs[-1] + bias))
    return [grad(outputs[1], a), grad(g * outputs[-1], a)]


test_answers = oracles.test()
