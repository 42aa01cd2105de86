"""What a file holds: one scene as the user left it, or a lesson of several."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, get_args

from playground.algorithms import find
from playground.core.algorithm import Example
from playground.core.parameters import specs
from playground.core.preparation import Preparation
from playground.data.dataset import blank
from playground.engine.frame import Viewport
from playground.engine.frames.layout import Layout
from playground.engine.scene import Scene, accepted, example_scene
from playground.engine.timeline.run import LAST, Position
from playground.textbook.arrays import Array

MOST_PANES = 4
MOST_SLIDES = 200
Panel = Literal["tools", "data", "algorithms", "parameters", "working", "charts"]
PANELS: tuple[Panel, ...] = get_args(Panel)
MOST_SLIDERS = 4
SlideKind = Literal["scene", "title", "text", "picture"]


@dataclass(frozen=True, eq=False)
class Pane:
    """What may differ between the panes of a comparison. The points, the split and the seed are shared."""

    algorithm: str
    parameters: Mapping[str, Any]
    preparation: Preparation

    @staticmethod
    def of(scene: Scene) -> "Pane":
        return Pane(scene.algorithm, scene.parameters, scene.preparation)

    def on(self, scene: Scene) -> Scene:
        return replace(scene, algorithm=self.algorithm, parameters=self.parameters, preparation=self.preparation)

    def refreshed(self) -> "Pane":
        """Without the parameters that a reloaded plug-in no longer takes."""
        kept = accepted(self.algorithm, self.parameters)
        return self if len(kept) == len(self.parameters) else replace(self, parameters=kept)


@dataclass(frozen=True)
class Comparison:
    """The other panes. The scene's own stands at `place` among them. Unless `together`, each is at its last step."""

    rivals: tuple[Pane, ...] = ()
    place: int = 0
    together: bool = True
    shaded: bool = True

    def scenes(self, scene: Scene) -> list[Scene]:
        others = [rival.refreshed().on(scene) for rival in self.rivals]
        return [*others[: self.place], scene, *others[self.place :]]


@dataclass(frozen=True, eq=False)
class Ghost:
    """A pinned result, as what reproduces it. Its boundary is traced within `viewport`, on the slice at `probe`."""

    scene: Scene
    position: Position
    viewport: Viewport
    probe: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Bookmark:
    """A scene, and where the user stands in it. Without a viewport the view is fitted to the points.

    `chart` is the title of the first view beside the canvas; empty lets the entry choose. `ink` is the pen's strokes,
    each of shape (points, 2) in the units of the axes. `sliders` names the parameters to offer while presenting.
    """

    scene: Scene
    position: Position = field(default_factory=Position)
    viewport: Viewport | None = None
    probe: tuple[float, float] | None = None
    chart: str = ""
    comparison: Comparison = field(default_factory=Comparison)
    ink: tuple[Array, ...] = ()
    ghost: Ghost | None = None
    layout: Layout = field(default_factory=Layout)
    sliders: tuple[str, ...] = ()

    @property
    def start(self) -> Position:
        at_the_end = self.comparison.rivals and not self.comparison.together
        return replace(self.position, ordinal=LAST) if at_the_end else self.position


def example_bookmark(algorithm: str, example: Example) -> Bookmark:
    """At its first step, and at the step size that suits a lecture."""
    return Bookmark(example_scene(algorithm, example), Position(0, find(algorithm).opening_grain))


@cache
def empty_bookmark() -> Bookmark:
    return Bookmark(Scene(blank(), "svm"))


def variant_bookmark(algorithm: str, variant: Mapping[str, Any]) -> Bookmark:
    """The entry's own example, with these settings too."""
    example = find(algorithm).works
    parameters = with_variant(algorithm, example.parameters, variant)
    return example_bookmark(algorithm, replace(example, parameters=parameters))


def with_variant(algorithm: str, parameters: Mapping[str, Any], variant: Mapping[str, Any] | None) -> dict[str, Any]:
    """Also makes any other choice that a setting needs in order to count."""
    declared, merged = specs(find(algorithm).parameters), dict(parameters)
    for name, value in (variant or {}).items():
        for other, wanted in declared[name].when.items():
            if merged.get(other, declared[other].default) not in wanted:
                merged[other] = wanted[0]
        merged = {other: given for other, given in merged.items() if other not in declared[name].clears}
        merged[name] = declared[name].parse(name, value)
    return merged


@dataclass(frozen=True, eq=False)
class Slide:
    """`text` is for students and `notes` for the lecturer alone. A clicker jumps between `stops`, if there are any.

    A title, text or picture slide has no scene: its bookmark is `empty_bookmark()`, and is not saved.
    """

    bookmark: Bookmark
    title: str = ""
    text: str = ""
    notes: str = ""
    stops: tuple[Position, ...] = ()
    hidden: tuple[Panel, ...] = ()
    markdown: bool = True
    kind: SlideKind = "scene"
    picture: bytes = b""

    @property
    def has_scene(self) -> bool:
        return self.kind == "scene"

    @property
    def start(self) -> Position:
        return self.bookmark.start


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    slides: tuple[Slide, ...]
    summary: str = ""

    def nearest_scene(self, index: int) -> int | None:
        """The last slide up to this one that has a scene, or else the first after it."""
        places = (*range(index, -1, -1), *range(index + 1, len(self.slides)))
        return next((place for place in places if self.slides[place].has_scene), None)
