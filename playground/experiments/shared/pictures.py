"""The pictures that the experiments share: the bar of a split, and models side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.miniature import Miniature
from playground.core.charts.series import Series, Sweep
from playground.core.charts.splits import Block, Round, SplitBars
from playground.core.models import Model
from playground.core.step import IDLE, TESTED, TRAINED, VALIDATED
from playground.experiments.shared.fold_scoring import sealed_rows
from playground.textbook.arrays import Array
from playground.textbook.validation.folds import other_folds

SETS = {TRAINED: "training set", VALIDATED: "validation set", TESTED: "test set", IDLE: "not used"}
BAR_SHARE, MINIATURES_SHARE = 0.18, 0.44  # of the height of the chart that they stand above
MOST_ROUNDS = 20


def split_bar(data: Data, blocks: Sequence[tuple[str, int, Array]], title: str = "Split") -> SplitBars:
    """Each block is a label, a part and its rows, which are drawn in the order of their classes."""
    filled = [(label, part, rows) for label, part, rows in blocks if len(rows)]
    rows = np.concatenate([rows[data.y[rows].argsort(kind="stable")] for *_, rows in filled])
    shown = [Block(label, part, len(rows)) for label, part, rows in filled]
    return SplitBars(title, shown, data.y[rows] if data.classes else None, data_rows=rows, alone=True)


def bar_of_sets(data: Data, trained: Array, validated: Array, title: str = "Split") -> SplitBars:
    """With the scene's test set, and between the first two any rows that are in none."""
    tested = sealed_rows(data)
    idle = np.setdiff1d(np.arange(len(data.X)), np.concatenate([trained, validated, tested]))
    sets = {TRAINED: trained, IDLE: idle, VALIDATED: validated, TESTED: tested}
    return split_bar(data, [(SETS[part], part, rows) for part, rows in sets.items()], title)


def bar_of_folds(data: Data, folds: list[Array], validated: int) -> SplitBars:
    """With the scene's test set. `validated` is -1 when no one fold is."""
    if len(folds) > MOST_ROUNDS:
        fold = max(validated, 0)
        return bar_of_sets(data, other_folds(folds, fold), folds[fold])
    blocks = [(f"fold {at + 1}", VALIDATED if at == validated else TRAINED, rows) for at, rows in enumerate(folds)]
    return split_bar(data, [*blocks, (SETS[TESTED], TESTED, sealed_rows(data))])


def holding_out(bar: SplitBars, place: int) -> Array:
    """The part that each block of a bar of folds plays, while the one at this place is validated on."""
    parts = np.array([IDLE if block.part == TESTED else TRAINED for block in bar.blocks])
    parts[place] = VALIDATED
    return parts


def running_mean(data: Data, scores: Array, total: int, unit: str, measure: str, focus: int | None) -> Sweep:
    """`scores` are those so far, of a `total` of folds or splits."""
    means = scores.cumsum() / np.arange(1, len(scores) + 1)
    series = [Series(f"each {unit}", scores, joined=False, minor=True), Series("mean so far", means)]
    ticks = [str(number + 1) for number in range(total)]
    return Sweep("Running mean", ticks, series, unit, measure, bool(data.classes), focus)


def rounds_in_sight(total: int, focus: int | None) -> range:
    """Of too many to draw, those up to the one in focus."""
    first = max((focus or 0) + 1 - MOST_ROUNDS, 0)
    return range(first, min(first + MOST_ROUNDS, total))


def with_rounds(
    bar: SplitBars, name: str, rounds: Mapping[int, Array], cells: Sequence[int], sweep: Sweep, remark: str = ""
) -> SplitBars:
    """`rounds` has the cells' parts for each trial in sight. The first series of the `sweep` has their scores.

    A `remark` takes the place of the name of the round in focus.
    """
    scores = sweep.series[0].values

    def scored(trial: int) -> Round:
        awaited = Round(remark if remark and trial == sweep.focus else f"{name} {trial + 1}", rounds[trial])
        return replace(awaited, score=scores[trial], step=int(sweep.steps[trial])) if trial < len(scores) else awaited

    mean = "mean" if len(scores) == len(sweep.ticks) else "mean so far"
    return replace(
        bar,
        rounds=list(map(scored, rounds)),
        cells=cells,
        measure=sweep.measure,
        percent=sweep.percent,
        focus=None if sweep.focus is None else sweep.focus - min(rounds),
        summary=(mean, scores.mean()) if len(scores) else None,
    )


def fits_canvas(data: Data) -> bool:
    """Whether a model can be seen whole, and not as a slice or a field."""
    return len(data.features) <= (2 if data.classes else 1)


def numeric_axes(data: Data) -> tuple[str, str] | None:
    assert data.table
    return data.table.axes if all(data.table.column(name).kind == "numeric" for name in data.table.axes) else None


def miniature(title: str, note: str, data: Data, rows: Array, model: Model | None) -> Miniature:
    groups = data.y[rows] if data.classes else None
    return Miniature(title, note, rows, np.arange(len(data.X)), model, groups, data_rows=rows)
