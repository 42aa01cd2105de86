"""The multiclass SVM's narrator.

The biases are weights too, on a leading 1, and are kept small like the rest. That would drag the boundaries towards
the origin, so by default positions are measured from the points' mean.
"""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared import dot_products
from playground.algorithms.svm import examples, rounds
from playground.algorithms.svm.rounds import NO_SLACK, ROUND, Round
from playground.core.algorithm import Data, Example, Twin
from playground.core.charts import Table
from playground.core.charts.distributions import Divider
from playground.core.marks import Contour, Mark, Rings, Segments
from playground.core.models import Grid, Partition
from playground.core.parameters import flag
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands, threshold
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.svm.cutting_planes import solved_scale
from playground.textbook.svm.multiclass_svm import best_rivals, class_score_scale, class_scores, hinge, multiclass_svm
from playground.wording import Rounded, count, factor, listing, num, tex, vector

MOST_NAMED = 5  # weight vectors
USUAL_MARGINS = (-1, 4)


class Line(Pseudocode):
    START = "start with w = 0 for every class"
    VIOLATORS = "find points whose margin is under 1"
    REFIT = "add a cutting plane; refit every w"
    REPEAT = "repeat until the duality gap is 0"


@dataclass(frozen=True)
class Parameters:
    C: float = rounds.cost(1)
    with_mean: bool = flag(
        True,
        "Centre the features",
        help="Subtract each feature's mean. "
        "If off, the boundaries are pulled towards the origin, because the biases are regularised too.",
    )
    max_iter: int = rounds.max_iterations()


@dataclass(frozen=True, eq=False)
class ClassScores(Partition):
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
        return class_scores(X, self.weights, self.origin)

    def grid_scores(self, grid: Grid) -> Array:
        return (self.weights[:, 0] + (grid.points() - self.origin) @ self.weights[:, 1:].T).reshape(*grid.shape, -1)

    def _scale(self, x: Array) -> Array:
        return class_score_scale(x, self.weights, self.origin)

    def loss(self, X: Array, y: Array) -> float:
        return float(hinge(best_rivals(self.scores(X), y)[1]).mean())

    def explain(self, x: Array) -> Story:
        scores, w = self.scores(x[None])[0], self.weights[:, 1:]
        first, second = ranked = np.argsort(-scores, kind="stable")[:2]
        lead, normal = scores[first] - scores[second], w[first] - w[second]
        lead = 1.0 if ties.zeroed(lead - 1, self._scale(x)) == 0 else threshold(lead, [1])
        top = operands(lead, operator.sub, scores[first], scores[second])
        listed = listing(f"{self.classes[k]} {num(score)}" for k, score in zip(ranked, top, strict=True))
        place = "inside" if lead < 1 else "on" if lead == 1 else "clear of"
        outcome = f"wins by {num(lead)}, {place} the margin of 1" if lead else "wins the tie, as the first class"
        caption = f"The top scores w·x + b are {listed}. {self.classes[first]} {outcome}."
        if not normal @ normal:
            return Story(caption)
        tie = x - lead * normal / (normal @ normal)
        return Story(caption, marks=[Segments(x, tie, dashed=True, label="to a tie", role="focus")])


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    origin, k = data.X.mean(axis=0) * parameters.with_mean, len(data.classes)
    events = multiclass_svm(
        data.X - origin, data.y, k, parameters.C, parameters.max_iter, dot_products.input_sizes(data)
    )
    tellers = tell_start, tell_violators, tell_refit
    best = yield from rounds.narrate_rounds(
        data, parameters, events, lambda w: ClassScores(w.reshape(k, -1), origin, data.classes), Line, tellers
    )
    yield Step(tell_end(best), Line.REPEAT, best.model, best.metrics, ROUND)
    return best.outcome


@dataclass(frozen=True, eq=False)
class Leads(Partition):
    """Each class's lead over its best rival, to draw the margins where it is 1."""

    model: ClassScores

    def scores(self, X: Array) -> Array:
        return self._leads(self.model.scores(X).T).T

    def grid_scores(self, grid: Grid) -> Array:
        across = self.model.scores(np.where(grid.vertical, self.model.origin, grid.across))
        up = ((grid.up - self.model.origin) * grid.vertical) @ self.model.weights[:, 1:].T
        return np.moveaxis(self._leads(up.T.copy()[:, :, None] + across.T.copy()[:, None]), 0, 2)

    @staticmethod
    def _leads(by_class: Array) -> Array:
        return np.stack([own - np.delete(by_class, k, axis=0).max(axis=0) for k, own in enumerate(by_class)])


def junction(model: ClassScores, X: Array) -> Array:
    """Where all the classes tie, if that is well among the points. If not, the points' middle."""
    middle, w = X.mean(axis=0), model.weights[:, 1:]
    scores = model.scores(middle[None])[0]
    offset = np.linalg.lstsq(w[1:] - w[0], scores[0] - scores[1:], rcond=None)[0]
    return middle + offset if len(w) <= X.shape[1] + 1 and (np.abs(offset) <= X.std(axis=0)).all() else middle


def hinge_table(state: Round[ClassScores], values: dict[str, Array]) -> Table:
    data, shown = state.data, state.data.classes[:MOST_NAMED]
    numbers = np.column_stack([state.model.scores(data.X)[:, : len(shown)], *values.values()])
    rows = [(data.label(i), data.classes[data.y[i]], *map(num, row)) for i, row in enumerate(numbers)]
    return Table("Scores and hinge losses", ("point", "class", *(f"score of {name}" for name in shown), *values), rows)


def picture(
    state: Round[ClassScores], caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()
) -> Story:
    data, model = state.data, state.model
    lead, w, marks = best_rivals(model.scores(data.X), data.y)[1], model.weights[:, 1:], list(extra)
    if longest := np.linalg.norm(w, axis=1).max():
        leads, middle, classes = Leads(model), junction(model, data.X), np.arange(len(w))
        marks += [Contour(leads, k, (1,), label="" if k else "margin", groups=[k]) for k in range(len(w))]
        reach = 0.7 * (data.X @ w.T).std(axis=0).max() / longest**2  # one scale for all, so their lengths compare
        marks.append(Segments(middle, middle + reach * w, arrows=True, role="focus", groups=classes))
        if len(w) <= MOST_NAMED:
            lengths = np.linalg.norm(w, axis=1, keepdims=True)
            beyond = middle + reach * w * (1 + 0.22 * longest / np.where(lengths, lengths, 1))
            marks += [
                Segments(spot, spot, texts=[f"w({name})"]) for spot, name in zip(beyond, data.classes, strict=True)
            ]
    rows = [(name, vector(row[1:]), num(row[0])) for name, row in zip(data.classes, model.printed(data.X), strict=True)]
    weights = Table("Weights", ("class", "w", "b"), rows, on_request=True)
    boundary = Divider(0, "boundary", 0, 1)
    strips = dot_products.score_strips(data, "Margins", lead, "margin: own score − best other", [boundary], focus)
    charts = [replace(strips, span=USUAL_MARGINS), weights]
    values = {"margin": lead, "slack ξ": hinge(lead)}
    return Story(caption, formula, marks, charts, values=values, working=lambda: [weights, hinge_table(state, values)])


@told_later
def tell_start(state: Round[ClassScores]) -> Telling:
    data, model = state.data, state.model
    caption = (
        f"Each of the {len(data.classes)} classes gets a weight vector w, and the highest score wins. "
        "A point's own class should win by a margin of 1."
    )
    yield caption
    score = r"s_k = w_k \cdot (x - \bar x) + w_{k0}" if model.origin.any() else r"s_k = w_k \cdot x + w_{k0}"
    return picture(state, caption, [score, r"s_{\text{own}} - s_{\text{rival}} \ge 1 - \xi"])


@told_later
def tell_violators(state: Round[ClassScores]) -> Telling:
    data, model = state.data, state.model
    scores = model.scores(data.X)
    rival, lead = best_rivals(scores, data.y)
    short, i = np.flatnonzero(lead < 1 - NO_SLACK), int(ties.argmin(lead, solved_scale(lead)))
    if not len(short):
        yield (caption := "Every point has a margin of 1, but smaller weights might do too.")
        return picture(state, caption, [r"\Sigma\xi = 0"])
    own, other = operands(1 - lead[i], lambda own, other: 1 - own + other, scores[i, data.y[i]], scores[i, rival[i]])
    caption = (
        f"The margin is under 1 for {count(len(short), 'point')}. "
        f"{'The worst is' if model.weights.any() else 'One is'} {data.name(i)}, where {data.classes[data.y[i]]} "
        f"should beat {data.classes[rival[i]]} by 1. The shortfall is its slack ξ."
    )
    yield caption
    formula = [
        r"\xi = 1 - (s_{\text{own}} - s_{\text{rival}})",
        rf"= 1 - ({tex(own)} - {factor(other)}) = {tex(1 - lead[i])}",
    ]
    marks = rounds.violator_rings(short), Rings([i], label="this point", role="focus")
    question = WhereTo("Which point has the most slack?", [i]) if model.weights.any() else None
    return replace(picture(state, caption, formula, *marks, focus=[i]), question=question, omits=["mistakes"])


@told_later
def tell_refit(before: Round[ClassScores], after: Round[ClassScores]) -> Telling:
    data = after.data
    violators = int((best_rivals(after.model.scores(data.X), data.y)[1] < 1 - NO_SLACK).sum())
    caption = (
        "Each margin violator pulls its own class's w towards it, and pushes its rival's away. "
        + rounds.violators_words(violators, len(data.y))
    )
    yield caption
    return picture(after, caption, rounds.objective_lines(after))


@told_later
def tell_end(state: Round[ClassScores]) -> Telling:
    support = np.flatnonzero(best_rivals(state.model.scores(state.data.X), state.data.y)[1] < 1 + 1e-3)
    result = f"It rests on {count(len(support), 'support vector')}, on or inside a margin."
    if not state.model.weights[:, 1:].any():
        result = "No line helps, so only biases are left."
    yield (caption := rounds.end_words(state, result))
    return picture(state, caption, rounds.objective_lines(state), Rings(support, label="support vector"))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    settings = {"multi_class": "crammer_singer", "C": parameters.C, "tol": 1e-6, "max_iter": 100_000}
    centring = [Twin("sklearn.preprocessing.StandardScaler", {"with_std": False})] if parameters.with_mean else []
    return Twin("sklearn.svm.LinearSVC", settings, centring)


MULTICLASS_SVM = rounds.svm_entry(
    id="multiclass-svm",
    title="Multiclass SVM",
    parameters=Parameters,
    steps=narrate,
    code=(multiclass_svm, best_rivals),
    pseudocode=Line.texts(),
    twin=twin,
    works=Example(
        examples.three_clumps,
        "Straight lines can separate these three classes. "
        "The SVM maximises the margins between all the classes at once.",
    ),
    fails=Example(
        "circles",
        "One class surrounds the other. "
        "A linear multiclass SVM has only straight boundaries, so it cannot separate them.",
    ),
)
