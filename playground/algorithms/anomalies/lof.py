"""The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000): an outlier is sparser than its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.anomalies import examples, ranking, working
from playground.algorithms.anomalies.neighbours import EXAMPLE, GRAINS, PHASE, Neighbours, Scoring, bar_room
from playground.algorithms.clustering.distance_tables import names_of
from playground.algorithms.clustering.spaces import Space, metric_parameter
from playground.algorithms.shared.scales import equalised, snapped
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars, Table
from playground.core.marks import Labels, Mark, Rings, Role, Segments
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient
from playground.printing.exact import exact, exact_and_decimal
from playground.printing.rounding import operands
from playground.textbook.anomalies.lof import local_density, lof, lof_with_ties, outlier_factor, reach
from playground.textbook.anomalies.neighbours import nearest_others
from playground.textbook.arrays import Array
from playground.wording import num, tex, tex_sum

LABEL = "LOF"
FITS_IN = 1.2  # the factor up to which a point is called ordinary
K_DISTANCE: Role = "faint"  # the other roles are for the circles of the densities
LABEL_ROOM = 0.1  # of the data's range: a label is left out where it would hide a point


class Line(Pseudocode):
    FIND = "find a point's k nearest neighbours"
    DENSITY = "lrd = 1 / mean reachability distance"
    FACTOR = "LOF = their mean lrd / its own lrd"
    RANK, FLAG = ranking.PSEUDOCODE


@dataclass(frozen=True)
class Parameters:
    n_neighbors: int = integer(5, "k · neighbours", 1, 30, limits=(1, 200))
    contamination: float = ranking.contamination_parameter()
    threshold: float | None = ranking.threshold_parameter()
    metric: str = metric_parameter()
    ties: str = choice(
        "first",
        "Tied neighbours",
        {"first": "keep just k", "all": "count them all"},
        help="If points tie at the k-distance, scikit-learn keeps exactly k neighbours. "
        "The original definition keeps all.",
    )


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    ties_count = parameters.ties == "all"
    neighbours = Neighbours(data, parameters.n_neighbors, parameters.metric, ties_count)
    least, scale = 1e-10 * (np.ptp(data.X, axis=0).max() or 1), neighbours.scale
    scores, densities = (lof_with_ties if ties_count else lof)(neighbours.list_distances, neighbours.lists, least)
    # A density is as uncertain as its reach is short, unless it is capped.
    uncapped = np.where(densities < 1 / least, densities, 0)
    scales = scores * scale * np.maximum(uncapped, uncapped[neighbours.indices].max(axis=1))

    # The widest circles come first, because one inside a tight cluster is too small to learn from.
    radii = neighbours.distances[:, -1]
    order = np.argsort(-equalised(radii, scale + radii), kind="stable")
    scoring = Scoring(neighbours, order, snapped(scores, FITS_IN, scales + scores), LABEL)
    model = FactorScorer(scores, neighbours, densities, least)
    for turn in scoring.turns():
        yield Step(scoring.tell_neighbours(turn, K_DISTANCE), Line.FIND)
        yield Step(tell_density(scoring, turn, least), Line.DENSITY)
        metrics = {"score": scores[order[turn]]}
        yield Step(tell_factor(scoring, turn, model), Line.FACTOR, None, metrics, scoring.grain(turn))
    return (yield from ranking.rank_and_flag(data, model, scales, parameters, Line.RANK, Line.FLAG, PHASE))


@dataclass(frozen=True, eq=False)
class FactorScorer(ranking.Detector):
    neighbours: Neighbours
    densities: Array
    least: float
    label = LABEL

    def predict(self, X: Array) -> Array:
        distances, indices = self.neighbours.of(X)
        density = local_density(distances, self.neighbours.distances[indices, -1], self.least)
        return outlier_factor(density, self.densities[indices])

    def explain(self, x: Array) -> Story:
        (distances,), (indices,) = self.neighbours.of(x[None])
        factor, theirs = self.predict(x[None])[0], self.densities[indices].mean()
        theirs, own = operands(factor, np.divide, theirs, theirs / factor)
        caption = (
            f"The neighbours' mean density is {num(theirs)} and this spot's is {num(own)}, so LOF = {num(factor)}."
        )
        circle = self.neighbours.circle(x, distances[-1], K_DISTANCE)
        return Story(caption, marks=[*circle, Segments(x, indices, role="focus")])

    def table(self, data: Data) -> list[Table]:
        columns = {
            "neighbours": [names_of(data, others) for others in self.neighbours.lists],
            "k-distance": [*map(exact, self.neighbours.distances[:, -1])],
            "lrd": [*map(exact_and_decimal, self.densities)],
        }
        return [working.ranking_table(data, LABEL, self.scores, columns)]

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        """The point that distance alone would flag first is shown beside the highest factor, for contrast."""
        top, remotest = int(self.scores.argmax()), int(self.neighbours.distances[:, -1].argmax())
        rows = list(dict.fromkeys([top, remotest]))
        factors = [self.factor_label(row, "alert" if flagged[row] else "plain") for row in rows]
        circles = [mark for row in rows for mark in self.reaches(row)]
        return [*circles, *factors]

    def factor_label(self, i: int, role: Role) -> Labels:
        own, theirs = self.densities[i], self.densities[self.neighbours.lists[i]].mean()
        above = self.neighbours.data.X[i] + upwards(self.neighbours.space) / min(own, theirs)  # clear of both circles
        return Labels(above, [f"LOF = {num(theirs)} / {num(own)} ≈ {num(round(theirs / own, 2))}"], role=role)

    def reaches(self, i: int) -> list[Mark]:
        """Two circles round the point, whose radii are in the ratio of its LOF."""
        others, circle = self.neighbours.lists[i], self.neighbours.space.circle
        return [
            Segments([i], others, role="faint"),
            *circle([i], 1 / self.densities[i], label="its mean reachability distance", role="focus"),
            *circle([i], 1 / self.densities[others].mean(), label="typical of its neighbours"),
        ]


# What each step says and shows


def upwards(space: Space) -> Array | float:
    """One unit up the canvas, if circles are drawn there."""
    table = space.data.table
    return np.equal(table.features, table.axes[1]) if table and not space.given else 0


@told_later
def tell_density(scoring: Scoring, turn: int, least: float) -> Telling:
    data, neighbours, i = scoring.neighbours.data, scoring.neighbours, scoring.order[turn]
    distances, their_radii = neighbours.list_distances[i], neighbours.distances[neighbours.lists[i], -1]
    own = float(local_density(distances, their_radii, least))
    capped = own >= 1 / least
    [mean] = operands(own, np.reciprocal, 1 / own)
    caption = (
        "A reachability distance is never less than that neighbour's own radius. "
        f"Their mean is {num(mean)}, so the local reachability density (lrd) is {num(own)}."
    )
    if capped:
        caption = f"{data.subject(i)} and its neighbours coincide, so their density is capped at {num(own)}."
    yield caption
    formula = [r"\text{reach-dist}(p, o) = \max(d(p, o),\ d_k(o))", rf"\mathrm{{lrd}} = \text{{cap}} = {tex(own)}"]
    if not capped:
        [shown] = operands(own, lambda reaches: 1 / reaches.mean(), reach(distances, their_radii))
        formula[1:] = [rf"\mathrm{{lrd}} = {len(distances)} / ({tex_sum(shown)})", f"= {tex(own)}"]
    marks: list[Mark] = []
    for other, radius in zip(neighbours.lists[i], their_radii, strict=True):
        marks += neighbours.space.circle([other], radius, label="a neighbour's k-distance", role=K_DISTANCE)
    marks += Segments([i], neighbours.lists[i], role="focus"), Rings([i], role="focus")

    def tables() -> list[Table]:
        columns = [distances, their_radii, reach(distances, their_radii)]
        everyone = working.neighbours_table(data, neighbours.list_distances, neighbours.lists, int(i))
        return [working.reach_table(data, i, neighbours.lists[i], columns, own), everyone]

    return replace(scoring.picture(turn, caption, formula, scoring.nearest(i), *marks), working=tables)


@told_later
def tell_factor(scoring: Scoring, turn: int, model: FactorScorer) -> Telling:
    neighbours, densities, i = model.neighbours, model.densities, scoring.order[turn]
    own, theirs = densities[i], densities[neighbours.lists[i]]
    data, factor = neighbours.data, scoring.scores[i]
    reading = "it lies in a sparser spot than they do" if factor > FITS_IN else "about 1 or less, so it fits in"
    caption = (
        f"The local outlier factor of {data.name(i)}, "
        f"its neighbours' mean density over its own, is {num(factor)}: {reading}."
    )
    yield caption
    quotient = tex_quotient(theirs.mean(), own, float(outlier_factor(own, theirs)))
    formula = [r"\mathrm{LOF} = \text{mean lrd of neighbours} \,/\, \mathrm{lrd}", f"= {quotient}"]
    marks, label = model.reaches(i), model.factor_label(i, "focus")
    room = np.linalg.norm(np.delete(data.X, i, 0) - label.at, axis=1).min()
    if neighbours.space.given or room > LABEL_ROOM * np.ptp(data.X, axis=0).max():
        marks.append(label)
    rows = np.append(i, neighbours.lists[i])
    bars = Bars(
        "Densities",
        ["this point", "its neighbours"],
        [own, theirs.mean()],
        "local reachability density",
        bins=(rows != i).astype(int),
        data_rows=rows,
        full=bar_room(densities),
    )
    story = scoring.picture(turn, caption, formula, bars, *marks, scored=True)
    return replace(story, working=lambda: [working.factor_table(data, i, rows[1:], densities, factor)])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if parameters.ties == "all":
        return None
    settings = {"n_neighbors": parameters.n_neighbors, **Space(data, parameters.metric).twin_settings()}
    return Twin("sklearn.neighbors.LocalOutlierFactor", settings)


LOF = Algorithm(
    id="lof",
    title="Local outlier factor",
    task=Task.ANOMALY,
    parameters=Parameters,
    steps=narrate,
    code=(lof, lof_with_ties, local_density, outlier_factor, nearest_others, *ranking.CODE),
    pseudocode=Line.texts(),
    grains=GRAINS,
    grain_labels={"part": "calculation", **ranking.PHASE_LABEL},
    opening_grain=EXAMPLE,
    metrics={"score": LABEL, **ranking.METRICS},
    accepts_distances=True,
    twin=twin,
    works=Example(
        examples.local_outlier,
        "The clusters differ in density. "
        "LOF compares each point's density with its neighbours', so it finds a local outlier.",
        {"n_neighbors": 4, "contamination": 0.02},
    ),
    fails=Example(
        "outliers",
        "Here k = 1 is too small. Random gaps inside a cluster make normal points score as high as real outliers.",
        {"n_neighbors": 1},
    ),
)
