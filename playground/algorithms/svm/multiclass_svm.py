"""The multiclass SVM of Crammer and Singer (2001): a weight vector for each class, all learnt together.

A point's own class should outscore its best rival by 1. What it misses by is its slack ξ, and the objective is
½‖w‖² + C Σξ, where w is all the weights. Unlike one-vs-rest, this trains the very comparison that predicts.

The biases are weights too, on a leading 1, and are kept small like the rest. That would drag the boundaries towards
the origin, so by default positions are measured from the points' mean.
"""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared import dot_products
from playground.algorithms.svm import cutting_planes as planes
from playground.algorithms.svm.cutting_planes import NO_SLACK, ROUND, Cut, Round
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.charts.distributions import Divider, Strips
from playground.core.marks import Contour, Mark, Rings, Segments, Sketch
from playground.core.models import Grid, Partition
from playground.core.parameters import flag
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands, threshold
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, factor, listing, num, tex, vector

PSEUDOCODE = (
    "start with w = 0 for every class",
    "find points that lead a rival by < 1",
    "sum them into a cut; refit every w",
    "repeat until objective = floor",
)


@dataclass(frozen=True)
class Parameters:
    C: float = planes.cost(1)
    with_mean: bool = flag(
        True,
        "Measure from the mean",
        help="The biases are kept small too. Off, that pulls the boundaries towards the origin.",
    )
    max_iter: int = planes.most_rounds()


@dataclass(frozen=True, eq=False)
class Rivals(Partition):
    weights: Array  # (classes, 1 + d), each starting with the class's score at `origin`
    origin: Array
    classes: tuple[str, ...]
    affine = True
    sure_at = 1

    @property
    def biases(self) -> Array:
        """The b of w·x + b."""
        return ties.zeroed(self.weights[:, 0] - self.weights[:, 1:] @ self.origin, self._scale(self.origin))

    def printed(self, X: Array) -> list[list[Rounded]]:
        """Each class's b and then its w, with enough digits to give these points their scores."""
        scores = self.scores(X)
        error = dot_products.harmless_error(scores - scores.max(axis=1, keepdims=True))
        rows = np.column_stack([self.biases, self.weights[:, 1:]])
        return [dot_products.printed_hyperplane(row, X, error) for row in rows]

    def scores(self, X: Array) -> Array:
        return ties.settled(self._sums(X), self._scale(X)[:, None])

    def grid_scores(self, grid: Grid) -> Array:
        return self._sums(grid.points()).reshape(*grid.shape, -1)

    def _sums(self, X: Array) -> Array:
        return self.weights[:, 0] + (X - self.origin) @ self.weights[:, 1:].T

    def _scale(self, X: Array) -> Array:
        sizes = np.abs(self.weights).max(axis=0)
        return 100 * (sizes[0] + (np.abs(X) + np.abs(self.origin)) @ sizes[1:])

    def loss(self, X: Array, y: Array) -> float:
        return float(slacks(contest(self.scores(X), y)[1]).mean())

    def explain(self, x: Array) -> Story:
        scores, w = self.scores(x[None])[0], self.weights[:, 1:]
        first, second = ranked = np.argsort(-scores, kind="stable")[:2]
        lead, normal = scores[first] - scores[second], w[first] - w[second]
        scale = self._scale(x)
        lead = 1.0 if ties.zeroed(lead - 1, scale) == 0 else threshold(lead, [1])
        top = operands(lead, operator.sub, scores[first], scores[second])
        listed = listing(f"{self.classes[k]} {num(score)}" for k, score in zip(ranked, top, strict=True))
        place = "inside" if lead < 1 else "on" if lead == 1 else "clear of"
        outcome = f"wins by {num(lead)}, {place} the margin of 1" if lead else "wins the tie, as the first class"
        caption = f"The top scores w·x + b are {listed}. {self.classes[first]} {outcome}."
        if not normal @ normal:
            return Story(caption)
        tie = x - lead * normal / (normal @ normal)
        return Story(caption, marks=[Segments(x, tie, dashed=True, label="to a tie", role="focus")])


def multiclass_svm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    origin = data.X.mean(axis=0) * parameters.with_mean
    X = np.column_stack([np.ones(len(data.X)), data.X - origin])
    sizes, before = np.tile(np.append(1, dot_products.input_sizes(data)), len(data.classes)), None
    for state in planes.cutting_planes(lambda w: violators(X, data.y, w), sizes, parameters.C, parameters.max_iter):
        model = Rivals(state.w.reshape(-1, X.shape[1]), origin, data.classes)
        if state.outcome:
            yield Step(tell_end(data, model, state), 4, model, state.metrics, ROUND)
        elif before is None:
            yield Step(tell_start(data, model), 1, None, state.metrics, ROUND)
        else:
            old, old_model = before
            yield Step(tell_violators(data, old_model), 2, old_model if old.number else None, old.metrics)
            yield Step(tell_refit(data, old_model, model, old, state), 3, model, state.metrics, ROUND)
        before = state, model
    return state.outcome


def contest(scores: Array, y: Array) -> tuple[Array, Array]:
    """Each point's best rival class, and the lead of its own class over that one."""
    rows, others = np.arange(len(y)), scores.copy()
    others[rows, y] = -np.inf
    scale = planes.scale_of(scores)
    rival = ties.argmax(np.asfortranarray(others), scale)
    return rival, ties.zeroed(scores[rows, y] - scores[rows, rival], scale)


def slacks(lead: Array) -> Array:
    return np.maximum(0, ties.zeroed(1 - lead, planes.scale_of(lead)))


def violators(X: Array, y: Array, w: Array) -> Cut:
    """Each violator pulls its own class's weights towards itself, and pushes its rival's away."""
    weights = w.reshape(-1, X.shape[1])
    rival, lead = contest(X @ weights.T, y)
    short, of_class = slacks(lead) > 0, np.eye(len(weights))
    pull = (of_class[y[short]] - of_class[rival[short]]).T @ X[short]
    return Cut(pull.ravel(), short.sum())


# What each step says and shows


@dataclass(frozen=True, eq=False)
class Leads(Partition):
    """Each class's lead over its best rival, to draw the margins where it is 1."""

    model: Rivals

    def scores(self, X: Array) -> Array:
        return self._leads(self.model.scores(X).T).T

    def grid_scores(self, grid: Grid) -> Array:
        across = self.model.scores(np.where(grid.vertical, self.model.origin, grid.across))
        up = ((grid.up - self.model.origin) * grid.vertical) @ self.model.weights[:, 1:].T
        return np.moveaxis(self._leads(up.T.copy()[:, :, None] + across.T.copy()[:, None]), 0, 2)

    @staticmethod
    def _leads(by_class: Array) -> Array:
        return np.stack([own - np.delete(by_class, k, axis=0).max(axis=0) for k, own in enumerate(by_class)])


def picture(
    data: Data, model: Rivals, caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()
) -> Story:
    lead, w, marks = contest(model.scores(data.X), data.y)[1], model.weights[:, 1:], list(extra)
    if longest := np.linalg.norm(w, axis=1).max():
        leads, middle, classes = Leads(model), data.X.mean(axis=0), np.arange(len(w))
        marks += [Contour(leads, k, (1,), label="" if k else "margin", groups=[k]) for k in range(len(w))]
        reach = (data.X @ w.T).std(axis=0).max() / longest**2  # one scale for all, so their lengths compare
        marks.append(Segments(middle, middle + reach * w, arrows=True, label="w", role="focus", groups=classes))
    rows = [(name, vector(row[1:]), num(row[0])) for name, row in zip(data.classes, model.printed(data.X), strict=True)]
    margin = [Divider(0, "tie", 0, 1)]
    charts = [
        Strips(
            "Margins",
            lead,
            data.y,
            data.classes,
            "lead of own class over best rival",
            margin,
            focus,
            data_rows=np.arange(len(data.X)),
        ),
        Table("Weights", ("class", "w", "b"), rows),
    ]
    return Story(caption, formula, marks, charts, values={"lead": lead, "slack ξ": slacks(lead)})


@told_later
def tell_start(data: Data, model: Rivals) -> Telling:
    caption = (
        f"Each of the {len(data.classes)} classes has a score, and a point's own class should lead by 1. "
        "All weights start at 0, so all tie."
    )
    if model.origin.any():
        caption += " m is the points' mean."
    yield caption
    score = r"s_k = w_k \cdot (x - m) + w_{k0}" if model.origin.any() else r"s_k = w_k \cdot x + w_{k0}"
    return picture(data, model, caption, [score, r"s_{\text{own}} - s_{\text{rival}} \ge 1 - \xi"])


@told_later
def tell_violators(data: Data, model: Rivals) -> Telling:
    scores = model.scores(data.X)
    rival, lead = contest(scores, data.y)
    short, i = np.flatnonzero(lead < 1 - NO_SLACK), int(ties.argmin(lead, planes.scale_of(lead)))
    if not len(short):
        yield (caption := "Every point leads by 1, but smaller weights might do too.")
        return picture(data, model, caption, [r"\Sigma\xi = 0"])
    own, other = operands(1 - lead[i], lambda own, other: 1 - own + other, scores[i, data.y[i]], scores[i, rival[i]])
    caption = (
        f"The lead is under 1 for {count(len(short), 'point')}. "
        f"{'The worst is' if model.weights.any() else 'One is'} {data.name(i)}: its class "
        f"{data.classes[data.y[i]]} scores {num(own)} and {data.classes[rival[i]]} scores {num(other)}. "
        f"What it falls short by is its slack, {num(1 - lead[i])}."
    )
    yield caption
    formula = [
        r"\xi = 1 - (s_{\text{own}} - s_{\text{rival}})",
        rf"= 1 - ({tex(own)} - {factor(other)}) = {tex(1 - lead[i])}",
    ]
    marks = planes.violator_rings(short), Rings([i], label="this point", role="focus")
    question = WhereTo("Which point has the most slack?", [i]) if model.weights.any() else None
    return replace(picture(data, model, caption, formula, *marks, focus=[i]), question=question)


@told_later
def tell_refit(data: Data, old: Rivals, model: Rivals, before: Round, after: Round) -> Telling:
    caption = planes.refit_words(before, after, "every w")
    if after.number > 1:
        caption = f"Each violator pulls its class's w and pushes its rival's. {caption}"
    yield caption
    formula = [*planes.objective_lines(after), rf"\text{{floor, from the cuts}} = {tex(after.floor)}"]
    ghost = [Sketch(old, dashed=False, label="before", role="ghost")] if old.weights.any() else []
    return picture(data, model, caption, formula, *ghost)


@told_later
def tell_end(data: Data, model: Rivals, state: Round) -> Telling:
    support = np.flatnonzero(contest(model.scores(data.X), data.y)[1] < 1 + 1e-3)
    result = f"It rests on the {count(len(support), 'ringed point')} on or inside a margin."
    caption = planes.end_words(
        state, result if model.weights[:, 1:].any() else "No line helps, so only biases are left."
    )
    yield caption
    return picture(data, model, caption, planes.objective_lines(state), Rings(support, label="support"))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    settings = {"multi_class": "crammer_singer", "C": parameters.C, "tol": 1e-6, "max_iter": 100_000}
    centring = [Twin("sklearn.preprocessing.StandardScaler", {"with_std": False})] if parameters.with_mean else []
    return Twin("sklearn.svm.LinearSVC", settings, centring)


MULTICLASS_SVM = Algorithm(
    id="multiclass-svm",
    title="Multiclass SVM",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=multiclass_svm,
    pseudocode=PSEUDOCODE,
    grains=planes.GRAINS,
    setup_stops=1,
    metrics=planes.METRICS,
    twin=twin,
    works=Example("blobs", "Several classes with straight borders between them. All the margins are widened together."),
    fails=Example("circles", "Every class gets one convex region, so none can surround another."),
)
