"""Principal component analysis: describe each point by where it lies along the directions of most variance.

Those directions are the eigenvectors of the covariance matrix, and each eigenvalue is the variance along its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from playground.algorithms.reduction.eigenvectors import degrees_between, power_iteration, unit
from playground.algorithms.reduction.pca_stories import (
    VISIBLE_TURN,
    tell_choice,
    tell_covariance,
    tell_eigenvector,
    tell_guess,
    tell_mean,
    tell_own_axis,
    tell_projection,
    tell_reconstruction,
    tell_turn,
)
from playground.algorithms.reduction.rebuilding import Rebuilder, numbers_to_keep
from playground.algorithms.reduction.spread import Spread
from playground.algorithms.shared.scales import column_scales
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task, Twin
from playground.core.parameters import integer, positions
from playground.core.step import Step, Steps
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array

PSEUDOCODE = (
    "centre the points on their mean μ",
    "find their covariance matrix C",
    "find C's eigenvectors, largest first",
    "project on the first k: z = V(x − μ)",
    "reconstruct: x′ = μ + Vᵀz",
)
STAGE = 1


@dataclass(frozen=True)
class Parameters:
    n_components: int | None = integer(
        None,
        "k · components",
        1,
        10,
        limits=(1, 100),
        off="auto",
        help="How many numbers to keep for each point. Auto keeps one of two columns, and two of more.",
    )
    axis: tuple[tuple[float, ...], ...] = positions(
        "Your axis", help="A spot that an axis from the mean is turned to by hand, to compare with the first component."
    )


@dataclass(frozen=True, eq=False)
class Subspace(Rebuilder):
    """The line, plane or larger flat through the mean, along some directions at right angles."""

    mean: Array  # (d,)
    components: Array  # (k, d), each of length 1
    prefix = "PC"

    def embed(self, X: Array) -> Array:
        return (X - self.mean) @ self.components.T

    def decode(self, Z: Array) -> Array:
        return self.mean + Z @ self.components


def pca(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, k = data.X, numbers_to_keep(data, parameters.n_components)
    if len(parameters.axis) > 1:
        raise InputError(f"Your axis is turned to one spot, not {len(parameters.axis)}.")
    scales = column_scales(data)
    mean = ties.zeroed(X.mean(axis=0), scales)
    centred = X - mean
    C = centred.T @ centred / (len(X) - 1)
    errors = np.outer(scales, np.sqrt(np.diag(C)))  # each column's rounding, times each column's spread
    if (cleaned := ties.zeroed(C, errors + errors.T)).any():  # else the points differ only in their last digits
        C = cleaned
    spread = Spread(data, mean, C, scales)
    yield Step(tell_mean(spread), 1, grain=STAGE)
    yield Step(tell_covariance(spread), 2, grain=STAGE)

    def along(directions: Array) -> tuple[Subspace, dict[str, float]]:
        model = Subspace(mean, np.atleast_2d(directions))
        share = spread.share(model.components)
        return model, {"explained": share, "error": float(model.predict(X).mean()) if share < 1 else 0.0}

    V = np.empty((0, len(C)))
    for _ in range(max(k, 2)):  # a second one even if it is to be dropped, to show what is lost
        guesses = power_iteration(C, V, rng)
        if len(V) < len(C) - 1:  # the last has no choice of direction
            model, metrics = along(np.vstack([V, guesses[0]]))
            yield Step(tell_guess(spread, model), 3, model, metrics)
        for rounds, (before, guess) in enumerate(pairwise(guesses)):
            if degrees_between(before, guess) > VISIBLE_TURN:
                model, metrics = along(np.vstack([V, guess]))
                yield Step(tell_turn(spread, model, before, 2**rounds), 3, model, metrics)
        V = np.vstack([V, guesses[-1]])
        yield Step(tell_eigenvector(spread, V), 3, *along(V), STAGE)

    by_hand = bool(parameters.axis) and bool((parameters.axis[0] - mean).any())
    handle = np.array(parameters.axis[0]) if by_hand else mean + np.sqrt(spread.variance(V[0])) * V[0]
    model, metrics = along(unit(handle - mean) if by_hand else V[0])
    yield Step(tell_own_axis(spread, model, V, handle), 3, model, metrics, STAGE)

    model, metrics = along(V[:k])
    yield Step(tell_choice(spread, model, parameters.n_components), 4, model, metrics, STAGE)
    yield Step(tell_projection(spread, model), 4, model, metrics, STAGE)
    yield Step(tell_reconstruction(spread, model), 5, model, metrics, STAGE)
    return "finished"


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    k = min(numbers_to_keep(data, parameters.n_components), len(data.X))
    return Twin("sklearn.decomposition.PCA", {"n_components": k, "svd_solver": "full"})


PCA = Algorithm(
    id="pca",
    title="PCA",
    task=Task.REDUCE,
    parameters=Parameters,
    steps=pca,
    pseudocode=PSEUDOCODE,
    grains=("step", "stage"),
    metrics={"explained": "variance kept", "error": "mean error"},
    twin=twin,
    works=Example(
        "iris",
        "Columns that rise and fall together, so that a few straight axes hold nearly all the variance.",
        features=("petal_length_cm", "sepal_length_cm"),
    ),
    fails=Example(
        "wine",
        "Columns in different units: the one with the largest numbers becomes PC1, unless scaling is on. "
        "It also misses curves, and ignores the labels.",
        features=ALL,
    ),
)
