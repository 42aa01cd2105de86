"""Reading and changing the algorithm's parameters at the step on screen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from playground.core.charts import Threshold
from playground.core.parameters import specs
from playground.engine.timeline.run import LAST
from playground.ui.state.workspace import Workspace


def values_in_force(workspace: Workspace) -> Any:
    """The parameters, with the timed changes that have come so far."""
    values, moment = workspace.document.scene.settings(), workspace.player.frame.moment
    for name, spec in specs(values).items():
        for when, value in getattr(values, spec.timed) if spec.timed else ():
            values = replace(values, **{name: value}) if when <= moment else values
    return values


def equivalents(workspace: Workspace) -> Mapping[str, float]:
    """What the line on the chart amounts to, as a cut does to a number of clusters."""
    for chart in workspace.player.frame.charts:
        if isinstance(line := getattr(chart, "cut", getattr(chart, "threshold", None)), Threshold):
            return line.equivalents
    return {}


def tune(workspace: Workspace, text: str, values: dict[str, Any], drag: object) -> None:
    """In mid-run, a timed parameter changes from now on. At either end it changes for the whole run."""
    player, settings = workspace.player, workspace.document.scene.settings()
    moment = player.frame.moment if player.timeline.position.ordinal < LAST else 0
    for name in list(values):
        if timed := specs(settings)[name].timed:
            earlier = [change for change in getattr(settings, timed) if change[0] < moment]
            values[timed] = [*earlier, (moment, values.pop(name))] if moment else []
    workspace.document.set_parameters(text, values, drag)
