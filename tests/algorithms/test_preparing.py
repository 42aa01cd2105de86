"""What the entries on preparing data show."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import playground
from playground.core.marks import Boxes, Dots, Rings, Segments, Sketch
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tests.algorithms.test_local_regressors import example
from tests.support import run_on


def test_scaling_moves_the_points_at_each_operation_and_draws_their_true_neighbours():
    run = example("scaling", "works")
    places, X = [step.story.plane.xy for step in run], run.training.data.X
    assert all(np.abs(places[step + 1] - places[step]).max() > 0.2 for step in range(4))
    for index, values in ((0, X), (-1, StandardScaler().fit_transform(X))):
        xy, spokes = places[index], next(mark for mark in run[index].story.marks if isinstance(mark, Segments))
        np.testing.assert_allclose(
            (xy - xy.mean(axis=0)) / xy[:, 0].std(), (values - values.mean(axis=0)) / values[:, 0].std(), atol=1e-9
        )
        row = (xy == spokes.start).all(axis=1).argmax()
        np.testing.assert_array_equal(spokes.end, xy[NearestNeighbors().fit(values).kneighbors()[1][row]])


def test_the_ticks_of_the_scaled_points_give_their_values():
    run = example("scaling", "works")
    plane, scaled = run[-1].story.plane, StandardScaler().fit_transform(run.training.data.X)
    for axis, ticks in enumerate(plane.ticks):
        values = [float(text.replace("−", "-")) for text in ticks.values()]
        np.testing.assert_allclose(np.interp(plane.xy[:, axis], list(ticks), values), scaled[:, axis], atol=1e-9)


def test_a_drawing_stays_on_its_own_axes_at_the_first_step():
    assert run_on("moons", "scaling")[0].story.plane is None


def test_a_row_has_no_place_until_it_gets_the_mean_of_those_in_its_window():
    run = example("imputation", "works")
    X, framer, viewport = run.training.data.X, Framer(run), Viewport().fitted(run.scene)
    row = np.isnan(X[:, 1]).argmax()
    waiting, imputed = (framer.frame(index, viewport) for index in (1, 2))
    window = next(mark for mark in run[2].story.marks if isinstance(mark, Boxes))
    inside = (window.low[0] <= X[:, 0]) & (X[:, 0] <= window.high[0]) & ~np.isnan(X[:, 1])
    assert np.isnan(waiting.points.xy[row, 1]) and inside.sum() == 5
    assert imputed.points.xy[row] == pytest.approx([X[row, 0], X[inside, 1].mean()])
    assert np.flatnonzero(imputed.points.groups >= 0).tolist() == [row]


def test_each_row_gets_its_copies_and_the_tree_gains_on_new_noisy_points():
    run = example("augmentation", "works")
    data, story = run.training.data, run[-1].story
    copies = next(mark for mark in story.marks if isinstance(mark, Dots))
    assert run.metrics["rows"] == 132 and copies.groups.tolist() == data.y.repeat(10).tolist()
    np.testing.assert_allclose((copies.at - data.X.repeat(10, axis=0)).std(axis=0), 0.15 * data.X.std(axis=0), rtol=0.2)
    fresh = data.X.repeat(100, axis=0) + np.random.default_rng(9).normal(size=(1200, 2)) * 0.15 * data.X.std(axis=0)
    trees = [mark.model for mark in story.marks if isinstance(mark, Sketch)]
    before, after = (100 * np.mean(tree.predict(fresh) != data.y.repeat(100)) for tree in trees)
    assert before > 10 and after < 4
    shown = [float(panel.label.split(": ")[1].split("%")[0]) for panel in story.charts[0].panels]
    assert shown == pytest.approx([before, after], abs=2.5)


def test_too_much_noise_marks_the_copies_that_land_nearest_to_another_class():
    run = example("augmentation", "fails")
    data, story = run.training.data, run[-1].story
    copies = next(mark for mark in story.marks if isinstance(mark, Dots)).at
    nearest_class = make_pipeline(StandardScaler(), KNeighborsClassifier(1)).fit(data.X, data.y).predict(copies)
    strays = copies[nearest_class != data.y]
    np.testing.assert_array_equal(next(mark for mark in story.marks if isinstance(mark, Rings)).at, strays)
    assert len(strays) > 20 and f"{len(strays)} of the 100 copies" in story.caption


def test_a_copy_of_a_point_that_two_classes_share_has_not_strayed():
    X, y = np.repeat([[0, 0], [1, 1], [2, 0]], 2, axis=0), [0, 1] * 3
    assert "another class" not in playground.run("augmentation", X, y, method="jitter", spread=0.1)[-1].caption


def test_without_labels_no_tree_is_fitted():
    run = example("augmentation", "works")
    unlabelled = Run(replace(run.scene, data=replace(run.scene.data, target=None))).advance()
    assert [chart.title for chart in unlabelled[-1].story.charts] == ["Shifts"]


def test_too_many_copies_are_refused():
    with pytest.raises(InputError, match="Make fewer"):
        playground.run("augmentation", np.zeros((6_000, 2)), method="jitter", n_copies=20)


def test_classes_keep_their_colours_through_binning():
    assert run_on("iris", "binning")[-1].story.groups is None
    assert np.bincount(example("binning", "works")[-1].story.groups).tolist() == [18, 12, 6, 4]
