"""Where the user stands on a run's steps, and how many of them are known so far."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from playground.algorithms import find
from playground.engine.scene import Scene
from playground.engine.timeline.run import LAST, Position
from playground.engine.worker.answers import Progress


class Timeline(QObject):
    """`position` keeps the grain at which it was reached, so that choosing another `grain` does not move it."""

    moved = Signal()
    grain_changed = Signal()
    stretched = Signal()

    def __init__(self, scene: Scene, parent: QObject) -> None:
        super().__init__(parent)
        self._scene = scene
        self._measured: Scene | None = None  # the scene that `progress` is about
        self._refused = False
        self._least_total = 0
        self.grain = find(scene.algorithm).opening_grain
        self.position = Position(0, self.grain)
        self.progress = Progress()

    def show(self, scene: Scene) -> None:
        """At the same step, or at the first of another algorithm."""
        before, self._scene = self._scene, scene
        if scene.algorithm != before.algorithm:
            self.grain = find(scene.algorithm).opening_grain
            self.position = Position(0, self.grain)
            self.progress = Progress()

    def measure(self, progress: Progress, refused: bool) -> None:
        self.progress = progress
        self._measured = self._scene
        self._refused = refused

    def stretch(self, total: int) -> None:
        """Make it as long as another pane's; this one then waits at its last step."""
        if total != self._least_total:
            self._least_total = total
            self.stretched.emit()

    @property
    def finished(self) -> bool:
        return self._measured is self._scene and (self.progress.outcome is not None or self._refused)

    @property
    def stopped(self) -> bool:
        return self.finished and self.progress.outcome == "stopped"

    @property
    def total(self) -> int:
        """The steps so far at the chosen grain."""
        return self._total(self.grain)

    @property
    def number(self) -> int:
        """The current step's, from 1. Between two stops of the grain it is the earlier's."""
        if self.position.grain == self.grain:
            return min(self.position.ordinal + 1, self.total)
        return int(np.searchsorted(self._stops(self.grain), self._index(), side="right"))

    @property
    def at_end(self) -> bool:
        return self.position.ordinal >= LAST or (self.finished and self.number >= self.total)

    def rank(self, position: Position) -> float:
        """For putting positions of any grain in order: the step's index, if it is known yet."""
        stops = self._stops(self._nearest_grain(position.grain))
        if position.ordinal < len(stops) and self._measured is self._scene:
            return float(stops[position.ordinal])
        return float(stops[-1]) if self.finished and len(stops) else float(LAST + position.ordinal)

    def after(self, steps: int) -> Position:
        ordinal = self.position.ordinal
        if self.position.grain != self.grain or (self.finished and ordinal >= self.total) or ordinal >= LAST:
            between = self._index() not in self._stops(self.grain)
            ordinal = self.number - 1 + (between and steps < 0)
        return Position(ordinal + steps, self.grain)

    def go(self, position: Position, grain: int | None = None) -> None:
        """Further steps are of the position's grain, unless another is given."""
        position = self._pinned(Position(max(position.ordinal, 0), self._nearest_grain(position.grain)))
        grain = self._nearest_grain(position.grain if grain is None else grain)
        moved, regrained = position != self.position, grain != self.grain
        self.position, self.grain = position, grain
        if moved:
            self.moved.emit()
        if regrained:
            self.grain_changed.emit()

    def step(self, by: int) -> None:
        if not (self.position.ordinal >= LAST and by > 0):
            self.go(self.after(by))

    def first(self) -> None:
        self.go(Position(0, self.grain))

    def last(self) -> None:
        self.go(Position(LAST, self.grain))

    def choose_grain(self, grain: int) -> None:
        if (grain := self._nearest_grain(grain)) != self.grain:
            self.grain = grain
            self.grain_changed.emit()

    def _pinned(self, position: Position) -> Position:
        """Whoever reaches the end stays there through edits. A run of one step has no end to speak of."""
        total = self._total(position.grain)
        if self.finished and total > 1 and position.ordinal >= total - 1:
            return replace(position, ordinal=LAST)
        if self.finished and total == 1 and position.ordinal < LAST:
            return replace(position, ordinal=0)
        return position

    def _nearest_grain(self, grain: int) -> int:
        return min(max(grain, 0), len(find(self._scene.algorithm).grains) - 1)

    def _total(self, grain: int) -> int:
        return max(len(self._stops(grain)), self._least_total)

    def _stops(self, grain: int) -> np.ndarray:
        return self.progress.stops[grain] if grain < len(self.progress.stops) else np.empty(0, int)

    def _index(self) -> int:
        stops = self._stops(self.position.grain)
        return int(stops[min(self.position.ordinal, len(stops) - 1)]) if len(stops) else 0
