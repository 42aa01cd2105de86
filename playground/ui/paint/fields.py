"""What lies behind the points: regions, and shaded fields."""

from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QLinearGradient, QPainter

from playground.data.dataset import Array
from playground.engine.blends import Blend
from playground.engine.frame import Background, Heat, Regions, Surface, Viewport
from playground.ui.paint.brush import (
    Brush,
    colour,
    path_of,
)
from playground.ui.theme import mixed

BAND = 8  # of a field's 256 levels, in a vector drawing
GENTLE = 1 / 80  # a ramp of this slope looks the same when it is computed for every third pixel
SOFT_BOUNDARY = 0.4  # the opacity of the line between groups that overlap


def paint_field(brush: Brush, field: Background, viewport: Viewport) -> None:
    if isinstance(field, Blend):
        _paint_blend(brush, field, viewport)
    elif isinstance(field, Regions):
        _paint_regions(brush, field, viewport)
    elif isinstance(field, Surface):
        _paint_surface(brush, field, viewport)
    elif isinstance(field, Heat):
        _paint_veil(brush, field.image, brush.theme.heat, field.viewport, viewport)


def _paint_regions(brush: Brush, field: Regions, viewport: Viewport) -> None:
    painter = brush.painter
    if (field.viewport.pixel / viewport.pixel).max() > 1000:  # left over from a far wider view
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # the boundary covers the edge
    if field.sure_at and field.corner_scores is not None and np.isfinite(field.corner_scores).all():
        _paint_ramp(brush, np.diff(field.corner_scores).ravel() / field.sure_at, _placed(field.viewport, viewport))
    else:
        for group, rings in field.regions:
            # Mixed beforehand, because an opaque fill is much the faster.
            tint = mixed(brush.theme.card, brush.group(group), brush.theme.tint)
            painter.fillPath(path_of(map(viewport.to_pixels, rings)), tint)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if field.doubt is not None:
        _paint_veil(brush, field.doubt, brush.theme.card, field.viewport, viewport)
    intricate = sum(map(len, field.boundary)) > 4000
    brush.use(brush.theme.ink, 1 if intricate else 2.2).drawPath(path_of(map(viewport.to_pixels, field.boundary)))


def _paint_ramp(brush: Brush, leads: Array, rect: QRectF) -> None:
    """Two groups that fade towards a straight border. `leads` are the second's at the corners; from 1 it is sure."""
    slope = (leads[[1, 0]] - leads[[0, 3]]) / [rect.width(), rect.height()]
    steepness = np.hypot(*slope)
    leads = leads / max(steepness, 1)  # a ramp narrower than a pixel would overflow in Qt

    def tint(lead: float) -> QColor:
        return mixed(brush.theme.card, brush.group(int(lead > 0)), brush.theme.tint * abs(lead))

    low, high = np.clip([leads.min(), leads.max()], -1, 1).tolist()
    if high - low < 1e-3:
        brush.painter.fillRect(rect, tint(low))
        return
    stride = slope / steepness / min(steepness, 1)
    ramp = QLinearGradient(*(rect.center() + QPointF(*(lead - leads.mean()) * stride) for lead in (low, high)))
    ramp.setStops([((lead - low) / (high - low), tint(lead)) for lead in sorted({low, min(max(low, 0), high), high})])
    if brush.is_vector or steepness > GENTLE or max(rect.width(), rect.height()) > 4096:
        brush.painter.fillRect(rect, ramp)
        return
    image = QImage((rect.size() / 3).toSize().expandedTo(QSize(1, 1)), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(image.width() / rect.width(), image.height() / rect.height())
        painter.translate(-rect.topLeft())
        painter.fillRect(rect, ramp)
    brush.painter.drawImage(rect, image)


def _paint_blend(brush: Brush, field: Blend, viewport: Viewport) -> None:
    if (field.viewport.pixel / viewport.pixel).max() > 1000:
        return
    theme, shares = brush.theme, field.shares
    tints = [mixed(theme.card, brush.group(group), theme.tint) for group in range(shares.shape[2])]
    if brush.is_vector:  # each layer takes its share from all those under it
        opacities = (255 * shares / shares.cumsum(axis=2).clip(1e-9)).round()
        for group, tint in enumerate(tints):
            _paint_veil(brush, opacities[..., group], tint.name(), field.viewport, viewport)
    else:
        channels = (shares @ np.array([(tint.red(), tint.green(), tint.blue()) for tint in tints])).round()
        _paint_image(brush, (channels @ [1 << 16, 1 << 8, 1]).astype(np.uint32) | 0xFF000000, field.viewport, viewport)
    brush.use(colour(theme.ink, SOFT_BOUNDARY)).drawPath(path_of(map(viewport.to_pixels, field.boundary)))


def _paint_surface(brush: Brush, field: Surface, viewport: Viewport) -> None:
    theme = brush.theme
    table = np.array([mixed(theme.card, theme.shade(level / 255), 0.55).rgb() for level in range(256)], np.uint32)
    if brush.is_vector:
        _paint_bands(
            brush, field.image, [QColor(int(rgb)) for rgb in table[BAND // 2 :: BAND]], field.viewport, viewport
        )
    else:
        _paint_image(brush, table[field.image], field.viewport, viewport)
    brush.use(colour(theme.ink, 0.35)).drawPath(path_of(map(viewport.to_pixels, field.contours)))


def _paint_veil(brush: Brush, opacity: Array, ink: str, covers: Viewport, viewport: Viewport) -> None:
    """One colour, with an opacity of 0–255 that varies smoothly over the part of the plane in `covers`."""
    if brush.is_vector:  # each layer adds what the ones under it lack
        layers = [colour(ink, BAND / (256 - level + BAND) if level else 0) for level in range(0, 256, BAND)]
        _paint_bands(brush, opacity, layers, covers, viewport)
    else:
        _paint_image(brush, opacity.astype(np.uint32) << 24 | QColor(ink).rgb() & 0xFFFFFF, covers, viewport)


def _paint_bands(brush: Brush, levels: Array, fills: list[QColor], covers: Viewport, viewport: Viewport) -> None:
    """A smooth field as filled contours, each over all that is at least its level."""
    import contourpy  # the window itself never draws vectors

    xs, ys = (np.r_[0, (np.arange(cells) + 0.5) / cells, 1] for cells in levels.shape[::-1])
    tracer = contourpy.contour_generator(xs, ys, np.pad(levels, 1, "edge").astype(float), fill_type="OuterOffset")
    for band, fill in enumerate(fills):
        filled: Any = tracer.filled(band * BAND - 0.5, np.inf)
        rings = [ring for points, starts in zip(*filled, strict=True) for ring in np.split(points, starts[1:-1])]
        placed = (viewport.to_pixels(covers.low + ring * (covers.high - covers.low)) for ring in rings)
        brush.painter.fillPath(path_of(placed), fill)


def _paint_image(brush: Brush, argb: Array, covers: Viewport, viewport: Viewport) -> None:
    pixels = np.ascontiguousarray(argb[::-1])
    image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
    target, painter = _placed(covers, viewport), brush.painter
    # A field is far coarser than the screen. Smoothing it to every second pixel looks the same, in half the time.
    shown = target.size().boundedTo(QSizeF(viewport.width, viewport.height)) * painter.deviceTransform().m11()
    smoothed = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied).scaled(
        (shown / 2).toSize().expandedTo(image.size()), mode=Qt.TransformationMode.SmoothTransformation
    )
    painter.drawImage(target, smoothed)


def _placed(covers: Viewport, viewport: Viewport) -> QRectF:
    corner, opposite = viewport.to_pixels(np.array([[covers.left, covers.top], [covers.right, covers.bottom]])).tolist()
    return QRectF(QPointF(*corner), QPointF(*opposite))
