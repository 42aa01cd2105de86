"""The sheet of keys, read from the menus so that it cannot fall behind them."""

from collections.abc import Iterator, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from playground.ui.widgets.basic import STRETCH, column, holding, label, row, scrolling
from playground.ui.widgets.dialog import Dialog
from playground.ui.widgets.properties import having

COLUMNS = 3
_FIXED_TEXTS = {"undo": "Undo", "redo": "Redo", "stop": "Stop"}  # in the menus these change with the state
_NOT_IN_MENUS = {"Tools": [("1 to 9, 0", "A class, or unlabelled")], "Step": [("↑  ↓", "Bigger or smaller steps")]}
_ARROWS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓"}


def keys_of(menus: Mapping[str, QMenu]) -> dict[str, list[tuple[str, str]]]:
    """Under each menu's title, each key and what it does."""
    seen: set[QAction] = set()
    sheet = {}
    for title, menu in menus.items():
        actions = [action for action in _actions(menu) if action.shortcuts() and action not in seen]
        seen.update(actions)
        lines = [(_key(each), _FIXED_TEXTS.get(each.objectName(), each.iconText())) for each in actions]
        sheet[title] = lines + _NOT_IN_MENUS.get(title, [])
    return {title: lines for title, lines in sheet.items() if lines}


def _actions(menu: QMenu) -> Iterator[QAction]:
    # In PySide6 6.8, `action.menu()` leaves the submenu's Python object dead once the action's has gone.
    submenus = {submenu.menuAction(): submenu for submenu in menu.findChildren(QMenu)}
    for action in menu.actions():
        if action in submenus:
            yield from _actions(submenus[action])
        elif not action.objectName().startswith("class:"):
            yield action


def _key(action: QAction) -> str:
    modifiers, plus, key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText).rpartition("+")
    return modifiers + plus + _ARROWS.get(key, key)


class KeySheet(Dialog):
    def __init__(self, window: QWidget, menus: Mapping[str, QMenu]) -> None:
        super().__init__(window, "Keys", (1040, 640))
        self.keys = keys_of(menus)
        grids = [having(QGridLayout(), horizontalSpacing=12, verticalSpacing=3) for _ in range(COLUMNS)]
        for title, lines in self.keys.items():
            grid = min(grids, key=QGridLayout.rowCount)
            grid.setRowMinimumHeight(top := grid.rowCount(), 28)
            grid.addWidget(label(title, "heading"), top, 0, 1, 2, Qt.AlignmentFlag.AlignBottom)
            for number, (key, action) in enumerate(lines, top + 1):
                grid.addWidget(label(key, "key"), number, 0)
                grid.addWidget(label(action, wraps=True), number, 1)
        for grid in grids:
            grid.setColumnStretch(1, 1)
        page = holding(row(*((column(grid, STRETCH), 1) for grid in grids), spacing=20))
        self.setLayout(column(scrolling(page), margins=(16, 4, 12, 12)))
