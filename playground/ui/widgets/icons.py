"""Material Design icons, by QtAwesome."""

import os
from functools import cache
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from PySide6.QtGui import QIcon

SIDE = 80  # pixels: four times a button's icon, for any screen's scaling
BINDING = {"QT_API": "pyside6", "FORCE_QT_API": "1"}


def _qtpy_uses_pyside6() -> bool:
    """Left to itself, QtPy takes the PyQt that a caller has imported or that Spyder names. Its first choice stands."""
    usual = {name: value for name, value in os.environ.items() if name in BINDING}
    os.environ.update(BINDING)
    try:
        return bool(import_module("qtpy").PYSIDE6)
    finally:
        for name in BINDING:
            del os.environ[name]
        os.environ.update(usual)


@cache
def _font() -> Any:
    """Only this one. `qtawesome.icon` would load a dozen, and on Windows install them for the user."""
    if not _qtpy_uses_pyside6():
        return None
    from qtawesome.iconic_font import FontError, IconicFont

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
