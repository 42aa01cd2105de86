"""What each step of choosing k says and shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.clustering.centres import centroid_marks
from playground.algorithms.clustering.choose_k.trials import MEASURES, MOST_SPOKES, Sweep, Trial, curve, picture, spokes
from playground.algorithms.clustering.distance_tables import silhouettes
from playground.algorithms.clustering.kmeans_working import errors_table, exact_errors
from playground.algorithms.clustering.spaces import Space
from playground.core.marks import Boxes, Dots, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.errors import Offer
from playground.printing.arithmetic import difference, tex_quotient
from playground.printing.digits import addition, portion
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.choose_k import below_chord
from playground.textbook.clustering.restarts import Clustering
from playground.wording import count, num, tex


@told_later
def tell_clustering(sweep: Sweep, before: Sequence[Trial], trial: Trial, starts: int) -> Telling:
    sizes = np.bincount(trial.clustering.clusters, minlength=trial.k)
    caption = f"How many clusters are there? Start with k = 1: all {sizes[0]:,} points in one."
    if sweep.largest < sweep.asked_for:
        caption += f" They are on only {sweep.largest} spots, so k stops there."
    question = None
    if before:
        runs = f"The best of {starts} runs of k-means" if starts > 1 else "One run of k-means"
        caption = f"Try k = {trial.k}. {runs} has a new cluster of {count(sizes[-1], 'point')}."
        question = WhereTo(f"With k = {trial.k}, where will the new centroid go?", trial.clustering.centroids[-1])
    yield caption
    # The first WCSS is the total sum of squares, which is known from the start.
    known = [replace(trial, score=trial.clustering.wcss)] if sweep.method == "elbow" and not before else before
    return replace(picture(curve(sweep, known), trial, caption, []), question=question)


@told_later
def tell_reference(
    sweep: Sweep, before: Sequence[Trial], trial: Trial, points: Array, found: Clustering, total: int
) -> Telling:
    caption = (
        f"Reference {len(trial.references)} of {total}: as many points, scattered uniformly over the data's box. "
        f"With k = {trial.k} their WCSS is {num(found.wcss)}; the data's is {num(trial.clustering.wcss)}."
    )
    yield caption
    [wcss] = operands(np.log(found.wcss), np.log, found.wcss)
    formula = [rf"\ln W^*_{{{len(trial.references)}}} = \ln {tex(wcss)} = {tex(np.log(found.wcss))}"]
    box = Boxes(sweep.data.X.min(axis=0), sweep.data.X.max(axis=0), label="the data's box", role="faint")
    charts = picture(curve(sweep, before), trial, caption, formula).charts
    marks = [box, spokes(points, found), centroid_marks(found.centroids)]
    return Story(caption, formula, marks, charts, found.clusters, group_name="reference's cluster", moved=points)


@told_later
def tell_score(sweep: Sweep, trials: Sequence[Trial]) -> Telling:
    trial = trials[-1]
    if trial.undefined:
        yield trial.undefined
        return picture(curve(sweep, trials), trial, trial.undefined, [])
    tell = {"elbow": _wcss, "silhouette": _silhouette, "calinski-harabasz": _ratio, "gap": _gap}[sweep.method]
    return (yield from tell(sweep, trials))


def _wcss(sweep: Sweep, trials: Sequence[Trial]) -> Telling:
    trial, found = trials[-1], trials[-1].clustering
    caption = f"With k = {trial.k} the within-cluster sum of squares (WCSS) is {num(trial.score)}."
    if len(trials) > 1 and (drop := ties.zeroed(trials[-2].score - trial.score, sweep.total_scale)) >= 0:
        caption += f" The extra cluster removes {portion(drop / sweep.total)} of the total."
    elif len(trials) > 1:
        caption += " That is more than before, a local minimum: give k-means more restarts."
    yield caption
    errors = exact_errors(sweep.data, found.centroids, found.clusters)
    parts = np.bincount(found.clusters, errors)
    formula = [r"\mathrm{WCSS} = \sum \|x - \mu\|^2", f"= {addition(parts) if trial.k > 1 else tex(trial.score)}"]
    story = picture(curve(sweep, trials), trial, caption, formula)
    return replace(story, working=lambda: [errors_table(sweep.data, errors, found.clusters)])


def _silhouette(sweep: Sweep, trials: Sequence[Trial]) -> Telling:
    trial, near, clusters = trials[-1], trials[-1].silhouette, trials[-1].clustering.clusters
    assert near
    x = int(ties.argmin(np.where(np.bincount(clusters)[clusters] > 1, near.s, np.inf), 1))
    caption = (
        f"With k = {trial.k} the mean silhouette is {num(trial.score)}. The worst placed point is on average "
        f"{num(near.a[x])} from its own cluster (a) and {num(near.b[x])} from the next (b)."
    )
    yield caption
    a, b = operands(near.s[x], lambda a, b: (b - a) / max(a, b), near.a[x], near.b[x])
    formula = [
        r"s = (b - a) / \max(a, b)",
        rf"= ({tex(b)} - {tex(a)}) / {tex(max(a, b))} = {tex(near.s[x])}",
        rf"\bar s = {tex_quotient(trial.score * len(clusters), len(clusters), trial.score)}",
    ]
    next_best = np.unique(clusters)[ties.argmin(near.to_others[x], sweep.scale + near.b[x])]
    ends = np.flatnonzero((clusters == clusters[x]) | (clusters == next_best))[:MOST_SPOKES]
    lines = Segments([x], ends, label="distances in a and b", role="faint", groups=clusters[ends])
    story = picture(
        curve(sweep, trials), trial, caption, formula, lines, Rings([x], label="worst placed", role="focus")
    )
    return replace(story, working=lambda: silhouettes(Space(sweep.data), clusters))


def _ratio(sweep: Sweep, trials: Sequence[Trial]) -> Telling:
    trial, X, found = trials[-1], sweep.data.X, trials[-1].clustering
    between, k = sweep.total - found.wcss, trial.k
    caption = (
        f"With k = {k} the sum of squares is {num(between)} between the clusters and {num(found.wcss)} within them. "
        f"Allowing for k, their ratio is {num(trial.score)}."
    )
    yield caption
    between, within = operands(trial.score, lambda b, w: b / (k - 1) / (w / (len(X) - k)), between, found.wcss)
    formula = [
        r"\mathrm{CH} = \frac{\mathrm{BCSS} / (k - 1)}{\mathrm{WCSS} / (n - k)}",
        rf"= \frac{{{tex(between)} / {k - 1}}}{{{tex(within)} / {len(X) - k}}} = {tex(trial.score)}",
    ]
    arms = Segments(X.mean(axis=0), found.centroids, label="between", role="focus")
    marks = spokes(X, found), arms, Dots(X.mean(axis=0), label="mean of all")
    return picture(curve(sweep, trials), trial, caption, formula, *marks)


def _gap(sweep: Sweep, trials: Sequence[Trial]) -> Telling:
    trial, logs = trials[-1], np.log(trials[-1].references)
    own, theirs = operands(
        trial.score, lambda own, theirs: theirs - own, ties.zeroed(np.log(trial.clustering.wcss), 1), logs.mean()
    )
    caption = (
        f"With k = {trial.k} the log of the WCSS is {num(own)} for the data and on average "
        f"{num(theirs)} for the references: a gap of {num(trial.score)}, "
        f"with standard deviation s = {num(trial.deviation)}."
    )
    yield caption
    mean, wcss = operands(trial.score, lambda mean, wcss: mean - np.log(wcss), logs.mean(), trial.clustering.wcss)
    [deviation] = operands(trial.deviation, lambda deviation: deviation * np.sqrt(1 + 1 / len(logs)), logs.std())
    formula = [
        r"\mathrm{gap} = \mathrm{mean}(\ln W^*) - \ln W",
        rf"= {tex(mean)} - \ln {tex(wcss)} = {tex(trial.score)}",
        rf"s = {tex(deviation)} \sqrt{{1 + 1/{len(logs)}}} = {tex(trial.deviation)}",
    ]
    return picture(curve(sweep, trials), trial, caption, formula)


@told_later
def tell_choice(sweep: Sweep, trials: Sequence[Trial], best: Trial) -> Telling:
    caption, formula = _reason(sweep, [trial for trial in trials if not trial.undefined], best)
    yield caption
    changes = {"algorithm": "kmeans", "parameters": {"n_clusters": best.k, "init": "k-means++"}}
    offer = f"The rule picks k = {best.k}.", Offer(f"Run k-means with k = {best.k}", changes)
    return replace(picture(curve(sweep, trials, best), best, caption, formula), offer=offer)


def _reason(sweep: Sweep, trials: Sequence[Trial], best: Trial) -> tuple[str, list[str]]:
    method, k, score = sweep.method, best.k, best.score
    if method == "elbow":
        sag = ties.zeroed(below_chord(np.array([trial.score for trial in trials])).max(), sweep.total_scale)
        caption = f"The elbow is at k = {k}, furthest below the dashed line. Beyond it, clusters gain less."
        return caption, [rf"\mathrm{{line}} - \mathrm{{WCSS}} = {difference(score + sag, score, sag)}"]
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
        return f"The gap is still rising by more than its SD at the last k, {k}. Try a larger k.", []
    rival, which = (trials[k], "next") if rule == "next" else (peak, "highest")
    gap, bar = apart(score, rival.score - rival.deviation)
    caption = f"k = {k} is the first whose gap, {num(gap)}, is at least the {which} gap less one SD, {num(bar)}. "
    if rival is best:
        caption = f"The highest gap is {num(score)}, at k = {k}, and no smaller k comes within one SD of it. "
    formula = [
        rf"\mathrm{{gap}}({k}) \geq \mathrm{{gap}}({rival.k}) - s_{{{rival.k}}}",
        rf"{tex(gap)} \geq {difference(rival.score, rival.deviation, bar)}",
    ]
    if peak.score - 2 * peak.deviation > score:
        return f"{caption}But the rule looks only one ahead: the gap peaks at k = {peak.k}.", formula
    return caption + ("So it finds no clusters at all." if k == 1 else "Going on gains no more than chance."), formula
