import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression

from playground import cli
from playground.bundled import DATASETS
from playground.data import catalogue, edits, words
from playground.data.cells import coded
from playground.data.column import Column
from playground.data.dataset import MAX_COLUMNS, Dataset
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark

FILE = str(DATASETS / "messages.csv")


@pytest.fixture(scope="module")
def data():
    return catalogue.load("messages")


def table(texts, *others):
    return Dataset("Texts", (coded("text", texts, "text"), *others), ("text", "text"))


def test_words_are_lower_case_and_keep_their_apostrophes():
    assert words.words_of("Don’t STOP—it's 2 'cafés'!") == ["don't", "stop", "it's", "2", "cafés"]


def test_the_counts_are_scikit_learns(data):
    oracle = CountVectorizer(token_pattern=r"\w+", min_df=2)
    expected = oracle.fit_transform(words.texts_of(data.column("message"))).toarray()
    names = list(map(words.count_name, oracle.get_feature_names_out()))
    assert sorted(data.features) == sorted(names) and np.array_equal(data.matrix(names), expected)


def test_the_map_is_the_pca_of_tf_idf_and_tells_the_classes_apart(data):
    expected = PCA(2, svd_solver="full").fit_transform(
        TfidfTransformer().fit_transform(data.matrix(data.features)).toarray()
    )
    xy = data.matrix(data.axes)
    np.testing.assert_allclose(np.abs(xy), np.abs(expected), atol=1e-4)
    assert LogisticRegression(C=100).fit(xy, data.labels).score(xy, data.labels) > 0.9


def test_labels_have_no_say_and_counting_again_replaces_the_counts(data):
    again = words.with_word_counts(edits.remove_column(data, "class"), "message")
    assert again.names == data.names[1:] and np.array_equal(again.matrix(again.axes), data.matrix(data.axes))


def test_counts_survive_a_scene_file(data, tmp_path):
    files.save(path := tmp_path / "spam.playground", Bookmark(Scene(data, "naive-bayes")))
    loaded = files.load(path).scene.data
    assert loaded.features == data.features and words.are_counts(map(loaded.column, loaded.features))
    assert words.counted_text(loaded).levels == data.column("message").levels


def test_counts_keep_within_the_column_limit():
    texts = [" ".join(f"w{index}" for index in range(60))] * 2
    filler = [Column(f"x{index}", "numeric", np.zeros(2)) for index in range(MAX_COLUMNS - 3)]
    assert len(words.with_word_counts(table(texts, *filler[:-10]), "text").columns) == MAX_COLUMNS
    with pytest.raises(InputError, match="no room"):
        words.with_word_counts(table(texts, *filler), "text")


def test_one_word_is_enough_but_none_is_refused(data):
    assert words.with_word_counts(table(["hi", ""]), "text").matrix(["“hi”"]).tolist() == [[1], [0]]
    for source, name, reason in (
        (table(["!", ""]), "text", "no words"),
        (data, "class", "target"),
        (data, "“i”", "no text"),
    ):
        with pytest.raises(InputError, match=reason):
            words.with_word_counts(source, name)


def test_editing_a_text_counts_it_anew(data):
    edited = edits.type_cell(data, len(data), "message", "Free, free prize zebra")
    counts = dict(zip(edited.features, edited.matrix(edited.features)[-1], strict=True))
    assert {name: value for name, value in counts.items() if value} == {"“free”": 2, "“prize”": 1}
    assert np.isfinite(edited.matrix(edited.axes)).all()


def test_text_that_is_not_used_gets_an_offer(data):
    plain = Dataset("Plain", (*data.columns[:2], Column("id", "numeric", np.arange(150))), ("id", "id"), "class")
    (note,) = Run(Scene(plain, "naive-bayes")).training.notes
    with pytest.raises(InputError, match="free text") as refusal:
        Run(Scene(replace(plain, axes=("id", "message")), "knn"))
    for offer in (note.offer, refusal.value.offer):
        assert pickle.loads(pickle.dumps(offer)).changes["data"].features == data.features
    assert not Run(Scene(data, "naive-bayes")).training.notes


def test_the_command_counts_words(capsys):
    command = ["run", "naive-bayes", "--data", FILE]
    assert cli.main(command) == 2 and "Add --words message." in capsys.readouterr().err
    assert cli.main([*command, "--words", "message", "--features", "all"]) == 2 and capsys.readouterr().err
    assert cli.main([*command, "--words", "message", "--json"]) == 0
    printed = capsys.readouterr()
    metrics = json.loads(printed.out)["metrics"]
    assert metrics["train_accuracy"] > 0.95 and any("[" in name for name in metrics)
    assert "Predicting class." in printed.err and "--features" not in printed.err
    assert cli.main([*command, "--words", "message"]) == 0 and "[" not in capsys.readouterr().out
