"""Edits to a lesson's scenes, the pen's notes and the ghost, and what is changed while presenting."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from playground.cli import main
from playground.engine.timeline.run import Position
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark, Lesson, Slide
from playground.ui.export.slides import ExportStyle, SlideMaker
from tests.stock import stock_scene


@pytest.fixture
def path(tmp_path):
    slides = tuple(Slide(Bookmark(stock_scene()), title, stops=(Position(1, 2),)) for title in ("One", "Two"))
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
    assert len(app.data) == 101 and len(app.workspace.panes.players) == 2 and not app.document.modified
    saved = first_scene(path)
    assert (len(saved.scene.data), saved.scene.algorithm, saved.position.ordinal) == (101, "knn-anomaly", 0)
    app.press(*["Ctrl+Z"] * 6)
    assert app.window.course.current.slide.bookmark.scene.algorithm == "svm" and len(app.data) == 100
    app.press("Right", "Right")
    app.menu("start-here")
    assert app.window.course.current.slide.start == app.player.timeline.position != Position()


@pytest.mark.parametrize(
    "actions", [("add", "kmeans", "add", "knn", "add"), ("add", "add", "kmeans", "add", "knn")], ids=["after", "before"]
)
def test_a_scene_can_be_added_before_or_after_it_is_set_up(app, actions):
    for action in actions:
        app.menu("add-scene") if action == "add" else app.choose(action)
    slides = app.window.course.current.lesson.slides
    assert [slide.bookmark.scene.algorithm for slide in slides] == ["svm", "kmeans", "knn"]
    assert slides[1].title.startswith("k-means")


def test_strokes_wipes_and_the_ghost_are_undone_before_the_points(app):
    app.click(app.canvas, app.pixel((1.5, 1)))
    scribble(app)
    scribble(app)
    app.press("End")
    app.press("G", "W")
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
    before, (pinned,) = app.canvas.grab().toImage(), app.marks("pinned")
    app.window.close()
    app = launch(path)
    app.until(lambda: app.marks("pinned"))
    assert app.canvas.grab().toImage() == before
    ghost, ink = SlideMaker(Slide(files.load(path)), ExportStyle()).overlay
    np.testing.assert_array_equal(ghost.lines[0], pinned.lines[0])
    np.testing.assert_array_equal(ink.lines[0], app.document.state.ink[0])

    pictures = []
    for key in ("W", "G", "G"):
        assert main(["export", str(path), "-o", str(tmp_path / "out.png"), "--size", "480x270"]) == 0
        pictures.append(Image.open(tmp_path / "out.png").tobytes())
        app.focus(app.canvas)
        app.press(key, "Ctrl+S")
    assert len(set(pictures)) == 3


def test_what_is_changed_while_presenting_waits_for_an_answer(launch, path):
    app = launch(path)
    bar = app.window.temporary_bar
    app.present()
    app.click(app.canvas, app.pixel((1.5, 1)))
    scribble(app)
    app.press("W", "Ctrl+Z", "Ctrl+Z")
    assert (len(app.document.state.ink), len(app.data)) == (0, 101)
    app.press("Ctrl+Y", "R", "Ctrl+Right", "Ctrl+Left")
    assert len(app.data) == 101 and app.document.scene.seed and app.document.state.ink and not bar.isVisible()
    QApplication.instance().screenRemoved.emit(app.presenter.screen())
    app.focus(app.canvas)
    app.press("Ctrl+S")
    assert bar.isVisible() and "without" in app.said[-1] and len(first_scene(path).scene.data) == 100

    # An edit after presenting builds on the changes, so it keeps them.
    for widget, size, strokes in ((bar.discard, 100, 0), (bar.keep, 101, 1), (app.canvas, 102, 1)):
        app.click(widget)
        app.press("Ctrl+S")
        saved = first_scene(path)
        assert not bar.isVisible() and (len(saved.scene.data), len(app.data), len(saved.ink)) == (size, size, strokes)
        app.press("Ctrl+Z")
        assert bar.isVisible() and len(app.data) == 101


def test_a_quit_while_presenting_keeps_the_offer(launch, path):
    app = launch(path)
    app.present()
    app.click(app.canvas, app.pixel((1.5, 1)))
    app.press("Ctrl+Right")
    app.menu("data:iris")
    app.window.close()
    later = launch()
    assert len(later.data) == 150 and not later.document.modified
    later.click(later.window.temporary_bar.keep)
    later.press("Ctrl+S")
    assert "other data in scene 2" in later.question
    later.answer("Replace")
    assert [len(slide.bookmark.scene.data) for slide in files.load(path).slides] == [101, 150]
