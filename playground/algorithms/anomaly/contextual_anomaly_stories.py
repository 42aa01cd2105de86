"""What each step of finding contextual anomalies says and shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts import Histogram
from playground.core.marks import Boxes, Mark, Outline, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, told_later
from playground.data.dataset import Array
from playground.wording import count, factor, num, tex, tex_sum

if TYPE_CHECKING:
    from playground.algorithms.anomaly.contextual_anomaly import Context

LABEL = "spreads from usual"
BAND, BAND_POINTS = 2, 160


def at_height(context: Context, x: Array, y: Array | float) -> Array:
    """Places with the context of x and the values y."""
    return np.where(np.arange(x.shape[-1]) == context.judged, np.reshape(y, (-1, 1)), x)


def band(context: Context, scores: Array) -> list[Mark]:
    """What is usual, as far as points have been scored. With several columns of context it is no single curve."""
    done = context.X[~np.isnan(scores)]
    if context.X.shape[1] > 2 or not len(done):
        return []
    along = np.linspace(context.X.min(axis=0), context.X.max(axis=0), BAND_POINTS)
    along = along[along[:, 1 - context.judged] <= done[:, 1 - context.judged].max()]
    usual, spread = context.at(along)
    low, middle, high = (at_height(context, along, usual + side * BAND * spread) for side in (-1, 0, 1))
    return [
        Outline(np.vstack([low, high[::-1]]), label=f"± {BAND} spreads"),
        Segments(middle[:-1], middle[1:], label="usual", role="focus"),
    ]


def peer_marks(context: Context, peers: Array) -> list[Mark]:
    if context.X.shape[1] > 2:
        return [Rings(peers, label="peers")]
    low, high = context.X[peers].min(axis=0), context.X[peers].max(axis=0)
    return [Boxes(at_height(context, low, -np.inf), at_height(context, high, np.inf), label="peers", role="focus")]


def deviation(context: Context, x: Array, usual: float) -> Mark:
    return Segments(at_height(context, x, usual), x, arrows=True, label="deviation", role="alert")


def picture(data: Data, context: Context, point: int, scores: Array, *more: Mark) -> list[Mark]:
    peers = peer_marks(context, context.peers.indices[point])
    return [*peers, *band(context, scores), *more, Rings([point], role="focus")]


def charts(data: Data, context: Context, point: int, scores: Array, guides: Array) -> list[Histogram]:
    values = data.X[[*context.peers.indices[point], point], context.judged]
    return [
        Histogram("Peers", values, data.features[context.judged].name, focus=values[-1], guides=guides),
        Histogram("Scores", scores[~np.isnan(scores)], LABEL),
    ]


@told_later
def tell_peers(data: Data, context: Context, point: int, scores: Array) -> Story:
    names, across = [feature.name for feature in data.features], int(context.judged == 0)
    values = data.X[context.peers.indices[point], across]
    where = f"{names[across]}, from {num(values.min())} to {num(values.max())}"
    caption = (
        f"The peers of {data.name(point)} are the {count(context.peers.k, 'point')} nearest in "
        f"{where if len(names) == 2 else 'the other columns'}, whatever their {names[context.judged]}."
    )
    return Story(caption, (), picture(data, context, point, scores), charts(data, context, point, scores, np.empty(0)))


@told_later
def tell_usual(data: Data, context: Context, point: int, before: Array, scores: Array) -> Story:
    peers, name = context.peers.indices[point], data.features[context.judged].name
    (usual,), (spread,) = context.among(peers[None])
    y, k = data.X[peers, context.judged], len(peers)
    caption = (
        f"Among these peers the {context.method} {name} is {num(usual)}, give or take {num(spread)}: their spread."
    )
    formula = [
        f"m = ({tex_sum(y)}) / {k}",
        f"= {tex(usual)}",
        rf"\sigma = \sqrt{{{tex(((y - usual) ** 2).sum())} / {k}}} = {tex(spread)}",
    ]
    if context.method == "median":
        formula = [
            rf"m = \text{{median}}(y) = {tex(usual)}",
            r"\sigma = 1.483 \cdot \text{median}|y - m|",
            rf"= 1.483 \cdot {tex(np.median(np.abs(y - usual)))} = {tex(spread)}",
        ]
    if spread == context.least_spread:
        caption = f"These peers agree on {num(usual)} so closely that the spread is raised to a floor of {num(spread)}."
        whole = data.X[:, context.judged].std()
        formula = [f"m = {tex(usual)}", rf"\sigma = {tex(spread / whole)} \cdot {tex(whole)} = {tex(spread)}"]
    guides = usual + spread * np.array([-1, 0, 1])
    low, middle, high = at_height(context, data.X[point], guides)
    marks = picture(data, context, point, scores, Segments(low, high, label="± 1 spread", role="ghost"))
    question = WhereTo(f"What is usual in the context of {data.name(point)}?", middle, about=[point])
    return Story(caption, formula, marks, charts(data, context, point, before, guides), question=question)


@told_later
def tell_deviation(data: Data, context: Context, point: int, scores: Array) -> Story:
    (usual,), (spread,) = context.among(context.peers.indices[[point]])
    y, score = data.X[point, context.judged], scores[point]
    verdict = "odd in this context" if score > 3 else "a little unusual" if score > BAND else "ordinary here"
    caption = (
        f"At {num(y)}, {data.name(point)} is {num(score)} spreads {'above' if y > usual else 'below'} the usual "
        f"{num(usual)}: {verdict}. It is the oddest of those just scored."
    )
    formula = [r"s = |y - m| / \sigma", f"= |{tex(y)} - {factor(usual)}| / {tex(spread)}", f"= {tex(score)}"]
    marks = picture(data, context, point, scores, deviation(context, data.X[point], usual))
    shown = charts(data, context, point, scores, usual + spread * np.array([-1, 0, 1]))
    return Story(caption, formula, marks, shown, values={"score": scores})
