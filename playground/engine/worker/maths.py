"""Typesetting by ziamath, and the maths in a slide's text as drawings."""

import re
from dataclasses import dataclass
from functools import lru_cache
from types import ModuleType

SIZE = 20  # of the font, in the units of a drawing
MOST_LETTERS = 1_000


@dataclass(frozen=True)
class Formula:
    latex: str
    display: bool = False

    @property
    def as_typed(self) -> str:
        fence = "$$" if self.display else "$"
        return f"{fence}{self.latex}{fence}"


@dataclass(frozen=True)
class Drawing:
    """Black SVG paths. The lengths are in ems; `ascent` and `descent` lie either side of the baseline."""

    svg: str
    width: float
    ascent: float
    descent: float


def in_colour(svg: str, ink: str) -> bytes:
    return svg.replace('"black"', f'"{ink}"').replace("<svg ", f'<svg fill="{ink}" ', 1).encode()


def configured_ziamath() -> ModuleType:
    import ziamath  # slow to import, so the window leaves typesetting to the worker

    ziamath.config.svg2 = False  # QtSvg has no <symbol>
    ziamath.config.precision = 2
    return ziamath


@lru_cache(maxsize=256)
def draw(formula: Formula) -> Drawing | None:
    """None if it is not valid LaTeX."""
    if len(formula.latex) > MOST_LETTERS:
        return None
    ziamath = configured_ziamath()
    try:
        maths = ziamath.Latex(formula.latex, size=SIZE, inline=not formula.display)
        if re.search(r"\\[a-zA-Z]", "".join(maths.mathml.itertext())):  # an unknown command is passed through
            return None
        _, top, width, height = (float(each) / SIZE for each in maths.svgxml().attrib["viewBox"].split())
        return Drawing(str(maths.svg()), width, -top, top + height)
    except Exception:  # the converter has many kinds of error, with no base class
        return None
