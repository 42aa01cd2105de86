"""What each step of DBSCAN says and shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.core.charts import Histogram, Table, Threshold
from playground.core.marks import Circle, Crosses, Discs, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.errors import Offer
from playground.textbook.arrays import Array
from playground.wording import count, num, tex

if TYPE_CHECKING:
    from playground.algorithms.clustering.dbscan import Clusters, Parameters

MOST_SPOKES = 60


def picture(now: Clusters, caption: str, formula: Sequence[str] = (), *extra: Mark) -> Story:
    survey, clusters = now.survey, now.fitted()
    cores, borders, noise, _ = now.kinds()
    marks = [
        Discs(cores, survey.eps, label="core, with its reach", groups=clusters[cores]),
        Rings(borders, label="border"),
        Crosses(noise, label="noise"),
    ]
    tallies = [np.bincount(clusters[kind], minlength=clusters.max() + 1) for kind in (cores, borders)]
    rows = [
        (str(index + 1), *(f"{each:,}" for each in tally)) for index, tally in enumerate(zip(*tallies, strict=True))
    ]
    needed = f"radius that holds {count(min(survey.min_samples, len(clusters)), 'point')}"
    charts = [
        Histogram(
            "Radius",
            survey.core_distances,
            needed,
            Threshold(survey.eps, "eps", "ε"),
            data_rows=np.arange(len(clusters)),
        ),
        Table("Clusters", ("cluster", "core", "border"), rows),
    ]
    values = {"points within ε": np.where(survey.visited_at <= now.visits, survey.crowd, np.nan)}
    return Story(caption, formula, [*marks, *extra], charts, clusters, values)


def counted(now: Clusters, point: int, caption: str) -> Story:
    """One point's circle, with a spoke to each of its neighbours."""
    survey, near = now.survey, now.survey.neighbours(point)
    enough = len(near) >= survey.min_samples
    sign = r"\geq" if enough else "<"
    formula = [rf"N = \{{y : \|y - x\| \leq {tex(survey.eps)}\}}", f"|N| = {len(near)} {sign} {survey.min_samples}"]
    circle = Circle([point], survey.eps, label="radius ε", role="focus")
    story = picture(now, caption, formula, Segments([point], near[:MOST_SPOKES], role="plain"), circle)
    histogram, table = story.charts
    assert isinstance(histogram, Histogram)
    return replace(story, charts=[replace(histogram, focus=float(survey.core_distances[point])), table])


def crowd_of(now: Clusters, point: int) -> str:
    return f"{now.survey.data.name(point).capitalize()} has {count(now.survey.crowd[point], 'point')} within ε"


@told_later
def tell_start(now: Clusters, parameters: Parameters) -> Telling:
    survey = now.survey
    caption = (
        f"A core point has at least {count(survey.min_samples, 'point')}, itself included, within the radius "
        f"ε = {num(survey.eps)}{'' if parameters.eps else ', which is fitted to the data'}. "
        "Clusters spread from core point to core point."
    )
    yield caption
    return picture(now, caption, (), Circle([0], survey.eps, label="radius ε", role="focus"))


@told_later
def tell_noise(now: Clusters, point: int) -> Telling:
    caption = (
        f"{crowd_of(now, point)}, fewer than {now.survey.min_samples}. It is noise, unless a cluster reaches it later."
    )
    yield caption
    return counted(now, point, caption)


@told_later
def tell_seed(now: Clusters, point: int) -> Telling:
    cluster, joined = now.survey.cluster[point] + 1, int((now.survey.joined_at == now.visits).sum()) - 1
    others = count(joined, "neighbour joins", "neighbours join")
    caption = f"{crowd_of(now, point)}, so it is core and starts cluster {cluster}. {others} it."
    yield caption
    return counted(now, point, caption)


@told_later
def tell_visit(now: Clusters, point: int) -> Telling:
    survey = now.survey
    recruits = np.flatnonzero(survey.joined_at == now.visits)
    verdict = f", fewer than {survey.min_samples}. It is a border point: the cluster does not spread from it."
    if survey.crowd[point] >= survey.min_samples:
        news = f"{count(len(recruits), 'more joins', 'more join')} cluster {survey.cluster[point] + 1}"
        verdict = f", so it is core. {news if len(recruits) else 'It reaches no new point'}."
    if rescued := int((survey.visited_at[recruits] < now.visits).sum()):
        verdict += f" {count(rescued, 'was', 'were')} noise until now."
    caption = crowd_of(now, point) + verdict
    yield caption
    return counted(now, point, caption)


@told_later
def tell_wave(now: Clusters, visited: Array, began: int) -> Telling:
    survey = now.survey
    cores = int((survey.crowd[visited] >= survey.min_samples).sum())
    recruits = np.flatnonzero((survey.joined_at > began) & (survey.joined_at <= now.visits))
    hosts = visited[survey.joined_at[recruits] - began - 1]
    caption = (
        f"Cluster {survey.cluster[visited[0]] + 1} spreads. Of its {count(len(visited), 'newest point')}, "
        f"{count(cores, 'is core and brings', 'are core and bring')} in {len(recruits):,} more."
    )
    yield caption
    size = int((now.fitted() == survey.cluster[visited[0]]).sum())
    formula = [f"|C| = {size - len(recruits)} + {len(recruits)} = {size}"]
    return picture(now, caption, formula, Segments(hosts, recruits, arrows=True, label="brings in", role="focus"))


@told_later
def tell_complete(now: Clusters, cluster: int) -> Telling:
    survey, members = now.survey, np.flatnonzero(now.fitted() == cluster)
    cores = int((survey.crowd[members] >= survey.min_samples).sum())
    caption = (
        f"Cluster {cluster + 1} can reach no further. It has {count(cores, 'core point')} "
        f"and {count(len(members) - cores, 'border point')}."
    )
    yield caption
    last = members[[survey.joined_at[members].argmax()]]
    formula = [f"|C| = {cores} + {len(members) - cores} = {len(members)}"]
    story = picture(now, caption, formula, Rings(last, label="last to join", role="focus"))
    return replace(story, question=WhereTo(f"Where will cluster {cluster + 1} stop spreading?", last))


@told_later
def tell_end(now: Clusters, parameters: Parameters) -> Telling:
    survey, (cores, borders, noise, _) = now.survey, now.kinds()
    n, clusters = len(survey.crowd), survey.cluster.max() + 1
    strays = count(len(noise), "point is", "points are") if len(noise) else "No point is"
    formula = [r"\text{core} + \text{border} + \text{noise}", f"= {len(cores)} + {len(borders)} + {len(noise)} = {n}"]
    caption = (
        f"Every point is visited: {count(clusters, 'cluster')}, with {count(len(cores), 'core point')} and "
        f"{len(borders):,} on a border. {strays} noise."
    )
    if clusters == 1 and not len(noise):
        caption += " A smaller ε may part them."
    if not clusters:
        remedy = "Raise ε, or ask for fewer." if n >= survey.min_samples else "Add points, or ask for fewer."
        caption = (
            f"All points are noise: a core needs {survey.min_samples} points within ε = {num(survey.eps)}, "
            f"and the most crowded has {survey.crowd.max()}. {remedy}"
        )
    yield caption
    story = picture(now, caption, formula)
    if not clusters and parameters.eps and n >= survey.min_samples:
        offer = Offer("Fit ε to the data", {"parameters": {"min_samples": survey.min_samples}})
        return replace(story, offer=("ε is too small for these units.", offer))
    return story
