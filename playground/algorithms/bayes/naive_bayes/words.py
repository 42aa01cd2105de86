"""What naive Bayes says and shows of word counts: each word's factor moves the messages that hold it."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from textwrap import shorten

import numpy as np

from playground.algorithms.bayes.gaussian_marks import posteriors_on_hover
from playground.algorithms.bayes.naive_bayes.factors import CountFactor
from playground.algorithms.bayes.naive_bayes.features import counts, priors, product_table
from playground.algorithms.bayes.naive_bayes.model import NaiveBayes
from playground.algorithms.bayes.naive_bayes.working import likelihood_tables
from playground.algorithms.bayes.products import from_log
from playground.algorithms.shared.queries import Query
from playground.algorithms.shared.texts import MOST_BARS, Texts, endless
from playground.core.charts import Bars, Table
from playground.core.charts.distributions import Balance
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.bayes.logarithms import LOG_SCALE
from playground.textbook.bayes.naive_bayes import LogLikelihoods
from playground.textbook.probability import sigmoid
from playground.wording import count, factor, num, percent, tex

MOST_RINGS = 60


@dataclass(frozen=True, eq=False)
class WordEvidence:
    """What each word will come to mean. `model` has all the likelihoods, whether or not it uses them yet."""

    texts: Texts
    model: NaiveBayes

    @cached_property
    def empty(self) -> Array:
        """A message without words."""
        return self.texts.prepared(np.zeros(len(self.texts.words)))

    def log_ratio(self, j: int, x: Array) -> Array:
        """The logarithm of the factor for having a word x times rather than not at all."""
        return self.model.likelihoods[j].log(x) - self.model.likelihoods[j].log(self.empty[j])

    def log_ratios(self, query: Query) -> LogLikelihoods:
        """For the words of a message."""
        words = np.flatnonzero(self.texts.counts[place_of(query)]).tolist()
        return {j: partial(self.log_ratio, j) for j in words}

    @cached_property
    def once(self) -> Array:
        """Shape (words, classes): the logarithm of the factor for having a word once rather than not at all."""
        none, one = self.texts.prepared(np.outer([0.0, 1.0], np.ones(len(self.texts.words))))
        pairs = zip(self.model.likelihoods, np.column_stack([none, one]), strict=True)
        return np.array([np.diff(each.log(values), axis=0)[0] for each, values in pairs])

    @cached_property
    def logs(self) -> Array:
        """The same for each of the texts' `uses`, as often as the word is used there."""
        counts = self.texts.counts
        X = self.texts.prepared(counts)
        return np.vstack([self.log_ratio(j, X[counts[:, j] != 0, j]) for j in range(X.shape[1])])

    @cached_property
    def order(self) -> tuple[int, ...]:
        """The most telling first: those that are common, and far likelier in one class than in another."""
        telling = np.ptp(self.once, axis=1).clip(max=10) * np.sqrt(self.texts.spread)
        return tuple(np.argsort(-telling, kind="stable").tolist())

    def start(self, model: NaiveBayes) -> Array:
        """The log of each class's product for a message without words."""
        return model.log_joint(self.empty[None])[0]

    def pair(self, scores: Array) -> tuple[int, int]:
        """Two classes keep their sides. Of more, the best stands against the next."""
        *_, second, best = np.argsort(scores, kind="stable").tolist()
        return (0, 1) if len(scores) == 2 else (second, best)

    def shown(self, story: Story, model: NaiveBayes) -> Story:
        start, terms = self.start(model), self.logs[:, 1] - self.logs[:, 0]
        so_far = np.where(np.isin(self.texts.uses[1], model.counted), terms, 0)
        return self.texts.on_scales(story, start[1] - start[0], so_far, terms)

    def words(self, shown: Array, j: int, focus: int = -1) -> Balance:
        left, right = pair = self.pair(self.once[j])
        return self.texts.balance(self.once[:, right] - self.once[:, left], shown, pair, focus)

    def balance(self, query: Query) -> Balance:
        """A message's log-odds between a pair of classes: where they start, then each word's term."""
        model, place = self.model, place_of(query)
        own = self.texts.uses[0] == place
        left, right = pair = self.pair(model.log_joint(query.x[None])[0])
        logs = np.vstack([self.start(model), self.logs[own]])
        labels = ["no words", *self.texts.labels(place, self.texts.uses[1][own])]
        values = endless(ties.zeroed(logs[:, right] - logs[:, left], LOG_SCALE))
        return Balance("Message", labels, values, "log-odds", self.texts.sides(pair), pair)


def place_of(query: Query) -> int:
    assert query.place is not None, "a typed query is worked out feature by feature"
    return query.place


def message_working(model: NaiveBayes, x: Array, finished: bool) -> list[Table]:
    """By hand the factors are multiplied, where the picture adds their logarithms."""
    return [product_table(model, x, finished), *likelihood_tables(model, model.evidence(x))]


def added(terms: Array) -> float:
    return ties.zeroed(sum(terms.tolist()), LOG_SCALE)


def accuracy_remark(model: NaiveBayes) -> str:
    data = model.data
    return f"Now {(model.predict(data.X) == data.y).sum():,} of {len(data.y):,} messages are right."


@told_later
def tell_priors(texts: Texts, model: NaiveBayes, remark: str) -> Telling:
    story = yield from priors(model, remark)
    sizes = Bars("Classes", model.data.classes, model.sizes, "training messages", groups=range(len(model.sizes)))
    return texts.on_map(replace(story, charts=[sizes, *story.charts], omits=["mistakes"]))


@told_later
def tell_word(evidence: WordEvidence, model: NaiveBayes) -> Telling:
    texts, j = evidence.texts, model.counted[-1]
    low, high = int(evidence.once[j].argmin()), int(evidence.once[j].argmax())
    likelihood, classes = model.likelihoods[j], model.data.classes
    gain = ties.zeroed(np.ptp(evidence.once[j]), LOG_SCALE)
    seen = [texts.counts[model.data.rows[model.data.y == c], j].sum() for c in (high, low)]
    caption = (
        f"{texts.words[j]} occurs {count(seen[0], 'time')} in {classes[high]} and {num(seen[1])} in {classes[low]}. "
        f"It multiplies the odds of {classes[high]} by {from_log(gain)}. {accuracy_remark(model)}"
    )
    yield caption
    formula = [rf"\ln \text{{factor}} = {tex(float(endless(gain)))}"]
    if isinstance(likelihood, CountFactor):
        over, under = (low, high) if model.complement else (high, low)
        thetas = operands(float(endless(gain)), lambda a, b: np.log(a / b), *likelihood.theta[[over, under]])
        formula = [
            rf"\theta_{{{c + 1}}} = {likelihood.working(c, theta)}"
            for c, theta in zip((over, under), thetas, strict=True)
        ]
        formula.append(rf"\ln({' / '.join(map(tex, thetas))}) = {tex(float(endless(gain)))}")
    holders = np.flatnonzero(texts.counts[:, j])
    marks = [Rings(holders[:MOST_RINGS], label=f"has {texts.words[j]}", role="focus")]
    charts = [evidence.words(np.array(model.counted), j, j), counts(model, [j])]
    story = Story(caption, formula, marks, charts, working=partial(likelihood_tables, model, model.counted))
    return evidence.shown(story, model)


@told_later
def tell_words(evidence: WordEvidence, before: NaiveBayes, model: NaiveBayes) -> Telling:
    new, total = np.array(model.counted[before.used :]), len(model.likelihoods)
    caption = (
        f"Do the same for {count(len(new), 'more word')}, such as {evidence.texts.words[new[0]]}: "
        f"that makes {model.used} of {total}. {accuracy_remark(model)}"
    )
    yield caption
    formula = [r"\ln P(c, x) = \ln P(c)", rf"+\ \Sigma_{{j=1}}^{{{model.used}}} \ln P(x_j \mid c)"]
    charts = [evidence.words(new[:: len(new) // MOST_BARS + 1], new[0]), counts(model, new.tolist())]
    working = partial(likelihood_tables, model, new.tolist())
    return evidence.shown(Story(caption, [] if model.complement else formula, charts=charts, working=working), model)


@told_later
def tell_made_up(evidence: WordEvidence, X: Array, y: Array, seed: int) -> Telling:
    texts, model, rng = evidence.texts, evidence.model, np.random.default_rng(seed)
    made = (texts.data.scaler.restore(X) if texts.data.scaler else X).round().clip(0, 9).astype(int)
    plain = [word[1:-1] for word in texts.words]
    messages = [" ".join(rng.permutation(np.repeat(plain, each))) for each in made]
    caption = (
        "The model is generative: sample a class, then each word independently. "
        f"It knows nothing of order. One for {model.data.classes[y[0]]}: “{shorten(messages[0], 44, placeholder='…')}”"
    )
    yield caption
    rows = [(model.data.classes[c], message) for c, message in zip(y, messages, strict=True)]
    formula = [r"c \sim P(c)", r"\text{word} \sim P(\text{word} \mid c)"]
    return evidence.texts.on_map(Story(caption, formula, charts=[Table("Invented", ("class", "message"), rows)]))


def with_path(evidence: WordEvidence, story: Story, query: Query, chart: Balance) -> Story:
    """With the way from the corner to a message, one stretch for each word: across for one class, up for the other."""
    story, place, terms = evidence.shown(story, evidence.model), place_of(query), chart.values[1:]
    marks: list[Mark] = [Rings([place], label="this message", role="focus")]
    if story.plane is not evidence.texts.map and len(terms):
        path = np.vstack([[0, 0], np.column_stack([(-terms).clip(0), terms.clip(0)]).cumsum(axis=0)])
        marks.append(Segments(path[:-1], path[1:], arrows=True, label="a word", role="focus"))
        marks.append(Labels(path[-1], [chart.labels[-1]], role="focus"))
    return replace(story, marks=[*story.marks, *marks], charts=[chart])


@told_later
def tell_term(evidence: WordEvidence, query: Query, number: int) -> Telling:
    """The message's `number`-th word, from 1."""
    whole = evidence.balance(query)
    labels, terms = whole.labels[: number + 1], whole.values[: number + 1]
    before, after = added(terms[:-1]), added(terms)
    was, now = apart(before, after)
    caption = (
        f"{evidence.texts.quote(place_of(query))} has {labels[number]}, which adds {num(terms[-1])}. "
        f"The log-odds of {whole.sides[1]} go from {num(was)} to {num(now)}."
    )
    yield caption
    formula = []
    if not np.isnan(after):
        before, term = operands(now, np.add, before, terms[-1])
        formula = [f"{tex(before)} + {factor(term)} = {tex(now)}"]
    so_far = replace(evidence.model, used=list(evidence.log_ratios(query))[number - 1] + 1)
    story = Story(caption, formula, working=partial(message_working, so_far, query.x, False))
    return with_path(evidence, story, query, replace(whole, labels=labels, values=terms, focus=[number]))


@told_later
def tell_verdict(evidence: WordEvidence, query: Query) -> Telling:
    model, data, whole = evidence.model, evidence.model.data, evidence.balance(query)
    total, own = added(whole.values), model.probabilities(query.x[None])[0]
    best, place = int(own.argmax()), place_of(query)
    sure = "" if model.complement else f", with probability {percent(own[best])}"
    caption = f"{evidence.texts.quote(place)} adds up to {num(total)}: {data.classes[best]}{sure}."
    if not np.isfinite(total):
        caption = (
            f"{evidence.texts.quote(place)} has a word that rules a class out. The answer is {data.classes[best]}."
        )
    if query.row is not None:
        truth = data.y[query.row]
        caption += " Now type one of your own." if best == truth else f" But it is {data.classes[truth]}."
    yield caption
    formula = []
    if np.isfinite(total) and len(data.classes) == 2 and not model.complement:
        [log_odds] = operands(own[1], sigmoid, total)
        formula = [rf"P(c_2 \mid x) = 1 / (1 + e^{{-{factor(log_odds)}}})", f"= {tex(own[1])}"]
    values = {} if model.complement else posteriors_on_hover(model, data)
    question = WhichClass("Which class does this message get?", [place], best)
    working = partial(message_working, model, query.x, True)
    return with_path(evidence, Story(caption, formula, values=values, question=question, working=working), query, whole)
