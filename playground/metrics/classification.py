"""Scores of predicted classes."""

import numpy as np

from playground.textbook.arrays import Array
from playground.textbook.diagnostics.roc import all_thresholds, area_under_roc

CLASS_SCORES = {"precision": "precision", "recall": "recall", "f1": "F1"}
AVERAGES = ("macro", "micro", "weighted")


def confusion(truth: Array, predicted: Array, classes: int) -> Array:
    """Counts with the true class down and the predicted class across."""
    return np.bincount(truth.astype(int) * classes + predicted.astype(int), minlength=classes**2).reshape(classes, -1)


def ratio(part: Array | float, whole: Array | float) -> Array:
    """NaN where the whole is 0."""
    return np.divide(part, np.where(np.equal(whole, 0), np.nan, whole))


def class_scores(counts: Array) -> dict[str, Array]:
    """Each of CLASS_SCORES for each class of a confusion matrix. NaN where it would be 0/0."""
    right, said, true = counts.diagonal(), counts.sum(axis=0), counts.sum(axis=1)
    return {"precision": ratio(right, said), "recall": ratio(right, true), "f1": ratio(2 * right, said + true)}


def averaged_scores(counts: Array) -> dict[str, dict[str, float]]:
    """By score, then by each of AVERAGES.

    As in scikit-learn, an undefined score counts as 0, and a class that is neither present nor predicted is left out.
    """
    true, met = counts.sum(axis=1), counts.any(axis=0) | counts.any(axis=1)
    # Pooled over the classes, each mistake is one false positive and one false negative: all three are the accuracy.
    micro = float(counts.trace() / counts.sum())
    filled = {name: np.nan_to_num(values) for name, values in class_scores(counts).items()}
    return {
        name: {"macro": float(values[met].mean()), "micro": micro, "weighted": float(values @ true / true.sum())}
        for name, values in filled.items()
    }


def averaged_aucs(aucs: Array, counts: Array) -> dict[str, float]:
    """The macro and the weighted mean of the classes' AUCs, over those that have one."""
    known = ~np.isnan(aucs)
    if not known.any():
        return {}
    weighted = np.average(aucs[known], weights=counts.sum(axis=1)[known])
    return {"macro": float(aucs[known].mean()), "weighted": float(weighted)}


def probability_scale(probabilities: Array | float) -> Array:
    """For `ties`. Close to 0 or 1, even a tiny difference is a real one."""
    return np.minimum(probabilities, 20 * (1 - np.asarray(probabilities))).clip(0)


def score_scale(scores: Array) -> Array:
    """For `ties`, of each probability or other score."""
    if ((scores >= 0) & (scores <= 1)).all():
        return probability_scale(scores)
    return np.abs(scores) + np.sort(np.abs(scores))[(len(scores) - 1) // 4]  # a score near 0 is what larger terms left


def sweep(positive: Array, scores: Array) -> tuple[Array, Array, Array]:
    """Thresholds from infinity down through every distinct score, with the true and the false positives at each.

    `positive` is a mask. A row is called positive if its score is at least the threshold.
    """
    return all_thresholds(positive, scores, score_scale(scores))


def roc_curve(positive: Array, scores: Array) -> tuple[Array, Array, Array]:
    """False positive rates, true positive rates and their thresholds. A rate is NaN without rows of its kind."""
    thresholds, hits, alarms = sweep(positive, scores)
    return ratio(alarms, alarms[-1]), ratio(hits, hits[-1]), thresholds


def roc_auc(positive: Array, scores: Array) -> float:
    """The chance that a positive outscores a negative, a tie counting half. NaN unless there are both."""
    if positive.all() or not positive.any():
        return np.nan
    return area_under_roc(positive, scores, score_scale(scores))


def average_precision(positive: Array, scores: Array) -> float:
    """The mean of the precisions at which the positives are found. NaN if there are none."""
    _, hits, alarms = sweep(positive, scores)
    return float(ratio(np.diff(hits) @ (hits[1:] / (hits + alarms)[1:]), hits[-1]))
