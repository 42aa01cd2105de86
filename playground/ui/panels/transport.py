"""The bottom panel: the caption, and the controls of the timeline."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QProgressBar

from playground.core.parameters import specs
from playground.engine.scene import RunSettings
from playground.engine.timeline.run import Position
from playground.ui.panels.caption import Caption
from playground.ui.panels.form import Form
from playground.ui.player.playback import Playback
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import Card, Choice, Slider, button, column, describe, label, row
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.properties import having

SPEEDS = {speed: f"{speed:g}× speed" for speed in (0.25, 0.5, 1.0, 2.0, 5.0, 15.0, 30.0)}
CAPTION_HEIGHT, SHORT_CAPTION_HEIGHT = 48, 40  # two lines, of 19 and of 16 pixels


class Scrubber(Slider):
    """Steps count from 1."""

    def __init__(self, playback: Playback, go_to_ordinal: Callable[[int], object]) -> None:
        super().__init__()
        describe(self, "Timeline")
        self.sliderPressed.connect(lambda: playback.scrub(True))
        self.sliderReleased.connect(lambda: playback.scrub(False))
        self.valueChanged.connect(lambda number: go_to_ordinal(number - 1))

    def display(self, number: int, total: int) -> None:
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setRange(1, max(total, 1))
                self.setValue(number)


class Transport(Card):
    def __init__(self, workspace: Workspace, commands: Commands) -> None:
        super().__init__(workspace)
        self.player, timeline = workspace.player, workspace.player.timeline
        self.caption = Caption(workspace)
        self.buttons = {name: button(commands[name]) for name in ("first", "back", "play", "forward", "last", "reroll")}
        self.buttons["play"].setObjectName("play")
        self.buttons["play"].setIconSize(QSize(24, 24))
        self.scrubber = Scrubber(self.player.playback, lambda ordinal: timeline.go(Position(ordinal, timeline.grain)))
        self.counter = having(label(name="heading"), minimumWidth=128, alignment=Qt.AlignmentFlag.AlignCenter)
        self.busy = having(QProgressBar(maximum=0, textVisible=False), accessibleName="Computing")
        self.busy.setFixedSize(44, 8)
        self.stop = button(commands["stop"], "outlined", text=True)
        self.grain = Choice("Step size", "How much one step does. Up and Down change it too.", letters=9)
        self.grain.activated.connect(timeline.choose_grain)
        self.speed = Choice("Speed", letters=8)
        self.speed.activated.connect(lambda: self.player.playback.set_speed(self.speed.currentData()))
        self.seed = Form({"seed": specs(RunSettings)["seed"]}, inline=True)
        self.seed.setFixedWidth(96)
        self.seed.edited.connect(lambda text, values, drag: workspace.document.change(text, **values))
        self.seed.refused.connect(workspace.said)

        *steppers, reroll = self.buttons.values()
        progress = (self.scrubber, 1), 6, self.counter, self.busy, self.stop
        controls = row(*steppers, 8, *progress, self.grain, self.speed, 4, self.seed, reroll)
        self.setLayout(column(self.caption, controls, margins=(14, 2, 10, 4), spacing=4))
        self.set_short(False)
        self.player.progressed.connect(self.refresh)
        self.refresh()

    def set_short(self, short: bool) -> None:
        self.caption.setFixedHeight(SHORT_CAPTION_HEIGHT if short else CAPTION_HEIGHT)

    def refresh(self) -> None:
        player, timeline, slow = self.player, self.player.timeline, self.player.fetcher.slow
        # A run that is about to finish keeps the last one's length, or the scrubber would jump with every edit.
        total = timeline.total if timeline.finished or slow else max(timeline.total, self.scrubber.maximum())
        self.scrubber.display(timeline.number, total)
        self.scrubber.setEnabled(total > 1)
        has_more = slow or timeline.stopped
        self.counter.setText(f"Step {max(timeline.number, 1):,} of {total:,}{'+' * has_more}" if total else "No steps")
        self.busy.setVisible(slow)
        self.stop.setVisible(has_more)
        sizes = {grain: f"by {player.algorithm.step_size(grain)}" for grain in range(len(player.algorithm.grains))}
        self.grain.offer(sizes, timeline.grain)
        self.speed.offer(SPEEDS, player.playback.speed)
        self.seed.display(player.scene)
