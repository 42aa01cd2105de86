"""What the window's dialogs have in common."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

Button = QDialogButtonBox.StandardButton
MARGINS = (12, 12, 12, 12)


class Dialog(QDialog):
    """It is deleted on closing, unless it is `kept`. It is no larger than the window, which fits the screen."""

    def __init__(self, parent: QWidget, title: str, size: tuple[int, int] | None = None, kept: bool = False) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, not kept)
        if size:
            self.resize(QSize(*size).boundedTo(parent.window().size() - QSize(20, 10)))

    def button_box(self, accepting: Button = Button.NoButton) -> QDialogButtonBox:
        """With Cancel too."""
        box = QDialogButtonBox(accepting | Button.Cancel)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        return box
