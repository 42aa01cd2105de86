"""What each step of `vectors` says and shows about a matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.foundations.linear import LinearMap, inner, norm
from playground.algorithms.foundations.paper import Paper
from playground.algorithms.foundations.vector_stories import ORIGIN, SQUARE, arrows, centring, line_along
from playground.core.charts import Table
from playground.core.marks import Labels, Mark, Outline, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import factor, num, tex, tex_vector, vector

NEARLY_SINGULAR = 0.05  # the sine of the angle between the columns


def map_story(
    mapping: LinearMap, caption: str, formula: Sequence[str], *marks: Mark, moved: bool = True, inverted: bool = False
) -> Story:
    """The grid and the points are drawn as A leaves them if `moved`, and else as they were."""
    paper, shown = mapping.paper, {"A": mapping.A} | ({"inverse": mapping.inverse.A} if inverted else {})
    rows = [("" if index else name, *map(num, row)) for name, A in shown.items() for index, row in enumerate(A)]
    start, end = (mapping(ends) if moved else ends for ends in grid(paper))
    return Story(
        caption,
        formula,
        [
            Segments(paper.at(start), paper.at(end), label="grid", role="faint"),
            *marks,
            *arrows(paper, mapping.A.T, "columns", matrix=()),
        ],
        [Table("Matrix", ("", "column 1", "column 2"), rows, [2, 3] if inverted else [])],
        moved=paper.at(mapping(paper.points)) if moved else None,
        offer=centring(paper),
    )


def grid(paper: Paper) -> tuple[Array, Array]:
    """The two ends of each line."""
    reach = np.abs(paper.points).max() or 1
    gap = 10.0 ** np.floor(np.log10(reach / 1.2))
    ticks = gap * np.arange(-np.ceil(reach / gap), np.ceil(reach / gap) + 1)
    start, end = (np.column_stack([ticks, np.full(len(ticks), edge)]) for edge in ticks[[0, -1]])
    return np.vstack([start, start[:, ::-1]]), np.vstack([end, end[:, ::-1]])


def tex_matrix(a: str, b: str, c: str, d: str) -> str:
    return rf"\begin{{pmatrix}} {a} & {b} \\ {c} & {d} \end{{pmatrix}}"


def adjugate() -> str:
    return tex_matrix("d", r"\text{−}b", r"\text{−}c", "a")


def example(paper: Paper) -> int:
    """A point well off both axes, so that both columns matter."""
    return int(np.abs(paper.points.prod(axis=1)).argmax())


def unit_square(paper: Paper) -> Outline:
    return Outline(paper.at(SQUARE), label="unit square")


@told_later
def columns(mapping: LinearMap) -> Telling:
    at, (first, second) = mapping.paper.at, mapping.A.T
    caption = (
        f"A matrix moves the whole plane. Its columns say how: (1, 0) goes to {vector(first)}, and (0, 1) to "
        f"{vector(second)}. Drag them."
    )
    yield caption
    return map_story(
        mapping,
        caption,
        [rf"A\,(1,\ 0) = {tex_vector(first)}", rf"A\,(0,\ 1) = {tex_vector(second)}"],
        Segments(at(ORIGIN), at(np.eye(2)), arrows=True, label="unit arrows"),
        moved=False,
    )


@told_later
def one_point(mapping: LinearMap) -> Telling:
    paper, row, (first, second) = mapping.paper, example(mapping.paper), mapping.A.T
    x, image = paper.points[row], mapping(paper.points[row])
    shown, left, right = operands(image, lambda x, left, right: x[0] * left + x[1] * right, x, first, second)
    caption = (
        f"For x = {vector(shown)}, go {num(shown[0])} times column 1, then {num(shown[1])} times column 2. That is Ax."
    )
    yield caption
    story = map_story(
        mapping,
        caption,
        [
            rf"Ax = {tex(shown[0])} \cdot {tex_vector(left)}",
            rf"+\ {factor(shown[1])} \cdot {tex_vector(right)}",
            f"= {tex_vector(image)}",
        ],
        Segments(paper.at([ORIGIN, x[0] * first]), paper.at([x[0] * first, image]), True, True, groups=paper.colours),
        Rings([row], label="x", role="focus"),
        Rings(paper.at(image), label="Ax", role="alert"),
        Labels(paper.at([x, image]), ["x", "Ax"]),
        moved=False,
    )
    return replace(story, question=WhereTo("Where will A send the ringed point?", paper.at(image), [row]))


@told_later
def all_points(mapping: LinearMap) -> Telling:
    x = mapping.paper.points[example(mapping.paper)]
    (a, b), (c, d) = operands(mapping(x), lambda top, bottom: [top @ x, bottom @ x], *mapping.A)
    caption = "Every point moves by the same rule. The origin stays, and evenly spaced lines stay straight and even."
    yield caption
    return map_story(
        mapping,
        caption,
        [rf"(Ax)_1 = {tex(a)}\,x_1 + {factor(b)}\,x_2", rf"(Ax)_2 = {tex(c)}\,x_1 + {factor(d)}\,x_2"],
    )


@told_later
def determinant(mapping: LinearMap) -> Telling:
    paper, value = mapping.paper, mapping.determinant
    caption = f"The unit square becomes a patch of area {num(abs(value))}. Every area is multiplied by that"
    caption += ", and the minus sign says that the plane is mirrored." if value < 0 else ": the determinant."
    if not value:
        caption = "The unit square is squashed flat, with no area left: the determinant is 0."
    yield caption
    a, b, c, d = operands(value, lambda a, b, c, d: a * d - b * c, *mapping.A.ravel())
    return map_story(
        mapping,
        caption,
        [r"\det\,A = ad - bc", rf"= {factor(a)} \cdot {factor(d)} - {factor(b)} \cdot {factor(c)} = {tex(value)}"],
        unit_square(paper),
        Outline(paper.at(mapping(SQUARE)), label="its image", role="alert"),
    )


@told_later
def inverse(mapping: LinearMap) -> Telling:
    paper, back, (first, second) = mapping.paper, mapping.inverse, mapping.A.T
    image = mapping(paper.points[example(paper)])
    caption = "The determinant is not 0, so nothing was lost. The inverse leads each point back to where it began."
    if abs(mapping.determinant) < NEARLY_SINGULAR * norm(first) * norm(second):
        caption = "The columns are nearly in line. There is an inverse, but it would magnify any small error in Ax."
    yield caption
    [divisor] = operands(back.A.ravel(), lambda det: back.A.ravel() * mapping.determinant / det, mapping.determinant)
    return map_story(
        mapping,
        caption,
        [
            rf"A^{{-1}} = {adjugate()}\ /\ {factor(divisor)}",
            "= " + tex_matrix(*map(tex, back.A.ravel())),
        ],
        Segments(paper.at(mapping(paper.points)), paper.data.X, role="faint"),
        Segments(paper.at(image), paper.at(back(image)), arrows=True, label="the way back", role="alert"),
        inverted=True,
    )


@told_later
def undone(mapping: LinearMap) -> Telling:
    paper, row = mapping.paper, example(mapping.paper)
    images = mapping(paper.points)
    caption = (
        "The inverse has put every point back. A and then its inverse is the identity, the matrix that moves nothing."
    )
    yield caption
    story = map_story(
        mapping,
        caption,
        [
            rf"A^{{-1}}\,{tex_vector(*operands(paper.points[row], mapping.inverse, images[row]))}",
            f"= {tex_vector(paper.points[row])} = x",
        ],
        unit_square(paper),
        Rings([row], label="x", role="focus"),
        moved=False,
        inverted=True,
    )
    return replace(story, moved=paper.at(mapping.inverse(images)))


@told_later
def collision(mapping: LinearMap) -> Telling:
    paper, lost = mapping.paper, mapping.lost_direction
    telling = np.abs(paper.points @ lost) * np.linalg.norm(mapping(paper.points), axis=1)
    x = paper.points[telling.argmax()]  # far from its twin, and landing far from the origin
    twins = ties.zeroed(np.array([x, x - (2 * inner(x, lost) or 1) * lost]), norm(x))
    first, second = (operands(mapping(x), mapping, twin)[0] for twin in twins)
    caption = f"A is singular: different spots land together. Both ringed ones go to {vector(mapping(x))}."
    yield caption
    return map_story(
        mapping,
        caption,
        [rf"A\,{tex_vector(first)}", rf"= A\,{tex_vector(second)}", f"= {tex_vector(mapping(x))}"],
        Segments(paper.at(twins), paper.at(mapping(x)), arrows=True, role="alert"),
        Rings(paper.at(twins), label="same image", role="alert"),
    )


@told_later
def no_way_back(mapping: LinearMap) -> Telling:
    caption = (
        "No matrix can tell where a point came from, so there is no inverse. Drag a column off the line to get one."
    )
    yield caption
    return map_story(
        mapping,
        caption,
        [rf"A^{{-1}} = {adjugate()}\ /\ 0", r"\text{is undefined}"],
        replace(line_along(mapping.paper, mapping.lost_direction, "all sent to the origin"), role="alert"),
    )
