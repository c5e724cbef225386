"""Every step is taken by torch.optim, and every moment is read from its state."""

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
oracles = Oracles()


def with_momentum(case, gradient, steps):
    """(weight, velocity) after each step. `gradient` takes the step, from 0, and the weight."""
    w, (mu, eta), option = case.tensor("w"), case.arrays("mu eta"), case.conventions["momentum"]
    optimiser = torch.optim.SGD([w], lr=eta, momentum=mu, dampening=mu if option == "average" else 0)
    # Left alone, PyTorch starts from the first gradient and skips its dampening.
    optimiser.state[w]["momentum_buffer"] = torch.zeros_like(w)
    path = []
    for step in range(steps):
        before = w.item()
        w.grad = gradient(step, w).detach().clone()
        optimiser.step()
        move = w.item() - before
        path.append((w.item(), move if option == "velocity" else -move / eta))
    return path


def adaptive(case, kind, **settings):
    """The weights after two steps, and the optimiser's final state."""
    w = case.tensor("w")
    optimiser = kind([w], lr=case["eta"], eps=0, **settings)
    path = []
    for gradient in case["g"]:
        w.grad = torch.tensor(gradient)
        optimiser.step()
        path.append(w.item())
    return path, optimiser.state[w]


@oracles.of("momentum-steps", follows=["momentum"])
def momentum_steps(case):
    (first, _), (_, velocity), (third, _) = with_momentum(case, lambda step, _: case.tensor("g")[step], 3)
    return [first, velocity, third]


@oracles.of("momentum-overshoot", follows=["momentum"])
def momentum_overshoot(case):
    (first, _), (second, velocity) = with_momentum(case, lambda _, w: grad(w * w * case["lambda"] / 2, w), 2)
    return [first, velocity, second]


@oracles.of("rmsprop-steps")
def rmsprop_steps(case):
    (first, second), state = adaptive(case, torch.optim.RMSprop, alpha=case["rho"])
    return [first, state["square_avg"], second]


@oracles.of("adam-steps")
def adam_steps(case):
    betas = tuple(map(float, case.arrays("beta1 beta2")))
    (first, second), state = adaptive(case, torch.optim.Adam, betas=betas)
    corrected = [state["exp_avg"] / (1 - betas[0] ** 2), state["exp_avg_sq"] / (1 - betas[1] ** 2)]
    return [first, corrected, second]


test_answers = oracles.test()
