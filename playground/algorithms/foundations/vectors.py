"""Vectors: how long they are, how far two agree, and what a matrix does to all of them at once."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.foundations import matrix_stories, vector_stories
from playground.algorithms.foundations.linear import LinearMap, Pair
from playground.algorithms.foundations.paper import Paper, paper_of
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, numbers, positions
from playground.core.step import Step, Steps
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.wording import count

PSEUDOCODE = {
    "pair": (
        "read off the coordinates of u and v",
        "measure lengths with a norm",
        "multiply and add: the inner product",
        "divide by the lengths: the cosine",
        "project onto the line of v",
    ),
    "matrix": (
        "A's columns: where the unit arrows go",
        "send each point x to Ax",
        "det A: the factor on every area",
        "if det A ≠ 0, the inverse undoes A",
    ),
}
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


def vectors(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    paper = paper_of(data)
    if parameters.topic == "pair":
        return (yield from compare(Pair(paper, *chosen_pair(paper, parameters))))
    return (yield from transform(LinearMap(paper, chosen_matrix(paper, parameters))))


def compare(pair: Pair) -> Steps:
    yield Step(vector_stories.coordinates(pair), 1, pair)
    yield Step(vector_stories.euclidean_norm(pair), 2, pair)
    yield Step(vector_stories.other_norms(pair), 2, pair)
    yield Step(vector_stories.distance(pair), 2, pair)
    yield Step(vector_stories.inner_product(pair), 3, pair)
    yield Step(vector_stories.cosine(pair), 4, pair)
    yield Step(vector_stories.projection(pair), 5, pair)
    yield Step(vector_stories.all_projected(pair), 5, pair)
    return None


def transform(mapping: LinearMap) -> Steps:
    yield Step(matrix_stories.columns(mapping), 1, mapping)
    yield Step(matrix_stories.one_point(mapping), 2, mapping)
    yield Step(matrix_stories.all_points(mapping), 2, mapping)
    yield Step(matrix_stories.determinant(mapping), 3, mapping)
    if mapping.singular:
        yield Step(matrix_stories.collision(mapping), 4, mapping)
        yield Step(matrix_stories.no_way_back(mapping), 4, mapping)
        return "singular"
    yield Step(matrix_stories.inverse(mapping), 4, mapping)
    yield Step(matrix_stories.undone(mapping), 4, mapping)
    return None


def chosen_pair(paper: Paper, parameters: Parameters) -> Array:
    """Until they are dragged, two that can be seen."""
    if parameters.tips:
        return two(paper, parameters.tips, "tips")
    points = paper.points
    if vector_stories.origin_is_away(paper):
        return points[[points[:, 1].argmax(), points[:, 0].argmax()]]
    return USUAL_PAIR * 10.0 ** np.round(np.log10((np.abs(points).max() or 3) / 3))


def chosen_matrix(paper: Paper, parameters: Parameters) -> Array:
    if parameters.columns and parameters.matrix:
        raise InputError("Give the matrix by its rows or by its columns, not both.")
    if parameters.columns:
        return two(paper, parameters.columns, "columns").T
    entries = parameters.matrix or USUAL_MATRIX
    if len(entries) != 4:
        raise InputError(f"A 2×2 matrix takes four numbers, row by row, but you gave {count(len(entries), 'number')}.")
    return np.reshape(entries, (2, 2))


def two(paper: Paper, places: tuple[tuple[float, ...], ...], name: str) -> Array:
    if len(places) != 2:
        raise InputError(f"Give two {name}, such as 1,0;0,1, not {len(places)}.")
    return paper.read(places)


VECTORS = Algorithm(
    id="vectors",
    title="Vectors and matrices",
    task=Task.FOUNDATIONS,
    parameters=Parameters,
    steps=vectors,
    pseudocode=lambda parameters: PSEUDOCODE[parameters.topic],
    uses_distances=False,
    works=Example("circles", "Every row of numbers is a vector. Lengths and angles say how alike two rows are."),
    fails=Example(
        "circles",
        "A matrix whose columns lie on one line flattens the plane. It has no inverse: what it loses stays lost.",
        {"topic": "matrix", "matrix": (1, -0.5, 0.5, -0.25)},
    ),
)
