"""The tables that a student would write for a ROC curve, its area, and one threshold's confusion matrix."""

import numpy as np

from playground.core.charts import Table
from playground.core.charts.series import Tradeoff, threshold_text
from playground.experiments.diagnostics.roc.ranking import Ranking
from playground.printing.exact import exact, exact_and_decimal
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.wording import num

LARGEST_DENOMINATOR = 2 * 25 * 25  # of an area, on fifty rows


def ranking_table(ranking: Ranking, order: Array) -> Table:
    data, chart, scores = ranking.data, ranking.chart, apart(*ranking.chart.scores)
    rows = [[data.label(ranking.rows[i]), num(scores[i]), data.classes[chart.groups[i]]] for i in order]
    return Table("Scores", ["row", chart.score_label, "class"], rows)


def sorted_rows(ranking: Ranking) -> list[Table]:
    return [ranking_table(ranking, np.argsort(-ranking.chart.scores, kind="stable"))]


def roc_table(chart: Tradeoff, traced: int | None = None) -> Table:
    """Up to the threshold last `traced`, which is lit."""
    positives, negatives = chart.hits[-1], chart.alarms[-1]
    rows = [
        [
            threshold_text(t),
            *map(str, (tp, fp, negatives - fp, positives - tp)),
            exact(tp / positives),
            exact(fp / negatives),
        ]
        for t, tp, fp in zip(chart.thresholds[:traced], chart.hits, chart.alarms, strict=False)
    ]
    header = ["threshold", "TP", "FP", "TN", "FN", "TPR", "FPR"]
    return Table(f"{chart.names[0]} if {chart.score_label} ≥ threshold", header, rows, [traced - 1] if traced else [])


def area_table(chart: Tradeoff, auc: float) -> Table:
    """A trapezium for each step to the right."""
    tpr, fpr = chart.hits / chart.hits[-1], chart.alarms / chart.alarms[-1]
    rows = []
    for end in np.flatnonzero(np.diff(chart.alarms)) + 1:
        width, height = fpr[end] - fpr[end - 1], (tpr[end - 1] + tpr[end]) / 2
        span = f"{exact(fpr[end - 1])} to {exact(fpr[end])}"
        rows.append([span, exact(width), exact(height), exact(width * height, LARGEST_DENOMINATOR)])
    rows.append(["AUC", "", "", exact_and_decimal(auc, LARGEST_DENOMINATOR)])
    return Table("The area under the curve", ["FPR", "width", "mean TPR", "area"], rows, [len(rows) - 1])


def confusion_tables(chart: Tradeoff, threshold: float, tp: int, fp: int) -> list[Table]:
    fn, tn = chart.hits[-1] - tp, chart.alarms[-1] - fp
    positive, negative = chart.names
    matrix = Table(
        f"The confusion matrix at a threshold of {threshold_text(threshold)}",
        ["", f"predicted {positive}", f"predicted {negative}"],
        [[f"is {positive}", f"TP = {tp}", f"FN = {fn}"], [f"is {negative}", f"FP = {fp}", f"TN = {tn}"]],
    )
    measures = [
        ("accuracy", "(TP + TN) / all", tp + tn, tp + tn + fp + fn),
        ("precision", "TP / (TP + FP)", tp, tp + fp),
        ("recall, TPR", "TP / (TP + FN)", tp, tp + fn),
        ("specificity", "TN / (TN + FP)", tn, tn + fp),
        ("FPR", "FP / (FP + TN)", fp, fp + tn),
        ("F1", "2 TP / (2 TP + FP + FN)", 2 * tp, 2 * tp + fp + fn),
    ]
    rows = [
        [name, rule, f"{part}/{whole}", num(part / whole) if whole else "undefined"]
        for name, rule, part, whole in measures
    ]
    return [matrix, Table("Measures", ["measure", "definition", "fraction", "value"], rows)]
