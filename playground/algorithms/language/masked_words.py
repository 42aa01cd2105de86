"""A masked language model: mask a word, predict it from the words on both sides, and learn from the answer.

Nobody labels anything, because the text is its own answer key. Large language models are pre-trained in this way;
the network here is small enough that each word's whole vector fits on the canvas.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from playground.algorithms.language import word_map
from playground.algorithms.language.corpus import MOST_GAPS, Corpus, corpus_of, short, some_of
from playground.algorithms.language.examples import food_sentences, kinds_of
from playground.algorithms.shared.dot_products import from_to, step_operands
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.charts.masked_sentence import MaskedSentence
from playground.core.marks import Crosses, Mark, Rings, Role, Segments
from playground.core.models import Model
from playground.core.parameters import choice, integer, number
from playground.core.plane import Plane
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.digits import portion
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.language import cbow
from playground.textbook.language.gaps import Gaps
from playground.wording import count, percent, tex, tex_vector, vector

EPOCH = 1
BATCH = 32
FARTHEST = 100  # no vector gets this far unless the steps are too large
CANDIDATES = 7
Named = dict[int, Role]


class Line(Pseudocode):
    START = "give each word a random embedding e"
    HIDE = "mask a token; read its context"
    GUESS = "predict a place g: near words are likely"
    UPDATE = "gradient descent on e and the network"
    REPEAT = "repeat for all the other tokens"


@dataclass(frozen=True)
class Parameters:
    context: str = choice("both", "Context", {"both": "both sides", "left": "the left", "right": "the right"})
    window: int = integer(2, "Window size", 1, 4, help="How many words of context are used on each side.")
    hidden_units: int = integer(24, "Hidden units", 2, 64)
    learning_rate: float = number(
        0.04, "η · learning rate", 0.001, 1, log=True, help="The size of the gradient step for each masked token."
    )
    max_iter: int = integer(30, "Epochs", 1, 200, limits=(1, 2_000), log=True)
    max_features: int = integer(
        50,
        "Vocabulary size",
        3,
        200,
        limits=(3, 500),
        log=True,
        help="How many of the most common words are kept. In a context, all others count as the same word.",
    )
    validation_fraction: float = number(0.2, "Validation fraction", 0, 0.5, percent=True)


@dataclass(frozen=True, eq=False)
class WordModel(Model):
    corpus: Corpus
    weights: cbow.Weights
    bounds: word_map.Bounds = word_map.FIRST_BOUNDS  # of the canvas

    @property
    def vectors(self) -> Array:
        return self.weights.E[: -cbow.SPECIAL]

    def guess(self, gaps: Gaps) -> Array:
        return cbow.forward(self.weights, cbow.embed(self.weights, gaps.context))[1]

    def probabilities(self, gaps: Gaps) -> Array:
        return np.exp(cbow.log_probabilities(self.weights, self.guess(gaps)))

    def losses(self) -> dict[str, float]:
        parts = {"loss": self.corpus.train, "held_out_loss": self.corpus.held_out}
        return {name: cbow.cross_entropy(self.weights, some_of(gaps)) for name, gaps in parts.items() if len(gaps)}

    def with_weights(self, weights: cbow.Weights) -> "WordModel":
        return replace(self, weights=weights).showing(weights.E[: -cbow.SPECIAL])

    def showing(self, *places: Array) -> "WordModel":
        return replace(self, bounds=word_map.widened(self.bounds, np.vstack(places)))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    corpus = corpus_of(data, offsets(parameters), parameters.max_features, parameters.validation_fraction, rng)
    model = WordModel(corpus, cbow.random_weights(len(corpus.words), len(corpus.offsets), parameters.hidden_units, rng))
    losses, rate = model.losses(), parameters.learning_rate
    yield Step(tell_start(model), Line.START, model, losses, EPOCH)

    for epoch in range(1, parameters.max_iter + 1):
        events = cbow.cbow(model.weights, batches(corpus.train, rng), rate)
        for event in islice(events, 3):  # the first gap is shown in full
            match event:
                case cbow.Masked(gap):
                    yield Step(tell_gap(model, gap), Line.HIDE, model, losses)
                case cbow.Guessed(guess, P):
                    yield Step(tell_guess(model, gap, guess, P[0]), Line.GUESS, model, losses)
                case cbow.Updated(weights, gradients):
                    before, model = model, model.with_weights(weights)
                    yield Step(tell_update(before, model, gap, rate, gradients.E), Line.UPDATE, model, losses)
        for weights, _ in (event for event in events if isinstance(event, cbow.Updated)):
            if max(np.abs(each).max() for each in weights) > FARTHEST:
                yield Step(tell_diverged(model, epoch), Line.REPEAT, model, losses, EPOCH)
                return "diverged"
        model = model.with_weights(weights)
        losses = model.losses()
        told = tell_epoch(model, epoch, epoch == parameters.max_iter, losses)
        yield Step(told, Line.REPEAT, model, losses, EPOCH)
    return "finished"


def offsets(parameters: Parameters) -> list[int]:
    left, right = list(range(-parameters.window, 0)), list(range(1, parameters.window + 1))
    return {"both": left + right, "left": left, "right": right}[parameters.context]


def batches(gaps: Gaps, rng: np.random.Generator) -> Iterator[Gaps]:
    """An epoch's. The first is one gap, the rarest word of three: “the” would make a dull example."""
    order = rng.permutation(len(gaps))
    rarest = int(gaps.hidden[order[:3]].argmax())
    order[[0, rarest]] = order[[rarest, 0]]
    shuffled = gaps[order[:MOST_GAPS]]
    yield shuffled[:1]
    yield from (shuffled[start : start + BATCH] for start in range(1, len(shuffled), BATCH))


def picture(model: WordModel, caption: str, formula: list[str], marks: list[Mark], gap: Gaps, named: Named) -> Story:
    """The `named` words get labels of their own."""
    words, vectors = model.corpus.words, model.vectors
    plane = Plane(("embedding e₁", "embedding e₂"), vectors, model.bounds, words, *kinds_of(words), same_scale=True)
    guesses = [mark.at for mark in marks if isinstance(mark, Crosses)]
    labels = word_map.labels(words, vectors, model.bounds, named, guesses)
    return Story(caption, formula, marks + labels, [candidates(model, gap)], plane=plane)


def candidates(model: WordModel, gap: Gaps, revealed: bool = True) -> MaskedSentence:
    """The most probable words, and once it is `revealed` always the masked one."""
    corpus, p, hidden = model.corpus, model.probabilities(gap)[0], int(gap.hidden[0])
    shown = np.argsort(-p, kind="stable")[:CANDIDATES].tolist()
    if revealed and hidden not in shown:
        shown[-1] = hidden
    words, masked = corpus.excerpt(gap)
    return MaskedSentence(
        "Masked token",
        [corpus.words[word] for word in shown],
        p[shown].round(3),
        "probability of each word",
        [shown.index(hidden)] if revealed else [],
        [Rings([word], role="focus") for word in shown],
        full=0.55,
        words=words,
        masked=masked,
        context=[masked + offset for offset in corpus.offsets],
    )


def watched(model: WordModel) -> Gaps:
    """One gap to follow through the run: of the first few unseen ones, that of the least common word."""
    gaps = (model.corpus.held_out if len(model.corpus.held_out) else model.corpus.train)[:6]
    return gaps[np.array([gaps.hidden.argmax()])]


def context_words(model: WordModel, gap: Gaps) -> list[int]:
    return [word for word in dict.fromkeys(gap.context[0].tolist()) if word < len(model.corpus.words)]


def guess_marks(model: WordModel, gap: Gaps) -> list[Mark]:
    guess = Crosses(model.guess(gap), label="prediction g", role="focus")
    return [guess, Rings(gap.hidden, label="masked token", role="focus")]


@told_later
def tell_start(model: WordModel) -> Telling:
    corpus = model.corpus
    caption = (
        f"Which word is masked? Each of {len(corpus.words)} words starts with a random embedding, a place on a map. "
        f"{len(corpus.sentences):,} sentences give {count(len(corpus.train), 'masked token')} to learn from."
    )
    yield caption
    formula = [rf"\text{{loss of a blind guess}} = \ln {len(corpus.words)} = {tex(np.log(len(corpus.words)))}"]
    return picture(model, caption, formula, [], watched(model), {})


@told_later
def tell_gap(model: WordModel, gap: Gaps) -> Telling:
    corpus, context, vectors = model.corpus, context_words(model, gap), model.weights.E[gap.context[0]]
    sides = (np.count_nonzero(np.less(corpus.offsets, 0)), np.count_nonzero(np.greater(corpus.offsets, 0)))
    reach = " and ".join(f"{words} {side}" for words, side in zip(sides, ("before", "after"), strict=True) if words)
    caption = f"Mask a token: {corpus.quoted(gap)}. Its context is the words {reach} it."
    yield caption
    names = [*corpus.words, "(rare word)", "(no word)"]
    rows = [
        (f"{abs(offset)} {'before' if offset < 0 else 'after'}", names[word], vector(e))
        for offset, word, e in zip(corpus.offsets, gap.context[0], vectors, strict=True)
    ]
    marks: list[Mark] = [Rings(model.vectors[context], label="context")]
    table = Table("Context", ("place", "word", "embedding"), rows, on_request=True)
    formula = [rf"x = {tex_vector(vectors.ravel())}"]
    story = picture(model, caption, formula, marks, gap, dict.fromkeys(context, "plain"))
    return replace(story, charts=[candidates(model, gap, revealed=False), table])


@told_later
def tell_guess(model: WordModel, gap: Gaps, guess: Array, p: Array) -> Telling:
    corpus, vectors = model.corpus, model.vectors
    hidden, context = int(gap.hidden[0]), context_words(model, gap)
    nearest, answer = short(corpus.words[p.argmax()]), short(corpus.words[hidden])
    verdict = "and that is right" if p.argmax() == hidden else f"but it was “{answer}”, which gets {portion(p[hidden])}"
    caption = f"For {corpus.quoted(gap)} the prediction lands nearest “{nearest}” ({percent(p.max())}), {verdict}."
    yield caption
    squares = ((vectors - guess) ** 2).sum(axis=1)
    square, total = operands(p[hidden], lambda d2, total: np.exp(-d2) / total, squares[hidden], np.exp(-squares).sum())
    g, e = operands(square, lambda g, e: ((g - e) ** 2).sum(), guess[0], vectors[hidden])
    formula = [
        rf"d^2 = \|{tex_vector(g)} - {tex_vector(e)}\|^2",
        r"p = \exp(-d^2)\ /\ \Sigma \exp(-d^2)",
        rf"= \exp(-{tex(square)})\ /\ {tex(total)} = {tex(p[hidden])}",
    ]
    marks = [Segments(vectors[context], guess, arrows=True, label="from the context"), *guess_marks(model, gap)]
    named: Named = {**dict.fromkeys(context, "plain"), hidden: "focus"}
    story = picture(model.showing(guess), caption, formula, marks, gap, named)
    return replace(story, question=WhereTo("Which word was masked? Click on it.", [hidden]))


@told_later
def tell_update(before: WordModel, after: WordModel, gap: Gaps, rate: float, gradients: Array) -> Telling:
    hidden, old, new = int(gap.hidden[0]), before.vectors, after.vectors
    caption = (
        f"“{short(after.corpus.words[hidden])}” and the prediction are pulled together, and rival words pushed away. "
        f"Its probability goes {from_to(before.probabilities(gap)[0, hidden], after.probabilities(gap)[0, hidden])}."
    )
    yield caption
    guesses = [model.guess(gap) for model in (before, after)]
    e, step, gradient = step_operands(new[hidden], old[hidden], -rate, gradients[hidden])
    formula = [
        rf"e \leftarrow {tex_vector(e)} - \eta\,\nabla",
        rf"\eta\,\nabla = {tex(-step)} \cdot {tex_vector(gradient)}",
        rf"e = {tex_vector(new[hidden])}",
    ]
    moves = Segments(np.vstack([old, guesses[0]]), np.vstack([new, guesses[1]]), arrows=True, label="move")
    pull = Segments(guesses[1], new[hidden], dashed=True, label="pull", role="focus")
    marks = [moves, pull, *guess_marks(after, gap)]
    return picture(after.showing(*guesses), caption, formula, marks, gap, {hidden: "focus"})


@told_later
def tell_epoch(after: WordModel, epoch: int, last: bool, losses: dict[str, float]) -> Telling:
    corpus = after.corpus
    gaps, part = (corpus.held_out, "validation") if len(corpus.held_out) else (corpus.train, "training")
    gaps = some_of(gaps)
    right = (after.probabilities(gaps).argmax(axis=1) == gaps.hidden).mean()
    commonest = (gaps.hidden == 0).mean()
    opening = f"After {count(epoch, 'epoch')}" if last else f"Epoch {epoch} masks every token in turn. Now"
    caption = (
        f"{opening} it predicts {percent(right)} of the masked {part} tokens; "
        f"always predicting “{short(corpus.words[0])}” would get {percent(commonest)}."
    )
    yield caption
    formula = [rf"\text{{loss}} = \text{{mean}}(-\ln p) = {tex(losses['loss'])}"]
    return picture(after, caption, formula, [], watched(after), {})


@told_later
def tell_diverged(model: WordModel, epoch: int) -> Telling:
    caption = f"In epoch {epoch} gradient descent diverges; this map is from before. Lower the learning rate."
    yield caption
    return picture(model, caption, [], [], watched(model), {})


MASKED_WORDS = Algorithm(
    id="masked-words",
    title="Masked language model",
    task=Task.PATTERNS,
    parameters=Parameters,
    steps=narrate,
    code=(cbow.cbow, cbow.random_weights),
    pseudocode=Line.texts(),
    grains=("step", "epoch"),
    opening_grain=EPOCH,
    setup_stops=1,
    metrics={"loss": "train loss", "held_out_loss": "validation loss"},
    uses_distances=False,
    reads_table=True,
    works=Example(
        food_sentences,
        "Words of one kind, such as foods, appear in the same contexts. "
        "They get similar embeddings, although the model never sees the kinds.",
        {"learning_rate": 0.07, "max_iter": 24},
        seed=6,
    ),
    fails=Example(
        "sentences",
        "The context is only one word, which is too little. "
        "After “the”, the masked word could be an animal, a person, a food or a place.",
        {"context": "left", "window": 1},
    ),
)
