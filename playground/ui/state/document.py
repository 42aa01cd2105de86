"""The one open document, a scene or a lesson, and the history of its edits."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from playground.algorithms import find
from playground.data.dataset import Array, Dataset
from playground.data.synthetic.generators import generate
from playground.engine.frames.layout import Layout
from playground.engine.frames.views import NOT_CHARTS
from playground.engine.scene import Scene, suitable_test_share
from playground.errors import InputError, Offer
from playground.labs import PREFIX
from playground.scenes.bookmarks import Bookmark, with_variant
from playground.system import native_keys
from playground.ui.state.state import File, Origin, State, same_generator, same_work, within_grains

MOST_UNDOS = 1_000
NO_SCENE = native_keys("This slide has no scene to change. Turn to one that has, or press Ctrl+K to add one.")


class _Edit(QUndoCommand):
    def __init__(self, document: "Document", label: str, after: State, gesture: object) -> None:
        super().__init__(label)
        self.document, self.before, self.after, self.gesture = document, document.state, after, gesture

    def redo(self) -> None:
        self.document.adopt(self.after)

    def undo(self) -> None:
        self.document.adopt(self.before)

    def id(self) -> int:
        return -1 if self.gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other.gesture is not self.gesture:
            return False
        self.after = other.after
        return True


class Document(QObject):
    """Changes made with the same `gesture`, any object that stands for one stroke or drag, are one undo.

    An edit to a lesson's scene goes into the lesson, with the view that `on_screen` gives.
    """

    changed = Signal(object)  # with the State before
    saved = Signal()
    selection_changed = Signal()
    refused = Signal(str)

    def __init__(self, scene: Scene, on_screen: Callable[[], Bookmark], parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.state = State(scene, Origin(scene.data.columns), File())
        self.state.file.saved = self.state
        self.on_screen, self.presenting = on_screen, False
        self.read_only = ""  # the reason, if it takes no edits
        self.history = QUndoStack(self, undoLimit=MOST_UNDOS)
        self.selection: Array = np.empty(0, int)
        self._parameters: dict[str, Scene] = {}  # each algorithm's last scene

    @property
    def scene(self) -> Scene:
        return self.state.scene

    @property
    def data(self) -> Dataset:
        return self.scene.data

    @property
    def modified(self) -> bool:
        return self.state.modified

    def take_as_given(self) -> None:
        """What a window was started on is not unsaved work."""
        if not (self.state.file.path or self.state.lesson):
            self.state.file.saved = self.state
            self.saved.emit()

    def adopt(self, state: State) -> None:
        state = replace(state, scene=state.scene.refreshed())
        before, self.state = self.state, state
        if len(self.selection) and state.scene.data is not before.scene.data:
            kept = before.scene.data.ids[self.selection] if state.origin is before.origin else np.empty(0)
            self.selection = np.flatnonzero(np.isin(self.data.ids, kept))
        self.changed.emit(before)

    def select(self, rows: Array | list[int]) -> None:
        if not np.array_equal(rows, self.selection):
            self.selection = np.array(rows, int)
            self.selection_changed.emit()

    def apply(self, label: str, make: Callable[[], State], gesture: object = None) -> bool:
        """False, with the reason announced, if the change cannot be made."""
        try:
            self.history.push(_Edit(self, label, self._completed(make()), gesture))
        except InputError as error:
            self.refused.emit(str(error))
            return False
        return True

    def _completed(self, after: State) -> State:
        """With all that follows from an edit."""
        before = self.state
        if self.read_only:
            raise InputError(self.read_only)
        if after.file is not before.file or after.lesson is not before.lesson:
            return after
        if not before.has_scene:
            raise InputError(NO_SCENE)
        if not after.on_plane_of(before):
            after = replace(after, ink=(), ghost=None)
        if (lesson := after.lesson) is None:  # with other data it is another scene, which has no file yet
            return after if after.origin.key is before.origin.key else replace(after, file=File())
        if same_work(after.bookmark(), before.bookmark()):
            return after
        view = replace(self.on_screen(), position=within_grains(lesson.slide.bookmark.position, after.scene))
        if needs_refit(before, after):
            view = replace(view, viewport=None, probe=None)
        view = views_after(view, before, after)
        return replace(after, lesson=lesson.changed(after.bookmark(view), after.origin, self.presenting))

    def keep_layout(self, layout: Layout, chart: str) -> None:
        """A lesson's scene keeps it as an edit. A scene on its own is saved as it is on screen."""
        if (lesson := self.state.lesson) and lesson.slide.has_scene and not self.presenting:
            slide = replace(lesson.slide, bookmark=replace(lesson.slide.bookmark, layout=layout, chart=chart))
            self.amend("Arrange the charts", lesson=lesson.with_entry(slide, lesson.slot))

    def amend(self, label: str, gesture: object = None, **fields: Any) -> None:
        """Change fields of the state, such as the `ink` or the `lesson`."""
        self.apply(label, lambda: replace(self.state, **fields), gesture)

    def change(self, label: str, gesture: object = None, **fields: Any) -> bool:
        return self.apply(label, lambda: replace(self.state, scene=replace(self.scene, **fields)), gesture)

    def take(self, offer: Offer) -> None:
        def changed() -> State:
            scene = self.scene.with_data(offer.changes["data"]) if "data" in offer.changes else self.scene
            return replace(self.state, scene=replace(scene, **offer.changes))

        self.apply(offer.label, changed)

    def set_parameters(self, label: str, values: dict[str, Any], gesture: object = None) -> bool:
        return self.change(label, gesture, parameters={**self.scene.parameters, **values})

    def edit(self, label: str, edit: Callable[[Dataset], Dataset], gesture: object = None) -> bool:
        def edited() -> State:
            data = edit(self.data)
            same_features = data.features == self.data.features
            scene = replace(self.scene, data=data) if same_features else self.scene.with_data(data)
            return replace(self.state, scene=scene)

        return self.apply(label, edited, gesture)

    def choose_algorithm(self, algorithm: str, variant: Mapping[str, Any] | None = None) -> None:
        """With the parameters that it had last time. An experiment takes over the learner on screen."""
        if algorithm != self.scene.algorithm:
            self._parameters[self.scene.algorithm] = self.scene
            last = self._parameters[algorithm].refreshed() if algorithm in self._parameters else None
            if last and (last.data.name, last.data.features) != (self.data.name, self.data.features):
                last = last.with_data(self.data)
            parameters = {**(last.parameters if last else {}), **self.scene.handed_to(find(algorithm))}
            if algorithm == PREFIX + self.scene.algorithm:  # a lab takes over its entry's run
                parameters = dict(self.scene.parameters)
            parameters = with_variant(algorithm, parameters, variant)
            self.change("Choose algorithm", algorithm=algorithm, parameters=parameters)
        elif variant:
            self.change("Choose variant", parameters=with_variant(algorithm, self.scene.parameters, variant))

    def load_data(self, label: str, data: Dataset, stored: bool = True, table: Path | None = None) -> None:
        """Data that is not `stored` anywhere, as after a paste, counts as unsaved."""
        scene = replace(self.scene.with_data(data), sample=None)
        if not (data.recipe and self.data.recipe):
            usual = self.scene.test_share if suitable_test_share(self.data) else suitable_test_share(data)
            scene = replace(scene, test_share=suitable_test_share(data, usual))
        self.load_scene(label, scene, Origin(data.columns if stored else (), (table,) if table else ()))

    def load_scene(self, label: str, scene: Scene, origin: Origin | None = None, gesture: object = None) -> None:
        origin = origin or Origin(scene.data.columns)
        if same_generator(scene.data, self.data) and _as_generated(self.data):  # only a setting has changed
            origin = replace(origin, key=self.state.origin.key)
        self.amend(label, gesture, scene=scene, origin=origin)


def needs_refit(before: State, after: State) -> bool:
    return not after.on_plane_of(before) or before.scene.preparation.scaling != after.scene.preparation.scaling


def views_after(view: Bookmark, before: State, after: State) -> Bookmark:
    """Another algorithm has other charts."""
    if after.scene.algorithm == before.scene.algorithm:
        return view
    return replace(view, chart=view.chart if view.chart in NOT_CHARTS else "", layout=Layout())


def _as_generated(data: Dataset) -> bool:
    assert data.recipe
    fresh = generate(data.recipe)
    return fresh.names == data.names and np.array_equal(fresh.matrix(fresh.names), data.matrix(data.names), True)
