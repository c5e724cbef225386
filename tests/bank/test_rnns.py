"""The questions on recurrent networks against PyTorch's cells and autograd."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
nn = torch.nn
oracles = Oracles()


@oracles.of("rnn-forward", follows=["vectors"])
def forward(case):
    h_0, weights, u, v, x_1, x_2 = case.tensors("h_0 W u v x_1 x_2")
    layer = nn.RNN(1, 2, bias=False).double()
    recurrent = weights.T if case.conventions["vectors"] == "rows" else weights
    layer.load_state_dict({"weight_ih_l0": u[:, None], "weight_hh_l0": recurrent})
    states, _ = layer(torch.stack([x_1, x_2])[:, None], h_0[None])
    return [*states, torch.dot(v, states[-1])]


@oracles.of("rnn-through-time", follows=["squared_error"])
def through_time(case):
    h_0, x_1, x_2, w, u, y = case.tensors("h_0 x_1 x_2 w u y")
    states = [h_0]
    for x in (x_1, x_2):
        states.append(w * states[-1] + u * x)
    loss = case.squared_error(states[2], y)
    return [states[2], grad(loss, states[1]), grad(loss, w), grad(loss, u)]


@oracles.of("rnn-tanh-gradient", follows=["squared_error"])
def tanh_gradient(case):
    h_0, x_1, x_2, w, y = case.tensors("h_0 x_1 x_2 w y")
    layer = nn.RNN(1, 1, bias=False).double()
    layer.load_state_dict({"weight_ih_l0": torch.ones(1, 1), "weight_hh_l0": w.reshape(1, 1)})
    last = layer(torch.stack([x_1, x_2])[:, None], h_0.reshape(1, 1))[1].squeeze()
    loss = case.squared_error(last, y)
    # An input is added straight to its pre-activation, so the two have the same gradient.
    return [last, *(grad(loss, by).squeeze() for by in (x_2, x_1, x_1, layer.weight_hh_l0))]


@oracles.of("rnn-memory")
def memory(case):
    inputs = torch.ones(int(case["T"]), dtype=torch.double, requires_grad=True)
    state = 0.0
    for x in inputs:
        state = float(case["w"]) * state + x
    return [grad(state, inputs)[0], grad(float(case["g"]) * state, inputs)[0]]


@oracles.of("rnn-parameters")
def parameters(case):
    """PyTorch keeps a second, redundant bias, which the question does not."""
    layers = [kind(int(case["d"]), int(case["m"])) for kind in (nn.RNNCell, nn.LSTMCell)]
    return [sum(p.numel() for name, p in layer.named_parameters() if name != "bias_hh") for layer in layers]


test_answers = oracles.test()
