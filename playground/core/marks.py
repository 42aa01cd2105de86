"""What a step draws on the canvas. A mark has a meaning, not a colour; the theme supplies the look.

A mark says where in the algorithm's own terms, as `Places`: a list of whole numbers names training rows,
and anything else is one position, or a table of them, in the space of `Data.X`. In regression a position may
have the target's value as one more coordinate, the last. The engine carries these to the canvas.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from playground.textbook.arrays import Array

if TYPE_CHECKING:
    from playground.core.models import Partition, Regressor

Places = Any
Role = Literal["plain", "focus", "faint", "alert", "ghost"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    """`label` names the mark in the legend. `groups` gives each item the colour of a class or cluster."""

    label: str = ""
    role: Role = "plain"
    groups: Sequence[int] | Array | None = None
    PLACES: ClassVar[tuple[str, ...]] = ("at",)

    @property
    def style(self) -> dict[str, Any]:
        """For the mark of another kind that it becomes on the canvas."""
        return {"label": self.label, "role": self.role, "groups": self.groups}


@dataclass(frozen=True, eq=False)
class Rings(Mark):
    """With `sizes`, each ring grows with its share of the largest, or of `full` if that is larger."""

    at: Places
    sizes: Array | None = None
    full: float = field(default=0, kw_only=True)


@dataclass(frozen=True, eq=False)
class Crosses(Mark):
    """Strikes out the points at these places."""

    at: Places


@dataclass(frozen=True, eq=False)
class Dots(Mark):
    """Points that are not rows of the table: copies, filled-in values."""

    at: Places


@dataclass(frozen=True, eq=False)
class Samples(Dots):
    """Points that a model has generated, all of one colour. They are filled, and glide from step to step."""


@dataclass(frozen=True, eq=False)
class Labels(Mark):
    at: Places
    texts: Sequence[str]


@dataclass(frozen=True, eq=False)
class Centres(Mark):
    """Prototypes such as centroids. They glide from step to step.

    With `parameter` they are handles: dragging one stores them all in that parameter, and sets those in `also`.
    """

    at: Places
    parameter: str = ""
    also: Mapping[str, Any] = field(default_factory=dict)
    wants_more: bool = False  # a click on the canvas adds one
    rewinds: bool = True  # a drag goes back to the first step, where they stand as placed
    texts: Sequence[str] = ()  # a letter or two for each, if not its number
    hollow: bool = False  # only a thin ring, which leaves what is under it in sight


@dataclass(frozen=True, eq=False)
class Segments(Mark):
    """Straight lines. A single start or end is shared by all; an infinite coordinate runs off the canvas."""

    start: Places
    end: Places
    dashed: bool = False
    arrows: bool = False
    texts: Sequence[str] = ()
    thickness: float = field(default=1, kw_only=True)  # relative to the usual for its role
    glides: bool = field(default=False, kw_only=True)  # whether each is the same line at the next step
    PLACES = ("start", "end")


@dataclass(frozen=True, eq=False)
class Squares(Segments):
    """Upright segments, such as residuals, each the side of a square as it is seen."""


@dataclass(frozen=True, eq=False)
class Cuts(Mark):
    """Dashed lines where a feature has each of `values`, drawn if it is on an axis.

    `within` confines them all to one box, or each to its own.
    """

    feature: int
    values: Sequence[float] | Array
    texts: Sequence[str] = ()
    within: Boxes | None = None


@dataclass(frozen=True, eq=False)
class Boxes(Mark):
    """Axis-parallel boxes between two corners, which may be infinite."""

    low: Places
    high: Places
    PLACES = ("low", "high")


@dataclass(frozen=True, eq=False)
class Cells(Mark):
    """A grid of `values`, top row first, between two corners of a plane. NaN is a cell that is still empty.

    A value of `full` gets full ink, and a negative one a second colour. They are written where there is room.
    """

    low: Places
    high: Places
    values: Array
    full: float
    PLACES = ("low", "high")


@dataclass(frozen=True, eq=False)
class Outline(Mark):
    """A closed line through these places, lightly filled. One that is `round` has a circle in the legend.

    Of one that is `shaded`, the area matters more than the line.
    With a `margin`, in pixels, it is convex and keeps that far outside them.
    """

    at: Places
    round: bool = False
    shaded: bool = False
    margin: float = field(default=0, kw_only=True)


@dataclass(frozen=True, eq=False)
class Lens(Outline):
    """An outline that lies over the points, so that no crowd can hide it. A circle in focus becomes one."""


@dataclass(frozen=True, eq=False)
class Hatching(Outline):
    """An area in diagonal strokes, which look the same over any class's colour."""


@dataclass(frozen=True, eq=False)
class Hull(Mark):
    """The convex outline around these places, `margin` pixels outside them."""

    at: Places
    margin: float = 0


@dataclass(frozen=True, eq=False)
class Circle(Mark):
    """All places at `radius` from the centre, measured as the algorithm measures. With `p` = 1 it is a diamond."""

    centre: Places
    radius: float
    p: int = field(default=2, kw_only=True)


@dataclass(frozen=True, eq=False)
class Discs(Mark):
    """All that lies within `radius` of any of these places, as one patch for each group.

    On the canvas, `radius` has one length for each axis. `p` is as for a `Circle`.
    """

    at: Places
    radius: float | Array
    p: int = field(default=2, kw_only=True)


@dataclass(frozen=True, eq=False)
class Ellipses(Mark):
    """Around each place, the rings that lie each of `deviations` standard deviations out. They glide and turn.

    `covariances` is (places, d, d). With more features than axes, what is drawn is the ellipsoid's shadow.
    """

    at: Places
    covariances: Array
    deviations: tuple[float, ...] = (1, 2)


@dataclass(frozen=True, eq=False)
class Contour(Mark):
    """Dashed lines where one column of a model's scores equals each of `levels`."""

    model: Partition
    column: int
    levels: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Sketch(Mark):
    """Another model's boundary or curve, as a thin line."""

    model: Partition | Regressor
    dashed: bool = True


@dataclass(frozen=True, eq=False)
class Profile(Mark):
    """A curve that stands on one feature's axis, such as a density. `heights` run from 0 to 1."""

    feature: int
    values: Array
    heights: Array

    PLACES = ("values",)
