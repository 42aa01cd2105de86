"""A chart's table paints only the rows that are in sight."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from playground.core.charts import Table
from playground.ui.views.tables import ROW


def test_rows_that_are_scrolled_into_sight_are_painted(app):
    view = app.window.charts.view
    app.choose("stacking")
    while not any(isinstance(chart, Table) and len(chart.rows) > 30 for chart in view.charts):
        assert not app.player.at_end
        app.press("Right")
    port = view.parentWidget()
    bar, corner = port.parentWidget().verticalScrollBar(), port.mapTo(app.window, QPoint())
    for key in [Qt.Key.Key_Down] * 12 + [Qt.Key.Key_Up] * 2:
        before = bar.value()
        QTest.keyClick(bar, key)
        app.settle()
        assert bar.value() != before
        screen = app.window.screen().grabWindow(app.window.winId()).toImage()
        for top in range(-bar.value() % ROW, port.height() - ROW, ROW):
            inks = {screen.pixel(corner + QPoint(x, top + ROW // 2)) for x in range(port.width())}
            assert len(inks) > 5
