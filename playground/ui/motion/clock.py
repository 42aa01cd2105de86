"""The one clock that moves every pane and chart from one step to the next."""

from dataclasses import dataclass

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from playground.core.charts import Chart
from playground.engine.frame import Frame
from playground.ui.comparison import Rivals
from playground.ui.motion.frames import between, glides
from playground.ui.player import Player

DURATION_MS = 200


@dataclass(eq=False)
class Move:
    before: Frame
    after: Frame


class Motion(QObject):
    """Views ask for `frame` and `chart` when they draw, and draw again on `ticked`. The last tick is at rest."""

    ticked = Signal()

    def __init__(self, panes: Rivals, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._panes = panes
        self._moves: dict[Player, Move] = {}
        self._latest: dict[Player, Frame] = {}
        self.clock = QVariantAnimation(self, duration=DURATION_MS, startValue=0.0, endValue=1.0)
        self.clock.setEasingCurve(QEasingCurve.Type.OutCubic)
        self.clock.valueChanged.connect(self.ticked)
        self.clock.finished.connect(self.skip)
        panes.changed.connect(self._follow)

    @property
    def running(self) -> bool:
        return bool(self._moves)

    def frame(self, player: Player) -> Frame:
        """A pane's frame as it should be drawn now."""
        move = self._moves.get(player)
        if move is None or move.after is not player.frame:
            return player.frame
        return between(move.before, move.after, self.clock.currentValue())

    def chart(self, chart: Chart) -> Chart:
        """One of the main pane's charts as it should be drawn now."""
        return chart

    def skip(self) -> None:
        """Come to rest at once."""
        self.clock.stop()
        if self._moves:
            self._moves = {}
            self.ticked.emit()

    def _follow(self) -> None:
        latest, self._latest = self._latest, {player: player.frame for player in self._panes.players}
        for player, frame in self._latest.items():
            if (before := latest.get(player, frame)) is frame:
                continue
            if move := self._moves.pop(player, None):
                before = between(move.before, move.after, self.clock.currentValue())
            if player.stepped and not player.hurried and glides(before, frame):
                self._moves[player] = Move(before, frame)
                self.clock.stop()
                self.clock.start()
