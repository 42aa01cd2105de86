"""Divisive clustering: start with one cluster of all points, and keep splitting the most mixed cluster in two."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import tee

import numpy as np
import scipy

from playground.algorithms.clustering.cutting import check_cut, cut_step, hulls, n_clusters_parameter
from playground.algorithms.clustering.dendrogram import Hierarchy, Merge
from playground.algorithms.clustering.two_way_splits import TRY_ALL_UP_TO, splinter, two_means
from playground.algorithms.shared.scales import distance_scale, first_greatest, squares_scale
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Dots, Hull, Mark, Rings, Segments
from playground.core.parameters import choice, level
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import addition
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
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


def splits(X: Array, method: str, scale: float = 0) -> Iterator[Split]:
    """A part is never more mixed than the whole, so the heights only fall. In a tie, the earliest splits."""
    heights = np.full(len(X), -np.inf)  # of the clusters that wait, each at its earliest point
    waiting: dict[int, tuple[Array, Array]] = {}

    def wait(members: Array) -> None:
        if len(members) > 1:
            points = X[members]
            table = scipy.spatial.distance.cdist(points, points) if method == "splinter" else points
            heights[members[0]] = table.max() if method == "splinter" else wcss(points)
            waiting[members[0]] = members, table

    wait(np.arange(len(X)))
    while waiting:
        top = int(heights.argmax())
        height = float(heights[top])
        size = scale + height if method == "splinter" else squares_scale(height, len(waiting[top][0]), scale)
        first = first_greatest(heights[: top + 1], size)
        (members, table), heights[first] = waiting.pop(first), -np.inf
        leaving = splinter(table, scale) if method == "splinter" else two_means(table, scale)
        leaves = np.zeros(len(members), bool)
        leaves[leaving] = True
        yield Split(members[~leaves], members[leaving], height)
        wait(members[~leaves])
        wait(members[leaves])


def wcss(points: Array) -> float:
    offsets = points - points[0]  # so that identical points have no spread, however they round
    return float(((offsets - offsets.sum(axis=0) / len(points)) ** 2).sum())


def divisive(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    n, method, scale = len(data.X), parameters.split, distance_scale(data)
    check_cut(n, parameters.n_clusters, parameters.distance_threshold)
    # Only the drawing looks ahead: it must know where each leaf will hang, so that no branches cross.
    happening, ahead = tee(splits(data.X, method, scale))
    layout = cache(lambda: Hierarchy(as_merges(list(ahead)), [str(row + 1) for row in data.rows], left_leads=True))

    yield Step(tell_start(layout, method), 1, metrics={"clusters": 1})
    for done, split in enumerate(happening):
        metrics = {"clusters": done + 1, "height": split.height}
        if len(split.staying) + len(split.leaving) > 2:  # a pair can part in only one way
            yield Step(tell_pick(data, layout, method, scale, done, split), 2, metrics=metrics)
            if method == "2-means":
                yield Step(tell_halves(data, layout, done, split), 3, metrics=metrics)
            for gone in range(len(split.leaving) if method == "splinter" else 0):
                yield Step(tell_move(data, layout, done, split, gone), 3, metrics=metrics)
        yield Step(tell_split(data, layout, method, done, split), 4, None, metrics | {"clusters": done + 2}, SPLIT)
    scales = scale if method == "splinter" else scale * np.sqrt(layout().size[n:] * layout().heights)
    yield cut_step(data, layout(), parameters.n_clusters, parameters.distance_threshold, scales, line=5)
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


def furthest(X: Array, members: Array, diameter: float, scale: float) -> Array:
    """The first two members that are so far apart. Only those far enough from the middle can be."""
    offsets = X[members] - X[members[0]]
    radii = np.linalg.norm(offsets - offsets.mean(axis=0), axis=1)
    outer = members[radii + radii.max() >= 0.99 * diameter]
    pairs = scipy.spatial.distance.cdist(X[outer], X[outer])
    np.fill_diagonal(pairs, -np.inf)
    return outer[list(divmod(first_greatest(pairs.ravel(), scale + diameter), len(outer)))]


def spokes(X: Array, members: Array) -> Segments:
    return Segments(X[members].mean(axis=0), members[:MOST_SPOKES], role="faint", label="to the mean")


@told_later
def tell_start(layout: Layout, method: str) -> Telling:
    measure = {
        "splinter": "the widest: the one whose two furthest points are furthest apart",
        "2-means": "the most mixed: the one whose points spread most round their mean (WCSS)",
    }[method]
    caption = f"All points start in one cluster. The next to split is always {measure}."
    yield caption
    return picture(layout(), 0, caption, [])


@told_later
def tell_pick(data: Data, layout: Layout, method: str, scale: float, done: int, split: Split) -> Telling:
    members = split.members
    which = f"Of the {done + 1:,} clusters, this one of {len(members):,} points is the"
    if method == "splinter":
        a, b = furthest(data.X, np.sort(members), split.height, scale)
        caption = f"{which} widest: " if done else "Measure the cluster's diameter: "
        caption += f"{data.name(a)} and {data.name(b)} are {num(split.height)} apart."
    else:
        caption = f"{which} most mixed: " if done else "Measure the cluster's WCSS: "
        caption += f"its squared distances to its mean add up to {num(split.height)}."
    yield caption
    if method == "splinter":
        formula = rf"\mathrm{{diameter}} = \max \|a - b\| = {tex(split.height)}"
        line = Segments([a], [b], label="diameter", role="alert")
    else:
        formula, line = rf"\mathrm{{WCSS}} = \sum \|x - \mu\|^2 = {tex(split.height)}", spokes(data.X, members)
    story = picture(layout(), done, caption, [formula], outlined(members, "most mixed"), line)
    question = WhereTo("Which cluster will be split next? Click its middle.", data.X[members].mean(axis=0))
    return replace(story, question=question if done else None)


@told_later
def tell_move(data: Data, layout: Layout, done: int, split: Split, gone: int) -> Telling:
    mover, left = split.leaving[gone], split.leaving[:gone]
    rest = np.append(split.staying, split.leaving[gone + 1 :])
    distances = scipy.spatial.distance.cdist(data.X[mover, None], data.X.take(np.append(left, rest), axis=0))[0]
    to_rest, name = distances[gone:].sum() / len(rest), data.name(mover).capitalize()
    caption = f"{name} is the oddest, on average {num(to_rest)} from the others. It leaves to start a splinter group."
    if gone:
        to_left = distances[:gone].sum() / gone
        far, near = num(to_rest), num(to_left)
        if to_rest < 1.01 * to_left:
            far, near = map(num, apart(to_rest, to_left))
        caption = f"{name} is on average {far} from the rest but only {near} from the splinter"
        caption += ". No point gains more by moving, so it goes."
    yield caption
    working = []
    if gone:
        gain = to_rest - to_left
        to_rest, to_left = operands(gain, np.subtract, to_rest, to_left)
        working = [
            rf"\bar d_\mathrm{{splinter}} = {tex_quotient(distances[:gone].sum(), gone, to_left)}",
            rf"\mathrm{{gain}} = {tex(to_rest)} - {tex(to_left)} = {tex(gain)}",
        ]
    formula = [rf"\bar d_\mathrm{{rest}} = {tex_quotient(distances[gone:].sum(), len(rest), to_rest)}", *working]
    marks = [Hull(split.leaving[: gone + 1], groups=[done + 1]), Rings([mover], label="leaving", role="alert")]
    lines = Segments([mover], (left if gone else rest)[:MOST_SPOKES], role="faint", label="distance")
    story = picture(layout(), done, caption, formula, lines, *marks)
    groups = np.array(story.groups)
    groups[split.leaving[: gone + 1]] = done + 1  # the colour that the new cluster will have
    return replace(story, groups=groups, question=None if gone else WhereTo("Which point will leave first?", [mover]))


@told_later
def tell_halves(data: Data, layout: Layout, done: int, split: Split) -> Telling:
    halves, size = (split.staying, split.leaving), len(split.members)
    first, second = (wcss(data.X[half]) for half in halves)
    how = f"Of all {2 ** (size - 1) - 1} ways to halve it, the best" if size <= TRY_ALL_UP_TO else "2-means"
    caption = f"{how} puts {count(len(halves[0]), 'point')} round one mean and {len(halves[1]):,} round another. "
    before, after = map(num, apart(split.height, first + second))
    caption += f"The WCSS falls from {before} to {after}." if split.height else "The WCSS stays at 0."
    yield caption
    formula = [r"\mathrm{WCSS}_A + \mathrm{WCSS}_B", f"= {addition(np.array([first, second]))}"]
    means = Dots(np.array([data.X[half].mean(axis=0) for half in halves]), label="mean")
    return picture(layout(), done, caption, formula, *(spokes(data.X, half) for half in halves), means)


@told_later
def tell_split(data: Data, layout: Layout, method: str, done: int, split: Split) -> Telling:
    halves = split.staying, split.leaving
    first, second = (data.name(half[0]) if len(half) == 1 else count(len(half), "point") for half in halves)
    caption = f"The most mixed cluster splits at height {num(split.height)} into {first} and {second}"
    if method == "splinter" and len(split.staying) > 1:
        caption += ": no other point is nearer to the splinter"
    caption += f". That makes {done + 2:,} clusters."
    yield caption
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
    setup_stops=1,
    metrics={"clusters": "clusters", "height": "split height"},
    row_limit=3_000,
    works=Example("blobs", "Compact clusters. The first splits see all the points, so the big divisions come first."),
    fails=Example(
        "stretched", "A split is never undone, and it favours round halves: long clusters are cut across the middle."
    ),
)
