"""Putting a column's categories in order."""

from collections.abc import Callable

from PySide6.QtWidgets import QListWidget, QWidget

from playground.data.column import Column, Kind
from playground.ui.widgets.basic import STRETCH, column, label, push_button, row
from playground.ui.widgets.dialog import MARGINS, Button, Dialog
from playground.ui.widgets.properties import having

Ordered = Callable[[tuple[str, ...]], object]


def ask_for_order(parent: QWidget, converted: Column, kind: Kind, ordered: Ordered) -> None:
    """Only a column that becomes ordinal needs one."""
    OrderDialog(parent, converted, ordered).open() if kind == "ordinal" else ordered(())


class OrderDialog(Dialog):
    def __init__(self, parent: QWidget, converted: Column, ordered: Ordered) -> None:
        super().__init__(parent, "Order the categories")
        self.list = having(QListWidget(), accessibleName="Categories")
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.addItems(levels := list(converted.as_nominal().levels))
        self.list.setCurrentRow(0)
        self.up = push_button("Move &up", lambda: self._move(-1), autoDefault=False)
        self.down = push_button("Move &down", lambda: self._move(1), autoDefault=False)
        self.buttons = self.button_box(Button.Ok)
        self.accepted.connect(lambda: ordered(tuple(self.list.item(index).text() for index in range(len(levels)))))
        heading = label(f"The categories of {converted.name}, lowest first:", wraps=True)
        body = row((self.list, 1), column(self.up, self.down, STRETCH))
        self.setLayout(column(heading, body, self.buttons, margins=MARGINS))

    def _move(self, by: int) -> None:
        place = self.list.currentRow() + by
        if 0 <= place < self.list.count():
            self.list.insertItem(place, self.list.takeItem(self.list.currentRow()))
            self.list.setCurrentRow(place)
