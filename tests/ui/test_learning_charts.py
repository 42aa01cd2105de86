"""The graph of a function, an image's layers and a masked sentence: read out, copied and laid out."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

from playground.algorithms import find
from playground.core.charts import Curve
from playground.core.charts.function_graph import FunctionGraph
from playground.core.charts.image_layers import ImageLayer, ImageLayers
from playground.core.charts.masked_sentence import MaskedSentence
from playground.core.charts.pictures import Picture
from playground.engine.frames.layout import ChartChooser, Layout
from playground.engine.scene import example_scene
from playground.ui.charts.board import Board
from playground.ui.plotting.host import Host
from playground.ui.plotting.style import Style
from playground.ui.theme import THEMES

Z = np.linspace(-2, 2, 41)
GRAPH = FunctionGraph("T", [Curve("double", Z, 2 * Z)], np.array([[1.0, -2]]), "z", data_rows=np.array([7]))
MAPS = [Picture(np.eye(4) * number, description=f"Map {number}") for number in (1, 2)]
LAYERS = ImageLayers("Network", [ImageLayer("maps", "4×4", MAPS)], np.array([0.25, 0.75]), ("cat", "dog"), truth=1)
SENTENCE = MaskedSentence("T", ["sat", "ran"], [0.6, 0.3], "P", [1], words=["the", "cat", "ran"], masked=2, context=[1])


@pytest.fixture
def shown(qtbot):
    host = Host(Board())
    qtbot.addWidget(host)
    host.resize(420, 300)
    host.show()

    def show(chart):
        host.item.display([chart], Style(THEMES["light"]))
        host.grab()
        return host.item

    return show


def test_a_graph_reads_out_a_point_or_else_its_function(shown):
    board = shown(GRAPH)
    [plot] = board.plots
    point, elsewhere = (board.zone_at(QPointF(*plot.pixels(*at)[0]) + plot.box.scenePos()) for at in ((1, -2), (-1, 3)))
    assert (point.text, point.rows.tolist()) == ("Point 8: z 1: double 2", [7])
    assert elsewhere.text == "z −1: double −2" and list(plot.rows())[-1] == ("point", 1, -2)


def test_layers_run_from_left_to_right_and_end_in_the_classes(shown):
    board = shown(LAYERS)
    zones = {zone.text: zone.rect for zone in board.zones}
    assert set(zones) == {"Map 1", "Map 2", "cat: 25%", "dog: 75%, the true class"}
    assert zones["Map 1"].bottom() < zones["Map 2"].top() and zones["Map 1"].right() < zones["cat: 25%"].left()
    rows = list(board.plots[0].rows())
    assert ("maps", 2, 3, 3, 2) in rows and rows[-1] == ("softmax", "dog", "", "", 0.75)


def test_of_many_classes_the_true_one_always_has_a_bar(shown):
    many = replace(LAYERS, probabilities=np.arange(30) / 435, classes=list(map(str, range(30))), truth=0)
    zones = [zone for zone in shown(many).zones if ":" in zone.text]
    assert [zone.text.partition(":")[0] for zone in zones] == ["0", *map(str, range(19, 30))]
    assert all(QRectF(0, 0, 420, 301).contains(zone.rect) for zone in zones)


def test_a_sentence_hides_its_masked_word_and_ticks_it_among_the_bars(shown):
    board = shown(SENTENCE)
    context, masked = board.zones
    assert "“cat”" in context.text and "ran" not in masked.text and context.rect.right() < masked.rect.left()
    assert list(board.plots[0].rows())[1:] == [("sat", 0.6), ("✓ ran", 0.3)]


@pytest.mark.parametrize(("alone", "titles"), [(True, ["Network"]), (False, ["Network", "T"])])
def test_a_main_picture_that_stands_alone_gets_no_companion(alone, titles):
    views = {"Network": [replace(LAYERS, alone=alone)], "T": [GRAPH]}
    assert ChartChooser().choose(views, example_scene("cnn", find("cnn").works), "", Layout(), True) == titles
