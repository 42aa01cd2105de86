"""Joint and conditional probability and Bayes' rule, by counting the points in two regions, E and F."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.foundations.axes import COLOURS, Axes
from playground.core.charts import Bars, Table
from playground.core.marks import Boxes, Centres, Crosses, Mark, Rings
from playground.core.models import Model
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.foundations.events import bayes_rule, conditional, independent, joint, probability
from playground.wording import count, num, tex

CODE = (probability, joint, conditional, bayes_rule, independent)
E, F = 0, 1
NAMES = "EF"
USUAL_CORNERS = np.array([[0.03, 0.03], [0.62, 0.62], [0.4, 0.25], [0.97, 0.9]])  # as shares of the points' range


class Line(Pseudocode):
    PROBABILITY = "P(E) = points in E / all points"
    JOINT = "joint: count those in both regions"
    CONDITIONAL = "conditional: count within one only"
    BAYES = "Bayes' rule turns the condition round"
    INDEPENDENCE = "independent if P(E | F) = P(E)"


@dataclass(frozen=True, eq=False)
class Events(Model):
    """`corners` is (region, corner, axis): two opposite corners of each. A point on an edge is inside."""

    axes: Axes
    corners: Array

    def holding(self, points: Array) -> Array:
        """(region, point): whether the point is in it."""
        low, high = self.corners.min(axis=1, keepdims=True), self.corners.max(axis=1, keepdims=True)
        scale = np.abs(self.corners).max(axis=(0, 1))
        return np.asarray((ties.at_most(low, points, scale) & ties.at_most(points, high, scale)).all(axis=2))

    @cached_property
    def inside(self) -> Array:
        return self.holding(self.axes.points)

    def within(self, *regions: int) -> Array:
        """Which of the points are in all these regions."""
        return np.logical_and.reduce(self.inside[list(regions)])

    def count(self, *regions: int) -> int:
        return int(self.within(*regions).sum())

    def explain(self, x: Array) -> Story:
        spot = self.holding(self.axes.read(x))
        alike = np.flatnonzero((self.inside == spot).all(axis=0))
        where = " and ".join(f"{'in' if spot[region, 0] else 'outside'} {NAMES[region]}" for region in (E, F))
        p = num(len(alike) / self.count())
        caption = f"This spot is {where}, like {len(alike):,} of the points: a probability of {p}."
        return Story(caption, marks=[Rings(alike, role="focus")])


def narrate(axes: Axes, corners: Sequence[Sequence[float]]) -> Steps:
    if corners and len(corners) != 4:
        raise InputError(f"Two regions take four corners, two opposite ones for each, not {len(corners)}.")
    events = Events(axes, (axes.read(corners) if corners else usual_corners(axes.points)).reshape(2, 2, 2))
    in_e, in_f = events.inside
    yield Step(tell_alone(events, E, prior := probability(in_e)), Line.PROBABILITY, events, grain=1)
    yield Step(tell_alone(events, F, evidence := probability(in_f)), Line.PROBABILITY, events)
    yield Step(tell_joint(events, joint(in_e, in_f)), Line.JOINT, events, grain=1)
    yield Step(tell_conditional(events, E, F, conditional(in_e, in_f)), Line.CONDITIONAL, events, grain=1)
    yield Step(tell_conditional(events, F, E, likelihood := conditional(in_f, in_e)), Line.CONDITIONAL, events)
    terms = (likelihood, prior, evidence) if likelihood is not None and evidence else None
    yield Step(tell_bayes(events, terms, bayes_rule(*terms) if terms else 0), Line.BAYES, events, grain=1)
    yield Step(tell_independence(events, independent(in_e, in_f)), Line.INDEPENDENCE, events, grain=1)
    return None


def usual_corners(points: Array) -> Array:
    span = np.ptp(points, axis=0)
    return np.where(span > 0, points.min(axis=0) + USUAL_CORNERS * span, points[0] + 2 * USUAL_CORNERS - 1)


def bars(events: Events, focus: Sequence[int]) -> Bars:
    """`focus` are the ones that the step is about. Later ones are not given away."""
    in_e, in_f = events.inside
    every = [
        ("P(E)", probability(in_e), in_e),
        ("P(F)", probability(in_f), in_f),
        ("P(E and F)", joint(in_e, in_f), in_e & in_f),
        ("P(E | F)", conditional(in_e, in_f), in_e & in_f),
        ("P(F | E)", conditional(in_f, in_e), in_e & in_f),
    ]
    shown = [index for index in range(max(focus) + 1) if every[index][1] is not None]
    names, heights, counted = zip(*(every[index] for index in shown), strict=True)
    lit = [shown.index(index) for index in focus if index in shown]
    bins, rows = np.nonzero(counted)
    return Bars("Probabilities", names, heights, "probability", lit, bins=bins, data_rows=rows, full=1)


def picture(events: Events, focus: Sequence[int], caption: str, formula: Sequence[str], *marks: Mark) -> Story:
    at, (in_e, in_f) = events.axes.at, events.inside
    rows = [
        (name, *(f"{(row & column).sum():,}" for column in (in_f, ~in_f, events.within())))
        for name, row in (("in E", in_e), ("not in E", ~in_e), ("all", events.within()))
    ]
    table = Table("Counts", ("points", "in F", "not in F", "all"), rows)
    low, high = events.corners.min(axis=1), events.corners.max(axis=1)
    boxes = [Boxes(at(low[each]), at(high[each]), groups=COLOURS[[each]]) for each in (E, F)]
    colours = COLOURS.repeat(2)
    handles = Centres(
        at(events.corners), "corners", rewinds=False, texts="EEFF", label="corner to drag", groups=colours
    )
    charts = [bars(events, focus), table]
    return Story(caption, formula, [*boxes, *marks, handles], charts, omits=["classes"], working=lambda: [table])


def ringed(events: Events, *regions: int) -> Rings:
    return Rings(np.flatnonzero(events.within(*regions)), label="in " + " and ".join(NAMES[each] for each in regions))


def ruled_out(events: Events, given: int) -> Crosses:
    return Crosses(np.flatnonzero(~events.within(given)), label=f"not in {NAMES[given]}", role="faint")


@told_later
def tell_alone(events: Events, region: int, p: float) -> Telling:
    name, inside = NAMES[region], events.count(region)
    caption = (
        f"Pick a point at random. Region {name} holds {inside:,} of the {count(events.count(), 'point')}, so the "
        f"probability of {name} is {num(p)}. Drag any corner."
    )
    yield caption
    formula = [f"P({name}) = {inside} / {events.count()} = {tex(p)}"]
    return picture(events, [region], caption, formula, ringed(events, region))


@told_later
def tell_joint(events: Events, p: float) -> Telling:
    both = events.count(E, F)
    caption = f"{count(both, 'point is', 'points are')} in both regions. The joint probability of E and F is {num(p)}."
    yield caption
    return picture(events, [2], caption, [rf"P(E \cap F) = {both} / {events.count()} = {tex(p)}"], ringed(events, E, F))


@told_later
def tell_conditional(events: Events, region: int, given: int, p: float | None) -> Telling:
    name, condition = NAMES[region], NAMES[given]
    formula = [rf"P({name} \mid {condition}) = P(E \cap F)\ /\ P({condition})"]
    caption = f"No point is in {condition}, so nothing can be said given {condition}. Drag it over some points."
    if p is not None:
        formula.append(f"= {events.count(E, F)} / {events.count(given)} = {tex(p)}")
        caption = (
            f"Given {condition}, forget the rest. {name} holds {events.count(E, F):,} of those "
            f"{events.count(given):,}: the conditional probability P({name} | {condition}) is {num(p)}."
        )
    yield caption
    return picture(events, [3 + region], caption, formula, ruled_out(events, given), ringed(events, E, F))


@told_later
def tell_bayes(events: Events, terms: tuple[float, float, float] | None, posterior: float) -> Telling:
    formula = [r"P(E \mid F) = P(F \mid E)\,P(E)\ /\ P(F)"]
    caption = "Bayes' rule needs a point in each region. Drag the empty one over some."
    if terms:
        posterior = round(posterior, 14)  # to read the same as the conditional that was counted
        likelihood, prior, evidence = operands(posterior, bayes_rule, *terms)
        formula.append(rf"= {tex(likelihood)} \cdot {tex(prior)}\ /\ {tex(evidence)} = {tex(posterior)}")
        caption = (
            "Both conditionals count the same overlap, so one gives the other. Bayes' rule turns "
            f"P(F | E) = {num(likelihood)} into P(E | F) = {num(posterior)}."
        )
    yield caption
    low, high = events.corners.min(axis=1).max(axis=0), events.corners.max(axis=1).min(axis=0)
    overlap = Boxes(events.axes.at(low), events.axes.at(high), label="overlap", role="focus")
    return picture(events, [3, 4], caption, formula, *[overlap] * bool((low <= high).all()), ringed(events, E, F))


@told_later
def tell_independence(events: Events, are_independent: bool) -> Telling:
    in_e, in_f = events.inside
    before, after = probability(in_e), conditional(in_e, in_f)
    if after is None:
        caption = "F never happens, so it can tell nothing about E."
    elif are_independent:
        caption = f"Knowing F leaves the probability of E at {num(before)}: the two are independent."
    else:
        old, new = map(num, apart(before, after))
        caption = (
            f"Knowing F {'raises' if after > before else 'lowers'} the probability of E from {old} to {new}. "
            "If the two were independent, it would not change."
        )
    yield caption
    other, both = probability(in_f), joint(in_e, in_f)
    product, both = apart(both if are_independent else before * other, both)
    before, other = operands(product, np.multiply, before, other)
    relation = "=" if are_independent else r"\neq"
    formula = [
        rf"P(E)\,P(F) = {tex(before)} \cdot {tex(other)} = {tex(product)}",
        rf"{relation} P(E \cap F) = {tex(both)}",
    ]
    return picture(events, [0, 3], caption, formula, ruled_out(events, F), ringed(events, E))
