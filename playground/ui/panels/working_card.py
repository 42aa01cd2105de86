"""The top right card: how the algorithm works, in pseudocode and in code, and when."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, Signal
from PySide6.QtWidgets import QPushButton, QStackedWidget

from playground.engine.frames.views import CODE
from playground.scenes.bookmarks import example_bookmark
from playground.ui.paint.brush import Brush
from playground.ui.paint.step_text import paint_working
from playground.ui.panels.code_view import CodeView
from playground.ui.panels.tabs import TabBar
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import STRETCH, Card, Painted, column, holding, label, push_button, row, scrolling

FOLDED, PSEUDOCODE, SOURCE = range(3)  # the first tab gives the room to the charts


class WorkingCard(Card):
    """Where it must take turns with the charts it has a tab for them, and folds to its tabs while that is chosen."""

    turned = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.working = Painted(workspace, "Pseudocode and formula", self._paint)
        self.code = CodeView(workspace)
        self.code.copy.hide()
        self.texts = {case: label(wraps=True) for case in ("works", "fails")}
        self.buttons: dict[str, QPushButton] = {}
        cases = column(margins=(6, 2, 6, 2), spacing=3)
        for case, text in self.texts.items():
            about = f"Open sample data on which it {case}. Undo brings your points back."
            show = partial(self.show_example, case)
            self.buttons[case] = button = push_button("Show me", show, about, accessibleName=f"Show where it {case}")
            cases.addLayout(column(row(label(f"Where it {case}", "heading"), STRETCH, button), text, 6, spacing=1))
        cases.addStretch()
        self.tabs = TabBar("About the algorithm", "Charts", "How it works", "Code", "When it works")
        self._pages = QStackedWidget()
        for page in (self.working, self.code, scrolling(holding(cases))):
            self._pages.addWidget(page)
        self.tabs.currentChanged.connect(self._turn)
        self.setLayout(column(row((self.tabs, 1), self.code.copy), (self._pages, 1), margins=(8, 3, 8, 4), spacing=4))
        self.take_turns_with("")
        workspace.chart_changed.connect(self._follow_view)
        workspace.player.changed.connect(self.refresh)
        workspace.player.details.changed.connect(self.working.update)
        self.refresh()

    @property
    def folded(self) -> bool:
        return self.tabs.currentIndex() == FOLDED

    @property
    def shows_code(self) -> bool:
        """The code is a view of the scene, so it is presented, exported and saved too."""
        return self.workspace.chart == CODE

    def _follow_view(self) -> None:
        if self.shows_code != (self.tabs.currentIndex() == SOURCE):
            self.tabs.setCurrentIndex(SOURCE if self.shows_code else PSEUDOCODE)

    def take_turns_with(self, title: str) -> None:
        """With no title it stays open."""
        if title:
            self.tabs.setTabText(FOLDED, title)
        if self.tabs.isTabVisible(FOLDED) != bool(title):
            self.tabs.setTabVisible(FOLDED, bool(title))
            folds = title and not self.shows_code
            self.tabs.setCurrentIndex(FOLDED if folds else max(self.tabs.currentIndex(), PSEUDOCODE))

    def _turn(self, tab: int) -> None:
        self._pages.setCurrentIndex(tab - 1)
        self._pages.setVisible(not self.folded)
        self.setMaximumHeight(self.tabs.sizeHint().height() + 9 if self.folded else self.tabs.maximumHeight())
        self.code.copy.setVisible(tab == SOURCE)
        if self.shows_code != (tab == SOURCE):
            self.workspace.toggle_code()
        self.turned.emit()

    def refresh(self) -> None:
        for case, text in self.texts.items():
            text.setText(getattr(self.workspace.player.algorithm, case).text)
        self.working.update()

    def show_example(self, case: str) -> None:
        algorithm = self.workspace.player.algorithm
        bookmark = example_bookmark(algorithm.id, getattr(algorithm, case))
        self.workspace.open("Open example", replace(bookmark, chart=CODE if self.shows_code else ""))
        if case == "fails":  # which only the end shows
            self.workspace.player.timeline.last()

    def _paint(self, brush: Brush, rect: QRectF) -> None:
        player = self.workspace.player
        paint_working(brush, rect, player.frame, player.formula)
