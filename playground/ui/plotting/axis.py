"""An axis: what it measures, and pyqtgraph's item for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from playground.ui.errors import reported
from playground.ui.paint.brush import elided, font, text_width
from playground.ui.plotting.style import Style
from playground.ui.theme import SMALL

LINE = 16  # of text, in pixels
WIDEST_NAME, NARROWEST_WORD, THINNED_WORD = 170, 38, 100  # pixels; the last, where only some words are shown
DECADES = ((1, 1.5, 2, 3, 5, 7), (1, 2, 5), (1, 3))
NEGLIGIBLE = 1e-280  # taken as 0, because the spacing of ticks between such values would underflow
Levels = list[tuple[float | None, list[float]]]


@dataclass(frozen=True)
class Axis:
    """From `low` to `high`, in the data's units. Ticks are round numbers, unless some places have `names`.

    `whole` keeps ticks to whole numbers. On a `percent` axis 1 reads 100%. An axis without `ticks` takes no room.
    A `fixed` one does not pan or zoom, and a `downwards` one has its low end at the top, or at the right.
    An upright one is at most `longest` pixels long. If it `scrolls`, it does so between those ends, and never zooms.
    """

    low: float = 0
    high: float = 1
    label: str = ""
    log: bool = False
    percent: bool = False
    whole: bool = False
    names: Mapping[float, str] = field(default_factory=dict)
    grid: bool = False
    ticks: bool = True
    fixed: bool = False
    downwards: bool = False
    possible: tuple[float, float] = (-math.inf, math.inf)  # values beyond these get no tick
    longest: float = math.inf
    scrolls: tuple[float, float] | None = None

    def placed(self, values: Any) -> Any:
        """In the box's units, which are decades on a logarithmic axis."""
        return np.log10(np.maximum(values, 1e-300)) if self.log else values

    def value(self, place: float) -> float:
        return 10.0 ** min(place, 300) if self.log else place

    @property
    def span(self) -> tuple[float, float]:
        low, high = float(self.placed(self.low)), float(self.placed(self.high))
        if max(abs(low), abs(high)) < NEGLIGIBLE:
            return -1, 1
        pad = 0 if high - low > 1e-12 * abs(high) else abs(high) / 2 or 1
        return low - pad, high + pad


def padded(values: Any, share: float = 0.04) -> tuple[float, float]:
    """An axis's ends, for these values and a margin."""
    low, high = float(np.min(values)), float(np.max(values))
    pad = (high - low) * share if high - low > 1e-9 * abs(high) else abs(high) / 2 or 1
    return low - pad, high + pad


class Ticks(pg.AxisItem):
    """Its length is counted in logical pixels, so that a projector gets larger ticks and not more of them."""

    def __init__(self, orientation: str, box: pg.ViewBox, parent: pg.GraphicsWidget) -> None:
        self.axis, self.upright = Axis(), orientation == "left"
        super().__init__(orientation, linkView=box, parent=parent, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        self.setTickDensity(2.2)
        self.setStyle(tickFont=font(SMALL), maxTickLevel=0, tickAlpha=255, tickTextOffset=4, autoExpandTextSpace=False)
        self.label.setFont(font(SMALL))
        self.setZValue(box.zValue() - 1)
        self._look: tuple[object, ...] = ()
        self.specs: Any = None  # what pyqtgraph draws from
        self._specs_of: tuple[object, ...] = ()
        self._names: dict[float, str] = {}  # by place, as last shortened
        self.widest_name: float = WIDEST_NAME

    def display(self, axis: Axis, style: Style) -> None:
        look = style.theme, style.scale, style.ratio, axis.grid, bool(axis.names)
        if look != self._look:
            self._look = look
            line = style.pen(style.theme.border, 1 / style.theme.weight)
            self.setPen(style.pen(None))
            self.setTickPen(line if axis.grid else style.pen(None))
            self.setTextPen(QColor(style.theme.ink if axis.names and self.upright else style.theme.muted))
            self.setGrid(255 if axis.grid else False)
        if axis != self.axis:
            self.axis = axis
            self.setVisible(axis.ticks)
            self.update()

    def name(self, width: float) -> None:
        """The label is HTML, and the name may be a user's."""
        text = escape(elided(self.axis.label, width))
        if text != self.labelText:
            self.setLabel(text, **self.labelStyle)
            self.showLabel(bool(text))

    def thickness(self, length: float) -> float:
        """The room that it needs beside a box of this length."""
        if not self.axis.ticks:
            return 0
        if not self.upright:
            return LINE + 3 + LINE * bool(self.axis.label)
        if self.axis.names:  # of them all, so that scrolling moves nothing sideways
            return min(max(map(text_width, self.axis.names.values())), self.widest_name) + 9
        ((spacing, values),) = self._levels(min(self.range), max(self.range), length)
        return max(map(text_width, self.tickStrings(values, 1, spacing)), default=0) + 8

    def place(self, rect: QRectF) -> None:
        self.setMinimumSize(0, 0)
        self.setMaximumSize(1e6, 1e6)
        self.setGeometry(rect)
        self.label.setY(LINE - 2)  # pyqtgraph would push its descenders over the edge

    def tickValues(self, minVal: float, maxVal: float, size: float) -> Levels:
        length = self.height() if self.upright else self.width()
        return self._levels(min(minVal, maxVal), max(minVal, maxVal), length)

    def labelled(self, low: float, high: float, length: float) -> list[tuple[float, str]]:
        """The ticks that it would give a line of this length, for an axis that is drawn at a slant."""
        ((spacing, places),) = self._levels(low, high, length)
        return list(zip(places, self.tickStrings(places, 1, spacing), strict=True))

    def _levels(self, low: float, high: float, length: float) -> Levels:
        if self.axis.names:
            return [(None, self._named(low, high, length))]
        if self.axis.log and high - low > 0.5:
            return [(None, _decades(low, high, length / (20 if self.upright else 50)))]
        ((spacing, places),) = self._evenly_spaced(low, high, length)
        least, most = self.axis.possible
        return [(spacing, [place for place in places if least <= self.axis.value(place) <= most])]

    def _evenly_spaced(self, low: float, high: float, length: float) -> Levels:
        ends = self.axis.value(low), self.axis.value(high)
        fitting: Levels = []
        if not 0 < ends[1] - ends[0] < math.inf:
            return [(1, [])]
        ((spacing, _),) = self.tickSpacing(*ends, max(length, 1))
        while True:  # pyqtgraph's spacing takes no heed of how long the numbers are
            values = (np.arange(math.ceil(ends[0] / spacing), math.floor(ends[1] / spacing) + 1) * spacing).tolist()
            size = 12 if self.upright else max(map(text_width, self._numbers(values, spacing)), default=0)
            places = self.axis.placed(np.array(values, float))
            spare = np.diff(places).min(initial=math.inf) / (high - low) * length - size
            if len(values) < 2 and fitting:
                return fitting
            if spare >= (10 if self.upright else 16) + length / 30 or len(values) < 2:
                return [(spacing, places.tolist())]
            fitting = [(spacing, places.tolist())] if spare >= 3 else []
            spacing *= 2.5 if f"{spacing:.0e}"[0] == "2" else 2

    def _named(self, low: float, high: float, length: float) -> list[float]:
        """Those in view, at a regular stride. Words are shortened first, since none can be guessed from the next."""
        values = sorted(self.axis.names)
        places = self.axis.placed(np.array(values, float))
        seen = np.flatnonzero((places >= low) & (places <= high))
        gap = np.diff(places).min(initial=np.inf) / (high - low) * max(length, 1)
        texts = [self.axis.names[values[index]] for index in seen]
        needed = 12 if self.upright else min(max(map(text_width, texts), default=0), self.widest_name) + 5
        if not self.upright and all(text[:1].isalpha() for text in texts):
            needed = min(needed, gap if gap >= NARROWEST_WORD else THINNED_WORD)
        stride = max(math.ceil(needed / gap), 1)
        room = self.widest_name if self.upright else min(stride * gap - 5, self.widest_name)
        self._names = {
            float(places[index]): elided(text, room)
            for index, text in zip(seen.tolist(), texts, strict=True)
            if index % stride == 0
        }
        return list(self._names)

    def tickSpacing(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, float]]:
        levels = super().tickSpacing(minVal, maxVal, size)
        return [(max(spacing, self.axis.whole), offset) for spacing, offset in levels]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float | None) -> list[str]:
        if self.axis.names:
            return [self._names[place] for place in values]
        shown = [self.axis.value(place) for place in values]
        if spacing:
            return self._numbers(shown, spacing)
        # Those of a logarithmic axis have one digit or two, and are all written alike.
        if self.axis.percent or all(1e-5 < value < 9e5 for value in shown):
            return [f"{100 * value:g}%" if self.axis.percent else f"{value:g}" for value in shown]
        return [_tidy(f"{value:.1e}".replace(".0e", "e")) for value in shown]

    def _numbers(self, values: Sequence[float], spacing: float) -> list[str]:
        """With just the digits that tell them apart."""
        factor, suffix = (100, "%") if self.axis.percent else (1, "")
        power = math.floor(math.log10(spacing * factor) + 1e-9)
        largest = max(*map(abs, values), spacing, 0) * factor
        form = f".{max(-power, 0)}f" if -5 < power < 6 else f".{math.floor(math.log10(largest) + 1e-9) - power}e"
        texts = (f"{value * factor:{form}}" if abs(value) > spacing / 1e3 else "0" for value in values)
        return [_tidy(text) + suffix for text in texts]

    def boundingRect(self) -> QRectF:
        """With room for the texts of the outermost ticks."""
        return super().boundingRect().adjusted(*((0, -9, 0, 9) if self.upright else (-max(self.x(), 20), 0, 12, 0)))

    def paint(self, painter: QPainter, *_: Any) -> None:
        # Not through a QPicture, which would scale the text by a PDF's resolution.
        # Laying a plot out changes an axis and changes it back, after which pyqtgraph would work it out again.
        state = self.axis, tuple(self.range), self.geometry(), self.linkedView().size(), self._look, self.widest_name
        with reported():
            if self.specs is None or state != self._specs_of:
                self.specs, self._specs_of = self.generateDrawSpecs(painter), state
            if self.specs is not None:
                line, ticks, texts = self.specs
                grid = ticks if self.axis.grid else []  # a PDF shows empty ticks as dots
                self.drawPicture(painter, line, grid, texts)


def _tidy(number: str) -> str:
    mantissa, _, exponent = number.partition("e")
    return (f"{mantissa}e{int(exponent)}" if int(exponent or 0) else mantissa).replace("-", "−")


def _decades(low: float, high: float, most: float) -> list[float]:
    """Powers of ten, with as many round numbers between them as there is room for."""
    stride = max(math.ceil((high - low) / max(most, 2)), 1)
    powers = np.arange(math.floor(low / stride) * stride, min(high, 300) + 1, stride)
    between = next((each for each in DECADES if 1.3 * len(each) * (high - low) <= most), (1,))
    places = np.add.outer(powers, np.log10(between)).ravel()
    return [place for place in places.tolist() if low <= place <= high]
