"""k nearest neighbours: a new point gets the class that the k training points nearest to it vote for.

Nothing is trained. The run classifies a few example points, then every spot, for one k after another.
The metrics are in `nearby/distances.py`, and the weights of the votes in `nearby/search.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.neighbours import knn_stories as stories
from playground.algorithms.neighbours import word_votes
from playground.algorithms.neighbours.distances import METRICS, DistanceParameters
from playground.algorithms.neighbours.drawing import rounded
from playground.algorithms.neighbours.search import ROW_LIMIT, Finder, Neighbourhood, neighbours_twin, weighting
from playground.algorithms.shared.refining import refined_scores
from playground.algorithms.shared.texts import Texts
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.models import Grid, Partition
from playground.core.parameters import choice, integer, positions, specs
from playground.core.step import Step, Steps, Story
from playground.data.words import are_counts
from playground.errors import InputError
from playground.textbook.arrays import Array
from playground.wording import count, num

VOTE = 1
SWEEP = (1, 3, 5, 9, 15, 25, 45)
MOST_LEFT_OUT = 2_000


@dataclass(frozen=True)
class Voters:
    n_neighbors: int = integer(5, "k · neighbours", 1, 100, limits=(1, 1000), log=True)
    weights: str = weighting("uniform")


@dataclass(frozen=True)
class Parameters(DistanceParameters, Voters):
    metric: str = choice(
        "auto",
        "Distance",
        {"auto": "auto"} | METRICS,
        help=f"Auto is Euclidean, or cosine for word counts. {specs(DistanceParameters)['metric'].help}",
    )
    queries: tuple[tuple[float, ...], ...] = positions("Example points", help="Drag them on the canvas.")


PSEUDOCODE = (
    "remember the training points",
    "measure the distance to each of them",
    "keep the k nearest",
    "the class with the most votes wins",
    "do so at every spot, and compare k",
)


@dataclass(frozen=True, eq=False)
class Neighbours(Partition):
    finder: Finder
    k: int
    weights: str

    def votes(self, distances: Array, rows: Array) -> Array:
        """Shape (spots, classes), from each spot's nearest rows. In a tie the first class wins."""
        return self.finder.votes(distances[:, : self.k], rows[:, : self.k], self.weights)

    def predict(self, X: Array) -> Array:
        return self.votes(*self.finder.nearest(X, self.k)).argmax(axis=1)

    def probabilities(self, X: Array) -> Array:
        votes = self.votes(*self.finder.nearest(X, self.k))
        return votes / votes.sum(axis=1, keepdims=True)

    def scores(self, X: Array) -> Array:
        """The winner alone scores: 1 far from any rival, and less the nearer it is to losing a voter to one.

        Votes jump at a border. This falls to 0 there instead, so the border is drawn straight and not in stairs.
        """
        distances, rows = self.finder.nearest(X, self.k + 2)
        votes = self.votes(distances, rows)
        winners = votes.argmax(axis=1)
        # A row for each rank, because numpy is slow to reduce along a short last axis.
        agree, distances = self.finder.data.y[rows.T.copy()] == winners, distances.T.copy()
        last_voter = (distances * agree)[: self.k].max(axis=0)
        next_rival = np.where(agree, np.inf, distances)[self.k :].min(axis=0, initial=np.inf)
        safety = np.minimum(1 - last_voter / next_rival.clip(1e-150), np.where(agree.all(axis=0), 1, 0.5))
        if self.weights != "uniform":
            *_, second, first = np.sort(votes, axis=1).T
            safety = np.minimum(safety if self.weights == "distance" else 1, 1 - second / first)
        scores = np.zeros(votes.shape)
        scores[np.arange(len(X)), winners] = safety.clip(1e-9)
        return scores

    def grid_scores(self, grid: Grid) -> Array:
        return refined_scores(grid, self.scores, safe_score=1)

    def edges(self, feature: int) -> Array | None:
        return self.finder.edges(feature)

    def poll(self, spot: Array) -> tuple[Neighbourhood, Array]:
        near = self.finder.around(spot, self.k, self.weights)
        return near, self.votes(near.distances[None], near.rows[None])[0]

    def explain(self, x: Array) -> Story:
        near, votes = self.poll(x)
        found = f"Within a distance of {num(near.radius)}: {count(self.k, 'neighbour')}."
        return Story(f"{found} {stories.verdict(self, votes)}", marks=stories.voters(self, near))


def knn(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    finder = Finder(data, with_metric(data, parameters))
    model = Neighbours(finder, min(parameters.n_neighbors, len(data.X)), parameters.weights)
    if texts := Texts.of(data):
        return (yield from among_messages(texts, model, parameters, rng))
    spots = typed_spots(data, parameters.queries) if parameters.queries else telling_spots(model, rng)
    demo = Demonstration(model, spots)
    yield Step(stories.tell_start(demo, parameters.n_neighbors), 1, grain=VOTE)
    for index, spot in enumerate(spots):
        near, votes = model.poll(spot)
        yield Step(stories.tell_distances(demo, index, near), 2)
        yield Step(stories.tell_neighbours(demo, index, near, votes), 3)
        yield Step(stories.tell_vote(demo, index, near, votes), 4, grain=VOTE)
    return (yield from sweep(demo))


def among_messages(texts: Texts, model: Neighbours, parameters: Parameters, rng: np.random.Generator) -> Steps:
    """The same, with real messages as the examples: a blend of two would mean nothing."""
    told = word_votes.tell_memory(texts, model.k, parameters.n_neighbors, bool(parameters.queries))
    yield Step(told, 1, model, grain=VOTE)
    queries = word_votes.telling_queries(texts, model.finder, model.k, model.weights, rng)
    for query in queries:
        yield Step(word_votes.tell_likeness(query), 2, model)
        yield Step(word_votes.tell_alike(query), 3, model)
        yield Step(word_votes.tell_ballot(query, stories.verdict(model, query.votes)), 4, model, grain=VOTE)
    return (yield from sweep(Demonstration(model, queries[-1].near.spot[None], queries[-1])))


def sweep(demo: "Demonstration") -> Steps:
    model = demo.model
    for k in (k for k in SWEEP if k < len(model.finder.data.X)):
        tried = replace(model, k=k)
        yield Step(stories.tell_sweep(demo, tried), 5, tried, {"k": k}, VOTE)
    yield Step(stories.tell_chosen(demo), 5, model, {"k": model.k}, VOTE)
    return "classified"


def with_metric(data: Data, parameters: Parameters) -> Parameters:
    """By Euclidean distance all short messages are near each other, whatever they say. Cosine ignores length."""
    automatic = "cosine" if are_counts(data.features) else "euclidean"
    return replace(parameters, metric=automatic) if parameters.metric == "auto" else parameters


def typed_spots(data: Data, queries: Sequence[Sequence[float]]) -> Array:
    """A point that is dragged among categories belongs to the nearest."""
    spots = np.array(queries, float)
    if spots.shape[1] != len(data.features):
        raise InputError(f"Each example point needs {count(len(data.features), 'coordinate')}, one for each feature.")
    for index, feature in enumerate(data.features):
        if feature.categorical:
            spots[:, index] = spots[:, index].round().clip(0, len(feature.levels) - 1)
    return spots


def telling_spots(model: Neighbours, rng: np.random.Generator) -> Array:
    """Among blends of two rows: a clear case and two close votes, apart from each other and with room to be seen."""
    data = model.finder.data
    first, second = data.X[rng.integers(len(data.X), size=(2, 40))]
    whole = np.array([feature.categorical for feature in data.features]) | model.finder.ruler.counts_matches
    picked = np.where(rng.random(first.shape) < 0.5, first, second)
    spots = np.where(whole, picked, rounded((first + second) / 2, data))
    distances, rows = model.finder.nearest(spots, model.k)
    votes = model.votes(distances, rows)
    share, room = votes.max(axis=1) / votes.sum(axis=1), distances[:, 0] / (distances[:, 0].max() or 1)
    chosen, scaled = (
        [(2 * share + room).argmax()],
        spots / np.where(np.ptp(spots, axis=0) > 0, np.ptp(spots, axis=0), 1),
    )
    for _ in range(2):
        apart = np.linalg.norm(scaled[:, None] - scaled[chosen], axis=2).min(axis=1)
        chosen.append((room - 2 * share + 10 * apart.clip(max=0.3)).argmax())
    return spots[chosen]


@dataclass(frozen=True, eq=False)
class Demonstration:
    """What the steps' stories share."""

    model: Neighbours
    spots: Array
    query: word_votes.Query | None = None  # among messages

    @cached_property
    def tested(self) -> Array:
        size = len(self.model.finder.data.X)
        return np.linspace(0, size - 1, min(size, MOST_LEFT_OUT)).astype(int)

    @cached_property
    def right(self) -> dict[int, tuple[int, int]]:
        """For each k, how many training points it gets right: as they are, and with each left out of its own vote."""
        finder, data, tested = self.model.finder, self.model.finder.data, self.tested
        ks = sorted(k for k in {*SWEEP, self.model.k} if k < len(data.X) or k == self.model.k)
        finder.remember(tested, ks[-1] + 1)
        within, without = finder.nearest(data.X[tested], ks[-1]), finder.others(tested, ks[-1])

        def hits(k: int, distances: Array, rows: Array) -> int:
            return int((replace(self.model, k=k).votes(distances, rows).argmax(axis=1) == data.y[tested]).sum())

        return {k: (hits(k, *within), hits(k, *without)) for k in ks}


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    return neighbours_twin("KNeighborsClassifier", data, with_metric(data, parameters))


KNN = Algorithm(
    id="knn",
    title="k nearest neighbours",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=knn,
    pseudocode=PSEUDOCODE,
    grains=("part", "vote"),
    metrics={"k": "k"},
    accepts_nominal=True,
    row_limit=ROW_LIMIT,
    twin=twin,
    works=Example("moons", "Borders of any shape, as long as points that are close tend to share a class."),
    fails=Example(
        "wine",
        "Columns in different units: proline, in the hundreds, decides who is near, until scaling is switched on.",
        features=("proline", "flavanoids"),
    ),
)
