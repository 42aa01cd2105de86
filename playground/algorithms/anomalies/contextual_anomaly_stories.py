"""What each step of finding contextual anomalies says and shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts import Histogram
from playground.core.marks import Boxes, Mark, Outline, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.digits import ends, resolved
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, factor, num, tex, tex_sum

if TYPE_CHECKING:
    from playground.algorithms.anomalies.contextual_anomaly import Context

LABEL = "spreads from usual"
BAND, BAND_POINTS = 2, 160
ODD = 3  # spreads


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


def working(score: float, y: float, usual: float, spread: float) -> list[Rounded]:
    """The last three, with the digits that give the score."""
    return operands(score, lambda y, usual, spread: abs(y - usual) / spread, y, usual, spread)


def picture(data: Data, context: Context, point: int, scores: Array, *more: Mark) -> list[Mark]:
    peers = peer_marks(context, context.peers.indices[point])
    return [*peers, *band(context, scores), *more, Rings([point], role="focus")]


def charts(data: Data, context: Context, point: int, scores: Array, guides: Array) -> list[Histogram]:
    peers, scored = np.append(context.peers.indices[point], point), np.flatnonzero(~np.isnan(scores))
    values = data.X[peers, context.judged]
    return [
        Histogram(
            "Peers", values, data.features[context.judged].name, focus=values[-1], guides=guides, data_rows=peers
        ),
        Histogram("Scores", scores[scored], LABEL, data_rows=scored),
    ]


@told_later
def tell_peers(data: Data, context: Context, point: int, scores: Array) -> Telling:
    names, across = [feature.name for feature in data.features], int(context.judged == 0)
    values = data.X[context.peers.indices[point], across]
    low, high = ends(values, data.X[:, across])
    where = f"{names[across]}, from {num(low)} to {num(high)}"
    caption = (
        f"The peers of {data.name(point)} are the {count(context.peers.k, 'point')} nearest in "
        f"{where if len(names) == 2 else 'the other columns'}, whatever their {names[context.judged]}."
    )
    yield caption
    return Story(caption, (), picture(data, context, point, scores), charts(data, context, point, scores, np.empty(0)))


@told_later
def tell_usual(data: Data, context: Context, point: int, before: Array, scores: Array) -> Telling:
    peers, name = context.peers.indices[point], data.features[context.judged].name
    (usual,), (spread,) = context.among(peers[None])
    y, k = data.X[peers, context.judged], len(peers)
    centre, floored = resolved(usual, spread), spread == context.least_spread
    caption = (
        f"Among these peers the {context.method} {name} is {num(centre)}, give or take {num(spread)}: their spread."
    )
    if floored:
        caption = (
            f"These peers agree on {num(centre)} so closely that the spread is raised to a floor of {num(spread)}."
        )
    yield caption
    if floored:
        whole = data.X[:, context.judged].std()
        share, whole = operands(spread, np.multiply, spread / whole, whole)
        formula = [f"m = {tex(centre)}", rf"\sigma = {tex(share)} \cdot {tex(whole)} = {tex(spread)}"]
    elif context.method == "median":
        mad = np.median(np.abs(y - usual))
        constant, mad = operands(spread, np.multiply, spread / mad, mad)
        formula = [
            rf"m = \text{{median}}(y) = {tex(centre)}",
            rf"\sigma = {tex(constant)} \cdot \text{{median}}|y - m|",
            rf"= {tex(constant)} \cdot {tex(mad)} = {tex(spread)}",
        ]
    else:
        [terms] = operands(centre, np.mean, y) if k <= 4 else [[resolved(each, spread) for each in y]]
        [squares] = operands(spread, lambda squares: np.sqrt(squares / k), ((y - usual) ** 2).sum())
        formula = [
            f"m = ({tex_sum(terms)}) / {k}",
            f"= {tex(centre)}",
            rf"\sigma = \sqrt{{{tex(squares)} / {k}}} = {tex(spread)}",
        ]
    guides = usual + spread * np.array([-1, 0, 1])
    low, middle, high = at_height(context, data.X[point], guides)
    marks = picture(data, context, point, scores, Segments(low, high, label="± 1 spread", role="ghost"))
    question = WhereTo(f"What is usual in the context of {data.name(point)}?", middle, about=[point])
    return Story(caption, formula, marks, charts(data, context, point, before, guides), question=question)


@told_later
def tell_deviation(data: Data, context: Context, point: int, scores: Array, scale: float) -> Telling:
    (usual,), (spread,) = context.among(context.peers.indices[[point]])
    score = scores[point]
    y, centre, unit = working(score, data.X[point, context.judged], usual, spread)
    verdict = "a little unusual" if ties.below(BAND, score, scale) else "ordinary here"
    if ties.below(ODD, score, scale):
        verdict = "odd in this context"
    side = f"{num(score)} spreads {'above' if y > centre else 'below'}" if score else "exactly at"
    caption = (
        f"At {num(y)}, {data.name(point)} is {side} the usual {num(centre)}: {verdict}. "
        "It is the oddest of those just scored."
    )
    yield caption
    formula = [r"s = |y - m| / \sigma", f"= |{tex(y)} - {factor(centre)}| / {tex(unit)}", f"= {tex(score)}"]
    marks = picture(data, context, point, scores, deviation(context, data.X[point], usual))
    shown = charts(data, context, point, scores, usual + spread * np.array([-1, 0, 1]))
    return Story(caption, formula, marks, shown, values={"score": scores})
