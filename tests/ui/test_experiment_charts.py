"""The experiments' own charts: what they read out, and the data that they copy."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.charts.miniature import Miniature
from playground.core.charts.scatters import PairPlot, PairPlots
from playground.core.charts.selection import FeatureRanking, Pipeline, Pipelines, SubsetGrid
from playground.core.charts.series import Series, Sweep
from playground.core.charts.splits import Block, Round, SplitBars
from playground.core.step import TESTED, TRAINED, VALIDATED
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES

pytestmark = pytest.mark.usefixtures("qapp")

ROWS, GROUPS, XY = np.array([7, 3, 9, 4]), np.array([0, 1, 0, 1]), np.array([[0.0, 0], [1, 2], [2, 1], [3, 3]])
BLOCKS = [Block("fold 1", VALIDATED, 2), Block("fold 2", TRAINED, 2)]
ROUNDS = [Round("model 1", np.array([VALIDATED, TRAINED]), 0.5, 2), Round("model 2", np.array([TRAINED, VALIDATED]))]
FOLDS = SplitBars("T", BLOCKS, GROUPS, ROUNDS, [2, 2], "accuracy", True, 0, ("mean", 0.5), data_rows=ROWS)


def painted(chart, width=600):
    image = QImage(width, 400, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        return paint_charts(Brush(painter, THEMES["light"]), QRectF(image.rect()), [chart])


def read(board, x, y):
    plot = board.plots[0].parts[0]
    return board.zone_at(QPointF(*plot.pixels(x, y)[0]) + plot.box.scenePos())


def test_a_block_stands_for_its_points_and_a_scored_round_leads_to_its_step():
    board = painted(FOLDS)
    assert [(zone.text, zone.step) for zone in board.zones] == [
        ("fold 1: 2 points", None),
        ("fold 2: 2 points", None),
        ("model 1: accuracy 50%", 2),
        ("model 2", None),
    ]
    assert board.zones[1].rows.tolist() == [9, 4]
    assert list(board.plots[0].rows()) == [("split", "accuracy"), ("model 1", 0.5)]


def test_a_block_is_as_wide_as_its_share():
    blocks = [Block("training set", TRAINED, 3), Block("validation set", VALIDATED, 1)]
    training, validation = painted(replace(FOLDS, blocks=blocks, rounds=())).zones
    assert training.rect.width() / validation.rect.width() == pytest.approx(3, rel=0.03)


def test_a_miniature_reads_out_its_points():
    zone = read(painted(Miniature("T", "k = 1", XY, XY, groups=GROUPS, data_rows=ROWS)), 1, 2)
    assert (zone.text, zone.rows.tolist()) == ("Point 4: 1, 2", [3])


def test_a_ranking_reads_out_a_score_or_that_it_is_unknown():
    board = painted(FeatureRanking("T", ["age", "size"], np.ones((2, 2, 4), int), "AB", np.array([3, np.nan]), "F"))
    assert [read(board, 0.5, lane).text for lane in (0, 1)] == ["age: F 3", "size: F ?"]
    assert ("age", "3") in board.plots[0].rows()


def test_a_subset_grid_reads_out_each_cell():
    included, scores = np.array([[True, True], [False, False]]), np.array([[0.8, np.nan], [0.6, 0.7]])
    board = painted(SubsetGrid("T", ["age", "size"], ["1", "2"], included, scores, "if added", True))
    assert read(board, 1, 0).text == "age, round 2: in the subset"
    assert read(board, 1, 1).text == "size, round 2: not in the subset; if added 70%"
    assert ("size", "1", 0, 0.6) in board.plots[0].rows()


@pytest.mark.parametrize(("width", "parts"), [(600, 2), (300, 1)])
def test_a_pipeline_has_its_stages_in_order_and_its_plot_where_there_is_room(width, parts):
    leaky = Pipeline("Leaky", ["select", "split"], ["on all rows", "into folds"], "85%", "", faulty=0)
    board = painted(Pipelines("T", [leaky], PairPlots("", [PairPlot(XY, "", "fold 1", GROUPS)])), width)
    first, second = board.zones
    assert (first.text, second.text) == ("select on all rows", "split into folds")
    assert first.rect.right() < second.rect.left() and len(board.plots[0].parts) == parts
    assert ("Leaky", "select → split", "85%") in board.plots[0].rows()


def test_a_sweeps_axis_holds_still_as_scores_arrive():
    def top(*scores):
        chart = Sweep(
            "T", "123", [Series("validation", np.array(scores))], "d", "RMSE", baseline=("mean", 1.0), log_y=False
        )
        return painted(chart).plots[0].up.high

    assert top() == top(0.9) == top(0.9, 0.3, 40) > 1


def test_splits_of_single_points_have_a_key_that_stands_for_each_set():
    blocks = [Block("training set", TRAINED, 3), Block("test set", TESTED, 1)]
    rounds = [Round("split 1", np.array([TRAINED, TESTED, TRAINED, TRAINED]), 1.0, 1)]
    board = painted(replace(FOLDS, blocks=blocks, rounds=rounds, cells=[1] * 4, keyed=True))
    assert [(zone.text, zone.rows.tolist()) for zone in board.zones[:2]] == [
        ("training set: 3 points", [7, 3, 9]),
        ("test set: 1 point", [4]),
    ]


@pytest.mark.parametrize(("width", "level"), [(900, True), (500, False)])
def test_a_chart_stands_beside_another_only_in_a_wide_place(width, level):
    own, other = painted(replace(FOLDS, above=[FOLDS], beside=True), width).plots[0].parts
    assert (own.y() == other.y()) == level and not own.geometry().intersects(other.geometry())
