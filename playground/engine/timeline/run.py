"""A scene's timeline: its steps so far, and what their models make of the table."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from typing import overload

import numpy as np

from playground.algorithms import find
from playground.core.algorithm import NO_EXAMPLE, Task
from playground.core.models import Model
from playground.core.step import IDLE, PART_NAMES, TRAINED, Step, Steps
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.footprint import bytes_a_step
from playground.engine.timeline.scoring import scores
from playground.engine.timeline.training import prepare
from playground.errors import InputError, Offer
from playground.metrics.clustering import cluster_scores
from playground.textbook.arrays import Array

# Past the first two limits only the coarsest grain is kept, and at the others the run ends.
MAX_FINE_STEPS, MAX_FINE_BYTES = 60_000, 500_000_000
MAX_STEPS, MAX_BYTES = 250_000, 1_000_000_000
UNMEASURED_CELLS = 5_000_000  # so many copies of a cell cannot be too many, and measuring takes time
MOST_UNMEASURED_STEPS = 4_096
FULL = "out of room"
LAST = 2**30


@dataclass(frozen=True)
class Position:
    """The `ordinal`-th step, from 0, among those at `grain`. Any ordinal past the end means the last."""

    ordinal: int = 0
    grain: int = 0


class Run(Sequence[Step]):
    """The steps computed so far. Raises InputError if the scene cannot be run."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.algorithm = find(scene.algorithm)
        self.outcome: str | None = None
        self.thinned_after: int | None = None
        self.bytes = self._bytes_a_step = 0.0
        self._steps: list[Step] = []
        self.stops: list[list[int]] = [[] for _ in self.algorithm.grains]  # step indices, for each grain
        self._skipped: Step | None = None
        self._left_out = 0
        self._serials: dict[int, int] = {}  # by index, once steps have been left out
        self._latest: tuple[Model, Array] | None = None
        try:
            self.training = prepare(scene)
            cells = max(self.training.data.X.size, 1)
            self._measure_at = int(np.clip(UNMEASURED_CELLS // cells, 8, MOST_UNMEASURED_STEPS))
            self._generator = self.replayed()
            self._next()
        except InputError as error:
            error.offer = error.offer or self._example_offer()
            raise

    def _example_offer(self) -> Offer | None:
        """For a refusal with no remedy of its own, unless its button would stand in the way of a drawing."""
        if self.algorithm.works is NO_EXAMPLE or self._barely_begun():
            return None
        example = example_scene(self.algorithm.id, self.algorithm.works)
        return Offer("Open its example", {each.name: getattr(example, each.name) for each in fields(example)})

    def _barely_begun(self) -> bool:
        """Whether the table has no rows yet, or for a classifier only one class."""
        data = self.scene.data
        return not len(data) or (
            self.algorithm.task is Task.CLASSIFY and bool(data.classes) and not np.ptp(data.labels)
        )

    def replayed(self) -> Steps:
        """All the steps again, from the seed."""
        rng = np.random.default_rng(self.scene.seed)
        return self.algorithm.steps(self.training.data, self.training.parameters, rng)

    def serial(self, index: int) -> int:
        """A kept step's place among all that the algorithm yields."""
        return self._serials.get(index, index)

    def __len__(self) -> int:
        return len(self._steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        return self._steps[index]

    def __iter__(self) -> Iterator[Step]:
        return iter(self._steps)

    @property
    def finished(self) -> bool:
        return self.outcome is not None

    def advance(self, seconds: float = math.inf, enough: Callable[[], bool] | None = None) -> "Run":
        """Compute steps until the run ends, the time is up or there are enough."""
        deadline = time.perf_counter() + seconds
        while self.outcome is None and not (enough and enough()) and time.perf_counter() < deadline:
            self._next()
        return self

    def stop(self, outcome: str = "stopped") -> None:
        """End the run here. Its last step is a stop of every grain."""
        self.outcome = outcome
        if self._skipped is not None:
            self._left_out -= 1
            self._keep(self._skipped)
        for stops in self.stops:
            if self._steps and stops[-1] != len(self) - 1:
                stops.append(len(self) - 1)

    def reached(self, position: Position) -> bool:
        return self.finished or position.ordinal < len(self.stops_at(position.grain))

    def index_of(self, position: Position) -> int:
        stops = self.stops_at(position.grain)
        return stops[min(position.ordinal, len(stops) - 1)]

    def stops_at(self, grain: int) -> list[int]:
        """Another pane's grain may be coarser than any of this run's."""
        return self.stops[min(grain, len(self.stops) - 1)]

    def _next(self) -> None:
        try:
            step = next(self._generator)
        except StopIteration as end:
            if not self._steps:
                raise InputError(f"{self.algorithm.title} ended without a step. It must yield at least one.") from None
            self.stop(end.value or "finished")
            return
        if not isinstance(step, Step):
            self._generator.throw(TypeError(f"yield a Step, not {type(step).__name__}"))  # so that it names the line
        kept = len(self._steps)
        if kept == self._measure_at:
            self._measure()
        if not step.grain and 0 < kept < MAX_FINE_STEPS and self.bytes < MAX_FINE_BYTES:  # most steps, so in short
            self._steps.append(step)
            self.stops[0].append(kept)
            self.bytes += self._bytes_a_step
            return
        if (kept >= MAX_FINE_STEPS or self.bytes >= MAX_FINE_BYTES) and step.grain < len(self.stops) - 1:
            self.thinned_after, self._skipped = self.thinned_after or kept, step
            self._left_out += 1
        else:
            self._keep(step)
            self.bytes += self._bytes_a_step
        if kept >= MAX_STEPS or self.bytes >= MAX_BYTES:
            self.stop(FULL)

    def _measure(self) -> None:
        kept, self._bytes_a_step = len(self), bytes_a_step(self._steps)
        self.bytes = self.bytes or kept * self._bytes_a_step
        self._measure_at += min(kept // 2, MOST_UNMEASURED_STEPS)

    def _keep(self, step: Step) -> None:
        for stops in self.stops[: step.grain + 1] if self._steps else self.stops:
            stops.append(len(self._steps))
        if self._left_out:
            self._serials[len(self)] = len(self) + self._left_out
        self._steps.append(step)
        self._skipped = None

    def results(self, step: Step) -> Array:
        """For each row of the table: its class's index, its cluster, or its value or score. NaN if it has none."""
        training, model = self.training, step.model
        if self._latest is not None and self._latest[0] is model:
            return self._latest[1]
        results = np.full(len(self.scene.data), np.nan)
        if model is None:
            return results
        wanted = training.usable.copy()
        if (fitted := model.fitted()) is not None:
            # Reversed, so that a row speaks for itself rather than through a later, jittered copy.
            results[training.data.rows[::-1]] = self._as_in_table(fitted[::-1])
            wanted[training.data.rows] = False
        if wanted.any() and (predicted := model.predict(training.prepared[wanted])) is not None:
            results[wanted] = self._as_in_table(predicted)
        self._latest = model, results
        return results

    def _as_in_table(self, results: Array) -> Array:
        """A classifier counts only the classes that it was trained on."""
        return self.training.class_ids[results] if self.scene.task is Task.CLASSIFY else results

    def scored_rows(self, step: Step) -> dict[str, Array]:
        """The table's rows that a classifier or regressor is scored on, leaving out a part that has none."""
        training, rows = self.training, self.training.data.rows
        if self.algorithm.task is Task.EVALUATE:
            parts = np.full(len(rows), IDLE) if step.parts is None else step.parts
            found = {name: rows[parts == part] for part, name in PART_NAMES.items()}
        else:
            known = training.usable & ~np.isnan(training.truth)
            rows = rows if step.parts is None else rows[step.parts == TRAINED]
            found = {
                "train": np.flatnonzero(known & ~training.hidden & (np.bincount(rows, minlength=len(known)) > 0)),
                "hidden": np.flatnonzero(known & training.hidden),
                "test": np.flatnonzero(known & training.test),
            }
        return {part: chosen for part, chosen in found.items() if len(chosen)}

    def clusters(self, step: Step) -> Array | None:
        """Of the training rows. None unless the step has a clustering."""
        if self.scene.task is not Task.CLUSTER or step.model is None:
            return None
        fitted = step.model.fitted()
        return self.results(step)[self.training.data.rows] if fitted is None else fitted

    def cluster_scores(self, step: Step) -> dict[str, float]:
        data, clusters = self.training.data, self.clusters(step)
        return {} if clusters is None else cluster_scores(data.X, clusters, data.y, data.distances)

    @property
    def metrics(self) -> dict[str, float]:
        """The last step's own metrics, and the scores that go with the task."""
        found = scores(self, self[-1]).items()
        prefixes = {"validation": "validation_fold"}  # an experiment's own validation score is the mean of all folds
        scored = {
            f"{prefixes.get(part, part)}_{measure}": value for measure, parts in found for part, value in parts.items()
        }
        return self.cluster_scores(self[-1]) | dict(self[-1].metrics) | scored

    @property
    def predictions(self) -> list[str | int | float | None]:
        """The last step's, for each row of the table: a class name, number, cluster index or anomaly score."""
        results = [None if math.isnan(value) else value for value in self.results(self[-1]).tolist()]
        if self.scene.task is Task.CLASSIFY:
            return [None if value is None else self.scene.data.classes[int(value)] for value in results]
        if self.scene.task in (Task.CLUSTER, Task.PATTERNS):
            return [None if value is None else int(value) for value in results]
        return list(results)
