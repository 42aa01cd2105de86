"""k-means (Lloyd's algorithm): give each point to its nearest centroid, move each centroid to its points' mean."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.clustering import centres, examples
from playground.algorithms.clustering import kmeans_working as working
from playground.algorithms.clustering.distance_tables import silhouettes
from playground.algorithms.clustering.spaces import Space, metric_parameter
from playground.algorithms.clustering.voronoi import ManhattanVoronoi, Voronoi
from playground.algorithms.shared.scales import column_scales, zeroed_squares
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.parameters import choice, integer, positions
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import NO_GROUP, Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import addition, portion, position, spreads_of, vector_quotient
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.centres import (
    manhattan_distances,
    random_points,
    squared_distances,
)
from playground.textbook.clustering.kmeans import Assigned, Converged, Moved, kmeans, kmeans_plus_plus, wcss
from playground.wording import count, listing, tex_vector, vector

ITERATION = 1
MOST_SPOKES = 400
MEASURES = {"euclidean": squared_distances, "manhattan": manhattan_distances}


class Line(Pseudocode):
    START = "choose k starting centroids"
    ASSIGN = "assign each point to its nearest centroid"
    MOVE = "move each centroid to its points' mean"
    REPEAT = "repeat until no point changes cluster"


@dataclass(frozen=True)
class Parameters:
    n_clusters: int = integer(3, "k · clusters", 1, 10, limits=(1, 30))
    init: str = choice(
        "random",
        "Initialisation",
        {"random": "random points", "k-means++": "k-means++", "manual": "placed by hand"},
        help="Where the centroids start. You can also drag them on the canvas.",
        clears=("centroids",),
    )
    centroids: tuple[tuple[float, ...], ...] = positions(
        "Centroids", counted_by="n_clusters", when={"init": ("manual",)}
    )
    max_iter: int = integer(100, "Maximum iterations", 1, 300, limits=(1, 1000), log=True)
    metric: str = metric_parameter("It decides which centroid is nearest. Centroids move to the mean either way.")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, scales = data.X, column_scales(data)
    centres.check_enough(len(X), parameters.n_clusters)
    centroids = yield from start(data, parameters, rng)
    if len(centroids) < parameters.n_clusters:
        return "waiting for centroids"

    trail: tuple[Array, ...] = (centroids,)
    clusters = np.full(len(X), NO_GROUP, np.int8)
    space = Space(data, parameters.metric)
    partition = Voronoi if space.is_euclidean else ManhattanVoronoi
    for event in kmeans(X, centroids, scales, MEASURES[parameters.metric]):
        if isinstance(event, Moved):
            trail = (*trail, event.centroids)
        else:
            model = partition(trail[-1], scales)
            before, clusters = clusters, event.clusters.astype(np.int8)
        metrics = {"wcss": zeroed_squares(wcss(X, trail[-1], clusters), len(X), scales.max())}
        match event:
            case Moved():
                yield Step(tell_move(space, scales, trail, clusters), Line.MOVE, model, metrics)
            case Assigned():
                told = tell_assignment(space, model, trail, before, clusters)
                yield Step(told, Line.ASSIGN, model, metrics, ITERATION)
                if len(trail) > parameters.max_iter:
                    break
            case Converged():
                break
    converged = isinstance(event, Converged)
    yield Step(tell_end(space, trail, clusters, converged), Line.REPEAT, model, metrics, ITERATION)
    return "converged" if converged else "out of iterations"


def start(data: Data, parameters: Parameters, rng: np.random.Generator) -> Generator[Step, None, Array]:
    X, k = data.X, parameters.n_clusters
    if parameters.init == "k-means++":
        chosen: tuple[int, ...] = ()
        for row, weights in kmeans_plus_plus(X, k, rng):
            chosen = (*chosen, row)
            yield Step(tell_draw(data, chosen, weights), Line.START)
        return X[list(chosen)]
    if parameters.init == "manual":
        centroids = np.array(parameters.centroids[:k]).reshape(-1, X.shape[1])
        which = centres.placed(k, len(parameters.centroids))
        caption = f"Start from the {count(k, 'centroid')} {which}. Drag one to try another start."
    else:
        centroids = random_points(X, k, rng)
        caption = (
            f"Which points belong together? To find {count(k, 'cluster')}, k-means starts with "
            f"{count(k, 'random point')} as centroids. Drag one to try another start."
        )
    yield Step(centres.tell_start(data, caption, handles(centroids), k), Line.START)
    return centroids


def handles(centroids: Array) -> Centres:
    return Centres(centroids, "centroids", {"init": "manual"}, label="centroid", groups=np.arange(len(centroids)))


def empty_clusters(clusters: Array, k: int) -> str:
    empty = listing(map(str, np.flatnonzero(np.bincount(clusters, minlength=k) == 0) + 1))
    return f" No point is nearest to centroid {empty}: with no mean to move to, it stays." if empty else ""


def picture(
    space: Space, trail: tuple[Array, ...], clusters: Array, caption: str, formula: list[str], *extra: Mark
) -> Story:
    data, centroids, k = space.data, trail[-1], len(trail[-1])
    gaps = ties.zeroed(data.X - centroids[clusters], column_scales(data))
    sizes, spreads = np.bincount(clusters, minlength=k), spreads_of(data.X)
    marks = list(extra)
    if len(empty := np.flatnonzero(sizes == 0)):
        marks.append(Rings(centroids[empty], np.ones(len(empty)), label="empty cluster", role="alert"))
    rows = [(str(index + 1), f"{sizes[index]:,}", vector(position(centroids[index], spreads))) for index in range(k)]
    return Story(
        caption,
        formula,
        [*marks, handles(centroids)],
        [Table("Clusters", ("cluster", "points", "centroid"), rows, on_request=True)],
        clusters,
        {"distance to centroid": np.linalg.norm(gaps, space.p, axis=1)},
        chart_first=False,
        omits=("classes",),
    )


def spokes(data: Data, centroids: Array, clusters: Array) -> list[Mark]:
    return [Segments(data.X, centroids[clusters], role="faint", groups=clusters)] if len(data.X) <= MOST_SPOKES else []


def are_the_classes(data: Data, clusters: Array) -> bool:
    """Whether each cluster is exactly one class."""
    pairs = set(zip(data.y.tolist(), clusters.tolist(), strict=True))
    return len(pairs) == len(np.unique(data.y)) == len(np.unique(clusters))


@told_later
def tell_draw(data: Data, chosen: tuple[int, ...], weights: Array) -> Telling:
    drawn = chosen[-1]
    uniform = bool(weights.all())  # else the centroids so far have no weight
    caption = f"k-means++ draws its first centroid at random: {data.name(drawn)}."
    if len(chosen) > 1:
        odds = "Points far from every centroid are likelier to be drawn."
        if uniform:
            odds = "Every point already has a centroid on it, so any will do."
        caption = f"{odds} Centroid {len(chosen)} is {data.name(drawn)}."
    yield caption
    probabilities = weights / weights.sum()
    marks: list[Mark] = [handles(data.X[list(chosen)])]
    formula = [rf"P(x) = \frac{{1}}{{{len(weights)}}}"]
    if not uniform:
        formula = [
            r"P(x) = D(x)^2 / \sum D^2",
            f"= {tex_quotient(weights[drawn], weights.sum(), probabilities[drawn])}",
        ]
        marks.insert(0, Rings(np.arange(len(weights)), probabilities, label="probability of being drawn", role="faint"))
    story = replace(centres.unclustered(data, caption, formula, *marks), values={"probability": probabilities})
    return story if uniform else replace(story, working=lambda: working.draw_table(data, weights, drawn))


@told_later
def tell_assignment(space: Space, model: Voronoi, trail: tuple[Array, ...], before: Array, clusters: Array) -> Telling:
    data, changed = space.data, np.flatnonzero(clusters != before)
    shown = changed[0]
    caption = f"Assignment step: every point joins its nearest centroid{', by Manhattan distance' * (space.p == 1)}."
    if len(trail) > 1:
        switchers = count(len(changed), "point changes", "points change")
        caption = f"Assignment step: the boundaries follow the centroids, and {switchers} cluster."
    caption += empty_clusters(clusters, len(trail[-1]))
    yield caption
    index = "" if data.own_name(shown) else f"_{{{data.rows[shown] + 1}}}"
    formula = [
        rf"c{index} = \arg\min_j " + space.tex(f"x{index}", r"\mu_j"),
        rf"= \arg\min {tex_vector(model.distances(data.X[shown]))} = {clusters[shown] + 1}",
    ]
    marks = spokes(data, trail[-1], clusters)
    if len(trail) > 1 and len(changed) <= MOST_SPOKES:
        marks.append(Rings(changed[1:], label="changed cluster"))
    marks.append(Rings([shown], label=data.name(shown), role="focus"))
    story = picture(space, trail, clusters, caption, formula, *marks)
    focus = changed.tolist() if len(trail) > 1 else [int(shown)]
    return replace(story, working=lambda: [working.assignment_table(space, trail[-1], clusters, focus)])


@told_later
def tell_move(space: Space, scales: Array, trail: tuple[Array, ...], clusters: Array) -> Telling:
    data = space.data
    mover, shift = centres.furthest_move(trail[-2], trail[-1], scales, space.p)
    caption = f"Update step: each centroid moves to the mean of its points. Centroid {mover + 1} moves furthest."
    if not shift:
        caption, mover = "Update step: each centroid is already at the mean of its points.", clusters.min()
    caption += empty_clusters(clusters, len(trail[-1]))
    yield caption
    size, mean = int(np.count_nonzero(clusters == mover)), trail[-1][mover]
    shown = position(mean, spreads_of(data.X))
    formula = [rf"\mu_{{{mover + 1}}} = {vector_quotient(mean * size, size, shown)}", f"= {tex_vector(shown)}"]
    question = WhereTo(f"Where will centroid {mover + 1} go?", mean, about=trail[-2][mover])
    left = Rings(trail[-2], label="previous centroid")  # the boundaries are still theirs
    story = picture(
        space, trail, clusters, caption, formula, left, *centres.trail_marks(trail[-2:], "move to the mean")
    )
    return replace(
        story, question=question, working=lambda: [working.centroids_table(data, trail[-1], clusters, int(mover))]
    )


@told_later
def tell_end(space: Space, trail: tuple[Array, ...], clusters: Array, converged: bool) -> Telling:
    data = space.data
    errors = working.exact_errors(data, trail[-1], clusters)
    parts = np.bincount(clusters, errors)
    iterations, spread = count(len(trail) - 1, "iteration"), (spreads_of(data.X) ** 2).sum() * len(data.X)
    caption = f"Points were still changing cluster at the limit of {iterations}."
    if converged:
        caption = f"No point changes cluster, so k-means has converged after {iterations}."
    if len(np.flatnonzero(np.bincount(clusters))) > 1 and parts.sum() < spread:
        caption += f" The clusters explain {portion(1 - parts.sum() / spread)} of the variance."
    caption += empty_clusters(clusters, len(trail[-1]))
    yield caption
    formula = [r"\mathrm{WCSS} = \sum \|x - \mu\|^2", f"= {addition(parts)}"]

    def tables() -> list[Table]:
        assigned = working.assignment_table(space, trail[-1], clusters)
        return [assigned, working.errors_table(data, errors, clusters), *silhouettes(space, clusters)]

    story = replace(picture(space, trail, clusters, caption, formula, *centres.trail_marks(trail)), working=tables)
    # k-means never saw the classes. Their shapes appear at the end, if they say more than the colours do.
    return story if are_the_classes(data, clusters) else replace(story, omits=())


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    first = next((step.model for step in steps if isinstance(step.model, Voronoi)), None)
    if first is None or parameters.metric != "euclidean":
        return None
    settings = {"n_clusters": parameters.n_clusters, "max_iter": parameters.max_iter, "n_init": 1, "tol": 0}
    return Twin("sklearn.cluster.KMeans", settings | {"init": first.centroids.tolist()})


KMEANS = Algorithm(
    id="kmeans",
    title="k-means",
    task=Task.CLUSTER,
    parameters=Parameters,
    steps=narrate,
    code=(kmeans, kmeans_plus_plus, random_points),
    pseudocode=Line.texts(),
    grains=("half-step", "iteration"),
    grain_labels={"half-step": "step"},
    setup_stops=1,
    metrics={"wcss": "WCSS"},
    twin=twin,
    works=Example(
        examples.four_villages,
        "The clusters are round, similar in size and well separated, and k is correct. "
        "Each centroid moves to one cluster's centre.",
        {"n_clusters": 4},
        seed=249,
    ),
    fails=Example(
        "stretched",
        "The clusters are long and thin, so k-means cuts across them. "
        "On any data, a poor start can also leave it in a local minimum.",
    ),
)
