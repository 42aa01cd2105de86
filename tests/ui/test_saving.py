"""No save or export replaces a file unasked, and none replaces an input."""

import os
import shutil
from pathlib import Path

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.data import catalogue
from playground.scenes import files, library
from playground.scenes.bookmarks import Bookmark, Lesson, Slide
from tests.stock import stock_scene


def add_point(app):
    app.click(app.canvas, (70, 90))


def marked(app):
    return "•" in app.window.windowTitle()


def sizes(path):
    return [len(slide.bookmark.scene.data) for slide in files.load(path).slides]


@pytest.fixture
def lesson(tmp_path):
    slides = tuple(Slide(Bookmark(stock_scene()), title, "Look", "Secret") for title in ("One", "Two"))
    files.save(path := tmp_path / "class.playground", Lesson("Class", slides))
    return path


def test_the_ending_is_added_before_the_question(app, tmp_path):
    app.save_as(tmp_path / "week1.2")
    first = (path := tmp_path / "week1.2.playground").read_bytes()
    add_point(app)
    app.save_as(tmp_path / "week1.2")
    assert app.question == "week1.2.playground already exists."
    app.answer("Cancel")
    assert path.read_bytes() == first and marked(app)
    app.save_as(tmp_path / "week1.2")
    app.answer("Replace")
    assert len(files.load(path).scene.data) == 101 and not marked(app)

    for command, name in (("export-table", "fig1.2.csv"), ("export-frame.png", "fig1.2.png")):
        (tmp_path / name).write_text("old")
        app.menu(command)
        app.answer_file_dialog(tmp_path / "fig1.2")
        assert app.question == f"{name} already exists."
        app.answer("Cancel")
        assert (tmp_path / name).read_text() == "old" and app.window.export_actions.process is None


def test_a_saved_scene_becomes_a_lesson_and_undo_does_not_shrink_the_file_unasked(app, tmp_path):
    app.save_as(path := tmp_path / "x.playground")
    for _ in range(2):
        app.focus(app.canvas)
        app.press("Ctrl+K")
    assert marked(app)
    app.press("Ctrl+S")
    assert sizes(path) == [100, 100] and not marked(app) and not app.question
    for loss in ("scene 2 that is no longer", "holds a whole lesson"):
        app.focus(app.canvas)
        app.press("Ctrl+Z", "Ctrl+S")
        assert loss in app.question
        app.answer("Cancel")
        assert sizes(path) == [100, 100]
    app.press("Ctrl+S")
    app.answer("another name")
    app.answer_file_dialog(tmp_path / "y")
    assert sizes(path) == [100, 100] and isinstance(files.load(tmp_path / "y.playground"), Bookmark)


def test_other_data_in_a_lesson_is_saved_only_after_a_question(launch, lesson):
    app = launch(lesson)
    app.type(app.window.data_bar.recipe.controls["size"].field, "60")  # a setting, which loses nothing
    app.press("Ctrl+S")
    assert sizes(lesson) == [60, 100]
    app.menu("data:iris")
    app.press("Ctrl+S")
    assert "other data in scene 1" in app.question and sizes(lesson) == [60, 100]
    app.answer("Replace")
    assert sizes(lesson) == [150, 100]
    app.menu("edit-lesson")
    app.click(app.window.editor.buttons["Remove"])
    app.click(app.window.editor.buttons["Save"])
    assert sizes(lesson) == [100]


def test_closing_a_lesson_or_opening_a_scene_leaves_its_file_and_undo_returns_to_it(launch, lesson, tmp_path):
    app, before = launch(lesson), lesson.read_bytes()
    add_point(app)
    app.menu("close-lesson")
    app.press("Ctrl+S", settle=False)
    app.answer_file_dialog(scene := tmp_path / "scene.playground")
    app.focus(app.canvas)
    app.press("Ctrl+Z")
    app.window.file_actions.open(scene)
    app.settle()
    assert app.window.course.current is None and "Recover" in app.said[-1]
    add_point(app)
    app.press("Ctrl+S")
    assert lesson.read_bytes() == before and len(files.load(scene).scene.data) == len(app.data)
    while app.window.course.current is None:
        app.press("Ctrl+Z")
    app.press("Ctrl+S")
    assert sizes(lesson) == [101, 100] and isinstance(files.load(scene), Bookmark)


def test_a_scene_with_other_data_has_no_file(app, tmp_path):
    app.save_as(tmp_path / "x")
    app.menu("data:iris")
    app.press("Ctrl+S", settle=False)
    app.answer_file_dialog(tmp_path / "y")
    assert [len(files.load(tmp_path / f"{name}.playground").scene.data) for name in "xy"] == [100, 150]

    app.menu("add-scene")
    for command in ("save", "add-scene"):  # a change that was saved stays in its scene
        add_point(app)
        app.menu(command)
    app.menu("save")
    assert sizes(tmp_path / "y.playground") == [152, 152]


def test_a_change_by_another_window_is_noticed_by_its_content(launch, lesson):
    first, second, times = launch(lesson), launch(lesson), lesson.stat()
    add_point(second)
    second.press("Ctrl+S", "Ctrl+S")
    assert not second.question
    os.utime(lesson, ns=(times.st_atime_ns, times.st_mtime_ns))
    first.focus(first.canvas)
    first.press("R", "Ctrl+S")
    assert "changed by another window" in first.question
    first.answer("Cancel")
    assert sizes(lesson) == [101, 100] and marked(first)
    first.press("Ctrl+S")
    first.answer("Replace")
    assert sizes(lesson) == [100, 100]
    os.utime(lesson, (0, 0))
    first.press("R", "Ctrl+S")
    assert not first.question and not marked(first)


@pytest.mark.parametrize(
    ("command", "output", "make_link"),
    [
        pytest.param("export-table", "folder/../mine.csv", None, id="detour"),
        pytest.param("export-table", "hard.csv", os.link, id="hard-link"),
        pytest.param("save-as", "soft.playground", os.symlink, id="symbolic-link"),
    ],
)
def test_no_output_replaces_the_table(launch, tmp_path, command, output, make_link):
    (table := tmp_path / "mine.csv").write_text(text := "x,y,class\n0,0,a\n0,1,a\n5,5,b\n5,6,b\n")
    app = launch(library.lesson(library.TOUR))
    app.window.file_actions.open(table, trusting=True)
    app.until(lambda: len(app.data) == 4 and not app.window.file_actions.dialog)
    assert app.window.course.current is None and not marked(app)
    (tmp_path / "folder").mkdir()
    if make_link:
        make_link(table, tmp_path / output)
    app.said.clear()
    app.menu(command)
    app.answer_file_dialog((tmp_path / output).with_suffix(""))
    assert "the table that the data came from" in app.said[0] and not app.question and table.read_text() == text


def test_a_script_does_not_replace_a_plugin(launch, tmp_path):
    (plugin := tmp_path / "mine.py").write_text("not yet Python")
    app = launch(catalogue.load("iris"), plugins=[plugin])
    app.menu("export-script")
    app.answer_file_dialog(tmp_path / "mine")
    assert "plug-in" in app.said[-1] and plugin.read_text() == "not yet Python"


def test_the_students_file_has_no_notes_and_never_replaces_the_lesson(launch, lesson, tmp_path):
    app, before = launch(lesson), lesson.read_bytes()
    add_point(app)
    for command in ("export-students", "export-scene"):
        app.menu(command)
        app.answer_file_dialog(tmp_path / "class")
        assert "own file" in app.said.pop() and lesson.read_bytes() == before
        app.menu(command)
        app.answer_file_dialog(tmp_path / command)
    handout = tmp_path / "export-students.playground"
    assert b"Secret" not in handout.read_bytes() and sizes(handout) == [101, 100]
    assert files.load(handout).slides[1].text == "Look" and app.window.course.current.slide.notes == "Secret"
    assert len(files.load(tmp_path / "export-scene.playground").scene.data) == 101
    assert marked(app) and app.document.state.file.path == lesson


def test_text_that_is_still_being_typed_is_saved(launch, lesson):
    app = launch(lesson)
    app.menu("edit-lesson")
    for field, text in ((app.window.editor.texts["notes"], "Noted"), (app.control("C").field, "7")):
        app.focus(field)
        field.selectAll()
        QTest.keyClicks(field, text)
        app.press("Ctrl+S")
        assert QApplication.focusWidget() is field
    slide = files.load(lesson).slides[0]
    assert (slide.notes, slide.bookmark.scene.parameters["C"]) == ("Noted", 7)


def test_scenes_are_added_from_another_file(launch, lesson, tmp_path):
    shutil.copy(Path(__file__).parents[1] / "scenes/frozen/scene-1.playground", tmp_path)
    app = launch(lesson)
    app.menu("add-from-file")
    app.answer_file_dialog(tmp_path / "scene-1.playground")
    app.menu("save")
    assert sizes(lesson) == [100, len(app.data), 100] and app.document.scene.algorithm == "decision-tree"
