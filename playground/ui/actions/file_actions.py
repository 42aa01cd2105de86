"""Opening, pasting and saving the document."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMimeData, QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QWidget

from playground.bundled import DATASETS
from playground.data.readers import PATTERNS, Imported, ReadOptions, Table, read_table, read_text
from playground.data.readers.table import check_bytes
from playground.engine.scene import first_scene, with_every_column
from playground.errors import InputError
from playground.scenes import atomic, files, pictures
from playground.scenes.bookmarks import Bookmark, Lesson
from playground.scenes.recovery import Recovery
from playground.ui.classroom.lesson_controller import LessonController
from playground.ui.files import dialogs
from playground.ui.files.autosave import Autosave
from playground.ui.files.background import Background
from playground.ui.files.import_dialog import ImportDialog, Reader
from playground.ui.state.plugins import Plugins
from playground.ui.state.state import Origin, State
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import literal

MOST_RECENT = 10
SCENES = "Scenes and lessons"


class FileActions(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, course: LessonController, plugins: Plugins) -> None:
        super().__init__(window)
        self.window, self.workspace, self.document = window, workspace, workspace.document
        self.course, self.plugins, self.say = course, plugins, workspace.said.emit
        self.autosave = Autosave(workspace)
        self.background = Background(self)
        self.dialog: ImportDialog | None = None

    # Opening

    def ask_open(self) -> None:
        filters = [f"Tables, scenes and lessons (*{files.SUFFIX} {PATTERNS})", "All files (*)"]
        dialogs.ask_to_read(self.window, "Open", self.folder(), filters, self.open)

    def open(self, path: Path, options: ReadOptions | None = None, trusting: bool = False) -> None:
        """A scene or a lesson takes the document's place at once.

        A table takes that of the scene's data. It is previewed first, unless `trusting` and it reads well.
        """
        path = path.absolute()

        def read() -> Recovery:
            encoded = files.read(path)
            return Recovery(files.decode(encoded, path.name), modified=False, file=path, digest=files.digest(encoded))

        def opened(work: Recovery) -> None:
            self.workspace.open_document(f"Open {'lesson' if isinstance(work.content, Lesson) else 'scene'}", work)
            self._remember(path)

        if path.suffix.lower() == files.SUFFIX:
            self.background.start(read, opened, self.say)
        elif path.suffix.lower() in pictures.SUFFIXES and self.course.current:
            self._open_picture(path)
        else:
            self._preview(path.name, partial(read_table, path), options, trusting, path)

    def ask_add_scenes(self) -> None:
        def chosen(path: Path) -> None:
            self.background.start(partial(files.load, path), self.course.add_scenes, self.say)

        dialogs.ask_to_read(self.window, "Add scenes", self.folder(), [f"{SCENES} (*{files.SUFFIX})"], chosen)

    def ask_picture(self) -> None:
        filters = [f"Pictures ({' '.join(f'*{suffix}' for suffix in pictures.SUFFIXES)})"]
        dialogs.ask_to_read(self.window, "Choose a picture", self.folder(), filters, self._open_picture)

    def _open_picture(self, path: Path) -> None:
        self.background.start(partial(pictures.read, path), self.course.put_picture, self.say)

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData())

    def receive(self, content: QMimeData | None) -> None:
        """A file, cells or a picture for the lesson, from the clipboard or a drop."""
        paths = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()] if content else []
        text = content.text() if content else ""

        def read(options: ReadOptions) -> Table:
            check_bytes(len(text), "The pasted text")
            return read_text(text, "Pasted cells", options)

        if len(paths) > 1:
            self.say(f"One file can be open at a time, so this is the first: {paths[0].name}.")
        if paths:
            self.open(paths[0])
        elif content and content.hasImage() and self.course.current and not (text and self.document.state.has_scene):
            # A spreadsheet offers a picture of its cells too, so on a scene text comes first.
            self.background.start(partial(_embedded, QImage(content.imageData())), self.course.put_picture, self.say)
        elif text.strip():
            self._preview("pasted cells", read)
        else:
            self.say("There is nothing to paste. Copy some cells in a spreadsheet first.")

    def _preview(
        self,
        name: str,
        read: Reader,
        options: ReadOptions | None = None,
        trusting: bool = False,
        path: Path | None = None,
    ) -> None:
        if self.dialog:
            self.dialog.reject()
        self.dialog = dialog = ImportDialog(self.window, name, read, options or ReadOptions(), trusting)

        def imported(result: Imported) -> None:
            document, at_launch = self.document, trusting and not self.document.modified
            data = with_every_column(result.data)
            if path and at_launch and not document.history.count():  # before any algorithm was chosen
                document.load_scene("Open table", first_scene(data), Origin(data.columns, (path,)))
            else:
                self.course.load_table("Open table", data, stored=path is not None, table=path)
            if at_launch:
                document.take_as_given()
            if path:
                self._remember(path)
            if dialog.trusting and result.notes:
                self.say(" ".join(result.notes))

        dialog.imported.connect(imported)
        dialog.finished.connect(lambda: setattr(self, "dialog", None))
        dialog.open()

    # Saving

    def save(self) -> None:
        """It asks first if that would drop part of the file, or a change that was made to it elsewhere."""
        state = self.document.state
        if (path := state.file.path) is None:
            self.ask_save()
        elif loss := state.loss():
            self._ask_to_replace(f"{path.name} {loss}", partial(self.save_to, path, if_unchanged=True))
        else:
            self.save_to(path, if_unchanged=True)

    def ask_save(self) -> None:
        state = self.document.state
        offered = state.file.path or self.folder() / f"{_file_name(state.name)}{files.SUFFIX}"
        title = f"Save the {'lesson' if state.lesson else 'scene'}"
        self._ask_to_write(title, offered, SCENES, self.save_to, exporting=False)

    def save_to(self, path: Path, if_unchanged: bool = False) -> None:
        state, content = self.document.state, self.content()
        path, file = dialogs.with_suffix(path, files.SUFFIX).absolute(), state.file
        if refusal := self.refusal(path, exporting=False):
            self.say(refusal)
            return

        def write() -> bool:
            encoded = files.encode(content)
            if if_unchanged and path.exists() and not files.holds(path, file.digest):
                return False
            atomic.write(path, encoded)
            # Here, because the next save or a quit may come before the window hears of this one.
            file.path, file.digest, file.saved, file.written = path, files.digest(encoded), state, state
            return True

        self.background.start(write, partial(self._written, path, state), self.say)

    def content(self) -> Bookmark | Lesson:
        current = self.course.current
        return current.lesson if current else self.workspace.bookmark()

    def _written(self, path: Path, state: State, done: bool) -> None:
        if done:
            self._remember(path)
            self.document.saved.emit()
            if state.lesson:
                omission = ", without what was changed while presenting" if state.lesson.temporary else ""
                self.say(f"Saved the lesson as {path.name}{omission}.")
        elif state.file is self.document.state.file:
            changed = f"{path.name} has been changed by another window or program since it was opened or saved here."
            self._ask_to_replace(f"{changed} Saving would lose those changes.", partial(self.save_to, path))
        else:
            kept = "Your work is under File ▸ Recover unsaved work."
            self.say(f"{path.name} was changed elsewhere, so it was not saved. {kept}")

    def _ask_to_replace(self, text: str, save: Callable[[], object]) -> None:
        dialogs.ask_to_replace(self.window, text, save, self.ask_save)

    # Where to write

    def ask_export(self, title: str, kind: str, suffix: str, chosen: dialogs.Chosen, tail: str = "export") -> None:
        state = self.document.state
        name = state.file.path.stem if state.file.path else _file_name(state.name)
        self._ask_to_write(title, self.folder() / f"{name} {tail}{suffix}", kind, chosen, exporting=True)

    def refusal(self, path: Path, exporting: bool) -> str:
        """Why this file must not be written; empty if it may."""
        state = self.document.state
        inputs = {
            "the table that the data came from": state.tables,
            "one of the playground's own tables": DATASETS.glob("*"),
            "a plug-in in use": self.plugins.paths,
            "the open document's own file": [state.file.path] if exporting and state.file.path else [],
        }
        role = next((role for role, paths in inputs.items() if atomic.among(path, paths)), "")
        return f"{path.name} is {role}, so it was not replaced. Choose another name." if role else ""

    def _ask_to_write(self, title: str, offered: Path, kind: str, write: dialogs.Chosen, exporting: bool) -> None:
        parent = dialogs.in_front(self.window)

        def chosen(path: Path) -> None:
            again = partial(self._ask_to_write, title, path, kind, write, exporting)
            if refusal := self.refusal(path, exporting):
                self.say(refusal)
            elif os.path.lexists(path):
                dialogs.ask_to_replace(parent, f"{path.name} already exists.", partial(write, path), again)
            else:
                write(path)

        dialogs.ask_to_write(parent, title, offered, kind, chosen)

    # Recent files

    def folder(self) -> Path:
        recent = self.document.state.file.path or next(iter(self.recent()), None)
        return recent.parent if recent else Path()

    def recent(self) -> list[Path]:
        return [Path(name) for name in self.workspace.settings.value("recent", [], list)]  # type: ignore[attr-defined]

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.recent()]))
        self.workspace.settings.setValue("recent", [str(each) for each in paths[:MOST_RECENT]])

    def list_recent(self, menu: QMenu) -> None:
        for path in self.recent():
            menu.addAction(literal(f"{path.name}  ·  {path.parent}"), partial(self.open, path))

    # Closing

    def close(self) -> bool:
        """False, with the reason announced, if closing would lose work."""
        self.background.close()
        try:
            self.autosave.flush()
        except InputError as error:
            self.background = Background(self)
            self.say(f"Your work could not be kept for next time. Save it, or close again to discard it. {error}")
            return False
        return True


def _embedded(image: QImage) -> bytes:
    """It runs off the window's thread, where a QImage and a QBuffer may be used, but no QPixmap, font or widget."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    image.save(buffer, "PNG", 90)  # type: ignore[call-overload]
    return pictures.embedded(bytes(buffer.data().data()), "The picture")


def _file_name(title: str) -> str:
    """Without the signs that some system forbids in one."""
    return " ".join(re.sub(r'[\\/:*?"<>|]', " ", title).split()) or "Untitled"
