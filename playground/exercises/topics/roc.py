"""A classifier's given scores: their ROC curve, and the confusion matrix at one threshold."""

from typing import Any

import numpy as np

from playground.data.column import Column
from playground.engine.scene import Scene
from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import class_column, named_table, unscaled_scene
from playground.metrics.classification import class_scores
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.roc import area_under_roc, count_positives
from playground.wording import num

CLASSES = ("−", "+")
SORTED, FIRST_THRESHOLD = 1, 2  # the steps; that threshold is above every score
CUT = 0.5


def scored_rows(rng: np.random.Generator, size: int, positives: int) -> tuple[Array, Array]:
    """Which rows are positive, and different scores that tend to be higher for those."""
    positive = rng.permutation(size) < positives
    levels = np.sort(rng.choice(np.setdiff1d(np.arange(1, 20), [10]), size, replace=False)) / 20
    return positive, levels[np.argsort(np.argsort(positive + rng.normal(size=size)))]


def scene_of(positive: Array, scores: Array, **parameters: Any) -> Scene:
    table = named_table([Column("score", "numeric", scores), class_column(positive, classes=CLASSES)], "class", "row")
    return unscaled_scene(table, "roc", {"scores": "score", "positive_class": "+", **parameters})


def step_at(scores: Array, threshold: float) -> int:
    return FIRST_THRESHOLD + len(np.unique(scores[scores >= threshold]))


def draw_curve(rng: np.random.Generator) -> Exercise | None:
    positives, negatives = (int(each) for each in rng.choice([(4, 4), (4, 5), (5, 4), (3, 5), (5, 3)]))
    positive, scores = scored_rows(rng, positives + negatives, positives)
    if rng.random() < 0.5:  # a tie between the classes
        scores[positive.argmax()] = scores[positive.argmin()]
    levels, auc = np.unique(scores)[::-1], area_under_roc(positive, scores)
    high, low = levels[rng.integers(1, 4)], levels[rng.integers(4, len(levels) - 1)]
    if not 0.55 < auc < 0.95:
        return None

    def counts(threshold: float) -> Array:
        return np.array(count_positives(positive, scores, threshold))

    strictly = "A score that equals the threshold counts as positive too."
    area_slips = {"That is the area above the curve.": 1 - auc}
    if tied := len(scores) - len(levels):
        half = tied / (2 * positives * negatives)
        area_slips["A tie counts half, not in full: there the curve slants."] = auc + half
        area_slips["A tie counts half, not nothing: there the curve slants."] = auc - half
    questions = [
        Numbers(
            name="counts",
            text=f"At a threshold of {num(high)}, how many true positives and false positives are there?",
            answer=counts(high),
            columns=("TP", "FP"),
            hint="Take the rows whose score reaches the threshold, and count each class among them.",
            slips={strictly: counts(np.nextafter(high, 1))},
            step=step_at(scores, high),
            given={"threshold": float(high)},
        ),
        Numbers(
            name="rates",
            text=f"At a threshold of {num(low)}, what are the true positive rate and the false positive rate?",
            answer=counts(low) / [positives, negatives],
            columns=("TPR", "FPR"),
            hint="Divide TP by the number of positive rows, and FP by the number of negative rows.",
            slips={
                strictly: counts(np.nextafter(low, 1)) / [positives, negatives],
                "Those divide by all the rows. Divide each by the size of its own class.": counts(low) / len(scores),
            },
            step=step_at(scores, low),
            given={"threshold": float(low)},
        ),
        Numbers(
            name="auc",
            text="What is the area under the ROC curve? Give three decimals.",
            answer=auc,
            hint="Of all the pairs of a positive and a negative, find the share in which the positive scores higher.",
            slips=area_slips,
            step=step_at(scores, 0) + 1,
        ),
    ]
    text = (
        "A classifier gave these rows their scores. It predicts + (positive) when the score is at least the threshold. "
        "The ROC curve has a point for each different score, and straight lines between them."
    )
    return Exercise(text, scene_of(positive, scores), questions, key_steps=[SORTED, step_at(scores, 0)])


def draw_matrix(rng: np.random.Generator) -> Exercise | None:
    size, positives = int(rng.integers(10, 13)), int(rng.integers(4, 8))
    positive, scores = scored_rows(rng, size, positives)
    tp, fp = count_positives(positive, scores, CUT)
    fn, tn = positives - tp, size - positives - fp
    if not (tp and fp and fn and tn) or tp + tn <= fp + fn:
        return None

    found = class_scores(np.array([[tn, fp], [fn, tp]]))
    precision, recall, f1 = (float(found[name][1]) for name in ("precision", "recall", "f1"))
    accuracy, shown, last = (tp + tn) / size, step_at(scores, CUT), step_at(scores, 0) + 2
    questions = [
        Numbers(
            name="matrix",
            text="Fill in the confusion matrix.",
            answer=[[tp, fn], [fp, tn]],
            rows=("is positive", "is negative"),
            columns=("predicted positive", "predicted negative"),
            hint="Write down each row's prediction first. Then count the four combinations of class and prediction.",
            slips={"The false positives and the false negatives have changed places.": [[tp, fp], [fn, tn]]},
            step=shown,
        ),
        Numbers(
            name="precision_recall",
            text="What are the precision and the recall of the positive class? Give two decimals.",
            answer=[precision, recall],
            columns=("precision", "recall"),
            hint="Both divide TP: precision by the rows predicted positive, and recall by the rows that are positive.",
            slips={
                "Those are the other way round: precision divides by the rows predicted positive.": [recall, precision]
            },
            step=shown,
        ),
        Numbers(
            name="accuracy",
            text="What is the accuracy? Give two decimals.",
            answer=accuracy,
            hint="It is the share of all the rows that are predicted rightly, of either class.",
            slips={"That is the error rate.": 1 - accuracy, "The true negatives are right too.": tp / size},
            step=last,
        ),
        Numbers(
            name="f1",
            text="What is the F1 score of the positive class? Give three decimals.",
            answer=f1,
            hint="It is the harmonic mean of precision P and recall R: 2 P R / (P + R).",
            slips={
                "That is the plain mean of precision and recall. F1 is their harmonic mean.": (precision + recall) / 2,
                "That leaves out the factor of 2.": f1 / 2,
            },
            step=last,
        ),
    ]
    text = f"A classifier gave these rows their scores. It predicts + (positive) when the score is at least {CUT}."
    return Exercise(text, scene_of(positive, scores, threshold=CUT), questions, key_steps=[SORTED])


ROC = Topic("roc", "ROC curve and AUC", draw_curve, slips_must_show=True)
CONFUSION_MATRIX = Topic("confusion-matrix", "Confusion matrix", draw_matrix, slips_must_show=True)
