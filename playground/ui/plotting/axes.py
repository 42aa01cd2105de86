"""A box with its axes and legend. It lays them out, reuses its items from step to step, and knows what is where."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypeVar

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtWidgets import QGraphicsItem

from playground.printing.rounding import to_within
from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush, colour
from playground.ui.plotting.axis import WIDEST_NAME, Axis, Ticks
from playground.ui.plotting.box import Box, Confined
from playground.ui.plotting.header import Key, header_height, paint_header, placed_keys
from playground.ui.plotting.items import Drawing, Handle, Paint, Painting, Target
from playground.ui.plotting.style import Style
from playground.ui.plotting.zones import Zone, zone_at
from playground.ui.theme import SMALL
from playground.wording import num

Item = TypeVar("Item", bound=QGraphicsItem)
Reader = Callable[[QPointF], Zone | None]
Rows = Iterable[Sequence[object]]
NO_AXIS = Axis(ticks=False)
RIGHT_MARGIN, TOP_MARGIN = 10, 8


class Axes(pg.GraphicsWidget):
    """Places are in the data's units, and sizes in logical pixels. Later items lie over earlier ones."""

    dragged = Signal(object)  # a Handle or a Target
    dropped = Signal(object)

    look: Style

    def __init__(self) -> None:
        super().__init__()
        self.box = Box(self)
        self.bottom, self.left = Ticks("bottom", self.box, self), Ticks("left", self.box, self)
        self.header = Painting(self)
        self.across, self.up = NO_AXIS, NO_AXIS
        self.reader: Reader | None = None  # finds what is at a spot of the box, where no drawing has a zone
        self.rows: Callable[[], Rows] | None = None  # the data to copy, under its header
        self.keys: list[Key] = []
        self._items: dict[object, list[Any]] = defaultdict(list)
        self._shown: list[Any] = []
        self._given: dict[QGraphicsItem, object] = {}
        self._arranged, self._margin = True, 0.0
        self._margins = Painting(self)
        self._children: list[Any] = []
        self.parts: list[Any] = [self]  # the plots that it is split into, or else itself
        self.box.sigRangeChangedManually.connect(self.arrange)  # other ticks need other room
        self.box.returned.connect(self.arrange)

    @contextmanager
    def showing(self, style: Style) -> Iterator[None]:
        """Whatever is not shown anew within this block goes."""
        before, self._shown, self._arranged = self._shown, [], False
        self.look, self.reader, self.rows, self.keys = style, None, None, []
        self._spare = {kind: iter(list(items)) for kind, items in self._items.items()}
        self.parts = [self]
        self.setScale(1)
        self._margins.setVisible(False)
        self.box.turns = False
        try:
            with ExitStack() as self._parts_showing:
                yield
        finally:
            self.box.setVisible(self in self.parts)
            for child in self._children:
                child.setVisible(child in self.parts)
            if not self._arranged:
                self.axes(NO_AXIS, NO_AXIS)
            for item in set(before) - set(self._shown):
                item.setVisible(False)

    def split(self, places: Sequence[QRectF]) -> list[Self]:
        """For a chart of several panels: a plot in each of these parts of its rectangle. It keeps the `rows`."""
        while len(self._children) < len(places):
            child = type(self)()
            child.setParentItem(self)
            child.dragged.connect(self.dragged)
            child.dropped.connect(self.dropped)
            self._children.append(child)
        self.parts = self._children[: len(places)]
        for part, place in zip(self.parts, places, strict=True):
            part.setVisible(True)  # already now: a hidden label ignores its box's new scale
            part.setGeometry(place)
            self._parts_showing.enter_context(part.showing(self.look))
        return self.parts

    def grow_to_fit(self, width: float, height: float) -> None:
        """For a chart of text that needs this room. In a large place, the plot is magnified and has fewer pixels."""
        most = min(self.width() / width, self.height() / height, self.look.most_growth)
        growth = max(int(most * SMALL) / SMALL, 1)  # so that text has a whole size
        self.setScale(growth)
        self.resize(round(self.width() / growth, 6), round(self.height() / growth, 6))  # an exact fit stays one
        self.look = replace(self.look, scale=self.look.scale * growth)

    def holds(self, scene_spot: QPointF) -> bool:
        return bool(self.rect().contains(self.mapFromScene(scene_spot)))

    def forget_zoom(self) -> None:
        for plot in (self, *self._children):
            plot.box.explored = False

    def axes(
        self,
        across: Axis,
        up: Axis,
        keys: Sequence[Key] = (),
        aspect: float | None = None,
        margin: float = RIGHT_MARGIN,
        confined: Confined | None = None,
    ) -> None:
        """Comes first: it lays the plot out. With an `aspect`, a unit across is that many times as long as one up.

        The `margin` is right of the box.
        """
        if (across.log, up.log) != (self.across.log, self.up.log):
            self.box.explored = False
        self.across, self.up, self._arranged = across, up, True
        self.box.setVisible(self in self.parts)
        self._margin = margin * across.ticks
        self.keys = [*([Key(f"↑ {up.label}{', log scale' * up.log}", look="note")] if up.label else []), *keys]
        self.bottom.display(across, self.look)
        self.left.display(up, self.look)
        self.box.invertX(across.downwards)
        self.box.invertY(up.downwards)
        self.box.scroll_between(up.scrolls, across.scrolls)
        self.box.confined = confined
        self.box.setMouseEnabled(not across.fixed, not up.fixed)
        self.box.setAspectLocked(aspect is not None, aspect or 1)
        self.box.settle((across.span, up.span))
        self.arrange()
        if aspect is not None:  # its ranges, and so its ticks, follow from the box's new size
            self.arrange()
        if up.scrolls and up.scrolls != up.span:
            self.drawing(self._paint_scroll_bar)
        if across.scrolls:
            self.drawing(self._paint_sideways_scroll_bar)

    def _paint_scroll_bar(self, brush: Brush) -> None:
        if ends := self.box.scrolls:
            top, bottom = (np.array(self.box.viewRange()[1]) - ends[0]) / np.ptp(ends) * self.box.height()
            thumb = QRectF(self.box.width() - 4, min(top, self.box.height() - 12), 4, max(bottom - top, 12))
            brush.box(QRectF(thumb.left(), 0, 4, self.box.height()), colour(brush.theme.neutral, 0.25), radius=2)
            brush.box(thumb, brush.theme.neutral, radius=2)

    def _paint_sideways_scroll_bar(self, brush: Brush) -> None:
        if ends := self.box.sideways:
            left, right = (np.array(self.box.viewRange()[0]) - ends[0]) / np.ptp(ends) * self.box.width()
            track = QRectF(0, self.box.height() - 4, self.box.width(), 4)
            brush.box(track, colour(brush.theme.neutral, 0.25), radius=2)
            brush.box(QRectF(left, track.top(), right - left, 4), brush.theme.neutral, radius=2)

    def room_under(self, keys: Sequence[Key], across: Axis) -> float:
        """How tall a box of named rows would be, with this legend above it and this axis below."""
        self.bottom.display(across, self.look)
        above = header_height(placed_keys(keys, self.width())) + 2
        return float(self.height() - above - (self.bottom.thickness(self.width()) or TOP_MARGIN))

    def arrange(self) -> None:
        width, height = self.width(), self.height()
        keys = placed_keys(self.keys, width)
        self.header.setGeometry(0, 0, width, header_height(keys))
        self.header.display(self.look, partial(paint_header, keys))
        top = self.header.height() + (2 if self.up.names else TOP_MARGIN) * self.up.ticks
        below = self.bottom.thickness(width) or TOP_MARGIN * self.up.ticks
        tall = max(min(height - top - below, self.up.longest), 1)
        self.left.widest_name = min(0.45 * width - 9, max(WIDEST_NAME, width / 3))
        beside = min(self.left.thickness(tall), 0.45 * width) or RIGHT_MARGIN * self.across.ticks
        wide = max(width - beside - self._margin, 1)
        before = self.box.geometry()
        self.box.setGeometry(QRectF(beside, top, wide, tall))
        if self.box.explored and before.left() != beside and before.right() == self.box.geometry().right():
            left, right = self.box.viewRange()[0]  # longer ticks must not push what is being zoomed in on aside
            growth = (right - left) * (wide / before.width() - 1)
            ends = (left, right + growth) if self.across.downwards else (left - growth, right)
            self.box.setXRange(*ends, padding=0)
        self.box.updateMatrix()
        self._margins.setGeometry(self.rect())
        self.bottom.name(wide)
        self.left.place(QRectF(0, top, beside, tall))
        self.bottom.place(QRectF(beside, top + tall, wide, below))

    def take(self, make: Callable[..., Item], *arguments: Any) -> Item:
        """An item from an earlier step, or else a new one."""
        kind = make, arguments
        item = next(self._spare.get(kind, iter(())), None)
        if item is None:
            item = make(*arguments)
            self._items[kind].append(item)
            self.box.addItem(item, ignoreBounds=True)
            if isinstance(item, Handle | Target):
                item.sigDragged.connect(self.dragged)
                item.sigPositionChangeFinished.connect(self.dropped)
        self._shown.append(item)
        item.setZValue(len(self._shown))
        item.setVisible(True)
        return item

    def drawing(self, paint: Paint) -> Drawing:
        """For what pyqtgraph lacks. `paint` is called whenever the box is painted, and places things by `pixels`."""
        item = self.take(Drawing)
        item.display(self.look, paint)
        return item

    def beside(self, paint: Paint) -> None:
        """Like a drawing, but it may reach past the box, for labels that would hide data inside it."""

        def paint_from_box(brush: Brush) -> None:
            brush.painter.translate(self.box.pos())
            paint(brush)

        self._margins.display(self.look, paint_from_box)

    def _differs(self, item: QGraphicsItem, arrays: Sequence[Array], *look: object) -> bool:
        """From what the item was last given. Most of a chart stays the same from one step to the next."""
        given = [array.tobytes() for array in arrays], look
        before, self._given[item] = self._given.get(item), given
        return given != before

    def _placed(self, x: Any, y: Any) -> tuple[Array, Array]:
        x, y = np.array(x, float, ndmin=1), np.array(y, float, ndmin=1)
        if x.shape != y.shape:
            x, y = np.broadcast_arrays(x, y)
        return self.across.placed(x), self.up.placed(y)

    # What is where

    def pixels(self, x: Any, y: Any) -> Array:
        """From the box's top left corner, as it is now panned and zoomed. Shape (n, 2)."""
        return self.box.to_pixels(*self._placed(x, y))

    def rect_of(self, left: float, right: float, low: float, high: float) -> QRectF:
        corner, opposite = self.pixels([left, right], [high, low]).tolist()
        return QRectF(QPointF(*corner), QPointF(*opposite)).normalized()

    def values_at(self, spot: QPointF) -> tuple[float, float]:
        place = self.box.mapToView(spot)
        return self.across.value(place.x()), self.up.value(place.y())

    def figure(self, value: float, upright: bool = False) -> str:
        """With as many digits as the zoom can tell apart."""
        axis, length = (self.up, self.box.height()) if upright else (self.across, self.box.width())
        low, high = self.box.viewRange()[upright]
        nearby = axis.value(float(axis.placed(value)) + 2 * (high - low) / length)
        return num(to_within(float(value), abs(nearby - value)))

    @property
    def zones(self) -> list[Zone]:
        """Of the drawings, as they were last painted."""
        return [zone for item in self._shown if isinstance(item, Drawing) for zone in item.zones]

    def part_at(self, scene_spot: QPointF) -> Self:
        return next((part for part in self.parts if part.holds(scene_spot)), self)

    def zone_at(self, spot: QPointF) -> Zone | None:
        return zone_at(self.zones, spot) or (self.reader(spot) if self.reader else None)

    def shown(self, kind: type[Item]) -> list[Item]:
        return [item for item in self._shown if isinstance(item, kind)]
