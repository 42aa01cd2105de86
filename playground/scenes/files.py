"""`.playground` files: readable JSON that reopens to the same frame. Opening one never runs code."""

import re
from dataclasses import asdict, dataclass, field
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
from playground.scenes.schema import FORMAT, VERSION, Header, SavedFile, SavedScene, SavedStep, SavedView
from playground.scenes.tables import restored_data, saved_data
from playground.wording import listing

SUFFIX = ".playground"
# Above the largest table that can be imported, once its cells are written as JSON.
MAX_BYTES = 250_000_000


@dataclass(frozen=True, eq=False)
class Bookmark:
    """A scene, and where the user stands in it. Without a viewport the view is fitted to the points."""

    scene: Scene
    position: Position = field(default_factory=Position)
    viewport: Viewport | None = None
    probe: tuple[float, float] | None = None


def save(path: Path, bookmark: Bookmark) -> None:
    content = encode(bookmark)
    _check_size(len(content), "This scene")
    atomic.write(path, content)


def load(path: Path) -> Bookmark:
    try:
        _check_size(path.stat().st_size, path.name)
        return decode(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _check_size(size: int, what: str) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{what} takes {size / 1e6:,.0f} MB; the limit for a scene is {MAX_BYTES // 10**6} MB.")


def encode(bookmark: Bookmark) -> bytes:
    saved = _saved(bookmark)
    rows, saved.data.rows = bytes(saved.data.rows), msgspec.Raw(b"[]")
    outline = msgspec.json.format(msgspec.json.encode(SavedFile(FORMAT, VERSION, saved)), indent=2)
    # The formatter would give each cell a line. Within strings quotes are escaped, so only the real field matches.
    return re.sub(rb'(?m)(?<=^      "rows": )\[\]$', lambda _: rows, outline) + b"\n"


def decode(content: bytes, name: str) -> Bookmark:
    try:
        text = content.decode("utf-8-sig")
        header = msgspec.json.decode(text, type=Header)
        if header.format != FORMAT or header.version < 1:
            raise InputError("It is not a playground file.")
        if header.version > VERSION:
            raise InputError(
                f"It is from a newer playground (format {header.version}; this reads up to {VERSION}). Please update."
            )
        return _restored(msgspec.json.decode(text, type=SavedFile).scene)
    except InputError as error:
        raise InputError(f"Cannot open {name}. {error}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"Cannot open {name}. It is not UTF-8 text (byte {error.start}).") from error
    except (msgspec.MsgspecError, RecursionError) as error:
        raise InputError(f"Cannot open {name}. It is damaged: {error}.") from error


def _saved(bookmark: Bookmark) -> SavedScene:
    scene, position = bookmark.scene, bookmark.position
    grains = find(scene.algorithm).grains
    return SavedScene(
        scene.algorithm,
        asdict(scene.settings()),  # the defaults too, in case a later version changes them
        asdict(scene.preparation),
        scene.test_share,
        scene.sample,
        scene.seed,
        SavedStep(
            grains[min(position.grain, len(grains) - 1)], None if position.ordinal >= LAST else position.ordinal + 1
        ),
        SavedView(**asdict(bookmark.viewport)) if bookmark.viewport else None,
        bookmark.probe,
        saved_data(scene.data),
    )


def _restored(saved: SavedScene) -> Bookmark:
    grains, view = find(saved.algorithm).grains, saved.view
    if saved.step.grain not in grains:
        raise InputError(f"The step's grain must be one of {listing(grains)}, not {saved.step.grain[:30]!r}.")
    if view and not (view.left < view.right and view.bottom < view.top):
        raise InputError("The view has no width or no height.")
    preparation = build(Preparation, saved.preparation)
    return Bookmark(
        Scene(
            restored_data(saved.data),
            saved.algorithm,
            saved.parameters,
            preparation,
            saved.test_share,
            saved.sample,
            saved.seed,
        ),
        Position(LAST if saved.step.number is None else saved.step.number - 1, grains.index(saved.step.grain)),
        Viewport(**msgspec.structs.asdict(view)) if view else None,
        saved.probe,
    )
