"""The masked-word model against the kinds of word in its corpus."""

import json
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
import scipy
from PySide6.QtGui import QImage, QPainter

from playground.algorithms import find
from playground.algorithms.language.masked_words import MASKED_WORDS, Line
from playground.cli import main
from playground.core.marks import Labels
from playground.data import catalogue
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.textbook.language.cbow import cross_entropy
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


@pytest.mark.parametrize("seed", range(3))
def test_words_used_alike_in_held_out_sentences_end_up_close(run, seed):
    run = Run(replace(run.scene, seed=seed)).advance() if seed else run
    corpus, model = run[-1].model.corpus, run[-1].model
    seen, unseen = ({corpus.sentences[row] for row in gaps.places[:, 0]} for gaps in (corpus.train, corpus.held_out))
    assert len(unseen) == 60 and not seen & unseen
    assert run.metrics["held_out_loss"] == cross_entropy(model.weights, corpus.held_out) < 1.2

    fillers = defaultdict(set)
    for clues, word in zip(corpus.held_out.context.tolist(), corpus.held_out.hidden.tolist(), strict=True):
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
    gap, guess = (next(step for step in run if step.line == line) for line in (Line.HIDE, Line.GUESS))
    hidden = guess.story.plane.names[guess.story.question.at[0]]
    singled_out = [mark.texts[0] for mark in gap.story.marks if isinstance(mark, Labels) and mark.role != "plain"]
    assert hidden not in gap.caption and hidden not in singled_out and hidden in guess.caption
    assert not gap.story.charts[0].focus and guess.story.charts[0].focus


def test_fewer_clues_do_worse(run):
    right = run_on("sentences", "masked-words", context="right")
    one_word = Run(example_scene("masked-words", MASKED_WORDS.fails)).advance()
    assert min(each.metrics["held_out_loss"] for each in (right, one_word)) > run.metrics["held_out_loss"] + 0.2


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


def test_in_the_example_each_word_ends_nearest_one_of_its_kind():
    run = Run(example_scene("masked-words", find("masked-words").works)).advance()
    plane = run[-1].story.plane
    gaps = np.linalg.norm(plane.xy[:, None] - plane.xy, axis=2) + np.diag(np.full(len(plane.xy), np.inf))
    strays = [
        word
        for word, own, near in zip(plane.names, plane.groups, plane.groups[gaps.argmin(axis=1)], strict=True)
        if own != near
    ]
    assert strays == ["the"]
    assert sorted(mark.texts[0] for mark in run[-1].story.marks if isinstance(mark, Labels)) == sorted(plane.names)
