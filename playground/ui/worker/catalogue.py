"""The algorithms on offer, as the worker lists them."""

from collections.abc import Iterable

from PySide6.QtCore import QObject, Signal

from playground.algorithms.listing import Listed
from playground.engine.worker.messages import Failure
from playground.engine.worker.requests import ListAlgorithms
from playground.ui.worker.client import Call, Priority, WorkerClient


class Catalogue(QObject):
    changed = Signal()
    channel = -2

    def __init__(self, worker: WorkerClient, parent: QObject) -> None:
        super().__init__(parent)
        self.entries: dict[str, Listed] = {}
        self._wanted = True
        worker.callers.append(self)

    def add(self, entries: Iterable[Listed]) -> None:
        self.entries = self.entries | {entry.id: entry for entry in entries}
        self.changed.emit()

    def next_call(self) -> Call | None:
        return Call(Priority.CATALOGUE, ListAlgorithms(), self.add) if self._wanted else None

    def sent(self, call: Call) -> None:
        self._wanted = False

    def failed(self, failure: Failure) -> None: ...

    def worker_replaced(self, to_blame: bool) -> None:
        self._wanted = not self.entries
