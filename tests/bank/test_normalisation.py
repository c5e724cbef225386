"""Against PyTorch's batch_norm and layer_norm."""

from tests.oracles.libraries import Oracles, library

torch = library("torch")
functional = library("torch.nn.functional")
oracles = Oracles()

TINY = 1e-30  # PyTorch refuses an epsilon of zero


@oracles.of("batch-norm")
def batch_norm(case):
    x, gamma, beta = case.tensors("x gamma beta")

    def normalised(*affine):
        return functional.batch_norm(x[:, None], None, None, *affine, training=True, eps=case["eps"] or TINY)

    return [x.mean(), x.var(correction=0), normalised()[:, 0], normalised(gamma[None], beta[None])[:, 0]]


@oracles.of("layer-or-batch-norm")
def layer_or_batch_norm(case):
    batch = case.tensor("X")
    return [
        functional.layer_norm(batch, [3], eps=TINY)[0, 0],
        functional.batch_norm(batch, None, None, training=True, eps=TINY)[0, 0],
    ]


@oracles.of("batch-norm-inference")
def batch_norm_inference(case):
    layer = torch.nn.BatchNorm1d(1, eps=TINY, momentum=case["alpha"]).double().requires_grad_(False)
    for stored, name in zip(
        (layer.running_mean, layer.running_var, layer.weight, layer.bias),
        ("m", "v", "gamma", "beta"),
        strict=True,
    ):
        stored.fill_(case[name])
    # PyTorch tracks the variance that divides by n - 1, which for these three values is v_B.
    layer(torch.tensor([[-1], [0], [1]]).double() * case["v_B"] ** 0.5 + case["mu_B"])
    output = layer.eval()(torch.tensor([[case["x"]]]))
    return [torch.cat([layer.running_mean, layer.running_var]), output[0, 0]]


test_answers = oracles.test()
