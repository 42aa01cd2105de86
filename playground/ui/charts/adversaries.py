"""A GAN's parts: noise, the generator, its points beside the real ones, and the discriminator."""

from functools import partial, reduce

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from playground.core.charts.adversaries import GENERATED, REAL, Adversaries
from playground.textbook.arrays import Array
from playground.ui.charts import sheet
from playground.ui.paint.arrays import polygon
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, Brush, centred_lines, colour, text_width
from playground.ui.plotting.axis import LINE
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.wording import num

MOST_DOTS = 150
ARROW, BOX = 20, 32  # in pixels: the room for an arrow, and the height of a network's box


def show_adversaries(plot: Plot, chart: Adversaries) -> None:
    sheet.scaled(plot, partial(_paint, chart))
    plot.rows = lambda: [("z₁", "z₂", "G(z)₁", "G(z)₂"), *np.hstack([chart.noise, chart.generated]).tolist()]


def _places(width: float, height: float) -> list[QRectF]:
    """Of the noise, G, the generated and the real points, D, and D's two means. They flow down, or else across."""
    maker_width, judge_width = text_width("generator G", bold=True) + 16, text_width("mean D = 0.000", bold=True) + 4
    if height > 0.9 * width:
        side = max(min((width - ARROW) / 2, (height - 2 * ARROW - BOX - 3 * LINE) / 2) - 4, 12)
        noise = QRectF(0, 0, side, side + LINE)
        real = noise.translated(0, noise.height() + ARROW / 2)
        generated = real.translated(max(side, judge_width) + ARROW, 0)
        maker = _around(generated.center().x(), noise.center().y(), maker_width, BOX)
        judge = QRectF(0, real.bottom() + ARROW, generated.right(), BOX)
        means = [_around(rect.center().x(), judge.bottom() + LINE, judge_width, LINE) for rect in (generated, real)]
    else:
        side = max(min(width - maker_width - judge_width - 2 * ARROW, height / 2 - LINE) - 6, 12)
        noise = QRectF(0, 0, side, side + LINE)
        real = noise.translated((side + max(side, maker_width)) / 2 + ARROW * 0.7, 0)
        generated = real.translated(0, real.height() + 6)
        maker = _around(noise.center().x(), generated.center().y(), maker_width, BOX)
        judge = _around(real.right() + ARROW * 0.7 + judge_width / 2, real.bottom() + 3, judge_width, 2 * BOX)
        means = [
            _around(judge.center().x(), judge.center().y() + way * (BOX + 12), judge_width, LINE) for way in (1, -1)
        ]
    places = [noise, maker, generated, real, judge, *means]
    shift = QPointF(width, height) / 2 - reduce(QRectF.united, places).center()
    return [place.translated(shift) for place in places]


def _around(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF(x - width / 2, y - height / 2, width, height)


def _paint(chart: Adversaries, brush: Brush, room: QRectF) -> list[Zone]:
    theme = brush.theme
    noise, maker, generated, real, judge, *means = _places(room.width(), room.height())
    middle, reach = (chart.real.min(axis=0) + chart.real.max(axis=0)) / 2, 0.7 * np.ptp(chart.real, axis=0)
    reach = np.where(reach > 0, reach, reach.max() or 1)
    _paint_points(brush, noise, "noise z", chart.noise / 1.1, chart.grid / 1.1, theme.neutral)
    made, warped = (chart.generated - middle) / reach, (chart.warped - middle) / reach
    heading = "generated G(z)" if generated.width() > 110 else "G(z)"
    _paint_points(brush, generated, heading, made, warped, theme.group(GENERATED))
    _paint_points(brush, real, "real x", (chart.real - middle) / reach, warped[:0], theme.group(REAL))
    for rect, name, letter in (maker, "generator", "G"), (judge, "discriminator", "D"):
        moving = chart.moving == name
        brush.box(rect, theme.accent if moving else theme.window, theme.accent if moving else theme.neutral)
        lines = [name, letter] if rect.height() > BOX else [f"{name} {letter}"]
        for line, text in centred_lines(rect, lines, LINE):
            brush.text(line, text, theme.on_accent if moving else theme.ink, bold=True, align=CENTRE)
    for source, target in (noise, maker), (maker, generated), (generated, judge), (real, judge):
        _paint_arrow(brush, source, target)
    for group, rect in enumerate(means):
        brush.text(rect, f"mean D = {num(chart.verdicts[group])}", theme.group(group), bold=True, align=CENTRE)
    on_generated, on_real = num(chart.verdicts[GENERATED]), num(chart.verdicts[REAL])
    return [
        Zone(noise, "The generator's input: uniform noise, with a grid over it."),
        Zone(maker, "The generator learns to make points that the discriminator takes for real."),
        Zone(generated, f"The generated points, on the grid as G warps it. Their mean of D is {on_generated}."),
        Zone(real, f"On real points the mean of D is {on_real}."),
        Zone(judge, "The discriminator learns to give 1 for a real point and 0 for a generated one."),
    ]


def _paint_points(brush: Brush, card: QRectF, name: str, points: Array, lines: Array, ink: str) -> None:
    """The square under the name runs from −1 to 1."""
    brush.box(card, None, brush.theme.border, radius=3)
    brush.text(QRectF(card.left(), card.top() + 1, card.width(), LINE), name, align=CENTRE)
    rect = card.adjusted(2, LINE + 3, -2, -1)
    half = rect.width() / 2
    with brush.within(rect):
        for line in half + half * lines.clip(-50, 50) * [1, -1]:
            brush.use(colour(ink, 0.45), 0.8).drawPolyline(polygon(line))
        painter = brush.use(None, fill=ink)
        for x, y in (half + half * points[:: -(-len(points) // MOST_DOTS)].clip(-2, 2) * [1, -1]).tolist():
            painter.drawEllipse(QPointF(x, y), 1 + half / 70, 1 + half / 70)


def _paint_arrow(brush: Brush, source: QRectF, target: QRectF) -> None:
    """Straight across or down, through the middle of what the two have in common."""
    if source.right() < target.left():
        y = (max(source.top(), target.top()) + min(source.bottom(), target.bottom())) / 2
        tail, tip = (source.right(), y), (target.left(), y)
    else:
        x = source.center().x()
        tail, tip = (x, source.bottom()), (x, target.top())
    paint_arrow(brush, tail, tip, brush.theme.muted, 1.5, 8)
