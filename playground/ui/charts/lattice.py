"""Itemsets in rows by size, each joined to its supersets."""

from collections.abc import Mapping
from functools import partial
from itertools import combinations, groupby

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from playground.core.charts.lattice import Lattice, Status, Subset
from playground.ui.paint.arrows import paint_arrow
from playground.ui.paint.brush import CENTRE, Brush, centred_lines, colour, kept_inside, tag_rect, text_width
from playground.ui.plotting.axis import Axis
from playground.ui.plotting.header import Key
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.zones import Zone
from playground.ui.theme import Theme, mixed
from playground.wording import count

Places = Mapping[Subset, tuple[float, float]]
HEIGHT, LINE = 32, 14  # of a node with two lines of text, and of one line, in pixels
WIDEST = 200
NARROW = 500  # a plot less wide than this has no room for the rows' names, or for two letters an item
STATUSES: dict[Status, str] = {"frequent": "frequent", "infrequent": "infrequent", "pruned": "pruned superset"}


def show_lattice(plot: Plot, chart: Lattice) -> None:
    """A row runs from 0 to 1, at the height of its itemsets' size."""
    theme, fixed, places = plot.look.theme, len(chart.common), _places(chart)
    keys = [Key(label, _fill(theme, status), "patch") for status, label in STATUSES.items()]
    if any(node.outlined for node in chart.nodes.values()):
        keys.append(Key("this step", theme.accent))
    sizes = {float(size): count(size + fixed, "item") for size in range(len(chart.items) + 1)}
    up = Axis(-0.45, len(chart.items) + 0.45, names=sizes, ticks=plot.width() >= NARROW, downwards=True)
    plot.axes(Axis(ticks=False), up, [*keys, Key(chart.heading, look="note")])

    plot.drawing(partial(_paint, plot, chart, places))
    plot.rows = lambda: [
        ("itemset", "status", "baskets"),
        *(
            (_name(chart, subset), node.status, "" if node.count is None else node.count)
            for subset, node in chart.nodes.items()
        ),
    ]


def _places(chart: Lattice) -> Places:
    places: dict[Subset, tuple[float, float]] = {}
    for size, subsets in groupby(sorted(chart.nodes, key=len), key=len):
        row = list(subsets)
        places |= {subset: ((index + 0.5) / len(row), float(size)) for index, subset in enumerate(row)}
    return places


def _fill(theme: Theme, status: Status) -> QColor:
    ink, share = {
        "frequent": (theme.group(2), 0.4),
        "infrequent": (theme.alert, 0.3),
        "pruned": (theme.neutral, 0.3),
    }.get(status, (theme.card, 0))
    return mixed(theme.card, ink, share)


def _name(chart: Lattice, subset: Subset) -> str:
    return "{" + ", ".join([*chart.common, *(chart.items[place] for place in subset)]) + "}"


def _labels(chart: Lattice, narrow: bool) -> dict[Subset, str]:
    """Items go by their initials, or their first two letters, if those tell them apart. If not, by A, B, C…"""
    shortened = ([item[:length].capitalize() for item in chart.items] for length in range(1, 3 - narrow))
    own = next((letters for letters in shortened if len(set(letters)) == len(letters)), None)
    letters = own or [chr(ord("A") + place) for place in range(len(chart.items))]
    labels = {subset: "".join(letters[place] for place in subset) for subset in chart.nodes}
    for place, item in enumerate(chart.items):
        labels[place,] = item if own and narrow else f"{letters[place]} · {item}"
    return labels | {(): ", ".join(chart.common) or "∅"}


def _paint(plot: Plot, chart: Lattice, places: Places, brush: Brush) -> list[Zone]:
    theme, whole = brush.theme, plot.rect_of(0, 1, 0, 1)
    height, rects = min(HEIGHT, 0.62 * whole.height()), {}
    labels = _labels(chart, plot.width() < NARROW)
    for subset, place in places.items():
        room = whole.width() / sum(len(other) == len(subset) for other in places) - 4
        width = min(max(text_width(labels[subset], bold=True) + 16, 46), room, WIDEST)
        x, y = plot.pixels(*place)[0].tolist()
        rects[subset] = QRectF(x - width / 2, y - height / 2, width, height)

    _paint_edges(brush, chart, rects)
    zones = []
    for subset, node in chart.nodes.items():
        rect, faded = rects[subset], node.status == "pruned"
        rows = None if node.holders is None else chart.rows_at(node.holders)
        edge = theme.accent if node.outlined else None if faded else theme.muted
        brush.box(rect, _fill(theme, node.status), edge, radius=8, width=2.6 if node.outlined else 1)
        lines = [labels[subset]] + [f"{node.count or 0:,}"] * (node.count is not None and height >= 2 * LINE - 2)
        for index, (line, text) in enumerate(centred_lines(rect, lines, LINE)):
            bold = not (index or faded) and text_width(text, bold=True) <= rect.width()
            brush.text(line, text, theme.muted if faded else theme.ink, bold=bold, align=CENTRE)
        held = "" if node.count is None else f", in {count(node.count, 'basket')}"
        zones.append(Zone(rect, f"{_name(chart, subset)}: {node.status}{held}", rows=rows))
    if chart.arrow:
        start, end, text = chart.arrow
        _paint_arrow(brush, rects[start], rects[end], text, plot.box.rect())
    return zones


def _paint_edges(brush: Brush, chart: Lattice, rects: Mapping[Subset, QRectF]) -> None:
    for subset, rect in rects.items():
        pruned = chart.nodes[subset].status == "pruned"
        ink = colour(brush.theme.neutral, 0.35) if pruned else colour(brush.theme.ink, 0.45)
        for parent in combinations(subset, len(subset) - 1) if subset else ():
            brush.line((rects[parent].center().x(), rects[parent].bottom()), (rect.center().x(), rect.top()), ink)


def _paint_arrow(brush: Brush, start: QRectF, end: QRectF, text: str, bounds: QRectF) -> None:
    """From the foot of one node to the head of another. Its text is in the bottom left corner, which is empty."""
    ink = brush.theme.accent
    paint_arrow(brush, (start.center().x(), start.bottom()), (end.center().x(), end.top()), ink, 2.6, 13)
    tag = tag_rect(0, bounds.bottom(), text, bold=True, most=0.42 * bounds.width())
    if bounds.width() >= 0.8 * NARROW:
        brush.tag(kept_inside(tag, bounds), text, ink, bold=True)
