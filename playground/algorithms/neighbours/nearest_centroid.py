"""Nearest centroid: sum up each class by its centre, and give a point the class of the nearest one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from playground.algorithms.shared.queries import (
    Query,
    given_queries,
    query_parameter,
    unlabelled_parameter,
    without_queries,
)
from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars, Table
from playground.core.marks import Centres, Dots, Labels, Mark, Segments, Sketch
from playground.core.models import Partition
from playground.core.parameters import choice
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Dataset, drawn
from playground.printing.arithmetic import tex_addends
from playground.printing.estimates import estimate
from playground.printing.exact import exact, exact_and_decimal, exact_vector
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neighbours.nearest_centroid import NEARNESS, class_centroids, distances_to, nearest_centroid
from playground.wording import count, listing, num, tex, tex_sum, tex_vector, vector

STAGE = 1
FEW_SPOKES, MOST_SPOKES = 20, 600
MOST_BISECTORS, MOST_BARS = 6, 12
MOST_COLUMNS = 5


@dataclass(frozen=True)
class Parameters:
    metric: str = choice(
        "euclidean",
        "Distance",
        {"euclidean": "Euclidean, to means", "manhattan": "Manhattan, to medians"},
        help="Euclidean distance uses the mean of each class, which minimises the squared distances. "
        "Manhattan distance uses the median, which minimises the Manhattan distances.",
    )
    query: tuple[tuple[float, ...], ...] = query_parameter()
    work_out_unlabelled: bool = unlabelled_parameter()


class Line(Pseudocode):
    CENTRE = "μ = the mean of each class"
    BISECT = "two classes meet where equally far"
    CLASSIFY = "predict the class of the nearest μ"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return Line.texts({Line.CENTRE: "μ = the median of each class"} if parameters.metric == "manhattan" else None)


@dataclass(frozen=True, eq=False)
class Centroids(Partition):
    centres: Array  # (classes, d)
    classes: tuple[str, ...]
    euclidean: bool
    scales: Array  # (d,): of the rounding error in each feature of a centre

    @property
    def affine(self) -> bool:
        return self.euclidean

    @property
    def metric(self) -> str:
        return "euclidean" if self.euclidean else "cityblock"

    def distances(self, X: Array) -> Array:
        return distances_to(X, self.centres, self.metric, self.scales)

    def predict(self, X: Array) -> Array:
        return nearest_centroid(X, self.centres, self.metric, self.scales)

    def scores(self, X: Array) -> Array:
        nearness = NEARNESS[self.metric](X, self.centres, self.scales)
        return nearness if self.euclidean else nearness / (np.ptp(self.centres, axis=0).sum() or 1)

    def between(self, first: int, second: int) -> "Centroids":
        return replace(self, centres=self.centres[[first, second]], classes=(self.classes[first], self.classes[second]))

    def explain(self, x: Array) -> Story:
        distances, scores = self.distances(x[None])[0], self.scores(x[None])[0]
        best, near = scores.argmax(), np.argsort(-scores, kind="stable")[:4]
        tied = scores == scores[best]
        distances = np.where(tied, distances[best], distances)[near]
        texts = list(map(num, [*apart(*distances[:2]), *distances[2:]]))
        told = listing(f"{text} from {self.classes[c]}" for text, c in zip(texts, near, strict=True))
        outcome = "A tie goes to the first class" if tied.sum() > 1 else "The nearest centroid wins"
        lines = Segments(x, self.centres[near], texts=texts, label="distance", groups=near)
        return Story(f"This point is {told}. {outcome}: {self.classes[best]}.", marks=[lines])


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    data = data if parameters.work_out_unlabelled else without_queries(data)
    X, euclidean, classes = data.X, parameters.metric == "euclidean", range(len(data.classes))
    scales = np.abs(X[0]) + np.abs(X - X[0]).mean(axis=0) + [scaling_offset(data, j) for j in range(X.shape[1])]
    centroids = class_centroids(X, data.y, np.mean if euclidean else np.median, scales)
    model = Centroids(centroids, data.classes, euclidean, scales)
    queries = given_queries(data, parameters.query) or [Query(query_point(model), "the query point")]
    for c in classes:
        yield Step(tell_centre(data, model, queries[0], c), Line.CENTRE, grain=STAGE * (c == classes[-1]))
    pairs = list(combinations(classes, 2))
    for done in range(1, len(pairs) + 1):
        yield Step(
            tell_bisector(data, model, queries[0], pairs[:done]), Line.BISECT, grain=STAGE * (done == len(pairs))
        )
    for query in queries:
        yield Step(tell_regions(data, model, query), Line.CLASSIFY, model, grain=STAGE)
    return None


def shown(model: Centroids, spot: Array) -> list[float]:
    """With the digits that tell the centroids apart, however far they all are from 0."""
    reach = np.ptp(model.centres, axis=0)
    return [estimate(value, each / 100 or np.inf) for value, each in zip(spot.tolist(), reach.tolist(), strict=True)]


def query_point(model: Centroids) -> Array:
    """Among the centroids, and nearer to the last."""
    return 0.45 * model.centres[-1] + 0.25 * model.centres.mean(axis=0) + 0.3 * model.centres[0]


def distance_chart(model: Centroids, query: Query, known: int, decided: bool) -> Bars:
    distances = model.distances(query.x[None])[0]
    farthest, distances = float(distances.max()), distances[:known]
    classes = np.sort(np.argsort(distances, kind="stable")[:MOST_BARS]).tolist()
    nearest = [classes.index(distances.argmin())] if decided else []
    names = [model.classes[c] for c in classes]
    return Bars(
        "Distances", names, distances[classes], f"distance from {query.name}", nearest, groups=classes, full=farthest
    )


def picture(
    data: Data,
    model: Centroids,
    query: Query,
    known: int,
    caption: str,
    formula: list[str],
    *extra: Mark,
    answer: int | None = None,
) -> Story:
    centres, decided = model.centres[:known], answer is not None
    listed = range(known)[-4:]
    columns = [shown(model, centres[c]) for c in listed]
    rows = [[feature.name, *(num(column[j]) for column in columns)] for j, feature in enumerate(data.features)]
    chart = Table("Centroids", ["centroid", *(data.classes[c] for c in listed)], rows, on_request=True)
    initials = [name[:1].upper() for name in data.classes]
    texts = initials[:known] if len(set(initials)) == len(initials) else ()
    at, name = query.x[None], query.name.removeprefix("the ")
    marks = [*extra, Centres(centres, texts=texts, label="centroid", groups=range(known))]
    if answer is not None:
        marks += [Dots(at, groups=[answer]), Labels(at, [f"{name}: {data.classes[answer]}"], role="focus")]
    else:
        lines = Segments(at, centres, dashed=True, label="distance", groups=range(known), thickness=0.7)
        marks = [lines, *marks, Dots(at), Labels(at, [f"{name}: ?"], role="focus")]
    return Story(
        caption,
        formula,
        marks,
        [distance_chart(model, query, known, decided), chart],
        working=lambda: [centroid_table(data, model, known), *([distance_table(model, query)] if decided else [])],
    )


def centroid_table(data: Data, model: Centroids, known: int) -> Table:
    features, rows = data.features[:MOST_COLUMNS], []
    for c in range(known):
        cells = map(exact_and_decimal, model.centres[c, :MOST_COLUMNS])
        rows.append([data.classes[c], str(np.count_nonzero(data.y == c)), *cells])
    title = f"Each class's {'mean' if model.euclidean else 'median'}"
    return Table(title, ["class", "rows", *(feature.name for feature in features)], rows, [known - 1])


def distance_table(model: Centroids, query: Query) -> Table:
    distances = model.distances(query.x[None])[0]
    columns = {"centroid": list(model.classes)}
    if len(query.x) <= MOST_COLUMNS:
        columns["difference"] = list(map(exact_vector, ties.zeroed(query.x - model.centres, model.scales)))
    if model.euclidean:
        columns["squared"] = list(map(exact, distances**2))
    columns["distance"] = list(map(num, distances))
    rows = list(zip(*columns.values(), strict=True))
    return Table(f"Distances from {query.name}", list(columns), rows, model.predict(query.x[None]).tolist())


@told_later
def tell_centre(data: Data, model: Centroids, query: Query, c: int) -> Telling:
    rows, centre = np.flatnonzero(data.y == c), model.centres[c]
    how = "Average" if model.euclidean else "Take the middle value of"
    caption = f"{how} each feature over the {count(len(rows), 'point')} of {data.classes[c]}. "
    printed = shown(model, centre)
    caption += f"That is its centroid, {vector(printed)}."
    yield caption
    formula = [rf"\mu = {tex_vector(printed)}"]
    if model.euclidean:
        [sums] = operands(printed, lambda sums: sums / len(rows), centre * len(rows))
        formula.insert(0, rf"\mu = {tex_vector(sums)}\ /\ {len(rows)}")
    some = rows[:MOST_SPOKES]
    spokes = Segments(some, centre, role="faint" if len(some) > FEW_SPOKES else "plain", groups=data.y[some])
    question = WhereTo(f"Where is the centroid of {data.classes[c]}?", centre, some)
    return replace(picture(data, model, query, c + 1, caption, formula, spokes), question=question)


@told_later
def tell_bisector(data: Data, model: Centroids, query: Query, pairs: list[tuple[int, int]]) -> Telling:
    pair = model.between(*pairs[-1])
    (start, end), names = pair.centres, " and ".join(pair.classes)
    gap = pair.distances(start[None])[0, 1]
    shape = "a straight line, the perpendicular bisector" if model.euclidean else "a bent line through their middle"
    caption = f"The centroids of {names} are {num(gap)} apart. The points equally far from both form {shape}."
    if not gap:
        caption = f"{names} have the same centroid, so no line parts them. The tie goes to {pair.classes[0]}."
    yield caption
    distance, middle = tex_addends(np.abs(end - start), gap), ties.zeroed((start + end) / 2, model.scales)
    if model.euclidean:
        [squares] = operands(gap, lambda squares: np.sqrt(squares.sum()), (end - start) ** 2)
        distance = rf"\sqrt{{{tex_sum(squares)}}}"
    formula = [f"d = {distance}", f"= {tex(gap)}", rf"\text{{middle}} = {tex_vector(shown(model, middle))}"]
    marks: list[Mark] = [Sketch(model.between(*earlier), label="earlier") for earlier in pairs[-MOST_BISECTORS:-1]]
    marks += [Segments(start, end), Sketch(pair, False, label="bisector", role="focus")]
    return picture(data, model, query, len(data.classes), caption, formula, *marks)


@told_later
def tell_regions(data: Data, model: Centroids, query: Query) -> Telling:
    answer = int(model.predict(query.x[None])[0])
    right, classes = int((model.predict(data.X) == data.y).sum()), len(data.classes)
    caption = (
        f"Every point gets the class of its nearest centroid, so {query.name} is {data.classes[answer]}. "
        f"The rule gets {right:,} of {count(len(data.y), 'training point')} right."
    )
    yield caption
    formula = [r"\hat y = \text{the } c \text{ with least } d(x, \mu_c)"]
    story = picture(data, model, query, classes, caption, formula, *model.explain(query.x).marks, answer=answer)
    return replace(story, values={"to own centroid": model.distances(data.X)[np.arange(len(data.y)), data.y]})


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    return Twin("sklearn.neighbors.NearestCentroid", {"metric": parameters.metric})


def three_clusters() -> Dataset:
    rng, classes = np.random.default_rng(2), np.repeat([0, 1, 2], 12)
    centres = np.array([[2.0, 2.0], [8.2, 1.8], [5.8, 4.8]])
    return drawn("Three clusters", (centres[classes] + rng.normal(0, 0.8, (36, 2))).round(1), classes, "ABC")


NEAREST_CENTROID = Algorithm(
    id="nearest-centroid",
    title="Nearest centroid",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(class_centroids, distances_to, nearest_centroid),
    pseudocode=pseudocode,
    grains=("class", "stage"),
    grain_labels={"class": "step", "stage": "task"},
    twin=twin,
    works=Example(
        three_clusters,
        "Each class is one round cluster, and all have a similar spread. "
        "One centroid is enough to describe each class.",
        test_share=0,
    ),
    fails=Example(
        "circles",
        "One class is a ring around the other. "
        "Both centroids lie near the centre, so they cannot separate the classes.",
    ),
)
