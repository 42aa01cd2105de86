import csv
import errno
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from playground.data import catalogue
from playground.ui.panels.order_dialog import OrderDialog


def preview(app):
    dialog = app.window.file_actions.dialog
    app.until(lambda: not dialog.background.pending and not dialog.progress.isVisible())
    return dialog


def test_the_preview_names_doubts_and_takes_corrections(app, tmp_path):
    path = tmp_path / "shirts.csv"
    path.write_text("price,weight,size,colour\n" + "1,2,S,red\n2,oops,L,Red\n3,4,M,blue\n" + "4,5,S,blue\n" * 9)
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    drop = QDropEvent(
        QPointF(9, 9), Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    )
    app.window.dropEvent(drop)
    dialog = preview(app)
    assert "'oops' in row 2" in dialog.notes.toPlainText() and "'Red' and 'red'" in dialog.notes.toPlainText()
    app.pick(dialog.column, "size")
    dialog.kind.setCurrentIndex(dialog.kind.findData("ordinal"))
    dialog.kind.activated.emit(dialog.kind.currentIndex())
    order = dialog.findChild(OrderDialog)
    for row, moves in ((0, 2), (0, 1)):
        order.list.setCurrentRow(row)
        for _ in range(moves):
            app.click(order.down)
    order.accept()
    app.pick(preview(app).target, "size")
    app.click(dialog.open_button)
    assert (app.data.target, app.data.column("size").kind, app.data.classes) == ("size", "ordinal", ("S", "M", "L"))
    app.focus(app.window)
    app.press("Ctrl+Z")
    assert app.data.name == "Two moons"


def test_a_workbooks_sheet_can_be_chosen(app, tmp_path):
    book = openpyxl.Workbook()
    for sheet, rows in ((book.active, 3), (book.create_sheet("Later"), 5)):
        for cells in [("a", "b"), *((row, row / 2) for row in range(rows))]:
            sheet.append(cells)
    book.save(tmp_path / "book.xlsx")
    app.window.file_actions.open(tmp_path / "book.xlsx")
    app.pick(preview(app).sheet, "Later")
    app.click(preview(app).open_button)
    assert len(app.data) == 5


def test_cells_pasted_from_a_spreadsheet(app):
    QApplication.clipboard().setText("x\ty\tkind\n1,5\t2\t<b>a</b>\n3,25\t4\tR&D\n")
    app.press("Ctrl+V")
    app.click(preview(app).open_button)
    assert app.data.column("x").values.tolist() == [1.5, 3.25] and set(app.data.classes) == {"<b>a</b>", "R&D"}
    assert app.document.modified
    QApplication.clipboard().clear()


def test_an_exercise_can_be_typed_in_and_undone(app):
    app.press("Ctrl+Shift+N")
    table = app.window.table
    for text in ("sunny", "30", "no", "rainy", "12", "yes"):
        QTest.keyClicks(table, text[0])
        editor = QApplication.focusWidget()
        QTest.keyClicks(editor, text[1:])
        QTest.keyClick(editor, Qt.Key.Key_Tab)
        app.settle()
        if table.state() == table.State.EditingState:
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Escape)
    assert [column.kind for column in app.data.columns] == ["nominal", "numeric", "nominal"]
    assert app.data.column("x2").values.tolist() == [30, 12] and app.data.classes == ("no", "yes")
    app.press("Ctrl+Z")
    assert app.data.labels.tolist() == [0, -1]


def test_the_tables_selection_is_the_canvass(app):
    app.press("Ctrl+T")
    table = app.window.table
    app.click(table.viewport(), table.visualRect(table.cells.index(2, 0)).center())
    np.testing.assert_array_equal(app.marks("selected")[0].at, app.frame.points.xy[[2]])
    app.focus(app.canvas)
    app.press("M")
    app.click(app.canvas, app.pixel(app.frame.points.xy[40]))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [40]


def test_the_training_columns_can_be_chosen(launch):
    app = launch(catalogue.load("iris"))
    menu = app.window.data_bar.features.menu()
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "All 4 columns").trigger()
    app.press("End")
    assert len(app.data.features) == 4 and any("slice" in note.text for note in app.frame.notes)


def test_a_scene_reopens_to_the_same_frame(app, launch, tmp_path):
    app.click(app.canvas, (70, 90))
    app.press("R", "+", *["Right"] * 5)
    app.press("Ctrl+S", settle=False)
    app.answer_file_dialog(tmp_path / "mine.playground")
    assert not app.document.modified and app.window.file_actions.recent() == [tmp_path / "mine.playground"]
    other = launch(tmp_path / "mine.playground")
    assert other.frame.caption == app.frame.caption and other.player.timeline.number == 6
    assert other.canvas.grab().toImage() == app.canvas.grab().toImage()


@pytest.mark.parametrize(
    ("content", "cause"), [('{"format": "ml-playground", "version": 99}', "newer"), ('{"format": "ml-pla', "damaged")]
)
def test_a_bad_file_leaves_the_open_work_alone(app, tmp_path, content, cause):
    (tmp_path / "bad.playground").write_text(content)
    scene = app.document.scene
    app.window.file_actions.open(tmp_path / "bad.playground")
    app.settle()
    assert cause in app.said[-1] and app.document.scene is scene


def test_a_full_disk_gives_a_message_and_leaves_the_old_file(app, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / "mine.playground"
    path.write_text("old")
    app.click(app.canvas, (70, 90))
    with monkeypatch.context() as patched:
        patched.setattr(os, "fsync", full)
        app.window.file_actions.save_to(path)
        app.settle()
    assert any("No space left" in text and "mine" in text for text in app.said)
    assert path.read_text() == "old" and app.document.modified


DRAW_AND_WAIT = """
import sys, time
import numpy as np
from playground.data import edits
from playground.data.dataset import blank
from playground.ui.app import application
from playground.ui.startup import open_window
app, window = application(), open_window(blank())
window.document.edit("Draw", lambda data: edits.add_points(data, np.ones((int(sys.argv[1]), 2)), 0))
while not window.file_actions.autosave.path.exists():
    app.processEvents()
    time.sleep(0.02)
print("saved", flush=True)
app.exec()
"""


def test_autosave_brings_back_the_points_of_two_killed_windows(launch):
    programs = [subprocess.Popen([sys.executable, "-c", DRAW_AND_WAIT, size], stdout=subprocess.PIPE) for size in "35"]
    try:
        assert [program.stdout.readline().strip() for program in programs] == [b"saved", b"saved"]
        assert launch(catalogue.load("iris")).window.file_actions.autosave.left_behind() == []  # they are still in use
    finally:
        for program in programs:
            program.kill()
            program.communicate()
    assert {len(launch().data), len(launch().data)} == {3, 5}


def test_predictions_are_exported_with_labels_that_stay_text(app, tmp_path):
    (tmp_path / "in.csv").write_text('x,y,class\n0,0,=1+1\n0,1,=1+1\n5,5,"@b"\n5,6,"@b"\n')
    app.window.file_actions.open(tmp_path / "in.csv", trusting=True)
    app.until(lambda: len(app.data) == 4)
    app.focus(app.window)
    app.press("End")
    app.window.commands["export-table"].trigger()
    app.answer_file_dialog(tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [row["predicted"] for row in rows] == [row["class"] for row in rows] == ["'=1+1"] * 2 + ["'@b"] * 2


def test_points_that_an_opened_file_replaced_can_be_recovered_after_quitting(app, launch):
    app.click(app.canvas, (70, 90))
    app.menu("data:iris")
    app.window.close()
    later, menu = launch(catalogue.load("wine")), QMenu()
    later.window.file_actions.autosave.fill(menu)
    left, replaced = menu.actions()
    assert left.text().startswith("Left") and left.text().endswith("Iris")
    replaced.trigger()
    assert replaced.text().startswith("Replaced") and len(later.data) == 101
