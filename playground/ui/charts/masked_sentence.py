"""A sentence in large type, over the bars of the words that might fill its gap."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF

from playground.core.charts.masked_sentence import MaskedSentence
from playground.ui.charts import sheet
from playground.ui.charts.bars import show_bars
from playground.ui.paint.brush import CENTRE, Brush, text_width
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import CAPTION, TEXT

MASK = "[MASK]"
ROOMY = 260  # the least height for large type


def show_masked_sentence(plot: Plot, chart: MaskedSentence) -> None:
    size = CAPTION if plot.height() >= ROOMY else TEXT
    texts = [MASK if place == chart.masked else word for place, word in enumerate(chart.words)]
    places = _places(texts, size, plot.width())
    height = min(places[-1].bottom() + size / 2, plot.height() / 2)
    whole = plot.rect()
    sentence, bars = plot.split([QRectF(0, 0, whole.width(), height), whole.adjusted(0, height, 0, 0)])
    sheet.scrolling(sentence, height)
    sentence.drawing(partial(_paint_words, chart, texts, places, size))
    labels = [f"✓ {label}" if bar in chart.focus else label for bar, label in enumerate(chart.labels)]
    show_bars(bars, replace(chart, labels=labels))
    plot.rows = bars.rows


def _places(texts: list[str], size: int, width: float) -> list[QRectF]:
    """The words run on to further lines."""
    places: list[QRectF] = []
    left, top = 0.0, 4.0
    for text in texts:
        length = min(text_width(text, size, bold=text == MASK) + size / 2, width)
        if left + length > width:
            left, top = 0, top + 1.7 * size
        places.append(QRectF(left, top, length, 1.5 * size))
        left += length + 2
    return places


def _paint_words(chart: MaskedSentence, texts: list[str], places: list[QRectF], size: int, brush: Brush) -> list[Zone]:
    theme, zones = brush.theme, []
    for index, (text, place) in enumerate(zip(texts, places, strict=True)):
        if index == chart.masked:
            brush.box(place, theme.accent, radius=5)
            brush.text(place, text, theme.on_accent, size, bold=True, align=CENTRE)
            zones.append(Zone(place, "The masked token, which the model must predict."))
        elif index in chart.context:
            brush.box(place, theme.accent_wash, radius=5)
            brush.text(place, text, theme.ink, size, align=CENTRE)
            zones.append(Zone(place, f"“{text}” is in the context, which the model reads."))
        else:
            brush.text(place, text, theme.muted, size, align=CENTRE)
    return zones
