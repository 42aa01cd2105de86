"""The practice page's pictures: SVG, laid out for a phone."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QRectF, QSize

from playground.core.charts import Chart
from playground.core.charts.surfaces import Landscape
from playground.core.marks import Centres
from playground.data import edits
from playground.data.dataset import UNLABELLED
from playground.engine.frame import Frame, Viewport, plain_points, table_cells
from playground.engine.frames.framing import Framer
from playground.engine.timeline.run import Run
from playground.exercises.exercise import Exercise
from playground.exercises.pictures import network_among, plot_helps
from playground.exercises.withholding import without_verdicts
from playground.scenes.documents.solution import pictured_charts
from playground.textbook.arrays import Array
from playground.ui.canvas.picture import paint_plot
from playground.ui.charts.board import paint_charts
from playground.ui.export.stills import svg_drawing
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES

THEME = THEMES["light"]
WIDTH, HEIGHT = 400, 360
VIEWPORT = Viewport(width=WIDTH, height=HEIGHT)
COSTLY = Landscape  # its mesh takes as long as eight pictures

Picture = dict[str, Any]


def plot_of(exercise: Exercise) -> Picture | None:
    """The network, or the bare points with each one's place. Neither gives an answer away."""
    scene = exercise.scene
    if exercise.network:
        return _chart(exercise.network, None) | {"places": {}}
    if not plot_helps(scene):
        return None
    points, viewport = plain_points(scene), VIEWPORT.fitted(scene)
    pixels = viewport.to_pixels(points.xy).round(1)
    places = {scene.data.row_name(row): xy.tolist() for row, xy in enumerate(pixels) if np.isfinite(xy).all()}
    return _picture("The points", partial(paint_plot, frame=Frame(points), viewport=viewport)) | {"places": places}


class StepPictures:
    def __init__(self, exercise: Exercise, run: Run) -> None:
        self.exercise, self.run, self.framer = exercise, run, Framer(run)
        self.viewport = VIEWPORT.fitted(run.scene)
        first = run[0].story
        centres = [self.framer.projection.to_canvas(mark.at) for mark in first.marks if isinstance(mark, Centres)]
        if centres and not first.plane:  # a given centroid may lie beyond the points
            cells = table_cells(run.scene.data, np.vstack(centres))
            with_centres = edits.add_points(run.scene.data, cells, UNLABELLED)
            self.viewport = VIEWPORT.fitted(replace(run.scene, data=with_centres))

    def at(self, index: int) -> list[Picture]:
        """The one that tells most. The last step also has the chart that a worked solution would show."""
        if self.exercise.network:
            return [_chart(network_among(self.run[index].story.charts), None)]
        frame = self.framer.frame(index, self.viewport, draft=True)
        plotted, is_last = plot_helps(self.run.scene), index == self.exercise.last_step
        pictured = pictured_charts(self.run, self.run[index].story, frame) if is_last or not plotted else []
        charts = [_chart(chart, frame.colours) for chart in pictured if not isinstance(chart, COSTLY)]
        return [self._canvas(frame), *charts] if plotted or not charts else charts

    def _canvas(self, frame: Frame) -> Picture:
        unanswered = [question for question in self.exercise.questions if question.step > frame.index]
        frame = without_verdicts(frame, unanswered) if unanswered else replace(frame, notes=())
        return _picture("The canvas", partial(paint_plot, frame=frame, viewport=self.viewport))


def _chart(chart: Chart, colours: Array | None) -> Picture:
    return _picture(chart.title, partial(paint_charts, rect=QRectF(0, 0, WIDTH, HEIGHT), charts=[chart]), colours)


def _picture(title: str, paint: Callable[[Brush], object], colours: Array | None = None) -> Picture:
    svg = svg_drawing(lambda painter: paint(Brush(painter, THEME, colours)), QSize(WIDTH, HEIGHT))
    return {"title": title, "svg": svg.decode(), "width": WIDTH, "height": HEIGHT}
