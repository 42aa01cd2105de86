"""Concept drift: the user's points arrive as a stream, and three learners with different memories try to keep up."""

import math
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared.panel_layers import NOWHERE, curve_so_far, rectangle
from playground.core.algorithm import Algorithm, Data, Example, Task, without_row
from playground.core.charts import Table
from playground.core.charts.panels import Area, ClassPoints, LinearRegions, Panel, Panels, Place, Scale, Trace
from playground.core.marks import Role
from playground.core.models import Partition
from playground.core.parameters import choice, integer, number
from playground.core.preparation import Preparation
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import Dataset, drawn
from playground.data.stages import Scaler
from playground.errors import InputError
from playground.experiments.shared.fold_scoring import open_rows
from playground.printing.arithmetic import tex_quotient
from playground.textbook.arrays import Array
from playground.textbook.diagnostics.concept_drift import Tested, Trained, prequential, rotated
from playground.wording import num, percent

PICTURE = "Stream"
BATCH = 1
BATCHES, BATCH_SIZE, FIRST = 30, 40, 120
DRIFTING = {"sudden": (10, 10), "gradual": (5, 25)}  # after how many batches it starts and ends
LEAST_ROWS, MOST_FEATURES, MOST_SHOWN = 8, 100, 300
LEARNERS = ("fixed", "sliding window", "online")
ROLES: tuple[Role, ...] = ("faint", "plain", "focus")
CLEAR_GAP = 0.1  # of accuracy
SIMULATED = {"drift": tuple(DRIFTING)}


class Line(Pseudocode):
    START = "train all three on the first points"
    TEST = "test each on the next batch"
    TRAIN = "refit on the window; online: SGD steps"
    COMPARE = "compare their accuracy over the stream"


@dataclass(frozen=True)
class Parameters:
    drift: str = choice(
        "gradual",
        "Drift",
        {"gradual": "gradual", "sudden": "sudden", "table": "the table's order"},
        help="Gradual and sudden drift are simulated by resampling and rotating your points. "
        "The table's order uses the rows as they are.",
    )
    angle: float = number(120, "Rotation, in degrees", 0, 180, when=SIMULATED)
    window: int = integer(
        120,
        "Window size",
        10,
        1000,
        limits=(2, 10_000),
        log=True,
        help="How many of the most recent points the sliding window holds.",
    )
    eta0: float = number(0.1, "η · online learning rate", 0.001, 1, log=True)


@dataclass(frozen=True, eq=False)
class Stream:
    """`Z` is standardised, and turned by `angles` degrees. The `first` points train; then come batches of `size`."""

    data: Data
    parameters: Parameters
    scaler: Scaler
    Z: Array
    y: Array
    angles: Array
    first: int
    size: int

    @property
    def is_simulated(self) -> bool:
        return self.parameters.drift in DRIFTING

    @property
    def ends(self) -> Array:
        """How many points have arrived with each batch."""
        return np.minimum(np.arange(self.first, len(self.y), self.size) + self.size, len(self.y))


@dataclass(frozen=True, eq=False)
class Learners(Partition):
    """All three as they stand. Its regions are the online learner's."""

    stream: Stream
    thetas: Array
    affine = True

    def scores(self, X: Array) -> Array:
        return self.all_scores(X)[-1]

    def all_scores(self, X: Array) -> Array:
        Z = np.nan_to_num(self.stream.scaler.apply(X[:, : self.stream.Z.shape[1]]))
        return np.asarray(Z @ self.thetas[..., 1:].swapaxes(1, 2) + self.thetas[:, None, :, 0])

    def explain(self, x: Array) -> Story:
        said = (
            f"{name}, {self.stream.data.classes[scores.argmax()]} (log-odds {num(scores.max())})"
            for name, [scores] in zip(LEARNERS, self.all_scores(x[None]), strict=True)
        )
        return Story(f"Each predicts the class that it scores highest: {'; '.join(said)}.")


@dataclass(frozen=True, eq=False)
class Moment:
    """`wrong` has, for each batch so far, the (3, points) mistakes. `batch` is the one on screen."""

    learners: Learners
    batch: slice
    wrong: tuple[Array, ...] = ()

    @property
    def accuracies(self) -> Array:
        """(batches, 3)."""
        return np.array([np.mean(~each, axis=1) for each in self.wrong]).reshape(-1, len(LEARNERS))

    @property
    def overall(self) -> Array:
        return np.asarray(np.mean(~np.hstack(self.wrong), axis=1))


def transactions(seed: int = 0) -> Dataset:
    """An even disc, so that a rotation moves the boundary and leaves the features' distribution as it was."""
    rng = np.random.default_rng(seed)
    radius, angle = 3 * rng.random(300) ** 0.5, rng.uniform(0, 2 * np.pi, 300)
    xy = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)]).round(2)
    fraud = xy[:, 0] + rng.normal(0, 0.15, 300) > 0
    return drawn("Transactions", xy, fraud.astype(int), ("genuine", "fraud"))


def stream_of(data: Data, parameters: Parameters, rng: np.random.Generator) -> Stream:
    rows = open_rows(data)
    unordered = any(feature.kind == "nominal" and len(feature.levels) > 2 for feature in data.features)
    if len(rows) < LEAST_ROWS or not 2 <= len(data.features) <= MOST_FEATURES or unordered:
        needs = f"at least {LEAST_ROWS} labelled points, with 2 to {MOST_FEATURES} numeric features"
        raise InputError(f"A stream needs {needs}.")
    rows = rows[data.rows[rows].argsort()]
    scaler = Scaler.fit(data.X[rows], data.features, "z-score")
    Z, y = np.nan_to_num(scaler.apply(data.X[rows])), data.y[rows]
    if parameters.drift not in DRIFTING:
        first = min(len(y) // 4, FIRST)
        return Stream(data, parameters, scaler, Z, y, np.zeros(len(y)), first, math.ceil((len(y) - first) / BATCHES))
    batches = 1 + (np.arange(FIRST + BATCHES * BATCH_SIZE) - FIRST) // BATCH_SIZE
    start, end = DRIFTING[parameters.drift]
    angles = parameters.angle * np.clip((batches - start) / max(end - start, 1), 0, 1)
    picks = rng.integers(len(y), size=len(angles))
    return Stream(data, parameters, scaler, rotated(Z[picks], np.radians(angles)), y[picks], angles, FIRST, BATCH_SIZE)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    stream = stream_of(without_row(data), parameters, rng)
    X, Y = np.insert(stream.Z, 0, 1, axis=1), np.eye(len(data.classes))[stream.y]
    for event in prequential(X, Y, stream.first, stream.size, parameters.window, parameters.eta0):
        match event:
            case Trained(seen, thetas) if seen == stream.first:
                now, line = Moment(Learners(stream, thetas), slice(0, seen)), Line.START
            case Trained(seen, thetas):
                line = Line.TRAIN if seen < len(X) else Line.COMPARE
                tested, now = now, replace(now, learners=Learners(stream, thetas))
            case Tested(batch, predicted):
                now, line = replace(now, batch=batch, wrong=(*now.wrong, predicted != stream.y[batch])), Line.TEST
        metrics = dict(zip(METRICS, now.overall.tolist(), strict=True)) if now.wrong else {}
        shown = tested if line is Line.COMPARE else now  # so that the crosses agree with the curves' ends
        yield Step(tell(shown, line), line, now.learners, metrics, BATCH * (line is not Line.TRAIN))
    return None


def caption_of(now: Moment, line: Line) -> str:
    stream = now.learners.stream
    if line is Line.START:
        source = "The stream is the table's rows, in order."
        if stream.is_simulated:
            source = "A simulated stream resamples these points, and will rotate them."
        return f"{source} Three logistic regressions learn the first {stream.first}. Which will keep up?"
    if line is Line.TRAIN:
        return (
            f"The labels arrive. One learner refits on the last {min(stream.parameters.window, now.batch.stop):,} "
            "points, the online one takes a gradient step for each new point, and the fixed one does nothing."
        )
    shares = now.accuracies[-1] if line is Line.TEST else now.overall
    scores = ", ".join(f"{name} {percent(share)}" for name, share in zip(LEARNERS, shares, strict=True))
    if line is Line.COMPARE:
        moral = "Learning from new points made no clear gain here."
        if shares[1:].min() > shares[0] + CLEAR_GAP:
            moral = "The two that keep learning did clearly better."
            moral += " The fixed model went out of date." * bool(stream.angles.any())
        elif shares[1:].max() > shares[0] + CLEAR_GAP:
            moral = f"Only the {LEARNERS[shares.argmax()]} learner adapted fast enough to gain clearly."
        return f"Accuracy over the whole stream: {scores}. {moral}"
    angle, before = stream.angles[now.batch.start], stream.angles[now.batch.start - 1]
    news = "" if not stream.is_simulated else " No drift so far."
    if angle:
        news = f" The simulated concept {'has turned by' if angle > before else 'stays turned by'} {num(angle)}°."
    return f"Batch {len(now.wrong)} is predicted before its labels are known.{news} Accuracy: {scores}."


@told_later
def tell(now: Moment, line: Line) -> Telling:
    caption = caption_of(now, line)
    yield caption
    stream = now.learners.stream
    formula = [r"\theta \leftarrow \theta - \eta\,(\sigma(\theta \cdot x) - y)\,x"]
    if line in (Line.TEST, Line.COMPARE):
        wrong = now.wrong[-1] if line is Line.TEST else np.hstack(now.wrong)
        formula = [
            rf"\text{{{name}}} = {tex_quotient(int((~own).sum()), len(own))}"
            for name, own in zip(LEARNERS, wrong, strict=True)
        ]
    scatters = (learner_panel(now, learner, line) for learner in range(len(LEARNERS)))
    panels = [*scatters, accuracy_panel(now), key_panel(stream)]
    notes, moved = ["The regions are the online learner's."], None
    if angle := stream.angles[now.batch.start]:
        moved = stream.scaler.restore(rotated(stream.scaler.apply(stream.data.X), np.radians(angle)))
        notes.append(f"The points are shown turned by {num(angle)}°.")
    if stream.data.preparation not in (Preparation(scaling="none"), Preparation(scaling="z-score")):
        notes.append("The stream is always standardised, with any gaps at the mean. No other stage is applied.")
    return Story(
        caption,
        formula,
        charts=[Panels(PICTURE, panels, alone=True)],
        moved=moved,
        notes=notes,
        working=(lambda: [batch_table(now)]) if now.wrong else None,
    )


def learner_panel(now: Moment, learner: int, line: Line) -> Panel:
    """Along the first two features, with any others at their means."""
    stream, weights = now.learners.stream, now.learners.thetas[learner, :, :3]
    reach = 1.08 * float(np.linalg.norm(stream.Z[:, :2], axis=1).max()) or 1
    shown = slice(None, None, (now.batch.stop - now.batch.start) // MOST_SHOWN + 1)
    xy, y = stream.Z[now.batch, :2][shown], stream.y[now.batch][shown]
    heading, wrong = LEARNERS[learner].capitalize(), None
    if line in (Line.TEST, Line.COMPARE):
        accuracy = percent(now.accuracies[-1, learner])
        heading += f": {accuracy} now" if line is Line.TEST else f": final {accuracy}"
        wrong = now.wrong[-1][learner][shown]
    far = 20 * reach
    layers = [
        LinearRegions(
            np.array([[-far, -far], [far, far]]),
            role=ROLES[learner],
            dashed=ROLES[learner] == "plain",
            weights=weights / (np.linalg.norm(weights) or 1),  # so that it turns evenly between steps
        ),
        ClassPoints(xy, groups=y, wrong=wrong, names=range(now.batch.start, now.batch.stop)),
    ]
    across, up = (Scale(-reach, reach, f"{feature.name} (z-score)") for feature in stream.data.features[:2])
    up = replace(up, label="") if learner else up
    return Panel(heading, Place(learner / 3, 0.05, 1 / 3, 0.59), across, up, layers, same_scale=True, optional=True)


def key_panel(stream: Stream) -> Panel:
    """One key for the points of all three learners."""
    points = ClassPoints(NOWHERE, "misclassified", groups=np.empty(0, int), classes=stream.data.classes)
    blank = Scale(0, 1, ticks=False)
    return Panel("", Place(0, 0, 1, 0.09), blank, blank, [points], optional=True)


def accuracy_panel(now: Moment) -> Panel:
    stream = now.learners.stream
    ends, band = stream.ends, NOWHERE
    if stream.angles.any():
        start, end = DRIFTING[stream.parameters.drift]
        band = rectangle(ends[start - 1], ends[max(end - 1, start)], 0, 1)
    layers = [
        Area(band, "simulated drift" if len(band) else "", "alert", opacity=0.1),
        *(
            Trace(curve_so_far(ends, values), name, role, dashed=role == "plain", width=2.5, tipped=True)
            for name, role, values in zip(LEARNERS, ROLES, now.accuracies.T, strict=True)
        ),
    ]
    across = Scale(0, 1.02 * len(stream.y), "time, in points seen")
    return Panel("", Place(0, 0.64, 1, 0.36), across, Scale(-0.04, 1.06, "accuracy", percent=True), layers)


def batch_table(now: Moment) -> Table:
    cells = [
        (str(batch), str(wrong.shape[1]), *map(str, (~wrong).sum(axis=1))) for batch, wrong in enumerate(now.wrong, 1)
    ]
    return Table("Correct predictions", ("batch", "points", *LEARNERS), cells, [len(cells) - 1])


METRICS = {
    "fixed_accuracy": "fixed, overall accuracy",
    "window_accuracy": "window, overall accuracy",
    "online_accuracy": "online, overall accuracy",
}

CONCEPT_DRIFT = Algorithm(
    id="concept-drift",
    title="Concept drift",
    task=Task.EVALUATE,
    parameters=Parameters,
    steps=narrate,
    code=(prequential,),
    pseudocode=Line.texts(),
    grains=("step", "batch"),
    opening_grain=BATCH,
    setup_stops=1,
    metrics=METRICS,
    uses_distances=False,
    accepts_nominal=True,  # to refuse it with an offer
    reads_order=True,
    main_picture=PICTURE,
    canvas_optional=True,
    works=Example(
        transactions,
        "The true boundary moves slowly, and new labels keep arriving. "
        "Models that forget old data can follow the change.",
        test_share=0,
    ),
    fails=Example(
        transactions,
        "The boundary changes suddenly. "
        "With a large window or a small learning rate, a model relies on old data and recovers slowly.",
        {"drift": "sudden", "window": 1000, "eta0": 0.001},
        test_share=0,
    ),
)
