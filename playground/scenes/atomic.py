"""Writing a file so that a failure or a kill leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from playground.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A draft beside `path`, which takes its place when the block ends well."""
    target = path.resolve()  # through a link, not over it
    draft = target.parent / f".playground-{uuid.uuid4().hex[:12]}.tmp"
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"Cannot save {path}: it is read-only, or not an ordinary file.")
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror or error}. Nothing on disk was changed.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def same_file(one: Path, other: Path) -> bool:
    """Also through a link, or by another spelling of the path."""
    try:
        return one.samefile(other)
    except OSError:
        return False


def among(path: Path, others: Iterable[Path]) -> bool:
    return any(same_file(path, other) for other in others)


def write(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)
