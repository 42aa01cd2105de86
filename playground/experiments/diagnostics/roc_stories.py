"""What each step of sweeping a threshold says and shows."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.members import Member
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.core.charts.series import Tradeoff, threshold_text
from playground.core.evidence import has_probabilities
from playground.core.marks import Contour, Labels, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.errors import Offer
from playground.experiments.diagnostics.thresholds import Thresholded
from playground.metrics.classification import score_scale
from playground.printing.figures import numbers_apart
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.wording import count, num, percent, tex

if TYPE_CHECKING:
    from playground.experiments.diagnostics.roc import Parameters, Ranking


@told_later
def tell_task(
    data: Data, parameters: Parameters, member: Member, positive: int, trained: Array, judged: Array
) -> Telling:
    name, wanted = data.classes[positive], judged[data.y[judged] == positive]
    caption = f"The task is to find {name}. {member.algorithm.title} trains on {count(len(trained), 'row')}"
    if judged is not trained:
        caption += f", and is judged on {len(judged):,} others: {len(wanted):,} positive, the rest negative."
    else:
        caption += f" and is judged on the same ones, {len(wanted):,} of them positive. That flatters it."
    yield caption

    marks = [Rings(wanted, label="to be found")]
    sizes = [np.bincount(data.y[rows], minlength=len(data.classes)) for rows in (trained, judged)]
    cells = [
        (each, "positive" if each == name else "negative", *(f"{size[label]:,}" for size in sizes))
        for label, each in enumerate(data.classes)
    ]
    charts = [Table("ROC", ("class", "is", "trained", "judged"), cells, [positive])]
    if judged is not trained:
        return Story(caption, marks=marks, charts=charts, offer=next_class(data, parameters, positive))
    reason = "The test rows lack positives or negatives." if np.any(data.held_out) else "No rows are held out."
    return Story(caption, marks=marks, charts=charts, offer=(reason, Offer("Hold out half", {"test_share": 0.5})))


def next_class(data: Data, parameters: Parameters, positive: int) -> tuple[str, Offer]:
    following = (positive + 1) % len(data.classes)
    changed = {"learner": parameters.learner, "positive_class": data.classes[following]}
    offer = Offer(f"Find {data.classes[following]} instead", {"parameters": changed})
    return f"Positive: {data.classes[positive]}.", offer


@told_later
def tell_scores(ranking: Ranking) -> Telling:
    scoring, scores = ranking.scoring, ranking.chart.scores
    lowest, highest = scores_apart(scores, np.array([scores.argmin(), scores.argmax()]))
    span = f"here {lowest} for all" if lowest == highest else f"here from {lowest} to {highest}"
    meaning = "a probability of being" if has_probabilities(scoring.model) else "a score, the lead over any rival of"
    caption = f"The model gives each row {meaning} {ranking.name}, {span}. A threshold will turn that into yes or no."
    yield caption
    shown = np.unique(np.argsort(scores)[np.linspace(0, len(scores) - 1, 5).astype(int)])
    levels = tuple(np.linspace(scores.min(), scores.max(), 7)[1:-1].tolist())
    marks = [
        Contour(Thresholded(scoring, 0), scoring.positive, levels, label=f"equal {scoring.label}"),
        Rings(ranking.rows[shown]),
        Labels(ranking.rows[shown], list(map(num, scores[shown]))),
    ]
    offer = next_class(ranking.data, ranking.parameters, scoring.positive)
    return Story(caption, marks=marks, charts=[ranking.chart], values=row_scores(ranking), offer=offer)


def scores_apart(scores: Array, pair: Array) -> list[str]:
    return numbers_apart(*scores[pair], scale=score_scale(scores)[pair].min())


def row_scores(ranking: Ranking) -> dict[str, Array]:
    values = np.full(len(ranking.data.X), np.nan)
    values[ranking.rows] = ranking.chart.scores
    return {ranking.scoring.label: values}


@told_later
def tell_threshold(ranking: Ranking, place: int) -> Telling:
    chart = ranking.chart
    threshold, hits, alarms = chart.thresholds[place], chart.hits[place], chart.alarms[place]
    found, false = int(hits - chart.hits[max(place - 1, 0)]), int(alarms - chart.alarms[max(place - 1, 0)])
    start = f"At {threshold_text(threshold)}"
    if not place:
        caption = (
            f"{start} the threshold is above every judged row's {chart.score_label}, so none is called {ranking.name}. "
            "There is no false alarm, and precision is 0/0: undefined."
        )
    else:
        if found and false:
            event = f"{count(found, 'positive')} and {count(false, 'negative')} pass together: the ROC curve slants"
        elif found:
            event = f"{count(found, 'more positive')} {'is' if found == 1 else 'are'} found: the ROC curve goes up"
        else:
            event = f"{count(false, 'more negative')} {'passes' if false == 1 else 'pass'}: the ROC curve goes right"
        caption = (
            f"{start}, {event}. That finds {hits:,} of {chart.hits[-1]:,} so far, for {count(alarms, 'false alarm')}."
        )
    yield caption
    rows = ranking.rows[(chart.scores >= threshold) & (chart.scores < chart.thresholds[max(place - 1, 0)])]
    return Story(
        caption,
        rates(chart, hits, alarms),
        [Rings(rows, label="just passed", role="focus")] if place else [],
        [replace(chart, threshold=threshold, traced=place + 1)],
        values=row_scores(ranking),
        question=WhereTo("Which point will the falling threshold reach next?", rows) if len(rows) == 1 else None,
    )


def rates(chart: Tradeoff, hits: int, alarms: int) -> list[str]:
    def line(name: str, part: str, other: str, value: int, rest: int) -> str:
        result = f"= {tex(value / (value + rest))}" if value + rest else r"\text{: undefined}"
        return rf"\text{{{name}}} = \text{{{part}/({part}+{other})}} = {value}/{value + rest} {result}"

    return [
        line("recall", "TP", "FN", hits, chart.hits[-1] - hits),
        line("FP rate", "FP", "TN", alarms, chart.alarms[-1] - alarms),
        line("precision", "TP", "FP", hits, alarms),
    ]


@told_later
def tell_area(ranking: Ranking, auc: float, threshold: float) -> Telling:
    chart = ranking.chart
    pairs = int(chart.hits[-1]) * int(chart.alarms[-1])
    halves = round(2 * auc * pairs)
    auc, _ = apart(halves / (2 * pairs), 1)
    caption = (
        f"The area under the ROC curve is {num(auc)}: in {percent(auc)} of the {count(pairs, 'pair')} "
        "of a positive and a negative, the positive scores higher. Ties count half."
    )
    yield caption
    won = f"{halves / 2:.1f}".removesuffix(".0")
    formula = [
        r"\text{AUC} = \text{pairs in order} / \text{all pairs}",
        rf"= {won} / ({chart.hits[-1]} \cdot {chart.alarms[-1]}) = {tex(auc)}",
    ]
    # The pair that comes closest to being out of order, or is furthest out of it.
    low = np.where(ranking.is_positive, chart.scores, np.inf).argmin()
    high = np.where(ranking.is_positive, -np.inf, chart.scores).argmax()
    pair = ranking.rows[[low, high]]
    label = "closest pair" if chart.scores[low] >= chart.scores[high] else "worst pair"
    marks = [
        Segments(pair[:1], pair[1:], label=label, role="focus"),
        Labels(pair, scores_apart(chart.scores, np.array([low, high])), role="focus"),
    ]
    whole = replace(chart, threshold=threshold, traced=len(chart.steps), shaded=True)
    return Story(caption, formula, marks, [whole], values=row_scores(ranking))


@told_later
def tell_choice(ranking: Ranking, threshold: float) -> Telling:
    chart = ranking.chart
    called = chart.scores >= threshold
    missed, false = ranking.rows[~called & ranking.is_positive], ranking.rows[called & ~ranking.is_positive]
    hits = int(chart.hits[-1]) - len(missed)
    outcome = f"finds {hits:,} of {chart.hits[-1]:,}, for {count(len(false), 'false alarm')}"
    caption = (
        f"A threshold of {threshold_text(threshold)} "
        f"{outcome if called.any() else 'calls no row positive, so precision is 0/0: undefined'}. "
        "Drag it, or click a curve, to trade misses for false alarms."
    )
    yield caption
    kinds = Rings(missed, label="missed", role="focus"), Rings(false, label="false alarm", role="alert")
    marks: list[Mark] = [rings for rings in kinds if len(rings.at)]
    return Story(
        caption,
        rates(chart, hits, len(false)),
        marks,
        [replace(chart, threshold=threshold, traced=len(chart.steps))],
        values=row_scores(ranking),
        offer=next_class(ranking.data, ranking.parameters, chart.positive),
    )
