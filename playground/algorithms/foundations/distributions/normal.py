"""A normal distribution, fitted to the horizontal axis as samples arrive."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.foundations.distributions.dot_histogram import DotHistogram
from playground.algorithms.foundations.distributions.sampling import DOUBLING, Line, grain_of
from playground.core.algorithm import Data
from playground.core.charts import Chart, Curve, Curves
from playground.core.marks import Cuts
from playground.core.models import Model
from playground.core.questions import WhereCut
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.data.dataset import Array
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import resolved
from playground.printing.estimates import estimate
from playground.printing.rounding import operands, rounded
from playground.textbook import ties
from playground.textbook.foundations.distributions import draw, fit_normal, normal_density
from playground.wording import Rounded, count, num, percent, tex


@dataclass(frozen=True, eq=False)
class Normal(Model):
    """The normal distribution of one feature."""

    feature: int
    mean: float
    deviation: float

    @property
    def written_mean(self) -> Rounded:
        return estimate(self.mean, self.deviation / 50) if self.deviation else rounded(self.mean)

    def density(self, values: Array) -> Array:
        return normal_density(values, self.mean, self.deviation)

    def explain(self, x: Array) -> Story:
        value = x[self.feature]
        if not self.deviation:
            return Story("The observations so far are all alike, so the Gaussian has no width yet.")
        deviations = ties.zeroed(abs(value - self.mean), abs(value)) / self.deviation
        return Story(
            f"{num(resolved(value, self.deviation))} is {num(deviations)} standard deviations from the mean. "
            f"The density there is {num(float(self.density(value)))}.",
            marks=[Cuts(self.feature, [value], role="focus")],
        )


def narrate(data: Data, feature: int, n_samples: int, rng: np.random.Generator) -> Steps:
    drawn = draw(np.arange(len(data.X)), n_samples, 1, rng).ravel()
    histogram = DotHistogram(data.X[:, feature], drawn, data.features[feature].name)
    yield Step(tell_start(histogram), Line.START, grain=DOUBLING)
    for seen in range(1, n_samples + 1):
        fit = Normal(feature, *fit_normal(histogram.samples[:seen]))
        yield Step(tell_sample(histogram, seen, fit), Line.DRAW, fit, grain=grain_of(seen))
    yield Step(tell_comparison(histogram, fit), Line.COMPARE, fit, grain=DOUBLING)
    return None


def running_estimates(histogram: DotHistogram, seen: int) -> list[Chart]:
    population, first = histogram.population, histogram.samples[0]
    offsets, sizes = histogram.samples[:seen] - first, np.arange(1, seen + 1)
    means = offsets.cumsum() / sizes
    deviations = np.sqrt(((offsets**2).cumsum() / sizes - means**2).clip(0))
    return [
        converging("Estimate", "mean μ", first + means, population.mean(), population.std()),
        converging("Standard deviation", "standard deviation σ", deviations, population.std(), population.std()),
    ]


def converging(title: str, name: str, values: Array, truth: float, deviation: float) -> Curves:
    """The axis reaches at least one of the population's standard deviations either side of its true value."""
    ends = np.r_[values, truth - deviation, truth + deviation]
    curves = [
        Curve("estimate", np.arange(len(values)) + 1, values),
        Curve("population", np.array([1, max(len(values), 2)]), np.full(2, truth), dashed=True, group=NO_GROUP),
    ]
    return Curves(title, curves, "sample size", y_label=name, y_range=(ends.min(), ends.max()))


def picture(
    histogram: DotHistogram, seen: int, fit: Normal | None, caption: str, formula: list[str], latest: bool = False
) -> Story:
    plane, marks = histogram.drawn_after(seen, latest)
    if fit:
        values, texts = [fit.mean], ["mean"]
        if fit.deviation:
            marks.append(histogram.curve(seen, fit.density, "fitted Gaussian"))
            values, texts = [fit.mean - fit.deviation, fit.mean, fit.mean + fit.deviation], ["−1 SD", "mean", "+1 SD"]
        marks += histogram.uprights(values, texts)
    return Story(caption, formula, marks, running_estimates(histogram, seen), plane=plane)


@told_later
def tell_start(histogram: DotHistogram) -> Telling:
    caption = (
        f"Sample at random from a population of {count(len(histogram.population), 'point')}. "
        "Can a Gaussian, with just a mean and a standard deviation, describe it?"
    )
    yield caption
    formula = [r"p(x) = e^{-(x - \mu)^2 / 2\sigma^2}\ /\ (\sigma\sqrt{2\pi})"]
    return picture(histogram, 0, None, caption, formula)


@told_later
def tell_sample(histogram: DotHistogram, seen: int, fit: Normal) -> Telling:
    mean, value = fit.written_mean, num(resolved(histogram.samples[seen - 1], fit.deviation))
    fitted = f"The maximum-likelihood Gaussian has mean {num(mean)} and standard deviation {num(fit.deviation)}."
    if not fit.deviation:
        fitted = "That is the mean so far. A Gaussian needs two different values to have a width."
    caption = f"Observation {seen} is {value}. {fitted}"
    yield caption
    [squares] = operands(fit.deviation, lambda squares: np.sqrt(squares / seen), fit.deviation**2 * seen)
    formula = [
        rf"\mu = \sum x\ /\ N = {tex_quotient(fit.mean * seen, seen, mean)}",
        r"\sigma^2 = \sum (x - \mu)^2\ /\ N",
        rf"\sigma = \sqrt{{{tex(squares)} / {seen}}} = {tex(fit.deviation)}",
    ]
    question = WhereCut("Where will the mean be after one more observation?", 0, fit.mean) if seen > 1 else None
    return replace(picture(histogram, seen, fit, caption, formula, latest=True), question=question)


@told_later
def tell_comparison(histogram: DotHistogram, fit: Normal) -> Telling:
    column = histogram.population
    middle = np.flatnonzero(ties.at_most(np.abs(column - fit.mean), fit.deviation / 2, np.abs(column) + fit.deviation))
    share, truth = len(middle) / len(column), Normal(fit.feature, *fit_normal(column)).written_mean
    verdict = "a fair" if abs(share - 0.383) < 0.1 else "a poor"
    caption = (
        f"The population's mean is {num(truth)}; the sample gave {num(fit.written_mean)}. A Gaussian has 38% within "
        f"σ/2 of its mean, and the population {percent(share)}: {verdict} fit."
    )
    if not fit.deviation:
        caption = f"Every observation was {num(fit.mean)}, so there is no variance to fit a Gaussian to."
    yield caption
    formula = [
        r"P(|x - \mu| \leq \sigma / 2) = 0.383",
        rf"\text{{counted: }} {len(middle)} / {len(column)} = {tex(share)}",
    ]
    return picture(histogram, len(histogram.drawn), fit, caption, formula)
