"""Logistic regression: read the score θ·x as log-odds, and choose θ to make the true classes most probable.

Every point gets a leading 1, so that θ₀ is the intercept. The loss is the mean of −ln P(true class), plus any penalty.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.linear import logistic_stories as stories
from playground.algorithms.linear.descent import EVERY_ROW, Objective, Penalty, Plan, Rows, descend
from playground.algorithms.linear.descent_stories import START, Atlas, start_line, starting_intercept, starting_weights
from playground.algorithms.linear.odds import log_total, mean_softplus, odds_words, printed_odds, softplus
from playground.algorithms.linear.polynomial import Basis
from playground.algorithms.shared.dot_products import dot_operands
from playground.core.additive import Additive
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.marks import Labels
from playground.core.models import Grid
from playground.core.parameters import choice, integer, number
from playground.core.step import Step, Steps, Story
from playground.printing.rounding import apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import listing, num, percent, vector

UPDATE, EPOCH = 1, 2
LARGEST_SCALE = 1e6  # of the log-odds' rounding error, so that raw powers that cancel hide no real lead


@dataclass(frozen=True)
class Parameters:
    link: str = choice(
        "auto",
        "Probabilities",
        {"auto": "auto", "sigmoid": "sigmoid", "softmax": "softmax"},
        clears=START,
        help="Auto: sigmoid for two classes, softmax for more. Given more, sigmoids set each against the rest.",
    )
    degree: int = integer(
        1, "Polynomial degree", 1, 6, limits=(1, 10), clears=START, help="Above 1 the boundary can bend."
    )
    penalty: str = choice("l2", "Penalty", {"none": "none", "l1": "L1", "l2": "L2"})
    C: float = number(
        1,
        "C · trust in the data",
        0.001,
        1000,
        limits=(1e-9, 1e9),
        log=True,
        when={"penalty": ("l2", "l1")},
        help="A smaller C is a stronger penalty on large weights.",
    )
    mode: str = choice("batch", "Each step uses", {"batch": "all points", "mini-batch": "a mini-batch"})
    batch_size: int = integer(32, "Batch size", 1, 256, limits=(1, 100_000), log=True, when={"mode": ("mini-batch",)})
    eta0: float | None = number(
        None,
        "η · learning rate",
        0.01,
        100,
        limits=(1e-12, 1e6),
        log=True,
        off="auto",
        help="Auto fits each step's length to the curve of the loss.",
    )
    max_iter: int | None = integer(None, "Most epochs", 1, 1000, limits=(1, 20_000), log=True, off="auto")
    coef_init: tuple[float, ...] = starting_weights({})
    intercept_init: tuple[float, ...] = starting_intercept({})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    link = {
        "auto": "sigmoid or softmax of θ·x",
        "sigmoid": "1 / (1 + exp(−θ·x))",
        "softmax": "softmax of the scores θ·x",
    }
    return (
        start_line(parameters),
        f"P = {link[parameters.link]}",
        "∇L = mean of (P − y) x" + (" + penalty" if parameters.penalty == "l2" else ""),
        "θ ← θ − η ∇L" + (", then pull towards 0" if parameters.penalty == "l1" else ""),
        "repeat until the gradient is 0" if parameters.mode == "batch" else "repeat with the next batch",
    )


@dataclass(frozen=True, eq=False)
class CrossEntropy(Objective):
    """Y is 1 where a point has that row's class, and 0 elsewhere."""

    softmax: bool

    @property
    def bend(self) -> float:
        return 0.5 if self.softmax else 0.25

    @property
    def bottomless(self) -> bool:
        # A single point on the wrong side would cost at least ln 2.
        return not self.penalty and self.error(self.bottom)[0] * len(self.X) < math.log(2)

    def chances(self, z: Array) -> tuple[Array, Array]:
        """The probabilities for scores z, and the logarithm of what exp z was divided by to get them."""
        divisor = log_total(z) if self.softmax else softplus(z)
        return np.exp(z - divisor), divisor

    def error(self, theta: Array, rows: Rows = EVERY_ROW) -> tuple[float, Array]:
        X, Y = self.X[rows], self.Y[:, rows]
        z = theta @ X.T
        P, divisor = self.chances(z)
        surprise = divisor - ((Y * z).sum(axis=0) if self.softmax else Y * z)  # −ln P(true class)
        return float(surprise.sum()) / len(X), (P - Y) @ X / len(X)

    def errors_around(self, theta: Array, pair: list[int], across: Array, up: Array) -> Array:
        z = theta @ self.X.T
        sign = 1 - 2 * self.Y[0]  # only the first row's yes-or-no question depends on its weights
        against = sign * (z[0] - log_total(z[1:]) if self.softmax else z[0])
        first, second = sign * self.X[:, pair].T
        moved = mean_softplus(against + np.outer(across, first), np.outer(up, second))
        return self.error(theta)[0] - softplus(against).mean() + moved


@dataclass(frozen=True, eq=False)
class LogOdds(Additive):
    """θ has a row for each class, or for two classes one row: the log-odds of the second."""

    theta: Array
    basis: Basis
    softmax: bool
    sure_at = 3.0  # odds of 20 to 1

    @property
    def affine(self) -> bool:
        return self.basis.degree == 1

    @property
    def adds_up(self) -> bool:
        return self.affine and (self.softmax or len(self.theta) == 1)

    @property
    def rows(self) -> Array:
        return self.theta if len(self.theta) > 1 else np.vstack([0 * self.theta, self.theta])

    def scores(self, X: Array) -> Array:
        return self.sums(self.basis.expand(X))

    def sums(self, terms: Array) -> Array:
        rows = self.rows
        scale = 100 * np.abs(terms) @ np.abs(rows).max(axis=0)  # θ has gathered error from step to step
        return ties.settled(terms @ rows.T, scale.clip(max=LARGEST_SCALE)[:, None])

    def terms_of(self, x: Array) -> Array:
        """As they are printed: the z-score of a mean is 0."""
        return ties.zeroed(self.basis.expand(x[None])[0], 100 * self.basis.reach)

    def grid_scores(self, grid: Grid) -> Array:
        across, up = self.basis.expand_only(grid.across, ~grid.vertical), self.basis.expand_only(grid.up, grid.vertical)
        return np.stack([(up * row) @ across.T for row in self.rows], axis=2)

    def log_probabilities(self, X: Array) -> Array:
        z = self.scores(X).T
        if not self.softmax and len(self.theta) > 1:  # each class has its own sigmoid, and they are made to add up to 1
            z = -softplus(-z)
        return (z - log_total(z)).T

    def probabilities(self, X: Array) -> Array:
        return np.exp(self.log_probabilities(X))

    def loss(self, X: Array, y: Array) -> float:
        return -float(self.log_probabilities(X)[np.arange(len(y)), y].mean())

    def explain(self, x: Array) -> Story:
        classes, scores, chances = self.basis.data.classes, self.scores(x[None])[0], self.probabilities(x[None])[0]
        winner = int(scores.argmax())
        if len(self.theta) == 1:
            odds = printed_odds(scores[1])
            theta, terms = dot_operands(odds[0], self.theta[0], self.terms_of(x))
            working = f"θ·x = {vector(theta)}·{vector(terms)}: {odds_words(*odds, classes[1])}"
        else:
            listed = listing(
                (f"{name} {num(score)}" for name, score in zip(classes, apart(*scores), strict=True)), most=5
            )
            link = "Softmax turns" if self.softmax else "Sigmoids, rescaled to add up to 1, turn"
            working = f"The scores are {listed}. {link} them into {listing(map(percent, chances), most=5)}"
        label = Labels(x, [f"{percent(chances[winner])} {classes[winner]}"], role="focus")
        return Story(f"{working}. The class is {classes[winner]}.", marks=[label])


def penalty_of(parameters: Parameters, size: int) -> Penalty:
    """C weighs the summed errors against Σ|θ| or ½Σθ²; here the errors are averaged instead."""
    strength = 1 / (parameters.C * size)
    return {"none": Penalty(), "l1": Penalty(l1=strength), "l2": Penalty(l2=strength / 2)}[parameters.penalty]


def uses_softmax(data: Data, parameters: Parameters) -> bool:
    return parameters.link == "softmax" or (parameters.link == "auto" and len(data.classes) > 2)


def logistic_regression(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    basis, softmax = Basis.of(data, parameters.degree), uses_softmax(data, parameters)
    outputs = np.arange(len(data.classes)) if softmax or len(data.classes) > 2 else np.array([1])
    Y = (data.y == outputs[:, None]).astype(float)
    objective = CrossEntropy(basis.expand(data.X), Y, penalty_of(parameters, len(data.X)), softmax)
    atlas = Atlas(objective, basis, data.classes[0] if len(outputs) > 1 else "")
    given = objective.given_start(parameters.intercept_init, parameters.coef_init)
    batch_size = parameters.batch_size if parameters.mode != "batch" else None
    plan = Plan(parameters.eta0, parameters.max_iter, batch_size, given)
    start = plan.first(objective)

    model, metrics = LogOdds(start, basis, softmax), {"loss": objective.measure(start)[0]}
    yield Step(stories.tell_start(atlas, model), 1, model, metrics, EPOCH)
    for stride in descend(objective, plan, rng):
        yield Step(stories.tell_probability(atlas, model, stride), 2, model, metrics)
        yield Step(stories.tell_gradient(atlas, model, stride), 3, model, metrics)
        before, model = model, replace(model, theta=stride.after)
        metrics = {"loss": metrics["loss"] if stride.loss is None else stride.loss, "eta": stride.rate}
        yield Step(
            stories.tell_update(atlas, before, model, stride), 4, model, metrics, UPDATE + (stride.loss is not None)
        )

    separated = stride.outcome != "diverged" and not objective.penalty and (model.predict(data.X) == data.y).all()
    yield Step(stories.tell_end(atlas, model, stride, bool(separated)), 5, model, metrics, EPOCH)
    return "separable" if separated else stride.outcome


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    softmax, many = uses_softmax(data, parameters), len(data.classes) > 2
    # Softmax shares a two-class boundary between two rows of weights, which halves its L2 penalty.
    C = parameters.C * (2 if softmax and not many and parameters.penalty == "l2" else 1)
    settings = {"C": np.inf if parameters.penalty == "none" else C, "tol": 1e-8, "max_iter": 100_000}
    lasso = {"l1_ratio": 1, "solver": "saga", "random_state": 0} if parameters.penalty == "l1" else {}
    model = Twin("sklearn.linear_model.LogisticRegression", settings | lasso)
    if many and not softmax:
        model = Twin("sklearn.multiclass.OneVsRestClassifier", {"estimator": model})
    by_hand = parameters.eta0 or parameters.max_iter or parameters.coef_init or parameters.intercept_init
    exact = parameters.mode == "batch" and not by_hand
    return replace(model, before=Basis.of(data, parameters.degree).twins(), exact=exact)


LOGISTIC_REGRESSION = Algorithm(
    id="logistic-regression",
    title="Logistic regression",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=logistic_regression,
    pseudocode=pseudocode,
    grains=("part", "update", "epoch"),
    setup_stops=1,
    metrics={"loss": "loss L", "eta": "η"},
    uses_distances=False,
    descends=True,
    twin=twin,
    works=Example(
        "imbalanced", "Where classes overlap along a straight border, it finds the border and says how sure it is."
    ),
    fails=Example("circles", "No straight line parts a ring from its centre. Polynomial degree 2 does."),
)
