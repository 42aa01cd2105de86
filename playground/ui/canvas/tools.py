"""What a press, drag and release do with each tool. Positions are in the canvas's pixels."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, Qt

from playground.data import edits
from playground.data.positions import coordinates
from playground.engine.frame import table_cells
from playground.system import native_keys
from playground.textbook.arrays import Array
from playground.ui.canvas.gesture import REACH, Gesture, distances, handle_at, nearest, tidy
from playground.ui.paint.brush import Brush, colour, polygon
from playground.ui.player.player import Player
from playground.ui.state.snapping import snapped
from playground.ui.state.workspace import Workspace

SPRAY_RADIUS, SPRAY_SPACING, SPRAY_BURST = 26, 9, 4
STROKE_SPACING = 16
ERASER_RADIUS = 16
CLUMP = 7


class Refusal(Gesture):
    """Takes the place of any tool on a step's own plane."""

    def begin(self) -> None:
        self.workspace.said.emit(
            native_keys("These points are placed by the algorithm. Ctrl+T shows the table, which can be edited.")
        )


class Pan(Gesture):
    def drag(self, pixel: Array) -> None:
        if self.player.frame.plane:  # it has a fixed view of its own
            return
        view = self.player.viewport
        centre = (view.low + view.high) / 2 - (pixel - self.latest) * view.pixel * [1, -1]
        self.workspace.player.camera.look_at(view.around(centre, view.pixel))


class Move(Pan):
    """Drags a handle, a point, or else the view. A click places a handle if the algorithm is waiting for one."""

    explains = True  # a click on a row to predict

    def begin(self) -> None:
        main = self.player is self.workspace.player  # handles set its parameters
        self.handles = self.player.frame.handles if main else None
        self.handle = handle_at(self.player, self.start) if main else None
        row = nearest(self.player, self.player.frame.points.xy, self.start)
        self.grab([] if row is None or self.player.frame.points.displaced else [row])

    def grab(self, rows: Array | list[int]) -> None:
        rows, xy = np.array(rows, int), self.player.frame.points.xy
        self.rows = rows[~np.isnan(xy[rows]).any(axis=1)]
        self.origins, self.size = self.points[self.rows], len(self.document.data)
        quantity = self.document.scene.quantity  # a row to predict stays one, wherever its prediction is drawn
        predicted = [quantity is not None and name == quantity.name for name in self.document.data.axes]
        self.unknown = np.isnan(self.origins) & predicted
        self.origins = np.where(np.isnan(self.origins), xy[self.rows], self.origins)

    def drag(self, pixel: Array) -> None:
        if self.handle is not None:
            self.put_handle(self.handle, pixel)
        elif not len(self.rows):
            super().drag(pixel)
        elif self.size == len(self.document.data):  # an undo in mid-drag may have taken the rows away
            moved = tidy(self.origins + (pixel - self.start) * self.view.pixel * [1, -1], self.view)
            if len(moved) == 1:
                moved = np.where(np.isnan(self.spacing), moved, self.snap(self.view.to_pixels(moved[0])))
            elif not np.isnan(self.spacing).all():  # several keep their shape
                shift = snapped(moved[:1] - self.origins[:1], self.spacing)
                moved = np.where(np.isnan(self.spacing), moved, (self.origins + shift).round(12))
            moved[self.unknown] = np.nan
            self.document.edit(
                "Move points", lambda data: edits.move_rows(data, self.rows, table_cells(data, moved)), self
            )

    def put_handle(self, index: int, pixel: Array) -> None:
        assert self.handles
        self.player.playback.pause()
        if self.handles.rewinds:
            self.player.timeline.first()
        self.document.set_parameters("Place centres", self.handles.moved(index, self.snap(pixel)[0]), self)

    def click(self) -> None:
        if self.handles and self.handles.wants_more:
            # The scene, because after quick clicks the frame may not show the latest handle yet.
            placed = self.document.scene.parameters.get(self.handles.parameter, ())
            table = self.document.scene.table
            self.handles = replace(self.handles, values=coordinates(list(map(table.column, table.features)), placed))
            self.put_handle(len(placed), self.start)
        elif self.explains and (query := self.query_at(self.start)) is not None:
            self.probe(query)
        else:
            self.plain_click()

    def plain_click(self) -> None:
        self.document.select(self.rows)


class Point(Move):
    def plain_click(self) -> None:
        if self.player.frame.prompt and len(self.rows):  # a point stands for its class
            self.workspace.answer(int(self.player.frame.points.labels[self.rows[0]]))
        else:
            self.add("Add point", self.snap(self.start))


class Spray(Gesture):
    def begin(self) -> None:
        self.rng, self.owed = np.random.default_rng(), 0.0
        self.spray(np.tile(self.start, (SPRAY_BURST, 1)))

    def drag(self, pixel: Array) -> None:
        self.owed += np.hypot(*(pixel - self.latest)) / SPRAY_SPACING
        if count := int(self.owed):
            self.owed -= count
            self.spray(np.linspace(self.latest, pixel, count + 1)[1:])

    def hold(self) -> None:
        self.spray(self.latest[None])

    def spray(self, centres: Array) -> None:
        self.add("Spray", self.place(centres + self.rng.normal(0, SPRAY_RADIUS / 2, centres.shape)))


class Stroke(Gesture):
    """Lays points at even distances along the mouse's path, however fast it moves."""

    def begin(self) -> None:
        self.since_last = 0.0
        self.add("Stroke", self.place(self.start))

    def drag(self, pixel: Array) -> None:
        length = float(np.hypot(*(pixel - self.latest)))
        due, left_over = divmod(self.since_last + length, STROKE_SPACING)
        if due:
            along = STROKE_SPACING * np.arange(1, due + 1) - self.since_last
            self.add("Stroke", self.place(self.latest + np.outer(along / length, pixel - self.latest)))
        self.since_last = left_over


class Anomaly(Gesture):
    """A drag shows the clump that its release will plant."""

    def begin(self) -> None:
        self.scatter = np.random.default_rng().normal(0, 4, (CLUMP, 2))

    @property
    def clump(self) -> Array:
        return np.linspace(self.start, self.latest, CLUMP) + self.scatter

    def click(self) -> None:
        self.plant(self.start)

    def drop(self) -> None:
        self.plant(self.clump)

    def paint(self, brush: Brush) -> None:
        for x, y in self.clump.tolist() if self.dragging else ():
            brush.use(brush.theme.alert, 1.5).drawEllipse(QPointF(x, y), 5, 5)

    def plant(self, pixels: Array) -> None:
        self.document.edit("Add anomaly", lambda data: edits.add_anomalies(data, table_cells(data, self.place(pixels))))


class Erase(Gesture):
    def begin(self) -> None:
        self.drag(self.start)

    def drag(self, pixel: Array) -> None:
        xy = self.player.frame.points.xy
        strides = int(np.hypot(*(pixel - self.latest)) / (ERASER_RADIUS / 2)) + 1
        spots = np.linspace(self.latest, pixel, strides + 1)[1:]  # a fast mouse reports few
        gaps = np.min([distances(self.player, xy, spot) for spot in spots], axis=0)
        if len(rows := np.flatnonzero(gaps <= ERASER_RADIUS)):
            self.document.edit("Erase", lambda data: edits.remove_rows(data, rows), self)


class Lasso(Move):
    """Draws a loop round points, or drags those that it already holds."""

    explains = False

    def begin(self) -> None:
        self.handles = self.handle = None
        held = self.document.selection
        on_held = nearest(self.player, self.player.frame.points.xy[held], self.start, 2 * REACH) is not None
        self.grab(held if on_held else [])
        self.loop = [self.start]

    def drag(self, pixel: Array) -> None:
        super().drag(pixel) if len(self.rows) else self.loop.append(pixel)

    def drop(self) -> None:
        if not len(self.rows):
            loop, pixels = polygon(np.array(self.loop)), self.player.viewport.to_pixels(self.player.frame.points.xy)
            in_bounds = (pixels >= np.min(self.loop, axis=0)) & (pixels <= np.max(self.loop, axis=0))
            near, winding = np.flatnonzero(in_bounds.all(axis=1)).tolist(), Qt.FillRule.WindingFill
            self.document.select([row for row in near if loop.containsPoint(QPointF(*pixels[row]), winding)])

    def plain_click(self) -> None:
        row = nearest(self.player, self.player.frame.points.xy, self.start)
        self.document.select([] if row is None else [row])

    def paint(self, brush: Brush) -> None:
        accent = brush.theme.accent
        brush.use(accent, 1.5, dashed=True, fill=colour(accent, 0.08)).drawPolygon(polygon(np.array(self.loop)))


class Probe(Gesture):
    def begin(self) -> None:
        self.drag(self.start)

    def drag(self, pixel: Array) -> None:
        query = self.query_at(pixel)
        self.probe(self.snap(pixel)[0] if query is None else query)


class Pen(Gesture):
    def begin(self) -> None:
        self.drawn = np.empty((0, 2))
        self.extend(self.start[None] + [[0, 0], [0.5, 0.5]])

    def move(self, pixel: Array) -> None:
        self.extend(pixel)

    def extend(self, pixels: Array) -> None:
        others = [stroke for stroke in self.document.state.ink if stroke is not self.drawn]
        self.drawn = np.vstack([self.drawn, self.view.from_pixels(pixels)])
        self.document.amend("Pen stroke", self, ink=(*others, self.drawn))


class Guessing(Gesture):
    """Takes the place of the tool in hand while a question waits."""

    def begin(self) -> None:
        self.before = self.workspace.quiz.guess

    def click(self) -> None:
        self.drag(self.start)

    def drag(self, pixel: Array) -> None:
        self.workspace.quiz.point_at(self.start, pixel, self.before)


PLACING = (Point, Spray, Stroke, Anomaly, Probe)


@dataclass(frozen=True)
class Tool:
    title: str
    key: str
    icon: str
    help: str
    gesture: Callable[[Workspace, Player, Array], Gesture]
    radius: float = 0
    only_points_out: bool = False


TOOLS = {
    "point": Tool("Point", "P", "circle-medium", "Click to add a point. Drag a point to move it.", Point),
    "spray": Tool("Spray", "S", "spray", "Drag to spray points.", Spray, SPRAY_RADIUS),
    "stroke": Tool("Stroke", "T", "vector-polyline", "Drag to lay evenly spaced points in order.", Stroke),
    "anomaly": Tool(
        "Anomaly",
        "X",
        "alert-decagram-outline",
        "Click for a global or contextual anomaly. Drag for a collective one.",
        Anomaly,
    ),
    "erase": Tool("Erase", "E", "eraser", "Drag to erase points.", Erase, ERASER_RADIUS),
    "move": Tool("Move", "M", "cursor-move", "Drag a point, a centroid or the view.", Move),
    "lasso": Tool("Lasso", "L", "lasso", "Loop round points, then drag, relabel or delete them.", Lasso),
    "probe": Tool("Probe", "Q", "crosshairs-question", "Click anywhere to ask the model why. Esc removes it.", Probe),
    "pen": Tool("Pen", "D", "draw", "Draw notes over the canvas. W wipes them.", Pen, only_points_out=True),
    "spotlight": Tool(
        "Spotlight", "O", "spotlight-beam", "Dims all but the spot under the mouse.", Gesture, only_points_out=True
    ),
}
