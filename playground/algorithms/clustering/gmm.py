"""A Gaussian mixture, fitted by expectation-maximisation (EM): k-means with doubt and with shape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.clustering import examples, gmm_givens, memberships, mixtures
from playground.algorithms.clustering import gmm_working as working
from playground.algorithms.clustering.centres import check_enough, placed, tell_start
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Centres, Ellipses, Mark, Rings, Segments
from playground.core.models import Grid
from playground.core.parameters import choice, grid, integer, number, numbers, positions
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.soft import SoftPartition
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import portion
from playground.printing.rounding import operands, rounded
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering import gmm as textbook
from playground.textbook.clustering import gmm_starts
from playground.textbook.clustering.centres import moved_apart, random_points
from playground.textbook.clustering.mixtures import Mixture, diagonal, full, spherical, usual_floor
from playground.textbook.probability import softmax
from playground.wording import count, num, tex, tex_sum, tex_vector

ITERATION = 1
SHORTEST_ARROW = 0.05  # as a share of the data's range; a shorter one is hidden by the mean's marker, so has no key
SHAPES = {"full": full, "diag": diagonal, "spherical": spherical}
SHAPE_NAMES = {"full": "full: any ellipse", "diag": "diagonal: upright", "spherical": "spherical: round"}
KEPT = {
    "nothing": textbook.refit_all,
    "variances": textbook.known_covariances,
    "variances-and-weights": textbook.known_but_for_means,
}


class Line(Pseudocode):
    START = "start with k equal Gaussians"
    EXPECT = "E-step: find the responsibilities"
    MAXIMISE = "M-step: refit each Gaussian to them"
    REPEAT = "repeat until the likelihood converges"


@dataclass(frozen=True)
class Parameters:
    n_components: int = integer(3, "k · components", 1, 10, limits=(1, 30))
    covariance_type: str = choice("full", "Covariance type", SHAPE_NAMES, help="The shape that each Gaussian may have.")
    init_params: str = choice(
        "trials",
        "Initialisation",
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
    means_init: tuple[tuple[float, ...], ...] = positions(
        "Means", counted_by="n_components", when={"init_params": ("manual",)}
    )
    reg_covar: float | None = number(
        None,
        "Regularisation",
        1e-6,
        1,
        limits=(0, 1e18),
        log=True,
        off="auto",
        help="Added to every variance, so that no Gaussian collapses. Auto is a millionth of the data's variance.",
    )
    tol: float = number(
        1e-5,
        "Tolerance",
        1e-8,
        0.1,
        limits=(0, 10),
        log=True,
        help="EM stops when the mean log-likelihood improves by less than this.",
    )
    max_iter: int = integer(200, "Maximum iterations", 1, 300, limits=(1, 1000), log=True)
    weights_init: tuple[float, ...] = numbers(
        "Starting weights",
        limits=(0, 1),
        headings=gmm_givens.weight_headings,
        help="One weight for each Gaussian, adding up to 1. If empty, all are equal.",
    )
    variances_init: tuple[tuple[float, ...], ...] = grid(
        "Starting variances",
        headings=gmm_givens.variance_headings,
        help="A row for each Gaussian: one variance σ², one for each feature, or a covariance matrix, row after row.",
    )
    fixed: str = choice(
        "nothing",
        "Keep fixed",
        {name: name.replace("-", " ") for name in KEPT},
        help="The M-step leaves these parameters at their starting values.",
    )

    def floor(self, X: Array) -> float:
        return usual_floor(X) if self.reg_covar is None else self.reg_covar


@dataclass(frozen=True, eq=False)
class MixtureClusters(SoftPartition):
    """Every spot belongs most to the Gaussian that is likeliest to have made it."""

    mixture: Mixture

    def scores(self, X: Array) -> Array:
        return self.mixture.log_joint(X)

    def predict(self, X: Array) -> Array:
        return self.mixture.likeliest(X)

    def grid_scores(self, grid: Grid) -> Array:
        """A fast path: over a grid, ‖a + b‖² = ‖a‖² + ‖b‖² + 2 a·b needs only its rows and columns."""
        means, whiteners = self.mixture.means[:, None], self.mixture.whiteners
        across = np.where(grid.vertical, 0, grid.across - means) @ whiteners
        up = np.where(grid.vertical, grid.up - means, 0) @ whiteners
        halves = (across**2).sum(axis=2)[:, None, :] / 2 + (up**2).sum(axis=2)[:, :, None] / 2
        return (self.mixture.log_peaks[:, None, None] - halves - up @ across.mT).transpose(1, 2, 0)

    def probabilities(self, X: Array) -> Array:
        return softmax(self.scores(X))

    def explain(self, x: Array) -> Story:
        own, best = self.probabilities(x[None])[0], self.predict(x[None])[0]
        distance = ties.zeroed(np.sqrt(self.mixture.squared_distances(x[None])[0, best]), self.mixture.scale)
        return Story(
            f"This spot is {memberships.in_words(own)}. It is {num(distance)}σ from mean {best + 1}.",
            marks=[memberships.spokes(x, self.mixture.means, own)],
        )


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    given = parameters.weights_init or parameters.variances_init
    return Line.texts({Line.START: "start with the k given Gaussians"} if given else None)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, k = data.X, parameters.n_components
    shape, floor = SHAPES[parameters.covariance_type], parameters.floor(X)
    check_enough(len(X), k, "n_components")
    means = starting_means(X, parameters, floor, rng)
    if len(means) < k:
        yield Step(tell_start(data, "", handles(means), k), Line.START)
        return "waiting for means"
    model = MixtureClusters(with_givens(gmm_starts.equal_gaussians(X, means, shape, floor), data, parameters))
    if model.mixture.singular:
        raise InputError("The points have no spread in some direction, so no Gaussian fits. Raise the regularisation.")
    yield Step(tell_gaussians(data, parameters, model.mixture), Line.START)

    before, iterations = None, 0
    for event in textbook.em(X, model.mixture, shape, floor, parameters.tol, KEPT[parameters.fixed]):
        match event:
            case textbook.Expected(responsibilities, log_likelihood) if iterations < parameters.max_iter:
                row, before = memberships.most_changed(before, responsibilities), responsibilities
                metrics = {"log_likelihood": log_likelihood}
                yield Step(tell_e_step(data, model, row, responsibilities[row].copy()), Line.EXPECT, model, metrics)
            case textbook.Maximised(mixture, log_likelihood, gain):
                told = tell_m_step(data, parameters, model, mixture, gain)
                model, metrics = MixtureClusters(mixture), {"log_likelihood": log_likelihood}
                iterations += 1
                yield Step(told, Line.MAXIMISE, model, metrics, ITERATION)
            case textbook.Collapsed(mixture):
                yield Step(tell_collapse(data, model, mixture), Line.MAXIMISE, model, metrics)
                return "collapsed"
            case _:
                break
    converged = isinstance(event, textbook.LevelledOff)
    yield Step(tell_end(data, parameters, model, iterations, converged), Line.REPEAT, model, metrics, ITERATION)
    return "converged" if converged else "out of iterations"


def with_givens(start: Mixture, data: Data, parameters: Parameters) -> Mixture:
    k, shape = parameters.n_components, SHAPES[parameters.covariance_type]
    if parameters.weights_init:
        start = replace(start, weights=gmm_givens.given_weights(parameters.weights_init, k))
    if parameters.variances_init:
        start = replace(start, covariances=gmm_givens.given_covariances(parameters.variances_init, k, shape, data))
    return start


def starting_means(X: Array, parameters: Parameters, floor: float, rng: np.random.Generator) -> Array:
    k = parameters.n_components
    match parameters.init_params:
        case "manual":
            return np.array(parameters.means_init[:k]).reshape(-1, X.shape[1])
        case "trials":
            return gmm_starts.promising_centres(X, k, SHAPES[parameters.covariance_type], floor, rng)
        case "kmeans":
            return moved_apart(gmm_starts.kmeans_centres(X, k, rng), X, rng)
        case "k-means++":
            return X[gmm_starts.greedy_plus_plus(gmm_starts.z_scores(X), k, rng)]
    return random_points(X, k, rng)


# What each step says and shows. The responsibilities are worked out again, so that no step need keep its own.


def handles(means: Array) -> Centres:
    return Centres(means, "means_init", {"init_params": "manual"}, label="mean", groups=np.arange(len(means)))


def picture(data: Data, mixture: Mixture, r: Array | None, caption: str, formula: list[str], *more: Mark) -> Story:
    """`r` are the responsibilities, once there are any."""
    ellipses = Ellipses(mixture.means, mixture.covariances, label="1σ and 2σ", groups=np.arange(len(mixture.means)))
    table = Table("Gaussians", mixtures.HEADER, mixtures.table_rows(mixture, portion), on_request=True)
    groups = np.full(len(data.X), NO_GROUP) if r is None else memberships.strongest(r)
    marks = [ellipses, *more, handles(mixture.means)]
    on_a_line = data.X.shape[1] == 1
    charts = [mixtures.density_curves(mixture, data.X[:, 0], data.features[0].name), table] if on_a_line else [table]
    story = Story(caption, formula, marks, charts, groups, chart_first=on_a_line, omits=memberships.omitted(data))
    return replace(story, memberships=r, membership_name="responsibility")


def trouble(data: Data, parameters: Parameters, mixture: Mixture) -> tuple[str, list[Mark]]:
    """A sentence and a ring for a Gaussian that has collapsed or has no points, if there is one."""
    floor, sizes = parameters.floor(data.X), mixture.weights * len(data.X)
    if len(flat := gmm_starts.collapsed(data.X, mixture, SHAPES[parameters.covariance_type], floor)):
        index, label = flat[0], "collapsed"
        sentence = (
            f"Gaussian {index + 1} has collapsed onto {count(max(round(sizes[index]), 1), 'point')}: it has no width "
            "in some direction. Only regularisation keeps its likelihood finite."
        )
    elif sizes.min() <= textbook.EMPTY:
        index, label = sizes.argmin(), "empty"
        sentence = (
            f"Gaussian {index + 1} is so far off that it is responsible for no point: with nothing to fit, it stays."
        )
    else:
        return "", []
    return sentence, [Rings(mixture.means[[index]], np.ones(1), label=label, role="alert")]


@told_later
def tell_gaussians(data: Data, parameters: Parameters, mixture: Mixture) -> Telling:
    k, given = parameters.n_components, len(parameters.means_init)
    where = {
        "trials": f"at the most promising of {gmm_starts.TRIALS} starts",
        "k-means++": "on points that lie far apart",
        "random_from_data": "on random points",
        "kmeans": "where k-means ends on the columns' z-scores",
        "manual": f"on the means {placed(k, given)}",
    }[parameters.init_params]
    equal = not (parameters.weights_init or parameters.variances_init)
    caption = (
        f"Which Gaussians made these points? EM starts with {count(k, 'Gaussian', 'equal ones' * equal)}, "
        f"{where}. Drag a mean to try another start."
    )
    yield caption
    formula = [mixtures.DENSITY_FORMULA, rf"\pi_j = 1 / {k} = {tex(1 / k)}"]
    if parameters.weights_init:
        formula[1] = rf"\pi = {tex_vector(mixture.weights)}"
    story = picture(data, mixture, None, caption, formula)
    return replace(story, working=lambda: [working.parameters_table("Starting parameters", mixture)])


@told_later
def tell_e_step(data: Data, model: MixtureClusters, row: int, own: Array) -> Telling:
    """`own` are the responsibilities for the point in `row`."""
    caption = (
        "E-step: a Gaussian's responsibility is the probability that it made the point. "
        f"{data.subject(row)} is {memberships.in_words(own)}."
    )
    yield caption
    x, best = data.X[row], int(memberships.strongest(own))
    logarithms = model.scores(x[None])[0]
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
    marks = (
        memberships.spokes(x, model.mixture.means, own),
        Rings([row], label=f"E-step: {data.name(row)}", role="focus"),
    )
    r = model.probabilities(data.X)
    story = picture(data, model.mixture, r, caption, formula, *marks)
    return replace(story, working=lambda: working.e_step_tables(data, model.mixture, r, row))


@told_later
def tell_m_step(data: Data, parameters: Parameters, model: MixtureClusters, new: Mixture, gain: float) -> Telling:
    moves = {"full": "moves, stretches and turns", "diag": "moves and stretches", "spherical": "moves and resizes"}
    change = moves[parameters.covariance_type] if parameters.fixed == "nothing" else "moves"
    outcome = "rises" if gain > 0 else "stays as it was"
    if gain < -1e-9:
        outcome = "falls, which only regularisation can cause"
    caption = (
        f"M-step: each Gaussian {change} to fit the points that it is responsible for. "
        f"The mean log-likelihood {outcome}."
    )
    warning, rings = trouble(data, parameters, new)
    if warning:
        caption = f"M-step: {warning}"
    yield caption
    old, r = model.mixture, model.probabilities(data.X)
    mover = int(ties.argmax(old.squared_distances(new.means).diagonal(), 1))
    total, j = r[:, mover].sum(), mover + 1
    formula = [
        rf"\pi_{{{j}}} = \sum r \,/\, n = {tex_quotient(total, len(r), total / len(r))}",
        rf"\mu_{{{j}}} = \sum r\,x \,/\, \sum r = {tex_vector(mixtures.written_mean(new, mover))}",
    ]
    if parameters.fixed == "variances-and-weights":
        del formula[0]
    visible = (np.abs(new.means - old.means) > SHORTEST_ARROW * np.ptp(data.X, axis=0)).any()
    trail = Segments(old.means, new.means, arrows=True, label="M-step" * bool(visible), groups=np.arange(r.shape[1]))
    story = picture(data, new, r, caption, formula, trail, *rings)
    question = WhereTo(f"Where will mean {j} go?", new.means[mover], about=old.means[mover])
    return replace(story, question=question, working=lambda: working.m_step_tables(data, r, new))


@told_later
def tell_collapse(data: Data, model: MixtureClusters, singular: Mixture) -> Telling:
    index = int(np.linalg.eigvalsh(singular.covariances)[:, 0].argmin())
    points = count(max(round(singular.weights[index] * len(data.X)), 1), "point")
    caption = (
        f"Gaussian {index + 1} collapses onto {points}: its width would be 0 and the likelihood infinite. "
        "Raise the regularisation, or lower k."
    )
    yield caption
    ring = Rings(model.mixture.means[[index]], np.ones(1), label="collapsed", role="alert")
    formula = [r"\sigma \to 0,\ \ N(\mu) \to \infty"]
    return picture(data, model.mixture, model.probabilities(data.X), caption, formula, ring)


@told_later
def tell_end(data: Data, parameters: Parameters, model: MixtureClusters, iterations: int, converged: bool) -> Telling:
    mixture, r = model.mixture, model.probabilities(data.X)
    caption = f"The likelihood was still changing at the limit of {count(iterations, 'iteration')}."
    if converged:
        caption = f"EM has converged after {count(iterations, 'iteration')}."
    warning, rings = trouble(data, parameters, mixture)
    caption += f" {warning or memberships.shared_points(r, 'responsibility')}"
    yield caption
    formula = mixtures.likelihood_formula(mixture.log_density(data.X).mean(), len(r))
    story = picture(data, mixture, r, caption, formula, *rings)
    return replace(story, working=lambda: working.final_tables(data, mixture))


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    first = next((step.model.mixture for step in steps if isinstance(step.model, MixtureClusters)), None)
    if first is None or steps[-1].line != Line.REPEAT or parameters.fixed != "nothing":
        return None
    precisions = first.whiteners @ first.whiteners.mT
    layouts = {"full": precisions, "diag": precisions.diagonal(axis1=1, axis2=2), "spherical": precisions[:, 0, 0]}
    settings = {
        "n_components": parameters.n_components,
        "covariance_type": parameters.covariance_type,
        "reg_covar": parameters.floor(data.X),
        "tol": 0,  # scikit-learn notices a small gain one iteration later, so it is told how many to make
        "max_iter": sum(step.line == Line.MAXIMISE for step in steps),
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
    steps=narrate,
    code=(textbook.em, gmm_starts.equal_gaussians, gmm_starts.promising_centres, gmm_starts.kmeans_centres),
    pseudocode=pseudocode,
    grains=("half-step", "iteration"),
    grain_labels={"half-step": "E- or M-step"},
    setup_stops=1,
    metrics={"log_likelihood": "mean log-likelihood"},
    uses_distances=False,
    twin=twin,
    works=Example(
        examples.overlapping_ellipses,
        "The clusters are overlapping ellipses. "
        "Each Gaussian has its own covariance, so it fits its cluster's size and direction.",
        {"init_params": "random_from_data", "tol": 0.003},
        seed=27,
    ),
    fails=Example(
        "moons",
        "The clusters are curved, so no Gaussian fits them. "
        "EM can also stop at a local optimum, or collapse a Gaussian onto one point.",
        {"n_components": 2},
    ),
)
