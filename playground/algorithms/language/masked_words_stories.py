"""What each step of `masked_words` says and shows."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.language import word_map
from playground.algorithms.language.gaps import Gaps, short, some_of
from playground.algorithms.shared.dot_products import from_to, step_operands
from playground.core.charts import Bars, Chart, Table
from playground.core.marks import Crosses, Mark, Rings, Role, Segments
from playground.core.plane import Plane
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.wording import count, num, percent, tex, tex_vector, vector

if TYPE_CHECKING:
    from playground.algorithms.language.masked_words import State

CANDIDATES, LISTED_WORDS = 6, 20


def picture(
    state: State,
    caption: str,
    formula: list[str],
    marks: list[Mark],
    chart: Chart,
    named: dict[int, Role] | None = None,
) -> Story:
    """The `named` words get labels of their own."""
    words, vectors = state.corpus.words, state.model.vectors
    plane = Plane(("e₁", "e₂"), vectors, state.bounds, words, classes=("word",), same_scale=True)
    guesses = [mark.at for mark in marks if isinstance(mark, Crosses)]
    distances = np.linalg.norm(vectors[:LISTED_WORDS, None] - vectors, axis=2)
    np.fill_diagonal(distances, np.inf)
    alike = [(words[word], words[row.argmin()], num(row.min())) for word, row in enumerate(distances)]
    charts = [chart, Table("Alike", ("word", "nearest", "distance"), alike)]
    return Story(
        caption,
        formula,
        marks + word_map.labels(words, vectors, state.bounds, named or {}, guesses),
        charts,
        plane=plane,
    )


def chances(state: State, gap: Gaps) -> Array:
    return np.exp(state.model.log_chances(state.model.guess(gap.clues))[0])


def candidates(state: State, gap: Gaps) -> Bars:
    """The likeliest words, and always the hidden one."""
    p, hidden = chances(state, gap), int(gap.hidden[0])
    shown = np.argsort(-p, kind="stable")[:CANDIDATES].tolist()
    if hidden not in shown:
        shown[-1] = hidden
    names, rings = [state.corpus.words[word] for word in shown], [Rings([word], role="focus") for word in shown]
    return Bars("Gap", names, p[shown].round(3), state.corpus.quoted(gap), [shown.index(hidden)], rings)


def watched(state: State) -> Gaps:
    """One gap to follow through the run: of the first few unseen ones, that of the least common word."""
    gaps = (state.corpus.held_out if len(state.corpus.held_out) else state.corpus.train)[:6]
    return gaps[np.array([gaps.hidden.argmax()])]


def clue_words(state: State, gap: Gaps) -> list[int]:
    return [word for word in dict.fromkeys(gap.clues[0].tolist()) if word < len(state.corpus.words)]


def guess_marks(state: State, gap: Gaps) -> list[Mark]:
    guess = Crosses(state.model.guess(gap.clues), label="guess g", role="focus")
    return [guess, Rings(gap.hidden, label="hidden word", role="alert")]


def chance(p: float) -> str:
    return percent(p) if p >= 0.005 else "under 1%"


def showing(state: State, *places: Array) -> State:
    return replace(state, bounds=word_map.widened(state.bounds, np.vstack(places)))


@told_later
def tell_start(state: State) -> Telling:
    corpus = state.corpus
    caption = (
        f"Each of {len(corpus.words)} words starts at a random place, its vector. Hiding one word at a time, "
        f"{len(corpus.sentences):,} sentences give {count(len(corpus.train), 'gap')} to learn from "
        f"and {len(corpus.held_out):,} to test on."
    )
    yield caption
    formula = [rf"\text{{loss of a blind guess}} = \ln {len(corpus.words)} = {tex(np.log(len(corpus.words)))}"]
    return picture(state, caption, formula, [], candidates(state, watched(state)))


@told_later
def tell_gap(state: State, gap: Gaps) -> Telling:
    corpus, clues, vectors = state.corpus, clue_words(state, gap), state.model.weights[0][gap.clues[0]]
    sides = (np.count_nonzero(np.less(corpus.offsets, 0)), np.count_nonzero(np.greater(corpus.offsets, 0)))
    reach = " and ".join(f"{words} {side}" for words, side in zip(sides, ("before", "after"), strict=True) if words)
    caption = f"Hide a word: {corpus.quoted(gap)}. The clues are the words next to the gap, {reach} it."
    yield caption
    names = [*corpus.words, "(rare word)", "(no word)"]
    rows = [
        (f"{abs(offset)} {'before' if offset < 0 else 'after'}", names[word], vector(e))
        for offset, word, e in zip(corpus.offsets, gap.clues[0], vectors, strict=True)
    ]
    marks: list[Mark] = [Rings(state.model.vectors[clues], label="clue", role="focus")]
    chart = Table("Gap", ("place", "clue", "vector"), rows)
    return picture(state, caption, [rf"x = {tex_vector(vectors.ravel())}"], marks, chart, dict.fromkeys(clues, "focus"))


@told_later
def tell_guess(state: State, gap: Gaps) -> Telling:
    corpus, vectors, hidden, p = state.corpus, state.model.vectors, int(gap.hidden[0]), chances(state, gap)
    guess, clues = state.model.guess(gap.clues), clue_words(state, gap)
    nearest, answer = short(corpus.words[p.argmax()]), short(corpus.words[hidden])
    verdict = "and that is right" if p.argmax() == hidden else f"but it was “{answer}”, which gets {chance(p[hidden])}"
    caption = f"For {corpus.quoted(gap)} the guess lands nearest “{nearest}” ({percent(p.max())}), {verdict}."
    yield caption
    squares = ((vectors - guess) ** 2).sum(axis=1)
    square, total = operands(p[hidden], lambda d2, total: np.exp(-d2) / total, squares[hidden], np.exp(-squares).sum())
    g, e = operands(square, lambda g, e: ((g - e) ** 2).sum(), guess[0], vectors[hidden])
    formula = [
        rf"d^2 = \|{tex_vector(g)} - {tex_vector(e)}\|^2",
        r"p = \exp(-d^2)\ /\ \Sigma \exp(-d^2)",
        rf"= \exp(-{tex(square)})\ /\ {tex(total)} = {tex(p[hidden])}",
    ]
    marks = [Segments(vectors[clues], guess, arrows=True, label="from a clue"), *guess_marks(state, gap)]
    named: dict[int, Role] = {**dict.fromkeys(clues, "focus"), hidden: "alert"}
    story = picture(showing(state, guess), caption, formula, marks, candidates(state, gap), named)
    return replace(story, question=WhereTo("Which word was hidden? Click on it.", [hidden]))


@told_later
def tell_update(before: State, after: State, gap: Gaps, rate: float) -> Telling:
    hidden, old, new = int(gap.hidden[0]), before.model.vectors, after.model.vectors
    caption = (
        f"“{short(after.corpus.words[hidden])}” and the guess are pulled together, and rival words are pushed away. "
        f"Its chance goes {from_to(chances(before, gap)[hidden], chances(after, gap)[hidden])}."
    )
    yield caption
    guesses = [state.model.guess(gap.clues) for state in (before, after)]
    e, step, gradient = step_operands(new[hidden], old[hidden], -rate, before.model.gradients(gap)[0][hidden])
    formula = [
        rf"e \leftarrow {tex_vector(e)} - \eta\,\nabla",
        rf"\eta\,\nabla = {tex(-step)} \cdot {tex_vector(gradient)}",
        rf"e = {tex_vector(new[hidden])}",
    ]
    moves = Segments(np.vstack([old, guesses[0]]), np.vstack([new, guesses[1]]), arrows=True, label="move")
    pull = Segments(guesses[1], new[hidden], dashed=True, label="pull", role="alert")
    marks = [moves, pull, *guess_marks(after, gap)]
    return picture(showing(after, *guesses), caption, formula, marks, candidates(after, gap), {hidden: "alert"})


@told_later
def tell_epoch(before: State, after: State, epoch: int, last: bool, losses: dict[str, float]) -> Telling:
    corpus, model = after.corpus, after.model
    gaps, part = (corpus.held_out, "held-out") if len(corpus.held_out) else (corpus.train, "training")
    gaps = some_of(gaps)
    right = (model.log_chances(model.guess(gaps.clues)).argmax(axis=1) == gaps.hidden).mean()
    commonest = (gaps.hidden == 0).mean()
    opening = f"After {count(epoch, 'epoch')}" if last else f"Epoch {epoch} goes on through the other gaps. Now"
    caption = (
        f"{opening} its guess is right for {percent(right)} of the {part} gaps; "
        f"always saying “{short(corpus.words[0])}” would get {percent(commonest)}."
    )
    yield caption
    formula = [rf"\text{{loss}} = \text{{mean}}(-\ln p) = {tex(losses['loss'])}"]
    marks: list[Mark] = [*word_map.patches(model.vectors, after.bounds)]
    if not last:
        marks.append(Segments(before.model.vectors, model.vectors, arrows=True, label="move", role="faint"))
    return picture(after, caption, formula, marks, candidates(after, watched(after)))


@told_later
def tell_diverged(state: State, epoch: int) -> Telling:
    caption = (
        f"In epoch {epoch} the steps overshoot and the vectors fly apart; this is from before. Lower the learning rate."
    )
    yield caption
    return picture(state, caption, [], [], candidates(state, watched(state)))
