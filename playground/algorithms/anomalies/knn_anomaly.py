"""Anomalies by distance: a point is an outlier if even its nearest neighbours are far away."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.anomalies import examples, ranking, working
from playground.algorithms.anomalies.neighbours import EXAMPLE, GRAINS, PHASE, Neighbours, Scoring
from playground.algorithms.clustering.spaces import metric_parameter
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Mark, Segments
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook.anomalies.knn_anomaly import kth_distance, mean_distance
from playground.textbook.anomalies.neighbours import nearest_others
from playground.textbook.arrays import Array
from playground.wording import count, listing, num, tex, tex_sum

METHODS = {"kth": "k-th distance", "mean": "mean distance"}
SCORES = {"kth": kth_distance, "mean": mean_distance}


class Line(Pseudocode):
    FIND = "find a point's k nearest neighbours"
    SCORE = "its score is the k-th distance"
    RANK, FLAG = ranking.PSEUDOCODE


@dataclass(frozen=True)
class Parameters:
    n_neighbors: int = integer(5, "k · neighbours", 1, 30, limits=(1, 200))
    method: str = choice("kth", "Score", METHODS)
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()
    metric: str = metric_parameter()


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return Line.texts({Line.SCORE: f"its score is the {METHODS[parameters.method]}"})


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    neighbours, method = Neighbours(data, parameters.n_neighbors, parameters.metric), parameters.method
    scores = SCORES[method](neighbours.distances)
    scoring = Scoring(neighbours, np.arange(len(scores)), scores, METHODS[method])
    for point in scoring.turns():
        yield Step(scoring.tell_neighbours(point), Line.FIND)
        yield Step(tell_score(scoring, point, method), Line.SCORE, None, {"score": scores[point]}, scoring.grain(point))
    model = DistanceScorer(scores, neighbours, method)
    return (yield from ranking.rank_and_flag(data, model, neighbours.scale, parameters, Line.RANK, Line.FLAG, PHASE))


@dataclass(frozen=True, eq=False)
class DistanceScorer(ranking.Detector):
    neighbours: Neighbours
    method: str

    @property
    def label(self) -> str:
        return METHODS[self.method]

    def predict(self, X: Array) -> Array:
        return SCORES[self.method](self.neighbours.of(X)[0])

    def explain(self, x: Array) -> Story:
        (distances,), (indices,) = self.neighbours.of(x[None])
        found = float(SCORES[self.method](distances))
        [shown] = operands(found, SCORES[self.method], distances)
        caption = f"The nearest points are {listing(map(num, shown), 6)} away, so the {self.label} is {num(found)}."
        return Story(caption, marks=[*self.neighbours.circle(x, distances[-1]), Segments(x, indices, role="focus")])

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        top = self.strangest(flagged)
        nearest = self.neighbours.indices[top]
        counted = nearest[:, -1:] if self.method == "kth" else nearest
        return [Segments(np.repeat(top, counted.shape[1]), counted.ravel(), arrows=True, label=self.label)]


# What each step says and shows


@told_later
def tell_score(scoring: Scoring, point: int, method: str) -> Telling:
    neighbours, data = scoring.neighbours, scoring.neighbours.data
    found = float(SCORES[method](neighbours.distances[point]))
    measured = "mean distance to" if method == "mean" else "distance to the furthest of"
    caption = (
        f"The anomaly score of {data.name(point)} is the {measured} its "
        f"{count(neighbours.k, 'nearest neighbour')}: {num(found)}."
    )
    yield caption
    counted, formula = neighbours.indices[point][-1:], [f"s = d_{{{neighbours.k}}} = {tex(found)}"]
    if method == "mean":
        counted, [distances] = neighbours.indices[point], operands(found, np.mean, neighbours.distances[point])
        formula = [f"s = ({tex_sum(distances)}) / {neighbours.k}", f"= {tex(found)}"]
    marks = (
        Segments([point], neighbours.indices[point]),
        *neighbours.circle([point], neighbours.distances[point, -1]),
        Segments([point], counted, arrows=True, label=scoring.label if method == "kth" else "distance", role="focus"),
    )
    story = scoring.picture(point, caption, formula, scoring.nearest(point), *marks, scored=True)
    return replace(
        story, working=lambda: [working.neighbours_table(data, neighbours.distances, neighbours.indices, point)]
    )


KNN_ANOMALY = Algorithm(
    id="knn-anomaly",
    title="k-NN anomaly detection",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=narrate,
    code=(kth_distance, mean_distance, nearest_others, *ranking.CODE),
    pseudocode=pseudocode,
    grains=GRAINS,
    grain_labels={"part": "calculation", **ranking.PHASE_LABEL},
    opening_grain=EXAMPLE,
    metrics={"score": "anomaly score", **ranking.METRICS},
    accepts_distances=True,
    works=Example(
        examples.three_outliers,
        "The clusters are about equally dense and the outliers lie far from them, "
        "so the outliers have the most distant neighbours.",
        {"contamination": 0.07},
    ),
    fails=Example(
        "unequal-densities",
        "The clusters differ in density. "
        "The method flags the edge of the sparse cluster and misses an outlier near the dense one.",
    ),
)
