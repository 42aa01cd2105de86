"""What each step of choosing k says and shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from playground.algorithms.cluster.centres import centroid_marks
from playground.algorithms.cluster.criteria import Closeness, Clustering, below_chord, closeness
from playground.core.algorithm import Data
from playground.core.charts import Chart, Curve, Curves, Table
from playground.core.charts.silhouettes import Silhouettes
from playground.core.cluster_scores import ALL_ALONE, ONE_CLUSTER
from playground.core.marks import Boxes, Dots, Hull, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, told_later
from playground.data.dataset import Array
from playground.errors import Offer
from playground.wording import count, num, percent, tex, tex_sum

MOST_SPOKES = 400
MEASURES = {"elbow": "WCSS", "silhouette": "mean silhouette", "calinski-harabasz": "Calinski-Harabasz", "gap": "gap"}
BARS = {"peak": "highest gap − s", "next": "next gap − s"}  # what a gap must reach, under each rule


@dataclass(frozen=True)
class Sweep:
    """What is the same for every k."""

    method: str
    gap_rule: str
    largest: int


@dataclass(frozen=True, eq=False)
class Trial:
    """One k. `undefined` says why it has no score. `spreads` are the references' WCSS, and `step` is its last."""

    data: Data
    clustering: Clustering
    score: float = 0
    deviation: float = 0
    undefined: str = ""
    spreads: Array = field(default_factory=lambda: np.empty(0))
    step: int = 0

    @property
    def k(self) -> int:
        return len(self.clustering.centroids)

    @property
    def total(self) -> float:
        return float(self.data.X.var(axis=0).sum() * len(self.data.X))

    @cached_property
    def closeness(self) -> Closeness | None:
        return closeness(self.data.X, self.clustering.clusters) if 1 < self.k < len(self.data.X) else None


def curve(sweep: Sweep, trials: Sequence[Trial], best: Trial | None = None) -> Chart:
    method, trials = sweep.method, [trial for trial in trials if not trial.undefined]
    if not trials:
        return Table("Curve", ("k", MEASURES[method]), [(str(k), "?") for k in range(1, sweep.largest + 1)])
    ks, scores = np.array([trial.k for trial in trials]), np.array([trial.score for trial in trials])
    curves = [Curve(MEASURES[method], ks, scores, steps=[trial.step for trial in trials])]
    if method == "gap" and len(trials) > 1:
        lowered = scores - [trial.deviation for trial in trials]
        x, bar = (
            (ks[:-1], lowered[1:]) if sweep.gap_rule == "next" else (ks, np.full(len(ks), lowered[scores.argmax()]))
        )
        curves.append(Curve(BARS[sweep.gap_rule], x, bar, dashed=True))
    if method == "elbow" and best:
        curves.append(Curve("straight line", ks[[0, -1]], scores[[0, -1]], dashed=True))
    return Curves("Curve", curves, f"{MEASURES[method]} by k", best.k if best else None, x_range=(1, sweep.largest))


def picture(chart: Chart, trial: Trial, caption: str, formula: list[str], *marks: Mark) -> Story:
    clusters, points = trial.clustering.clusters, Rings(np.arange(len(trial.data.X)), role="focus")
    values = {"silhouette": trial.closeness.silhouettes} if trial.closeness else {}
    instead = ONE_CLUSTER if trial.k == 1 else ALL_ALONE
    plot = Silhouettes("Silhouettes", values.get("silhouette", np.empty(0)), clusters, points, instead)
    return Story(
        caption, formula, [*marks, centroid_marks(trial.clustering.centroids)], [chart, plot], clusters, values
    )


def spokes(X: Array, clustering: Clustering) -> Segments:
    clusters = clustering.clusters[:MOST_SPOKES]
    return Segments(X[:MOST_SPOKES], clustering.centroids[clusters], label="within", role="faint", groups=clusters)


@told_later
def tell_clustering(sweep: Sweep, before: Sequence[Trial], trial: Trial, starts: int) -> Story:
    sizes = np.bincount(trial.clustering.clusters, minlength=trial.k)
    caption = f"Start with k = 1: all {sizes[0]:,} points are one cluster, round their mean."
    question = None
    if before:
        runs = f"The best of {starts} runs of k-means" if starts > 1 else "One run of k-means"
        caption = f"Try k = {trial.k}. {runs} has a new cluster of {count(sizes[-1], 'point')}."
        question = WhereTo(f"With k = {trial.k}, where will the new centroid go?", trial.clustering.centroids[-1])
    return replace(picture(curve(sweep, before), trial, caption, []), question=question)


@told_later
def tell_reference(
    sweep: Sweep,
    before: Sequence[Trial],
    trial: Trial,
    points: Array,
    found: Clustering,
    spreads: tuple[float, ...],
    total: int,
) -> Story:
    caption = (
        f"Reference {len(spreads)} of {total}: as many points, scattered evenly over the data's box. "
        f"With k = {trial.k} their WCSS is {num(found.wcss)}; the data's is {num(trial.clustering.wcss)}."
    )
    formula = [rf"\ln W^*_{{{len(spreads)}}} = \ln {tex(found.wcss)} = {tex(np.log(found.wcss))}"]
    box = Boxes(trial.data.X.min(axis=0), trial.data.X.max(axis=0), label="the data's box", role="faint")
    charts = picture(curve(sweep, before), trial, caption, formula).charts
    marks = [box, spokes(points, found), centroid_marks(found.centroids)]
    return Story(caption, formula, marks, charts, found.clusters, group_name="reference's cluster", moved=points)


@told_later
def tell_score(sweep: Sweep, trials: Sequence[Trial]) -> Story:
    trial = trials[-1]
    if trial.undefined:
        return picture(curve(sweep, trials), trial, trial.undefined, [], spokes(trial.data.X, trial.clustering))
    tell = {"elbow": _wcss, "silhouette": _silhouette, "calinski-harabasz": _ratio, "gap": _gap}[sweep.method]
    caption, formula, marks = tell(trials)
    return picture(curve(sweep, trials), trial, caption, formula, *marks)


Telling = tuple[str, list[str], list[Mark]]


def _wcss(trials: Sequence[Trial]) -> Telling:
    trial, X, found = trials[-1], trials[-1].data.X, trials[-1].clustering
    parts = np.bincount(found.clusters, ((X - found.centroids[found.clusters]) ** 2).sum(axis=1))
    caption = f"With k = {trial.k} the squared distances to the centroids add up to a WCSS of {num(trial.score)}."
    if len(trials) > 1 and (drop := trials[-2].score - trial.score) >= 0:
        caption += f" The extra cluster saves {num(drop)}, which is {percent(drop / trial.total)} of the whole spread."
    elif len(trials) > 1:
        caption += " That is more than before, so k-means was trapped: give it more starts."
    total = f"= {tex_sum(parts)} = {tex(trial.score)}" if trial.k > 1 else f"= {tex(trial.score)}"
    return caption, [r"\mathrm{WCSS} = \sum \|x - \mu\|^2", total], [spokes(X, found)]


def _silhouette(trials: Sequence[Trial]) -> Telling:
    trial, near, clusters = trials[-1], trials[-1].closeness, trials[-1].clustering.clusters
    assert near
    x = int(np.where(np.bincount(clusters)[clusters] > 1, near.silhouettes, np.inf).argmin())
    a, b = near.a[x], near.b[x]
    caption = (
        f"With k = {trial.k} the mean silhouette is {num(trial.score)}. The worst placed point is on average "
        f"{num(a)} from its own cluster (a) and {num(b)} from the next (b)."
    )
    formula = [
        r"s = (b - a) / \max(a, b)",
        rf"= ({tex(b)} - {tex(a)}) / {tex(max(a, b))} = {tex(near.silhouettes[x])}",
        rf"\bar s = {tex(near.silhouettes.sum())} / {len(clusters)} = {tex(trial.score)}",
    ]
    ends = np.flatnonzero((clusters == clusters[x]) | (clusters == near.next_best[x]))[:MOST_SPOKES]
    lines = Segments([x], ends, label="distances in a and b", role="faint", groups=clusters[ends])
    return caption, formula, [lines, Rings([x], label="worst placed", role="alert")]


def _ratio(trials: Sequence[Trial]) -> Telling:
    trial, X, found = trials[-1], trials[-1].data.X, trials[-1].clustering
    between = trial.total - found.wcss
    caption = (
        f"With k = {trial.k} the spread is {num(between)} between the clusters and {num(found.wcss)} within them. "
        f"Allowing for k, their ratio is {num(trial.score)}."
    )
    formula = [
        r"\mathrm{CH} = \frac{\mathrm{BCSS} / (k - 1)}{\mathrm{WCSS} / (n - k)}",
        rf"= \frac{{{tex(between)} / {trial.k - 1}}}{{{tex(found.wcss)} / {len(X) - trial.k}}} = {tex(trial.score)}",
    ]
    arms = Segments(X.mean(axis=0), found.centroids, label="between", role="focus")
    return caption, formula, [spokes(X, found), arms, Dots(X.mean(axis=0), label="mean of all")]


def _gap(trials: Sequence[Trial]) -> Telling:
    trial, logs = trials[-1], np.log(trials[-1].spreads)
    caption = (
        f"With k = {trial.k} the log of the WCSS is {num(np.log(trial.clustering.wcss))} for the data and on average "
        f"{num(logs.mean())} for the references: a gap of {num(trial.score)}, give or take s = {num(trial.deviation)}."
    )
    formula = [
        r"\mathrm{gap} = \mathrm{mean}(\ln W^*) - \ln W",
        rf"= {tex(logs.mean())} - \ln {tex(trial.clustering.wcss)} = {tex(trial.score)}",
        rf"s = {tex(logs.std())} \sqrt{{1 + 1/{len(logs)}}} = {tex(trial.deviation)}",
    ]
    return caption, formula, [spokes(trial.data.X, trial.clustering)]


@told_later
def tell_choice(sweep: Sweep, trials: Sequence[Trial], best: Trial) -> Story:
    caption, formula = _reason(sweep, [trial for trial in trials if not trial.undefined], best)
    clusters = best.clustering.clusters
    hulls = [Hull(np.flatnonzero(clusters == each), label="chosen", groups=[each]) for each in np.unique(clusters)]
    changes = {"algorithm": "kmeans", "parameters": {"n_clusters": best.k, "init": "k-means++"}}
    offer = f"The rule picks k = {best.k}.", Offer(f"Run k-means with k = {best.k}", changes)
    return replace(picture(curve(sweep, trials, best), best, caption, formula, *hulls), offer=offer)


def _reason(sweep: Sweep, trials: Sequence[Trial], best: Trial) -> tuple[str, list[str]]:
    method, k, score = sweep.method, best.k, best.score
    if method == "elbow":
        sag = below_chord(np.array([trial.score for trial in trials])).max()
        caption = (
            f"The elbow is at k = {k}, where the curve sags furthest below the line between its ends: by {num(sag)}."
        )
        return caption, [rf"\mathrm{{line}} - \mathrm{{WCSS}} = {tex(score + sag)} - {tex(score)} = {tex(sag)}"]
    if method != "gap":
        caption = f"The {MEASURES[method]} is highest at k = {k}, with {num(score)}."
        if best is trials[-1] and len(trials) > 1:
            caption += " That is the last k with a score, so a larger one may do better still."
        elif k == 2:
            caption += " This rule cannot score k = 1, so it never says that there are no clusters."
        return caption, [rf"\arg\max_k \mathrm{{score}}(k) = {k}"]
    return _gap_reason(sweep.gap_rule, trials, best)


def _gap_reason(rule: str, trials: Sequence[Trial], best: Trial) -> tuple[str, list[str]]:
    k, score, peak = best.k, best.score, max(trials, key=lambda trial: trial.score)
    if best is trials[-1]:
        return f"The gap is still rising by more than its deviation s at the last k, {k}. Try a larger k.", []
    rival, which = (trials[k], "next") if rule == "next" else (peak, "highest")
    caption = (
        f"k = {k} is the first whose gap, {num(score)}, is at least the {which} gap less one deviation, "
        f"{num(rival.score - rival.deviation)}. "
    )
    if rival is best:
        caption = f"The highest gap is {num(score)}, at k = {k}, and no smaller k comes within one deviation of it. "
    formula = [
        rf"\mathrm{{gap}}({k}) \geq \mathrm{{gap}}({rival.k}) - s_{{{rival.k}}}",
        rf"{tex(score)} \geq {tex(rival.score)} - {tex(rival.deviation)} = {tex(rival.score - rival.deviation)}",
    ]
    if peak.score - 2 * peak.deviation > score:
        return f"{caption}But the rule looks only one ahead: the gap peaks at k = {peak.k}.", formula
    return caption + ("So it finds no clusters at all." if k == 1 else "Going on gains no more than chance."), formula
