"""`.playground` files: readable JSON that reopens to the same frame. Opening one never runs code."""

import re
from dataclasses import asdict
from pathlib import Path

import msgspec

from playground.algorithms import find
from playground.core.parameters import build
from playground.core.preparation import Preparation
from playground.engine.frame import Viewport
from playground.engine.run import LAST, Position
from playground.engine.scene import Scene
from playground.errors import InputError
from playground.scenes import atomic
from playground.scenes.bookmarks import Bookmark, Comparison, Lesson, Pane, Slide
from playground.scenes.schema import (
    FORMAT,
    VERSION,
    Header,
    SavedComparison,
    SavedFile,
    SavedLesson,
    SavedPane,
    SavedScene,
    SavedSlide,
    SavedStep,
    SavedView,
)
from playground.scenes.tables import restored_data, saved_data
from playground.wording import listing

SUFFIX = ".playground"
# Above the largest table that can be imported, once its cells are written as JSON.
MAX_BYTES = 250_000_000
# Reading makes an object of every value before any can be checked, so they are counted first.
MOST_VALUES, MOST_LISTS = 30_000_000, 3_000_000


def save(path: Path, content: Bookmark | Lesson) -> None:
    encoded = encode(content)
    _check_size(len(encoded), "This work")
    _check_counts(encoded)
    atomic.write(path, encoded)


def load(path: Path) -> Bookmark | Lesson:
    try:
        _check_size(path.stat().st_size, path.name)
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def first_bookmark(content: Bookmark | Lesson) -> Bookmark:
    return content if isinstance(content, Bookmark) else content.slides[0].bookmark


def _check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} takes {size / 1e6:,.0f} MB; the limit for a file is {MAX_BYTES // 10**6} MB.")


def _check_counts(content: bytes) -> None:
    if content.count(b",") > MOST_VALUES or content.count(b"[") + content.count(b"{") > MOST_LISTS:
        raise InputError(f"One file can hold {MOST_VALUES:,} cells in {MOST_LISTS:,} rows, and this is more.")


def encode(content: Bookmark | Lesson) -> bytes:
    if isinstance(content, Bookmark):
        scenes = [_saved(content)]
        whole = SavedFile(FORMAT, VERSION, scene=scenes[0])
    else:
        slides = list(map(_saved_slide, content.slides))
        scenes = [slide.scene for slide in slides]
        whole = SavedFile(FORMAT, VERSION, lesson=SavedLesson(content.title, content.summary, slides))
    tables = iter([bytes(scene.data.rows) for scene in scenes])
    for scene in scenes:
        scene.data.rows = msgspec.Raw(b"[]")
    outline = msgspec.json.format(msgspec.json.encode(whole), indent=2)
    # The formatter would give each cell a line. Within strings quotes are escaped, so only the real field matches.
    return re.sub(rb'(?m)(?<= "rows": )\[\]$', lambda _: next(tables), outline) + b"\n"


def decode(content: bytes, name: str) -> Bookmark | Lesson:
    try:
        _check_counts(content)
        text = content.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=Header)
        if header.format != FORMAT or header.version < 1:
            raise InputError("It is not a playground file.")
        if header.version > VERSION:
            raise InputError(
                f"It is from a newer playground (format {header.version}; this reads up to {VERSION}). Please update."
            )
        whole = msgspec.json.decode(text, type=SavedFile)
        if whole.scene and not whole.lesson:
            return _restored(whole.scene)
        if whole.lesson and not whole.scene:
            return Lesson(whole.lesson.title, tuple(map(_restored_slide, whole.lesson.slides)), whole.lesson.summary)
        raise InputError("It must hold either a scene or a lesson.")
    except InputError as error:
        raise InputError(f"Cannot open {name}. {error}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"Cannot open {name}. It is not UTF-8 text (byte {error.start}).") from error
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"Cannot open {name}. It is damaged: {error}.") from error


def _saved_pane(scene: Scene) -> SavedPane:
    # The defaults too, in case a later version changes them.
    return SavedPane(scene.algorithm, asdict(scene.settings()), asdict(scene.preparation))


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


def _saved(bookmark: Bookmark) -> SavedScene:
    scene, comparison = bookmark.scene, bookmark.comparison
    rivals = [_saved_pane(rival.on(scene)) for rival in comparison.rivals]
    return SavedScene(
        **msgspec.structs.asdict(_saved_pane(scene)),
        test_share=scene.test_share,
        hidden_share=scene.hidden_share,
        sample=scene.sample,
        seed=scene.seed,
        step=_saved_step(bookmark.position, scene.algorithm),
        view=SavedView(**asdict(bookmark.viewport)) if bookmark.viewport else None,
        probe=bookmark.probe,
        chart=bookmark.chart,
        comparison=SavedComparison(rivals, comparison.place, comparison.together, comparison.shaded)
        if rivals
        else None,
        data=saved_data(scene.data),
    )


def _restored(saved: SavedScene) -> Bookmark:
    view, comparison = saved.view, Comparison()
    if view and not (view.left < view.right and view.bottom < view.top):
        raise InputError("The view has no width or no height.")
    data = restored_data(saved.data)
    scene = _restored_pane(saved).on(
        Scene(data, saved.algorithm, {}, Preparation(), saved.test_share, saved.sample, saved.seed, saved.hidden_share)
    )
    if panes := saved.comparison:
        rivals = tuple(Pane.of(_restored_pane(rival).on(scene)) for rival in panes.rivals)
        comparison = Comparison(rivals, min(panes.place, len(rivals)), panes.together, panes.shaded)
    viewport = Viewport(**msgspec.structs.asdict(view)) if view else None
    return Bookmark(scene, _restored_step(saved.step, saved.algorithm), viewport, saved.probe, saved.chart, comparison)


def _saved_slide(slide: Slide) -> SavedSlide:
    stops = [_saved_step(stop, slide.bookmark.scene.algorithm) for stop in slide.stops]
    return SavedSlide(slide.title, slide.text, slide.notes, stops, slide.hidden, _saved(slide.bookmark))


def _restored_slide(saved: SavedSlide) -> Slide:
    stops = tuple(_restored_step(stop, saved.scene.algorithm) for stop in saved.stops)
    return Slide(_restored(saved.scene), saved.title, saved.text, saved.notes, stops, saved.hidden)
