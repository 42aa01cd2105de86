"""Attention: one word's row in full, and then a one-block transformer that learns where to look.

A table of given queries, keys and values is worked through with no training.
"""

from collections.abc import Generator, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from playground.algorithms.language.attention import stories
from playground.algorithms.language.attention.followed import Followed
from playground.algorithms.language.attention.given import given_vectors, idle_parameters
from playground.algorithms.language.attention.parameters import MOST_TOKENS, NEXT_WORD, Parameters
from playground.algorithms.language.attention.pictures import MAIN_PICTURE
from playground.algorithms.language.attention.text import Text, shown, text_of
from playground.algorithms.language.examples import animal_sounds, two_animals
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.models import Model
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array
from playground.textbook.language.attention import Scaled, Scored, Summed, Weighted, attention
from playground.textbook.language.sampling import sample
from playground.textbook.language.self_supervision import Batch, next_word
from playground.textbook.language.transformer import Block, Predicted, Projected, random_block, transformer
from playground.textbook.language.transformer_training import mean_cross_entropy, train
from playground.textbook.neural.optimisers import Adam
from playground.wording import count

DETAIL, KEY_STEP, EPOCH = range(3)
MOST_SCORED = 64  # sentences of each set, spread evenly, for the losses


class Line(Pseudocode):
    VECTORS = "each word: a query q, key k and value v"
    SCORES = "score every key: q · k / √d"
    WEIGHTS = "weights a = softmax of the scores"
    SUM = "weighted sum z = Σ a v"
    PREDICT = "add z to the word; feed forward; predict"
    TRAIN = "backpropagate the loss, and repeat"


@dataclass(frozen=True, eq=False)
class Transformer(Model):
    block: Block
    text: Text

    def reading(self, tokens: Array, word: Followed) -> Followed:
        return word.after(*transformer(self.block, tokens, word.allowed[None]))

    def cross_entropy(self, batch: Batch) -> float:
        *_, predicted = transformer(self.block, batch.tokens, batch.allowed)
        return mean_cross_entropy(predicted[-1], batch.targets)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    if word := given_vectors(data, parameters):
        return work_through(word)
    return learn(text_of(data, parameters, rng), parameters, rng)


def work_through(word: Followed) -> Steps:
    yield Step(stories.tell_given(word), Line.VECTORS, grain=EPOCH)
    Q, K, V = (word.known[name][None] for name in "QKV")
    word = yield from forward_pass(attention(Q, K, V, word.allowed[None]), word, None, {})
    yield Step(stories.tell_map(word), Line.SUM, grain=KEY_STEP)
    return "finished"


def learn(text: Text, parameters: Parameters, rng: np.random.Generator) -> Steps:
    tokens, word = shown(text, parameters)
    assert word.question
    sizes = len(text.vocabulary), MOST_TOKENS * parameters.positions, len(word.question.answers), parameters.key_size
    model, adam = Transformer(random_block(*sizes, rng), text), Adam()
    parts = {"loss": text.train, "held_out_loss": text.held_out}
    scored = {
        name: text.examples(rows[:: len(rows) // MOST_SCORED + 1], rng) for name, rows in parts.items() if len(rows)
    }

    def assess() -> tuple[Followed, dict[str, float]]:
        return model.reading(tokens, word), {name: model.cross_entropy(batch) for name, batch in scored.items()}

    word = replace(word, progress="untrained")
    word, losses = assess()
    yield Step(stories.tell_start(word, len(text.train)), Line.VECTORS, model, losses, EPOCH)
    yield from forward_pass(transformer(model.block, tokens, word.allowed[None]), word, model, losses)
    yield Step(stories.tell_map(word), Line.WEIGHTS, model, losses, KEY_STEP)

    for epoch in range(1, parameters.max_iter + 1):
        word = replace(word, progress=f"in epoch {epoch}")
        updates = train(model.block, adam, text.epoch(rng), parameters.learning_rate)
        for batch, trained in enumerate(updates):
            model, adam = Transformer(trained.block, text), trained.adam
            if not batch:
                told = stories.tell_update(partial(model.reading, tokens, word), epoch, trained.loss)
                yield Step(told, Line.TRAIN, model, losses)
        word = replace(word, progress=f"after {count(epoch, 'epoch')}")
        word, losses = assess()
        grain = EPOCH if epoch < parameters.max_iter else KEY_STEP  # the run's last step ends the last epoch
        yield Step(stories.tell_epoch(word, epoch, losses), Line.TRAIN, model, losses, grain)

    yield from forward_pass(transformer(model.block, tokens, word.allowed[None]), word, model, losses)
    if parameters.task == NEXT_WORD:
        yield from write(model, tokens[0, : word.at + 1].tolist(), word, parameters.temperature, losses, rng)
    return "finished"


def forward_pass(
    events: Iterable[Any], word: Followed, model: Transformer | None, losses: Mapping[str, float]
) -> Generator[Step, None, Followed]:
    for event in events:
        word = word.after(event)
        match event:
            case Projected():
                positions = bool(model and len(model.block.P))
                yield Step(stories.tell_vectors(word, positions), Line.VECTORS, model, losses, KEY_STEP)
            case Scored():
                for key in range(len(word.words)):
                    last = key == len(word.words) - 1
                    yield Step(stories.tell_score(word, key), Line.SCORES, model, losses, KEY_STEP if last else DETAIL)
            case Scaled():
                yield Step(stories.tell_scaled(word), Line.SCORES, model, losses, KEY_STEP)
            case Weighted():
                yield Step(stories.tell_weights(word), Line.WEIGHTS, model, losses, KEY_STEP)
            case Summed():
                yield Step(stories.tell_sum(word), Line.SUM, model, losses, KEY_STEP)
            case Predicted():
                yield Step(stories.tell_prediction(word), Line.PREDICT, model, losses, KEY_STEP)
    return word


def write(
    model: Transformer,
    prompt: list[int],
    word: Followed,
    temperature: float,
    losses: Mapping[str, float],
    rng: np.random.Generator,
) -> Steps:
    """Until the model ends the sentence, or its positions run out."""
    assert word.question
    words = list(word.words[: len(prompt)])
    for sampled in islice(sample(model.block, prompt, temperature, rng), MOST_TOKENS - len(prompt)):
        words, at = [*words, model.text.answers[sampled.word]], len(words) - 1
        tokens, _, allowed = next_word([[*sampled.prompt, sampled.word]])
        question = replace(word.question, text=f"{' '.join(words[:-1])} → {words[-1]}", at=at, truth=None)
        latest = model.reading(tokens, replace(word, words=words, at=at, allowed=allowed[0], question=question))
        yield Step(stories.tell_sample(latest, sampled, temperature), Line.PREDICT, model, losses, KEY_STEP)
    return None


ATTENTION = Algorithm(
    id="attention",
    title="Transformer attention",
    task=Task.PATTERNS,
    parameters=Parameters,
    steps=narrate,
    code=(attention, transformer, train, sample),
    pseudocode=Line.texts(),
    grains=("step", "key step", "epoch"),
    opening_grain=KEY_STEP,
    setup_stops=1,
    metrics={"loss": "train loss", "held_out_loss": "validation loss"},
    uses_distances=False,
    reads_table=True,
    idle_parameters=idle_parameters,
    main_picture=MAIN_PICTURE,
    canvas_optional=True,
    works=Example(
        animal_sounds,
        "The last word depends on an animal named several words earlier. "
        "Attention learns to find that animal in any position.",
        {"task": NEXT_WORD},
        seed=1,
    ),
    fails=Example(
        two_animals,
        "Without position embeddings, "
        "“the dog by the cat” and “the cat by the dog” look the same, so the model has to guess.",
        {"positions": False},
    ),
)
