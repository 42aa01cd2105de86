"""Ticks say what is at their place, and never touch."""

from itertools import pairwise

import numpy as np
import pytest

from playground.ui.plotting.axis import Axis
from playground.ui.plotting.host import Host
from playground.ui.plotting.plot import Plot
from playground.ui.plotting.style import Style
from playground.ui.theme import THEMES

AXES = {
    "shares": Axis(0, 1, percent=True),
    "counts": Axis(0, 7, whole=True),
    "years": Axis(1987, 2024, whole=True),
    "timestamps": Axis(1.7e9, 1.7e9 + 86_400),
    "tiny": Axis(-3e-12, 2e-12),
    "underflowing": Axis(0, 5e-324),
    "diverging": Axis(0, 1e30),
    "a falling loss": Axis(0.002, 0.0127, log=True),
    "a steady loss": Axis(0.6925, 0.6931, log=True),
    "a diverging loss": Axis(0.3, 1e30, log=True),
    "a vanishing loss": Axis(1e-31, 4, log=True),
}


@pytest.fixture
def host(qtbot):
    view = Host(Plot())
    qtbot.addWidget(view)
    view.show()
    return view


def written(host, axis, size):
    """For the bottom and the left axis, each text with its rectangle in the box's pixels."""
    plot = host.item
    host.resize(*size)
    with plot.showing(Style(THEMES["light"])):
        plot.axes(axis, axis)
    host.grab()
    return [
        [(ticks.mapRectToItem(plot.box, rect), text) for rect, _, text in ticks.specs[2]]
        for ticks in (plot.bottom, plot.left)
    ]


def apart(texts):
    return not any(first.intersects(second) for (first, _), (second, _) in pairwise(texts))


@pytest.mark.parametrize("name", AXES)
def test_numbers_at_any_zoom(host, name):
    whole, rng = AXES[name], np.random.default_rng(0)
    low, high = whole.span
    for zoom in (1, 3, 20, 400, 1e4):
        start = low + rng.random() * (high - low) * (1 - 1 / zoom)
        axis = Axis(**{**vars(whole), "low": whole.value(start), "high": whole.value(start + (high - low) / zoom)})
        for size in ((340, 130), (900, 500)):
            for side, texts in enumerate(written(host, axis, size)):
                assert apart(texts) and (len(texts) >= (2 if zoom == 1 else 1) or (axis.whole and zoom > 3)), texts
                for rect, text in texts:
                    value = float(text.replace("−", "-").rstrip("%")) / (100 if axis.percent else 1)
                    assert host.item.pixels(value, value)[0, side] == pytest.approx(
                        rect.center().toTuple()[side], abs=1.5
                    )


def test_words_are_shortened_and_numbers_thinned_at_a_regular_stride(host):
    words = ["bill length", "flipper length", "body mass", "island of origin"]
    across, up = written(host, Axis(-0.5, 3.5, names=dict(enumerate(words))), (340, 130))
    assert [text[:3] for _, text in across] == [word[:3] for word in words] and apart(across)
    assert [text for _, text in up] == words
    for texts in written(host, Axis(-0.5, 99.5, names={place: str(place) for place in range(100)}), (340, 130)):
        assert apart(texts) and len(set(np.diff([int(text) for _, text in texts]))) == 1


def test_ticks_are_kept_until_the_axis_or_its_box_changes(host):
    axis, left = Axis(0, 10, grid=True), host.item.left
    written(host, axis, (400, 300))
    kept = left.specs
    left.display(Axis(0, 99, grid=True), host.item.look)  # as the canvas does, to measure
    written(host, axis, (400, 300))
    assert left.specs is kept

    written(host, axis, (700, 300))
    _, start, end = left.specs[1][0]
    assert abs(end.x() - start.x()) == pytest.approx(host.item.box.width(), abs=1)


def test_long_dashed_lines_look_as_pyqtgraph_draws_them(host, monkeypatch):
    x = np.append(np.linspace(0, 10, 300), np.nan)
    host.resize(400, 300)
    with host.item.showing(Style(THEMES["light"])):
        host.item.axes(Axis(0, 10), Axis(-2, 6))
        host.item.curve(np.tile(x, 2), np.append(np.sin(x), np.sin(x) + 4), "red", dashed=True)
    one_by_one = host.grab().toImage()
    monkeypatch.setattr("playground.ui.plotting.items.LONG_PIECE", np.inf)
    assert host.grab().toImage() == one_by_one
