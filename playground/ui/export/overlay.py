"""The ghost and the pen's notes of a saved scene, for an export."""

from playground.core.marks import Mark
from playground.engine.frame import Ink
from playground.engine.worker.service import Service
from playground.scenes.bookmarks import Bookmark, Ghost
from playground.ui.paint.differences import ghost_of


def overlay_of(bookmark: Bookmark) -> tuple[Mark, ...]:
    ghost = _traced(bookmark.ghost) if bookmark.ghost else ()
    return (*ghost, Ink(list(bookmark.ink), dashed=False, role="alert")) if bookmark.ink else ghost


def _traced(ghost: Ghost) -> tuple[Mark, ...]:
    service = Service()
    shown = service.show(ghost.scene.refreshed(), ghost.position, ghost.viewport, ghost.probe)
    while not shown.reached:
        shown = service.show(None, ghost.position, ghost.viewport, ghost.probe)
    return ghost_of(shown.frame)
