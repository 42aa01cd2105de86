"""The caption, and the way along the solution: back through what has been earned, and at the end anywhere."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from playground.engine.timeline.run import LAST
from playground.ui.panels.caption import Caption
from playground.ui.panels.transport import Scrubber
from playground.ui.practice.workspace import ExerciseWorkspace
from playground.ui.widgets.basic import STRETCH, Card, button, column, holding, label, row
from playground.ui.widgets.commands import Commands

HEIGHT, CONTROLS_WIDTH = 58, 270


class StepBar(Card):
    def __init__(self, workspace: ExerciseWorkspace, commands: Commands, menu: QMenu) -> None:
        super().__init__(workspace)
        self.quiz, self.player, self.commands = workspace.quiz, workspace.player, commands
        go, playback = workspace.go, self.player.playback
        commands.add(menu, "play", "Play or pause", playback.toggle, "Space", "play")
        commands.add(menu, "forward", "Forward", lambda: go(self._index + 1), ["Right", "PgDown"], "step-forward")
        commands.add(menu, "back", "Back", lambda: go(self._index - 1), ["Left", "PgUp"], "step-backward")
        commands.add(menu, "first", "First step", lambda: go(0), "Home", "skip-backward")
        commands.add(menu, "last", "Last step", lambda: go(LAST), "End", "skip-forward")
        self.caption = Caption(workspace)
        self.counter = label(name="heading")
        self.scrubber = Scrubber(playback, go)
        buttons = (button(commands[name]) for name in ("first", "back", "play", "forward", "last"))
        controls = holding(column(row(*buttons, STRETCH, self.counter, spacing=0), self.scrubber, spacing=0))
        controls.setFixedWidth(CONTROLS_WIDTH)
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(row((self.caption, 1), controls, margins=(14, 2, 10, 2), spacing=12))
        self.setFixedHeight(HEIGHT)
        self.player.progressed.connect(self.refresh)
        workspace.frames_changed.connect(self.refresh)

    @property
    def _index(self) -> int:
        timeline = self.player.timeline
        return timeline.number - 1 if timeline.position.ordinal >= LAST else timeline.position.ordinal

    def refresh(self) -> None:
        """Until the end, not even the length of the run is told."""
        attempt, finished, total = self.quiz.attempt, self.quiz.finished, self.player.timeline.total
        last = total - 1 if finished or attempt is None else attempt.step
        for name in ("first", "back"):
            self.commands[name].setEnabled(self._index > 0)
        for name in ("forward", "last"):
            self.commands[name].setEnabled(self._index < last)
        self.commands["play"].setEnabled(finished)
        self.commands.set_icon("play", "pause" if self.player.playback.playing else "play")
        self.scrubber.setVisible(finished)
        self.counter.setText(f"Step {self._index + 1} of {total}" if finished else "")
        self.scrubber.display(self._index + 1, last + 1)
        self.caption.setAccessibleDescription(self.caption.text)
