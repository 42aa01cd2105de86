"""Several runs on the same points: their names, and their figures side by side."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from playground.algorithms import find
from playground.core.charts import Chart, Curves, Matrix, Table
from playground.core.parameters import Spec, specs
from playground.engine.frame import Frame
from playground.engine.scene import Scene
from playground.engine.timeline.scoring import report
from playground.metrics.classification import AVERAGES, CLASS_SCORES
from playground.wording import num

TITLE = "Compare"
FIRST_PANE_COLOUR = 4  # past those of most tables' classes


def pane_titles(scenes: Sequence[Scene]) -> list[str]:
    """Each algorithm, with the settings that set it apart from the other panes that run it."""
    titles = []
    for number, scene in enumerate(scenes, 1):
        alike = [_settings(other) for other in scenes if other.algorithm == scene.algorithm]
        # Naming a default that the other pane merely lacks, such as "Fit an intercept: on", suggests that it differs.
        defaults = _default_options(scene)
        differing = [
            text
            for name, text in _settings(scene).items()
            if any(other.get(name, defaults.get(name)) != text for other in alike)
        ]
        titles.append(
            " · ".join([f"{number}  {find(scene.algorithm).title}", *(text.partition("\n")[0] for text in differing)])
        )
    return titles


def _settings(scene: Scene) -> dict[str, str]:
    return {
        name: _worded(spec, getattr(values, name))
        for values in (scene.settings(), scene.stages())
        for name, spec in specs(values).items()
        if spec.applies(values)
    }


def _default_options(scene: Scene) -> dict[str, str]:
    declared = specs(scene.settings()) | specs(scene.stages())
    return {name: _worded(spec, spec.default) for name, spec in declared.items() if spec.kind in ("flag", "choice")}


def _worded(spec: Spec, value: Any) -> str:
    """The words to show, then on a second line whatever else tells two values apart."""
    name = spec.label.partition(" · ")[0]
    if spec.kind == "choice":
        return f"{name}: {spec.options[value]}"
    if spec.kind == "flag":
        return f"{name}: {'on' if value else 'off'}"
    if spec.kind in ("number", "integer"):
        return f"{name} = {spec.off if value is None else num(value)}\n{value}"
    if spec.kind == "learners":
        return f"{', '.join(find(entry['id']).title for entry in value)}\n{value}"
    if spec.kind in ("numbers", "widths"):
        return f"{name}: {', '.join(map(num, value)) or 'none'}"
    return f"own {name.lower()}\n{value}"


def overlaid(chart: Chart, curves: Sequence[Sequence[Curves]], active: int) -> Curves:
    """One pane's curves, with the same figure's from the others. Each pane has a colour, and counts its own steps."""
    assert isinstance(chart, Curves)
    alike = [(pane, each) for pane, charts in enumerate(curves) for each in charts if each.title == chart.title]
    lines = [
        replace(
            curve,
            label=f"pane {pane + 1}" + (f" {curve.label}" if len(each.curves) > 1 else ""),
            group=FIRST_PANE_COLOUR + pane,
            steps=curve.steps if pane == active else (),
        )
        for pane, each in alike
        for curve in each.curves
    ]
    same_steps = all(each.x_label == chart.x_label for _, each in alike)
    return replace(chart, curves=lines, x_label=chart.x_label if same_steps else "step")


def has_figures(frames: Sequence[Frame]) -> bool:
    return len(frames) > 1 and any(frame.stats for frame in frames)


def figures_table(frames: Sequence[Frame]) -> Table:
    figures = [{label: value for value, label in frame.stats} for frame in frames]
    reports = list(map(_classifier_figures, frames))
    labels = dict.fromkeys(label for each in (*figures, *reports) for label in each)
    figures = [reported | own for reported, own in zip(reports, figures, strict=True)]
    rows = [(label, *(each.get(label, "–") for each in figures)) for label in labels]
    return Table(TITLE, ("pane", *(str(number + 1) for number in range(len(frames)))), rows)


def _classifier_figures(frame: Frame) -> dict[str, str]:
    """On the validation or test rows, if any. Those for anomalies go by a detector's labels, so the two line up."""
    matrix = frame.score_charts[-1] if frame.score_charts else None
    if not isinstance(matrix, Matrix):
        return {}
    labels = {"anomaly_precision": "precision", "anomaly_recall": "recall", "anomaly_auc": "AUC", "auc": "macro AUC"}
    labels |= {f"{name}_{mean}": f"{mean} {label}" for mean in AVERAGES for name, label in CLASS_SCORES.items()}
    labels |= {f"{name}[{each}]": f"{label} of {each}" for each in matrix.names for name, label in CLASS_SCORES.items()}
    found = report(matrix)
    values = {label: found[name] for name, label in labels.items() if name in found}
    return {"scored on": matrix.title} | {
        label: "0/0" if math.isnan(value) else num(value) for label, value in values.items()
    }
