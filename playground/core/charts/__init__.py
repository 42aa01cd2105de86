"""The views beside the canvas, as plain data. A chart's `title` is its tab."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, Protocol, cast

import numpy as np

from playground.core.marks import Boxes, Mark, Role
from playground.textbook.arrays import Array

if TYPE_CHECKING:
    from playground.core.models import Grid, Partition


class CanvasView(Protocol):
    """What the canvas shows now, for a chart that holds pictures of it."""

    @property
    def aspect(self) -> float:
        """Width over height."""

    @property
    def target_range(self) -> tuple[float, float] | None:
        """The values at the bottom and top, if the vertical axis is a regressor's target."""

    def grid(self, columns: int, rows: int) -> "Grid":
        """The middles of equal cells over the canvas, bottom row first."""

    def place(self, mark: Mark) -> Mark: ...

    def regions(self, model: "Partition", shaded: bool = True) -> Any:
        """A classifier's regions and boundary over the canvas, as a frame holds them."""

    def table_rows(self, rows: Array) -> Array:
        """Where these training rows are in the table."""

    def usable_rows(self) -> tuple[Array, Array, Array]:
        """All that a model can be asked about: their places in the table, their X, and whether each is trained on."""

    def test_set(self) -> tuple[Array, Array]:
        """The X and y of a classifier's test rows. A class that it never trained on is -1."""

    def fractions(self, rows: Array) -> Array:
        """(n, 2) how far across and up the canvas these training rows are, from 0 to 1."""

    def outline(self, model: "Partition") -> list[Array]:
        """A classifier's boundary, as lines of such fractions."""


@dataclass(frozen=True, eq=False)
class Chart:
    """`data_rows` links it to the canvas: the training row behind each value. In a frame they are the table's rows.

    A main picture that stands `alone` needs the whole of the large place, so no other chart joins it unasked.
    The charts `above` it stand side by side, in `above_share` of its height; none may have panels of its own.
    With `beside`, they stand to its left instead, in that share of its width, wherever the place is wide.
    One that is `on_request` has its tab, but never takes half of the room from the first chart.
    """

    title: str
    data_rows: Array | None = field(default=None, kw_only=True)
    alone: bool = field(default=False, kw_only=True)
    on_request: bool = field(default=False, kw_only=True)
    above: Sequence["Chart"] = field(default=(), kw_only=True)
    above_share: float = field(default=0.5, kw_only=True)
    beside: bool = field(default=False, kw_only=True)

    def rows_at(self, places: Any) -> Array | None:
        """The rows behind the values at these indices, or under this mask."""
        return None if self.data_rows is None else self.data_rows[places]

    def in_frame(self, view: CanvasView) -> "Chart":
        chart = self.on_canvas(view)
        return replace(chart, above=[each.on_canvas(view) for each in self.above]) if self.above else chart

    def on_canvas(self, view: CanvasView) -> "Chart":
        """The chart as it goes into a frame: any models in it sampled, and any marks placed."""
        return self if self.data_rows is None else replace(self, data_rows=view.table_rows(self.data_rows))


@dataclass(frozen=True)
class Threshold:
    """A line to drag, which sets `parameter`. `equivalents` are what it amounts to for the parameters it overrides."""

    value: float
    parameter: str
    label: str
    equivalents: Mapping[str, float] = field(default_factory=dict)
    role: Role = "alert"


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    x: Array
    y: Array
    dashed: bool = False
    group: int | None = None  # takes that class's or cluster's colour
    steps: Sequence[int] | Array = ()  # for each point, the index of the step that a click on it goes to
    leading: Array | None = None  # for each point, how many of the chart's `data_rows` it stands for, from the first
    only: Literal["line", "dots"] | None = None  # by default a line, with dots if they are few


@dataclass(frozen=True, eq=False)
class Curves(Chart):
    """Lines over a shared x axis. What lies right of `cursor` is faint.

    A curve without a label stays out of the legend, and one with gaps (NaN) is drawn without those points.
    """

    curves: Sequence[Curve]
    x_label: str
    cursor: float | None = None
    percent: bool = False
    log_x: bool = False  # heeded only if every x is above 0
    x_ticks: Mapping[float, str] = field(default_factory=dict)  # named places, instead of round numbers
    y_label: str = ""
    x_range: tuple[float, float] | None = None  # by default, what the curves need
    y_range: tuple[float, float] | None = None
    diagonal: bool = False  # a dashed line from corner to corner, such as a ROC curve's chance
    spot: tuple[float, float] | None = None  # ringed: where this step stands
    step_offset: int = 0  # along a run: a step's number less its x
    log_y: bool = False  # the reader can switch it
    until: float | None = None  # between two steps: the x up to which the curves are drawn


@dataclass(frozen=True, eq=False)
class Bars(Chart):
    """Labelled horizontal bars. Each stands for one of `data_rows`, unless `bins` gives each row's bar."""

    labels: Sequence[str]
    values: Sequence[float] | Array
    measure: str
    focus: Sequence[int] = ()
    regions: Sequence[Mark] = ()  # hovering a bar lights its region on the canvas
    groups: Sequence[int] = ()  # the classes whose colours the bars take
    lengths: Array | None = None  # between two steps: each bar as drawn, as a share of the room for the longest
    bins: Array | None = None
    full: float = 0  # the axis reaches at least this far, so that it holds still
    flagged: bool = field(default=False, kw_only=True)  # the bars in focus are drawn as alerts

    @property
    def bar_of_each_row(self) -> Array:
        return np.arange(len(self.labels)) if self.bins is None else self.bins

    def on_canvas(self, view: CanvasView) -> "Bars":
        return replace(cast(Bars, super().on_canvas(view)), regions=list(map(view.place, self.regions)))


@dataclass(frozen=True, eq=False)
class Table(Chart):
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    focus: Sequence[int] = ()


@dataclass(frozen=True)
class Pick:
    """What is open of the matrix with this `title`: its scores, or the formulas of one cell and of one measure."""

    title: str
    cell: tuple[int, int] | None = None  # the true and the predicted class, as the table counts them
    measure: str = "precision"


@dataclass(frozen=True, eq=False)
class Matrix(Chart):
    """Counts of rows' classes against columns' classes. With `rows`, it reports scores and its cells can be picked.

    Without, `cells` may give the cell of each of `data_rows`, counted along the rows.
    """

    counts: Array
    names: Sequence[str]
    groups: Sequence[int]  # each class's index in the table
    row_label: str
    column_label: str
    rows: Array | None = None  # (n, 3): each counted row's place in the table, true class and predicted class
    aucs: Array | None = None  # of each class against the rest
    anomalies: Mapping[str, float] = field(default_factory=dict)  # scores for all kinds of anomaly as one class
    pick: Pick | None = None
    cells: Array | None = None


@dataclass(frozen=True, eq=False)
class Histogram(Chart):
    """Values above `threshold` are drawn as alerts, unless it `accepts` them; `guides` are plain vertical lines."""

    values: Array
    x_label: str
    threshold: Threshold | None = None
    focus: float | None = None
    guides: Sequence[float] | Array = ()
    span: tuple[float, float] | None = None  # of the values still to come, so that the axis holds still
    accepts: bool = False
    eventual: Array | None = field(default=None, kw_only=True)  # the values in the end, so that both axes hold still
    focus_label: str = field(default="", kw_only=True)
    guide_label: str = field(default="", kw_only=True)


@dataclass(frozen=True, eq=False)
class TreeNode:
    """`parent` indexes the tree's nodes, -1 for the root.

    A node that predicts a value has a `shade`, the value's share of its range, which is shown instead of `counts`.
    """

    parent: int
    branch: str
    text: str
    counts: Array
    description: str
    focus: bool = False
    shade: float | None = None
    grown: float = 1  # between two steps: how far a new node has come out of its parent


@dataclass(frozen=True, eq=False)
class Tree(Chart):
    """Nodes in depth-first order. `regions` has a box for each, which hovering the node lights on the canvas.

    `route` sends rows of X down the tree, and gives their indices and the nodes at which they end; a row with a missing
    value may end at several. In a frame these are `data_rows` and `reached`, and the nodes count only the `trained`.
    A tree with a route, of more features than the canvas shows, lights a node's rows instead of its box.
    """

    nodes: Sequence[TreeNode]
    regions: Boxes | None
    route: Callable[[Array], tuple[Array, Array]] | None = None
    reached: Array | None = None
    trained: Array | None = None

    def region(self, index: int) -> Boxes | None:
        if self.regions is None:
            return None
        low, high = np.asarray(self.regions.low), np.asarray(self.regions.high)
        return Boxes(low[index : index + 1], high[index : index + 1], role="focus")

    def rows_under(self, index: int) -> Array | None:
        if self.data_rows is None or self.reached is None or self.trained is None:
            return None
        later = range(index + 1, len(self.nodes))
        end = next((other for other in later if self.nodes[other].parent < index), len(self.nodes))
        return self.data_rows[self.trained & (index <= self.reached) & (self.reached < end)]

    def on_canvas(self, view: CanvasView) -> "Tree":
        boxed = self.regions and (self.route is None or np.shape(self.regions.low)[1] <= 2)
        tree = replace(self, regions=cast(Boxes, view.place(self.regions)) if self.regions and boxed else None)
        if self.route is None:
            return tree
        rows, X, trained = view.usable_rows()
        routed, reached = self.route(X)
        return replace(tree, route=None, data_rows=rows[routed], reached=reached, trained=trained[routed])


@dataclass(frozen=True, eq=False)
class Dendrogram(Chart):
    """Each row of `links` is (left x, left height, right x, right height, height), with leaves at x = 0, 1, …"""

    links: Array
    link_groups: Array
    leaves: Sequence[str]
    top: float
    focus: int | None = None
    cut: Threshold | None = None
    joined: float = 1  # between two steps: how much of the link in focus is drawn
    measure: str = "height"


@dataclass(frozen=True, eq=False, kw_only=True)
class FoldingDendrogram(Dendrogram):
    """Branches that are too dense to see are folded, and so are the first `shut` links.

    spans: (links, 3) each link's first leaf, the first of its right side, and the one after its last.
    parents: (links,) the link above each; past the end if there is none.
    leaf_groups, data_rows: the leaves' colours and rows, from left to right.
    """

    spans: Array
    parents: Array
    leaf_groups: Array
    shut: int = 0
