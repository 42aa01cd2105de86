"""What each step of filter selection says and shows."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from playground.core.charts import Bars, Chart, Table
from playground.core.charts.distributions import ClassHistograms
from playground.core.marks import Cuts, Mark
from playground.core.models import Model
from playground.core.step import Story, Telling, told_later
from playground.experiments.feature_selection import columns
from playground.experiments.feature_selection.column_scores import (
    CEILING,
    SCORES,
    Evidence,
    covariance,
    edges_of,
    expected_counts,
)
from playground.experiments.feature_selection.columns import Columns, names, score_text, strongest
from playground.printing.figures import equalised
from playground.printing.rounding import apart, to_within
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num, tex

if TYPE_CHECKING:
    from playground.experiments.feature_selection.filter_selection import Survey

MOST_TABLE_CLASSES = 4
MOST_BARS = 30
TWIN_CORRELATION = 0.9


def ranking(survey: Survey, scores: Array, focus: Columns) -> Bars:
    """A column in focus is listed even if it is far down."""
    order = [each for place, each in enumerate(strongest(scores, len(scores))) if place < MOST_BARS or each in focus]
    labels = [survey.data.features[column].name for column in order]
    lit = [place for place, column in enumerate(order) if column in focus]
    return Bars("Ranking", labels, scores[order], survey.score.label, lit)


def place_of(scores: Array, column: int) -> int:
    return strongest(scores, len(scores)).index(column) + 1


def evidence_chart(survey: Survey, column: int, evidence: Evidence) -> Chart:
    data, name = survey.data, survey.data.features[column].name
    if survey.score is SCORES["correlation"] and not data.classes:
        return columns.pair_chart("Column", data, survey.rows, [column])
    if not survey.score.counts or len(evidence.group_names) > MOST_TABLE_CLASSES:
        rows = survey.rows[~np.isnan(data.X[survey.rows, column])]
        return ClassHistograms("Column", evidence.values, evidence.groups, evidence.group_names, name, data_rows=rows)
    counts = evidence.counts
    cells = [[f"{number:,}" for number in row] for row in counts]
    if survey.score is SCORES["chi2"]:
        name = "seen (expected)"
        cells = [
            [f"{o:,} ({e:.1f})" for o, e in zip(*pair, strict=True)]
            for pair in zip(counts, expected_counts(counts), strict=True)
        ]
    rows = [[label, *row] for label, row in zip(evidence.bin_names, cells, strict=True)]
    return Table("Column", [name, *evidence.group_names], rows)


def evidence_marks(survey: Survey, column: int, evidence: Evidence) -> list[Mark]:
    """For a column that is on an axis."""
    if not columns.on_axis(survey.data, column) or evidence.says_nothing or survey.data.features[column].categorical:
        return []
    if survey.score.counts:
        return [Cuts(column, edges_of(evidence.values, survey.n_bins), label="bin edge")]
    if not survey.data.classes:
        return []
    means = [evidence.values[evidence.groups == group].mean() for group in evidence.present]
    return [Cuts(column, means, label="class mean", groups=evidence.present)]


@told_later
def tell_start(survey: Survey, bins_chosen: bool) -> Telling:
    data, total = survey.data, len(survey.data.features)
    about = "the class" if data.classes else data.target
    if not data.classes and survey.score is not SCORES["correlation"]:
        about = f"whether {data.target} is low or high"
    caption = (
        f"Which of {count(total, 'column')} can tell us {about}? "
        f"Score each alone, by its {survey.score.label} in the {count(len(survey.rows), 'training row')}."
    )
    if bins_chosen and survey.score.counts and all(feature.categorical for feature in data.features):
        caption += " Categories are their own bins."
    yield caption
    waiting = Table("Ranking", ["column", "score"], [[feature.name, "?"] for feature in data.features[:MOST_BARS]])
    return Story(caption, charts=[waiting], offer=columns.all_columns_offer(data, survey.learner))


@told_later
def tell_column(survey: Survey, scores: Array, working: Callable[[], list[str]]) -> Telling:
    data, column = survey.data, len(scores) - 1
    evidence, name, place = survey.evidence(column), data.features[column].name, place_of(scores, column)
    standing = "the best so far" if place == 1 else f"number {place} of the {len(scores)} so far"
    caption = (
        f"{name} scores {num(scores[column])}, {standing if column else 'the one to beat'}. {finding(survey, evidence)}"
    )
    if evidence.says_nothing:
        caption = f"{name} scores 0: it has only one value, or values for only one class, so it can tell nothing apart."
    elif scores[column] == CEILING:
        caption = (
            f"{name} parts the classes with next to no spread inside them, so its score is capped at {num(CEILING)}."
        )
    yield caption
    charts = [evidence_chart(survey, column, evidence), ranking(survey, scores, (column,))]
    offer = columns.all_columns_offer(data, survey.learner)
    return columns.sized_by(
        data, column, Story(caption, working(), evidence_marks(survey, column, evidence), charts, offer=offer)
    )


def finding(survey: Survey, evidence: Evidence) -> str:
    """What a reader of the chart would notice first."""
    if evidence.says_nothing:
        return ""
    if survey.score.counts:
        counts, expected = evidence.counts, expected_counts(evidence.counts)
        row, group = np.unravel_index(ties.argmax((counts - expected).ravel(), counts.sum()), counts.shape)
        return (
            f"Bin “{evidence.bin_names[row]}” has {counts[row, group]:,} of {group_name(survey, int(group))}; "
            f"chance would give {expected[row, group]:.1f}."
        )
    if evidence.target is not None and survey.score is SCORES["correlation"]:
        together = covariance(evidence.values, evidence.target)
        trend = "rise" if together > 0 else "fall" if together else "neither rise nor fall"
        return f"As it grows, {survey.data.target} tends to {trend}."
    groups, scale = evidence.present, ties.magnitude(evidence.values)
    means = ties.zeroed(np.array([evidence.values[evidence.groups == group].mean() for group in groups]), scale)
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
        last, following = apart(*equalised([last, np.delete(scores, kept).max()], columns.SLACK * last))
        formula = [rf"\text{{last kept }} {tex(last)} \geq {tex(following)} \text{{ next}}"]
    charts = [ranking(survey, scores, kept), columns.pair_chart("Column", data, survey.rows, kept)]
    offer = columns.all_columns_offer(data, survey.learner) or columns.axes_offer(
        f"Best: {names(data, kept[:2])}.", data, kept
    )
    return columns.sized_by(data, kept[0], Story(caption, formula, charts=charts, offer=offer))


@told_later
def tell_missed(survey: Survey, scores: Array, kept: Columns, pair: Columns, together: float, alone: float) -> Telling:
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
    charts = [columns.pair_chart("Column", data, survey.rows, pair), ranking(survey, scores, pair)]
    return Story(caption, formula, marks, charts, offer=columns.axes_offer(f"Missed: {names(data, pair)}.", data, pair))


def verdict(survey: Survey, misses: Array) -> str:
    part = "test" if len(survey.rows) < len(survey.data.X) else "training"
    score = score_text(survey.data, columns.score_of(survey.data, misses))
    return f"{survey.learner.algorithm.title} gets {score} on the {count(len(misses), f'{part} row')}"


@told_later
def tell_baseline(survey: Survey, scores: Array, kept: Columns, model: Model, judged: Array) -> Telling:
    data, misses = survey.data, columns.misses_of(model, survey.data, judged)
    caption = f"First, for comparison, with all {len(scores)} columns: {verdict(survey, misses)}."
    yield caption
    charts = [ranking(survey, scores, ()), columns.pair_chart("Column", data, survey.rows, kept)]
    return Story(caption, [columns.score_formula(data, misses)], charts=charts)


@told_later
def tell_trained(
    survey: Survey,
    scores: Array,
    kept: Columns,
    model: Model,
    judged: Array,
    with_all: float | None,
    learner: Mapping[str, Any],
) -> Telling:
    data, misses = survey.data, columns.misses_of(model, survey.data, judged)
    against = "" if with_all is None else f", against {score_text(data, with_all)} with all columns"
    caption = f"With {names(data, kept)}, {verdict(survey, misses)}{against}."
    if len(survey.rows) == len(data.X):
        caption += " Hold out rows for a fair test."
    yield caption
    charts = [columns.pair_chart("Column", data, survey.rows, kept), ranking(survey, scores, kept)]
    offer = columns.all_columns_offer(data, survey.learner) or columns.training_offer(data, kept, learner)
    return Story(caption, [columns.score_formula(data, misses)], charts=charts, offer=offer)
