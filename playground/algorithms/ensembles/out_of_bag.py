"""What bagging and the random forest share: a record of each member, and the stories of the out-of-bag vote."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from playground.algorithms.ensembles.committee import Committee, gallery
from playground.core.algorithm import Data
from playground.core.charts import Bars, Chart, Curve, Curves
from playground.core.charts.gallery import MOST_PANELS, Gallery, Panel
from playground.core.marks import Mark, Rings, Sketch
from playground.core.models import Partition
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Story, Telling, told_later
from playground.textbook.arrays import Array
from playground.textbook.ensembles.bagging import Voted
from playground.textbook.trees.tree import Path
from playground.wording import count, percent

METRICS = {"oob_error": "out-of-bag error"}
MAIN_PICTURE = "Ensemble"
IN_VIEW = 3  # members in it


@dataclass(frozen=True, eq=False)
class Record:
    """A member, how often each row was drawn for it, and the out-of-bag rows that it gets wrong."""

    copies: Array
    model: Partition
    missed: Array
    draws: Mapping[Path, list[int]] = field(default_factory=dict)  # the candidate features at a forest's splits

    @property
    def unseen(self) -> Array:
        return np.flatnonzero(self.copies == 0)


@dataclass(frozen=True, eq=False)
class Bagged:
    """A run so far. All of its steps share the lists, which only grow; this one sees the first `committee.size`."""

    data: Data
    title: str  # of the gallery
    noun: str
    planned: int
    committee: Committee
    records: list[Record]
    votes: list[Voted]
    # From the main picture, which leads them; whether the newest member is in focus; and any sample just drawn.
    own_charts: "Callable[[Bagged, Chart, bool, Array | None], list[Chart]] | None" = None
    vote_marks: tuple[Mark, ...] = ()
    awaits_vote: bool = False  # the newest member's vote is a later event, which may not have been computed yet

    @staticmethod
    def start(data: Data, title: str, noun: str, planned: int) -> "Bagged":
        return Bagged(data, title, noun, planned, Committee.empty(data.classes, len(data.features)), [], [])

    def joined_by(self, record: Record) -> "Bagged":
        self.records.append(record)
        return replace(self, committee=self.committee.joined_by(record.model))

    @property
    def size(self) -> int:
        return self.committee.size

    @property
    def voters(self) -> int:
        return self.size - self.awaits_vote

    @property
    def metrics(self) -> dict[str, float]:
        judged, wrong = self.votes[self.voters - 1] if self.voters else (0, 0)
        return {"oob_error": wrong / judged} if judged else {}


# What each step says and shows


def member_panel(run: Bagged, member: int) -> Panel:
    record = run.records[member]
    unseen = record.unseen
    score = f"wrong on {len(record.missed)} of the {len(unseen)} rows that it did not see"
    description = f"{run.noun.capitalize()} {member + 1}: {score if len(unseen) else 'it saw every row'}."
    region = Rings(unseen, role="focus")
    return Panel(f"{run.noun} {member + 1}", record.model, description, region, sizes=record.copies)


def members_chart(run: Bagged, focused: bool) -> Gallery:
    awaited = [f"{run.noun} {number + 1}" for number in range(MOST_PANELS)]
    return replace(gallery(run.title, run.size, run.planned, partial(member_panel, run), focused), awaited=awaited)


def main_picture(run: Bagged, focused: bool, drawn: Array | None) -> Chart:
    """The latest members on their samples, above the error. A sample that is just `drawn` has no member yet."""
    panels = [member_panel(run, member) for member in range(max(run.size - IN_VIEW, 0), run.size)]
    if drawn is not None:
        panels = [*panels, Panel(f"sample for {run.noun} {run.size + 1}", None, sizes=drawn)][-IN_VIEW:]
    focus = len(panels) - 1 if focused or drawn is not None else None
    awaited = [f"{run.noun} {number + 1}" for number in range(IN_VIEW)]
    places = min(run.planned, IN_VIEW)
    latest = Gallery(run.title, panels, focus, places, awaited=awaited, labels=run.data.y, outlined=True)
    copies = run.records[run.size - 1].copies if drawn is None else drawn
    below = error_chart(run) if run.metrics else copies_chart(copies)
    return replace(below, title=MAIN_PICTURE, above=[latest], above_share=0.52, alone=True)


def copies_chart(copies: Array) -> Bars:
    names = ["not drawn: out of bag", "drawn once", "drawn twice", "3 times or more"]
    bins = copies.clip(max=len(names) - 1)
    sizes = np.bincount(bins, minlength=len(names))
    return Bars("Copies", names, sizes, "training points", bins=bins, data_rows=np.arange(len(bins)))


def lone_errors(run: Bagged) -> Array:
    """After each member, the mean error so far of one member alone on the rows that it did not see."""
    tallies = np.array([(len(each.missed), len(each.unseen)) for each in run.records[: run.size]]).cumsum(axis=0)
    return tallies[:, 0] / np.maximum(tallies[:, 1], 1)


def charts(run: Bagged, focused: bool = False, drawn: Array | None = None) -> list[Chart]:
    shared = main_picture(run, focused, drawn)
    main, *own = run.own_charts(run, shared, focused, drawn) if run.own_charts else [shared]
    return [main, error_chart(run), members_chart(run, focused), *own]


def error_chart(run: Bagged) -> Curves:
    chart = Curves("Error", [], f"{run.noun}s", percent=True, y_label="out-of-bag error", x_range=(1, run.planned))
    if not run.metrics:
        return chart
    sizes, alone = np.arange(run.voters) + 1, lone_errors(run)
    together = np.array([each.wrong / max(each.judged, 1) for each in run.votes[: run.voters]])
    label, ends = f"average single {run.noun}" + " so far" * (run.size < run.planned), np.array([1, run.planned])
    level = Curve(label, ends, alone[[-1, -1]], dashed=True, group=NO_GROUP, only="line")
    curves = [Curve("majority vote", sizes, together), level]
    return replace(chart, curves=curves, y_range=(0, 1.15 * max(together.max(), alone.max()) or 1))


def sample_story(caption: str, formula: list[str], marks: Sequence[Mark], shown: list[Chart], copies: Array) -> Story:
    """Each point is as large as its number of copies in the sample."""
    return Story(caption, formula, marks, shown, sizes=copies.astype(float), size_name="copies", omits=("mistakes",))


@told_later
def tell_bag(run: Bagged, copies: Array, replacing: bool, remark: str = "") -> Telling:
    unseen = np.flatnonzero(copies == 0)
    rows, drawn, left_out = len(copies), int(copies.sum()), len(unseen)
    caption = f"The {'bootstrap ' * replacing}sample for {run.noun} {run.size + 1} draws {count(drawn, 'row')} "
    if replacing:
        caption += f"with replacement: {(copies > 1).sum()} come up more than once, and {left_out} stay out of bag."
    else:
        caption += f"without replacement, which leaves {left_out} out of bag."
    yield caption + remark
    formula = [rf"\text{{out of bag}} = \frac{{{left_out}}}{{{rows}}} = {left_out / rows:.3f}"]
    if replacing:
        expected = (1 - 1 / rows) ** drawn
        formula.append(rf"\text{{expected}} = \left(1 - \frac{{1}}{{{rows}}}\right)^{{{drawn}}} = {expected:.3f}")
    marks = [Rings(unseen, np.zeros(left_out), label="out of bag", role="faint")]  # the tightest rings
    story = sample_story(caption + remark, formula, marks, charts(run, drawn=copies), copies)
    return replace(story, values={"copies": copies.astype(float)})


@told_later
def tell_member(run: Bagged) -> Telling:
    """`run` has the new member, which the canvas's vote does not have yet."""
    record, name = run.records[run.size - 1], f"{run.noun.capitalize()} {run.size}"
    unseen, missed = len(record.unseen), len(record.missed)
    caption, formula = f"{name} has seen every row, so none is left to check it on.", []
    if unseen:
        caption = (
            f"{name} is trained on its own sample. It gets {missed} of its {count(unseen, 'out-of-bag row')} wrong."
        )
        formula = [rf"\text{{its error}} = \frac{{{missed}}}{{{unseen}}} = {missed / unseen:.3f}"]
    yield caption
    marks = [
        Sketch(record.model, dashed=False, label=f"this {run.noun}", role="focus"),
        Rings(record.missed, label="out-of-bag error", role="alert"),
    ]
    return sample_story(caption, formula, marks, charts(replace(run, awaits_vote=True), focused=True), record.copies)


@told_later
def tell_vote(run: Bagged) -> Telling:
    data, (judged, wrong) = run.data, run.votes[run.size - 1]
    caption = f"{count(run.size, run.noun)} now {'votes' if run.size == 1 else 'vote'}. "
    formula = [rf"\hat y(x) = \text{{the majority of }} h_1(x), \ldots, h_{{{run.size}}}(x)"] if run.size > 2 else []
    if judged:
        caption += f"Out of bag, judged only by {run.noun}s that did not see them, {wrong} of {judged} rows are wrong."
        formula.append(rf"\text{{out-of-bag error}} = \frac{{{wrong}}}{{{judged}}} = {wrong / judged:.3f}")
    else:
        caption += "No row has been left out, so there is no out-of-bag error."
    yield caption
    votes = run.committee.votes(data.X)
    closest, question = int(votes.max(axis=1).argmin()), None
    if votes[closest].max() < run.size:
        question = WhichClass("Which class wins the vote at this point?", [closest], int(votes[closest].argmax()))
    own = {"votes for its class": votes[np.arange(len(votes)), data.y]}
    shown = charts(run, focused=True)
    return Story(caption, formula, run.vote_marks, shown, values=own, question=question, omits=("mistakes",))


def ending(run: Bagged) -> Telling:
    data = run.data
    caption = f"All {count(run.size, run.noun)} are in. " if run.size > 1 else f"One {run.noun} was asked for. "
    if run.metrics:
        caption += (
            f"The out-of-bag error of a single {run.noun} is {percent(lone_errors(run)[-1])} on average, "
            f"and that of their majority vote {percent(run.metrics['oob_error'])}."
        )
    else:
        wrong = (run.committee.predict(data.X) != data.y).sum()
        caption += f"Their vote gets {wrong} of {len(data.y)} training rows wrong."
    yield caption
    return Story(caption, charts=charts(run), omits=("mistakes",))


tell_end = told_later(ending)
