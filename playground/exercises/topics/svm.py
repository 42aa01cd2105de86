"""The maximum-margin line of a few points."""

from itertools import islice

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Selection, Topic
from playground.exercises.tables import SIGNS, distinct_points, letters, named, two_class_table, unscaled_scene
from playground.textbook.svm.kernels import linear_kernel
from playground.textbook.svm.smo import Optimised, smo

SIZE, SIDE = 6, 8
MOST_PAIRS = 5
LUCKY_STARTS = 0.5  # kept of those that SMO solves at once, in which the first positive point is a support vector
GAPS = np.array([[2, 0], [0, 2], [1, 1], [2, 2], [1, 2], [2, 1], [1, 3], [3, 1]])  # whose w is a short decimal
FIRST_LINE = 2  # the step; any line from the first on may be the best
CLEAR = 1.5  # the least y f(x) of the other points, so that a sketch shows them to be off the margin


def draw(rng: np.random.Generator) -> Exercise | None:
    gap = rng.choice(GAPS) * rng.choice([-1, 1], 2)
    negative = rng.integers(3, SIDE - 2, 2)
    others = distinct_points(rng, 20, 0, SIDE)
    sides = 2 * (others - negative - gap / 2) @ gap / (gap @ gap)
    below, above = (others[sign * sides >= CLEAR][: SIZE // 2 - 1] for sign in (-1, 1))
    if len(below) + len(above) < SIZE - 2:
        return None
    order = rng.permutation(SIZE)
    X, y = np.vstack([negative, below, negative + gap, above])[order], np.repeat([-1.0, 1], SIZE // 2)[order]
    mean = X.mean(axis=0)  # from which the entry measures, so that it takes the same steps
    events = list(islice(smo(linear_kernel(X - mean, X - mean), y, np.inf), 2 * MOST_PAIRS + 1))
    if not isinstance(last := events[-1], Optimised):
        return None
    alpha_y, w = last.alpha_y, (last.alpha_y @ X).round(9) + 0.0
    if np.count_nonzero(alpha_y) != 2 or not np.allclose(w, 2 * gap / (gap @ gap), 0, 1e-9):  # it stopped just short
        return None
    if len(events) == 2 and rng.random() > LUCKY_STARTS:
        return None

    names, end = letters(SIZE), len(events) + 1  # after SMO's steps: the optimum, as it is worked by hand
    b, alpha = round(float(last.b - w @ mean), 9) + 0.0, round(float(alpha_y.max()), 9)
    length = float(np.linalg.norm(w))
    questions = [
        Selection(
            name="support",
            text="Which points are the support vectors?",
            answer=named(alpha_y != 0),
            options=names,
            hint="Sketch the points. Look for the two of opposite classes that are nearest to each other.",
            slips={"Those are the points with α = 0.": named(alpha_y == 0)},
            step=end,
        ),
        Numbers(
            name="weights",
            text="What are w and b?",
            answer=[*w, b],
            columns=("w₁", "w₂", "b"),
            hint="w points from the negative support vector to the positive one. Scale it so that f is ±1 there.",
            slips={
                "The signs are the wrong way round: f is positive where y = +1.": [*(0 - w), -b],
                "The sign of b is wrong: f(x) = w·x + b.": [*w, -b],
                "That is the right line, but scale it so that f is ±1 at the support vectors.": np.r_[w, b] / alpha,
            },
            step=end,
            given_away_at=FIRST_LINE,
        ),
        Numbers(
            name="alpha",
            text="What is the largest α?",
            answer=alpha,
            hint="w = Σ α y x, over the support vectors.",
            slips={"That is the sum of the α. Give the largest.": 2 * alpha},
            step=end,
            given_away_at=FIRST_LINE,
        ),
        Numbers(
            name="margin",
            text="How wide is the margin, from f = −1 to f = +1? Give two decimals.",
            answer=2 / length,
            tolerance=0.02,
            hint="The width is 2 / ‖w‖.",
            slips={
                "That is from the boundary to one side only. Give the whole width.": 1 / length,
                "Divide by ‖w‖, not by ‖w‖².": 2 / length**2,
            },
            step=end,
            given_away_at=FIRST_LINE,
        ),
    ]
    text = (
        "Find the linear support vector machine f(x) = w·x + b for these points, with a hard margin: "
        "the least ‖w‖ for which y f(x) ≥ 1 at every point. In its dual form, w = Σ α y x."
    )
    parameters = {"kernel": "linear", "margin": "hard"}
    return Exercise(text, unscaled_scene(two_class_table(X, y, SIGNS), "svm", parameters), questions, key_steps=[0])


SVM = Topic("svm", "Support vector machine", draw)
