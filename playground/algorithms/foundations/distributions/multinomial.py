"""The Bernoulli, binomial, categorical and multinomial distributions, fitted to the classes as samples arrive."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.foundations.distributions.sampling import DOUBLING, Line, grain_of
from playground.core.algorithm import Data
from playground.core.charts import Chart, Curve, Curves
from playground.core.charts.distributions import Frequencies
from playground.core.marks import Labels, Mark, Rings, Segments
from playground.core.models import Model
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.printing.rounding import operands
from playground.textbook.foundations import distributions
from playground.wording import count, listing, num, shortened, tex, tex_vector, vector

MOST_OUTCOMES = 7  # of the multinomial's many, the likeliest get a bar
MOST_CURVES = 6


@dataclass(frozen=True, eq=False)
class Multinomial(Model):
    p: Array  # of each outcome, in one trial

    def probability(self, counts: Array) -> float:
        return distributions.multinomial_probability(counts, self.p)

    def explain(self, x: Array) -> Story:
        return Story("This distribution is about the class of a point drawn at random, wherever on the canvas it lies.")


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

    def written(self, p: Array) -> str:
        return num(p[0]) if self.two_way else vector(p)


def narrate(data: Data, law: str, n_samples: int, trials: int, rng: np.random.Generator) -> Steps:
    labelled = np.flatnonzero(data.y != UNLABELLED)
    outcomes, names = data.y, data.classes
    if law in ("bernoulli", "binomial"):  # the first class that occurs, or not
        success = data.y[labelled].min()
        outcomes, names = (data.y != success).astype(int), (names[success], f"not {names[success]}")

    drawn = distributions.draw(labelled, n_samples, trials, rng)
    counts = np.array([np.bincount(outcomes[sample], minlength=len(names)) for sample in drawn])
    truth = np.bincount(outcomes[labelled], minlength=len(names)) / len(labelled)
    urn = Urn(data, law, names, drawn, counts, truth)
    yield Step(tell_start(urn), Line.START, grain=DOUBLING)
    for seen in range(1, n_samples + 1):
        fit = Multinomial(distributions.fit_multinomial(counts[:seen]))
        yield Step(tell_sample(urn, seen, fit), Line.DRAW, fit, grain=grain_of(seen))
    yield Step(tell_comparison(urn, fit), Line.COMPARE, fit, grain=DOUBLING)
    return None


def bars_of(urn: Urn) -> tuple[Array, list[str], str]:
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
    return np.array(rows), names, f"most probable counts of {'·'.join(shortened(urn.names))}"


def counting_charts(urn: Urn, seen: int, fit: Multinomial | None) -> list[Chart]:
    rows, names, label = bars_of(urn)
    matches = (urn.counts[:seen, None] == rows).all(axis=2)
    expected = np.array([fit.probability(counts) if fit else 0 for counts in rows])
    latest = int(matches[-1].argmax()) if seen and matches[-1].any() else None
    samples, outcome = np.nonzero(matches)
    frequencies = matches.sum(axis=0) / max(seen, 1)
    bins, drawn = outcome.repeat(urn.trials), urn.drawn[samples].ravel()
    chart = Frequencies("Distribution", frequencies, expected, label, names, focus=latest, bins=bins, data_rows=drawn)
    return [chart, Curves("Estimate", estimates(urn, seen) if seen else [], "samples", y_label="dashed: population")]


def estimates(urn: Urn, seen: int) -> list[Curve]:
    """Each estimate after each sample, and dashed, the population's value."""
    samples, curves = np.arange(1, seen + 1), []
    running = urn.counts[:seen].cumsum(axis=0).T / (urn.trials * samples)
    groups = [urn.data.classes.index(urn.names[0])] if urn.two_way else range(MOST_CURVES)
    for name, p, truth, group in zip(urn.names, running, urn.truth, groups, strict=False):
        curves.append(Curve(f"p({name})", samples, p, group=group))
        curves.append(Curve("", np.array([1, max(seen, 2)]), np.full(2, truth), dashed=True, group=group))
    return curves


def revealed(urn: Urn, seen: int) -> Array:
    """A point shows its class once it has been drawn."""
    labels, rows = np.full(len(urn.data.y), UNLABELLED), urn.drawn[:seen].ravel()
    labels[rows] = urn.data.y[rows]
    return labels


@told_later
def tell_start(urn: Urn) -> Telling:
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
def tell_sample(urn: Urn, seen: int, fit: Multinomial) -> Telling:
    sample, counts, totals = urn.drawn[seen - 1], urn.counts[seen - 1], urn.counts[:seen].sum(axis=0)
    draws, present = seen * urn.trials, np.flatnonzero(counts).tolist()
    shown = 0 if urn.two_way else int(counts.argmax())
    result = f"is {urn.names[present[0]]}"
    if urn.trials > 1:
        result = "has " + listing((f"{counts[j]} × {urn.names[j]}" for j in ([0] if urn.two_way else present)), most=4)
    caption = (
        f"Sample {seen} {result}. So far {totals[shown]:,} of {count(draws, 'draw')} gave {urn.names[shown]}, "
        f"so the maximum-likelihood estimate is {num(fit.p[shown])}."
    )
    yield caption
    formula = [f"p = {tex_vector(totals)} / {draws}", f"= {tex_vector(fit.p)}"]
    if urn.two_way:
        formula = [f"p = {totals[0]} / {draws} = {tex(fit.p[0])}"]
    marks: list[Mark] = [Rings(sample, label="this sample", role="focus")]
    if urn.trials > 1:
        probability = fit.probability(counts)
        orders = float(distributions.multinomial_coefficient(counts))
        ways, p = operands(probability, lambda ways, p: ways * np.prod(p**counts), orders, fit.p)
        powers = r" \cdot ".join(shortened((f"{{{tex(p[j])}}}^{{{counts[j]}}}" for j in present), r"\ldots", 4))
        outcome = f"({counts[0]})" if urn.two_way else tex_vector(counts)
        formula[1:] = [rf"P{outcome} = {tex(ways)} \cdot {powers}", f"= {tex(probability)}"]
        marks.insert(0, Segments(sample, urn.data.X[sample].mean(axis=0), role="focus"))
    else:
        marks.append(Labels(sample, [urn.names[present[0]]], role="focus"))
    return Story(caption, formula, marks, counting_charts(urn, seen, fit), labels=revealed(urn, seen))


@told_later
def tell_comparison(urn: Urn, fit: Multinomial) -> Telling:
    draws, p = urn.drawn.size, urn.truth[0]
    error = distributions.standard_error(p, draws)
    p, q = operands(error, lambda p, q: np.sqrt(p * q / draws), p, 1 - p)
    caption = (
        f"All the points are shown: p is really {urn.written(urn.truth)}. From {count(draws, 'draw')} the fit said "
        f"{urn.written(fit.p)}. Four times the draws halve the standard error."
    )
    yield caption
    formula = [
        r"\text{standard error} = \sqrt{p\,(1 - p)\ /\ N}",
        rf"= \sqrt{{{tex(p)} \cdot {tex(q)}\ /\ {draws}}} = {tex(error)}",
    ]
    marks = [Rings(np.unique(urn.drawn), label="drawn", role="faint")]
    return Story(caption, formula, marks, counting_charts(urn, len(urn.drawn), fit))
