"""k nearest neighbours: a new point gets the class that the k training points nearest to it vote for.

Nothing is trained. The run classifies a few example points, then every spot, for one k after another.
The metrics are in `nearby/distances.py`, and the weights of the votes in `nearby/search.py`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from playground.algorithms.classify import word_votes
from playground.algorithms.classify.texts import Texts
from playground.algorithms.nearby.distances import METRICS, DistanceParameters
from playground.algorithms.nearby.drawing import describe, distance_formula, rings, rounded, shape
from playground.algorithms.nearby.refining import refined_scores
from playground.algorithms.nearby.search import ROW_LIMIT, Finder, Neighbourhood, neighbours_twin, weigh, weighting
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Curve, Curves, Table
from playground.core.marks import Centres, Mark, Rings, Segments
from playground.core.models import Grid, Partition
from playground.core.parameters import choice, integer, positions, specs
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.data.words import are_counts
from playground.errors import InputError
from playground.wording import count, listing, num, percent, tex, tex_sum

VOTE = 1
SWEEP = (1, 3, 5, 9, 15, 25, 45)
MOST_LEFT_OUT = 2_000
MOST_LINES = 100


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
        classes = len(self.finder.data.classes)
        ballots = self.finder.data.y[rows[:, : self.k]] + classes * np.arange(len(rows))[:, None]
        weights = None if self.weights == "uniform" else weigh(distances[:, : self.k], self.weights).ravel()
        return np.bincount(ballots.ravel(), weights, len(rows) * classes).reshape(-1, classes)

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
        return Story(f"{found} {verdict(self, votes)}", marks=voters(self, near))


def knn(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    finder = Finder(data, with_metric(data, parameters))
    model = Neighbours(finder, min(parameters.n_neighbors, len(data.X)), parameters.weights)
    if texts := Texts.of(data):
        finder.ruler = word_votes.WideRuler(data, with_metric(data, parameters))
        return (yield from among_messages(texts, model, rng))
    spots = typed_spots(data, parameters.queries) if parameters.queries else telling_spots(model, rng)
    demo = Demonstration(model, spots)
    yield Step(tell_start(demo, parameters.n_neighbors), 1, grain=VOTE)
    for index, spot in enumerate(spots):
        near, votes = model.poll(spot)
        yield Step(tell_distances(demo, index, near), 2)
        yield Step(tell_neighbours(demo, index, near, votes), 3)
        yield Step(tell_vote(demo, index, near, votes), 4, grain=VOTE)
    return (yield from sweep(demo))


def among_messages(texts: Texts, model: Neighbours, rng: np.random.Generator) -> Steps:
    """The same, with real messages as the examples: a blend of two would mean nothing."""
    yield Step(word_votes.tell_memory(texts, model.k), 1, model, grain=VOTE)
    queries = word_votes.telling_queries(texts, model.finder, model.k, model.weights, rng)
    for query in queries:
        yield Step(word_votes.tell_likeness(query), 2, model)
        yield Step(word_votes.tell_alike(query), 3, model)
        yield Step(word_votes.tell_ballot(query, verdict(model, query.votes)), 4, model, grain=VOTE)
    return (yield from sweep(Demonstration(model, queries[-1].near.spot[None], queries[-1])))


def sweep(demo: "Demonstration") -> Steps:
    model = demo.model
    for k in (k for k in SWEEP if k < len(model.finder.data.X)):
        tried = replace(model, k=k)
        yield Step(tell_sweep(demo, tried), 5, tried, {"k": k}, VOTE)
    yield Step(tell_chosen(demo), 5, model, {"k": model.k}, VOTE)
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


# What each step says and shows


def verdict(model: Neighbours, votes: Array) -> str:
    classes, order = model.finder.data.classes, np.argsort(-votes, kind="stable")
    tally = listing((f"{num(votes[each])} for {classes[each]}" for each in order if votes[each]), most=4)
    outcome = "A tie goes to the first class, " if votes[order[0]] == votes[order[1]] else "So the class is "
    return (
        f"The {'votes' if model.weights == 'uniform' else 'weighted votes'} are {tally}. {outcome}{classes[order[0]]}."
    )


def voters(model: Neighbours, near: Neighbourhood) -> list[Mark]:
    lines = Segments(near.spot, near.rows, label="vote", groups=model.finder.data.y[near.rows])
    weights = [] if model.weights == "uniform" else [rings(near)]
    return [shape(model.finder.ruler, near, "neighbourhood"), lines, *weights]


def examples(demo: Demonstration, decided: int, model: Neighbours | None = None) -> Centres:
    groups = np.where(np.arange(len(demo.spots)) < decided, (model or demo.model).predict(demo.spots), NO_GROUP)
    return Centres(demo.spots, "queries", label="new point", groups=groups)


def ranking(model: Neighbours, near: Neighbourhood, chosen: bool, weighed: bool = False) -> Table:
    data = model.finder.data
    (distances,), (rows,) = model.finder.nearest(near.spot[None], max(model.k + 3, 14))
    # A few categories can be compared by eye.
    spelt = len(data.features) <= 4 and all(feature.categorical for feature in data.features)
    names = [describe(data, data.X[row]) if spelt else data.name(row) for row in rows]
    cells = [
        [names[rank], data.classes[data.y[row]], num(distance), num(near.weights[rank]) if rank < model.k else ""]
        for rank, (row, distance) in enumerate(zip(rows, distances, strict=True))
    ]
    header = ["nearest", "class", "distance", "vote"][: 3 + weighed]
    return Table("Nearest", header, [row[: len(header)] for row in cells], range(model.k if chosen else 0))


def accuracy_chart(demo: Demonstration, k: int | None) -> Curves:
    ks, shares = np.array(list(demo.right)), np.array(list(demo.right.values())) / len(demo.tested)
    curves = [Curve("train", ks, shares[:, 0]), Curve("leave-one-out", ks, shares[:, 1], dashed=True)]
    return Curves("Sweep", curves, "accuracy by k", k, percent=True)


@told_later
def tell_start(demo: Demonstration, asked: int) -> Story:
    data, k = demo.model.finder.data, demo.model.k
    caption = f"Training is just remembering the {len(data.X):,} points. "
    if k < asked:
        caption += f"That is fewer than k = {asked}, so all of them will vote."
    elif demo.model.finder.ruler.metric == "hamming" and not all(each.categorical for each in data.features):
        caption += "Hamming asks only whether two numbers are exactly equal: binning may suit them better."
    else:
        caption += f"Each numbered point is new, and will ask its {count(k, 'nearest neighbour')}."
    sizes = [(name, str(size)) for name, size in zip(data.classes, np.bincount(data.y), strict=False)]
    formula = [rf"n = {len(data.X)},\ k = {k}"]
    return Story(caption, formula, [examples(demo, 0)], [Table("Memory", ("class", "points"), sizes)])


@told_later
def tell_distances(demo: Demonstration, index: int, near: Neighbourhood) -> Story:
    finder, nearest, distance = demo.model.finder, near.rows[0], near.distances[0]
    caption = (
        f"Measure the {METRICS[finder.ruler.metric]} distance from new point {index + 1}, "
        f"{describe(finder.data, near.spot)}, to every point. The least is {num(distance)}, "
        f"to {describe(finder.data, finder.data.X[nearest])}."
    )
    size = len(finder.data.X)
    marks = [
        Segments(near.spot, np.arange(0, size, size // MOST_LINES + 1), label="distance", role="faint"),
        Rings([nearest], label="nearest", role="focus"),
        examples(demo, index),
    ]
    distances = finder.ruler.between(finder.ruler.coordinates(near.spot[None]), finder.stored)[0]
    formula = distance_formula(finder.ruler, near.spot, nearest, distance)
    return Story(caption, formula, marks, [ranking(demo.model, near, False)], values={"distance": distances})


@told_later
def tell_neighbours(demo: Demonstration, index: int, near: Neighbourhood, votes: Array) -> Story:
    model, ruler = demo.model, demo.model.finder.ruler
    distances = ruler.between(ruler.coordinates(near.spot[None]), model.finder.stored)[0]
    caption = (
        f"Keep the {model.k} nearest. The neighbourhood grows until it holds them, at a distance of {num(near.radius)}."
    )
    if (spare := int((distances <= near.radius * (1 + 1e-7)).sum()) - model.k) > 0:
        caption += f" Ties go by row order, which leaves out {spare}."
    marks = [shape(ruler, near, "neighbourhood"), Rings(near.rows, label="neighbour"), examples(demo, index)]
    formula = distance_formula(ruler, near.spot, near.rows[-1], near.radius)
    return Story(caption, formula, marks, [ranking(model, near, True)], values={"distance": distances})


@told_later
def tell_vote(demo: Demonstration, index: int, near: Neighbourhood, votes: Array) -> Story:
    model, winner, nearest = demo.model, int(votes.argmax()), tex(near.distances[0])
    theirs = near.weights[model.finder.data.y[near.rows] == winner]
    formula = [
        rf"\text{{votes}} = {tex_sum(theirs)}" + (f" = {tex(votes[winner])}" if len(theirs) > 1 else ""),
        rf"\text{{share}} = {tex(votes[winner])} / {tex(votes.sum())} = {tex(votes[winner] / votes.sum())}",
    ]
    if model.weights != "uniform" and 0 < near.distances[0] < near.radius * (1 - 1e-7):
        rule = f"1 / {nearest}" if model.weights == "distance" else f"1 - {nearest} / {tex(near.radius)}"
        formula.insert(0, f"w_1 = {rule} = {tex(near.weights[0])}")
    return Story(
        f"New point {index + 1}: {verdict(model, votes).replace('The', 'the', 1)}",
        formula,
        [*voters(model, near), examples(demo, index + 1)],
        [ranking(model, near, True, weighed=True)],
        question=WhichClass(f"Which class does new point {index + 1} get?", near.spot, winner),
    )


def regions(demo: Demonstration, model: Neighbours, caption: str, cursor: int | None, *marks: Mark) -> Story:
    (seen, left_out), size = demo.right[model.k], len(demo.tested)
    formula = [
        rf"\text{{{name}}} = {right} / {size} = {right / size:.3f}"
        for name, right in (("train", seen), ("leave-one-out", left_out))
    ]
    story = Story(caption, formula, marks, [accuracy_chart(demo, cursor)])
    if demo.query:
        return demo.query.texts.on_map(replace(story, marks=replace(demo.query, k=model.k).lines()))
    return story


@told_later
def tell_sweep(demo: Demonstration, model: Neighbours) -> Story:
    seen, left_out = (percent(right / len(demo.tested)) for right in demo.right[model.k])
    rule = "copies its nearest point" if model.k == 1 else f"asks its {model.k} nearest points"
    caption = (
        f"With k = {model.k}, every {'message' if demo.query else 'spot'} {rule}. "
        f"That gets {seen} of the training points right, and {left_out} when none may vote for itself."
    )
    outline = shape(model.finder.ruler, model.poll(demo.spots[-1])[0], "neighbourhood")
    return regions(demo, model, caption, model.k, outline, examples(demo, len(demo.spots), model))


@told_later
def tell_chosen(demo: Demonstration) -> Story:
    k, left_out = demo.model.k, {k: right / len(demo.tested) for k, (_, right) in demo.right.items()}
    best = max(left_out, key=lambda each: (left_out[each], each == k))
    rival = "No k tried does better." if best == k else f"The best k tried is {best}, with {percent(left_out[best])}."
    caption = f"The model with your k = {k} gets {percent(left_out[k])} right when no point votes for itself. {rival}"
    return regions(demo, demo.model, caption, None)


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
