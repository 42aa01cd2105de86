"""The picture on a slide: a PNG or a JPEG of bounded size, kept in the lesson's own file."""

import io
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from playground.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
LONGEST_SIDE = 1920
MOST_BYTES = 2_000_000
MOST_SOURCE_BYTES = 50_000_000
MOST_SOURCE_PIXELS = 64_000_000
_SOURCE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")


def read(path: Path) -> bytes:
    """As `embedded`, from a file."""
    try:
        with path.open("rb") as file:
            source = file.read(MOST_SOURCE_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    if len(source) > MOST_SOURCE_BYTES:
        raise InputError(f"{path.name} is larger than {MOST_SOURCE_BYTES // 10**6} MB, the limit for a picture.")
    return embedded(source, path.name)


def embedded(source: bytes, name: str) -> bytes:
    """Its pixels alone, shrunk to fit. A camera's record of the place and the time is left behind."""
    image = _decoded(source, name, _SOURCE_FORMATS, MOST_SOURCE_PIXELS)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    for kind, quality in (("PNG", 0), ("JPEG", 90), ("JPEG", 70), ("JPEG", 30)):
        file = io.BytesIO()
        image.save(file, kind, quality=quality)
        if file.tell() <= MOST_BYTES:
            return file.getvalue()
    raise InputError(f"{name} cannot be made smaller than {MOST_BYTES // 10**6} MB.")


def pixels(picture: bytes) -> "Image":
    """Of an embedded picture, in RGB."""
    return _decoded(picture, "This slide's picture", ("PNG", "JPEG"), LONGEST_SIDE**2)


def _decoded(source: bytes, name: str, formats: tuple[str, ...], most_pixels: int) -> "Image":
    """Upright, and on white: a drawing in black on nothing would vanish in the dark theme."""
    from PIL import Image, ImageOps  # not needed for a launch

    too_large = f"{name} has more than {most_pixels:,} pixels."
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(source), formats=formats) as opened:
            if opened.width * opened.height > most_pixels:
                raise InputError(too_large)
            upright = ImageOps.exif_transpose(opened)
            if upright.mode == "I;16":  # converting would clip its greys to white
                upright = upright.point(lambda grey: grey / 256)
            upright = upright.convert("RGBA")
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(too_large) from error
    except Exception as error:  # each decoder has its own
        raise InputError(f"{name} is damaged, or is not one of: {', '.join(formats)}.") from error
    image = Image.new("RGB", upright.size, "white")
    image.paste(upright, mask=upright)
    return image
