"""The window's end of the worker process: one request in flight, and the most urgent next."""

import logging
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from PySide6.QtCore import QCoreApplication, QElapsedTimer, QEvent, QObject, QProcess, QProcessEnvironment, QTimer

import playground
from playground.engine.worker.messages import HEADER, Failure, encode

if TYPE_CHECKING:  # the worker is started before anything so slow is imported
    from playground.engine.worker.requests import Request

STUCK_MS = 60_000
# A request that nobody wants any more may take this long before its worker is replaced.
UNWANTED_MS = 2_000
AWAITED_MS = 33  # a frame, at 30 a second
# A pipe holds little. Left to the event loop, each refill of a large message would wait for a paint.
PIPE_MS = 3
HIGH_PRIORITY = 1  # Qt.HighEventPriority; importing `Qt` for it would start the worker 35 ms later

Answer = TypeVar("Answer")


class Priority(IntEnum):
    """The lowest goes first."""

    CATALOGUE = auto()
    PLUGIN = auto()
    FRAME = auto()
    DETAIL = auto()
    LOOK_AHEAD = auto()
    SCORES = auto()


@dataclass(frozen=True, eq=False)
class Call(Generic[Answer]):
    """A request, and where its answer goes.

    One that is `held` is wanted, but not yet: its caller wakes the client when it is time. For one that is
    `awaited` the window waits a moment, if the last such came quickly: that saves painting a provisional frame.
    """

    priority: Priority
    request: "Request[Answer]"
    deliver: Callable[[Answer], None]
    timeout_ms: int = STUCK_MS
    held: bool = False
    awaited: bool = False


class Caller(Protocol):
    channel: int  # the worker keeps a run for each

    def next_call(self) -> Call | None:
        """What it wants now. Asking must change nothing: another caller's request may be sent instead."""

    def sent(self, call: Call) -> None: ...

    def failed(self, failure: Failure) -> None: ...

    def worker_replaced(self, to_blame: bool) -> None: ...


class WorkerClient(QObject):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.callers: list[Caller] = []
        self._in_flight: tuple[Caller, Call] | None = None
        self._received = bytearray()
        self._since = QElapsedTimer()
        self._closed = self._woken = self._quick = self._reading = self._gathering = False
        self._watchdog = QTimer(self, singleShot=True)
        self._watchdog.timeout.connect(self.restart)
        self.process = QProcess(self)
        self.process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        if sys.platform != "win32":  # an interrupt goes to the whole process group, and is meant for the window
            self.process.setUnixProcessParameters(QProcess.UnixProcessFlag.CreateNewSession)
        self.process.setProcessEnvironment(worker_environment())
        self.process.readyReadStandardOutput.connect(self._read)
        self.process.finished.connect(self._replace)
        self._start()

    @property
    def idle(self) -> bool:
        return self._in_flight is None and not any(caller.next_call() for caller in self.callers)

    def wake(self) -> None:
        """Several changes in one turn of the event loop make one request.

        It goes out ahead of the repaint that they cause, so that the worker computes while the window paints.
        """
        if self._in_flight is None and not (self._woken or self._closed):
            self._woken = True
            QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), HIGH_PRIORITY)

    def customEvent(self, event: QEvent) -> None:
        self._woken = False
        self._send()
        if self._in_flight and self._in_flight[1].awaited and self._quick:
            self._await_answer()

    def flush(self) -> None:
        """Send the next request before anything else that is queued."""
        if not self._gathering:
            self._send()

    @contextmanager
    def gathering(self) -> Iterator[None]:
        """Nothing is flushed meanwhile, so that a scene and the step to show of it make one request."""
        before, self._gathering = self._gathering, True
        try:
            yield
        finally:
            self._gathering = before

    def abandon(self, caller: Caller) -> None:
        """The caller no longer needs the answer that it is waiting for."""
        if self._in_flight and self._in_flight[0] is caller:
            self._watchdog.start(max(0, UNWANTED_MS - self._since.elapsed()))

    def hurry(self) -> None:
        """Something more pressing has come up than whatever the worker is doing."""
        if self._in_flight and self._in_flight[1].priority >= Priority.FRAME:
            self.abandon(self._in_flight[0])
        self.wake()

    def restart(self) -> None:
        self.process.kill()

    def close(self) -> None:
        self._closed = True
        self._watchdog.stop()
        self.process.kill()
        self.process.waitForFinished()

    def _start(self) -> None:
        # -P keeps the working folder off the path, where a student's numpy.py or random.py would be imported.
        self.process.start(sys.executable, ["-P", "-m", "playground.engine.worker"])

    def _send(self) -> None:
        wanted = [(caller, call) for caller in self.callers if (call := caller.next_call()) and not call.held]
        if wanted and self._in_flight is None and not self._closed:
            self._in_flight = caller, call = min(wanted, key=lambda pair: pair[1].priority)
            # To the back of the queue, so that panes take turns.
            self.callers = [other for other in self.callers if other is not caller] + [caller]
            caller.sent(call)
            if self.process.state() == QProcess.ProcessState.NotRunning:
                self._start()
            self._since.start()
            self._watchdog.start(call.timeout_ms)
            self.process.write(encode((caller.channel, call.request)))
            while self.process.bytesToWrite() and self.process.waitForBytesWritten(PIPE_MS):
                pass

    def _await_answer(self) -> None:
        while self._in_flight and (left := AWAITED_MS - self._since.elapsed()) > 0:
            if not self.process.waitForReadyRead(left):
                return

    def _has_answer(self) -> bool:
        size = len(self._received)
        return size >= HEADER.size and size >= HEADER.size + HEADER.unpack_from(self._received)[0]

    def _read(self) -> None:
        self._received += self.process.readAllStandardOutput().data()
        if self._reading:  # called from the wait below
            return
        self._reading = True
        while not self._has_answer() and self.process.waitForReadyRead(PIPE_MS):
            pass
        self._reading = False
        if not self._has_answer():
            return
        assert self._in_flight
        answer, seconds = pickle.loads(self._received[HEADER.size :])
        (caller, call), self._in_flight, self._received = self._in_flight, None, bytearray()
        self._watchdog.stop()
        if call.awaited:
            self._quick = 1000 * seconds + PIPE_MS <= AWAITED_MS
        self.wake()
        if caller not in self.callers:  # closed meanwhile
            return
        if isinstance(answer, Failure):
            logging.getLogger("playground").error("%s", answer.details)
            caller.failed(answer)
        else:
            call.deliver(answer)

    def _replace(self) -> None:
        if self._closed:
            return
        blamed, self._in_flight, self._received = self._in_flight, None, bytearray()
        self._watchdog.stop()
        for caller in list(self.callers):
            caller.worker_replaced(to_blame=blamed is not None and blamed[0] is caller)
        self.wake()


def worker_environment() -> QProcessEnvironment:
    environment = QProcessEnvironment.systemEnvironment()
    inherited = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    paths = [str(Path(playground.__file__).parents[1]), *inherited]
    environment.insert("PYTHONPATH", os.pathsep.join(paths))
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        environment.insert(name, "1")  # on small arrays more threads only take the window's core
    return environment
