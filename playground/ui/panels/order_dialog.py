"""Putting a column's categories in order."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QPushButton, QWidget

from playground.ui.widgets.basic import STRETCH, column, label, row
from playground.ui.widgets.properties import having


class OrderDialog(QDialog):
    def __init__(
        self, parent: QWidget, name: str, levels: Sequence[str], ordered: Callable[[tuple[str, ...]], object]
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Order the categories")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = having(
            QListWidget(), accessibleName="Categories", dragDropMode=QListWidget.DragDropMode.InternalMove
        )
        self.list.addItems(list(levels))
        self.list.setCurrentRow(0)
        self.up, self.down = QPushButton("Move &up", autoDefault=False), QPushButton("Move &down", autoDefault=False)
        self.up.clicked.connect(lambda: self._move(-1))
        self.down.clicked.connect(lambda: self._move(1))
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(
            lambda: ordered(tuple(self.list.item(index).text() for index in range(self.list.count())))
        )
        heading = label(f"The categories of {name}, lowest first:", wraps=True)
        self.setLayout(
            column(
                heading,
                row((self.list, 1), column(self.up, self.down, STRETCH)),
                self.buttons,
                margins=(12, 12, 12, 12),
            )
        )

    def _move(self, by: int) -> None:
        place = self.list.currentRow() + by
        if 0 <= place < self.list.count():
            self.list.insertItem(place, self.list.takeItem(self.list.currentRow()))
            self.list.setCurrentRow(place)
