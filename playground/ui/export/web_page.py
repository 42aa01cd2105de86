"""Shots as one HTML file that needs no network. Titles, text and captions are real, escaped text."""

import base64
import io
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from string import Template

from PIL.Image import Image

from playground.bundled import ASSETS
from playground.engine.worker.maths import Formula, draw, in_colour
from playground.errors import InputError
from playground.scenes import pictures
from playground.scenes.bookmarks import Slide
from playground.scenes.markdown import parse
from playground.ui.export.movies import picture
from playground.ui.export.slides import ExportStyle, Shot
from playground.ui.paint.rich_text import MATHS_SCALE
from playground.ui.slide import SlideContent


def html(shots: Iterable[Shot], look: ExportStyle, title: str) -> bytes:
    figures = [_text_slide(shot, look) if isinstance(shot, Slide) else _step(shot, look) for shot in shots]
    template = Template((ASSETS / "page.html").read_text(encoding="utf-8"))
    page = template.substitute(vars(look.theme), title=escape(title), figures="\n".join(figures), last=len(figures) - 1)
    return page.encode()


def _step(shot: SlideContent, look: ExportStyle) -> str:
    top, bottom = (round(edge * look.scale) for edge in (shot.layout.body.top() - 1, shot.layout.sliders.bottom() + 1))
    image = picture(replace(shot, captioned=False), look).crop((0, top, look.width, bottom))
    caption = shot.frame.problem.text if shot.frame.problem else shot.frame.caption
    text = _text(shot.text, shot.layout.rich_text is not None, look)
    return (
        f'<figure data-counter="{escape(shot.counter)}" hidden><h2>{escape(shot.title)}</h2>{text}'
        f"{_image(image, caption)}<figcaption>{escape(caption)}</figcaption>{_working(shot, look)}</figure>"
    )


def _text_slide(slide: Slide, look: ExportStyle) -> str:
    try:
        image = _image(pictures.pixels(slide.picture), slide.title) if slide.picture else ""
    except InputError as error:
        image = f"<p>{escape(str(error))}</p>"
    return (
        f'<figure class="{slide.kind}-slide" data-counter="" hidden>'
        f"<h2>{escape(slide.title)}</h2>{image}{_text(slide.text, slide.markdown, look)}</figure>"
    )


def _text(text: str, markdown: bool, look: ExportStyle) -> str:
    def maths(formula: Formula) -> str:
        if (drawing := draw(formula)) is None:
            return escape(formula.as_typed)
        style = f"width: {MATHS_SCALE * drawing.width:.3f}em; vertical-align: {-MATHS_SCALE * drawing.descent:.3f}em"
        return f'<img class="maths" alt="{escape(formula.latex)}" style="{style}" src="{_svg(drawing.svg, look)}">'

    return f'<div class="text">{parse(text, markdown).html(maths)}</div>'


def _working(shot: SlideContent, look: ExportStyle) -> str:
    if shot.working_below is None:
        return ""
    frame = shot.frame
    lines = (
        f"<li{' aria-current=step' * (number == frame.line)}>{escape(line)}</li>"
        for number, line in enumerate(frame.pseudocode, 1)
    )
    formulas = (
        f'<img alt="{escape(latex)}" src="{_svg(svg, look)}">'
        for latex, svg in zip(frame.formula, shot.working_below, strict=True)
    )
    return f'<div class="working"><ol>{"".join(lines)}</ol><div>{"".join(formulas)}</div></div>'


def _image(image: Image, description: str) -> str:
    file = io.BytesIO()
    image.save(file, "WEBP", quality=85, method=2)
    return f'<img class="picture" alt="{escape(description)}" src="{_data_url("image/webp", file.getvalue())}">'


def _svg(svg: str, look: ExportStyle) -> str:
    """As an image, in which a browser runs and loads nothing."""
    return _data_url("image/svg+xml", in_colour(svg, look.theme.ink))


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
