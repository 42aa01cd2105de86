"""Has the worker draw the maths of the slide on screen, and of those either side of it."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from playground.engine.worker.maths import Drawing, Formula
from playground.engine.worker.messages import Failure
from playground.engine.worker.requests import DrawMaths
from playground.scenes.markdown import parse
from playground.ui.state.document import Document
from playground.ui.worker.client import Call, Priority, WorkerClient

MOST_KEPT = 256
PATIENCE_MS = 15_000


class Typesetter(QObject):
    changed = Signal()
    channel = -3

    def __init__(self, document: Document, worker: WorkerClient, parent: QObject) -> None:
        super().__init__(parent)
        self._document, self._worker = document, worker
        self._drawings: dict[Formula, Drawing | None] = {}
        self._wanted: list[Formula] = []
        self._sent: Formula | None = None
        worker.callers.append(self)
        document.changed.connect(self._follow)

    def drawing(self, formula: Formula) -> Drawing | None:
        """None if it has not come yet, or is not valid."""
        return self._drawings.get(formula)

    def next_call(self) -> Call | None:
        for formula in self._wanted:
            if formula not in self._drawings:
                return Call(Priority.DETAIL, DrawMaths(formula), partial(self._arrived, formula), PATIENCE_MS)
        return None

    def sent(self, call: Call) -> None:
        assert isinstance(call.request, DrawMaths)
        self._sent = call.request.formula

    def failed(self, failure: Failure) -> None:
        self.worker_replaced(to_blame=True)

    def worker_replaced(self, to_blame: bool) -> None:
        if to_blame and self._sent:
            self._arrived(self._sent, None)

    def _follow(self) -> None:
        self._wanted = []
        if current := self._document.state.lesson:
            for slide in (current.slide, *current.lesson.slides[max(current.index - 1, 0) : current.index + 2]):
                self._wanted += parse(slide.text, slide.markdown).formulas if "$" in slide.text else ()
        if self.next_call():
            self._worker.wake()

    def _arrived(self, formula: Formula, drawing: Drawing | None) -> None:
        self._drawings[formula] = drawing
        for old in set(list(self._drawings)[:-MOST_KEPT]) - set(self._wanted):
            del self._drawings[old]
        self.changed.emit()
