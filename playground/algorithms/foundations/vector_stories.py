"""What each step of `vectors` says and shows about two vectors, and the marks that the matrix's steps share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.foundations.linear import Pair, inner, norm, product
from playground.algorithms.foundations.paper import Paper
from playground.core.charts import Table
from playground.core.marks import Centres, Labels, Mark, Outline, Rings, Segments
from playground.core.preparation import Preparation
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.errors import Offer
from playground.printing.digits import addition
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.wording import factor, num, squared, tex, tex_vector, vector

ORIGIN = np.zeros(2)
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])


def origin_is_away(paper: Paper) -> bool:
    low, high = paper.points.min(axis=0), paper.points.max(axis=0)
    return bool((np.maximum(low, -high) > 0.25 * (high - low)).any())


def arrows(paper: Paper, tips: Array, parameter: str, **also: object) -> list[Mark]:
    """The heads stop short of the tips, where the handles would hide them."""
    origin = paper.at(ORIGIN)
    return [
        Segments(origin, paper.at(tips), role="focus", groups=paper.colours),
        Segments(origin, paper.at(0.8 * tips), arrows=True, role="focus", groups=paper.colours),
        Centres(paper.at(tips), parameter, also, rewinds=False, label="tip to drag", groups=paper.colours),
    ]


def centring(paper: Paper) -> tuple[str, Offer] | None:
    if not origin_is_away(paper) or len(paper.points) < 2:
        return None
    return "The origin is off the canvas.", Offer("Use z-scores", {"preparation": Preparation(scaling="z-score")})


def line_along(paper: Paper, direction: Array, label: str) -> Segments:
    far = direction / (norm(direction) or 1) * 4 * np.abs(paper.points).max()
    return Segments(paper.at(-far), paper.at(far), dashed=True, label=label)


def arc(radius: float, start: float, turn: float) -> Array:
    angles = start + np.linspace(0, turn, 73)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])


def pair_story(pair: Pair, row: int, caption: str, formula: Sequence[str], *marks: Mark) -> Story:
    paper, u, v = pair.paper, pair.u, pair.v
    rows = [
        ("u, v", f"{vector(u)}, {vector(v)}"),
        ("lengths", f"{num(norm(u))}, {num(norm(v))}"),
        ("L1 norms", f"{num(np.abs(u).sum())}, {num(np.abs(v).sum())}"),
        ("distance", num(norm(u - v))),
        ("u·v", num(inner(u, v))),
        ("cosine", "undefined" if pair.cosine is None else num(pair.cosine)),
        ("projection", vector(pair.projected(u))),
    ]
    return Story(
        caption,
        formula,
        [*marks, *arrows(paper, np.array([u, v]), "tips"), Labels(paper.at([u, v]), "uv", role="focus")],
        [Table("Measures", ("measure", "value"), rows[: row + 1], [row])],
        offer=centring(paper),
    )


@told_later
def coordinates(pair: Pair) -> Telling:
    at, tips = pair.paper.at, np.array([pair.u, pair.v])
    caption = (
        f"A vector is a list of numbers, and an arrow from the origin: u goes {num(pair.u[0])} across and "
        f"{num(pair.u[1])} up. Drag either tip, at any step."
    )
    yield caption
    return pair_story(
        pair,
        0,
        caption,
        [f"u = {tex_vector(pair.u)}", f"v = {tex_vector(pair.v)}"],
        Segments(at([ORIGIN, ORIGIN]), at(np.diag(tips[np.abs(tips).argmax(axis=0), [0, 1]]))),
        Segments(at([*tips * [1, 0], *tips * [0, 1]]), at([*tips, *tips]), dashed=True, label="coordinates"),
    )


@told_later
def euclidean_norm(pair: Pair) -> Telling:
    u, length = pair.u, norm(pair.u)
    caption = (
        f"By Pythagoras, u is {num(length)} long: its Euclidean or L2 norm. All vectors that long end on the circle."
    )
    yield caption
    return pair_story(
        pair,
        1,
        caption,
        [
            r"\|u\|_2 = \sqrt{u_1^2 + u_2^2}",
            rf"= \sqrt{{{' + '.join(map(squared, *operands(length, norm, u)))}}} = {tex(length)}",
        ],
        Outline(pair.paper.at(arc(length, 0, 2 * np.pi)), round=True, label="same L2 norm", role="focus"),
        Outline(pair.paper.at([ORIGIN, u * [1, 0], u])),
    )


@told_later
def other_norms(pair: Pair) -> Telling:
    at, u, (across, up) = pair.paper.at, pair.u, np.abs(pair.u)
    walk, longest = across + up, max(across, up)
    caption = (
        f"Walking only across and up takes {num(walk)}: the Manhattan or L1 norm. The longer leg alone, "
        f"{num(longest)}, is the L∞ norm."
    )
    yield caption
    return pair_story(
        pair,
        2,
        caption,
        [
            rf"\|u\|_1 = {addition(np.abs(u))}",
            rf"\|u\|_\infty = \max({tex(across)},\ {tex(up)}) = {tex(longest)}",
        ],
        Outline(at(walk * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])), label="same L1 norm", role="focus"),
        Outline(at(longest * (2 * SQUARE - 1)), label="same L∞ norm"),
        Segments(at([ORIGIN, u * [1, 0]]), at([u * [1, 0], u]), texts=[num(across), num(up)], role="alert"),
    )


@told_later
def distance(pair: Pair) -> Telling:
    at, gap = pair.paper.at, pair.u - pair.v
    caption = f"The difference u − v leads from v to u. Its length, {num(norm(gap))}, is the distance between the two."
    yield caption
    return pair_story(
        pair,
        3,
        caption,
        [f"u - v = {tex_vector(*operands(norm(gap), norm, gap))}", rf"\|u - v\| = {tex(norm(gap))}"],
        Segments(at([pair.v, ORIGIN]), at([pair.u, gap]), arrows=True, label="u − v", role="alert"),
    )


@told_later
def inner_product(pair: Pair) -> Telling:
    paper, v, value = pair.paper, pair.v, inner(pair.u, pair.v)
    verdict = "positive, because u is on v's side of" if value > 0 else "negative, because u points away from v, behind"
    caption = f"Multiply matching coordinates and add: u·v = {num(value)}. "
    caption += f"It is {verdict} the dashed line." if value else "Such vectors are called orthogonal."
    yield caption
    terms = (rf"{factor(a)} \cdot {factor(b)}" for a, b in zip(*operands(value, inner, pair.u, v), strict=True))
    products = product(paper.points, v)
    story = pair_story(
        pair,
        4,
        caption,
        [r"u \cdot v = u_1 v_1 + u_2 v_2", f"= {' + '.join(terms)}", f"= {tex(value)}"],
        line_along(paper, v[::-1] * [-1, 1], "x·v = 0"),
        Rings(np.flatnonzero(products > 0), label="x·v > 0", role="faint"),
    )
    return replace(story, values={"x·v": products})


@told_later
def cosine(pair: Pair) -> Telling:
    u, v, value = pair.u, pair.v, pair.cosine
    definition = r"\cos\theta = u \cdot v\ /\ (\|u\|\,\|v\|)"
    if value is None:
        caption = "A vector of length 0 points nowhere, so there is no angle to take."
        yield caption
        return pair_story(pair, 5, caption, [definition])
    angle = np.arccos(value)
    caption = (
        f"Dividing by both lengths leaves the cosine, {num(value)}: an angle of {np.degrees(angle):.0f}°. "
        "It is 1 for the same direction and −1 for the opposite."
    )
    yield caption
    top, first, second = operands(value, lambda top, a, b: top / (a * b), inner(u, v), norm(u), norm(v))
    wedge = arc(0.6 * min(norm(u), norm(v)), np.arctan2(v[1], v[0]), np.copysign(angle, v[0] * u[1] - v[1] * u[0]))
    return pair_story(
        pair,
        5,
        caption,
        [definition, rf"= {tex(top)}\ /\ ({tex(first)} \cdot {tex(second)}) = {tex(value)}"],
        Outline(pair.paper.at([ORIGIN, *wedge]), label="angle θ", role="alert"),
        Labels(pair.paper.at(wedge[len(wedge) // 2]), [f"{np.degrees(angle):.0f}°"], role="alert"),
    )


@told_later
def projection(pair: Pair) -> Telling:
    at, u, v, shadow = pair.paper.at, pair.u, pair.v, pair.projected(pair.u)
    definition = r"p = (u \cdot v\ /\ v \cdot v)\ v"
    if not norm(v):
        caption = "v has length 0, so it has no line to project onto. Drag its tip out."
        yield caption
        return pair_story(pair, 6, caption, [definition])
    multiple = num(inner(u, v) / inner(v, v))
    caption = f"Drop u at a right angle onto the line of v. Its shadow, the projection, is {multiple} times v."
    yield caption
    top, bottom, shown = operands(shadow, lambda top, bottom, v: top / bottom * v, inner(u, v), inner(v, v), v)
    story = pair_story(
        pair,
        6,
        caption,
        [definition, rf"= ({tex(top)}\ /\ {tex(bottom)}) \cdot {tex_vector(shown)}", f"= {tex_vector(shadow)}"],
        line_along(pair.paper, v, "line of v"),
        Segments(at(u), at(shadow), arrows=True, role="alert"),
        Rings(at(shadow), label="projection", role="alert"),
    )
    return replace(story, question=WhereTo("Which spot on the line of v is nearest to u?", at(shadow), at(u)))


@told_later
def all_projected(pair: Pair) -> Telling:
    caption = "Every point drops onto the line, and one number now says where it is. Turn v to keep the most spread."
    if not norm(pair.v):
        caption = "The only multiple of v is the origin, so every point lands there."
    yield caption
    paper, shadows = pair.paper, pair.projected(pair.paper.points)
    story = pair_story(
        pair,
        6,
        caption,
        [rf"z = x \cdot v\ /\ \|v\| = x \cdot {tex_vector(pair.v / norm(pair.v))}"] if norm(pair.v) else [],
        Segments(paper.data.X, paper.at(shadows), label="drop", role="faint"),
    )
    return replace(story, moved=paper.at(shadows))
