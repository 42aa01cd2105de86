"""Which charts show, where they stand, and that it is saved."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from playground.algorithms import registry
from playground.core.charts import Table
from playground.engine.frames.comparing import pane_titles
from playground.engine.frames.layout import ChartChooser, Layout
from playground.scenes import files, library
from playground.scenes.bookmarks import Bookmark, Comparison, Pane, Slide
from playground.ui.export.slides import ExportStyle, SlideMaker
from playground.ui.slide import slide_layout
from tests.contract import begun, small_scene, spread_over
from tests.stock import stock_scene


def example(name):
    return Bookmark(stock_scene(name))


def area(widget):
    return widget.width() * widget.height()


def shown_in_turn(steps, room_for_two):
    showing, scene = ChartChooser(), stock_scene()
    views = ({title: [Table(title, (), ())] for title in step} for step in steps)
    return ["".join(showing.choose(each, scene, "", Layout(), room_for_two)) for each in views]


def test_a_chart_stays_put_for_as_long_as_the_steps_have_it():
    steps = ["A", "BA", "AB", "CB", "AC", "D"]
    assert shown_in_turn(steps, room_for_two=False) == ["A", "A", "A", "C", "C", "D"]
    assert shown_in_turn(steps, room_for_two=True) == ["A", "AB", "AB", "CB", "CA", "D"]


@pytest.mark.parametrize("name", [name for name, entry in registry().items() if entry.main_picture])
def test_a_main_picture_is_there_at_every_step(name):
    run = begun(small_scene(name, {}))
    for index in spread_over(run, 8):
        assert run.algorithm.main_picture in [chart.title for chart in run[index].story.charts]


def test_the_idea_gets_the_large_place_and_a_key_swaps_it_in_the_window_and_presenting(launch):
    app = launch(example("roc"))
    charts = app.window.charts
    assert charts.title == "ROC" and area(charts) > 2 * area(app.canvas)
    app.press("C")
    assert area(app.canvas) > 2 * area(charts) and app.player.viewport.width == app.canvas.width()
    app.press("F5")
    assert area(app.canvas) > 1.5 * area(app.presenter.view)
    app.press("C")
    assert area(app.presenter.view) > 1.5 * area(app.canvas)
    app.press("Esc")
    app.choose("svm")
    assert area(app.canvas) > 2 * area(charts)


def test_ctrl_and_a_click_shows_another_chart_and_the_layout_is_saved(launch):
    app = launch(example("mlp"))
    charts, tabs = app.window.charts, app.window.charts.tabs
    assert charts.titles == ["Network", "Progress"]

    app.open_tab(tabs, "Numbers")
    app.open_tab(tabs, "Network", Qt.KeyboardModifier.ControlModifier)
    app.press("Right")
    assert [chart.title for chart in charts.view.charts] == ["Numbers", "Network"]
    saved = files.decode(files.encode(app.workspace.bookmark()), "scene")
    assert (saved.chart, saved.layout) == ("Numbers", Layout(None, ("Network",)))
    shot = SlideMaker(Slide(saved), ExportStyle()).shot(saved.position)
    assert [chart.title for chart in shot.charts] == ["Numbers", "Network"]
    assert shot.layout.view.width() > 1.5 * shot.layout.body.width()


def test_a_comparisons_curves_are_overlaid(launch):
    app = launch(example("logistic-regression"))
    app.press("Ctrl+D")
    app.choose("mlp")
    app.window.charts.choose("Progress")
    app.settle()
    (chart,) = app.window.charts.view.charts
    curves = {curve.label: curve for curve in chart.curves}
    for pane, player in enumerate(app.workspace.panes.players, 1):
        np.testing.assert_array_equal(curves[f"pane {pane} train"].y, player.fetcher.curves[0].curves[0].y)


@pytest.mark.parametrize("panes", [2, 3, 4])
def test_panes_fill_their_place(qapp, panes):
    comparison = Comparison((Pane.of(stock_scene()),) * (panes - 1))
    layout = slide_layout(1024, 576, Slide(Bookmark(stock_scene(), comparison=comparison)))
    filled = sum(area(pane) for pane in layout.panes)
    assert filled > 0.78 * area(layout.body)


def test_a_pane_title_leaves_out_a_default_that_the_other_pane_lacks():
    ridge = replace(stock_scene(), algorithm="linear-regression", parameters={"penalty": "ridge", "alpha": 2})
    plain, through_origin = (replace(ridge, parameters={"fit_intercept": fit}) for fit in (True, False))
    assert pane_titles([ridge, plain]) == [
        "1  Linear regression · Penalty: ridge · α = 2",
        "2  Linear regression · Penalty: none",
    ]
    assert pane_titles([ridge, through_origin])[1].endswith("Fit an intercept: off")
    assert pane_titles([plain, through_origin])[0].endswith("Fit an intercept: on")


def test_long_pane_titles_are_read_whole(app, written):
    bookmark = library.lesson("how-many").slides[2].bookmark
    wordy = replace(bookmark.scene, parameters={**bookmark.scene.parameters, "gap_rule": "next"})
    app.workspace.open("Open", replace(bookmark, scene=wordy))
    app.settle()
    titles = pane_titles([player.scene for player in app.workspace.panes.players])
    words = Counter(" ".join(titles).replace("·", "").split())
    assert words <= Counter(" ".join(written(app.window.panes)).split())
    layout = slide_layout(1024, 576, Slide(app.workspace.bookmark()))
    assert words <= Counter(" ".join(line for title in layout.titled.titles for line in title).split())
    assert len(layout.titled.titles[0]) == 2


def test_the_projectors_canvas_sets_the_view_whatever_the_layout(launch):
    app = launch(library.lesson("gradient-descent"))
    app.press("F5")
    for key in ("Ctrl+Right", "Ctrl+Right", "C", "C", "C", "Esc"):
        app.press(key)
        view, canvas = app.player.viewport, app.canvas
        size = np.array(canvas.size().toTuple()) / canvas.magnification
        assert (view.width, view.height) == pytest.approx(size, abs=1) and canvas.viewport().size() == canvas.size()


def test_a_lessons_scene_keeps_its_layout_as_an_edit(launch):
    app = launch(library.lesson("gradient-descent"))
    app.press("C", "Ctrl+Right", "Ctrl+Left")
    assert app.workspace.swapped and app.document.modified
    app.press("C", "Ctrl+Z")
    assert app.workspace.swapped and area(app.window.charts) > area(app.canvas)


def test_a_fitted_view_is_saved_as_that_and_a_chosen_one_as_it_is(launch):
    app = launch(example("kmeans"))
    assert app.workspace.bookmark().viewport is None
    app.press("+")
    assert app.workspace.bookmark().viewport == app.player.viewport


def test_typed_points_come_into_view(launch):
    app = launch(example("kmeans"))
    app.press("Ctrl+Shift+N", *["1", "Tab", "1", "Return", "9", "Tab", "8", "Return"])
    view = app.player.viewport
    assert len(app.data) == 2 and (view.low < [1, 1]).all() and (view.high > [9, 8]).all()


def test_a_lessons_bar_takes_no_room_from_the_formula(app):
    app.window.resize(1280, 720)
    app.settle()
    height = app.window.working.height()
    app.window.course.open(library.lesson("choosing-k"))
    app.settle()
    assert app.window.working.isVisible() and app.window.working.height() >= height
