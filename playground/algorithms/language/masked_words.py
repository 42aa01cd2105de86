"""Masked words: hide a word, guess it from the words on both sides, and learn from the answer.

Nobody labels anything, because the text is its own answer key. Large language models are pre-trained in this way;
the network here (see `filler`) is small enough that each word's whole vector fits on the canvas.
"""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.language import masked_words_stories as stories
from playground.algorithms.language import word_map
from playground.algorithms.language.cbow import Filler
from playground.algorithms.language.gaps import MOST_GAPS, Corpus, Gaps, corpus_of, some_of
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, integer, number
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array

PSEUDOCODE = (
    "give each word a random vector e",
    "hide a word; read the clues by it",
    "guess a place g: near words are likely",
    "move vectors and network downhill",
    "repeat for all the other gaps",
)
EPOCH = 1
BATCH = 32
FARTHEST = 100  # no vector gets this far unless the steps are too large


@dataclass(frozen=True)
class Parameters:
    context: str = choice("both", "Clues from", {"both": "both sides", "left": "the left", "right": "the right"})
    window: int = integer(2, "Words on a side", 1, 4)
    hidden_units: int = integer(24, "Hidden units", 2, 64)
    learning_rate: float = number(0.04, "η · learning rate", 0.001, 1, log=True, help="The step for each gap.")
    max_iter: int = integer(30, "Epochs", 1, 200, limits=(1, 2_000), log=True)
    max_features: int = integer(
        50, "Most words", 3, 200, limits=(3, 500), log=True, help="The commonest. All others count as one, as clues."
    )
    validation_fraction: float = number(0.2, "Sentences held out", 0, 0.5, percent=True)


@dataclass(frozen=True, eq=False)
class State:
    corpus: Corpus
    model: Filler
    bounds: word_map.Bounds = word_map.FIRST_BOUNDS

    def with_model(self, model: Filler) -> "State":
        return State(self.corpus, model, word_map.widened(self.bounds, model.vectors))

    def losses(self) -> dict[str, float]:
        parts = {"loss": self.corpus.train, "held_out_loss": self.corpus.held_out}
        return {name: self.model.surprise(some_of(gaps)) for name, gaps in parts.items() if len(gaps)}


def masked_words(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    corpus = corpus_of(data, offsets(parameters), parameters.max_features, parameters.validation_fraction, rng)
    model = Filler.random(len(corpus.words), len(corpus.offsets), parameters.hidden_units, rng)
    state, rate = State(corpus, model), parameters.learning_rate
    losses = state.losses()
    yield Step(stories.tell_start(state), 1, model, losses, EPOCH)

    for epoch in range(1, parameters.max_iter + 1):
        gaps = corpus.train[shuffled(corpus.train, rng)[:MOST_GAPS]]
        gap, before = gaps[:1], state  # the first gap of each epoch is shown in full
        yield Step(stories.tell_gap(state, gap), 2, model, losses)
        yield Step(stories.tell_guess(state, gap), 3, model, losses)
        model = model.trained_on(gap, rate)
        state = state.with_model(model)
        yield Step(stories.tell_update(before, state, gap, rate), 4, model, losses)

        for start in range(1, len(gaps), BATCH):
            model = model.trained_on(gaps[start : start + BATCH], rate)
            if max(np.abs(weights).max() for weights in model.weights) > FARTHEST:
                yield Step(stories.tell_diverged(state, epoch), 5, state.model, losses, EPOCH)
                return "diverged"
        before, state = state, state.with_model(model)
        losses = state.losses()
        yield Step(
            stories.tell_epoch(before, state, epoch, epoch == parameters.max_iter, losses), 5, model, losses, EPOCH
        )
    return "finished"


def offsets(parameters: Parameters) -> list[int]:
    left, right = list(range(-parameters.window, 0)), list(range(1, parameters.window + 1))
    return {"both": left + right, "left": left, "right": right}[parameters.context]


def shuffled(gaps: Gaps, rng: np.random.Generator) -> Array:
    """A random order, but for one swap: a gap for “the” would make a dull example to start with."""
    order = rng.permutation(len(gaps))
    rarest = int(gaps.hidden[order[:3]].argmax())
    order[[0, rarest]] = order[[rarest, 0]]
    return order


MASKED_WORDS = Algorithm(
    id="masked-words",
    title="Masked words",
    task=Task.PATTERNS,
    parameters=Parameters,
    steps=masked_words,
    pseudocode=PSEUDOCODE,
    grains=("step", "epoch"),
    setup_stops=1,
    metrics={"loss": "train loss", "held_out_loss": "held-out loss"},
    uses_distances=False,
    reads_table=True,
    works=Example("sentences", "Words that fit the same gaps end up side by side, though nobody said what they mean."),
    fails=Example(
        "sentences",
        "With too few clues it cannot tell: after “the” may come an animal, a person, a food or a place.",
        {"context": "left", "window": 1},
    ),
)
