"""One scene in the window. The timeline, camera and playback say what is wanted, and the fetcher gets it."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from playground.algorithms import find
from playground.core.algorithm import Algorithm
from playground.engine.frame import Frame, Viewport
from playground.engine.scene import Scene
from playground.ui.player.camera import Camera
from playground.ui.player.fetcher import Fetcher
from playground.ui.player.playback import Playback
from playground.ui.player.timeline import Timeline
from playground.ui.worker.client import WorkerClient


class Player(QObject):
    changed = Signal()  # the frame
    progressed = Signal()  # the position, the length of the run, its curves or the state of play

    def __init__(self, worker: WorkerClient, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.timeline = Timeline(scene, self)
        self.camera = Camera(scene, self)
        self.playback = Playback(self.timeline, lambda: self.up_to_date, self)
        self.fetcher = Fetcher(worker, scene, self.timeline, self.camera, self.playback, self)
        self.details = self.fetcher.details
        self.fetcher.frame_changed.connect(self.changed)
        for signal in (
            self.fetcher.progressed,
            self.playback.changed,
            self.timeline.grain_changed,
            self.timeline.stretched,
        ):
            signal.connect(self.progressed)

    @property
    def scene(self) -> Scene:
        return self.fetcher.scene

    @property
    def algorithm(self) -> Algorithm:
        return find(self.scene.algorithm)

    @property
    def frame(self) -> Frame:
        return self.fetcher.frame

    @property
    def formula(self) -> list[str | None]:
        """The frame's, as SVG. A line that is not yet typeset is None."""
        return [self.details.typeset.get(line) for line in self.frame.formula]

    @property
    def viewport(self) -> Viewport:
        return self.camera.viewport

    @property
    def up_to_date(self) -> bool:
        return self.fetcher.up_to_date

    def show(self, scene: Scene, refit: bool = False) -> None:
        """At the same step, or at the first of another algorithm. `refit` fits the view to its points."""
        if scene is not self.scene:
            self.camera.show(scene, refit)
            self.timeline.show(scene)
            self.fetcher.show(scene)

    def rerun(self) -> None:
        self.show(replace(self.scene))

    def close(self) -> None:
        self.blockSignals(True)
        self.playback.pause()
        self.fetcher.close()
