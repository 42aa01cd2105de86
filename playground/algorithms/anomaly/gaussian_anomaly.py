"""Anomalies by density: fit a Gaussian, or a mixture of them, and a point is strange where the density is low.

With one Gaussian the score is the Mahalanobis distance d, for which p(x) = p(μ) exp(−d²/2). A mixture's score
turns its density into a distance by the same formula, so that the two can be compared.
"""

from collections.abc import Generator
from dataclasses import asdict, dataclass, replace

import numpy as np

from playground.algorithms.anomaly import ranking
from playground.algorithms.anomaly.known import known_normal
from playground.algorithms.cluster import mixtures
from playground.algorithms.cluster.mixtures import Mixture
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Histogram, Table
from playground.core.marks import Centres, Ellipses, Mark, Rings, Segments
from playground.core.parameters import choice, integer
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.errors import InputError, Offer
from playground.wording import count, listing, num, shortened, tex, tex_vector, vector

STAGE = 1
WAVES = 12
LEAST_GAIN, MOST_ITERATIONS = 1e-4, 200
MOST_SPOKES = 400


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


def log_top(mixture: Mixture) -> float:
    """Of the density at the highest mean."""
    return float(mixture.log_density(mixture.means).max())


def score(mixture: Mixture, X: Array) -> Array:
    if len(mixture.means) == 1:
        return np.sqrt(mixture.squared_distances(X)[:, 0])
    return np.sqrt(2 * (log_top(mixture) - mixture.log_density(X)).clip(0))


def gaussian_anomaly(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    used = rows_to_fit(data, parameters)
    X, k = data.X[used], parameters.n_components
    floor = mixtures.usual_floor(X)  # keeps Σ invertible when the points lie in a line
    if k == 1:
        mean = X.mean(axis=0)
        yield Step(tell_mean(data, used, mean), 1, grain=STAGE)
        mixture = Mixture(np.ones(1), mean[None], mixtures.shaped(mixtures.covariance_of(X), "full", floor)[None])
        yield Step(tell_covariance(data, used, mixture), 2, grain=STAGE)
    else:
        mixture = yield from fit_mixture(data, used, k, floor, rng)

    scores = score(mixture, data.X)
    # Outwards in waves, which get smaller as the points get stranger.
    order, left = np.argsort(scores, kind="stable"), np.geomspace(len(scores), 1, WAVES + 1)[1:].round().astype(int)
    for scored in np.unique(len(scores) + 1 - left):
        told = tell_distance(data, mixture, scores, order[:scored])
        yield Step(told, 3, None, {"score": scores[order[scored - 1]]}, STAGE)
    model = DensityScorer(scores, mixture)
    return (yield from ranking.rank_and_flag(data, model, parameters.contamination, parameters.threshold, line=4))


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
        mixture, nearest = self.mixture, self.mixture.log_joint(x[None]).argmax()
        distance, density = (
            mixture.squared_distances(x[None])[0, nearest] ** 0.5,
            np.exp(mixture.log_density(x[None])[0]),
        )
        caption = (
            f"This spot is {num(distance)} standard deviations from mean {nearest + 1}. The density here is "
            f"{num(density) if density else 'almost 0'}, and the score {num(self.predict(x[None])[0])}."
        )
        return Story(caption, marks=measuring(mixture, x)[0])

    def marks(self) -> list[Mark]:
        return [ellipses(self.mixture)]


# What each step says and shows


def label_of(mixture: Mixture) -> str:
    return "Mahalanobis distance" if len(mixture.means) == 1 else "density score"


def ellipses(mixture: Mixture) -> Ellipses:
    return Ellipses(mixture.means, mixture.covariances, label="1σ and 2σ")


def left_out(used: Array) -> Rings:
    return Rings(np.flatnonzero(~used), label="left out of the fit", role="faint")


def points(used: Array) -> str:
    return count(used.sum(), "point" if used.all() else "known normal point")


def picture(used: Array, mixture: Mixture, caption: str, formula: list[str]) -> Story:
    spreads = np.sqrt(mixture.covariances.diagonal(axis1=1, axis2=2))
    rows = [
        (str(index + 1), num(weight), vector(mean), vector(spread))
        for index, (weight, mean, spread) in enumerate(zip(mixture.weights, mixture.means, spreads, strict=True))
    ]
    marks = [ellipses(mixture), left_out(used), Centres(mixture.means, label="mean")]
    return Story(caption, formula, marks, [Table("Fit", ("", "share", "mean μ", "spread σ"), rows)])


def measuring(mixture: Mixture, x: Array) -> tuple[list[Mark], Array, Array]:
    """The way to x along the axes of its likeliest Gaussian, longest first; each leg's length; each axis's σ."""
    nearest = [int(mixture.log_joint(x[None]).argmax())]
    mean, covariance = mixture.means[nearest], mixture.covariances[nearest]
    axes, variances, _ = np.linalg.svd(covariance[0])
    legs, distance = (x - mean[0]) @ axes, float(mixture.squared_distances(x[None])[0, nearest[0]] ** 0.5)
    corners = np.vstack([mean, mean + np.cumsum(legs[:, None] * axes.T, axis=0)])
    marks: list[Mark] = [Segments(mean, x, role="alert")]
    if len(x) <= 2 and len(mixture.means) == 1:  # only then do the legs on the canvas add up to the score
        texts = [f"{num(deviations)}σ" for deviations in np.abs(legs) / np.sqrt(variances)]
        marks = [
            Ellipses(mean, covariance, (distance,), label="equally far", role="focus"),
            Segments(corners[:-1], corners[1:], arrows=True, texts=texts, role="alert"),
        ]
    return marks, np.abs(legs), np.sqrt(variances)


@told_later
def tell_mean(data: Data, used: Array, mean: Array) -> Story:
    rows = np.flatnonzero(used)
    spokes = Segments(rows[:: len(rows) // MOST_SPOKES + 1], mean, role="faint")
    return Story(
        f"The centre of the Gaussian is the mean of the {points(used)}: {vector(mean)}.",
        [rf"\mu = {tex_vector(data.X[used].sum(axis=0))} / {len(rows)}", f"= {tex_vector(mean)}"],
        [spokes, left_out(used), Centres(mean[None], label="mean")],
        [
            Table(
                "Fit", ("column", "mean μ"), [(each.name, num(m)) for each, m in zip(data.features, mean, strict=True)]
            )
        ],
    )


@told_later
def tell_covariance(data: Data, used: Array, mixture: Mixture) -> Story:
    covariance = mixture.covariances[0]
    spreads = np.sqrt(np.linalg.svd(covariance, compute_uv=False))
    caption = (
        "The covariance gives it a shape. One standard deviation, σ, "
        f"is {num(spreads[0])} along its longest axis and {num(spreads[-1])} along its shortest."
    )
    if spreads[-1] ** 2 < 2 * mixtures.usual_floor(data.X[used]):
        caption = (
            "The points have no spread in some direction, so the Gaussian is given a hair's width there. "
            "Anything off it will score very high."
        )
    formula = [r"\Sigma = \sum (x - \mu)(x - \mu)^T / n"]
    formula += [rf"\Sigma_{{{index + 1}}} = {tex_vector(row)}" for index, row in enumerate(covariance[:2])]
    return picture(used, mixture, caption, formula)


@told_later
def tell_start(data: Data, used: Array, mixture: Mixture) -> Story:
    caption = f"Start with {len(mixture.means)} equal Gaussians, spread over the {points(used)}."
    return picture(used, mixture, caption, [r"p(x) = \sum_j \pi_j \, N(x \mid \mu_j, \Sigma_j)"])


@told_later
def tell_iteration(
    data: Data, used: Array, mixture: Mixture, floor: float, iteration: int, likelihood: float, done: bool
) -> Story:
    caption = (
        f"Iteration {iteration}: share the points among the Gaussians, and refit each to its shares. "
        f"The log-likelihood is {num(likelihood)}{', and the fit ends here' * done}."
    )
    if len(flat := mixtures.collapsed(data.X[used], mixture, "full", floor)):
        caption = (
            f"Iteration {iteration}: Gaussian {listing(map(str, flat + 1), 5)} has collapsed onto a few points, "
            "which will now look the most normal of all. Try fewer Gaussians."
        )
    formula = [r"L = \sum \ln p(x) \,/\, n", f"= {tex(likelihood * used.sum())} / {used.sum()} = {tex(likelihood)}"]
    return picture(used, mixture, caption, formula)


@told_later
def tell_distance(data: Data, mixture: Mixture, scores: Array, scored: Array) -> Story:
    point, further = scored[-1], len(scores) - len(scored)
    way, legs, spreads = measuring(mixture, data.X[point])
    beyond = f"{count(further, 'point is', 'points are')} stranger" if further else "No point is stranger"
    caption = (
        f"Along the ellipse's axes, {data.name(point)} is {num(scores[point])} standard deviations from the mean: "
        f"its Mahalanobis distance. {beyond}."
    )
    terms = shortened(
        (f"({tex(leg)} / {tex(spread)})^2" for leg, spread in zip(legs, spreads, strict=True)), r"\cdots", 3
    )
    formula = [r"d^2 = (x - \mu)^T \Sigma^{-1} (x - \mu)", f"= {' + '.join(terms)}", f"d = {tex(scores[point])}"]
    if len(mixture.means) > 1:
        top, here = log_top(mixture), mixture.log_density(data.X[[point]])[0]
        caption = (
            f"The log-density is {num(here)} at {data.name(point)} and {num(top)} at the highest mean, "
            f"so its score is {num(scores[point])}. {beyond}."
        )
        formula = [
            r"s = \sqrt{2\,(\ln p_{\text{top}} - \ln p(x))}",
            rf"= \sqrt{{2 \cdot {tex(max(top - here, 0))}}} = {tex(scores[point])}",
        ]
    marks = [ellipses(mixture), *way, Rings([point], role="focus")]
    charts = [Histogram("Scores", scores[scored], label_of(mixture), focus=scores[point])]
    question = None if further else WhereTo("Which point will score highest?", [point])
    return Story(caption, formula, marks, charts, question=question)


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
