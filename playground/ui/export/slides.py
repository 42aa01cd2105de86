"""Runs a slide's scenes to their end, and makes a shot of any step."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from playground.algorithms import find
from playground.core.charts.surfaces import Turn, as_turned
from playground.engine.frame import Frame, Viewport
from playground.engine.frames import comparing
from playground.engine.frames.layout import ChartChooser, charts_of
from playground.engine.frames.views import NO_VIEW, SCORES, compared, views_of
from playground.engine.timeline.run import LAST, Position
from playground.engine.timeline.training import Note
from playground.engine.worker.service import Service, typeset
from playground.scenes.bookmarks import Slide
from playground.ui.export.overlay import overlay_of
from playground.ui.paint.brush import Brush
from playground.ui.slide import SlideContent, in_pane, paint_slide, slide_layout, slide_scale
from playground.ui.theme import THEMES, Theme


def headless_application() -> QApplication:
    # Elsewhere there is always a display, and only the native platform finds the system's fonts.
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    app = QApplication.instance() or QApplication(["ml-playground", *platform])
    assert isinstance(app, QApplication)
    return app


@dataclass(frozen=True)
class ExportStyle:
    width: int = 1280
    height: int = 720
    theme: Theme = THEMES["light"]
    turns: Mapping[str, Turn] = field(default_factory=dict, hash=False)

    @property
    def scale(self) -> float:
        return slide_scale(self.width, self.height)

    def paint(self, painter: QPainter, shot: SlideContent) -> None:
        brush = Brush(painter, self.theme)
        with brush.within(QRectF(0, 0, self.width, self.height), self.scale) as bounds:
            paint_slide(brush, bounds, shot)

    def image(self, shot: SlideContent) -> QImage:
        image = QImage(self.width, self.height, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, shot)
        return image


class SlideMaker:
    """Private notes never get this far: a shot has no place for them."""

    def __init__(self, slide: Slide, look: ExportStyle) -> None:
        self.slide, self.bookmark, self.overlay = slide, slide.bookmark, overlay_of(slide.bookmark)
        self.turns, comparison = look.turns, self.bookmark.comparison
        self.scenes, self.active = comparison.scenes(self.bookmark.scene), comparison.place
        self.algorithm = find(self.bookmark.scene.algorithm)
        size, has_view = (look.width / look.scale, look.height / look.scale), self.bookmark.chart != NO_VIEW
        swapped = self.bookmark.layout.charts_are_main(self.bookmark.scene, self.bookmark.chart, len(self.scenes))
        self.layout = slide_layout(*size, len(self.scenes), has_view, slide.title, slide.text, swapped)
        self._chooser = ChartChooser()
        pane = self.layout.panes[0]
        width, height = max(round(pane.width()), 1), max(round(pane.height()), 1)
        saved = self.bookmark.viewport
        self.viewport = (
            saved.resized(width, height) if saved else Viewport(width=width, height=height).fitted(self.bookmark.scene)
        )
        self.services = [Service() for _ in self.scenes]
        self._stops = [service.complete(scene).stops for service, scene in zip(self.services, self.scenes, strict=True)]

    def total(self, grain: int) -> int:
        """The longest pane's steps."""
        if not self.bookmark.comparison.together and len(self.scenes) > 1:
            return 1
        return max((len(stops[min(grain, len(stops) - 1)]) for stops in self._stops if stops), default=1)

    def key_steps(self, most: int) -> list[Position]:
        """The bookmarked steps, if any. Else those of the finest grain that has few enough, thinned if none has."""
        if self.slide.stops:
            return list({self._number(stop): stop for stop in (self.bookmark.position, *self.slide.stops)}.values())
        grains = range(min(self.bookmark.position.grain, len(self.algorithm.grains) - 1), len(self.algorithm.grains))
        grain = next((grain for grain in grains if self.total(grain) <= most), grains[-1])
        if self.total(grain) < min(most, 6) and grain > grains[0]:
            grain -= 1  # a start and an end alone tell nothing
        total = self.total(grain)
        # Most happens early, so the first steps are all kept and the gaps grow.
        spread = np.geomspace(1, max(total - most + 1, 1), most) + np.arange(most) - 1 if total > most else range(total)
        return [Position(ordinal, grain) for ordinal in sorted({math.floor(each + 0.5) for each in spread})]

    def _number(self, position: Position) -> tuple[int, int]:
        return position.grain, min(position.ordinal + 1, self.total(position.grain))

    def shot(self, position: Position) -> SlideContent:
        comparison, (grain, number) = self.bookmark.comparison, self._number(position)
        counter = f"Step {number:,} of {self.total(grain):,} · by {self.algorithm.grains[grain]}"
        if len(self.scenes) > 1 and not comparison.together:
            position, counter, number = Position(LAST, grain), "Each at its last step", LAST
        frames = [service.show(None, position, self.viewport, self.bookmark.probe).frame for service in self.services]
        frame, service, bookmark = frames[self.active], self.services[self.active], self.bookmark
        scores = service.scores(frame.index) if SCORES in (bookmark.chart, *bookmark.layout.also) else None
        curves = [each.curves(grain) for each in self.services]
        views = compared(
            views_of(frame, bookmark.scene, curves[self.active], number, scores), frames, curves, self.active
        )
        titles = self._chooser.choose(views, bookmark.scene, bookmark.chart, bookmark.layout, self.layout.fits_two)
        charts = charts_of(views, titles)
        working = bookmark.chart != NO_VIEW and not charts
        return SlideContent(
            self.layout,
            self._with_overlays(frames),
            self.viewport,
            self.active,
            comparing.pane_titles(self.scenes) if len(frames) > 1 else (),
            [as_turned(chart, self.turns) for chart in charts],
            list(map(typeset, frame.formula)) if working else None,
            counter,
            self.slide.title,
            self.slide.text,
        )

    def _with_overlays(self, frames: list[Frame]) -> list[Frame]:
        """A file has nothing to click, so the notes lose their offers."""
        if len(frames) > 1:
            frames = [
                in_pane(each, frames[self.active], self.viewport, self.bookmark.comparison.shaded) for each in frames
            ]
        notes = [tuple(Note(note.text) for note in each.notes if not note.invitation) for each in frames]
        return [
            replace(each, marks=(*each.marks, *self.overlay), notes=kept)
            for each, kept in zip(frames, notes, strict=True)
        ]
