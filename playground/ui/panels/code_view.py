"""The Code view in the window: the file that is running, to scroll through and to copy."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QGuiApplication, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar, QWidget

from playground.engine.code.listing import Listing
from playground.ui.paint.brush import Brush
from playground.ui.paint.code import CodeLayout, paint_code
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import Painted, push_button, row


class CodeView(QWidget):
    """Each step scrolls to its own lines."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.listing: Listing | None = None
        self.text = Painted(workspace, "Source code and variables", self._paint)
        self.bar = QScrollBar()
        self.bar.valueChanged.connect(self.text.update)
        about = "Copy this file, with those that it imports, to paste into a notebook."
        self.copy = push_button("Copy", self._copy, about, accessibleName="Copy the code")
        self.setLayout(row((self.text, 1), self.bar, spacing=2))
        workspace.player.changed.connect(self.refresh)
        workspace.player.details.changed.connect(self.refresh)

    def refresh(self) -> None:
        if (listing := self.workspace.player.details.code) is not self.listing:
            self.listing = listing
            self._scroll()
        self.copy.setEnabled(listing is not None)

    def _scroll(self) -> None:
        if self.listing:
            layout = CodeLayout(self.listing, self.text.width(), self.text.height())
            self.bar.setRange(0, layout.last_top)
            self.bar.setPageStep(layout.code_rows)
            self.bar.setValue(layout.top)
        self.text.update()

    def _copy(self) -> None:
        if self.listing:
            QGuiApplication.clipboard().setText(self.listing.notebook)
            self.workspace.said.emit(f"Copied {self.listing.title}, with all that it needs to run in a notebook.")

    def _paint(self, brush: Brush, rect: QRectF) -> None:
        if self.listing:
            paint_code(brush, rect, self.listing, self.bar.value())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scroll()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.event(event)
        event.accept()
