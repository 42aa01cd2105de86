"""Validation experiments through the real window, a file and the command line."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from playground.cli import main
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.scene import Scene
from playground.engine.timeline.run import LAST, Position, Run
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark
from playground.ui.canvas.hover import describe_point
from playground.ui.panels.chart_view import ChartView

MOONS, SINE = generate(Recipe("moons", 60, 0.7)), generate(Recipe("sine", 40))


def to_the_end(app):
    app.player.timeline.last()
    app.settle()
    app.until(lambda: app.player.timeline.finished and app.player.up_to_date)
    app.settle()


def click_on_trial(app, trial):
    view = next(each for each in app.window.findChildren(ChartView) if each.isVisible())
    view.grab()
    up, columns = view.board.plots[0].up, getattr(view.charts[0], "columns", None)
    app.click(
        view, app.spot(view, *(divmod(trial, len(columns))[::-1] if columns else (trial, up.value(sum(up.span) / 2))))
    )


@pytest.mark.parametrize(
    ("data", "learner", "parameters", "measure"),
    [(MOONS, "knn", {"n_neighbors": 3}, "accuracy"), (SINE, "linear-regression", {"degree": 4}, "RMSE")],
)
def test_the_button_and_the_key_cross_validate_the_learner_on_screen(launch, data, learner, parameters, measure):
    app = launch(Bookmark(Scene(data, learner, parameters, test_share=0.2)))
    for ask in (lambda: app.press("Ctrl+E"), lambda: app.click(app.window.algorithms.validate)):
        ask()
        assert app.document.scene.algorithm == "cross-validation"
        assert app.document.scene.settings().learner == ({"id": learner, **parameters},)
        to_the_end(app)
        assert "The 5 folds average" in app.frame.caption and measure in app.frame.caption
        view = app.window.charts.view
        view.grab()
        third = next(zone for zone in view.board.zones if zone.text.startswith("model 3"))
        app.click(view, third.rect.center().toPoint())
        assert app.frame.caption.startswith("Fold 3: trained") and app.frame.background is not None
        app.focus(app.window)
        app.press("Ctrl+Z")
        assert app.document.scene.algorithm == learner


def test_typed_values_are_tuned_on_a_grid_and_the_best_go_back_to_the_panel(launch):
    app = launch(Bookmark(Scene(MOONS, "decision-tree", {"criterion": "gini"}, test_share=0.2)))
    app.choose("tuning")
    app.type(app.control("values").field, "1, 2, 4")
    app.document.set_parameters("Grid", {"grid": True, "second_values": (1, 5)})
    to_the_end(app)
    click_on_trial(app, 4)
    assert app.frame.caption.startswith("With maximum depth = 2, min. samples per leaf = 5, the folds")
    to_the_end(app)
    chart, (note,) = app.frame.charts[0], [note for note in app.frame.notes if note.offer]
    app.document.take(note.offer)
    app.settle()
    best = {"max_depth": (1, 2, 4)[chart.best % 3], "min_samples_leaf": (1, 5)[chart.best // 3]}
    assert app.document.scene.parameters == {"criterion": "gini", **best}
    assert app.control("max_depth").field.text() == str(best["max_depth"]) and app.frame.problem is None


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("cross-validation", {"learner": "linear-regression degree=3"}),
        ("holdout", {"learner": "knn", "n_splits": 3}),
        ("tuning", {"learner": "knn weights=distance", "grid": True, "values": (1, 5), "cv": 2}),
        ("learning-curve", {"learner": "bagging n_estimators=2", "train_sizes": (5, 20), "cv": 2}),
    ],
)
def test_an_experiment_saves_reopens_and_exports(qapp, tmp_path, name, parameters):
    scene = Scene(SINE if name == "cross-validation" else MOONS, name, parameters, test_share=0.2, seed=4)
    path, picture = tmp_path / "saved.playground", tmp_path / "last.png"
    files.save(path, Bookmark(scene, Position(LAST)))
    reopened = files.load(path).scene
    assert [step.caption for step in Run(reopened).advance()] == [step.caption for step in Run(scene).advance()]
    assert main(["export", str(path), "-o", str(picture), "--size", "800x450"]) == 0
    chart = np.asarray(Image.open(picture).convert("RGB"), int)[100:350, 560:]
    assert (chart[..., 2] - chart[..., 0] > 60).sum() > 100  # its scores, in the accent's blue


def test_the_picture_and_the_hover_tell_a_validation_fold_from_the_test_set(launch, tmp_path):
    bookmark = Bookmark(Scene(MOONS, "tuning", {"values": [3], "cv": 2}, test_share=0.2), Position(1), chart="none")
    app = launch(replace(bookmark, position=Position(0)))

    def hover():
        return describe_point(app.document.scene, app.frame, int(app.frame.points.test.argmax()))[0]

    app.player.timeline.go(Position(1))
    app.settle()
    assert "validation points" in app.frame.caption and hover().endswith("in the validation fold")
    to_the_end(app)
    assert hover().endswith("held out for testing")
    files.save(saved := tmp_path / "tuning.playground", bookmark)
    picture = tmp_path / "fold.svg"
    assert main(["export", str(saved), "-o", str(picture)]) == 0
    assert ">validation<" in picture.read_text() and ">test<" not in picture.read_text()
