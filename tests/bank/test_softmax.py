import numpy as np

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
special = library("scipy.special")
stats = library("scipy.stats")
F = torch.nn.functional
oracles = Oracles()


@oracles.of("softmax-gradient")
def softmax_gradient(case):
    z, y = case.tensors("z y")
    loss = F.cross_entropy(z, y.argmax())
    return {"p": z.softmax(0), "L": loss, "grad(L, z)": grad(loss, z)}


@oracles.of("softmax-by-hand", follows=["first_class"])
def softmax_by_hand(case):
    z = case.tensor("k").log()
    return [z.softmax(0), F.cross_entropy(z, torch.tensor(case.index("c")))]


@oracles.of("softmax-shift-scale")
def softmax_shift_scale(case):
    z, a, s = case.arrays("z a s")
    return [special.softmax(z), special.softmax(a * z + s)]


@oracles.of("softmax-temperature")
def softmax_temperature(case):
    z, temperature = case.arrays("z T")
    return [z / temperature, special.softmax(z / temperature)]


@oracles.of("softmax-jacobian", follows=["first_class"])
def softmax_jacobian(case):
    jacobian = torch.autograd.functional.jacobian(lambda z: z.softmax(0), case.tensor("p").log())
    return [jacobian[0, 0], jacobian[0, 1], jacobian]


@oracles.of("softmax-batch")
def softmax_batch(case):
    logits, labels = case.tensors("Z Y")
    return [logits.softmax(1), F.cross_entropy(logits, labels.argmax(1))]


@oracles.of("log-sum-exp", follows=["first_class"])
def log_sum_exp(case):
    return [special.logsumexp(case["z"]), -special.log_softmax(case["z"])[case.index("c")]]


@oracles.of("kl-divergence", follows=["logarithm"])
def kl_divergence(case):
    y, p = case.tensors("y p")
    base = 2 if case.conventions["logarithm"] == "log2" else np.e
    return [
        F.cross_entropy(p.log(), y) / np.log(base),
        stats.entropy(case["y"], base=base),
        stats.entropy(case["y"], case["p"], base=base),
    ]


@oracles.of("label-smoothing")
def label_smoothing(case):
    z = case.tensor("p").log()
    loss = F.cross_entropy(z, case.tensor("y").argmax(), label_smoothing=case["epsilon"])
    # PyTorch never forms the target, but it is what the gradient leaves of the probabilities.
    return [z.softmax(0) - grad(loss, z), loss, grad(loss, z)]


test_answers = oracles.test()
