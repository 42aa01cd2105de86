"""The other panes of a comparison: a player for each, kept to the scene, view and step of the main one."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from playground.engine.timeline.run import LAST, Position
from playground.scenes.bookmarks import MOST_PANES, Comparison, Pane
from playground.ui.player.player import Player
from playground.ui.state.document import Document
from playground.ui.state.state import essentials
from playground.ui.worker.client import WorkerClient


class ComparisonPanes(QObject):
    """The panel, the timeline and the charts belong to the main pane. Activating another makes it the main one.

    The others follow what the user does to the main one. Only their lengths come back, and those move nothing.
    """

    rearranged = Signal()
    changed = Signal()  # any pane's frame
    progressed = Signal()  # any other pane's run, or its curves

    def __init__(self, document: Document, main: Player, worker: WorkerClient) -> None:
        super().__init__(main)
        self.document, self.main, self._worker = document, main, worker
        self.others: list[Player] = []
        timeline, camera = main.timeline, main.camera
        for signal in (timeline.moved, timeline.grain_changed, camera.moved, camera.probed, main.playback.changed):
            signal.connect(self._lead)
        main.changed.connect(self.changed)

    @property
    def comparison(self) -> Comparison:
        return self.document.state.comparison

    @property
    def players(self) -> list[Player]:
        """All panes', in their order."""
        place = self.comparison.place
        return [*self.others[:place], self.main, *self.others[place:]]

    def add(self) -> None:
        """A copy of the main pane, which becomes the main one so that the next change goes to it."""
        panes = self._panes()
        if len(panes) < MOST_PANES:
            self._arrange("Add a pane", [*panes, Pane.of(self.document.scene)], len(panes))

    def remove(self, index: int) -> None:
        panes, place = self._panes(), self.comparison.place
        if len(panes) > 1:
            del panes[index]
            self._arrange("Remove a pane", panes, max(place - (index <= place), 0))

    def activate(self, index: int) -> None:
        if index != self.comparison.place:
            self._arrange("Choose a pane", self._panes(), index)

    def end(self) -> None:
        if self.others:
            self._arrange("Stop comparing", [Pane.of(self.document.scene)], 0)

    def toggle_together(self) -> None:
        self._set("Timeline", replace(self.comparison, together=not self.comparison.together))

    def toggle_shading(self) -> None:
        self._set("Shading", replace(self.comparison, shaded=not self.comparison.shaded))

    def _set(self, label: str, comparison: Comparison) -> None:
        self.document.amend(label, comparison=comparison)
        if not self.comparison.together:
            self.main.timeline.last()

    def _panes(self) -> list[Pane]:
        return [Pane.of(player.scene) for player in self.players]

    def _arrange(self, label: str, panes: list[Pane], place: int) -> None:
        state, position = self.document.state, self.main.timeline.position
        comparison = replace(state.comparison, rivals=(*panes[:place], *panes[place + 1 :]), place=place)
        self.document.apply(label, lambda: replace(state, scene=panes[place].on(state.scene), comparison=comparison))
        self.main.timeline.go(position)

    def follow(self) -> None:
        """After a change to the document."""
        scene, rivals = self.document.scene, self.comparison.rivals
        while len(self.others) > len(rivals):
            self.others.pop().close()
        for index, rival in enumerate(rivals):
            wanted = rival.refreshed().on(scene)
            if index == len(self.others):
                self.others.append(player := Player(self._worker, wanted, self))
                player.changed.connect(self.changed)
                player.progressed.connect(self._stretch)
                player.progressed.connect(self.progressed)
            elif essentials(wanted) != essentials(self.others[index].scene):
                self.others[index].show(wanted)
        self._lead()
        self._stretch()
        self.rearranged.emit()

    def _lead(self) -> None:
        main = self.main
        position = main.timeline.position if self.comparison.together else Position(LAST)
        for player in self.others:
            player.playback.scrubbing = main.playback.hurried
            player.timeline.go(position, main.timeline.grain)
            player.camera.match(main.viewport, main.camera.probe)

    def _stretch(self) -> None:
        totals = [player.timeline.total for player in self.others if self.comparison.together]
        self.main.timeline.stretch(max(totals, default=0))
