"""A chart with others above it."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.charts import Bars
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES

LEFT, RIGHT, MAIN = (Bars(name, [name], [1], "count") for name in ("left", "right", "main"))


def test_each_panel_has_its_own_place_and_read_out_and_the_data_is_the_charts(qapp):
    image, chart = QImage(600, 400, QImage.Format.Format_RGB32), replace(MAIN, above=[LEFT, RIGHT], above_share=0.25)
    with QPainter(image) as painter:
        board = paint_charts(Brush(painter, THEMES["light"]), QRectF(image.rect()), [chart])
    texts = [board.zone_at(QPointF(x, y)).text for x, y in ((150, 20), (450, 20), (300, 120))]
    assert texts == ["left: 1", "right: 1", "main: 1"] and ("main", 1) in board.plots[0].rows()
