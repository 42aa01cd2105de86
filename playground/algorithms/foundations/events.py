"""Joint and conditional probability and Bayes' rule, by counting the points in two regions, E and F."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.foundations.paper import Paper
from playground.core.charts import Bars, Table
from playground.core.marks import Boxes, Centres, Crosses, Labels, Mark, Rings
from playground.core.models import Model
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num, tex

E, F = 0, 1
NAMES = "EF"
USUAL_CORNERS = np.array([[0.03, 0.03], [0.62, 0.62], [0.4, 0.25], [0.97, 0.9]])  # as shares of the points' range


@dataclass(frozen=True, eq=False)
class Events(Model):
    """`corners` is (region, corner, axis): two opposite corners of each. A point on an edge is inside."""

    paper: Paper
    corners: Array

    def holding(self, points: Array) -> Array:
        """(region, point): whether the point is in it."""
        low, high = self.corners.min(axis=1, keepdims=True), self.corners.max(axis=1, keepdims=True)
        scale = np.abs(self.corners).max(axis=(0, 1))
        return np.asarray((ties.at_most(low, points, scale) & ties.at_most(points, high, scale)).all(axis=2))

    @cached_property
    def inside(self) -> Array:
        return self.holding(self.paper.points)

    def within(self, *regions: int) -> Array:
        """Which of the points are in all these regions."""
        return np.logical_and.reduce(self.inside[list(regions)])

    def count(self, *regions: int) -> int:
        return int(self.within(*regions).sum())

    def probability(self, *regions: int) -> float:
        return self.count(*regions) / self.count()

    def conditional(self, region: int, given: int) -> float | None:
        """None if the condition never happens."""
        return self.count(region, given) / self.count(given) if self.count(given) else None

    def explain(self, x: Array) -> Story:
        spot = self.holding(self.paper.read(x))
        alike = np.flatnonzero((self.inside == spot).all(axis=0))
        where = " and ".join(f"{'in' if spot[region, 0] else 'outside'} {NAMES[region]}" for region in (E, F))
        return Story(
            f"This spot is {where}, like {len(alike):,} of the points: a chance of {num(len(alike) / self.count())}.",
            marks=[Rings(alike, role="focus")],
        )


def count_events(paper: Paper, corners: Sequence[Sequence[float]]) -> Steps:
    if corners and len(corners) != 4:
        raise InputError(f"Two regions take four corners, two opposite ones for each, not {len(corners)}.")
    events = Events(paper, (paper.read(corners) if corners else usual_corners(paper.points)).reshape(2, 2, 2))
    yield Step(tell_alone(events, E), 1, events, grain=1)
    yield Step(tell_alone(events, F), 1, events)
    yield Step(tell_joint(events), 2, events, grain=1)
    yield Step(tell_conditional(events, E, F), 3, events, grain=1)
    yield Step(tell_conditional(events, F, E), 3, events)
    yield Step(tell_bayes(events), 4, events, grain=1)
    yield Step(tell_independence(events), 5, events, grain=1)
    return None


def usual_corners(points: Array) -> Array:
    span = np.ptp(points, axis=0)
    return np.where(span > 0, points.min(axis=0) + USUAL_CORNERS * span, points[0] + 2 * USUAL_CORNERS - 1)


# What each step says and shows


def picture(events: Events, focus: Sequence[int], caption: str, formula: Sequence[str], *marks: Mark) -> Story:
    """`focus` are the bars that the step is about. Later ones are not given away."""
    paper, low, high = events.paper, events.corners.min(axis=1), events.corners.max(axis=1)
    in_e, in_f = events.within(E), events.within(F)
    rows = [
        (name, *(f"{(row & column).sum():,}" for column in (in_f, ~in_f, events.within())))
        for name, row in (("in E", in_e), ("not in E", ~in_e), ("all", events.within()))
    ]
    chances = {
        "P(E)": events.probability(E),
        "P(F)": events.probability(F),
        "P(E and F)": events.probability(E, F),
        "P(E | F)": events.conditional(E, F),
        "P(F | E)": events.conditional(F, E),
    }
    so_far = list(chances.items())[: max(focus) + 1]
    bars = [(name, value, index in focus) for index, (name, value) in enumerate(so_far) if value is not None]
    names, values, lit = zip(*bars, strict=True)
    counted = {"P(E)": events.within(E), "P(F)": events.within(F)}  # the others count the points in both
    bins, members = np.nonzero([counted.get(name, events.within(E, F)) for name in names])
    return Story(
        caption,
        formula,
        [
            *(Boxes(paper.at(low[each]), paper.at(high[each]), groups=paper.colours[[each]]) for each in (E, F)),
            *marks,
            Labels(paper.at([[low[E, 0], high[E, 1]], [high[F, 0], low[F, 1]]]), NAMES, role="focus"),
            Centres(
                paper.at(events.corners),
                "corners",
                rewinds=False,
                label="corner to drag",
                groups=paper.colours.repeat(2),
            ),
        ],
        [
            Bars("Chances", names, values, "probability", np.flatnonzero(lit).tolist(), bins=bins, data_rows=members),
            Table("Counts", ("points", "in F", "not in F", "all"), rows),
        ],
    )


def ringed(events: Events, *regions: int) -> Rings:
    return Rings(np.flatnonzero(events.within(*regions)), label="in " + " and ".join(NAMES[each] for each in regions))


def ruled_out(events: Events, given: int) -> Crosses:
    return Crosses(np.flatnonzero(~events.within(given)), label=f"not in {NAMES[given]}", role="faint")


@told_later
def tell_alone(events: Events, region: int) -> Telling:
    name, inside, chance = NAMES[region], events.count(region), events.probability(region)
    caption = (
        f"Pick a point at random. Region {name} holds {inside:,} of the {count(events.count(), 'point')}, so the "
        f"chance of {name} is {num(chance)}. Drag any corner."
    )
    yield caption
    return picture(
        events,
        [region],
        caption,
        [f"P({name}) = {inside} / {events.count()} = {tex(chance)}"],
        ringed(events, region),
    )


@told_later
def tell_joint(events: Events) -> Telling:
    both, chance = events.count(E, F), events.probability(E, F)
    caption = (
        f"{count(both, 'point is', 'points are')} in both regions. The joint probability of E and F is {num(chance)}."
    )
    yield caption
    return picture(
        events,
        [2],
        caption,
        [rf"P(E \cap F) = {both} / {events.count()} = {tex(chance)}"],
        ringed(events, E, F),
    )


@told_later
def tell_conditional(events: Events, region: int, given: int) -> Telling:
    name, condition, chance = NAMES[region], NAMES[given], events.conditional(region, given)
    formula = [rf"P({name} \mid {condition}) = P(E \cap F)\ /\ P({condition})"]
    caption = f"No point is in {condition}, so nothing can be said given {condition}. Drag it over some points."
    if chance is not None:
        formula.append(f"= {events.count(E, F)} / {events.count(given)} = {tex(chance)}")
        caption = (
            f"Told that the point is in {condition}, forget the rest. {name} holds {events.count(E, F):,} of those "
            f"{events.count(given):,}: the chance of {name} given {condition} is {num(chance)}."
        )
    yield caption
    return picture(events, [3 + region], caption, formula, ruled_out(events, given), ringed(events, E, F))


@told_later
def tell_bayes(events: Events) -> Telling:
    likelihood, prior, evidence = events.conditional(F, E), events.probability(E), events.probability(F)
    formula = [r"P(E \mid F) = P(F \mid E)\,P(E)\ /\ P(F)"]
    caption = "Bayes' rule needs a point in each region. Drag the empty one over some."
    if likelihood is not None and evidence:
        posterior = events.count(E, F) / events.count(F)
        likelihood, prior, evidence = operands(posterior, lambda a, b, c: a * b / c, likelihood, prior, evidence)
        formula.append(rf"= {tex(likelihood)} \cdot {tex(prior)}\ /\ {tex(evidence)} = {tex(posterior)}")
        caption = (
            "Both conditionals count the same overlap, so one gives the other. Bayes' rule turns "
            f"P(F | E) = {num(likelihood)} into P(E | F) = {num(posterior)}."
        )
    yield caption
    low, high = events.corners.min(axis=1).max(axis=0), events.corners.max(axis=1).min(axis=0)
    overlap = Boxes(events.paper.at(low), events.paper.at(high), label="overlap", role="alert")
    return picture(events, [3, 4], caption, formula, *[overlap] * bool((low <= high).all()), ringed(events, E, F))


@told_later
def tell_independence(events: Events) -> Telling:
    before, after, other = events.probability(E), events.conditional(E, F), events.probability(F)
    independent = events.count(E, F) * events.count() == events.count(E) * events.count(F)
    if after is None:
        caption = "F never happens, so it can tell nothing about E."
    elif independent:
        caption = f"Knowing F leaves the chance of E at {num(before)}: the two are independent."
    else:
        old, new = map(num, apart(before, after))
        caption = (
            f"Knowing F {'raises' if after > before else 'lowers'} the chance of E from {old} to {new}. "
            "If the two were independent, it would not change."
        )
    yield caption
    joint = events.probability(E, F)
    product, joint = apart(joint if independent else before * other, joint)
    before, other = operands(product, np.multiply, before, other)
    relation = "=" if independent else r"\neq"
    formula = [
        rf"P(E)\,P(F) = {tex(before)} \cdot {tex(other)} = {tex(product)}",
        rf"{relation} P(E \cap F) = {tex(joint)}",
    ]
    return picture(events, [0, 3], caption, formula, ruled_out(events, F), ringed(events, E))
