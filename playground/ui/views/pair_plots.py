"""Small scatter plots, with the glyphs that the points have on the canvas."""

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts.pair_plots import PairPlot, PairPlots
from playground.engine.frame import Viewport
from playground.ui.paint.brush import RIGHT, Brush
from playground.ui.paint.points import SHADES, paint_glyphs, radius_for
from playground.ui.views.common import Touchable

NAME_ROW, GAP, MARGIN = 17, 6, 9


def paint_pair_plots(brush: Brush, rect: QRectF, chart: PairPlots) -> Touchable:
    tall, plots = rect.height() > rect.width(), len(chart.plots)
    width = rect.width() if tall else (rect.width() + GAP) / plots - GAP
    height = (rect.height() + GAP) / plots - GAP if tall else rect.height()
    for index, plot in enumerate(chart.plots):
        shift = (0, index * (height + GAP)) if tall else (index * (width + GAP), 0)
        _paint_plot(brush, QRectF(rect.left(), rect.top(), width, height).translated(*shift), plot)
    return Touchable()


def _paint_plot(brush: Brush, rect: QRectF, plot: PairPlot) -> None:
    frame = rect.adjusted(1, NAME_ROW, -1, -NAME_ROW * bool(plot.across) - 1)
    brush.text(QRectF(rect.left(), rect.top(), rect.width(), NAME_ROW), plot.up)
    brush.text(QRectF(rect.left(), frame.bottom(), rect.width(), NAME_ROW), plot.across, align=RIGHT)
    brush.box(frame, None, brush.theme.border, radius=3)
    known = np.flatnonzero(~np.isnan(plot.xy).any(axis=1))
    if not len(known):
        return
    xy, inner = plot.xy[known], frame.adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
    span = np.ptp(xy, axis=0)
    shares = np.where(span > 0, (xy - xy.min(axis=0)) / np.where(span > 0, span, 1), 0.5)
    pixels = shares * [inner.width(), -inner.height()] + [inner.left(), inner.bottom()]

    no = np.zeros(len(known), int)
    classes = no if plot.groups is None else plot.groups[known]
    classes = classes if plot.groups is None or brush.colours is None else brush.colours[classes]
    shades = no if plot.shades is None else 1 + (plot.shades[known] * (SHADES - 1)).round()
    test = no.astype(bool) if plot.test is None else plot.test[known]
    fields = classes, classes, test, no, no if plot.test is None else ~test, shades
    radius = radius_for(len(xy)) * (0.9 if min(frame.width(), frame.height()) > 170 else 0.65)
    bounds = Viewport(width=int(rect.right()), height=int(rect.bottom()))
    for layer, size in ((~test, radius), (test, radius * 1.25)):
        paint_glyphs(brush, pixels[layer], tuple(field[layer] for field in fields), size, bounds)
