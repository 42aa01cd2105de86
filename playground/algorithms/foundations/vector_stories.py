"""What each step of `vectors` says and shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from playground.algorithms.foundations.linear import LinearMap, Pair, inner, norm
from playground.algorithms.foundations.paper import Paper
from playground.core.charts import Table
from playground.core.marks import Centres, Labels, Mark, Outline, Rings, Segments
from playground.core.preparation import Preparation
from playground.core.questions import WhereTo
from playground.core.step import Story, told_later
from playground.data.dataset import Array
from playground.errors import Offer
from playground.wording import factor, num, tex, tex_vector, vector

ORIGIN = np.zeros(2)
SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
NEARLY_SINGULAR = 0.05  # the sine of the angle between the columns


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


# Two vectors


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
def coordinates(pair: Pair) -> Story:
    at, tips = pair.paper.at, np.array([pair.u, pair.v])
    return pair_story(
        pair,
        0,
        f"A vector is a list of numbers, and an arrow from the origin: u goes {num(pair.u[0])} across and "
        f"{num(pair.u[1])} up. Drag either tip, at any step.",
        [f"u = {tex_vector(pair.u)}", f"v = {tex_vector(pair.v)}"],
        Segments(at([ORIGIN, ORIGIN]), at(np.diag(tips[np.abs(tips).argmax(axis=0), [0, 1]]))),
        Segments(at([*tips * [1, 0], *tips * [0, 1]]), at([*tips, *tips]), dashed=True, label="coordinates"),
    )


@told_later
def euclidean_norm(pair: Pair) -> Story:
    u, length = pair.u, norm(pair.u)
    return pair_story(
        pair,
        1,
        f"By Pythagoras, u is {num(length)} long: its Euclidean or L2 norm. All vectors that long end on the circle.",
        [r"\|u\|_2 = \sqrt{u_1^2 + u_2^2}", rf"= \sqrt{{{factor(u[0])}^2 + {factor(u[1])}^2}} = {tex(length)}"],
        Outline(pair.paper.at(arc(length, 0, 2 * np.pi)), round=True, label="same L2 norm", role="focus"),
        Outline(pair.paper.at([ORIGIN, u * [1, 0], u])),
    )


@told_later
def other_norms(pair: Pair) -> Story:
    at, u, (across, up) = pair.paper.at, pair.u, np.abs(pair.u)
    walk, longest = across + up, max(across, up)
    return pair_story(
        pair,
        2,
        f"Walking only across and up takes {num(walk)}: the Manhattan or L1 norm. The longer leg alone, "
        f"{num(longest)}, is the L∞ norm.",
        [
            rf"\|u\|_1 = {tex(across)} + {tex(up)} = {tex(walk)}",
            rf"\|u\|_\infty = \max({tex(across)},\ {tex(up)}) = {tex(longest)}",
        ],
        Outline(at(walk * np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])), label="same L1 norm", role="focus"),
        Outline(at(longest * (2 * SQUARE - 1)), label="same L∞ norm"),
        Segments(at([ORIGIN, u * [1, 0]]), at([u * [1, 0], u]), texts=[num(across), num(up)], role="alert"),
    )


@told_later
def distance(pair: Pair) -> Story:
    at, gap = pair.paper.at, pair.u - pair.v
    return pair_story(
        pair,
        3,
        f"The difference u − v leads from v to u. Its length, {num(norm(gap))}, is the distance between the two.",
        [f"u - v = {tex_vector(gap)}", rf"\|u - v\| = {tex(norm(gap))}"],
        Segments(at([pair.v, ORIGIN]), at([pair.u, gap]), arrows=True, label="u − v", role="alert"),
    )


@told_later
def inner_product(pair: Pair) -> Story:
    paper, u, v = pair.paper, pair.u, pair.v
    product, products = inner(u, v), paper.points @ v
    verdict = (
        "positive, because u is on v's side of" if product > 0 else "negative, because u points away from v, behind"
    )
    story = pair_story(
        pair,
        4,
        f"Multiply matching coordinates and add: u·v = {num(product)}. "
        + (f"It is {verdict} the dashed line." if product else "Such vectors are called orthogonal."),
        [
            r"u \cdot v = u_1 v_1 + u_2 v_2",
            rf"= {factor(u[0])} \cdot {factor(v[0])} + {factor(u[1])} \cdot {factor(v[1])} = {tex(product)}",
        ],
        line_along(paper, v[::-1] * [-1, 1], "x·v = 0"),
        Rings(np.flatnonzero(products > 0), label="x·v > 0", role="faint"),
    )
    return replace(story, values={"x·v": products})


@told_later
def cosine(pair: Pair) -> Story:
    u, v, value = pair.u, pair.v, pair.cosine
    definition = r"\cos\theta = u \cdot v\ /\ (\|u\|\,\|v\|)"
    if value is None:
        return pair_story(pair, 5, "A vector of length 0 points nowhere, so there is no angle to take.", [definition])
    angle = np.arccos(value)
    wedge = arc(0.6 * min(norm(u), norm(v)), np.arctan2(v[1], v[0]), np.copysign(angle, v[0] * u[1] - v[1] * u[0]))
    return pair_story(
        pair,
        5,
        f"Dividing by both lengths leaves the cosine, {num(value)}: an angle of {np.degrees(angle):.0f}°. "
        "It is 1 for the same direction and −1 for the opposite.",
        [definition, rf"= {tex(inner(u, v))}\ /\ ({tex(norm(u))} \cdot {tex(norm(v))}) = {tex(value)}"],
        Outline(pair.paper.at([ORIGIN, *wedge]), label="angle θ", role="alert"),
        Labels(pair.paper.at(wedge[len(wedge) // 2]), [f"{np.degrees(angle):.0f}°"], role="alert"),
    )


@told_later
def projection(pair: Pair) -> Story:
    at, u, v, shadow = pair.paper.at, pair.u, pair.v, pair.projected(pair.u)
    definition = r"p = (u \cdot v\ /\ v \cdot v)\ v"
    if not norm(v):
        return pair_story(pair, 6, "v has length 0, so it has no line to project onto. Drag its tip out.", [definition])
    story = pair_story(
        pair,
        6,
        f"Drop u at a right angle onto the line of v. Its shadow, the projection, is {num(inner(u, v) / inner(v, v))} "
        "times v.",
        [definition, rf"= ({tex(inner(u, v))}\ /\ {tex(inner(v, v))})\ v = {tex_vector(shadow)}"],
        line_along(pair.paper, v, "line of v"),
        Segments(at(u), at(shadow), arrows=True, role="alert"),
        Rings(at(shadow), label="projection", role="alert"),
    )
    return replace(story, question=WhereTo("Which spot on the line of v is nearest to u?", at(shadow), at(u)))


@told_later
def all_projected(pair: Pair) -> Story:
    paper, shadows = pair.paper, pair.projected(pair.paper.points)
    caption = "Every point drops onto the line, and one number now says where it is. Turn v to keep the most spread."
    story = pair_story(
        pair,
        6,
        caption if norm(pair.v) else "The only multiple of v is the origin, so every point lands there.",
        [rf"z = x \cdot v\ /\ \|v\| = x \cdot {tex_vector(pair.v / norm(pair.v))}"] if norm(pair.v) else [],
        Segments(paper.data.X, paper.at(shadows), label="drop", role="faint"),
    )
    return replace(story, moved=paper.at(shadows))


# A matrix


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
def columns(mapping: LinearMap) -> Story:
    at, (first, second) = mapping.paper.at, mapping.A.T
    return map_story(
        mapping,
        f"A matrix moves the whole plane. Its columns say how: (1, 0) goes to {vector(first)}, and (0, 1) to "
        f"{vector(second)}. Drag them.",
        [rf"A\,(1,\ 0) = {tex_vector(first)}", rf"A\,(0,\ 1) = {tex_vector(second)}"],
        Segments(at(ORIGIN), at(np.eye(2)), arrows=True, label="unit arrows"),
        moved=False,
    )


@told_later
def one_point(mapping: LinearMap) -> Story:
    paper, row, (first, second) = mapping.paper, example(mapping.paper), mapping.A.T
    x, image = paper.points[row], mapping(paper.points[row])
    story = map_story(
        mapping,
        f"For x = {vector(x)}, go {num(x[0])} times column 1, then {num(x[1])} times column 2. That is Ax.",
        [
            rf"Ax = {tex(x[0])} \cdot {tex_vector(first)}",
            rf"+\ {factor(x[1])} \cdot {tex_vector(second)}",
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
def all_points(mapping: LinearMap) -> Story:
    (a, b), (c, d) = mapping.A
    return map_story(
        mapping,
        "Every point moves by the same rule. The origin stays, and evenly spaced lines stay straight and even.",
        [rf"(Ax)_1 = {tex(a)}\,x_1 + {factor(b)}\,x_2", rf"(Ax)_2 = {tex(c)}\,x_1 + {factor(d)}\,x_2"],
    )


@told_later
def determinant(mapping: LinearMap) -> Story:
    paper, ((a, b), (c, d)), value = mapping.paper, mapping.A, mapping.determinant
    caption = f"The unit square becomes a patch of area {num(abs(value))}. Every area is multiplied by that"
    caption += ", and the minus sign says that the plane is mirrored." if value < 0 else ": the determinant."
    return map_story(
        mapping,
        caption if value else "The unit square is squashed flat, with no area left: the determinant is 0.",
        [r"\det\,A = ad - bc", rf"= {factor(a)} \cdot {factor(d)} - {factor(b)} \cdot {factor(c)} = {tex(value)}"],
        unit_square(paper),
        Outline(paper.at(mapping(SQUARE)), label="its image", role="alert"),
    )


@told_later
def inverse(mapping: LinearMap) -> Story:
    paper, back, (first, second) = mapping.paper, mapping.inverse, mapping.A.T
    image = mapping(paper.points[example(paper)])
    caption = "The determinant is not 0, so nothing was lost. The inverse leads each point back to where it began."
    if abs(mapping.determinant) < NEARLY_SINGULAR * norm(first) * norm(second):
        caption = "The columns are nearly in line. There is an inverse, but it would magnify any small error in Ax."
    return map_story(
        mapping,
        caption,
        [
            rf"A^{{-1}} = {adjugate()}\ /\ {factor(mapping.determinant)}",
            "= " + tex_matrix(*map(tex, back.A.ravel())),
        ],
        Segments(paper.at(mapping(paper.points)), paper.data.X, role="faint"),
        Segments(paper.at(image), paper.at(back(image)), arrows=True, label="the way back", role="alert"),
        inverted=True,
    )


@told_later
def undone(mapping: LinearMap) -> Story:
    paper, row = mapping.paper, example(mapping.paper)
    images = mapping(paper.points)
    story = map_story(
        mapping,
        "The inverse has put every point back. A and then its inverse is the identity, the matrix that moves nothing.",
        [rf"A^{{-1}}\,{tex_vector(images[row])}", f"= {tex_vector(paper.points[row])} = x"],
        unit_square(paper),
        Rings([row], label="x", role="focus"),
        moved=False,
        inverted=True,
    )
    return replace(story, moved=paper.at(mapping.inverse(images)))


@told_later
def collision(mapping: LinearMap) -> Story:
    paper, lost = mapping.paper, mapping.lost_direction
    telling = np.abs(paper.points @ lost) * np.linalg.norm(mapping(paper.points), axis=1)
    x = paper.points[telling.argmax()]  # far from its twin, and landing far from the origin
    twins = np.array([x, x - ((2 * x @ lost) or 1) * lost])
    return map_story(
        mapping,
        f"A is singular: different spots land together. Both ringed ones go to {vector(mapping(x))}.",
        [rf"A\,{tex_vector(x)}", rf"= A\,{tex_vector(twins[1])}", f"= {tex_vector(mapping(x))}"],
        Segments(paper.at(twins), paper.at(mapping(x)), arrows=True, role="alert"),
        Rings(paper.at(twins), label="same image", role="alert"),
    )


@told_later
def no_way_back(mapping: LinearMap) -> Story:
    return map_story(
        mapping,
        "No matrix can tell where a point came from, so there is no inverse. Drag a column off the line to get one.",
        [rf"A^{{-1}} = {adjugate()}\ /\ 0", r"\text{is undefined}"],
        replace(line_along(mapping.paper, mapping.lost_direction, "all sent to the origin"), role="alert"),
    )
