"""Anomalies by density: fit a Gaussian, or a mixture of them, and a point is strange where the density is low.

With one Gaussian the score is the Mahalanobis distance d, for which p(x) = p(μ) exp(−d²/2). A mixture's score
turns its density into a distance by the same formula, so that the two can be compared.
"""

from collections.abc import Generator
from dataclasses import asdict, dataclass, replace

import numpy as np

from playground.algorithms.anomalies import ranking
from playground.algorithms.anomalies.anomaly_labels import known_normal
from playground.algorithms.anomalies.gaussian_anomaly_stories import (
    ellipses,
    label_of,
    measuring,
    tell_covariance,
    tell_distance,
    tell_iteration,
    tell_mean,
    tell_start,
)
from playground.algorithms.clustering import mixtures
from playground.algorithms.clustering.mixtures import Mixture
from playground.algorithms.shared.scales import column_scales, equalised
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.marks import Mark
from playground.core.parameters import choice, integer
from playground.core.step import Step, Steps, Story
from playground.errors import InputError, Offer
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import num

STAGE = 1
WAVES = 12
LEAST_GAIN, MOST_ITERATIONS = 1e-4, 200


@dataclass(frozen=True)
class Parameters:
    n_components: int = integer(1, "Gaussians", 1, 8, limits=(1, 30))
    fit_on: str = choice(
        "all",
        "Fit on",
        {"all": "all points", "normal": "known normal ones"},
        help="Anomalies among the points that it is fitted on stretch the Gaussian towards themselves.",
    )
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    if parameters.n_components == 1:
        return "find the mean μ", "find the covariance Σ", "score = Mahalanobis distance from μ", *ranking.PSEUDOCODE
    return "start with k equal Gaussians", "fit them by EM", "score = how low the density is", *ranking.PSEUDOCODE


def score(mixture: Mixture, X: Array) -> Array:
    if len(mixture.means) == 1:
        return np.asarray(ties.zeroed(np.sqrt(mixture.squared_distances(X)[:, 0]), mixture.scale))
    return np.sqrt(2 * ties.zeroed(mixture.log_top - mixture.log_density(X), 1 + abs(mixture.log_top)).clip(0))


def gaussian_anomaly(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    used = rows_to_fit(data, parameters)
    X, k = data.X[used], parameters.n_components
    floor = mixtures.usual_floor(X)  # keeps Σ invertible when the points lie in a line
    if k == 1:
        mean = ties.zeroed(X.mean(axis=0), column_scales(data))
        yield Step(tell_mean(data, used, mean), 1, grain=STAGE)
        mixture = Mixture(np.ones(1), mean[None], mixtures.shaped(mixtures.covariance_of(X), "full", floor)[None])
        yield Step(tell_covariance(data, used, mixture), 2, grain=STAGE)
    else:
        mixture = yield from fit_mixture(data, used, k, floor, rng)

    scores = score(mixture, data.X)
    scales = (mixture.scale + ties.magnitude(column_scales(data) / mixture.spreads)) * (1 + scores)
    scores = equalised(scores, scales)
    # Outwards in waves, which get smaller as the points get stranger.
    order, left = np.argsort(scores, kind="stable"), np.geomspace(len(scores), 1, WAVES + 1)[1:].round().astype(int)
    for scored in np.unique(len(scores) + 1 - left):
        told = tell_distance(data, mixture, scores, order[:scored])
        yield Step(told, 3, None, {"score": scores[order[scored - 1]]}, STAGE)
    model = DensityScorer(scores, mixture)
    return (
        yield from ranking.rank_and_flag(data, model, scales, parameters.contamination, parameters.threshold, line=4)
    )


def rows_to_fit(data: Data, parameters: Parameters) -> Array:
    """A mask."""
    used = known_normal(data) if parameters.fit_on == "normal" else np.ones(len(data.X), bool)
    if not used.any():
        raise InputError(
            "No point is known to be normal. Mark an anomaly with the Anomaly tool, or name a class 'normal'.",
            Offer("Fit on all points", {"parameters": asdict(replace(parameters, fit_on="all"))}),
        )
    if used.sum() < 2 * parameters.n_components:
        raise InputError(
            f"Each Gaussian needs at least 2 points to fit, which makes {2 * parameters.n_components}, "
            f"but it has only {used.sum()}. Add some."
        )
    return used


def fit_mixture(
    data: Data, used: Array, k: int, floor: float, rng: np.random.Generator
) -> Generator[Step, None, Mixture]:
    X = data.X[used]
    mixture = mixtures.starting_at(mixtures.promising_means(X, k, "full", floor, rng), X, "full", floor)
    yield Step(tell_start(data, used, mixture), 1, grain=STAGE)
    shares, likelihood = mixtures.expectation(X, mixture)
    for iteration in range(1, MOST_ITERATIONS + 1):
        mixture, before = mixtures.maximisation(X, shares, mixture, "full", floor), likelihood
        shares, likelihood = mixtures.expectation(X, mixture)
        done = abs(likelihood - before) < LEAST_GAIN or iteration == MOST_ITERATIONS
        yield Step(tell_iteration(data, used, mixture, floor, iteration, likelihood, done), 2, grain=STAGE * done)
        if done:
            break
    return mixture


@dataclass(frozen=True, eq=False)
class DensityScorer(ranking.Detector):
    mixture: Mixture

    @property
    def label(self) -> str:
        return label_of(self.mixture)

    def predict(self, X: Array) -> Array:
        return score(self.mixture, X)

    def explain(self, x: Array) -> Story:
        mixture, nearest = self.mixture, self.mixture.likeliest(x[None])[0]
        distance, density = (
            ties.zeroed(mixture.squared_distances(x[None])[0, nearest] ** 0.5, mixture.scale),
            np.exp(mixture.log_density(x[None])[0]),
        )
        caption = (
            f"This spot is {num(distance)} standard deviations from mean {nearest + 1}. The density here is "
            f"{num(density) if density else 'almost 0'}, and the score {num(self.predict(x[None])[0])}."
        )
        return Story(caption, marks=measuring(mixture, x)[0])

    def marks(self) -> list[Mark]:
        return [ellipses(self.mixture)]


GAUSSIAN_ANOMALY = Algorithm(
    id="gaussian-anomaly",
    title="Gaussian density",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=gaussian_anomaly,
    pseudocode=pseudocode,
    grains=("iteration", "stage", "phase"),
    metrics={"score": "score", **ranking.METRICS},
    uses_distances=False,
    works=Example("global-anomalies", "One oval cloud, at any slant and in any units, or as many as it has Gaussians."),
    fails=Example(
        "collective-anomalies",
        "Fitted on all points, a mixture gives a clump of anomalies a Gaussian of its own. Fit on known normal ones.",
        {"n_components": 3, "contamination": 0.07},
    ),
)
