"""A formula as terms that are typeset one by one.

A line can break between two terms. Most terms come again and again, so each is laid out only once: ziamath is slow.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib.resources import files
from typing import Any, NamedTuple
from xml.etree import ElementTree

from ziamath.drawable import Glyph
from ziamath.mathtable import AssembledGlyph
from ziamath.nodes import Mnode
from ziamath.tex import tex2mml
from ziamath.zmath import denamespace

from playground.engine.worker.maths import configured_ziamath

FONT_FILE = str(files("ziamath.fonts") / "STIXTwoMath-Regular.ttf")
SIZE = 15  # in pixels
BREAKS = frozenset("=≈<>≤≥≠←→⇒+−×·")


class PlacedGlyph(NamedTuple):
    glyph: Any  # ziafont's
    size: float
    x: float
    y: float


@dataclass(frozen=True, eq=False)
class Term:
    """In pixels from the start of its baseline. `shapes` is SVG for what is no glyph, such as a fraction's bar."""

    width: float
    ascent: float
    descent: float
    glyphs: tuple[PlacedGlyph, ...]
    shapes: str


@lru_cache(maxsize=1024)
def terms_of(latex: str) -> tuple[Term, ...]:
    maths = denamespace(ElementTree.fromstring(tex2mml(latex)))
    row = list(maths[0]) if len(maths) == 1 and maths[0].tag == "mrow" else list(maths)
    return tuple(_typeset(_markup(elements)) for elements in _split(row))


def _split(row: list[ElementTree.Element]) -> list[list[ElementTree.Element]]:
    """Before a relation, sum or product, and after a comma or a space."""
    if any(element.get("linebreak") for element in row):
        return [row]
    terms: list[list[ElementTree.Element]] = []
    for index, element in enumerate(row):
        before = row[index - 1]
        if element.tag == "mo" and 0 < index < len(row) - 1:
            is_sign = element.text == "−" and before.tag == "mo" and before.text in {*BREAKS, *",(["}
            element.attrib.setdefault("form", "prefix" if is_sign else "infix")  # or its place in the term would decide
        breaks = element.get("form") == "infix" and element.text in BREAKS
        if not index or breaks or before.tag == "mspace" or before.text == ",":
            terms.append([])
        terms[-1].append(element)
    return terms


def _markup(elements: Iterable[ElementTree.Element]) -> str:
    return "".join(ElementTree.tostring(element, encoding="unicode") for element in elements)


@lru_cache(maxsize=8192)
def _typeset(mathml: str) -> Term:
    maths = ElementTree.fromstring(f'<math display="block">{mathml}</math>')
    node = configured_ziamath().Math(maths, size=SIZE).node
    shapes = ElementTree.Element("g")
    glyphs = tuple(_glyphs(node, 0, 0, shapes))
    ascent, descent = max(node.bbox.ymax, 0), max(-node.bbox.ymin, 0)
    return Term(node.xadvance(), ascent, descent, glyphs, _markup(shapes))


def _glyphs(node: Any, x: float, y: float, shapes: ElementTree.Element) -> Iterator[PlacedGlyph]:
    """Whatever is not one of the font's glyphs is drawn into `shapes`."""
    if isinstance(node, Mnode):
        for (across, down), child in zip(node.nodexy, node.nodes, strict=False):
            yield from _glyphs(child, x + across, y + down, shapes)
    elif not isinstance(node, Glyph) or isinstance(node.glyph, AssembledGlyph):
        node.draw(x, y, shapes)
    elif node.glyph.operators and not node.phantom:
        yield PlacedGlyph(node.glyph, node.size, x, y)
