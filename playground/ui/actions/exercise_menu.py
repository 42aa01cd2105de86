"""The Exercises menu. What its entries open is imported on first use, to keep the launch quick."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from playground.ui.actions.export_actions import ExportActions
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.menus import refilled

if TYPE_CHECKING:
    from playground.ui.actions.homework_actions import HomeworkActions
    from playground.ui.actions.lab_actions import LabActions


class ExerciseMenu:
    def __init__(self, commands: Commands, exports: ExportActions) -> None:
        self.commands, self.exports = commands, exports

    def fill(self, menu: QMenu) -> None:
        add = partial(self.commands.add, menu)
        add("practise", "Practise…", None, help="exercises to do by hand, marked as you go")
        add("practise-this", "Practise this algorithm", None, help="an exercise on it")
        formats = "different variants, as PDF, a practice page, Moodle XML or JSON"
        add("homework", "Set homework…", lambda: self.homework.dialog.open(), help=formats)
        menu.addSeparator()
        refilled(menu.addMenu("Start a lab"), lambda starters: self.labs.list_labs(starters))
        text = "Open a lab (runs it with your rights)…"
        add("open-lab", text, lambda: self.labs.ask_open(), help="your functions drive the run")
        menu.aboutToShow.connect(self._offer_practice)

    @cached_property
    def labs(self) -> "LabActions":
        from playground.ui.actions.lab_actions import LabActions

        return LabActions(self.exports.file_actions)

    @cached_property
    def homework(self) -> "HomeworkActions":
        from playground.ui.actions.homework_actions import HomeworkActions

        return HomeworkActions(self.exports)

    def _offer_practice(self) -> None:
        from playground.exercises.topics import topics

        self.commands["practise-this"].setEnabled(self.exports.workspace.document.scene.algorithm in topics())
