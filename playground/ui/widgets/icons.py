"""Material Design icons, from the font that QtAwesome ships.

The package itself is not imported: it loads a dozen fonts and every class of Qt, which took a third of a launch.
"""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPixmap

SIDES = (20, 24, 48)


@cache
def _font() -> tuple[str, dict[str, str]]:
    """Its family, and each icon's code in hexadecimal."""
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    outlines, codes = (next(folder.glob(f"materialdesignicons6-*.{suffix}")) for suffix in ("ttf", "json"))
    (family, *_) = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(outlines)))
    return family, json.loads(codes.read_bytes())


@cache
def icon(name: str, ink: str, disabled: str) -> QIcon:
    (family, codes), made = _font(), QIcon()
    glyph, font = chr(int(codes[name], 16)), QFont(family)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    for side in SIDES:
        font.setPixelSize(round(side * 0.875))
        for mode, colour in ((QIcon.Mode.Normal, ink), (QIcon.Mode.Disabled, disabled)):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setFont(font)
                painter.setPen(QColor(colour))
                painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, glyph)
            made.addPixmap(pixmap, mode)
    return made
