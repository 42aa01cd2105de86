"""Starts the application."""

from __future__ import annotations

import builtins
import gc
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from playground.bundled import ASSETS
from playground.ui.errors import reporting_errors, without_abort
from playground.ui.link import Link

if TYPE_CHECKING:
    from playground.data.readers import ReadOptions
    from playground.ui.opening import Start


def application() -> QApplication:
    with without_abort():
        app = QApplication.instance() or QApplication(["ml-playground"])
    assert isinstance(app, QApplication)
    app.setOrganizationName("ml-playground")
    app.setApplicationName("ml-playground")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(ASSETS / "icon.svg")))
    return app


def keep_for_good() -> None:
    """What exists by now lasts. Left to the collector, it would be gone through in pauses of tens of milliseconds."""
    gc.freeze()
    gc.enable()


@contextmanager
def _plain_imports() -> Iterator[None]:
    """For its `__feature__` switches, which are not used here, PySide reads the source of every module imported."""
    hooked = builtins.__import__
    builtins.__import__ = getattr(builtins, "__orig_import__", hooked)
    try:
        yield
    finally:
        builtins.__import__ = hooked


def launch(start: Start = None, options: ReadOptions | None = None, plugins: Sequence[Path] = ()) -> None:
    """Returns when the window is closed."""
    gc.disable()  # all that a launch makes is kept, so looking for garbage would only slow it
    app, link = application(), Link()
    with _plain_imports():
        from playground.ui.opening import open_window  # slow to import, so the worker is started first

        window = open_window(start, options, plugins, link)
    keep_for_good()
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
    gc.unfreeze()
    window.deleteLater()
    app.sendPostedEvents(None, QEvent.Type.DeferredDelete)
