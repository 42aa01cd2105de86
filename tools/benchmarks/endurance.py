"""What takes too long for the tests. Each part fails if the program does not hold.

python -m tools.benchmarks.endurance soak [MINUTES]      plays through every entry, again and again
python -m tools.benchmarks.endurance launches [COUNT]    starts the command and quits it
"""

from tools.benchmarks.timing import APP, opened  # isort: skip

import logging
import subprocess
import sys
import time
from logging.handlers import BufferingHandler

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QTimer

from playground.algorithms import registry
from playground.engine.scene import example_scene, opening_scene
from playground.scenes.bookmarks import Bookmark

SECONDS_EACH = 2
FLAT = 1.05


def play(window, bookmark):
    window.workspace.open("Open", bookmark)
    player, loop = window.workspace.player, QEventLoop()
    again = QTimer(interval=50)
    again.timeout.connect(lambda: player.playback.playing or player.playback.play())
    again.start()
    QTimer.singleShot(1000 * SECONDS_EACH, loop.quit)
    loop.exec()
    again.stop()
    APP.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def own_megabytes(process):
    """Without the pages of libraries, which the system drops and reloads as it likes."""
    memory = process.memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / 1e6


def soak(minutes=30):
    """The first two laps are the warm-up. Memory is read after each entry, and a lap's figure is the highest."""
    errors = BufferingHandler(1000)
    logging.getLogger("playground").addHandler(errors)
    sys.excepthook = lambda *error: logging.getLogger("playground").error("Uncaught", exc_info=error)
    window, peaks = opened(opening_scene()), []
    window.workspace.player.playback.set_speed(15.0)
    processes = psutil.Process(), psutil.Process(window.workspace.worker.process.processId())
    bookmarks = [Bookmark(example_scene(name, each.works)) for name, each in registry().items()]
    began = time.monotonic()
    while time.monotonic() - began < 60 * minutes:
        sizes = []
        for bookmark in bookmarks:
            play(window, bookmark)
            sizes.append([own_megabytes(process) for process in processes])
        own, worker = map(max, zip(*sizes, strict=True))
        peaks.append(own + worker)
        print(f"{(time.monotonic() - began) / 60:5.1f} min: window {own:.0f} MB, worker {worker:.0f} MB", flush=True)
    window.close()
    sys.excepthook = sys.__excepthook__  # or the verdict below would only be logged
    print(f"Memory grew by {max(peaks) / max(peaks[:2]) - 1:.1%} after the warm-up.")
    assert not errors.buffer, errors.format(errors.buffer[0])
    assert max(peaks) <= FLAT * max(peaks[:2]), "Memory grows."


def launches(count=100):
    for number in range(count):
        command = [sys.executable, "-m", "tools.benchmarks.first_paint", "--quit"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as program:
            _, errors = program.communicate(timeout=60)  # which also waits for the worker, as it shares the pipe
        complaints = [line for line in errors.splitlines() if "This plugin does not support" not in line]
        assert (program.returncode, complaints) == (0, []), (number, program.returncode, complaints)
    print(f"{count} launches ended with status 0, nothing on standard error and no process left.")


if __name__ == "__main__":
    {"soak": soak, "launches": launches}[sys.argv[1]](*map(int, sys.argv[2:]))
