"""The Code view in the window, on the projector and in exports."""

from pathlib import Path

import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QApplication

from playground.algorithms import plugged_in
from playground.cli import main
from playground.engine.frames.views import CODE
from playground.engine.timeline.run import Position
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark
from tests.stock import stock_scene

PLUGIN = Path(__file__).parents[2] / "docs/examples/my_algorithm.py"


def lit(listing):
    own = sorted(listing.lit.intersection(listing.function))
    return ["".join(text for text, _ in listing.lines[number - 1]).strip() for number in own]


def values(listing):
    return {variable.name: variable.value for variable in listing.variables}


@pytest.fixture
def kmeans(launch):
    app = launch(Bookmark(stock_scene("kmeans")))
    tabs = app.window.working.tabs
    app.click(tabs, tabs.tabRect(2).center().toTuple())
    return app


def test_it_lights_what_each_step_ran_forwards_and_backwards(kmeans):
    view = kmeans.window.working.code
    assert view.isVisible() and view.width() > 500
    kmeans.press("Right")
    assigned = view.listing
    assert "clusters = arg_min(distances)" in lit(assigned) and lit(assigned)[-1] == "yield Assigned(clusters)"
    kmeans.press("Right")
    assert lit(view.listing)[-1] == "yield Moved(centroids)" and view.listing.written == {"centroids"}
    assert values(view.listing)["centroids"] != values(assigned)["centroids"]
    kmeans.press("End", "Home", "Right")
    assert (view.listing.lit, view.listing.variables) == (assigned.lit, assigned.variables)


def test_closing_it_brings_back_the_chart_that_was_chosen(launch):
    app = launch(Bookmark(stock_scene("kmeans")))
    app.press("Right")
    app.open_tab(tabs := app.window.charts.tabs, "Scores")
    app.press("Ctrl+U", "Ctrl+U")
    assert tabs.tabText(tabs.currentIndex()) == "Scores"


def test_a_coarse_step_lights_all_that_it_passed_over(kmeans):
    kmeans.press("Up", "Right", "Right")
    assert {"yield Moved(centroids)", "yield Assigned(clusters)"} <= set(lit(kmeans.window.working.code.listing))


def test_the_wheel_scrolls_and_the_copy_runs_by_itself(kmeans):
    kmeans.press("Right")
    view = kmeans.window.working.code
    before = view.bar.value()
    kmeans.scroll(view, (100, 100), 2)
    assert view.bar.value() < before
    kmeans.click(view.copy)
    notebook = {}
    exec(QApplication.clipboard().text(), notebook)
    assert callable(notebook["kmeans"]) and "import playground" not in QApplication.clipboard().text()


def test_it_follows_another_algorithm_is_saved_and_gives_its_room_back(kmeans):
    kmeans.document.choose_algorithm("perceptron")
    kmeans.settle()
    assert kmeans.window.working.code.listing.title == "textbook/linear/perceptron.py"
    assert files.decode(files.encode(kmeans.workspace.bookmark()), "scene").chart == CODE
    kmeans.press("Ctrl+U")
    assert not kmeans.window.working.code.isVisible() and kmeans.window.charts.isVisible()
    assert kmeans.window.working.width() < 400


def test_a_scene_that_cannot_run_still_shows_its_code(kmeans):
    kmeans.menu("clear")
    listing = kmeans.window.working.code.listing
    assert kmeans.frame.problem and listing.title.endswith("kmeans.py") and not listing.lit


@pytest.mark.parametrize(("name", "has_canvas"), [("kmeans", True), ("roc", False)])
def test_the_projector_shows_it_beside_the_main_picture(launch, name, has_canvas):
    app = launch(Bookmark(stock_scene(name)))
    app.press("F5", "Ctrl+U", "PgDown")
    content = app.presenter.content
    assert content.code.lit and app.presenter.panes.isVisible() == has_canvas != app.presenter.view.isVisible()
    assert not content.layout.code.intersects(content.layout.body)


def test_a_plugin_shows_its_own_file(launch):
    try:
        app = launch(Bookmark(stock_scene("kmeans")), plugins=[PLUGIN])
        app.press("Ctrl+U", "Right")
        listing = app.window.working.code.listing
        assert listing.title == PLUGIN.name and "mean = data.X[near].mean(axis=0)" in lit(listing)
        assert {"here", "mean"} <= set(values(listing))
    finally:
        plugged_in.pop("mean-shift", None)


def test_an_export_has_the_code_as_real_text(qapp, tmp_path):
    files.save(scene := tmp_path / "in.playground", Bookmark(stock_scene("kmeans"), Position(1)))
    assert main(["export", str(scene), "-o", str(tmp_path / "out.pdf"), "--step", "2", "--code"]) == 0
    text = PdfReader(tmp_path / "out.pdf").pages[0].extract_text()
    assert "arg_min(distances)" in text and "kmeans.py" in text
