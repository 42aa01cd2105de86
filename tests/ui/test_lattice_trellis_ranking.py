"""The itemset lattice, the Viterbi trellis and the ranked list read out, copy and answer for their rows."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF

from playground.algorithms import find
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from playground.ui.charts.board import Board
from playground.ui.plotting.host import Host
from playground.ui.plotting.style import Style
from playground.ui.theme import THEMES


@pytest.fixture
def show(qtbot):
    host = Host(Board())
    qtbot.addWidget(host)
    host.resize(640, 400)
    host.show()

    def shown(chart, selected=()):
        host.item.display([chart], Style(THEMES["light"], selected=np.array(selected, int)))
        return host.grab().toImage(), host.item.plots[0]

    return shown


def main_picture(name, step):
    return replace(Run(example_scene(name, find(name).works)).advance()[step].story.charts[0], above=())


@pytest.mark.parametrize(
    ("name", "step", "place", "text", "rows", "copied"),
    [
        ("apriori", -1, (0.9, 1), "{eggs}: infrequent, in 2 baskets", [3, 8], ("{apples, eggs}", "pruned", "")),
        ("apriori", -1, (0.5, 5), "{apples, bread, cheese, dates, eggs}: pruned", [], ("{bread}", "frequent", 7)),
        ("structured-svm", -1, (2, 1), "Position 2, walking: score w·x 0.", [1], ("position", "resting", "walking")),
        ("rank-svm", 0, (0.5, 1), "Rank 2: poor, score w·x 0", [1], (1, 1, "fair", 0)),
    ],
)
def test_it_reads_out_and_copies(show, name, step, place, text, rows, copied):
    _, plot = show(main_picture(name, step))
    zone = plot.zone_at(QPointF(*plot.pixels(*place)[0]))
    assert zone.text.startswith(text) and zone.rows.tolist() == rows
    assert copied in map(tuple, plot.rows())


@pytest.mark.parametrize("name", ["structured-svm", "rank-svm"])
def test_a_selected_row_is_marked(show, name):
    chart = main_picture(name, -1)
    assert show(chart, [3])[0] != show(chart)[0] == show(chart, [99])[0]


def test_a_pruned_itemset_looks_unlike_one_that_waits(show):
    chart = main_picture("apriori", -1)
    waiting = {**chart.nodes, (0, 4): replace(chart.nodes[0, 4], status="not counted")}
    assert show(chart)[0] != show(replace(chart, nodes=waiting))[0]


def test_only_viterbis_steps_need_a_key(show):
    assert show(main_picture("structured-svm", 3))[1].keys == []
    assert show(main_picture("structured-svm", -2))[1].keys[0].label == "back-pointer"


def test_the_path_scores_read_out_the_margin_and_the_shortfall(show):
    run = Run(example_scene("structured-svm", find("structured-svm").works)).advance()
    _, plot = show(run[3].story.charts[0].above[0])
    true, rival = (plot.zone_at(QPointF(*plot.pixels(1, lane)[0])).text for lane in (0, 1))
    assert true == "true path: score 5.5, needs 3.209 more"
    assert rival == "rival path: score 4.709, margin for 4 mistakes"
    assert ("rival path", pytest.approx(4.709, abs=5e-4)) in plot.rows()
