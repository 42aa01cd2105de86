"""Turning a chart's dial, such as a network's weight, in mid-run."""

from playground.engine.scene import Scene
from playground.ui.plotting.zones import Dial
from playground.ui.state.workspace import Workspace


class Turn:
    """One gesture on a dial, and so one undo. It keeps its own value, because frames lag behind the hand."""

    def __init__(self, workspace: Workspace, dial: Dial) -> None:
        workspace.player.playback.pause()
        self.workspace, self.dial, self.value = workspace, dial, dial.value
        self.moment, self.position = workspace.player.frame.moment, workspace.player.timeline.position
        self.scene: Scene | None = None  # as this gesture last left it

    def is_of(self, dial: Dial | None) -> bool:
        return dial is not None and (dial.parameter, dial.place) == (self.dial.parameter, self.dial.place)

    @property
    def undisturbed(self) -> bool:
        return (self.scene, self.position) == (self.workspace.document.scene, self.workspace.player.timeline.position)

    def to(self, value: float) -> None:
        """Later changes are dropped: they were made to a future that this one replaces."""
        dial, document, key = self.dial, self.workspace.document, (self.moment, *self.dial.place)
        kept = [row for row in _changes(self.workspace, dial) if row[0] <= self.moment and row[:-1] != key]
        document.set_parameters(f"Change the {dial.label}", {dial.parameter: [*kept, (*key, round(value, 2))]}, self)
        self.value, self.scene = value, document.scene


def reset(workspace: Workspace, dial: Dial) -> None:
    """Takes back every change made to it."""
    changes = _changes(workspace, dial)
    others = [row for row in changes if row[1:-1] != dial.place]
    if others != changes:
        workspace.document.set_parameters(f"Reset the {dial.label}", {dial.parameter: others})


def _changes(workspace: Workspace, dial: Dial) -> list[tuple[float, ...]]:
    return list(getattr(workspace.document.scene.settings(), dial.parameter))
