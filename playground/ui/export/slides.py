"""Runs a slide's scenes to their end, and makes a shot of any step."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from playground.algorithms import find
from playground.core.charts.surfaces import Turn, as_turned
from playground.core.marks import Mark
from playground.engine.frame import Frame, Viewport
from playground.engine.frames.layout import ChartChooser
from playground.engine.frames.views import CODE, SCORES
from playground.engine.timeline.run import LAST, Position
from playground.engine.timeline.thinning import thinned
from playground.engine.worker.maths import draw
from playground.engine.worker.service import Service, typeset
from playground.scenes.bookmarks import Ghost, Slide
from playground.ui.paint.brush import Brush
from playground.ui.paint.differences import ghost_of
from playground.ui.paint.text_slides import paint_text_slide
from playground.ui.slide import SlideContent, assemble_slide, paint_slide, slide_layout, slide_scale, step_counter
from playground.ui.snapshot import Snapshot, overlay_marks
from playground.ui.theme import THEMES, Theme

Shot = SlideContent | Slide  # a step of a scene, or a slide that has no scene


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

    def paint(self, painter: QPainter, shot: Shot) -> None:
        brush = Brush(painter, self.theme)
        with brush.within(QRectF(0, 0, self.width, self.height), self.scale) as bounds:
            if isinstance(shot, Slide):
                paint_text_slide(brush, bounds, shot, draw)
            else:
                paint_slide(brush, bounds, shot)

    def image(self, shot: Shot) -> QImage:
        image = QImage(self.width, self.height, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            self.paint(painter, shot)
        return image


class SlideMaker:
    def __init__(self, slide: Slide, look: ExportStyle) -> None:
        self.slide = slide
        self.bookmark = bookmark = slide.bookmark
        self.overlay = overlay_marks(_traced(bookmark.ghost) if bookmark.ghost else (), bookmark.ink)
        self.turns = look.turns
        self.scenes = bookmark.comparison.scenes(bookmark.scene)
        self.algorithm = find(bookmark.scene.algorithm)
        self.layout = slide_layout(look.width / look.scale, look.height / look.scale, slide, draw)
        self._chooser = ChartChooser()
        pane = self.layout.panes[0]
        width, height = max(round(pane.width()), 1), max(round(pane.height()), 1)
        if bookmark.viewport:
            self.viewport = bookmark.viewport.resized(width, height).suiting(bookmark.scene)
        else:
            self.viewport = Viewport(width=width, height=height).fitted(bookmark.scene)
        self.services = [Service() for _ in self.scenes]
        self._stops = [service.complete(scene).stops for service, scene in zip(self.services, self.scenes, strict=True)]

    def total(self, grain: int) -> int:
        """The longest pane's steps."""
        if not self.bookmark.comparison.together and len(self.scenes) > 1:
            return 1
        return max((len(stops[min(grain, len(stops) - 1)]) for stops in self._stops if stops), default=1)

    def clicker_stops(self) -> list[Position]:
        """What a class sees: where the scene opens, and then its later bookmarks, or else every later step."""
        start = self.slide.start
        if not self.slide.stops:
            later = range(start.ordinal + 1, self.total(start.grain))
            return [start, *(Position(ordinal, start.grain) for ordinal in later)]
        by_rank = {self._rank(stop): stop for stop in (*reversed(self.slide.stops), start)}
        return [by_rank[rank] for rank in sorted(by_rank) if rank >= self._rank(start)]

    def _rank(self, position: Position) -> int:
        """As on the timeline: the index of the main pane's step."""
        by_grain = self._stops[self.bookmark.comparison.place]
        stops = by_grain[min(position.grain, len(by_grain) - 1)] if by_grain else ()
        return int(stops[min(position.ordinal, len(stops) - 1)]) if len(stops) else 0

    def key_steps(self, most: int) -> list[Position]:
        """The bookmarked steps, if any. Else those of the finest grain that has few enough, thinned if none has."""
        if self.slide.stops:
            return self.clicker_stops()
        grains = range(min(self.bookmark.position.grain, len(self.algorithm.grains) - 1), len(self.algorithm.grains))
        grain = next((grain for grain in grains if self.total(grain) <= most), grains[-1])
        if self.total(grain) < min(most, 6) and grain > grains[0]:
            grain -= 1  # a start and an end alone tell nothing
        return thinned([Position(ordinal, grain) for ordinal in range(self.total(grain))], most)

    def shot(self, position: Position) -> SlideContent:
        bookmark, comparison = self.bookmark, self.bookmark.comparison
        grain, number = position.grain, min(position.ordinal + 1, self.total(position.grain))
        counter = step_counter(number, self.total(grain), self.algorithm.step_size(grain))
        if len(self.scenes) > 1 and not comparison.together:
            position, counter, number = Position(LAST, grain), "Each at its last step", LAST
        frames = [service.show(None, position, self.viewport, bookmark.probe).frame for service in self.services]
        main = comparison.place
        wants_scores = SCORES in (bookmark.chart, *bookmark.layout.also)
        scores = self.services[main].scores(frames[main].index) if wants_scores else None
        curves = [service.curves(grain) for service in self.services]
        code = self.services[main].code(frames[main].index, grain, math.inf) if bookmark.chart == CODE else None
        snapshot = Snapshot(
            comparison, self.scenes, frames, curves, self.viewport, number, scores, self.overlay, code=code
        )
        content = assemble_slide(self.slide, self.layout, snapshot, self._chooser, counter, typeset)
        return replace(
            content,
            frames=[_without_offers(snapshot.with_overlays(frame, pane == main)) for pane, frame in enumerate(frames)],
            charts=[as_turned(chart, self.turns) for chart in content.charts],
        )


def _without_offers(frame: Frame) -> Frame:
    """A file has nothing to click."""
    return replace(frame, notes=tuple(replace(note, offer=None) for note in frame.notes if not note.invitation))


def _traced(ghost: Ghost) -> tuple[Mark, ...]:
    service = Service()
    shown = service.show(ghost.scene.refreshed(), ghost.position, ghost.viewport, ghost.probe)
    while not shown.reached:
        shown = service.show(None, ghost.position, ghost.viewport, ghost.probe)
    return ghost_of(shown.frame)
