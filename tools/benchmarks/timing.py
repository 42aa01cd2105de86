"""A real window and worker, offscreen at 1600×900, and a clock to time them by."""

import os
import statistics
import tempfile
import time
from contextlib import contextmanager

HOME = tempfile.TemporaryDirectory()
os.environ.update(QT_QPA_PLATFORM="offscreen", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PLAYGROUND_HOME=HOME.name)

from PySide6.QtCore import QEventLoop, Qt, QTimer  # noqa: E402

from playground.ui.app import application, keep_for_good  # noqa: E402
from playground.ui.window import Window  # noqa: E402

RUNS = 5
APP = application()


def wait_until(condition):
    while not condition():
        APP.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def painted(window):
    """Ends with one paint of the whole window, as the peers do."""
    APP.sendPostedEvents(window.workspace.worker)
    wait_until(lambda: window.workspace.player.up_to_date)
    window.workspace.motion.skip()
    window.canvas.redraw()
    window.grab()
    assert window.workspace.player.frame.problem is None, window.workspace.player.frame.problem


def at_rest(window):
    APP.processEvents()
    wait_until(lambda: window.workspace.worker.idle)
    APP.processEvents()


def opened(scene):
    window = Window(scene)
    window.resize(1600, 900)
    window.arrange()  # as if it had opened on a screen of this size
    window.show()
    painted(window)
    keep_for_good()
    return window


def median_ms(work, prepare=lambda run: None, clock=time.perf_counter):
    times = []
    for run in range(RUNS + 1):
        given = prepare(run)
        began = clock()
        work(given)
        times.append(clock() - began)
    return round(1000 * statistics.median(times[1:]), 1)


@contextmanager
def stalls():
    """Yields a list that gets the milliseconds between turns of the event loop."""
    gaps, last = [], time.perf_counter()

    def note():
        nonlocal last
        gaps.append(1000 * (time.perf_counter() - last))
        last = time.perf_counter()

    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(note)
    timer.start()
    yield gaps
    timer.stop()
    note()
