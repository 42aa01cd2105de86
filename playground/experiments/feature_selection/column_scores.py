"""How much one column, taken alone, says about the target. Higher is better, and 0 is nothing.

Each score comes with a function that gives its working: a few lines of LaTeX with the numbers filled in.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from playground.core.binning import names_of_bins
from playground.data.dataset import Array, Column
from playground.data.stages import bin_of
from playground.experiments.feature_selection.columns import strongest
from playground.printing import arithmetic
from playground.printing.figures import as_by_hand
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.wording import factor, tex, tex_sum

CEILING = 1e6  # stands for a ratio whose denominator is 0
Scored = tuple[float, Callable[[], list[str]]]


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
        return as_by_hand((distinct[1:] + distinct[:-1]) / 2, distinct) if len(distinct) else distinct
    return np.unique(as_by_hand(np.quantile(values, np.arange(1, n_bins) / n_bins), distinct))


def binned(values: Array, column: Column | None, n_bins: int) -> tuple[Array, tuple[str, ...]]:
    """Each value's bin, and the bins' names. Categories are their own bins."""
    if column is not None and column.categorical:
        return values.astype(int), column.levels
    edges = np.r_[-np.inf, edges_of(values, n_bins), np.inf]
    return bin_of(values, edges).astype(int), names_of_bins(edges, values)


def entropy(counts: Array) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(shares @ np.log2(1 / shares))


def expected_counts(counts: Array) -> Array:
    """What the table would hold if the column had nothing to do with the class."""
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)


def _ratio(signal: float, noise: float) -> float:
    return CEILING if signal >= CEILING * noise else float(signal / noise)


def _result(score: float) -> str:
    return rf"\geq {tex(CEILING)}" if score == CEILING else f"= {tex(score)}"


def _shown(score: float, compute: Callable[..., float], *values: float) -> list[float]:
    """The operands of a ratio. Those of a capped one give the ratio itself, which is over the cap."""
    with np.errstate(divide="ignore"):
        return operands(compute(*np.array(values)) if score == CEILING else score, compute, *values)


def _best(scored: Iterable[Scored]) -> Scored:
    each = list(scored)
    return each[strongest(np.array([score for score, _ in each]), 1)[0]]


def mutual_information(evidence: Evidence) -> Scored:
    counts = evidence.counts
    before = entropy(counts.sum(axis=0))
    after = sum(row.sum() * entropy(row) for row in counts) / counts.sum()
    bits = float(ties.zeroed(before - after, before))

    def working() -> list[str]:
        return [r"I = H(y) - H(y \mid \text{bin})", rf"= {arithmetic.difference(before, after, bits)}\ \text{{bits}}"]

    return bits, working


def chi_squared(evidence: Evidence) -> Scored:
    observed, expected = evidence.counts, expected_counts(evidence.counts)
    observed, expected = observed[expected > 0], expected[expected > 0]
    terms = (observed - expected) ** 2 / expected
    total = float(terms.sum())

    def working() -> list[str]:
        [shown] = operands(total, np.sum, terms)
        [due] = operands(shown[0], lambda due: (observed[0] - due) ** 2 / due, expected[0])
        first = rf"({observed[0]} - {tex(due)})^2 / {tex(due)}"
        return [r"\chi^2 = \Sigma\ (O - E)^2 / E", rf"= {first} + \cdots", f"= {tex_sum(shown)} = {tex(total)}"]

    return total, working


def signal_to_noise(evidence: Evidence) -> Scored:
    """With more than two classes: the best of each class against the rest."""
    scale = ties.magnitude(evidence.values)

    def against_rest(group: int) -> Scored:
        own, rest = evidence.values[evidence.groups == group], evidence.values[evidence.groups != group]
        moments = ties.zeroed(np.array([own.mean(), rest.mean(), own.std(), rest.std()]), scale)
        score = _ratio(abs(ties.zeroed(moments[0] - moments[1], scale)), moments[2] + moments[3])

        def working() -> list[str]:
            mean, other_mean, spread, other_spread = _shown(score, lambda a, b, c, d: abs(a - b) / (c + d), *moments)
            numbers = rf"\frac{{|{tex(mean)} - {factor(other_mean)}|}}{{{tex(spread)} + {tex(other_spread)}}}"
            return [r"S = |\mu_1 - \mu_2|\ /\ (\sigma_1 + \sigma_2)", f"= {numbers} {_result(score)}"]

        return score, working

    return _best(map(against_rest, evidence.present))


def anova_f(evidence: Evidence) -> Scored:
    classes = [evidence.values[evidence.groups == group] for group in evidence.present]
    mean, scale = evidence.values.mean(), ties.magnitude(evidence.values)
    between = sum(len(each) * ties.zeroed(each.mean() - mean, scale) ** 2 for each in classes)
    within = sum(len(each) * ties.zeroed(each.std(), scale) ** 2 for each in classes)
    free_between, free_within = len(classes) - 1, max(len(evidence.values) - len(classes), 1)
    score = _ratio(between / free_between, within / free_within)

    def working() -> list[str]:
        above, below = _shown(score, lambda a, b: (a / free_between) / (b / free_within), between, within)
        numbers = rf"\frac{{{tex(above)} / {free_between}}}{{{tex(below)} / {free_within}}}"
        return [r"F = \text{variance between} / \text{within}", f"= {numbers} {_result(score)}"]

    return score, working


def covariance(x: Array, y: Array) -> float:
    scale = ties.magnitude(x) * y.std() + ties.magnitude(y) * x.std()
    return float(ties.zeroed(np.mean((x - x.mean()) * (y - y.mean())), scale))


def correlation(evidence: Evidence) -> Scored:
    """Pearson's r without its sign. A class counts as 1 and the rest as 0, and the best class is taken."""

    def with_target(y: Array) -> Scored:
        x = evidence.values
        together = covariance(x, y)
        score = abs(together) / float(x.std() * y.std() or 1)

        def working() -> list[str]:
            above, across, up = operands(score, lambda a, b, c: abs(a) / (b * c), together, x.std(), y.std())
            numbers = rf"\frac{{|{tex(above)}|}}{{{tex(across)} \cdot {tex(up)}}}"
            return [r"|r| = |\text{cov}(x, y)|\ /\ (\sigma_x \sigma_y)", f"= {numbers} = {tex(score)}"]

        return score, working

    if evidence.target is not None:
        return with_target(evidence.target)
    return _best(with_target(1.0 * (evidence.groups == group)) for group in evidence.present)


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
