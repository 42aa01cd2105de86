"""What clusterings, detectors and projections say in words, which no calculator can check."""

import re
from dataclasses import replace

import numpy as np
import pytest

import playground
from playground.algorithms import find
from playground.algorithms.anomalies import contextual_anomaly, isolation_forest
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.wording import num
from tests.support import arrays

BLOBS = arrays("blobs")[0][:60]
TIMESTAMPS = np.column_stack([np.round(1.7e9 + 3600 * BLOBS[:, 0]), 47.6 + BLOBS[:, 1] / 100])
NUMBER = r"(−?\d+(?:\.\d+)?(?:e−?\d+)?)"


def read(pattern, text):
    return [float(number.replace("−", "-")) for number in re.search(pattern.replace("#", NUMBER), text).groups()]


@pytest.mark.parametrize("name", ["gmm", "gaussian-anomaly"])
def test_a_mean_log_likelihood_is_called_one(name):
    run = playground.run(name, BLOBS, n_components=2)
    texts = [*run.algorithm.metrics.values(), *(text for step in run for text in (step.caption, *step.story.formula))]
    mentions = [text for text in texts if "log-likelihood" in text]
    assert len(mentions) > 2 and all("mean log-likelihood" in text for text in mentions)


def test_the_isolation_forest_compares_a_path_with_the_median_of_its_histogram():
    *_, step = (
        step for step in playground.run("isolation-forest", BLOBS) if step.line is isolation_forest.Line.AVERAGE
    )
    histogram, [said] = step.story.charts[-1], read("a median of #", step.caption)
    assert said == pytest.approx(np.median(histogram.values), abs=5e-4) == histogram.guides[0]


def test_a_printed_cut_parts_the_points_as_it_says():
    for seed in range(5):
        run = playground.run("isolation-forest", TIMESTAMPS, n_estimators=1, seed=seed)
        for step in (step for step in run if step.line is isolation_forest.Line.CUT):
            cut, below = read("= #, parts .* into # and", step.caption)
            [values] = (chart.values for chart in step.story.charts if chart.title == "Cut")
            assert (values <= cut).sum() == below


@pytest.mark.parametrize("name", ["knn-anomaly", "lof", "isolation-forest", "gaussian-anomaly"])
def test_a_printed_threshold_flags_as_many_as_it_says(name):
    for share in (0.05, 0.2, 0.35, 0.5):
        run = playground.run(name, TIMESTAMPS, contamination=share)
        limit, flagged = read("threshold of # flags #", run[-1].caption)
        histogram = run[-1].story.charts[0]
        assert (run[-1].model.scores > limit).sum() == (histogram.values > limit).sum() == flagged
        assert read("#", num(histogram.threshold.value)) == [limit]


@pytest.mark.parametrize(("rise", "printed"), [(0, "0.1"), (0.1, "0.142")])
def test_a_threshold_on_a_score_is_short_and_spares_it(rise, printed):
    X = np.array([[2005.3, 0], [2005.4, rise]])
    assert f"threshold of {printed} flags 0" in playground.run("knn-anomaly", X, n_neighbors=1)[-1].caption


def test_the_printed_range_of_the_peers_holds_them_and_no_others():
    run = playground.run("contextual-anomaly", TIMESTAMPS, n_neighbors=6)
    for step in (step for step in run if step.line is contextual_anomaly.Line.PEERS):
        point, low, high = read("of point # is .* from # to #,", step.caption)
        peers = TIMESTAMPS[run[-1].model.context.peers.indices[int(point) - 1], 0]
        inside = TIMESTAMPS[(low <= TIMESTAMPS[:, 0]) & (TIMESTAMPS[:, 0] <= high), 0]
        assert (inside.min(), inside.max()) == (peers.min(), peers.max())


def test_the_table_of_centroids_tells_them_apart_far_from_the_origin():
    step = playground.run("kmeans", TIMESTAMPS)[-1]
    printed = np.array([read("#, #", row[2]) for row in step.story.charts[0].rows])
    assert (np.abs(printed - step.model.centroids) <= TIMESTAMPS.std(axis=0) / 50).all()


@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("kmeans", {"n_clusters": 2, "centroids": BLOBS[:3].tolist()}, "given first, of 3"),
        ("fuzzy-c-means", {"n_clusters": 2, "centres": BLOBS[:3].tolist()}, "given first, of 3"),
        ("gmm", {"n_components": 2, "means_init": BLOBS[:3].tolist()}, "given first, of 3"),
        ("agglomerative", {"n_clusters": 2, "distance_threshold": 1}, "The height, not a count"),
        ("lof", {"n_neighbors": 2, "contamination": 0.3, "threshold": 1}, "in place of the contamination"),
        ("choose-k", {"max_clusters": 9}, "only 6 spots"),
        ("isolation-forest", {"max_samples": 50}, "fewer than 50 points"),
        ("autoencoder", {"n_components": 5, "max_iter": 1}, "A code of 5 would be longer"),
    ],
)
def test_a_setting_that_cannot_count_in_full_is_mentioned(name, settings, words):
    assert any(words in step.caption for step in playground.run(name, BLOBS[:6], **settings))


@pytest.mark.parametrize(
    ("name", "settings"),
    [("pca", {"axis": [[1, 0], [0, 1]]}), ("vectors", {"matrix": [1, 0, 0, 1], "columns": [[0, 1], [1, 0]]})],
)
def test_two_answers_to_one_question_are_refused(name, settings):
    with pytest.raises(InputError, match=r"not (2|both)"):
        playground.run(name, BLOBS, **settings)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("binning", {}), ("scaling", {"method": "mean-deviation"}), ("divisive", {"split": "2-means"})],
)
def test_a_result_that_happens_to_be_a_short_decimal_is_rounded_in_a_caption(name, parameters):
    run = Run(example_scene(name, replace(find(name).fails, parameters=parameters))).advance()
    decimals = [number for step in run for number in re.findall(r"\d+\.\d+", step.caption)]
    assert decimals and max(len(number.replace(".", "").lstrip("0")) for number in decimals) <= 5
