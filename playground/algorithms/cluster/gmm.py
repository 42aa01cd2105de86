"""A Gaussian mixture, fitted by expectation-maximisation (EM).

It is k-means with doubt and with shape. The E-step shares each point among the Gaussians, and the M-step fits each
Gaussian to its shares. Neither can lower the likelihood. The formulas of both are in `mixtures.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count as counter

import numpy as np

from playground.algorithms.cluster import mixtures, sharing
from playground.algorithms.cluster.centres import check_enough
from playground.algorithms.cluster.mixtures import Mixture, expectation, maximisation
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.models import Grid
from playground.core.parameters import choice, integer, number, positions
from playground.core.questions import WhereTo
from playground.core.soft import SoftPartition
from playground.core.step import NO_GROUP, Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.errors import InputError
from playground.wording import count, num, tex, tex_sum, tex_vector, vector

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
        1e-5, "Least gain", 1e-8, 0.1, limits=(0, 10), log=True, help="In log-likelihood per point and iteration."
    )
    max_iter: int = integer(200, "Most iterations", 1, 300, limits=(1, 1000), log=True)


@dataclass(frozen=True, eq=False)
class Likeliest(SoftPartition):
    """Every spot belongs most to the Gaussian that is likeliest to have made it."""

    mixture: Mixture

    def scores(self, X: Array) -> Array:
        return self.mixture.log_joint(X)

    def grid_scores(self, grid: Grid) -> Array:
        return self.mixture.grid_log_joint(grid)

    def probabilities(self, X: Array) -> Array:
        return expectation(X, self.mixture)[0]

    def explain(self, x: Array) -> Story:
        shares = self.probabilities(x[None])[0]
        distance = np.sqrt(self.mixture.squared_distances(x[None])[0, shares.argmax()])
        return Story(
            f"This spot is {sharing.split(shares)}. It is {num(distance)}σ from mean {shares.argmax() + 1}.",
            marks=[sharing.spokes(x, self.mixture.means, shares)],
        )


def gmm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, shape, floor = data.X, parameters.covariance_type, floor_of(data, parameters)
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
        yield Step(tell_shares(data, mixture, earlier), 2, model, {"log_likelihood": likelihood})

        fitted = maximisation(X, shares, mixture, shape, floor)
        if fitted.singular:
            yield Step(tell_collapse(data, parameters, mixture, fitted), 3, model, {"log_likelihood": likelihood})
            return "collapsed"
        earlier, before = mixture, likelihood
        shares, likelihood = expectation(X, fitted)  # for the next iteration, and to see what this one gained
        model, metrics, gain = Likeliest(fitted), {"log_likelihood": likelihood}, likelihood - before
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
    return X[rng.choice(len(X), k, replace=False)]


def floor_of(data: Data, parameters: Parameters) -> float:
    return mixtures.usual_floor(data.X) if parameters.reg_covar is None else parameters.reg_covar


# What each step says and shows


def handles(means: Array, wants_more: bool = False) -> Centres:
    colours = np.arange(len(means))
    return Centres(means, "means_init", {"init_params": "manual"}, wants_more, label="mean", groups=colours)


def picture(data: Data, mixture: Mixture, shares: Array | None, caption: str, formula: list[str], *more: Mark) -> Story:
    spreads = np.sqrt(mixture.covariances.diagonal(axis1=1, axis2=2))
    rows = [
        (str(index + 1), sharing.rounded(weight), vector(mean), vector(spread))
        for index, (weight, mean, spread) in enumerate(zip(mixture.weights, mixture.means, spreads, strict=True))
    ]
    return Story(
        caption,
        formula,
        [mixture.ellipses(), *more, handles(mixture.means)],
        [Table("Gaussians", ("", "π", "mean μ", "spread σ"), rows)],
        np.full(len(data.X), NO_GROUP) if shares is None else shares.argmax(axis=1),
        memberships=shares,
        chart_first=shares is None,
    )


def trouble(data: Data, parameters: Parameters, mixture: Mixture) -> tuple[str, list[Mark]]:
    """A sentence and a ring for a Gaussian that has collapsed or has no points, if there is one."""
    floor, sizes = floor_of(data, parameters), mixture.weights * len(data.X)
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
def tell_waiting(data: Data, parameters: Parameters, means: Array) -> Story:
    caption = f"Click on the canvas to place mean {len(means) + 1} of {parameters.n_components}."
    return Story(caption, marks=[handles(means, wants_more=True)], groups=np.full(len(data.X), NO_GROUP))


@told_later
def tell_start(data: Data, parameters: Parameters, mixture: Mixture) -> Story:
    where = {
        "trials": f"at the most promising of {mixtures.TRIALS} starts",
        "k-means++": "on points that lie far apart",
        "random_from_data": "on random points",
        "kmeans": "where k-means ends on the columns' z-scores",
        "manual": "where you placed them",
    }[parameters.init_params]
    k = parameters.n_components
    caption = f"Start with {count(k, 'Gaussian', 'equal Gaussians')}, {where}. Drag a mean to try another start."
    formula = [r"p(x) = \sum_j \pi_j \, N(x \mid \mu_j, \Sigma_j)", rf"\pi_j = 1 / {k} = {tex(1 / k)}"]
    return picture(data, mixture, None, caption, formula)


@told_later
def tell_shares(data: Data, mixture: Mixture, earlier: Mixture | None) -> Story:
    shares = expectation(data.X, mixture)[0]
    row = sharing.most_changed(expectation(data.X, earlier)[0] if earlier else None, shares)
    x, best = data.X[row], int(shares[row].argmax())
    logarithms = mixture.log_joint(x[None])[0]
    # Heights beyond a float's range are given relative to the largest, which leaves the share as it is.
    heights = np.exp(logarithms - (logarithms.max() if abs(logarithms.max()) > 500 else 0))
    formula = [
        rf"r_{{{best + 1}}} = \pi_{{{best + 1}}} N_{{{best + 1}}}(x) \,/\, \sum \pi_j N_j(x)",
        rf"= \frac{{{tex(heights[best])}}}{{{tex_sum(heights[heights > 1e-4 * heights[best]])}}}"
        f" = {tex(shares[row, best])}",
    ]
    caption = (
        f"E-step: the likelier a Gaussian makes a point, the larger its share. Point x: {sharing.split(shares[row])}."
    )
    marks = sharing.spokes(x, mixture.means, shares[row]), Rings([row], label="x", role="focus")
    return picture(data, mixture, shares, caption, formula, *marks)


@told_later
def tell_fit(data: Data, parameters: Parameters, old: Mixture, new: Mixture, gain: float) -> Story:
    shares = expectation(data.X, old)[0]
    mover = int(old.squared_distances(new.means).diagonal().argmax())
    weights, j = shares[:, mover], mover + 1
    formula = [
        rf"\pi_{{{j}}} = \sum r \,/\, n = {tex(weights.sum())} / {len(weights)} = {tex(new.weights[mover])}",
        rf"\mu_{{{j}}} = \sum r\,x \,/\, \sum r = {tex_vector(new.means[mover])}",
    ]
    moves = {"full": "moves, stretches and turns", "diag": "moves and stretches", "spherical": "moves and resizes"}
    outcome = f"rises by {num(max(gain, 0))}"
    if gain < -1e-9:
        outcome = f"falls by {num(-gain)}, which only the variance floor can cause"
    caption = (
        f"M-step: each Gaussian {moves[parameters.covariance_type]} to fit its shares. "
        f"The log-likelihood, which measures the fit, {outcome}."
    )
    warning, rings = trouble(data, parameters, new)
    trail = Segments(old.means, new.means, arrows=True, groups=np.arange(len(new.means)))
    story = picture(data, new, shares, f"M-step: {warning}" if warning else caption, formula, trail, *rings)
    return replace(story, question=WhereTo(f"Where will mean {j} go?", new.means[mover], about=old.means[mover]))


@told_later
def tell_collapse(data: Data, parameters: Parameters, last: Mixture, singular: Mixture) -> Story:
    index = int(np.linalg.eigvalsh(singular.covariances)[:, 0].argmin())
    points = count(max(round(singular.weights[index] * len(data.X)), 1), "point")
    caption = (
        f"Gaussian {index + 1} collapses onto {points}: its width would be 0 and the likelihood infinite. "
        "Raise the variance floor, or lower k."
    )
    ring = Rings(last.means[[index]], np.ones(1), label="collapsed", role="alert")
    return picture(data, last, expectation(data.X, last)[0], caption, [r"\sigma \to 0,\ \ N(\mu) \to \infty"], ring)


@told_later
def tell_end(data: Data, parameters: Parameters, mixture: Mixture, iterations: int, converged: bool) -> Story:
    shares, likelihood = expectation(data.X, mixture)
    caption = f"The likelihood was still changing at the limit of {count(iterations, 'iteration')}."
    if converged:
        caption = f"The likelihood has levelled off after {count(iterations, 'iteration')}."
    warning, rings = trouble(data, parameters, mixture)
    remark, marks = (warning, rings) if warning else sharing.doubtful(shares)
    formula = [r"L = \sum \ln p(x) \,/\, n", f"= {tex(likelihood * len(shares))} / {len(shares)} = {tex(likelihood)}"]
    return picture(data, mixture, shares, f"{caption} {remark}", formula, *marks)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    first = next((step.model.mixture for step in steps if isinstance(step.model, Likeliest)), None)
    if first is None or steps[-1].line != len(PSEUDOCODE):
        return None
    precisions = first.whiteners @ first.whiteners.transpose(0, 2, 1)
    layouts = {"full": precisions, "diag": precisions.diagonal(axis1=1, axis2=2), "spherical": precisions[:, 0, 0]}
    settings = {
        "n_components": parameters.n_components,
        "covariance_type": parameters.covariance_type,
        "reg_covar": floor_of(data, parameters),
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
    metrics={"log_likelihood": "log-likelihood"},
    uses_distances=False,
    twin=twin,
    works=Example("stretched", "Oval clusters of any size and slant, even where they overlap."),
    fails=Example(
        "moons",
        "Curved clusters, which no ellipse fits. A bad start can trap it, and a Gaussian can collapse onto a point.",
        {"n_components": 2},
    ),
)
