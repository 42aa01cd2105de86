"""Material Design icons, by QtAwesome."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QIcon
from qtawesome import IconicFont


@cache
def _font() -> IconicFont:
    """Only this one. `qtawesome.icon` would load a dozen, and on Windows install them for the user."""
    folder = Path(str(files("qtawesome") / "fonts"))
    outlines, codes = (next(folder.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    return IconicFont(("mdi6", outlines, codes, str(folder)))


@cache
def icon(name: str, ink: str, disabled: str) -> QIcon:
    made: QIcon = _font().icon(f"mdi6.{name}", color=ink, color_disabled=disabled)
    return made
