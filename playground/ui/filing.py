"""Opening, pasting, saving and exporting."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from playground.data.readers import PATTERNS, Imported, ReadOptions, Table, read_table, read_text
from playground.data.readers.table import check_bytes
from playground.engine.scene import first_scene
from playground.errors import InputError
from playground.scenes import atomic, files, predictions
from playground.scenes.bookmarks import Bookmark, Lesson
from playground.ui.autosave import SET_ASIDE, Autosave
from playground.ui.background import Background
from playground.ui.classroom.course import Course
from playground.ui.document import Origin, State
from playground.ui.importing import ImportDialog, Reader
from playground.ui.panels.widgets import literal
from playground.ui.workspace import Workspace

MOST_RECENT = 10
_SCENES = f"Scenes and lessons (*{files.SUFFIX})"


def _with_suffix(path: Path) -> Path:
    return path if path.suffix.lower() == files.SUFFIX else path.with_name(path.name + files.SUFFIX)


class Filing(QObject):
    saved = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, course: Course) -> None:
        super().__init__(window)
        self.window, self.workspace, self.document = window, workspace, workspace.document
        self.course = course
        self.autosave = Autosave(workspace, lambda: workspace.bookmark() if self.document.has_unsaved_points else None)
        self.lesson_autosave = Autosave(workspace, self._unsaved_lesson)
        self.background = Background(self)
        self.dialog: ImportDialog | None = None
        self.document.changed.connect(self._keep_replaced)

    # Opening

    def ask_open(self) -> None:
        self.ask("Open", [f"Tables, scenes and lessons (*{files.SUFFIX} {PATTERNS})", "All files (*)"], self.open)

    def open(self, path: Path, options: ReadOptions | None = None, trusting: bool = False) -> None:
        """A scene opens at once. A table is previewed first, unless `trusting` and it reads well."""
        if path.suffix.lower() == files.SUFFIX:
            self.background.start(
                partial(files.load, path), partial(self._scene_loaded, path), self.workspace.said.emit
            )
        else:
            self._preview(path.name, partial(read_table, path), options, trusting, path)

    def _scene_loaded(self, path: Path, content: Bookmark | Lesson) -> None:
        if isinstance(content, Lesson):
            self.course.open(content, path)
        else:
            self.workspace.open("Open scene", content, Origin(content.scene.data.columns, path, content.scene))
        self._remember(path)

    def paste(self) -> None:
        self.receive(QGuiApplication.clipboard().mimeData())

    def receive(self, content: QMimeData | None) -> None:
        """A file, or cells, from the clipboard or a drop."""
        paths = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()] if content else []
        text = content.text() if content else ""

        def read(options: ReadOptions) -> Table:
            check_bytes(len(text), "The pasted text")
            return read_text(text, "Pasted cells", options)

        if len(paths) > 1:
            self.workspace.said.emit(f"One file can be open at a time, so this is the first: {paths[0].name}.")
        if paths:
            self.open(paths[0])
        elif text.strip():
            self._preview("pasted cells", read)
        else:
            self.workspace.said.emit("There is nothing to paste. Copy some cells in a spreadsheet first.")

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
            if trusting and not self.document.history.count():  # at launch, before any algorithm was chosen
                self.document.load_scene("Open table", first_scene(result.data))
            else:
                self.document.load_data("Open table", result.data, stored=path is not None)
            if path:
                self._remember(path)
            if dialog.trusting and result.notes:
                self.workspace.said.emit(" ".join(result.notes))

        dialog.imported.connect(imported)
        dialog.finished.connect(lambda: setattr(self, "dialog", None))
        dialog.open()

    # Saving

    def save(self) -> None:
        path = self.document.state.origin.path
        self.save_to(path) if path else self.ask_save()

    def ask_save(self) -> None:
        self.ask("Save the scene", [_SCENES], self.save_to, files.SUFFIX)

    def save_to(self, path: Path) -> None:
        bookmark, origin = self.workspace.bookmark(), self.document.state.origin
        path = _with_suffix(path)

        def saved(_: None) -> None:
            origin.columns, origin.path, origin.saved = bookmark.scene.data.columns, path, bookmark.scene
            self._remember(path)
            self.autosave.schedule()
            self.saved.emit()

        self.background.start(partial(files.save, path, bookmark), saved, self.workspace.said.emit)

    def save_lesson(self) -> None:
        current = self.course.current
        self.save_lesson_to(current.origin.path) if current and current.origin.path else self.ask_save_lesson()

    def ask_save_lesson(self) -> None:
        if current := self.course.current:
            self.ask("Save the lesson", [_SCENES], self.save_lesson_to, files.SUFFIX, current.lesson.title)

    def save_lesson_to(self, path: Path) -> None:
        current, path = self.course.current, _with_suffix(path)
        assert current

        def saved(_: None) -> None:
            current.origin.path, current.origin.saved = path, current.lesson
            self._remember(path)
            self.lesson_autosave.schedule()
            self.saved.emit()
            self.workspace.said.emit(f"Saved the lesson as {path.name}.")

        self.background.start(partial(files.save, path, current.lesson), saved, self.workspace.said.emit)

    def ask_export_table(self) -> None:
        self.ask("Export the data with predictions", ["CSV (*.csv)"], self.export_table, ".csv")

    def export_table(self, path: Path) -> None:
        player = self.workspace.player
        if not player.up_to_date:
            self.workspace.said.emit("The predictions are still being computed. Export once the step is on screen.")
            return
        scene, results = player.scene, player.frame.results
        self.background.start(
            lambda: atomic.write(path, predictions.as_csv(scene, results)),
            lambda _: self.workspace.said.emit(f"Exported {path.name}."),
            self.workspace.said.emit,
        )

    def ask(
        self, title: str, filters: list[str], chosen: Callable[[Path], object], suffix: str = "", name: str = ""
    ) -> None:
        """For a file to write if there is a `suffix`, else for one to read."""
        recent = self.recent()
        dialog = QFileDialog(self.window, title, str(recent[0].parent) if recent else "")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setNameFilters(filters)
        dialog.setFileMode(QFileDialog.FileMode.AnyFile if suffix else QFileDialog.FileMode.ExistingFile)
        if suffix:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(suffix)
            # Not the data's bare name, which may be the very file that it came from.
            dialog.selectFile(
                f"{Path(name or self.document.data.name).name}{'' if suffix == files.SUFFIX else ' export'}{suffix}"
            )
        dialog.fileSelected.connect(lambda name: chosen(Path(name)))
        dialog.open()

    # Recent and recovered files

    def recent(self) -> list[Path]:
        return [Path(name) for name in self.workspace.settings.value("recent", [], list)]  # type: ignore[attr-defined]

    def _remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.resolve(), *self.recent()]))
        self.workspace.settings.setValue("recent", [str(each) for each in paths[:MOST_RECENT]])

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.recent():
            menu.addAction(literal(f"{path.name}  ·  {path.parent}"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def list_unsaved(self, menu: QMenu) -> None:
        menu.clear()
        for path in [*self.autosave.left_behind(), *self.autosave.left_behind(SET_ASIDE)]:
            fate = "Replaced" if path.parent.name == SET_ASIDE else "Left"
            when = datetime.fromtimestamp(path.stat().st_mtime)
            menu.addAction(f"{fate} on {when:%Y-%m-%d at %H:%M}", partial(self.recover, path))
        if menu.isEmpty():
            menu.addAction("Nothing to recover").setEnabled(False)

    def recover(self, path: Path) -> None:
        def adopt(content: Bookmark | Lesson) -> None:
            if isinstance(content, Lesson):
                self.course.open(content, stored=False)
            else:
                self.workspace.open("Recover", content, Origin())
            (self.lesson_autosave if isinstance(content, Lesson) else self.autosave).flush()

        self.autosave.recover(path, adopt)

    def _keep_replaced(self, before: State) -> None:
        now = self.document.state
        if before.has_unsaved_points and before.origin is not now.origin:
            self.autosave.set_aside(Bookmark(before.scene, comparison=before.comparison))
        if (old := before.lesson) and old.unsaved and not (now.lesson and now.lesson.origin is old.origin):
            self.autosave.set_aside(old.lesson)

    def _unsaved_lesson(self) -> Lesson | None:
        current = self.course.current
        return current.lesson if current and current.unsaved else None

    def release(self) -> None:
        self.autosave.release()
        self.lesson_autosave.release()

    def close(self) -> bool:
        """False, with the reason announced, if closing would lose work."""
        self.background.close()
        try:
            self.autosave.flush()
            self.lesson_autosave.flush()
        except InputError as error:
            self.background = Background(self)
            self.workspace.said.emit(
                f"Your work could not be kept for next time. Save it, or close again to discard it. {error}"
            )
            return False
        return True
