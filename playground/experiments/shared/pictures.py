"""The pictures that the experiments share: the bar of a split, and models side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.miniature import Miniature
from playground.core.charts.series import Sweep
from playground.core.charts.splits import Block, Round, SplitBars
from playground.core.models import Model
from playground.core.step import IDLE, TESTED, TRAINED, VALIDATED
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
    tested = np.empty(0, int) if data.held_out is None else np.flatnonzero(data.held_out)
    idle = np.setdiff1d(np.arange(len(data.X)), np.concatenate([trained, validated, tested]))
    sets = {TRAINED: trained, IDLE: idle, VALIDATED: validated, TESTED: tested}
    return split_bar(data, [(SETS[part], part, rows) for part, rows in sets.items()], title)


def bar_of_folds(data: Data, folds: list[Array], validated: int) -> SplitBars:
    """With the scene's test set. `validated` is -1 when no one fold is."""
    if len(folds) > MOST_ROUNDS:
        fold = max(validated, 0)
        return bar_of_sets(data, other_folds(folds, fold), folds[fold])
    blocks = [(f"fold {at + 1}", VALIDATED if at == validated else TRAINED, rows) for at, rows in enumerate(folds)]
    return split_bar(
        data, [*blocks, (SETS[TESTED], TESTED, np.setdiff1d(np.arange(len(data.X)), np.concatenate(folds)))]
    )


def rounds_in_sight(total: int, focus: int | None) -> range:
    """Of too many to draw, those up to the one in focus."""
    first = max((focus or 0) + 1 - MOST_ROUNDS, 0)
    return range(first, min(first + MOST_ROUNDS, total))


def with_rounds(
    bar: SplitBars, name: str, rounds: Mapping[int, Array], cells: Sequence[int] | Array, sweep: Sweep
) -> SplitBars:
    """`rounds` has the cells' parts for each trial in sight. The first series of the `sweep` has their scores."""
    scores = sweep.series[0].values

    def scored(trial: int) -> Round:
        awaited = Round(f"{name} {trial + 1}", rounds[trial])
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
    table = data.table
    if table is None or any(table.column(name).kind != "numeric" for name in table.axes):
        return None
    return table.axes


def miniature(title: str, note: str, data: Data, rows: Array, model: Model | None) -> Miniature:
    groups = data.y[rows] if data.classes else None
    return Miniature(title, note, rows, np.arange(len(data.X)), model, groups, data_rows=rows)
