"""One epoch of the kernel perceptron."""

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import SIGNS, distinct_points, letters, two_class_table, unscaled_scene
from playground.textbook.linear.perceptron import Scored
from playground.textbook.svm.kernel_perceptron import Reweighted, kernel_perceptron
from playground.textbook.svm.kernels import linear_kernel, polynomial_kernel

SIZE = 4


def draw(rng: np.random.Generator) -> Exercise | None:
    X, y = distinct_points(rng, SIZE, -2, 2), rng.permutation([-1.0, -1, 1, 1])
    K, dots = polynomial_kernel(X, X, gamma=1, c=1, degree=2), linear_kernel(X, X)
    events = [event for event in kernel_perceptron(K, y, epochs=1) if isinstance(event, Scored | Reweighted)]
    scored = {step: event for step, event in enumerate(events, 1) if isinstance(event, Scored)}
    alpha = [event.alpha for event in events if isinstance(event, Reweighted)][-1]
    _, *turns = scored
    if not all(scored[step].score for step in turns) or alpha[:-1].sum() < 2 or alpha.all() or not X[0].any():
        return None

    names = letters(SIZE)

    def score(step: int) -> Numbers:
        i, answer, _ = scored[step]
        return Numbers(
            name=f"score-{names[i]}",
            text=f"What is the score f of {names[i]} when its turn comes?",
            answer=answer,
            hint="Only the points that have been mistakes so far have a vote, and each votes y K.",
            slips={
                "Multiply each kernel value by that point's y.": alpha[:i] @ K[i, :i],
                "Only the points that were mistakes have α > 0.": y[:i] @ K[i, :i],
            },
            step=step,
            given={"row": names[i]},
        )

    questions = [
        Numbers(
            name="kernel",
            text="What is the kernel of A with each point?",
            answer=K[0],
            columns=[f"K(A, {name})" for name in names],
            hint="Take the dot product, add 1, and then square.",
            slips={
                "Those are the plain dot products. Add 1, and square.": dots[0],
                "Square them.": dots[0] + 1,
                "Add 1 before you square.": dots[0] ** 2,
                "Add 1 before you square, not after.": dots[0] ** 2 + 1,
            },
            step=0,
            given={"row": names[0]},
        ),
        *map(score, turns),
        Numbers(
            name="alpha",
            text="What is each point's α after this epoch?",
            answer=alpha,
            columns=names,
            hint="α counts the mistakes on that point. A score of 0 is a mistake.",
            slips={"Those are α y. An α is never negative.": alpha * y + 0.0},
            step=turns[-1] + 1,
            given_away_at=turns[1],  # each score's step says whether it was a mistake
        ),
    ]
    text = (
        "Train a kernel perceptron for one epoch, taking the points in order, with K(a, b) = (a·b + 1)². Every α "
        "starts at 0. A point x scores f = Σ αᵢ yᵢ K(xᵢ, x), with no bias. It is a mistake if y f ≤ 0, and then its "
        "own α grows by 1 at once."
    )
    parameters = {"kernel": "poly", "gamma": 1, "degree": 2, "max_iter": 1, "shuffle": False, "pocket": False}
    return Exercise(text, unscaled_scene(two_class_table(X, y, SIGNS), "kernel-perceptron", parameters), questions)


KERNEL_PERCEPTRON = Topic("kernel-perceptron", "Kernel perceptron", draw)
