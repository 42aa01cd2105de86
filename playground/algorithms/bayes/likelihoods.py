"""The ways that naive Bayes describes one feature within each class: P(xⱼ | c).

Each kind learns from the cells that are there and gives a missing cell the factor 1, which leaves it out.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from playground.algorithms.bayes.gaussian_marks import bell
from playground.algorithms.bayes.logarithms import LOG_ZERO, Power, from_log
from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Data
from playground.core.marks import Profile, Role
from playground.data.stages import bin_names, known
from playground.printing.arithmetic import average, tex_quotient
from playground.printing.rounding import apart, operands, threshold, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, listing, num, significant_digits, tex

MOST_VALUES = 20  # a numeric column with no more than this many takes each as a category
LABEL = "P(x | class)"


@dataclass(frozen=True)
class Smoothing:
    """Adds `alpha` to every count, and puts `epsilon` in place of a probability that is still 0."""

    alpha: float = 0
    epsilon: float = 0

    def shares(self, counts: Array) -> Array:
        """Each row of counts as probabilities. A row with nothing in it favours no value."""
        padded = counts + self.alpha
        totals = padded.sum(axis=1, keepdims=True)
        shares = np.divide(padded, totals, out=np.full(padded.shape, 1 / padded.shape[1]), where=totals > 0)
        return np.where(shares > 0, shares, self.epsilon)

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


def _level(x: Array, borders: Array) -> Array:
    return np.searchsorted(borders[1:-1], x, side="right")


def _log(shares: Array) -> Array:
    return np.log(shares, out=np.full(shares.shape, LOG_ZERO), where=shares > 0)


@dataclass(frozen=True, eq=False)
class Gaussian:
    """A quantity: a bell curve with each class's mean and variance."""

    sizes: Array
    mean: Array
    scatter: Array  # Σ (x − μ)²
    added: float  # to every variance, which keeps it above 0
    edges = None

    @staticmethod
    def fit(data: Data, feature: int, added: float) -> "Gaussian":
        column = data.X[:, feature]
        everyone = known(column) if len(known(column)) else np.zeros(1)
        own = (known(column[data.y == c]) for c in range(len(data.classes)))
        groups = [values if len(values) else everyone for values in own]
        sizes, mean = np.array([len(values) for values in groups]), np.array([average(values) for values in groups])
        variances = np.array([(values - values[0]).var() for values in groups])  # exactly 0 if all are the same
        return Gaussian(sizes, ties.zeroed(mean, scaling_offset(data, feature)), sizes * variances, added)

    @cached_property
    def deviation(self) -> Array:
        return np.sqrt(self.scatter / self.sizes + self.added)

    def log(self, x: Array) -> Array:
        """Shape (len(x), classes)."""
        z = (x[:, None] - self.mean) / self.deviation
        return np.where(np.isnan(z), 0, -(z**2) / 2 - np.log(self.deviation * np.sqrt(2 * np.pi)))

    def draw(self, y: Array, rng: np.random.Generator) -> Array:
        return rng.normal(self.mean[y], self.deviation[y])

    def value(self, x: float) -> str:
        return num(to_within(ties.zeroed(x, self.deviation.min()), self.deviation.min() / 100))

    def centre(self, c: int) -> float:
        """The mean, with the digits that matter beside the deviation."""
        return to_within(self.mean[c], self.deviation[c] / 100)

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
            "Those two numbers make its bell curve."
        )

    def formula(self, c: int) -> list[str]:
        size, deviation = self.sizes[c], self.deviation[c]
        [variance] = operands(deviation, np.sqrt, deviation**2)
        # ε is left out where it does not change the digits shown.
        added = self.added * (float(f"{self.scatter[c] / size:.{significant_digits(variance)}g}") != variance)
        scatter, added = operands(variance, lambda scatter, added: scatter / size + added, self.scatter[c], added)
        plus = f" + {tex(added)}" if added else ""
        return [
            rf"\mu = {tex_quotient(self.mean[c] * size, size, self.centre(c))}",
            r"\sigma^2 = \Sigma (x - \mu)^2 / n" + (r" + \varepsilon" if added else ""),
            rf"= {tex(scatter)} / {size}{plus} = {tex(variance)},\ \sigma = {tex(deviation)}",
        ]

    def profile(self, feature: int, c: int, role: Role) -> Profile:
        return bell(feature, c, self.mean[c], self.deviation[c], self.deviation.min() / self.deviation[c], LABEL, role)


@dataclass(frozen=True, eq=False)
class Categorical:
    """A table of how often each class has each value. Bernoulli is the case with two values."""

    names: tuple[str, ...]
    borders: Array  # where each value starts, and where the last ends; on one is in the upper
    counts: Array  # (classes, values)
    smoothing: Smoothing

    @staticmethod
    def fit(data: Data, feature: int, smoothing: Smoothing, n_bins: int) -> "Categorical":
        """A quantity with many values is cut into equally wide ranges."""
        names, values = data.features[feature].levels, np.unique(known(data.X[:, feature]))
        if data.features[feature].categorical and names:
            borders = np.arange(len(names) + 1) - 0.5
        elif len(values) > MOST_VALUES:
            borders = np.linspace(values[0], values[-1], n_bins + 1)
            names = bin_names(borders)
            borders = borders - slack(data, feature)
        else:
            values = values if len(values) else np.zeros(1)
            reach = np.diff(values).min() / 2 if len(values) > 1 else 0.5
            names = tuple(map(num, apart(*ties.zeroed(values, scaling_offset(data, feature)))))
            borders = np.r_[values[0] - reach, (values[:-1] + values[1:]) / 2, values[-1] + reach] - slack(
                data, feature
            )
        return Categorical._counted(data, feature, names, borders, smoothing)

    @staticmethod
    def bernoulli(data: Data, feature: int, smoothing: Smoothing, binarize: float | None) -> "Categorical":
        """Whether the value is above `binarize`, or else above the column's mean."""
        values = known(data.X[:, feature])
        if data.features[feature].categorical and len(data.features[feature].levels) <= 2:
            return Categorical.fit(data, feature, smoothing, 2)
        if binarize is None and np.isin(values, (0, 1)).all():
            return Categorical._counted(data, feature, ("0", "1"), np.array([-0.5, 0.5, 1.5]), smoothing)
        room = slack(data, feature)
        cut = ties.zeroed(values.mean(), room / ties.TOLERANCE) if binarize is None else binarize
        borders = np.array([values.min(initial=cut), np.nextafter(cut + room, np.inf), values.max(initial=cut)])
        text = num(threshold(cut, np.where(np.abs(values - cut) <= room, np.nan, values)))
        return Categorical._counted(data, feature, (f"≤ {text}", f"> {text}"), borders, smoothing)

    @staticmethod
    def _counted(data: Data, feature: int, names: tuple[str, ...], borders: Array, smooth: Smoothing) -> "Categorical":
        there, counts = ~np.isnan(data.X[:, feature]), np.zeros((len(data.classes), len(names)))
        np.add.at(counts, (data.y[there], _level(data.X[there, feature], borders)), 1)
        return Categorical(names, borders, counts, smooth)

    @cached_property
    def shares(self) -> Array:
        return self.smoothing.shares(self.counts)

    @property
    def edges(self) -> Array:
        return self.borders[1:-1]

    def log(self, x: Array) -> Array:
        return np.where(np.isnan(x)[:, None], 0, _log(self.shares).T[_level(x, self.borders)])

    def draw(self, y: Array, rng: np.random.Generator) -> Array:
        """Spread over the middle of each value's stretch of the axis, so that they do not hide each other."""
        running = self.shares[y].cumsum(axis=1)
        level = (running < rng.random((len(y), 1)) * running[:, -1:]).sum(axis=1)
        return self.borders[level] + np.diff(self.borders)[level] * rng.uniform(0.2, 0.8, len(y))

    def value(self, x: float) -> str:
        return self.names[_level(np.array([x]), self.borders)[0]]

    def power(self, x: float, c: int) -> None:
        """Its factors are exact fractions."""

    def factor(self, x: float, c: int) -> str:
        counts = self.counts[c]
        return self.smoothing.fraction(counts[_level(np.array([x]), self.borders)[0]], counts.sum(), len(counts))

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
            f"p_{level + 1} = {self.smoothing.working(part, counts.sum(), len(counts), self.shares[c, level])}"
            for level, part in enumerate(counts[:3])
        ]

    def profile(self, feature: int, c: int, role: Role) -> Profile:
        """A bar for each value, with the classes side by side."""
        sides = 0.15 + 0.7 * np.array([c, c, c + 1, c + 1]) / len(self.counts)
        values = self.borders[:-1, None] + np.outer(np.diff(self.borders), sides)
        heights = np.outer(self.shares[c] / self.shares.max(), [0, 1, 1, 0])
        return Profile(feature, values.ravel(), heights.ravel(), label=LABEL, role=role, groups=[c])


@dataclass(frozen=True, eq=False)
class Multinomial:
    """A count, as of a word in a text: each occurrence multiplies by the feature's share θ of its class's counts.

    With `complement`, θ is its share in all the other classes, and each occurrence divides by it.
    """

    counts: Array
    totals: Array
    shares: Array
    lengths: Array  # the mean total of a row
    features: int
    smoothing: Smoothing
    complement: bool
    edges = None

    @staticmethod
    def fit_all(data: Data, smoothing: Smoothing, complement: bool) -> list["Multinomial"]:
        counted = (data.y == np.arange(len(data.classes))[:, None]) != complement
        counts = counted @ np.nan_to_num(data.X)
        totals, shares = counts.sum(axis=1), smoothing.shares(counts)
        lengths = totals / counted.sum(axis=1)
        return [
            Multinomial(own, totals, share, lengths, counts.shape[1], smoothing, complement)
            for own, share in zip(counts.T, shares.T, strict=True)
        ]

    @cached_property
    def log_once(self) -> Array:
        return -_log(self.shares) if self.complement else _log(self.shares)

    def log(self, x: Array) -> Array:
        return np.outer(np.fmax(x, 0), self.log_once)

    def value(self, x: float) -> str:
        return num(max(x, 0))

    def factor(self, x: float, c: int) -> str:
        return f"{num(self.shares[c])}^{num(-max(x, 0) if self.complement else max(x, 0))}"

    def power(self, x: float, c: int) -> Power:
        return Power(_log(self.shares)[c], -max(x, 0) if self.complement else max(x, 0))

    def rows(self, name: str) -> list[list[str]]:
        return [[f"{name} count", *map(num, self.counts)], [f"{name} θ", *map(num, self.shares)]]

    def sentence(self, name: str, c: int, group: str) -> str:
        where = f"Outside {group}" if self.complement else f"Within {group}"
        return (
            f"{where}, {name} makes up {num(self.counts[c])} of all {num(self.totals[c])} counts. "
            f"Each time it occurs, {'divide' if self.complement else 'multiply'} by θ = {num(self.shares[c])}."
        )

    def formula(self, c: int) -> list[str]:
        return [rf"\theta = {self.working(c, self.shares[c])}"]

    def working(self, c: int, share: float) -> str:
        return self.smoothing.working(self.counts[c], self.totals[c], self.features, share)

    def profile(self, feature: int, c: int, role: Role) -> Profile:
        """The binomial law of this count in a row of average length."""
        length, share = self.lengths[c], min(max(self.shares[c], 1e-9), 1 - 1e-9)
        reach = 4 * np.sqrt(length * share * (1 - share)) + 1
        x = np.linspace(max(length * share - reach, 0), min(length * share + reach, length), 61)
        log = x * np.log(share / (1 - share)) - scipy.special.gammaln([x + 1, length - x + 1]).sum(axis=0)
        label = "P(x | other classes)" if self.complement else LABEL
        return Profile(feature, x, np.exp(log - log.max()), label=label, role=role, groups=[c])


Likelihood = Gaussian | Categorical | Multinomial
