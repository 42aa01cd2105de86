import os
import shutil
from pathlib import Path

import pytest
from PySide6.QtTest import QTest

from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.scenes import files, library, recovery
from playground.ui.files.autosave import LEAST_SET_ASIDE, SET_ASIDE
from playground.ui.settings import data_folder

FROZEN = Path(__file__).parents[1] / "scenes/frozen"


def panes(app):
    scenes = [player.scene for player in app.workspace.panes.players]
    return [(scene.algorithm, scene.settings(), scene.preparation, scene.seed) for scene in scenes]


def test_settings_alone_come_back_with_the_notes_and_the_ghost(app, launch):
    app.press("End", "G", "Ctrl+D", "R", "D")
    app.drag(app.canvas, (100, 200), (150, 220))
    app.choose("knn")
    app.document.change("Scale", preparation=Preparation(scaling="min-max"))
    app.focus(field := app.control("n_neighbors").field)
    field.selectAll()
    QTest.keyClicks(field, "9")  # and no Enter
    app.window.close()
    later = launch()
    later.until(lambda: later.marks("pinned"))
    assert panes(later) == panes(app) and later.document.scene.settings().n_neighbors == 9
    assert len(later.document.state.ink) == 1


@pytest.mark.parametrize("meanwhile", ["nothing", "changed", "shrunk"])
def test_recovered_work_has_its_file_only_where_that_is_safe(app, launch, tmp_path, meanwhile):
    app.menu("add-scene")
    app.save_as(path := tmp_path / "mine.playground")
    if meanwhile == "shrunk":
        app.press("Ctrl+Z")
    app.press("R")
    app.window.close()
    if meanwhile == "changed":
        path.write_bytes(path.read_bytes() + b"\n")
    before, later = path.read_bytes(), launch()
    assert later.document.scene.seed == app.document.scene.seed and later.document.modified
    later.press("Ctrl+S")
    if meanwhile == "nothing":
        assert files.load(path).slides[0].bookmark.scene.seed == app.document.scene.seed
    else:
        later.answer_file_dialog(tmp_path / "other")
        assert path.read_bytes() == before and (tmp_path / "other.playground").exists()


def test_saved_or_untouched_work_leaves_nothing_behind(app, launch, tmp_path):
    app.press("R")
    app.save_as(tmp_path / "mine")
    app.press("R", "Ctrl+S", settle=False)
    app.window.close()
    other = launch(library.lesson("gain-ratio"))
    other.press("Ctrl+Right", "Right")
    other.menu("close-lesson")
    other.window.close()
    assert not list((data_folder() / "autosave").rglob("*.playground"))


def test_autosaves_of_version_1_come_back(launch):
    (folder := data_folder() / "autosave").mkdir(parents=True)
    for age, name in enumerate(("scene-1", "lesson-1")):
        os.utime(shutil.copy(FROZEN / f"{name}.playground", folder), (age, age))
    app = launch()
    assert app.window.course.current.slide.notes == "Private" and "earlier window" in app.window.banner.text.text()
    app.window.file_actions.autosave.recover(folder / "scene-1.playground")
    app.settle()
    assert app.document.scene.algorithm == "decision-tree" and app.document.modified
    (replaced,) = app.window.file_actions.autosave.left_behind(SET_ASIDE)
    assert files.load(replaced).slides[0].notes == "Private"


def test_replaced_work_is_set_aside_once_and_outlasts_many_others(app):
    autosave = app.window.file_actions.autosave
    app.click(app.canvas, (70, 90))
    app.menu("data:iris")
    app.press("Ctrl+Z", "Ctrl+Y", "Ctrl+Z", "Ctrl+Y")
    autosave.flush()
    (first,) = autosave.left_behind(SET_ASIDE)
    for seed in range(1, LEAST_SET_ASIDE + 2):
        app.document.change("Seed", seed=seed)
        app.window.course.open(library.lesson("gain-ratio"))
    autosave.flush()
    assert len(recovery.load(first).content.scene.data) == 101
    os.utime(first, (0, 0))
    app.press("R")
    app.menu("close-lesson")
    autosave.flush()
    assert not first.exists()


def test_other_windows_work_is_announced_once(app, launch):
    app.press("R")
    app.window.close()
    for announced in (True, False):
        window = launch(catalogue.load("iris")).window
        assert window.banner.isVisible() == announced
        window.close()
