"""What the lesson on PCA claims, against the runs that it shows."""

from dataclasses import replace

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix

from playground.algorithms.reduction.pca import PCA
from playground.engine.timeline.run import Run
from tests.support import lesson_runs


def stage(run, number):
    return run[run.stops[1][number - 1]]


def separability(run, step):
    """How well a straight boundary tells the classes apart on a step's projection."""
    Z, y = step.model.embed(run.training.data.X), run.training.data.y
    return LinearDiscriminantAnalysis().fit(Z, y).score(Z, y)


def test_the_lesson_pca_ignores_the_labels():
    (iris,), (stripes,), (turned,), (raw,), (scaled,) = (lesson_runs("pca-labels", slide) for slide in range(1, 6))
    assert "Drag the handle" in stage(iris, 5).caption and separability(iris, iris[-1]) > 0.85

    assert stripes.metrics["explained"] > 0.75 and separability(stripes, stripes[-1]) < 0.5
    table = stripes.scene.data
    relabelled = table.with_columns(replace(table.column("class"), values=np.zeros(len(table))))
    same = Run(replace(stripes.scene, data=relabelled)).advance()
    np.testing.assert_array_equal(same[-1].model.components, stripes[-1].model.components)
    assert stage(turned, 5).metrics["explained"] < 0.25 and separability(turned, stage(turned, 5)) > 0.97

    assert "almost purely proline" in stage(raw, 3).caption and PCA.fails.data == "wine"
    Z, y = raw[-1].model.embed(raw.training.data.X), raw.training.data.y
    mistakes = confusion_matrix(y, LinearDiscriminantAnalysis().fit(Z, y).predict(Z))
    assert mistakes[1, 2] + mistakes[2, 1] > 30
    assert round(100 * scaled.metrics["explained"]) == 55 and separability(scaled, scaled[-1]) > 0.95
