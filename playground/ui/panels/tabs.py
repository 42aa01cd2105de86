"""The tabs at the top of a card."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTabBar

from playground.ui.paint.brush import text_width
from playground.ui.theme import SMALL, TEXT
from playground.ui.widgets.properties import having

# The text's size and a tab's margin, from roomy to tight.
FITS = ((TEXT, 4), (SMALL, 2), (SMALL - 1, 2), (SMALL - 1, 1))


class TabBar(QTabBar):
    """Crowded tabs get smaller text. Where that is not enough and they are shortened, the current one stays whole."""

    _fit = FITS[0]

    def minimumTabSizeHint(self, index: int) -> QSize:
        return self.tabSizeHint(index) if index == self.currentIndex() else super().minimumTabSizeHint(index)

    def tabInserted(self, index: int) -> None:
        self._choose_fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._choose_fit()

    def _choose_fit(self) -> None:
        titles = [self.tabText(index) for index in range(self.count()) if self.isTabVisible(index)]
        for size, margin in FITS:
            if sum(text_width(title, size) + 2 * margin + 4 for title in titles) <= self.width():
                break
        if (size, margin) != self._fit:
            self._fit = size, margin
            self.setStyleSheet(f"QTabBar {{ font-size: {size}px; }} QTabBar::tab {{ margin: 0 {margin}px; }}")


def tab_bar(name: str) -> QTabBar:
    return having(TabBar(drawBase=False, expanding=False), focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName=name)
