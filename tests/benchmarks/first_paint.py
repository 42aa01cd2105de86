"""Runs the real `playground` command, and leaves once the window is painted with its first frame and its list."""

import os
import sys

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from playground.cli import main


def leave_when_painted(application):
    (window,) = (each for each in application.topLevelWidgets() if hasattr(each, "workspace"))
    window.showNormal()
    window.resize(1600, 900)
    application.processEvents()
    while not (window.workspace.player.up_to_date and window.algorithms.list.items):
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    window.grab()
    assert window.workspace.player.frame.caption
    os._exit(0)  # as the peer does: Qt's teardown is not part of the figure


QApplication.exec = leave_when_painted
main(sys.argv[1:])
