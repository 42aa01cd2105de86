"""The course that comes with the playground: its chapters, and a picture of each lesson."""

from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from playground.scenes import library
from playground.scenes.bookmarks import Lesson
from playground.ui.canvas.picture import paint_plot
from playground.ui.paint.brush import Brush
from playground.ui.player.player import Player
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT, Theme
from playground.ui.widgets.basic import column, label, row, tip
from playground.ui.widgets.dialog import MARGINS, Button, Dialog
from playground.ui.widgets.properties import having
from playground.wording import count

THUMBNAIL = QSize(176, 110)
CARD = THUMBNAIL + QSize(12, 44)
HEADING_HEIGHT = 32
DRAWN_AT = 2.5  # times the thumbnail's size
NAME = Qt.ItemDataRole.UserRole  # a lesson's; a heading has none

# Kept from one opening to the next.
_pictures: dict[tuple[Theme, str], QImage] = {}


class Headings(QStyledItemDelegate):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent)
        self.theme = theme

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if index.data(NAME):
            super().paint(painter, option, index)
            return
        painter.save()
        brush, rect = Brush(painter, self.theme), QRectF(option.rect).adjusted(6, 4, -6, -2)
        brush.text(rect, index.data(), self.theme.accent, size=TEXT + 2, bold=True)
        brush.line((rect.left(), rect.bottom()), (rect.right(), rect.bottom()), self.theme.border)
        painter.restore()


class LessonList(QListWidget):
    """Cards that flow in rows. A heading is as wide as the list, so each chapter starts a row of its own."""

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        having(self, accessibleName="Lessons", viewMode=QListWidget.ViewMode.IconMode, iconSize=THUMBNAIL, spacing=3)
        having(self, resizeMode=QListWidget.ResizeMode.Adjust, movement=QListWidget.Movement.Static, wordWrap=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(Headings(self, theme))
        self.headings: list[QListWidgetItem] = []
        self.cards: dict[str, QListWidgetItem] = {}
        waiting = QPixmap(THUMBNAIL)
        waiting.fill(theme.window)
        for number, chapter in enumerate(library.chapters(), 1):
            self.headings.append(QListWidgetItem(f"{number}. {chapter.title}", self))
            self.headings[-1].setFlags(Qt.ItemFlag.NoItemFlags)
            for name in chapter.lessons:
                outline = library.outlines()[name]
                card = self.cards[name] = QListWidgetItem(QIcon(waiting), outline["title"], self)
                card.setData(NAME, name)
                card.setToolTip(tip(outline["summary"]))
                card.setSizeHint(CARD)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for heading in self.headings:
            heading.setSizeHint(QSize(self.viewport().width() - 4 * self.spacing(), HEADING_HEIGHT))
        super().resizeEvent(event)

    def distance(self, name: str) -> int:
        """From being in view, in pixels."""
        card = self.visualItemRect(self.cards[name])
        return max(0, -card.bottom(), card.top() - self.viewport().height())


class LessonBrowser(Dialog):
    """The worker draws the pictures, those in view first, while the list is already in use."""

    def __init__(self, window: QWidget, workspace: Workspace, chosen: Callable[[Lesson], object]) -> None:
        super().__init__(window, "Lessons", (1260, 640))
        self.theme, self.list = workspace.theme, LessonList(workspace.theme)
        self.contents = having(QListWidget(), accessibleName="Chapters", wordWrap=True, spacing=3)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.contents.addItems([heading.text() for heading in self.list.headings])
        self.contents.setFixedWidth(220)
        self.summary = label(wraps=True)
        self.buttons = self.button_box(Button.Open)
        shelves, footer = row(self.contents, (self.list, 1)), row((self.summary, 1), self.buttons)
        self.setLayout(column((shelves, 1), footer, margins=MARGINS))

        self.list.currentItemChanged.connect(self._describe)
        self.list.setCurrentRow(1)
        self.list.setFocus()
        self.contents.currentRowChanged.connect(self._turn_to)
        self.list.itemDoubleClicked.connect(lambda item: self.accept() if item.data(NAME) else None)
        self.accepted.connect(lambda: chosen(library.lesson(self.current)))

        self.waiting = [name for name in self.list.cards if (self.theme, name) not in _pictures]
        for name in self.list.cards.keys() - self.waiting:
            self._hang(name)
        if self.waiting:
            self.player = Player(workspace.worker, workspace.document.scene, self)
            self.player.fetcher.looks_ahead = False
            self.player.camera.resize(round(THUMBNAIL.width() * DRAWN_AT), round(THUMBNAIL.height() * DRAWN_AT))
            self._start_next()
            self.player.changed.connect(self._take_picture, Qt.ConnectionType.QueuedConnection)
            self.finished.connect(self.player.close)

    def _describe(self, item: QListWidgetItem | None) -> None:
        if not (item and item.data(NAME)):
            return
        self.current: str = item.data(NAME)
        outline = library.outlines()[self.current]
        self.summary.setText(f"{outline['summary']} ({count(len(outline['slides']), 'slide')})")
        self.contents.setCurrentRow([self.current in chapter.lessons for chapter in library.chapters()].index(True))

    def _turn_to(self, index: int) -> None:
        lessons = library.chapters()[index].lessons
        if self.current not in lessons:
            self.list.setCurrentItem(self.list.cards[lessons[0]])
            self.list.scrollToItem(self.list.headings[index], QListWidget.ScrollHint.PositionAtTop)

    def _start_next(self) -> None:
        if self.isVisible():
            self.waiting.sort(key=self.list.distance)
        cover = library.cover(self.waiting[0])
        self.player.show(cover.scene)
        self.player.timeline.go(cover.position)
        self.player.camera.look_at()

    def _take_picture(self) -> None:
        if not (self.waiting and self.player.up_to_date):
            return
        picture = QImage(THUMBNAIL * 2, QImage.Format.Format_RGB32)
        with QPainter(picture) as painter:
            brush = Brush(painter, self.theme)
            with brush.within(QRectF(picture.rect()), 2 / DRAWN_AT) as bounds:
                paint_plot(brush, self.player.frame, self.player.viewport, bare=True)
                brush.box(bounds, None, brush.theme.neutral, 0, 4)
        _pictures[self.theme, self.waiting[0]] = picture
        self._hang(self.waiting.pop(0))
        if self.waiting:
            self._start_next()

    def _hang(self, name: str) -> None:
        icon, picture = QIcon(), QPixmap.fromImage(_pictures[self.theme, name])
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or selecting would tint the classes' colours
            icon.addPixmap(picture, mode)
        self.list.cards[name].setIcon(icon)
