"""One step of batch gradient descent on a line."""

from itertools import islice

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import WEIGHTS, letters, regression_table, unscaled_scene, with_ones
from playground.textbook.linear.gradient_descent import (
    DIVISORS,
    Differentiated,
    Predicted,
    Updated,
    gradient_descent,
    mean_squared_error,
)
from playground.textbook.linear.learning_rates import constant
from playground.wording import num, vector

SIZE = 4
ERRORS, GRADIENT, UPDATE = 0, 2, 3  # the steps
# The books' losses, each with a learning rate that suits it.
LOSSES = {
    "mean": ("(1/n) Σ (ŷ − y)²", 0.1),
    "half-mean": ("(1/(2n)) Σ (ŷ − y)²", 0.2),
    "half-sum": ("½ Σ (ŷ − y)²", 0.05),
}


def draw(rng: np.random.Generator) -> Exercise | None:
    x = np.sort(rng.choice(np.arange(-2.0, 5), SIZE, replace=False))
    y = rng.choice([-1, 1, 2]) * x + rng.integers(1, 5, SIZE)
    X, start = with_ones(x), rng.choice([-1.0, 1, 2], 2)
    reduction = str(rng.choice(list(LOSSES)))
    (rule, eta), divisor = LOSSES[reduction], DIVISORS[reduction]
    _, predicted, derived, updated = islice(gradient_descent(X, y, start, constant(eta), divisor=divisor), 4)
    assert isinstance(predicted, Predicted) and isinstance(derived, Differentiated) and isinstance(updated, Updated)
    errors, gradient = predicted.errors, derived.gradient
    before, after = (mean_squared_error(X, y, theta) for theta in (start, updated.theta))
    if np.abs(gradient).min() < 1 or np.abs(errors).max() > 6 or after >= before:
        return None

    sse = float(errors @ errors)
    loss, twice = sse / divisor(SIZE), 2 / divisor(SIZE)
    questions = [
        Numbers(
            name="errors",
            text="What is each point's error ŷ − y at the start?",
            answer=errors,
            columns=letters(SIZE),
            hint="Predict ŷ = θ₀ + θ₁ x, and subtract y.",
            slips={
                "Those are y − ŷ. Subtract the other way round.": 0 - errors,
                "The intercept θ₀ is missing from the predictions.": errors - start[0],
            },
            step=ERRORS,
        ),
        Numbers(
            name="loss",
            text="What is the loss L at the start, to two decimals?",
            answer=loss,
            hint="Square the errors, add them up, and apply the factor in front of the sum.",
            slips={
                "That is the plain sum of squares. Apply the factor in front of it.": sse,
                "That is twice the loss. Check the factor in front of the sum.": 2 * loss,
                "That is half the loss. Check the factor in front of the sum.": loss / 2,
            },
            step=ERRORS,
        ),
        Numbers(
            name="gradient",
            text="What is the gradient of L at the start?",
            answer=gradient,
            columns=("∂L/∂θ₀", "∂L/∂θ₁"),
            hint="The derivative of (ŷ − y)² is 2 (ŷ − y) for θ₀, and 2 (ŷ − y) x for θ₁. Keep L's own factor.",
            slips={
                "The signs are the wrong way round: the error is ŷ − y.": -gradient,
                "Differentiating the square brings down a 2.": gradient / 2,
                "Those are the plain sums. Apply the factor in front of them.": gradient / twice,
                "That is twice the gradient. Check the factor in front of the sum.": 2 * gradient,
            },
            step=GRADIENT,
        ),
        Numbers(
            name="weights",
            text="What is θ after one step, to two decimals?",
            answer=updated.theta,
            columns=WEIGHTS[:2],
            hint="θ ← θ − η ∇L, for both weights at once.",
            slips={
                "Descent goes against the gradient: subtract it.": start + eta * gradient,
                "Multiply the gradient by the learning rate.": start - gradient,
            },
            step=UPDATE,
        ),
    ]
    text = (
        f"Fit ŷ = θ₀ + θ₁ x by batch gradient descent on the loss L = {rule}, over all n = {SIZE} points. "
        f"Start at (θ₀, θ₁) = {vector(start)}, with the learning rate η = {num(eta)}."
    )
    parameters = {"solver": "descent", "reduction": reduction, "eta0": eta, "max_iter": 1}
    given = {"intercept_init": start[:1], "coef_init": start[1:]}
    return Exercise(text, unscaled_scene(regression_table(x, y), "linear-regression", parameters | given), questions)


GRADIENT_DESCENT = Topic("gradient-descent", "Gradient descent", draw)
