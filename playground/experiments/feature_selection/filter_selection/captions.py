"""What each step of filter selection says and shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.core.charts import Chart, Table
from playground.core.charts.distributions import ClassHistograms
from playground.core.charts.selection import FeatureRanking
from playground.core.marks import Cuts, Mark
from playground.core.step import Story, Telling, told_later
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.columns import names, score_text
from playground.experiments.feature_selection.filter_selection.criteria import Criterion, Observed
from playground.experiments.shared.fold_scoring import Trial
from playground.printing.figures import equalised
from playground.printing.rounding import apart, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.feature_selection.column_scores import (
    CEILING,
    Rating,
    chi_squared,
    correlation,
    expected_counts,
)
from playground.textbook.feature_selection.filters import SLACK, strongest
from playground.textbook.feature_selection.wrappers import Columns
from playground.wording import count, num, tex

MOST_TABLE_CLASSES = 4
MOST_LANES, BINS = 30, 16
TWIN_CORRELATION = 0.9


@dataclass(frozen=True, eq=False)
class Survey:
    """The training rows, ready to be looked at a column at a time."""

    data: Data
    rows: Array
    groups: Array
    group_names: tuple[str, ...]
    criterion: Criterion
    n_bins: int
    learner: Member

    def observed(self, column: int) -> Observed:
        data, present = self.data, ~np.isnan(self.data.X[self.rows, column])
        values, target = data.X[self.rows[present], column], None if data.classes else data.y[self.rows[present]]
        return Observed(data.features[column], values, self.groups[present], self.group_names, self.n_bins, target)

    @cached_property
    def highest(self) -> float:
        """Of all the scores, so that the bars keep one scale from the first on."""
        return max(self.criterion.rate(self.observed(column)).score for column in range(len(self.data.features)))


def histograms(survey: Survey, column: int) -> Array:
    """(classes, BINS) counts, over the column's own range."""
    observed, classes = survey.observed(column), len(survey.group_names)
    bins = (columns.min_max_scaled(observed.values) * BINS).astype(int).clip(max=BINS - 1)
    return np.bincount(observed.groups * BINS + bins, minlength=classes * BINS).reshape(classes, BINS)


def ranking(survey: Survey, scores: Array, focus: Columns = (), kept: Columns = ()) -> FeatureRanking:
    """Those that have a score come first, the best on top. A column in focus is listed even if it is far down."""
    total = len(survey.data.features)
    order = [*(strongest(scores, len(scores)) if len(scores) else ()), *range(len(scores), total)]
    order = [each for place, each in enumerate(order) if place < MOST_LANES or each in focus]
    return FeatureRanking(
        "Ranking",
        [survey.data.features[column].name for column in order],
        np.array([histograms(survey, column) for column in order]),
        [group_name(survey, group) for group in range(len(survey.group_names))],
        np.append(scores, np.full(total - len(scores), np.nan))[order],
        survey.criterion.label,
        [place for place, column in enumerate(order) if column in focus],
        len(kept) or None,
        survey.highest if len(scores) < total else scores.max(),
        alone=True,
    )


def place_of(scores: Array, column: int) -> int:
    return strongest(scores, len(scores)).index(column) + 1


def column_chart(survey: Survey, column: int, observed: Observed) -> Chart:
    data, name = survey.data, survey.data.features[column].name
    if survey.criterion.function is correlation and not data.classes:
        return columns.pair_chart("Column", data, survey.rows, [column])
    if not survey.criterion.counts or len(observed.group_names) > MOST_TABLE_CLASSES:
        rows = survey.rows[~np.isnan(data.X[survey.rows, column])]
        return ClassHistograms("Column", observed.values, observed.groups, observed.group_names, name, data_rows=rows)
    counts, bin_names = observed.counts, observed.bin_names
    cells = [[f"{number:,}" for number in row] for row in counts]
    if survey.criterion.function is chi_squared:
        name = "seen (expected)"
        cells = [
            [f"{o:,} ({e:.1f})" for o, e in zip(*pair, strict=True)]
            for pair in zip(counts, expected_counts(counts), strict=True)
        ]
    rows = [[label, *row] for label, row in zip(bin_names, cells, strict=True)]
    return Table("Column", [name, *observed.group_names], rows)


def column_marks(survey: Survey, column: int, observed: Observed) -> list[Mark]:
    """For a column that is on an axis."""
    if not columns.on_axis(survey.data, column) or observed.says_nothing or survey.data.features[column].categorical:
        return []
    if survey.criterion.counts:
        return [Cuts(column, observed.edges[1:-1], label="bin edge")]
    if not survey.data.classes:
        return []
    return [Cuts(column, observed.means(), label="class mean", groups=observed.present)]


@told_later
def tell_start(survey: Survey, bins_chosen: bool) -> Telling:
    data, total = survey.data, len(survey.data.features)
    about = "the class" if data.classes else data.target
    if not data.classes and survey.criterion.function is not correlation:
        about = f"whether {data.target} is low or high"
    caption = (
        f"Which of {count(total, 'feature')} can tell us {about}? "
        f"Score each alone, by its {survey.criterion.label} in the {count(len(survey.rows), 'training point')}."
    )
    if bins_chosen and survey.criterion.counts and all(feature.categorical for feature in data.features):
        caption += " Categories are their own bins."
    yield caption
    return Story(caption, charts=[ranking(survey, np.empty(0))], offer=columns.all_columns_offer(data, survey.learner))


@told_later
def tell_column(survey: Survey, scores: Array, rating: Rating) -> Telling:
    data, column = survey.data, len(scores) - 1
    observed, name, place = survey.observed(column), data.features[column].name, place_of(scores, column)
    standing = "the best so far" if place == 1 else f"number {place} of the {len(scores)} so far"
    caption = (
        f"{name} scores {num(scores[column])}, {standing if column else 'the one to beat'}. {finding(survey, observed)}"
    )
    if observed.says_nothing:
        caption = f"{name} scores 0: it has only one value, or values for only one class, so it can tell nothing apart."
    elif scores[column] == CEILING:
        caption = f"{name} has next to no variance within the classes, so its score is capped at {num(CEILING)}."
    yield caption
    charts = [ranking(survey, scores, (column,)), column_chart(survey, column, observed)]
    offer = columns.all_columns_offer(data, survey.learner)
    formula = survey.criterion.working(rating.score, *rating.terms) if rating.terms else []
    story = Story(caption, formula, column_marks(survey, column, observed), charts, offer=offer)
    return columns.seen_along(data, [column], story)


def finding(survey: Survey, observed: Observed) -> str:
    """What a reader of the chart would notice first."""
    if observed.says_nothing:
        return ""
    if survey.criterion.counts:
        counts, bin_names = observed.counts, observed.bin_names
        expected = expected_counts(counts)
        row, group = np.unravel_index(ties.argmax((counts - expected).ravel(), counts.sum()), counts.shape)
        return (
            f"Bin “{bin_names[row]}” has {counts[row, group]:,} of {group_name(survey, int(group))}; "
            f"chance would give {expected[row, group]:.1f}."
        )
    if observed.target is not None and survey.criterion.function is correlation:
        together = correlation(observed.values, observed.target).terms[0]
        trend = "rise" if together > 0 else "fall" if together else "neither rise nor fall"
        return f"As it grows, {survey.data.target} tends to {trend}."
    groups, scale = observed.present, ties.magnitude(observed.values)
    means = ties.zeroed(observed.means(), scale)
    least, most = ties.argmin(means, scale), ties.argmax(means, scale)
    spread = means[most] - means[least]
    low, high = (num(to_within(means[end], spread / 10 or np.inf)) for end in (least, most))
    if least == most:
        return f"Its mean is {low} in every {'class' if survey.data.classes else 'half'}."
    lowest, highest = (group_name(survey, groups[end]) for end in (least, most))
    return f"Its mean is {low} for {lowest} and {high} for {highest}."


def group_name(survey: Survey, group: int) -> str:
    return survey.group_names[group] if survey.data.classes else f"{('low', 'high')[group]} {survey.data.target}"


@told_later
def tell_kept(survey: Survey, scores: Array, kept: Columns) -> Telling:
    data, formula = survey.data, []
    caption = f"Keep {names(data, kept, 3)}, down to a score of {num(scores[kept[-1]])}."
    if len(kept) == len(scores):
        caption += " That is all there are: lower k to drop some."
    elif len(kept) > 1:
        first, second = columns.z_scores(data.X[:, kept[:2]], survey.rows)[survey.rows].T
        alike = float(first @ second / len(first))
        if abs(alike) >= TWIN_CORRELATION and not any(columns.unordered(data.features[each]) for each in kept[:2]):
            caption += f" But the best two are near copies (r = {num(alike)}), which a filter cannot see."
    yield caption
    if len(kept) < len(scores):
        last = scores[kept[-1]]
        last, following = apart(*equalised([last, np.delete(scores, kept).max()], SLACK * last))
        formula = [rf"\text{{last kept }} {tex(last)} \geq {tex(following)} \text{{ next}}"]
    charts = [ranking(survey, scores, kept=kept), columns.pair_chart("Column", data, survey.rows, kept)]
    best = f"Best: {names(data, kept[:2])}."
    offer = columns.all_columns_offer(data, survey.learner) or columns.axes_offer(best, data, kept)
    return columns.seen_along(data, kept, Story(caption, formula, charts=charts, offer=offer))


@told_later
def tell_missed(survey: Survey, scores: Array, pair: Columns, together: float, alone: float) -> Telling:
    data, places = survey.data, sorted(place_of(scores, column) for column in pair)
    caption = (
        f"The filter missed {names(data, pair)}, which rank {places[0]} and {places[1]} of {len(scores)}. "
        f"Split at their means, they tell {alone:.2f} bits apart, but {together:.2f} together."
    )
    yield caption
    formula = [rf"I(y; a) + I(y; b) = {tex(alone)}", rf"I(y; a, b) = {tex(together)}"]
    marks = [
        Cuts(column, [np.nanmean(data.X[survey.rows, column])], label="mean")
        for column in pair
        if columns.on_axis(data, column)
    ]
    charts = [ranking(survey, scores, pair), columns.pair_chart("Column", data, survey.rows, pair)]
    offer = columns.axes_offer(f"Missed: {names(data, pair)}.", data, pair)
    return columns.seen_along(data, pair, Story(caption, formula, marks, charts, offer=offer))


def verdict(survey: Survey, trial: Trial) -> str:
    part = "test" if len(survey.rows) < len(survey.data.X) else "training"
    score = score_text(survey.data, trial.score)
    return f"{survey.learner.algorithm.title} gets {score} on the {count(len(trial.tested), f'{part} point')}"


@told_later
def tell_baseline(survey: Survey, scores: Array, kept: Columns, trial: Trial) -> Telling:
    data = survey.data
    caption = f"First, for comparison, with all {len(scores)} features: {verdict(survey, trial)}."
    yield caption
    charts = [ranking(survey, scores), columns.pair_chart("Column", data, survey.rows, kept)]
    best_first = strongest(scores, len(scores))
    return columns.seen_along(data, best_first, Story(caption, [trial.formula()], charts=charts))


@told_later
def tell_trained(
    survey: Survey, scores: Array, kept: Columns, trial: Trial, with_all: float | None, learner: Mapping[str, Any]
) -> Telling:
    data = survey.data
    against = "" if with_all is None else f", against {score_text(data, with_all)} with all features"
    caption = f"With {names(data, kept)}, {verdict(survey, trial)}{against}."
    if len(survey.rows) == len(data.X):
        caption += " Hold out points for a fair test."
    yield caption
    charts = [ranking(survey, scores, kept=kept), columns.pair_chart("Column", data, survey.rows, kept)]
    offer = columns.all_columns_offer(data, survey.learner) or columns.training_offer(data, kept, learner)
    return columns.seen_along(data, kept, Story(caption, [trial.formula()], charts=charts, offer=offer))
