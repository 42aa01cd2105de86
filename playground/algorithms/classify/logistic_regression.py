"""Logistic regression: read the score θ·x as log-odds, and choose θ to make the true classes most probable.

Every point gets a leading 1, so that θ₀ is the intercept. The loss is the mean of −ln P(true class), plus any penalty.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms import descent_stories as stories
from playground.algorithms.classify.odds import log_total, mean_softplus, odds_table, odds_words, sigmoid, softplus
from playground.algorithms.classify.texts import Texts
from playground.algorithms.classify.word_weights import in_words
from playground.algorithms.descent import EVERY_ROW, Objective, Penalty, Plan, Rows, Stride, descend
from playground.algorithms.polynomial import Basis
from playground.core.additive import Additive
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Chart, Table
from playground.core.marks import Contour, Labels, Mark, Rings, Sketch
from playground.core.models import Grid
from playground.core.parameters import choice, integer, number
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, factor, listing, num, percent, shortened, tex, vector

UPDATE, EPOCH = 1, 2
MOST_RINGS = 10


@dataclass(frozen=True)
class Parameters:
    link: str = choice(
        "auto",
        "Probabilities",
        {"auto": "auto", "sigmoid": "sigmoid", "softmax": "softmax"},
        help="Auto: sigmoid for two classes, softmax for more. Given more, sigmoids set each against the rest.",
    )
    degree: int = integer(1, "Polynomial degree", 1, 6, limits=(1, 10), help="Above 1 the boundary can bend.")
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


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    link = {
        "auto": "sigmoid or softmax of θ·x",
        "sigmoid": "1 / (1 + exp(−θ·x))",
        "softmax": "softmax of the scores θ·x",
    }
    return (
        "start with θ = 0",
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
        return self.basis.expand(X) @ self.rows.T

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
            product = f"{vector(self.theta[0])}·{vector(self.basis.expand(x[None])[0])}"
            working = f"θ·x = {product}: {odds_words(scores[1], classes[1])}"
        else:
            listed = listing((f"{name} {num(score)}" for name, score in zip(classes, scores, strict=True)), most=5)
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
    atlas = stories.Atlas(objective, basis, data.classes[0] if len(outputs) > 1 else "")
    plan = Plan(parameters.eta0, parameters.max_iter, parameters.batch_size if parameters.mode != "batch" else None)

    model, metrics = LogOdds(objective.start, basis, softmax), {"loss": objective.measure(objective.start)[0]}
    yield Step(tell_start(atlas, model), 1, model, metrics, EPOCH)
    for stride in descend(objective, plan, rng):
        yield Step(tell_probability(atlas, model, stride), 2, model, metrics)
        yield Step(tell_gradient(atlas, model, stride), 3, model, metrics)
        before, model = model, replace(model, theta=stride.after)
        metrics = {"loss": metrics["loss"] if stride.loss is None else stride.loss, "eta": stride.rate}
        yield Step(tell_update(atlas, before, model, stride), 4, model, metrics, UPDATE + (stride.loss is not None))

    separated = stride.outcome != "diverged" and not objective.penalty and (model.predict(data.X) == data.y).all()
    yield Step(tell_end(atlas, model, stride, bool(separated)), 5, model, metrics, EPOCH)
    return "separable" if separated else stride.outcome


# What each step says and shows


def second_chart(model: LogOdds, log_odds: float | None = None) -> Table:
    basis, classes = model.basis, model.basis.data.classes
    if len(model.theta) == 1:
        return odds_table(classes[1], log_odds) if len(basis.terms) <= 3 else basis.table(model.theta[0])
    weights = [basis.in_canvas_units(row) for row in model.theta[:4]]
    more = ["…"] * (len(classes) > 4)
    rows = [(basis.name(term), *(num(row[term]) for row in weights), *more) for term in range(len(basis.terms))]
    return Table("Weights", ("canvas units", *classes[:4], *more), rows)


def picture(
    atlas: stories.Atlas,
    model: LogOdds,
    caption: str,
    formula: list[str],
    charts: list[Chart],
    *extra: Mark,
    question: WhichClass | None = None,
) -> Story:
    data, marks = model.basis.data, list(extra)
    if len(model.theta) == 1 and model.theta[0, 1:].any():
        marks.append(Contour(model, 1, (-math.log(4), math.log(4)), label="P = 0.2 and 0.8"))
    own = model.probabilities(data.X)[np.arange(len(data.y)), data.y]
    story = Story(caption, formula, marks, charts, values={"P(true class)": own}, question=question)
    if model.affine and (texts := Texts.of(data)):
        return in_words(texts, story, model.rows, replace(model, theta=atlas.objective.bottom).rows)
    return story


@told_later
def tell_start(atlas: stories.Atlas, model: LogOdds) -> Story:
    classes, loss = model.basis.data.classes, atlas.objective.measure(model.theta)[0]
    caption = f"All {count(model.theta.size, 'weight')} start at 0, so everywhere " + (
        f"the odds are even: P({classes[1]}) = 0.5. y is 1 for {classes[1]} and 0 for {classes[0]}."
        if len(model.theta) == 1
        else f"each of the {len(classes)} classes is equally probable. "
        f"Each has its own θ; the updates show {classes[0]}'s."
    )
    inputs = r",\ ".join(shortened(["1", *map(model.basis.tex, range(1, len(model.basis.terms)))], r"\ldots", 6))
    formula = [f"x = ({inputs})", rf"L = \text{{mean of }} {{-}}\ln P(y) = {tex(loss)}"]
    if not model.softmax and len(model.theta) > 1:
        formula[1] = rf"L = {len(classes)} \cdot \ln 2 = {tex(loss)}"
    return picture(atlas, model, caption, formula, [atlas.chart([model.theta]), second_chart(model)])


@told_later
def tell_probability(atlas: stories.Atlas, model: LogOdds, stride: Stride) -> Story:
    """Worked through for one point, another at each step."""
    data = model.basis.data
    batch = np.arange(len(data.X))[stride.rows]
    i = int(batch[(stride.number - 1) % len(batch)])
    x, row = atlas.objective.X[i], int(data.y[i]) if len(model.theta) > 1 else 0
    scores, name = model.theta @ x, data.classes[row if len(model.theta) > 1 else 1]
    z = float(scores[row])
    formula = [rf"z = {stories.brief(model.theta[row])}", rf"\cdot\ {stories.brief(x)} = {tex(z)}"]
    if model.softmax:
        chance = float(model.probabilities(data.X[[i]])[0, row])
        working = f"the scores are {vector(scores)}, and softmax makes P({name}) = {num(chance)}"
        total = " + ".join(shortened((f"e^{{{tex(score)}}}" for score in scores), r"\cdots", 3))
        formula.append(rf"P = e^{{{tex(z)}}} / ({total}) = {tex(chance)}")
    else:
        chance, working = sigmoid(z), odds_words(z, name)
        formula.append(rf"P = 1 / (1 + e^{{-{factor(z)}}}) = {tex(chance)}")
    marks = [Rings([i], label="this point", role="focus"), Labels([i], [f"P({name}) = {num(chance)}"], role="focus")]
    caption = f"Each point gets a probability. At {data.name(i)}, {working}."
    if texts := Texts.of(data):
        caption = f"For {texts.quote(data.rows[i], 50)}, {working}."
    charts: list[Chart] = [atlas.before(stride), second_chart(model, z)]
    question = WhichClass("Which class is the most probable here?", [i], int(model.predict(data.X[[i]])[0]))
    return picture(atlas, model, caption, formula, charts, *marks, question=question if model.theta.any() else None)


@told_later
def tell_gradient(atlas: stories.Atlas, model: LogOdds, stride: Stride) -> Story:
    objective, data = atlas.objective, model.basis.data
    assert isinstance(objective, CrossEntropy)
    batch = np.arange(len(data.X))[stride.rows]
    errors = np.abs(objective.chances(model.theta @ objective.X[batch].T)[0] - objective.Y[:, batch]).max(axis=0)
    rings = Rings(batch, label="this batch", role="focus")
    if isinstance(stride.rows, slice):
        rings = Rings(np.argsort(-errors, kind="stable")[:MOST_RINGS], label="largest errors", role="focus")
    caption = (
        f"Each point pulls on θ by its error P − y, here up to {num(errors.max())} in size. "
        f"Averaged over {stories.batch_words(stride, len(data.X))}, the pulls give the gradient."
    )
    formula = stories.gradient_formula(stride, objective, r"(P - y)\,x")
    return picture(atlas, model, caption, formula, [atlas.before(stride, arrow=True), second_chart(model)], rings)


@told_later
def tell_update(atlas: stories.Atlas, before: LogOdds, model: LogOdds, stride: Stride) -> Story:
    ghost = [Sketch(before, False, label="boundary before", role="ghost")] if before.theta[:, 1:].any() else []
    formula = stories.update_formula(stride, atlas.objective)
    return picture(
        atlas, model, stories.update_caption(stride), formula, [atlas.after(stride), second_chart(model)], *ghost
    )


@told_later
def tell_end(atlas: stories.Atlas, model: LogOdds, stride: Stride, separated: bool) -> Story:
    caption = stories.ending(stride, atlas.objective)
    if separated:
        caption = (
            "Every point is on its own side, so larger weights always lower the loss: it has no bottom. "
            "A penalty would give it one."
        )
    formula = [rf"\theta = {stories.brief(model.theta[0])}"]
    if model.basis.rescaled:
        formula += [r"\text{in the canvas's units:}", stories.brief(model.basis.in_canvas_units(model.theta[0]))]
    return picture(atlas, model, caption, formula, [atlas.after(stride), second_chart(model)])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    softmax, many = uses_softmax(data, parameters), len(data.classes) > 2
    # Softmax shares a two-class boundary between two rows of weights, which halves its L2 penalty.
    C = parameters.C * (2 if softmax and not many and parameters.penalty == "l2" else 1)
    settings = {"C": np.inf if parameters.penalty == "none" else C, "tol": 1e-8, "max_iter": 100_000}
    lasso = {"l1_ratio": 1, "solver": "saga", "random_state": 0} if parameters.penalty == "l1" else {}
    model = Twin("sklearn.linear_model.LogisticRegression", settings | lasso)
    if many and not softmax:
        model = Twin("sklearn.multiclass.OneVsRestClassifier", {"estimator": model})
    exact = parameters.mode == "batch" and parameters.eta0 is None and parameters.max_iter is None
    return replace(model, before=Basis.of(data, parameters.degree).twins(), exact=exact)


LOGISTIC_REGRESSION = Algorithm(
    id="logistic-regression",
    title="Logistic regression",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=logistic_regression,
    pseudocode=pseudocode,
    grains=("part", "update", "epoch"),
    metrics={"loss": "loss L", "eta": "η"},
    uses_distances=False,
    descends=True,
    twin=twin,
    works=Example(
        "imbalanced", "Where classes overlap along a straight border, it finds the border and says how sure it is."
    ),
    fails=Example("circles", "No straight line parts a ring from its centre. Polynomial degree 2 does."),
)
