"""The open lesson: moving through it, and changing it. Every change is in the document's history."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from playground.data.dataset import Dataset
from playground.engine.scene import opening_scene
from playground.engine.timeline.run import Position
from playground.scenes.bookmarks import MOST_SLIDES, Bookmark, Lesson, Slide, SlideKind, empty_bookmark
from playground.scenes.recovery import Recovery
from playground.ui.state.state import (
    PLAIN_SCENE,
    File,
    OpenLesson,
    Origin,
    Slot,
    State,
    same_work,
    usual_title,
    with_bookmark,
    within_grains,
)
from playground.ui.state.workspace import Workspace


class LessonController:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.document, self.player = workspace, workspace.document, workspace.player

    @property
    def current(self) -> OpenLesson | None:
        return self.document.state.lesson

    def open(self, lesson: Lesson) -> None:
        self.workspace.open_document("Open lesson", Recovery(lesson, modified=False))

    def load_table(self, label: str, data: Dataset, stored: bool = True, table: Path | None = None) -> None:
        """One of the playground's own lessons, as it came, is closed first, or the table would become its scene."""
        state, history = self.document.state, self.document.history
        history.beginMacro(label)
        if state.lesson and not (state.file.path or state.unsaved or self.document.presenting):
            self.close()
        self.document.load_data(label, data, stored, table)
        history.endMacro()

    def close(self) -> None:
        """The scene on screen stays, as a document of its own that has no file."""
        if (current := self.current) and (nearest := current.lesson.nearest_scene(current.index)) != current.index:
            self.go_to(-1 if nearest is None else nearest)
        before = self.document.state
        if before.lesson:
            after = replace(before, file=File(), lesson=None)
            after.file.saved = None if before.unsaved else after
            self.document.apply("Close lesson", lambda: after)

    def go_to(self, index: int) -> bool:
        current = self.current
        if current is None or not 0 <= index < len(current.lesson.slides):
            return False
        self._show("Change scene", replace(current, index=index))
        return True

    def turn(self, by: int) -> bool:
        return self.current is not None and self.go_to(self.current.index + by)

    # A clicker

    def advance(self) -> None:
        """To the next bookmarked step, or the next step if the scene has none; after the last, to the next scene."""
        player, stops = self.player, self.current.slide.stops if self.current else ()
        player.playback.pause()
        if not self.document.state.has_scene:
            self.turn(1)
        elif self.workspace.quiz.waiting:
            self.workspace.quiz.ask_or_reveal()
        elif (stop := self.next_stop()) is not None:
            player.timeline.go(stop)
        elif not (stops or player.timeline.at_end) or not self.turn(1):
            player.timeline.step(1)

    def next_stop(self) -> Position | None:
        rank, stops = self.player.timeline.rank, self.current.slide.stops if self.current else ()
        return min((stop for stop in stops if rank(stop) > rank(self.player.timeline.position)), key=rank, default=None)

    def retreat(self) -> None:
        player, rank, current = self.player, self.player.timeline.rank, self.current
        player.playback.pause()
        if current is None:
            player.timeline.step(-1)
        elif current.slide.has_scene and rank(player.timeline.position) > rank(start := current.slide.start):
            earlier = [stop for stop in (start, *current.slide.stops) if rank(stop) < rank(player.timeline.position)]
            player.timeline.go(max(earlier, key=rank)) if current.slide.stops else player.timeline.step(-1)
        elif self.go_to(current.index - 1):
            slide = current.lesson.slides[current.index - 1]
            player.timeline.go(slide.stops[-1]) if slide.stops else player.timeline.last()
        else:
            player.timeline.step(-1)

    # Editing

    def add_scene(self) -> None:
        """The scene on screen, after the current one. The first starts a lesson.

        Whoever adds a scene, changes it and adds again has been setting up the next: the first goes back to how it was.
        """
        state, current, bookmark = self.document.state, self.current, self.workspace.bookmark()
        slide = Slide(bookmark, usual_title(bookmark))
        if current is None:
            slot = Slot(state.origin, PLAIN_SCENE)
            self._store("New lesson", OpenLesson(Lesson("My lesson", (slide,)), 0, (slot,), added=(slide, slot)))
            return
        if not self._has_room(1):
            return
        if not state.has_scene:
            nearest = current.lesson.nearest_scene(current.index)
            self.add_scenes(Bookmark(opening_scene()) if nearest is None else current.lesson.slides[nearest].bookmark)
            return
        entries, entry, place = current.entries, (slide, Slot(state.origin)), current.index + 1
        if (added := current.added) and not self._saved_since(*added):
            entries[current.index] = added[0], replace(added[1], temporary=current.slot.temporary)
        is_copy = same_work(bookmark, entries[current.index][0].bookmark)
        entries.insert(place, entry)
        self._store("Add scene", replace(current.with_entries(entries), index=place, added=None if is_copy else entry))
        if is_copy:
            self.workspace.said.emit(f"Scene {place + 1} starts as a copy of scene {place}. Changes to it are kept.")
        elif entries[current.index][0] is not current.slide:
            self.workspace.said.emit(f"This is now scene {place + 1}. Scene {place} is as it was when you added it.")

    def add_scenes(self, content: Bookmark | Lesson) -> None:
        """Those of another file, after the current one."""
        slides = content.slides if isinstance(content, Lesson) else (Slide(content, usual_title(content)),)
        if current := self.current:
            self._insert("Add scenes", slides, current.index + 1)

    def add_slide(self, kind: SlideKind, picture: bytes = b"") -> None:
        """One without a scene, after the current slide. A lesson's first title slide goes to its front."""
        if self.current is None:
            self.add_scene()
        assert self.current
        lesson = self.current.lesson
        opens = kind == "title" and all(slide.kind != "title" for slide in lesson.slides)
        slide = Slide(empty_bookmark(), lesson.title if opens else "", kind=kind, picture=picture)
        self._insert(f"Add a {kind} slide", (slide,), 0 if opens else self.current.index + 1)

    def put_picture(self, picture: bytes) -> None:
        """On the picture slide on screen, or else on a new one."""
        if self.current and self.current.slide.kind == "picture":
            self.edit_scene("Change the picture", picture=picture)
        else:
            self.add_slide("picture", picture)

    def _insert(self, label: str, slides: tuple[Slide, ...], place: int) -> None:
        if (current := self.current) and self._has_room(len(slides)):
            entries = current.entries
            entries[place:place] = [(slide, Slot(Origin(slide.bookmark.scene.data.columns))) for slide in slides]
            self._show(label, replace(current.with_entries(entries), index=place))

    def remove_scene(self) -> None:
        if (current := self.current) and len(entries := current.entries) > 1:
            del entries[current.index]
            index, removed = min(current.index, len(entries) - 1), current.removed | {current.slot.key}
            self._show("Remove scene", replace(current.with_entries(entries), index=index, removed=removed))

    def move_scene(self, by: int) -> None:
        if (current := self.current) and 0 <= current.index + by < len(entries := current.entries):
            entries.insert(current.index + by, entries.pop(current.index))
            self._store("Reorder scenes", replace(current.with_entries(entries), index=current.index + by))

    def edit_scene(self, label: str, gesture: object = None, **fields: Any) -> None:
        if current := self.current:
            slide, slot = replace(current.slide, **fields), current.slot
            slide = with_bookmark(slide, slide.bookmark)
            if slot.temporary:
                position = within_grains(slide.bookmark.position, slot.temporary[0].scene)
                slot = replace(slot, temporary=(replace(slot.temporary[0], position=position), slot.temporary[1]))
            added = (slide, slot) if current.added else None
            self._store(label, replace(current.with_entry(slide, slot), added=added), gesture)

    def start_here(self) -> None:
        """Make the scene open at the step, and with the view, on screen."""
        if current := self.current:
            view, stored = self.workspace.bookmark(), current.slide.bookmark
            earliest = min([view.position, *current.slide.stops], key=self.player.timeline.rank)
            position = within_grains(earliest, stored.scene)
            bookmark = replace(stored, position=position, viewport=view.viewport, probe=view.probe)
            bookmark = replace(bookmark, chart=view.chart, layout=view.layout)
            self.edit_scene("Start here", bookmark=bookmark)

    def toggle_stop(self) -> None:
        """Bookmark the step on screen, or take its bookmark away."""
        if (current := self.current) is None:
            return
        rank, here, stored = self.player.timeline.rank, self.player.timeline.position, current.slide.bookmark
        others = [stop for stop in current.slide.stops if rank(stop) != rank(here)]
        stops = others if len(others) < len(current.slide.stops) else [*others, here]
        # The scene must not open later than its first stop, or a clicker would never get there.
        bookmark = replace(stored, position=within_grains(min([stored.position, *stops], key=rank), stored.scene))
        self.edit_scene("Bookmark step", bookmark=bookmark, stops=tuple(sorted(stops, key=rank)))

    def retitle(self, title: str, gesture: object) -> None:
        if current := self.current:
            self._store("Rename lesson", replace(current, lesson=replace(current.lesson, title=title)), gesture)

    # What was changed while presenting

    def keep_temporary(self) -> None:
        if (current := self.current) and current.temporary:
            entries = current.entries
            for index, (slide, slot) in enumerate(entries):
                if slot.temporary:
                    entries[index] = with_bookmark(slide, slot.temporary[0]), Slot(slot.temporary[1], slot.key)
            self._store("Keep changes", replace(current.with_entries(entries), added=None))

    def discard_temporary(self) -> None:
        if (current := self.current) and current.temporary:
            lesson = replace(current, slots=tuple(replace(slot, temporary=None) for slot in current.slots))
            (self._show if current.slot.temporary else self._store)("Discard changes", lesson)

    def _has_room(self, more: int) -> bool:
        assert self.current
        if not (fits := len(self.current.slots) + more <= MOST_SLIDES):
            self.workspace.said.emit(f"A lesson holds at most {MOST_SLIDES} slides.")
        return fits

    def _saved_since(self, added: Slide, slot: Slot) -> bool:
        """Whoever saves a change to a scene means it for that scene."""
        saved = self.document.state.file.saved
        entries = saved.lesson.entries if saved and saved.lesson else []
        return any(each.key is slot.key and not same_work(slide.bookmark, added.bookmark) for slide, each in entries)

    def _store(self, label: str, lesson: OpenLesson, gesture: object = None) -> None:
        self.document.amend(label, gesture, lesson=lesson)

    def _show(self, label: str, lesson: OpenLesson) -> None:
        bookmark, origin = lesson.shown
        state = State.showing(bookmark, origin, self.document.state.file, replace(lesson, added=None))
        self.workspace.show(label, state, bookmark)
