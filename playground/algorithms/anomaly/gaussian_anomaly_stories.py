"""What each step of finding anomalies by density says and shows."""

import numpy as np

from playground.algorithms.cluster import mixtures
from playground.algorithms.cluster.mixtures import Mixture
from playground.core.algorithm import Data
from playground.core.charts import Histogram, Table
from playground.core.marks import Centres, Ellipses, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import Story, told_later
from playground.data.dataset import Array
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
        top, here = mixture.log_top, mixture.log_density(data.X[[point]])[0]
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
