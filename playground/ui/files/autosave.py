"""Keeps a copy of each window's unsaved work, to bring back after a crash, a kill or a quit without saving.

Every window has a file of its own, and holds a lock on it for as long as its process lives.
"""

import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMenu

from playground.errors import InputError
from playground.scenes import atomic, files, recovery
from playground.scenes.bookmarks import Bookmark
from playground.scenes.recovery import Recovery
from playground.ui.files.background import Background
from playground.ui.settings import data_folder
from playground.ui.state.state import State, same_work
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import literal

DELAY_MS = 1_000
SET_ASIDE = "replaced"
LEAST_SET_ASIDE, SET_ASIDE_SECONDS = 12, 30 * 86_400  # a copy goes only when it is past both
MOST_LETTERS = 50


def _locked(path: Path) -> QLockFile | None:
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # a lock is stale only when its process has gone, however old it is
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.document, self.folder = workspace, workspace.document, data_folder() / "autosave"
        self.path = self.folder / f"{uuid.uuid4().hex}{files.SUFFIX}"
        with suppress(OSError):  # the first save reports it
            self.folder.mkdir(parents=True, exist_ok=True)
        self._lock, self._warned = _locked(self.path), False
        self._replaced: list[Recovery] = []  # not yet on disk
        self.background = Background(self)
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self._save_soon)
        self.document.changed.connect(self._follow)
        self.document.saved.connect(self.schedule)

    def schedule(self) -> None:
        if not self.timer.isActive():  # not restarted, or steady drawing would never be saved
            self.timer.start()

    def flush(self) -> None:
        """Raises InputError if there is unsaved work and it cannot be kept."""
        self.timer.stop()
        self.background.close()
        self.background = Background(self)
        self._job()()

    def release(self) -> None:
        self.timer.stop()
        self.background.close()
        if self._lock:
            self._lock.unlock()

    # Bringing back

    def left_behind(self, subfolder: str = "") -> list[Path]:
        """The files of windows that are gone, or those that were set aside; newest first."""
        found = {}
        for path in (self.folder / subfolder).glob(f"*{files.SUFFIX}"):
            if path != self.path and (lock := _locked(path)):
                with suppress(OSError):
                    found[path] = path.stat().st_mtime
                lock.unlock()
        return sorted(found, key=found.__getitem__, reverse=True)

    def fill(self, menu: QMenu) -> None:
        for path in [*self.left_behind(), *self.left_behind(SET_ASIDE)]:
            fate = "Replaced" if path.parent.name == SET_ASIDE else "Left"
            with suppress(OSError):  # another window has just taken it
                when = f"{fate} on {datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d at %H:%M}"
                text = "  ·  ".join(filter(None, (when, recovery.name_of(path)[:MOST_LETTERS])))
                menu.addAction(literal(text), partial(self.recover, path))

    def recover(self, path: Path) -> None:
        """The file is removed only once this window has its own copy."""
        say = self.workspace.said.emit
        if not (lock := _locked(path)):
            say("Another window has just taken that work.")
            return
        try:
            work = recovery.load(path)
            outdated = work.file if work.file and not files.holds(work.file, work.digest) else None
            self.workspace.open_document("Recover", replace(work, file=None, modified=True) if outdated else work)
            self.flush()
            _remove(path)
            note = f" {outdated.name} has changed since, so Save will ask for a name." if outdated else ""
            say(f"Your unsaved work is back.{note}")
        except InputError as error:
            say(f"Unsaved work is kept in {self.folder}. {error}")
        finally:
            lock.unlock()

    # Keeping

    def _follow(self, before: State) -> None:
        if _displaces(self.document.state, before):
            self._replaced.append(_recovery(before, before.bookmark()))
            self.background.start(self._set_aside, lambda _: None, self._warn)
            if before.file is not self.document.state.file and (before.lesson or before.file.path):
                self.workspace.said.emit(f"Your changes to {before.name} are under File ▸ Recover unsaved work.")
        self.schedule()

    def _set_aside(self) -> None:
        """Undo brings replaced work back only until the window closes."""
        folder = self.folder / SET_ASIDE
        while self._replaced:
            with suppress(OSError):  # the save reports it
                folder.mkdir(exist_ok=True)
            encoded = recovery.encode(self._replaced[0])
            # Named by its content, so that undoing and redoing make one copy.
            atomic.write(folder / f"{files.digest(encoded)[:32]}{files.SUFFIX}", encoded)
            del self._replaced[0]
            for old in self.left_behind(SET_ASIDE)[LEAST_SET_ASIDE:]:
                with suppress(OSError):
                    if time.time() - old.stat().st_mtime > SET_ASIDE_SECONDS:
                        old.unlink()

    def _job(self) -> Callable[[], None]:
        state = self.document.state
        work = _recovery(state, self.workspace.bookmark()) if state.unsaved else None

        def keep() -> None:
            try:
                self._set_aside()
            finally:  # the open work matters most
                atomic.write(self.path, recovery.encode(work)) if work else _remove(self.path)

        return keep

    def _save_soon(self) -> None:
        if self.background.pending:
            self.timer.start()
        else:
            self.background.start(self._job(), lambda _: None, self._warn)

    def _warn(self, reason: str) -> None:
        if not self._warned:
            self._warned = True
            self.workspace.said.emit(f"Autosave is not working, so save your work yourself. {reason}")


def _displaces(now: State, before: State) -> bool:
    """Whether unsaved work has just left the window."""
    if not before.unsaved:
        return False
    kept = [now.origin, *now.origins.values()]
    if before.lesson and now.lesson and now.file is before.file:
        kept += [slot.temporary[1] for slot in now.lesson.slots if slot.temporary]
    if before.has_own_points and before.origin not in kept:
        return True
    if now.file is before.file:
        return False
    if before.lesson or before.file.path:
        return True
    # Other data under the same settings displaces nothing.
    scene = replace(before.scene, data=now.scene.data, test_share=now.scene.test_share, sample=now.scene.sample)
    return not same_work(replace(before, scene=scene).bookmark(), now.bookmark())


def _recovery(state: State, on_screen: Bookmark) -> Recovery:
    """Without its file, if saving there would need a question that the next window could not know to ask."""
    file, current = None if state.loss() else state.file.path, state.lesson
    work = Recovery(on_screen, state.name, state.modified, file, state.file.digest, state.tables)
    if current is None:
        return work
    return replace(
        work, content=current.lesson, index=current.index, temporary=current.temporary, other_data=current.other_data
    )


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
