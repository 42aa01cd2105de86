"""Material Design icons, by QtAwesome."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from PySide6.QtGui import QIcon
from qtawesome.iconic_font import FontError, IconicFont

SIDE = 80  # pixels: four times a button's icon, for any screen's scaling


@cache
def _font() -> IconicFont | None:
    """Only this one. `qtawesome.icon` would load a dozen, and on Windows install them for the user."""
    folder = Path(str(files("qtawesome") / "fonts"))
    outlines, codes = (next(folder.glob(f"materialdesignicons6-*.{suffix}")).name for suffix in ("ttf", "json"))
    try:
        return IconicFont(("mdi6", outlines, codes, str(folder)))
    except FontError:  # a Windows policy may block any font that is not installed
        return None


@cache
def icon(name: str, ink: str, disabled: str) -> QIcon:
    """Empty without the font, and then a button shows its text."""
    made = QIcon()
    if font := _font():
        # QtAwesome's own icon draws itself in Python at every paint, which adds 3 ms to a frame.
        drawn = font.icon(f"mdi6.{name}", color=ink, color_disabled=disabled)
        for mode in (QIcon.Mode.Normal, QIcon.Mode.Disabled):
            made.addPixmap(drawn.pixmap(SIDE, mode), mode)
    return made
