"""Labellings of a sequence as coloured bands."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.ribbons import Ribbons
from playground.data.dataset import Array
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, colour
from playground.ui.views.common import Touchable, Zone
from playground.wording import count

LINE, TICK, TALLEST_BAND = 19, 4, 56


def paint_ribbons(brush: Brush, rect: QRectF, chart: Ribbons) -> Touchable:
    theme, touchable, first = brush.theme, Touchable(), chart.groups[0]
    pitch = min((rect.height() - LINE) / len(chart.labels), LINE + TALLEST_BAND + 2 * TICK)
    left, width = rect.left() + 2, rect.width() - 4
    cell = width / len(first)
    inks, tick_ink = [colour(brush.group(group)) for group in range(len(chart.classes))], colour(theme.ink)
    for row, (label, groups) in enumerate(zip(chart.labels, chart.groups, strict=True)):
        heading = QRectF(left, rect.top() + row * pitch, width, LINE)
        band = QRectF(left, heading.bottom(), width, max(pitch - LINE - TICK - 3, 3))
        brush.text(heading, label)
        brush.box(band, colour(theme.neutral, 0.2), radius=0)
        top, height = band.top(), band.height()
        for start, end, group in _runs(groups):
            if group >= 0:
                run = QRectF(left + start * cell, top, (end - start) * cell, height)
                brush.painter.fillRect(run, inks[group])
                touchable.zones.append(Zone(run, f"{start + 1} to {end}: {chart.classes[group]}"))
        differs = (groups != first) & (groups >= 0) & (first >= 0)
        for start, end, different in _runs(differs):
            if different:
                tick = QRectF(left + start * cell, top + height + 1, max((end - start) * cell, 1), TICK)
                brush.painter.fillRect(tick, tick_ink)
        if row:
            brush.text(heading, count(differs.sum(), "differs", "differ"), theme.muted, align=RIGHT)
    below = QRectF(left, rect.top() + len(chart.labels) * pitch, width, LINE)
    brush.text(below, "1", theme.muted)
    brush.text(below, chart.x_label, theme.muted, align=CENTRE)
    brush.text(below, f"{len(first):,}", theme.muted, align=RIGHT)
    return touchable


def _runs(values: Array) -> list[tuple[int, int, int]]:
    """Each stretch of equal values: its start, its end and the value."""
    starts = [0, *(1 + np.flatnonzero(np.diff(values))).tolist()]
    return list(zip(starts, [*starts[1:], len(values)], values[starts].tolist(), strict=True))
