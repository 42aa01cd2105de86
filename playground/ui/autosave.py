"""Keeps a copy of each window's work, to bring back after a crash, a kill or a quit without saving.

Every window has a file for its scene and one for its lesson, and holds locks on them for as long as its process lives.
"""

import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from playground.errors import InputError
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark, Lesson
from playground.ui.background import Background
from playground.ui.home import data_folder
from playground.ui.workspace import Workspace

DELAY_MS = 1_000
SET_ASIDE, MOST_SET_ASIDE = "replaced", 12


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock is stale only when its process has gone, however old it is
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    """`unsaved` gives what there is to keep, if anything."""

    def __init__(self, workspace: Workspace, unsaved: Callable[[], Bookmark | Lesson | None]) -> None:
        super().__init__(workspace)
        self.unsaved = unsaved
        self.workspace, self.folder = workspace, data_folder() / "autosave"
        self.path = self.folder / f"{uuid.uuid4().hex}{files.SUFFIX}"
        with suppress(OSError):  # the first save reports it
            self.folder.mkdir(parents=True, exist_ok=True)
        self._lock, self._warned = _locked(self.path), False
        self.background = Background(self)
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self._save_soon)
        workspace.document.changed.connect(self.schedule)

    def schedule(self) -> None:
        if not self.timer.isActive():  # not restarted, or steady drawing would never be saved
            self.timer.start()

    def left_behind(self, subfolder: str = "") -> list[Path]:
        """The files of windows that are gone, or those that were `set_aside`; newest first."""
        found = {}
        for path in (self.folder / subfolder).glob(f"*{files.SUFFIX}"):
            if path != self.path and (lock := _locked(path)):
                with suppress(OSError):
                    found[path] = path.stat().st_mtime
                lock.unlock()
        return sorted(found, key=found.__getitem__, reverse=True)

    def set_aside(self, content: Bookmark | Lesson) -> None:
        """Unsaved work that other work has just replaced. Undo brings it back only until the window closes."""
        path = self.folder / SET_ASIDE / f"{uuid.uuid4().hex}{files.SUFFIX}"

        def keep() -> None:
            with suppress(OSError):  # the save reports it
                path.parent.mkdir(exist_ok=True)
            files.save(path, content)
            for old in self.left_behind(SET_ASIDE)[MOST_SET_ASIDE:]:
                _remove(old)

        self.background.start(keep, lambda _: None, self._warn)

    def recover(self, path: Path, adopt: Callable[[Bookmark | Lesson], None]) -> None:
        """The file is removed only once `adopt` has opened it and saved this window's own copy."""
        if not (lock := _locked(path)):
            self.workspace.said.emit("Another window has just taken that work.")
            return
        try:
            adopt(files.load(path))
            path.unlink(missing_ok=True)
            self.workspace.said.emit("Your unsaved work is back.")
        except InputError as error:
            self.workspace.said.emit(f"Unsaved work is kept in {self.folder}. {error}")
        finally:
            lock.unlock()

    def flush(self) -> None:
        """Raises InputError if there is unsaved work and it cannot be kept."""
        self.timer.stop()
        self.background.close()
        self.background = Background(self)
        self._job()()

    def release(self) -> None:
        self.background.close()
        if self._lock:
            self._lock.unlock()

    def _job(self) -> partial[None]:
        content = self.unsaved()
        return partial(files.save, self.path, content) if content else partial(_remove, self.path)

    def _save_soon(self) -> None:
        self.timer.start() if self.background.pending else self.background.start(
            self._job(), lambda _: None, self._warn
        )

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self.workspace.said.emit(f"Autosave is not working, so save your work yourself. {reason}")


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
