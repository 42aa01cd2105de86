"""The part of a confusion matrix that the user has opened. The window and the presenter share it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Qt, Signal

from playground.core.charts import Chart, Matrix, Pick
from playground.core.marks import Mark, Rings
from playground.engine.frames.views import CONFUSION
from playground.ui.state.workspace import Workspace


class Inspection(QObject):
    """The points of the cell that is picked stay lit from step to step, until it or its tab is left."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace = workspace
        self.pick: Pick | None = None
        # Queued, because a canvas puts out its lights when its frame changes.
        for signal in (workspace.player.changed, workspace.frames_changed, workspace.chart_changed):
            signal.connect(self._follow, Qt.ConnectionType.QueuedConnection)

    @staticmethod
    def of(workspace: Workspace) -> "Inspection":
        return workspace.findChild(Inspection) or Inspection(workspace)

    def choose(self, pick: Pick | None) -> None:
        """The same one again closes it, and so does one of no matrix."""
        self.pick = pick if pick and pick.title and pick != self.pick else None
        if self.pick:
            self.workspace.choose_chart(CONFUSION)  # or the next step might bring its own chart to the front
        self.workspace.highlighted.emit(self.lit(self.pick))
        self.changed.emit()

    def shown(self, charts: Sequence[Chart]) -> Sequence[Chart]:
        """A matrix that is open has the room of them all."""
        matrix = _matrix(charts, self.pick)
        return [replace(matrix, pick=self.pick)] if matrix else charts

    def lit(self, pick: Pick | None) -> Mark | None:
        frame = self.workspace.player.frame
        matrix = _matrix(frame.score_charts, pick)
        # A frame without results is one that waits for the worker: its matrix is of the rows before an edit.
        if not (pick and pick.cell and matrix) or frame.results is None or (frame.plane and frame.plane.names):
            return None
        assert matrix.rows is not None
        rows = matrix.rows[(matrix.rows[:, 1:] == pick.cell).all(axis=1), 0]
        return Rings(frame.points.xy[rows], role="focus")

    def _follow(self) -> None:
        if self.pick and self.workspace.chart != CONFUSION:
            self.choose(None)
        elif self.pick:
            self.workspace.highlighted.emit(self.lit(self.pick))


def _matrix(charts: Sequence[Chart], pick: Pick | None) -> Matrix | None:
    for chart in charts:
        if pick and isinstance(chart, Matrix) and chart.rows is not None and chart.title == pick.title:
            return chart if set(pick.cell or ()) <= set(chart.groups) else None
    return None
