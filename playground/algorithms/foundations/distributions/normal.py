"""A normal distribution, fitted to the horizontal axis as samples arrive."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.foundations.distributions.sampling import DOUBLING, Line, estimates, grain_of
from playground.core.algorithm import Data
from playground.core.charts import Chart
from playground.core.charts.distributions import Frequencies
from playground.core.marks import Cuts, Labels, Mark, Profile, Rings
from playground.core.models import Model
from playground.core.questions import WhereCut
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Array
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import resolved
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.foundations.distributions import draw, fit_normal, normal_density
from playground.wording import Rounded, count, num, percent, tex

BINS = 18


@dataclass(frozen=True, eq=False)
class Normal(Model):
    """The normal distribution of one feature."""

    feature: int
    mean: float
    deviation: float

    @property
    def written_mean(self) -> Rounded:
        return resolved(self.mean, self.deviation)

    def density(self, values: Array) -> Array:
        return normal_density(values, self.mean, self.deviation)

    def explain(self, x: Array) -> Story:
        value = x[self.feature]
        if not self.deviation:
            return Story("The samples so far are all alike, so the bell has no width yet.")
        deviations = ties.zeroed(abs(value - self.mean), abs(value)) / self.deviation
        return Story(
            f"{num(resolved(value, self.deviation))} is {num(deviations)} standard deviations from the mean. "
            f"The density there is {num(float(self.density(value)))}.",
            marks=[Cuts(self.feature, [value], role="focus")],
        )


def narrate(data: Data, feature: int, n_samples: int, rng: np.random.Generator) -> Steps:
    drawn = draw(np.arange(len(data.X)), n_samples, 1, rng).ravel()
    yield Step(tell_start(data, feature), Line.START, grain=DOUBLING)
    for seen in range(1, n_samples + 1):
        fit = Normal(feature, *fit_normal(data.X[drawn[:seen], feature]))
        yield Step(tell_sample(data, drawn[:seen], fit), Line.DRAW, fit, grain=grain_of(seen))
    yield Step(tell_comparison(data, drawn, fit), Line.COMPARE, fit, grain=DOUBLING)
    return None


def histogram(data: Data, feature: int, drawn: Array, fit: Normal | None) -> Frequencies:
    column, values = data.X[:, feature], data.X[drawn, feature]
    pad = 0.15 * np.ptp(column) or abs(column[0]) / 2 or 1
    edges = np.linspace(column.min() - pad, column.max() + pad, BINS + 1)
    expected = np.zeros(BINS)
    if fit and fit.deviation:
        expected = (fit.density((edges[:-1] + edges[1:]) / 2) * np.diff(edges)).clip(max=1)
    # A value on an edge is in the bin to its right.
    bins = np.searchsorted(edges[1:-1] - ties.TOLERANCE * ties.magnitude(edges), values, side="right")
    seen = np.bincount(bins, minlength=BINS) / max(len(values), 1)
    latest = int(bins[-1]) if len(values) else None
    name, span = data.features[feature].name, (edges[0], edges[-1])
    return Frequencies("Law", seen, expected, name, (), span, latest, bins, data_rows=drawn)


def curve_marks(fit: Normal) -> list[Mark]:
    marks: list[Mark] = [Cuts(fit.feature, [fit.mean], ["μ"], label="mean")]
    if fit.deviation:
        values = fit.mean + fit.deviation * np.linspace(-4, 4, 81)
        heights = fit.density(values) / fit.density(values).max()
        marks.append(Profile(fit.feature, values, heights, label="fitted bell", role="focus"))
        marks.append(Cuts(fit.feature, values[[30, 50]], ["μ − σ", "μ + σ"], role="faint"))
    return marks


def running_estimates(data: Data, drawn: Array, feature: int) -> Chart:
    column = data.X[:, feature]
    offsets, seen = column[drawn] - column[drawn[0]], np.arange(1, len(drawn) + 1)
    means = offsets.cumsum() / seen
    running = {"μ": column[drawn[0]] + means, "σ": np.sqrt(((offsets**2).cumsum() / seen - means**2).clip(0))}
    return estimates(running, [column.mean(), column.std()], [0, 1])


@told_later
def tell_start(data: Data, feature: int) -> Telling:
    caption = (
        f"Draw from the {count(len(data.X), 'point')} at random, and note how far across each lies. "
        "A normal law, the bell curve, describes such samples by a mean and a spread."
    )
    yield caption
    formula = [r"p(x) = e^{-(x - \mu)^2 / 2\sigma^2}\ /\ (\sigma\sqrt{2\pi})"]
    return Story(caption, formula, charts=[histogram(data, feature, np.empty(0, int), None), estimates({}, [], [])])


@told_later
def tell_sample(data: Data, drawn: Array, fit: Normal) -> Telling:
    seen, mean, value = len(drawn), fit.written_mean, num(resolved(data.X[drawn[-1], fit.feature], fit.deviation))
    fitted = f"The likeliest bell now has mean {num(mean)} and standard deviation {num(fit.deviation)}."
    if not fit.deviation:
        fitted = "That is the mean so far. A bell needs two different values to have a width."
    caption = f"Sample {seen} is {value}. {fitted}"
    yield caption
    [squares] = operands(fit.deviation, lambda squares: np.sqrt(squares / seen), fit.deviation**2 * seen)
    formula = [
        rf"\mu = \sum x\ /\ N = {tex_quotient(fit.mean * seen, seen, mean)}",
        r"\sigma^2 = \sum (x - \mu)^2\ /\ N",
        rf"\sigma = \sqrt{{{tex(squares)} / {seen}}} = {tex(fit.deviation)}",
    ]
    latest = Rings(drawn[-1:], label="this sample", role="focus"), Labels(drawn[-1:], [value], role="focus")
    marks = [*curve_marks(fit), Rings(np.unique(drawn), label="drawn", role="faint"), *latest]
    question = WhereCut("Where will the mean be after one more sample?", fit.feature, fit.mean) if seen > 1 else None
    charts = [histogram(data, fit.feature, drawn, fit), running_estimates(data, drawn, fit.feature)]
    return Story(caption, formula, marks, charts, question=question)


@told_later
def tell_comparison(data: Data, drawn: Array, fit: Normal) -> Telling:
    column = data.X[:, fit.feature]
    middle = np.flatnonzero(ties.at_most(np.abs(column - fit.mean), fit.deviation / 2, np.abs(column) + fit.deviation))
    share, truth = len(middle) / len(column), Normal(fit.feature, *fit_normal(column)).written_mean
    caption = (
        f"All the points have mean {num(truth)}; the samples said {num(fit.written_mean)}. A bell has 38% within σ/2 "
        f"of its mean, and the points have {percent(share)}: {'a fair' if abs(share - 0.383) < 0.1 else 'a poor'} fit."
    )
    if not fit.deviation:
        caption = f"Every sample was {num(fit.mean)}, so there is no spread to fit a bell to."
    yield caption
    formula = [
        r"P(|x - \mu| \leq \sigma / 2) = 0.383",
        rf"\text{{counted: }} {len(middle)} / {len(column)} = {tex(share)}",
    ]
    bars = replace(histogram(data, fit.feature, drawn, fit), focus=None)
    marks = [*curve_marks(fit), Rings(middle, label="within σ/2 of the mean")]
    return Story(caption, formula, marks, [bars, running_estimates(data, drawn, fit.feature)])
