"""A table view that is typed in as a spreadsheet is."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QLineEdit, QStyledItemDelegate, QTableView, QWidget

Key = Qt.Key
_ENTER, _TAB = (Key.Key_Return, Key.Key_Enter), (Key.Key_Tab, Key.Key_Backtab)
_LEAVING = (*_ENTER, *_TAB, Key.Key_Up, Key.Key_Down)
_COMMANDS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier


class _CellEditing(QStyledItemDelegate):
    """Qt's own handling of Enter is queued, so quick typing would run ahead of it."""

    leaving = Signal(object, object)  # the editor, and the key

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _LEAVING:
            self.leaving.emit(editor, event)
            return True
        return super().eventFilter(editor, event)


class Spreadsheet(QTableView):
    """Tab moves right. Enter moves down, and back to the column where the run of Tabs began."""

    def __init__(self) -> None:
        super().__init__(cornerButtonEnabled=False, wordWrap=False)
        self._run_began: int | None = None
        editing = _CellEditing(self)
        editing.leaving.connect(self._leave)
        self.setItemDelegate(editing)

    def event(self, event: QEvent) -> bool:
        # Before Qt takes Tab for a change of focus.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            moves = event.key() in (*_ENTER, *_TAB) and not event.modifiers() & _COMMANDS
            if moves and self.currentIndex().isValid():
                self._move(event)
                return True
        return super().event(event)

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        self._run_began = None
        super().currentChanged(current, previous)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if self.window().focusWidget() is None:
            self.setFocus()

    def _leave(self, editor: QLineEdit, event: QKeyEvent) -> None:
        """Text that is refused stays, to be corrected."""
        index, text = self.currentIndex(), editor.text()
        if text == index.data(Qt.ItemDataRole.EditRole) or self.model().setData(index, text):
            self.closeEditor(editor, QAbstractItemDelegate.EndEditHint.NoHint)
            self._move(event)

    def _move(self, event: QKeyEvent) -> None:
        model, began = self.model(), self._run_began
        row, column = self.currentIndex().row(), self.currentIndex().column()
        back = event.key() in (Key.Key_Backtab, Key.Key_Up) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        by, columns = -1 if back else 1, model.columnCount()
        if event.key() in _TAB:
            cell = min(max(row * columns + column + by, 0), model.rowCount() * columns - 1)
            began = min(column if began is None else began, cell % columns)
            row, column = divmod(cell, columns)
        else:
            if event.key() in _ENTER and not back and began is not None:
                column = began
            row, began = min(max(row + by, 0), model.rowCount() - 1), None
        # Not the view's own method, which would take a held Shift as extending the selection.
        self.selectionModel().setCurrentIndex(
            model.index(row, column), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self._run_began = began
