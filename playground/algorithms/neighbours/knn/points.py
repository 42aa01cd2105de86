"""What k nearest neighbours says and shows of its example points, and of the sweep over k."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.neighbours.distances import METRICS
from playground.algorithms.neighbours.drawing import describe, distance_formula, shape
from playground.algorithms.neighbours.knn import messages
from playground.algorithms.neighbours.knn.model import Neighbours, verdict, voters
from playground.algorithms.neighbours.neighbourhoods import Neighbourhood
from playground.algorithms.neighbours.working import distance_table, votes_table
from playground.algorithms.shared.queries import Query
from playground.core.algorithm import Data
from playground.core.charts import Bars, Chart, Curve, Curves, Table
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Story, Telling, told_later
from playground.printing.arithmetic import tex_addends, tex_quotient
from playground.printing.figures import percents_apart
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
from playground.textbook.neighbours.knn import k_smallest
from playground.wording import count, num, percent, tex

MOST_LINES, MOST_BARS = 100, 9
SWEEP = (1, 3, 5, 9, 15, 25, 45)
MOST_LEFT_OUT = 2_000
CLEAR_GAP = 0.05  # in accuracy


@dataclass(frozen=True, eq=False)
class Examples:
    """The spots that the run classifies."""

    model: Neighbours
    spots: Array
    queries: Sequence[Query] = ()  # one for each spot
    message: messages.Query | None = None

    @cached_property
    def tested(self) -> Array:
        size = len(self.model.data.X)
        return np.linspace(0, size - 1, min(size, MOST_LEFT_OUT)).astype(int)

    @cached_property
    def right(self) -> dict[int, tuple[int, int]]:
        """For each k, how many training points it gets right: as they are, and with each left out of its own vote."""
        finder, data, tested = self.model.finder, self.model.data, self.tested
        ks = sorted(k for k in {*SWEEP, self.model.k} if k < len(data.X) or k == self.model.k)
        finder.remember(tested, ks[-1] + 1)
        within, without = finder.nearest(data.X[tested], ks[-1]), finder.others(tested, ks[-1])

        def hits(k: int, distances: Array, rows: Array) -> int:
            return int((replace(self.model, k=k).votes(distances, rows).argmax(axis=1) == data.y[tested]).sum())

        return {k: (hits(k, *within), hits(k, *without)) for k in ks}


def example_marks(examples: Examples, decided: int, model: Neighbours | None = None) -> Centres:
    groups = np.where(
        np.arange(len(examples.spots)) < decided, (model or examples.model).predict(examples.spots), NO_GROUP
    )
    return Centres(examples.spots, "queries", label="query point", groups=groups)


def ranking(model: Neighbours, to_all: Array, near: Neighbourhood | None = None, weighed: bool = False) -> Table:
    """The nearest rows, with the neighbours lit once they are chosen."""
    data, rows = model.data, k_smallest(to_all, model.listed)
    distances = to_all[rows]
    # A few categories can be compared by eye.
    spelt = len(data.features) <= 4 and all(feature.categorical for feature in data.features)
    names = [data.own_name(row) or (describe(data, data.X[row]) if spelt else data.name(row)) for row in rows]
    # The last neighbour and the first that is left out look equally far only if they are.
    last, beyond = distances[model.k - 1], distances[distances > distances[model.k - 1]][:1]
    finer = dict(zip((last, *beyond), apart(last, *beyond), strict=True))
    header = ["nearest", "class", "distance"]
    columns = [names, [data.classes[c] for c in data.y[rows]], [num(finer.get(d, d)) for d in distances]]
    if near and weighed:
        header.append("vote")
        columns.append([*map(num, near.weights), *[""] * (len(rows) - model.k)])
    return Table("Nearest", header, list(zip(*columns, strict=True)), range(model.k if near else 0))


def votes_chart(data: Data, votes: Array, measure: str, decided: bool = False) -> Bars:
    shown = np.sort(np.argsort(-votes, kind="stable")[:MOST_BARS]).tolist()
    winner = [shown.index(votes.argmax())] if decided else []
    return Bars(
        "Votes", [data.classes[c] for c in shown], votes[shown], measure, winner, groups=shown, full=float(votes.sum())
    )


def query_charts(
    model: Neighbours, distances: Array, near: Neighbourhood | None = None, votes: Array | None = None
) -> list[Chart]:
    """The classes of all points, then of the neighbours, then their votes; the least distances; and their table."""
    data, rows = model.data, k_smallest(distances, MOST_BARS)
    sizes = np.bincount(data.y[near.rows] if near else data.y, minlength=len(data.classes))
    tally = votes_chart(data, sizes, f"of the {model.k} nearest" if near else "training points")
    nearest = Bars(
        "Distances",
        [str(rank + 1) for rank in range(len(rows))],
        distances[rows],
        "distance, nearest first",
        range(model.k if near else 0),
        groups=data.y[rows].tolist(),
        data_rows=rows,
    )
    table = ranking(model, distances, near, weighed=votes is not None)
    return [tally if votes is None else votes_chart(data, votes, f"votes, k = {model.k}", decided=True), nearest, table]


def accuracy_chart(examples: Examples, k: int | None) -> Curves:
    ks, shares = np.array(list(examples.right)), np.array(list(examples.right.values())) / len(examples.tested)
    curves = [Curve("training", ks, shares[:, 0]), Curve("leave-one-out", ks, shares[:, 1], dashed=True)]
    ticks = {float(each): str(each) for each in SWEEP if each in ks}
    own = examples.model.k
    spot = (own, examples.right[own][1] / len(examples.tested)) if k is None else None
    return Curves("Sweep", curves, "k", k, percent=True, log_x=True, x_ticks=ticks, y_label="accuracy", spot=spot)


@told_later
def tell_start(examples: Examples, asked: int) -> Telling:
    data, k = examples.model.data, examples.model.k
    caption = f"k-NN is a lazy learner: training just stores the {len(data.X):,} points. "
    if k < asked:
        caption += f"That is fewer than k = {asked}, so all of them will vote."
    elif examples.model.finder.metric.name == "hamming" and not all(each.categorical for each in data.features):
        caption += "Hamming asks only whether two numbers are exactly equal: binning may suit them better."
    else:
        asking = "Each numbered query point" if examples.queries[0].place is None else "Each row with no label"
        caption += f"{asking} will ask its {count(k, 'nearest neighbour')}."
    yield caption
    formula = [rf"n = {len(data.X)},\ k = {k}"]
    return Story(
        caption, formula, [example_marks(examples, 0)], [votes_chart(data, np.bincount(data.y), "training points")]
    )


@told_later
def tell_distances(examples: Examples, index: int, distances: Array) -> Telling:
    finder, spot = examples.model.finder, examples.spots[index]
    nearest, distance = int(distances.argmin()), distances.min()
    caption = (
        f"Measure the {METRICS[finder.metric.name]} distance from {examples.queries[index].name}, "
        f"{describe(finder.data, spot)}, to every training point. The least is {num(distance)}."
    )
    yield caption
    size = len(finder.data.X)
    marks = [
        Segments(spot, np.arange(0, size, size // MOST_LINES + 1), label="distance", role="faint"),
        Rings([nearest], label="nearest", role="focus"),
        example_marks(examples, index),
    ]
    formula = distance_formula(finder.metric, spot, nearest, distance)
    return Story(
        caption,
        formula,
        marks,
        query_charts(examples.model, distances),
        values={"distance": distances},
        working=lambda: [distance_table(finder.metric, spot)],
    )


@told_later
def tell_neighbours(examples: Examples, index: int, distances: Array, near: Neighbourhood) -> Telling:
    model, metric = examples.model, examples.model.finder.metric
    caption = (
        f"Keep the {model.k} nearest. The neighbourhood grows until it holds them, at a distance of {num(near.radius)}."
    )
    if (spare := np.count_nonzero(distances <= near.radius) - model.k) > 0:
        caption += f" Ties go by row order, which leaves out {spare}."
    yield caption
    marks = [shape(metric, near, "neighbourhood"), Rings(near.rows, label="neighbour"), example_marks(examples, index)]
    formula = distance_formula(metric, near.spot, near.rows[-1], near.radius)
    return Story(
        caption,
        formula,
        marks,
        query_charts(model, distances, near),
        values={"distance": distances},
        working=lambda: [distance_table(metric, near.spot, model.k), ranking(model, distances, near)],
    )


def first_weight(near: Neighbourhood, weights: str) -> str:
    if weights == "distance":
        return tex_quotient(1, near.distances[0])
    if weights == "inverse-square":
        return tex_quotient(1, near.distances[0] ** 2)
    nearest, farthest = operands(near.weights[0], lambda d, most: 1 - d / most, near.distances[0], near.radius)
    return f"1 - {tex(nearest)} / {tex(farthest)} = {tex(near.weights[0])}"


@told_later
def tell_vote(examples: Examples, index: int, distances: Array, near: Neighbourhood, votes: Array) -> Telling:
    model, winner = examples.model, int(votes.argmax())
    caption = f"{examples.queries[index].subject}: {verdict(model, votes).replace('The', 'the', 1)}"
    yield caption
    theirs, share = near.weights[model.data.y[near.rows] == winner], votes[winner] / votes.sum()
    won, total = operands(share, np.divide, votes[winner], votes.sum())
    formula = [
        rf"\text{{votes}} = {tex_addends(theirs, won)}" + (f" = {tex(won)}" if len(theirs) > 1 else ""),
        rf"\text{{share}} = {tex(won)} / {tex(total)} = {tex(share)}",
    ]
    if model.weights != "uniform" and 0 < near.distances[0] < near.radius:
        formula.insert(0, f"w_1 = {first_weight(near, model.weights)}")
    marks = [*voters(model, near), example_marks(examples, index + 1)]
    question = WhichClass(f"Which class does {examples.queries[index].name} get?", near.spot, winner)
    return Story(
        caption,
        formula,
        marks,
        query_charts(model, distances, near, votes),
        question=question,
        working=lambda: [votes_table(model.data, near, votes), ranking(model, distances, near, weighed=True)],
    )


def regions(examples: Examples, model: Neighbours, caption: str, cursor: int | None, *marks: Mark) -> Story:
    (seen, left_out), size = examples.right[model.k], len(examples.tested)
    formula = [
        rf"\text{{{name}}} = {right} / {size} = {right / size:.3f}"
        for name, right in (("train", seen), ("leave-one-out", left_out))
    ]
    story = Story(caption, formula, marks, [accuracy_chart(examples, cursor)])
    if query := examples.message:
        near, _ = model.poll(query.spot, query.itself)
        return query.on_map(story, query.lines(near))
    return story


def diagnosis(examples: Examples, k: int) -> str:
    """Of a k that does clearly worse than the best."""
    best = max(examples.right, key=lambda each: examples.right[each][1])
    (seen, left_out), margin = examples.right[k], CLEAR_GAP * len(examples.tested)
    if examples.right[best][1] - left_out < margin:
        return ""
    if k > best:
        return " So many neighbours smooth the shape away: underfitting."
    return " So few neighbours follow the noise: overfitting." if seen - left_out >= margin else ""


@told_later
def tell_sweep(examples: Examples, model: Neighbours) -> Telling:
    seen, left_out = (percent(right / len(examples.tested)) for right in examples.right[model.k])
    caption = f"With k = {model.k}, training accuracy is {seen}, and {left_out} when no point may vote for itself."
    caption += diagnosis(examples, model.k)
    yield caption
    outline = shape(model.finder.metric, model.poll(examples.spots[-1])[0], "neighbourhood")
    return regions(examples, model, caption, model.k, outline, example_marks(examples, len(examples.spots), model))


@told_later
def tell_chosen(examples: Examples) -> Telling:
    k, left_out = examples.model.k, {k: right / len(examples.tested) for k, (_, right) in examples.right.items()}
    best = max(left_out, key=lambda each: (left_out[each], each == k))
    own, highest = percents_apart(left_out[k], left_out[best])
    rival = "No k tried does better." if best == k else f"The best k tried is {best}, with {highest}."
    caption = f"Choose k by cross-validation. Your k = {k} has a leave-one-out accuracy of {own}. {rival}"
    yield caption
    return regions(examples, examples.model, caption, None)
