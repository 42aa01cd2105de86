"""The scores that a filter can go by: what each is handed of a column, and its working with the numbers filled in."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.core.binning import names_of_bins
from playground.data.dataset import Array, Column
from playground.printing import arithmetic
from playground.printing.rounding import operands
from playground.textbook.feature_selection.column_scores import (
    CEILING,
    Rating,
    anova_f,
    best_class,
    chi_squared,
    correlation,
    mutual_information,
    signal_to_noise,
)
from playground.textbook.preprocessing.binning import bin_of
from playground.textbook.preprocessing.decimals import as_by_hand
from playground.wording import factor, tex, tex_sum


@dataclass(frozen=True, eq=False)
class Observed:
    """One column in the rows where it has a value. `groups` are their classes, or the halves of a numeric `target`."""

    column: Column
    values: Array
    groups: Array
    group_names: tuple[str, ...]
    n_bins: int
    target: Array | None = None

    @cached_property
    def edges(self) -> Array:
        return edges_of(self.values, self.n_bins)

    @cached_property
    def counts(self) -> Array:
        """(bins, groups). Categories are their own bins."""
        categorical, width = self.column.categorical, len(self.group_names)
        bins = self.values if categorical else bin_of(self.values, self.edges)
        size = len(self.column.levels) if categorical else len(self.edges) - 1
        return np.bincount(bins.astype(int) * width + self.groups, minlength=size * width).reshape(-1, width)

    @property
    def bin_names(self) -> tuple[str, ...]:
        return self.column.levels if self.column.categorical else names_of_bins(self.edges, self.values)

    @cached_property
    def present(self) -> Array:
        return np.unique(self.groups)

    @property
    def says_nothing(self) -> bool:
        return len(self.present) < 2 or not np.ptp(self.values)

    def means(self) -> Array:
        return np.array([self.values[self.groups == group].mean() for group in self.present])


def edges_of(values: Array, n_bins: int) -> Array:
    """From −∞ to ∞. Of bins with equally many rows, or of one bin for each value if there are that few."""
    distinct = np.unique(values)
    if len(distinct) > n_bins:
        inner = np.unique(as_by_hand(np.quantile(values, np.arange(1, n_bins) / n_bins), distinct))
    else:
        inner = as_by_hand((distinct[1:] + distinct[:-1]) / 2, distinct) if len(distinct) else distinct
    return np.r_[-np.inf, inner, np.inf]


def _result(score: float) -> str:
    return rf"\geq {tex(CEILING)}" if score == CEILING else f"= {tex(score)}"


def _shown(score: float, compute: Callable[..., float], *values: float) -> list[float]:
    """The operands of a ratio. Those of a capped one give the ratio itself, which is over the cap."""
    with np.errstate(divide="ignore"):
        return operands(compute(*np.array(values)) if score == CEILING else score, compute, *values)


def information_working(bits: float, before: float, after: float) -> list[str]:
    return [r"I = H(y) - H(y \mid \text{bin})", rf"= {arithmetic.difference(before, after, bits)}\ \text{{bits}}"]


def chi_squared_working(total: float, observed: Array, expected: Array, terms: Array) -> list[str]:
    [shown] = operands(total, np.sum, terms)
    [due] = operands(shown[0], lambda due: (observed[0] - due) ** 2 / due, expected[0])
    first = rf"({observed[0]} - {tex(due)})^2 / {tex(due)}"
    return [r"\chi^2 = \Sigma\ (O - E)^2 / E", rf"= {first} + \cdots", f"= {tex_sum(shown)} = {tex(total)}"]


def signal_working(score: float, *moments: float) -> list[str]:
    mean, other_mean, spread, other_spread = _shown(score, lambda a, b, c, d: abs(a - b) / (c + d), *moments)
    numbers = rf"\frac{{|{tex(mean)} - {factor(other_mean)}|}}{{{tex(spread)} + {tex(other_spread)}}}"
    return [r"S = |\mu_1 - \mu_2|\ /\ (\sigma_1 + \sigma_2)", f"= {numbers} {_result(score)}"]


def anova_working(score: float, between: float, within: float, df_between: int, df_within: int) -> list[str]:
    above, below = _shown(score, lambda a, b: (a / df_between) / (b / df_within), between, within)
    numbers = rf"\frac{{{tex(above)} / {df_between}}}{{{tex(below)} / {df_within}}}"
    return [r"F = \text{variance between} / \text{within}", f"= {numbers} {_result(score)}"]


def correlation_working(score: float, *terms: float) -> list[str]:
    above, across, up = operands(score, lambda a, b, c: abs(a) / (b * c), *terms)
    numbers = rf"\frac{{|{tex(above)}|}}{{{tex(across)} \cdot {tex(up)}}}"
    return [r"|r| = |\text{cov}(x, y)|\ /\ (\sigma_x \sigma_y)", f"= {numbers} = {tex(score)}"]


@dataclass(frozen=True)
class Criterion:
    label: str
    function: Callable[..., Rating]
    working: Callable[..., list[str]]
    recipe: str  # its line of pseudocode

    @property
    def counts(self) -> bool:
        """Whether it works on a table of counts, and so on categories too."""
        return self.function in (mutual_information, chi_squared)

    def rate(self, observed: Observed) -> Rating:
        if observed.says_nothing:
            return Rating(0, ())
        if self.counts:
            return self.function(observed.counts)
        if self.function is anova_f:
            return anova_f(observed.values, observed.groups)
        if self.function is correlation and observed.target is not None:
            return correlation(observed.values, observed.target)
        return best_class(self.function, observed.values, observed.groups)


CRITERIA = {
    "mutual-information": Criterion(
        "mutual information", mutual_information, information_working, "bits it tells of the class"
    ),
    "chi2": Criterion("χ²", chi_squared, chi_squared_working, "how far counts are from chance"),
    "signal-to-noise": Criterion("signal-to-noise", signal_to_noise, signal_working, "gap of class means / sum of SDs"),
    "anova-f": Criterion("ANOVA F", anova_f, anova_working, "variance between / within"),
    "correlation": Criterion("correlation", correlation, correlation_working, "|correlation with the target|"),
}
