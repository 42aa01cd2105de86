"""The lessons that come with the playground.

Each is a TOML file in `assets/lessons/` that names its data rather than holding it. `assets/course.toml` puts
them in order, in chapters.
"""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from playground.algorithms import find
from playground.bundled import ASSETS
from playground.core.parameters import build
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.dataset import Dataset, Recipe, blank
from playground.data.edits import add_points
from playground.engine.frames.layout import Layout
from playground.engine.scene import Scene, example_scene
from playground.engine.timeline.run import LAST, Position
from playground.scenes.bookmarks import Bookmark, Comparison, Lesson, Pane, Slide, empty_bookmark
from playground.system import native_keys

TOUR = "tour"


@dataclass(frozen=True)
class Chapter:
    title: str
    lessons: tuple[str, ...]


@cache
def _course() -> dict[str, Any]:
    return tomllib.loads((ASSETS / "course.toml").read_text(encoding="utf-8"))


def chapters() -> tuple[Chapter, ...]:
    return tuple(Chapter(chapter["title"], tuple(chapter["lessons"])) for chapter in _course()["chapters"])


@cache
def outlines() -> dict[str, dict[str, Any]]:
    """In the order of the course."""
    names = (name for chapter in chapters() for name in chapter.lessons)
    return {name: tomllib.loads((ASSETS / "lessons" / f"{name}.toml").read_text(encoding="utf-8")) for name in names}


def cover(name: str) -> Bookmark:
    """The scene that stands for a lesson, without loading the data of its other slides."""
    outline, choice = outlines()[name], _course()["covers"].get(name, {})
    bookmark = _slide(outline.get("defaults", {}) | outline["slides"][choice.get("slide", 0) - 1]).bookmark
    scene = bookmark.comparison.scenes(bookmark.scene)[choice.get("pane", 1) - 1]
    return Bookmark(scene, Position(choice["step"] - 1 if "step" in choice else LAST))


@cache
def lesson(name: str) -> Lesson:
    """A slide takes the lesson's `defaults` for whatever it leaves out."""
    outline = outlines()[name]
    slides = tuple(_slide(outline.get("defaults", {}) | entry) for entry in outline["slides"])
    return Lesson(outline["title"], slides, outline["summary"])


def _slide(entry: dict[str, Any]) -> Slide:
    text, notes = native_keys(entry["text"]), native_keys(entry.get("notes", ""))
    if "kind" in entry:
        return Slide(empty_bookmark(), entry["title"], text, notes, kind=entry["kind"])
    pane, grains = _pane(entry), find(entry["algorithm"]).grains
    start = _start(entry)
    if start.algorithm == pane.algorithm:
        pane = replace(pane, parameters={**start.parameters, **pane.parameters})
    scene = pane.on(
        replace(start, **{key: entry[key] for key in ("test_share", "seed", "hidden_share") if key in entry})
    )

    def position(step: int | str) -> Position:
        return Position(LAST if step == "last" else int(step) - 1, grains.index(entry.get("grain", grains[0])))

    rivals = tuple(map(_pane, entry.get("rivals", ())))
    place = entry.get("pane", 1) - 1  # of the slide's own scene, which the caption and the charts are about
    comparison = Comparison(rivals, place, together=entry.get("together", False), shaded=entry.get("shaded", True))
    probe = (float(entry["probe"][0]), float(entry["probe"][1])) if "probe" in entry else None
    step, chart = position(entry.get("step", 1)), entry.get("chart", "")
    layout, sliders = Layout(entry.get("swapped")), tuple(entry.get("sliders", ()))
    bookmark = Bookmark(scene, step, None, probe, chart, comparison, layout=layout, sliders=sliders)
    stops, hidden = tuple(map(position, entry.get("stops", ()))), tuple(entry.get("hidden", ()))
    return Slide(bookmark, entry["title"], text, notes, stops, hidden)


def _start(entry: dict[str, Any]) -> Scene:
    """A slide with no `data` may name the entry whose `example` it starts from, settings and all."""
    if "example" in entry and "data" not in entry:
        return example_scene(entry["example"], find(entry["example"]).works)
    return Scene(_data(entry), entry["algorithm"])


def _pane(entry: dict[str, Any]) -> Pane:
    return Pane(entry["algorithm"], entry.get("parameters", {}), build(Preparation, entry.get("preparation", {})))


def _data(entry: dict[str, Any]) -> Dataset:
    """`data` is a name or a generator's recipe. `points`, rows of x, y and class, are added to it or stand alone."""
    source = entry.get("data")
    data = blank() if source is None else catalogue.load(source if isinstance(source, str) else Recipe(**source))
    data = data.with_roles(None, entry.get("target"))
    data = data.with_roles(data.trainable if entry.get("features") == "all" else entry.get("features"))
    for x, y, label in entry.get("points", ()):
        data = replace(add_points(data, np.array([[x, y]], float), label), recipe=None)
    return catalogue.with_plain_names(data, source)
