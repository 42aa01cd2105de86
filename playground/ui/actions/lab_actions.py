"""Writing a lab's starter, and opening a student's file."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu

from playground.algorithms import find, plugins
from playground.labs import RIGHTS
from playground.labs.catalogue import LABS
from playground.labs.lab import Lab
from playground.labs.starter import write_starter
from playground.ui.actions.file_actions import FileActions
from playground.ui.files import dialogs


class LabActions:
    def __init__(self, file_actions: FileActions) -> None:
        self.window, self.plugins, self.workspace = file_actions.window, file_actions.plugins, file_actions.workspace

    def list_labs(self, menu: QMenu) -> None:
        for lab in LABS.values():
            menu.addAction(f"{find(lab.id).title}…", partial(self.ask_start, lab))

    def ask_start(self, lab: Lab) -> None:
        offered = self._folder() / f"{lab.id.replace('-', '_')}_lab.py"
        dialogs.ask_to_write(self.window, "Save the starter", offered, "Python", partial(self.start, lab))

    def start(self, lab: Lab, path: Path) -> None:
        with self.workspace.saying_refusals():
            write_starter(lab, find(lab.id).title, path)
            self.open(path)

    def ask_open(self) -> None:
        title = f"Open a lab. {RIGHTS}."
        dialogs.ask_to_read(self.window, title, self._folder(), ["Python (*.py)"], self.open)

    def open(self, path: Path) -> None:
        with self.workspace.saying_refusals():
            plugins.read(path)
            self.plugins.watch(path.resolve())

    def _folder(self) -> Path:
        return self.plugins.paths[-1].parent if self.plugins.paths else Path()
