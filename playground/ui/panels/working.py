"""The top right card: how the algorithm works, and when."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtWidgets import QPushButton, QStackedWidget, QTabBar

from playground.engine.scene import example_scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.paint.brush import Brush
from playground.ui.paint.words import paint_working
from playground.ui.panels.widgets import STRETCH, Card, Painted, column, describe, holding, label, row, scrolling
from playground.ui.properties import having
from playground.ui.workspace import Workspace


def tab_bar(name: str) -> QTabBar:
    return having(QTabBar(drawBase=False, expanding=False), focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName=name)


class WorkingCard(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.working = Painted(workspace, "Pseudocode and formula", self._paint)
        self.texts = {case: label(wraps=True) for case in ("works", "fails")}
        self.buttons = {case: QPushButton("Show me") for case in self.texts}
        cases = column(margins=(6, 2, 6, 2), spacing=3)
        for case, button in self.buttons.items():
            describe(
                button, f"Show where it {case}", f"Open sample data on which it {case}. Undo brings your points back."
            )
            button.clicked.connect(lambda _, case=case: self.show_example(case))
            cases.addLayout(
                column(row(label(f"It {case} on", "heading"), STRETCH, button), self.texts[case], 6, spacing=1)
            )
        cases.addStretch()
        self.tabs, pages = tab_bar("About the algorithm"), QStackedWidget()
        for title, page in (("How it works", self.working), ("When it works", scrolling(holding(cases)))):
            self.tabs.addTab(title)
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        self.setLayout(column(self.tabs, (pages, 1), margins=(8, 3, 8, 4), spacing=4))
        workspace.player.changed.connect(self.refresh)
        workspace.player.annotated.connect(self.working.update)
        self.refresh()

    def refresh(self) -> None:
        for case, text in self.texts.items():
            text.setText(getattr(self.workspace.player.algorithm, case).text)
        self.working.update()

    def show_example(self, case: str) -> None:
        algorithm = self.workspace.player.algorithm
        self.workspace.open("Open example", Bookmark(example_scene(algorithm.id, getattr(algorithm, case))))
        self.workspace.player.last()

    def _paint(self, brush: Brush, rect: QRectF) -> None:
        paint_working(brush, rect, self.workspace.player.frame, self.workspace.player.formula)
