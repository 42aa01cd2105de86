"""Scenes and lessons to and from the fields of their files."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from playground.algorithms import find
from playground.core.parameters import build
from playground.core.preparation import Preparation
from playground.data.dataset import Dataset
from playground.engine.frame import Viewport
from playground.engine.frames.layout import Layout
from playground.engine.scene import Scene
from playground.engine.timeline.run import LAST, Position
from playground.errors import InputError
from playground.scenes.bookmarks import Bookmark, Comparison, Ghost, Lesson, Pane, Slide, empty_bookmark
from playground.scenes.schema import (
    FORMAT,
    VERSION,
    SavedComparison,
    SavedData,
    SavedFile,
    SavedGhost,
    SavedLesson,
    SavedPane,
    SavedRun,
    SavedScene,
    SavedSlide,
    SavedStep,
    SavedView,
)
from playground.scenes.tables import restored_data, saved_data
from playground.wording import listing

# An autosave follows every change of a parameter, and must not convert a large table again each time.
_recently_saved_data = lru_cache(maxsize=4)(saved_data)


def saved_file(content: Bookmark | Lesson) -> SavedFile:
    if isinstance(content, Bookmark):
        return SavedFile(FORMAT, VERSION, scene=saved_scene(content))
    slides = list(map(_saved_slide, content.slides))
    return SavedFile(FORMAT, VERSION, lesson=SavedLesson(content.title, content.summary, slides))


def restored_file(saved: SavedFile) -> Bookmark | Lesson:
    if saved.scene and not saved.lesson:
        return restored_scene(saved.scene)
    if saved.lesson and not saved.scene:
        return Lesson(saved.lesson.title, tuple(map(_restored_slide, saved.lesson.slides)), saved.lesson.summary)
    raise InputError("It must hold either a scene or a lesson.")


def saved_scene(bookmark: Bookmark) -> SavedScene:
    scene, comparison = bookmark.scene, bookmark.comparison
    rivals = [_saved_pane(rival.refreshed().on(scene)) for rival in comparison.rivals]
    panes = SavedComparison(rivals, comparison.place, comparison.together, comparison.shaded)
    return SavedScene(
        **_run_fields(bookmark),
        chart=bookmark.chart,
        also=bookmark.layout.also,
        swapped=bookmark.layout.swapped,
        sliders=bookmark.sliders,
        comparison=panes if rivals else None,
        ink=[stroke.tolist() for stroke in bookmark.ink],
        ghost=_saved_ghost(bookmark.ghost, scene.data) if bookmark.ghost else None,
        data=_saved_data(scene.data),
    )


def restored_scene(saved: SavedScene) -> Bookmark:
    scene, comparison = _restored_run(saved, restored_data(saved.data)), Comparison()
    if panes := saved.comparison:
        rivals = tuple(Pane.of(_restored_pane(rival).on(scene)) for rival in panes.rivals)
        comparison = Comparison(rivals, min(panes.place, len(rivals)), panes.together, panes.shaded)
    return Bookmark(
        scene,
        _restored_step(saved.step, saved.algorithm),
        _restored_view(saved.view),
        saved.probe,
        saved.chart,
        comparison,
        tuple(np.array(stroke) for stroke in saved.ink),
        _restored_ghost(saved.ghost, scene.data) if saved.ghost else None,
        Layout(saved.swapped, saved.also),
        saved.sliders,
    )


def _saved_data(data: Dataset) -> SavedData:
    return msgspec.structs.replace(_recently_saved_data(data))  # a copy, which the caller may change


def _saved_pane(scene: Scene) -> SavedPane:
    # The defaults too, in case a later version changes them.
    return SavedPane(scene.algorithm, asdict(scene.refreshed().settings()), asdict(scene.preparation))


def _restored_pane(saved: SavedPane) -> Pane:
    return Pane(saved.algorithm, saved.parameters, build(Preparation, saved.preparation))


def _saved_step(position: Position, algorithm: str) -> SavedStep:
    grains = find(algorithm).grains
    number = None if position.ordinal >= LAST else position.ordinal + 1
    return SavedStep(grains[min(position.grain, len(grains) - 1)], number)


def _restored_step(saved: SavedStep, algorithm: str) -> Position:
    grains = find(algorithm).grains
    if saved.grain not in grains:
        raise InputError(f"The step's grain must be one of {listing(grains)}, not {saved.grain[:30]!r}.")
    return Position(LAST if saved.number is None else min(saved.number - 1, LAST), grains.index(saved.grain))


def _restored_view(view: SavedView | None) -> Viewport | None:
    if view and not (view.left < view.right and view.bottom < view.top):
        raise InputError("The view has no width or no height.")
    return Viewport(**msgspec.structs.asdict(view)) if view else None


def _run_fields(shown: Bookmark | Ghost) -> dict[str, Any]:
    scene = shown.scene
    return {
        **msgspec.structs.asdict(_saved_pane(scene)),
        "test_share": scene.test_share,
        "hidden_share": scene.hidden_share,
        "sample": scene.sample,
        "seed": scene.seed,
        "step": _saved_step(shown.position, scene.algorithm),
        "view": SavedView(**asdict(shown.viewport)) if shown.viewport else None,
        "probe": shown.probe,
    }


def _restored_run(saved: SavedRun, data: Dataset) -> Scene:
    return _restored_pane(saved).on(
        Scene(data, saved.algorithm, {}, Preparation(), saved.test_share, saved.sample, saved.seed, saved.hidden_share)
    )


def _saved_ghost(ghost: Ghost, shared: Dataset) -> SavedGhost:
    data = ghost.scene.data
    return SavedGhost(**_run_fields(ghost), data=None if data is shared else _saved_data(data))


def _restored_ghost(saved: SavedGhost, shared: Dataset) -> Ghost:
    scene = _restored_run(saved, restored_data(saved.data) if saved.data else shared)
    viewport = _restored_view(saved.view) or Viewport().fitted(scene)
    return Ghost(scene, _restored_step(saved.step, saved.algorithm), viewport, saved.probe)


def _saved_slide(slide: Slide) -> SavedSlide:
    stops = [_saved_step(stop, slide.bookmark.scene.algorithm) for stop in slide.stops]
    scene = saved_scene(slide.bookmark) if slide.has_scene else None
    return SavedSlide(**_plain_fields(slide), stops=stops, scene=scene)


def _restored_slide(saved: SavedSlide) -> Slide:
    if (saved.kind == "scene") != (saved.scene is not None):
        raise InputError(f"A {saved.kind} slide must hold {'no' if saved.scene else 'a'} scene.")
    if saved.scene is None:
        return Slide(empty_bookmark(), **_plain_fields(saved))
    stops = tuple(_restored_step(stop, saved.scene.algorithm) for stop in saved.stops)
    return Slide(restored_scene(saved.scene), stops=stops, **_plain_fields(saved))


def _plain_fields(slide: Slide | SavedSlide) -> dict[str, Any]:
    return {name: getattr(slide, name) for name in ("kind", "title", "text", "markdown", "notes", "hidden", "picture")}
