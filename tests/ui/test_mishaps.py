"""Whatever goes wrong, the points stay."""

import signal
import subprocess
import sys

import psutil
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices

from playground.scenes import files
from playground.scenes.bookmarks import Bookmark
from playground.ui.canvas.hover import describe_point
from playground.ui.errors import log_path, reporting_errors
from tests.stock import stock_scene

SAVE_FOR_EVER = """
import os, sys, time
from pathlib import Path
import numpy as np
from playground.data import edits
from playground.scenes import files
from playground.ui.app import application
from playground.ui.startup import open_window
path = Path(sys.argv[1])
app, window = application(), open_window(files.load(path))
window.document.edit("Draw", lambda data: edits.add_points(data, np.ones((7, 2)), 0))
while not (window.file_actions.autosave.path.exists() and window.workspace.worker.idle):
    app.processEvents()
    time.sleep(0.02)
os.fsync = lambda _: (print("saving", flush=True), time.sleep(600))
window.file_actions.save_to(path)
app.exec()
"""


def test_a_kill_in_mid_save_loses_nothing_and_leaves_no_process(launch, tmp_path):
    files.save(path := tmp_path / "class.playground", Bookmark(stock_scene()))
    before = path.read_bytes()
    with subprocess.Popen([sys.executable, "-c", SAVE_FOR_EVER, path], stdout=subprocess.PIPE) as program:
        try:
            assert program.stdout.readline().strip() == b"saving"
            (worker,) = psutil.Process(program.pid).children()
        finally:
            program.kill()
    assert path.read_bytes() == before
    app = launch()
    assert len(app.data) == len(stock_scene().data) + 7
    app.until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot ask a process to end")
def test_the_command_quits_cleanly_when_asked_to_end():
    with subprocess.Popen(
        [sys.executable, "-m", "tools.benchmarks.first_paint", "--stay"], stdout=subprocess.PIPE
    ) as program:
        assert program.stdout.readline().strip() == b"painted"
        (worker,) = psutil.Process(program.pid).children()
        program.send_signal(signal.SIGTERM)
        assert program.wait(60) == 0
    assert not worker.is_running()


def test_an_unexpected_error_is_one_calm_line_and_a_log_that_help_opens(app, monkeypatch):
    said, opened, before = [], [], app.data
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()) or True)
    with reporting_errors(said.append):
        QTimer.singleShot(0, lambda: [][1])
        app.until(lambda: said)
    assert "your points are safe" in said[0] and "IndexError" not in said[0]
    assert app.window.isVisible() and app.data is before
    app.menu("log")
    assert opened == [log_path().as_posix()] and "IndexError" in log_path().read_text()
    app.click(app.canvas, (70, 90))
    assert len(app.data) == len(before) + 1


@pytest.mark.parametrize("part", ["paint.points.paint_glyphs", "plotting.axis.Ticks.drawPicture"])
def test_an_error_in_painting_is_reported_and_goes_no_further(app, monkeypatch, part):
    said = []
    with reporting_errors(said.append), monkeypatch.context() as broken:
        broken.setattr(f"playground.ui.{part}", lambda *_: [][1])
        app.canvas.redraw()
        app.window.grab()
    assert "your points are safe" in said[0] and "IndexError" in log_path().read_text()


def test_hovering_before_another_kind_of_algorithm_has_answered_claims_no_class(app):
    app.document.choose_algorithm("dbscan")
    app.player.timeline.last()
    app.settle()
    assert "→" in describe_point(app.player.scene, app.player.frame, 0)[-1]
    app.document.choose_algorithm("knn")
    assert "→" not in describe_point(app.player.scene, app.player.frame, 0)[-1]
