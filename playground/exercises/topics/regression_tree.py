"""The first split of a regression tree."""

import numpy as np

from playground.exercises.exercise import Choice, Exercise, Numbers, Topic
from playground.exercises.tables import regression_table, unscaled_scene
from playground.textbook.trees.regression_tree import spreads, value_splits, variance
from playground.textbook.trees.splits import Rules
from playground.wording import num

SIZE = 5
START, SCORE, SPLIT = 0, 1, 2  # the steps
CLEAR_LEAD = 0.3


def draw(rng: np.random.Generator) -> Exercise | None:
    x, y = np.sort(rng.choice(9, SIZE, replace=False)) + 1.0, rng.integers(1, 13, SIZE).astype(float)
    if y.sum() % SIZE:
        return None
    rules = Rules(variance)
    [splits] = value_splits(x[:, None], y, np.arange(SIZE), [0], rules)
    before, after, _ = spreads(splits, y, rules)
    best = int(after.argmin())
    if np.diff(np.sort(after))[0] < CLEAR_LEAD or best in (0, SIZE - 2):
        return None

    options, sums = [f"x ≤ {num(gap.mean())}" for gap in splits.values], splits.sums[best]
    means = y.mean() + sums[:, 1] / sums[:, 0]
    reduction = before - float(after[best])
    unweighted = before - variance(sums).mean()
    questions = [
        Numbers(
            name="variance",
            text="What is the variance of y over all the rows?",
            answer=before,
            hint="Subtract the mean from each y, square the differences, and take their mean.",
            slips={
                "That divides by n − 1. This exercise divides by n.": before * SIZE / (SIZE - 1),
                "That is the sum of the squares. Divide it by the number of rows.": before * SIZE,
                "That is the standard deviation. The variance is its square.": before**0.5,
            },
            step=START,
        ),
        Choice(
            name="split",
            text="Which split does the tree choose?",
            answer=options[best],
            options=options,
            hint="For each split, add up the squared differences from each side's own mean. The least sum wins.",
            slips={"That split leaves the most variance. The tree takes the least.": options[after.argmax()]},
            step=SCORE,
        ),
        Numbers(
            name="reduction",
            text="By how much does that split reduce the variance? Give two decimals.",
            answer=reduction,
            hint="Weight each side's variance by its share of the rows, and subtract the sum from the root's.",
            slips={
                "That is the variance that is left. Subtract it from the root's.": after[best],
                "Weight each side by its share of the rows, instead of taking a plain mean.": unweighted,
                "That is the fall in the sum of squares. Divide it by the number of rows.": reduction * SIZE,
            },
            tolerance=0.02,
            step=SCORE,
        ),
        Numbers(
            name="predictions",
            text="What does each of the two leaves predict? Give two decimals.",
            answer=means,
            columns=("lower x", "higher x"),
            hint="A leaf predicts the mean y of its rows.",
            slips={"Those are the sums. Divide each by its number of rows.": means * sums[:, 0]},
            step=SPLIT,
            given_away_at=SCORE,
        ),
    ]
    text = (
        "Choose the one split of a regression tree that predicts y from x, by variance reduction. "
        "A threshold lies halfway between two neighbouring values of x. A variance divides by n, not n − 1."
    )
    table = regression_table(x, y)
    return Exercise(text, unscaled_scene(table, "regression-tree", {"max_depth": 1}), questions)


REGRESSION_TREE = Topic("regression-tree", "Regression tree", draw, slips_must_show=True)
