"""Which of a scene's parameters can be sliders on its slide."""

from playground.core.parameters import Spec, specs
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark


def slidable(scene: Scene) -> dict[str, Spec]:
    """The parameters that have a slider, and that matter with the others as they are."""
    values = scene.refreshed().settings()
    numeric = {name: spec for name, spec in specs(values).items() if spec.kind in ("number", "integer")}
    return {name: spec for name, spec in numeric.items() if spec.slider and spec.applies(values)}


def chosen_sliders(bookmark: Bookmark) -> dict[str, Spec]:
    """Those that the scene can have: they may have been chosen for another algorithm."""
    offered = slidable(bookmark.scene) if bookmark.sliders else {}
    return {name: offered[name] for name in bookmark.sliders if name in offered}
