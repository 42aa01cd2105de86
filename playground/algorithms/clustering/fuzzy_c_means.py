"""Fuzzy c-means: every point belongs to every cluster by a degree u, and pulls on each centre with the weight uᵐ.

Both halves of an iteration lower J = Σ uᵐ ‖x − c‖². As the fuzziness m nears 1 it becomes k-means.
"""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.clustering import sharing
from playground.algorithms.clustering.centres import (
    check_enough,
    furthest_move,
    placed,
    trail_marks,
)
from playground.algorithms.clustering.kmeans import Voronoi
from playground.algorithms.shared.scales import column_scales, zeroed_squares
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.marks import Centres, Ellipses, Mark, Rings
from playground.core.parameters import choice, integer, number, positions
from playground.core.questions import WhereTo
from playground.core.soft import SoftPartition
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.printing.digits import addition, position, spreads_of, vector_quotient
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import moved_apart, nearest_centre, random_points
from playground.wording import count, listing, num, tex, tex_sum, tex_vector, vector

PSEUDOCODE = (
    "choose k starting centres",
    "share each point: nearer gets more",
    "move each centre to its weighted mean",
    "repeat until the memberships settle",
)
ITERATION = 1
TOGETHER = 0.02  # centres this near, as a share of the points' spread, have run together


@dataclass(frozen=True)
class Parameters:
    n_clusters: int = integer(3, "k · clusters", 1, 10, limits=(1, 30))
    m: float = number(2, "m · fuzziness", 1.1, 6, limits=(1.01, 50), log=True, help="Near 1 it is k-means.")
    init: str = choice(
        "random",
        "Start",
        {"random": "at random", "manual": "placed by hand"},
        help="Where the centres start. You can also drag them on the canvas.",
        clears=("centres",),
    )
    centres: tuple[tuple[float, ...], ...] = positions("Centres", when={"init": ("manual",)})
    tol: float = number(
        1e-4, "Least change", 1e-8, 0.1, limits=(0, 1), log=True, help="It stops when no membership changes by more."
    )
    max_iter: int = integer(200, "Most iterations", 1, 300, limits=(1, 1000), log=True)


@dataclass(frozen=True, eq=False)
class FuzzyClusters(SoftPartition):
    """The nearest centre has the largest share, so the borders are those of k-means."""

    centres: Array  # (k, d)
    m: float
    scales: Array | float = 0  # of the columns, for telling ties
    affine = True

    def scores(self, X: Array) -> Array:
        return Voronoi(self.centres).scores(X)

    def predict(self, X: Array) -> Array:
        return nearest_centre(X, self.centres, self.scales)

    def probabilities(self, X: Array) -> Array:
        return memberships(X, self.centres, self.m)

    def explain(self, x: Array) -> Story:
        shares, distances = self.probabilities(x[None])[0], Voronoi(self.centres, self.scales).distances(x)
        return Story(
            f"This spot is {sharing.split(shares)}. The distances are {listing(map(num, distances))}.",
            marks=[sharing.spokes(x, self.centres, shares)],
        )


def fuzzy_c_means(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, k, m = data.X, parameters.n_clusters, parameters.m
    check_enough(len(X), k, "n_clusters")
    scales = column_scales(data)
    if parameters.init == "manual":
        centres = np.array(parameters.centres[:k]).reshape(-1, X.shape[1])
    else:  # beside points, because with a high m a centre that is right on one never leaves it
        centres = 0.85 * random_points(X, k, rng) + 0.15 * X[rng.choice(len(X), k, replace=False)]
        centres = ties.zeroed(moved_apart(centres, X, rng), scales)
    yield Step(tell_start(data, parameters, centres), 1)
    if len(centres) < k:
        return "waiting for centres"

    trail: tuple[Array, ...] = (centres,)
    shares, model = None, FuzzyClusters(centres, m, scales)
    while True:
        before, shares = shares, memberships(X, centres, m)
        metrics = {"objective": objective(X, centres, shares, m, scales)}
        converged = before is not None and ties.at_most(np.abs(shares - before).max(), parameters.tol, 1)
        if converged or len(trail) > parameters.max_iter:
            yield Step(tell_end(data, m, trail, converged), 4, model, metrics, ITERATION)
            return "converged" if converged else "out of iterations"
        row = sharing.most_changed(before, shares)
        yield Step(tell_shares(data, model, trail, row, shares[row].copy()), 2, model, metrics)

        centres = ties.zeroed(weighted_means(X, shares**m, centres), scales)
        trail, model = (*trail, centres), FuzzyClusters(centres, m, scales)
        metrics = {"objective": objective(X, centres, shares, m, scales)}
        yield Step(tell_move(data, m, scales, trail), 3, model, metrics, ITERATION)


def squared_distances(X: Array, centres: Array) -> Array:
    offsets = X - centres[:, None]
    return np.einsum("knd,knd->kn", offsets, offsets).T


def memberships(X: Array, centres: Array, m: float) -> Array:
    """u ∝ d^(−2 / (m − 1)), taken relative to the nearest centre so that nothing overflows."""
    squared = np.maximum(squared_distances(X, centres), 1e-300)
    closeness = (squared.min(axis=1, keepdims=True) / squared) ** (1 / (m - 1))
    return closeness / closeness.sum(axis=1, keepdims=True)


def weighted_means(X: Array, weights: Array, centres: Array) -> Array:
    """A centre that nothing pulls on stays where it is."""
    totals = weights.sum(axis=0)[:, None]
    return np.where(totals > 0, X[0] + weights.T @ (X - X[0]) / np.where(totals > 0, totals, 1), centres)


def objective(X: Array, centres: Array, shares: Array, m: float, scales: Array) -> float:
    return zeroed_squares((shares**m * squared_distances(X, centres)).sum(), len(X), scales.max())


# What each step says and shows. The shares are worked out again, so that no step need keep its own.


def handles(centres: Array, wants_more: bool = False) -> Centres:
    return Centres(centres, "centres", {"init": "manual"}, wants_more, label="centre", groups=np.arange(len(centres)))


def picture(
    data: Data, m: float, trail: tuple[Array, ...], shares: Array, caption: str, formula: list[str], *extra: Mark
) -> Story:
    centres, (k, d) = trail[-1], trail[-1].shape
    weights = shares**m
    spreads = (weights * squared_distances(data.X, centres)).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-300)
    circles = spreads[:, None, None] * np.eye(d)
    marks: list[Mark] = [Ellipses(centres, circles, (1,), label="typical distance", groups=np.arange(k)), *extra]
    widths = spreads_of(data.X)
    rows = [
        (str(index + 1), num(shares[:, index].sum()), vector(position(centres[index], widths))) for index in range(k)
    ]
    table = Table("Clusters", ("cluster", "shares in all", "centre"), rows)
    marks += [*trail_marks(trail), handles(centres)]
    return Story(caption, formula, marks, [table], sharing.strongest(shares), memberships=shares, chart_first=False)


@told_later
def tell_start(data: Data, parameters: Parameters, centres: Array) -> Telling:
    k = parameters.n_clusters
    where = placed(k, len(parameters.centres)) if parameters.init == "manual" else "at random among the points"
    caption = f"Start with {count(k, 'centre')} {where}. Drag one to try another start."
    if len(centres) < k:
        caption = f"Click on the canvas to place centre {len(centres) + 1} of {k}."
    yield caption
    return Story(caption, marks=[handles(centres, len(centres) < k)], groups=np.full(len(data.X), NO_GROUP))


@told_later
def tell_shares(data: Data, model: FuzzyClusters, trail: tuple[Array, ...], row: int, own: Array) -> Telling:
    """`own` are the shares of the point in `row`."""
    caption = f"Each point is shared out, the most to its nearest centre. Point x: {sharing.split(own)}."
    yield caption
    j, power = int(sharing.strongest(own)), 2 / (model.m - 1)
    distances = np.linalg.norm(ties.zeroed(trail[-1] - data.X[row], model.scales), axis=1)
    working = []
    if distances[j] > 0:
        [ratios] = operands(own[j], lambda terms: 1 / terms.sum(), (distances[j] / distances) ** power)
        distances, power = operands(own[j], lambda d, p: 1 / ((d[j] / d) ** p).sum(), distances, power)
        working = [
            rf"u_{{{j + 1}}} = 1 \,/\, \sum_j (d_{{{j + 1}}} / d_j)^{{{tex(power)}}}",
            rf"= 1 / ({tex_sum(ratios)}) = {tex(own[j])}",
        ]
    marks = sharing.spokes(data.X[row], trail[-1], own), Rings([row], label="x", role="focus")
    formula = [f"d = {tex_vector(distances)}", *working]
    return picture(data, model.m, trail, model.probabilities(data.X), caption, formula, *marks)


@told_later
def tell_move(data: Data, m: float, scales: Array, trail: tuple[Array, ...]) -> Telling:
    j, shift = furthest_move(trail[-2], trail[-1], scales)
    moves = f"Centre {j + 1} moves furthest, by {num(shift)}." if shift else "The pulls balance, so no centre moves."
    caption = f"Each point pulls on each centre, harder if its share is larger. {moves}"
    yield caption
    shares, centre = memberships(data.X, trail[-2], m), trail[-1][j]
    weights, shown = shares[:, j] ** m, position(centre, spreads_of(data.X))
    formula = [rf"c_{{{j + 1}}} = \sum u^{{{tex(m)}}} x \,/\, \sum u^{{{tex(m)}}}"]
    if weights.any():
        formula += [f"= {vector_quotient(centre * weights.sum(), weights.sum(), shown)}", f"= {tex_vector(shown)}"]
    story = picture(data, m, trail, shares, caption, formula)
    question = WhereTo(f"Where will centre {j + 1} go?", centre, about=trail[-2][j])
    # Beside the mean weight rather than 0, so that the points that hardly pull stay in sight.
    return replace(story, question=question, sizes=weights + weights.mean() / 2, size_name=f"pull on {j + 1}")


@told_later
def tell_end(data: Data, m: float, trail: tuple[Array, ...], converged: bool) -> Telling:
    shares = memberships(data.X, trail[-1], m)
    centres, iterations = trail[-1], count(len(trail) - 1, "iteration")
    caption = f"The memberships were still changing at the limit of {iterations}."
    if converged:
        caption = f"The memberships have settled after {iterations}."
    remark, marks = sharing.doubtful(shares, sure=0.6)
    near = np.triu(squared_distances(centres, centres) <= TOGETHER**2 * data.X.var(axis=0).sum(), 1)
    if near.any():
        first, second = np.argwhere(near)[0] + 1
        remark = f"Centres {first} and {second} have run together, and halve the same points. Lower m or k."
    caption += f" {remark}"
    yield caption
    squared = (ties.zeroed(data.X[:, None] - centres, column_scales(data)) ** 2).sum(axis=2)
    parts = (shares**m * squared).sum(axis=0)
    formula = [rf"J = \sum u^{{{tex(m)}}} \|x - c\|^2", f"= {addition(parts)}"]
    return picture(data, m, trail, shares, caption, formula, *marks)


FUZZY_C_MEANS = Algorithm(
    id="fuzzy-c-means",
    title="Fuzzy c-means",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=fuzzy_c_means,
    pseudocode=PSEUDOCODE,
    grains=("half-step", "iteration"),
    setup_stops=1,
    metrics={"objective": "objective J"},
    works=Example("iris", "Round clusters that touch: the points between them are shared, not forced to one side."),
    fails=Example(
        "unequal-sizes",
        "Clusters of unequal size or long shape, as for k-means: it splits the large one and joins the small ones.",
    ),
)
