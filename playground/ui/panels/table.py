"""The table view. Its edits are the document's, and its selected rows are the canvas's."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QPoint,
    Qt,
)
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QInputDialog, QMenu, QToolButton

from playground.data import edits, words
from playground.data.column import Kind
from playground.data.dataset import BY_HAND, Dataset
from playground.errors import InputError
from playground.ui.paint.brush import text_width
from playground.ui.panels.order_dialog import ask_for_order
from playground.ui.panels.spreadsheet import Spreadsheet
from playground.ui.player.player import Player
from playground.ui.state.document import Document
from playground.ui.state.state import State
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import small_button, tip
from playground.ui.widgets.menus import add_checkable
from playground.ui.widgets.properties import having

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_TOP = QModelIndex()
_TIMELINE_KEYS = (Qt.Key.Key_Space, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class TableModel(QAbstractTableModel):
    """A dataset's cells, read-only."""

    def __init__(self, table: Dataset) -> None:
        super().__init__()
        self.table = table

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.table)

    def columnCount(self, parent: Index = _TOP) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = self.table.columns[index.column()]
        if role in (Role.DisplayRole, Role.EditRole):
            return column.text(column.values[index.row()]) if index.row() < len(self.table) else ""
        if role == Role.TextAlignmentRole and not column.categorical:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return (str(section + 1) if section < len(self.table) else "+") if role == Role.DisplayRole else None
        if section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        if role == Role.ToolTipRole:
            return tip(f"{column.name}: {column.kind}, {column.missing:,} missing")
        return column.name if role == Role.DisplayRole else None


class EditableTableModel(TableModel):
    """With an empty row at the end, for typing a new one."""

    def __init__(self, document: Document, player: Player) -> None:
        super().__init__(document.data)
        self.document, self.player = document, player

    def follow(self) -> None:
        new, rows = self.document.data, len(self.table)
        if new.names != self.table.names or len(new) < rows:
            self.beginResetModel()
            self.table = new
            self.endResetModel()
        elif len(new) > rows:  # without a reset, which would lose the cursor
            self.beginInsertRows(_TOP, rows + 1, len(new))
            self.table = new
            self.endInsertRows()
        self.table = new
        self.dataChanged.emit(self.index(0, 0), self.index(len(new), len(new.columns) - 1))

    def rowCount(self, parent: Index = _TOP) -> int:
        return len(self.table) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        said = super().headerData(section, orientation, role)
        return f"{said}<br>Double-click to rename it." if said and role == Role.ToolTipRole else said

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        name = self.table.names[index.column()]
        typed = value != self.data(index) and self.document.edit(
            "Edit cell", lambda data: edits.type_cell(data, index.row(), name, value)
        )
        if typed:
            self.keep_in_view()
        return typed

    def keep_in_view(self) -> None:
        """A typed point may lie anywhere."""
        if self.player.camera.chosen_view is None:
            self.player.camera.look_at()


class TableView(Spreadsheet):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Table")
        self.workspace, self.document = workspace, workspace.document
        self.cells = EditableTableModel(self.document, workspace.player)
        self.cells.setParent(self)
        self.setModel(self.cells)
        self._following = False
        self.verticalHeader().setDefaultSectionSize(22)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(124)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.cells.modelReset.connect(self._fit_headers)
        self._fit_headers()
        self.add_column = small_button("+", "Add a column", self._add_column)
        self.add_column.setParent(self)
        self.add_column.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header.customContextMenuRequested.connect(self._show_column_menu)
        header.sectionDoubleClicked.connect(lambda section: self.rename(self.document.data.names[section]))
        self.selectionModel().selectionChanged.connect(self._select_points)
        self.document.changed.connect(self._follow)
        self.document.selection_changed.connect(self._select_rows)

    def event(self, event: QEvent) -> bool:
        # Like a text field, a table keeps the keys that type in it and move through it.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            plain = not event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
            moves = Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_Down
            if plain and (moves or (event.text() and event.text().isprintable())) and event.key() not in _TIMELINE_KEYS:
                event.accept()
                return True
            if event.matches(QKeySequence.StandardKey.Paste) and self._pasted() is not None:
                event.accept()
                return True
        return super().event(event)

    def updateGeometries(self) -> None:
        """The button stands after the last heading, or at the edge if that is out of sight."""
        super().updateGeometries()
        if button := self.findChild(QToolButton):
            header = self.horizontalHeader()
            across = min(header.length() - header.offset() + 3, header.width() - button.width())
            button.move(header.x() + across, header.y() + (header.height() - button.height()) // 2)
            button.raise_()

    def _add_column(self) -> None:
        before = self.document.data.names
        if self.document.edit("Add column", edits.add_column):
            self.rename(next(name for name in self.document.data.names if name not in before))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste) and (pasted := self._pasted()) is not None:
            self.document.edit("Paste cells", lambda _: pasted)
            self.cells.keep_in_view()
        else:
            super().keyPressEvent(event)

    def _pasted(self) -> Dataset | None:
        """With the clipboard's cells from the cursor on. None if they are rather a table of their own."""
        data, cursor = self.document.data, self.currentIndex()
        lines = QGuiApplication.clipboard().text().strip("\r\n").splitlines()
        untouched = not len(data) and data.names == edits.empty_table().names
        if untouched or not cursor.isValid() or not 0 < len(lines) <= BY_HAND:
            return None
        separator = next((mark for mark in "\t;," if mark in lines[0]), None)
        rows, names = [line.split(separator) for line in lines], data.names[cursor.column() :]
        headings = {cell.strip().casefold() for cell in rows[0]} & set(map(str.casefold, data.names))
        overwrites_all = cursor.row() == cursor.column() == 0 and len(data) > 0 and len(rows) > 1
        if len(headings) > 1 or overwrites_all or max(map(len, rows)) > len(names):
            return None
        try:
            for row, cells in enumerate(filter(None, rows), cursor.row()):
                for name, cell in zip(names, cells, strict=False):
                    data = edits.type_cell(data, row, name, cell)
        except InputError:
            return None
        return data

    def delete_selected(self) -> None:
        """Whole rows go; other cells are emptied."""
        if self.selectionModel().isRowSelected(self.currentIndex().row()) or not self.currentIndex().isValid():
            self.workspace.delete_selection()
            return

        def emptied(data: Dataset) -> Dataset:
            for block in self.selectionModel().selection().toList():
                rows = np.arange(block.top(), min(block.bottom() + 1, len(data)))
                data = data.with_columns(
                    *(edits.with_cells(each, rows, np.nan) for each in data.columns[block.left() : block.right() + 1])
                )
            return words.recounted(self.document.data, data)

        self.document.edit("Empty cells", emptied)

    def fill_column_menu(self, menu: QMenu, section: int | None = None) -> None:
        column = self.document.data.columns[max(self.currentIndex().column(), 0) if section is None else section]
        name, edit = column.name, self.document.edit
        menu.addAction("Add a column", lambda: edit("Add column", edits.add_column))
        menu.addAction("Rename…", lambda: self.rename(name))
        menu.addAction("Remove", lambda: edit("Remove column", partial(edits.remove_column, name=name)))
        count_words = partial(words.with_word_counts, name=name)
        menu.addAction("Count its words", lambda: edit("Count words", count_words)).setEnabled(column.categorical)
        menu.addSeparator()
        for kind in get_args(Kind):
            text = kind.capitalize() + "…" * (kind == "ordinal")
            add_checkable(menu, text, partial(self.convert, name, kind), kind == column.kind)

    def rename(self, name: str) -> None:
        dialog = having(QInputDialog(self), windowTitle="Rename the column", labelText="Name:", textValue=name)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.textValueSelected.connect(
            lambda new: self.document.edit("Rename column", lambda data: edits.rename_column(data, name, new.strip()))
        )
        dialog.open()

    def convert(self, name: str, kind: Kind) -> None:
        def apply(order: tuple[str, ...]) -> None:
            self.document.edit("Change kind", lambda data: edits.convert_column(data, name, kind, order))

        ask_for_order(self, self.document.data.column(name), kind, apply)

    def _show_column_menu(self, spot: QPoint) -> None:
        menu, section = QMenu(self), self.horizontalHeader().logicalIndexAt(spot)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_column_menu(menu, section if section >= 0 else len(self.document.data.columns) - 1)
        menu.popup(self.horizontalHeader().mapToGlobal(spot))

    def _fit_headers(self) -> None:
        for section, name in enumerate(self.cells.table.names):
            self.setColumnWidth(section, round(np.clip(text_width(name, TEXT, bold=True) + 22, 96, 260)))

    def _quietly(self, act: Callable[[], object]) -> None:
        if not self._following:
            self._following = True
            act()
            self._following = False

    def _follow(self, before: State) -> None:
        if before.scene.data is not self.document.data:
            cursor = self.currentIndex().row(), self.currentIndex().column()
            self._quietly(self.cells.follow)
            if before.scene.data.names != self.document.data.names and self.cells.hasIndex(*cursor):
                self._quietly(lambda: self.setCurrentIndex(self.cells.index(*cursor)))  # so that typing goes on
            if not self.hasFocus():
                self._select_rows()

    def _select_points(self) -> None:
        chosen = np.zeros(len(self.cells.table) + 1, bool)
        for block in self.selectionModel().selection().toList():
            chosen[block.top() : block.bottom() + 1] = True
        self._quietly(lambda: self.document.select(np.flatnonzero(chosen[:-1])))

    def _select_rows(self) -> None:
        rows, selection, last = self.document.selection, QItemSelection(), len(self.cells.table.columns) - 1
        if self._following or not self.isVisible():
            return
        for run in np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1) if len(rows) else ():
            selection.select(self.cells.index(run[0], 0), self.cells.index(run[-1], last))
        self._quietly(lambda: self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect))
        if len(rows):
            self.scrollTo(self.cells.index(rows[0], 0))

    def showEvent(self, event: Any) -> None:
        self._select_rows()
