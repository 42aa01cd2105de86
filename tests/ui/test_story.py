"""A lecturer's first class, from an empty canvas to a dragged threshold."""

import numpy as np
import pytest

from playground.bundled import DATASETS
from playground.core.charts import Tree
from playground.data import catalogue
from playground.engine.timeline.run import Run


def test_draw_two_classes_step_a_perceptron_then_drag_a_support_vector(app):
    app.press("Ctrl+N")
    assert "Click on the canvas" in app.frame.problem.text
    for pixel in ((120, 120), (150, 200), (200, 140)):
        app.click(app.canvas, pixel)
    assert "second class" in app.frame.problem.text
    app.press("2", "S")
    app.drag(app.canvas, (420, 330), (470, 300), (520, 340))
    sprayed = len(app.data) - 3
    assert sprayed > 10 and app.data.labels.tolist() == [0] * 3 + [1] * sprayed
    points = app.data.matrix(app.data.axes)

    app.choose("perceptron")
    app.press("[", "Right")
    assert app.frame.caption.startswith("Point 1 belongs to A") and app.frame.line == 2
    app.press("Right")
    assert app.frame.line == 3 and all(app.player.formula)
    updated = app.frame.caption
    app.pick(app.window.transport.grain, 2)
    app.press("Right")
    assert app.frame.caption.startswith("Epoch 1 had")
    app.press("End")
    assert "no mistake" in app.frame.caption and not app.frame.points.wrong.any()
    scrubber = app.window.transport.scrubber
    app.drag(scrubber, (scrubber.width() - 8, 8), (scrubber.width() / 2, 8), (0, 8))
    assert app.frame.index == 0
    app.press("[", "[", "Right", "Right")
    assert app.frame.caption == updated

    app.choose("svm")
    np.testing.assert_array_equal(app.data.matrix(app.data.axes), points)
    app.pick(app.control("kernel").box, "linear")
    app.pick(app.control("margin").box, "hard")
    app.press("End", "P")
    start, margins = app.pixel(app.marks("support vector")[0].at[0]), []

    def note_margin():
        app.settle()
        margins.append(float({label: value for value, label in app.frame.stats}["margin"]))

    note_margin()
    towards = (np.array([310, 240]) - start) / 4
    app.drag(app.canvas, start, start + towards, start + 2 * towards, on_the_way=note_margin)
    assert margins[0] > margins[1] > margins[2]
    app.press("Ctrl+Z")
    np.testing.assert_array_equal(app.data.matrix(app.data.axes), points)


@pytest.fixture
def penguins(app):
    app.press("Ctrl+O", settle=False)
    app.answer_file_dialog(DATASETS / "penguins.csv")
    dialog = app.window.file_actions.dialog
    app.until(dialog.open_button.isEnabled)
    app.click(dialog.open_button)
    app.pick(app.window.data_bar.up, "flipper_length_mm")
    assert (len(app.data), app.data.target, app.data.axes) == (344, "species", ("bill_length_mm", "flipper_length_mm"))
    return app


def test_grow_a_tree_split_by_split_and_hover_a_node(penguins):
    app = penguins
    app.choose("decision-tree")
    assert "2 rows with missing values left out." in [note.text for note in app.frame.notes]
    app.press("]")
    for nodes in (3, 5):
        app.press("Right")
        (tree,) = app.window.charts.view.charts
        assert isinstance(tree, Tree) and len(tree.nodes) == nodes
    view, unlit = app.window.charts.view, app.canvas.grab().toImage()
    app.hover(view, app.spot(view, view.board.plots[0].width() / 2, 12))
    assert app.canvas.grab().toImage() != unlit


def test_run_kmeans_from_centroids_placed_by_hand(penguins):
    app, places = penguins, [(38, 190), (49, 196), (47, 217)]
    app.choose("kmeans")
    app.pick(app.control("init").box, "manual")
    for number, place in enumerate(places, 1):
        assert f"place centroid {number} of 3" in app.frame.caption
        app.click(app.canvas, app.pixel(place))
    assert len(app.data) == 344
    np.testing.assert_allclose(app.frame.handles.xy, places, atol=0.3)
    app.press("End")
    assert "converged" in app.frame.caption
    app.drag(app.canvas, app.pixel(app.frame.handles.xy[0]), app.pixel((35, 180)))
    np.testing.assert_allclose(app.document.scene.parameters["centroids"][0], (35, 180), atol=0.3)


def drag_threshold(app, value):
    view = app.window.charts.view
    app.drag_line(view, value)


def test_drag_the_dendrograms_cut(penguins):
    app = penguins
    app.choose("agglomerative")
    app.press("End")
    assert len(set(app.frame.points.groups) - {-1}) == 3
    drag_threshold(app, 45)
    clusters = len(set(app.frame.points.groups) - {-1})
    assert clusters > 3 and f"leaves {clusters} clusters" in app.frame.caption


def test_drag_an_anomaly_threshold(penguins):
    app = penguins
    app.choose("knn-anomaly")
    app.press("End")
    before = len(app.marks("flagged")[0].at)
    drag_threshold(app, 2)
    flagged = (app.frame.results > app.document.scene.parameters["threshold"]).sum()
    assert len(app.marks("flagged")[0].at) == flagged > before


def test_scaling_changes_kmeans_while_the_canvas_keeps_its_units(launch):
    app = launch(catalogue.load("penguins").with_roles(["bill_length_mm", "body_mass_g"]))
    app.choose("kmeans")
    app.press("End")
    raw = app.frame
    assert any("body_mass_g makes up" in note.text for note in raw.notes)
    app.click(
        app.canvas, next(rect for rect, offer in app.canvas.buttons if "scaling" in offer.label).center().toPoint()
    )
    np.testing.assert_array_equal(app.frame.points.xy, raw.points.xy)
    assert (app.frame.handles.xy[:, 1] > 3000).all()
    assert np.mean(app.frame.points.groups != raw.points.groups) > 0.15
    assert app.frame.caption == Run(app.document.scene).advance()[-1].caption
