"""Two vectors: their lengths, their angle, and the shadow of one on the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.foundations.axes import Axes
from playground.algorithms.foundations.vectors.marks import ORIGIN, SQUARE, arrows, centring, line_along, reach_of
from playground.core.charts import Table
from playground.core.marks import Dots, Labels, Mark, Outline, Rings, Segments
from playground.core.models import Model
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_terms
from playground.printing.digits import addition
from playground.printing.exact import exact
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.foundations.vectors import cosine, distance, inner, l1_and_max_norms, norm, projection
from playground.wording import num, squared, tex, tex_vector, vector

CODE = (norm, l1_and_max_norms, distance, inner, cosine, projection)


class Line(Pseudocode):
    COORDINATES = "read off the coordinates of u and v"
    NORM = "measure lengths with a norm"
    INNER = "multiply and add: the dot product"
    COSINE = "divide by the lengths: the cosine"
    PROJECT = "project onto the line of v"


@dataclass(frozen=True, eq=False)
class Pair(Model):
    axes: Axes
    u: Array
    v: Array

    def explain(self, x: Array) -> Story:
        (spot,) = self.axes.read(x)
        results = [norm(spot), float(inner(spot, self.v))]
        [shown] = operands(results, lambda x: [norm(x), inner(x, self.v)], spot)
        return Story(
            f"x = {vector(shown)} has length {num(results[0])}, and x·v = {num(results[1])}.",
            marks=[Segments(self.axes.at([0 * spot, projection(spot, self.v)]), x, dashed=True)],
        )


def narrate(axes: Axes, u: Array, v: Array) -> Steps:
    pair = Pair(axes, u, v)
    yield Step(tell_coordinates(pair), Line.COORDINATES, pair)
    yield Step(tell_norm(pair, norm(u)), Line.NORM, pair)
    yield Step(tell_other_norms(pair, *l1_and_max_norms(u)), Line.NORM, pair)
    yield Step(tell_distance(pair, distance(u, v)), Line.NORM, pair)
    yield Step(tell_inner(pair, float(inner(u, v))), Line.INNER, pair)
    yield Step(tell_cosine(pair, cosine(u, v)), Line.COSINE, pair)
    yield Step(tell_projection(pair, projection(u, v)), Line.PROJECT, pair)
    yield Step(tell_all_projected(pair, projection(axes.points, v)), Line.PROJECT, pair)
    yield Step(tell_residual(pair, projection(u, v)), Line.PROJECT, pair)
    return None


def arc(radius: float, start: float, turn: float) -> Array:
    angles = start + np.linspace(0, turn, 73)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def measures(u: Array, v: Array) -> Iterator[tuple[str, str]]:
    yield "u, v", f"{vector(u)}, {vector(v)}"
    yield "lengths ‖u‖, ‖v‖", f"{num(norm(u))}, {num(norm(v))}"
    yield "L1 norms", f"{num(l1_and_max_norms(u)[0])}, {num(l1_and_max_norms(v)[0])}"
    yield "distance ‖u − v‖", num(distance(u, v))
    yield "u·v", num(float(inner(u, v)))
    yield "cosine", "undefined" if (value := cosine(u, v)) is None else num(value)
    yield "projection p", vector(projection(u, v))


def coordinate_table(u: Array, v: Array) -> Table:
    """Its sums are the dot product, the squared lengths, the squared distance and the L1 norm."""
    gap = ties.zeroed(u - v, np.abs(u))
    terms = {"u v": u * v, "u²": u**2, "v²": v**2, "(u − v)²": gap**2, "|u|": np.abs(u)}
    rows = [(str(j + 1), *(exact(each[j]) for each in (u, v, *terms.values()))) for j in range(len(u))]
    sums = (exact(ties.zeroed(each.sum(), np.abs(each).sum())) for each in terms.values())
    return Table("Sums over the coordinates", ("coordinate", "u", "v", *terms), [*rows, ("sum", "", "", *sums)])


def picture(pair: Pair, row: int, caption: str, formula: list[str], *extra: Mark, names: Sequence[str] = "uv") -> Story:
    """`row` is this step's in the table of measures, and `names` stand at the tips."""
    axes, tips = pair.axes, np.array([pair.u, pair.v])
    far = axes.at(reach_of(axes) * np.eye(2))
    marks = [Segments(-far, far, role="faint"), *extra, *arrows(axes, tips, "tips", names)]
    table = Table("Measures", ("measure", "value"), list(measures(*tips)), [row])
    story = Story(caption, formula, marks, [table], offer=centring(axes), omits=["classes", "points"])
    return replace(story, working=lambda: [coordinate_table(*tips), table])


def text_at(pair: Pair, spot: Array, text: str) -> Mark:
    return Segments(pair.axes.at(spot), pair.axes.at(spot), texts=[text], role="focus")


def angle_marks(pair: Pair) -> list[Mark]:
    u, v = pair.u, pair.v
    if (value := cosine(u, v)) is None:
        return []
    angle = np.arccos(value)
    wedge = arc(0.4 * min(norm(u), norm(v)), np.arctan2(v[1], v[0]), np.copysign(angle, v[0] * u[1] - v[1] * u[0]))
    sector = Outline(pair.axes.at([ORIGIN, *wedge]), label="angle θ", role="focus", shaded=True)
    return [sector, text_at(pair, 1.35 * wedge[len(wedge) // 2], f"θ = {np.degrees(angle):.0f}°")]


def projection_marks(pair: Pair) -> list[Mark]:
    at, shadow = pair.axes.at, projection(pair.u, pair.v)
    return [
        line_along(pair.axes, pair.v, "line of v"),
        Outline(at([ORIGIN, shadow, pair.u]), role="focus", shaded=True),
        Rings(at(shadow), label="projection p of u", role="focus"),
        Labels(at(shadow), ["p"], role="focus"),
        *right_angle(pair, shadow),
    ]


def right_angle(pair: Pair, shadow: Array) -> list[Mark]:
    """At the foot of u, unless the triangle is flat."""
    sides = np.array([-shadow, pair.u - shadow])
    lengths = np.linalg.norm(sides, axis=1, keepdims=True)
    if not lengths.all():
        return []
    square = shadow + SQUARE @ (0.16 * lengths.min() * sides / lengths)
    return [Segments(pair.axes.at(square[1:3]), pair.axes.at(square[2:]))]


@told_later
def tell_coordinates(pair: Pair) -> Telling:
    at, tips = pair.axes.at, np.array([pair.u, pair.v])
    caption = (
        f"A vector is a list of numbers, and an arrow from the origin: u goes {num(pair.u[0])} across and "
        f"{num(pair.u[1])} up. Drag either tip, at any step."
    )
    yield caption
    drops = Segments(at([*tips * [1, 0], *tips * [0, 1]]), at([*tips, *tips]), dashed=True, label="coordinates")
    formula = [f"u = {tex_vector(pair.u)}", f"v = {tex_vector(pair.v)}"]
    return picture(pair, 0, caption, formula, drops, names=[f"u = {vector(pair.u)}", f"v = {vector(pair.v)}"])


@told_later
def tell_norm(pair: Pair, length: float) -> Telling:
    caption = (
        f"By Pythagoras, u is {num(length)} long: its Euclidean or L2 norm. All vectors that long end on the circle."
    )
    yield caption
    squares = " + ".join(map(squared, *operands(length, norm, pair.u)))
    formula = [r"\|u\|_2 = \sqrt{u_1^2 + u_2^2}", rf"= \sqrt{{{squares}}} = {tex(length)}"]
    circle = Outline(pair.axes.at(arc(length, 0, 2 * np.pi)), round=True, label="same L2 norm", role="focus")
    corner = pair.u * [1, 0]
    legs = Segments(pair.axes.at([ORIGIN, corner]), pair.axes.at([corner, pair.u]), dashed=True)
    sizes = [
        text_at(pair, spot, num(abs(leg)))
        for spot, leg in zip((corner / 2, (corner + pair.u) / 2), pair.u, strict=True)
    ]
    return picture(pair, 1, caption, formula, circle, legs, *sizes, names=[f"‖u‖ = {num(length)}", "v"])


@told_later
def tell_other_norms(pair: Pair, l1: float, longest: float) -> Telling:
    at, u, (across, up) = pair.axes.at, pair.u, np.abs(pair.u)
    caption = (
        f"Walking only across and up takes {num(l1)}: the Manhattan or L1 norm. The longer leg alone, "
        f"{num(longest)}, is the L∞ norm."
    )
    yield caption
    formula = [rf"\|u\|_1 = {addition(np.abs(u))}", rf"\|u\|_\infty = \max({tex(across)},\ {tex(up)}) = {tex(longest)}"]
    diamond = Outline(at(l1 * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])), label="same L1 norm", role="focus")
    square = Outline(at(longest * (2 * SQUARE - 1)), label="same L∞ norm")
    legs = Segments(at([ORIGIN, u * [1, 0]]), at([u * [1, 0], u]), texts=[num(across), num(up)], dashed=True)
    circle = Outline(at(arc(norm(u), 0, 2 * np.pi)), round=True, label="same L2 norm", role="faint")
    return picture(pair, 2, caption, formula, diamond, circle, square, legs)


@told_later
def tell_distance(pair: Pair, length: float) -> Telling:
    at, gap = pair.axes.at, pair.u - pair.v
    caption = f"The difference u − v leads from v to u. Its length, {num(length)}, is the distance between the two."
    yield caption
    formula = [f"u - v = {tex_vector(*operands(length, norm, gap))}", rf"\|u - v\| = {tex(length)}"]
    difference = Segments(at([pair.v, ORIGIN]), at([pair.u, gap]), arrows=True, texts=["u − v"] * 2, role="focus")
    return picture(pair, 3, caption, formula, difference)


@told_later
def tell_inner(pair: Pair, value: float) -> Telling:
    axes, v = pair.axes, pair.v
    verdict = "positive, because u is on v's side of" if value > 0 else "negative, because u points away from v, behind"
    caption = f"The dot product multiplies matching coordinates and adds: u·v = {num(value)}. "
    caption += f"It is {verdict} the dashed line." if value else "Such vectors are called orthogonal."
    yield caption
    products = inner(axes.points, v)
    formula = [
        r"u \cdot v = u_1 v_1 + u_2 v_2",
        f"= {tex_terms(*operands(value, inner, pair.u, v))}",
        f"= {tex(value)}",
    ]
    ahead = reach_of(axes) * v / (norm(v) or 1)
    side = ahead[::-1] * [-1, 1]
    half_plane = Outline(axes.at([side, side + ahead, ahead - side, -side]), role="faint", shaded=True)
    corner = axes.at(0.6 * v - 0.3 * v[::-1] * [-1, 1])
    shaded = Segments(corner, corner, texts=["shaded: x·v > 0"])
    marks = half_plane, line_along(axes, side, "right angle to v"), *angle_marks(pair), shaded
    story = picture(pair, 4, caption, formula, *marks, text_at(pair, 0.55 * (pair.u + v), f"u·v = {num(value)}"))
    return replace(story, values={"x·v": products})


@told_later
def tell_cosine(pair: Pair, value: float | None) -> Telling:
    u, v = pair.u, pair.v
    formula = [r"\cos\theta = u \cdot v\ /\ (\|u\|\,\|v\|)"]
    if value is None:
        caption = "A vector of length 0 points nowhere, so there is no angle to take."
        yield caption
        return picture(pair, 5, caption, formula)
    angle = np.arccos(value)
    caption = (
        f"Dividing by both lengths leaves the cosine similarity, {num(value)}: an angle of {np.degrees(angle):.0f}°. "
        "It is 1 for the same direction and −1 for the opposite."
    )
    yield caption
    top, first, second = operands(value, lambda top, a, b: top / (a * b), inner(u, v), norm(u), norm(v))
    formula.append(rf"= {tex(top)}\ /\ ({tex(first)} \cdot {tex(second)}) = {tex(value)}")
    label = text_at(pair, 0.55 * (u + v), f"cos θ = {num(value)}")
    return picture(pair, 5, caption, formula, *angle_marks(pair), label)


@told_later
def tell_projection(pair: Pair, shadow: Array) -> Telling:
    at, u, v = pair.axes.at, pair.u, pair.v
    formula = [r"p = (u \cdot v\ /\ v \cdot v)\ v"]
    if not norm(v):
        caption = "v has length 0, so it has no line to project onto. Drag its tip out."
        yield caption
        return picture(pair, 6, caption, formula)
    top, bottom = float(inner(u, v)), float(inner(v, v))
    caption = f"Drop u at a right angle onto the line of v. Its shadow, the projection, is {num(top / bottom)} times v."
    yield caption
    top, bottom, shown = operands(shadow, lambda top, bottom, v: top / bottom * v, top, bottom, v)
    formula += [rf"= ({tex(top)}\ /\ {tex(bottom)}) \cdot {tex_vector(shown)}", f"= {tex_vector(shadow)}"]
    story = picture(pair, 6, caption, formula, *projection_marks(pair))
    return replace(story, question=WhereTo("Which spot on the line of v is nearest to u?", at(shadow), at(u)))


@told_later
def tell_all_projected(pair: Pair, shadows: Array) -> Telling:
    caption, formula = "The only multiple of v is the origin, so every point lands there.", []
    if length := norm(pair.v):
        caption = "Every row is a vector too. Projected onto v, each is one number. Turn v to keep the most variance."
        formula = [rf"z = x \cdot v\ /\ \|v\| = x \cdot {tex_vector(pair.v / length)}"]
    yield caption
    X, feet = pair.axes.data.X, pair.axes.at(shadows)
    marks = (
        line_along(pair.axes, pair.v, "line of v"),
        Segments(X, feet, role="faint"),
        Dots(X, label="before projection"),
    )
    return replace(picture(pair, 6, caption, formula, *marks), moved=feet, omits=["classes"])


@told_later
def tell_residual(pair: Pair, shadow: Array) -> Telling:
    residual = pair.u - shadow
    caption = "So u is the sum of two parts: its projection p along v, and the residual u − p, orthogonal to v."
    yield caption
    formula = [f"p = {tex_vector(shadow)}", f"u - p = {tex_vector(residual)}", r"(u - p) \cdot v = 0"]
    marks = projection_marks(pair)
    if norm(pair.v):
        marks.append(text_at(pair, shadow + residual / 2, "u − p"))
        marks.append(text_at(pair, 0.75 * shadow - 0.2 * residual, "p = (u·v / v·v) v"))
    return picture(pair, 6, caption, formula, *marks)
