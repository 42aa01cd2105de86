import numpy as np
import pytest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.preprocessing import KBinsDiscretizer, MinMaxScaler, StandardScaler

from playground.textbook.clustering.kmeans import kmeans
from playground.textbook.preprocessing.augmentation import bootstrap, jitter, subsample
from playground.textbook.preprocessing.binning import between_means, binning, equal_frequency, equal_width
from playground.textbook.preprocessing.imputation import drop_rows, impute, mean, median, mode
from playground.textbook.preprocessing.knn_imputation import knn_impute
from playground.textbook.preprocessing.scaling import min_max, scaled, z_score
from tests.support import arrays

X, _ = arrays("wine")
HOLED = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)


@pytest.mark.parametrize(("method", "oracle"), [(z_score, StandardScaler), (min_max, MinMaxScaler)])
@pytest.mark.parametrize("x", [X[:, 0], np.full(7, 0.1)], ids=["varied", "constant"])
def test_scaling_is_scikit_learns(method, oracle, x):
    shifted, divided = method(x)
    expected = oracle().fit_transform(x[:, None])[:, 0]
    np.testing.assert_allclose(scaled(x, shifted.origin, divided.unit), expected, atol=1e-12)


@pytest.mark.parametrize(("strategy", "name"), [(equal_width, "uniform"), (equal_frequency, "quantile")])
def test_bins_are_scikit_learns(strategy, name):
    x = np.random.default_rng(0).normal(size=100)
    oracle = KBinsDiscretizer(4, encode="ordinal", strategy=name, quantile_method="averaged_inverted_cdf")
    spanned, cut, binned = binning(x, 4, strategy)
    assert binned.bins.tolist() == oracle.fit_transform(x[:, None])[:, 0].tolist()
    np.testing.assert_allclose(cut.edges, oracle.bin_edges_[0])
    assert spanned == (x.min(), x.max())


def test_bins_between_means_are_the_clusters_of_kmeans():
    x = np.random.default_rng(0).normal(size=100)
    _, first, *_, binned = binning(x, 4, between_means)
    middles = (first.edges[:-1] + first.edges[1:]) / 2
    *_, converged = kmeans(x[:, None], middles[:, None])
    assert binned.bins.tolist() == converged.clusters.tolist()


def test_an_empty_bin_is_dropped():
    *_, last = between_means(np.array([0.0, 1, 8, 9]), 3)
    assert last.edges.tolist() == [0, 4.5, 9]


@pytest.mark.parametrize(("statistic", "name"), [(mean, "mean"), (median, "median"), (mode, "most_frequent")])
def test_a_fill_value_is_scikit_learns(statistic, name):
    _, *filled = impute(HOLED[:, 0], statistic)
    rows, values = np.array(filled).T
    assert rows.tolist() == np.flatnonzero(np.isnan(HOLED[:, 0])).tolist()
    np.testing.assert_allclose(values, SimpleImputer(strategy=name).fit(HOLED).statistics_[0])


def test_a_value_from_donors_is_scikit_learns():
    table = np.random.default_rng(0).normal(size=(60, 3))
    table[:8, 2] = np.nan
    expected = KNNImputer().fit_transform(table / table[8:].std(axis=0))[:8, 2] * table[8:, 2].std()
    estimated, *filled = knn_impute(table, 2, np.zeros(3, bool))
    np.testing.assert_allclose(estimated.values, expected)
    assert filled == list(enumerate(estimated.values))


def test_each_incomplete_row_is_dropped_once():
    events = list(drop_rows(np.isnan(HOLED)))
    incomplete = np.isnan(HOLED).any(axis=1)
    assert sum(event.dropped for event in events).tolist() == incomplete.tolist() == (~events[-1].kept).tolist()


def test_a_bootstrap_repeats_rows_and_a_subsample_does_not():
    rng = np.random.default_rng(0)
    drawn = [sample[draw] for sample, draw in bootstrap(1000, rng)]
    assert len(drawn) == 1000 and len(set(drawn)) / 1000 == pytest.approx(1 - 1 / np.e, abs=0.03)
    kept = [sample[draw] for sample, draw in subsample(1000, 0.3, rng)]
    assert len(kept) == len(set(kept)) == 300


def test_jitter_has_the_given_deviations():
    noise = [copies[row] - X[row] for copies, row in jitter(X, np.array([0, 2]), np.random.default_rng(0))]
    np.testing.assert_allclose(np.std(noise, axis=0), [0, 2], rtol=0.15)
