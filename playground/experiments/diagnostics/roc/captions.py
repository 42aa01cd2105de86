"""What each step of a ROC curve says and shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts import Chart, Table
from playground.core.charts.series import Tradeoff, threshold_text
from playground.core.evidence import has_probabilities
from playground.core.marks import Contour, Crosses, Labels, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.data.identifiers import name_words
from playground.errors import Offer
from playground.experiments.diagnostics.roc.model import Thresholded
from playground.experiments.diagnostics.roc.ranking import Ranking
from playground.experiments.diagnostics.roc.working import (
    area_table,
    confusion_tables,
    ranking_table,
    roc_table,
    sorted_rows,
)
from playground.metrics.classification import score_scale
from playground.printing.figures import numbers_apart
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.wording import count, num, percent, tex

SCORE_WORDS = {"score", "scores", "probability", "prob", "p", "confidence"}
Working = Callable[[], Sequence[Table]]


def both_curves(chart: Tradeoff) -> list[Chart]:
    return [chart, replace(chart, title="Precision-recall", precision_recall=True)]


def picture(
    ranking: Ranking, chart: Tradeoff, caption: str, formula: list[str], working: Working, *marks: Mark
) -> Story:
    """Only the judged rows are crossed out, so that the crosses are the chart's false positives and negatives."""
    if chart.threshold is not None:
        wrong = ranking.rows[(chart.scores >= chart.threshold) != ranking.is_positive]
        marks = (Crosses(wrong, label="misclassified"), *marks)
    values = np.full(len(ranking.data.X), np.nan)
    values[ranking.rows] = chart.scores
    story = Story(caption, formula, marks, both_curves(chart), values={chart.score_label: values}, working=working)
    return replace(story, omits=["mistakes", "figures"])


def whole_curve(chart: Tradeoff, threshold: float, auc: float) -> Tradeoff:
    return replace(chart, threshold=threshold, traced=len(chart.steps), area=f"AUC = {num(auc)}")


@told_later
def tell_task(ranking: Ranking, learner: str, trained: Array) -> Telling:
    judged, positives = ranking.rows, ranking.chart.hits[-1]
    caption = f"The positive class is {ranking.name}. {learner} trains on {count(len(trained), 'point')}"
    if judged is not trained:
        caption += f". Can it rank the {positives:,} positives above the rest of the {len(judged):,} test points?"
    else:
        caption += f" and is judged on the same ones, {positives:,} of them positive. That flatters it."
    yield caption
    offer = fairer_test(ranking.data) if judged is trained else ranking.other_class
    return Story(caption, charts=both_curves(ranking.chart), offer=offer)


def fairer_test(data: Data) -> tuple[str, Offer]:
    """To judge a feature that sounds like a classifier's output, or else to hold out rows."""
    for feature in data.features:
        if feature.kind == "numeric" and SCORE_WORDS & {*name_words(feature.name)}:
            offer = Offer("Use it as it is", {"parameters": {"scores": feature.name}})
            return f"Is {feature.name} a classifier's score?", offer
    reason = "The test rows lack positives or negatives." if np.any(data.held_out) else "No rows are held out."
    return reason, Offer("Hold out half", {"test_share": 0.5})


@told_later
def tell_given(ranking: Ranking) -> Telling:
    data, chart = ranking.data, ranking.chart
    caption = (
        f"The positive class is {ranking.name}. Nothing is trained: do the given scores rank its "
        f"{count(chart.hits[-1], 'row')} above the other {chart.alarms[-1]:,}?"
    )
    if unscored := len(data.X) - len(ranking.rows):
        caption += f" {count(unscored, 'row has', 'rows have')} no score."
    yield caption
    story = picture(ranking, chart, caption, [], lambda: [ranking_table(ranking, np.arange(len(chart.scores)))])
    return replace(story, offer=ranking.other_class)


@told_later
def tell_ranked(ranking: Ranking) -> Telling:
    scores = ranking.chart.scores
    lowest, highest = scores_apart(scores, np.array([scores.argmin(), scores.argmax()]))
    caption = (
        f"Sort the rows by score, from {highest} down to {lowest}. Each different score is a threshold to try, "
        "so rows that tie pass together."
    )
    yield caption
    rings = Rings(ranking.rows[scores == scores.max()], label="highest score", role="focus")
    return picture(ranking, ranking.chart, caption, [], partial(sorted_rows, ranking), rings)


@told_later
def tell_scores(ranking: Ranking) -> Telling:
    scoring, scores = ranking.scoring, ranking.chart.scores
    assert scoring
    lowest, highest = scores_apart(scores, np.array([scores.argmin(), scores.argmax()]))
    span = f"here {lowest} for all" if lowest == highest else f"here from {lowest} to {highest}"
    meaning = "a probability of being" if has_probabilities(scoring.model) else "a score for being"
    caption = (
        f"The model gives each point {meaning} {ranking.name}, {span}. A threshold will turn that into a prediction."
    )
    yield caption
    shown = np.unique(np.argsort(scores)[np.linspace(0, len(scores) - 1, 5).astype(int)])
    levels = tuple(np.linspace(scores.min(), scores.max(), 7)[1:-1].tolist())
    contour = Contour(Thresholded(scoring, 0), scoring.positive, levels, label=f"equal {scoring.label}")
    labels = Labels(ranking.rows[shown], list(map(num, scores[shown])))
    story = picture(ranking, ranking.chart, caption, [], partial(sorted_rows, ranking), contour, labels)
    return replace(story, offer=ranking.other_class)


def scores_apart(scores: Array, pair: Array) -> list[str]:
    return numbers_apart(*scores[pair], scale=score_scale(scores)[pair].min())


@told_later
def tell_threshold(ranking: Ranking, place: int, tp: int, fp: int) -> Telling:
    chart, threshold = ranking.chart, ranking.chart.thresholds[place]
    found, false = int(tp - chart.hits[max(place - 1, 0)]), int(fp - chart.alarms[max(place - 1, 0)])
    start = f"At {threshold_text(threshold)}"
    if not place:
        caption = (
            f"{start} the threshold is above every {chart.score_label}, so no point is predicted {ranking.name}. "
            "The ROC curve starts at (0, 0), and precision is undefined."
        )
    else:
        if found and false:
            event = f"{count(found, 'positive')} and {count(false, 'negative')} pass together: the ROC curve slants"
        elif found:
            event = f"{count(found, 'more positive')} {'passes' if found == 1 else 'pass'}: the ROC curve goes up"
        else:
            event = f"{count(false, 'more negative')} {'passes' if false == 1 else 'pass'}: the ROC curve goes right"
        caption = f"{start}, {event}. So far: {count(tp, 'true positive')} and {count(fp, 'false positive')}."
    yield caption
    rows = ranking.rows[(chart.scores >= threshold) & (chart.scores < chart.thresholds[max(place - 1, 0)])]
    marks = [Rings(rows, label="now predicted positive", role="focus")] if place else []
    so_far = replace(chart, threshold=threshold, traced=place + 1)
    story = picture(ranking, so_far, caption, rates(chart, tp, fp), lambda: [roc_table(chart, place + 1)], *marks)
    if len(rows) != 1:
        return story
    return replace(story, question=WhereTo("Which point will the falling threshold reach next?", rows))


def rates(chart: Tradeoff, tp: int, fp: int) -> list[str]:
    def line(name: str, part: str, other: str, value: int, rest: int) -> str:
        result = f"= {tex(value / (value + rest))}" if value + rest else r"\text{: undefined}"
        return rf"\text{{{name}}} = \text{{{part}/({part}+{other})}} = {value}/{value + rest} {result}"

    return [
        line("TPR", "TP", "FN", tp, chart.hits[-1] - tp),
        line("FPR", "FP", "TN", fp, chart.alarms[-1] - fp),
        line("precision", "TP", "FP", tp, fp),
    ]


@told_later
def tell_area(ranking: Ranking, auc: float) -> Telling:
    chart = ranking.chart
    pairs = int(chart.hits[-1]) * int(chart.alarms[-1])
    halves = round(2 * auc * pairs)
    auc, _ = apart(halves / (2 * pairs), 1)
    caption = (
        f"The area under the ROC curve, AUC, is {num(auc)}: in {percent(auc)} of the {count(pairs, 'pair')} "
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
    link = Segments(pair[:1], pair[1:], label=label, role="focus")
    labels = Labels(pair, scores_apart(chart.scores, np.array([low, high])), role="focus")
    curve = whole_curve(chart, ranking.usual, auc)
    return picture(ranking, curve, caption, formula, lambda: [area_table(chart, auc), roc_table(chart)], link, labels)


@told_later
def tell_choice(ranking: Ranking, auc: float, threshold: float, tp: int, fp: int) -> Telling:
    chart = ranking.chart
    outcome = f"finds {tp:,} of {count(chart.hits[-1], 'positive')}, with {count(fp, 'false positive')}"
    caption = (
        f"A threshold of {threshold_text(threshold)} "
        f"{outcome if tp + fp else 'predicts no positive, so precision is 0/0: undefined'}. "
        "Drag it to trade false negatives for false positives."
    )
    yield caption
    curve = whole_curve(chart, threshold, apart(auc, 1)[0])
    story = picture(ranking, curve, caption, rates(chart, tp, fp), partial(confusion_tables, chart, threshold, tp, fp))
    return replace(story, offer=ranking.other_class)
