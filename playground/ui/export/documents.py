"""A document as a PDF of A4 pages, or as one HTML file that needs no network."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from string import Template

from PySide6.QtCore import QMarginsF, QRectF, QSize
from PySide6.QtGui import QPageSize, QPainter

from playground.bundled import ASSETS
from playground.scenes.documents.blocks import WIDTH, Block, Picture, Section
from playground.scenes.documents.markup import blocks_html
from playground.ui.export.stills import open_buffer, pdf_writer, svg_drawing
from playground.ui.export.strips import THEME, Strip, paint_picture, paint_stacked, stacked_height, strips_in
from playground.ui.paint.brush import RIGHT, Brush

# In pixels, at 96 an inch.
SIDE_MARGIN, TOP_MARGIN, HEIGHT = 57, 54, 990
FOOTER = QRectF(0, HEIGHT + 18, WIDTH, 16)
FOOTER_TEXT = 10


def document_pdf(sections: Iterable[Section], title: str) -> bytes:
    buffer = open_buffer()
    writer = pdf_writer(buffer, title)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        brush = Brush(painter, THEME)
        painter.translate(SIDE_MARGIN, TOP_MARGIN)
        for done, (strips, footer, number) in enumerate(_numbered_pages(sections)):
            if done:
                writer.newPage()
            paint_stacked(brush, strips)
            brush.text(FOOTER.adjusted(0, 0, -100, 0), footer, THEME.muted, FOOTER_TEXT)
            brush.text(FOOTER, number, THEME.muted, FOOTER_TEXT, align=RIGHT)
    return bytes(buffer.data().data())


def _numbered_pages(sections: Iterable[Section]) -> Iterator[tuple[list[Strip], str, str]]:
    for section in sections:
        pages = _pages(strips_in(section))
        for number, page in enumerate(pages, 1):
            yield page, section.footer, f"Page {number} of {len(pages)}"


def _pages(strips: Sequence[Strip]) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    for group in _kept_together(strips):
        if pages[-1] and stacked_height([*pages[-1], *group]) > HEIGHT:
            pages.append([group[0].header] if group[0].header else [])
        pages[-1] += group
    return pages


def _kept_together(strips: Sequence[Strip]) -> list[list[Strip]]:
    """As far as a page can hold them."""
    groups: list[list[Strip]] = []
    for strip in strips:
        if not (groups and groups[-1][-1].keeps_next and stacked_height([*groups[-1], strip]) < 0.97 * HEIGHT):
            groups.append([])
        groups[-1].append(strip)
    return groups


def document_html(blocks: Sequence[Block], title: str) -> bytes:
    template = Template((ASSETS / "document.html").read_text(encoding="utf-8"))
    return template.substitute(vars(THEME), title=escape(title), body=blocks_html(blocks, _picture_html)).encode()


def _picture_html(picture: Picture) -> str:
    """As an image, in which a browser runs and loads nothing."""
    width = picture.viewport.width if picture.viewport and not picture.charts else WIDTH
    svg = svg_drawing(lambda painter: paint_picture(Brush(painter, THEME), picture), QSize(width, picture.height))
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
    return f'<img width="{width}" alt="{escape(picture.frame.caption)}" src="{source}">'
