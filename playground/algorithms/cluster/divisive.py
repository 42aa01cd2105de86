"""Divisive clustering: start with one cluster of all points, and keep splitting the most mixed cluster in two."""

import heapq
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import tee

import numpy as np
import scipy

from playground.algorithms.cluster.cutting import check_cut, cut_step, hulls, n_clusters_parameter
from playground.algorithms.cluster.dendrogram import Hierarchy, Merge
from playground.algorithms.cluster.halving import TRY_ALL_UP_TO, splinter, two_means
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Dots, Hull, Mark, Rings, Segments
from playground.core.parameters import choice, level
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, num, tex

SPLIT = 1
MOST_SPOKES = 150
Layout = Callable[[], Hierarchy]


@dataclass(frozen=True)
class Parameters:
    split: str = choice(
        "splinter",
        "Split by",
        {"splinter": "splinter group", "2-means": "2-means"},
        help="A splinter group leaves the widest cluster (DIANA), or 2-means halves the one with the largest WCSS.",
        clears=("distance_threshold",),
    )
    n_clusters: int = n_clusters_parameter()
    distance_threshold: float | None = level("or at height", limits=(0, 1e80), help="Drag the line on the dendrogram.")


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    how = {
        "splinter": ("pick the widest cluster", "grow a splinter from its oddest point"),
        "2-means": ("pick the cluster of largest WCSS", "find its two halves of least WCSS"),
    }[parameters.split]
    return ("start with all points in one cluster", *how, "split; repeat down to single points", "cut the dendrogram")


@dataclass(frozen=True, eq=False, slots=True)
class Split:
    """`height` is how mixed the cluster was. `leaving` is in the order in which its points left."""

    staying: Array
    leaving: Array
    height: float

    @property
    def members(self) -> Array:
        return np.append(self.staying, self.leaving)


def splits(X: Array, method: str) -> Iterator[Split]:
    """A part is never more mixed than the whole, so the heights only fall."""
    waiting: list[tuple[float, int, Array, Array]] = []  # a heap, with the most mixed cluster on top

    def wait(members: Array) -> None:
        if len(members) > 1:
            points = X[members]
            table = scipy.spatial.distance.cdist(points, points) if method == "splinter" else points
            height = table.max() if method == "splinter" else wcss(points)
            heapq.heappush(waiting, (-float(height), int(members[0]), members, table))

    wait(np.arange(len(X)))
    while waiting:
        height, _, members, table = heapq.heappop(waiting)
        leaving = splinter(table) if method == "splinter" else two_means(table)
        leaves = np.zeros(len(members), bool)
        leaves[leaving] = True
        yield Split(members[~leaves], members[leaving], -height)
        wait(members[~leaves])
        wait(members[leaves])


def wcss(points: Array) -> float:
    return float(((points - points.sum(axis=0) / len(points)) ** 2).sum())


def divisive(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    n, method = len(data.X), parameters.split
    check_cut(n, parameters.n_clusters, parameters.distance_threshold)
    # Only the drawing looks ahead: it must know where each leaf will hang, so that no branches cross.
    happening, ahead = tee(splits(data.X, method))
    layout = cache(lambda: Hierarchy(as_merges(list(ahead)), [str(row + 1) for row in data.rows], left_leads=True))

    yield Step(tell_start(layout, method), 1, metrics={"clusters": 1})
    for done, split in enumerate(happening):
        metrics = {"clusters": done + 1, "height": split.height}
        if len(split.staying) + len(split.leaving) > 2:  # a pair can part in only one way
            yield Step(tell_pick(data, layout, method, done, split), 2, metrics=metrics)
            if method == "2-means":
                yield Step(tell_halves(data, layout, done, split), 3, metrics=metrics)
            for gone in range(len(split.leaving) if method == "splinter" else 0):
                yield Step(tell_move(data, layout, done, split, gone), 3, metrics=metrics)
        yield Step(tell_split(data, layout, method, done, split), 4, None, metrics | {"clusters": done + 2}, SPLIT)
    yield cut_step(data, layout(), parameters.n_clusters, parameters.distance_threshold, line=5)
    return "cut"


def as_merges(done: list[Split]) -> Iterator[Merge]:
    """Read backwards, the splits are merges."""
    cluster = np.arange(len(done) + 1)  # the one that each point is in so far
    for new_cluster, split in enumerate(reversed(done), len(cluster)):
        yield Merge(int(cluster[split.staying[0]]), int(cluster[split.leaving[0]]), split.height)
        cluster[split.staying] = cluster[split.leaving] = new_cluster


# What each step says and shows


def picture(
    hierarchy: Hierarchy, done: int, caption: str, formula: list[str], *marks: Mark, focus: int | None = None
) -> Story:
    """After `done` splits. A cluster that is still whole is a wedge in the dendrogram."""
    links = len(hierarchy.heights)
    whole = hierarchy.first(links - done)
    groups = hierarchy.labels(whole)
    chart = replace(hierarchy.chart(links, whole), shut=links - done, focus=focus, leaf_groups=groups[hierarchy.order])
    return Story(caption, formula, [*hulls(hierarchy, whole), *marks], [chart], groups)


def outlined(members: Array, label: str) -> Mark:
    return (Hull if len(members) > 1 else Rings)(members, label=label, role="focus")


def spokes(X: Array, members: Array) -> Segments:
    return Segments(X[members].mean(axis=0), members[:MOST_SPOKES], role="faint", label="to the mean")


@told_later
def tell_start(layout: Layout, method: str) -> Story:
    measure = {
        "splinter": "the widest: the one whose two furthest points are furthest apart",
        "2-means": "the most mixed: the one whose points spread most round their mean (WCSS)",
    }[method]
    return picture(layout(), 0, f"All points start in one cluster. The next to split is always {measure}.", [])


@told_later
def tell_pick(data: Data, layout: Layout, method: str, done: int, split: Split) -> Story:
    members = split.members
    which = f"Of the {done + 1:,} clusters, this one of {len(members):,} points is the"
    if method == "splinter":
        pairs = scipy.spatial.distance.cdist(data.X[members], data.X[members])
        a, b = members[list(np.unravel_index(pairs.argmax(), pairs.shape))]
        caption = f"{which} widest: " if done else "Measure the cluster's diameter: "
        caption += f"{data.name(a)} and {data.name(b)} are {num(split.height)} apart."
        formula = rf"\mathrm{{diameter}} = \max \|a - b\| = {tex(split.height)}"
        line = Segments([a], [b], label="diameter", role="alert")
    else:
        caption = f"{which} most mixed: " if done else "Measure the cluster's WCSS: "
        caption += f"its squared distances to its mean add up to {num(split.height)}."
        formula, line = rf"\mathrm{{WCSS}} = \sum \|x - \mu\|^2 = {tex(split.height)}", spokes(data.X, members)
    story = picture(layout(), done, caption, [formula], outlined(members, "most mixed"), line)
    question = WhereTo("Which cluster will be split next? Click its middle.", data.X[members].mean(axis=0))
    return replace(story, question=question if done else None)


@told_later
def tell_move(data: Data, layout: Layout, done: int, split: Split, gone: int) -> Story:
    mover, left = split.leaving[gone], split.leaving[:gone]
    rest = np.append(split.staying, split.leaving[gone + 1 :])
    distances = np.linalg.norm(data.X - data.X[mover], axis=1)
    to_rest, name = distances[rest].mean(), data.name(mover).capitalize()
    formula = [rf"\bar d_\mathrm{{rest}} = {tex(distances[rest].sum())} / {len(rest)} = {tex(to_rest)}"]
    caption = f"{name} is the oddest, on average {num(to_rest)} from the others. It leaves to start a splinter group."
    marks = [Hull(split.leaving[: gone + 1], groups=[done + 1]), Rings([mover], label="leaving", role="alert")]
    if gone:
        to_left = distances[left].mean()
        caption = f"{name} is on average {num(to_rest)} from the rest but only {num(to_left)} from the splinter"
        caption += ". No point gains more by moving, so it goes."
        formula.append(rf"\bar d_\mathrm{{splinter}} = {tex(distances[left].sum())} / {gone} = {tex(to_left)}")
        formula.append(rf"\mathrm{{gain}} = {tex(to_rest)} - {tex(to_left)} = {tex(to_rest - to_left)}")
    lines = Segments([mover], (left if gone else rest)[:MOST_SPOKES], role="faint", label="distance")
    story = picture(layout(), done, caption, formula, lines, *marks)
    groups = np.array(story.groups)
    groups[split.leaving[: gone + 1]] = done + 1  # the colour that the new cluster will have
    return replace(story, groups=groups, question=None if gone else WhereTo("Which point will leave first?", [mover]))


@told_later
def tell_halves(data: Data, layout: Layout, done: int, split: Split) -> Story:
    halves, size = (split.staying, split.leaving), len(split.members)
    first, second = (wcss(data.X[half]) for half in halves)
    how = f"Of all {2 ** (size - 1) - 1} ways to halve it, the best" if size <= TRY_ALL_UP_TO else "2-means"
    caption = f"{how} puts {count(len(halves[0]), 'point')} round one mean and {len(halves[1]):,} round another. "
    caption += f"The WCSS falls from {num(split.height)} to {num(first + second)}."
    formula = [r"\mathrm{WCSS}_A + \mathrm{WCSS}_B", f"= {tex(first)} + {tex(second)} = {tex(first + second)}"]
    means = Dots(np.array([data.X[half].mean(axis=0) for half in halves]), label="mean")
    return picture(layout(), done, caption, formula, *(spokes(data.X, half) for half in halves), means)


@told_later
def tell_split(data: Data, layout: Layout, method: str, done: int, split: Split) -> Story:
    halves = split.staying, split.leaving
    first, second = (data.name(half[0]) if len(half) == 1 else count(len(half), "point") for half in halves)
    caption = f"The most mixed cluster splits at height {num(split.height)} into {first} and {second}"
    if method == "splinter" and len(split.staying) > 1:
        caption += ": no other point is nearer to the splinter"
    caption += f". That makes {done + 2:,} clusters."
    measure = "diameter" if method == "splinter" else "WCSS"
    formula = [rf"\mathrm{{height}} = \mathrm{{{measure}}} = {tex(split.height)}"]
    outlines = (outlined(half, "just split") for half in halves)
    return picture(layout(), done + 1, caption, formula, *outlines, focus=len(data.X) - 2 - done)


DIVISIVE = Algorithm(
    id="divisive",
    title="Divisive clustering",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=divisive,
    pseudocode=pseudocode,
    grains=("move", "split"),
    metrics={"clusters": "clusters", "height": "split height"},
    row_limit=3_000,
    works=Example("blobs", "Compact clusters. The first splits see all the points, so the big divisions come first."),
    fails=Example(
        "stretched", "A split is never undone, and it favours round halves: long clusters are cut across the middle."
    ),
)
