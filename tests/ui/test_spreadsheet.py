"""The table is typed in as a spreadsheet is."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.scenes import files

KEYS = ("Tab", "Shift+Backtab", "Return", "Enter", "Shift+Return", "Esc", "Up", "Down", "Right", "F2", "Ctrl+Z")


def typed(app, text):
    for word in text.split():
        if word in KEYS:
            app.press(word, settle=False)
        else:
            for letter in word:
                QTest.keyClicks(QApplication.focusWidget(), letter)
    app.settle()
    return [",".join(column.text(column.values[row]) for column in app.data.columns) for row in range(len(app.data))]


def test_typing_into_a_new_table(app):
    for keys, rows in {
        "1 Tab 1 Return 2 Tab 1 Enter": ["1,1,", "2,1,"],
        "1 Tab 2 Tab yes Return 3 Tab 4 Tab no Return": ["1,2,yes", "3,4,no"],
        "1 Return 2 Return Return Return 3 Return": ["1,,", "2,,", "3,,"],
        "Right 5 Tab a Return 6 Tab b Return": [",5,a", ",6,b"],
        "1 Tab 2 Shift+Backtab 34 Tab Return 5 Return": ["34,2,", "5,,"],
        "1 Return 2 Shift+Return 9 Esc Down 7 Up F2 8 Return": ["8,,", "7,,"],
        "1 Tab Tab 0 Return 2 Tab Tab 1 Return 3 Tab Tab maybe Return": ["1,,0", "2,,1", "3,,maybe"],
        "1 Tab 2 Return Ctrl+Z": ["1,,"],
    }.items():
        app.press("Ctrl+Shift+N")
        assert typed(app, keys) == rows, keys


def test_a_refused_cell_stays_to_be_corrected(app):
    app.press("Ctrl+Shift+N")
    assert typed(app, "1 Return 2x Tab") == ["1,,"] and "'2x' does not fit" in app.said[-1]
    app.press("Backspace")
    assert typed(app, "Tab 3 Return") == ["1,,", "2,3,"]


@pytest.mark.parametrize("leaving", ["save", "quit"])
def test_a_cell_that_is_being_typed_is_not_lost(app, tmp_path, leaving):
    app.press("Ctrl+Shift+N")
    app.save_as(path := tmp_path / "table.playground")
    app.focus(app.window.table)
    typed(app, "1 Tab 23")
    app.press("Ctrl+S" if leaving == "save" else "Ctrl+Q")
    kept = files.load(path if leaving == "save" else app.window.file_actions.autosave.path)
    assert kept.scene.data.column("x2").values.tolist() == [23]
    assert leaving == "quit" or app.window.table.hasFocus()
