"""Agglomerative clustering: start with every point alone, and keep merging the two closest clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import tee

import numpy as np

from playground.algorithms.clustering import examples
from playground.algorithms.clustering.cutting import Drawing, check_cut, cluster_name, cut_step, n_clusters_parameter
from playground.algorithms.clustering.dendrogram import Hierarchy
from playground.algorithms.clustering.hierarchy_working import merge_tables, start_tables
from playground.algorithms.clustering.spaces import Space, metric_parameter
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.marks import Mark, Segments
from playground.core.parameters import choice, level
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichPair
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.errors import InputError, Offer
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering import agglomerative as textbook
from playground.textbook.clustering.dendrogram import Merged, cut_at, cut_into
from playground.wording import count, num, tex

LINKAGES = {
    "single": "the distance between their nearest points",
    "complete": "the distance between their furthest points",
    "average": "the mean distance between their points",
    "centroid": "the distance between their means",
    "ward": "how much merging them adds to the within-cluster variance",
}
NAMES = {name: name for name in LINKAGES} | {"ward": "Ward"}
PAIRWISE = ("single", "complete", "average")  # the linkages that need no means


class Line(Pseudocode):
    START = "start with each point as a cluster"
    MERGE = "merge the two closest clusters"
    REPEAT = "repeat until one is left"
    CUT = "cut the dendrogram"


@dataclass(frozen=True)
class Parameters:
    linkage: str = choice("ward", "Linkage", NAMES, help="How the distance between two clusters is measured.")
    n_clusters: int = n_clusters_parameter()
    distance_threshold: float | None = level(
        "Cut height",
        limits=(0, 1e40),
        help="Cut the dendrogram at this height instead of at k clusters. You can also drag the line on it.",
    )
    metric: str = metric_parameter(when={"linkage": PAIRWISE})


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    space = Space(data, parameters.metric)
    n, linkage, scale = len(data.X), parameters.linkage, space.scale
    if linkage not in PAIRWISE and not (space.is_euclidean or space.given):
        raise InputError(
            f"{linkage.capitalize()} linkage needs Euclidean distance. For Manhattan, try single or complete.",
            Offer("Use Euclidean distance", {"parameters": {"linkage": linkage, "n_clusters": parameters.n_clusters}}),
        )
    check_cut(n, parameters)
    # Only the drawing looks ahead: it must know where each leaf will hang, so that no branches cross.
    events, ahead = tee(textbook.agglomerative(space.points, getattr(textbook, linkage), scale, space.metric))
    merges = (event for event in ahead if isinstance(event, Merged))
    hierarchy = cache(lambda: Hierarchy(merges, space, f"{NAMES[linkage]} linkage distance"))
    # A hull would cover whatever a chain winds round, so single linkage is drawn as its links.
    draw = partial(chains, cache(lambda: links(hierarchy()))) if linkage == "single" else Hierarchy.nested

    for done, event in enumerate(events):
        if isinstance(event, Merged):
            told = tell_merge(hierarchy, draw, linkage, done, event)
            metrics = {"clusters": n - done, "height": event.height}
            yield Step(told, Line.MERGE if done < n - 1 else Line.REPEAT, metrics=metrics)
        else:
            yield Step(tell_start(space, hierarchy, linkage), Line.START, metrics={"clusters": n})
    yield cut_step(hierarchy(), parameters, scale, Line.CUT, draw)
    return "cut"


# What each step says and shows


def links(hierarchy: Hierarchy) -> Array:
    """(merges, 2) the nearest two points across each merge: together, a minimum spanning tree."""
    sides = (map(hierarchy.members, children) for children in hierarchy.children.tolist())
    return np.array([extreme_pair(hierarchy.space, left, right, np.argmin) for left, right in sides], int).reshape(
        -1, 2
    )


def chains(all_links: Callable[[], Array], hierarchy: Hierarchy, made: Array) -> list[Mark]:
    start, end = all_links()[made].T
    return [Segments(start, end, label="link", groups=hierarchy.labels(made)[start])]


def extreme_pair(space: Space, left: Array, right: Array, pick: Callable[[Array], np.intp]) -> tuple[int, int]:
    pairs = space.between(left, right)
    a, b = np.unravel_index(pick(pairs), pairs.shape)
    return left[a], right[b]


def measure(space: Space, left: Array, right: Array, linkage: str, height: float) -> tuple[Segments, list[str]]:
    """The line that the linkage measures between two clusters, and its working."""
    X, apart_by = space.data.X, space.tex("a", "b")
    if linkage in ("single", "complete"):
        a, b = extreme_pair(space, left, right, np.argmin if linkage == "single" else np.argmax)
        extreme = r"\min" if linkage == "single" else r"\max"
        line = Segments([a], [b], label="linkage distance", role="focus")
        return line, [rf"d(A, B) = {extreme} {apart_by} = {tex(height)}"]
    a, b = len(left), len(right)
    formula = [rf"d(A, B) = \|\mu_A - \mu_B\| = {tex(height)}"]
    if linkage == "average":
        [total] = operands(height, lambda total: total / (a * b), height * a * b)
        formula = [rf"d(A, B) = \sum {apart_by} / (|A|\,|B|)", rf"= {tex(total)} / ({a} \cdot {b}) = {tex(height)}"]
    elif linkage == "ward":
        weight = np.sqrt(2 * a * b / (a + b))
        [between] = operands(height, lambda between: weight * between, height / weight)
        formula = [
            r"d = \sqrt{2\,|A|\,|B| / (|A| + |B|)}\ \|\mu_A - \mu_B\|",
            rf"= \sqrt{{2 \cdot {a} \cdot {b} / {a + b}}} \cdot {tex(between)} = {tex(height)}",
        ]
    if space.given:  # which has no means to draw
        return Segments(np.repeat(left, b), np.tile(right, a), label="pairs", role="faint"), formula
    return Segments(X[left].mean(axis=0), X[right].mean(axis=0), label="between the means", role="focus"), formula


@told_later
def tell_start(space: Space, hierarchy: Callable[[], Hierarchy], linkage: str) -> Telling:
    caption = (
        "Each point starts as its own cluster. Which two are closest? "
        f"{linkage.capitalize()} linkage goes by {LINKAGES[linkage]}."
    )
    if space.given and linkage not in PAIRWISE:
        caption += " It takes the distances to be Euclidean."
    yield caption
    chart = hierarchy().chart(0, hierarchy().first(0))
    marks, groups = hierarchy().numbers(), np.full(len(space.points), NO_GROUP)
    return Story(caption, (), marks, [chart], groups, working=lambda: start_tables(space))


@told_later
def tell_merge(laid_out: Callable[[], Hierarchy], draw: Drawing, linkage: str, done: int, merge: Merged) -> Telling:
    hierarchy = laid_out()
    space, data = hierarchy.space, hierarchy.space.data
    left, right = hierarchy.members(merge.left), hierarchy.members(merge.right)
    first, second = cluster_name(data, left), cluster_name(data, right)
    height, peak = merge.height, hierarchy.peaks[done - 1]
    outcome = f"leaving {count(len(data.X) - done, 'cluster')}"
    if ties.below(height, peak, space.scale + peak):
        height, peak = apart(height, peak)
        outcome = f"below their own merge at {num(peak)}: an inversion, because a mean moved closer"
    caption = f"The closest are {first} and {second}. They merge at height {num(height)}, {outcome}."
    yield caption
    made = hierarchy.first(done)
    line, formula = measure(space, left, right, linkage, merge.height)
    sides = [hierarchy.in_focus(side, "merging") for side in (merge.left, merge.right)]
    marks = [*draw(hierarchy, made), *sides * (linkage != "single"), line, *hierarchy.numbers()]
    chart, groups = hierarchy.chart(done, made), hierarchy.labels(made, lone_points=False)
    story = Story(caption, formula, marks, [chart], groups, question=WhichPair("Which two merge next?", left, right))
    return replace(story, working=lambda: merge_tables(hierarchy, linkage, done))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    space = Space(data, parameters.metric)
    if parameters.linkage == "centroid" or (parameters.linkage == "ward" and space.given):
        return None
    height = parameters.distance_threshold
    settings = {"n_clusters": parameters.n_clusters if height is None else None, "distance_threshold": height}
    return Twin(
        "sklearn.cluster.AgglomerativeClustering", {"linkage": parameters.linkage, **settings, **space.twin_settings()}
    )


AGGLOMERATIVE = Algorithm(
    id="agglomerative",
    title="Agglomerative clustering",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.agglomerative, cut_into, cut_at),
    pseudocode=Line.texts(),
    grains=("merge",),
    setup_stops=1,
    metrics={"clusters": "clusters", "height": "merge height"},
    accepts_distances=True,
    row_limit=3_000,
    twin=twin,
    works=Example(
        examples.twelve_points,
        "The data has small clusters inside larger ones. "
        "One run builds a dendrogram, which you can cut into any number of clusters.",
        {"linkage": "complete"},
    ),
    fails=Example(
        "outliers",
        "The data has outliers. "
        "Single linkage merges the real clusters first, so the last cut separates only outliers.",
        {"linkage": "single", "n_clusters": 2},
    ),
)
