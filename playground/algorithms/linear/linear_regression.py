"""Linear regression: predict ŷ = θ·x, with the θ that makes the mean squared error (MSE), plus any penalty, least.

Every point gets a leading 1, so that θ₀ is the intercept, and may get the powers of its inputs too.
There are three ways to the same bottom: solve for one term after another, solve for ever weaker penalties, or descend.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from playground.algorithms.linear import linear_stories as stories
from playground.algorithms.linear.descent import Penalty, Plan, descend
from playground.algorithms.linear.descent_stories import START, Atlas, start_line, starting_intercept, starting_weights
from playground.algorithms.linear.least_squares import Shrinker, SquaredError, WeightedSum, additions, mean_of
from playground.algorithms.linear.polynomial import Basis, middle
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import choice, integer, number
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array

WHOLE = 1
DESCENT = {"solver": ("descent",)}


@dataclass(frozen=True)
class Parameters:
    solver: str = choice("closed-form", "Solve by", {"closed-form": "closed form", "descent": "gradient descent"})
    degree: int = integer(1, "Polynomial degree", 1, 15, clears=START, help="Above 1 the line can bend.")
    penalty: str = choice(
        "none",
        "Penalty",
        {"none": "none", "ridge": "ridge", "lasso": "lasso", "elastic-net": "elastic net"},
        aliases={"l2": "ridge", "l1": "lasso", "elasticnet": "elastic-net"},
        help="Ridge charges for Σθ², lasso for Σ|θ|, and the elastic net for both.",
    )
    alpha: float = number(
        1,
        "α · penalty strength",
        1e-4,
        1000,
        limits=(1e-12, 1e12),
        log=True,
        when={"penalty": ("ridge", "lasso", "elastic-net")},
        help="As in scikit-learn: ridge weighs it against the summed squared error, the others against half the mean.",
    )
    l1_ratio: float = number(0.5, "Share of lasso", 0, 1, percent=True, when={"penalty": ("elastic-net",)})
    eta0: float | None = number(
        None,
        "η · learning rate",
        0.001,
        2,
        limits=(1e-15, 1e6),
        log=True,
        off="auto",
        when=DESCENT,
        help="Auto fits each step's length to the curve of the loss.",
    )
    max_iter: int | None = integer(None, "Most epochs", 1, 1000, limits=(1, 20_000), log=True, off="auto", when=DESCENT)
    coef_init: tuple[float, ...] = starting_weights(DESCENT)
    intercept_init: tuple[float, ...] = starting_intercept(DESCENT)


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    penalty = parameters.penalty
    if parameters.solver == "descent":
        return (
            start_line(parameters),
            "find each point's miss, θ·x − y",
            "∇L = mean of 2 (θ·x − y) x" + (" + penalty" if penalty in ("ridge", "elastic-net") else ""),
            "θ ← θ − η ∇L" + (", then pull towards 0" if penalty in ("lasso", "elastic-net") else ""),
            "repeat until the gradient is 0",
        )
    if penalty == "none":
        return (
            "predict the mean; r is what it misses",
            "q = what is new in the next term",
            "add q, times Σqr / Σq²",
            "repeat until every term is in",
        )
    solve = "θ = (XᵀX + αI)⁻¹ Xᵀy" if penalty == "ridge" else "solve for θ; weak weights stay 0"
    return "a huge α leaves only the mean", f"lower α: {solve}", "repeat down to the chosen α"


def penalty_of(parameters: Parameters, alpha: float, size: int) -> Penalty:
    """scikit-learn's ridge minimises SSE + αΣθ², and its lasso MSE/2 + αΣ|θ|. Here all are added to the MSE."""
    return {
        "none": Penalty(),
        "ridge": Penalty(l2=alpha / size),
        "lasso": Penalty(l1=2 * alpha),
        "elastic-net": Penalty(2 * alpha * parameters.l1_ratio, alpha * (1 - parameters.l1_ratio)),
    }[parameters.penalty]


def linear_regression(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    plain = parameters.solver == "closed-form" and parameters.penalty == "none"
    origin = middle(data.X.mean(axis=0), data.X.std(axis=0)) if plain and parameters.degree > 1 else None
    basis = Basis.of(data, parameters.degree, origin)
    objective = SquaredError(basis.expand(data.X), data.y[None], penalty_of(parameters, parameters.alpha, len(data.y)))
    if parameters.solver == "descent":
        return by_descent(Atlas(objective, basis), parameters)
    atlas = Atlas(objective, basis, switches={"solver": "descent"})
    return term_by_term(atlas) if plain else down_the_path(atlas, parameters)


def term_by_term(atlas: Atlas) -> Steps:
    trail: tuple[Array, ...] = ()
    skipped = 0
    for addition in additions(atlas.objective.X, atlas.objective.Y[0]):
        if trail:
            yield Step(stories.tell_new_part(atlas, trail, addition), 2, WeightedSum(trail[-1], atlas.basis))
        trail, model = (*trail, addition.theta), WeightedSum(addition.theta, atlas.basis)
        if addition.index == 0:
            yield Step(stories.tell_mean(atlas, trail), 1, model, grain=WHOLE)
        elif addition.size:
            yield Step(stories.tell_addition(atlas, trail, addition), 3, model, grain=WHOLE)
        else:
            skipped += 1
    yield Step(stories.tell_solved(atlas, trail, skipped), 4, model, grain=WHOLE)
    return "not unique" if skipped else "solved"


def down_the_path(atlas: Atlas, parameters: Parameters) -> Steps:
    X, y = atlas.objective.X, atlas.objective.Y[0]
    shrinker, theta = Shrinker(X, y), np.append(mean_of(y), np.zeros(X.shape[1] - 1))
    alphas = strengths(shrinker, penalty_of(parameters, 1, len(y)), parameters.alpha)
    path = stories.Path(atlas, alphas, (theta,))
    yield Step(stories.tell_flat(path), 1, WeightedSum(theta, atlas.basis), grain=WHOLE)
    for alpha in alphas[1:].tolist():
        penalty = penalty_of(parameters, alpha, len(y))
        theta = shrinker.solve(penalty, theta)
        path, model = stories.Path(atlas, alphas, (*path.trail, theta)), WeightedSum(theta, atlas.basis)
        yield Step(stories.tell_relaxed(path, penalty), 2, model, grain=WHOLE)
    yield Step(stories.tell_chosen(path), 3, model, grain=WHOLE)
    return "solved"


def strengths(shrinker: Shrinker, per_alpha: Penalty, chosen: float) -> Array:
    """Round values of α, falling evenly from one that leaves the weights at about 0 to the chosen one."""
    pinned = np.abs(shrinker.pulls(0 * shrinker.means)).max() / per_alpha.l1 if per_alpha.l1 else math.inf
    crushed = 100 * shrinker.spreads.max() ** 2 / per_alpha.l2 if per_alpha.l2 else math.inf
    top = min(max(1.1 * min(pinned, crushed), 2 * chosen), 1e100)
    stops = np.geomspace(top, chosen, int(np.clip(6 * math.log10(top / chosen), 3, 40)))
    return np.array([*(float(f"{alpha:.2g}") for alpha in stops[:-1]), chosen])


def by_descent(atlas: Atlas, parameters: Parameters) -> Steps:
    objective = atlas.objective
    given = objective.given_start(parameters.intercept_init, parameters.coef_init)
    plan = Plan(parameters.eta0, parameters.max_iter, start=given)
    start = plan.first(objective)
    model, metrics = WeightedSum(start[0], atlas.basis), {"loss": objective.measure(start)[0]}
    yield Step(stories.tell_start(atlas, start), 1, model, metrics, WHOLE)
    for stride in descend(objective, plan):
        yield Step(stories.tell_misses(atlas, stride), 2, model, metrics)
        yield Step(stories.tell_gradient(atlas, stride), 3, model, metrics)
        assert stride.loss is not None
        model, metrics = WeightedSum(stride.after[0], atlas.basis), {"loss": stride.loss}
        yield Step(stories.tell_update(atlas, stride), 4, model, metrics, WHOLE)
    yield Step(stories.tell_end(atlas, stride), 5, model, metrics, WHOLE)
    return stride.outcome


def needs_scaling(parameters: Parameters) -> bool:
    """Besides descent: in raw units a penalty would crush the low powers and leave the high ones free."""
    return parameters.solver == "descent" or (parameters.penalty != "none" and parameters.degree > 1)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    before, patient = Basis.of(data, parameters.degree).twins(), {"tol": 1e-10, "max_iter": 1_000_000}
    estimators: dict[str, tuple[str, dict[str, Any]]] = {
        "none": ("LinearRegression", {"tol": 1e-14}),
        "ridge": ("Ridge", {"alpha": parameters.alpha, "solver": "svd"}),
        "lasso": ("Lasso", {"alpha": parameters.alpha, **patient}),
        "elastic-net": ("ElasticNet", {"alpha": parameters.alpha, "l1_ratio": parameters.l1_ratio, **patient}),
    }
    name, settings = estimators[parameters.penalty]
    if before and parameters.penalty == "none":  # the same curve, from powers that stay small
        before.insert(0, Twin("sklearn.preprocessing.MinMaxScaler", {"feature_range": (-1, 1)}))
    by_hand = parameters.eta0 or parameters.max_iter or parameters.coef_init or parameters.intercept_init
    exact = parameters.solver == "closed-form" or not by_hand
    return Twin(f"sklearn.linear_model.{name}", settings, before, exact)


LINEAR_REGRESSION = Algorithm(
    id="linear-regression",
    title="Linear regression",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=linear_regression,
    pseudocode=pseudocode,
    grains=("part", "step"),
    setup_stops=1,
    metrics={"loss": "loss L"},
    uses_distances=False,
    descends=needs_scaling,
    twin=twin,
    works=Example("line", "Where the trend is straight and the noise is even, two numbers say all there is to say."),
    fails=Example("line-outliers", "Squaring makes a large miss count hugely, so a few outliers tilt the whole line."),
)
