"""Starts the application."""

import signal
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QGuiApplication, QIcon
from PySide6.QtWidgets import QApplication

from playground.bundled import ASSETS
from playground.data.dataset import Dataset
from playground.data.readers import ReadOptions
from playground.engine.scene import first_scene, opening_scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.errors import reporting_errors, without_abort
from playground.ui.window import Window

# Elsewhere there is always a display, and only the native platform finds the system's fonts.
HEADLESS = ["-platform", "offscreen"] if sys.platform == "linux" else []

Start = Path | Dataset | Bookmark | None


def application() -> QApplication:
    with without_abort():
        app = QApplication.instance() or QApplication(["ml-playground"])
    assert isinstance(app, QApplication)
    app.setOrganizationName("ml-playground")
    app.setApplicationName("ml-playground")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    return app


def headless_application() -> QGuiApplication:
    """For painting to files."""
    app = QGuiApplication.instance() or QGuiApplication(["ml-playground", *HEADLESS])
    assert isinstance(app, QGuiApplication)
    return app


def open_window(start: Start = None, options: ReadOptions | None = None) -> Window:
    """With nothing to `start` on, it brings back the latest unsaved points, if there are any."""
    window = Window(
        start.scene
        if isinstance(start, Bookmark)
        else first_scene(start)
        if isinstance(start, Dataset)
        else opening_scene()
    )
    # A window as large as the screen would hang over its edge by the height of the title bar.
    window.showMaximized() if window.height() + 40 > window.screen().availableSize().height() else window.show()
    left_behind = window.filing.autosave.left_behind()
    if isinstance(start, Path):
        window.filing.open(start, options, trusting=True)
    elif start is None and left_behind:
        window.filing.autosave.recover(left_behind.pop(0))
    if left_behind:
        window.banner.say("There are unsaved points from an earlier window under File > Recover unsaved points.")
    return window


def launch(start: Start = None, options: ReadOptions | None = None) -> None:
    """Returns when the window is closed."""
    app = application()
    window = open_window(start, options)
    # Python hears Ctrl+C only while it runs, so a timer wakes it now and then.
    pulse = QTimer(window, interval=300)
    pulse.timeout.connect(lambda: None)
    pulse.start()
    stops = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    usual = {number: signal.signal(number, lambda *_: QTimer.singleShot(0, window.close)) for number in stops}
    with reporting_errors(window.banner.say):
        app.exec()
    for number, handler in usual.items():
        signal.signal(number, handler)
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
