"""k-means (Lloyd's algorithm): give each point to its nearest centroid, move each centroid to its points' mean."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.cluster.centres import check_enough, trail_marks
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.models import Partition
from playground.core.parameters import choice, integer, positions
from playground.core.questions import WhereTo
from playground.core.step import NO_GROUP, Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, listing, num, percent, tex, tex_sum, tex_vector, vector

PSEUDOCODE = (
    "choose k starting centroids",
    "give each point to its nearest centroid",
    "move each centroid to its points' mean",
    "repeat until no point changes cluster",
)
ITERATION = 1
MOST_SPOKES = 400


@dataclass(frozen=True)
class Parameters:
    n_clusters: int = integer(3, "k · clusters", 1, 10, limits=(1, 30))
    init: str = choice(
        "random",
        "Start",
        {"random": "random points", "k-means++": "k-means++", "manual": "placed by hand"},
        help="Where the centroids start. You can also drag them on the canvas.",
        clears=("centroids",),
    )
    centroids: tuple[tuple[float, ...], ...] = positions("Centroids", when={"init": ("manual",)})
    max_iter: int = integer(100, "Most iterations", 1, 300, limits=(1, 1000), log=True)


@dataclass(frozen=True, eq=False)
class Voronoi(Partition):
    """Every spot belongs to its nearest centroid."""

    centroids: Array  # (k, d)
    affine = True

    def scores(self, X: Array) -> Array:
        # −‖x − μ‖² without the ‖x‖² that all centroids share, measured from a nearby origin to keep precision.
        origin = self.centroids[0]
        offsets = self.centroids - origin
        scores = (X - origin) @ (2 * offsets.T)
        scores -= (offsets**2).sum(axis=1)
        return scores

    def explain(self, x: Array) -> Story:
        distances = np.linalg.norm(self.centroids - x, axis=1)
        nearest = int(self.predict(x[None])[0])
        return Story(
            f"Cluster {nearest + 1}: its centroid is the nearest. The distances are {listing(map(num, distances))}.",
            marks=[Segments(x, self.centroids, dashed=True, groups=np.arange(len(distances)))],
        )


def kmeans(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, k = data.X, parameters.n_clusters
    check_enough(len(X), k)
    centroids = yield from start(data, parameters, rng)
    if len(centroids) < k:
        return "waiting for centroids"

    trail: tuple[Array, ...] = (centroids,)
    clusters = np.full(len(X), NO_GROUP, np.int8)
    while True:
        model = Voronoi(centroids)
        before, clusters = clusters, model.predict(X).astype(np.int8)
        metrics = {"wcss": wcss(X, centroids, clusters)}
        if np.array_equal(clusters, before):
            yield Step(tell_end(data, trail, clusters, converged=True), 4, model, metrics, ITERATION)
            return "converged"
        yield Step(tell_assignment(data, trail, before, clusters), 2, model, metrics, ITERATION)
        if len(trail) > parameters.max_iter:
            yield Step(tell_end(data, trail, clusters, converged=False), 4, model, metrics, ITERATION)
            return "out of iterations"

        centroids = means(X, clusters, centroids)
        trail = (*trail, centroids)
        yield Step(tell_move(data, trail, clusters), 3, model, {"wcss": wcss(X, centroids, clusters)})


def start(data: Data, parameters: Parameters, rng: np.random.Generator) -> Generator[Step, None, Array]:
    X, k = data.X, parameters.n_clusters
    if parameters.init == "k-means++":
        return (yield from spread_out(data, k, rng))
    if parameters.init == "manual":
        centroids = np.array(parameters.centroids[:k]).reshape(-1, X.shape[1])
        caption = f"Start from the {count(k, 'centroid')} that you placed. Drag one to try another start."
        if len(centroids) < k:
            caption = f"Click on the canvas to place centroid {len(centroids) + 1} of {k}."
    else:
        centroids = X[rng.choice(len(X), k, replace=False)]
        caption = f"Start with {count(k, 'random point')} as centroids. Drag one to try another start."
    yield Step(Story(caption, marks=[handles(centroids, len(centroids) < k)], groups=np.full(len(X), NO_GROUP)), 1)
    return centroids


def spread_out(data: Data, k: int, rng: np.random.Generator) -> Generator[Step, None, Array]:
    """k-means++ draws each centroid with a chance that grows with its squared distance from those before it."""
    X, chosen = data.X, []
    squared = np.full(len(X), np.inf)
    for _ in range(k):
        weights = squared if 0 < squared.sum() < np.inf else np.ones(len(X))
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
        yield Step(tell_draw(data, tuple(chosen), weights), 1)
        squared = np.minimum(squared, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
    return X[chosen]


def means(X: Array, clusters: Array, centroids: Array) -> Array:
    """Each cluster's mean. The centroid of an empty cluster stays where it is."""
    k = len(centroids)
    sizes = np.bincount(clusters, minlength=k)[:, None]
    sums = np.column_stack([np.bincount(clusters, column, k) for column in X.T])
    return np.where(sizes > 0, sums / sizes.clip(1), centroids)


def squared_errors(X: Array, centroids: Array, clusters: Array) -> Array:
    """‖x − μ‖² for each point and its own centroid."""
    offsets = X - centroids.take(clusters, axis=0)
    return np.einsum("nd,nd->n", offsets, offsets)


def wcss(X: Array, centroids: Array, clusters: Array) -> float:
    """The within-cluster sum of squares, which neither half of an iteration can raise."""
    return float(squared_errors(X, centroids, clusters).sum())


# What each step says and shows


def handles(centroids: Array, wants_more: bool = False) -> Centres:
    colours = np.arange(len(centroids))
    return Centres(centroids, "centroids", {"init": "manual"}, wants_more, label="centroid", groups=colours)


def picture(
    data: Data, trail: tuple[Array, ...], clusters: Array, caption: str, formula: list[str], *extra: Mark
) -> Story:
    centroids, k = trail[-1], len(trail[-1])
    sizes = np.bincount(clusters, minlength=k)
    marks = [*extra, *trail_marks(trail)]
    if len(empty := np.flatnonzero(sizes == 0)):
        caption += (
            f" No point is nearest to centroid {listing(map(str, empty + 1))}: with no mean to move to, it stays."
        )
        marks.append(Rings(centroids[empty], np.ones(len(empty)), label="empty cluster", role="alert"))
    rows = [(str(index + 1), f"{sizes[index]:,}", vector(centroids[index])) for index in range(k)]
    return Story(
        caption,
        formula,
        [*marks, handles(centroids)],
        [Table("Clusters", ("cluster", "points", "centroid"), rows)],
        clusters,
        {"distance to centroid": np.sqrt(squared_errors(data.X, centroids, clusters))},
    )


@told_later
def tell_draw(data: Data, chosen: tuple[int, ...], weights: Array) -> Story:
    drawn, chances = chosen[-1], weights / weights.sum()
    marks: list[Mark] = [handles(data.X[list(chosen)])]
    caption = f"k-means++ draws its first centroid at random: {data.name(drawn)}."
    formula = [rf"P(x) = \frac{{1}}{{{len(weights)}}}"]
    if len(chosen) > 1:
        caption = (
            f"Points far from every centroid are likelier to be drawn. Centroid {len(chosen)} is {data.name(drawn)}."
        )
        formula = [
            r"P(x) = D(x)^2 / \sum D^2",
            f"= {tex(weights[drawn])} / {tex(weights.sum())} = {tex(chances[drawn])}",
        ]
        marks.insert(0, Rings(np.arange(len(weights)), chances, label="chance of being drawn", role="faint"))
    return Story(caption, formula, marks, groups=np.full(len(weights), NO_GROUP), values={"chance": chances})


@told_later
def tell_assignment(data: Data, trail: tuple[Array, ...], before: Array, clusters: Array) -> Story:
    changed = np.flatnonzero(clusters != before)
    shown = changed[0]
    distances = np.linalg.norm(trail[-1] - data.X[shown], axis=1)
    formula = [
        r"c = \arg\min_j \|x - \mu_j\|",
        rf"= \arg\min {tex_vector(distances)} = {clusters[shown] + 1}",
    ]
    marks: list[Mark] = []
    caption = "Every point joins its nearest centroid."
    if len(data.X) <= MOST_SPOKES:
        marks.append(Segments(data.X, trail[-1][clusters], role="faint", groups=clusters))
    if len(trail) > 1:
        caption = (
            f"The borders follow the centroids, and {count(len(changed), 'point changes', 'points change')} cluster."
        )
        if len(changed) <= MOST_SPOKES:
            marks.append(Rings(changed, label="changed cluster"))
    marks.append(Rings([shown], label="x", role="focus"))
    return picture(data, trail, clusters, f"{caption} Point x joins cluster {clusters[shown] + 1}.", formula, *marks)


@told_later
def tell_move(data: Data, trail: tuple[Array, ...], clusters: Array) -> Story:
    shifts = np.linalg.norm(trail[-1] - trail[-2], axis=1)
    mover = int(shifts.argmax())
    members = data.X.compress(clusters == mover, axis=0)
    formula = [
        rf"\mu_{{{mover + 1}}} = {tex_vector(members.sum(axis=0))} / {len(members)}",
        f"= {tex_vector(trail[-1][mover])}",
    ]
    caption = (
        f"Each centroid moves to the mean of its points. Centroid {mover + 1} moves furthest, by {num(shifts[mover])}."
    )
    if not shifts.any():
        caption = "Each centroid is already at the mean of its points, so none moves."
    question = WhereTo(f"Where will centroid {mover + 1} go?", trail[-1][mover], about=trail[-2][mover])
    return replace(picture(data, trail, clusters, caption, formula), question=question)


@told_later
def tell_end(data: Data, trail: tuple[Array, ...], clusters: Array, converged: bool) -> Story:
    parts = np.bincount(clusters, squared_errors(data.X, trail[-1], clusters))
    formula = [r"\mathrm{WCSS} = \sum \|x - \mu\|^2", f"= {tex_sum(parts)} = {tex(parts.sum())}"]
    iterations, spread = count(len(trail) - 1, "iteration"), data.X.var(axis=0).sum() * len(data.X)
    caption = f"Points were still changing cluster at the limit of {iterations}."
    if converged:
        caption = f"No point changes cluster, so k-means has converged after {iterations}."
    if parts.sum() < spread:
        caption += f" The clusters explain {percent(1 - parts.sum() / spread)} of the spread."
    return picture(data, trail, clusters, caption, formula)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    first = next((step.model for step in steps if isinstance(step.model, Voronoi)), None)
    if first is None:
        return None
    settings = {"n_clusters": parameters.n_clusters, "max_iter": parameters.max_iter, "n_init": 1, "tol": 0}
    return Twin("sklearn.cluster.KMeans", settings | {"init": first.centroids.tolist()})


KMEANS = Algorithm(
    id="kmeans",
    title="k-means",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=kmeans,
    pseudocode=PSEUDOCODE,
    grains=("half-step", "iteration"),
    metrics={"wcss": "WCSS"},
    twin=twin,
    works=Example("iris", "Clusters that are round, of similar size and apart, when you know how many there are."),
    fails=Example(
        "stretched",
        "Long or curved clusters: its borders are straight and halfway between centroids. A bad start can trap it too.",
    ),
)
