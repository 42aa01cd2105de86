"""Scaling: measure every column from its own origin in its own unit, so that none outweighs the others."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.marks import Cuts, Mark, Outline, Rings
from playground.core.models import Model
from playground.core.parameters import choice
from playground.core.preparation import SCALINGS
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.stages import Scaler, known
from playground.errors import InputError
from playground.printing import arithmetic
from playground.printing.figures import to_scale
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import factor, num, percent, tex, vector

COLUMN = 1


@dataclass(frozen=True)
class Parameters:
    method: str = choice("z-score", "Method", SCALINGS)


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    origin, unit = ("mean", "standard deviation") if parameters.method == "z-score" else ("minimum", "range")
    return (
        "see which columns dominate",
        f"subtract each column's {origin}",
        f"divide by its {unit}",
        "measure in the new units",
    )


@dataclass(frozen=True, eq=False)
class Scaled(Model):
    scaler: Scaler

    def explain(self, x: Array) -> Story:
        origin, unit = self.scaler.origin, self.scaler.unit
        scaled = ties.zeroed(x - origin, np.abs(origin) + unit) / unit
        return Story(f"{vector(map(to_scale, x, unit))} is scaled to {vector(scaled)}.")


def scaling(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    columns = [index for index, feature in enumerate(data.features) if not feature.categorical]
    if not columns:
        raise InputError("Scaling needs a numeric column. Put one on an axis.")
    origin, unit = np.zeros(len(data.features)), np.ones(len(data.features))
    scaler = Scaler(origin, unit)
    yield Step(tell_shares(data, scaler, columns, []), 1, Scaled(scaler))
    rulers: list[Mark] = []
    for column in columns:
        fitted, here = (
            Scaler.fit(data.X[:, [column]], (data.features[column],), parameters.method),
            np.arange(len(unit)) == column,
        )
        scaler = Scaler(np.where(here, fitted.origin, scaler.origin), scaler.unit)
        yield Step(tell_origin(data, scaler, column, parameters.method, rulers), 2, Scaled(scaler))
        scaler = Scaler(scaler.origin, np.where(here, fitted.unit, scaler.unit))
        ticks = np.arange(-2.0, 3) if parameters.method == "z-score" else np.linspace(0, 1, 5)
        ruler = Cuts(
            column, scaler.origin[column] + ticks * scaler.unit[column], list(map(num, ticks)), label="scaled value"
        )
        rulers = [*rulers, ruler]
        yield Step(tell_unit(data, scaler, column, parameters.method, rulers), 3, Scaled(scaler), grain=COLUMN)
    yield Step(tell_shares(data, scaler, columns, rulers), 4, Scaled(scaler), grain=COLUMN)
    return "scaled"


# What each step says and shows


@told_later
def tell_shares(data: Data, scaler: Scaler, columns: list[int], rulers: list[Mark]) -> Telling:
    scaled = scaler.apply(data.X)
    variances = scaled[:, columns].var(axis=0)
    shares, names = variances / (variances.sum() or 1), [data.features[column].name for column in columns]
    most = "over 99%" if 0.995 <= shares.max() < 1 else percent(shares.max())
    weight = f"{names[ties.argmax(shares, 1)]} makes up {most} of"
    if len(shares) > 1 and variances.any() and np.allclose(shares, shares[0]):
        weight = "every column has the same part in"
    caption = (
        f"{'Scaled' if rulers else 'In these units'}, {weight} the squared distances between points. "
        "The outline is what a learner that measures distances takes for a circle."
    )
    yield caption
    angle = np.linspace(0, 2 * np.pi, 73)
    rim = np.tile(scaled.mean(axis=0), (len(angle), 1))
    for column, offset in zip(columns, (np.cos(angle), np.sin(angle)), strict=False):
        rim[:, column] += np.sqrt(variances.max()) * offset
    marks = [*rulers, Outline(scaler.restore(rim), label="equally far", role="focus")]
    return Story(caption, marks=marks, charts=[Bars("Distances", names, 100 * shares, "% of the squared distances")])


def histogram(data: Data, scaler: Scaler, column: int) -> Histogram:
    return Histogram(
        "Column",
        known(scaler.apply(data.X)[:, column]),
        f"{data.features[column].name}, so far",
        guides=[0],
        data_rows=np.flatnonzero(~np.isnan(data.X[:, column])),
    )


@told_later
def tell_origin(data: Data, scaler: Scaler, column: int, method: str, rulers: list[Mark]) -> Telling:
    values, word = data.X[:, column], "mean" if method == "z-score" else "minimum"
    exact = ties.zeroed(scaler.origin[column], ties.magnitude(values))
    origin = to_scale(exact, np.ptp(values))
    caption = f"The {word} of {data.features[column].name} is {num(origin)}. Subtracting it makes that the new 0."
    yield caption
    formula = rf"\min x = {tex(origin)}"
    if method == "z-score":
        formula = rf"\mu = {arithmetic.quotient(exact * len(values), len(values), origin)}"
    zero = Cuts(column, [exact], ["0"], label="new zero", role="focus")
    return Story(caption, [formula], [*rulers, zero], [histogram(data, scaler, column)])


@told_later
def tell_unit(data: Data, scaler: Scaler, column: int, method: str, rulers: list[Mark]) -> Telling:
    name, scale = data.features[column].name, ties.magnitude(data.X[:, column])
    first, origin, unit = data.X[0, column], ties.zeroed(scaler.origin[column], scale), scaler.unit[column]
    word, rule = (
        ("standard deviation", r"(x - \mu) / \sigma")
        if method == "z-score"
        else ("range", r"(x - \min) / (\max - \min)")
    )
    result = ties.zeroed(first - origin, scale) / unit
    first, origin, unit = operands(result, lambda x, origin, unit: (x - origin) / unit, first, origin, unit)
    caption = (
        f"Its {word} is {num(unit)}, the new unit. So {num(first)}, the {name} of {data.name(0)}, "
        f"becomes {num(result)}."
    )
    if not np.ptp(data.X[:, column]):
        caption = f"{name} is the same in every row. There is no spread to divide by, so it stays 0."
    yield caption
    formula = [f"x' = {rule}", f"= ({tex(first)} - {factor(origin)}) / {tex(unit)}", f"= {tex(result)}"]
    marks = [*rulers, Rings([0], label="x", role="focus")]
    values = {"scaled": ties.zeroed(scaler.apply(data.X)[:, column], scale / scaler.unit[column])}
    return Story(caption, formula, marks, [histogram(data, scaler, column)], values=values)


SCALING = Algorithm(
    id="scaling",
    title="Scaling",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=scaling,
    pseudocode=pseudocode,
    grains=("half-step", "column"),
    uses_distances=False,
    accepts_nominal=True,
    works=Example(
        "penguins",
        "Columns in different units, before any method that measures distances.",
        features=("bill_length_mm", "body_mass_g"),
    ),
    fails=Example(
        "outliers", "Strays set min-max's range, and squeeze all the other points together.", {"method": "min-max"}
    ),
)
