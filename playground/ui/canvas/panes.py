"""One canvas, or a comparison's two to four under their titles."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from playground.ui.canvas.message import MessageCard
from playground.ui.canvas.pad import Pad
from playground.ui.canvas.titles import TitledPanes
from playground.ui.canvas.widget import Canvas
from playground.ui.errors import painting
from playground.ui.paint.brush import CENTRE, Brush
from playground.ui.paint.panes import PANE_TITLE, paint_shared_legend
from playground.ui.state.workspace import Workspace


class PaneGrid(QWidget):
    """Clicking a title chooses the pane that the controls belong to, and its ✕ removes the pane."""

    def __init__(self, workspace: Workspace, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.workspace, self.comparison_panes, self.scale = workspace, workspace.panes, 1.0
        self.canvas = Canvas(workspace, workspace.player, self)
        self.canvases = {workspace.player: self.canvas}
        self.pad = Pad(workspace, self)
        self.message = MessageCard(workspace, self.canvas, self)
        self.mirrors = False  # while other panes, on the projector, set the viewport's size
        self.setMinimumSize(200, 140)
        self.comparison_panes.rearranged.connect(self.arrange)
        workspace.frames_changed.connect(self.update)
        self.arrange()

    def arrange(self) -> None:
        players, scale = self.comparison_panes.players, self.scale
        for player in self.canvases.keys() - set(players):
            closed = self.canvases.pop(player)
            closed.hide()
            closed.deleteLater()
        self._body = QRectF(0, 0, self.width() / scale, self.height() / scale)
        self._titled = TitledPanes(self._body, [player.scene for player in players], button=PANE_TITLE)
        for player, rect in zip(players, self._titled.rects, strict=True):
            if player not in self.canvases:
                self.canvases[player] = Canvas(self.workspace, player, self)
                self.canvases[player].show()
            canvas = self.canvases[player]
            canvas.setGeometry(*(round(scale * part) for part in (rect.x(), rect.y(), rect.width(), rect.height())))
            canvas.mirrors = self.mirrors
            canvas.magnify(scale)
        self.pad.place(scale)
        self.canvas.claim_viewport()  # last, since whoever hears of it may arrange the panes anew
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.arrange()

    def _crosses(self) -> list[QRectF]:
        return [QRectF(rect.right() - PANE_TITLE, rect.top(), PANE_TITLE, PANE_TITLE) for rect in self._titled.headed]

    def paintEvent(self, event: QPaintEvent) -> None:
        if len(self.canvases) == 1:
            return
        with painting(self) as painter:
            painter.scale(self.scale, self.scale)
            brush, place = Brush(painter, self.workspace.theme), self.comparison_panes.comparison.place
            brush.box(self._titled.headed[place].adjusted(0, 1, 0, 0), brush.theme.accent_wash, radius=4)
            self._titled.paint(brush, place)
            paint_shared_legend(brush, self._body, [canvas.shown_frame() for canvas in self.canvases.values()])
            for cross in self._crosses():
                brush.text(cross, "✕", brush.theme.muted, align=CENTRE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = event.position() / self.scale
        for index, (rect, cross) in enumerate(zip(self._titled.headed, self._crosses(), strict=True)):
            if event.button() == Qt.MouseButton.LeftButton and rect.contains(spot):
                self.comparison_panes.remove(index) if cross.contains(spot) else self.comparison_panes.activate(index)
                return
