"""The open lesson: moving through it, and changing it. Every change is in the document's history."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from playground.engine.run import Position
from playground.scenes.bookmarks import MOST_SLIDES, Lesson, Slide
from playground.ui.document import LessonOrigin, OpenLesson, State
from playground.ui.workspace import Workspace


class Course:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.document, self.player = workspace, workspace.document, workspace.player
        self._as_left: dict[Slide, State] = {}

    @property
    def current(self) -> OpenLesson | None:
        return self.document.state.lesson

    def open(self, lesson: Lesson, path: Path | None = None, stored: bool = True) -> None:
        self._show("Open lesson", OpenLesson(lesson, 0, LessonOrigin(path, lesson if stored else None)))

    def close(self) -> None:
        if self.current:
            self._store("Close lesson", None)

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
        player.play(False)
        if self.workspace.quiz.waiting:
            self.workspace.quiz.ask_or_reveal()
        elif (stop := self.next_stop()) is not None:
            player.go(stop)
        elif not (stops or player.at_end) or not self.turn(1):
            player.step(1)

    def next_stop(self) -> Position | None:
        rank, stops = self.player.rank, self.current.slide.stops if self.current else ()
        return min((stop for stop in stops if rank(stop) > rank(self.player.position)), key=rank, default=None)

    def retreat(self) -> None:
        player, rank, current = self.player, self.player.rank, self.current
        player.play(False)
        if current is None:
            player.step(-1)
        elif rank(player.position) > rank(start := current.slide.start):
            earlier = [stop for stop in (start, *current.slide.stops) if rank(stop) < rank(player.position)]
            player.go(max(earlier, key=rank)) if current.slide.stops else player.step(-1)
        elif self.go_to(current.index - 1):
            slide = current.lesson.slides[current.index - 1]
            player.go(slide.stops[-1]) if slide.stops else player.last()
        else:
            player.step(-1)

    # Editing

    def add_scene(self) -> None:
        """After the current one. The first starts a lesson."""
        bookmark, current = self.workspace.bookmark(), self.current
        slide = Slide(bookmark, f"{self.player.algorithm.title} on {bookmark.scene.data.name}")
        if current is None:
            self._store("New lesson", OpenLesson(Lesson("My lesson", (slide,)), 0, LessonOrigin()))
        elif len(slides := current.lesson.slides) < MOST_SLIDES:
            place = current.index + 1
            self._arrange("Add scene", [*slides[:place], slide, *slides[place:]], place)
        else:
            self.workspace.said.emit(f"A lesson holds at most {MOST_SLIDES} scenes.")

    def remove_scene(self) -> None:
        if (current := self.current) and len(slides := list(current.lesson.slides)) > 1:
            del slides[current.index]
            lesson = replace(current.lesson, slides=tuple(slides))
            self._show("Remove scene", replace(current, lesson=lesson, index=min(current.index, len(slides) - 1)))

    def move_scene(self, by: int) -> None:
        if (current := self.current) and 0 <= current.index + by < len(slides := list(current.lesson.slides)):
            slides.insert(current.index + by, slides.pop(current.index))
            self._arrange("Reorder scenes", slides, current.index + by)

    def edit_scene(self, label: str, gesture: object = None, **fields: Any) -> None:
        if current := self.current:
            slides = list(current.lesson.slides)
            slides[current.index] = replace(current.slide, **fields)
            self._arrange(label, slides, current.index, gesture)

    def replace_scene(self) -> None:
        if current := self.current:
            bookmark = self.workspace.bookmark()
            same = bookmark.scene.algorithm == current.slide.bookmark.scene.algorithm
            stops = current.slide.stops if same else ()
            bookmark = replace(bookmark, position=min([bookmark.position, *stops], key=self.player.rank))
            self.edit_scene("Update scene", bookmark=bookmark, stops=stops)

    def toggle_stop(self) -> None:
        """Bookmark the step on screen, or take its bookmark away."""
        if (current := self.current) is None or current.slide.bookmark.scene.algorithm != self.player.scene.algorithm:
            self.workspace.said.emit("Add this scene to the lesson first.")
            return
        rank, here = self.player.rank, self.player.position
        others = [stop for stop in current.slide.stops if rank(stop) != rank(here)]
        stops = others if len(others) < len(current.slide.stops) else [*others, here]
        # The scene must not open later than its first stop, or a clicker would never get there.
        bookmark = replace(current.slide.bookmark, position=min([current.slide.bookmark.position, *stops], key=rank))
        self.edit_scene("Bookmark step", bookmark=bookmark, stops=tuple(sorted(stops, key=rank)))

    def retitle(self, title: str, gesture: object) -> None:
        if current := self.current:
            self._store("Rename lesson", replace(current, lesson=replace(current.lesson, title=title)), gesture)

    def _arrange(self, label: str, slides: list[Slide], index: int, gesture: object = None) -> None:
        assert self.current
        lesson = replace(self.current.lesson, slides=tuple(slides))
        self._store(label, replace(self.current, lesson=lesson, index=index), gesture)

    def _store(self, label: str, lesson: OpenLesson | None, gesture: object = None) -> None:
        self.document.apply(label, lambda: replace(self.document.state, lesson=lesson), gesture)

    def _show(self, label: str, lesson: OpenLesson) -> None:
        """While presenting, a scene that is turned back to still has what was drawn on it."""
        if not self.workspace.presenting:
            self._as_left.clear()
        elif self.current:
            self._as_left[self.current.slide] = self.document.state
        bookmark, left = lesson.slide.bookmark, self._as_left.get(lesson.slide)
        if left:
            bookmark = replace(bookmark, scene=replace(bookmark.scene, data=left.scene.data))
        self.workspace.open(label, bookmark, left.origin if left else None, lesson)
