"""Preparing, scoring and choosing decide ties as exact arithmetic does, and print figures that stay true."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from playground.core.binning import Binner, bin_edges
from playground.core.imputation import Imputer
from playground.data.dataset import Column, Dataset, drawn
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.experiments.feature_selection.filter_selection.criteria import CRITERIA, Observed
from playground.experiments.shared.fold_scoring import Measure
from playground.metrics.classification import roc_auc
from playground.metrics.regression import regression_errors
from playground.printing.figures import numbers_apart, percents_apart
from playground.printing.scores import average_formulas
from playground.textbook.feature_selection.filters import strongest
from playground.textbook.preprocessing.binning import bin_of
from tests.calculator import false_in_sentence

GRIDS = pytest.mark.parametrize(("offset", "parts"), list(product((0, 2005), (10, 3))))
NUMERIC = Column("x", "numeric", np.empty(0))


def grid(rng, shape, offset, parts, span=13):
    """The same numbers as fractions and as floats."""
    exact = np.array([offset + Fraction(int(each), parts) for each in rng.integers(span, size=shape).ravel()])
    return exact.reshape(shape), exact.astype(float).reshape(shape)


def exact_bins(values, method, bins):
    ordered, size = sorted(values), len(values)
    inner = {ordered[0] + (ordered[-1] - ordered[0]) * Fraction(step, bins) for step in range(1, bins)}
    if method == "quantile":
        places = (Fraction(step * size, bins) for step in range(1, bins))
        inner = {ordered[int(at)] if at % 1 else (ordered[int(at) - 1] + ordered[int(at)]) / 2 for at in places}
    inner -= {ordered[0], ordered[-1]}
    while True:
        members = [sum(value >= edge for edge in inner) for value in values]
        means = [np.mean(values[np.equal(members, each)]) for each in sorted(set(members))]
        moved = {(low + high) / 2 for low, high in pairwise(means)}
        if method != "kmeans" or moved == inner:
            return members
        inner = moved


@GRIDS
@pytest.mark.parametrize("method", ["uniform", "quantile", "kmeans"])
def test_a_value_on_an_edge_goes_to_the_upper_bin(offset, parts, method):
    rng = np.random.default_rng(0)
    for bins in [2, 3, 4, 5, 6, 10] * 8:
        exact, values = grid(rng, 30, offset, parts)
        edges = list(bin_edges(values, method, bins))[-1]
        assert bin_of(values, edges).tolist() == exact_bins(exact, method, bins)


@pytest.mark.parametrize("method", ["uniform", "quantile", "kmeans"])
@pytest.mark.parametrize(("centre", "spread", "decimals"), [(2005, 4, 0), (47.6, 0.01, 4), (1.7e9, 4000, 0)])
def test_a_bins_name_holds_exactly_its_rows(method, centre, spread, decimals):
    values = np.random.default_rng(1).normal(centre, spread, 200).round(decimals)
    binner = Binner.fit(values[:, None], (NUMERIC,), method, 7)
    edges = [float(name.split()[0]) for name in binner.describe((NUMERIC,))[0].levels[1:]]
    assert np.digitize(values, edges).tolist() == binner.apply(values[:, None])[:, 0].tolist()

    each_apart = Observed(NUMERIC, values, np.arange(200), tuple(map(str, range(200))), 7)
    edges = [float(name.split()[0]) for name in each_apart.bin_names[1:]]
    assert np.digitize(values, edges).tolist() == each_apart.counts.argmax(axis=0).tolist()


@GRIDS
def test_equally_similar_rows_give_their_value_in_the_order_of_the_table(offset, parts):
    rng = np.random.default_rng(2)
    for _ in range(30):
        exact, X = grid(rng, (16, 3), offset, parts, span=6)
        X[0, 2], pool = np.nan, exact[1:]
        distances = sum(
            (pool[:, j] - exact[0, j]) ** 2 / np.mean((pool[:, j] - pool[:, j].mean()) ** 2) for j in (0, 1)
        )
        nearest = sorted(range(1, 16), key=lambda row: distances[row - 1])[:5]
        imputer = Imputer(X, (NUMERIC,) * 3, "predicted")
        assert imputer.donors(X[:1], 2)[0].tolist() == nearest
        if parts == 10:
            assert imputer.apply(X[:1])[0, 2] == float(exact[nearest, 2].mean())


@GRIDS
@pytest.mark.parametrize("name", ["signal-to-noise", "anova-f", "correlation"])
def test_a_shifted_or_mirrored_column_ties_and_equal_means_score_0(offset, parts, name):
    rng, groups = np.random.default_rng(3), np.repeat([0, 1], 6)

    def score(values):
        return CRITERIA[name].rate(Observed(NUMERIC, values.astype(float), groups, ("A", "B"), 2)).score

    for _ in range(30):
        exact, _ = grid(rng, 12, offset, parts)
        scores = np.array([score(each) for each in (exact, exact - offset + Fraction(7, 10), -exact, 3 * exact)])
        assert strongest(scores, 4) == (0, 1, 2, 3)
        assert score(np.append(exact[:6], rng.permutation(exact[:6]))) == 0


@GRIDS
def test_of_equal_means_the_first_is_the_best_and_the_worst(offset, parts):
    rng = np.random.default_rng(4)
    for _ in range(60):
        exact, scores = grid(rng, (8, 3), offset, parts, span=4)
        totals, measure = exact.sum(axis=1).tolist(), Measure(False, offset + 1)
        assert measure.best(scores.mean(axis=1)) == totals.index(min(totals))
        assert measure.worst(scores.mean(axis=1)) == totals.index(max(totals))


@pytest.mark.parametrize("shift", [0, -1])
def test_scores_that_tie_count_half_in_the_auc(shift):
    rng, positive = np.random.default_rng(5), np.arange(20) < 8
    for _ in range(40):
        exact, terms = grid(rng, (20, 3), 0, 10, span=4)
        totals = exact.sum(axis=1)
        won = [(one > other) + Fraction(one == other, 2) for one in totals[positive] for other in totals[~positive]]
        assert roc_auc(positive, terms.sum(axis=1) + shift / 2) == pytest.approx(float(np.mean(won)), abs=1e-12)


def test_probabilities_close_to_0_and_1_keep_their_order():
    assert roc_auc(np.array([0, 1, 1, 1], bool), np.array([1e-40, 1e-30, 0.5, 1])) == 1
    assert roc_auc(np.array([0, 1], bool), np.array([1 - 2e-15, 1 - 1e-15])) == 1


def test_a_prediction_that_is_off_by_rounding_has_no_error():
    assert regression_errors(np.array([0.3, 0.6]), np.array([0.1 + 0.2, 0.2 * 3]))["rmse"] == 0
    assert "r2" not in regression_errors(np.full(3, 0.1), np.zeros(3))


def line_of_points(places, labels):
    return drawn("Line", np.column_stack([places, np.zeros(len(places))]), np.array(labels))


def test_a_probability_on_the_threshold_is_not_above_it_but_reaches_it():
    """From 0, A at 0.1 and B at 0.3 weigh 10 and 10/3, so A has 3/4."""
    learner = [{"id": "knn", "n_neighbors": 2, "weights": "distance"}]
    for start in np.arange(12) / 10:
        data = line_of_points((start + np.array([0, 0.1, 0.3])).round(1), [-1, 0, 1])
        run = Run(Scene(data, "self-training", {"threshold": 0.75, "estimator": learner})).advance()
        assert run.outcome == "unsure" and run[2].caption.endswith("The nearest is point 1, at 0.75.")

        data = line_of_points((start + np.array([0.1, 0.3])).round(1), [0, 1])
        run = Run(Scene(data, "roc", {"threshold": 0.75, "positive_class": "A", "learner": learner})).advance()
        assert "is 0.75. That reaches the threshold of 0.75" in run[-1].model.explain(np.array([start, 0])).caption


def test_figures_read_alike_only_if_they_tie():
    assert percents_apart(0.931, 0.929) == ["93.1%", "92.9%"] and percents_apart(0.1 + 0.2, 0.3) == ["30%", "30%"]
    assert Measure(True).text(0.9996) == "99.96%" and Measure(True).text(0.0002) == "0.02%"
    assert numbers_apart(2.650123456, 2.650312345, scale=1) == ["2.6501", "2.6503"]


def test_the_averages_of_a_confusion_matrix_hold_on_a_calculator():
    rng = np.random.default_rng(6)
    for counts, measure in product(rng.integers(12, size=(60, 3, 3)), ("precision", "recall", "f1")):
        assert not [text for text in average_formulas(counts, measure, 5).values() if false_in_sentence(text)]


def test_a_fill_among_years_is_not_rounded_to_a_year():
    years = Column("year", "numeric", [2004, 2005, 2005, np.nan])
    data = Dataset("Years", (years, replace(years, name="x", values=np.arange(4))), ("year", "x"))
    captions = [step.caption for step in Run(Scene(data, "imputation")).advance()]
    assert [re.search(r"20[\d.]+\d", caption)[0] for caption in captions[1:]] == ["2004.67", "2004.67"]
