"""What naive Bayes says and shows of word counts: each word's factor moves the messages that hold it."""

from dataclasses import dataclass, replace
from functools import cached_property
from textwrap import shorten

import numpy as np

from playground.algorithms.classify.factor_pictures import counts
from playground.algorithms.classify.factors import Factors
from playground.algorithms.classify.likelihoods import Multinomial, from_log
from playground.algorithms.classify.texts import MOST_BARS, Texts, endless
from playground.core.charts import Table
from playground.core.charts.balance import Balance
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import Story, told_later
from playground.data.dataset import Array
from playground.wording import count, factor, num, percent, tex

MOST_RINGS = 60
MOST_MADE_UP = 8


@dataclass(frozen=True, eq=False)
class Lexicon:
    """What each word will come to mean. `model` has all the likelihoods, whether or not it uses them yet."""

    texts: Texts
    model: Factors

    @cached_property
    def once(self) -> Array:
        """Shape (words, classes): the logarithm of the factor for having a word once rather than not at all."""
        none, one = self.texts.prepared(np.outer([0.0, 1.0], np.ones(len(self.texts.words))))
        pairs = zip(self.model.likelihoods, np.column_stack([none, one]), strict=True)
        return np.array([np.diff(each.log(values), axis=0)[0] for each, values in pairs])

    @cached_property
    def logs(self) -> Array:
        """The same for each of the texts' `uses`, as often as the word is used there."""
        texts = self.texts
        X, none = texts.prepared(texts.counts), texts.prepared(np.zeros((1, len(texts.words))))
        each_word = enumerate(self.model.likelihoods)
        return np.vstack([each.log(X[texts.counts[:, j] != 0, j]) - each.log(none[:, j]) for j, each in each_word])

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The most telling first: those that are common, and far likelier in one class than in another."""
        telling = np.ptp(self.once, axis=1).clip(max=10) * np.sqrt(self.texts.spread)
        return tuple(np.argsort(-telling, kind="stable").tolist())

    def start(self, model: Factors) -> Array:
        """The log of each class's product for a message without words."""
        return model.log_joint(self.texts.prepared(np.zeros((1, len(self.texts.words)))))[0]

    def pair(self, scores: Array) -> tuple[int, int]:
        """Two classes keep their sides. Of more, the best stands against the next."""
        *_, second, best = np.argsort(scores, kind="stable").tolist()
        return (0, 1) if len(scores) == 2 else (second, best)

    def shown(self, story: Story, model: Factors) -> Story:
        start, terms = self.start(model), self.logs[:, 1] - self.logs[:, 0]
        so_far = np.where(np.isin(self.texts.uses[1], model.counted), terms, 0)
        return self.texts.on_scales(story, start[1] - start[0], so_far, terms)

    def words(self, shown: Array, j: int, focus: int = -1) -> Balance:
        left, right = pair = self.pair(self.once[j])
        return self.texts.balance(self.once[:, right] - self.once[:, left], shown, pair, focus)

    def working(self, row: int) -> Balance:
        """A training row's log-odds: where they start, then each word's term."""
        model, place = self.model, self.model.data.rows[row]
        own = self.texts.uses[0] == place
        left, right = pair = self.pair(model.log_joint(model.data.X[[row]])[0])
        logs = np.vstack([self.start(model), self.logs[own]])
        labels = ["no words", *self.texts.labels(place, self.texts.uses[1][own])]
        return Balance(
            "Message", labels, endless(logs[:, right] - logs[:, left]), "log-odds", self.texts.sides(pair), pair
        )


def right(model: Factors) -> str:
    data = model.data
    return f"Now {(model.predict(data.X) == data.y).sum():,} of {len(data.y):,} messages are right."


@told_later
def tell_word(lexicon: Lexicon, model: Factors) -> Story:
    texts, j = lexicon.texts, model.counted[-1]
    low, high = int(lexicon.once[j].argmin()), int(lexicon.once[j].argmax())
    likelihood, classes, gain = model.likelihoods[j], model.data.classes, np.ptp(lexicon.once[j])
    seen = [texts.counts[model.data.rows[model.data.y == c], j].sum() for c in (high, low)]
    caption = (
        f"{texts.words[j]} occurs {count(seen[0], 'time')} in {classes[high]} and {num(seen[1])} in {classes[low]}. "
        f"It multiplies the odds of {classes[high]} by {from_log(gain)}. {right(model)}"
    )
    formula = [rf"\ln \text{{factor}} = {tex(float(endless(gain)))}"]
    if isinstance(likelihood, Multinomial):
        over, under = (low, high) if model.complement else (high, low)
        formula = [likelihood.formula(c)[0].replace(r"\theta", rf"\theta_{{{c + 1}}}") for c in (over, under)]
        ratio = f"{tex(likelihood.shares[over])} / {tex(likelihood.shares[under])}"
        formula.append(rf"\ln({ratio}) = {tex(float(endless(gain)))}")
    holders = np.flatnonzero(texts.counts[:, j])
    marks = [Rings(holders[:MOST_RINGS], label=f"has {texts.words[j]}", role="focus")]
    charts = [lexicon.words(np.array(model.counted), j, j), counts(model, [j])]
    return lexicon.shown(Story(caption, formula, marks, charts), model)


@told_later
def tell_words(lexicon: Lexicon, before: Factors, model: Factors) -> Story:
    new, total = np.array(model.counted[before.used :]), len(model.likelihoods)
    caption = (
        f"Do the same for {count(len(new), 'less telling word')}, such as {lexicon.texts.words[new[0]]}: "
        f"that makes {model.used} of {total}. {right(model)}"
    )
    formula = [r"\ln P(c, x) = \ln P(c)", rf"+\ \Sigma_{{j=1}}^{{{model.used}}} \ln P(x_j \mid c)"]
    charts = [lexicon.words(new[:: len(new) // MOST_BARS + 1], new[0]), counts(model, new.tolist())]
    return lexicon.shown(Story(caption, [] if model.complement else formula, charts=charts), model)


@told_later
def tell_made_up(lexicon: Lexicon, X: Array, y: Array, seed: int) -> Story:
    texts, model, rng = lexicon.texts, lexicon.model, np.random.default_rng(seed)
    made = (texts.data.scaler.restore(X) if texts.data.scaler else X).round().clip(0, 9).astype(int)
    plain = [word[1:-1] for word in texts.words]
    messages = [" ".join(rng.permutation(np.repeat(plain, each))) for each in made]
    caption = (
        "The model can make up a message: draw a class, then each word by itself. "
        f"It knows nothing of order. One for {model.data.classes[y[0]]}: “{shorten(messages[0], 44, placeholder='…')}”"
    )
    rows = [(model.data.classes[c], message) for c, message in zip(y, messages, strict=True)]
    formula = [r"c \sim P(c)", r"\text{word} \sim P(\text{word} \mid c)"]
    return lexicon.texts.on_map(Story(caption, formula, charts=[Table("Invented", ("class", "message"), rows)]))


def walk(lexicon: Lexicon, story: Story, row: int, terms: Array) -> Story:
    """With the way from the corner to a message, one stretch for each word: across for one class, up for the other."""
    story, place = lexicon.shown(story, lexicon.model), lexicon.model.data.rows[row]
    marks: list[Mark] = [Rings([place], label="this message", role="focus")]
    if story.plane is not lexicon.texts.map and len(terms):
        path = np.vstack([[0, 0], np.column_stack([(-terms).clip(0), terms.clip(0)]).cumsum(axis=0)])
        marks.append(Segments(path[:-1], path[1:], arrows=True, label="a word", role="focus"))
        marks.append(Labels(path[-1], [lexicon.working(row).labels[len(terms)]], role="focus"))
    return replace(story, marks=[*story.marks, *marks])


@told_later
def tell_term(lexicon: Lexicon, row: int, number: int) -> Story:
    """The message's `number`-th word, from 1."""
    whole = lexicon.working(row)
    terms, name = whole.values[: number + 1], whole.labels[number]
    before, after = sum(terms[:-1].tolist()), sum(terms.tolist())
    caption = (
        f"{lexicon.texts.quote(lexicon.model.data.rows[row])} has {name}, which adds {num(terms[-1])}. "
        f"The log-odds of {whole.sides[1]} go from {num(before)} to {num(after)}."
    )
    formula = [] if np.isnan(after) else [f"{tex(before)} + {factor(terms[-1])} = {tex(after)}"]
    chart = replace(whole, labels=whole.labels[: number + 1], values=terms, focus=[number])
    return walk(lexicon, Story(caption, formula, charts=[chart]), row, terms[1:])


@told_later
def tell_verdict(lexicon: Lexicon, row: int) -> Story:
    model, whole, data = lexicon.model, lexicon.working(row), lexicon.model.data
    total, shares = sum(whole.values.tolist()), model.probabilities(data.X)
    best, place = int(shares[row].argmax()), data.rows[row]
    sure = "" if model.complement else f", with probability {percent(shares[row, best])}"
    caption = f"{lexicon.texts.quote(place)} adds up to {num(total)}: {data.classes[best]}{sure}."
    formula = []
    if not np.isfinite(total):
        caption = f"{lexicon.texts.quote(place)} has a word that rules a class out. The answer is {data.classes[best]}."
    elif len(data.classes) == 2 and not model.complement:
        formula = [rf"P(c_2 \mid x) = 1 / (1 + e^{{-{factor(total)}}})", f"= {tex(shares[row, 1])}"]
    values = {} if model.complement else {f"P({name})": shares[:, c] for c, name in enumerate(data.classes[:5])}
    question = WhichClass("Which class does this message get?", [place], best)
    caption += " Now type one of your own." if best == data.y[row] else f" But it is {data.classes[data.y[row]]}."
    story = Story(caption, formula, charts=[whole], values=values, question=question)
    return walk(lexicon, story, row, whole.values[1:])
