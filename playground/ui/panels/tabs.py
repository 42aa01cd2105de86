"""The tabs at the top of a card."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon, QPixmap, QResizeEvent
from PySide6.QtWidgets import QMenu, QTabBar

from playground.ui.paint.brush import text_width
from playground.ui.theme import SMALL, TEXT
from playground.ui.widgets.basic import literal
from playground.ui.widgets.menus import menu_button, refilled
from playground.ui.widgets.properties import having

# The text's size and a tab's margin, from roomy to tight.
FITS = ((TEXT, 4), (SMALL, 2), (SMALL - 1, 2), (SMALL - 1, 1))
WITH_MENU = FITS[1]
PADDING, ICON, MORE, LEAST_WIDTH = 4, 12, 46, 130


class TabBar(QTabBar):
    """Crowded tabs get smaller text. Those that still do not fit go into a menu, but never the current one."""

    def __init__(self, name: str, *titles: str) -> None:
        super().__init__(drawBase=False, expanding=False, usesScrollButtons=False)
        having(self, focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName=name)
        self._fit = FITS[0]
        self._overflow: list[int] = []
        self.titles = list(titles)
        for title in titles:
            self.addTab(title)
        self.more = menu_button(refilled(QMenu(self), self._fill_menu), "More tabs", parent=self, text="More ▾")
        having(self.more, objectName="small", focusPolicy=Qt.FocusPolicy.TabFocus, visible=False)
        self.more.setStyleSheet(f"font-size: {SMALL}px; padding: 0;")
        self.currentChanged.connect(self._arrange)

    def minimumSizeHint(self) -> QSize:
        return QSize(LEAST_WIDTH, self.sizeHint().height())

    def display(self, titles: list[str], current: str) -> None:
        """Without a signal."""
        index = titles.index(current) if current in titles else -1
        if (titles, index) == (self.titles, self.currentIndex()):
            return
        with QSignalBlocker(self):
            if titles != self.titles:
                self.titles, self._overflow = titles, []
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(literal(title))
            self.setCurrentIndex(index)
            self._arrange()

    def setTabVisible(self, index: int, visible: bool) -> None:
        super().setTabVisible(index, visible)
        self._overflow = [each for each in self._overflow if each != index]
        self._arrange()

    def setTabText(self, index: int, text: str) -> None:
        super().setTabText(index, text)
        self._arrange()

    def setTabIcon(self, index: int, icon: QIcon | QPixmap) -> None:
        super().setTabIcon(index, icon)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _width_of(self, tabs: list[int], fit: tuple[int, int]) -> float:
        size, margin = fit
        icons = sum(not self.tabIcon(index).isNull() for index in tabs)
        return sum(text_width(self.tabText(index), size) + 2 * margin + PADDING for index in tabs) + ICON * icons

    def _arrange(self) -> None:
        tabs = [index for index in range(self.count()) if self.isTabVisible(index) or index in self._overflow]
        fit = next((fit for fit in FITS if self._width_of(tabs, fit) <= self.width()), None)
        shown = tabs if fit else self._fitting(tabs)
        self._overflow = [index for index in tabs if index not in shown]
        for index in tabs:
            if self.isTabVisible(index) != (index in shown):
                super().setTabVisible(index, index in shown)
        self.more.setGeometry(self.width() - MORE, 0, MORE, self.height() - 2)
        self.more.setVisible(bool(self._overflow))
        size, margin = fit or WITH_MENU
        if (size, margin) != self._fit:
            self._fit = size, margin
            self.setStyleSheet(f"QTabBar {{ font-size: {size}px; }} QTabBar::tab {{ margin: 0 {margin}px; }}")

    def _fitting(self, tabs: list[int]) -> list[int]:
        """Beside the menu: the current one, and then each other in turn if there is room for it."""
        shown: list[int] = []
        for index in sorted(tabs, key=lambda index: index != self.currentIndex()):
            if not shown or self._width_of([*shown, index], WITH_MENU) <= self.width() - MORE:
                shown.append(index)
        return shown

    def _fill_menu(self, menu: QMenu) -> None:
        for index in self._overflow:
            menu.addAction(self.tabIcon(index), self.tabText(index), partial(self._click, index))

    def _click(self, index: int) -> None:
        self.tabBarClicked.emit(index)
        self.setCurrentIndex(index)
