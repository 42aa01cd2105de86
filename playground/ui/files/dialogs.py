"""Asking for a file, and asking before one is replaced."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QWidget

Role = QMessageBox.ButtonRole
Chosen = Callable[[Path], object]


def in_front(window: QWidget) -> QWidget:
    """The presenter, if it has the keyboard: it may cover the window, and a dialog with it."""
    active = QApplication.activeWindow()
    while isinstance(active, QDialog):
        active = active.parentWidget()
    return active.window() if active else window


def with_suffix(path: Path, suffix: str) -> Path:
    """Added, never swapped: the .2 of week1.2 is part of the name."""
    return path if path.suffix.lower() == suffix else path.with_name(path.name + suffix)


def ask_to_read(parent: QWidget, title: str, folder: Path, filters: list[str], chosen: Chosen) -> None:
    dialog = _file_dialog(parent, title, folder, filters, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_write(parent: QWidget, title: str, offered: Path, kind: str, chosen: Chosen) -> None:
    """The path gets the ending of the one `offered`. The caller asks before replacing: only it has the whole name."""
    suffix = offered.suffix.lower()
    dialog = _file_dialog(
        parent, title, offered.parent, [f"{kind} (*{suffix})"], lambda path: chosen(with_suffix(path, suffix))
    )
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectFile(offered.name)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, folder: Path, filters: list[str], chosen: Chosen) -> QFileDialog:
    dialog = QFileDialog(in_front(parent), title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))  # by now it is off the screen
    return dialog


def ask_to_replace(parent: QWidget, text: str, replace: Callable[[], object], rename: Callable[[], object]) -> None:
    """Enter and Esc both leave the file as it is."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Replace the file?", text, parent=in_front(parent))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    other_name = box.addButton("Save under &another name…", Role.AcceptRole)
    acts: Mapping[object, Callable[[], object]] = {
        other_name: rename,
        box.addButton("&Replace", Role.DestructiveRole): replace,
    }
    box.setDefaultButton(other_name)
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.finished.connect(lambda: acts.get(box.clickedButton(), lambda: None)())
    box.open()
