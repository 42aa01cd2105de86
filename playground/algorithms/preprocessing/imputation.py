"""Imputation: learn from the cells that have a value what to put in those that have none."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Chart, Histogram, Table
from playground.core.imputation import Imputer
from playground.core.marks import Cuts, Mark, Rings, Segments
from playground.core.parameters import choice
from playground.core.preparation import IMPUTATIONS
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Array, Column
from playground.data.stages import known
from playground.printing import arithmetic
from playground.printing.figures import to_scale
from playground.textbook.preprocessing.imputation import Estimated, drop_rows, impute, missing_cells
from playground.textbook.preprocessing.knn_imputation import DONORS, knn_impute
from playground.wording import count, listing, num, percent, tex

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


class Line(Pseudocode):
    COUNT = "count the missing cells"
    LEARN = "learn a value for the column"
    FILL = "fill the cell"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    dropping = {Line.LEARN: "drop the rows that lack a column", Line.FILL: "see what is left"}
    predicting = {Line.LEARN: "find the most similar complete rows"}
    return Line.texts({"drop": dropping, "predicted": predicting}.get(parameters.strategy))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    absent = missing_cells(data.X)
    missing = int(absent.sum())
    yield Step(tell_count(data, absent), Line.COUNT, metrics={"missing": missing})
    if not missing:
        return "nothing missing"
    if parameters.strategy == "drop":
        return (yield from narrate_dropping(data, absent))

    imputer, table = Imputer(data.X, data.features, parameters.strategy), data.X
    fillable = np.flatnonzero(absent.any(axis=0) & ~absent.all(axis=0)).tolist()
    for column in sorted(fillable, key=lambda each: absent[:, each].sum()):  # to end on the one that changes most
        rows, filling = np.flatnonzero(absent[:, column]), Filling(data, imputer, table, column)
        if parameters.strategy == "predicted":
            events = knn_impute(data.X, column, imputer.categorical)
        else:
            events = impute(data.X[:, column], imputer.statistic(column))
        for done, event in enumerate(events):
            if isinstance(event, Estimated):
                values = np.full(len(rows), event.values)
                yield Step(tell_rule(filling, values[0]), Line.LEARN, metrics={"missing": missing})
            else:
                story = tell_fill(filling, rows[:done], values[:done])
                yield Step(story, Line.FILL, metrics={"missing": missing - done}, grain=COLUMN * (done == len(rows)))
        table = with_filled(table, column, rows, values)
        missing -= len(rows)
    return "filled"


def narrate_dropping(data: Data, absent: Array) -> Steps:
    for column, dropped, kept in drop_rows(absent):
        metrics = {"missing": int(absent[kept].sum())}
        yield Step(tell_dropped(data, column, dropped, kept), Line.LEARN, metrics=metrics, grain=COLUMN)
    yield Step(tell_left(kept), Line.FILL, metrics={"missing": 0}, grain=COLUMN)
    return "dropped"


def with_filled(table: Array, column: int, rows: Array, values: Array) -> Array:
    filled = table.copy()
    filled[rows, column] = values
    return filled


@dataclass(frozen=True, eq=False)
class Filling:
    """The `column` that is being filled, and the `table` as it stood before."""

    data: Data
    imputer: Imputer
    table: Array
    column: int

    @cached_property
    def feature(self) -> Column:
        return self.imputer.describe(self.data.features)[self.column]

    @cached_property
    def known(self) -> Array:
        return known(self.data.X[:, self.column])

    @cached_property
    def spread(self) -> float:
        return spread_of(self.known)

    def text(self, value: float) -> str:
        return cell_text(self.feature, value, self.spread)


def spread_of(values: Array) -> float:
    return float(np.ptp(present)) if len(present := known(values)) else 0


def cell_text(feature: Column, value: float, spread: float) -> str:
    if np.isnan(value):
        return num(value)
    return num(to_scale(value, spread)) if feature.kind == "numeric" else feature.text(value)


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
    spreads = {i: spread_of(data.X[:, i]) for i in columns}
    cells = [
        [str(data.rows[each] + 1), *(cell_text(features[i], table[each, i], spreads[i]) for i in columns)]
        for each in rows
    ]
    header = ["point", *(features[i].name for i in columns)]
    return Table("Gaps", header, cells, np.flatnonzero(rows == row).tolist())


def picture(
    filling: Filling, table: Array, caption: str, formula: list[str], *marks: Mark, row: int | None = None
) -> Story:
    """`row` has just been filled."""
    data, column, feature = filling.data, filling.column, filling.feature
    values, filled = known(table[:, column]), (np.isnan(data.X) & ~np.isnan(table)).any(axis=1)
    rings = Rings(table[filled], label="filled in")
    present = np.flatnonzero(~np.isnan(table[:, column]))
    chart: Chart = Histogram(
        "Column", values, feature.name, focus=None if row is None else table[row, column], data_rows=present
    )
    if feature.categorical:
        levels = values.astype(int)
        sizes = np.bincount(levels, minlength=len(feature.levels))
        chart = Bars("Column", feature.levels, sizes, "rows", bins=levels, data_rows=present)
    gaps = gaps_table(data, filling.imputer, table, row)
    few = np.isnan(data.X).any(axis=1).sum() <= MOST_LISTED  # too few to change the column's shape
    charts = [gaps, chart] if few and row is not None else [chart, gaps]
    return Story(caption, formula, [rings, *marks], charts, filled=table)


def rows_chart(kept: Array) -> Bars:
    sizes, bins = [kept.sum(), (~kept).sum()], (~kept).astype(int)
    return Bars("Rows", ["kept", "dropped"], sizes, "rows", [1], bins=bins, data_rows=np.arange(len(kept)))


@told_later
def tell_dropped(data: Data, column: int, dropped: Array, kept: Array) -> Telling:
    caption = f"Dropping the rows without {data.features[column].name} loses {count(int(dropped.sum()), 'more row')}."
    yield caption
    return Story(caption, marks=half_known(data.X[dropped], "dropped row"), charts=[rows_chart(kept)])


@told_later
def tell_left(kept: Array) -> Telling:
    left = count(int(kept.sum()), "complete row remains", "complete rows remain")
    caption = f"{left}, {percent(kept.mean())} of the table."
    yield caption
    return Story(caption, marks=[Rings(np.flatnonzero(kept), label="kept", role="faint")], charts=[rows_chart(kept)])


@told_later
def tell_count(data: Data, absent: Array) -> Telling:
    caption = "No cell is missing in these columns. Empty one in the table view, or open the Titanic data."
    if absent.any():
        caption = (
            f"{count(int(absent.sum()), 'cell is', 'cells are')} missing, "
            f"in {int(absent.any(axis=1).sum()):,} of {len(absent):,} rows."
        )
    if len(empty := np.flatnonzero(absent.all(axis=0))):
        caption += f" {listing(data.features[column].name for column in empty)} has no value to learn from."
    yield caption
    rows, columns = np.nonzero(absent)
    names = [feature.name for feature in data.features]
    bars = Bars("Missing", names, absent.sum(axis=0), "missing cells", bins=columns, data_rows=rows)
    if not absent.any():
        return Story(caption, charts=[bars])
    lines, charts = half_known(data.X[absent.any(axis=1)], "row with a gap"), [gaps_table(data, None, data.X), bars]
    return Story(caption, marks=lines, charts=charts if absent.any(axis=1).sum() <= MOST_LISTED else charts[::-1])


@told_later
def tell_rule(filling: Filling, typical: float) -> Telling:
    name, size = filling.feature.name, len(filling.known)
    rule = filling.imputer.rule(filling.column)
    if rule == "predicted":
        caption = f"Each missing {name} will come from the rows that are most alike in the other columns."
    elif rule == "category":
        caption = f"Being unknown may itself tell something, so {name} gets one more category."
    else:
        caption = f"The {rule} of the {count(size, 'known value')} of {name} is {filling.text(typical)}."
    yield caption
    if rule == "predicted":
        return picture(filling, filling.table, caption, [])
    mean = arithmetic.quotient(typical * size, size, to_scale(typical, filling.spread))
    line = Cuts(filling.column, [typical], [filling.text(typical)], label="fill value", role="focus")
    return picture(filling, filling.table, caption, [rf"\bar x = {mean}"] if rule == "mean" else [], line)


@told_later
def tell_fill(filling: Filling, rows: Array, values: Array) -> Telling:
    data, column, row = filling.data, filling.column, rows[-1]
    from_donors = filling.imputer.method == "predicted" and not np.isnan(data.X[row]).all()
    caption = f"{data.name(row).capitalize()} gets {filling.feature.name} = {filling.text(values[-1])}"
    if from_donors:
        caption += f", from its {count(min(DONORS, len(filling.known)), 'most similar row')}"
    caption += f". That makes {len(rows):,} filled in this column."
    yield caption

    table, formula = with_filled(filling.table, column, rows, values), []
    marks: list[Mark] = [Rings(table[row], label="this row", role="focus")]
    if np.isnan(table[row]).any():  # it may still have no place on the canvas
        marks.append(Cuts(column, values[-1:], [data.name(row)], label="fill value", role="focus"))
    if from_donors:
        donors = filling.imputer.donors(data.X[[row]], column)[0]
        marks.append(Segments(table[row], donors, label="similar row", role="focus"))
        if not data.features[column].categorical:
            mean = to_scale(values[-1], filling.spread)
            added = arithmetic.terms(data.X[donors, column], mean, len(donors))
            formula = [f"x = ({added}) / {len(donors)}", f"= {tex(mean)}"]
    return picture(filling, table, caption, formula, *marks, row=row)


IMPUTATION = Algorithm(
    id="imputation",
    title="Imputation",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=narrate,
    code=(impute, knn_impute, drop_rows, missing_cells),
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
