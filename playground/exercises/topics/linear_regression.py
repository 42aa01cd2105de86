"""The least-squares line."""

import numpy as np

from playground.exercises.exercise import Exercise, Numbers, Topic
from playground.exercises.tables import WEIGHTS, regression_table, unscaled_scene, with_ones
from playground.textbook.linear.gradient_descent import mean_squared_error
from playground.textbook.linear.least_squares import Added, Orthogonalised, least_squares

SIZE = 5
MEANS, SUMS, LINE = range(3)  # the steps


def draw(rng: np.random.Generator) -> Exercise | None:
    x = np.sort(rng.choice(10, SIZE, replace=False)).astype(float)
    y = np.round(6 + rng.choice([-1, 1]) * (x - x.mean()) + rng.integers(-2, 3, SIZE))
    y[-1] -= (y.sum() + 2) % SIZE - 2  # which makes the mean whole
    if x.sum() % SIZE or y.min() < 0:
        return None
    X = with_ones(x)
    *_, sums, line = least_squares(X, y)
    assert isinstance(sums, Orthogonalised) and isinstance(line, Added)
    theta, sse = line.theta.round(9), round(SIZE * mean_squared_error(X, y, line.theta), 9)
    if theta[1] != theta[1].round(2) or abs(theta[1]) in (0, 1) or not sse:
        return None

    (intercept, slope), qr, qq = theta.tolist(), round(float(sums.qr), 9), round(sums.qq, 9)
    x_mean, y_mean = float(x.mean()), float(y.mean())
    questions = [
        Numbers(
            name="means",
            text="What are the means of x and y?",
            answer=[x_mean, y_mean],
            columns=("mean of x", "mean of y"),
            hint=f"Add up each column, and divide by {SIZE}.",
            slips={"Those are the sums. Divide by the number of points.": [SIZE * x_mean, SIZE * y_mean]},
            step=MEANS,
        ),
        Numbers(
            name="sums",
            text="What are Sxy = Σ (x − x̄)(y − ȳ) and Sxx = Σ (x − x̄)²?",
            answer=[qr, qq],
            columns=("Sxy", "Sxx"),
            hint="Write each point's two deviations from the means, with their signs. Then multiply, and add up.",
            slips={
                "Subtract the means first.": [x @ y, x @ x],
                "These are sums, so do not divide by n.": [qr / SIZE, qq / SIZE],
                "These are sums, so do not divide by n − 1.": [qr / (SIZE - 1), qq / (SIZE - 1)],
            },
            step=SUMS,
        ),
        Numbers(
            name="weights",
            text="What are the intercept θ₀ and the slope θ₁?",
            answer=[intercept, slope],
            columns=WEIGHTS[:2],
            hint="The slope is Sxy / Sxx, and the line goes through the point of the two means.",
            slips={
                "The intercept comes first, and then the slope.": [slope, intercept],
                "The slope is Sxy / Sxx, not Sxx / Sxy.": [y_mean - x_mean / slope, 1 / slope],
                "Subtract: θ₀ = ȳ − θ₁ x̄.": [y_mean + slope * x_mean, slope],
            },
            step=LINE,
        ),
        Numbers(
            name="sse",
            text="What is the sum of the squared residuals, to two decimals?",
            answer=sse,
            tolerance=0.03,
            hint="For each point, square y − (θ₀ + θ₁ x). Then add up.",
            slips={
                "That is their mean. Give their sum.": sse / SIZE,
                "Square each residual before you add.": np.abs(y - X @ theta).sum(),
            },
            step=LINE,
        ),
    ]
    text = "Fit the line ŷ = θ₀ + θ₁ x to these points by least squares."
    return Exercise(text, unscaled_scene(regression_table(x, y), "linear-regression", {}), questions)


LINEAR_REGRESSION = Topic("linear-regression", "Least squares", draw)
