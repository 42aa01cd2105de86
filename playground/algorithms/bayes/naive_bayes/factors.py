"""The textbook's likelihoods P(xⱼ | c), with the ways that each is told, worked out and drawn."""

from dataclasses import dataclass

import numpy as np
import scipy

from playground.algorithms.bayes.products import Power, from_log
from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Data
from playground.core.marks import Profile, Role
from playground.data.stages import bin_names, known
from playground.printing.arithmetic import tex_quotient
from playground.printing.estimates import estimate
from playground.printing.rounding import apart, operands, threshold, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.bayes.categorical import Categorical
from playground.textbook.bayes.gaussian import Gaussian
from playground.textbook.bayes.logarithms import safe_log
from playground.textbook.bayes.multinomial import learn_complement, learn_multinomial, log_likelihood_of_counts
from playground.textbook.preprocessing.binning import bin_of
from playground.wording import count, listing, num, significant_digits, tex

MOST_VALUES = 20  # a numeric column with no more than this many takes each as a category
LABEL = "likelihood"
Levels = tuple[tuple[str, ...], Array]  # the names of a feature's values, and the borders between them


@dataclass(frozen=True)
class Smoothing:
    """Adds `alpha` to every count, and puts `epsilon` in place of a probability that is still 0."""

    alpha: float = 0
    epsilon: float = 0

    def fraction(self, part: float, total: float, values: int) -> str:
        if not total + self.alpha:
            return f"1/{values}"
        if self.epsilon and not part:
            return num(self.epsilon)
        return "/".join(num(to_within(each, each * 1e-9)) for each in (part + self.alpha, total + self.alpha * values))

    def cell(self, part: float, total: float, values: int) -> str:
        fraction = self.fraction(part, total, values)
        return fraction if total and not self.alpha and (part or not self.epsilon) else f"{num(part)} → {fraction}"

    def working(self, part: float, total: float, values: int, share: float) -> str:
        if self.alpha:
            shown = operands(share, lambda n, N, a: (n + a) / (N + values * a), part, total, self.alpha)
            own, whole, alpha = map(tex, shown)
            return rf"({own} + {alpha}) / ({whole} + {values} \cdot {alpha}) = {tex(share)}"
        if not total:
            return f"1 / {values}"
        return rf"\varepsilon = {tex(share)}" if share and not part else tex_quotient(part, total, share)


def slack(data: Data, feature: int) -> float:
    """The rounding error of a border that is worked out from the feature's values."""
    return ties.TOLERANCE * (ties.magnitude(data.X[:, feature]) + scaling_offset(data, feature))


def levels(data: Data, feature: int, n_bins: int) -> Levels:
    """A quantity with many values is cut into equally wide ranges."""
    names, values = data.features[feature].levels, np.unique(known(data.X[:, feature]))
    if data.features[feature].categorical and names:
        return names, np.arange(len(names) + 1) - 0.5
    if len(values) > MOST_VALUES:
        borders = np.linspace(values[0], values[-1], n_bins + 1)
        return bin_names(borders), borders - slack(data, feature)
    values = values if len(values) else np.zeros(1)
    reach = np.diff(values).min() / 2 if len(values) > 1 else 0.5
    borders = np.r_[values[0] - reach, (values[:-1] + values[1:]) / 2, values[-1] + reach]
    return tuple(map(num, apart(*ties.zeroed(values, scaling_offset(data, feature))))), borders - slack(data, feature)


def two_levels(data: Data, feature: int, binarize: float | None) -> Levels:
    """Whether the value is above `binarize`, or else above the column's mean."""
    values = known(data.X[:, feature])
    if data.features[feature].categorical and len(data.features[feature].levels) <= 2:
        return levels(data, feature, 2)
    if binarize is None and np.isin(values, (0, 1)).all():
        return ("0", "1"), np.array([-0.5, 0.5, 1.5])
    room = slack(data, feature)
    cut = ties.zeroed(values.mean(), room / ties.TOLERANCE) if binarize is None else binarize
    borders = np.array([values.min(initial=cut), np.nextafter(cut + room, np.inf), values.max(initial=cut)])
    text = num(threshold(cut, np.where(np.abs(values - cut) <= room, np.nan, values)))
    return (f"≤ {text}", f"> {text}"), borders


@dataclass(frozen=True, eq=False)
class GaussianFactor(Gaussian):
    added: float  # to every variance
    ddof: int
    edges = None

    def value(self, x: float) -> str:
        return num(to_within(ties.zeroed(x, self.deviation.min()), self.deviation.min() / 100))

    def centre(self, c: int) -> float:
        """The mean, with the digits that matter beside the deviation."""
        return estimate(self.mean[c], self.deviation[c] / 100)

    def factor(self, x: float, c: int) -> str:
        return from_log(self.power(x, c).log)

    def power(self, x: float, c: int) -> Power:
        return Power(self.log(np.array([x]))[0, c])

    def rows(self, name: str) -> list[list[str]]:
        means = (num(self.centre(c)) for c in range(len(self.mean)))
        return [[f"{name} μ", *means], [f"{name} σ", *map(num, self.deviation)]]

    def sentence(self, name: str, c: int, group: str) -> str:
        return (
            f"Within {group}, {name} has mean {num(self.centre(c))} and standard deviation {num(self.deviation[c])}. "
            "That Gaussian is its likelihood."
        )

    def formula(self, c: int) -> list[str]:
        size, deviation = self.sizes[c], self.deviation[c]
        divisor = max(size - self.ddof, 1)
        [variance] = operands(deviation, np.sqrt, deviation**2)
        # ε is left out where it does not change the digits shown.
        added = self.added * (float(f"{self.variance[c]:.{significant_digits(variance)}g}") != variance)
        scatter, added = operands(
            variance, lambda total, added: total / divisor + added, divisor * self.variance[c], added
        )
        plus = f" + {tex(added)}" if added else ""
        return [
            rf"\mu = {tex_quotient(self.mean[c] * size, size, self.centre(c))}",
            r"\sigma^2 = \Sigma (x - \mu)^2 / "
            + ("(n - 1)" if self.ddof else "n")
            + (r" + \varepsilon" if added else ""),
            rf"= {tex(scatter)} / {divisor}{plus} = {tex(variance)},\ \sigma = {tex(deviation)}",
        ]

    def profile(self, feature: int, c: int, role: Role) -> Profile:
        z = np.linspace(-3.6, 3.6, 61)
        heights = self.deviation.min() / self.deviation[c] * np.exp(-(z**2) / 2)
        return Profile(feature, self.mean[c] + self.deviation[c] * z, heights, label=LABEL, role=role, groups=[c])


@dataclass(frozen=True, eq=False)
class CategoricalFactor(Categorical):
    names: tuple[str, ...]
    smoothing: Smoothing

    @property
    def edges(self) -> Array:
        return self.borders[1:-1]

    def value(self, x: float) -> str:
        return self.names[bin_of(np.array(x), self.borders)]

    def is_unseen(self, x: float) -> bool:
        return not np.isnan(x) and not self.counts[:, bin_of(np.array(x), self.borders)].any()

    def is_impossible(self, x: float) -> bool:
        return not self.probabilities[:, bin_of(np.array(x), self.borders)].any()

    def power(self, x: float, c: int) -> None:
        """Its factors are exact fractions."""

    def factor(self, x: float, c: int) -> str:
        counts = self.counts[c]
        return self.smoothing.fraction(counts[bin_of(np.array(x), self.borders)], counts.sum(), len(counts))

    def rows(self, name: str) -> list[list[str]]:
        return [[name, *("" for _ in self.counts)]] + [
            [f"    {value}", *(self.smoothing.cell(own[level], own.sum(), len(own)) for own in self.counts)]
            for level, value in enumerate(self.names)
        ]

    def sentence(self, name: str, c: int, group: str) -> str:
        counts, smoothing = self.counts[c], self.smoothing
        tally = listing((f"{value} {size:,.0f}×" for value, size in zip(self.names, counts, strict=True)), most=4)
        if smoothing.alpha:
            then = f"Add {num(smoothing.alpha)} to each count, then take shares."
        elif counts.all() or not counts.any():
            then = "Their shares are its likelihoods."
        else:
            then = f"ε = {num(smoothing.epsilon)} replaces a 0." if smoothing.epsilon else "A 0 rules the class out."
        return f"In {count(counts.sum(), 'row')} of {group}, {name} is {tally}. {then}"

    def formula(self, c: int) -> list[str]:
        counts = self.counts[c]
        return [
            f"p_{level + 1} = {self.smoothing.working(part, counts.sum(), len(counts), self.probabilities[c, level])}"
            for level, part in enumerate(counts[:3])
        ]

    def profile(self, feature: int, c: int, role: Role) -> Profile:
        """A bar for each value, with the classes side by side."""
        sides = 0.15 + 0.7 * np.array([c, c, c + 1, c + 1]) / len(self.counts)
        values = self.borders[:-1, None] + np.outer(np.diff(self.borders), sides)
        heights = np.outer(self.probabilities[c] / self.probabilities.max(), [0, 1, 1, 0])
        return Profile(feature, values.ravel(), heights.ravel(), label=LABEL, role=role, groups=[c])


@dataclass(frozen=True, eq=False)
class CountFactor:
    """One column of the textbook's `WordTable`. Each array is (k,)."""

    counts: Array
    theta: Array
    log_factors: Array
    totals: Array
    lengths: Array  # the mean total of a row
    features: int
    smoothing: Smoothing
    complement: bool
    edges = None

    @staticmethod
    def fit_all(data: Data, smoothing: Smoothing, complement: bool) -> list["CountFactor"]:
        learn, sizes = learn_complement if complement else learn_multinomial, np.bincount(data.y)
        table = learn(data.X, data.y, smoothing.alpha, smoothing.epsilon)
        totals = table.counts.sum(axis=1)
        lengths = totals / (len(data.y) - sizes if complement else sizes)
        return [
            CountFactor(counts, theta, log_factors, totals, lengths, len(data.features), smoothing, complement)
            for counts, theta, log_factors in zip(*(each.T for each in table), strict=True)
        ]

    def log(self, x: Array) -> Array:
        return log_likelihood_of_counts(x[..., None], self.log_factors[:, None])

    def value(self, x: float) -> str:
        return num(max(x, 0))

    def factor(self, x: float, c: int) -> str:
        return f"{num(self.theta[c])}^{num(-max(x, 0) if self.complement else max(x, 0))}"

    def power(self, x: float, c: int) -> Power:
        return Power(safe_log(self.theta)[c], -max(x, 0) if self.complement else max(x, 0))

    def rows(self, name: str) -> list[list[str]]:
        return [[f"{name} count", *map(num, self.counts)], [f"{name} θ", *map(num, self.theta)]]

    def sentence(self, name: str, c: int, group: str) -> str:
        where = f"Outside {group}" if self.complement else f"Within {group}"
        return (
            f"{where}, {name} makes up {num(self.counts[c])} of all {num(self.totals[c])} counts. "
            f"Each time it occurs, {'divide' if self.complement else 'multiply'} by θ = {num(self.theta[c])}."
        )

    def formula(self, c: int) -> list[str]:
        return [rf"\theta = {self.working(c, self.theta[c])}"]

    def fraction(self, c: int) -> str:
        return self.smoothing.fraction(self.counts[c], self.totals[c], self.features)

    def working(self, c: int, share: float) -> str:
        return self.smoothing.working(self.counts[c], self.totals[c], self.features, share)

    def profile(self, feature: int, c: int, role: Role) -> Profile:
        """The binomial law of this count in a row of average length."""
        length, share = self.lengths[c], min(max(self.theta[c], 1e-9), 1 - 1e-9)
        reach = 4 * np.sqrt(length * share * (1 - share)) + 1
        x = np.linspace(max(length * share - reach, 0), min(length * share + reach, length), 61)
        log = x * np.log(share / (1 - share)) - scipy.special.gammaln([x + 1, length - x + 1]).sum(axis=0)
        label = "P(x | other classes)" if self.complement else LABEL
        return Profile(feature, x, np.exp(log - log.max()), label=label, role=role, groups=[c])


Factor = GaussianFactor | CategoricalFactor | CountFactor
