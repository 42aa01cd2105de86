"""On a projector's 1280×720, nothing of the examples is cut off: no label, control or point."""

import pytest
from PySide6.QtWidgets import QLabel, QScrollArea

from playground.algorithms import find
from playground.engine.scene import example_scene
from playground.scenes import library
from playground.scenes.bookmarks import Bookmark
from playground.ui.paint.brush import Brush, elided
from playground.ui.paint.pointers import off_view


@pytest.fixture
def cut_short(monkeypatch):
    """The texts that a window paints or labels with an ellipsis."""
    texts, paint = [], Brush.text

    def record(brush, rect, text, ink="", size=12, bold=False, **options):
        texts.append(elided(text, rect.width(), size, bold))
        paint(brush, rect, text, ink, size, bold, **options)

    def of(app):
        app.window.resize(1280, 720)
        app.settle()
        texts.clear()
        app.window.grab()
        labels = [each.text() for each in app.window.findChildren(QLabel) if each.isVisible()]
        return [text for text in (*texts, *labels, app.window.toolbar.dataset.text()) if "…" in text]

    monkeypatch.setattr(Brush, "text", record)
    return of


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("naive-bayes", "works"),
        ("voting", "works"),
        ("stacking", "works"),
        ("mixture-of-experts", "fails"),
        ("concept-drift", "works"),
        ("augmentation", "fails"),
    ],
)
def test_an_example_is_labelled_in_full(launch, cut_short, name, case):
    app = launch(Bookmark(example_scene(name, getattr(find(name), case))))
    assert app.document.scene.algorithm == name and not cut_short(app)
    app.press("End")
    assert not cut_short(app)


@pytest.mark.parametrize(("lesson", "slide"), [("preparing", 1), ("generative", 0), ("correlation-causation", 4)])
def test_a_lessons_scene_is_labelled_in_full(app, cut_short, lesson, slide):
    app.workspace.open("Open", library.lesson(lesson).slides[slide].bookmark)
    assert not cut_short(app)


@pytest.mark.parametrize(("name", "case"), [("pca", "fails"), ("cross-validation", "works")])
def test_the_parameters_are_no_wider_than_their_panel(launch, name, case):
    app = launch(Bookmark(example_scene(name, getattr(find(name), case))))
    app.window.resize(1280, 650)
    app.settle()
    areas = [each for each in app.window.algorithms.findChildren(QScrollArea) if each.isVisible()]
    assert areas and all(each.widget().width() <= each.viewport().width() for each in areas)


@pytest.mark.parametrize("lesson", ["thresholds", "many-opinions", "failed-group"])
def test_a_legend_of_two_rows_hides_no_point_of_a_small_canvas(app, lesson):
    app.window.resize(1280, 650)
    app.workspace.open("Open", library.lesson(lesson).slides[0].bookmark)
    app.settle()
    app.press("End")
    assert app.canvas.height() < 250
    assert not off_view(app.frame.points.xy, app.canvas.plot.inside)


def test_a_small_canvas_drops_a_notes_explanation_instead_of_cutting_it(app, written):
    app.window.resize(1280, 650)
    app.workspace.open("Open", library.lesson("thresholds").slides[0].bookmark)
    app.settle()
    assert {"Scaling is on.", "Positive: B."} <= set(written(app.canvas))
