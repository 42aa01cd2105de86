"""Labellings of a sequence as coloured bands."""

from itertools import pairwise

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
    for row, (label, groups) in enumerate(zip(chart.labels, chart.groups, strict=True)):
        heading = QRectF(left, rect.top() + row * pitch, width, LINE)
        band = QRectF(left, heading.bottom(), width, max(pitch - LINE - TICK - 3, 3))
        brush.text(heading, label)
        brush.box(band, colour(theme.neutral, 0.2), radius=0)
        for start, end in _runs(groups):
            if groups[start] >= 0:
                run = QRectF(left + start * cell, band.top(), (end - start) * cell, band.height())
                brush.box(run, brush.group(groups[start]), radius=0)
                touchable.zones.append(Zone(run, f"{start + 1} to {end}: {chart.classes[groups[start]]}"))
        differs = (groups != first) & (groups >= 0) & (first >= 0)
        for start, end in _runs(differs):
            if differs[start]:
                tick = QRectF(left + start * cell, band.bottom() + 1, max((end - start) * cell, 1), TICK)
                brush.box(tick, theme.ink, radius=0)
        if row:
            brush.text(heading, count(differs.sum(), "differs", "differ"), theme.muted, align=RIGHT)
    below = QRectF(left, rect.top() + len(chart.labels) * pitch, width, LINE)
    brush.text(below, "1", theme.muted)
    brush.text(below, chart.x_label, theme.muted, align=CENTRE)
    brush.text(below, f"{len(first):,}", theme.muted, align=RIGHT)
    return touchable


def _runs(values: Array) -> list[tuple[int, int]]:
    return list(pairwise([0, *(1 + np.flatnonzero(np.diff(values))).tolist(), len(values)]))
