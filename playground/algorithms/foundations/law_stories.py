"""What is said and shown while samples arrive."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.foundations.laws import Multinomial, Normal, orders
from playground.core.algorithm import Data
from playground.core.charts import Chart, Curve, Curves
from playground.core.charts.distributions import Frequencies
from playground.core.marks import Cuts, Labels, Mark, Profile, Rings, Segments
from playground.core.questions import WhereCut
from playground.core.step import Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import resolved
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.wording import count, listing, num, percent, shortened, tex, tex_vector, vector

BINS = 18
MOST_OUTCOMES = 7  # of the multinomial's many, the likeliest get a bar
MOST_CURVES = 6


def estimates(running: dict[str, Array], truths: Sequence[float] | Array, groups: Sequence[int]) -> Curves:
    """Each estimate after each sample, and dashed, the value for all the points."""
    curves = []
    for (name, values), truth, group in zip(running.items(), truths, groups, strict=False):
        curves.append(Curve(name, np.arange(1, len(values) + 1), values, group=group))
        curves.append(Curve("", np.array([1, max(len(values), 2)]), np.full(2, truth), dashed=True, group=group))
    return Curves("Estimate", curves, "samples", y_label="dashed: all the points")


# The normal law


def histogram(data: Data, feature: int, drawn: Array, law: Normal | None) -> Frequencies:
    column, values = data.X[:, feature], data.X[drawn, feature]
    pad = 0.15 * np.ptp(column) or abs(column[0]) / 2 or 1
    edges = np.linspace(column.min() - pad, column.max() + pad, BINS + 1)
    expected = np.zeros(BINS)
    if law and law.deviation:
        expected = (law.density((edges[:-1] + edges[1:]) / 2) * np.diff(edges)).clip(max=1)
    # A value on an edge is in the bin to its right.
    bins = np.searchsorted(edges[1:-1] - ties.TOLERANCE * ties.magnitude(edges), values, side="right")
    seen = np.bincount(bins, minlength=BINS) / max(len(values), 1)
    latest = int(bins[-1]) if len(values) else None
    name, span = data.features[feature].name, (edges[0], edges[-1])
    return Frequencies("Law", seen, expected, name, (), span, latest, bins, data_rows=drawn)


def bell(law: Normal) -> list[Mark]:
    marks: list[Mark] = [Cuts(law.feature, [law.mean], ["μ"], label="mean")]
    if law.deviation:
        values = law.mean + law.deviation * np.linspace(-4, 4, 81)
        heights = law.density(values) / law.density(values).max()
        marks.append(Profile(law.feature, values, heights, label="fitted bell", role="focus"))
        marks.append(Cuts(law.feature, values[[30, 50]], ["μ − σ", "μ + σ"], role="faint"))
    return marks


def normal_charts(data: Data, drawn: Array, law: Normal) -> list[Chart]:
    column = data.X[:, law.feature]
    offsets, seen = column[drawn] - column[drawn[0]], np.arange(1, len(drawn) + 1)
    means = offsets.cumsum() / seen
    running = {"μ": column[drawn[0]] + means, "σ": np.sqrt(((offsets**2).cumsum() / seen - means**2).clip(0))}
    return [histogram(data, law.feature, drawn, law), estimates(running, [column.mean(), column.std()], [0, 1])]


@told_later
def values_waiting(data: Data, feature: int) -> Telling:
    caption = (
        f"Draw from the {count(len(data.X), 'point')} at random, and note how far across each lies. "
        "A normal law, the bell curve, describes such samples by a mean and a spread."
    )
    yield caption
    return Story(
        caption,
        [r"p(x) = e^{-(x - \mu)^2 / 2\sigma^2}\ /\ (\sigma\sqrt{2\pi})"],
        charts=[histogram(data, feature, np.empty(0, int), None), estimates({}, [], [])],
    )


@told_later
def value_drawn(data: Data, drawn: Array, law: Normal) -> Telling:
    seen, mean, value = len(drawn), law.written_mean, num(resolved(data.X[drawn[-1], law.feature], law.deviation))
    fitted = f"The likeliest bell now has mean {num(mean)} and standard deviation {num(law.deviation)}."
    if not law.deviation:
        fitted = "That is the mean so far. A bell needs two different values to have a width."
    caption = f"Sample {seen} is {value}. {fitted}"
    yield caption
    [squares] = operands(law.deviation, lambda squares: np.sqrt(squares / seen), law.deviation**2 * seen)
    return Story(
        caption,
        [
            rf"\mu = \sum x\ /\ N = {tex_quotient(law.mean * seen, seen, mean)}",
            r"\sigma^2 = \sum (x - \mu)^2\ /\ N",
            rf"\sigma = \sqrt{{{tex(squares)} / {seen}}} = {tex(law.deviation)}",
        ],
        [
            *bell(law),
            Rings(np.unique(drawn), label="drawn", role="faint"),
            Rings(drawn[-1:], label="this sample", role="focus"),
            Labels(drawn[-1:], [value], role="focus"),
        ],
        normal_charts(data, drawn, law),
        question=WhereCut("Where will the mean be after one more sample?", law.feature, law.mean) if seen > 1 else None,
    )


@told_later
def values_compared(data: Data, drawn: Array, law: Normal) -> Telling:
    column = data.X[:, law.feature]
    middle = np.flatnonzero(ties.at_most(np.abs(column - law.mean), law.deviation / 2, np.abs(column) + law.deviation))
    share, truth = len(middle) / len(column), Normal.fit(law.feature, column).written_mean
    caption = (
        f"All the points have mean {num(truth)}; the samples said {num(law.written_mean)}. A bell has 38% within σ/2 "
        f"of its mean, and the points have {percent(share)}: {'a fair' if abs(share - 0.383) < 0.1 else 'a poor'} fit."
    )
    if not law.deviation:
        caption = f"Every sample was {num(law.mean)}, so there is no spread to fit a bell to."
    yield caption
    bars = replace(histogram(data, law.feature, drawn, law), focus=None)
    return Story(
        caption,
        [r"P(|x - \mu| \leq \sigma / 2) = 0.383", rf"\text{{counted: }} {len(middle)} / {len(column)} = {tex(share)}"],
        [*bell(law), Rings(middle, label="within σ/2 of the mean")],
        [bars, *normal_charts(data, drawn, law)[1:]],
    )


# The laws that count


@dataclass(frozen=True, eq=False)
class Urn:
    """All the draws of a run: `drawn` is (samples, trials) rows, and `counts` is (samples, outcomes)."""

    data: Data
    law: str
    names: Sequence[str]
    drawn: Array
    counts: Array
    truth: Array

    @property
    def trials(self) -> int:
        return self.drawn.shape[1]

    @property
    def two_way(self) -> bool:
        return self.law in ("bernoulli", "binomial")

    def p(self, chances: Array) -> str:
        return num(chances[0]) if self.two_way else vector(chances)


def outcomes(urn: Urn) -> tuple[Array, list[str], str]:
    """The counts that get a bar, their names, and the name of the axis."""
    if urn.law == "binomial":
        successes = np.arange(urn.trials + 1)
        label = f"{urn.names[0]} among {urn.trials}"
        return np.column_stack([successes, urn.trials - successes]), list(map(str, successes)), label
    if urn.law != "multinomial":
        return np.eye(len(urn.names), dtype=int), list(urn.names), "class"
    likeliest = sorted(np.unique(urn.counts, axis=0), key=Multinomial(urn.truth).probability)[-MOST_OUTCOMES:]
    rows = sorted(map(tuple, likeliest), reverse=True)
    names = ["·".join(map(str, counts)) for counts in rows]
    return np.array(rows), names, f"likeliest counts of {'·'.join(shortened(urn.names))}"


def counting_charts(urn: Urn, seen: int, law: Multinomial | None) -> list[Chart]:
    rows, names, label = outcomes(urn)
    matches = (urn.counts[:seen, None] == rows).all(axis=2)
    expected = np.array([law.probability(counts) if law else 0 for counts in rows])
    latest = int(matches[-1].argmax()) if seen and matches[-1].any() else None
    samples, outcome = np.nonzero(matches)
    shares, bins, drawn = matches.sum(axis=0) / max(seen, 1), outcome.repeat(urn.trials), urn.drawn[samples].ravel()
    chart = Frequencies("Law", shares, expected, label, names, focus=latest, bins=bins, data_rows=drawn)
    if not seen:
        return [chart, estimates({}, [], [])]
    running = urn.counts[:seen].cumsum(axis=0).T / (urn.trials * np.arange(1, seen + 1))
    groups = [urn.data.classes.index(urn.names[0])] if urn.two_way else range(MOST_CURVES)
    return [chart, estimates({f"p({name})": p for name, p in zip(urn.names, running, strict=True)}, urn.truth, groups)]


def revealed(urn: Urn, seen: int) -> Array:
    """A point shows its class once it has been drawn."""
    labels, rows = np.full(len(urn.data.y), UNLABELLED), urn.drawn[:seen].ravel()
    labels[rows] = urn.data.y[rows]
    return labels


@told_later
def classes_waiting(urn: Urn) -> Telling:
    name, n = urn.names[0], count(urn.trials, "point")
    task, formula = {
        "bernoulli": (f"one point: is it {name} or not?", r"P(1) = p,\quad P(0) = 1 - p"),
        "binomial": (f"{n}: how many are {name}?", r"P(k) = \binom{n}{k}\,p^k (1 - p)^{n - k}"),
        "categorical": ("one point: which class is it?", r"P(j) = p_j,\quad \sum p_j = 1"),
        "multinomial": (
            f"{n}: how many of each class?",
            r"P(k) = \frac{n!}{k_1!\,k_2! \cdots}\,p_1^{k_1} p_2^{k_2} \cdots",
        ),
    }[urn.law]
    caption = f"The classes are hidden until drawn, like balls in an urn. Each sample draws {task}"
    yield caption
    return Story(caption, [formula], charts=counting_charts(urn, 0, None), labels=revealed(urn, 0))


@told_later
def classes_drawn(urn: Urn, seen: int, law: Multinomial) -> Telling:
    sample, counts, totals = urn.drawn[seen - 1], urn.counts[seen - 1], urn.counts[:seen].sum(axis=0)
    draws, present = seen * urn.trials, np.flatnonzero(counts).tolist()
    shown = 0 if urn.two_way else int(counts.argmax())
    result = f"is {urn.names[present[0]]}"
    if urn.trials > 1:
        result = "has " + listing((f"{counts[j]} × {urn.names[j]}" for j in ([0] if urn.two_way else present)), most=4)
    caption = (
        f"Sample {seen} {result}. So far {totals[shown]:,} of {count(draws, 'draw')} gave {urn.names[shown]}, "
        f"so its chance is put at {num(law.p[shown])}."
    )
    yield caption
    formula = [f"p = {totals[0] if urn.two_way else tex_vector(totals)} / {draws}"]
    formula[0] += f" = {tex(law.p[0])}" if urn.two_way else ""
    formula += [] if urn.two_way else [f"= {tex_vector(law.p)}"]
    marks: list[Mark] = [Rings(sample, label="this sample", role="focus")]
    if urn.trials > 1:
        chance = law.probability(counts)
        ways, p = operands(chance, lambda ways, p: ways * np.prod(p**counts), float(orders(counts)), law.p)
        powers = r" \cdot ".join(shortened((f"{{{tex(p[j])}}}^{{{counts[j]}}}" for j in present), r"\ldots", 4))
        outcome = f"({counts[0]})" if urn.two_way else tex_vector(counts)
        formula[1:] = [rf"P{outcome} = {tex(ways)} \cdot {powers}", f"= {tex(chance)}"]
        marks.insert(0, Segments(sample, urn.data.X[sample].mean(axis=0), role="focus"))
    else:
        marks.append(Labels(sample, [urn.names[present[0]]], role="focus"))
    return Story(caption, formula, marks, counting_charts(urn, seen, law), labels=revealed(urn, seen))


@told_later
def classes_compared(urn: Urn, law: Multinomial) -> Telling:
    draws, p = urn.drawn.size, urn.truth[0]
    error = np.sqrt(p * (1 - p) / draws)
    p, q = operands(error, lambda p, q: np.sqrt(p * q / draws), p, 1 - p)
    caption = (
        f"All the points are shown: p is really {urn.p(urn.truth)}. From {count(draws, 'draw')} the fit said "
        f"{urn.p(law.p)}. Four times the draws halve the usual error."
    )
    yield caption
    return Story(
        caption,
        [
            r"\text{usual error} = \sqrt{p\,(1 - p)\ /\ N}",
            rf"= \sqrt{{{tex(p)} \cdot {tex(q)}\ /\ {draws}}} = {tex(error)}",
        ],
        [Rings(np.unique(urn.drawn), label="drawn", role="faint")],
        counting_charts(urn, len(urn.drawn), law),
    )
