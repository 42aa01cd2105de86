"""For charts without axes. The box's units are pixels from its top left corner, before any zoom or scroll."""

from collections.abc import Callable

from PySide6.QtCore import QRectF
from PySide6.QtGui import QTransform

from playground.ui.paint.brush import Brush
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.box import Confined
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone

SCROLL_BAR = 7  # the room to leave for it
CLOSE_UP = 110  # the least room in which one is of use


def zooming(plot: Plot, most: float, most_up: float | None = None) -> None:
    if not plot.box.confined:
        plot.forget_zoom()
    across, up = Axis(0, plot.width(), ticks=False), Axis(0, plot.height(), ticks=False, downwards=True)
    plot.axes(across, up, confined=Confined(most, most_up or most))


def scaled(plot: Plot, paint: Callable[[Brush, QRectF], list[Zone]], width: float = 1, height: float = 1) -> None:
    """A picture that zooms as a whole, text and all, and shrinks if the plot is smaller than this."""
    zooming(plot, 4)
    scale = max(min(plot.width() / width, plot.height() / height, 1), 0.01)
    room = QRectF(0, 0, max(plot.width() / scale, width), max(plot.height() / scale, height))

    def paint_scaled(brush: Brush) -> list[Zone]:
        transform = QTransform.fromScale(scale, scale) * to_screen(plot)
        brush.painter.setTransform(transform, True)
        return [zone.mapped(transform) for zone in paint(brush, room)]

    plot.drawing(paint_scaled)


def scrolling(plot: Plot, height: float, top: float = 0, width: float = 0) -> bool:
    """Whether a sheet of this size scrolls, which it does from `top`. One that fits, or is in a file, stays still."""
    sideways = (0, width) if plot.look.live and width > plot.width() + 1 else None
    ends = (0, max(height, plot.height())) if sideways or (plot.look.live and height > plot.height()) else None
    if not (ends and plot.box.scrolls):
        plot.forget_zoom()
    top = min(top, ends[1] - plot.height()) if ends else 0
    up = Axis(top, top + plot.height(), ticks=False, downwards=True, fixed=not ends, scrolls=ends)
    plot.axes(Axis(0, plot.width(), ticks=False, fixed=not sideways, scrolls=sideways), up)
    return ends is not None


def to_screen(plot: Plot) -> QTransform:
    """From the sheet to where a drawing paints."""
    (left, right), (top, bottom) = plot.box.viewRange()
    across, up = plot.box.width() / (right - left), plot.box.height() / (bottom - top)
    return QTransform(across, 0, 0, up, -left * across, -top * up)


def is_zoomed(plot: Plot) -> bool:
    return bool(plot.box.zooms[0] > 1.01)


def leaves_room_for_close_up(plot: Plot, rect: QRectF) -> bool:
    return not is_zoomed(plot) or max(rect.left(), plot.box.width() - rect.right()) >= CLOSE_UP
