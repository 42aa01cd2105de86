"""What each step of finding anomalies by density says and shows."""

import numpy as np

from playground.algorithms.clustering import mixtures
from playground.algorithms.clustering.mixtures import Mixture
from playground.core.algorithm import Data
from playground.core.charts import Histogram, Table
from playground.core.marks import Centres, Ellipses, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, Telling, told_later
from playground.printing.digits import position, spreads_of, vector_quotient
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, listing, num, shortened, tex, tex_vector, vector

MOST_SPOKES = 400


def label_of(mixture: Mixture) -> str:
    return "Mahalanobis distance" if len(mixture.means) == 1 else "density score"


def ellipses(mixture: Mixture) -> Ellipses:
    return Ellipses(mixture.means, mixture.covariances, label="1σ and 2σ")


def left_out(used: Array) -> Rings:
    return Rings(np.flatnonzero(~used), label="left out of the fit", role="faint")


def points(used: Array) -> str:
    return count(used.sum(), "point" if used.all() else "known normal point")


def picture(used: Array, mixture: Mixture, caption: str, formula: list[str]) -> Story:
    rows = [
        (str(index + 1), num(weight), vector(mean), vector(spread))
        for index, (weight, mean, spread) in enumerate(
            zip(mixture.weights, mixture.written_means, mixture.spreads, strict=True)
        )
    ]
    marks = [ellipses(mixture), left_out(used), Centres(mixture.means, label="mean")]
    return Story(caption, formula, marks, [Table("Fit", ("", "share", "mean μ", "spread σ"), rows)])


def measuring(mixture: Mixture, x: Array) -> tuple[list[Mark], Array, Array]:
    """The way to x along the axes of its likeliest Gaussian, longest first; each leg's length; each axis's σ."""
    nearest = mixture.likeliest(x[None]).tolist()
    mean, covariance = mixture.means[nearest], mixture.covariances[nearest]
    axes, variances, _ = np.linalg.svd(covariance[0])
    legs, distance = (x - mean[0]) @ axes, float(mixture.squared_distances(x[None])[0, nearest[0]] ** 0.5)
    legs = ties.zeroed(legs, mixture.scale * np.sqrt(variances) + np.abs(legs).max())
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
def tell_mean(data: Data, used: Array, mean: Array) -> Telling:
    rows, shown = np.flatnonzero(used), position(mean, spreads_of(data.X))
    caption = f"The centre of the Gaussian is the mean of the {points(used)}: {vector(shown)}."
    yield caption
    formula = [rf"\mu = {vector_quotient(mean * len(rows), len(rows), shown)}", f"= {tex_vector(shown)}"]
    spokes = Segments(rows[:: len(rows) // MOST_SPOKES + 1], mean, role="faint")
    cells = [(feature.name, num(value)) for feature, value in zip(data.features, shown, strict=True)]
    marks = [spokes, left_out(used), Centres(mean[None], label="mean")]
    return Story(caption, formula, marks, [Table("Fit", ("column", "mean μ"), cells)])


@told_later
def tell_covariance(data: Data, used: Array, mixture: Mixture) -> Telling:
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
    yield caption
    covariance = ties.zeroed(covariance, mixture.scale * np.outer(mixture.spreads, mixture.spreads))
    formula = [r"\Sigma = \sum (x - \mu)(x - \mu)^T / n"]
    formula += [rf"\Sigma_{{{index + 1}}} = {tex_vector(row)}" for index, row in enumerate(covariance[:2])]
    return picture(used, mixture, caption, formula)


@told_later
def tell_start(data: Data, used: Array, mixture: Mixture) -> Telling:
    caption = f"Start with {len(mixture.means)} equal Gaussians, spread over the {points(used)}."
    yield caption
    return picture(used, mixture, caption, [r"p(x) = \sum_j \pi_j \, N(x \mid \mu_j, \Sigma_j)"])


@told_later
def tell_iteration(
    data: Data, used: Array, mixture: Mixture, floor: float, iteration: int, likelihood: float, done: bool
) -> Telling:
    caption = (
        f"Iteration {iteration}: share the points among the Gaussians, and refit each to its shares. "
        f"The mean log-likelihood is {num(likelihood)}{', and the fit ends here' * done}."
    )
    if len(flat := mixtures.collapsed(data.X[used], mixture, "full", floor)):
        caption = (
            f"Iteration {iteration}: Gaussian {listing(map(str, flat + 1), 5)} has collapsed onto a few points, "
            "which will now look the most normal of all. Try fewer Gaussians."
        )
    yield caption
    return picture(used, mixture, caption, mixtures.likelihood_formula(likelihood, int(used.sum())))


@told_later
def tell_distance(data: Data, mixture: Mixture, scores: Array, scored: Array) -> Telling:
    point, score = scored[-1], scores[scored[-1]]
    further = int(np.count_nonzero(scores > score))
    beyond = f"{count(further, 'point is', 'points are')} stranger" if further else "No point is stranger"
    caption = (
        f"Along the ellipse's axes, {data.name(point)} is {num(score)} standard deviations from the mean: "
        f"its Mahalanobis distance. {beyond}."
    )
    if len(mixture.means) > 1:
        densities = mixture.log_top, mixture.log_density(data.X[[point]])[0]
        top, here = operands(score, lambda top, here: np.sqrt(2 * max(top - here, 0)), *densities)
        caption = (
            f"The log-density is {num(here)} at {data.name(point)} and {num(top)} at the highest mean, "
            f"so its score is {num(score)}. {beyond}."
        )
    yield caption
    way, legs, spreads = measuring(mixture, data.X[point])
    if len(mixture.means) > 1:
        [drop] = operands(score, lambda drop: np.sqrt(2 * drop), score**2 / 2)
        formula = [r"s = \sqrt{2\,(\ln p_{\text{top}} - \ln p(x))}", rf"= \sqrt{{2 \cdot {tex(drop)}}} = {tex(score)}"]
    else:
        shown = operands(score, lambda legs, spreads: np.linalg.norm(legs / spreads), legs, spreads)
        terms = shortened((f"({tex(leg)} / {tex(spread)})^2" for leg, spread in zip(*shown, strict=True)), r"\cdots", 3)
        formula = [r"d^2 = (x - \mu)^T \Sigma^{-1} (x - \mu)", f"= {' + '.join(terms)}", f"d = {tex(score)}"]
    marks = [ellipses(mixture), *way, Rings([point], role="focus")]
    charts = [Histogram("Scores", scores[scored], label_of(mixture), focus=scores[point], data_rows=scored)]
    question = None if len(scored) < len(scores) else WhereTo("Which point will score highest?", [point])
    return Story(caption, formula, marks, charts, question=question)
