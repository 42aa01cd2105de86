"""Two vectors: their lengths, their angle, and the shadow of one on the other."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from playground.algorithms.foundations.axes import Axes
from playground.algorithms.foundations.vectors.marks import ORIGIN, SQUARE, arrows, centring, line_along
from playground.core.charts import Table
from playground.core.marks import Labels, Mark, Outline, Rings, Segments
from playground.core.models import Model
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.digits import addition
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.foundations.vectors import cosine, distance, inner, l1_and_max_norms, norm, projection
from playground.wording import factor, num, squared, tex, tex_vector, vector

CODE = (norm, l1_and_max_norms, distance, inner, cosine, projection)


class Line(Pseudocode):
    COORDINATES = "read off the coordinates of u and v"
    NORM = "measure lengths with a norm"
    INNER = "multiply and add: the inner product"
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
    return None


def arc(radius: float, start: float, turn: float) -> Array:
    angles = start + np.linspace(0, turn, 73)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def measures(u: Array, v: Array) -> Iterator[tuple[str, str]]:
    yield "u, v", f"{vector(u)}, {vector(v)}"
    yield "lengths", f"{num(norm(u))}, {num(norm(v))}"
    yield "L1 norms", f"{num(l1_and_max_norms(u)[0])}, {num(l1_and_max_norms(v)[0])}"
    yield "distance", num(distance(u, v))
    yield "u·v", num(float(inner(u, v)))
    yield "cosine", "undefined" if (value := cosine(u, v)) is None else num(value)
    yield "projection", vector(projection(u, v))


def picture(pair: Pair, row: int, caption: str, formula: list[str], *extra: Mark) -> Story:
    """The table of measures ends at `row`."""
    axes, tips = pair.axes, np.array([pair.u, pair.v])
    marks = [*extra, *arrows(axes, tips, "tips"), Labels(axes.at(tips), "uv", role="focus")]
    table = Table("Measures", ("measure", "value"), list(islice(measures(*tips), row + 1)), [row])
    return Story(caption, formula, marks, [table], offer=centring(axes))


@told_later
def tell_coordinates(pair: Pair) -> Telling:
    at, tips = pair.axes.at, np.array([pair.u, pair.v])
    caption = (
        f"A vector is a list of numbers, and an arrow from the origin: u goes {num(pair.u[0])} across and "
        f"{num(pair.u[1])} up. Drag either tip, at any step."
    )
    yield caption
    along_axes = Segments(at([ORIGIN, ORIGIN]), at(np.diag(tips[np.abs(tips).argmax(axis=0), [0, 1]])))
    drops = Segments(at([*tips * [1, 0], *tips * [0, 1]]), at([*tips, *tips]), dashed=True, label="coordinates")
    return picture(pair, 0, caption, [f"u = {tex_vector(pair.u)}", f"v = {tex_vector(pair.v)}"], along_axes, drops)


@told_later
def tell_norm(pair: Pair, length: float) -> Telling:
    caption = (
        f"By Pythagoras, u is {num(length)} long: its Euclidean or L2 norm. All vectors that long end on the circle."
    )
    yield caption
    squares = " + ".join(map(squared, *operands(length, norm, pair.u)))
    formula = [r"\|u\|_2 = \sqrt{u_1^2 + u_2^2}", rf"= \sqrt{{{squares}}} = {tex(length)}"]
    circle = Outline(pair.axes.at(arc(length, 0, 2 * np.pi)), round=True, label="same L2 norm", role="focus")
    return picture(pair, 1, caption, formula, circle, Outline(pair.axes.at([ORIGIN, pair.u * [1, 0], pair.u])))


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
    legs = Segments(at([ORIGIN, u * [1, 0]]), at([u * [1, 0], u]), texts=[num(across), num(up)], role="alert")
    return picture(pair, 2, caption, formula, diamond, square, legs)


@told_later
def tell_distance(pair: Pair, length: float) -> Telling:
    at, gap = pair.axes.at, pair.u - pair.v
    caption = f"The difference u − v leads from v to u. Its length, {num(length)}, is the distance between the two."
    yield caption
    formula = [f"u - v = {tex_vector(*operands(length, norm, gap))}", rf"\|u - v\| = {tex(length)}"]
    difference = Segments(at([pair.v, ORIGIN]), at([pair.u, gap]), arrows=True, label="u − v", role="alert")
    return picture(pair, 3, caption, formula, difference)


@told_later
def tell_inner(pair: Pair, value: float) -> Telling:
    axes, v = pair.axes, pair.v
    verdict = "positive, because u is on v's side of" if value > 0 else "negative, because u points away from v, behind"
    caption = f"Multiply matching coordinates and add: u·v = {num(value)}. "
    caption += f"It is {verdict} the dashed line." if value else "Such vectors are called orthogonal."
    yield caption
    terms = (rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(*operands(value, inner, pair.u, v), strict=True))
    products = inner(axes.points, v)
    formula = [r"u \cdot v = u_1 v_1 + u_2 v_2", f"= {' + '.join(terms)}", f"= {tex(value)}"]
    line = line_along(axes, v[::-1] * [-1, 1], "x·v = 0")
    ahead = Rings(np.flatnonzero(products > 0), label="x·v > 0", role="faint")
    return replace(picture(pair, 4, caption, formula, line, ahead), values={"x·v": products})


@told_later
def tell_cosine(pair: Pair, value: float | None) -> Telling:
    at, u, v = pair.axes.at, pair.u, pair.v
    formula = [r"\cos\theta = u \cdot v\ /\ (\|u\|\,\|v\|)"]
    if value is None:
        caption = "A vector of length 0 points nowhere, so there is no angle to take."
        yield caption
        return picture(pair, 5, caption, formula)
    angle = np.arccos(value)
    caption = (
        f"Dividing by both lengths leaves the cosine, {num(value)}: an angle of {np.degrees(angle):.0f}°. "
        "It is 1 for the same direction and −1 for the opposite."
    )
    yield caption
    top, first, second = operands(value, lambda top, a, b: top / (a * b), inner(u, v), norm(u), norm(v))
    wedge = arc(0.6 * min(norm(u), norm(v)), np.arctan2(v[1], v[0]), np.copysign(angle, v[0] * u[1] - v[1] * u[0]))
    formula.append(rf"= {tex(top)}\ /\ ({tex(first)} \cdot {tex(second)}) = {tex(value)}")
    degrees = Labels(at(wedge[len(wedge) // 2]), [f"{np.degrees(angle):.0f}°"], role="alert")
    return picture(pair, 5, caption, formula, Outline(at([ORIGIN, *wedge]), label="angle θ", role="alert"), degrees)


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
    drop = Segments(at(u), at(shadow), arrows=True, role="alert")
    foot = Rings(at(shadow), label="projection", role="alert")
    story = picture(pair, 6, caption, formula, line_along(pair.axes, v, "line of v"), drop, foot)
    return replace(story, question=WhereTo("Which spot on the line of v is nearest to u?", at(shadow), at(u)))


@told_later
def tell_all_projected(pair: Pair, shadows: Array) -> Telling:
    caption, formula = "The only multiple of v is the origin, so every point lands there.", []
    if length := norm(pair.v):
        caption = (
            "Every point drops onto the line, and one number now says where it is. Turn v to keep the most spread."
        )
        formula = [rf"z = x \cdot v\ /\ \|v\| = x \cdot {tex_vector(pair.v / length)}"]
    yield caption
    drops = Segments(pair.axes.data.X, pair.axes.at(shadows), label="drop", role="faint")
    return replace(picture(pair, 6, caption, formula, drops), moved=pair.axes.at(shadows))
