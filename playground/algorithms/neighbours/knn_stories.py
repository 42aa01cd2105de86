"""What each step of k nearest neighbours says and shows."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.neighbours.distances import METRICS
from playground.algorithms.neighbours.drawing import describe, distance_formula, rings, shape
from playground.algorithms.neighbours.search import Neighbourhood
from playground.core.charts import Curve, Curves, Table
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Story, Telling, told_later
from playground.printing.arithmetic import percents_apart, tex_addends, tex_quotient
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
from playground.wording import count, listing, num, percent, tex

if TYPE_CHECKING:
    from playground.algorithms.neighbours.knn import Demonstration, Neighbours

MOST_LINES = 100


def verdict(model: Neighbours, votes: Array) -> str:
    classes, order = model.finder.data.classes, np.argsort(-votes, kind="stable")
    shown = [*apart(*votes[order[:2]]), *votes[order[2:]]]
    tally = listing((f"{num(own)} for {classes[c]}" for c, own in zip(order, shown, strict=True) if own), most=4)
    outcome = "A tie goes to the first class, " if votes[order[0]] == votes[order[1]] else "So the class is "
    return (
        f"The {'votes' if model.weights == 'uniform' else 'weighted votes'} are {tally}. {outcome}{classes[order[0]]}."
    )


def voters(model: Neighbours, near: Neighbourhood) -> list[Mark]:
    lines = Segments(near.spot, near.rows, label="vote", groups=model.finder.data.y[near.rows])
    weights = [] if model.weights == "uniform" else [rings(near)]
    return [shape(model.finder.ruler, near, "neighbourhood"), lines, *weights]


def examples(demo: Demonstration, decided: int, model: Neighbours | None = None) -> Centres:
    groups = np.where(np.arange(len(demo.spots)) < decided, (model or demo.model).predict(demo.spots), NO_GROUP)
    return Centres(demo.spots, "queries", label="new point", groups=groups)


def ranking(model: Neighbours, near: Neighbourhood, chosen: bool, weighed: bool = False) -> Table:
    data = model.finder.data
    (distances,), (rows,) = model.finder.nearest(near.spot[None], max(model.k + 3, 14))
    # A few categories can be compared by eye.
    spelt = len(data.features) <= 4 and all(feature.categorical for feature in data.features)
    names = [describe(data, data.X[row]) if spelt else data.name(row) for row in rows]
    # The last neighbour and the first that is left out look equally far only if they are.
    last, beyond = distances[model.k - 1], distances[distances > distances[model.k - 1]][:1]
    finer = dict(zip((last, *beyond), apart(last, *beyond), strict=True))
    cells = [
        [
            names[rank],
            data.classes[data.y[row]],
            num(finer.get(d, d)),
            num(near.weights[rank]) if rank < model.k else "",
        ]
        for rank, (row, d) in enumerate(zip(rows, distances, strict=True))
    ]
    header = ["nearest", "class", "distance", "vote"][: 3 + weighed]
    return Table("Nearest", header, [row[: len(header)] for row in cells], range(model.k if chosen else 0))


def accuracy_chart(demo: Demonstration, k: int | None) -> Curves:
    ks, shares = np.array(list(demo.right)), np.array(list(demo.right.values())) / len(demo.tested)
    curves = [Curve("train", ks, shares[:, 0]), Curve("leave-one-out", ks, shares[:, 1], dashed=True)]
    return Curves("Sweep", curves, "accuracy by k", k, percent=True)


@told_later
def tell_start(demo: Demonstration, asked: int) -> Telling:
    data, k = demo.model.finder.data, demo.model.k
    caption = f"Training is just remembering the {len(data.X):,} points. "
    if k < asked:
        caption += f"That is fewer than k = {asked}, so all of them will vote."
    elif demo.model.finder.ruler.metric == "hamming" and not all(each.categorical for each in data.features):
        caption += "Hamming asks only whether two numbers are exactly equal: binning may suit them better."
    else:
        caption += f"Each numbered point is new, and will ask its {count(k, 'nearest neighbour')}."
    yield caption
    sizes = [(name, str(size)) for name, size in zip(data.classes, np.bincount(data.y), strict=False)]
    formula = [rf"n = {len(data.X)},\ k = {k}"]
    return Story(caption, formula, [examples(demo, 0)], [Table("Memory", ("class", "points"), sizes)])


@told_later
def tell_distances(demo: Demonstration, index: int, near: Neighbourhood) -> Telling:
    finder, nearest, distance = demo.model.finder, near.rows[0], near.distances[0]
    caption = (
        f"Measure the {METRICS[finder.ruler.metric]} distance from new point {index + 1}, "
        f"{describe(finder.data, near.spot)}, to every point. The least is {num(distance)}, "
        f"to {describe(finder.data, finder.data.X[nearest])}."
    )
    yield caption
    size = len(finder.data.X)
    marks = [
        Segments(near.spot, np.arange(0, size, size // MOST_LINES + 1), label="distance", role="faint"),
        Rings([nearest], label="nearest", role="focus"),
        examples(demo, index),
    ]
    distances = finder.ruler.between(finder.ruler.coordinates(near.spot[None]), finder.stored)[0]
    formula = distance_formula(finder.ruler, near.spot, nearest, distance)
    return Story(caption, formula, marks, [ranking(demo.model, near, False)], values={"distance": distances})


@told_later
def tell_neighbours(demo: Demonstration, index: int, near: Neighbourhood, votes: Array) -> Telling:
    model, ruler = demo.model, demo.model.finder.ruler
    caption = (
        f"Keep the {model.k} nearest. The neighbourhood grows until it holds them, at a distance of {num(near.radius)}."
    )
    if (spare := model.finder.within(near.spot, near.radius) - model.k) > 0:
        caption += f" Ties go by row order, which leaves out {spare}."
    yield caption
    distances = ruler.between(ruler.coordinates(near.spot[None]), model.finder.stored)[0]
    marks = [shape(ruler, near, "neighbourhood"), Rings(near.rows, label="neighbour"), examples(demo, index)]
    formula = distance_formula(ruler, near.spot, near.rows[-1], near.radius)
    return Story(caption, formula, marks, [ranking(model, near, True)], values={"distance": distances})


def first_weight(near: Neighbourhood, weights: str) -> str:
    if weights == "distance":
        return tex_quotient(1, near.distances[0])
    nearest, farthest = operands(near.weights[0], lambda d, most: 1 - d / most, near.distances[0], near.radius)
    return f"1 - {tex(nearest)} / {tex(farthest)} = {tex(near.weights[0])}"


@told_later
def tell_vote(demo: Demonstration, index: int, near: Neighbourhood, votes: Array) -> Telling:
    model, winner = demo.model, int(votes.argmax())
    caption = f"New point {index + 1}: {verdict(model, votes).replace('The', 'the', 1)}"
    yield caption
    theirs, share = near.weights[model.finder.data.y[near.rows] == winner], votes[winner] / votes.sum()
    won, total = operands(share, np.divide, votes[winner], votes.sum())
    formula = [
        rf"\text{{votes}} = {tex_addends(theirs, won)}" + (f" = {tex(won)}" if len(theirs) > 1 else ""),
        rf"\text{{share}} = {tex(won)} / {tex(total)} = {tex(share)}",
    ]
    if model.weights != "uniform" and 0 < near.distances[0] < near.radius:
        formula.insert(0, f"w_1 = {first_weight(near, model.weights)}")
    return Story(
        caption,
        formula,
        [*voters(model, near), examples(demo, index + 1)],
        [ranking(model, near, True, weighed=True)],
        question=WhichClass(f"Which class does new point {index + 1} get?", near.spot, winner),
    )


def regions(demo: Demonstration, model: Neighbours, caption: str, cursor: int | None, *marks: Mark) -> Story:
    (seen, left_out), size = demo.right[model.k], len(demo.tested)
    formula = [
        rf"\text{{{name}}} = {right} / {size} = {right / size:.3f}"
        for name, right in (("train", seen), ("leave-one-out", left_out))
    ]
    story = Story(caption, formula, marks, [accuracy_chart(demo, cursor)])
    if demo.query:
        return demo.query.texts.on_map(replace(story, marks=replace(demo.query, k=model.k).lines()))
    return story


@told_later
def tell_sweep(demo: Demonstration, model: Neighbours) -> Telling:
    seen, left_out = (percent(right / len(demo.tested)) for right in demo.right[model.k])
    rule = "copies its nearest point" if model.k == 1 else f"asks its {model.k} nearest points"
    caption = (
        f"With k = {model.k}, every {'message' if demo.query else 'spot'} {rule}. "
        f"That gets {seen} of the training points right, and {left_out} when none may vote for itself."
    )
    yield caption
    outline = shape(model.finder.ruler, model.poll(demo.spots[-1])[0], "neighbourhood")
    return regions(demo, model, caption, model.k, outline, examples(demo, len(demo.spots), model))


@told_later
def tell_chosen(demo: Demonstration) -> Telling:
    k, left_out = demo.model.k, {k: right / len(demo.tested) for k, (_, right) in demo.right.items()}
    best = max(left_out, key=lambda each: (left_out[each], each == k))
    own, highest = percents_apart(left_out[k], left_out[best])
    rival = "No k tried does better." if best == k else f"The best k tried is {best}, with {highest}."
    caption = f"The model with your k = {k} gets {own} right when no point votes for itself. {rival}"
    yield caption
    return regions(demo, demo.model, caption, None)
