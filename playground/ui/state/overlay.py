"""What lies over every pane of the window: the ghost and the pen's notes."""

from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Qt, Signal

from playground.core.marks import Mark
from playground.engine.timeline.run import Position
from playground.scenes.bookmarks import Ghost
from playground.ui.paint.differences import ghost_of
from playground.ui.player.player import Player
from playground.ui.snapshot import overlay_marks
from playground.ui.state.document import Document
from playground.ui.state.state import State
from playground.ui.worker.client import WorkerClient

NOTHING_TO_PIN = "This step has no boundary, curve or clusters to pin."


class Overlay(QObject):
    """A ghost whose step was not on screen, as one from a file, is computed by a player of its own."""

    changed = Signal()
    said = Signal(str)

    def __init__(self, document: Document, main: Player, worker: WorkerClient) -> None:
        super().__init__(main)
        self.document, self.main, self._worker = document, main, worker
        self._traced: WeakKeyDictionary[Ghost, tuple[Mark, ...]] = WeakKeyDictionary()
        self._tracer: Player | None = None
        document.changed.connect(self._follow)

    def marks(self) -> tuple[Mark, ...]:
        state = self.document.state
        return overlay_marks(self._traced.get(state.ghost, ()) if state.ghost else (), state.ink)

    def toggle_ghost(self) -> None:
        main = self.main
        if self.document.state.ghost:
            self.document.amend("Remove ghost", ghost=None)
        elif not main.up_to_date:  # pin the step that was asked for, not the one still on screen
            ghost = Ghost(main.scene, main.timeline.position, main.viewport, main.camera.probe)
            self.document.amend("Pin ghost", ghost=ghost)
        elif marks := ghost_of(main.frame):
            ghost = Ghost(main.scene, Position(main.frame.index), main.viewport, main.camera.probe)
            self._traced[ghost] = marks
            self.document.amend("Pin ghost", ghost=ghost)
        else:
            self.said.emit(NOTHING_TO_PIN)
            self.changed.emit()  # the menu has ticked its entry

    def wipe(self) -> None:
        if self.document.state.ink:
            self.document.amend("Wipe", ink=())

    def close(self) -> None:
        if self._tracer:
            self._tracer.close()
            self._tracer.deleteLater()
            self._tracer = None

    def _follow(self, before: State) -> None:
        state = self.document.state
        if state.ghost is not before.ghost:
            self.close()
            if state.ghost and state.ghost not in self._traced:
                self._trace(state.ghost)
        if state.ghost is not before.ghost or state.ink is not before.ink:
            self.changed.emit()

    def _trace(self, ghost: Ghost) -> None:
        self._tracer = tracer = Player(self._worker, ghost.scene.refreshed(), self)
        tracer.fetcher.looks_ahead = False
        tracer.timeline.go(ghost.position)
        tracer.camera.match(ghost.viewport, ghost.probe)
        tracer.changed.connect(self._take, Qt.ConnectionType.QueuedConnection)

    def _take(self) -> None:
        if self._tracer and self._tracer.up_to_date and (ghost := self.document.state.ghost):
            self._traced[ghost] = ghost_of(self._tracer.frame)
            if not self._traced[ghost]:
                self.said.emit(NOTHING_TO_PIN)
            self.close()
            self.changed.emit()
