from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from playground.core.preparation import Preparation
from playground.data import catalogue, edits
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.engine.timeline.verdicts import weigh
from tests.support import script_predictions

DATA = catalogue.load("messages")
MESSAGE, COUNTS = "Free FREE lunch tomorrow, zebra?", {"“free”": 2, "“lunch”": 1, "“tomorrow”": 1}
WORDS = Run(Scene(DATA, "naive-bayes", test_share=0.2)).training.table.features
PLACES = [WORDS.index(name) for name in COUNTS]


@cache
def run_of(algorithm, scaling="auto", **parameters):
    return Run(Scene(DATA, algorithm, parameters, Preparation(scaling=scaling), 0.2)).advance()


def fitted(oracle, run):
    return oracle.fit(run.training.data.X, run.training.data.y)


def verdict(run, message):
    return weigh(run, run[-1].model, message)


def typed_row():
    return np.array([[COUNTS.get(name, 0) for name in WORDS]], float)


@pytest.mark.parametrize("algorithm", ["naive-bayes", "knn", "logistic-regression"])
def test_the_defaults_filter_spam_in_a_short_run_and_agree_with_their_script(algorithm):
    run = run_of(algorithm)
    assert run.metrics["test_accuracy"] >= 0.9 and len(run.stops[1]) < 80
    assert np.mean(np.array(script_predictions(run)) == run.predictions) >= 0.99
    assert all(len(step.caption) <= 170 and step.story.plane for step in run[:40])


def test_naive_bayes_terms_are_the_multinomial_log_odds():
    oracle, found = fitted(MultinomialNB(), run_of("naive-bayes")), verdict(run_of("naive-bayes"), MESSAGE)
    terms = np.diff(oracle.feature_log_prob_, axis=0)[0] * typed_row()[0]
    np.testing.assert_allclose(found.parts.values, [np.diff(oracle.class_log_prior_)[0], *terms[PLACES]])
    assert found.parts.labels == ["no words", "“free” × 2", "“lunch”", "“tomorrow”"] and found.unknown == ("zebra",)
    assert found.group == oracle.predict(typed_row())[0]


def test_logistic_terms_are_its_weights_and_add_up_through_scaling():
    plain, scaled = run_of("logistic-regression", "none"), run_of("logistic-regression")
    oracle = fitted(LogisticRegression(tol=1e-9), plain)
    expected = [oracle.intercept_[0], *(oracle.coef_[0] * typed_row()[0])[PLACES]]
    np.testing.assert_allclose(verdict(plain, MESSAGE).parts.values, expected, rtol=1e-3)
    total = fitted(LogisticRegression(tol=1e-9), scaled).decision_function(scaled.training.pipeline.apply(typed_row()))
    assert verdict(scaled, MESSAGE).parts.values.sum() == pytest.approx(total[0], rel=1e-3)


def test_any_other_classifier_shows_what_removing_a_word_does():
    run = run_of("knn", weights="distance", n_neighbors=120)
    oracle = fitted(KNeighborsClassifier(120, weights="distance", metric="cosine"), run)
    without = typed_row() * (np.arange(len(WORDS)) != np.array(PLACES)[:, None])
    expected = oracle.predict_proba(typed_row())[0, 1] - oracle.predict_proba(without)[:, 1]
    np.testing.assert_allclose(verdict(run, MESSAGE).parts.values, expected, atol=1e-9)
    assert verdict(run, "zebra").parts is None and weigh(run, None, MESSAGE).group is None


@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [
        ("naive-bayes", {}),
        ("naive-bayes", {"likelihood": "bernoulli"}),
        ("naive-bayes", {"likelihood": "complement"}),
        ("logistic-regression", {}),
    ],
)
def test_a_message_lies_as_far_above_the_line_as_its_log_odds(algorithm, parameters):
    run = run_of(algorithm, **parameters)
    for step in (run[4], run[-1]):
        story, scores = step.story, step.model.scores(run.training.prepared)
        x, y = next(mark for mark in story.marks if mark.label == "even odds").start
        np.testing.assert_allclose(np.diff(story.plane.xy) - (y - x), np.diff(scores), atol=1e-9)


@pytest.mark.parametrize(
    ("algorithm", "parameters"),
    [
        ("naive-bayes", {"smoothing": "none"}),
        ("naive-bayes", {"likelihood": "gaussian"}),
        ("knn", {"metric": "jaccard", "n_neighbors": 100}),
        ("logistic-regression", {"max_iter": 2}),
    ],
)
def test_three_classes_and_an_empty_text_have_frames_and_verdicts(algorithm, parameters):
    few = edits.remove_rows(edits.relabel_rows(DATA, np.arange(4), 2), np.arange(20, 150))
    few = edits.type_cell(replace(few, chosen_features=few.features[:30]), 5, "message", "")
    run = Run(Scene(few, algorithm, parameters)).advance()
    framer = Framer(run)
    assert all(np.isfinite(framer.frame(index, Viewport()).points.xy).all() for index in range(len(run)))
    found = verdict(run, "claim your free prize")
    assert found.parts.groups[1] == found.group and not np.isnan(found.parts.values).any()
