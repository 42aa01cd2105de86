"""Logistic regression's probabilities, and one step down its cross-entropy."""

from itertools import islice

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import (
    BITS,
    WEIGHTS,
    distinct_points,
    letters,
    two_class_table,
    unscaled_scene,
    with_ones,
)
from playground.textbook.cross_entropy import binary_cross_entropy
from playground.textbook.linear.gradient_descent import DIVISORS, FULL_BATCHES, Differentiated, Predicted, Updated
from playground.textbook.linear.learning_rates import constant
from playground.textbook.linear.logistic_regression import logistic_regression
from playground.wording import num, vector

SIZE, ETA = 2, 0.5
PROBABILITIES, GRADIENT, UPDATE = 0, 2, 3  # the steps


def draw(rng: np.random.Generator) -> Exercise | None:
    points, y = distinct_points(rng, SIZE, -2, 2), rng.permutation([0.0, 1.0])
    X, start = with_ones(points), rng.choice([-1, -0.5, 0.5, 1], 3)
    z = X @ start
    if not z.all() or np.abs(z).max() > 2 or z[0] == z[1]:
        return None
    descent = logistic_regression(X, y[None], start[None], FULL_BATCHES, constant(ETA), divisor=DIVISORS["sum"])
    _, predicted, derived, updated = islice(descent, 4)
    assert isinstance(predicted, Predicted) and isinstance(derived, Differentiated) and isinstance(updated, Updated)
    P, [gradient], [theta] = predicted.errors[0] + y, derived.gradient, updated.theta
    loss, loss_after = (float(binary_cross_entropy((X @ each)[:, None], y[:, None]).sum()) for each in (start, theta))
    if np.abs(gradient).min() < 0.15 or loss_after >= loss:
        return None

    names = letters(SIZE)
    questions = [
        Numbers(
            name="log-odds",
            text="What are the log-odds z of each point?",
            answer=z,
            columns=names,
            hint="z = θ₀ + θ₁ x1 + θ₂ x2.",
            slips={
                "The intercept θ₀ is missing.": z - start[0],
                "Those are the odds. The log-odds are θ·x itself.": np.exp(z),
            },
            step=PROBABILITIES,
        ),
        Numbers(
            name="probabilities",
            text="What is P(y = 1) for each point, to two decimals?",
            answer=P,
            columns=names,
            hint="Put z through the sigmoid. Mind the minus sign in its exponent.",
            slips={
                "Those are P(y = 0). The exponent is −z.": 1 - P,
                "Those are the odds. P = odds / (1 + odds).": np.exp(z),
            },
            step=PROBABILITIES,
        ),
        Numbers(
            name="loss",
            text="What is the loss L, to two decimals?",
            answer=loss,
            tolerance=0.04,
            hint="A point with y = 1 costs −ln P, and one with y = 0 costs −ln (1 − P).",
            slips={
                "That is the mean. This loss is the sum.": loss / SIZE,
                "That uses log₂. This loss uses the natural logarithm.": loss / np.log(2),
                "That uses log₁₀. This loss uses the natural logarithm.": loss / np.log(10),
                "That is the log-likelihood. The loss is minus that.": -loss,
            },
            step=PROBABILITIES,
        ),
        Numbers(
            name="gradient",
            text="What is the gradient of L, to two decimals?",
            answer=gradient,
            columns=[f"∂L/∂{weight}" for weight in WEIGHTS],
            tolerance=0.025,
            hint="Each point adds (P − y) times (1, x1, x2).",
            slips={
                "The signs are the wrong way round: the error is P − y.": -gradient,
                "That is the mean. This loss is the sum.": gradient / SIZE,
                "With cross-entropy the sigmoid's slope cancels.": (P - y) * P * (1 - P) @ X,
            },
            step=GRADIENT,
        ),
        Numbers(
            name="weights",
            text="What is θ after one step of gradient descent on both points, to two decimals?",
            answer=theta,
            columns=WEIGHTS,
            tolerance=0.02,
            hint="θ ← θ − η ∇L.",
            slips={
                "Descent goes against the gradient: subtract it.": start + ETA * gradient,
                "Multiply the gradient by the learning rate.": start - gradient,
            },
            step=UPDATE,
        ),
    ]
    text = (
        "A logistic regression has P(y = 1) = 1 / (1 + exp(−z)), where z = θ·x and x = (1, x1, x2). Its weights are "
        f"θ = (θ₀, θ₁, θ₂) = {vector(start)}. The loss L is the sum over the points of −ln P(true class), with no "
        f"penalty, and the learning rate is η = {num(ETA)}."
    )
    parameters = {"penalty": "none", "reduction": "sum", "eta0": ETA, "max_iter": 1}
    given = {"intercept_init": start[:1], "coef_init": start[1:]}
    return Exercise(
        text, unscaled_scene(two_class_table(points, y, BITS), "logistic-regression", parameters | given), questions
    )


LOGISTIC_REGRESSION = Topic("logistic-regression", "Logistic regression", draw)
