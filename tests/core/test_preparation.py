from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import KBinsDiscretizer, MinMaxScaler, StandardScaler

import playground
from playground.core.preparation import Preparation
from playground.data import catalogue, edits
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.engine.timeline.training import prepare
from tests.support import arrays
from tools.variants import variants

X, _ = arrays("wine")


def prepared(X, **stages):
    return playground.run("kmeans", X, n_clusters=1, prepare=stages).training.data.X


@pytest.mark.parametrize(("method", "oracle"), [("z-score", StandardScaler), ("min-max", MinMaxScaler)])
def test_scaling(method, oracle):
    expected = oracle().fit_transform(X)
    np.testing.assert_allclose(prepared(X, scaling=method), expected, atol=1e-12)
    np.testing.assert_allclose(
        playground.run("scaling", X, method=method)[-1].model.scaler.apply(X), expected, atol=1e-12
    )


@pytest.mark.parametrize("method", ["uniform", "quantile", "kmeans"])
def test_binning(method):
    oracle = KBinsDiscretizer(4, encode="ordinal", strategy=method, quantile_method="averaged_inverted_cdf")
    expected = oracle.fit_transform(X)
    assert np.mean(prepared(X, binning=method) == expected) >= 0.99
    assert np.mean(playground.run("binning", X, strategy=method)[-1].model.binner.apply(X) == expected) >= 0.99


@pytest.mark.parametrize(("method", "strategy"), [("mean", "mean"), ("median", "median"), ("mode", "most_frequent")])
def test_imputation(method, strategy):
    holed = np.where(np.random.default_rng(0).random(X.shape) < 0.1, np.nan, X)
    expected = SimpleImputer(strategy=strategy).fit_transform(holed)
    np.testing.assert_allclose(prepared(holed, imputation=method), expected)
    watched = playground.run("imputation", holed, strategy=method)[-1].story.filled
    np.testing.assert_allclose(watched, expected)
    assert len(prepared(holed, imputation="drop")) == (~np.isnan(holed).any(axis=1)).sum()


def test_a_predicted_value_is_the_mean_of_the_five_most_similar_rows():
    holed = np.vstack([X, [13.004, np.nan]])
    nearest = np.argsort(np.abs(X[:, 0] - 13.004), kind="stable")[:5]
    assert prepared(holed, imputation="predicted")[-1, 1] == pytest.approx(X[nearest, 1].mean())


def test_missing_can_be_a_category_of_its_own():
    table = pd.DataFrame({"colour": ["red", "red", "blue", None, None]})
    run = playground.run("decision-tree", table, list("aabcc"), prepare={"imputation": "category"})
    assert run.training.data.features[0].levels[-1] == "(missing)" and run.predictions == list("aabcc")


def test_augmentation():
    rows = {tuple(row) for row in X}
    bootstrap, half = prepared(X, augmentation="bootstrap"), prepared(X, augmentation="subsample", share=0.5)
    assert len(bootstrap) == len(X) and len(half) == len(X) / 2 and set(map(tuple, [*bootstrap, *half])) <= rows
    assert len(set(map(tuple, bootstrap))) / len(rows) == pytest.approx(1 - 1 / np.e, abs=0.07)
    original, copies = np.split(prepared(X, augmentation="jitter", spread=0.2), 2)
    np.testing.assert_array_equal(original, X)
    np.testing.assert_allclose((copies - X).std(axis=0) / X.std(axis=0), 0.2, rtol=0.15)


@pytest.mark.parametrize("stages", variants(Preparation), ids=str)
def test_test_rows_never_reach_a_stage(stages):
    scene = Scene(catalogue.load("penguins"), "decision-tree", {"max_depth": 2}, Preparation(**stages), test_share=0.3)
    test = np.flatnonzero(scene.test_rows())
    changed = replace(scene, data=edits.move_rows(scene.data, test, np.full((len(test), 2), 999.0)))
    np.testing.assert_array_equal(prepare(changed).data.X, prepare(scene).data.X)
    assert Run(changed).advance()[-1].caption == Run(scene).advance()[-1].caption
