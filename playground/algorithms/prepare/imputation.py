"""Imputation: learn from the cells that have a value what to put in those that have none."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Chart, Histogram, Table
from playground.core.marks import Cuts, Dots, Mark, Rings, Segments
from playground.core.parameters import choice
from playground.core.preparation import IMPUTATIONS
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array, Column
from playground.data.stages import Imputer, known
from playground.wording import count, listing, num, percent, tex, tex_sum

COLUMN = 1
MOST_LINES, MOST_LISTED, MOST_COLUMNS = 15, 8, 3


@dataclass(frozen=True)
class Parameters:
    strategy: str = choice(
        "mean",
        "Method",
        IMPUTATIONS,
        help="A category has no mean, so it gets the mode; a number has no category, so the median.",
    )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    if parameters.strategy == "drop":
        return "count the missing cells", "drop the rows that lack a column", "see what is left"
    learning = (
        "find the most similar complete rows" if parameters.strategy == "predicted" else "learn a value for the column"
    )
    return "count the missing cells", learning, "fill the cell"


def imputation(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    absent = np.isnan(data.X)
    yield Step(tell_count(data, absent), 1, metrics={"missing": int(absent.sum())})
    if not absent.any():
        return "nothing missing"
    if parameters.strategy == "drop":
        return (yield from drop(data, absent))

    imputer, table, missing = Imputer(data.X, data.features, parameters.strategy), data.X, int(absent.sum())
    fillable = np.flatnonzero(absent.any(axis=0) & ~absent.all(axis=0)).tolist()
    for column in sorted(fillable, key=lambda each: absent[:, each].sum()):  # to end on the one that changes most
        rows = np.flatnonzero(absent[:, column])
        yield Step(tell_rule(data, imputer, table, column), 2, metrics={"missing": missing})
        values = imputer.apply(data.X[rows])[:, column]
        for done in range(1, len(rows) + 1):
            story = tell_fill(data, imputer, table, column, rows[:done], values[:done])
            yield Step(story, 3, metrics={"missing": missing - done}, grain=COLUMN if done == len(rows) else 0)
        table, missing = with_filled(table, column, rows, values), missing - len(rows)
    return "filled"


def drop(data: Data, absent: Array) -> Steps:
    kept = np.ones(len(absent), bool)
    for column in np.flatnonzero(absent.any(axis=0)).tolist():
        dropped, kept = kept & absent[:, column], kept & ~absent[:, column]
        caption = (
            f"Dropping the rows without {data.features[column].name} loses {count(int(dropped.sum()), 'more row')}."
        )
        chart = Bars("Rows", ["kept", "dropped"], [kept.sum(), (~kept).sum()], "rows", [1])
        story = Story(caption, marks=half_known(data.X[dropped], "dropped row"), charts=[chart])
        yield Step(story, 2, metrics={"missing": int(absent[kept].sum())}, grain=COLUMN)
    left = count(int(kept.sum()), "complete row remains", "complete rows remain")
    caption = f"{left}, {percent(kept.mean())} of the table."
    story = Story(caption, marks=[Rings(np.flatnonzero(kept), label="kept", role="faint")], charts=[chart])
    yield Step(story, 3, metrics={"missing": 0}, grain=COLUMN)
    return "dropped"


def with_filled(table: Array, column: int, rows: Array, values: Array) -> Array:
    filled = table.copy()
    filled[rows, column] = values
    return filled


# What each step says and shows


def cell_text(feature: Column, value: float) -> str:
    return num(value) if feature.kind == "numeric" or np.isnan(value) else feature.text(value)


def half_known(rows: Array, label: str) -> list[Mark]:
    """A row that lacks the value on one axis lies somewhere on a line. Many such lines would hide the points."""
    if len(rows) > MOST_LINES:
        return []
    return [Cuts(column, known(values), label=label, role="faint") for column, values in enumerate(rows.T)]


def gaps_table(data: Data, imputer: Imputer | None, table: Array, row: int | None = None) -> Table:
    """The rows that had gaps, as they stand now. A long list is shown up to `row`, the one being filled."""
    absent = np.isnan(data.X)
    rows = np.flatnonzero(absent.any(axis=1))
    rows = rows[max(0 if row is None else int(np.searchsorted(rows, row)) + 1 - MOST_LISTED, 0) :][:MOST_LISTED]
    columns = np.sort(np.argsort(-absent.sum(axis=0), kind="stable")[:MOST_COLUMNS])
    features = imputer.describe(data.features) if imputer else data.features
    cells = [[str(data.rows[each] + 1), *(cell_text(features[i], table[each, i]) for i in columns)] for each in rows]
    header = ["point", *(features[i].name for i in columns)]
    return Table("Gaps", header, cells, np.flatnonzero(rows == row).tolist())


def picture(
    data: Data,
    imputer: Imputer,
    table: Array,
    column: int,
    caption: str,
    formula: list[str],
    *marks: Mark,
    row: int | None = None,
) -> Story:
    """`row` has just been filled."""
    feature, values = imputer.describe(data.features)[column], known(table[:, column])
    filled = (np.isnan(data.X) & ~np.isnan(table)).any(axis=1)
    dots = Dots(table[filled], label="filled in", groups=data.y[filled])
    chart: Chart = Histogram("Column", values, feature.name, focus=None if row is None else table[row, column])
    if feature.categorical:
        chart = Bars("Column", feature.levels, np.bincount(values.astype(int), minlength=len(feature.levels)), "rows")
    gaps = gaps_table(data, imputer, table, row)
    few = np.isnan(data.X).any(axis=1).sum() <= MOST_LISTED  # too few to change the column's shape
    return Story(caption, formula, [dots, *marks], [gaps, chart] if few and row is not None else [chart, gaps])


@told_later
def tell_count(data: Data, absent: Array) -> Story:
    caption = "No cell is missing in these columns. Empty one in the table view, or open the Titanic data."
    if absent.any():
        caption = (
            f"{count(int(absent.sum()), 'cell is', 'cells are')} missing, "
            f"in {int(absent.any(axis=1).sum()):,} of {len(absent):,} rows."
        )
    if len(empty := np.flatnonzero(absent.all(axis=0))):
        caption += f" {listing(data.features[column].name for column in empty)} has no value to learn from."
    bars = Bars("Missing", [feature.name for feature in data.features], absent.sum(axis=0), "missing cells")
    if not absent.any():
        return Story(caption, charts=[bars])
    lines, charts = half_known(data.X[absent.any(axis=1)], "row with a gap"), [gaps_table(data, None, data.X), bars]
    return Story(caption, marks=lines, charts=charts if absent.any(axis=1).sum() <= MOST_LISTED else charts[::-1])


@told_later
def tell_rule(data: Data, imputer: Imputer, table: Array, column: int) -> Story:
    feature, values = imputer.describe(data.features)[column], known(data.X[:, column])
    name, rule, typical = feature.name, imputer.rule(column), imputer.typical(column)
    if rule == "predicted":
        caption = f"Each missing {name} will come from the rows that are most alike in the other columns."
        return picture(data, imputer, table, column, caption, [])
    caption = f"The {rule} of the {count(len(values), 'known value')} of {name} is {cell_text(feature, typical)}."
    if rule == "category":
        caption = f"Being unknown may itself tell something, so {name} gets one more category."
    formula = [rf"\bar x = {tex(values.sum())} / {len(values)} = {tex(typical)}"] if rule == "mean" else []
    line = Cuts(column, [typical], [cell_text(feature, typical)], label="fill value", role="focus")
    return picture(data, imputer, table, column, caption, formula, line)


@told_later
def tell_fill(data: Data, imputer: Imputer, table: Array, column: int, rows: Array, values: Array) -> Story:
    table, row = with_filled(table, column, rows, values), rows[-1]
    feature = imputer.describe(data.features)[column]
    caption = f"{data.name(row).capitalize()} gets {feature.name} = {cell_text(feature, values[-1])}"
    marks: list[Mark] = [Rings(table[row], label="this row", role="focus")]
    if np.isnan(table[row]).any():  # it may still have no place on the canvas
        marks.append(Cuts(column, values[-1:], [data.name(row)], label="fill value", role="focus"))
    formula = []
    if imputer.method == "predicted" and not np.isnan(data.X[row]).all():
        donors = imputer.donors(data.X[[row]], column)[0]
        caption += f", from its {count(len(donors), 'most similar row')}"
        marks.append(Segments(table[row], donors, label="similar row", role="focus"))
        if not data.features[column].categorical:
            formula = [f"x = ({tex_sum(data.X[donors, column])}) / {len(donors)}", f"= {tex(values[-1])}"]
    caption += f". That makes {len(rows):,} filled in this column."
    return picture(data, imputer, table, column, caption, formula, *marks, row=row)


IMPUTATION = Algorithm(
    id="imputation",
    title="Imputation",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=imputation,
    pseudocode=pseudocode,
    grains=("cell", "column"),
    metrics={"missing": "cells missing"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    works=Example(
        "penguins", "A few cells, missing for no reason to do with their value: the rest of each row stays usable."
    ),
    fails=Example(
        "titanic",
        "With many missing, one value for all makes a spike that was never there, and hides why they are missing.",
    ),
)
