"""What to say and show of the point under the mouse."""

import math

from PySide6.QtCore import QPointF, QRectF

from playground.core.algorithm import Task
from playground.core.charts.pictures import Picture
from playground.data.dataset import UNLABELLED
from playground.data.pixels import image_of, pixel_names
from playground.engine.frame import Frame, Viewport
from playground.engine.scene import Scene
from playground.scenes.predictions import result_column
from playground.ui.charts.pictures import paint_picture
from playground.ui.paint.brush import Brush, colour, kept_inside, paragraph_height, text_width
from playground.ui.paint.cards import paint_card
from playground.wording import num, percent

MOST_SHARES = 4
GAP, PADDING, IMAGE = 20, 8, 96


def paint_hover(brush: Brush, scene: Scene, frame: Frame, row: int, mouse: QPointF, viewport: Viewport) -> None:
    """A card above or below the mouse, with the row's image if it is one."""
    own = frame.plane and frame.plane.names
    lines = own[row].splitlines() if own else describe_point(scene, frame, row)
    if own or (image := image_of(scene.data, row)) is None:
        paint_card(brush, lines, mouse.x(), mouse.y(), viewport, gap=GAP)
        return
    width = max(min(max(map(text_width, lines)) + 2, viewport.width - IMAGE - 40), 0)
    box = QRectF(0, 0, IMAGE + width + 3 * PADDING, max(IMAGE, paragraph_height(lines)) + 2 * PADDING)
    away = (GAP + box.height() / 2) * (1 if mouse.y() < viewport.height / 2 else -1)
    box.moveCenter(mouse + QPointF(0, away))
    box = kept_inside(box, QRectF(4, 4, viewport.width - 8, viewport.height - 8))
    brush.box(box, colour(brush.theme.card, 0.96), brush.theme.neutral)
    paint_picture(brush, QRectF(box.left() + PADDING, box.top() + PADDING, IMAGE, IMAGE), Picture(image))
    brush.paragraph(box.topLeft() + QPointF(IMAGE + 2 * PADDING, PADDING), lines, width)


def describe_point(scene: Scene, frame: Frame, row: int) -> list[str]:
    data, hidden = scene.data, bool(scene.hidden_rows()[row])
    pictured = set(pixel_names(data)) - set(() if frame.plane else data.axes)
    first = dict.fromkeys([*data.axes, *filter(None, [data.target]), *data.features, *data.names])
    columns = [data.column(name) for name in [name for name in first if name not in pictured][:20]]
    texts = {column.name: column.text(column.values[row]) or "missing" for column in columns}
    cells = [f"{name}: {'hidden' if hidden and name == data.target else text}" for name, text in texts.items()]
    hollow = " · in the validation fold" if frame.points.validating else " · held out for testing"
    part = hollow if frame.points.test[row] else ""
    title = data.row_title(row) if data.row_name(row) else f"Point {row + 1}"
    lines = [f"{title}{part}", *(cells if len(cells) <= 9 else [*cells[:8], "…"])]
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
        if result.categorical and data.labels[row] != UNLABELLED and not hidden:
            verdict = " (right)" if value == data.labels[row] else " (wrong)"
        lines.append(f"→ {result.name}: {result.text(value) if result.categorical else num(value)}{verdict}")
    elif frame.points.groups is not None and frame.points.groups[row] >= 0:
        size = int((frame.points.groups == frame.points.groups[row]).sum())
        lines.append(f"→ in a {frame.group_name} of {size:,}")
    figures = {name: values[row] for name, values in frame.values.items()}
    return lines + [f"→ {name}: {num(figure)}" for name, figure in figures.items() if not math.isnan(figure)]
