"""Principal component analysis: describe each point by where it lies along the directions of most variance."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.reduction.examples import exam_marks
from playground.algorithms.reduction.pca import captions
from playground.algorithms.reduction.pca.spread import Spread
from playground.algorithms.reduction.rebuilding import numbers_to_keep
from playground.algorithms.shared.scales import column_scales
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task, Twin
from playground.core.parameters import integer, positions
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.reduction import pca as textbook
from playground.textbook.reduction.power_iteration import SETTLED, Guessed, Multiplied, power_iteration, unit

STAGE = 1


class Line(Pseudocode):
    CENTRE = "centre the points on their mean μ"
    COVARIANCE = "find their covariance matrix C"
    EIGENVECTORS = "find C's eigenvectors, largest first"
    PROJECT = "project on the first k: z = V(x − μ)"
    RECONSTRUCT = "reconstruct: x′ = μ + Vᵀz"


@dataclass(frozen=True)
class Parameters:
    n_components: int | None = integer(
        None,
        "k · components",
        1,
        10,
        limits=(1, 100),
        off="auto",
        help="How many principal components to keep. Auto is 1 if there are two features, and 2 if there are more.",
    )
    axis: tuple[tuple[float, ...], ...] = positions(
        "Your axis",
        help="Your own axis runs from the mean through this point. Compare it with the first principal component.",
    )
    ddof: int = integer(
        1,
        "Covariance divisor: n −",
        0,
        1,
        help="1 gives the sample covariance, and 0 gives the population covariance.",
    )


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    k = numbers_to_keep(data, parameters.n_components)
    if len(parameters.axis) > 1:
        raise InputError(f"Your axis is turned to one spot, not {len(parameters.axis)}.")
    wanted = max(k, 2)  # a second one even if it is to be dropped, to show what is lost
    columns, scales = data.X.shape[1], column_scales(data)
    found = np.empty((0, columns))

    def starts() -> Iterator[Array]:
        for _ in range(wanted):
            yield signed(rng.normal(size=len(spread.C)), spread.C, found)

    for event in textbook.pca(data.X, k, starts(), scales, parameters.ddof):
        match event:
            case textbook.Centred(mean):
                yield Step(captions.tell_mean(data, mean, scales, parameters.ddof), Line.CENTRE, grain=STAGE)
            case textbook.CovarianceFound(C):
                spread = Spread(data, mean, C, scales, parameters.ddof)
                yield Step(captions.tell_covariance(spread), Line.COVARIANCE, grain=STAGE)
            case Guessed(v) if len(found) < columns - 1:  # the last has no choice of direction
                model, metrics = spread.along(*found, ties.zeroed(v, 1))
                yield Step(captions.tell_guess(spread, model), Line.EIGENVECTORS, model, metrics)
            case Multiplied(v, previous, times) if captions.degrees_between(previous, v) > captions.VISIBLE_TURN:
                model, metrics = spread.along(*found, ties.zeroed(v, 1))
                yield Step(captions.tell_turn(spread, model, previous, times), Line.EIGENVECTORS, model, metrics)
            case textbook.EigenvectorFound(found):
                yield Step(captions.tell_eigenvector(spread, found), Line.EIGENVECTORS, *spread.along(*found), STAGE)
                if len(found) == wanted:
                    yield own_axis(spread, found, parameters)
            case textbook.Kept(V):
                model, metrics = spread.along(*V)
                told = captions.tell_choice(spread, model, parameters.n_components)
                yield Step(told, Line.PROJECT, model, metrics, STAGE)
            case textbook.Projected(Z):
                yield Step(captions.tell_projection(spread, model, Z), Line.PROJECT, model, metrics, STAGE)
            case textbook.Reconstructed(points):
                yield Step(captions.tell_reconstruction(spread, model, points), Line.RECONSTRUCT, model, metrics, STAGE)
    return "finished"


def signed(start: Array, C: Array, found: Array) -> Array:
    """v and −v are the same axis. Start so as to end, like scikit-learn, with the first largest entry positive."""
    *_, last = power_iteration(C, found, start)
    return start * np.sign(last.v[ties.argmax(np.abs(last.v), SETTLED / ties.TOLERANCE)])


def own_axis(spread: Spread, V: Array, parameters: Parameters) -> Step:
    by_hand = bool(parameters.axis) and bool((parameters.axis[0] - spread.mean).any())
    handle = np.array(parameters.axis[0]) if by_hand else spread.mean + np.sqrt(spread.variance(V[0])) * V[0]
    model, metrics = spread.along(unit(handle - spread.mean) if by_hand else V[0])
    return Step(captions.tell_own_axis(spread, model, V, handle), Line.EIGENVECTORS, model, metrics, STAGE)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    k = min(numbers_to_keep(data, parameters.n_components), len(data.X))
    return Twin("sklearn.decomposition.PCA", {"n_components": k, "svd_solver": "full"})


PCA = Algorithm(
    id="pca",
    title="PCA",
    task=Task.REDUCE,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.pca,),
    pseudocode=Line.texts(),
    grains=("step", "stage"),
    grain_labels={"step": "iteration", "stage": "result"},
    metrics={"explained": "variance explained", "error": "reconstruction MSE"},
    twin=twin,
    works=Example(
        exam_marks,
        "The features are strongly correlated, so the first principal component keeps nearly all the variance.",
    ),
    fails=Example(
        "wine",
        "The features are not scaled, so the largest dominates the first component. "
        "PCA also misses curved structure and ignores the labels.",
        features=ALL,
    ),
)
