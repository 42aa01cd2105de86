"""k nearest neighbours: a new point gets the class that the k training points nearest to it vote for.

Nothing is trained. The run classifies a few example points, then every spot, for one k after another.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.neighbours.distances import METRICS, DistanceParameters
from playground.algorithms.neighbours.drawing import rounded
from playground.algorithms.neighbours.knn import messages, points
from playground.algorithms.neighbours.knn.model import Neighbours
from playground.algorithms.neighbours.neighbourhoods import (
    ROW_LIMIT,
    Neighbourhood,
    NeighbourParameters,
    neighbours_twin,
)
from playground.algorithms.neighbours.search import Finder
from playground.algorithms.shared.queries import given_queries, unlabelled_parameter, without_queries
from playground.algorithms.shared.texts import Texts
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.parameters import choice, positions, specs
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps
from playground.data.dataset import Recipe
from playground.data.words import are_counts
from playground.textbook.arrays import Array
from playground.textbook.neighbours.knn import Chosen, Measured, Voted, knn

VOTE = 1


class Line(Pseudocode):
    REMEMBER = "remember the training points"
    MEASURE = "measure the distance to each of them"
    KEEP = "keep the k nearest"
    VOTE = "the class with the most votes wins"
    SWEEP = "do so everywhere, and compare k"


@dataclass(frozen=True)
class Parameters(DistanceParameters, NeighbourParameters):
    metric: str = choice(
        "auto",
        "Distance",
        {"auto": "auto"} | METRICS,
        help=f"Auto is Euclidean, or cosine for word counts. {specs(DistanceParameters)['metric'].help}",
    )
    queries: tuple[tuple[float, ...], ...] = positions(
        "Query points",
        help="The points to classify. Type them, or drag them on the canvas. If empty, the unlabelled rows are used.",
    )
    work_out_unlabelled: bool = unlabelled_parameter()


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = data if parameters.work_out_unlabelled else without_queries(data)
    finder = Finder(data, with_metric(data, parameters))
    model = Neighbours(finder, min(parameters.n_neighbors, len(data.X)), parameters.weigh)
    if texts := Texts.of(data):
        return (yield from among_messages(texts, model, parameters, rng))
    queries = given_queries(data, parameters.queries) or given_queries(data, telling_spots(model, rng).tolist())
    spots = np.array([query.x for query in queries])
    examples = points.Examples(model, spots, queries)
    yield Step(points.tell_start(examples, parameters.n_neighbors), Line.REMEMBER, grain=VOTE)
    for index, spot in enumerate(spots):
        for event in model.classify(spot):
            match event:
                case Measured(distances):
                    yield Step(points.tell_distances(examples, index, distances), Line.MEASURE)
                case Chosen():
                    near = Neighbourhood(spot, *event)
                    yield Step(points.tell_neighbours(examples, index, distances, near), Line.KEEP)
                case Voted(votes):
                    yield Step(points.tell_vote(examples, index, distances, near, votes), Line.VOTE, grain=VOTE)
    return (yield from sweep(examples))


def among_messages(texts: Texts, model: Neighbours, parameters: Parameters, rng: np.random.Generator) -> Steps:
    """The same, with real messages as the examples: a blend of two would mean nothing."""
    told = messages.tell_memory(texts, model.k, parameters.n_neighbors, bool(parameters.queries))
    yield Step(told, Line.REMEMBER, model, grain=VOTE)
    for query in messages.telling_queries(texts, model, rng):
        for event in model.classify(query.spot, query.itself):
            match event:
                case Measured(distances):
                    yield Step(messages.tell_distances(query, distances), Line.MEASURE, model)
                case Chosen():
                    near = Neighbourhood(query.spot, *event)
                    yield Step(messages.tell_neighbours(query, near), Line.KEEP, model)
                case Voted(votes):
                    yield Step(messages.tell_vote(query, near, votes), Line.VOTE, model, grain=VOTE)
    return (yield from sweep(points.Examples(model, query.spot[None], message=query)))


def sweep(examples: points.Examples) -> Steps:
    model = examples.model
    for k in (k for k in points.SWEEP if k < len(model.data.X)):
        tried = replace(model, k=k)
        yield Step(points.tell_sweep(examples, tried), Line.SWEEP, tried, {"k": k}, VOTE)
    yield Step(points.tell_chosen(examples), Line.SWEEP, model, {"k": model.k}, VOTE)
    return "classified"


def with_metric(data: Data, parameters: Parameters) -> Parameters:
    """By Euclidean distance all short messages are near each other, whatever they say. Cosine ignores length."""
    automatic = "cosine" if are_counts(data.features) else "euclidean"
    return replace(parameters, metric=automatic) if parameters.metric == "auto" else parameters


def telling_spots(model: Neighbours, rng: np.random.Generator) -> Array:
    """Among blends of two rows: a clear case and two close votes, apart from each other and with room to be seen."""
    data = model.data
    first, second = data.X[rng.integers(len(data.X), size=(2, 40))]
    whole = np.array([feature.categorical for feature in data.features]) | model.finder.metric.counts_matches
    picked = np.where(rng.random(first.shape) < 0.5, first, second)
    spots = np.where(whole, picked, rounded((first + second) / 2, data))
    distances, rows = model.finder.nearest(spots, model.k)
    votes = model.votes(distances, rows)
    share, room = votes.max(axis=1) / votes.sum(axis=1), distances[:, 0] / (distances[:, 0].max() or 1)
    scaled = spots / np.where(np.ptp(spots, axis=0) > 0, np.ptp(spots, axis=0), 1)
    chosen = [(2 * share + room).argmax()]
    for _ in range(2):
        apart = np.linalg.norm(scaled[:, None] - scaled[chosen], axis=2).min(axis=1)
        chosen.append((room - 2 * share + 10 * apart.clip(max=0.3)).argmax())
    return spots[chosen]


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    return neighbours_twin("KNeighborsClassifier", data, with_metric(data, parameters))


KNN = Algorithm(
    id="knn",
    title="k-nearest neighbours",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(knn,),
    pseudocode=Line.texts(),
    grains=("part", "vote"),
    grain_labels={"part": "step"},
    metrics={"k": "k"},
    accepts_nominal=True,
    row_limit=ROW_LIMIT,
    twin=twin,
    works=Example(
        Recipe("moons", 60, 0.7, 12),
        "Nearby points usually have the same class, "
        "so a vote of the nearest neighbours can follow this curved boundary.",
        test_share=0,
        seed=1429,
    ),
    fails=Example(
        "wine",
        "Proline has much larger values than the other feature, so it dominates the distances. "
        "Switch on scaling to fix this.",
        features=("proline", "flavanoids"),
    ),
)
