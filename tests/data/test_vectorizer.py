"""What a model of word counts trains on is decided by its training rows alone."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB

from playground.core.step import TESTED, TRAINED, VALIDATED
from playground.data import catalogue, edits, words
from playground.data.cells import coded
from playground.data.dataset import Dataset
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.frames.views import views_of
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.engine.timeline.verdicts import weigh
from playground.errors import InputError
from playground.scenes import files

MESSAGES = catalogue.load("messages")
BAYES = {"learner": [{"id": "naive-bayes"}]}


def counted(texts, classes):
    columns = coded("message", texts, "text"), coded("class", classes, "nominal")
    return words.with_word_counts(Dataset("Texts", columns, ("message", "message"), "class"), "message")


def many_words():
    """Far more than 500 words are in two rows or more."""
    rng = np.random.default_rng(0)
    return counted([" ".join(f"w{each}" for each in rng.integers(900, size=50)) for _ in range(80)], ["a", "b"] * 40)


MANY = many_words()


def texts(data, rows):
    return np.array(words.texts_of(data.column("message")))[rows]


def vectorizer(data, rows):
    """scikit-learn's, with the 500 words that are in most of these rows, the first by alphabet in a tie."""
    every = CountVectorizer(token_pattern=r"\w+", min_df=2, binary=True)
    spread = every.fit_transform(texts(data, rows)).toarray().sum(axis=0)
    kept = every.get_feature_names_out()[np.argsort(-spread, kind="stable")[:500]]
    return CountVectorizer(token_pattern=r"\w+", vocabulary=kept)


def with_text(data, rows, text):
    """The same edit made in the table, and in the file before counting."""
    changed = texts(data, slice(None)).astype(object)
    changed[rows] = text
    typed = data
    for row in rows:
        typed = edits.type_cell(typed, int(row), "message", text)
    return typed, counted(changed.tolist(), words.texts_of(data.column("class")))


@pytest.mark.parametrize("data", [MESSAGES, MANY], ids=["messages", "many"])
@pytest.mark.parametrize(
    "split", [{"test_share": 0.2}, {"test_share": 0.4, "seed": 1}, {"sample": 50}, {"hidden_share": 0.3}]
)
def test_the_counts_are_those_of_a_vectorizer_fitted_on_the_training_rows(data, split):
    training = Run(Scene(data, "naive-bayes", **split)).training
    oracle = vectorizer(data, training.data.rows)
    assert [each.name for each in training.data.features] == list(map(words.count_name, oracle.vocabulary))
    np.testing.assert_array_equal(training.prepared, oracle.transform(texts(data, slice(None))).toarray())


@pytest.mark.parametrize("data", [MESSAGES, MANY], ids=["messages", "many"])
@pytest.mark.parametrize("features", ["words", "map", "all"])
def test_a_held_out_text_changes_nothing_that_is_trained_on(data, features):
    def trained(table):
        chosen = {"words": table.chosen_features, "map": None, "all": tuple(table.trainable)}[features]
        return Run(Scene(replace(table, chosen_features=chosen), "knn", test_share=0.3)).training

    before = trained(data)
    everything = " ".join(texts(data, before.data.rows[::2])) + " zebra"
    for edited in with_text(data, np.flatnonzero(before.test)[:2], everything):
        after = trained(edited)
        assert after.table.features == before.table.features
        np.testing.assert_array_equal(after.data.X, before.data.X)


def test_a_map_that_is_trained_on_is_fitted_to_the_training_rows():
    training = Run(Scene(replace(MESSAGES, chosen_features=None), "knn", test_share=0.3)).training
    counts = vectorizer(MESSAGES, rows := training.data.rows).transform(texts(MESSAGES, slice(None)))
    weighted = TfidfTransformer().fit(counts[rows]).transform(counts).toarray()
    expected = PCA(2, svd_solver="full").fit(weighted[rows]).transform(weighted)
    np.testing.assert_allclose(np.abs(training.prepared), np.abs(expected), atol=1e-4)


@pytest.mark.parametrize("data", [MESSAGES, MANY], ids=["messages", "many"])
@pytest.mark.parametrize(
    ("name", "parameters"),
    [("cross-validation", {"n_splits": 3}), ("holdout", {"n_splits": 2}), ("learning-curve", {"train_sizes": [40]})],
)
def test_each_split_of_an_experiment_learns_its_own_words(data, name, parameters):
    run = Run(Scene(data, name, BAYES | parameters, test_share=0.2)).advance()
    steps = [step for step in run if step.model and np.isin(step.parts, (VALIDATED, TESTED)).any()]
    assert len(steps) >= 3
    for step in steps:
        oracle = vectorizer(data, rows := np.flatnonzero(step.parts == TRAINED))
        counts = oracle.transform(texts(data, slice(None)))
        expected = MultinomialNB().fit(counts[rows], data.labels[rows]).predict_proba(counts)
        np.testing.assert_allclose(step.model.probabilities(run.training.prepared), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("cross-validation", {}),
        ("tuning", {"cv": 2, "values": [1]}),
        ("roc", {}),
        ("bias-variance", {"n_values": 1, "n_resamples": 2}),
        ("filter-selection", {}),
        ("subset-selection", {"method": "embedded"}),
        ("leakage", {"cv": 2}),
        ("leakage", {"cv": 2, "method": "pca"}),
    ],
)
def test_every_experiment_runs_and_is_drawn_on_words(name, parameters):
    run = Run(Scene(MESSAGES, name, BAYES | parameters, test_share=0.2)).advance()
    frames = [Framer(run, (0.0, 0.0)).frame(index, Viewport()) for index in (0, 2, len(run) - 1)]
    assert not any("row of the text" in frame.caption for frame in frames)
    assert f"Given {len(run.training.table.features)} features." in [note.text for note in frames[0].notes]
    assert weigh(run, run[-1].model, "free prize").text


def test_a_validation_text_has_no_say_in_the_columns_that_its_fold_chooses():
    def first_honest_choice(data):
        run = Run(Scene(data, "leakage", {"k": 150, "cv": 2})).advance()
        model = getattr(run[3].model, "model", run[3].model)
        return {run.training.table.features[column] for column in model.columns}, run[3].parts

    chosen, parts = first_honest_choice(MESSAGES)
    rows = np.flatnonzero(parts == TRAINED)
    own = set(map(words.count_name, vectorizer(MESSAGES, rows).vocabulary))
    edited, _ = with_text(MESSAGES, np.flatnonzero(parts == VALIDATED)[:1], " ".join(texts(MESSAGES, rows)))
    assert first_honest_choice(edited)[0] & own == chosen & own == own


def test_words_that_the_user_left_out_stay_out_and_a_few_picked_ones_stay_in():
    def features(data):
        return Run(Scene(data, "naive-bayes", test_share=0.2)).training.table.features

    usual = features(MESSAGES)
    without = tuple(name for name in usual if name != "“free”")
    unticked = replace(MESSAGES, chosen_features=tuple(name for name in MESSAGES.features if name != "“free”"))
    removed = edits.remove_column(MESSAGES, "“free”")
    assert features(unticked) == features(removed) == without != usual
    assert "“free”" not in edits.type_cell(removed, 0, "message", "free free").names
    picked = ("“free”", next(name for name in MESSAGES.features if name not in usual))
    assert features(replace(MESSAGES, chosen_features=picked)) == picked


def test_a_word_typed_into_two_training_rows_joins_the_vocabulary():
    rows = np.flatnonzero(~Scene(MESSAGES, "knn", test_share=0.2).test_rows())[:2]
    typed, _ = with_text(MESSAGES, rows, "zebra")
    assert "“zebra”" in Run(Scene(typed, "knn", test_share=0.2)).training.table.features


def test_training_rows_without_words_are_refused():
    classes = ["a", "b"] * 4
    test = Scene(counted(["hi"] * 8, classes), "knn", test_share=0.5).test_rows()
    data = counted(np.where(test, "hi", "!").tolist(), classes)
    with pytest.raises(InputError, match="training rows have no words"):
        Run(Scene(data, "knn", test_share=0.5))


def test_a_scene_of_format_1_opens_with_all_its_word_columns_and_on_its_chart():
    saved = files.load(Path(__file__).with_name("words-1.playground"))
    run = Run(saved.scene).advance()
    frame = Framer(run).frame(run.index_of(saved.position), Viewport())
    assert len(saved.scene.data.features) == 40 and run.outcome == "finished"
    charts = views_of(frame, saved.scene, (), 1, None)[saved.chart]
    assert [chart.title for chart in charts] == ["train", "validation"]
