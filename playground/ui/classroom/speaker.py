"""What the lecturer's own screen shows while presenting: the canvas in small, what comes next, and the notes."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QPlainTextEdit

from playground.engine.frame import Frame
from playground.engine.worker.answers import Shown
from playground.engine.worker.requests import ShowFrame
from playground.scenes.bookmarks import Slide
from playground.ui.canvas.picture import paint_plot
from playground.ui.canvas.widget import Canvas
from playground.ui.classroom.lesson_controller import LessonController
from playground.ui.classroom.slide_widgets import SlidePreview, paint_preview
from playground.ui.paint.brush import Brush
from playground.ui.paint.step_text import paint_caption
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import Painted, column, label, row
from playground.ui.widgets.properties import having

CAPTION_ROOM = 52
LEAST_HEIGHT = 28  # of the picture and of the notes, so that the smallest window holds them under a lesson's text


class SpeakerView(QFrame):
    def __init__(self, workspace: Workspace, course: LessonController) -> None:
        super().__init__()
        self.workspace, self.course, self.player = workspace, course, workspace.player
        self.next_frame: Frame | None = None
        self.next_slide: Slide | None = None  # if the next click turns to another
        self.next_text = ""
        self._turns = False
        self.preview = SlidePreview(workspace)
        self.now = Canvas(workspace, self.player, mirrors=True)
        self.next = Painted(workspace, "The next frame", self._paint_next)
        self.notes = having(QPlainTextEdit(readOnly=True), accessibleName="Private notes", objectName="notes")
        self.notes.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # or it would take the clicker's keys
        self.notes.setPlaceholderText("A lesson's private notes appear here.")
        for part in (self.now, self.notes):
            part.setMinimumHeight(LEAST_HEIGHT)
        pictures = row(
            (column(label("On the projector", "heading"), (self.now, 1), (self.preview, 1), CAPTION_ROOM), 1),
            (column(label("Next", "heading"), (self.next, 1)), 1),
        )
        self.setLayout(column((pictures, 3), label("Notes", "heading"), (self.notes, 2), margins=(8, 6, 8, 6)))
        self.player.changed.connect(self.refresh)
        workspace.document.changed.connect(self.refresh)
        workspace.typesetter.changed.connect(self.next.update)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        lesson, player, stop = self.course.current, self.player, self.course.next_stop()
        if self.notes.toPlainText() != (notes := lesson.slide.notes if lesson else ""):
            self.notes.setPlainText(notes)
        has_scene = self.workspace.document.state.has_scene
        self.now.setVisible(has_scene)
        self.preview.setVisible(not has_scene)
        self._turns = stop is None and (not has_scene or player.timeline.at_end or bool(lesson and lesson.slide.stops))
        if self._turns:
            following = lesson.lesson.slides[lesson.index + 1 :] if lesson else ()
            self.next_frame, self.next_slide = None, next(iter(following), None)
            self.next_text = f"Next slide: {following[0].title}" if following else "The end."
            self.next.update()
        else:
            request = ShowFrame(None, stop or player.timeline.after(1), player.viewport, player.camera.probe)
            player.fetcher.ask(request, self._arrived)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _arrived(self, shown: Shown) -> None:
        if not self._turns:
            self.next_frame, self.next_slide, self.next_text = shown.frame, None, shown.frame.caption
            self.next.update()

    def _paint_next(self, brush: Brush, rect: QRectF) -> None:
        viewport, height = self.player.viewport, 0.0
        if self.next_frame:
            scale = min(rect.width() / viewport.width, max(rect.height() - CAPTION_ROOM, 1) / viewport.height)
            with brush.within(QRectF(0, 0, viewport.width * scale, height := viewport.height * scale), scale):
                paint_plot(brush, self.next_frame, viewport)
        elif self.next_slide and not self.next_slide.has_scene:
            height = max(rect.height() - CAPTION_ROOM, 1)
            paint_preview(brush, QRectF(0, 0, rect.width(), height), self.next_slide, self.workspace)
        paint_caption(brush, QRectF(0, height, rect.width(), CAPTION_ROOM), self.next_text, TEXT)
