"""The vote alone, as exercises set it: each row is a hypothesis, with its posterior and the class that it predicts."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts import Bars, Table
from playground.core.marks import Mark, Rings
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, told_later
from playground.data.identifiers import name_words
from playground.errors import InputError, Offer
from playground.printing.exact import exact
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.textbook.bayes.bayes_optimal import running_vote
from playground.wording import listing, num

MOST_HYPOTHESES = 20
WHOLE = 1  # the coarser grain


class Line(Pseudocode):
    MAP = "MAP: the h with the largest P(h | D)"
    ADD = "add each P(h | D) to the class h says"
    DECIDE = "Bayes optimal: the largest total wins"


@dataclass(frozen=True, eq=False)
class Ballot:
    data: Data
    posteriors: Array
    given_total: float

    def name(self, h: int) -> str:
        own = self.data.own_name(h)
        return own if own and not own.isdecimal() else f"h{self.data.label(h)}"

    def says(self, h: int) -> str:
        return self.data.classes[self.data.y[h]]

    @property
    def leaders(self) -> list[int]:
        return np.flatnonzero(self.posteriors == self.posteriors.max()).tolist()

    def table(self, counted: int, votes: Array) -> Table:
        classes, rows = self.data.classes, []
        for h, posterior in enumerate(self.posteriors):
            parts = [exact(posterior * (self.data.y[h] == c)) * (h < counted) for c in range(len(classes))]
            rows.append([self.name(h), exact(posterior), self.says(h), *parts])
        rows.append(["sum", "1", "", *map(exact, votes)])
        return Table("The vote", ["h", "P(h | D)", "says", *(f"for {name}" for name in classes)], rows, [len(rows) - 1])

    def story(self, caption: str, counted: int, votes: Array, focus: list[int]) -> Story:
        classes, said = self.data.classes, self.data.y.tolist()
        totals = [f"total for {c}" for c in classes]
        voices = [f"{self.name(h)} says {self.says(h)}" for h in range(len(said))]
        charts = [
            Bars("Vote", totals, votes, "sum of P(h | D)", groups=range(len(classes)), full=1),
            Bars("Posterior", voices, self.posteriors, "posterior P(h | D)", focus, groups=said, full=1),
        ]
        marks: list[Mark] = [Rings(focus, label="hypothesis", role="focus")] if focus else []
        formula = [r"\text{vote}(c) = \Sigma_{h(x) = c}\, P(h \mid D)"]
        return Story(caption, formula, marks, charts, omits=["figures"], working=lambda: [self.table(counted, votes)])


def vote_by_given_posteriors(data: Data, name: str) -> Steps:
    given = given_posteriors(data, name)
    ballot, votes = Ballot(data, given / given.sum(), float(given.sum())), np.zeros(len(data.classes))
    yield Step(tell_map(ballot, votes), Line.MAP, grain=WHOLE)
    for h, (votes,) in enumerate(running_vote(data.y, ballot.posteriors, len(data.classes))):
        yield Step(tell_addition(ballot, h, votes), Line.ADD, grain=WHOLE)
    yield Step(tell_verdict(ballot, votes), Line.DECIDE, grain=WHOLE)
    return None


def given_posteriors(data: Data, name: str) -> Array:
    if data.table is None:
        raise InputError("Given posteriors answer one query, so they cannot be a member or be put on trial.")
    column = data.table.column(name)
    values = column.values[data.rows]
    if column.kind != "numeric" or name == data.target or not (values >= 0).all() or not values.any():
        raise InputError(f"{name!r} must hold each hypothesis's posterior: a number, 0 or more. They cannot all be 0.")
    if len(values) > MOST_HYPOTHESES:
        raise InputError(f"Each row is a hypothesis. There are {len(values):,}, and the limit is {MOST_HYPOTHESES}.")
    return values


def offer_to_use_posteriors(data: Data) -> tuple[str, Offer] | None:
    for feature in data.features:
        words = name_words(feature.name)
        if feature.kind == "numeric" and ("posterior" in words or words[:2] == ["p", "h"]):
            return "Is each row a hypothesis?", Offer("Let them vote", {"parameters": {"posteriors": feature.name}})
    return None


@told_later
def tell_map(ballot: Ballot, votes: Array) -> Story:
    leaders, best = ballot.leaders, num(ballot.posteriors.max())
    caption = "Each row is a hypothesis. "
    if not np.isclose(ballot.given_total, 1, rtol=1e-12):
        caption += f"Their numbers add up to {num(ballot.given_total)}, so each is divided by that. "
    if len(leaders) > 1:
        caption += f"The MAP hypotheses are {listing(map(ballot.name, leaders))}, with {best} each."
    else:
        caption += f"The MAP one is {ballot.name(leaders[0])}, with {best}, and it says {ballot.says(leaders[0])}."
    return ballot.story(caption, 0, votes, leaders)


@told_later
def tell_addition(ballot: Ballot, h: int, votes: Array) -> Story:
    caption = (
        f"{ballot.name(h)} says {ballot.says(h)}, so its posterior, {num(ballot.posteriors[h])}, "
        f"goes to that class, which now has {num(votes[ballot.data.y[h]])}."
    )
    return ballot.story(caption, h + 1, votes, [h])


@told_later
def tell_verdict(ballot: Ballot, votes: Array) -> Story:
    first, second = np.argsort(-votes, kind="stable")[:2]
    names, (most, next_most) = ballot.data.classes, apart(votes[first], votes[second])
    if votes[first] == votes[second]:
        caption = f"The vote is tied: {names[first]} and {names[second]} have {num(most)} each."
    else:
        caption = f"The Bayes optimal class is {names[first]}, with {num(most)} against {num(next_most)}."
        if first not in ballot.data.y[ballot.leaders]:
            caption += " The MAP hypothesis is outvoted."
    return ballot.story(caption, len(ballot.posteriors), votes, [])
