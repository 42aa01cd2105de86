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
from playground.errors import InputError
from playground.scenes import atomic, files, predictions
from playground.scenes.bookmarks import Bookmark
from playground.ui.autosave import Autosave
from playground.ui.background import Background
from playground.ui.document import Origin
from playground.ui.importing import ImportDialog, Reader
from playground.ui.panels.widgets import literal
from playground.ui.workspace import Workspace

MOST_RECENT = 10
_SCENES = f"Scenes (*{files.SUFFIX})"


class Filing(QObject):
    saved = Signal()

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self.window, self.workspace, self.document = window, workspace, workspace.document
        self.autosave = Autosave(workspace)
        self.background = Background(self)
        self.dialog: ImportDialog | None = None

    # Opening

    def ask_open(self) -> None:
        self.ask("Open", [f"Tables and scenes (*{files.SUFFIX} {PATTERNS})", "All files (*)"], self.open)

    def open(self, path: Path, options: ReadOptions | None = None, trusting: bool = False) -> None:
        """A scene opens at once. A table is previewed first, unless `trusting` and it reads well."""
        if path.suffix.lower() == files.SUFFIX:
            self.background.start(
                partial(files.load, path), partial(self._scene_loaded, path), self.workspace.said.emit
            )
        else:
            self._preview(path.name, partial(read_table, path), options, trusting, path)

    def _scene_loaded(self, path: Path, bookmark: Bookmark) -> None:
        self.workspace.open("Open scene", bookmark, Origin(bookmark.scene.data.columns, path, bookmark.scene))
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
        path = path if path.suffix.lower() == files.SUFFIX else path.with_name(path.name + files.SUFFIX)

        def saved(_: None) -> None:
            origin.columns, origin.path, origin.saved = bookmark.scene.data.columns, path, bookmark.scene
            self._remember(path)
            self.autosave.schedule()
            self.saved.emit()

        self.background.start(partial(files.save, path, bookmark), saved, self.workspace.said.emit)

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

    def ask(self, title: str, filters: list[str], chosen: Callable[[Path], object], suffix: str = "") -> None:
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
                f"{Path(self.document.data.name).name}{'' if suffix == files.SUFFIX else ' export'}{suffix}"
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
        for path in self.autosave.left_behind():
            menu.addAction(
                f"From {datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M}",
                partial(self.autosave.recover, path),
            )
        if menu.isEmpty():
            menu.addAction("Nothing to recover").setEnabled(False)

    def close(self) -> bool:
        """False, with the reason announced, if closing would lose points."""
        self.background.close()
        try:
            self.autosave.close()
        except InputError as error:
            self.background = Background(self)
            self.workspace.said.emit(
                f"Your points could not be kept for next time. Save them, or close again to discard them. {error}"
            )
            return False
        return True
