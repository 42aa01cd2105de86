"""Playing a timeline, and whether its frames pass too quickly to be read."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from playground.engine.timeline.run import LAST
from playground.ui.player.timeline import Timeline

STEPS_A_SECOND = 2
READABLE_SPEED = 3  # any faster, and formulas and glides would only hold the steps up


class Playback(QObject):
    """It takes the next step only when the last is `on_screen`."""

    changed = Signal()

    def __init__(self, timeline: Timeline, on_screen: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self._timeline = timeline
        self._on_screen = on_screen
        self.speed = 1.0
        self.scrubbing = False
        self.dragging = False  # something on the canvas, right now
        self._ticks = QTimer(self, interval=self.step_ms)
        self._ticks.timeout.connect(self._tick)

    @property
    def step_ms(self) -> int:
        return round(1000 / (STEPS_A_SECOND * self.speed))

    @property
    def playing(self) -> bool:
        return self._ticks.isActive()

    @property
    def hurried(self) -> bool:
        return self.scrubbing or self.dragging or (self.playing and self.speed > READABLE_SPEED)

    def play(self) -> None:
        """From the end it starts over."""
        self._timeline.first() if self._timeline.position.ordinal >= LAST else self._timeline.step(1)
        self._ticks.start()
        self.changed.emit()

    def pause(self) -> None:
        if self.playing:
            self._ticks.stop()
            self.changed.emit()

    def toggle(self) -> None:
        self.pause() if self.playing else self.play()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._ticks.setInterval(self.step_ms)
        self.changed.emit()

    def scrub(self, scrubbing: bool) -> None:
        self.scrubbing = scrubbing
        self._ticks.stop()
        self.changed.emit()

    def drag(self, dragging: bool) -> None:
        if dragging != self.dragging:
            self.dragging = dragging
            self.changed.emit()

    def _tick(self) -> None:
        timeline = self._timeline
        if self._on_screen():
            timeline.step(1)
        if timeline.position.ordinal >= LAST or (timeline.finished and timeline.total <= 1):
            self.pause()
