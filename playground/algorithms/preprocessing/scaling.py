"""Scaling: measure every column from its own origin in its own unit, so that none outweighs the others."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.marks import Cuts, Mark, Outline, Rings
from playground.core.models import Model
from playground.core.parameters import choice
from playground.core.preparation import SCALINGS
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.stages import SCALING_METHODS, Scaler
from playground.errors import InputError
from playground.printing import arithmetic
from playground.printing.figures import to_scale
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.scaling import Shifted, min_max, parts_in_distance, z_score
from playground.wording import factor, num, percent, tex, vector

COLUMN = 1


@dataclass(frozen=True)
class Parameters:
    method: str = choice("z-score", "Method", SCALINGS)


class Line(Pseudocode):
    COMPARE = "see which columns dominate"
    SUBTRACT = "subtract each column's mean"
    DIVIDE = "divide by its standard deviation"
    MEASURE = "measure in the new units"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    by_range = {Line.SUBTRACT: "subtract each column's minimum", Line.DIVIDE: "divide by its range"}
    return Line.texts(by_range if parameters.method == "min-max" else None)


@dataclass(frozen=True, eq=False)
class Scaled(Model):
    scaler: Scaler

    def explain(self, x: Array) -> Story:
        origin, unit = self.scaler.origin, self.scaler.unit
        scaled = ties.zeroed(x - origin, np.abs(origin) + unit) / unit
        return Story(f"{vector(map(to_scale, x, unit))} is scaled to {vector(scaled)}.")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    columns = [index for index, feature in enumerate(data.features) if not feature.categorical]
    if not columns:
        raise InputError("Scaling needs a numeric column. Put one on an axis.")
    method, width = parameters.method, len(data.features)
    scaler = Scaler(np.zeros(width), np.ones(width))
    yield Step(tell_parts(data, scaler, columns, []), Line.COMPARE, Scaled(scaler))
    ticks = np.arange(-2.0, 3) if method == "z-score" else np.linspace(0, 1, 5)
    rulers: list[Mark] = []
    for column in columns:
        here = np.arange(width) == column
        for event in SCALING_METHODS[method](data.X[:, column]):
            if isinstance(event, Shifted):
                scaler = Scaler(np.where(here, event.origin, scaler.origin), scaler.unit)
                yield Step(tell_origin(data, scaler, column, method, rulers), Line.SUBTRACT, Scaled(scaler))
            else:
                scaler = Scaler(scaler.origin, np.where(here, event.unit, scaler.unit))
                places = scaler.origin[column] + ticks * event.unit
                rulers = [*rulers, Cuts(column, places, list(map(num, ticks)), label="scaled value")]
                yield Step(tell_unit(data, scaler, column, method, rulers), Line.DIVIDE, Scaled(scaler), grain=COLUMN)
    yield Step(tell_parts(data, scaler, columns, rulers), Line.MEASURE, Scaled(scaler), grain=COLUMN)
    return "scaled"


@told_later
def tell_parts(data: Data, scaler: Scaler, columns: list[int], rulers: list[Mark]) -> Telling:
    scaled = scaler.apply(data.X)
    variances = scaled[:, columns].var(axis=0)
    parts, names = parts_in_distance(scaled[:, columns]), [data.features[column].name for column in columns]
    most = "over 99%" if 0.995 <= parts.max() < 1 else percent(parts.max())
    weight = f"{names[ties.argmax(parts, 1)]} makes up {most} of"
    if len(parts) > 1 and variances.any() and np.allclose(parts, parts[0]):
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
    return Story(caption, marks=marks, charts=[Bars("Distances", names, 100 * parts, "% of the squared distances")])


def histogram(data: Data, scaler: Scaler, column: int) -> Histogram:
    values, label = scaler.apply(data.X)[:, column], f"{data.features[column].name}, so far"
    return Histogram("Column", values, label, guides=[0], data_rows=np.arange(len(values)))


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
    word = "standard deviation" if method == "z-score" else "range"
    rule = r"(x - \mu) / \sigma" if method == "z-score" else r"(x - \min) / (\max - \min)"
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
    steps=narrate,
    code=(z_score, min_max, parts_in_distance),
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
