"""What to say about the point under the mouse."""

import math

from playground.core.algorithm import Task
from playground.data.dataset import UNLABELLED
from playground.engine.frame import Frame
from playground.engine.scene import Scene
from playground.scenes.predictions import result_column
from playground.wording import num, percent

MOST_SHARES = 4


def describe_point(scene: Scene, frame: Frame, row: int) -> list[str]:
    data = scene.data
    first = dict.fromkeys([*data.axes, *filter(None, [data.target]), *data.features, *data.names])
    cells = [
        f"{name}: {(column := data.column(name)).text(column.values[row]) or 'missing'}" for name in list(first)[:20]
    ]
    part = " · held out for testing" if frame.points.test[row] else ""
    lines = [f"Point {row + 1}{part}", *(cells if len(cells) <= 9 else [*cells[:8], "…"])]
    if frame.points.memberships is not None and (shares := frame.points.memberships[row]).any():
        names = data.classes if scene.task is Task.CLASSIFY else ()
        for group in (-shares).argsort(kind="stable")[:MOST_SHARES].tolist():
            name = f"{frame.group_name} {group + 1}"
            if names:
                name = names[group if frame.colours is None else frame.colours[group]]
            if shares[group] >= 0.005:
                lines.append(f"→ {name}: {percent(round(float(shares[group]), 2))}")
    elif scene.task is Task.CLUSTER and frame.results is not None and frame.results[row] < 0:
        lines.append(f"→ in no {frame.group_name}")
    elif (result := result_column(scene, frame.results)) and not math.isnan(value := result.values[row]):
        verdict = ""
        if result.categorical and data.labels[row] != UNLABELLED:
            verdict = " (right)" if value == data.labels[row] else " (wrong)"
        lines.append(f"→ {result.name}: {result.text(value) if result.categorical else num(value)}{verdict}")
    elif frame.points.groups is not None and frame.points.groups[row] >= 0:
        size = int((frame.points.groups == frame.points.groups[row]).sum())
        lines.append(f"→ in a {frame.group_name} of {size:,}")
    return lines + [
        f"→ {name}: {num(values[row])}" for name, values in frame.values.items() if not math.isnan(values[row])
    ]
