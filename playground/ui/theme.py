"""Every colour and text size, in one table."""

from dataclasses import dataclass
from string import Template
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette

from playground.bundled import ASSETS

# Text sizes in pixels. Presenting scales them all alike.
SMALL, TEXT, FIGURE, CAPTION = 12, 13, 17, 20


def mixed(under: str | QColor, over: str | QColor, opacity: float) -> QColor:
    channels: Any = QColor(under).getRgbF(), QColor(over).getRgbF()
    return QColor.fromRgbF(*(start + opacity * (end - start) for start, end in zip(*channels, strict=True)))


@dataclass(frozen=True)
class Theme:
    """`groups` starts with Okabe and Ito's colour-blind-safe set, less its yellow.

    `tint` is the opacity of a region, and `weight` multiplies the width of every line.
    """

    name: str
    window: str
    card: str
    border: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    accent_wash: str
    alert: str
    neutral: str
    heat: str
    string: str
    number: str
    tint: float
    weight: float
    groups: tuple[str, ...]

    def group(self, index: int) -> str:
        return self.neutral if index < 0 else self.groups[index % len(self.groups)]

    def of_role(self, role: str) -> str:
        """The colour of a mark that has no class or cluster."""
        return {"plain": self.ink, "focus": self.accent, "alert": self.alert}.get(role, self.neutral)

    def shade(self, share: float) -> QColor:
        """On the scale of a quantity: from the first class's colour, through a pale grey, to the second's."""
        return mixed(self.border, self.groups[int(share > 0.5)], abs(2 * share - 1))

    def sign(self, positive: bool) -> str:
        """Green and purple, for weights and activations that are seen beside the first classes' colours."""
        return self.string if positive else self.groups[8]

    def stylesheet(self) -> str:
        template = Template((ASSETS / "style.qss").read_text(encoding="utf-8"))
        return template.substitute(vars(self), small=SMALL, text=TEXT, assets=ASSETS.as_posix())

    def palette(self) -> QPalette:
        role, palette = QPalette.ColorRole, QPalette(QColor(self.card), QColor(self.window))
        for roles, colour in (
            ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText), self.ink),
            ((role.Base, role.ToolTipBase), self.card),
            ((role.PlaceholderText,), self.muted),
            ((role.Highlight,), self.accent_wash),
            ((role.Accent, role.Link), self.accent),
        ):
            for each in roles:
                palette.setColor(each, QColor(colour))
        return palette


_ON_WHITE = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#C98A00",
    "#3FA2DB",
    "#882255",
    "#7D7D1F",
    "#5E3FB8",
    "#8C564B",
)
_ON_BLACK = (
    "#56B4E9",
    "#FF8A3D",
    "#2ECC9B",
    "#E79CC6",
    "#F0C94A",
    "#7F9CFF",
    "#F2688A",
    "#B5C25A",
    "#BC9CFF",
    "#C99C8A",
)

_TABLE: dict[str, tuple[Any, Any, Any]] = {
    "name": ("Light", "Dark", "High contrast"),
    "window": ("#F2F3F6", "#111318", "#FFFFFF"),
    "card": ("#FFFFFF", "#1B1E26", "#FFFFFF"),
    "border": ("#DADDE4", "#363B48", "#6B6B6B"),
    "ink": ("#1B1E28", "#ECEEF3", "#000000"),
    "muted": ("#505767", "#B4BAC8", "#1F1F1F"),
    "accent": ("#3A3FB5", "#A9AEFF", "#0000C8"),
    "on_accent": ("#FFFFFF", "#111318", "#FFFFFF"),
    "accent_wash": ("#E5E6FB", "#2F3360", "#D6D8FF"),
    "alert": ("#C01048", "#FF7A9C", "#B00020"),
    "neutral": ("#8A909E", "#858C9C", "#555555"),
    "heat": ("#C2ADF0", "#553A94", "#B59BEC"),
    "string": ("#0B6B3A", "#7FD8A4", "#005226"),
    "number": ("#9A4E00", "#F5B971", "#733A00"),
    "tint": (0.22, 0.26, 0.26),
    "weight": (1.0, 1.0, 1.4),
    "groups": (_ON_WHITE, _ON_BLACK, _ON_WHITE),
}
THEMES = {
    key: Theme(**{field: values[column] for field, values in _TABLE.items()})
    for column, key in enumerate(("light", "dark", "high-contrast"))
}


def chosen_theme(name: str) -> Theme:
    """Any name that is not a theme's follows the system."""
    dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return THEMES.get(name, THEMES["dark" if dark else "light"])
