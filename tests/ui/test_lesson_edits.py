"""Edits to a lesson's scenes, the pen's notes and the ghost, and what is changed while presenting."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from playground.cli import main
from playground.engine.run import Position
from playground.engine.scene import opening_scene
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark, Lesson, Slide
from playground.ui.export.overlay import overlay_of


@pytest.fixture
def path(tmp_path):
    slides = tuple(Slide(Bookmark(opening_scene()), title, stops=(Position(1, 2),)) for title in ("One", "Two"))
    files.save(path := tmp_path / "class.playground", Lesson("Class", slides))
    return path


def scribble(app):
    app.press("D")
    app.drag(app.canvas, (100, 200), (150, 220), (200, 200))
    app.press("P")


def first_scene(path):
    return files.load(path).slides[0].bookmark


def test_edits_are_kept_saved_and_undone_and_looking_changes_nothing(launch, path):
    app = launch(path)
    app.press("Right", "End", "+", "V", "Ctrl+Right", "Right", "Ctrl+Left")
    assert not app.document.modified
    app.click(app.canvas, (70, 90))
    app.choose("knn-anomaly")
    app.press("End", "Ctrl+D", "Ctrl+Right")
    assert len(app.data) == 100 and app.document.scene.algorithm == "svm"
    app.press("Ctrl+S", "Ctrl+Left", "Ctrl+Tab")
    assert len(app.data) == 101 and len(app.workspace.rivals.players) == 2 and not app.document.modified
    saved = first_scene(path)
    assert (len(saved.scene.data), saved.scene.algorithm, saved.position.ordinal) == (101, "knn-anomaly", 0)
    app.press(*["Ctrl+Z"] * 6)
    assert app.window.course.current.slide.bookmark.scene.algorithm == "svm" and len(app.data) == 100
    app.press("Right", "Right")
    app.menu("start-here")
    assert app.window.course.current.slide.start == app.player.position != Position()


@pytest.mark.parametrize(
    "actions", [("add", "kmeans", "add", "knn", "add"), ("add", "add", "kmeans", "add", "knn")], ids=["after", "before"]
)
def test_a_scene_can_be_added_before_or_after_it_is_set_up(app, actions):
    for action in actions:
        app.menu("add-scene") if action == "add" else app.choose(action)
    slides = app.window.course.current.lesson.slides
    assert [slide.bookmark.scene.algorithm for slide in slides] == ["svm", "kmeans", "knn"]
    assert slides[1].title.startswith("k-means")


@pytest.mark.parametrize("presenting", [False, True])
def test_strokes_wipes_and_the_ghost_are_undone_before_the_points(app, presenting):
    if presenting:
        app.present()
    app.click(app.canvas, app.pixel((1.5, 1)))
    scribble(app)
    scribble(app)
    app.press("End", "G", "W")
    seen = []
    for _ in range(5):
        seen.append((len(app.document.state.ink), bool(app.marks("pinned")), len(app.data)))
        app.press("Ctrl+Z")
    assert seen == [(0, True, 101), (2, True, 101), (2, False, 101), (1, False, 101), (0, False, 101)]
    assert len(app.data) == 100


def test_notes_and_the_ghost_reopen_and_are_exported(app, launch, tmp_path):
    app.press("End", "G")
    app.click(app.canvas, (70, 90))  # so the ghost has data of its own
    app.type(app.control("C").field, "0.1")
    app.focus(app.canvas)
    scribble(app)
    app.save_as(path := tmp_path / "scene.playground")
    other = launch(path)
    other.until(lambda: other.marks("pinned"))
    assert other.canvas.grab().toImage() == app.canvas.grab().toImage()
    ghost, ink = overlay_of(files.load(path))
    np.testing.assert_array_equal(ghost.lines[0], app.marks("pinned")[0].lines[0])
    np.testing.assert_array_equal(ink.lines[0], app.document.state.ink[0])

    pictures = []
    for key in ("W", "G", "F1"):
        assert main(["export", str(path), "-o", str(tmp_path / "out.png"), "--size", "480x270"]) == 0
        pictures.append(Image.open(tmp_path / "out.png").tobytes())
        app.focus(app.canvas)
        app.press(key, "Ctrl+S")
    assert len(set(pictures)) == 3


def present_and_change(app):
    app.present()
    app.click(app.canvas, app.pixel((1.5, 1)))
    app.press("R")
    scribble(app)
    app.press("Ctrl+Right")
    assert not app.document.state.ink
    app.press("Ctrl+Left")
    assert len(app.data) == 101 and app.document.scene.seed and app.document.state.ink


@pytest.mark.parametrize("keep", [True, False])
def test_what_is_changed_while_presenting_waits_for_an_answer(launch, path, keep):
    app = launch(path)
    bar = app.window.temporary_bar
    present_and_change(app)
    assert not bar.isVisible()
    QApplication.instance().screenRemoved.emit(app.presenter.screen())
    app.focus(app.canvas)
    app.press("Ctrl+S")
    assert bar.isVisible() and "without" in app.said[-1] and len(first_scene(path).scene.data) == 100
    app.click(bar.keep if keep else bar.discard)
    app.press("Ctrl+S")
    saved = first_scene(path)
    assert not bar.isVisible() and len(saved.scene.data) == len(app.data) == 100 + keep and len(saved.ink) == keep
    app.press("Ctrl+Z")
    assert bar.isVisible() and len(app.data) == 101


def test_an_edit_after_presenting_is_never_temporary(launch, path):
    app = launch(path)
    present_and_change(app)
    app.press("Esc")
    app.focus(app.canvas)
    app.click(app.canvas, (70, 90))
    app.press("Ctrl+S")
    assert len(first_scene(path).scene.data) == 102 and not app.window.temporary_bar.isVisible()


@pytest.mark.parametrize("other_data", [False, True])
def test_a_quit_while_presenting_keeps_the_offer(launch, path, other_data):
    app = launch(path)
    present_and_change(app)
    if other_data:
        app.menu("data:iris")
    size = len(app.data)
    app.window.close()
    later = launch()
    assert len(later.data) == size and not later.document.modified
    later.click(later.window.temporary_bar.keep)
    later.press("Ctrl+S")
    assert bool(later.question) == other_data
    if other_data:
        later.answer("Replace")
    assert len(first_scene(path).scene.data) == size
