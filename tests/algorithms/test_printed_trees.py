"""Printed thresholds separate the rows that they claim to, and printed lines give the model's predictions."""

import re
from datetime import datetime, timedelta

import numpy as np
import pytest

from playground.core.charts import Table, Tree
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.column import EPOCH, Column
from playground.data.dataset import Dataset
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from tests.algorithms.test_baselines import example
from tests.calculator import false_in_formula, false_in_sentence
from tests.support import run_on

SPLITTERS = {
    "decision-tree": {},
    "one-r": {"min_bucket_size": 1},
    "adaboost": {},
    "random-forest": {"n_estimators": 1, "bootstrap": False},
    "regression-tree": {},
    "model-tree": {"min_samples_leaf": 4},
}
REGRESSORS = ("regression-tree", "model-tree")


def days(moment):
    return (moment - EPOCH) / timedelta(days=1)


STEPS = np.arange(10)
COLUMNS = {
    "2005.5": ("numeric", 2001 + STEPS),
    "47.60625": ("numeric", (476058 + STEPS) / 10_000),
    "−122.33215": ("numeric", (-1223326 + STEPS) / 10_000),
    "1700000004.5": ("numeric", 1_700_000_000 + STEPS),
    "0": ("numeric", (2 * STEPS - 9) / 10),
    "2024-03-05": ("date", days(datetime(2024, 3, 1)) + STEPS),
    "2024-03-01 04:30:00": ("date", days(datetime(2024, 3, 1)) + STEPS / 24),
}


def run_with(name, x, y, kind="numeric", scaling="none", test_share=0, **parameters):
    numeric = name in REGRESSORS
    target = Column("y", "numeric" if numeric else "nominal", np.array(y, float), () if numeric else ("old", "new"))
    data = Dataset("table", (Column("when", kind, np.array(x, float)), target), ("when", "y"), "y", ("when",))
    return Run(Scene(data, name, parameters, Preparation(scaling=scaling), test_share)).advance()


def texts_of(story):
    texts = [story.caption]
    for chart in story.charts:
        if isinstance(chart, Tree):
            texts += [text for node in chart.nodes for text in (node.text, node.description)]
        elif isinstance(chart, Table):
            texts.append(chart.rows[0][0])
    return texts


@pytest.mark.parametrize("scaling", ["none", "z-score"])
@pytest.mark.parametrize("name", SPLITTERS)
def test_a_threshold_is_printed_in_full_in_the_tables_units(name, scaling):
    for expected, (kind, values) in COLUMNS.items():
        run = run_with(name, values, STEPS >= 5, kind, scaling, **SPLITTERS[name])
        texts = [text for step in run for text in texts_of(step.story)]
        texts += [run[-1].model.explain(x).caption for x in run.training.prepared[[0, -1]]]
        printed = re.findall(r"(?:when [≤>]|up to|over) ([−\d][\d.:-]*\d(?: [\d:]{8})?|\d)", "\n".join(texts))
        assert set(printed) == {expected} and "scaled" not in "".join(texts)


def test_a_rounded_threshold_is_true_of_held_out_rows_and_of_the_probe():
    rng = np.random.default_rng(0)
    for _ in range(10):
        x = 2005 + rng.random(30)
        run = run_with("decision-tree", x, x > 2005.5, test_share=0.6)
        model = run[-1].model
        printed = float(re.search(r"≤ ([\d.]+)", run[2].caption)[1])
        assert np.array_equal(x > printed, model.predict(x[:, None]))
        for spot in model.root.split.threshold + np.array([-1e-7, 1e-7]):
            relation, shown = re.search(r"([≤>]) ([\d.]+):", model.explain(np.array([spot])).caption).groups()
            assert (spot > float(shown)) == (relation == ">")


@pytest.mark.parametrize("scaling", ["none", "z-score"])
@pytest.mark.parametrize("x", [2001 + STEPS, 47.6 + STEPS / 1000, 1.7e9 + 3600 * STEPS])
def test_a_leafs_line_gives_its_predictions(x, scaling):
    y = np.sin(STEPS / 7) + 1
    run = run_with("model-tree", x, y, scaling=scaling, min_samples_leaf=10)
    model = run[-1].model

    def line(text, at):
        intercept, sign, slope = re.search(r"(−?[\d.e]+) ([+−]) ([\d.e−]+)x", text).groups()
        return float(intercept.replace("−", "-")) + float((sign + slope).replace("−", "-")) * at

    predicted = model.predict(run.training.prepared)
    assert line(run[0].caption, x) == pytest.approx(predicted, abs=0.001)
    assert line(model.chart(None).nodes[0].text, x) == pytest.approx(predicted, abs=0.01)
    for at, row in zip(x, run.training.prepared, strict=True):
        caption = model.explain(row).caption
        assert line(caption, at) == pytest.approx(float(caption.split()[-1][:-1]), abs=0.0005)


def test_leaves_far_from_0_show_their_different_means():
    run = run_with("regression-tree", STEPS, np.where(STEPS < 5, 2005.25, 2005.75) + STEPS / 3e4, max_depth=1)
    assert [node.text for node in run[-1].story.charts[0].nodes[1:]] == ["2005.25", "2005.75"]


@pytest.mark.parametrize(
    ("data", "name", "parameters"),
    [
        ("play-tennis", "decision-tree", {"criterion": "gain_ratio"}),
        ("play-tennis", "naive-bayes", {"alpha": 1 / 3}),
        ("penguins", "decision-tree", {"max_depth": 4}),
        ("penguins", "naive-bayes", {}),
        ("imbalanced", "bayes-decision", {"loss": ((0, 1 / 3), (20, 0))}),
        ("circles", "adaboost", {"n_estimators": 8, "learning_rate": 1 / 3}),
    ],
)
def test_working_holds_on_other_kinds_of_data(data, name, parameters):
    for step in run_on(data, name, **parameters):
        story = step.story
        assert not false_in_formula(story.formula) + false_in_sentence(story.caption)


def test_a_tiny_step_of_boosting_is_not_said_to_fall_to_the_same_error():
    run = run_on("sine", "gradient-boosting", learning_rate=1e-6, n_estimators=1)
    before, after = re.search(r"falls from ([\d.]+) to ([\d.]+)\.", run[-1].caption).groups()
    assert float(before) > float(after)


@pytest.mark.parametrize(
    ("data", "name", "parameters", "remark"),
    [
        ("moons", "naive-bayes", {"alpha": 2}, "no count is smoothed"),
        ("play-tennis", "naive-bayes", {"var_smoothing": 0.1}, "no variance to add to"),
        ("play-tennis", "naive-bayes", {"likelihood": "categorical", "n_bins": 3}, "none is cut into ranges"),
        ("play-tennis", "one-r", {"min_bucket_size": 2}, "plays no part"),
        ("sine", "gradient-boosting", {"max_depth": 2, "estimator": "knn-regression"}, "depth of 2 is not used"),
    ],
)
def test_a_setting_that_the_data_has_no_use_for_is_named(data, name, parameters, remark):
    quick = {"n_estimators": 1} if name == "gradient-boosting" else {}

    def said(given):
        return any(remark in step.caption for step in Run(Scene(catalogue.load(data), name, given | quick)).advance())

    assert said(parameters) and not said({})


def test_a_hypothesis_is_not_said_to_lead_while_others_are_level():
    for step in list(run_on("separable", "bayes-optimal"))[1:-1]:
        level = np.count_nonzero(step.model.mistakes == step.model.mistakes.min()) - 1
        assert f"ties with {level} other" in step.caption if level else step.caption.endswith("leads.")


@pytest.mark.parametrize(
    ("name", "case"),
    [
        ("regression-tree", "works"),
        ("model-tree", "works"),
        ("gradient-boosting", "works"),
        ("bayes-decision", "fails"),
    ],
)
def test_a_result_that_happens_to_be_a_short_decimal_is_rounded_in_a_caption(name, case):
    captions = " ".join(step.caption for step in example(name, case))
    results = re.findall(r"\d+\.\d+", re.sub("“.*?”", "", captions))  # a threshold is exact
    assert max(len(each.replace(".", "").lstrip("0")) for each in results) <= 5
