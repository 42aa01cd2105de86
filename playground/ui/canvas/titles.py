"""A comparison's panes under their titles. A long title takes more lines, so that it can be read whole."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF

from playground.engine.frames.comparing import pane_titles
from playground.engine.scene import Scene
from playground.ui.paint.brush import Brush, at_most, text_width, wrapped
from playground.ui.paint.panes import PANE_TITLE, paint_pane_titles, pane_rects
from playground.ui.theme import TEXT

LINE = 16
MOST_SHARE = 0.3  # of a pane's height, for its title's further lines


class TitledPanes:
    """A single pane has no title. `button` is the width that is kept free at the end of each."""

    def __init__(self, body: QRectF, scenes: Sequence[Scene], button: float = 0) -> None:
        self._places = pane_rects(body, len(scenes))
        self._button = button
        first = self._places[0]
        most = 1 + int(MOST_SHARE * first.height() / LINE)
        titles = pane_titles(scenes) if len(scenes) > 1 else []
        self.titles = [_lines(title, first.width() - button - 4, most) for title in titles]
        self._further_lines = max(map(len, self.titles), default=1) - 1
        self.rects = [place.adjusted(0, LINE * self._further_lines, 0, 0) for place in self._places]

    @property
    def headed(self) -> list[QRectF]:
        """Each pane together with its title."""
        return [place.adjusted(0, -PANE_TITLE, 0, 0) for place in self._places]

    def paint(self, brush: Brush, active: int) -> None:
        for row in range(self._further_lines + 1):
            places = [place.adjusted(0, LINE * row, -self._button, 0) for place in self._places]
            lines = [title[row] if row < len(title) else "" for title in self.titles]
            paint_pane_titles(brush, places, lines, active)


def _lines(title: str, width: float, most: int) -> list[str]:
    """It breaks between two settings, and inside one only if that is wider than a line."""
    lines: list[str] = []
    for part in title.split(" · "):
        if lines and text_width(f"{lines[-1]} · {part}", TEXT, bold=True) <= width:
            lines[-1] += f" · {part}"
        elif text_width(part, TEXT, bold=True) <= width:
            lines.append(part)
        else:
            lines += wrapped(part, width, TEXT, bold=True)
    return at_most(lines, most)
