"""Counts are turned back into data sets for scikit-learn; likelihoods come from SciPy and torch.distributions."""

import numpy as np

from tests.oracles.libraries import Oracles, grad, library

torch = library("torch")
stats = library("scipy.stats")
linear_model = library("sklearn.linear_model")
metrics = library("sklearn.metrics")
naive_bayes = library("sklearn.naive_bayes")
tree = library("sklearn.tree")
oracles = Oracles()


def base(case):
    return 2 if case.conventions["logarithm"] == "log2" else np.e


def repeated(values, counts):
    return np.repeat(values, np.array(counts, dtype=int), axis=0)


@oracles.of("node-entropy", follows=["logarithm"])
def node_entropy(case):
    classes = repeated([0, 1, 2], case["n"])
    leaf = tree.DecisionTreeClassifier(criterion="gini").fit(np.zeros((len(classes), 1)), classes)
    return [stats.entropy(case["n"], base=base(case)), leaf.tree_.impurity[0]]


@oracles.of("information-gain", follows=["logarithm"])
def information_gain(case):
    counts = np.array(case.arrays("a b"), dtype=int)
    return [
        stats.entropy(counts.sum(axis=0), base=base(case)),
        stats.entropy(counts, base=base(case), axis=1),
        metrics.mutual_info_score(None, None, contingency=counts) / np.log(base(case)),
    ]


@oracles.of("perceptron-update", follows=["labels"])
def perceptron_update(case):
    x, sign = [case["x"]], 1 if case["y"] == 1 else -1
    model = linear_model.Perceptron(eta0=case["eta"]).partial_fit(x, [sign], classes=[-1, 1])
    model.coef_[:], model.intercept_[:] = case["w"], case["b"]
    before = sign * model.decision_function(x)[0]
    model.partial_fit(x, [sign])
    return [before, model.coef_[0], model.intercept_[0], sign * model.decision_function(x)[0]]


@oracles.of("bayes-rule")
def bayes_rule(case):
    """By counting a population of 10,000."""
    prior, hit, alarm = case.arrays("prior hit alarm")
    real, other = round(10_000 * prior), round(10_000 * (1 - prior))
    truth = np.arange(real + other) < real
    flagged = np.concatenate([np.arange(real) < round(real * hit), np.arange(other) < round(other * alarm)])
    return [flagged.mean(), truth[flagged].mean(), truth[~flagged].mean()]


@oracles.of("naive-bayes")
def naive_bayes_counts(case):
    sizes = case.arrays("n_A n_B")
    texts = [np.arange(size)[:, None] < case[counts] for size, counts in zip(sizes, "ab", strict=True)]
    model = naive_bayes.BernoulliNB(alpha=case["alpha"] or 1e-13)
    model.fit(np.vstack(texts), repeated([0, 1], sizes))
    return [np.exp(model.feature_log_prob_[0]), model.predict_proba([[1, 1]])[0, 0]]


@oracles.of("precision-recall")
def precision_recall(case):
    truth, flagged = repeated([[1, 1], [0, 1], [1, 0], [0, 0]], case.arrays("TP FP FN TN")).T
    scores = (metrics.precision_score, metrics.recall_score, metrics.f1_score, metrics.accuracy_score)
    return [score(truth, flagged) for score in scores]


@oracles.of("likelihood-to-loss")
def likelihood_to_loss(case):
    y, y_hat = case.tensors("y y_hat")
    families = torch.distributions
    if case.cell == "poisson":
        loss = -families.Poisson(y_hat).log_prob(y) - torch.lgamma(y + 1)
    elif case.cell == "waiting-time":
        loss = -families.Exponential(1 / y_hat).log_prob(y)
    else:
        noise = (families.Laplace if case.cell == "laplace" else families.Normal)(y_hat, case.tensor("s"))
        loss = noise.log_prob(y_hat.detach()).detach() - noise.log_prob(y)
    return {"L": loss, "grad(L, y_hat)": grad(loss, y_hat)}


@oracles.of("bernoulli-likelihood")
def bernoulli_likelihood(case):
    outcomes = repeated([1.0, 0.0], [case["k"], case["n"] - case["k"]])
    theta = case.tensor("theta")
    loss = -torch.distributions.Bernoulli(theta).log_prob(torch.tensor(outcomes)).sum()
    return [loss, grad(loss, theta), outcomes.mean()]


test_answers = oracles.test()
