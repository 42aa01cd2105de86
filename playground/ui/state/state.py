"""The open document at one moment: a scene, or a lesson with one of its scenes on screen."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from playground.algorithms import find
from playground.data.column import Column
from playground.data.dataset import Array, Dataset
from playground.engine.scene import Scene
from playground.engine.timeline.run import Position
from playground.scenes.bookmarks import Bookmark, Comparison, Ghost, Lesson, Slide

PLAIN_SCENE = object()  # the key of a scene outside a lesson, which it keeps on becoming a lesson's first


@dataclass(frozen=True, eq=False)
class Origin:
    """Where a scene's data came from. `columns` are those that could be had again from there.

    Edits keep the `key`, and other data has another.
    """

    columns: tuple[Column, ...] = ()
    tables: tuple[Path, ...] = ()
    key: object = field(default_factory=object)


@dataclass(frozen=True, eq=False)
class Slot:
    """What the window knows of a lesson's scene. Its `key` follows it through edits and reordering.

    `temporary` is the scene as it was changed while presenting, until that is kept or discarded.
    """

    origin: Origin
    key: object = field(default_factory=object)
    temporary: tuple[Bookmark, Origin] | None = None


@dataclass(frozen=True, eq=False)
class OpenLesson:
    """There is a slot for each slide. `removed` has the keys of those that the user took out.

    `added` is the slide on screen as it was added, for as long as the user may be setting up the next from it.
    """

    lesson: Lesson
    index: int
    slots: tuple[Slot, ...]
    removed: frozenset[object] = frozenset()
    added: tuple[Slide, Slot] | None = None

    @property
    def slide(self) -> Slide:
        return self.lesson.slides[self.index]

    @property
    def slot(self) -> Slot:
        return self.slots[self.index]

    @property
    def entries(self) -> list[tuple[Slide, Slot]]:
        return list(zip(self.lesson.slides, self.slots, strict=True))

    @property
    def shown(self) -> tuple[Bookmark, Origin]:
        return self.slot.temporary or (self.slide.bookmark, self.slot.origin)

    @property
    def temporary(self) -> dict[int, Bookmark]:
        return {index: slot.temporary[0] for index, slot in enumerate(self.slots) if slot.temporary}

    @property
    def other_data(self) -> tuple[int, ...]:
        """The scenes whose data was replaced while presenting."""
        changed = ((index, slot.temporary[1], slot.origin) for index, slot in enumerate(self.slots) if slot.temporary)
        return tuple(index for index, new, old in changed if new.key is not old.key)

    def with_entries(self, entries: list[tuple[Slide, Slot]]) -> "OpenLesson":
        slides, slots = zip(*entries, strict=True)
        lesson = self.lesson if slides == self.lesson.slides else replace(self.lesson, slides=slides)
        return replace(self, lesson=lesson, slots=slots)

    def with_entry(self, slide: Slide, slot: Slot) -> "OpenLesson":
        entries = self.entries
        entries[self.index] = slide, slot
        return self.with_entries(entries)

    def changed(self, bookmark: Bookmark, origin: Origin, presenting: bool) -> "OpenLesson":
        """An edit outside a presentation builds on any temporary changes, and so keeps them."""
        if not presenting:
            return self.with_entry(with_bookmark(self.slide, bookmark), Slot(origin, self.slot.key))
        temporary = None if same_work(bookmark, self.slide.bookmark) else (bookmark, origin)
        return self.with_entry(self.slide, replace(self.slot, temporary=temporary))


@dataclass(eq=False)
class File:
    """Shared by all the states of one document, so undoing an Open also undoes where Save writes.

    `saved` is the state that needs no saving, and `written` the one in the file, whose bytes have the `digest`.
    """

    path: Path | None = None
    digest: str = ""
    saved: "State | None" = None
    written: "State | None" = None


@dataclass(frozen=True, eq=False)
class State:
    scene: Scene
    origin: Origin
    file: File
    comparison: Comparison = field(default_factory=Comparison)
    ink: tuple[Array, ...] = ()
    ghost: Ghost | None = None
    lesson: OpenLesson | None = None
    sliders: tuple[str, ...] = ()

    @staticmethod
    def showing(bookmark: Bookmark, origin: Origin, file: File, lesson: OpenLesson | None = None) -> "State":
        return State(
            bookmark.scene, origin, file, bookmark.comparison, bookmark.ink, bookmark.ghost, lesson, bookmark.sliders
        )

    def bookmark(self, view: Bookmark | None = None) -> Bookmark:
        """At the step, and with the view, of another."""
        view = view or Bookmark(self.scene)
        return replace(
            view, scene=self.scene, comparison=self.comparison, ink=self.ink, ghost=self.ghost, sliders=self.sliders
        )

    @property
    def has_scene(self) -> bool:
        """Whether there is one on screen, and not a title, text or picture slide."""
        return self.lesson is None or self.lesson.slide.has_scene

    @property
    def name(self) -> str:
        if self.file.path:
            return self.file.path.name
        return self.lesson.lesson.title if self.lesson else self.scene.data.name

    @property
    def modified(self) -> bool:
        saved = self.file.saved
        if saved is None or (saved.lesson is None) != (self.lesson is None):
            return True
        if self.lesson and saved.lesson:
            return self.lesson.lesson is not saved.lesson.lesson
        return not same_work(self.bookmark(), saved.bookmark())

    @property
    def unsaved(self) -> bool:
        return self.modified or bool(self.lesson and self.lesson.temporary)

    @property
    def has_own_points(self) -> bool:
        return bool(len(self.scene.data)) and self.scene.data.columns is not self.origin.columns

    @property
    def origins(self) -> Mapping[object, Origin]:
        """Of each scene that Save would write, by its key."""
        return {slot.key: slot.origin for slot in self.lesson.slots} if self.lesson else {PLAIN_SCENE: self.origin}

    @property
    def tables(self) -> tuple[Path, ...]:
        """The files that any of its data came from."""
        temporary = [slot.temporary[1] for slot in (self.lesson.slots if self.lesson else ()) if slot.temporary]
        origins = [*self.origins.values(), *temporary]
        return tuple(dict.fromkeys(table for origin in origins for table in origin.tables))

    def on_plane_of(self, other: "State") -> bool:
        """Whether a place on the canvas means the same in both."""
        ours, theirs = self.scene.data, other.scene.data
        return ours.axes == theirs.axes and (self.origin is other.origin or same_generator(ours, theirs))

    def loss(self) -> str:
        """What a save would drop from the file, other than by an edit, in words to follow its name; or empty."""
        if (written := self.file.written) is None:
            return ""
        if written.lesson and not self.lesson:
            return "holds a whole lesson. Saving would leave only this one scene."
        ours, removed = self.origins, self.lesson.removed if self.lesson else frozenset()
        data = {origin.key for origin in ours.values()}
        for number, (key, origin) in enumerate(written.origins.items(), 1):
            if key in removed:
                continue
            if key not in ours:
                return f"has a scene {number} that is no longer in this lesson. Saving would lose it."
            if origin.key not in data:
                return f"has other data{f' in scene {number}' if written.lesson else ''}. Saving would lose that data."
        return ""


def same_generator(one: Dataset, other: Dataset) -> bool:
    return bool(one.recipe and other.recipe and one.recipe.generator == other.recipe.generator)


def _shared(scene: Scene) -> tuple[object, ...]:
    """What all the panes of a comparison have in common."""
    return scene.data, scene.test_share, scene.sample, scene.seed, scene.hidden_share


def essentials(scene: Scene) -> tuple[object, ...]:
    """Equal for scenes that give the same run."""
    return scene.algorithm, scene.parameters, scene.preparation, _shared(scene)


def same_work(one: Bookmark, other: Bookmark) -> bool:
    """Whatever the step, the view and the pane that has the controls."""
    same_overlay = one.ink is other.ink and one.ghost is other.ghost
    return same_overlay and one.sliders == other.sliders and _panes(one) == _panes(other)


def _panes(bookmark: Bookmark) -> list[object]:
    scene, comparison = bookmark.scene, bookmark.comparison
    panes: list[object] = [(pane.algorithm, pane.parameters, pane.preparation) for pane in comparison.rivals]
    panes.insert(comparison.place, (scene.algorithm, scene.parameters, scene.preparation))
    return [_shared(scene), *panes, comparison.together, comparison.shaded]


def within_grains(position: Position, scene: Scene) -> Position:
    return replace(position, grain=min(position.grain, len(find(scene.algorithm).grains) - 1))


def usual_title(bookmark: Bookmark) -> str:
    return f"{find(bookmark.scene.algorithm).title} on {bookmark.scene.data.name}"


def with_bookmark(slide: Slide, bookmark: Bookmark) -> Slide:
    """A title that nobody has typed follows the scene."""
    if not slide.has_scene:
        return slide
    title = usual_title(bookmark) if slide.title == usual_title(slide.bookmark) else slide.title
    stops = tuple(dict.fromkeys(within_grains(stop, bookmark.scene) for stop in slide.stops))
    return replace(slide, bookmark=bookmark, title=title, stops=stops)
