import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from playground.scenes.bookmarks import Bookmark
from playground.ui.app import application
from playground.ui.paint.brush import Brush, text_width
from playground.ui.panels.chart_view import ChartView
from playground.ui.worker.client import WorkerClient
from tests.stock import stock_scene
from tests.ui.driver import Driver


class KeptWorker(WorkerClient):
    """Outlives its window, because a new worker's imports take longer than most tests."""

    def close(self):
        self.callers = []
        self.setParent(None)


@pytest.fixture(scope="session")
def kept_worker(qapp):
    worker = KeptWorker()
    yield worker
    WorkerClient.close(worker)


@pytest.fixture
def launch(qtbot, kept_worker):
    """Opens windows, with the kept worker if it is free. Afterwards no other process and no window may be left."""
    application()
    before, drivers = set(psutil.Process().children()), []

    def opened(*arguments, **options):
        drivers.append(
            Driver(
                qtbot,
                *arguments,
                worker=None if any(each.window.isVisible() for each in drivers) else kept_worker,
                **options,
            )
        )
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.window.close()
        driver.window.close()  # the first may have been refused, to keep unsaved work
        driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    if any(driver.window.plugins.sources for driver in drivers) or not kept_worker.idle:
        kept_worker.restart()
        kept_worker.process.waitForFinished()
    left = set(psutil.Process().children()) - before
    assert {process.pid for process in left} <= {kept_worker.process.processId()}
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def app(launch):
    """On the two moons, with the support vector machine."""
    return launch(Bookmark(stock_scene()))


@pytest.fixture
def written(monkeypatch):
    """The texts that a widget paints in full."""
    texts, paint = [], Brush.text

    def record(brush, rect, text, ink="", size=12, bold=False, **options):
        if text_width(text, size, bold) <= rect.width() + 1:
            texts.append(text)
        paint(brush, rect, text, ink, size, bold, **options)

    def of(widget):
        texts.clear()
        widget.grab()
        return list(texts)

    monkeypatch.setattr(Brush, "text", record)
    return of


@pytest.fixture
def small_view():
    """Shows a chart in a view of its own, laid over the app's window and linked to its canvas."""

    def of(app, chart):
        view = ChartView(app.workspace)
        view.setParent(app.window.charts)
        view.resize(340, 220)
        view.display([chart])
        view.show()
        view.grab()
        return view, view.board.plots[0]

    return of
