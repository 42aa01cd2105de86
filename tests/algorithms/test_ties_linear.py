"""Linear models, kernel machines and networks decide ties as exact fractions do."""

from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import playground
from playground.algorithms.linear import perceptron
from playground.algorithms.svm import kernel_perceptron, svm
from playground.scenes.script import as_script
from playground.textbook.sequences.viterbi import best_path
from tests.support import script_predictions

AND = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), [0, 0, 0, 1]
GRIDS = [(0, 10), (0, 3), (2005, 10)]  # an offset, and the parts of a unit


def grid(seed, offset, parts, classes=2, points=7):
    """Distinct points as fractions, and their classes."""
    rng = np.random.default_rng(seed)
    cells = rng.permutation(list(product(range(-2, 3), repeat=2)))[:points].tolist()
    exact = np.array([[offset + Fraction(a, parts), Fraction(b, parts)] for a, b in cells])
    return exact, np.arange(points) % classes


def with_ones(X):
    return np.array([[1, *row] for row in X.tolist()], object)


def exact_perceptron(X, y, eta, rule, mode, epochs):
    theta, history = np.zeros(X.shape[1], object), []

    def is_wrong(i):
        return y[i] * (X[i] @ theta) <= 0 if rule == "sign" else (X[i] @ theta > 0) != (y[i] > 0)

    while len(history) < epochs and 0 not in history:
        wrong = filter(is_wrong, range(len(X)))
        history.append(0)
        for i in list(wrong) if mode == "batch" else wrong:
            theta = theta + eta * int(y[i]) * X[i]
            history[-1] += 1
    return theta, history


def mistakes_by_epoch(run, line=perceptron.Line.REPEAT):
    return [step.metrics["mistakes"] for step in run if step.line == line]


def test_the_and_gate_takes_nine_epochs():
    run = playground.run("perceptron", *AND, eta0=0.1)
    assert len(mistakes_by_epoch(run)) == 9
    assert run[-1].story.formula == [r"\theta = (\text{−}0.4,\ 0.3,\ 0.2)"]
    assert not any("e−" in step.caption for step in run)


@pytest.mark.parametrize("rule", ["sign", "zero-one"])
@pytest.mark.parametrize("mode", ["online", "batch"])
def test_the_perceptron_matches_fractions(rule, mode):
    problems = [(AND[0].astype(int).astype(object), np.array(AND[1]))]
    problems += [grid(seed, *units, classes=2 + seed % 2) for units in GRIDS for seed in range(4)]
    for X, y in problems:
        run = playground.run("perceptron", X.astype(float), y, eta0=0.1, rule=rule, mode=mode, max_iter=15)
        thetas, history = np.zeros((y.max() + 1, 3), object), []
        for group in range(int(y.max() == 1), y.max() + 1):
            signs = np.where(y == group, 1, -1)
            thetas[group], mistakes = exact_perceptron(with_ones(X), signs, Fraction(1, 10), rule, mode, 15)
            history += mistakes
        assert mistakes_by_epoch(run) == history
        np.testing.assert_allclose(run[-1].model.theta, thetas.astype(float), rtol=1e-9)
        assert run[-1].model.predict(X.astype(float)).tolist() == (with_ones(X) @ thetas.T).argmax(axis=1).tolist()


@pytest.mark.parametrize(("offset", "unit"), [(1_700_000_000, 3600), (0, Fraction(1, 10**9))])
def test_the_perceptron_loses_no_real_score_on_huge_or_tiny_numbers(offset, unit):
    X, y = grid(1, 0, 1)
    X = X * unit + [offset, 0]
    run = playground.run("perceptron", X.astype(float), y, max_iter=10, weights=[0.5, 0, 0])
    lifted = with_ones(X)
    theta, history = np.array([Fraction(1, 2), 0, 0]), []
    for _ in range(10):
        history.append(0)
        for x, sign in zip(lifted, (2 * y - 1).tolist(), strict=True):
            if sign * (x @ theta) <= 0:
                theta, history[-1] = theta + sign * x, history[-1] + 1
    assert mistakes_by_epoch(run) == history


@pytest.mark.parametrize("eta0", [0.1, 1])
def test_the_script_warns_only_where_scikit_learn_rounds_a_tie(eta0):
    run = playground.run("perceptron", *AND, eta0=eta0)
    assert ("may differ" in as_script(run)) == (eta0 == 0.1)
    assert eta0 == 0.1 or script_predictions(run) == run.predictions


@pytest.mark.parametrize("units", GRIDS[:2])
@pytest.mark.parametrize("degree", [1, 2])
def test_the_kernel_perceptron_matches_fractions(units, degree):
    settings = {"kernel": "poly", "degree": degree, "gamma": 1, "coef0": 0, "shuffle": False, "pocket": False}
    for seed in range(8):
        X, y = grid(seed, *units)
        signs, K = (2 * y - 1).astype(object), (X @ X.T) ** degree
        alpha, history = np.zeros(len(X), object), []
        while len(history) < 6 and 0 not in history:
            history.append(0)
            for i in range(len(X)):
                if signs[i] * (K[i] @ (alpha * signs)) <= 0:
                    alpha[i], history[-1] = alpha[i] + 1, history[-1] + 1
        run = playground.run("kernel-perceptron", X.astype(float), y, max_iter=6, **settings)
        assert mistakes_by_epoch(run, kernel_perceptron.Line.REPEAT) == history
        assert run[-1].model.predict(X.astype(float)).tolist() == (K @ (alpha * signs) > 0).tolist()


@pytest.mark.parametrize("offset", [0, 0.7, 47.6, 2005])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("kernel-perceptron", {"shuffle": False}),
        ("svm", {"kernel": "rbf"}),
        ("svm", {"kernel": "linear", "C": 1000}),
        ("multiclass-svm", {"C": 1000}),
        ("ordinal-svm", {"C": 1000}),
        ("rank-svm", {"C": 1000}),
    ],
)
def test_the_point_midway_goes_to_the_first_class(name, settings, offset):
    for low, gap in product(range(4), (1, 3)):
        left, middle, right = ([offset + (low + gap * place) / 10, 0.3] for place in range(3))
        model = playground.run(name, np.array([left, right]), [0, 1], **settings)[-1].model
        assert model.predict(np.array([left, middle, right])).tolist() == [0, 0, 1]
        assert "e−" not in model.explain(np.array(middle)).caption


def exact_smo(X, y, C, most):
    """The α y after each pair, by the same rules of choice."""
    K, alpha_y, trail = X @ X.T, np.zeros(len(X), object), []
    low, high = np.minimum(0, y * C), np.maximum(0, y * C)
    for _ in range(most):
        errors = K @ alpha_y - y
        i = min(np.flatnonzero(alpha_y < high), key=errors.__getitem__)
        gaps = np.maximum(errors - errors[i], 0) * (alpha_y > low)
        if gaps.max() < Fraction(5, 10_000):
            break
        etas = K[i, i] + K.diagonal() - 2 * K[i]
        j = max(np.flatnonzero(gaps), key=lambda j: Fraction(gaps[j] ** 2) / etas[j])
        shift = min(gaps[j] / etas[j], high[i] - alpha_y[i], alpha_y[j] - low[j])
        alpha_y[i] += shift
        alpha_y[j] -= shift
        trail.append(np.flatnonzero(alpha_y).tolist())
    return trail


@pytest.mark.parametrize("units", GRIDS)
def test_smo_picks_the_pairs_and_support_vectors_that_fractions_do(units):
    for seed in range(10):
        X, y = grid(seed, *units)
        run = playground.run("svm", X.astype(float), y, kernel="linear", C=100, max_iter=12)
        supports = [step.model.machines[1].support.tolist() for step in run if step.line == svm.Line.OPTIMISE]
        assert supports == exact_smo(X, (2 * y - 1).astype(object), 100, 12)


def test_viterbi_breaks_ties_as_fractions_do():
    rng = np.random.default_rng(0)
    for _ in range(60):
        scores, switches = rng.integers(0, 4, (4, 2)), rng.integers(-3, 0, (2, 2)) * (1 - np.eye(2, dtype=int))

        def total(labels, scores=scores, switches=switches):
            return scores[range(4), labels].sum() + switches[labels[:-1], labels[1:]].sum()

        # The first class wins at the last point, and then at each one before it.
        best = max((list(labels[::-1]) for labels in product(range(2), repeat=4)), key=total)
        assert best_path(scores / 10, switches / 10).tolist() == best


def test_a_neuron_whose_sum_is_zero_does_not_fire():
    # At (1, 1) the hidden neuron's sum is 0.1 + 0.2 − 0.3.
    weights = [(0, 0, -0.3), (0, 1, 0.1), (0, 2, 0.2), (1, 0, -1), (1, 1, 2)]
    edits = [(0, layer, source, 0, value) for layer, source, value in weights]
    settings = {"hidden_layer_sizes": (1,), "activation": "step", "weight_edits": edits, "max_iter": 1}
    model = playground.run("mlp", *AND, **settings)[0].model
    assert model.predict(np.array([[1.0, 1], [1, 1.001]])).tolist() == [0, 1]


def test_a_perfect_line_has_no_error_and_no_intercept():
    x = np.arange(1, 8)[:, None] / 10
    run = playground.run("linear-regression", x, 3 * x[:, 0])
    assert run[-1].story.formula == [r"\hat y = 0 + 3\,x"]
    assert "MSE, 0," in run[-1].caption
