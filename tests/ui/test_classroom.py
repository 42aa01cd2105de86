import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication

from playground.engine.timeline.run import Run
from playground.scenes import files, library
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES, mixed


def lesson_place(app):
    return app.window.course.current.index, app.player.timeline.number


def test_a_clicker_runs_a_lesson(launch):
    app = launch(library.lesson("gain-ratio"))
    app.present()
    assert app.presenter.isFullScreen()
    visited = []
    for key in ["PgDown"] * 4 + ["PgUp"] * 2:
        app.press(key)
        visited.append(lesson_place(app))
    assert visited == [(0, 2), (0, 3), (0, 6), (1, 1), (0, 6), (0, 3)]
    for blank in ("B", "."):
        app.press(blank)
        assert QColor(app.presenter.grab().toImage().pixel(300, 300)).name() == "#000000"
        app.press("PgDown")
        assert not app.presenter.cover.isVisible() and lesson_place(app) == (0, 3)
    app.press("Esc")
    assert app.presenter is None and app.window.canvas.isVisible()
    assert app.player.viewport.width == app.window.canvas.width()


def test_drawing_the_pen_and_the_spotlight_work_while_presenting(app):
    app.present()
    app.click(app.canvas, app.pixel((1.5, 1)))
    np.testing.assert_allclose(app.data.matrix(app.data.axes)[-1], (1.5, 1), atol=0.02)
    plain = app.canvas.grab().toImage()
    app.press("D")
    app.drag(app.canvas, (100, 200), (150, 220), (200, 200))
    assert len(app.data) == 101 and app.canvas.grab().toImage() != plain
    app.press("W", "O")
    app.hover(app.canvas, (120, 150))
    lit = app.canvas.grab().toImage()
    assert lit.pixel(120, 150) == plain.pixel(120, 150)
    assert QColor(lit.pixel(420, 400)).lightness() < QColor(plain.pixel(420, 400)).lightness() / 2


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080), (3840, 2160)])
def test_text_reads_from_the_back_row(launch, monkeypatch, size):
    app, heights = launch(library.lesson(library.TOUR)), {}
    app.present()
    app.presenter.showNormal()
    app.presenter.resize(*size)
    draw = Brush.text

    def measured(brush, rect, text, *style, **named):
        draw(brush, rect, text, *style, **named)
        painter = brush.painter
        heights[text] = painter.font().pixelSize() * np.hypot(painter.transform().m11(), painter.transform().m12())

    for scene in range(1, len(library.lesson(library.TOUR).slides)):  # after the title slide
        app.window.course.go_to(scene)
        app.settle()
        with monkeypatch.context() as patched:
            patched.setattr(Brush, "text", measured)
            app.canvas.redraw()
            app.presenter.grab()
        caption = next(
            height for text, height in heights.items() if len(text) > 30 and app.frame.caption.startswith(text)
        )
        assert caption >= size[1] / 30 and min(heights.values()) >= size[1] / 50 and len(heights) > 10
    scale = app.canvas.magnification
    app.focus(app.canvas)
    app.press("Ctrl+=")
    assert app.canvas.magnification > scale
    app.press("Ctrl+-")
    assert app.canvas.magnification == scale


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_has_a_contrast_of_four_and_a_half(theme):
    def luminance(colour):
        parts = np.array(QColor(colour).getRgbF()[:3])
        return np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4) @ [0.2126, 0.7152, 0.0722]

    fields = [theme.heat, *(mixed(theme.card, group, theme.tint) for group in theme.groups)]
    fields += [mixed(theme.card, theme.shade(end), 0.55) for end in (0, 1)]
    inks = (theme.ink, theme.muted, theme.accent, theme.alert)
    pairs = [(ink, ground) for ink in inks for ground in (theme.card, theme.accent_wash)]
    pairs += [(theme.ink, field) for field in fields] + [
        (theme.on_accent, theme.accent),
        (theme.on_accent, theme.alert),
    ]
    for pair in pairs:
        dark, light = sorted(map(luminance, pair))
        assert (light + 0.05) / (dark + 0.05) >= 4.5, pair


def test_the_lecturer_sees_the_notes_and_the_next_frame_and_unplugging_loses_nothing(launch):
    app = launch(library.lesson("gain-ratio"))
    app.present()
    speaker = app.window.speaker
    assert speaker.isVisible() and speaker.notes.toPlainText() == library.lesson("gain-ratio").slides[0].notes
    coming = speaker.next_frame.caption
    app.press("PgDown")
    assert app.frame.caption == coming != speaker.next_frame.caption
    QApplication.instance().screenRemoved.emit(app.presenter.screen())
    app.settle()
    assert app.presenter is None and app.frame.caption == coming and "projector" in app.said[-1]


TWO_SCREENS = """
from playground.ui.app import application
from playground.ui.startup import open_window
app, window = application(), open_window()
window.commands["present"].trigger()
app.processEvents()
shown = window.presenting.presenter
print(window.screen().name(), shown.screen().name(), shown.width(), shown.devicePixelRatio())
print(window.speaker.isVisible())
window.close()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="a drive's colon cannot be part of the platform's name")
def test_with_two_screens_the_class_gets_the_other_one(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1440, "height": 900, "logicalDpi": 96, "logicalBaseDpi": 96},
        {
            "name": "projector",
            "x": 1440,
            "y": 0,
            "width": 3840,
            "height": 2160,
            "logicalDpi": 192,
            "logicalBaseDpi": 96,
        },
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    environment = os.environ | {"QT_QPA_PLATFORM": f"offscreen:configfile={tmp_path / 'screens.json'}"}
    printed = subprocess.check_output([sys.executable, "-c", TWO_SCREENS], env=environment, text=True, timeout=120)
    assert printed.split() == ["laptop", "projector", "1920", "2.0", "True"]


def test_panes_share_points_and_split_but_not_the_algorithm(app):
    app.press("Ctrl+D")
    app.choose("decision-tree")
    app.press("Right", "Right")
    first, second = app.workspace.panes.players
    assert (first.scene.algorithm, second.scene.algorithm) == ("svm", "decision-tree")
    assert first.frame.index == second.frame.index == 2 and first.viewport == second.viewport
    assert app.player.timeline.total == len(Run(first.scene).advance())  # the longer run's

    app.click(app.window.panes.canvases[first], (40, 60))
    assert len(first.frame.points.xy) == len(second.frame.points.xy) == 101
    np.testing.assert_array_equal(first.frame.points.test, second.frame.points.test)
    app.menu("together")
    assert all(player.frame.caption == Run(player.scene).advance()[-1].caption for player in (first, second))
    (table,) = app.window.charts.view.charts
    assert table.rows[0] == ("train accuracy", first.frame.stats[0][0], second.frame.stats[0][0])

    (hatching,) = [
        mark for mark in app.window.panes.canvases[first].shown_frame().marks if mark.label == "they disagree"
    ]
    middles = np.array([line.mean(axis=0) for line in hatching.lines])
    ours, theirs = (Run(player.scene).advance()[-1].model.predict(middles) for player in (first, second))
    assert len(middles) > 20 and np.mean(ours != theirs) > 0.95

    app.click(app.window.panes, (60, 8))
    assert app.document.scene.algorithm == "svm" and app.control("C").field.text() == "10"
    app.press("Ctrl+D", "Ctrl+D", "Ctrl+D")
    assert len(app.window.panes.canvases) == 4
    app.press("Ctrl+Shift+D")
    assert len(app.window.panes.canvases) == 1 and len(app.data) == 101


def test_a_pinned_result_stays_as_a_ghost(app):
    app.press("End", "G")
    pinned = app.frame.background.boundary
    app.type(app.control("C").field, "0.1")
    (ghost,) = app.marks("pinned")
    np.testing.assert_array_equal(ghost.lines[0], pinned[0])
    assert not np.array_equal(app.frame.background.boundary[0], pinned[0])
    app.press("G")
    assert not app.marks("pinned")


def test_a_result_pinned_before_it_shows_is_of_the_scene_as_it_was_then(app):
    app.press("End")
    wanted = app.frame.background.boundary
    app.press("Home")
    with app.workspace.worker.gathering():  # so that no frame arrives meanwhile
        app.player.timeline.last()
        app.window.commands["pin"].trigger()
        app.document.change("Change C", parameters={"C": 0.1})
    edits = app.document.history.count()
    app.until(lambda: app.marks("pinned"))
    np.testing.assert_array_equal(app.marks("pinned")[0].lines[0], wanted[0])
    assert app.document.history.count() == edits


def asked(app, algorithm):
    app.choose(algorithm)
    app.press("A")
    assert app.workspace.quiz.waiting
    return app.workspace.quiz.question


def revealed(app):
    index, size = app.frame.index, len(app.data)
    app.press("PgDown")
    assert app.frame.index == index + 1 and size == 100
    return app.canvas.shown_frame().caption


def test_guess_where_a_centroid_goes(app):
    question = asked(app, "kmeans")
    app.click(app.canvas, app.pixel(question.at[0] + [0.3, 0.4]))
    assert float(revealed(app).removeprefix("The guess was off by ").split(". ")[0]) == pytest.approx(0.5, abs=0.02)
    assert (app.frame.handles.xy == question.at[0]).all(axis=1).any()
    app.press("Right")
    assert not app.marks("guess")


def test_guess_the_next_split(app):
    question = asked(app, "decision-tree")
    assert question.feature == 1
    app.drag(app.canvas, app.pixel((-1, question.value + 0.25)), app.pixel((1, question.value + 0.25)))
    assert revealed(app).startswith("The right axis, but off by 0.2")


def test_guess_which_clusters_merge(app):
    question = asked(app, "agglomerative")
    app.player.camera.look_at(app.player.viewport.around(question.left[0], np.full(2, 2e-4)))
    for side in (question.left, question.right):
        app.click(app.canvas, app.pixel(side[0]))
    assert revealed(app).startswith("The guess was right.")


def test_guess_the_class_at_the_probe(app):
    app.press("End", "Q")
    app.click(app.canvas, app.pixel((1, -0.5)))
    app.press("A")
    assert app.canvas.shown_frame().probe is app.canvas.shown_frame().background is None  # they would tell
    app.press("1")
    assert revealed(app).startswith("Not A, but B.")


def test_a_lesson_is_made_in_the_window_and_saved_as_one_file(app, launch, tmp_path):
    editor = app.window.editor
    app.press("Ctrl+K")
    app.type(editor.title, "Margins")
    app.type(editor.texts["text"], "<b>Look</b>")
    app.type(editor.texts["notes"], "Secret")
    app.focus(app.canvas)
    app.press("Right", "Right", "K")
    app.click(editor.shown["algorithms"])
    app.focus(app.canvas)
    app.choose("kmeans")
    app.click(editor.buttons["Add"])
    app.click(editor.buttons["Remove"])
    app.menu("undo")
    app.click(editor.buttons["↑"])
    app.window.commands["save"].trigger()
    app.answer_file_dialog(tmp_path / "class.playground")

    first, second = files.load(tmp_path / "class.playground").slides
    assert first.bookmark.scene.algorithm == "kmeans"
    assert (second.title, second.text, second.notes, second.hidden) == (
        "Margins",
        "<b>Look</b>",
        "Secret",
        ("algorithms",),
    )
    assert [stop.ordinal for stop in second.stops] == [2]
    student = launch(tmp_path / "class.playground")
    student.click(student.window.lesson_bar.buttons["next-scene"])
    assert student.window.lesson_bar.text.laid_out(500).document.toPlainText() == "<b>Look</b>"
    assert not student.window.algorithms.list.isVisible()


def test_an_unsaved_lesson_comes_back(app, launch):
    app.press("Ctrl+K")
    app.type(app.window.editor.title, "Not saved")
    app.window.close()
    assert launch().window.course.current.slide.title == "Not saved"


def test_the_tour_opens_on_the_first_launch_only(launch):
    first = launch()
    assert first.window.course.current.lesson is library.lesson(library.TOUR)
    assert first.frame.background and first.player.timeline.at_end  # so that a click moves a boundary
    first.window.close()
    assert launch().window.course.current is None


def test_an_earlier_bookmark_is_reached_and_drawing_survives_turning_back(app):
    app.press("End")
    course = app.window.course
    course.add_scene()
    app.press("K", "Home", "Right", "Right", "K")
    course.add_scene()
    course.go_to(0)
    app.present()
    assert lesson_place(app) == (0, 3)
    app.press("PgDown", "PgDown")
    app.click(app.canvas, app.pixel((1.5, 1)))
    app.press("PgUp", "PgDown")
    assert course.current.index == 1 and len(app.data) == 101
