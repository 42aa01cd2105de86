"""The isolation forest (Liu, Ting and Zhou, 2008): an outlier is one that a few random cuts leave alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from playground.algorithms.anomalies import examples, ranking
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Histogram
from playground.core.charts.miniature import Miniature
from playground.core.marks import Boxes, Cuts, Labels, Mark, Rings, Role
from playground.core.parameters import integer
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.digits import addition
from playground.printing.estimates import estimate
from playground.printing.rounding import operands, threshold
from playground.textbook import ties
from playground.textbook.anomalies import isolation_forest as textbook
from playground.textbook.anomalies.isolation_trees import Node, Tree, usual_length
from playground.textbook.arrays import Array
from playground.wording import count, num, tex

TREE = 1
LABEL = "anomaly score"
MOST_CUTS = 120  # that are drawn of one tree
MOST_POINTS = 500  # in a miniature
MOST_REMEMBERED = 5_000_000  # path lengths

Pair = tuple[int, int]  # the two rows that are followed through every tree
FOLLOWED: dict[str, Role] = {"Remote point": "alert", "Central point": "focus"}


class Line(Pseudocode):
    CUT = "cut at random until points are alone"
    PATH = "path length = the cuts that it took"
    AVERAGE = "average many trees: short is anomalous"
    RANK, FLAG = ranking.PSEUDOCODE


@dataclass(frozen=True)
class Parameters:
    n_estimators: int = integer(50, "Trees", 1, 200, limits=(1, 500), log=True)
    max_samples: int = integer(
        256,
        "Max samples",
        4,
        512,
        limits=(2, 1024),
        log=True,
        help="How many points each tree samples. If the data has fewer, each tree uses them all.",
    )
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, sample = data.X, min(parameters.max_samples, len(data.X))
    if not np.ptp(X, axis=0).any():
        raise InputError("No cut can part points that are all in one place. Add a point somewhere else.")
    forest, pair = Forest(), followed(X)
    for event in textbook.isolation_forest(X, parameters.n_estimators, sample, rng):
        match event:
            case textbook.Cut() if not forest.trees:  # the others grow alike, so only the first is shown cut by cut
                yield Step(tell_cut(data, pair, event.nodes, event.place, parameters.max_samples), Line.CUT)
            case textbook.Grown(tree, lengths):
                if not forest.trees:
                    for point in dict.fromkeys([int(lengths.argmin()), int(lengths.argmax())]):
                        yield Step(tell_path(data, pair, tree, lengths, point), Line.PATH)
                forest.trees.append(tree)
            case textbook.Averaged(scores):
                model = IsolationScorer(scores, forest, len(forest.trees), sample)
                yield Step(tell_average(data, pair, model), Line.AVERAGE, model, {"top": scores.max()}, TREE)
    return (yield from ranking.rank_and_flag(data, model, 1, parameters, Line.RANK, Line.FLAG))


def followed(X: Array) -> Pair:
    """The points furthest from the median and nearest to it, in standard deviations."""
    offsets = (X - np.median(X, axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    distances = np.linalg.norm(offsets, axis=1)
    return int(ties.argmax(distances, 1e4)), int(ties.argmin(distances, 1e4))


@dataclass(eq=False)
class Forest:
    """Trees that are only ever added to. It remembers its sums for the latest points that it was asked about,
    since the canvas asks about the same ones again after each new tree."""

    trees: list[Tree] = field(default_factory=list)
    _asked: Array = field(default_factory=lambda: np.empty(0))
    _sums: list[Array] = field(default_factory=list)

    def mean_lengths(self, X: Array, trees: int) -> Array:
        """Over the first so many trees."""
        X = np.array(X, order="C")
        if len(X) * trees > MOST_REMEMBERED or len(X) == 1:
            return textbook.mean_path_lengths(X, self.trees[:trees])
        if not np.array_equal(X, self._asked):
            self._asked, self._sums = X, [np.zeros(len(X))]
        for tree in self.trees[len(self._sums) - 1 : trees]:
            self._sums.append(self._sums[-1] + tree.path_lengths(X))
        return self._sums[trees] / trees


@dataclass(frozen=True, eq=False)
class IsolationScorer(ranking.Detector):
    forest: Forest
    trees: int
    sample: int
    label = LABEL
    shaded = True

    def predict(self, X: Array) -> Array:
        return textbook.isolation_score(self.forest.mean_lengths(X, self.trees), self.sample)

    @property
    def lengths(self) -> Array:
        """The training points' mean paths."""
        return -usual_length(self.sample) * np.log2(self.scores)

    def explain(self, x: Array) -> Story:
        [length], [score] = self.forest.mean_lengths(x[None], self.trees), self.predict(x[None])
        caption = (
            f"Over {count(self.trees, 'tree')} the mean path to here is {num(length)} cuts, against a median of "
            f"{num(float(np.median(self.lengths)))}. The score is {num(score)}."
        )
        return Story(caption, marks=path_marks(self.forest.trees[self.trees - 1].path(x), f"path in tree {self.trees}"))

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        top = self.strangest(flagged)
        return [Labels(top, list(map(mean_path, self.lengths[top])), role="alert")]


# What each step says and shows


def mean_path(length: float) -> str:
    return f"mean path length {num(round(length, 1))}"


def cut_marks(nodes: list[Node], label: str, role: Role) -> list[Mark]:
    cut = [node for node in nodes if node.left is not None][:MOST_CUTS]
    marks: list[Mark] = []
    for feature in sorted({node.feature for node in cut}):
        own = [node for node in cut if node.feature == feature]
        boxes = Boxes(np.array([node.low for node in own]), np.array([node.high for node in own]))
        marks.append(Cuts(feature, [node.cut for node in own], within=boxes, label=label, role=role))
    return marks


def path_marks(path: list[Node], label: str) -> list[Mark]:
    """Each box on the way lies inside the last, so that the shade deepens with every cut."""
    boxes = path[1:] or path
    low, high = np.array([node.low for node in boxes]), np.array([node.high for node in boxes])
    return [Boxes(low, high, label=label, role="focus")]


def path_histogram(lengths: Array, label: str, **details: Any) -> Histogram:
    return Histogram("Paths", lengths, label, data_rows=np.arange(len(lengths)), on_request=True, **details)


def miniatures(data: Data, pair: Pair, nodes: list[Node], reached: int | None = None) -> list[Miniature]:
    """The cuts on the way to each of the two points. A growing tree has cut only the first `reached` of its nodes."""
    everyone = np.arange(len(data.X))
    shown = np.union1d(everyone[:: len(everyone) // MOST_POINTS + 1], pair)
    charts = []
    for point, (title, role) in zip(pair, FOLLOWED.items(), strict=True):
        path, place = [], 0
        while (node := nodes[place]).left is not None and (reached is None or place < reached):
            path.append(node)
            place = node.left + int(data.X[point, node.feature] > node.cut)
        note = count(node.depth, "cut")
        if len(node.rows) == 1:
            note = f"isolated by {note}"
        elif reached is None:
            note = f"not isolated by {note}"
        else:
            note += " so far"
        marks = [Boxes(node.low, node.high, role=role), *cut_marks(path, "", "plain"), Rings([point], role=role)]
        charts.append(Miniature(title, note, shown, shown, marks=marks, data_rows=shown))
    return charts


@told_later
def tell_cut(data: Data, pair: Pair, nodes: list[Node], index: int, max_samples: int) -> Telling:
    node = nodes[index]
    assert node.left is not None
    halves, values = nodes[node.left : node.left + 2], data.X[node.rows, node.feature]
    name, shown = data.features[node.feature].name, threshold(node.cut, values)
    caption = (
        f"A random cut, {name} = {num(shown)}, parts {count(len(node.rows), 'point')} "
        f"into {len(halves[0].rows)} and {len(halves[1].rows)}."
    )
    if freed := [data.name(half.rows[0]) for half in halves if len(half.rows) == 1]:
        caption += f" That isolates {' and '.join(freed)} after {count(node.depth + 1, 'cut')}."
    if not index and len(node.rows) < max_samples:
        caption += f" With fewer than {max_samples:,} points, each tree takes them all."
    yield caption
    alone = [each for each in nodes[: node.left + 2] if len(each.rows) == 1]
    points, depths = [each.rows[0] for each in alone], np.array([each.depth for each in alone])
    marks = [
        *cut_marks(nodes[:index], "earlier cut", "plain"),
        *cut_marks([node], "new random cut", "focus"),
        Rings([point for point in points if point not in pair], label="isolated"),
    ]
    for point, (title, role) in zip(pair, FOLLOWED.items(), strict=True):
        marks.append(Rings([point], label=title.lower(), role=role))
        if point in points:
            marks.append(Labels([point], [f"isolated by {count(depths[points.index(point)], 'cut')}"], role=role))
    least, most = (threshold(end, [shown]) for end in (values.min(), values.max()))
    formula = [rf"\text{{cut}} \sim \text{{uniform}}({tex(least)},\ {tex(most)})", f"= {tex(shown)}"]
    paths = Histogram("Paths", depths, "path length", data_rows=np.array(points, int), on_request=True)
    cut = Histogram("Cut", values, f"{name} in this box", guides=[node.cut], data_rows=node.rows, on_request=True)
    return Story(caption, formula, marks, [*miniatures(data, pair, nodes, index + 1), cut, paths], omits=("classes",))


@told_later
def tell_path(data: Data, pair: Pair, tree: Tree, lengths: Array, point: int) -> Telling:
    path, shortest = tree.path(data.X[point]), point == lengths.argmin()
    leaf, size = path[-1], len(path[-1].rows)
    caption = f"The {'shortest' if shortest else 'longest'} path: after {count(leaf.depth, 'cut')} {data.name(point)} "
    if size == 1:
        caption += "is isolated." if point in leaf.rows else "is in a box that the tree cuts no further."
    else:
        caption += f"is still in a box of {size} points. Parting them would take about {num(usual_length(size))} more."
    yield caption
    formula = [
        r"h = \text{cuts} + c(\text{points in the box})",
        f"= {leaf.depth} + c({size}) = {addition(np.array([leaf.depth, usual_length(size)]))}",
    ]
    marks = [*cut_marks(tree.nodes, "cut", "faint"), *path_marks(path, "its path"), Rings([point], role="focus")]
    charts = [*miniatures(data, pair, tree.nodes), path_histogram(lengths, "path length", focus=lengths[point])]
    return Story(caption, formula, marks, charts, values={"path length": lengths}, omits=("classes",))


@told_later
def tell_average(data: Data, pair: Pair, model: IsolationScorer) -> Telling:
    top, means = int(ties.argmax(model.scores, 1)), model.lengths
    median = float(np.median(means))
    caption = (
        f"Tree {model.trees} cuts anew. The shortest mean path is that of {data.name(top)}: "
        f"{num(estimate(means[top]))} cuts, against a median of {num(estimate(median))}."
    )
    if model.trees == 1:
        caption = (
            f"Short paths get high scores: {data.name(top)} has {num(model.scores[top])}. "
            "One tree is mostly luck, so grow more and average their paths."
        )
    yield caption
    length, unit = operands(model.scores[top], lambda h, c: 2 ** (-h / c), means[top], usual_length(model.sample))
    formula = [
        rf"s = 2^{{-\bar h / c({model.sample})}}",
        f"= 2^{{-{tex(length)} / {tex(unit)}}} = {tex(model.scores[top])}",
        r"c(n) = 2\,(\ln(n - 1) + 0.5772 - 1 + 1/n)" if model.sample > 2 else "c(2) = 1",
    ]
    marks: list[Mark] = []
    for point, role in zip(pair, FOLLOWED.values(), strict=True):
        marks += [Rings([point], role=role), Labels([point], [mean_path(means[point])], role=role)]
    guides = [median] if model.trees > 1 else []
    paths = path_histogram(means, "mean path length", guides=guides, guide_label="median" * len(guides))
    charts = [*miniatures(data, pair, model.forest.trees[model.trees - 1].nodes), paths]
    question = WhereTo("Which point has the shortest mean path?", [top]) if model.trees in (2, 10) else None
    return Story(caption, formula, marks, charts, values={"mean path": means}, question=question, omits=("classes",))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    settings = {"n_estimators": parameters.n_estimators, "max_samples": min(parameters.max_samples, len(data.X))}
    return Twin("sklearn.ensemble.IsolationForest", settings | {"random_state": 0}, exact=False)


ISOLATION_FOREST = Algorithm(
    id="isolation-forest",
    title="Isolation forest",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.isolation_forest, *ranking.CODE),
    pseudocode=Line.texts(),
    grains=("cut", "tree", "phase"),
    grain_labels=ranking.PHASE_LABEL,
    metrics={"top": "top anomaly score", **ranking.METRICS},
    uses_distances=False,
    row_limit=20_000,
    twin=twin,
    works=Example(
        examples.two_outliers,
        "The outliers lie far from the other points, so a few random splits isolate them. "
        "The features' units do not matter.",
        {"n_estimators": 16, "contamination": 0.06},
    ),
    fails=Example(
        "contextual-anomalies",
        "These anomalies lie within the normal range of each feature. "
        "The splits are parallel to the axes and isolate extreme points first.",
    ),
)
