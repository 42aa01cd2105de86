"""Shots as PNG, SVG and PDF. The last two are vector drawings with real text."""

import html
import re
from collections.abc import Iterable

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFontInfo, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from playground.ui.export.flattened import Flattened
from playground.ui.export.slides import ExportStyle
from playground.ui.paint.brush import font
from playground.ui.slide import SlideContent
from playground.ui.theme import SMALL


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _paint_vectors(target: QPainter, shot: SlideContent, look: ExportStyle) -> None:
    device = Flattened(target)
    with QPainter(device) as painter:
        look.paint(painter, shot)


def png(shots: Iterable[SlideContent], look: ExportStyle, title: str) -> bytes:
    (shot,), buffer = shots, _buffer()
    look.image(shot).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(shots: Iterable[SlideContent], look: ExportStyle, title: str) -> bytes:
    (shot,), buffer = shots, _buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version has no clipping
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(look.width, look.height))
    generator.setViewBox(QRect(0, 0, look.width, look.height))
    generator.setResolution(96)
    generator.setTitle(title)
    generator.setDescription(shot.frame.caption)
    with QPainter(generator) as painter:
        _paint_vectors(painter, shot, look)
    # Qt writes the family that it was asked for, such as "Sans Serif", which means nothing to a browser.
    family = html.escape(f"{QFontInfo(font(SMALL)).family()}, sans-serif").encode()
    return re.sub(rb'(?<= font-family=")[^"<>]*(?=" font-size=)', lambda _: family, buffer.data().data())


def pdf(shots: Iterable[SlideContent], look: ExportStyle, title: str) -> bytes:
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("ML Playground")
    writer.setResolution(96)
    size = QSizeF(look.width, look.height) * 0.75
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for page, shot in enumerate(shots):
            if page:
                writer.newPage()
            _paint_vectors(painter, shot, look)
    return bytes(buffer.data().data())
