"""An autosave's file: the document, and what a window needs to carry on where another left off."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from playground.scenes import files
from playground.scenes.bookmarks import Bookmark, Lesson
from playground.scenes.conversion import restored_file, restored_scene, saved_file, saved_scene
from playground.scenes.schema import SavedAutosave


@dataclass(frozen=True, eq=False)
class Recovery:
    """`digest` is of what `file` held. `tables` are the files that the data came from.

    `index` is the lesson's scene on screen, and `temporary` has those that were changed while presenting.
    `other_data` numbers those of them whose data was replaced, not just edited.
    """

    content: Bookmark | Lesson
    name: str = ""
    modified: bool = True
    file: Path | None = None
    digest: str = ""
    tables: tuple[Path, ...] = ()
    index: int = 0
    temporary: Mapping[int, Bookmark] = field(default_factory=dict)
    other_data: tuple[int, ...] = ()


def encode(work: Recovery) -> bytes:
    whole = saved_file(work.content)
    whole.autosave = SavedAutosave(
        work.name,
        work.modified,
        str(work.file) if work.file else None,
        work.digest,
        list(map(str, work.tables)),
        work.index,
        {index: saved_scene(bookmark) for index, bookmark in work.temporary.items()},
        work.other_data,
    )
    return files.formatted(whole)


def load(path: Path) -> Recovery:
    encoded = files.read(path)
    with files.opening(path.name):
        whole = files.parsed(encoded)
        content, saved = restored_file(whole), whole.autosave
        if saved is None:  # version 1 kept the document alone
            return Recovery(content)
        return Recovery(
            content,
            saved.name,
            saved.modified,
            Path(saved.file) if saved.file else None,
            saved.digest,
            tuple(map(Path, saved.tables)),
            saved.index,
            {index: restored_scene(scene) for index, scene in saved.temporary.items()},
            saved.other_data,
        )


class _Name(msgspec.Struct):
    name: str = ""


class _Named(msgspec.Struct):
    autosave: _Name = msgspec.field(default_factory=_Name)


def name_of(path: Path) -> str:
    """Without building the document. Empty if the file does not tell."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=_Named).autosave.name
    except (OSError, ValueError, RecursionError):
        return ""
