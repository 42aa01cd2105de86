"""The Export menu, and a running export's progress."""

import pickle
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMenu, QProgressDialog, QWidget

from playground.scenes import atomic, files, predictions
from playground.scenes.bookmarks import Slide
from playground.scenes.files import SUFFIX
from playground.ui.actions.file_actions import SCENES, FileActions
from playground.ui.state.state import usual_title
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.commands import Commands
from playground.ui.worker.client import worker_environment

_CHOICES = {
    "frame": ("This frame", {".png": "PNG", ".svg": "SVG", ".pdf": "PDF"}),
    "run": ("This run", {".gif": "GIF", ".mp4": "MP4", ".pdf": "PDF slides", ".html": "a web page"}),
    "lesson": ("The lesson", {".pdf": "a PDF handout", ".html": "a web page", ".gif": "GIF", ".mp4": "MP4"}),
}
_SOLUTIONS = {".pdf": "PDF", ".html": "a web page"}
_SIZES = {".png": (1920, 1080), ".gif": (1024, 576), ".html": (1600, 900)}


class ExportActions(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, file_actions: FileActions) -> None:
        super().__init__(window)
        self.window, self.workspace, self.say = window, workspace, workspace.said.emit
        self.file_actions = file_actions
        self.process: QProcess | None = None
        self.progress: QProgressDialog | None = None

    def fill(self, commands: Commands, menu: QMenu) -> None:
        add, ask = partial(commands.add, menu), self.file_actions.ask_export
        add("copy", "Copy this frame", lambda: self.start("frame", ".png", self._copy), "Ctrl+Shift+C")
        for what, (text, formats) in _CHOICES.items():
            for suffix, name in formats.items():
                add(f"export-{what}{suffix}", f"{text} as {name}…", partial(self.ask, what, suffix))
            if what != "lesson":
                menu.addSeparator()
        students = partial(ask, "Export the lesson for students", SCENES, SUFFIX, self._write_lesson, "for students")
        add("export-students", "The lesson for students…", students, help="its file, without your notes")
        scene = partial(ask, "Export this scene", SCENES, SUFFIX, self._write_scene, "scene")
        add("export-scene", "This scene as a file of its own…", scene)
        menu.addSeparator()
        for suffix, name in _SOLUTIONS.items():
            solution = partial(ask, "Export a worked solution", suffix[1:].upper(), suffix, self._solve, "solution")
            add(f"export-solution{suffix}", f"A worked solution as {name}…", solution)
        add("export-script", "A scikit-learn script…", partial(self.ask, "run", ".py"))
        table = partial(ask, "Export the data with predictions", "CSV", ".csv", self._write_table)
        add("export-table", "The data with predictions…", table, help="as CSV")
        self.workspace.document.changed.connect(lambda: self._refresh(commands))
        self._refresh(commands)

    def _refresh(self, commands: Commands) -> None:
        state = self.workspace.document.state
        for name in ("students", *(f"lesson{suffix}" for suffix in _CHOICES["lesson"][1])):
            commands[f"export-{name}"].setEnabled(state.lesson is not None)
        solutions = (f"solution{suffix}" for suffix in _SOLUTIONS)
        for name in ("script", "table", *solutions, *(f"run{suffix}" for suffix in _CHOICES["run"][1])):
            commands[f"export-{name}"].setEnabled(state.has_scene)
        commands["export-scene"].setEnabled(state.lesson is not None and state.has_scene)

    def ask(self, what: str, suffix: str) -> None:
        def chosen(path: Path) -> None:
            self.start(what, suffix, partial(self._save, path))

        self.file_actions.ask_export("Export", suffix[1:].upper(), suffix, chosen)

    def _solve(self, path: Path) -> None:
        from playground.ui.export.solutions import SolutionJob  # ziamath is not needed for a launch

        bookmark = self.workspace.bookmark()
        job = SolutionJob(tuple(bookmark.comparison.scenes(bookmark.scene)), usual_title(bookmark), path.suffix.lower())
        self.run(job, partial(self._save, path))

    def _write_lesson(self, path: Path) -> None:
        self._write(path, partial(files.encode, files.for_students(self.file_actions.content())))

    def _write_scene(self, path: Path) -> None:
        self._write(path, partial(files.encode, self.workspace.bookmark()))

    def _write_table(self, path: Path) -> None:
        if (player := self.workspace.player).up_to_date:
            self._write(path, partial(predictions.as_csv, player.scene, player.frame.results, player.frame.points))
        else:
            self.say("The predictions are still being computed. Export once the step is on screen.")

    def start(self, what: str, suffix: str, deliver: Callable[[bytes], object]) -> None:
        from playground.ui.export.job import Job  # the writers are not needed for a launch
        from playground.ui.export.slides import ExportStyle

        workspace, lesson = self.workspace, self.workspace.document.state.lesson
        look = ExportStyle(*_SIZES.get(suffix, (1280, 720)), workspace.theme, workspace.turns)
        bookmark = workspace.bookmark()
        job = Job((Slide(bookmark),), usual_title(bookmark), suffix, look, what == "frame", workspace.motion.enabled)
        if what == "lesson" and lesson:
            job = replace(job, slides=lesson.lesson.slides, title=lesson.lesson.title, lesson=True)
        elif lesson and not lesson.slide.has_scene:
            job = replace(job, slides=(lesson.slide,), title=lesson.lesson.title)
        self.run(job, deliver)

    def run(self, job: object, deliver: Callable[[bytes], object]) -> None:
        """Calls the job's `produce` in a process of its own."""
        if self.process:
            self.say("One export is still running.")
            return
        folder = tempfile.TemporaryDirectory()
        self.progress = progress = QProgressDialog(
            "Exporting…", "Cancel", 0, 0, self.window, autoClose=False, autoReset=False
        )
        progress.setWindowTitle("Export")
        progress.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.process = process = QProcess(self)
        process.setProcessEnvironment(worker_environment())
        process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        refusals: list[str] = []
        process.readyReadStandardOutput.connect(partial(self._listen, refusals))
        process.finished.connect(lambda: self._finish(folder, refusals, deliver))
        progress.canceled.connect(process.kill)
        process.start(sys.executable, ["-P", "-m", "playground.ui.export", str(Path(folder.name) / "made")])
        process.write(pickle.dumps(list(self.file_actions.plugins.sources.items())) + pickle.dumps(job))
        process.closeWriteChannel()
        progress.show()

    def close(self) -> None:
        if self.process and self.progress:
            self.progress.cancel()
            self.process.kill()
            self.process.waitForFinished()

    def _listen(self, refusals: list[str]) -> None:
        while self.process and self.progress and self.process.canReadLine():
            line = bytes(self.process.readLine().data()).decode().strip()
            if line.startswith("!"):
                refusals.append(line[1:])
            elif line.isdecimal() and not self.progress.wasCanceled():
                self.progress.setMaximum(100)
                self.progress.setValue(int(line))

    def _finish(
        self, folder: "tempfile.TemporaryDirectory[str]", refusals: list[str], deliver: Callable[[bytes], object]
    ) -> None:
        process, progress = self.process, self.progress
        assert process and progress
        self.process = self.progress = None
        with folder:
            if progress.wasCanceled():
                self.say("The export was cancelled. Nothing was written.")
            elif process.exitStatus() == QProcess.ExitStatus.NormalExit and process.exitCode() == 0:
                deliver((Path(folder.name) / "made").read_bytes())
            else:
                self.say(refusals[0] if refusals else "The export failed, and nothing was written.")
        progress.hide()
        progress.deleteLater()
        process.deleteLater()

    def _copy(self, content: bytes) -> None:
        QGuiApplication.clipboard().setImage(QImage.fromData(content))
        self.say("The frame is on the clipboard.")

    def _save(self, path: Path, content: bytes) -> None:
        self._write(path, lambda: content)

    def _write(self, path: Path, make: Callable[[], bytes]) -> None:
        file_actions = self.file_actions
        if refusal := file_actions.refusal(path, exporting=True):  # a long export leaves time to open that very file
            self.say(refusal)
        else:
            done = f"Exported {path.name}."
            file_actions.background.start(lambda: atomic.write(path, make()), lambda _: self.say(done), self.say)
