"""A rule on one feature: as a model, on the canvas, as a histogram and as a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.algorithms.trees.split_texts import SplitTexts
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.core.charts.trees import RuleHistogram
from playground.core.marks import Cuts, Mark, Profile, Rings
from playground.core.models import Partition
from playground.core.step import Story
from playground.data.dataset import Array, Column
from playground.textbook.trees import one_r as textbook
from playground.wording import count, listing

MOST_SHOWN = 60  # values of one rule, on the canvas
TABLE_ROWS = 14
BINS = 24
MISSING_WIDTH = 0.14  # of a histogram, for the rows that have no value


@dataclass(frozen=True, eq=False)
class RuleModel(Partition):
    rule: textbook.Rule
    texts: SplitTexts

    @property
    def data(self) -> Data:
        return self.texts.data

    @property
    def feature(self) -> int:
        return self.rule.feature

    @property
    def counts(self) -> Array:
        return self.rule.counts

    @property
    def column(self) -> Column:
        return self.texts.columns[self.feature]

    @cached_property
    def cuts(self) -> Array:
        """The thresholds as they are drawn, with no room for rounding error."""
        return np.array([(low + high) / 2 for low, high in self.rule.gaps])

    @cached_property
    def errors(self) -> Array:
        return self.counts.sum(axis=1) - self.counts.max(axis=1)

    @property
    def seen(self) -> list[int]:
        return np.flatnonzero(self.counts.any(axis=1)).tolist()

    def values_of(self, X: Array) -> Array:
        return textbook.which_value(X[:, self.feature], self.rule.thresholds)

    def scores(self, X: Array) -> Array:
        return textbook.rule_probabilities(self.rule, X)

    probabilities = scores

    def edges(self, feature: int) -> Array:
        return self.cuts if feature == self.feature else np.empty(0)

    def name(self, value: int, x: Array | None = None) -> str:
        """With `x`, a range has the digits to be true of that spot too."""
        if value > len(self.cuts):
            return "missing"
        if self.column.categorical:
            return self.column.levels[value]
        if not len(self.cuts):
            return "any number"
        around = self.rule.gaps[max(value - 1, 0) : value + 1]
        ends = [self.texts.threshold(self.feature, gap, x) for gap in around]
        if value == 0:
            return f"up to {ends[0]}"
        if value == len(self.cuts):
            return f"over {ends[0]}"
        # A date names a whole day, which belongs to the lower range.
        return f"over {ends[0]}, up to {ends[1]}" if self.column.kind == "date" else " to ".join(ends)

    def says(self, value: int) -> str:
        return self.data.classes[self.counts[value].argmax()]

    def error_rate(self, value: int) -> str:
        return f"{self.errors[value]}/{self.counts[value].sum()}"

    def tally(self, value: int) -> str:
        named = zip(self.data.classes, self.counts[value], strict=True)
        return listing((f"{size:,} {name}" for name, size in named if size), most=4)

    def explain(self, x: Array) -> Story:
        value, winner = int(self.values_of(x[None])[0]), self.data.classes[self.predict(x[None])[0]]
        there = self.tally(value) or "no such row, and the majority class stands in"
        caption = (
            f"The rule looks only at {self.column.name}, and here it is {self.name(value, x)}. Training had {there}. "
            f"So the class is {winner}. The whole rule gets {self.errors.sum():,} of {self.counts.sum():,} wrong."
        )
        rows = np.flatnonzero(self.values_of(self.data.X) == value)
        return Story(caption, marks=[Rings(rows, label="same value")])


def rule_ahead(texts: SplitTexts, feature: int, bucket_size: int) -> RuleModel:
    """For a feature whose turn has not come, so that its histogram has the same bins before and after."""
    data, kinds = texts.data, {0: texts.kinds[feature]}
    event = next(textbook.one_r(data.X[:, [feature]], data.y, len(data.classes), bucket_size, kinds))
    assert isinstance(event, textbook.Tabulated)
    return RuleModel(event.rule._replace(feature=feature), texts)


def bands(rule: RuleModel, values: list[int]) -> list[Mark]:
    """Along the feature's axis, each value in the colour of the class that it predicts."""
    values = [value for value in values[-MOST_SHOWN:] if value <= len(rule.cuts)]
    if not values:
        return []
    x = rule.data.X[:, rule.feature]
    ends = (-0.5, len(rule.cuts) + 0.5) if rule.column.categorical else (np.nanmin(x), np.nanmax(x))
    borders = np.r_[ends[0], rule.cuts, ends[1]]
    marks: list[Mark] = [
        Cuts(rule.feature, rule.cuts[max(values[0] - 1, 0) : values[-1] + 1], label="threshold", role="faint")
    ]
    for value in values:
        ends_of_value, predicted = borders[value : value + 2], [int(rule.counts[value].argmax())]
        marks.append(Profile(rule.feature, ends_of_value, np.full(2, 0.2), groups=predicted))
    return marks


def rule_table(rule: RuleModel, values: list[int], focus: bool = False) -> Table:
    values = values[-TABLE_ROWS:] if focus else values[:200]
    classes = range(len(rule.data.classes)) if len(rule.data.classes) == 2 else ()
    is_date = rule.column.kind == "date"  # two are too wide for a cell, and the row above has the first
    rows = []
    for value in values:
        name = rule.name(value).rpartition(", ")[2] if is_date else rule.name(value)
        rows.append([name, *(str(rule.counts[value, c]) for c in classes), rule.says(value), rule.error_rate(value)])
    header = [rule.column.name, *(rule.data.classes[c] for c in classes), "predict", "errors"]
    return Table("Rule", header, rows, [len(rows) - 1] if focus else [])


def histogram(rule: RuleModel, values: list[int]) -> RuleHistogram:
    """With the predictions for these values, and their errors."""
    x, owners, n_ranges = rule.data.X[:, rule.feature], rule.values_of(rule.data.X), len(rule.cuts) + 1
    known = owners < n_ranges
    if rule.column.categorical or not len(np.unique(x[known])) > 1:
        cuts, widths = np.linspace(0, 1, n_ranges + 1), np.ones(n_ranges, int)
        places = (owners + 0.5) / n_ranges
    else:
        low, span = x[known].min(), np.ptp(x[known])
        cuts, places = np.r_[0, (rule.cuts - low) / span, 1], np.nan_to_num((x - low) / span)
        widths = np.maximum(np.diff(cuts) * BINS, 1).round().astype(int)  # in bins, so that none lies across a cut
    if not known.all():
        cuts = np.append(cuts, 1 / (1 - MISSING_WIDTH))
        widths = np.append(widths, 1)
    within = (places - cuts[owners]) / np.maximum(np.diff(cuts)[owners], 1e-12) * widths[owners]
    firsts = np.append(0, widths.cumsum())
    bins = firsts[owners] + within.clip(0, widths[owners] - 1).astype(int)
    counts = np.zeros((firsts[-1], len(rule.data.classes)), int)
    np.add.at(counts, (bins, rule.data.y), 1)
    cuts = cuts / cuts[-1]
    edges = np.interp(np.arange(firsts[-1] + 1), firsts, cuts)
    predicted = np.full(len(widths), -1)
    predicted[values] = rule.counts[values].argmax(axis=1)
    verdict = count(rule.errors[values].sum(), "error") + (" so far" if values != rule.seen else "")
    names = list(map(rule.name, range(len(widths))))
    return RuleHistogram(
        rule.column.name, verdict if values else "", edges, counts, cuts, predicted, names, bins, np.arange(len(x))
    )
