"""What the experiments that choose columns share: judging a choice, showing it, and handing it to the window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.core.charts.scatters import PairPlot, PairPlots
from playground.core.models import Model
from playground.core.plane import Plane
from playground.core.step import Story
from playground.data.dataset import Array, Column, Dataset
from playground.data.stages import known
from playground.data.words import counted_word
from playground.errors import InputError, Offer
from playground.experiments.shared.learner import on_its_own
from playground.printing import arithmetic
from playground.printing.figures import numbers_apart, percents_apart
from playground.textbook import ties
from playground.wording import count, num, percent, tex

Offered = tuple[str, Offer] | None
MARGIN = 0.06  # of a plane's range, on each side


def unordered(column: Column) -> bool:
    return column.kind == "nominal" and len(column.levels) > 2


def require_numbers(data: Data, user: str, remedy: str, offer: Offer | None = None) -> None:
    if name := next((feature.name for feature in data.features if unordered(feature)), None):
        raise InputError(f"{user} needs numbers, but the categories of {name!r} have no order. {remedy}", offer)


def z_scores(X: Array, rows: Array) -> Array:
    """By the mean and deviation of `rows` alone. A missing cell, and all of a constant column, becomes 0."""
    present = np.maximum((~np.isnan(X[rows])).sum(axis=0), 1)
    centred = np.nan_to_num(X - np.nansum(X[rows], axis=0) / present)
    deviation = np.sqrt((centred[rows] ** 2).sum(axis=0) / present)
    varies = np.fmax.reduce(X[rows]) > np.fmin.reduce(X[rows])
    return centred / np.where(varies & (deviation > 0), deviation, np.inf)


def learnable(data: Data, rows: Array) -> Array:
    """The z-scores of `rows`. A word that is not in their own vocabulary is all 0, so that it cannot be chosen."""
    Z = z_scores(data.X, rows)[rows]
    if data.corpus and data.corpus.learns_words:
        known_words = {None, *data.corpus.vocabulary(data.rows[rows])}
        Z[:, [counted_word(feature) not in known_words for feature in data.features]] = 0
    return Z


@dataclass(frozen=True, eq=False)
class OffCanvas(Model):
    """A model that ignores both axes. It predicts, but its slice would be one flat colour, so none is drawn."""

    model: Model

    def predict(self, X: Array) -> Array | None:
        return self.model.predict(X)

    def explain(self, x: Array) -> Story:
        return Story(f"The model uses neither axis, so this is for the nearest row. {self.model.explain(x).caption}")


def as_shown(model: Model, data: Data, columns: Sequence[int]) -> Model:
    return model if any(on_axis(data, column) for column in columns) else OffCanvas(model)


def on_axis(data: Data, column: int) -> bool:
    return data.table is not None and data.features[column].name in data.table.axes


# Words and pictures


def names(data: Data, columns: Sequence[int], most: int = 2) -> str:
    """a and b; beyond `most`, only how many."""
    listed = [data.features[column].name for column in columns]
    if not listed or len(listed) > most:
        return count(len(listed), "feature")
    return " and ".join(filter(None, [", ".join(listed[:-1]), listed[-1]]))


def rare_class(data: Data, rows: Array, folds: int) -> str:
    """To end a caption, if the smallest class cannot be in every fold."""
    if not data.classes or (sizes := np.bincount(data.y[rows], minlength=len(data.classes))).min() >= folds:
        return ""
    return f" {data.classes[sizes.argmin()]} has only {count(sizes.min(), 'row')}, so some folds have none."


def score_text(data: Data, score: float) -> str:
    return percent(score) if data.classes else f"RMSE {num(score)}"


def scores_apart(data: Data, *scores: float) -> list[str]:
    """Each as `score_text` has it, with the digits to read alike only if they tie."""
    if data.classes:
        return percents_apart(*scores)
    return [f"RMSE {text}" for text in numbers_apart(*scores, scale=ties.magnitude(data.y))]


def mean_formula(label: str, scores: Sequence[float]) -> list[str]:
    terms = arithmetic.terms(scores, float(np.mean(scores)), len(scores), most=5)
    return [
        rf"\text{{{label}}} = \text{{mean of the folds}}",
        f"= ({terms}) / {len(scores)}",
        f"= {tex(float(np.mean(scores)))}",
    ]


def min_max_scaled(values: Array) -> Array:
    """From 0 at the least to 1 at the greatest."""
    present = known(values)
    return np.nan_to_num((values - present.min()) / (np.ptp(present) or 1)) if len(present) else np.zeros(len(values))


def seen_along(data: Data, columns: Sequence[int], story: Story) -> Story:
    """With the first two of `columns` on the canvas, or a single one against the target.

    The table's own canvas stays if it has those axes or all the features, but never with a mere slice of a model.
    """
    if data.table is None or not columns or {*_axes(data, columns)} == {*data.table.axes} or len(data.features) <= 2:
        return replace(story, omits=[*story.omits, "model"]) if len(columns) > 2 else story
    [plot] = pair_chart("", data, np.arange(len(data.X)), columns).plots
    xy = np.full((len(data.table), 2), np.nan)
    xy[data.rows] = plot.xy
    (left, right), (bottom, top) = map(_range, plot.xy.T)
    across, up = ({float(at): name for at, name in enumerate(levels)} or None for levels in plot.levels)
    plane = Plane((plot.across, plot.up), xy, (left, right, bottom, top), ticks=(across, up))
    return replace(story, plane=plane, marks=())


def _range(values: Array) -> tuple[float, float]:
    present = known(values) if len(known(values)) else np.zeros(1)
    margin = MARGIN * np.ptp(present) or max(abs(present[0]), 1)
    return float(present.min() - margin), float(present.max() + margin)


def coloured(data: Data, rows: Array, plot: PairPlot) -> PairPlot:
    plot = replace(plot, data_rows=rows)
    return replace(plot, groups=data.y[rows]) if data.classes else replace(plot, shades=min_max_scaled(data.y[rows]))


def pair_chart(title: str, data: Data, rows: Array, columns: Sequence[int]) -> PairPlots:
    """The first two of `columns` against each other; a single one against the target."""
    if columns[1:] and data.table and data.table.axes == _axes(data, columns)[::-1]:  # the same way up as the canvas
        columns = columns[1], columns[0]
    across, up = data.features[columns[0]].name, data.features[columns[1]].name if columns[1:] else data.target
    xy = np.column_stack([data.X[rows, columns[0]], data.X[rows, columns[1]] if columns[1:] else data.y[rows]])
    stacked = [data.features[column].categorical for column in columns[:2]] + [bool(data.classes)]
    xy = xy + np.random.default_rng(0).uniform(-0.28, 0.28, xy.shape) * stacked[:2]  # as the canvas spreads categories
    levels = [data.features[column].levels for column in columns[:2]] + [data.classes]
    return PairPlots(title, [coloured(data, rows, PairPlot(xy, across, up, levels=(levels[0], levels[1])))])


def all_columns_offer(data: Data, learner: Member) -> Offered:
    """If only the axes train, and the table has more."""
    table = data.table
    if table is None or not set(table.features) <= set(table.axes):
        return None
    usable = [
        name for name in table.trainable if learner.algorithm.accepts_nominal or not unordered(table.column(name))
    ]
    if len(usable) <= len(table.features):
        return None
    offer = Offer(f"Use all {len(usable)} features", {"data": replace(table, chosen_features=tuple(usable))})
    return "Only the axes are there to choose from.", offer


def axes_offer(text: str, data: Data, columns: Sequence[int]) -> Offered:
    """To see the first two of `columns` on the canvas. The same columns train as before."""
    table, axes = data.table, _axes(data, columns)
    if table is None or set(axes) == set(table.axes):
        return None
    return text, Offer("Put them on the axes", {"data": replace(_showing(data, axes), axes=axes)})


def training_offer(data: Data, columns: Sequence[int], learner: Mapping[str, Any]) -> Offered:
    """To leave the experiment for the learner itself, with only `columns`."""
    chosen = tuple(data.features[column].name for column in columns)
    table = replace(_showing(data, chosen), axes=_axes(data, columns), chosen_features=chosen)
    return f"Kept {len(columns)}.", Offer("Show and train on the choice", {"data": table, **on_its_own(learner)})


def _showing(data: Data, names: Sequence[str]) -> Dataset:
    """The user's own table, with a column for any of these words that only the training rows' vocabulary has."""
    assert data.table is not None
    table = data.corpus.table if data.corpus else data.table
    added = [name for name in names if name not in table.names]
    return replace(table.with_columns(*map(data.table.column, added)), chosen_features=(*table.features, *added))


def _axes(data: Data, columns: Sequence[int]) -> tuple[str, str]:
    first, second, *_ = *(data.features[column].name for column in columns[:2]), data.target
    return first, second
