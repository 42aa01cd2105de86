"""Divisive clustering: start with one cluster of all points, and keep splitting the least compact cluster in two."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import tee

import numpy as np

from playground.algorithms.clustering import examples
from playground.algorithms.clustering.cutting import check_cut, cluster_name, cut_step, n_clusters_parameter
from playground.algorithms.clustering.dendrogram import MARGIN, Hierarchy
from playground.algorithms.clustering.distance_tables import point_distances
from playground.algorithms.clustering.hierarchy_working import splinter_table
from playground.algorithms.clustering.spaces import Space, metric_parameter
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Dots, Hull, Mark, Rings, Segments
from playground.core.parameters import choice, level
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError, Offer
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import addition
from playground.printing.estimates import estimate
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
from playground.textbook.clustering import divisive as textbook
from playground.textbook.clustering import two_way_splits
from playground.textbook.clustering.dendrogram import cut_at, cut_into
from playground.textbook.clustering.distances import Metric, euclidean
from playground.textbook.clustering.restarts import squares_scale
from playground.wording import count, num, tex

SPLIT = 1
MEASURES = {"splinter": "diameter", "2-means": "WCSS"}
MOST_SPOKES = 150


class Line(Pseudocode):
    START = "start with all points in one cluster"
    PICK = "pick the cluster of largest diameter"
    DIVIDE = "grow a splinter group from its outlier"
    SPLIT = "split; repeat down to single points"
    CUT = "cut the dendrogram"


@dataclass(frozen=True)
class Parameters:
    split: str = choice(
        "splinter",
        "Split method",
        {"splinter": "splinter group", "2-means": "2-means"},
        help="DIANA splits a splinter group off the widest cluster. 2-means splits the cluster with the largest WCSS.",
        clears=("distance_threshold",),
    )
    n_clusters: int = n_clusters_parameter()
    distance_threshold: float | None = level(
        "Cut height",
        limits=(0, 1e80),
        help="Cut the dendrogram at this height instead of at k clusters. You can also drag the line on it.",
    )
    metric: str = metric_parameter(when={"split": ("splinter",)})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    reworded = {Line.PICK: "pick the cluster of largest WCSS", Line.DIVIDE: "find its two halves of least WCSS"}
    return Line.texts(reworded if parameters.split == "2-means" else None)


@dataclass(frozen=True, eq=False)
class Layout:
    """Only the drawing looks ahead: it must know where each leaf will hang, so that no branches cross."""

    space: Space
    ahead: Iterator[object]
    measure: str

    @cached_property
    def splits(self) -> list[textbook.Split]:
        return [event for event in self.ahead if isinstance(event, textbook.Split)]

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(
            textbook.as_merges(self.splits), self.space, f"{self.measure} before the split", left_leads=True
        )


def divided(X: Array, method: str, scale: float, metric: Metric = euclidean) -> Iterator[object]:
    if method == "splinter":
        split = partial(two_way_splits.splinter, scale=scale, metric=metric)
        diameter = partial(textbook.diameter, metric=metric)
        return textbook.divisive(X, diameter, split, lambda height, size: scale + height)
    halve = partial(two_way_splits.two_means, scale=scale)
    return textbook.divisive(X, textbook.sum_of_squares, halve, partial(squares_scale, scale=scale))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    space = Space(data, parameters.metric)
    X, method, scale = space.points, parameters.split, space.scale
    if method == "2-means" and not space.is_euclidean:
        needs = "coordinates, and this is a distance matrix" if space.given else "Euclidean distance"
        offer = Offer("Use a splinter group", {"parameters": {"metric": parameters.metric}})
        raise InputError(f"Splitting by 2-means needs {needs}. Split by a splinter group instead.", offer)
    check_cut(len(X), parameters)
    events, ahead = tee(divided(X, method, scale, space.metric))
    layout, done = Layout(space, ahead, MEASURES[method]), 0
    metrics: dict[str, float] = {"clusters": 1}
    for event in events:
        match event:
            case two_way_splits.Left():
                yield Step(tell_move(layout, done, event.size - 1), Line.DIVIDE, None, metrics)
            case textbook.Picked():
                metrics = {"clusters": done + 1, "height": event.height}
                if len(event.members) > 2:  # a pair can part in only one way
                    yield Step(tell_pick(layout, method, done), Line.PICK, metrics=metrics)
            case textbook.Split():
                yield Step(tell_split(layout, done, event), Line.SPLIT, None, metrics | {"clusters": done + 2}, SPLIT)
                done += 1
            case two_way_splits.Halved():
                yield Step(tell_halves(layout, done), Line.DIVIDE, metrics=metrics)
            case textbook.Started():
                yield Step(tell_start(layout, method), Line.START, metrics=metrics)
    hierarchy = layout.hierarchy
    scales = scale if method == "splinter" else scale * np.sqrt(hierarchy.size[len(X) :] * hierarchy.heights)
    yield cut_step(hierarchy, parameters, scales, Line.CUT)
    return "cut"


# What each step says and shows


def picture(
    layout: Layout, done: int, caption: str, formula: list[str], *marks: Mark, focus: int | None = None
) -> Story:
    """After `done` splits. A cluster that is still whole is a wedge in the dendrogram."""
    hierarchy, links = layout.hierarchy, len(layout.splits)
    whole = hierarchy.first(links - done)
    groups = hierarchy.labels(whole)
    chart = replace(hierarchy.chart(links, whole), shut=links - done, focus=focus, leaf_groups=groups[hierarchy.order])
    return Story(caption, formula, [*hierarchy.hulls(whole), *marks, *hierarchy.numbers()], [chart], groups)


def outlined(layout: Layout, done: int, label: str) -> Mark:
    """The cluster that is split after `done` others."""
    return layout.hierarchy.in_focus(2 * len(layout.splits) - done, label)


def furthest(space: Space, members: Array, width: float) -> Array:
    """The first two members that are so far apart. Only those far enough from the middle can be."""
    offsets = space.data.X[members] - space.data.X[members[0]]
    radii = np.linalg.norm(offsets - offsets.mean(axis=0), space.p, axis=1)
    outer = members if space.given else members[radii + radii.max() >= 0.99 * width]
    pairs = space.between(outer, outer)
    np.fill_diagonal(pairs, -np.inf)
    return outer[list(divmod(two_way_splits.first_greatest(pairs.ravel(), space.scale + width), len(outer)))]


def spokes(X: Array, members: Array) -> Segments:
    return Segments(X[members].mean(axis=0), members[:MOST_SPOKES], role="faint", label="to the mean")


@told_later
def tell_start(layout: Layout, method: str) -> Telling:
    measure = {
        "splinter": "the one of largest diameter, which is the distance between its two furthest points",
        "2-means": "the one with the largest within-cluster sum of squares (WCSS)",
    }[method]
    caption = f"All points start in one cluster. The next to split is always {measure}."
    yield caption
    return picture(layout, 0, caption, [])


@told_later
def tell_pick(layout: Layout, method: str, done: int) -> Telling:
    data, split = layout.space.data, layout.splits[done]
    members = np.append(split.staying, split.leaving)
    which = f"Of the {done + 1:,} clusters, this one has the largest" if done else "Measure the cluster's"
    if method == "splinter":
        a, b = furthest(layout.space, np.sort(members), split.height)
        caption = f"{which} diameter: {data.name(a)} and {data.name(b)} are {num(split.height)} apart."
        formula = rf"\mathrm{{diameter}} = \max {layout.space.tex('a', 'b')} = {tex(split.height)}"
        line = Segments([a], [b], label="diameter", role="focus")
    else:
        caption = f"{which} WCSS: its squared distances to its mean add up to {num(estimate(split.height))}."
        formula, line = rf"\mathrm{{WCSS}} = \sum \|x - \mu\|^2 = {tex(split.height)}", spokes(data.X, members)
    yield caption
    story = picture(layout, done, caption, [formula], outlined(layout, done, "to be split"), line)
    question = WhereTo("Which cluster will be split next? Click its middle.", data.X[members].mean(axis=0))
    working = partial(point_distances, "Distances within the cluster", layout.space, np.sort(members))
    return replace(story, question=question if done else None, working=working)


@told_later
def tell_move(layout: Layout, done: int, gone: int) -> Telling:
    data, split = layout.space.data, layout.splits[done]
    mover, left = split.leaving[gone], split.leaving[:gone]
    rest = np.append(split.staying, split.leaving[gone + 1 :])
    distances = layout.space.between([mover], np.append(left, rest))[0]
    to_rest, name = distances[gone:].sum() / len(rest), data.subject(mover)
    caption = (
        f"{name} is the most dissimilar, on average {num(estimate(to_rest))} from the others. "
        "It leaves to start a splinter group."
    )
    if gone:
        to_left = distances[:gone].sum() / gone
        far, near = num(estimate(to_rest)), num(estimate(to_left))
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
    marks = [
        Hull(split.leaving[: gone + 1], MARGIN, groups=[done + 1]),
        Rings([mover], label="leaving", role="focus"),
    ]
    lines = Segments([mover], (left if gone else rest)[:MOST_SPOKES], role="faint", label="distance")
    story = picture(layout, done, caption, formula, lines, *marks)
    story = replace(story, working=lambda: splinter_table(layout.space, np.append(rest, mover), left, mover))
    groups = np.array(story.groups)
    groups[split.leaving[: gone + 1]] = done + 1  # the colour that the new cluster will have
    return replace(story, groups=groups, question=None if gone else WhereTo("Which point will leave first?", [mover]))


@told_later
def tell_halves(layout: Layout, done: int) -> Telling:
    data, split = layout.space.data, layout.splits[done]
    halves, size = (split.staying, split.leaving), len(split.staying) + len(split.leaving)
    first, second = (textbook.sum_of_squares(data.X[half]) for half in halves)
    how = (
        f"Of all {2 ** (size - 1) - 1} ways to halve it, the best"
        if size <= two_way_splits.TRY_ALL_UP_TO
        else "2-means"
    )
    caption = f"{how} puts {count(len(halves[0]), 'point')} round one mean and {len(halves[1]):,} round another. "
    fall = split.height - (first + second)
    before, after = (num(estimate(wcss, fall / 4)) for wcss in (split.height, first + second))
    caption += f"The WCSS falls from {before} to {after}." if split.height else "The WCSS stays at 0."
    yield caption
    formula = [r"\mathrm{WCSS}_A + \mathrm{WCSS}_B", f"= {addition(np.array([first, second]))}"]
    means = Dots(np.array([data.X[half].mean(axis=0) for half in halves]), label="mean")
    return picture(layout, done, caption, formula, *(spokes(data.X, half) for half in halves), means)


@told_later
def tell_split(layout: Layout, done: int, split: textbook.Split) -> Telling:
    data = layout.space.data
    first, second = cluster_name(data, split.staying), cluster_name(data, split.leaving)
    caption = (
        f"The cluster with the largest {layout.measure}, {num(estimate(split.height))}, "
        f"splits into {first} and {second}. That makes {done + 2:,} clusters."
    )
    yield caption
    formula = [rf"\mathrm{{height}} = \mathrm{{{layout.measure}}} = {tex(split.height)}"]
    outline, link = outlined(layout, done, "just split"), len(data.X) - 2 - done
    if layout.measure != MEASURES["splinter"]:
        return picture(layout, done + 1, caption, formula, outline, focus=link)
    a, b = furthest(layout.space, np.sort(np.append(split.staying, split.leaving)), split.height)
    diameter = Segments([a], [b], dashed=True, label="its diameter")
    story = picture(layout, done + 1, caption, formula, outline, diameter, focus=link)
    return replace(story, working=lambda: splinter_table(layout.space, split.staying, split.leaving))


DIVISIVE = Algorithm(
    id="divisive",
    title="Divisive clustering",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.divisive, cut_into, cut_at),
    pseudocode=pseudocode,
    grains=("move", "split"),
    opening_grain=SPLIT,
    setup_stops=1,
    metrics={"clusters": "clusters", "height": "split height"},
    accepts_distances=True,
    row_limit=3_000,
    works=Example(
        examples.twelve_points,
        "The clusters are compact. The first split uses all the points, so the largest groups are found first.",
    ),
    fails=Example(
        "stretched",
        "The clusters are long and thin. "
        "The splits favour round groups, so they cut across the clusters and are never undone.",
    ),
)
