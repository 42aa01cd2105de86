"""Metric curves over a whole run. Scoring a model costs far more than a step, so long runs are sampled."""

import math
import time
from dataclasses import replace

import numpy as np

from playground.core.charts import Curve, Curves
from playground.data.dataset import UNLABELLED
from playground.engine.timeline.run import Run
from playground.engine.timeline.scoring import Scores, scores

SAMPLES = 110  # so that each of 100 epochs has its point
PLOTTED = {"loss": "loss", "accuracy": "accuracy", "rmse": "RMSE"}
PARTS = {"train": "train", "hidden": "unlabelled", "test": "test"}
LOSSES = ("loss", "mse", "objective", "wcss")  # how the names end of the metrics that get a logarithmic axis


class CurveMaker:
    def __init__(self, run: Run) -> None:
        self.run = run
        self._scores: dict[int, Scores] = {}

    def _ordinals(self, grain: int) -> list[int]:
        """Strides are powers of two, so that the samples stay the same while the run grows."""
        total = len(self.run.stops[grain])
        stride = 2 ** max(0, math.ceil(math.log2(total / SAMPLES)))
        return sorted({*range(0, total, stride), total - 1})

    def _setup_stops(self, grain: int) -> int:
        algorithm, stops = self.run.algorithm, self.run.algorithm.setup_stops
        if algorithm.grains[grain] not in (algorithm.grains[-1], "epoch"):
            return 0
        return stops(self.run.training.parameters) if callable(stops) else stops

    def work(self, grain: int, seconds: float) -> bool:
        """Score sampled steps for a while. True once all are done."""
        deadline = time.perf_counter() + seconds
        for index in (self.run.stops[grain][ordinal] for ordinal in self._ordinals(grain)):
            if index not in self._scores:
                self._scores[index] = scores(self.run, self.run[index])
                if time.perf_counter() > deadline:
                    return False
        return True

    def curves(self, grain: int) -> tuple[Curves, ...]:
        """One chart a metric; x counts the steps at this grain from 1, or the epochs as the captions do."""
        run, offset = self.run, self._setup_stops(grain)
        ordinals = [ordinal for ordinal in self._ordinals(grain) if ordinal + 1 >= offset]
        indices = [run.stops[grain][ordinal] for ordinal in ordinals]

        def curve(label: str, values: list[float | None], part: str = "") -> list[Curve]:
            y = np.array(values, float)
            present = np.isfinite(y)
            x, steps = np.array(ordinals)[present] + 1 - offset, np.array(indices)[present]
            group = UNLABELLED if part == "hidden" else None
            return [Curve(label, x, y[present], part == "test", group, steps)] if present.any() else []

        size = run.algorithm.step_size(grain)
        charts = []
        for measure, label in PLOTTED.items():
            found = [self._scores.get(index, {}).get(measure, {}) for index in indices]
            lines = []
            for part, name in PARTS.items():
                lines += curve(name, [each.get(part) for each in found], part)
            share = measure == "accuracy"
            charts.append(Curves(label, lines, size, y_label=label, percent=share, log_y=not share and _never_0(lines)))
        for name, label in run.algorithm.metrics.items():
            lines = curve(label, [run[index].metrics.get(name) for index in indices])
            is_loss = name == "error" or name.endswith(LOSSES)
            charts.append(Curves(label, lines, size, y_label=label, log_y=is_loss and _never_0(lines)))
        return tuple(replace(chart, step_offset=offset) for chart in charts if chart.curves)


def _never_0(lines: list[Curve]) -> bool:
    """A logarithmic axis has no place for 0, or for what rounding leaves of it."""
    return all(line.y.min() > 1e-12 * line.y[0] for line in lines)
