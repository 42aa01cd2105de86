"""What bagging and the random forest share: samples of the rows, the out-of-bag vote, and the stories about them."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.ensembles.committee import Committee, gallery, standings
from playground.core.algorithm import Data
from playground.core.charts import Chart, Curve, Curves
from playground.core.charts.gallery import Gallery, Panel
from playground.core.marks import Mark, Rings, Sketch
from playground.core.models import Partition
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, percent

METRICS = {"oob_error": "out-of-bag error"}
CLOSE_VOTES_RINGED = 5


def share_of(whole: int, share: float) -> int:
    """Rounded down, but at least 1. In floats 0.7 · 90 is under 63."""
    return max(1, int(share * whole * (1 + ties.TOLERANCE)))


@dataclass(frozen=True, eq=False)
class Bag:
    """How many times each training row was drawn."""

    copies: Array

    @staticmethod
    def draw(rows: int, share: float, replacing: bool, rng: np.random.Generator) -> "Bag":
        drawn = rng.choice(rows, share_of(rows, share), replace=replacing)
        return Bag(np.bincount(drawn, minlength=rows).astype(np.int16))

    @property
    def rows(self) -> Array:
        return np.repeat(np.arange(len(self.copies)), self.copies)

    @property
    def left_out(self) -> Array:
        return np.flatnonzero(self.copies == 0)


@dataclass(frozen=True, eq=False)
class Entry:
    """A member and its record: its own mistakes on the rows that it did not see, then the out-of-bag vote so far."""

    bag: Bag
    model: Partition
    missed: Array
    judged: int
    wrong: int


@dataclass(frozen=True, eq=False)
class Bagged:
    """A run so far. All of its steps share `entries`, which only grows; this one sees the first `committee.size`."""

    data: Data
    noun: str
    planned: int
    committee: Committee
    entries: list[Entry]

    @staticmethod
    def start(data: Data, noun: str, planned: int) -> "Bagged":
        return Bagged(data, noun, planned, Committee.empty(data.classes, len(data.features)), [])

    def joined_by(self, model: Partition, bag: Bag, unseen_votes: Array) -> "Bagged":
        """Adds the member's votes on the rows that it did not see to `unseen_votes`, shape (rows, classes)."""
        y, rows = self.data.y, bag.left_out
        predicted = model.predict(self.data.X[rows]) if len(rows) else rows
        unseen_votes[rows, predicted] += 1
        judged = unseen_votes.any(axis=1)
        wrong = judged & (unseen_votes.argmax(axis=1) != y)
        self.entries.append(Entry(bag, model, rows[predicted != y[rows]], int(judged.sum()), int(wrong.sum())))
        return replace(self, committee=self.committee.joined_by(model))

    @property
    def size(self) -> int:
        return self.committee.size

    @property
    def latest(self) -> Entry:
        return self.entries[self.size - 1]

    @property
    def metrics(self) -> dict[str, float]:
        return {"oob_error": self.latest.wrong / self.latest.judged} if self.size and self.latest.judged else {}


# What each step says and shows


def members_chart(run: Bagged, focused: bool) -> Gallery:
    def panel(member: int) -> Panel:
        entry = run.entries[member]
        unseen = entry.bag.left_out
        record = f"wrong on {len(entry.missed)} of the {len(unseen)} rows that it did not see"
        description = f"{run.noun.capitalize()} {member + 1}: {record if len(unseen) else 'it saw every row'}."
        return Panel(str(member + 1), entry.model, description, Rings(unseen, role="focus"))

    return gallery(f"{run.noun.capitalize()}s", run.size, run.planned, panel, focused)


def lone_errors(run: Bagged) -> Array:
    """After each member, the mean error so far of one member alone on the rows that it did not see."""
    tallies = np.array([(len(each.missed), len(each.bag.left_out)) for each in run.entries[: run.size]]).cumsum(axis=0)
    return tallies[:, 0] / np.maximum(tallies[:, 1], 1)


def charts(run: Bagged, focused: bool = False) -> list[Chart]:
    curves = []
    if run.metrics:
        sizes = np.arange(run.size) + 1
        together = np.array([each.wrong / max(each.judged, 1) for each in run.entries[: run.size]])
        curves = [Curve("the vote", sizes, together), Curve(f"one {run.noun}", sizes, lone_errors(run), dashed=True)]
    return [members_chart(run, focused), Curves("Error", curves, f"out-of-bag error by {run.noun}s")]


def unseen_marks(bag: Bag) -> list[Mark]:
    return [Rings(bag.left_out, label="out of bag", role="faint")]


@told_later
def tell_bag(run: Bagged, bag: Bag, replacing: bool, remark: str = "") -> Telling:
    rows, drawn, left_out = len(bag.copies), int(bag.copies.sum()), len(bag.left_out)
    caption = f"For {run.noun} {run.size + 1}, draw {count(drawn, 'row')} "
    if replacing:
        caption += f"with replacement: {(bag.copies > 1).sum()} come up more than once, and {left_out} never."
        caption += " Those are “out of bag”." if left_out and not run.size else ""
    else:
        caption += f"without replacement, which leaves {left_out} out of its bag."
    yield caption + remark
    formula = [rf"\text{{out of bag}} = \frac{{{left_out}}}{{{rows}}} = {left_out / rows:.3f}"]
    if replacing:
        expected = (1 - 1 / rows) ** drawn
        formula.append(rf"\text{{expected}} = \left(1 - \frac{{1}}{{{rows}}}\right)^{{{drawn}}} = {expected:.3f}")
    copies = bag.copies.astype(float)
    return Story(
        caption + remark,
        formula,
        unseen_marks(bag),
        charts(run),
        values={"copies": copies},
        sizes=copies,
        size_name="copies",
    )


@told_later
def tell_member(run: Bagged) -> Telling:
    """`run` has the new member, which the canvas's vote does not have yet."""
    entry, name = run.latest, f"{run.noun.capitalize()} {run.size}"
    unseen, missed = len(entry.bag.left_out), len(entry.missed)
    caption, formula = f"{name} has seen every row, so none is left to check it on.", []
    if unseen:
        caption = (
            f"{name} is trained on its own sample. Of {count(unseen, 'row')} it never saw, it gets {missed} wrong."
        )
        formula = [rf"\text{{its error}} = \frac{{{missed}}}{{{unseen}}} = {missed / unseen:.3f}"]
    yield caption
    marks = [
        Sketch(entry.model, dashed=False, label=f"this {run.noun}", role="focus"),
        Rings(entry.missed, label="its out-of-bag mistake", role="alert"),
    ]
    return Story(
        caption, formula, marks, charts(run, focused=True), sizes=entry.bag.copies.astype(float), size_name="copies"
    )


@told_later
def tell_vote(run: Bagged) -> Telling:
    data, entry, voters = run.data, run.latest, count(run.size, run.noun)
    caption = f"{voters} now {'votes' if run.size == 1 else 'vote'}. "
    formula = [rf"\hat y(x) = \text{{the commonest of }} h_1(x), \ldots, h_{{{run.size}}}(x)"] if run.size > 2 else []
    if entry.judged:
        caption += f"Judged only by {run.noun}s that did not see them, {entry.wrong} of {entry.judged} rows are wrong."
        formula.append(
            rf"\text{{out-of-bag error}} = \frac{{{entry.wrong}}}{{{entry.judged}}} = {entry.wrong / entry.judged:.3f}"
        )
    else:
        caption += "No row has been left out, so there is no out-of-bag error."
    yield caption
    votes = run.committee.votes(data.X)
    closest, marks, question = int(votes.max(axis=1).argmin()), [], None
    if votes[closest].max() < run.size:
        tally = standings(votes[closest], data.classes)
        marks = [Rings([closest], label=f"closest vote: {tally}", role="focus")]
        question = WhichClass("Which class wins the vote at this point?", [closest], int(votes[closest].argmax()))
    own = {"votes for its class": votes[np.arange(len(votes)), data.y]}
    return Story(caption, formula, marks, charts(run, focused=True), values=own, question=question)


def ending(run: Bagged) -> Telling:
    data = run.data
    caption = f"All {count(run.size, run.noun)} are in. " if run.size > 1 else f"One {run.noun} was asked for. "
    if run.metrics:
        caption += (
            f"On rows it has not seen, a single {run.noun} is wrong {percent(lone_errors(run)[-1])} of the time, "
            f"and the vote {percent(run.metrics['oob_error'])}."
        )
    else:
        wrong = (run.committee.predict(data.X) != data.y).sum()
        caption += f"Their vote gets {wrong} of {len(data.y)} training rows wrong."
    yield caption
    votes = run.committee.votes(data.X)
    closest = np.argsort(votes.max(axis=1), kind="stable")[:CLOSE_VOTES_RINGED]
    disputed = closest[votes[closest].max(axis=1) < run.size]
    marks = [Rings(disputed, label="closest votes", role="focus")]
    return Story(caption, marks=marks, charts=charts(run))


tell_end = told_later(ending)
