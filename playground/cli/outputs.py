"""No output replaces an input."""

from collections.abc import Iterable
from pathlib import Path

from playground.errors import InputError
from playground.scenes import atomic, files


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    if atomic.among(output, inputs):
        raise InputError(f"{output} is an input of this command, and would be lost. Give the output another name.")


def check_scene_name(output: Path) -> None:
    """A scene is never written over a table, a script or anything else that the name may have been a slip for."""
    if output.suffix.lower() != files.SUFFIX and output.exists() and not _is_scene(output):
        raise InputError(f"{output} exists and is not a scene. Give the scene a name that ends in {files.SUFFIX}.")


def _is_scene(path: Path) -> bool:
    try:
        files.load(path)
    except InputError:
        return False
    return True
