"""The curse of dimensionality: the user's classes gain simulated features, one at a time."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.shared.panel_layers import curve_so_far, rectangle, scale_around
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Table
from playground.core.charts.panels import Area, ClassPoints, Panel, Panels, Place, Scale, Spots, Trace
from playground.core.marks import Rings, Segments
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Recipe
from playground.data.stages import Scaler
from playground.errors import InputError
from playground.printing.arithmetic import tex_quotient
from playground.textbook.arrays import Array
from playground.textbook.foundations.dimensionality import (
    Measured,
    add_dimensions,
    ball_share,
    informative_feature,
    leave_one_out,
    noise_feature,
)
from playground.wording import count, listing, num, percent, tex

PICTURE = "Dimensions"
JUMP, CLICKS = 1, 32
FEATURES = {"noise": noise_feature, "informative": informative_feature}
EXAMPLE = Recipe("circles", 140, 0.3)
EDGES = np.linspace(0, 2.5, 51)  # of the histogram, in mean distances
CUBE_POINTS = 300
NEAREST_SHOWN = 0.03  # to the cube's centre, since a log scale has no 0
TINY = 1e-9
CLEAR_CHANGE = 0.05  # of accuracy


class Line(Pseudocode):
    START = "standardise, and measure all distances"
    ADD = "add a feature, measure again, and vote"
    COMPARE = "compare k-NN's accuracy with the start"


@dataclass(frozen=True)
class Parameters:
    added: str = choice(
        "noise",
        "Added features",
        {"noise": "noise", "informative": "informative"},
        help="Both kinds are simulated and Gaussian. "
        "An informative feature has class means 0.5 standard deviations apart.",
    )
    n_added: int = integer(200, "Features to add", 1, 500, log=True)
    n_neighbors: int = integer(5, "k · neighbours", 1, 25, limits=(1, 100))


@dataclass(frozen=True, eq=False)
class Setup:
    """`rows` are the labelled ones, which `y` and `focus` count.

    Random points of a cube have `heights` along its first axis, and `radii` from its centre, by d.
    """

    data: Data
    parameters: Parameters
    rows: Array
    y: Array
    focus: int
    dimensions: Array
    heights: Array
    radii: Array


@dataclass(frozen=True, eq=False)
class Summary(Model):
    """What is kept of one dimension's distances. Those in `distances` are the focus point's."""

    setup: Setup
    d: int
    predicted: Array
    distances: Array
    all_neighbours: Array
    histogram: Array
    ratio: float  # nearest over farthest, on average

    @property
    def accuracy(self) -> float:
        return float(np.mean(~self.wrong))

    @property
    def wrong(self) -> Array:
        return np.asarray(self.predicted != self.setup.y)

    @property
    def neighbours(self) -> Array:
        """The focus point's, in an order that lets those that stay hold still."""
        return np.sort(self.all_neighbours[self.setup.focus])

    def explain(self, x: Array) -> Story:
        """A new spot has no added features, so the point that is closest to it stands in."""
        data, rows = self.setup.data, self.setup.rows
        spreads = data.X.std(axis=0)
        closest = int((((data.X[rows] - x) / np.where(spreads, spreads, 1)) ** 2).sum(axis=1).argmin())
        neighbours = self.all_neighbours[closest]
        votes = np.bincount(self.setup.y[neighbours])
        tally = listing(f"{votes[each]} for {data.classes[each]}" for each in np.flatnonzero(votes))
        caption = (
            f"The closest point is {data.name(rows[closest])}. Its neighbours in {count(self.d, 'dimension')} "
            f"vote {tally}, so k-NN predicts {data.classes[self.predicted[closest]]}."
        )
        return Story(caption, marks=[Segments(rows[[closest]], rows[neighbours], dashed=True)])


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    rows, k = np.flatnonzero(data.y != UNLABELLED), parameters.n_neighbors
    X, y = data.X[rows], data.y[rows]
    if not data.classes or len(np.unique(y)) < 2 or len(y) <= k or not np.ptp(X, axis=0).any():
        needs = f"two classes and at least {k + 1} labelled points, not all in one place"
        raise InputError(f"To watch k-NN as dimensions are added, there must be {needs}.")
    Z = Scaler.fit(X, data.features, "z-score").apply(X)
    dimensions = X.shape[1] + np.arange(parameters.n_added + 1)
    cube = rng.uniform(-1, 1, (max(dimensions[-1], 2), CUBE_POINTS))
    focus = int(np.argsort((Z**2).sum(axis=1), kind="stable")[len(Z) // 2])  # neither central nor outlying
    setup = Setup(data, parameters, rows, y, focus, dimensions, cube[0], np.sqrt((cube**2).cumsum(axis=0)))

    features = (FEATURES[parameters.added](y, rng) for _ in range(parameters.n_added))
    stops = set(np.geomspace(3, parameters.n_added + 3, CLICKS).round().astype(int) - 3)
    history: tuple[Summary, ...] = ()
    for added, event in enumerate(add_dimensions(Z, y, k, features)):
        history = (*history, now := summarise(setup, int(dimensions[added]), event))
        metrics = {"dimensions": now.d, "knn_accuracy": now.accuracy, "distance_ratio": now.ratio}
        line = Line.START if not added else Line.COMPARE if added == parameters.n_added else Line.ADD
        yield Step(tell(setup, history, line), line, now, metrics, JUMP * (added in stops))
    return None


def summarise(setup: Setup, d: int, event: Measured) -> Summary:
    distances = event.distances
    pairs = distances[np.tri(len(distances), k=-1, dtype=bool)]
    counts, _ = np.histogram(pairs / (pairs.mean() or 1), len(EDGES) - 1, (EDGES[0], EDGES[-1]))
    nearest, farthest = np.fmin.reduce(distances), np.fmax.reduce(distances)
    ratio = float(np.mean(nearest / np.where(farthest > 0, farthest, 1)))
    kept = distances[setup.focus].copy(), event.neighbours.astype(np.int16)  # views would keep all n² cells alive
    return Summary(setup, d, event.predicted, *kept, counts / len(pairs), ratio)


def caption_of(setup: Setup, history: tuple[Summary, ...], line: Line) -> str:
    first, now, kind = history[0], history[-1], setup.parameters.added
    if line is Line.START:
        return (
            f"On {count(now.d, 'standardised feature')}, k-NN gets {percent(now.accuracy)} right, each point judged "
            f"by the others. Will it do better or worse as we add simulated {kind} features?"
        )
    added = count(now.d - first.d, f"simulated {kind} feature")
    if line is Line.ADD:
        return (
            f"With {added}, the nearest point is on average {percent(now.ratio)} as far away as the farthest. "
            f"k-NN gets {percent(now.accuracy)} right."
        )
    moral = "That is little change."
    if now.accuracy < first.accuracy - CLEAR_CHANGE:
        moral = "The added features swamp the useful ones."
        moral += " When all points are about equally far, nearest means little." * (now.ratio > 0.5)
    elif kind == "informative":
        moral = "Distances bunch all the same, but each feature brings evidence."
    return f"After {added}, k-NN's accuracy has gone from {percent(first.accuracy)} to {percent(now.accuracy)}. {moral}"


@told_later
def tell(setup: Setup, history: tuple[Summary, ...], line: Line) -> Telling:
    caption = caption_of(setup, history, line)
    yield caption
    now, rows, share = history[-1], setup.rows, ball_share(history[-1].d)
    formula = [
        rf"\text{{accuracy}} = {tex_quotient(int((~now.wrong).sum()), len(rows))}",
        r"\frac{V_{\mathrm{ball}}}{V_{\mathrm{cube}}} = \frac{\pi^{d/2}}{2^d\,\Gamma(d/2 + 1)} "
        + (f"= {tex(share)}" if share > TINY else "< 10^{-9}"),
    ]
    marks = [
        Segments(rows[[setup.focus]], rows[now.neighbours], label="nearest neighbours", role="focus"),
        Rings(rows[[setup.focus]], label="query", role="focus"),
    ]
    panels = [points_panel(setup, now), distances_panel(history), accuracy_panel(setup, history)]
    ball = Panels("Ball", [ball_panel(setup, now), share_panel(setup, history)], alone=True, on_request=True)
    charts = [Panels(PICTURE, panels, alone=True), ball]
    return Story(caption, formula, marks, charts, working=lambda: [distance_table(setup, now)])


def points_panel(setup: Setup, now: Summary) -> Panel:
    data = setup.data
    shown = [0, min(1, len(data.features) - 1)]
    xy = data.X[setup.rows][:, shown]
    spokes = np.repeat(xy[[setup.focus]], 2 * len(now.neighbours), axis=0)
    spokes[1::2] = xy[now.neighbours]
    across, up = (scale_around(xy[:, axis], data.features[feature].name) for axis, feature in enumerate(shown))
    layers = [
        ClassPoints(xy, role="faint", groups=setup.y, classes=data.classes),
        Trace(spokes),
        ClassPoints(xy[now.neighbours], role="focus", groups=setup.y[now.neighbours]),
        Spots(xy[[setup.focus]], size=21, hollow=True),
        Spots(xy[[setup.focus]], "query", size=13),
    ]
    alike = 0.5 < (across.high - across.low) / (up.high - up.low) < 2
    heading = f"The {len(now.neighbours)} nearest in {count(now.d, 'dimension')}"
    return Panel(heading, Place(0, 0, 0.47, 1), across, up, layers, same_scale=alike, optional=True)


def distances_panel(history: tuple[Summary, ...]) -> Panel:
    def outline(summary: Summary) -> Array:
        heights = summary.histogram / (summary.histogram.max() or 1)
        return np.column_stack([np.repeat(EDGES, 2), np.pad(np.repeat(heights, 2), 1)])

    first, now = history[0], history[-1]
    own, added = count(first.d, "feature"), count(now.d - first.d, f"{now.setup.parameters.added} feature")
    layers = [
        Area(outline(first), own * (now is not first), "faint", opacity=0.3),
        Area(outline(now), own if now is first else f"with {added}", opacity=0.7),
    ]
    across = Scale(0, EDGES[-1], "distance between two points ÷ mean distance")
    return Panel("", Place(0.49, 0, 0.51, 0.62), across, Scale(0, 1.12, "frequency (rescaled)", ticks=False), layers)


def dimensions_scale(setup: Setup) -> Scale:
    return Scale(0.93 * setup.dimensions[0], 1.07 * setup.dimensions[-1], "dimensions, log scale", log=True)


def accuracy_panel(setup: Setup, history: tuple[Summary, ...]) -> Panel:
    accuracies = curve_so_far(setup.dimensions, np.array([each.accuracy for each in history]))
    baseline = np.bincount(setup.y).max() / len(setup.y)
    level = np.column_stack([setup.dimensions[[0, -1]], [baseline] * 2])
    layers = [
        Trace(level, "majority-class baseline", "faint", dashed=True),
        Trace(accuracies, "k-NN", "focus", width=3, tipped=True),
    ]
    up = Scale(max(baseline - 0.2, -0.05), 1.05, "accuracy", percent=True)
    return Panel("", Place(0.49, 0.62, 0.51, 0.38), dimensions_scale(setup), up, layers)


def ball_panel(setup: Setup, now: Summary) -> Panel:
    """By true distance: in a projection, points that are outside the ball would seem to be inside."""
    layers = [
        Area(rectangle(NEAREST_SHOWN, 1, -1.05, 1.05), "inside the ball", "focus"),
        Spots(np.column_stack([setup.radii[now.d - 1].clip(NEAREST_SHOWN), setup.heights]), "random point of the cube"),
    ]
    across = Scale(NEAREST_SHOWN, 1.1 * max(setup.radii.max(), 1), "distance from the centre, log scale", log=True)
    return Panel("", Place(0, 0, 0.55, 1), across, Scale(-1.05, 1.05, "first coordinate"), layers)


def share_panel(setup: Setup, history: tuple[Summary, ...]) -> Panel:
    shares = np.array([ball_share(each.d) for each in history])
    heading = f"The ball fills {percent(shares[-1]) if shares[-1] >= 0.01 else 'under 1%'} of the cube"
    curve = Trace(curve_so_far(setup.dimensions, shares), role="focus", width=3, tipped=True)
    return Panel(heading, Place(0.55, 0, 0.45, 1), dimensions_scale(setup), Scale(-0.05, 1.05, percent=True), [curve])


def distance_table(setup: Setup, now: Summary) -> Table:
    data, order = setup.data, np.argsort(now.distances, kind="stable")[:-1]
    cells = [(data.label(setup.rows[at]), data.classes[setup.y[at]], num(now.distances[at])) for at in order]
    title = f"Distances from {data.name(setup.rows[setup.focus])} in {count(now.d, 'dimension')}"
    return Table(title, ("point", "class", "distance"), cells, np.flatnonzero(np.isin(order, now.neighbours)).tolist())


DIMENSIONALITY = Algorithm(
    id="dimensionality",
    title="Curse of dimensionality",
    task=Task.FOUNDATIONS,
    parameters=Parameters,
    steps=narrate,
    code=(add_dimensions, leave_one_out),
    pseudocode=Line.texts(),
    grains=("dimension", "jump"),
    opening_grain=JUMP,
    metrics={
        "dimensions": "dimensions",
        "knn_accuracy": "k-NN accuracy",
        "distance_ratio": "nearest ÷ farthest distance",
    },
    plotted_only=("knn_accuracy",),
    uses_distances=False,  # it standardises for itself
    row_limit=1_000,
    main_picture=PICTURE,
    canvas_optional=True,
    works=Example(
        EXAMPLE,
        "The added features are pure noise. "
        "They dominate the distances, so the accuracy of k-NN falls towards random guessing.",
    ),
    fails=Example(
        EXAMPLE,
        "The curse does not appear if each added feature helps to predict the class. "
        "Distances become similar, but k-NN stays accurate.",
        {"added": "informative"},
    ),
)
