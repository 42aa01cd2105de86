"""A card over the canvas for typing a message, which the step on screen classifies word by word."""

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from playground.engine.timeline.verdicts import Verdict, reads_messages
from playground.engine.worker.requests import ClassifyMessage
from playground.ui.canvas.widget import Canvas
from playground.ui.charts.balance import balance_height
from playground.ui.charts.board import paint_charts
from playground.ui.errors import painting
from playground.ui.paint.brush import Brush, colour, paragraph_height, wrapped
from playground.ui.state.workspace import Workspace
from playground.ui.theme import FIGURE, TEXT
from playground.wording import listing

WIDTH, FIELD, PAD, HEADLINE = 290, 26, 6, 26
ABOVE, BELOW = 52, 48  # two lines of the canvas's legend, and its ticks and notes
LONGEST = 2_000
_LEAVING = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)


class Message(QObject):
    """What is typed, and the latest verdict on it. The window and the presenter share one."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.player, self.text = workspace.player, ""
        self.verdict: Verdict | None = None
        self.player.changed.connect(self._ask)

    def type(self, text: str) -> None:
        self.text = text
        self._ask()

    def _ask(self) -> None:
        player = self.player
        if self.text.strip() and not player.frame.problem and reads_messages(player.scene):
            player.fetcher.ask(ClassifyMessage(player.timeline.position, self.text), self._answered)
        else:
            self.verdict = None
        self.changed.emit()

    def _answered(self, verdict: Verdict) -> None:
        self.verdict = verdict if self.text.strip() else None
        self.changed.emit()


class Field(QLineEdit):
    """Enter and Esc hand the keys back to the canvas. A clicker's page keys are never taken from it."""

    left = Signal()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _LEAVING:
            if event.type() == QEvent.Type.KeyPress:
                self.left.emit()
            event.accept()
            return True
        return super().event(event)


class MessageCard(QWidget):
    """It keeps to the canvas's top right corner, and shows itself for a classifier of word counts."""

    def __init__(self, workspace: Workspace, canvas: Canvas, parent: QWidget) -> None:
        super().__init__(parent)
        self.workspace, self.canvas = workspace, canvas
        self.message = workspace.findChild(Message) or Message(workspace)
        self.field = Field(
            self, placeholderText="Type a message to classify", maxLength=LONGEST, clearButtonEnabled=True
        )
        self.field.setAccessibleName("Message to classify")
        self.field.setToolTip("The step on screen classifies it as you type. Enter gives the keys back.")
        self.field.textEdited.connect(self.message.type)
        self.field.left.connect(canvas.setFocus)
        self._scale = 0.0
        self.message.changed.connect(self.refresh)
        workspace.theme_changed.connect(self.update)
        workspace.panes.rearranged.connect(self.refresh)
        canvas.installEventFilter(self)
        self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show):
            self.refresh()
        return False

    def refresh(self) -> None:
        player, verdict = self.workspace.player, self.message.verdict
        self.setVisible(reads_messages(player.scene))
        if self.isHidden():
            return
        if self.field.text() != self.message.text:
            self.field.setText(self.message.text)
        scale, area = self.canvas.magnification, self.canvas.geometry()
        if scale != self._scale:
            self._scale = scale
            self.field.setStyleSheet(f"QLineEdit {{ font-size: {round(TEXT * scale)}px }}")
        width, height = min(WIDTH, area.width() / scale - 4 * PAD), FIELD + 2.0 * PAD
        if verdict:
            bars = balance_height(len(verdict.parts.labels)) if verdict.parts else 0
            height += HEADLINE + bars + paragraph_height(self._unknown(verdict, width))
        height = max(min(height, area.height() / scale - ABOVE - BELOW), FIELD + 2 * PAD)
        corner = QPointF(area.right() - (width + PAD) * scale, area.top() + ABOVE * scale)
        self.setGeometry(QRectF(corner.x(), corner.y(), width * scale, height * scale).toRect())
        self.field.setGeometry(*(round(part * scale) for part in (PAD, PAD, width - 2 * PAD, FIELD)))
        self.field.setAccessibleDescription(verdict.text if verdict else "")
        self.raise_()
        self.update()

    def _unknown(self, verdict: Verdict, width: float) -> list[str]:
        text = f"Unknown, so ignored: {listing(verdict.unknown, most=8)}"
        return wrapped(text, width - 2 * PAD)[:3] if verdict.unknown else []

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._scale != self.canvas.magnification:
            self.refresh()
        theme, verdict, scale = self.workspace.theme, self.message.verdict, self._scale
        with painting(self) as painter:
            painter.scale(scale, scale)
            brush, card = Brush(painter, theme), QRectF(0.5, 0.5, self.width() / scale - 1, self.height() / scale - 1)
            brush.box(card, colour(theme.card, 0.96), theme.neutral)
            if verdict is None:
                return
            body = card.adjusted(PAD, PAD + FIELD, -PAD, -PAD + 2)
            headline = QRectF(body.left() + 4, body.top(), body.width() - 4, HEADLINE)
            if verdict.group is None:
                brush.text(headline, verdict.text, theme.muted)
                return
            brush.text(headline, verdict.text, theme.group(verdict.group), FIGURE, bold=True)
            unknown = self._unknown(verdict, card.width() + 1)
            bars = body.adjusted(0, HEADLINE, 0, -paragraph_height(unknown))
            if verdict.parts and bars.height() >= balance_height(1):
                paint_charts(brush, bars, [verdict.parts])
            brush.paragraph(bars.bottomLeft(), unknown, body.width(), theme.muted)
