"""Tables scroll inside their box, and only a file cuts them short."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.charts import Matrix, Table
from playground.core.charts.grids import Scorecard
from playground.ui.charts.board import paint_charts
from playground.ui.charts.table import ROW
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES

ROWS = [(f"row {index}", f"−{index}.5") for index in range(60)]
TABLE = Table("Table", ("name", "value"), ROWS)
SCORECARD = Scorecard("Scores", ("name", "value"), ROWS, meanings=["a figure"] * 60, remark="A remark")


def test_rows_scroll_under_the_header_by_wheel_and_drag(app, small_view, written):
    view, plot = small_view(app, TABLE)

    def rows():
        texts = written(view)
        assert "name" in texts and not any("more" in text for text in texts)
        return [int(text[4:]) for text in texts if text.startswith("row")]

    assert rows()[0] == 0 and len(rows()) <= 12
    app.drag(view, (100, 180), (100, 120), (100, 179 - 5 * ROW))
    assert rows()[0] == 5
    app.scroll(view, (100, 100), -99)
    assert rows() == list(range(50, 60))
    assert list(plot.rows())[-1] == ["row 59", -59.5]


def test_the_row_in_focus_is_in_sight(app, small_view, written):
    view, _ = small_view(app, Table("Table", TABLE.header, ROWS, focus=[40]))
    assert "row 40" in written(view)


def test_a_scorecard_scrolls_under_its_remark(app, small_view, written):
    view, plot = small_view(app, SCORECARD)
    app.scroll(view, (100, 100), -99)
    assert "A remark" in written(view)
    assert plot.zones[-1].text.startswith("row 59") and plot.zones[-1].rect.height() > 15


@pytest.mark.parametrize("chart", [TABLE, SCORECARD])
def test_a_file_counts_the_rows_that_it_leaves_out(qapp, monkeypatch, chart):
    texts, image = [], QImage(340, 170, QImage.Format.Format_RGB32)
    monkeypatch.setattr(Brush, "text", lambda self, rect, text, *_, **__: texts.append(text))
    with QPainter(image) as painter:
        paint_charts(Brush(painter, THEMES["light"]), QRectF(image.rect()), [chart])
    shown = sum(text.startswith("row") for text in texts)
    assert shown > 4 and f"and {60 - shown} more" in texts


@pytest.mark.parametrize("kind", ["table", "scorecard", "matrix"])
def test_text_grows_in_a_large_place_and_the_pointer_still_finds_it(app, small_view, written, kind):
    view, plot = small_view(
        app,
        {
            "table": Table("Table", TABLE.header, ROWS[:5]),
            "scorecard": replace(SCORECARD, rows=ROWS[:3], meanings=SCORECARD.meanings[:3]),
            "matrix": Matrix("Counts", np.array([[3, 1], [2, 4]]), ("cat", "dog"), (0, 1), "true", "predicted"),
        }[kind],
    )
    for size, scale in (((340, 220), 1), ((820, 490), 2), ((340, 220), 1)):
        view.resize(*size)
        assert {"row 2", "dog"} & set(written(view)) and plot.scale() == scale
        last = view.board.zones[-1]
        assert view.rect().contains(last.rect.toRect()) and view.board.zone_at(last.rect.center()) == last
