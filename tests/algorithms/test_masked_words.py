"""The masked-word model against finite differences and the kinds of word in its corpus."""

import json
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
import scipy
from PySide6.QtGui import QImage, QPainter

from playground.algorithms.language.cbow import Filler
from playground.algorithms.language.gaps import corpus_of, gaps_in
from playground.algorithms.language.masked_words import MASKED_WORDS
from playground.cli import main
from playground.core.marks import Labels
from playground.data import catalogue
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.ui.canvas.picture import paint_plot
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES
from tests.support import lesson_runs, run_on

KINDS = [
    {"cat", "dog", "fox", "goat"},
    {"baker", "farmer", "nurse", "teacher"},
    {"bread", "cheese", "rice", "soup"},
    {"garden", "market", "park", "village"},
    {"eats", "smells", "steals"},
    {"sleeps", "hides", "plays"},
    {"buys", "sells", "serves"},
    {"walks", "drives", "hurries"},
]


@pytest.fixture(scope="module")
def run():
    return lesson_runs("missing-word", 2)[0]


def corpus_for(run):
    """The split is the first use of the run's random numbers."""
    return corpus_of(run.training.data, [-2, -1, 1, 2], 50, 0.2, np.random.default_rng(run.scene.seed))


def test_clues_stop_at_the_sentence_and_rare_words_are_never_hidden():
    gaps = gaps_in([("a", "odd", "b"), ("b", "a")], ["a", "b"], [-1, 1])
    assert gaps.hidden.tolist() == [0, 1, 1, 0] and gaps.clues.tolist() == [[3, 2], [2, 3], [3, 0], [1, 3]]


def test_gradients_agree_with_finite_differences():
    gaps = gaps_in([("a", "b", "odd", "a", "c"), ("c", "c", "b")], ["a", "b", "c"], [-2, -1, 1])
    model = Filler.random(3, 3, 4, np.random.default_rng(0))
    for weights, slopes in zip(model.weights, model.gradients(gaps), strict=True):
        for index in np.ndindex(weights.shape):
            weights[index] += 1e-6
            above = model.surprise(gaps)
            weights[index] -= 2e-6
            assert slopes[index] == pytest.approx((above - model.surprise(gaps)) / 2e-6, abs=1e-6)
            weights[index] += 1e-6


def test_chances_follow_distances(run):
    model, guess = run[-1].model, np.array([[0.5, -1]])
    expected = scipy.special.log_softmax(-((model.vectors - guess) ** 2).sum(axis=1))
    np.testing.assert_allclose(model.log_chances(guess)[0], expected, atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_words_used_alike_in_held_out_sentences_end_up_close(run, seed):
    run = Run(replace(run.scene, seed=seed)).advance() if seed else run
    corpus, model = corpus_for(run), run[-1].model
    seen, unseen = ({corpus.sentences[row] for row in gaps.places[:, 0]} for gaps in (corpus.train, corpus.held_out))
    assert len(unseen) == 60 and not seen & unseen
    assert run.metrics["held_out_loss"] == model.surprise(corpus.held_out) < 1.2

    fillers = defaultdict(set)
    for clues, word in zip(corpus.held_out.clues.tolist(), corpus.held_out.hidden.tolist(), strict=True):
        fillers[tuple(clues)].add(word)
    alike = tuple(np.transpose([(a, b) for words in fillers.values() for a in words for b in words if a < b]))
    first, last = (scipy.spatial.distance.cdist(each.vectors, each.vectors) for each in (run[0].model, model))
    assert len(alike[0]) > 20 and np.median(last[alike]) < 0.15 * np.median(last)
    assert np.median(first[alike]) > 0.6 * np.median(first)

    for kind in KINDS:
        for word in kind:
            assert corpus.words[last[corpus.words.index(word)].argsort()[1]] in kind


def test_every_word_can_be_read_at_the_end(run, qapp, monkeypatch):
    drawn, viewport = [], Viewport(width=640, height=450)
    monkeypatch.setattr(Brush, "tag", lambda self, rect, text, *style: drawn.extend(text.split(", ")))
    frame, image = Framer(run).frame(len(run) - 1, viewport), QImage(640, 450, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_plot(Brush(painter, THEMES["light"]), frame, viewport)
    assert set(frame.plane.names) <= set(drawn)


def test_a_gap_does_not_give_its_word_away_before_the_guess(run):
    hidden = run[2].story.plane.names[run[2].story.question.at[0]]
    singled_out = [mark.texts[0] for mark in run[1].story.marks if isinstance(mark, Labels) and mark.role != "plain"]
    assert hidden not in run[1].caption and hidden not in singled_out and hidden in run[2].caption


def test_fewer_clues_do_worse(run):
    right = run_on("sentences", "masked-words", context="right")
    one_word = Run(example_scene("masked-words", MASKED_WORDS.fails)).advance()
    assert min(each.metrics["held_out_loss"] for each in (right, one_word)) > run.metrics["held_out_loss"] + 0.2


def test_the_lesson(run):
    assert run[0].metrics["held_out_loss"] > np.log(38) and "right for 4" in run[-1].caption
    bars = run[-1].story.charts[0]
    assert bars.measure == "“the cat ___ near the village”"
    assert set(bars.labels[:3]) == KINDS[5] and min(bars.values[:3]) > 0.2
    (left,) = lesson_runs("missing-word", 4)
    assert left.metrics["held_out_loss"] > run.metrics["held_out_loss"] + 0.2
    assert all(kind & set(left[-1].story.charts[0].labels) for kind in KINDS[4:6])


def test_too_large_a_step_is_explained():
    run = run_on("sentences", "masked-words", learning_rate=1)
    assert run.outcome == "diverged" and "Lower the learning rate" in run[-1].caption


def test_a_table_without_sentences_is_offered_some():
    with pytest.raises(InputError, match="has none") as refusal:
        Run(Scene(catalogue.load("penguins"), "masked-words"))
    assert refusal.value.offer.label == "Open simple sentences"


def test_the_command_learns_from_a_text_file(tmp_path, capsys):
    path = tmp_path / "story.txt"
    path.write_text("The rain fell, and we stayed in. The sun shone, and we went out.\n\nThe wind blew all day long.\n")
    assert main(["run", "masked-words", "--data", str(path), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["metrics"]["loss"] < np.log(15) - 1  # 15 words: well below a blind guess
