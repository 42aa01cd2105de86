"""One epoch of the perceptron."""

from itertools import takewhile

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import (
    SIGNS,
    WEIGHTS,
    distinct_points,
    letters,
    two_class_table,
    unscaled_scene,
    with_ones,
)
from playground.textbook.arrays import Array
from playground.textbook.linear.perceptron import EpochEnded, Scored, Updated, perceptron
from playground.wording import vector

SIZE = 3


def draw(rng: np.random.Generator) -> Exercise | None:
    points, y = distinct_points(rng, SIZE, -3, 3), rng.choice([-1.0, 1], SIZE)
    X, start = with_ones(points), rng.choice([-2.0, -1, 1, 2], 3)
    events = list(takewhile(lambda event: not isinstance(event, EpochEnded), perceptron(X, y, start)))
    scored = {step: event for step, event in enumerate(events, 1) if isinstance(event, Scored)}
    thetas = [start, *(event.theta for event in events if isinstance(event, Updated))]
    first, *_, last = scored.values()
    if not (first.mistake and last.mistake and np.ptp(y) and all(event.score for event in scored.values())):
        return None

    names = letters(SIZE)

    def score(step: int) -> Numbers:
        i, answer, _ = scored[step]
        theta = thetas[sum(event.mistake for event in scored.values() if event.i < i)]
        return Numbers(
            name=f"score-{names[i]}",
            text=f"What is the score θ·x of {names[i]} when its turn comes?",
            answer=answer,
            hint="Multiply each of the latest weights by its input, and add up. The bias's input is 1.",
            slips={
                "The bias θ₀ is missing.": answer - theta[0],
                "That uses the first θ. Score each point with the latest.": X[i] @ start,
                "That is y (θ·x). Give θ·x itself.": y[i] * answer,
            },
            step=step,
            given={"row": names[i]},
        )

    def weights(name: str, text: str, before: Array, after: Array, step: int) -> Numbers:
        return Numbers(
            name=name,
            text=text,
            answer=after,
            columns=WEIGHTS,
            hint="After a mistake, add (1, x1, x2) to θ if y is +1, and subtract it if y is −1.",
            slips={
                "The bias θ₀ is updated too: its input is 1.": [before[0], *after[1:]],
                "The last update went the wrong way. Add y x.": 2 * before - after,
                "An update is missing. Check the sign of y (θ·x).": before,
            },
            step=step,
        )

    first_score, *later_scores = map(score, scored)
    questions = [
        first_score,
        weights("first-weights", f"What is θ after {names[0]}'s turn?", thetas[0], thetas[1], step=2),
        *later_scores,
        weights("weights", "What is θ at the end of the epoch?", thetas[-2], thetas[-1], step=len(events)),
    ]
    text = (
        f"Train a perceptron for one epoch, taking the points in order. It starts at θ = (θ₀, θ₁, θ₂) = "
        f"{vector(start)}, where θ₀ is the bias and x = (1, x1, x2). A point is a mistake if y (θ·x) ≤ 0, and then "
        "θ ← θ + η y x at once, with η = 1."
    )
    parameters = {"weights": start, "max_iter": 1}
    return Exercise(text, unscaled_scene(two_class_table(points, y, SIGNS), "perceptron", parameters), questions)


PERCEPTRON = Topic("perceptron", "Perceptron", draw)
