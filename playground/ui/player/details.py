"""What is fetched after a frame, while it stays on screen: its typeset formula, its scores and its code."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QObject, Signal

from playground.core.charts import Table
from playground.engine.code.listing import Listing
from playground.engine.frame import Frame
from playground.engine.worker.requests import ScoreClusters, TraceCode, Typeset
from playground.ui.worker.client import Call, Priority, WorkerClient

MOST_FORMULAS = 128


class Details(QObject):
    changed = Signal()

    def __init__(self, worker: WorkerClient, parent: QObject) -> None:
        super().__init__(parent)
        self._worker = worker
        self.typeset: dict[str, str] = {}  # SVG, by the line of LaTeX
        self.scores: Table | None = None
        self._wants_scores = False
        self.code: Listing | None = None
        self.wants_code = self._has_code = False

    def want_scores(self, wanted: bool) -> None:
        if wanted != self._wants_scores:
            self._wants_scores = wanted
            self._worker.wake()

    def want_code(self, wanted: bool) -> None:
        if wanted != self.wants_code:
            self.wants_code = wanted
            self._worker.wake()

    def start_over(self, code: Listing | None) -> None:
        """Another frame has come. Until its code does too, the last file stays in its place with nothing lit."""
        self.scores = None
        self._has_code = code is not None
        self.code = code or (self.code.unlit() if self.code and self.wants_code else None)

    def calls(self, frame: Frame, grain: int) -> Iterator[Call]:
        """For all that the frame still lacks. No other frame of this player comes between a call and its answer."""
        if self.wants_code and not self._has_code:
            yield Call(Priority.DETAIL, TraceCode(frame.index, grain), self._code_arrived)
        if frame.problem:
            return
        if lines := tuple(line for line in frame.formula if line not in self.typeset):
            yield Call(Priority.DETAIL, Typeset(lines), partial(self._typeset_arrived, frame))
        if self._wants_scores and self.scores is None:
            yield Call(Priority.SCORES, ScoreClusters(frame.index), self._scores_arrived)

    def _typeset_arrived(self, frame: Frame, drawings: dict[str, str]) -> None:
        self.typeset |= drawings
        for line in set(list(self.typeset)[:-MOST_FORMULAS]) - set(frame.formula):
            del self.typeset[line]
        self.changed.emit()

    def _code_arrived(self, code: Listing | None) -> None:
        if code:
            self.code, self._has_code = code, True
            self.changed.emit()

    def _scores_arrived(self, scores: Table) -> None:
        self.scores = scores
        self.changed.emit()
