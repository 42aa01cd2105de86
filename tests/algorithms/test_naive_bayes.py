"""Naive Bayes against scikit-learn and against counting by hand."""

import csv
from fractions import Fraction
from math import prod
from pathlib import Path

import numpy as np
import pytest
import scipy
from sklearn import naive_bayes as oracle

from playground.algorithms import find
from playground.algorithms.bayes.naive_bayes import samples
from playground.core.marks import Dots, Profile
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tests.support import run_on, script_predictions

TITANIC = ["class", "age", "sex"]


def measurements(name):
    data = catalogue.load(name)
    return [column.name for column in data.columns if column.kind == "numeric" and column.name != data.target]


def rows_of(name):
    with (Path(__file__).parents[2] / "datasets" / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def coded(run, *values):
    return np.array([each.levels.index(v) for each, v in zip(run.training.data.features, values, strict=True)], float)


@pytest.mark.parametrize(
    ("name", "settings", "theirs"),
    [
        ("wine", {}, oracle.GaussianNB()),
        ("penguins", {}, oracle.GaussianNB()),
        ("auto-mpg", {"likelihood": "gaussian", "var_smoothing": 1e-4}, oracle.GaussianNB(var_smoothing=1e-4)),
        ("digits", {"likelihood": "bernoulli", "binarize": 8}, oracle.BernoulliNB(binarize=8)),
        ("digits", {"likelihood": "multinomial", "alpha": 0.5}, oracle.MultinomialNB(alpha=0.5)),
        ("digits", {"likelihood": "complement"}, oracle.ComplementNB()),
        ("play-tennis", {"alpha": 2}, oracle.CategoricalNB(alpha=2)),
    ],
)
def test_the_posteriors_are_scikit_learns(name, settings, theirs):
    run = run_on(name, "naive-bayes", measurements(name) or None, **settings)
    data = run.training.data
    complete = ~np.isnan(data.X).any(axis=1)
    if not complete.all():
        run = Run(Scene(run.scene.data, "naive-bayes", settings, Preparation(imputation="drop"))).advance()
        data = run.training.data
    expected = theirs.fit(data.X, data.y).predict_proba(data.X)
    np.testing.assert_allclose(run[-1].model.probabilities(data.X), expected, atol=1e-8)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("play-tennis", {"smoothing": "none"}),
        ("iris", {"likelihood": "bernoulli"}),
        ("iris", {"likelihood": "bernoulli", "binarize": 1.6}),
        ("iris", {"likelihood": "multinomial"}),
        ("iris", {"likelihood": "complement"}),
    ],
)
def test_each_variant_exports_a_script_that_agrees(name, settings):
    run = run_on(name, "naive-bayes", **settings)
    assert script_predictions(run) == run.predictions


def test_the_textbook_day_is_written_out():
    run = run_on("play-tennis", "naive-bayes", smoothing="none")
    caption = run[-1].model.explain(coded(run, "sunny", "cool", "high", "strong")).caption
    assert caption == (
        "Outlook = sunny, Temp = cool, Humidity = high, Wind = strong. "
        "no: 5/14 × 3/5 × 1/5 × 4/5 × 3/5 = 0.0206; yes: 9/14 × 2/9 × 3/9 × 3/9 × 3/9 = 0.00529. "
        "So no wins, with probability 0.0206 / 0.0259 = 0.795."
    )


@pytest.mark.parametrize(
    ("settings", "factor", "value"),
    [({"smoothing": "none"}, "0/5", 0), ({"smoothing": "epsilon", "epsilon": 0.01}, "0.01", 0.01), ({}, "1/8", 1 / 8)],
)
def test_smoothing_decides_what_an_unseen_value_costs(settings, factor, value):
    run = run_on("play-tennis", "naive-bayes", ["Outlook"], **settings)
    x = coded(run, "overcast")
    assert f"no: 5/14 × {factor} =" in run[-1].model.explain(x).caption
    assert np.exp(run[-1].model.log_joint(x[None])[0, 0]) == pytest.approx(5 / 14 * value)


@pytest.mark.parametrize(
    ("name", "features", "target"),
    [("play-tennis", ["Outlook", "Temp", "Humidity", "Wind"], "Play"), ("titanic", ["class", "sex"], "survived")],
)
@pytest.mark.parametrize("alpha", [0, 1])
def test_the_probe_writes_out_every_rows_counts(name, features, target, alpha):
    rows, run = rows_of(name), run_on(name, "naive-bayes", features, alpha=alpha)
    model, distinct = run[-1].model, {tuple(row[f] for f in features): index for index, row in enumerate(rows)}
    for values, index in distinct.items():
        x, products = run.training.prepared[index], []
        for label in ("no", "yes"):
            own = [row for row in rows if row[target] == label]
            factors = [(len(own), len(rows))]
            for feature, value in zip(features, values, strict=True):
                cells, levels = [row[feature] for row in own if row[feature]], {row[feature] for row in rows} - {""}
                factors += [(cells.count(value) + alpha, len(cells) + alpha * len(levels))] if value else []
            assert f"{label}: {' × '.join(f'{a}/{b}' for a, b in factors)} =" in model.explain(x).caption
            products.append(prod(Fraction(*factor) for factor in factors))
        assert model.probabilities(x[None])[0, 1] == pytest.approx(float(products[1] / sum(products)))


def test_a_mixed_table_takes_a_likelihood_by_kind_and_skips_gaps():
    run = run_on("titanic", "naive-bayes", TITANIC, smoothing="none")
    data = run.training.data
    assert len(data.X) == len(run.scene.data) and np.isnan(data.X).any()
    joint = np.tile(np.bincount(data.y) / len(data.y), (len(data.y), 1))
    for column, feature in zip(data.X.T, data.features, strict=True):
        there = ~np.isnan(column)
        for c in (0, 1):
            own = column[there & (data.y == c)]
            bell = scipy.stats.norm.pdf(column[there], own.mean(), own.std())
            joint[there, c] *= (column[there, None] == own).mean(axis=1) if feature.categorical else bell
    np.testing.assert_allclose(run[-1].model.probabilities(data.X), joint / joint.sum(axis=1)[:, None], rtol=1e-6)


def test_numbers_become_ranges_for_the_categorical_likelihood():
    run = run_on("wine", "naive-bayes", likelihood="categorical", n_bins=5)
    X, y = run.training.data.X, run.training.data.y
    bins = np.column_stack([np.digitize(x, np.histogram_bin_edges(x, 5)[1:-1]) for x in X.T])
    expected = oracle.CategoricalNB().fit(bins, y).predict_proba(bins)
    np.testing.assert_allclose(run[-1].model.probabilities(X), expected)


def test_when_every_class_is_ruled_out_the_priors_decide():
    run = run_on("iris", "naive-bayes", likelihood="categorical", smoothing="none")
    x = np.array([1.0, 2.5])  # a petal as short as setosa's and as wide as virginica's
    assert "Every product is 0" in run[-1].model.explain(x).caption
    np.testing.assert_allclose(run[-1].model.probabilities(x[None]), 1 / 3)


def test_any_row_can_be_worked_out():
    run = run_on("play-tennis", "naive-bayes", smoothing="none", example=2)
    assert [list(row) for row in run[-1].story.charts[1].rows] == [
        ["prior", "5/14", "9/14"],
        ["Outlook = sunny", "3/5", "2/9"],
        ["Temp = hot", "2/5", "2/9"],
        ["Humidity = high", "4/5", "3/9"],
        ["Wind = strong", "3/5", "3/9"],
        ["product", "0.0411", "0.00353"],
        ["posterior", "0.921", "0.079"],
    ]
    factors, table = run[-1].story.charts[:2]
    assert [list(row.texts) for row in factors.rows[:-1]] == [row[1:] for row in table.rows[:-1]]
    np.testing.assert_allclose(factors.rows[1].lengths, [1, (2 / 9) / (3 / 5)])
    assert "1 missing cell gave no factor" in run_on("titanic", "naive-bayes", TITANIC, example=13)[-1].caption
    with pytest.raises(InputError, match="Row 15 is not a training row"):
        run_on("play-tennis", "naive-bayes", example=15)


@pytest.mark.parametrize(
    ("name", "settings"), [("iris", {}), ("play-tennis", {"alpha": 0}), ("digits", {"likelihood": "multinomial"})]
)
def test_generated_points_have_each_classs_share_and_mean(name, settings):
    run = run_on(name, "naive-bayes", **settings)
    data = run.training.data
    X, y = samples(run[-1].model, 40_000, np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(y) / len(y), np.bincount(data.y) / len(data.y), atol=0.01)
    for c in range(len(data.classes)):
        np.testing.assert_allclose(X[y == c].mean(axis=0), data.X[data.y == c].mean(axis=0), rtol=0.04, atol=0.15)
    assert any(isinstance(mark, Dots) for step in run for mark in step.story.marks)


@pytest.mark.parametrize("likelihood", ["auto", "categorical", "bernoulli", "multinomial", "complement"])
def test_both_axes_carry_densities_and_the_grid_is_the_model(likelihood):
    run = run_on("titanic", "naive-bayes", TITANIC, likelihood=likelihood, smoothing="none")
    framer, model = Framer(run), run[-1].model
    marks = framer.frame(len(run) - 1, Viewport().fitted(run.scene)).marks
    drawn = [(mark.feature, mark.groups[0]) for mark in marks if isinstance(mark, Profile) and len(mark.values)]
    assert sorted(drawn) == [(0, 0), (0, 1), (1, 0), (1, 1)]
    grid = framer.projection.grid(np.linspace(-5, 80, 9), np.arange(3.0))
    np.testing.assert_allclose(model.grid_scores(grid).reshape(-1, 2), model.scores(grid.points()))


@pytest.mark.parametrize(
    ("name", "likelihood", "message"), [("blobs", "multinomial", "below 0"), ("play-tennis", "gaussian", "categories")]
)
def test_a_likelihood_that_does_not_suit_is_refused(name, likelihood, message):
    with pytest.raises(InputError, match=message):
        run_on(name, "naive-bayes", likelihood=likelihood)


def test_the_examples_show_what_they_say():
    algorithm = find("naive-bayes")
    works, fails = (Run(example_scene(algorithm.id, each)).advance() for each in (algorithm.works, algorithm.fails))
    assert works.metrics["train_accuracy"] > 0.9 and fails.metrics["train_accuracy"] < 0.7
    X, y = works.training.data.X, works.training.data.y
    assert (
        max(oracle.GaussianNB().fit(X[:, [j]], y).score(X[:, [j]], y) for j in (0, 1)) < works.metrics["train_accuracy"]
    )
    assert Run(example_scene("bayes-decision", algorithm.fails)).advance().metrics["train_accuracy"] > 0.95


def test_no_point_is_marked_wrong_before_the_last_step():
    run = run_on("penguins", "naive-bayes")
    framer = Framer(run)
    *earlier, last = (framer.points(step).wrong for step in run)
    assert not any(map(np.any, earlier)) and last.any()


def test_the_bars_fill_in_as_the_run_goes_on():
    run = Run(example_scene("naive-bayes", find("naive-bayes").works)).advance()
    filled = [sum(len(row.lengths) for row in step.story.charts[0].rows) for step in run]
    assert filled == [2, 3, 4, 4, 5, 6, 6, 6, 8, 8, 10]
