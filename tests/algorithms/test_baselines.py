"""Zero-R, One-R and nearest centroid, against scikit-learn and the textbook's tables."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.neighbors import NearestCentroid

from playground.algorithms import find
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from tests.algorithms.test_naive_bayes import measurements, rows_of
from tests.support import run_on


def rules_of(run):
    return {step.model.column.name: step.model for step in run if step.model}


def example(name, case):
    return Run(example_scene(name, getattr(find(name), case))).advance()


@pytest.mark.parametrize("name", ["titanic", "wine", "play-tennis"])
def test_zero_r_is_the_dummy_classifier(name):
    run = run_on(name, "zero-r")
    data, model = run.training.data, run[-1].model
    theirs = DummyClassifier().fit(data.X, data.y)
    np.testing.assert_allclose(model.probabilities(data.X), theirs.predict_proba(data.X))
    np.testing.assert_array_equal(model.predict(data.X), theirs.predict(data.X))


def test_one_r_on_tennis_gives_the_textbooks_errors():
    run = run_on("play-tennis", "one-r")
    errors = {name: rule.errors.sum() for name, rule in rules_of(run).items()}
    assert errors == {"Outlook": 4, "Temp": 5, "Humidity": 4, "Wind": 5}
    assert run[-1].caption == (
        "The rule on Outlook makes the fewest errors, 4, and comes first in the tie. "
        "The model: overcast → yes, rain → yes, sunny → no."
    )
    assert "Where Temp is hot: 2 no, 2 yes. Predict no (the first in a tie), and make 2 errors." in [
        s.caption for s in run
    ]


@pytest.mark.parametrize(
    ("name", "features", "target"),
    [("play-tennis", ["Outlook", "Temp", "Humidity", "Wind"], "Play"), ("titanic", ["class", "sex"], "survived")],
)
def test_one_r_counts_as_a_student_would_and_the_probe_says_so(name, features, target):
    rows, run = rows_of(name), run_on(name, "one-r", features)
    for feature, rule in rules_of(run).items():
        tallies = defaultdict(Counter)
        for row in rows:
            tallies[row[feature]][row[target]] += 1
        assert rule.errors.sum() == sum(tally.total() - max(tally.values()) for tally in tallies.values())
        for value, index in {row[feature]: index for index, row in enumerate(rows)}.items():
            tally = ", ".join(f"{size} {label}" for label, size in sorted(tallies[value].items()))
            caption = rule.explain(run.training.prepared[index]).caption
            assert f"here it is {value or 'missing'}. Training had {tally}." in caption


def test_with_ranges_of_one_row_only_equal_values_cause_errors():
    run = run_on("titanic", "one-r", ["age", "sex"], min_bucket_size=1)
    tallies = defaultdict(Counter)
    for row in rows_of("titanic"):
        tallies[row["age"]][row["survived"]] += 1
    assert rules_of(run)["age"].errors.sum() == sum(tally.total() - max(tally.values()) for tally in tallies.values())


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("name", ["wine", "penguins", "auto-mpg"])
@pytest.mark.parametrize("all_columns", [False, True])
def test_nearest_centroid_is_scikit_learns(name, metric, all_columns):
    run = run_on(name, "nearest-centroid", measurements(name) if all_columns else None, metric=metric)
    data, model = run.training.data, run[-1].model
    theirs = NearestCentroid(metric).fit(data.X, data.y)
    np.testing.assert_allclose(model.centres, theirs.centroids_)
    distances = np.sort(model.distances(data.X), axis=1)
    clear = distances[:, 1] - distances[:, 0] > 1e-9
    assert clear.mean() > 0.9
    np.testing.assert_array_equal(model.predict(data.X)[clear], theirs.predict(data.X)[clear])


def test_the_examples_show_what_they_say():
    assert example("zero-r", "works").metrics["train_accuracy"] == pytest.approx(0.9)
    assert example("zero-r", "fails").metrics["train_accuracy"] == pytest.approx(1 / 3, abs=0.02)
    assert example("one-r", "works").metrics["errors"] == 6  # of 150
    assert example("one-r", "fails").metrics["test_accuracy"] <= 0.6
    assert example("nearest-centroid", "works").metrics["train_accuracy"] == 1
    rings = example("nearest-centroid", "fails")
    assert np.abs(rings[-1].model.centres).max() < 0.4 and rings.metrics["train_accuracy"] < 0.7
