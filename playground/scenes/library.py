"""The lessons that come with the playground.

Each is a TOML file in `assets/lessons/` that names its data rather than holding it. Its number sets its place.
"""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from playground.algorithms import find
from playground.bundled import ASSETS
from playground.core.parameters import build
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.dataset import Dataset, Recipe, drawn
from playground.data.edits import add_points, class_names
from playground.data.generators import generate
from playground.engine.run import LAST, Position
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark, Comparison, Lesson, Pane, Slide

TOUR = "tour"


@cache
def outlines() -> dict[str, dict[str, Any]]:
    paths = sorted((ASSETS / "lessons").glob("*.toml"))
    return {path.stem.partition("-")[2]: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


@cache
def lesson(name: str) -> Lesson:
    """A slide takes the lesson's `defaults` for whatever it leaves out."""
    outline = outlines()[name]
    slides = tuple(_slide(outline.get("defaults", {}) | entry) for entry in outline["slides"])
    return Lesson(outline["title"], slides, outline["summary"])


def _slide(entry: dict[str, Any]) -> Slide:
    pane, grains = _pane(entry), find(entry["algorithm"]).grains
    scene = pane.on(
        Scene(
            _data(entry),
            pane.algorithm,
            test_share=entry.get("test_share", 0),
            seed=entry.get("seed", 0),
            hidden_share=entry.get("hidden_share", 0),
        )
    )

    def position(step: int | str) -> Position:
        return Position(LAST if step == "last" else int(step) - 1, grains.index(entry.get("grain", grains[0])))

    comparison = Comparison(tuple(map(_pane, entry.get("rivals", ()))), together=entry.get("together", False))
    probe = (float(entry["probe"][0]), float(entry["probe"][1])) if "probe" in entry else None
    bookmark = Bookmark(scene, position(entry.get("step", 1)), None, probe, entry.get("chart", ""), comparison)
    stops, hidden = tuple(map(position, entry.get("stops", ()))), tuple(entry.get("hidden", ()))
    return Slide(bookmark, entry["title"], entry["text"], entry.get("notes", ""), stops, hidden)


def _pane(entry: dict[str, Any]) -> Pane:
    return Pane(entry["algorithm"], entry.get("parameters", {}), build(Preparation, entry.get("preparation", {})))


def _data(entry: dict[str, Any]) -> Dataset:
    """`data` is a name or a generator's recipe. `points`, rows of x, y and class, are added to it or stand alone."""
    source = entry.get("data")
    if source is None:
        data = drawn("Drawing", np.empty((0, 2)), np.empty(0), class_names((), 2))
    else:
        data = catalogue.load(source) if isinstance(source, str) else generate(Recipe(**source))
    data = data.with_roles(None, entry.get("target"))
    data = data.with_roles(data.trainable if entry.get("features") == "all" else entry.get("features"))
    for x, y, label in entry.get("points", ()):
        data = replace(add_points(data, np.array([[x, y]], float), label), recipe=None)
    return data
