"""How every detector ends: its scores are ranked, and a threshold turns them into alarms.

Where the labels say which rows are anomalies, the alarms are checked against them.
"""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from playground.algorithms.anomalies.anomaly_labels import AnomalyLabels, known_anomalies
from playground.algorithms.anomalies.working import ranking_table
from playground.algorithms.shared.scales import equalised, snapped
from playground.core.algorithm import Data
from playground.core.charts import Bars, Curve, Curves, Histogram, Table, Threshold
from playground.core.marks import Contour, Labels, Mark, Rings
from playground.core.models import Partition, Scorer
from playground.core.parameters import level, number
from playground.core.questions import WhereTo
from playground.core.step import Layer, Step, Steps, Story, Telling, told_later
from playground.data.edits import ANOMALY_KINDS
from playground.metrics.classification import roc_auc, roc_curve
from playground.printing import rounding
from playground.printing.digits import ends, portion
from playground.textbook.anomalies.flagging import flag, rank, threshold_for
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, listing, num, percent, tex

PSEUDOCODE = ("score every other spot alike, and rank", "flag the scores above a threshold")
CODE = (rank, threshold_for, flag)
PHASE = 2
PHASE_LABEL = {"phase": "result"}
METRICS = {"flagged": "flagged", "precision": "precision", "recall": "recall", "auc": "AUC"} | {
    kind: f"{kind} found" for kind in ANOMALY_KINDS
}
RANKED, MOST_LABELS = 8, 3


def contamination_parameter() -> Any:
    return number(
        0.05,
        "Contamination",
        0,
        0.5,
        percent=True,
        help="The share of the points to flag as outliers.",
        clears=("threshold",),
        overridden_by="threshold",
    )


def threshold_parameter() -> Any:
    return level(
        "or score threshold",
        limits=(0, 1e40),
        help="Points that score above this are flagged. You can also drag the line on the histogram.",
    )


@dataclass(frozen=True, eq=False)
class Detector(Scorer):
    scores: Array  # of the training points; a detector that uses neighbours judges each without itself
    shaded: ClassVar[bool] = False  # whether the alarms are shown over the field of scores

    def fitted(self) -> Array:
        return self.scores

    def span(self) -> tuple[float, float]:
        # A lone huge score would leave the rest of the field one colour.
        return float(self.scores.min()), float(min(self.scores.max(), 3 * np.quantile(self.scores, 0.95)))

    def strangest(self, flagged: Array) -> Array:
        """The first few of the flagged rows, to label."""
        return np.argsort(-self.scores, kind="stable")[: min(int(flagged.sum()), MOST_LABELS)]

    def groups(self) -> Array | None:
        """The clusters that keep their colours under the alarms."""
        return None

    def table(self, data: Data) -> list[Table]:
        return [ranking_table(data, self.label, self.scores, {})]

    def marks(self) -> list[Mark]:
        """Its idea of what is normal, to keep on the canvas under the ranks."""
        return []

    def alarm_marks(self, threshold: float, flagged: Array) -> list[Mark]:
        """The same under the alarms."""
        return self.marks()


@dataclass(frozen=True, eq=False)
class ScoreField(Partition):
    """A detector's scores as the one column that a contour traces."""

    detector: Detector

    def scores(self, X: Array) -> Array:
        return self.detector.predict(X)[:, None]


def boundary(detector: Detector, threshold: float) -> Mark:
    """Only for a detector that scores its training points as it does new ones."""
    return Contour(ScoreField(detector), 0, (threshold,), label="threshold", role="alert")


def rank_and_flag(
    data: Data, model: Detector, scale: Array | float, parameters: Any, ranks: int, flags: int, grain: int = PHASE
) -> Steps:
    """`scale` is that of the scores, for ties. `ranks` and `flags` are the lines of pseudocode.

    `grain` is the entry's coarsest.
    """
    known, scores = known_anomalies(data), equalised(model.scores, scale + model.scores)
    top = rank(scores)[:RANKED].copy()
    yield Step(tell_ranking(data, replace(model, scores=scores), known, top), ranks, model, grain=grain)

    given = parameters.threshold is not None
    threshold = parameters.threshold if given else threshold_for(scores, parameters.contamination)
    flagged = flag(scores, threshold, scale)
    scores = snapped(scores, threshold, scale + scores)
    metrics = {"flagged": int(flagged.sum())} | (checked(known, scores, flagged) if known else {})
    contamination = None if given else parameters.contamination
    story = tell_alarms(data, replace(model, scores=scores), known, threshold, contamination, flagged)
    yield Step(story, flags, model, metrics, grain)
    return "ranked"


def checked(known: AnomalyLabels, scores: Array, flagged: Array) -> dict[str, float]:
    """On the labelled rows. With no alarm there is no precision."""
    found, alarms = int((flagged & known.anomalous).sum()), int((flagged & known.labelled).sum())
    return {
        **({"precision": found / alarms} if alarms else {}),
        "recall": found / int(known.anomalous.sum()),
        "auc": roc_auc(known.anomalous[known.labelled], scores[known.labelled]),
        **{kind: int((flagged & rows).sum()) for kind, rows in known.kinds.items()},
    }


# What each step says and shows


def score_histogram(scores: Array, label: str, **details: Any) -> Histogram:
    return Histogram("Scores", scores, label, data_rows=np.arange(len(scores)), **details)


def scores_so_far(scores: Array, label: str, scored: Array, point: int | None = None) -> Histogram:
    """Of the rows that have been `scored`, on the axes that all will need."""
    chart = Histogram("Scores", scores[scored], label, data_rows=scored, eventual=scores, on_request=not len(scored))
    return chart if point is None else replace(chart, focus=scores[point], focus_label="this point")


def ranking(data: Data, model: Detector, known: AnomalyLabels | None, top: Array, threshold: float = np.inf) -> Bars:
    names = [
        f"{place}. {data.name(row)}" + (f" · {data.classes[data.y[row]]}" if known and known.anomalous[row] else "")
        for place, row in enumerate(top, 1)
    ]
    alarms = np.flatnonzero(model.scores[top] > threshold).tolist()
    lit = [Rings([index], np.ones(1), role="focus") for index in top]  # at full size, to stand out from other rings
    return Bars(
        "Ranking", names, model.scores[top], model.label, alarms, lit, data_rows=top, flagged=True, on_request=True
    )


def roc(known: AnomalyLabels, scores: Array, flagged: Array) -> Curves:
    across, up, thresholds = roc_curve(known.anomalous[known.labelled], scores[known.labelled])
    ranked = rank(scores)
    return Curves(
        "ROC",
        [Curve("", across, up, leading=np.searchsorted(-scores[ranked], -thresholds, side="right"))],
        "false positive rate",
        y_label="true positive rate",
        x_range=(0, 1),
        y_range=(0, 1),
        diagonal=True,
        data_rows=ranked,
        spot=(float(flagged[known.normal].mean()), float(flagged[known.anomalous].mean())),
    )


@told_later
def tell_ranking(data: Data, model: Detector, known: AnomalyLabels | None, top: Array) -> Telling:
    shading = "The shading is the anomaly score that a new point would get. " * (data.distances is None)
    caption = (
        f"{shading}The most anomalous is {data.name(top[0])}, "
        f"at {num(model.scores[top[0]])}; the median is {num(float(np.median(model.scores)))}."
    )
    yield caption
    bars = ranking(data, model, known, top)
    first = top[:MOST_LABELS]
    ranks = Labels(first, [f"rank {place + 1}" for place in range(len(first))])
    marks = [*model.marks(), Rings(first, label="highest scores"), ranks]
    charts = [score_histogram(model.scores, model.label), bars]
    question = WhereTo("Which point is the most anomalous?", top[:1])
    return Story(caption, (), marks, charts, question=question, omits=("classes",), working=lambda: model.table(data))


@told_later
def tell_alarms(
    data: Data,
    model: Detector,
    known: AnomalyLabels | None,
    threshold: float,
    contamination: float | None,
    flagged: Array,
) -> Telling:
    """Without the `contamination` that it comes from, the threshold was given."""
    given = contamination is None
    shown = written(threshold, model.scores, given)
    limit = f"{num(shown)}{', set in place of the contamination,' * given}"
    caption = f"A threshold of {limit} flags {count(flagged.sum(), 'point')}"
    if known:
        caption += f". {findings(known, flagged)}"
    else:
        caption += f" as anomalous, {portion(flagged.mean())} of all. Drag it to flag more or fewer."
    yield caption
    scores = np.where(flagged, model.scores, np.minimum(model.scores, shown))  # none is over by rounding error
    name = "threshold" if contamination is None else f"top {percent(contamination)}: threshold"
    line = Threshold(shown, "threshold", name, {"contamination": float(f"{flagged.mean():.2g}")})
    histogram = score_histogram(scores, model.label, threshold=line)
    charts = [histogram, ranking(data, model, known, rank(model.scores)[:RANKED], threshold)]
    marks = [*model.alarm_marks(threshold, flagged), Rings(np.flatnonzero(flagged), label="flagged", role="alert")]
    omits: tuple[Layer, ...] = () if model.shaded else ("model",)
    story = Story(caption, marks=marks, charts=charts, omits=omits, working=lambda: model.table(data))
    if not known:  # the classes, if there are any, have nothing to do with anomalies
        return replace(story, groups=model.groups(), omits=(*omits, "classes"))

    found, alarms = (flagged & known.anomalous).sum(), (flagged & known.labelled).sum()
    total = known.anomalous.sum()
    formula = [rf"\text{{precision}} = {found} / {alarms} = {tex(found / alarms)}"] if alarms else []
    formula.append(rf"\text{{recall}} = {found} / {total} = {tex(found / total)}")
    missed = Rings(np.flatnonzero(known.anomalous & ~flagged), label="missed")
    return replace(story, formula=formula, marks=[*marks, missed], charts=[*charts, roc(known, model.scores, flagged)])


def written(threshold: float, scores: Array, given: bool) -> Rounded:
    """A threshold that falls on a score is rounded up to spare it still, unless it is over by mere float error."""
    if given or threshold not in scores:
        return rounding.threshold(threshold, scores)
    return ends(np.array([threshold * (1 - 1e-11)]), scores[scores > threshold])[1]


def findings(known: AnomalyLabels, flagged: Array) -> str:
    found, total = (flagged & known.anomalous).sum(), known.anomalous.sum()
    tally = f"{found:,} of {count(total, 'anomaly', 'anomalies')}"
    if sum(rows.sum() for rows in known.kinds.values()) == total:
        kinds = (f"{(flagged & rows).sum():,} of {rows.sum():,} {kind}" for kind, rows in known.kinds.items())
        tally = f"{listing(kinds)} {'anomaly' if total == 1 else 'anomalies'}"
    finding = f"Taking the rarer class, {known.assumed}, as the anomalies, it finds" if known.assumed else "It finds"
    return f"{finding} {tally}, with {count((flagged & known.normal).sum(), 'false alarm')}."
