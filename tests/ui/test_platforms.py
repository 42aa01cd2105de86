"""What other systems do differently to the window, simulated."""

import subprocess
import sys
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFontDatabase, QIcon, QKeySequence
from PySide6.QtTest import QTest

from playground.algorithms import find
from playground.engine.scene import example_scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.actions import file_actions
from playground.ui.files.import_dialog import ImportDialog
from playground.ui.widgets import commands, icons


@pytest.fixture
def blocked_fonts(monkeypatch):
    for loader in ("addApplicationFont", "addApplicationFontFromData"):
        monkeypatch.setattr(QFontDatabase, loader, lambda font: -1)
    for cached in (icons._font, icons.icon):
        cached.cache_clear()
    yield
    for cached in (icons._font, icons.icon):
        cached.cache_clear()


def test_an_icon_has_its_ink_and_its_disabled_colour(qapp):
    icon = icons.icon("circle", "#102030", "#808080")
    for mode, ink in ((QIcon.Mode.Normal, "#102030"), (QIcon.Mode.Disabled, "#808080")):
        image = icon.pixmap(20, mode).toImage()
        assert image.pixelColor(10, 10).name() == ink and image.pixelColor(0, 0).alpha() == 0


def test_buttons_show_their_words_where_a_policy_blocks_fonts(blocked_fonts, launch):
    app = launch(Bookmark(example_scene("kmeans", find("kmeans").works)))
    forward = app.window.transport.buttons["forward"]
    for button in (forward, *app.window.toolbar.tools.values()):
        assert button.icon().isNull() and button.width() > button.fontMetrics().horizontalAdvance(button.text()) > 0
    assert app.window.charts.tabs.width() > 0.9 * app.window.charts.width()
    QTest.mouseClick(forward, Qt.MouseButton.LeftButton)
    app.settle()
    assert app.player.frame.index == 1


AFTER_PYQT = """
import os, sys, types
sys.modules["PyQt5"] = types.ModuleType("PyQt5")
os.environ["QT_API"] = "pyqt5"
from playground.ui.app import application
from playground.ui.widgets.icons import icon
app = application()
print(icon("circle", "black", "grey").isNull(), os.environ["QT_API"], "FORCE_QT_API" in os.environ)
"""


def test_icons_are_drawn_for_a_caller_that_uses_pyqt_and_its_choice_is_kept():
    done = subprocess.run([sys.executable, "-c", AFTER_PYQT], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["False", "pyqt5", "False"] and "binding" not in done.stderr


def test_there_is_no_font_if_qtpy_has_taken_pyqt_already(qapp, monkeypatch):
    monkeypatch.setitem(sys.modules, "qtpy", SimpleNamespace(PYSIDE6=False))
    assert icons._font.__wrapped__() is None


def test_a_mac_keeps_its_own_key_and_moves_only_quit(launch, monkeypatch):
    class MacKeys(QKeySequence):
        @staticmethod
        def keyBindings(key):
            is_next = key == QKeySequence.StandardKey.NextChild
            return [QKeySequence("Meta+Tab")] if is_next else QKeySequence.keyBindings(key)

    monkeypatch.setattr(commands, "QKeySequence", MacKeys)
    actions = launch().window.commands
    assert "Ctrl+Tab" not in [key.toString() for action in actions.values() for key in action.shortcuts()]
    assert actions["next-pane"].shortcut().toString() == "Meta+Tab"
    movable = [name for name, action in actions.items() if action.menuRole() != QAction.MenuRole.NoRole]
    assert [name for name in movable if actions[name].objectName()] == ["quit"]


def test_an_unexpected_error_in_a_reader_ends_the_wait(app, tmp_path, monkeypatch):
    logged = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, error, trace: logged.append(kind))
    monkeypatch.setattr(file_actions, "read_table", lambda path, options: 1 / 0)
    app.window.file_actions.open(tmp_path / "t.csv", trusting=True)
    dialog = app.window.findChild(ImportDialog)
    app.until(lambda: not dialog.background.pending)
    assert dialog.isVisible() and not dialog.progress.isVisible() and not dialog.open_button.isEnabled()
    assert "unexpected ZeroDivisionError" in dialog.notes.toPlainText() and logged == [ZeroDivisionError]
    dialog.reject()
