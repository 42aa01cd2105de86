"""Fuzzy c-means: every point belongs to every cluster by a degree u, and pulls on each centre with the weight uᵐ.

Both halves of an iteration lower J = Σ uᵐ ‖x − c‖². As the fuzziness m nears 1 it becomes k-means.
"""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.cluster import sharing
from playground.algorithms.cluster.centres import check_enough, trail_marks
from playground.algorithms.cluster.kmeans import Voronoi
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.marks import Centres, Ellipses, Mark, Rings
from playground.core.parameters import choice, integer, number, positions
from playground.core.questions import WhereTo
from playground.core.soft import SoftPartition
from playground.core.step import NO_GROUP, Step, Steps, Story, told_later
from playground.data.dataset import Array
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
    affine = True

    def scores(self, X: Array) -> Array:
        return Voronoi(self.centres).scores(X)

    def probabilities(self, X: Array) -> Array:
        return memberships(X, self.centres, self.m)

    def explain(self, x: Array) -> Story:
        shares, distances = self.probabilities(x[None])[0], np.linalg.norm(self.centres - x, axis=1)
        return Story(
            f"This spot is {sharing.split(shares)}. The distances are {listing(map(num, distances))}.",
            marks=[sharing.spokes(x, self.centres, shares)],
        )


def fuzzy_c_means(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, k, m = data.X, parameters.n_clusters, parameters.m
    check_enough(len(X), k, "n_clusters")
    if parameters.init == "manual":
        centres = np.array(parameters.centres[:k]).reshape(-1, X.shape[1])
    else:  # beside points, because with a high m a centre that is right on one never leaves it
        centres = 0.85 * X[rng.choice(len(X), k, replace=False)] + 0.15 * X[rng.choice(len(X), k, replace=False)]
    yield Step(tell_start(data, parameters, centres), 1)
    if len(centres) < k:
        return "waiting for centres"

    trail: tuple[Array, ...] = (centres,)
    shares, model = None, FuzzyClusters(centres, m)
    while True:
        before, shares = shares, memberships(X, centres, m)
        metrics = {"objective": objective(X, centres, shares, m)}
        converged = before is not None and np.abs(shares - before).max() <= parameters.tol
        if converged or len(trail) > parameters.max_iter:
            yield Step(tell_end(data, m, trail, converged), 4, model, metrics, ITERATION)
            return "converged" if converged else "out of iterations"
        yield Step(tell_shares(data, m, trail), 2, model, metrics)

        centres = weighted_means(X, shares**m, centres)
        trail, model = (*trail, centres), FuzzyClusters(centres, m)
        metrics = {"objective": objective(X, centres, shares, m)}
        yield Step(tell_move(data, m, trail), 3, model, metrics, ITERATION)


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


def objective(X: Array, centres: Array, shares: Array, m: float) -> float:
    return float((shares**m * squared_distances(X, centres)).sum())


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
    rows = [(str(index + 1), num(shares[:, index].sum()), vector(centres[index])) for index in range(k)]
    table = Table("Clusters", ("cluster", "shares in all", "centre"), rows)
    marks += [*trail_marks(trail), handles(centres)]
    return Story(caption, formula, marks, [table], shares.argmax(axis=1), memberships=shares, chart_first=False)


@told_later
def tell_start(data: Data, parameters: Parameters, centres: Array) -> Story:
    k, where = parameters.n_clusters, "that you placed" if parameters.init == "manual" else "at random among the points"
    caption = f"Start with {count(k, 'centre')} {where}. Drag one to try another start."
    if len(centres) < k:
        caption = f"Click on the canvas to place centre {len(centres) + 1} of {k}."
    return Story(caption, marks=[handles(centres, len(centres) < k)], groups=np.full(len(data.X), NO_GROUP))


@told_later
def tell_shares(data: Data, m: float, trail: tuple[Array, ...]) -> Story:
    shares = memberships(data.X, trail[-1], m)
    before = memberships(data.X, trail[-2], m) if len(trail) > 1 else None
    row = sharing.most_changed(before, shares)
    distances, j = np.linalg.norm(trail[-1] - data.X[row], axis=1), int(shares[row].argmax())
    formula = [rf"d = {tex_vector(distances)}"]
    if distances[j] > 0:
        ratios = (distances[j] / distances) ** (2 / (m - 1))
        formula += [
            rf"u_{{{j + 1}}} = 1 \,/\, \sum_j (d_{{{j + 1}}} / d_j)^{{{tex(2 / (m - 1))}}}",
            rf"= 1 / ({tex_sum(ratios)}) = {tex(shares[row, j])}",
        ]
    caption = f"Each point is shared out, the most to its nearest centre. Point x: {sharing.split(shares[row])}."
    marks = sharing.spokes(data.X[row], trail[-1], shares[row]), Rings([row], label="x", role="focus")
    return picture(data, m, trail, shares, caption, formula, *marks)


@told_later
def tell_move(data: Data, m: float, trail: tuple[Array, ...]) -> Story:
    shares = memberships(data.X, trail[-2], m)
    shifts = np.linalg.norm(trail[-1] - trail[-2], axis=1)
    j = int(shifts.argmax())
    weights = shares[:, j] ** m
    formula = [
        rf"c_{{{j + 1}}} = \sum u^{{{tex(m)}}} x \,/\, \sum u^{{{tex(m)}}}",
        rf"= {tex_vector(weights @ data.X)} / {tex(weights.sum())}",
        f"= {tex_vector(trail[-1][j])}",
    ]
    caption = (
        f"Each point pulls on each centre, harder if its share is larger. Centre {j + 1} moves furthest, "
        f"by {num(shifts[j])}."
    )
    story = picture(data, m, trail, shares, caption, formula if weights.any() else formula[:1])
    question = WhereTo(f"Where will centre {j + 1} go?", trail[-1][j], about=trail[-2][j])
    # Beside the mean weight rather than 0, so that the points that hardly pull stay in sight.
    return replace(story, question=question, sizes=weights + weights.mean() / 2, size_name=f"pull on {j + 1}")


@told_later
def tell_end(data: Data, m: float, trail: tuple[Array, ...], converged: bool) -> Story:
    shares = memberships(data.X, trail[-1], m)
    centres, iterations = trail[-1], count(len(trail) - 1, "iteration")
    parts = (shares**m * squared_distances(data.X, centres)).sum(axis=0)
    formula = [rf"J = \sum u^{{{tex(m)}}} \|x - c\|^2", f"= {tex_sum(parts)} = {tex(parts.sum())}"]
    caption = f"The memberships were still changing at the limit of {iterations}."
    if converged:
        caption = f"The memberships have settled after {iterations}."
    remark, marks = sharing.doubtful(shares, sure=0.6)
    near = np.triu(squared_distances(centres, centres) <= TOGETHER**2 * data.X.var(axis=0).sum(), 1)
    if near.any():
        first, second = np.argwhere(near)[0] + 1
        remark = f"Centres {first} and {second} have run together, and halve the same points. Lower m or k."
    return picture(data, m, trail, shares, f"{caption} {remark}", formula, *marks)


FUZZY_C_MEANS = Algorithm(
    id="fuzzy-c-means",
    title="Fuzzy c-means",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=fuzzy_c_means,
    pseudocode=PSEUDOCODE,
    grains=("half-step", "iteration"),
    metrics={"objective": "objective J"},
    works=Example("iris", "Round clusters that touch: the points between them are shared, not forced to one side."),
    fails=Example(
        "unequal-sizes",
        "Clusters of unequal size or long shape, as for k-means: it splits the large one and joins the small ones.",
    ),
)
