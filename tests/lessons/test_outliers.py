"""What the lessons on anomalies claim, held to their computed runs."""

from dataclasses import replace

import numpy as np

from playground.data import edits
from playground.engine.timeline.run import Run
from playground.scenes import library
from tests.support import all_lesson_runs, lesson_runs


def found(run):
    return tuple(run.metrics[kind] for kind in edits.ANOMALY_KINDS)


def test_three_kinds_of_anomaly():
    (distance,), (context,), (clusters,), panes, (forest,) = (lesson_runs("anomalies", slide) for slide in range(1, 6))
    assert np.bincount(distance.scene.data.labels).tolist() == [87, 3, 3, 7]
    assert found(distance) == (3, 0, 0) and distance.metrics["flagged"] == 6
    assert found(context) == (3, 3, 0) and context.metrics["precision"] == 1
    assert found(clusters) == (3, 0, 7) and clusters.metrics["precision"] == 1
    assert list(map(found, panes)) == [(3, 3, 0), (3, 0, 7)]
    assert forest.metrics["precision"] < 1 and all(found(forest))
    assert forest.metrics["auc"] > max(0.95, *(run.metrics["auc"] for run in (distance, context, clusters)))
    robust = Run(replace(context.scene, parameters={"method": "median"})).advance()
    strays = context.training.data.X[context.scene.data.labels == 1]
    assert (context[-1].model.context.at(strays)[1] > robust[-1].model.context.at(strays)[1]).all()
    assert clusters[clusters.stops[1][7]].caption.startswith("Cluster 5 is small")
    wider = Run(replace(distance.scene, parameters={"n_neighbors": 10, "contamination": 0.1})).advance()
    assert wider.metrics["collective"] == 7


def test_what_is_usual():
    linear, bent, single, polluted, clean = all_lesson_runs("what-is-usual")
    assert "keep 74%" in linear[-1].caption and "keep 98%" in bent[-1].caption and "keeps 74%" in bent[-1].caption
    X = single.training.data.X
    outliers, euclidean = np.argsort(single.predictions)[-2:], np.linalg.norm(X - X.mean(axis=0), axis=1)
    assert (
        single.metrics["flagged"] == 2
        and euclidean[outliers].max() < euclidean[[X[:, 0].argmin(), X[:, 0].argmax()]].min()
    )
    assert "0 of 7" in polluted[-1].caption and "7 of 7" in clean[-1].caption


def test_lof_finds_what_distance_misses():
    distance, factor = lesson_runs("local-outliers", 3)
    X = factor.training.data.X
    outlier = np.flatnonzero(X[:, 0] < -2)[X[X[:, 0] < -2, 1].argmax()]
    assert np.argmax(factor.predictions) == outlier and np.delete(factor.predictions, outlier).max() < 1.6
    assert (np.array(distance.predictions) > distance.predictions[outlier]).sum() >= 5
    assert distance.metrics["flagged"] == 1 and X[np.argmax(distance.predictions), 0] > -1.5
    assert f"point {outlier + 1} " in factor[library.lesson("local-outliers").slides[1].start.ordinal].caption
