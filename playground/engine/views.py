"""Which charts can stand beside a frame, by the titles of their tabs."""

from collections.abc import Sequence
from dataclasses import replace

from playground.core.algorithm import Algorithm, Task
from playground.core.charts import Chart, Curves, Table
from playground.engine.frame import Frame

PROGRESS, CONFUSION, ERRORS, SCORES = "Progress", "Confusion", "Errors", "Scores"
WORKING = "How it works"  # the pseudocode and formula, which can take a chart's place on a slide
NO_VIEW = "none"

Views = dict[str, Sequence[Chart]]


def views_of(frame: Frame, algorithm: Algorithm, curves: Sequence[Curves], number: int, scores: Table | None) -> Views:
    """The one that the step would show comes first. Only the first of `curves` is shown."""
    own: Views = {chart.title: [chart] for chart in frame.charts}
    shared: Views = {}
    if algorithm.metrics or algorithm.task.supervised:
        shared[PROGRESS] = [replace(chart, cursor=number) for chart in curves[:1]]
    if algorithm.task.supervised:
        shared[CONFUSION if algorithm.task is Task.CLASSIFY else ERRORS] = frame.score_charts
    if algorithm.task is Task.CLUSTER:
        shared[SCORES] = [scores] if scores else []
    return own | shared if frame.chart_first else shared | own
