"""Linear regression: predict ŷ = θ·x, with the θ that makes the mean squared error (MSE), plus any penalty, least.

Every point gets a leading 1, so that θ₀ is the intercept, and may get the powers of its inputs too.
There are three ways to the same bottom: solve for one term after another, solve for ever weaker penalties, or descend.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.linear import descent_parameters as shared
from playground.algorithms.linear.descent_parameters import START, is_automatic, reduction_of, trains_intercept
from playground.algorithms.linear.linear_regression.by_descent import by_descent
from playground.algorithms.linear.linear_regression.closed_form import PathLine, TermLine, down_the_path, term_by_term
from playground.algorithms.linear.linear_regression.model import SquaredError
from playground.algorithms.linear.linear_regression.pictures import WHOLE
from playground.algorithms.linear.linear_regression.through_origin import OriginLine, through_origin
from playground.algorithms.linear.polynomial import Basis, middle
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import choice, flag, integer, number
from playground.core.step import Step, Steps
from playground.data.dataset import Column, Dataset
from playground.textbook.linear.gradient_descent import gradient_descent
from playground.textbook.linear.least_squares import least_squares
from playground.textbook.linear.penalties import Penalty
from playground.textbook.linear.ridge_and_lasso import penalty_path

DESCENT = {"solver": ("descent",)}


@dataclass(frozen=True)
class Parameters:
    solver: str = choice("closed-form", "Solver", {"closed-form": "closed form", "descent": "gradient descent"})
    degree: int = integer(1, "d · polynomial degree", 1, 15, clears=START, help="Above 1 the line can bend.")
    penalty: str = choice(
        "none",
        "Penalty",
        {"none": "none", "ridge": "ridge", "lasso": "lasso", "elastic-net": "elastic net"},
        aliases={"l2": "ridge", "l1": "lasso", "elasticnet": "elastic-net"},
        help="Ridge adds a penalty on Σθ², the lasso on Σ|θ|, and the elastic net on both.",
    )
    alpha: float = number(
        1,
        "α · regularisation",
        1e-4,
        1000,
        limits=(1e-12, 1e12),
        log=True,
        when={"penalty": ("ridge", "lasso", "elastic-net")},
        help="The strength of the penalty. "
        "As in scikit-learn, ridge adds the penalty to the SSE, and the others add it to ½ MSE.",
    )
    l1_ratio: float = number(0.5, "L1 ratio", 0, 1, percent=True, when={"penalty": ("elastic-net",)})
    fit_intercept: bool = flag(
        True,
        "Fit an intercept",
        when={"solver": ("closed-form",), "penalty": ("none",)},
        help="If off, the line goes through the origin.",
    )
    reduction: str = choice(
        "mean",
        "Loss",
        {"mean": "MSE", "half-mean": "½ MSE", "sum": "SSE", "half-sum": "½ SSE"},
        when=DESCENT | {"penalty": ("none",)},
        help="The mean or the sum of the squared errors. The ½ cancels the factor of 2 in the gradient.",
    )
    mode: str = shared.descent_mode(DESCENT)
    batch_size: int = shared.points_per_batch(DESCENT)
    shuffle: bool = shared.shuffling(DESCENT)
    eta0: float | None = shared.learning_rate(DESCENT, 0.001, 2, least=1e-15)
    max_iter: int | None = shared.maximum_epochs(DESCENT)
    coef_init: tuple[float, ...] = shared.starting_weights(DESCENT)
    intercept_init: tuple[float, ...] = shared.starting_intercept(DESCENT)
    train_bias: bool = shared.intercept_training(DESCENT)
    keep_defaults: bool = shared.keeping_defaults(DESCENT)


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    penalty = parameters.penalty
    if parameters.solver == "descent":
        return shared.descent_lines(
            parameters, {}, penalty in ("lasso", "elastic-net"), penalty in ("ridge", "elastic-net")
        )
    if penalty == "none":
        return TermLine.texts() if parameters.fit_intercept else OriginLine.texts()
    return PathLine.texts({PathLine.SOLVE: "lower α: θ = (XᵀX + αI)⁻¹ Xᵀy"} if penalty == "ridge" else {})


def penalty_of(parameters: Parameters, size: int, alpha: float) -> Penalty:
    """scikit-learn's ridge minimises SSE + αΣθ², and its lasso MSE/2 + αΣ|θ|. Here all are added to the MSE."""
    return {
        "none": Penalty(),
        "ridge": Penalty(l2=alpha / size),
        "lasso": Penalty(l1=2 * alpha),
        "elastic-net": Penalty(2 * alpha * parameters.l1_ratio, alpha * (1 - parameters.l1_ratio)),
    }[parameters.penalty]


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    plain = parameters.solver == "closed-form" and parameters.penalty == "none"
    if plain and not parameters.fit_intercept:
        return through_origin(SquaredError(Basis.of(data, parameters.degree), Penalty()))
    origin = middle(data.X.mean(axis=0), data.X.std(axis=0)) if plain and parameters.degree > 1 else None
    basis, penalty_at = Basis.of(data, parameters.degree, origin), partial(penalty_of, parameters, len(data.y))
    if parameters.solver == "descent":
        return by_descent(SquaredError(basis, penalty_at(parameters.alpha), reduction_of(parameters)), parameters, rng)
    objective = SquaredError(basis, penalty_at(parameters.alpha))
    return term_by_term(objective) if plain else down_the_path(objective, penalty_at, parameters.alpha)


def needs_scaling(parameters: Parameters) -> bool:
    """Besides descent: in raw units a penalty would crush the low powers and leave the high ones free."""
    return parameters.solver == "descent" or (parameters.penalty != "none" and parameters.degree > 1)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if parameters.solver == "descent" and not trains_intercept(parameters):
        return None
    before, patient = Basis.of(data, parameters.degree).twins(), {"tol": 1e-10, "max_iter": 1_000_000}
    estimators: dict[str, tuple[str, dict[str, Any]]] = {
        "none": ("LinearRegression", {"tol": 1e-14}),
        "ridge": ("Ridge", {"alpha": parameters.alpha, "solver": "svd"}),
        "lasso": ("Lasso", {"alpha": parameters.alpha, **patient}),
        "elastic-net": ("ElasticNet", {"alpha": parameters.alpha, "l1_ratio": parameters.l1_ratio, **patient}),
    }
    name, settings = estimators[parameters.penalty]
    if parameters.solver == "closed-form" and parameters.penalty == "none" and not parameters.fit_intercept:
        settings["fit_intercept"] = False
    elif before and parameters.penalty == "none":  # the same curve, from powers that stay small
        before.insert(0, Twin("sklearn.preprocessing.MinMaxScaler", {"feature_range": (-1, 1)}))
    exact = parameters.solver == "closed-form" or is_automatic(parameters)
    return Twin(f"sklearn.linear_model.{name}", settings, before, exact)


def seedlings() -> Dataset:
    """The feature is in z-scores already, so the weights on the loss surface are those of the line."""
    hours = np.arange(10)
    sunlight = Column("sunlight", "numeric", ((hours - hours.mean()) / hours.std()).round(2))
    growth = Column("growth (cm)", "numeric", np.array([1.6, 0.2, 3.3, 1.9, 3, 5.9, 3.7, 7.1, 5.6, 8.2]))
    return Dataset("Seedlings", (sunlight, growth), (sunlight.name, growth.name), growth.name)


LINEAR_REGRESSION = Algorithm(
    id="linear-regression",
    title="Linear regression",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=narrate,
    code=(least_squares, penalty_path, gradient_descent),
    pseudocode=pseudocode,
    grains=("part", "step"),
    grain_labels={"part": "calculation"},
    opening_grain=WHOLE,
    setup_stops=1,
    metrics={"loss": "loss L"},
    uses_distances=False,
    descends=needs_scaling,
    has_given_start=lambda parameters: parameters.solver == "descent" and shared.has_given_start(parameters),
    given_start_defaults={"shuffle": False},
    twin=twin,
    works=Example(
        seedlings,
        "The points follow a straight trend, so the line with the smallest sum of squared residuals fits them well.",
        {"solver": "descent", "eta0": 0.1, "max_iter": 18, "intercept_init": (3,), "coef_init": (-0.55,)},
    ),
    fails=Example(
        "line-outliers",
        "The data has a few outliers. "
        "Their squared residuals are very large, so they pull the whole line towards them.",
    ),
)
