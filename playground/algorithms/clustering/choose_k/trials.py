"""What is known of each k that has been tried, and its picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.clustering.centres import centroid_marks
from playground.algorithms.shared.scales import distance_scale
from playground.core.algorithm import Data
from playground.core.charts import Chart, Curve, Curves
from playground.core.charts.distributions import Silhouettes
from playground.core.marks import Mark, Segments
from playground.core.scorecard import ALL_ALONE, ONE_CLUSTER
from playground.core.step import NO_GROUP, Story
from playground.textbook.arrays import Array
from playground.textbook.clustering.restarts import Clustering, squares_scale
from playground.textbook.clustering.scores import Silhouette, silhouette

MOST_SPOKES = 400
MEASURES = {"elbow": "WCSS", "silhouette": "mean silhouette", "calinski-harabasz": "Calinski-Harabasz", "gap": "gap"}
BARS = {"peak": "highest gap − s", "next": "next gap − s"}  # what a gap must reach, under each rule


@dataclass(frozen=True, eq=False)
class Sweep:
    """What is the same for every k."""

    data: Data
    method: str
    gap_rule: str
    largest: int
    asked_for: int

    @cached_property
    def scale(self) -> float:
        return distance_scale(self.data)

    @cached_property
    def total(self) -> float:
        """The sum of squares round the mean of all points."""
        return float(self.data.X.var(axis=0).sum() * len(self.data.X))

    @property
    def total_scale(self) -> float:
        return squares_scale(self.total, len(self.data.X), self.scale)


@dataclass(frozen=True, eq=False)
class Trial:
    """One k. `references` are their WCSS, and `step` is its last."""

    sweep: Sweep
    clustering: Clustering
    score: float = np.nan
    deviation: float = 0
    references: tuple[float, ...] = ()
    step: int = 0

    @property
    def k(self) -> int:
        return len(self.clustering.centroids)

    @property
    def undefined(self) -> str:
        """Why it has no score, if it has none."""
        if not np.isnan(self.score):
            return ""
        if self.sweep.method == "silhouette":
            return ONE_CLUSTER if self.k == 1 else ALL_ALONE
        if self.clustering.wcss:
            return "With one cluster Calinski-Harabasz is undefined: it divides by k − 1, which is 0."
        cannot = "take its logarithm" if self.sweep.method == "gap" else "divide by it"
        return f"With k = {self.k} the WCSS is 0. The score is undefined: it would {cannot}."

    @cached_property
    def silhouette(self) -> Silhouette | None:
        X = self.sweep.data.X
        return silhouette(X, self.clustering.clusters, self.sweep.scale) if 1 < self.k < len(X) else None


def curve(sweep: Sweep, trials: Sequence[Trial], best: Trial | None = None) -> Chart:
    method, trials = sweep.method, [trial for trial in trials if not trial.undefined]
    if not trials:
        return Curves("Curve", [], MEASURES[method])
    ks, scores = np.array([trial.k for trial in trials]), np.array([trial.score for trial in trials])
    curves = [Curve(MEASURES[method], ks, scores, steps=[trial.step for trial in trials])]
    if method == "gap" and len(trials) > 1:
        lowered = scores - [trial.deviation for trial in trials]
        x, bar = ks, np.full(len(ks), lowered[scores.argmax()])
        if sweep.gap_rule == "next":
            x, bar = ks[:-1], lowered[1:]
        curves.append(Curve(BARS[sweep.gap_rule], x, bar, dashed=True, group=NO_GROUP))
    if method == "elbow" and best:
        chord = np.interp(best.k, ks[[0, -1]], scores[[0, -1]])
        curves.append(Curve("first to last k", ks[[0, -1]], scores[[0, -1]], dashed=True, group=NO_GROUP))
        label = f"elbow: furthest below it, at k = {best.k}"
        curves.append(Curve(label, np.full(2, best.k), np.array([chord, best.score]), group=NO_GROUP))
    current = best or trials[-1]
    return Curves(
        "Curve",
        curves,
        "number of clusters k",
        y_label="within-cluster sum of squares" if method == "elbow" else MEASURES[method],
        x_range=(1, sweep.largest),
        spot=(current.k, current.score),
    )


def picture(chart: Chart, trial: Trial, caption: str, formula: list[str], *marks: Mark) -> Story:
    """Without marks of its own, each point has a spoke to its centroid."""
    X, clustering = trial.sweep.data.X, trial.clustering
    values = {"silhouette": trial.silhouette.s} if trial.silhouette else {}
    instead = ONE_CLUSTER if trial.k == 1 else ALL_ALONE
    plot = Silhouettes("Silhouettes", values.get("silhouette", np.empty(0)), clustering.clusters, instead)
    plot = replace(plot, data_rows=np.arange(len(X)), on_request=trial.sweep.method != "silhouette")
    shown = [*(marks or [spokes(X, clustering)]), centroid_marks(clustering.centroids)]
    return Story(caption, formula, shown, [chart, plot], clustering.clusters, values)


def spokes(X: Array, clustering: Clustering) -> Segments:
    clusters = clustering.clusters[:MOST_SPOKES]
    return Segments(X[:MOST_SPOKES], clustering.centroids[clusters], role="faint", groups=clusters)
