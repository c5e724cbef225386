"""The questions on shapes against real PyTorch layers: built, run and counted."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
nn, F = torch.nn, torch.nn.functional
oracles = Oracles()


def sizes(case, names):
    return map(int, case.arrays(names))


def count(*layers):
    return sum(parameter.numel() for layer in layers for parameter in layer.parameters())


@oracles.of("mlp-parameters")
def mlp(case):
    d, h, k = sizes(case, "d h k")
    bias = case.cell != "no-bias"
    hidden, output = nn.Linear(d, h, bias), nn.Linear(h, k, bias)
    return [count(hidden), count(hidden, output)]


@oracles.of("layer-shapes", follows=["vectors"])
def layer_shapes(case):
    d, m, n = sizes(case, "d m n")
    layer = nn.Linear(d, m)
    z = layer(torch.ones(n, d))
    gradient = grad(z.sum(), layer.weight)
    # PyTorch keeps its examples in rows, but its weights as they would stand for columns.
    z, gradient = (z, gradient.T) if case.conventions["vectors"] == "rows" else (z.T, gradient)
    return [list(z.shape), list(gradient.shape), count(layer)]


@oracles.of("conv-output-size")
def conv_output_size(case):
    side, kernel, stride, padding, filters = sizes(case, "N K S P F")
    maps = nn.Conv2d(1, filters, kernel, stride, padding)(torch.ones(1, side, side))
    return [maps.shape[-1], maps.numel()]


@oracles.of("conv-parameters")
def conv_parameters(case):
    side, channels, kernel, filters = sizes(case, "N C K F")
    layer = nn.Conv2d(channels, filters, kernel, padding="same")
    return [count(layer), layer(torch.ones(channels, side, side)).numel()]


@oracles.of("cnn-stack")
def cnn_stack(case):
    side, channels, kernel, padding, filters, classes = sizes(case, "N C K P F k")
    conv = nn.Conv2d(channels, filters, kernel, padding=padding)
    pooled = F.max_pool2d(conv(torch.ones(channels, side, side)), 2)
    return [pooled.shape[-1], pooled.numel(), count(conv), count(conv, nn.Linear(pooled.numel(), classes))]


@oracles.of("receptive-field")
def receptive_field(case):
    """The field is the set of pixels by which one unit has a gradient."""
    row = units = torch.ones(1, 200, requires_grad=True)
    fields = []
    for layer in "123":
        kernel, stride = sizes(case, f"K_{layer} S_{layer}")
        units = F.conv1d(units, torch.ones(1, 1, kernel), stride=stride)
        fields.append(grad(units[0, 0], row).count_nonzero())
    return fields[1:]


@oracles.of("conv-by-hand")
def conv_by_hand(case):
    image, kernel = case.tensors("X W")
    options = {"strided": {"stride": 2}, "padded": {"padding": 1}}.get(case.cell, {})
    return [F.conv2d(image[None], kernel[None, None], **options)[0]]


@oracles.of("pooling-by-hand")
def pooling_by_hand(case):
    maps = case.tensor("X")[None]
    return [F.max_pool2d(maps, 2)[0], F.avg_pool2d(maps, 2)[0]]


test_answers = oracles.test()
