"""What each step of fitting a Gaussian mixture says and shows."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.clustering import mixtures, sharing
from playground.algorithms.clustering.centres import placed
from playground.algorithms.clustering.mixtures import Mixture, expectation
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.questions import WhereTo
from playground.core.step import NO_GROUP, Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import portion
from playground.printing.rounding import operands, rounded
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num, tex, tex_sum, tex_vector, vector

if TYPE_CHECKING:
    from playground.algorithms.clustering.gmm import Parameters


def handles(means: Array, wants_more: bool = False) -> Centres:
    colours = np.arange(len(means))
    return Centres(means, "means_init", {"init_params": "manual"}, wants_more, label="mean", groups=colours)


def picture(data: Data, mixture: Mixture, shares: Array | None, caption: str, formula: list[str], *more: Mark) -> Story:
    rows = [
        (str(index + 1), portion(weight), vector(mean), vector(spread))
        for index, (weight, mean, spread) in enumerate(
            zip(mixture.weights, mixture.written_means, mixture.spreads, strict=True)
        )
    ]
    return Story(
        caption,
        formula,
        [mixture.ellipses(), *more, handles(mixture.means)],
        [Table("Gaussians", ("", "π", "mean μ", "spread σ"), rows)],
        np.full(len(data.X), NO_GROUP) if shares is None else sharing.strongest(shares),
        memberships=shares,
        chart_first=shares is None,
    )


def trouble(data: Data, parameters: Parameters, mixture: Mixture) -> tuple[str, list[Mark]]:
    """A sentence and a ring for a Gaussian that has collapsed or has no points, if there is one."""
    floor, sizes = parameters.floor(data.X), mixture.weights * len(data.X)
    if len(flat := mixtures.collapsed(data.X, mixture, parameters.covariance_type, floor)):
        index, label = flat[0], "collapsed"
        sentence = (
            f"Gaussian {index + 1} has collapsed onto {count(max(round(sizes[index]), 1), 'point')}: it has no width "
            "in some direction. Only the variance floor keeps its likelihood finite."
        )
    elif sizes.min() <= mixtures.EMPTY:
        index, label = sizes.argmin(), "empty"
        sentence = (
            f"Gaussian {index + 1} is so far off that it has no share of any point: with nothing to fit, it stays."
        )
    else:
        return "", []
    return sentence, [Rings(mixture.means[[index]], np.ones(1), label=label, role="alert")]


@told_later
def tell_waiting(data: Data, parameters: Parameters, means: Array) -> Telling:
    caption = f"Click on the canvas to place mean {len(means) + 1} of {parameters.n_components}."
    yield caption
    return Story(caption, marks=[handles(means, wants_more=True)], groups=np.full(len(data.X), NO_GROUP))


@told_later
def tell_start(data: Data, parameters: Parameters, mixture: Mixture) -> Telling:
    k, given = parameters.n_components, len(parameters.means_init)
    where = {
        "trials": f"at the most promising of {mixtures.TRIALS} starts",
        "k-means++": "on points that lie far apart",
        "random_from_data": "on random points",
        "kmeans": "where k-means ends on the columns' z-scores",
        "manual": f"on the means {placed(k, given)}",
    }[parameters.init_params]
    caption = f"Start with {count(k, 'Gaussian', 'equal Gaussians')}, {where}. Drag a mean to try another start."
    yield caption
    formula = [r"p(x) = \sum_j \pi_j \, N(x \mid \mu_j, \Sigma_j)", rf"\pi_j = 1 / {k} = {tex(1 / k)}"]
    return picture(data, mixture, None, caption, formula)


@told_later
def tell_shares(data: Data, mixture: Mixture, row: int, own: Array) -> Telling:
    """`own` are the shares of the point in `row`."""
    caption = f"E-step: the likelier a Gaussian makes a point, the larger its share. Point x: {sharing.split(own)}."
    yield caption
    x, best = data.X[row], int(sharing.strongest(own))
    logarithms = mixture.log_joint(x[None])[0]
    # Heights beyond a float's range are given relative to the largest, which leaves the share as it is.
    heights = np.exp(logarithms - (logarithms.max() if abs(logarithms.max()) > 500 else 0))
    terms = heights[heights > 1e-4 * heights[best]]
    if rounded(heights[best] / terms.sum()) != rounded(own[best]):  # even the slightest count here
        terms = heights[heights > 0]
    top, terms = operands(own[best], lambda top, terms: top / terms.sum(), heights[best], terms)
    formula = [
        rf"r_{{{best + 1}}} = \pi_{{{best + 1}}} N_{{{best + 1}}}(x) \,/\, \sum \pi_j N_j(x)",
        rf"= \frac{{{tex(top)}}}{{{tex_sum(terms)}}} = {tex(own[best])}",
    ]
    marks = sharing.spokes(x, mixture.means, own), Rings([row], label="x", role="focus")
    return picture(data, mixture, expectation(data.X, mixture)[0], caption, formula, *marks)


@told_later
def tell_fit(data: Data, parameters: Parameters, old: Mixture, new: Mixture, gain: float) -> Telling:
    moves = {"full": "moves, stretches and turns", "diag": "moves and stretches", "spherical": "moves and resizes"}
    outcome = f"rises by {num(gain)}" if gain > 0 else "stays as it was"
    if gain < -1e-9:
        outcome = f"falls by {num(-gain)}, which only the variance floor can cause"
    caption = (
        f"M-step: each Gaussian {moves[parameters.covariance_type]} to fit its shares. "
        f"The mean log-likelihood, which measures the fit, {outcome}."
    )
    warning, rings = trouble(data, parameters, new)
    if warning:
        caption = f"M-step: {warning}"
    yield caption
    shares = expectation(data.X, old)[0]
    mover = int(ties.argmax(old.squared_distances(new.means).diagonal(), 1))
    total, j = shares[:, mover].sum(), mover + 1
    formula = [
        rf"\pi_{{{j}}} = \sum r \,/\, n = {tex_quotient(total, len(shares), total / len(shares))}",
        rf"\mu_{{{j}}} = \sum r\,x \,/\, \sum r = {tex_vector(new.written_means[mover])}",
    ]
    trail = Segments(old.means, new.means, arrows=True, groups=np.arange(len(new.means)))
    story = picture(data, new, shares, caption, formula, trail, *rings)
    return replace(story, question=WhereTo(f"Where will mean {j} go?", new.means[mover], about=old.means[mover]))


@told_later
def tell_collapse(data: Data, parameters: Parameters, last: Mixture, singular: Mixture) -> Telling:
    index = int(np.linalg.eigvalsh(singular.covariances)[:, 0].argmin())
    points = count(max(round(singular.weights[index] * len(data.X)), 1), "point")
    caption = (
        f"Gaussian {index + 1} collapses onto {points}: its width would be 0 and the likelihood infinite. "
        "Raise the variance floor, or lower k."
    )
    yield caption
    ring = Rings(last.means[[index]], np.ones(1), label="collapsed", role="alert")
    return picture(data, last, expectation(data.X, last)[0], caption, [r"\sigma \to 0,\ \ N(\mu) \to \infty"], ring)


@told_later
def tell_end(data: Data, parameters: Parameters, mixture: Mixture, iterations: int, converged: bool) -> Telling:
    shares, likelihood = expectation(data.X, mixture)
    caption = f"The likelihood was still changing at the limit of {count(iterations, 'iteration')}."
    if converged:
        caption = f"The likelihood has levelled off after {count(iterations, 'iteration')}."
    warning, rings = trouble(data, parameters, mixture)
    remark, marks = (warning, rings) if warning else sharing.doubtful(shares)
    caption += f" {remark}"
    yield caption
    return picture(data, mixture, shares, caption, mixtures.likelihood_formula(likelihood, len(shares)), *marks)
