"""Imputation: learn from the cells that have a value what to put in those that have none."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.marks import Cuts, Dots, Mark, Rings, Segments
from playground.core.parameters import choice
from playground.core.preparation import IMPUTATIONS
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.data.stages import Imputer, known
from playground.wording import count, listing, num, percent, tex, tex_sum

COLUMN = 1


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
    for column in np.flatnonzero(absent.any(axis=0) & ~absent.all(axis=0)).tolist():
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
        yield Step(Story(caption, charts=[chart]), 2, metrics={"missing": int(absent[kept].sum())}, grain=COLUMN)
    caption = f"{count(int(kept.sum()), 'complete row')} remain, {percent(kept.mean())} of the table."
    story = Story(caption, marks=[Rings(np.flatnonzero(kept), label="kept", role="faint")], charts=[chart])
    yield Step(story, 3, metrics={"missing": 0}, grain=COLUMN)
    return "dropped"


def with_filled(table: Array, column: int, rows: Array, values: Array) -> Array:
    filled = table.copy()
    filled[rows, column] = values
    return filled


# What each step says and shows


def cell_text(imputer: Imputer, column: int, value: float) -> str:
    feature = imputer.describe(imputer.features)[column]
    return num(value) if feature.kind == "numeric" else feature.text(value)


def picture(
    data: Data, imputer: Imputer, table: Array, column: int, caption: str, formula: list[str], *marks: Mark
) -> Story:
    feature, values = imputer.describe(data.features)[column], known(table[:, column])
    filled = (np.isnan(data.X) & ~np.isnan(table)).any(axis=1)
    dots = Dots(table[filled], label="filled in", groups=data.y[filled])
    if feature.categorical:
        counts = np.bincount(values.astype(int), minlength=len(feature.levels))
        return Story(caption, formula, [dots, *marks], [Bars("Column", feature.levels, counts, "rows")])
    return Story(caption, formula, [dots, *marks], [Histogram("Column", values, feature.name)])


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
    return Story(
        caption,
        charts=[Bars("Missing", [feature.name for feature in data.features], absent.sum(axis=0), "missing cells")],
    )


@told_later
def tell_rule(data: Data, imputer: Imputer, table: Array, column: int) -> Story:
    name, rule, typical, values = (
        data.features[column].name,
        imputer.rule(column),
        imputer.typical(column),
        known(data.X[:, column]),
    )
    if rule == "predicted":
        caption = f"Each missing {name} will come from the rows that are most alike in the other columns."
        return picture(data, imputer, table, column, caption, [])
    caption = (
        f"The {rule} of the {count(len(values), 'known value')} of {name} is {cell_text(imputer, column, typical)}."
    )
    if rule == "category":
        caption = f"Being unknown may itself tell something, so {name} gets one more category."
    formula = [rf"\bar x = {tex(values.sum())} / {len(values)} = {tex(typical)}"] if rule == "mean" else []
    line = Cuts(column, [typical], [cell_text(imputer, column, typical)], label="fill value", role="focus")
    return picture(data, imputer, table, column, caption, formula, line)


@told_later
def tell_fill(data: Data, imputer: Imputer, table: Array, column: int, rows: Array, values: Array) -> Story:
    table, row = with_filled(table, column, rows, values), rows[-1]
    caption = (
        f"{data.name(row).capitalize()} gets {data.features[column].name} = {cell_text(imputer, column, values[-1])}"
    )
    marks: list[Mark] = [Rings(table[row], label="this row", role="focus")]
    formula = []
    if imputer.method == "predicted" and not np.isnan(data.X[row]).all():
        donors = imputer.donors(data.X[[row]], column)[0]
        caption += f", from its {count(len(donors), 'most similar row')}"
        marks.append(Segments(table[row], donors, label="similar row", role="focus"))
        if not data.features[column].categorical:
            formula = [f"x = ({tex_sum(data.X[donors, column])}) / {len(donors)}", f"= {tex(values[-1])}"]
    return picture(
        data, imputer, table, column, f"{caption}. That makes {len(rows):,} filled in this column.", formula, *marks
    )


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
