"""Starts the application."""

import signal
import threading
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from playground.bundled import ASSETS
from playground.data.dataset import Dataset
from playground.data.readers import ReadOptions
from playground.engine.scene import first_scene, opening_scene
from playground.scenes import library
from playground.scenes.bookmarks import Bookmark, Lesson
from playground.ui.errors import reporting_errors, without_abort
from playground.ui.window import Window

Start = Path | Dataset | Bookmark | Lesson | None


def application() -> QApplication:
    with without_abort():
        app = QApplication.instance() or QApplication(["ml-playground"])
    assert isinstance(app, QApplication)
    app.setOrganizationName("ml-playground")
    app.setApplicationName("ml-playground")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    return app


def open_window(start: Start = None, options: ReadOptions | None = None, plugins: Sequence[Path] = ()) -> Window:
    """With nothing to `start` on, it brings back the latest unsaved work, or the very first time shows the tour."""
    scene = first_scene(start) if isinstance(start, Dataset) else opening_scene()
    window = Window(start.scene if isinstance(start, Bookmark) else scene)
    # A window as large as the screen would hang over its edge by the height of the title bar.
    window.showMaximized() if window.height() + 40 > window.screen().availableSize().height() else window.show()
    for plugin in plugins:
        window.plugins.watch(plugin)
    left_behind, settings = window.filing.autosave.left_behind(), window.workspace.settings
    if isinstance(start, Path):
        window.plugins.when_loaded(lambda: window.filing.open(start, options, trusting=True))
    elif isinstance(start, Lesson):
        window.course.open(start)
    elif start is None and left_behind:
        window.filing.recover(left_behind.pop(0))
    elif start is None and not plugins and not settings.value("toured"):
        settings.setValue("toured", True)
        window.course.open(library.lesson(library.TOUR))
        window.document.history.clear()
    if left_behind:
        window.banner.say("There is unsaved work from an earlier window under File > Recover unsaved work.")
    return window


def launch(start: Start = None, options: ReadOptions | None = None, plugins: Sequence[Path] = ()) -> None:
    """Returns when the window is closed."""
    app = application()
    window = open_window(start, options, plugins)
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
