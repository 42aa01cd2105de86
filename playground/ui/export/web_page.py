"""Shots as one HTML file that needs no network. Titles, text and captions are real, escaped text."""

import base64
import io
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from string import Template

from playground.bundled import ASSETS
from playground.ui.export.movies import picture
from playground.ui.export.slides import ExportStyle
from playground.ui.slide import SlideContent


def html(shots: Iterable[SlideContent], look: ExportStyle, title: str) -> bytes:
    figures = [_figure(shot, look) for shot in shots]
    template = Template((ASSETS / "page.html").read_text(encoding="utf-8"))
    page = template.substitute(vars(look.theme), title=escape(title), figures="\n".join(figures), last=len(figures) - 1)
    return page.encode()


def _figure(shot: SlideContent, look: ExportStyle) -> str:
    top, bottom = (round(edge * look.scale) for edge in (shot.layout.body.top() - 1, shot.layout.body.bottom() + 1))
    file, frame = io.BytesIO(), shot.frame
    picture(replace(shot, captioned=False), look).crop((0, top, look.width, bottom)).save(
        file, "WEBP", quality=85, method=2
    )
    caption = escape(frame.problem.text if frame.problem else frame.caption)
    return (
        f'<figure data-counter="{escape(shot.counter)}" hidden>'
        f'<h2>{escape(shot.title)}</h2><p class="text">{escape(shot.text)}</p>'
        f'<img alt="{caption}" src="data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}">'
        f"<figcaption>{caption}</figcaption></figure>"
    )
