"""The one clock that moves every pane and chart from one step to the next."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Qt, QVariantAnimation, Signal
from PySide6.QtGui import QGuiApplication

from playground.core.charts import Chart, Curves
from playground.engine.frame import Frame, Viewport
from playground.ui.motion.mixing import eased, namesake
from playground.ui.player.player import Player
from playground.ui.state.comparison import ComparisonPanes

if TYPE_CHECKING:
    from playground.ui.motion.frames import Transition

DURATION_MS = 400
MOST_OF_A_BEAT = 0.8  # in play, so that each step is seen at rest
SETTING = "animate"


@dataclass(eq=False)
class Move:
    """One pane's. It has come `head_start` of the way when the clock starts."""

    before: Frame
    after: Frame
    viewport: Viewport
    head_start: float = 0

    @cached_property
    def transition(self) -> "Transition":
        from playground.ui.motion.frames import Transition  # a launch needs no contours

        return Transition(self.before, self.after, self.viewport)


def _between(before: Chart | None, after: Chart, share: float) -> Chart:
    from playground.ui.motion.charts import chart_between  # it imports most kinds of chart, which a launch can spare

    return chart_between(before, after, share)


class Motion(QObject):
    """Views ask for `frame` and `chart` when they draw, and draw again on `ticked`. The last tick is at rest."""

    ticked = Signal()

    def __init__(self, panes: ComparisonPanes, settings: QSettings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._panes, self._settings = panes, settings
        self.enabled = bool(settings.value(SETTING, True, bool))
        self.duration_ms = DURATION_MS
        self._moves: dict[Player, Move] = {}
        self._latest: dict[Player, Frame] = {}
        self._cursor = self._cursor_before = self._place()
        self.clock = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self.clock.valueChanged.connect(self.ticked)
        self.clock.finished.connect(self.skip)
        panes.changed.connect(self._follow)
        panes.main.progressed.connect(self._follow_progress)

    def enable(self, enabled: bool) -> None:
        self.enabled = enabled
        self._settings.setValue(SETTING, enabled)
        self.skip()

    @property
    def running(self) -> bool:
        return bool(self._moves)

    def frame(self, player: Player) -> Frame:
        """A pane's frame as it should be drawn now."""
        move = self._moves.get(player)
        if move is None or move.after is not player.frame:
            return player.frame
        return move.transition.at(self._share(move))

    def chart(self, chart: Chart) -> Chart:
        """One of the main pane's charts as it should be drawn now. One at rest is returned itself."""
        player = self._panes.main
        move = self._moves.get(player)
        along_run = isinstance(chart, Curves) and chart.cursor == player.timeline.number - chart.step_offset
        if isinstance(chart, Curves) and along_run and namesake(chart, player.fetcher.curves):
            return self._run_curves(chart, move)
        if move is None or move.after is not player.frame:
            return chart
        return _between(namesake(chart, (*move.before.charts, *move.before.score_charts)), chart, self._share(move))

    def skip(self) -> None:
        """Come to rest at once."""
        self.clock.stop()
        if self._moves:
            self._moves = {}
            self.ticked.emit()

    def _share(self, move: Move) -> float:
        return move.head_start + (1 - move.head_start) * eased(self.clock.currentValue())

    def _animates(self, player: Player) -> bool:
        dragging = QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton
        return self.enabled and not (player.playback.hurried or dragging)

    def _place(self) -> tuple[int, int]:
        return self._panes.main.timeline.grain, self._panes.main.timeline.number

    def _run_curves(self, chart: Curves, move: Move | None) -> Chart:
        """The timeline moves before the worker's frame comes. The cursor waits for it, to move with the canvas."""
        player = self._panes.main
        waiting = self._cursor != self._place() and self._animates(player)
        grain, number = self._cursor if waiting else self._cursor_before
        if grain != player.timeline.grain or not (waiting or move):
            return chart
        share = self._share(move) if move and not waiting else 0
        return _between(replace(chart, cursor=number - chart.step_offset), chart, share)

    def _follow_progress(self) -> None:
        player = self._panes.main
        if player.playback.hurried:
            self.skip()
        if player.up_to_date:
            self._cursor = self._place()

    def _follow(self) -> None:
        latest, self._latest = self._latest, {player: player.frame for player in self._panes.players}
        moves, started = {}, False
        for player, frame in self._latest.items():
            before, move = latest.get(player, frame), self._moves.get(player)
            if before is frame:
                if move and player.fetcher.stepped:  # it carries on, and ends with any pane whose frame comes later
                    moves[player] = move
                continue
            if player is self._panes.main:
                self._cursor_before, self._cursor = self._cursor, self._place()
            if player.fetcher.stepped and self._animates(player):
                turned_back = move is not None and move.before.index == frame.index
                head_start = 1 - self._share(move) if move and turned_back else 0
                moves[player], started = Move(before, frame, player.viewport, head_start), True
        if not moves:
            self.skip()
        elif started:
            self._restart(moves)
        else:
            self._moves = moves

    def _restart(self, moves: dict[Player, Move]) -> None:
        """A move that is under way keeps how far it has come."""
        for player, move in moves.items():
            if move is self._moves.get(player):
                move.head_start = self._share(move)
        self._moves, playback = moves, self._panes.main.playback
        most = round(MOST_OF_A_BEAT * playback.step_ms) if playback.playing else self.duration_ms
        self.clock.stop()
        self.clock.setDuration(min(self.duration_ms, most))
        self.clock.start()
