"""How much one column, taken alone, says about the target. Higher is better, and 0 is nothing.

Each score comes with its working: a few lines of LaTeX with the numbers filled in.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from playground.data.dataset import Array, Column
from playground.data.stages import bin_names, bin_of
from playground.wording import factor, tex, tex_sum

CEILING = 1e6  # stands for a ratio whose denominator is 0
Scored = tuple[float, list[str]]


@dataclass(frozen=True, eq=False)
class Evidence:
    """One column in the rows where it has a value. `groups` are their classes, or the bands of a numeric `target`."""

    values: Array
    groups: Array
    bins: Array
    bin_names: tuple[str, ...]
    group_names: tuple[str, ...]
    target: Array | None = None

    @property
    def counts(self) -> Array:
        """Shape (bins, groups)."""
        shape = len(self.bin_names), len(self.group_names)
        return np.bincount(self.bins * shape[1] + self.groups, minlength=shape[0] * shape[1]).reshape(shape)

    @property
    def present(self) -> Array:
        return np.unique(self.groups)

    @property
    def says_nothing(self) -> bool:
        return len(self.present) < 2 or not np.ptp(self.values)


def edges_of(values: Array, n_bins: int) -> Array:
    """Of bins with equally many rows, or of one bin for each value if there are that few."""
    distinct = np.unique(values)
    if len(distinct) <= n_bins:
        return (distinct[1:] + distinct[:-1]) / 2
    return np.unique(np.quantile(values, np.arange(1, n_bins) / n_bins))


def binned(values: Array, column: Column | None, n_bins: int) -> tuple[Array, tuple[str, ...]]:
    """Each value's bin, and the bins' names. Categories are their own bins."""
    if column is not None and column.categorical:
        return values.astype(int), column.levels
    edges = np.r_[-np.inf, edges_of(values, n_bins), np.inf]
    return bin_of(values, edges).astype(int), bin_names(edges)


def entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(shares @ np.log2(1 / shares))


def expected_counts(counts: Array) -> Array:
    """What the table would hold if the column had nothing to do with the class."""
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)


def _ratio(signal: float, noise: float) -> tuple[float, str]:
    if signal >= CEILING * noise:
        return CEILING, rf"\geq {tex(CEILING)}"
    return signal / noise, f"= {tex(signal / noise)}"


def mutual_information(evidence: Evidence) -> Scored:
    counts = evidence.counts
    before = entropy(counts.sum(axis=0))
    after = sum(row.sum() * entropy(row) for row in counts) / counts.sum()
    bits = max(round(float(before - after), 12), 0.0)
    return bits, [r"I = H(y) - H(y \mid \text{bin})", rf"= {tex(before)} - {tex(after)} = {tex(bits)}\ \text{{bits}}"]


def chi_squared(evidence: Evidence) -> Scored:
    observed, expected = evidence.counts, expected_counts(evidence.counts)
    observed, expected = observed[expected > 0], expected[expected > 0]
    terms = (observed - expected) ** 2 / expected
    first = rf"({observed[0]} - {tex(expected[0])})^2 / {tex(expected[0])}"
    total = float(terms.sum())
    return total, [r"\chi^2 = \Sigma\ (O - E)^2 / E", rf"= {first} + \cdots", f"= {tex_sum(terms)} = {tex(total)}"]


def signal_to_noise(evidence: Evidence) -> Scored:
    """With more than two classes: the best of each class against the rest."""

    def against_rest(group: int) -> Scored:
        own, rest = evidence.values[evidence.groups == group], evidence.values[evidence.groups != group]
        score, result = _ratio(abs(own.mean() - rest.mean()), own.std() + rest.std())
        numbers = rf"\frac{{|{tex(own.mean())} - {factor(rest.mean())}|}}{{{tex(own.std())} + {tex(rest.std())}}}"
        return float(score), [r"S = |\mu_1 - \mu_2|\ /\ (\sigma_1 + \sigma_2)", f"= {numbers} {result}"]

    return max(map(against_rest, evidence.present), key=lambda scored: round(scored[0], 12))


def anova_f(evidence: Evidence) -> Scored:
    classes = [evidence.values[evidence.groups == group] for group in evidence.present]
    between = sum(len(each) * (each.mean() - evidence.values.mean()) ** 2 for each in classes)
    within = sum(len(each) * each.var() for each in classes)
    free_between, free_within = len(classes) - 1, max(len(evidence.values) - len(classes), 1)
    score, result = _ratio(between / free_between, within / free_within)
    numbers = rf"\frac{{{tex(between)} / {free_between}}}{{{tex(within)} / {free_within}}}"
    return float(score), [r"F = \text{variance between} / \text{within}", f"= {numbers} {result}"]


def correlation(evidence: Evidence) -> Scored:
    """Pearson's r without its sign. A class counts as 1 and the rest as 0, and the best class is taken."""

    def with_target(y: Array) -> Scored:
        x = evidence.values
        covariance = float(np.mean((x - x.mean()) * (y - y.mean())))
        score = abs(covariance) / float(x.std() * y.std() or 1)
        numbers = rf"\frac{{|{tex(covariance)}|}}{{{tex(x.std())} \cdot {tex(y.std())}}}"
        return score, [r"|r| = |\text{cov}(x, y)|\ /\ (\sigma_x \sigma_y)", f"= {numbers} = {tex(score)}"]

    if evidence.target is not None:
        return with_target(evidence.target)
    against_rest = (with_target(1.0 * (evidence.groups == group)) for group in evidence.present)
    return max(against_rest, key=lambda scored: round(scored[0], 12))


@dataclass(frozen=True)
class Score:
    label: str
    of: Callable[[Evidence], Scored]
    recipe: str  # its line of pseudocode
    counts: bool = False  # whether it works on a table of counts, and so on categories too


SCORES = {
    "mutual-information": Score("mutual information", mutual_information, "score = bits it tells of the class", True),
    "chi2": Score("χ²", chi_squared, "score = how far counts are from chance", True),
    "signal-to-noise": Score("signal-to-noise", signal_to_noise, "score = gap of class means / spread"),
    "anova-f": Score("ANOVA F", anova_f, "score = variance between / within"),
    "correlation": Score("correlation", correlation, "score = |correlation with the target|"),
}


def explained_shares(Z: Array, y: Array, classes: int) -> Array:
    """For all columns of z-scores at once: the share of each one's variance that the target explains.

    It ranks them as ANOVA F does, or with a numeric target as the correlation does.
    """
    if not classes:
        return (Z.T @ (y - y.mean()) / (len(y) * y.std() or 1)) ** 2
    members = np.eye(classes)[y]
    return ((Z.T @ members) ** 2 / np.maximum(members.sum(axis=0), 1)).sum(axis=1) / len(y)
