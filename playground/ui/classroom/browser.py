"""The lessons that come with the playground, each with a picture."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QWidget

from playground.engine.run import LAST, Position
from playground.scenes import library
from playground.scenes.bookmarks import Lesson
from playground.ui.paint.brush import Brush
from playground.ui.paint.plot import paint_plot
from playground.ui.panels.widgets import column, label, row, tip
from playground.ui.player import Player
from playground.ui.properties import having
from playground.ui.workspace import Workspace
from playground.wording import count

THUMBNAIL = QSize(192, 120)
DRAWN_AT = 2.5  # times the thumbnail's size


class LessonBrowser(QDialog):
    """The worker draws the pictures, one after another, while the list is already in use."""

    def __init__(self, window: QWidget, workspace: Workspace, chosen: Callable[[Lesson], object]) -> None:
        super().__init__(window)
        self.setWindowTitle("Lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.workspace, self.names, self.drawn = workspace, list(library.outlines()), 0
        self.list = having(QListWidget(), accessibleName="Lessons", viewMode=QListWidget.ViewMode.IconMode)
        having(self.list, iconSize=THUMBNAIL, gridSize=THUMBNAIL + QSize(18, 46), wordWrap=True, uniformItemSizes=True)
        having(self.list, resizeMode=QListWidget.ResizeMode.Adjust, movement=QListWidget.Movement.Static)
        waiting = QPixmap(THUMBNAIL)
        waiting.fill(workspace.theme.window)
        for outline in library.outlines().values():
            item = QListWidgetItem(QIcon(waiting), outline["title"], self.list)
            item.setToolTip(tip(outline["summary"]))
            item.setSizeHint(THUMBNAIL + QSize(12, 42))
        self.summary = label(wraps=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Open | QDialogButtonBox.StandardButton.Cancel)
        self.setLayout(column((self.list, 1), row((self.summary, 1), self.buttons), margins=(12, 12, 12, 12)))
        self.resize(900, 600)

        self.list.currentRowChanged.connect(self._describe)
        self.list.setCurrentRow(0)
        self.list.itemDoubleClicked.connect(self.accept)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: chosen(library.lesson(self.names[self.list.currentRow()])))
        self.player = Player(workspace.link, workspace.document.scene, self)
        self.player.looks_ahead = False
        self.player.resize(round(THUMBNAIL.width() * DRAWN_AT), round(THUMBNAIL.height() * DRAWN_AT))
        self._start_next()
        self.player.changed.connect(self._take_picture, Qt.ConnectionType.QueuedConnection)
        self.finished.connect(self.player.close)

    def _describe(self, index: int) -> None:
        outline = library.outlines()[self.names[index]]
        self.summary.setText(f"{outline['summary']} ({count(len(outline['slides']), 'scene')})")

    def _start_next(self) -> None:
        self.player.show(library.lesson(self.names[self.drawn]).slides[-1].bookmark.scene)
        self.player.go(Position(LAST))
        self.player.look_at()

    def _take_picture(self) -> None:
        if not self.player.up_to_date or self.drawn == len(self.names):
            return
        picture, viewport = QPixmap(THUMBNAIL * 2), self.player.viewport
        with QPainter(picture) as painter:
            brush = Brush(painter, self.workspace.theme)
            with brush.within(QRectF(picture.rect()), 2 / DRAWN_AT) as bounds:
                paint_plot(brush, self.player.frame, viewport, bare=True)
                brush.box(bounds, None, brush.theme.neutral, 0, 4)
        self.list.item(self.drawn).setIcon(QIcon(picture))
        self.drawn += 1
        if self.drawn < len(self.names):
            self._start_next()
