"""Menus whose entries change, and the buttons that open them."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton

from playground.ui.widgets.basic import describe, literal
from playground.ui.widgets.properties import having


def refilled(menu: QMenu, fill: Callable[[QMenu], object], if_empty: str = "") -> QMenu:
    """Its entries are made anew whenever it opens."""

    def refill() -> None:
        menu.clear()
        fill(menu)
        if if_empty and menu.isEmpty():
            menu.addAction(if_empty).setEnabled(False)

    menu.aboutToShow.connect(refill)
    return menu


def add_checkable(menu: QMenu, text: str, act: Callable[[], object], checked: bool) -> QAction:
    return having(menu.addAction(literal(text), act), checkable=True, checked=checked)


def menu_button(menu: QMenu, name: str, help: str = "", **properties: object) -> QToolButton:
    made = having(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), menu=menu, **properties)
    describe(made, name, help)
    return made
