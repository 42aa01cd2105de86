"""Shots as PNG, SVG and PDF. The last two are vector drawings with real text."""

import html
import re
from collections.abc import Callable, Iterable
from itertools import chain, islice

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRect, QSize, QSizeF
from PySide6.QtGui import QFontInfo, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from playground.ui.export.flattened import flattened
from playground.ui.export.handout import Page
from playground.ui.export.slides import ExportStyle, Shot
from playground.ui.paint.brush import font
from playground.ui.slide import SlideContent
from playground.ui.theme import SMALL


def open_buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def png(shots: Iterable[Shot], look: ExportStyle, title: str) -> bytes:
    (shot,), buffer = shots, open_buffer()
    look.image(shot).save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(shots: Iterable[Shot], look: ExportStyle, title: str) -> bytes:
    (shot,) = shots
    description = shot.frame.caption if isinstance(shot, SlideContent) else shot.title
    return svg_drawing(Page(shot, look).paint, QSize(look.width, look.height), title, description)


def svg_drawing(paint: Callable[[QPainter], object], size: QSize, title: str = "", description: str = "") -> bytes:
    buffer = open_buffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version has no clipping
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    generator.setResolution(96)
    generator.setTitle(title)
    generator.setDescription(description)
    with QPainter(generator) as target, flattened(target) as painter:
        paint(painter)
    # Qt writes the family that it was asked for, such as "Sans Serif", which means nothing to a browser.
    family = html.escape(f"{QFontInfo(font(SMALL)).family()}, sans-serif")
    named = f' font-family="{family}" font-size='.encode()
    return re.sub(rb' font-family="[^"<>]*" font-size=', lambda _: named, buffer.data().data())


def pdf_writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("ML Playground")
    writer.setResolution(96)
    writer.setPageMargins(QMarginsF())
    return writer


def pdf(shots: Iterable[Shot], look: ExportStyle, title: str) -> bytes:
    buffer = open_buffer()
    writer = pdf_writer(buffer, title)
    shots = iter(shots)
    opening = list(islice(shots, 2))
    numbered = len(opening) > 1
    pages = (Page(shot, look, title, number * numbered) for number, shot in enumerate(chain(opening, shots), 1))
    first = next(pages)
    writer.setPageSize(_paper(first))
    with QPainter(writer) as target:
        for page in chain([first], pages):
            if page is not first:
                writer.setPageSize(_paper(page))
                writer.newPage()
            with flattened(target) as painter:
                page.paint(painter)
    return bytes(buffer.data().data())


def _paper(page: Page) -> QPageSize:
    size = QSizeF(page.look.width, page.height) * 0.75
    return QPageSize(size, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)
