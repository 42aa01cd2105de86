"""How every detector ends: its scores are ranked, and a threshold turns them into alarms."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts import Bars, Histogram, Threshold
from playground.core.marks import Labels, Mark, Rings
from playground.core.models import Scorer
from playground.core.parameters import level, number
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, num, percent

PSEUDOCODE = ("score every other spot alike, and rank", "flag the scores above a threshold")
GRAINS = ("part", "point", "phase")
POINT, PHASE = 1, 2
METRICS = {"score": "score", "flagged": "flagged"}
RANKED = 10
MOST_RINGS = 1_000


def contamination_parameter() -> float:
    share: float = number(0.05, "Share to flag", 0, 0.5, percent=True, clears=("threshold",))
    return share


def threshold_parameter() -> float | None:
    score: float | None = level("or above score", limits=(0, 1e40), help="Drag the line on the histogram.")
    return score


@dataclass(frozen=True, eq=False)
class Detector(Scorer):
    scores: Array  # of the training points, each judged without itself

    def fitted(self) -> Array:
        return self.scores

    def span(self) -> tuple[float, float]:
        # A lone huge score would leave the rest of the field one colour.
        return float(self.scores.min()), float(min(self.scores.max(), 3 * np.quantile(self.scores, 0.95)))


def rank_and_flag(data: Data, model: Detector, contamination: float, threshold: float | None, line: int) -> Steps:
    yield Step(tell_ranking(data, model), line, model, grain=PHASE)
    if threshold is None:
        threshold = float(np.quantile(model.scores, 1 - contamination))
    flagged = np.flatnonzero(model.scores > threshold)
    yield Step(tell_alarms(data, model, threshold, flagged), line + 1, model, {"flagged": len(flagged)}, PHASE)
    return "ranked"


def so_far(
    caption: str, formula: Sequence[str], marks: Sequence[Mark], scores: Array, label: str, new: bool = False
) -> Story:
    """A step on the way. `scores` are those of the first points; with `new`, the last has just been found."""
    recent = np.arange(len(scores))[-MOST_RINGS:]
    rings = Rings(recent, scores[recent], label="size of score", role="faint")
    return Story(
        caption, formula, [rings, *marks], [Histogram("Scores", scores, label, focus=scores[-1] if new else None)]
    )


def ranking(data: Data, model: Detector, threshold: float = np.inf) -> tuple[Array, Bars]:
    top = np.argsort(-model.scores, kind="stable")[:RANKED]
    names = [f"{rank}. {data.name(index)}" for rank, index in enumerate(top, 1)]
    return top, Bars(
        "Ranking", names, model.scores[top], model.label, np.flatnonzero(model.scores[top] > threshold).tolist()
    )


@told_later
def tell_ranking(data: Data, model: Detector) -> Story:
    top, bars = ranking(data, model)
    caption = (
        f"The shading is the score that a new point would get. The strangest is {data.name(top[0])}, "
        f"at {num(model.scores[top[0]])}; the median is {num(float(np.median(model.scores)))}."
    )
    marks = [Rings(top, label="highest scores"), Labels(top, [str(rank + 1) for rank in range(len(top))])]
    charts = [bars, Histogram("Scores", model.scores, model.label)]
    return Story(caption, marks=marks, charts=charts, question=WhereTo("Which point is the strangest?", top[:1]))


@told_later
def tell_alarms(data: Data, model: Detector, threshold: float, flagged: Array) -> Story:
    caption = (
        f"A threshold of {num(threshold)} flags {count(len(flagged), 'point')}, "
        f"{percent(len(flagged) / len(data.X))} of all. "
        "Drag it on the histogram to flag more or fewer."
    )
    histogram = Histogram("Scores", model.scores, model.label, Threshold(threshold, "threshold", "threshold"))
    charts = [histogram, ranking(data, model, threshold)[1]]
    return Story(caption, marks=[Rings(flagged, label="flagged", role="alert")], charts=charts)
