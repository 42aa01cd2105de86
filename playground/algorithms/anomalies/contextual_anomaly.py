"""Contextual anomalies: 20 °C is an ordinary day in Seattle, but not in January.

The column on the vertical axis is judged, and the other columns are its context. A point's peers are those
nearest to it in context alone, and its score is how many of their spreads it lies from what is usual for them.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import scipy

from playground.algorithms.anomalies import ranking
from playground.algorithms.anomalies.contextual_anomaly_stories import (
    LABEL,
    band,
    deviation,
    peer_marks,
    tell_deviation,
    tell_peers,
    tell_usual,
    working,
)
from playground.algorithms.anomalies.neighbours import Neighbours
from playground.algorithms.shared.scales import column_scales
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Mark
from playground.core.parameters import choice, integer
from playground.core.step import Step, Steps, Story
from playground.data.stages import Scaler
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import num

PSEUDOCODE = (
    "peers = the k nearest in context x",
    "find their usual y, and its spread",
    "score = |y − usual| / spread",
    *ranking.PSEUDOCODE,
)
STRETCH = 1
STRETCHES = 24
LEAST_SPREAD = 0.01  # as a share of the whole column's: peers that all agree would make any other value infinitely odd


@dataclass(frozen=True)
class Parameters:
    n_neighbors: int | None = integer(
        None, "k · peers", 2, 100, limits=(2, 200), log=True, off="auto", help="Auto is 1.5 × √points."
    )
    method: str = choice(
        "mean",
        "Usual",
        {"mean": "mean and SD", "median": "median and MAD"},
        help="The median and the median absolute deviation are not swayed by anomalies among the peers.",
    )
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


@dataclass(frozen=True, eq=False)
class Context:
    """What is usual for column `judged` of X, given the other columns."""

    X: Array
    judged: int
    peers: Neighbours
    method: str
    scale: float  # of the judged column, for ties

    def among(self, peers: Array) -> tuple[Array, Array]:
        """The usual value and its spread, for each row of `peers`."""
        y = self.X[peers, self.judged]
        if self.method == "mean":
            usual, spread = y.mean(axis=-1), y.std(axis=-1)
        else:
            usual = np.median(y, axis=-1)
            spread = np.median(np.abs(y - usual[..., None]), axis=-1) / scipy.special.ndtri(0.75)  # on the SD's scale
        return ties.zeroed(usual, self.scale), np.maximum(spread, self.least_spread)

    def deviations(self, y: Array, usual: Array, spread: Array) -> Array:
        return np.asarray(ties.zeroed(np.abs(y - usual), self.scale) / spread)

    @cached_property
    def least_spread(self) -> float:
        return float(LEAST_SPREAD * self.X[:, self.judged].std())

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
        raise InputError("A point needs at least two peers to be judged by. Add more points.")
    if not np.ptp(data.X[:, judged]):
        raise InputError(
            f"{names[judged]!r} never varies, so none of it is odd. Put another column on the vertical axis."
        )
    return judged


def without(data: Data, column: int) -> Data:
    scaler = data.scaler and Scaler(np.delete(data.scaler.origin, column), np.delete(data.scaler.unit, column))
    features = data.features[:column] + data.features[column + 1 :]
    return replace(data, X=np.delete(data.X, column, axis=1), features=features, scaler=scaler)


def contextual_anomaly(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, n, judged = data.X, len(data.X), judged_column(data)
    x, y = np.delete(X, judged, axis=1), X[:, judged]
    k = parameters.n_neighbors or min(round(1.5 * n**0.5), n - 1, 100)
    context = Context(X, judged, Neighbours(without(data, judged), k), parameters.method, column_scales(data)[judged])
    scores, scales = np.full(n, np.nan), np.zeros(n)
    # From left to right, a stretch at a time. Each stretch is told through its oddest point.
    for rows in np.array_split(np.argsort(x[:, 0], kind="stable"), min(n, STRETCHES)):
        usual, spread = context.among(context.peers.indices[rows])
        before, scores = scores, scores.copy()
        scores[rows] = context.deviations(y[rows], usual, spread)
        scales[rows] = context.scale * (1 + scores[rows]) / spread
        point = rows[ties.argmax(scores[rows], scales[rows])]
        yield Step(tell_peers(data, context, point, before), 1)
        yield Step(tell_usual(data, context, point, before, scores), 2)
        yield Step(
            tell_deviation(data, context, point, scores, scales[point]), 3, None, {"score": scores[point]}, STRETCH
        )
    model = DeviationScorer(scores, context, data.features[judged].name)
    return (
        yield from ranking.rank_and_flag(data, model, scales, parameters.contamination, parameters.threshold, line=4)
    )


@dataclass(frozen=True, eq=False)
class DeviationScorer(ranking.Detector):
    context: Context
    name: str
    label = LABEL

    def predict(self, X: Array) -> Array:
        usual, spread = self.context.at(X)
        return self.context.deviations(X[:, self.context.judged], usual, spread)

    def explain(self, x: Array) -> Story:
        context = self.context
        (peers,), ((usual,), (spread,)) = context.peers.of(np.delete(x, context.judged)[None])[1], context.at(x[None])
        score = self.predict(x[None])[0]
        y, centre, unit = working(score, x[context.judged], usual, spread)
        caption = (
            f"In this context {self.name} is usually {num(centre)}, give or take {num(unit)}. "
            f"{num(y)} is {num(score)} spreads from that."
        )
        return Story(caption, marks=[*peer_marks(context, peers), deviation(context, x, usual)])

    def marks(self) -> list[Mark]:
        return band(self.context, self.scores)


CONTEXTUAL_ANOMALY = Algorithm(
    id="contextual-anomaly",
    title="Deviation in context",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=contextual_anomaly,
    pseudocode=PSEUDOCODE,
    grains=("part", "stretch", "phase"),
    metrics={"score": "score", **ranking.METRICS},
    uses_distances=False,
    row_limit=20_000,
    works=Example(
        "seattle-weather",
        "A value that depends on its context: a warm day in spring is flagged, and the same warmth in July is not.",
        {"contamination": 0.01},
    ),
    fails=Example(
        "collective-anomalies",
        "A clump of anomalies in one context: they are each other's peers, and so they set what is usual there.",
        {"contamination": 0.07},
    ),
)
