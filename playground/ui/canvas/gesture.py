"""A press, drag and release on the canvas, and what lies under them. Positions are in the canvas's pixels."""

import numpy as np

from playground.data import edits
from playground.engine.frame import Viewport, on_number_line, stack_heights, table_cells
from playground.textbook.arrays import Array
from playground.ui.paint.brush import Brush
from playground.ui.paint.marks import CENTRE_RADIUS
from playground.ui.player.player import Player
from playground.ui.state.snapping import snapped
from playground.ui.state.workspace import Workspace

CLICK_SLACK = 6
REACH = 9


def distances(player: Player, xy: Array, pixel: Array) -> Array:
    return np.nan_to_num(np.hypot(*(player.frame.seen_through(player.viewport).to_pixels(xy) - pixel).T), nan=np.inf)


def nearest(player: Player, xy: Array, pixel: Array, reach: float = REACH) -> int | None:
    gaps = distances(player, xy, pixel)
    return int(gaps.argmin()) if len(gaps) and gaps.min() <= reach else None


def handle_at(player: Player, pixel: Array) -> int | None:
    handles = player.frame.handles
    return nearest(player, handles.xy, pixel, CENTRE_RADIUS + 2) if handles else None


def tidy(xy: Array, viewport: Viewport) -> Array:
    """No more digits than a pixel can tell, so that the numbers on screen are the numbers computed with."""
    digits = -np.floor(np.log10(viewport.pixel)).astype(int)
    return np.column_stack([xy[:, axis].round(digits[axis]) for axis in (0, 1)])


class Gesture:
    """From a press to its release. It is a click until the mouse has left CLICK_SLACK, and then a drag."""

    def __init__(self, workspace: Workspace, player: Player, pixel: Array) -> None:
        self.workspace, self.document, self.player = workspace, workspace.document, player
        self.start, self.latest, self.dragging = pixel, pixel, False
        # A plane's view follows its points, so it is taken once: else a dragged point would run away.
        self._plane_view = player.frame.seen_through(player.viewport) if player.frame.plane else None
        # Also taken once, since the points that a gesture moves would draw it to themselves.
        self.spacing = np.full(2, np.nan) if player.frame.plane else workspace.snapping.spacing(self.view)
        self.points = self.document.data.matrix(self.document.data.axes)
        if on_number_line(self.document.data):
            self.points[:, 1] = stack_heights(self.points[:, 0])
        self.begin()

    @property
    def view(self) -> Viewport:
        return self._plane_view or self.player.viewport

    def move(self, pixel: Array) -> None:
        self.dragging |= bool(np.hypot(*(pixel - self.start)) > CLICK_SLACK)
        if self.dragging:
            self.drag(pixel)
            self.latest = pixel

    def release(self) -> None:
        self.drop() if self.dragging else self.click()

    def place(self, pixels: Array) -> Array:
        return tidy(self.view.from_pixels(np.atleast_2d(pixels)), self.view)

    def snap(self, pixel: Array) -> Array:
        """As `place`, but on a point that is within reach or else on the grid, if snapping is on."""
        if not np.isnan(self.spacing).any() and (row := nearest(self.player, self.points, pixel)) is not None:
            return self.points[[row]]
        return snapped(self.place(pixel), self.spacing)

    def query_at(self, pixel: Array) -> Array | None:
        """The place of the row to predict that is within reach, if any."""
        points = self.player.frame.points
        xy = points.xy[:0] if points.queries is None or points.displaced else points.xy[points.queries]
        return None if (row := nearest(self.player, xy, pixel)) is None else xy[row]

    def probe(self, xy: Array) -> None:
        self.workspace.player.camera.place_probe((float(xy[0]), float(xy[1])))

    def add(self, label: str, xy: Array) -> None:
        held = self.workspace.label, self.workspace.value if self.workspace.paints_values else None
        self.document.edit(label, lambda data: edits.add_points(data, table_cells(data, xy), *held), self)

    def begin(self) -> None: ...
    def click(self) -> None: ...
    def drag(self, pixel: Array) -> None: ...
    def drop(self) -> None: ...
    def hold(self) -> None: ...
    def paint(self, brush: Brush) -> None: ...
