"""Contextual anomalies: 20 °C is an ordinary day in Seattle, but not in January.

The column on the vertical axis is judged, and the other columns are its context. A point's peers are those
nearest to it in context alone, and its score is the size of its z-score among them.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from playground.algorithms.anomalies import examples, ranking
from playground.algorithms.anomalies.neighbours import Neighbours
from playground.algorithms.shared.fitting import with_features
from playground.algorithms.shared.scales import column_scales
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Histogram
from playground.core.marks import Boxes, Cuts, Labels, Mark, Outline, Rings, Segments
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.digits import ends, resolved
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.anomalies.contextual_anomaly import deviation, mean_and_sd, median_and_mad, usual_and_spread
from playground.textbook.anomalies.neighbours import nearest_others
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, factor, num, tex, tex_sum

STRETCH = 1
STRETCHES = 24
LABEL = "|z-score| in context"
BAND, BAND_POINTS = 2, 160
ODD = 3  # standard deviations
SUMMARIES = {"mean": mean_and_sd, "median": median_and_mad}
LEAST_SPREAD = 0.01  # as a share of the whole column's


class Line(Pseudocode):
    PEERS = "find the k nearest in context x"
    USUAL = "find their mean y and its SD"
    SCORE = "score = |z| = |y − mean| / SD"
    RANK, FLAG = ranking.PSEUDOCODE


@dataclass(frozen=True)
class Parameters:
    n_neighbors: int | None = integer(
        None,
        "k · neighbours",
        2,
        100,
        limits=(2, 200),
        log=True,
        off="auto",
        help="Auto is 1.5 × √n, where n is the number of points.",
    )
    method: str = choice(
        "mean",
        "Statistics",
        {"mean": "mean and SD", "median": "median and MAD"},
        help="Anomalies among the neighbours hardly affect the median and the median absolute deviation (MAD).",
    )
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    robust = {Line.USUAL: "find their median y, and SD by the MAD", Line.SCORE: "score = |z| = |y − median| / SD"}
    return Line.texts(robust if parameters.method == "median" else None)


@dataclass(frozen=True, eq=False)
class Context:
    """What is usual for column `judged`, given the other columns."""

    data: Data
    judged: int
    peers: Neighbours
    method: str
    scale: float  # of the judged column, for ties

    @property
    def name(self) -> str:
        return self.data.features[self.judged].name

    def among(self, peers: Array) -> tuple[Array, Array]:
        """The usual value and its spread, for each row of `peers`."""
        return usual_and_spread(self.data.X[peers, self.judged], SUMMARIES[self.method], self.least_spread, self.scale)

    @cached_property
    def least_spread(self) -> float:
        return float(LEAST_SPREAD * self.data.X[:, self.judged].std())

    def band_label(self, width: float) -> str:
        return f"± {num(width)} {'robust SD' if self.method == 'median' else 'SD'}"

    def at(self, X: Array) -> tuple[Array, Array]:
        """The same for new points, many of which share a context when they fill the canvas."""
        contexts, which = np.unique(np.delete(X, self.judged, axis=1), axis=0, return_inverse=True)
        usual, spread = self.among(self.peers.of(contexts)[1])
        return usual[which.ravel()], spread[which.ravel()]


def judged_column(data: Data) -> int:
    names = [feature.name for feature in data.features]
    if len(names) < 2:
        raise InputError("Two columns are needed: the context across, and the value to judge up the vertical axis.")
    judged = names.index(data.table.axes[1]) if data.table and data.table.axes[1] in names else len(names) - 1
    if len(data.X) < 3:
        raise InputError("A point needs at least two neighbours to be judged by. Add more points.")
    if not np.ptp(data.X[:, judged]):
        raise InputError(
            f"{names[judged]!r} never varies, so none of it is odd. Put another column on the vertical axis."
        )
    return judged


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, n, judged = data.X, len(data.X), judged_column(data)
    x, y = np.delete(X, judged, axis=1), X[:, judged]
    k = parameters.n_neighbors or min(round(1.5 * n**0.5), n - 1, 100)
    neighbours = Neighbours(with_features(data, np.delete(np.arange(X.shape[1]), judged)), k)
    context = Context(data, judged, neighbours, parameters.method, column_scales(data)[judged])
    usual, spread = context.among(context.peers.indices)
    final = deviation(y, usual, spread, context.scale)
    scales = context.scale * (1 + final) / spread
    scores = np.full(n, np.nan)
    # From left to right, a stretch at a time. Each stretch is told by working its oddest point out again.
    for stretch, rows in enumerate(np.array_split(np.argsort(x[:, 0], kind="stable"), min(n, STRETCHES))):
        before, scores = scores, scores.copy()
        scores[rows] = final[rows]
        point = rows[ties.argmax(final[rows], scales[rows])]
        if not stretch:
            context.peers.search(point)  # all are scored by now, but the first step tells only of a search
        yield Step(tell_peers(context, point, before), Line.PEERS)
        usual, spread = context.among(context.peers.indices[point])
        yield Step(tell_usual(context, point, usual, spread, before, scores), Line.USUAL)
        score = float(deviation(y[point], usual, spread, context.scale))
        told = tell_deviation(context, point, usual, spread, scores, scales[point])
        yield Step(told, Line.SCORE, None, {"score": score}, STRETCH)
    model = DeviationScorer(scores, context)
    return (yield from ranking.rank_and_flag(data, model, scales, parameters, Line.RANK, Line.FLAG))


@dataclass(frozen=True, eq=False)
class DeviationScorer(ranking.Detector):
    context: Context
    label = LABEL

    def predict(self, X: Array) -> Array:
        usual, spread = self.context.at(X)
        return deviation(X[:, self.context.judged], usual, spread, self.context.scale)

    def explain(self, x: Array) -> Story:
        context = self.context
        (peers,), ((usual,), (spread,)) = context.peers.of(np.delete(x, context.judged)[None])[1], context.at(x[None])
        score = self.predict(x[None])[0]
        y, centre, unit = working(score, x[context.judged], usual, spread)
        caption = (
            f"In this context {context.name} is usually {num(centre)}, with a standard deviation of {num(unit)}. "
            f"{num(y)} is {num(score)} of those away."
        )
        return Story(caption, marks=[*peer_marks(context, peers), arrow(context, x, usual)])

    def marks(self) -> list[Mark]:
        return band(self.context, self.scores)

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        """The band reaches the threshold. A line at the top outlier's value shows where that is ordinary."""
        top = self.strangest(flagged)
        values = self.context.data.X[top, self.context.judged]
        level = Cuts(self.context.judged, values[:1], label="same value elsewhere")
        scores = Labels(top, list(map(z_text, self.scores[top])), role="alert")
        return [*band(self.context, self.scores, threshold), level, scores]


# What each step says and shows


def at_height(context: Context, x: Array, y: Array | float) -> Array:
    """Places with the context of x and the values y."""
    return np.where(np.arange(x.shape[-1]) == context.judged, np.reshape(y, (-1, 1)), x)


def band(context: Context, scores: Array, width: float = BAND) -> list[Mark]:
    """What is usual, as far as points have been scored. With several columns of context it is no single curve."""
    done = context.data.X[~np.isnan(scores)]
    if context.data.X.shape[1] > 2 or not len(done):
        return []
    along = np.linspace(context.data.X.min(axis=0), context.data.X.max(axis=0), BAND_POINTS)
    along = along[along[:, 1 - context.judged] <= done[:, 1 - context.judged].max()]
    usual, spread = context.at(along)
    low, middle, high = (at_height(context, along, usual + side * width * spread) for side in (-1, 0, 1))
    return [
        Outline(np.vstack([low, high[::-1]]), label=context.band_label(width), role="faint", shaded=True),
        Segments(middle[:-1], middle[1:], label=context.method),
    ]


def peer_marks(context: Context, peers: Array) -> list[Mark]:
    if context.data.X.shape[1] > 2:
        return [Rings(peers, label="context")]
    low, high = context.data.X[peers].min(axis=0), context.data.X[peers].max(axis=0)
    return [Boxes(at_height(context, low, -np.inf), at_height(context, high, np.inf), label="context", role="focus")]


def z_text(score: float) -> str:
    return f"|z| = {num(round(score, 1))}"


def arrow(context: Context, x: Array, usual: float) -> Mark:
    return Segments(at_height(context, x, usual), x, arrows=True, label="deviation", role="focus")


def working(score: float, y: float, usual: float, spread: float) -> list[Rounded]:
    """The last three, with the digits that give the score."""
    return operands(score, lambda y, usual, spread: abs(y - usual) / spread, y, usual, spread)


def picture(context: Context, point: int, scores: Array, *more: Mark) -> list[Mark]:
    peers = peer_marks(context, context.peers.indices[point])
    return [*peers, *band(context, scores), *more, Rings([point], role="focus")]


def charts(context: Context, point: int, scores: Array, guides: Array) -> list[Histogram]:
    rows, scored = np.append(context.peers.indices[point], point), np.flatnonzero(~np.isnan(scores))
    y = context.data.X[:, context.judged]
    peers = Histogram("Peers", y[rows], f"{context.name} in this context", span=(y.min(), y.max()), data_rows=rows)
    band_label = context.band_label(BAND) if len(guides) else ""
    return [
        replace(peers, focus=y[point], focus_label="this point", guides=guides, guide_label=band_label),
        Histogram("Scores", scores[scored], LABEL, span=(0, ODD), data_rows=scored, on_request=True),
    ]


@told_later
def tell_peers(context: Context, point: int, scores: Array) -> Telling:
    data, across = context.data, int(context.judged == 0)
    values = data.X[context.peers.indices[point], across]
    low, high = ends(values, data.X[:, across])
    where = f"{data.features[across].name}, from {num(low)} to {num(high)}"
    caption = (
        f"What is usual here? The context of {data.name(point)} is the {count(context.peers.k, 'point')} nearest in "
        f"{where if len(data.features) == 2 else 'the other columns'}, whatever their {context.name}."
    )
    yield caption
    so_far = band(context, scores)  # before the search, which the Code view is to show
    marks = [*peer_marks(context, context.peers.search(point)), *so_far, Rings([point], role="focus")]
    return Story(caption, (), marks, charts(context, point, scores, np.empty(0)), omits=("classes",))


@told_later
def tell_usual(context: Context, point: int, usual: Any, spread: Any, before: Array, scores: Array) -> Telling:
    data, peers = context.data, context.peers.indices[point]
    y, k = data.X[peers, context.judged], len(peers)
    centre, floored = resolved(usual, spread), spread == context.least_spread
    spread_words = f"with a standard deviation of {num(spread)}"
    caption = f"In this context the {context.method} {context.name} is {num(centre)}, {spread_words}."
    if floored:
        caption = (
            f"These neighbours agree on {num(centre)} so closely that "
            f"the standard deviation is raised to a floor of {num(spread)}."
        )
    yield caption
    if floored:
        whole = data.X[:, context.judged].std()
        share, whole = operands(spread, np.multiply, spread / whole, whole)
        formula = [f"m = {tex(centre)}", rf"\sigma = {tex(share)} \cdot {tex(whole)} = {tex(spread)}"]
    elif context.method == "median":
        mad = np.median(np.abs(y - usual))
        constant, mad = operands(spread, np.multiply, spread / mad, mad)
        formula = [
            rf"m = \text{{median}}(y) = {tex(centre)}",
            rf"\sigma = {tex(constant)} \cdot \text{{median}}|y - m|",
            rf"= {tex(constant)} \cdot {tex(mad)} = {tex(spread)}",
        ]
    else:
        [terms] = operands(centre, np.mean, y) if k <= 4 else [[resolved(each, spread) for each in y]]
        [squares] = operands(spread, lambda squares: np.sqrt(squares / k), ((y - usual) ** 2).sum())
        formula = [
            f"m = ({tex_sum(terms)}) / {k}",
            f"= {tex(centre)}",
            rf"\sigma = \sqrt{{{tex(squares)} / {k}}} = {tex(spread)}",
        ]
    guides = usual + spread * np.array([-BAND, BAND])
    low, high, middle = at_height(context, data.X[point], np.append(guides, usual))
    marks = picture(context, point, scores, Segments(low, high, role="ghost"))
    question = WhereTo(f"What is usual in the context of {data.name(point)}?", middle, about=[point])
    return Story(caption, formula, marks, charts(context, point, before, guides), question=question, omits=("classes",))


@told_later
def tell_deviation(context: Context, point: int, usual: Any, spread: Any, scores: Array, scale: float) -> Telling:
    data, score = context.data, scores[point]
    y, centre, unit = working(score, data.X[point, context.judged], usual, spread)
    verdict = "a little unusual" if ties.below(BAND, score, scale) else "ordinary here"
    if ties.below(ODD, score, scale):
        verdict = "anomalous in this context"
    side = f"{num(score)} standard deviations {'above' if y > centre else 'below'}" if score else "exactly at"
    caption = (
        f"At {num(y)}, {data.name(point)} is {side} its neighbours' {context.method}: {verdict}. "
        "It scores highest in this window."
    )
    yield caption
    formula = [r"|z| = |y - m| / \sigma", f"= |{tex(y)} - {factor(centre)}| / {tex(unit)}", f"= {tex(score)}"]
    label = Labels([point], [z_text(score)], role="focus")
    marks = picture(context, point, scores, arrow(context, data.X[point], usual), label)
    shown = charts(context, point, scores, usual + spread * np.array([-BAND, BAND]))
    return Story(caption, formula, marks, shown, values={"score": scores}, omits=("classes",))


CONTEXTUAL_ANOMALY = Algorithm(
    id="contextual-anomaly",
    title="Contextual anomalies",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=narrate,
    code=(deviation, usual_and_spread, nearest_others, *ranking.CODE),
    pseudocode=pseudocode,
    grains=("part", "stretch", "phase"),
    grain_labels={"part": "calculation", "stretch": "window", **ranking.PHASE_LABEL},
    opening_grain=STRETCH,
    metrics={"score": "|z-score|", **ranking.METRICS},
    uses_distances=False,
    row_limit=20_000,
    works=Example(
        examples.temperatures,
        "The normal temperature depends on the date. "
        "A warm day in February is flagged, but an equally warm day in May is not.",
        {"method": "median", "contamination": 0.015},
    ),
    fails=Example(
        "collective-anomalies",
        "The anomalies form a group. "
        "They are each other's neighbours, so they look normal in their context and most are missed.",
        {"contamination": 0.07},
    ),
)
