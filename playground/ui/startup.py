"""What a new window shows first."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from playground.algorithms import plugged_in
from playground.data.dataset import Dataset
from playground.data.readers import ReadOptions
from playground.engine.scene import first_scene, opening_scene
from playground.scenes import library
from playground.scenes.bookmarks import Bookmark, Lesson
from playground.ui.window import Window
from playground.ui.worker.client import WorkerClient

Start = Path | Dataset | Bookmark | Lesson | None
_MORE_WORK = "There is unsaved work from an earlier window under File ▸ Recover unsaved work."


def open_window(
    start: Start = None,
    options: ReadOptions | None = None,
    plugins: Sequence[Path] = (),
    worker: WorkerClient | None = None,
) -> Window:
    """With nothing to `start` on, it brings back the latest unsaved work, or the very first time shows the tour."""
    scene = first_scene(start) if isinstance(start, Dataset) else opening_scene()
    window = Window(start.scene if isinstance(start, Bookmark) else scene, worker)
    # A window as large as the screen would hang over its edge by the height of the title bar.
    window.showMaximized() if window.height() + 40 > window.screen().availableSize().height() else window.show()
    for plugin in plugins:
        window.plugins.watch(plugin)
    left_behind, settings = window.file_actions.autosave.left_behind(), window.workspace.settings
    waiting = [path.name for path in (left_behind[1:] if start is None else left_behind)]
    is_news = not set(waiting) <= set(settings.value("announced", [], list))  # type: ignore[call-overload]
    if is_news:
        settings.setValue("announced", waiting)
    if isinstance(start, Path):
        window.plugins.when_loaded(lambda: window.file_actions.open(start, options, trusting=True))
    elif isinstance(start, Lesson):
        window.course.open(start)
    elif start is None and left_behind:
        window.plugins.when_loaded(partial(_recover, window, left_behind[0], is_news))
    elif start is None and not plugins and not settings.value("toured"):
        settings.setValue("toured", True)
        tour = library.lesson(library.TOUR)
        window.course.open(tour)
        window.course.go_to(tour.nearest_scene(0) or 0)  # past the title: a newcomer's first sight is a live picture
        window.document.history.clear()
    if is_news and start is not None:
        window.banner.say(_MORE_WORK)
    return window


def _recover(window: Window, path: Path, has_more: bool) -> None:
    document, first = window.document, window.document.scene.algorithm
    window.file_actions.autosave.recover(path)
    document.history.clear()  # what it replaced was only the opening scene
    if first in plugged_in and not document.state.lesson:  # it is what the window was started for
        state = document.state
        if all(scene.algorithm not in plugged_in for scene in state.comparison.scenes(state.scene)):
            document.choose_algorithm(first)
    if has_more:
        window.banner.say(f"{window.banner.text.text()} {_MORE_WORK}")
