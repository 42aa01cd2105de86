"""Imputation: learn from the cells that have a value what to put in those that have none."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.preprocessing.examples import patients
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Chart, Histogram, Table
from playground.core.imputation import Imputer
from playground.core.marks import Boxes, Crosses, Cuts, Dots, Labels, Mark, Rings, Role, Segments
from playground.core.parameters import choice
from playground.core.preparation import IMPUTATIONS
from playground.core.pseudocode import Pseudocode
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.data.dataset import Array, Column
from playground.data.stages import known
from playground.printing import arithmetic
from playground.printing.exact import exact, exact_and_decimal
from playground.printing.figures import to_scale
from playground.textbook import ties
from playground.textbook.preprocessing.imputation import Estimated, drop_rows, impute, missing_cells
from playground.textbook.preprocessing.knn_imputation import DONORS, knn_impute
from playground.wording import count, listing, num, percent, tex

COLUMN = 1
IMPUTED = 1  # the group whose colour they take
MOST_LISTED, MOST_COLUMNS = 10, 3
MOST_FEATURES = 5  # in a table of working
GOLDEN = 0.6180339887


@dataclass(frozen=True)
class Parameters:
    strategy: str = choice(
        "mean",
        "Strategy",
        IMPUTATIONS,
        help="A categorical column has no mean or median, so it gets the mode. "
        "With “own category”, a numeric column gets the median.",
    )


class Line(Pseudocode):
    COUNT = "count the missing values"
    LEARN = "estimate from the observed values"
    FILL = "impute the missing value"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    dropping = {Line.LEARN: "drop the rows that lack a feature", Line.FILL: "see what is left"}
    predicting = {Line.LEARN: "find the k nearest rows that have it"}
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
    yield Step(tell_left(data, kept), Line.FILL, metrics={"missing": 0}, grain=COLUMN)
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
        return "?"
    return num(to_scale(value, spread)) if feature.kind == "numeric" else feature.text(value)


def gaps_table(data: Data, imputer: Imputer | None, table: Array, row: int | None = None) -> Table:
    """The rows that had gaps, as they stand now. A long list is shown up to `row`, the one being filled."""
    absent = np.isnan(data.X)
    rows = np.flatnonzero(absent.any(axis=1))
    rows = rows[max(0 if row is None else int(np.searchsorted(rows, row)) + 1 - MOST_LISTED, 0) :][:MOST_LISTED]
    columns = np.sort(np.argsort(-absent.sum(axis=0), kind="stable")[:MOST_COLUMNS])
    features = imputer.describe(data.features) if imputer else data.features
    spreads = {i: spread_of(data.X[:, i]) for i in columns}
    cells = [
        [data.label(each), *(cell_text(features[i], table[each, i], spreads[i]) for i in columns)]
        for each in rows.tolist()
    ]
    header = ["row", *(features[i].name for i in columns)]
    return Table("Gaps", header, cells, np.flatnonzero(rows == row).tolist())


def places(imputer: Imputer, table: Array) -> Array:
    """Where the rows that had gaps are drawn. Those of one category are spread out, like the complete rows."""
    return table + np.outer(np.arange(len(table)) * GOLDEN % 1 - 0.5, imputer.categorical / 2)


def unknowns(data: Data, table: Array, label: str = "", role: Role = "faint") -> list[Mark]:
    """A row that lacks one of its two values lies somewhere on a line. Many are left to the ticks on the axis."""
    lacking = table[np.isnan(table).sum(axis=1) == 1]
    if len(data.features) != 2 or not 0 < len(lacking) <= MOST_LISTED:
        return []
    low, high = (np.where(np.isnan(lacking), end, lacking) for end in (-np.inf, np.inf))
    return [Segments(low, high, dashed=True, texts=["?"] * len(lacking), label=label, role=role)]


def picture(
    filling: Filling, table: Array, caption: str, formula: list[str], *marks: Mark, row: int | None = None
) -> Story:
    """`row` has just been filled."""
    data, column, feature = filling.data, filling.column, filling.feature
    values, filled = known(table[:, column]), (np.isnan(data.X) & ~np.isnan(table)).any(axis=1)
    placed = places(filling.imputer, table)
    present = np.flatnonzero(~np.isnan(table[:, column]))
    chart: Chart = Histogram(
        "Column", values, feature.name, focus=None if row is None else table[row, column], data_rows=present
    )
    if feature.categorical:
        levels = values.astype(int)
        sizes = np.bincount(levels, minlength=len(feature.levels))
        chart = Bars("Column", feature.levels, sizes, "rows", bins=levels, data_rows=present)
    gaps = gaps_table(data, filling.imputer, table, row)
    story = Story(caption, formula, [*unknowns(data, table), *marks], in_order(data, gaps, chart), filled=placed)
    story = replace(story, working=lambda: [*sources(filling, row), gaps])
    if data.classes:
        return replace(story, marks=[*story.marks, Dots(placed[filled], label="imputed", groups=data.y[filled])])
    return replace(story, groups=np.where(filled, IMPUTED, NO_GROUP), group_name="imputed")


def exact_cell(feature: Column, value: float) -> str:
    return "?" if np.isnan(value) else exact(value) if feature.kind == "numeric" else feature.text(value)


def observed_table(filling: Filling, rule: str) -> Table:
    feature, observed = filling.feature, filling.known
    estimate = filling.imputer.statistic(filling.column)(observed)
    title = f"The {rule} of {feature.name}"
    result = (rule, exact_and_decimal(estimate) if feature.kind == "numeric" else feature.text(estimate))
    if rule == "mode":
        values, counts = np.unique(observed, return_counts=True)
        tally = [(exact_cell(feature, value), str(times)) for value, times in zip(values, counts, strict=True)]
        return Table(title, ("value", "count"), tally, np.flatnonzero(values == estimate).tolist())
    rows = [
        ("observed, sorted", ", ".join(exact_cell(feature, value) for value in np.sort(observed))),
        ("n", str(len(observed))),
    ]
    if rule == "mean" and feature.kind == "numeric":
        rows.append(("sum", exact(ties.zeroed(observed.sum(), np.abs(observed).sum()))))
    return Table(title, ("quantity", "value"), [*rows, result], [len(rows)])


def donors_table(data: Data, column: int, row: int, donors: Array) -> Table:
    shown = [*[index for index in range(len(data.features)) if index != column][: MOST_FEATURES - 1], column]
    rows = [(data.label(i), *(exact_cell(data.features[j], data.X[i, j]) for j in shown)) for i in (row, *donors)]
    header = ("row", *(data.features[j].name for j in shown))
    return Table("The row and its nearest neighbours, nearest first", header, rows, [0])


def sources(filling: Filling, row: int | None) -> list[Table]:
    """The values that the estimate comes from."""
    data, column, rule = filling.data, filling.column, filling.imputer.rule(filling.column)
    if rule in ("mean", "median", "mode"):
        return [observed_table(filling, rule)]
    if rule != "predicted" or row is None or np.isnan(data.X[row]).all():
        return []
    return [donors_table(data, column, row, filling.imputer.donors(data.X[[row]], column)[0])]


def plain(data: Data) -> Array | None:
    """Without classes, the observed rows are grey, so that the imputed ones stand out."""
    return None if data.classes else np.full(len(data.X), NO_GROUP)


def in_order(data: Data, gaps: Table, summary: Chart) -> list[Chart]:
    """A few gaps are best seen cell by cell, and hardly change the shape of their column."""
    few = np.isnan(data.X).any(axis=1).sum() <= MOST_LISTED
    return [gaps, replace(summary, on_request=True)] if few else [summary, gaps]


def rows_chart(kept: Array) -> Bars:
    sizes, bins = [kept.sum(), (~kept).sum()], (~kept).astype(int)
    return Bars("Rows", ["kept", "dropped"], sizes, "rows", [1], bins=bins, data_rows=np.arange(len(kept)))


@told_later
def tell_dropped(data: Data, column: int, dropped: Array, kept: Array) -> Telling:
    caption = f"Dropping the rows without {data.features[column].name} loses {count(int(dropped.sum()), 'more row')}."
    yield caption
    crosses = Crosses(np.flatnonzero(dropped), label="dropped", role="alert")
    marks = unknowns(data, data.X[dropped], "dropped", "alert") or [crosses]
    return Story(caption, marks=marks, charts=[rows_chart(kept)], groups=plain(data))


@told_later
def tell_left(data: Data, kept: Array) -> Telling:
    left = count(int(kept.sum()), "complete row remains", "complete rows remain")
    caption = f"{left}, {percent(kept.mean())} of the table."
    yield caption
    return Story(caption, charts=[rows_chart(kept)], groups=plain(data))


@told_later
def tell_count(data: Data, absent: Array) -> Telling:
    caption = "No value is missing in these features. Empty a cell in the table view, or open the Titanic data."
    if absent.any():
        caption = (
            f"{count(int(absent.sum()), 'value is', 'values are')} missing, "
            f"in {int(absent.any(axis=1).sum()):,} of {len(absent):,} rows. Imputation estimates them from the rest."
        )
    if len(empty := np.flatnonzero(absent.all(axis=0))):
        caption += f" {listing(data.features[column].name for column in empty)} has no value to learn from."
    yield caption
    rows, columns = np.nonzero(absent)
    names = [feature.name for feature in data.features]
    bars = Bars("Missing", names, absent.sum(axis=0), "missing values", bins=columns, data_rows=rows)
    if not absent.any():
        return Story(caption, charts=[bars])
    gaps = gaps_table(data, None, data.X)
    return Story(caption, (), unknowns(data, data.X), in_order(data, gaps, bars), plain(data), working=lambda: [gaps])


def neighbourhood(filling: Filling, row: int, mean: float | None = None) -> list[Mark]:
    data, x = filling.data, filling.data.X[row]
    if np.isnan(x).all():
        return []
    donors = filling.imputer.donors(x[None], filling.column)[0]
    # Only with two numeric features are the neighbours those in a window on the one that is known.
    if len(x) != 2 or filling.imputer.categorical.any():
        return [Rings(donors, label="nearest neighbour")]
    other = 1 - filling.column
    reach = np.nan_to_num(np.abs(data.X[donors, other] - x[other])).max()
    low, high = (np.where(np.isnan(x), side * np.inf, x + side * reach) for side in (-1, 1))
    label = f"{len(donors)} nearest in {data.features[other].name}"
    marks: list[Mark] = [Boxes(low, high, role="faint"), Rings(donors, label=label)]
    if mean is not None:
        start, end = (np.where(np.isnan(x), mean, corner) for corner in (low, high))
        marks.append(Segments(start, end, label="their mean", role="focus"))
        marks.append(Labels((start + end) / 2, [filling.text(mean)], role="focus"))
    return marks


@told_later
def tell_rule(filling: Filling, typical: float) -> Telling:
    name, size = filling.feature.name, len(filling.known)
    rule = filling.imputer.rule(filling.column)
    if rule == "predicted":
        caption = f"k-NN imputation: each missing {name} will come from the nearest neighbours in the other features."
    elif rule == "category":
        caption = f"Being unknown may itself tell something, so {name} gets one more category."
    else:
        caption = f"The {rule} of the {count(size, 'observed value')} of {name} is {filling.text(typical)}."
        caption += " Every gap gets that same value."
    yield caption
    if rule == "predicted":
        row = int(np.isnan(filling.table[:, filling.column]).argmax())
        return picture(filling, filling.table, caption, [], *neighbourhood(filling, row))
    mean = arithmetic.tex_quotient(typical * size, size, to_scale(typical, filling.spread))
    line = Cuts(filling.column, [typical], [filling.text(typical)], label="imputed value", role="focus")
    return picture(filling, filling.table, caption, [rf"\bar x = {mean}"] if rule == "mean" else [], line)


@told_later
def tell_fill(filling: Filling, rows: Array, values: Array) -> Telling:
    data, column, row = filling.data, filling.column, rows[-1]
    from_donors = filling.imputer.method == "predicted" and not np.isnan(data.X[row]).all()
    caption = (
        f"{data.own_name(row) or f'Row {data.label(row)}'} gets {filling.feature.name} = {filling.text(values[-1])}"
    )
    if from_donors:
        statistic = "mode" if data.features[column].categorical else "mean"
        caption += f", the {statistic} of its {count(min(DONORS, len(filling.known)), 'nearest neighbour')}"
    caption += f": {len(rows):,} of {len(data.X) - len(filling.known):,} imputed."
    yield caption

    table, formula = with_filled(filling.table, column, rows, values), []
    place = places(filling.imputer, table)[row]
    marks: list[Mark] = [Rings(place, role="focus")]
    if filling.imputer.method != "predicted":
        marks.append(Cuts(column, values[-1:], label="imputed value", role="focus"))
    if from_donors:
        donors = filling.imputer.donors(data.X[[row]], column)[0]
        marks += neighbourhood(filling, row, values[-1])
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
    grain_labels={"cell": "value", "column": "feature"},
    metrics={"missing": "values missing"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    works=Example(
        patients,
        "Some patients' weights are missing at random, and height predicts weight well. "
        "k-NN fills them in, so no row is lost.",
        {"strategy": "predicted"},
        test_share=0,
    ),
    fails=Example(
        "titanic",
        "Many ages are missing, and all are replaced by the mean age. This creates a false peak in the distribution.",
    ),
)
