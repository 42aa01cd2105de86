"""The topics on linear models, networks and kernel machines, against oracles that see only the exercise."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from scipy.stats import linregress
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from playground.algorithms.shared.decimals import decimal, precise
from playground.core.working import working_of
from playground.engine.timeline.run import Run
from playground.exercises.exercise import Numbers
from playground.exercises.topics import generate, topics
from playground.exercises.written_solution import written_steps

NAMES = np.array(list("ABCDEF"))


def sign(labels):
    return 2 * labels - 1


def start_of(given):
    return np.array([*given["intercept_init"], *given["coef_init"]])


def perceptron(X, labels, given):
    start, model, found = np.array(given["weights"]), Perceptron(), {}
    model.partial_fit(X[:1], labels[:1], classes=[0, 1])
    model.intercept_, model.coef_ = start[:1].copy(), start[None, 1:].copy()
    for name, x, label in zip(NAMES, X, labels, strict=False):
        found[f"score-{name}"] = model.decision_function([x])[0]
        model.partial_fit([x], [label])
        found.setdefault("first-weights", [*model.intercept_, *model.coef_[0]])
    return found | {"weights": [*model.intercept_, *model.coef_[0]]}


def linear_regression(X, y, given):
    x = X[:, 0]
    line = linregress(x, y)
    return {
        "means": [x.mean(), y.mean()],
        "sums": (len(x) - 1) * np.cov(x, y)[0, ::-1],
        "weights": [line.intercept, line.slope],
        "sse": np.polyfit(x, y, 1, full=True)[1][0],
    }


def gradient_descent(X, y, given):
    start, factor = start_of(given), {"mean": 1 / 4, "half-mean": 1 / 8, "half-sum": 1 / 2}[given["reduction"]]

    def errors(theta):
        return np.polyval(theta[::-1], X[:, 0]) - y

    def loss(theta):
        return factor * (errors(theta) ** 2).sum()

    gradient = approx_fprime(start, loss)
    return {
        "errors": errors(start),
        "loss": loss(start),
        "gradient": gradient,
        "weights": start - given["eta0"] * gradient,
    }


def logistic_regression(X, y, given):
    start = start_of(given)

    def loss(theta):
        return np.logaddexp(0, -sign(y) * (theta[0] + X @ theta[1:])).sum()

    z, gradient = start[0] + X @ start[1:], approx_fprime(start, loss)
    found = {"log-odds": z, "probabilities": expit(z), "loss": loss(start), "gradient": gradient}
    return found | {"weights": start - given["eta0"] * gradient}


def mlp(X, y, given):
    start = np.append(given["intercept_init"], given["coef_init"])

    def outputs(w):
        hidden = expit(w[:2] + w[3:7].reshape(2, 2) @ X[0])
        return hidden, expit(w[2] + w[7:] @ hidden)

    gradient = approx_fprime(start, lambda w: (outputs(w)[1] - y[0]) ** 2 / 2)  # a bias's is its neuron's δ
    hidden, output = outputs(start)
    found = {"hidden": hidden[0], "output": output, "output-delta": gradient[2], "hidden-delta": gradient[0]}
    return found | {"weights": (start - given["learning_rate_init"] * gradient)[[2, 7, 8]]}


def svm(X, y, given):
    model = SVC(kernel="linear", C=1e6, tol=1e-9).fit(X, y)
    return {
        "support": list(NAMES[np.sort(model.support_)]),
        "weights": [*model.coef_[0], *model.intercept_],
        "alpha": model.dual_coef_.max(),
        "margin": 2 / np.linalg.norm(model.coef_),
    }


def kernel_perceptron(X, labels, given):
    """As a plain perceptron, in the space that the kernel stands for."""
    lifted = PolynomialFeatures(2).fit_transform(X) * np.sqrt([1, 2, 2, 1, 2, 1])
    w, alpha, found = np.zeros(6), [], {"kernel": lifted @ lifted[0]}
    for name, x, y in zip(NAMES, lifted, sign(labels), strict=False):
        found[f"score-{name}"] = score = w @ x
        alpha.append(int(y * score <= 0))
        w += alpha[-1] * y * x
    del found["score-A"]
    return found | {"alpha": alpha}


ORACLES = {
    oracle.__name__.replace("_", "-"): oracle
    for oracle in (perceptron, linear_regression, gradient_descent, logistic_regression, mlp, svm, kernel_perceptron)
}


@pytest.mark.parametrize("name", ORACLES)
def test_the_answers_are_an_oracles(name):
    for seed in range(50):
        exercise = generate(topics()[name], seed)
        data = exercise.scene.data
        expected = ORACLES[name](data.matrix(data.features), data.column("y").values, exercise.scene.parameters)
        assert [question.name for question in exercise.questions] == list(expected)
        for question in exercise.questions:
            wanted = expected[question.name]
            assert question.answer == (pytest.approx(wanted, abs=1e-4) if isinstance(question, Numbers) else wanted)


@pytest.mark.parametrize("name", ORACLES)
def test_each_number_is_in_the_working_of_its_step(name):
    for seed in range(3):
        exercise = generate(topics()[name], seed)
        run = Run(exercise.scene).advance()
        assert len(run) <= exercise.questions[-1].step + 3
        for question in (each for each in exercise.questions if isinstance(each, Numbers)):
            story = run[question.step].story
            cells = [cell for table in working_of(story, run.training.data) for row in table.rows for cell in row]
            shown = " ".join([story.caption, *cells]).translate(str.maketrans("(),", "   ")).split()
            for value in np.ravel(question.answer):
                assert (decimal(value, 6) if name == "mlp" else precise(value)) in shown, (seed, question.name)


def test_the_written_svm_solution_has_none_of_smos_updates():
    for seed in range(5):
        exercise = generate(topics()["svm"], seed)
        run = Run(exercise.scene).advance()
        assert list(written_steps(exercise, run)) == [0, len(run) - 1]
