"""Reading and writing files off the window's thread."""

import sys
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer

from playground.errors import InputError

POLL_MS = 4


class Background(QObject):
    """Jobs run one at a time, in order. A result, or why there is none, arrives on the window's thread.

    That thread looks for results, because PySide can crash when another thread emits a signal during a paint.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.pending = 0
        self._closed = False
        self._pool = ThreadPoolExecutor(1)
        self._running: deque[tuple[Future[Any], Callable[[], None]]] = deque()
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._collect)

    def start(self, job: Callable[[], Any], done: Callable[[Any], object], refused: Callable[[str], object]) -> None:
        self.pending += 1
        future = self._pool.submit(job)
        self._running.append((future, partial(self._deliver, future, done, refused)))
        self._poll.start()

    def close(self, wait: bool = True) -> None:
        self._closed = True
        self._poll.stop()
        self._pool.shutdown(wait, cancel_futures=not wait)

    def _collect(self) -> None:
        while self._running and self._running[0][0].done():
            _, deliver = self._running.popleft()
            QTimer.singleShot(0, self, deliver)  # it may open a dialog, which must not hold up the next result
        if not self._running:
            self._poll.stop()

    def _deliver(self, future: Future[Any], done: Callable[[Any], object], refused: Callable[[str], object]) -> None:
        self.pending -= 1
        if self._closed:
            return
        error = future.exception()
        if error is None:
            done(future.result())
        elif isinstance(error, InputError):
            refused(str(error))
        else:
            sys.excepthook(type(error), error, error.__traceback__)
            refused(f"An unexpected {type(error).__name__} stopped this. Help ▸ Open the error log has the details.")
