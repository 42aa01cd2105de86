"""A 2×2 matrix: where it sends the points, what it does to areas, and whether that can be undone."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.foundations.axes import COLOURS, Axes
from playground.algorithms.foundations.vectors.marks import ORIGIN, SQUARE, arrows, centring, line_along
from playground.core.charts import Table
from playground.core.marks import Labels, Mark, Outline, Rings, Segments
from playground.core.models import Model
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.exact import exact
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.foundations.matrices import determinant, inverse, null_vector, transform
from playground.textbook.foundations.vectors import inner, norm
from playground.wording import factor, num, tex, tex_vector, vector

CODE = (transform, determinant, inverse, null_vector)
NEARLY_SINGULAR = 0.05  # the sine of the angle between the columns
MATRIX = r"\begin{{pmatrix}} {} & {} \\ {} & {} \end{{pmatrix}}"
ADJUGATE = MATRIX.format("d", r"\text{−}b", r"\text{−}c", "a")


class Line(Pseudocode):
    COLUMNS = "A's columns: where the unit arrows go"
    TRANSFORM = "send each point x to Ax"
    DETERMINANT = "det A: the factor on every area"
    INVERSE = "if det A ≠ 0, the inverse undoes A"


@dataclass(frozen=True, eq=False)
class LinearMap(Model):
    axes: Axes
    A: Array

    def __call__(self, x: Array) -> Array:
        return transform(self.A, x)

    def explain(self, x: Array) -> Story:
        (spot,) = self.axes.read(x)
        [shown] = operands(self(spot), self, spot)
        arrow = Segments(x, self.axes.at(self(spot)), dashed=True, arrows=True)
        return Story(f"A sends {vector(shown)} to {vector(self(spot))}.", marks=[arrow])


def narrate(axes: Axes, A: Array) -> Steps:
    mapping = LinearMap(axes, A)
    row = int(np.abs(axes.points.prod(axis=1)).argmax())  # well off both axes, so that both columns matter
    yield Step(tell_columns(mapping, *transform(A, np.eye(2))), Line.COLUMNS, mapping)
    yield Step(tell_one_point(mapping, row, transform(A, axes.points[row])), Line.TRANSFORM, mapping)
    images = transform(A, axes.points)
    yield Step(tell_all_points(mapping, axes.points[row]), Line.TRANSFORM, mapping)
    det = determinant(A)
    yield Step(tell_determinant(mapping, det), Line.DETERMINANT, mapping)
    if det == 0:
        yield Step(tell_collision(mapping, images, null_vector(A)), Line.INVERSE, mapping)
        yield Step(tell_no_inverse(mapping, null_vector(A)), Line.INVERSE, mapping)
        return "singular"
    back = inverse(A)
    yield Step(tell_inverse(mapping, row, det, back), Line.INVERSE, mapping)
    yield Step(tell_undone(mapping, row, back, transform(back, images)), Line.INVERSE, mapping)
    return None


def picture(
    mapping: LinearMap, caption: str, formula: list[str], *extra: Mark, moved: bool = True, back: Array | None = None
) -> Story:
    """The grid and the points are drawn as A leaves them if `moved`, and else as they were."""
    axes, shown = mapping.axes, {"A": mapping.A} | ({} if back is None else {"inverse": back})
    rows = [("" if index else name, *map(num, row)) for name, A in shown.items() for index, row in enumerate(A)]
    table = Table("Matrix", ("", "column 1", "column 2"), rows, [] if back is None else [2, 3])
    start, end = (axes.at(mapping(ends) if moved else ends) for ends in grid(axes))
    marks = [
        Segments(start, end, label="grid", role="faint"),
        *extra,
        *arrows(axes, mapping.A.T, "columns", ("column 1", "column 2"), matrix=()),
    ]
    places = axes.at(mapping(axes.points)) if moved else None
    return Story(caption, formula, marks, [table], moved=places, offer=centring(axes), omits=["classes"])


def grid(axes: Axes) -> tuple[Array, Array]:
    """The two ends of each line."""
    reach = np.abs(axes.points).max() or 1
    gap = 10.0 ** np.floor(np.log10(reach / 1.2))
    ticks = gap * np.arange(-np.ceil(reach / gap), np.ceil(reach / gap) + 1)
    start, end = (np.column_stack([ticks, np.full(len(ticks), edge)]) for edge in ticks[[0, -1]])
    return np.vstack([start, start[:, ::-1]]), np.vstack([end, end[:, ::-1]])


@told_later
def tell_columns(mapping: LinearMap, first: Array, second: Array) -> Telling:
    caption = (
        f"A matrix is a linear transformation of the plane. Its columns say how: "
        f"(1, 0) goes to {vector(first)}, and (0, 1) to "
        f"{vector(second)}. Drag them."
    )
    yield caption
    formula = [rf"A\,(1,\ 0) = {tex_vector(first)}", rf"A\,(0,\ 1) = {tex_vector(second)}"]
    unit_arrows = Segments(mapping.axes.at(ORIGIN), mapping.axes.at(np.eye(2)), arrows=True, label="unit arrows")
    return picture(mapping, caption, formula, unit_arrows, moved=False)


@told_later
def tell_one_point(mapping: LinearMap, row: int, image: Array) -> Telling:
    at, x, (first, second) = mapping.axes.at, mapping.axes.points[row], mapping.A.T
    (a, b), left, right = operands(image, lambda x, left, right: x[0] * left + x[1] * right, x, first, second)
    caption = f"For x = {vector([a, b])}, go {num(a)} times column 1, then {num(b)} times column 2. That is Ax."
    yield caption
    terms = [rf"Ax = {tex(a)} \cdot {tex_vector(left)}", rf"+\ {factor(b)} \cdot {tex_vector(right)}"]
    path = Segments(at([ORIGIN, x[0] * first]), at([x[0] * first, image]), True, True, groups=COLOURS)
    rings = Rings([row], label="x", role="focus"), Rings(at(image), label="Ax")
    labels = Labels(at([x, image]), ["x", "Ax"])
    story = picture(mapping, caption, [*terms, f"= {tex_vector(image)}"], path, *rings, labels, moved=False)
    rows = [(str(i + 1), *map(exact, mapping.A[i] * x), exact(each)) for i, each in enumerate(image)]
    table = Table("The product Ax", ("row", "x₁ × column 1", "x₂ × column 2", "Ax"), rows)
    question = WhereTo("Where will A send the ringed point?", at(image), [row])
    return replace(story, working=lambda: [table], question=question)


@told_later
def tell_all_points(mapping: LinearMap, x: Array) -> Telling:
    (a, b), (c, d) = operands(mapping(x), lambda top, bottom: [top @ x, bottom @ x], *mapping.A)
    caption = "Every point moves by the same rule. The origin stays, and evenly spaced lines stay straight and even."
    yield caption
    formula = [rf"(Ax)_1 = {tex(a)}\,x_1 + {factor(b)}\,x_2", rf"(Ax)_2 = {tex(c)}\,x_1 + {factor(d)}\,x_2"]
    return picture(mapping, caption, formula)


@told_later
def tell_determinant(mapping: LinearMap, det: float) -> Telling:
    caption = f"The unit square becomes a patch of area {num(abs(det))}. Every area is multiplied by that"
    caption += ", and the minus sign says that the plane is mirrored." if det < 0 else ": the determinant."
    if not det:
        caption = "The unit square is squashed flat, with no area left: the determinant is 0."
    yield caption
    a, b, c, d = map(factor, operands(det, lambda a, b, c, d: a * d - b * c, *mapping.A.ravel()))
    formula = [r"\det\,A = ad - bc", rf"= {a} \cdot {d} - {b} \cdot {c} = {tex(det)}"]
    image = Outline(mapping.axes.at(mapping(SQUARE)), label="its image", role="focus", shaded=True)
    story = picture(mapping, caption, formula, Outline(mapping.axes.at(SQUARE), label="unit square"), image)
    products = exact(mapping.A[0, 0] * mapping.A[1, 1]), exact(mapping.A[0, 1] * mapping.A[1, 0])
    return replace(story, working=lambda: [Table("Determinant", ("ad", "bc", "ad − bc"), [(*products, exact(det))])])


@told_later
def tell_inverse(mapping: LinearMap, row: int, det: float, back: Array) -> Telling:
    at, images, (first, second) = mapping.axes.at, mapping(mapping.axes.points), mapping.A.T
    caption = "The determinant is not 0, so nothing was lost. The inverse leads each point back to where it began."
    if abs(det) < NEARLY_SINGULAR * norm(first) * norm(second):
        caption = "The columns are nearly in line. There is an inverse, but it would magnify any small error in Ax."
    yield caption
    [divisor] = operands(back.ravel(), lambda divisor: back.ravel() * det / divisor, det)
    formula = [rf"A^{{-1}} = {ADJUGATE}\ /\ {factor(divisor)}", "= " + MATRIX.format(*map(tex, back.ravel()))]
    paths = Segments(at(images), mapping.axes.data.X, role="faint")
    way = Segments(at(images[row]), at(transform(back, images[row])), arrows=True, label="the way back", role="focus")
    rows = [(str(i + 1), *map(exact, det * each), *map(exact, each)) for i, each in enumerate(back)]
    header = ("row", "adjugate 1", "adjugate 2", "inverse 1", "inverse 2")
    table = Table(f"The adjugate's columns, divided by {exact(det)}", header, rows)
    return replace(picture(mapping, caption, formula, paths, way, back=back), working=lambda: [table])


@told_later
def tell_undone(mapping: LinearMap, row: int, back: Array, restored: Array) -> Telling:
    axes, x = mapping.axes, mapping.axes.points[row]
    caption = (
        "The inverse has put every point back. A and then its inverse is the identity, the matrix that moves nothing."
    )
    yield caption
    [image] = operands(x, partial(transform, back), mapping(x))
    formula = [rf"A^{{-1}}\,{tex_vector(image)}", f"= {tex_vector(x)} = x"]
    marks = Outline(axes.at(SQUARE), label="unit square"), Rings([row], label="x", role="focus")
    return replace(picture(mapping, caption, formula, *marks, moved=False, back=back), moved=axes.at(restored))


@told_later
def tell_collision(mapping: LinearMap, images: Array, lost: Array) -> Telling:
    axes = mapping.axes
    telling = np.abs(axes.points @ lost) * np.linalg.norm(images, axis=1)
    x = axes.points[telling.argmax()]  # far from its twin, and landing far from the origin
    twins = ties.zeroed(np.array([x, x - (2 * inner(x, lost) or 1) * lost]), norm(x))
    first, second = (operands(mapping(x), mapping, twin)[0] for twin in twins)
    caption = f"A is singular: different spots land together. Both ringed ones go to {vector(mapping(x))}."
    yield caption
    formula = [rf"A\,{tex_vector(first)}", rf"= A\,{tex_vector(second)}", f"= {tex_vector(mapping(x))}"]
    paths = Segments(axes.at(twins), axes.at(mapping(x)), arrows=True, role="alert")
    return picture(mapping, caption, formula, paths, Rings(axes.at(twins), label="same image", role="alert"))


@told_later
def tell_no_inverse(mapping: LinearMap, lost: Array) -> Telling:
    caption = (
        "No matrix can tell where a point came from, so there is no inverse. Drag a column off the line to get one."
    )
    yield caption
    line = replace(line_along(mapping.axes, lost, "null space: sent to 0"), role="alert")
    return picture(mapping, caption, [rf"A^{{-1}} = {ADJUGATE}\ /\ 0", r"\text{is undefined}"], line)
