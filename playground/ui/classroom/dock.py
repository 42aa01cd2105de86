"""The left of the window: the algorithm's panel and, while a lesson is being edited, the editor."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from playground.ui.classroom.editor import LessonEditor
from playground.ui.panels.algorithm_panel import AlgorithmPanel
from playground.ui.panels.tabs import TabBar
from playground.ui.widgets.basic import column, row

PANEL_WIDTH, EDITOR_WIDTH, GAP = 244, 268, 7
LESSON, ALGORITHM = range(2)


class LeftDock(QWidget):
    """They stand side by side where there is room, and else take turns under two tabs."""

    turned = Signal()

    def __init__(self, editor: LessonEditor, algorithms: AlgorithmPanel) -> None:
        super().__init__()
        self.editor, self.algorithms = editor, algorithms
        self.tabs = TabBar("The lesson or the algorithm", "Lesson", "Algorithm")
        self.tabs.currentChanged.connect(self.turned)
        algorithms.setMinimumWidth(PANEL_WIDTH)
        self._parts = column(self.tabs, (row(editor, (algorithms, 1), spacing=GAP), 1), spacing=2)
        self.setLayout(self._parts)

    def arrange(self, editing: bool, narrow: bool, offers_list: bool, offers_parameters: bool) -> int:
        """Returns the width that it needs."""
        has_panel = offers_list or offers_parameters
        in_turns = editing and narrow and has_panel
        shows_editor = editing and not (in_turns and self.tabs.currentIndex() == ALGORITHM)
        shows_panel = has_panel and not (in_turns and shows_editor)
        self.tabs.setVisible(in_turns)
        self.editor.setVisible(shows_editor)
        self.algorithms.show_parts(offers_list and shows_panel, offers_parameters and shows_panel)
        self.setVisible(editing or has_panel)
        self.editor.setMinimumWidth(PANEL_WIDTH if in_turns else EDITOR_WIDTH)
        self._parts.activate()  # or the splitter would hold it to the least width that it had before
        if shows_editor and shows_panel:
            return EDITOR_WIDTH + GAP + PANEL_WIDTH
        return EDITOR_WIDTH if editing and not in_turns else PANEL_WIDTH
