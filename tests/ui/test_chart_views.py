"""What every chart with numeric axes does: zoom, read out, copy, and answer for its rows."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from playground.core.charts import Bars, Curve, Curves
from playground.core.charts.series import Series
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.ui.charts.board import Board, paint_charts
from playground.ui.paint.brush import Brush
from playground.ui.plotting.host import Host
from playground.ui.plotting.style import Style
from playground.ui.theme import THEMES
from tests.contract import ALGORITHMS, begun, small_scene
from tests.ui.sample_charts import CHARTS, ROWS, X

THEME = THEMES["light"]
LONG = Bars("T", [f"word {number}" for number in range(60)], np.arange(60.0, 0, -1), "count")

# A place in the chart's first panel, what is read out there, its rows, and a row of the copied data.
EXPECTED = {
    "Balance": ((1, 0), "win: +1.5, for dog", None, ("lunch", -0.5)),
    "Bars": ((1, 1), "dog: 3", [7, 15, 9], ("cat", 3)),
    "ClassHistograms": ((0.4, 1.45), "dog: 1 value from", [7], None),
    "Curves": ((0.4, 0.16), "loss 0.16 at 0.4", [20, 11, 7], ("loss", 0.1, 0.01)),
    "Embedding": ((0.4, 0.2), "Point 8: PC1 0.4, PC2 0.2", [7], (21, 0.1, 0.5)),
    "Frequencies": ((1, 0.5), "dog: seen 75%, expected 70%", [7, 15, 9], ("cat", 0.25, 0.3)),
    "HeatGrid": ((1, 1), "k 2, kind dog: 70%", None, ("3", "cat", 0.4)),
    "Histogram": ((0.11, 0.5), "2 values from", [20, 11], None),
    "PairPlots": ((0.7, 0.8), "Point 16: x 0.7, y 0.8", [15], (4, 0.55, -0.1)),
    "Pairwise": ((1, 0), "cat with dog: −1", None, ("dog", -1, 0.5)),
    "Paths": ((0.1, 0.2), "dog: 0.2 at 0.1", None, (10, 0.1, 0.5)),
    "Rates": ((1, 0), "cat, recall: 2 of 3; 25% before", [20, 11, 7], ("cat", "error", 1, 4)),
    "Ribbons": ((5.2, 0.6), "5 to 6: dog", [15, 9], (1, "cat", "dog")),
    "Scatter": ((0.55, -0.1), "Point 4: residual −0.1 at x 0.55", [3], (12, 0.12, -0.4)),
    "Scree": ((2, 0.2), "Component 2: 30%. Up to here: 90%.", None, (1, 0.6, 0.6)),
    "Silhouettes": ((-0.05, 1), "Point 4: silhouette −0.1, in cluster 1", [3], (16, 2, 0.8)),
    "Strips": ((0.1, -0.33), "Point 21: 0.1, cat", [20], (10, "dog", 0.9)),
    "Sweep": ((2, 0.3), "k 3: test 0.4", None, ("3", 0.4, 0.08)),
    "Tradeoff": ((0.61, 0.5), "p ≥ 0.6 calls 2 rows dog: recall 67%", [15, 9], (0.3, 3, 1, 1 / 3, 1, 0.75)),
}


@pytest.fixture
def host(qtbot):
    view = Host(Board())
    qtbot.addWidget(view)
    view.resize(420, 260)
    view.show()
    return view


def shown(host, chart, selected=()):
    host.item.display([chart], Style(THEME, selected=np.array(selected, int)))
    return host.grab().toImage()


def scroll(host, spot, notches, keys=Qt.KeyboardModifier.NoModifier):
    turn, phase = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(spot, host.mapToGlobal(spot), QPoint(), turn, Qt.MouseButton.NoButton, keys, phase, False)
    QApplication.sendEvent(host.viewport(), event)


def spot_of(plot, x, y):
    return QPointF(*plot.pixels(x, y)[0]) + plot.box.scenePos()


@pytest.mark.parametrize("kind", CHARTS)
def test_it_reads_out_the_same_once_zoomed_and_copies_its_data(host, kind):
    place, text, rows, copied = EXPECTED[kind]
    shown(host, CHARTS[kind])
    plot = host.item.plots[0].parts[0]
    width = np.ptp(plot.box.viewRange()[0])
    for _ in range(2):
        zone = host.item.zone_at(spot_of(plot, *place))
        assert zone.text.startswith(text) and (zone.rows is None if rows is None else zone.rows.tolist() == rows)
        scroll(host, spot_of(plot, *place), 2)
        shown(host, CHARTS[kind])
    assert np.ptp(plot.box.viewRange()[0]) < 0.6 * width
    header, *data = map(tuple, host.item.plots[0].rows())
    assert len(header) == len(data[0])
    assert pytest.approx(copied) in data if copied else np.sum(np.array(data)[:, 2:]) == len(X)


@pytest.mark.parametrize("kind", [kind for kind, expected in EXPECTED.items() if expected[2]])
def test_a_selected_row_shows_only_in_a_chart_that_has_it(host, kind):
    plain = shown(host, CHARTS[kind])
    assert shown(host, CHARTS[kind], [ROWS[1]]) != plain
    assert shown(host, CHARTS[kind], [0, 1]) == plain


@pytest.mark.qt_log_ignore("Mouse event .* not accepted")  # pyqtgraph never tells Qt
def test_a_double_click_on_a_dot_resets_the_zoom(host):
    shown(host, CHARTS["Scatter"])
    plot = host.item.plots[0]
    scroll(host, spot_of(plot, 0.4, 0.2), 3)
    assert plot.box.explored
    for act in (QTest.mouseDClick, QTest.mouseRelease):
        act(host.viewport(), Qt.MouseButton.LeftButton, pos=spot_of(plot, 0.4, 0.2).toPoint())
    assert not plot.box.explored


def test_the_readout_has_the_digits_that_the_axis_tells_apart(host):
    shown(host, Curves("T", [Curve("loss", np.arange(3), np.array([0.69314, 0.69308, 0.69302]))], "step", log_y=True))
    assert host.item.zone_at(spot_of(host.item.plots[0], 1, 0.69308)).text == "loss 0.69308 at 1."


def test_beside_its_bars_a_silhouette_stands_for_the_cluster(host):
    shown(host, CHARTS["Silhouettes"])
    zone = host.item.zone_at(spot_of(host.item.plots[0], 0.9, 1))
    assert zone.text.startswith("Cluster 1: 3 points") and zone.rows.tolist() == [20, 11, 3]


def test_a_long_list_scrolls_to_its_end_and_stays_there_while_its_values_grow(host):
    shown(host, LONG)
    plot, middle = host.item.plots[0], QPointF(host.rect().center())
    across, up = plot.box.viewRange()
    scroll(host, middle, -100)
    np.testing.assert_allclose(plot.box.viewRange(), [across, np.add(up, 59.5 - up[1])])
    shown(host, replace(LONG, values=2 * LONG.values))
    assert host.item.zone_at(spot_of(plot, 1, 59)).text == "word 59: 2" and plot.box.viewRange()[0][1] > 120
    assert plot.across.label == "count"
    scroll(host, middle, 5, Qt.KeyboardModifier.ControlModifier)
    assert np.ptp(plot.box.viewRange()[0]) < 80 and np.ptp(plot.box.viewRange()[1]) == pytest.approx(np.ptp(up))
    shown(host, replace(LONG, labels=LONG.labels[:3], values=LONG.values[:3]))
    assert plot.box.viewRange()[1] == [-0.5, 2.5]


def test_a_long_list_starts_with_its_focus_in_sight(host):
    shown(host, replace(LONG, focus=[40]))
    low, high = host.item.plots[0].box.viewRange()[1]
    assert low < 39.5 < 40.5 <= high


def test_in_a_file_a_long_list_counts_the_rest(qapp):
    image = QImage(340, 220, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        (plot,) = paint_charts(Brush(painter, THEME), QRectF(image.rect()), [LONG]).plots
    assert plot.across.label == f"count · and {60 - len(plot.up.names)} more" and not plot.up.scrolls


def test_a_sweep_of_errors_is_logarithmic_unless_one_is_zero(host):
    shown(host, CHARTS["Sweep"])
    assert host.item.plots[0].up.log
    shown(host, replace(CHARTS["Sweep"], series=[Series("train", X - X[0])]))
    assert not host.item.plots[0].up.log


@pytest.mark.parametrize("name", ALGORITHMS)
def test_an_entrys_charts_paint_in_the_least_room(qapp, name):
    run = begun(small_scene(name, {}))
    charts = Framer(run).frame(len(run) - 1, Viewport(width=120, height=90), draft=True).charts
    for chart, size in product(charts, [(200, 70), (90, 130), (40, 30)]):
        image = QImage(*size, QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            paint_charts(Brush(painter, THEMES["light"]), QRectF(image.rect()), [chart])
        assert size[0] < 200 or len(set(image.bits())) > 1, chart.title
