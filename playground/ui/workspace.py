"""What the widgets of one window share: the document, its player, the tool in hand and the theme."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from playground.data import edits
from playground.data.dataset import MAX_CLASSES
from playground.engine.scene import Scene
from playground.engine.views import NO_VIEW, WORKING
from playground.scenes.bookmarks import Bookmark
from playground.ui.document import Document, Origin, State
from playground.ui.home import open_settings
from playground.ui.link import Link
from playground.ui.player import Player
from playground.ui.theme import Theme, chosen_theme


class Workspace(QObject):
    tool_changed = Signal()  # or the class in hand
    theme_changed = Signal()
    chart_changed = Signal()
    said = Signal(str)
    highlighted = Signal(object)  # a mark to light on the canvas, or None

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.link = Link(self)
        self.settings = open_settings(self)
        self.document = Document(scene, self)
        self.player = Player(self.link, scene, self)
        self.tool, self.label, self.value = "point", 0, 0.0
        self.chart = ""  # the view beside the canvas; empty lets each step choose
        self.theme_name = str(self.settings.value("theme", "system"))
        self.document.changed.connect(self._follow)
        self.document.refused.connect(self.said)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.theme_changed)

    def close(self) -> None:
        self.document.history.blockSignals(True)  # it announces its own destruction
        self.player.close()
        self.link.close()

    @property
    def theme(self) -> Theme:
        return chosen_theme(self.theme_name)

    def choose_theme(self, name: str) -> None:
        self.theme_name = name
        self.settings.setValue("theme", name)
        self.theme_changed.emit()

    def choose_chart(self, title: str) -> None:
        self.chart = title
        self.chart_changed.emit()

    def choose_tool(self, tool: str) -> None:
        self.tool = tool
        if tool != "lasso":
            self.document.select([])
        self.tool_changed.emit()

    def choose_label(self, label: int) -> None:
        """Also relabels what the lasso holds. The class after the last is a new one."""
        self.label = label = min(label, max(len(self.document.data.classes), 2), MAX_CLASSES - 1)
        rows = self.document.selection
        if self.tool == "lasso" and len(rows):
            self.document.edit("Relabel", lambda data: edits.relabel_rows(data, rows, label))
        elif self.tool not in ("point", "spray", "lasso"):
            self.tool = "point"
        self.tool_changed.emit()

    @property
    def paints_values(self) -> bool:
        """Whether a new point takes the `value` in hand rather than a class: its target is a quantity on no axis."""
        data, quantity = self.document.data, self.document.scene.quantity
        if data.target is None or data.target in data.axes or data.column(data.target).kind != "numeric":
            return False
        return quantity is not None or data.class_column is None

    def delete_selection(self) -> None:
        if len(rows := self.document.selection):
            self.document.edit("Delete points", lambda data: edits.remove_rows(data, rows))

    def bookmark(self) -> Bookmark:
        player = self.player
        return Bookmark(self.document.scene, player.position, player.viewport, player.probe)

    def open(self, label: str, bookmark: Bookmark, origin: Origin | None = None) -> None:
        self.document.load_scene(label, bookmark.scene, origin)
        self.player.play(False)
        self.player.go(bookmark.position)
        self.player.look_at(bookmark.viewport)
        self.player.place_probe(bookmark.probe)

    def _follow(self, before: State) -> None:
        scene, old, new = self.document.scene, before.scene.data, self.document.data
        if scene.algorithm != before.scene.algorithm and self.chart not in (WORKING, NO_VIEW):
            self.chart = ""
        self.player.show(scene)
        same_shape = old.recipe and new.recipe and old.recipe.generator == new.recipe.generator
        other_data = before.origin is not self.document.state.origin and not same_shape
        if other_data or old.axes != new.axes or before.scene.preparation.scaling != scene.preparation.scaling:
            self.player.place_probe(None)
            self.player.look_at()
        if self.label > max(len(new.classes), 2):
            self.label = 0
            self.tool_changed.emit()
