"""The points and their lines, beside the causal diagram and the slopes."""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.foundations.confounding.study import Study
from playground.algorithms.shared.panel_layers import NOWHERE, rectangle, scale_around
from playground.core.charts import Table
from playground.core.charts.panels import (
    Area,
    Arrow,
    CausalDiagram,
    ClassPoints,
    Panel,
    Panels,
    Place,
    Scale,
    Spots,
    Trace,
)
from playground.core.marks import Segments
from playground.core.step import NO_GROUP, Story
from playground.printing.arithmetic import average
from playground.textbook.arrays import Array
from playground.textbook.foundations.confounding import Fitted, fit, stratify
from playground.wording import num

PICTURE = "Slopes"
X, Y, Z = range(3)
MOST_SHOWN = 1_000


@dataclass(frozen=True, eq=False)
class View:
    """What a step shows. `moved` has the points' new places, if they are adjusted or `intervened` on."""

    study: Study
    grouped: bool = True
    assumed: bool = True
    moved: Fitted | None = None
    intervened: bool = False


def story_of(view: View, caption: str, formula: list[str]) -> Story:
    study = view.study
    points = points_panel(view)
    panels: list[Panel | CausalDiagram] = [points, diagram(view), *([slopes_panel(view)] if study.pooled else [])]
    lines = [layer for layer in points.layers if isinstance(layer, Trace) and len(layer.xy) and study.is_on_canvas]
    moved = None
    if view.moved and study.is_on_canvas:
        moved = study.data.X.copy()
        moved[study.rows] = np.column_stack([view.moved.x, view.moved.y])
    by_class = study.names[Z] == study.data.target
    groups = np.full(len(study.data.X), NO_GROUP)
    groups[study.rows] = study.colours[study.z]
    return Story(
        caption,
        formula,
        list(map(on_canvas, lines)),
        [Panels(PICTURE, panels, alone=True)],
        groups if view.grouped and not by_class else None,
        group_name="group",
        moved=moved,
        omits=() if view.grouped and by_class else ("classes",),
        notes=[] if study.is_on_canvas else ["The lines use only the two axes' columns, as they are in the table."],
        working=(lambda: [sums_table(study)]) if study.pooled else None,
    )


def on_canvas(line: Trace) -> Segments:
    start, end = line.xy
    groups = None if line.group is None else [line.group]
    return Segments(start, end, line.dashed, label=line.label, role=line.role, groups=groups, thickness=2)


def ends(line: Fitted, x: Array | None = None) -> Array:
    """Over the range of `x`, by default its own."""
    x = line.x if x is None else x
    span = np.array([x.min(), x.max()])
    return np.column_stack([span, line.predict(span)])


def points_panel(view: View) -> Panel:
    study, moved = view.study, view.moved
    x, y = (moved.x, moved.y) if moved else (study.x, study.y)
    shown = slice(None, None, len(x) // MOST_SHOWN + 1)
    colours = study.colours[study.z] if view.grouped else np.full(len(x), NO_GROUP)
    own_lines = [NOWHERE] * len(study.groups)
    for group in range(0 if view.intervened else len(study.within)):
        own_lines[group] = ends(fit(x[study.z == group], y[study.z == group]))

    pooled = ends(study.pooled) if study.pooled else NOWHERE
    second, name, gap = NOWHERE, "", NOWHERE
    if moved and moved.sxx:
        second, name = ends(moved, study.x), "simulated experiment" if view.intervened else "refitted line"
    elif moved and study.pooled:  # everyone has the same x
        name, span = "simulated mean", pooled[:, 0]
        second = np.column_stack([span, y.mean() + study.effect * (span - x[0])])
        gap = np.array([[x[0], study.pooled.predict(x[0])], [x[0], y.mean()]])
    elif study.adjusted:
        second, name = ends(study.adjusted, study.x), "adjusted line"
    layers = [
        ClassPoints(np.column_stack([x, y])[shown], groups=colours[shown], classes=study.levels * view.grouped),
        *(Trace(line, group=int(colour), width=3) for colour, line in zip(study.colours, own_lines, strict=True)),
        Trace(pooled, "pooled line" if study.pooled else "", width=3),
        Trace(second, name, "focus", dashed=True, width=4),
        Trace(gap, "error" if len(gap) else "", "alert", width=4),
        Spots(gap, role="alert", size=11),
    ]
    # The axes hold still, so they leave room for where an intervention can take the points.
    _, *groups = stratify(study.x, study.y, study.z)
    slope = study.direct * sum(line.sxy for line in groups) / (sum(line.sxx for line in groups) or 1)
    reached = np.add.outer(study.y - slope * study.x, slope * study.settings)
    x_name, y_name = axis_names(view)
    across, up = scale_around(study.x, x_name), scale_around(np.append(study.y, reached), y_name)
    return Panel("", Place(0, 0, 0.64, 1), across, up, layers, optional=True)


def axis_names(view: View) -> tuple[str, str]:
    x, y, z = view.study.names
    if view.intervened:
        return f"{x}, set by intervention", f"{y}, simulated"
    if view.moved:
        return f"{x}, each {z} group shifted towards the mean", f"{y}, shifted"
    return x, y


def diagram(view: View) -> CausalDiagram:
    study, place = view.study, Place(0.64, 0, 0.36, 0.45)
    if not view.assumed:
        variables = study.names[: 2 + view.grouped]
        return CausalDiagram("Cause and effect?", place, variables, [Arrow(X, Y, "?", "faint")])
    arrows = [Arrow(Z, X, cut=view.intervened), Arrow(Z, Y)]
    if study.direct:
        arrows.append(Arrow(X, Y, num(study.effect) if study.adjusted else "?", "focus"))
    return CausalDiagram("Causal diagram (assumed)", place, study.names, arrows)


def slopes_panel(view: View) -> Panel:
    """A bar for each line, from the top down."""
    study = view.study
    names = ("pooled", *study.groups, "adjusted")
    waiting = [None] * (len(study.groups) - len(study.within))
    lines = (study.pooled, *study.within, *waiting, study.adjusted)
    bars = [rectangle(0, line.slope if line else 0, -row - 0.35, -row + 0.35) for row, line in enumerate(lines)]
    layers = [
        Area(bars[0], opacity=0.9),
        *(Area(bar, group=int(colour), opacity=0.9) for colour, bar in zip(study.colours, bars[1:-1], strict=True)),
        Area(bars[-1], role="focus", opacity=0.9),
        Trace(np.array([[0, 0.5], [0, 0.5 - len(names)]]), role="faint", width=1.5),
    ]
    reach = max(abs(line.slope) for line in stratify(study.x, study.y, study.z))  # also those still to come
    ticks: dict[float, str] = {-row: name for row, name in enumerate(names if view.grouped else names[:1])}
    up = Scale(0.4 - len(names), 0.6, names=ticks)
    across = scale_around(np.array([-reach, reach]), "slope")
    return Panel("", Place(0.64, 0.45, 0.36, 0.55), across, up, layers)


def sums_table(study: Study) -> Table:
    lines = [("pooled", study.pooled), *zip(study.groups, study.within, strict=False), ("adjusted", study.adjusted)]
    cells = [
        (
            name,
            str(len(line.x)),
            *(num(float(value)) for value in (average(line.x), average(line.y), line.sxy, line.sxx)),
            num(line.slope) if line.sxx else "none",
        )
        for name, line in lines
        if line
    ]
    return Table("Least-squares lines", ("line", "n", "mean x", "mean y", "Sxy", "Sxx", "slope"), cells)
