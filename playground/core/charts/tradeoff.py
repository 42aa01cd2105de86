"""A chart of what a threshold on a score finds, and what that costs."""

from dataclasses import dataclass

from playground.core.charts import Chart
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class Tradeoff(Chart):
    """Scores cut by a threshold, with its confusion matrix and its place on the ROC and precision-recall curves.

    For each row, `scores` has its score and `groups` its class; those of class `positive` are the ones to find.
    `thresholds` fall, and each has its true positives in `hits`, its false ones in `alarms`, and in `steps` the
    index of the step that shows it. The curves are faint past the first `traced` of them.
    """

    scores: Array
    groups: Array
    positive: int
    names: tuple[str, str]  # of the positives and of the others
    score_label: str
    thresholds: Array
    hits: Array
    alarms: Array
    steps: Array
    threshold: float | None = None
    traced: int = 0
    shaded: bool = False  # the area under the ROC curve


def threshold_text(threshold: float) -> str:
    """With all its digits: near a probability of 1, rounded thresholds would all read alike."""
    return repr(float(threshold) + 0.0).removesuffix(".0").replace("-", "−")
