"""What the widgets of one window share: the document, its player, the tool in hand and the theme."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from playground.core.charts.surfaces import Turn
from playground.data import edits
from playground.data.column import MAX_CLASSES
from playground.engine.frame import Frame
from playground.engine.frames.layout import Layout
from playground.engine.frames.views import CODE, NO_VIEW, WORKING
from playground.engine.scene import Scene
from playground.errors import InputError
from playground.scenes.bookmarks import Bookmark, Lesson
from playground.scenes.recovery import Recovery
from playground.ui.player.player import Player
from playground.ui.settings import open_settings
from playground.ui.snapshot import Snapshot
from playground.ui.state.clock import Motion
from playground.ui.state.comparison import ComparisonPanes
from playground.ui.state.document import NO_SCENE, Document, needs_refit, views_after
from playground.ui.state.overlay import Overlay
from playground.ui.state.quiz import Quiz
from playground.ui.state.snapping import Snapping
from playground.ui.state.state import File, OpenLesson, Origin, Slot, State
from playground.ui.state.typesetter import Typesetter
from playground.ui.theme import Theme, chosen_theme
from playground.ui.worker.catalogue import Catalogue
from playground.ui.worker.client import WorkerClient


class Workspace(QObject):
    tool_changed = Signal()  # or the class in hand
    theme_changed = Signal()
    chart_changed = Signal()
    frames_changed = Signal()  # any pane's frame, or anything that is laid over it
    said = Signal(str)
    looked_up = Signal(object)  # a term of the glossary
    highlighted = Signal(object)  # a mark to light on the canvas, or None

    def __init__(
        self, scene: Scene, worker: WorkerClient, parent: QObject | None = None, quiz: type[Quiz] = Quiz
    ) -> None:
        super().__init__(parent)
        self.worker, self.catalogue = worker, Catalogue(worker, self)
        worker.setParent(worker.parent() or self)
        self.settings = open_settings(self)
        self.document = Document(scene, lambda: replace(self.bookmark(), viewport=self.player.camera.chosen_view), self)
        self.player = Player(self.worker, scene, self)
        self.panes = ComparisonPanes(self.document, self.player, worker)
        self.typesetter = Typesetter(self.document, worker, self)
        self.quiz = quiz(self.player)
        self.snapping = Snapping(self.document)
        self.motion = Motion(self.panes, self.settings, self)
        self.tool, self.label, self.value = "point", 0, 0.0
        self.chart, self.layout = "", Layout()  # as in a bookmark
        self._before_code = ""  # the chart that closing the Code view brings back
        self.curve = ""  # the figure that is plotted over the run; empty is the first
        self.turns: dict[str, Turn] = {}  # by title: the angle of a chart in three dimensions, or its dragged point
        self.theme_name = str(self.settings.value("theme", "system"))
        self.theme: Theme = chosen_theme(self.theme_name)
        self.document.changed.connect(self._follow)
        self.chart_changed.connect(lambda: self.player.details.want_code(self.chart == CODE))
        self.overlay = Overlay(self.document, self.player, worker)  # after the panes, which must follow a change first
        self.overlay.said.connect(self.said)
        self.overlay.changed.connect(self.frames_changed)
        self.document.refused.connect(self.said)
        self.quiz.said.connect(self.said)
        self.quiz.changed.connect(self.frames_changed)
        self.panes.changed.connect(self.frames_changed)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._retheme)

    @contextmanager
    def saying_refusals(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.said.emit(str(error))

    def close(self) -> None:
        self.document.history.blockSignals(True)  # it announces its own destruction
        self.motion.skip()
        self.overlay.close()
        for player in self.panes.players:
            player.close()
        self.worker.close()

    def choose_theme(self, name: str) -> None:
        self.theme_name = name
        self.settings.setValue("theme", name)
        self._retheme()

    def _retheme(self) -> None:
        self.theme = chosen_theme(self.theme_name)
        self.theme_changed.emit()

    def choose_chart(self, title: str) -> None:
        self._before_code = self.chart if self.chart != CODE else ""
        self.chart = title
        self.chart_changed.emit()

    def choose_layout(self, layout: Layout, chart: str) -> None:
        changed, self.layout = layout != self.layout, layout
        self.choose_chart(chart)
        if changed:
            self.document.keep_layout(layout, chart)

    def choose_curve(self, title: str) -> None:
        self.curve = title
        self.chart_changed.emit()

    @property
    def swapped(self) -> bool:
        """Whether the charts have the large place, and the canvas the small one."""
        return self.layout.charts_are_main(self.document.scene, self.chart, len(self.panes.players))

    def toggle_code(self) -> None:
        self.choose_chart(self._before_code if self.chart == CODE else CODE)

    def swap(self) -> None:
        self.choose_layout(replace(self.layout, swapped=not self.swapped), "" if self.chart == NO_VIEW else self.chart)

    def snapshot(self) -> Snapshot:
        main, players = self.player, self.panes.players
        return Snapshot(
            # While the panes are catching up with the document, its place may be one that has no player yet.
            replace(self.panes.comparison, place=players.index(main)),
            [player.scene for player in players],
            [player.frame for player in players],
            [player.fetcher.curves for player in players],
            main.viewport,
            main.timeline.number,
            main.details.scores,
            self.overlay.marks(),
            self.curve,
            main.details.code,
        )

    def next_chart(self) -> None:
        titles = ["", WORKING, CODE, *sorted(self.snapshot().views()), NO_VIEW]
        self.choose_chart(titles[(titles.index(self.chart) + 1) % len(titles) if self.chart in titles else 0])

    def with_overlays(self, player: Player, frame: Frame) -> Frame:
        """A pane's frame with all that is laid over it."""
        is_main = player is self.player
        return self.snapshot().with_overlays(self.quiz.with_question(frame) if is_main else frame, is_main)

    def rerun(self) -> None:
        """After a plug-in has changed."""
        self.document.adopt(self.document.state)
        for player in self.panes.players:
            player.rerun()

    def choose_tool(self, tool: str) -> None:
        self.tool = tool
        if tool != "lasso":
            self.document.select([])
        self.tool_changed.emit()

    def choose_label(self, label: int) -> None:
        """Also relabels what the lasso holds. The class after the last is a new one."""
        rows = self.document.selection
        relabels = self.tool == "lasso" and len(rows)
        if self.quiz.name_class(label) or (not relabels and self.answer(label)):
            self.tool_changed.emit()
            return
        self.label = label = min(label, max(len(self.document.data.classes), 2), MAX_CLASSES - 1)
        if relabels:
            self.document.edit("Relabel", lambda data: edits.relabel_rows(data, rows, label))
        elif self.tool not in ("point", "spray", "stroke", "lasso"):
            self.tool = "point"
        self.tool_changed.emit()

    def answer(self, label: int) -> bool:
        """Whether the run was waiting for a class. Later answers go: they were to questions that this one changes."""
        frame, scene = self.player.frame, self.document.scene
        if frame.prompt is None or not hasattr(scene.settings(), parameter := frame.prompt.parameter):
            return False
        if not self.player.up_to_date:  # the question on screen is not the one that would get the answer
            return True
        if not 0 <= label <= min(len(scene.data.classes), MAX_CLASSES - 1):
            self.said.emit("Answer with one of the classes: pick it, press its number, or click a point that has it.")
            return True
        answers, answer = getattr(scene.settings(), parameter), (frame.moment, scene.data.ids[frame.prompt.row], label)
        if answer in answers:  # nothing changes, so the later answers still stand
            self.player.timeline.step(1)
            return True
        is_new = label == len(scene.data.classes)
        data = edits.relabel_rows(scene.data, np.empty(0, int), label) if is_new else scene.data
        earlier = [row for row in answers if row[0] < frame.moment]
        self.document.change("Answer", data=data, parameters={**scene.parameters, parameter: [*earlier, answer]})
        self.player.playback.pause()
        self.player.timeline.last()
        return True

    @property
    def paints_values(self) -> bool:
        """Whether a new point takes the `value` in hand rather than a class: its target is a quantity on no axis."""
        data, quantity = self.document.data, self.document.scene.quantity
        if data.target is None or data.target in data.axes or data.column(data.target).kind != "numeric":
            return False
        return quantity is not None or data.class_column is None

    def delete_selection(self) -> None:
        if len(rows := self.document.selection):
            self.document.edit("Delete points", lambda data: edits.remove_rows(data, rows))

    def bookmark(self) -> Bookmark:
        """A view that is simply fitted to the points is left out, so that it fits any other place too."""
        player = self.player
        viewport = None if player.camera.fits_its_points else player.viewport
        view = Bookmark(
            self.document.scene, player.timeline.position, viewport, player.camera.probe, self.chart, layout=self.layout
        )
        return self.document.state.bookmark(view)

    def open(self, label: str, bookmark: Bookmark) -> None:
        """In place of the scene on screen, which may be a lesson's."""
        state, origin = self.document.state, Origin(bookmark.scene.data.columns)
        if not state.has_scene:
            self.said.emit(NO_SCENE)
            return
        lesson = state.lesson and state.lesson.changed(bookmark, origin, self.document.presenting)
        self.show(label, State.showing(bookmark, origin, state.file if lesson else File(), lesson), bookmark)

    def open_document(self, label: str, work: Recovery) -> None:
        """In place of the whole document."""

        def origin(bookmark: Bookmark) -> Origin:
            return Origin(() if work.modified else bookmark.scene.data.columns, work.tables)

        file, content = File(work.file, work.digest), work.content
        if isinstance(content, Lesson):
            slots = [Slot(origin(slide.bookmark)) for slide in content.slides]
            scenes = {index for index, slide in enumerate(content.slides) if slide.has_scene}
            for index in work.temporary.keys() & scenes:
                source = Origin((), work.tables) if index in work.other_data else slots[index].origin
                slots[index] = replace(slots[index], temporary=(work.temporary[index], source))
            lesson = OpenLesson(content, min(work.index, len(slots) - 1), tuple(slots))
            state, bookmark = State.showing(*lesson.shown, file, lesson), lesson.shown[0]
        else:
            state, bookmark = State.showing(content, origin(content), file), content
        file.saved = None if work.modified else state
        file.written = state if work.file else None
        self.show(label, state, bookmark)

    def show(self, label: str, state: State, view: Bookmark) -> None:
        with self.worker.gathering():
            self.document.apply(label, lambda: state)
        self.player.playback.pause()
        self.player.timeline.go(view.start)
        self.layout = view.layout
        self.choose_chart(view.chart)
        self.player.camera.look_at(view.viewport)
        self.player.camera.place_probe(view.probe)

    def _follow(self, before: State) -> None:
        state, scene = self.document.state, self.document.scene
        view, refit = views_after(self.bookmark(), before, state), needs_refit(before, state)
        if (now := state.lesson) and (was := before.lesson) and now.slide.bookmark.layout != was.slide.bookmark.layout:
            view = now.slide.bookmark
        rearranged = (self.chart, self.layout) != (view.chart, view.layout)
        self.chart, self.layout = view.chart, view.layout
        if scene is not before.scene:
            self.player.show(scene, refit)
        elif refit:
            self.player.camera.place_probe(None)
            self.player.camera.look_at()
            self.frames_changed.emit()
        self.panes.follow()
        if rearranged or scene.algorithm != before.scene.algorithm:
            self.chart_changed.emit()
        if self.label > max(len(scene.data.classes), 2):
            self.label = 0
            self.tool_changed.emit()
