"""The bottom panel: the caption, and the controls of the timeline."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QProgressBar

from playground.core.parameters import specs
from playground.engine.scene import RunSettings
from playground.engine.timeline.run import Position
from playground.ui.panels.caption import Caption
from playground.ui.panels.form import Form
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import Card, Choice, Slider, button, column, describe, label, row
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.properties import having

SPEEDS = {speed: f"{speed:g}× speed" for speed in (0.25, 0.5, 1.0, 2.0, 5.0, 15.0, 30.0)}
CAPTION_HEIGHT, SHORT_CAPTION_HEIGHT = 48, 40  # two lines, of 19 and of 16 pixels


class Transport(Card):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(workspace)
        self.player = workspace.player
        self.caption = Caption(workspace)
        self.buttons = {name: button(commands[name]) for name in ("first", "back", "play", "forward", "last", "reroll")}
        self.buttons["play"].setObjectName("play")
        self.buttons["play"].setIconSize(QSize(24, 24))
        self.scrubber = Slider()
        describe(self.scrubber, "Timeline")
        self.scrubber.sliderPressed.connect(lambda: self.player.playback.scrub(True))
        self.scrubber.sliderReleased.connect(lambda: self.player.playback.scrub(False))
        self.scrubber.valueChanged.connect(
            lambda number: self.player.timeline.go(Position(number - 1, self.player.timeline.grain))
        )
        self.counter = label(name="heading")
        self.counter.setMinimumWidth(128)
        self.counter.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.busy = having(QProgressBar(maximum=0, textVisible=False), accessibleName="Computing")
        self.busy.setFixedSize(44, 8)
        self.stop = button(commands["stop"], "outlined", text=True)
        self.grain = Choice("Step size", "How much one step does. Up and Down change it too.", letters=9)
        self.grain.activated.connect(lambda grain: self.player.timeline.choose_grain(grain))
        self.speed = Choice("Speed", letters=8)
        self.speed.activated.connect(lambda: self.player.playback.set_speed(self.speed.currentData()))
        self.seed = Form({"seed": specs(RunSettings)["seed"]}, inline=True)
        self.seed.setFixedWidth(96)
        self.seed.edited.connect(lambda text, values, drag: workspace.document.change(text, **values))
        self.seed.refused.connect(workspace.said)

        *steppers, reroll = self.buttons.values()
        controls = row(
            *steppers,
            8,
            (self.scrubber, 1),
            6,
            self.counter,
            self.busy,
            self.stop,
            self.grain,
            self.speed,
            4,
            self.seed,
            reroll,
        )
        self.setLayout(column(self.caption, controls, margins=(14, 2, 10, 4), spacing=4))
        self.set_short(False)
        self.player.progressed.connect(self.refresh)
        self.refresh()

    def set_short(self, short: bool) -> None:
        self.caption.setFixedHeight(SHORT_CAPTION_HEIGHT if short else CAPTION_HEIGHT)

    def refresh(self) -> None:
        player = self.player
        stopped = player.timeline.stopped
        # A run that is about to finish keeps the last one's length, or the scrubber would jump with every edit.
        total = (
            player.timeline.total
            if player.timeline.finished or player.fetcher.slow
            else max(player.timeline.total, self.scrubber.maximum())
        )
        if not self.scrubber.isSliderDown():
            self.scrubber.blockSignals(True)
            self.scrubber.setRange(1, max(total, 1))
            self.scrubber.setValue(player.timeline.number)
            self.scrubber.blockSignals(False)
        self.scrubber.setEnabled(total > 1)
        self.counter.setText(
            f"Step {max(player.timeline.number, 1):,} of {total:,}{'+' * (player.fetcher.slow or stopped)}"
            if total
            else "No steps"
        )
        self.busy.setVisible(player.fetcher.slow)
        self.stop.setVisible(player.fetcher.slow or stopped)
        self.grain.offer(
            {grain: f"by {player.algorithm.step_size(grain)}" for grain in range(len(player.algorithm.grains))},
            player.timeline.grain,
        )
        self.speed.offer(SPEEDS, player.playback.speed)
        self.seed.display(player.scene)
