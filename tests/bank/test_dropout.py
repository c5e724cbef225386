"""PyTorch's own dropout does the masking and scaling: it is rerun until it draws the question's mask."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
stats = library("scipy.stats")
oracles = Oracles()


def drop_probability(case):
    return case["p"] if case.conventions["dropout"] == "drop" else 1 - case["p"]


def factors(case, mask):
    """What PyTorch multiplies each activation by, in a pass with this mask."""
    torch.manual_seed(0)
    passes = torch.nn.functional.dropout(torch.ones(5000, len(mask)).double(), drop_probability(case))
    return passes[((passes != 0) == torch.tensor(mask)).all(dim=1)][0]


@oracles.of("dropout-forward", follows=["dropout"])
def dropout_forward(case):
    h, w = case.tensors("h w")
    trained = h * factors(case, case["m"])
    tested = torch.nn.functional.dropout(h, drop_probability(case), training=False)
    return [trained, w @ trained, w @ tested]


@oracles.of("dropout-backward", follows=["dropout", "squared_error"])
def dropout_backward(case):
    h, w, y = case.tensors("h w y")
    output = w @ (h * factors(case, case["m"]))
    loss = case.squared_error(output, y)
    return [output, grad(loss, w), grad(loss, h)]


@oracles.of("dropout-noise", follows=["dropout"])
def dropout_noise(case):
    kept = case["h"] * factors(case, [1]).item()
    mean, variance = stats.bernoulli.stats(1 - drop_probability(case))
    return {"a": kept, "mu": kept * mean, "V": kept**2 * variance}


test_answers = oracles.test()
