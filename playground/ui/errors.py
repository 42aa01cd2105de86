"""An unexpected error keeps the window and the points: one calm line, and the details in a log."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from playground.ui.settings import data_folder


def log_path() -> Path:
    return data_folder() / "errors.log"


@contextmanager
def reporting_errors(say: Callable[[str], object]) -> Iterator[None]:
    logger, usual_hook = logging.getLogger("playground"), sys.excepthook
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(log_path(), maxBytes=1_000_000, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        say("Something went wrong, but your points are safe. Help ▸ Open the error log has the details.")
        with suppress(OSError):
            logger.error("Unexpected error", exc_info=(kind, error, trace))

    logger.addHandler(handler)
    sys.excepthook = report
    try:
        yield
    finally:
        sys.excepthook = usual_hook
        logger.removeHandler(handler)
        handler.close()


@contextmanager
def reported() -> Iterator[None]:
    """For all painting that Qt calls. An error that left it would stay pending in PySide, which then frees the method
    of the next new widget that it paints, and crashes some time later.
    """
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)


@contextmanager
def raised() -> Iterator[None]:
    """For painting into a file, which must fail rather than lack a part: the first error reported is raised."""
    errors: list[BaseException] = []
    usual_hook, sys.excepthook = sys.excepthook, lambda kind, error, trace: errors.append(error)
    try:
        yield
    finally:
        sys.excepthook = usual_hook
    if errors:
        raise errors[0]


@contextmanager
def painting(widget: QWidget) -> Iterator[QPainter]:
    with reported(), QPainter(widget) as painter:
        yield painter
