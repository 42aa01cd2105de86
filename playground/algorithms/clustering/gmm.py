"""A Gaussian mixture, fitted by expectation-maximisation (EM).

It is k-means with doubt and with shape. The E-step shares each point among the Gaussians, and the M-step fits each
Gaussian to its shares. Neither can lower the likelihood. The formulas of both are in `mixtures.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count as counter

import numpy as np

from playground.algorithms.clustering import mixtures, sharing
from playground.algorithms.clustering.centres import check_enough
from playground.algorithms.clustering.gmm_stories import (
    tell_collapse,
    tell_end,
    tell_fit,
    tell_shares,
    tell_start,
    tell_waiting,
)
from playground.algorithms.clustering.mixtures import Mixture, expectation, maximisation
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.models import Grid
from playground.core.parameters import choice, integer, number, positions
from playground.core.soft import SoftPartition
from playground.core.step import Step, Steps, Story
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import random_points
from playground.wording import num

PSEUDOCODE = (
    "start with k equal Gaussians",
    "E: share each point among the Gaussians",
    "M: fit each Gaussian to its shares",
    "repeat until the likelihood levels off",
)
ITERATION = 1


@dataclass(frozen=True)
class Parameters:
    n_components: int = integer(3, "k · Gaussians", 1, 10, limits=(1, 30))
    covariance_type: str = choice("full", "Shape", mixtures.SHAPES, help="The ellipses that a Gaussian may have.")
    init_params: str = choice(
        "trials",
        "Start",
        {
            "trials": "best of a few",
            "k-means++": "k-means++",
            "random_from_data": "random points",
            "kmeans": "k-means",
            "manual": "placed by hand",
        },
        help="Where the means start. You can also drag them on the canvas.",
        clears=("means_init",),
    )
    means_init: tuple[tuple[float, ...], ...] = positions("Means", when={"init_params": ("manual",)})
    reg_covar: float | None = number(
        None,
        "Variance floor",
        1e-6,
        1,
        limits=(0, 1e18),
        log=True,
        off="auto",
        help="Added to every variance, so that no Gaussian shrinks to nothing. Auto is a millionth of the data's.",
    )
    tol: float = number(
        1e-5, "Least gain", 1e-8, 0.1, limits=(0, 10), log=True, help="In the mean log-likelihood, per iteration."
    )
    max_iter: int = integer(200, "Most iterations", 1, 300, limits=(1, 1000), log=True)

    def floor(self, X: Array) -> float:
        return mixtures.usual_floor(X) if self.reg_covar is None else self.reg_covar


@dataclass(frozen=True, eq=False)
class Likeliest(SoftPartition):
    """Every spot belongs most to the Gaussian that is likeliest to have made it."""

    mixture: Mixture

    def scores(self, X: Array) -> Array:
        return self.mixture.log_joint(X)

    def predict(self, X: Array) -> Array:
        return self.mixture.likeliest(X)

    def grid_scores(self, grid: Grid) -> Array:
        return self.mixture.grid_log_joint(grid)

    def probabilities(self, X: Array) -> Array:
        return expectation(X, self.mixture)[0]

    def explain(self, x: Array) -> Story:
        shares, best = self.probabilities(x[None])[0], self.predict(x[None])[0]
        distance = ties.zeroed(np.sqrt(self.mixture.squared_distances(x[None])[0, best]), self.mixture.scale)
        return Story(
            f"This spot is {sharing.split(shares)}. It is {num(distance)}σ from mean {best + 1}.",
            marks=[sharing.spokes(x, self.mixture.means, shares)],
        )


def gmm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, shape, floor = data.X, parameters.covariance_type, parameters.floor(data.X)
    check_enough(len(X), parameters.n_components, "n_components")
    means = starting_means(X, parameters, floor, rng)
    if len(means) < parameters.n_components:
        yield Step(tell_waiting(data, parameters, means), 1)
        return "waiting for means"
    mixture = mixtures.starting_at(means, X, shape, floor)
    if mixture.singular:
        raise InputError("The points have no spread in some direction, so no Gaussian fits. Raise the variance floor.")
    yield Step(tell_start(data, parameters, mixture), 1)

    earlier, model = None, Likeliest(mixture)
    shares, likelihood = expectation(X, mixture)
    for iteration in counter(1):
        row = sharing.most_changed(earlier, shares)
        yield Step(tell_shares(data, mixture, row, shares[row].copy()), 2, model, {"log_likelihood": likelihood})

        fitted = maximisation(X, shares, mixture, shape, floor)
        if fitted.singular:
            yield Step(tell_collapse(data, parameters, mixture, fitted), 3, model, {"log_likelihood": likelihood})
            return "collapsed"
        earlier, before = shares, likelihood
        shares, likelihood = expectation(X, fitted)  # for the next iteration, and to see what this one gained
        model, metrics = Likeliest(fitted), {"log_likelihood": likelihood}
        gain = ties.zeroed(likelihood - before, 1 + abs(likelihood))
        yield Step(tell_fit(data, parameters, mixture, fitted, gain), 3, model, metrics, ITERATION)

        mixture, converged = fitted, abs(gain) < parameters.tol
        if converged or iteration == parameters.max_iter:
            break
    yield Step(tell_end(data, parameters, mixture, iteration, converged), 4, model, metrics, ITERATION)
    return "converged" if converged else "out of iterations"


def starting_means(X: Array, parameters: Parameters, floor: float, rng: np.random.Generator) -> Array:
    k = parameters.n_components
    match parameters.init_params:
        case "manual":
            return np.array(parameters.means_init[:k]).reshape(-1, X.shape[1])
        case "trials":
            return mixtures.promising_means(X, k, parameters.covariance_type, floor, rng)
        case "kmeans":
            return mixtures.kmeans_centroids(X, k, rng)
        case "k-means++":
            return X[mixtures.far_apart(X, k, rng)]
    return random_points(X, k, rng)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    first = next((step.model.mixture for step in steps if isinstance(step.model, Likeliest)), None)
    if first is None or steps[-1].line != len(PSEUDOCODE):
        return None
    precisions = first.whiteners @ first.whiteners.transpose(0, 2, 1)
    layouts = {"full": precisions, "diag": precisions.diagonal(axis1=1, axis2=2), "spherical": precisions[:, 0, 0]}
    settings = {
        "n_components": parameters.n_components,
        "covariance_type": parameters.covariance_type,
        "reg_covar": parameters.floor(data.X),
        "tol": 0,  # scikit-learn notices a small gain one iteration later, so it is told how many to make
        "max_iter": sum(step.line == 3 for step in steps),
        "weights_init": first.weights.tolist(),
        "means_init": first.means.tolist(),
        "precisions_init": layouts[parameters.covariance_type].tolist(),
    }
    return Twin("sklearn.mixture.GaussianMixture", settings)


GMM = Algorithm(
    id="gmm",
    title="Gaussian mixture",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=gmm,
    pseudocode=PSEUDOCODE,
    grains=("half-step", "iteration"),
    setup_stops=1,
    metrics={"log_likelihood": "mean log-likelihood"},
    uses_distances=False,
    twin=twin,
    works=Example("stretched", "Oval clusters of any size and slant, even where they overlap."),
    fails=Example(
        "moons",
        "Curved clusters, which no ellipse fits. A bad start can trap it, and a Gaussian can collapse onto a point.",
        {"n_components": 2},
    ),
)
