"""Runs the real `playground` command until its window is painted, with its first frame and its list of algorithms.

Then it leaves at once; with --quit it quits as a user does, and with --stay it says so and runs on.
"""

import os
import sys

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from playground.cli import main

usual_exec = QApplication.exec


def when_painted(application):
    (window,) = (each for each in application.topLevelWidgets() if hasattr(each, "workspace"))
    window.showNormal()
    window.resize(1600, 900)
    application.processEvents()
    while not (window.workspace.player.up_to_date and window.algorithms.list.items):
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    window.grab()
    assert window.workspace.player.frame.caption
    if len(sys.argv) == 1:
        os._exit(0)  # as the peer does: Qt's teardown is not part of the figure
    print("painted", flush=True)
    if "--quit" in sys.argv:
        QTimer.singleShot(0, window.commands["quit"].trigger)
    return usual_exec()


QApplication.exec = when_painted
sys.exit(main([]))
