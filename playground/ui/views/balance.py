"""Bars to the left and right of a zero line."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.balance import Balance
from playground.ui.paint.brush import CENTRE, RIGHT, Brush, text_width
from playground.ui.views.common import Touchable, paint_nothing_yet
from playground.wording import num

ROW = 17
TALLEST_ROW = 26


def paint_balance(brush: Brush, rect: QRectF, chart: Balance) -> Touchable:
    if not len(chart.labels):
        return paint_nothing_yet(brush, rect, "None yet")
    theme, room = brush.theme, max(int(rect.height() // ROW) - 2, 1)
    importance = np.where(np.isin(np.arange(len(chart.labels)), chart.focus), np.inf, np.abs(chart.values))
    rows = np.sort(np.argsort(-importance, kind="stable")[:room]).tolist()
    values, height = chart.values[rows], min((rect.height() - 2 * ROW) / len(rows), TALLEST_ROW)
    texts = ["+" * (value > 0) + num(value) for value in values.tolist()]
    gutter = min(max(text_width(chart.labels[row]) for row in rows) + 12, rect.width() * 0.4)
    plot = rect.adjusted(gutter, ROW, -max(map(text_width, texts)) - 12, 0)
    plot.setHeight(height * len(rows))
    longest, zero = np.abs(values[np.isfinite(values)]).max(initial=0) or 1, plot.center().x()
    longest *= 1.5 if np.isinf(values).any() else 1  # so that an endless bar stands out

    left, right = map(brush.group, chart.groups)
    before = QRectF(rect.left(), rect.top(), zero - rect.left() - 6, ROW)
    brush.text(before, f"← {chart.sides[0]}", left, bold=True, align=RIGHT)
    brush.text(QRectF(zero + 6, rect.top(), rect.right() - zero - 6, ROW), f"{chart.sides[1]} →", right, bold=True)
    shares = (values / longest).clip(-1, 1) if chart.lengths is None else chart.lengths[rows]
    for place, (row, share, text) in enumerate(zip(rows, shares, texts, strict=True)):
        line = QRectF(rect.left(), plot.top() + place * height, rect.width(), height)
        if row in chart.focus:
            brush.box(line, theme.accent_wash, radius=4)
        brush.text(QRectF(line.left() + 4, line.top(), gutter - 8, height), chart.labels[row])
        bar = QRectF(zero, line.top() + 0.18 * height, share * plot.width() / 2, 0.64 * height)
        brush.box(bar.normalized(), right if share > 0 else left, radius=2)
        brush.text(line.adjusted(0, 0, -4, 0), text, align=RIGHT)
    brush.line((zero, plot.top()), (zero, plot.bottom()), theme.muted)
    more = f" · {len(chart.labels) - len(rows)} smaller not shown" if len(rows) < len(chart.labels) else ""
    brush.text(QRectF(rect.left(), plot.bottom(), rect.width(), ROW), chart.measure + more, theme.muted, align=CENTRE)
    return Touchable()
