import numpy as np

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
special = library("scipy.special")
optimize = library("scipy.optimize")
linear_model = library("sklearn.linear_model")
class_weight = library("sklearn.utils.class_weight")
bce = torch.nn.functional.binary_cross_entropy_with_logits
oracles = Oracles()


def label(case):
    """As 0 or 1, under either convention."""
    return (case.tensor("y") > 0).double()


@oracles.of("logistic-step", follows=["labels"])
def logistic_step(case):
    w, b, x = case.tensors("w b x")
    loss = bce(w * x + b, label(case))
    loss.backward()
    torch.optim.SGD([w], lr=case["eta"]).step()
    return [loss, w.grad, w]


@oracles.of("logistic-predict")
def logistic_predict(case):
    model = linear_model.LogisticRegression()
    model.coef_, model.intercept_, model.classes_ = case["w"][None], np.array([case["b"]]), np.array([0, 1])
    (no, yes), (no_after, yes_after) = model.predict_proba(case["x"] + np.array([[0, 0], [1, 0]]))
    return [model.decision_function([case["x"]])[0], yes, (yes_after / no_after) / (yes / no)]


@oracles.of("logistic-batch")
def logistic_batch(case):
    w, b, x, y = case.tensors("w b x y")
    loss = bce(w * x + b, y)
    return [(w * x + b).sigmoid(), grad(loss, w), grad(loss, b)]


@oracles.of("bce-from-logits", follows=["labels"])
def bce_from_logits(case):
    z = case.tensor("z")
    loss = bce(z, label(case))
    return [loss, grad(loss, z)]


@oracles.of("weighted-bce")
def weighted_bce(case):
    labels = np.repeat([0, 1], [int(case["n_neg"]), int(case["n_pos"])])
    negative, positive = class_weight.compute_class_weight("balanced", classes=np.array([0, 1]), y=labels)
    z = case.tensor("y_hat").logit()
    loss = bce(z, label(case), pos_weight=torch.tensor(positive / negative))
    return [positive / negative, loss, grad(loss, z)]


@oracles.of("logistic-by-hand")
def logistic_by_hand(case):
    w = case.tensor("k").log()
    z = w * case.tensor("x") + case.tensor("m").log()
    loss = bce(z, label(case))
    return [z.sigmoid() / (-z).sigmoid(), z.sigmoid(), loss, grad(loss, w)]


@oracles.of("logistic-boundary")
def logistic_boundary(case):
    w, b, t = case.arrays("w b t")
    return [special.logit(t), optimize.brentq(lambda x: special.expit(w * x + b) - t, -100, 100)]


test_answers = oracles.test()
