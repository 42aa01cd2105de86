"""Vectors: how long they are, how far two agree, and what a matrix does to all of them at once."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.foundations.axes import Axes, axes_of
from playground.algorithms.foundations.vectors import matrix, pair
from playground.algorithms.foundations.vectors.marks import origin_is_away
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, numbers, positions
from playground.core.step import Steps
from playground.data.dataset import Dataset, drawn
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.wording import count

USUAL_PAIR = np.array([[1.2, 1.6], [2.4, 0.7]])
USUAL_MATRIX = (1, -0.4, 0.5, 0.6)


@dataclass(frozen=True)
class Parameters:
    topic: str = choice("pair", "Show", {"pair": "two vectors", "matrix": "a 2×2 matrix"})
    tips: tuple[tuple[float, ...], ...] = positions("Tips of u and v", when={"topic": ("pair",)})
    matrix: tuple[float, ...] = numbers(
        "Rows",
        help="Four numbers, row by row: 0, -1, 1, 0 is a quarter turn. You can also drag the columns on the canvas.",
        limits=(-1e6, 1e6),
        when={"topic": ("matrix",)},
        clears=("columns",),
    )
    columns: tuple[tuple[float, ...], ...] = positions("Columns", when={"topic": ("matrix",)})


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    axes = axes_of(data)
    if parameters.topic == "pair":
        return pair.narrate(axes, *chosen_pair(axes, parameters))
    return matrix.narrate(axes, chosen_matrix(axes, parameters))


def chosen_pair(axes: Axes, parameters: Parameters) -> Array:
    """Until they are dragged, two that can be seen."""
    if parameters.tips:
        return two(axes, parameters.tips, "tips")
    points = axes.points
    if origin_is_away(axes):
        return points[[points[:, 1].argmax(), points[:, 0].argmax()]]
    return USUAL_PAIR * 10.0 ** np.round(np.log10((np.abs(points).max() or 3) / 3))


def chosen_matrix(axes: Axes, parameters: Parameters) -> Array:
    if parameters.columns and parameters.matrix:
        raise InputError("Give the matrix by its rows or by its columns, not both.")
    if parameters.columns:
        return two(axes, parameters.columns, "columns").T
    entries = parameters.matrix or USUAL_MATRIX
    if len(entries) != 4:
        raise InputError(f"A 2×2 matrix takes four numbers, row by row, but you gave {count(len(entries), 'number')}.")
    return np.reshape(entries, (2, 2))


def two(axes: Axes, places: tuple[tuple[float, ...], ...], name: str) -> Array:
    if len(places) != 2:
        raise InputError(f"Give two {name}, such as 1,0;0,1, not {len(places)}.")
    return axes.read(places)


def cloud() -> Dataset:
    """The view fits these points, so they lie just round the origin and the two vectors."""
    x1 = [-1.2, -0.7, -0.2, 0.4, 0.6, 1.5, 1.9, 2.3, 3.0, 2.6]
    x2 = [0.2, -0.3, 0.9, -0.3, 1.4, -0.1, 2.2, 1.5, 0.1, 1.9]
    return drawn("Ten points", np.column_stack([x1, x2]), np.zeros(len(x1), int))


VECTORS = Algorithm(
    id="vectors",
    title="Vectors and matrices",
    task=Task.FOUNDATIONS,
    parameters=Parameters,
    steps=narrate,
    code=(*pair.CODE, *matrix.CODE),
    pseudocode=lambda parameters: (pair.Line if parameters.topic == "pair" else matrix.Line).texts(),
    uses_distances=False,
    works=Example(
        cloud,
        "Each row of numbers is a vector. "
        "The distance and the angle between two vectors measure how similar the rows are.",
    ),
    fails=Example(
        "circles",
        "The columns of this matrix are parallel, so it maps the whole plane onto a line. "
        "Information is lost, so it has no inverse.",
        {"topic": "matrix", "matrix": (1, -0.5, 0.5, -0.25)},
    ),
)
