"""Scaling: measure every column from its own origin in its own unit, so that none outweighs the others."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.preprocessing.examples import leaves
from playground.algorithms.preprocessing.scaling.cloud import Cloud
from playground.algorithms.preprocessing.scaling.methods import METHODS, Method, chosen_method
from playground.algorithms.preprocessing.scaling.working import column_tables, scaled_table
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.stages import Scaler
from playground.errors import InputError
from playground.printing import arithmetic
from playground.printing.digits import portion
from playground.printing.estimates import estimate
from playground.printing.figures import to_scale
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.scaling import Shifted, parts_in_distance
from playground.wording import count, factor, num, tex, vector

COLUMN = 1


@dataclass(frozen=True)
class Parameters:
    method: str = choice(
        "z-score",
        "Method",
        {name: each.title for name, each in METHODS.items()},
        help="z-score standardises; min-max normalises to 0–1.",
    )
    ddof: int = integer(
        0,
        "Variance divisor: n −",
        0,
        1,
        when={"method": ("z-score",)},
        help="0 gives the population standard deviation, and 1 gives the sample standard deviation.",
    )


class Line(Pseudocode):
    COMPARE = "see which features dominate"
    SUBTRACT = "subtract each feature's mean"
    DIVIDE = "divide by its standard deviation"
    MEASURE = "measure distances in the new units"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    method = METHODS[parameters.method]
    shift = f"subtract each feature's {method.origin}" if method.origin else "keep each feature's origin"
    return Line.texts({Line.SUBTRACT: shift, Line.DIVIDE: f"divide by its {method.unit}"})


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
    method, width = chosen_method(parameters.method, parameters.ddof), len(data.features)
    cloud = Cloud(data, columns, method.fit(data.X, columns))
    yield Step(tell_raw(cloud), Line.COMPARE, Scaled(cloud.final))
    scaler = cloud.raw
    for column in columns:
        here = np.arange(width) == column
        for event in method.steps(data.X[:, column]):
            if isinstance(event, Shifted):
                scaler = Scaler(np.where(here, event.origin, scaler.origin), scaler.unit)
                yield Step(tell_origin(cloud, scaler, column, method), Line.SUBTRACT, Scaled(scaler))
            else:
                scaler = Scaler(scaler.origin, np.where(here, event.unit, scaler.unit))
                yield Step(tell_unit(cloud, scaler, column, method), Line.DIVIDE, Scaled(scaler), grain=COLUMN)
    yield Step(tell_scaled(cloud, scaler), Line.MEASURE, Scaled(scaler), grain=COLUMN)
    return "scaled"


def dominance(cloud: Cloud, scaler: Scaler) -> str:
    parts = parts_in_distance(cloud.scaled(scaler))
    if len(parts) > 1 and parts.any() and np.allclose(parts, parts[0]):
        return "every feature has the same part in the squared distances"
    name = cloud.data.features[cloud.columns[ties.argmax(parts, 1)]].name
    return f"{name} makes up {portion(parts.max())} of the squared distances"


def picture(cloud: Cloud, scaler: Scaler, column: int | None, caption: str, formula: list[str]) -> Story:
    plane, marks = cloud.on_plane(scaler, column)
    return Story(caption, formula, marks, cloud.charts(scaler), plane=plane)


@told_later
def tell_raw(cloud: Cloud) -> Telling:
    caption = f"In raw units, {dominance(cloud, cloud.raw)}. Will the ringed point keep its nearest neighbours?"
    yield caption
    if cloud.table_is_to_scale:  # there points can be drawn, and the probe can be asked
        return Story(caption, marks=cloud.marks_on_table(), charts=cloud.charts(cloud.raw))
    return picture(cloud, cloud.raw, None, caption, [])


@told_later
def tell_origin(cloud: Cloud, scaler: Scaler, column: int, method: Method) -> Telling:
    values, word = cloud.data.X[:, column], method.origin
    exact = ties.zeroed(scaler.origin[column], ties.magnitude(values))
    origin = to_scale(exact, np.ptp(values))
    caption = (
        f"Subtract the {word} of {cloud.data.features[column].name}, {num(origin)}. "
        "All points shift alike, so no distance changes."
    )
    if not word:
        caption = (
            f"Decimal scaling subtracts nothing from {cloud.data.features[column].name}. It goes by the largest size."
        )
    yield caption
    formula = rf"\min x = {tex(origin)}" if word else rf"\max |x| = {tex(np.abs(values).max())}"
    if word == "mean":
        formula = rf"\mu = {arithmetic.tex_quotient(exact * len(values), len(values), origin)}"
    story = picture(cloud, scaler, column, caption, [formula])
    return replace(story, working=lambda: column_tables(cloud.data, column, method, scaler, divided=False))


@told_later
def tell_unit(cloud: Cloud, scaler: Scaler, column: int, method: Method) -> Telling:
    name, values = cloud.data.features[column].name, cloud.data.X[:, column]
    scale, unit = ties.magnitude(values), scaler.unit[column]
    word = method.unit
    effect = "shrinks its part in" if unit > 1 else "enlarges its part in" if unit < 1 else "changes nothing in"
    caption = f"Divide {name} by its {word}, {num(estimate(unit))}. That {effect} every distance."
    if method.origin and not np.ptp(values):
        caption = f"{name} is the same in every row. Its {word} is 0, so it is left at 0."
    yield caption
    x, origin = values[cloud.row], ties.zeroed(scaler.origin[column], scale)
    result = ties.zeroed(x - origin, scale) / unit
    scaled = ties.zeroed(scaler.apply(cloud.data.X)[:, column], scale / unit)
    x, origin, unit = operands(result, lambda x, origin, unit: (x - origin) / unit, x, origin, unit)
    formula = [f"x' = {method.rule}", f"= ({tex(x)} - {factor(origin)}) / {tex(unit)}", f"= {tex(result)}"]
    return replace(
        picture(cloud, scaler, column, caption, formula),
        values={"scaled": scaled},
        working=lambda: column_tables(cloud.data, column, method, scaler, divided=True),
    )


@told_later
def tell_scaled(cloud: Cloud, scaler: Scaler) -> Telling:
    (old, _), (new, _) = cloud.neighbours(cloud.raw), cloud.neighbours(scaler)
    changed = len(np.setdiff1d(new, old))
    outcome = f"has changed {changed} of its" if changed else "has kept its"
    caption = f"Scaled, {dominance(cloud, scaler)}. The point {outcome} {count(len(new), 'nearest neighbour')}."
    yield caption
    story = picture(cloud, scaler, None, caption, [])
    return replace(story, working=lambda: [scaled_table(cloud.data, cloud.columns, scaler)])


SCALING = Algorithm(
    id="scaling",
    title="Feature scaling",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=narrate,
    code=(*(method.steps for method in METHODS.values()), parts_in_distance),
    pseudocode=pseudocode,
    grains=("half-step", "column"),
    grain_labels={"half-step": "operation", "column": "feature"},
    uses_distances=False,
    accepts_nominal=True,
    works=Example(
        leaves,
        "The features have very different ranges. "
        "After scaling, both count equally in the distances that methods such as k-NN use.",
        test_share=0,
    ),
    fails=Example(
        "outliers",
        "The data has outliers. "
        "They set the minimum and the maximum, "
        "so min-max scaling squeezes the other points into a small range.",
        {"method": "min-max"},
    ),
)
