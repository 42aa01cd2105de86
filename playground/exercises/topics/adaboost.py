"""A round of AdaBoost with stumps, and the error of the next."""

from typing import NamedTuple

import numpy as np

from playground.data.column import Column
from playground.exercises.exercise import Exercise, Numbers, Selection, Topic
from playground.exercises.tables import class_column, letters, named, named_table, unscaled_scene
from playground.textbook.arrays import Array
from playground.textbook.ensembles.adaboost import (
    Joined,
    Trained,
    Weighted,
    adaboost,
    half_alpha,
    raise_wrong_lower_right,
)
from playground.textbook.trees.decision_tree import classification_error
from playground.textbook.trees.splits import by_threshold

TRAIN, JOIN, REWEIGHT, SECOND_TRAIN = 1, 2, 3, 4  # the steps
STUMP = {"id": "decision-tree", "criterion": "error", "max_depth": 1}
CLEAR_LEAD = 0.03


class Stump(NamedTuple):
    threshold: float
    classes: Array  # below and above it
    lead: float  # in weighted error, over the next best

    def predict(self, X: Array) -> Array:
        return self.classes[(X[:, 0] > self.threshold).astype(int)]

    @property
    def is_clear(self) -> bool:
        return self.lead >= CLEAR_LEAD and self.classes[0] != self.classes[1]


def best_stump(x: Array, y: Array, weights: Array) -> Stump:
    [splits] = by_threshold(x[None], np.eye(2)[y] * weights[:, None], [0], 1)
    errors = (splits.sums.sum(axis=2) * classification_error(splits.sums)).sum(axis=1)
    best, second = np.argsort(errors)[:2]
    return Stump(splits.values[best].mean(), splits.sums[best].argmax(axis=1), errors[second] - errors[best])


def draw(rng: np.random.Generator) -> Exercise | None:
    size = int(rng.integers(6, 11))
    x = np.sort(rng.choice(15, size, replace=False)) + 1.0
    changes = rng.choice(size - 1, rng.integers(2, 4), replace=False)
    y = (np.searchsorted(np.sort(changes), np.arange(size)) + rng.integers(2)) % 2
    events = adaboost(
        x[:, None], y, 2, lambda weights: best_stump(x, y, weights), 2, 1, half_alpha, raise_wrong_lower_right
    )
    _, first, joined, weighted, second, *_ = events
    assert isinstance(first, Trained) and isinstance(joined, Joined)
    assert isinstance(weighted, Weighted) and isinstance(second, Trained)
    if not (first.learner.is_clear and second.learner.is_clear):
        return None

    names, wrong, alpha = letters(size), np.isin(np.arange(size), first.mistakes), joined.alpha
    one_of_each = [wrong.argmax(), wrong.argmin()]
    unnormalised = raise_wrong_lower_right(wrong, alpha) / size
    questions = [
        Selection(
            name="mistakes",
            text="Which points does the first stump get wrong?",
            answer=named(wrong),
            options=names,
            hint="The weights are equal, so find the threshold that leaves the fewest points on the wrong side.",
            slips={"Those are the points that it gets right.": named(~wrong)},
            step=TRAIN,
        ),
        Numbers(
            name="error",
            text="What is its weighted error ε? Give three decimals.",
            answer=first.error,
            hint="Add up the weights of the points that it gets wrong.",
            slips={"That is the number of mistakes. Add up their weights.": len(first.mistakes)},
            step=TRAIN,
        ),
        Numbers(
            name="alpha",
            text="What is its weight α in the vote? Give three decimals.",
            answer=alpha,
            hint="Divide 1 − ε by ε, take the natural logarithm, and halve it.",
            slips={
                "That leaves out the ½.": 2 * alpha,
                "That uses base 2. Use the natural logarithm.": alpha / np.log(2),
                "That uses base 10. Use the natural logarithm.": alpha / np.log(10),
            },
            tolerance=0.03,
            step=JOIN,
        ),
        Numbers(
            name="weights",
            text="What is the new weight of a point that it got wrong, and of one it got right? Give three decimals.",
            answer=weighted.weights[one_of_each],
            columns=("wrong", "right"),
            hint="Multiply each weight by its factor. Then divide by the sum Z over all the points.",
            slips={"Those are not normalised yet. Divide each by their sum Z.": unnormalised[one_of_each]},
            tolerance=0.015,
            step=REWEIGHT,
        ),
        Numbers(
            name="second_error",
            text="What is the weighted error of the second stump? Give three decimals.",
            answer=second.error,
            hint="Try each threshold again, now adding up the new weights of the points on the wrong side.",
            slips={"That counts the points equally. Use their new weights.": len(second.mistakes) / size},
            tolerance=0.02,
            step=SECOND_TRAIN,
        ),
    ]
    text = (
        "Run AdaBoost on these points, from equal weights that add up to 1. Each weak learner is the stump with the "
        "least weighted error ε: a threshold on x, with one class on each side. Its weight is α = ½ ln((1 − ε)/ε). "
        "Multiply a point's weight by exp(α) if it is wrong and by exp(−α) if it is right, and then normalise."
    )
    table = named_table([Column("x", "numeric", x), class_column(y)], "class")
    parameters = {"estimator": [STUMP], "n_estimators": 2, "halve_alpha": True}
    return Exercise(text, unscaled_scene(table, "adaboost", parameters), questions)


ADABOOST = Topic("adaboost", "AdaBoost", draw, slips_must_show=True)
