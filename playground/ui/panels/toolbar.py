"""The top strip: the dataset, the tools, the classes and undo."""

import math
from collections.abc import Mapping
from functools import cache

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout, QMenu, QToolButton

from playground.core.parameters import Spec
from playground.data.column import MAX_CLASSES
from playground.data.dataset import UNLABELLED
from playground.data.edits import class_names
from playground.ui.canvas.tools import TOOLS
from playground.ui.paint.brush import Brush, elided, text_width
from playground.ui.paint.points import Glyph, paint_glyph
from playground.ui.panels.form import Form
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT, Theme
from playground.ui.widgets.basic import STRETCH, button, describe, holding, literal, row
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.properties import having

LEAST_CLASSES, MOST_BUTTONS = 2, 6
MENU_ONLY = ("spotlight",)  # the strip is full, and the presenter, where it is used, has a button for it
DATASET_WIDTH, LEAST_DATASET_WIDTH = 220, 150
SPARED = (
    "Export",
    "Compare",
    "clear",
    "ask",
    "redo",
    "snap",
    "fit",
    "lessons",
    "table",
)  # in this order; each is in a menu too
ICON_BUTTON = 33  # with the gap beside it


@cache  # Qt keeps a scaled copy of every icon that it has painted
def class_icon(label: int, theme: Theme) -> QIcon:
    pixmap = QPixmap(60, 60)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.scale(3, 3)
        paint_glyph(Brush(painter, theme), 10, 10.5, Glyph(label, label), 7.2)
    return QIcon(pixmap)


def _divider() -> QFrame:
    return having(QFrame(), objectName="divider")


class ClassPicker(QFrame):
    """A button for "unlabelled", for each of the first classes, and for a new class. The rest are in a menu."""

    def __init__(self, workspace: Workspace, all_classes: QMenu) -> None:
        super().__init__()
        self.workspace = workspace
        self._built_for: object = None
        self.buttons = {
            label: having(QToolButton(), checkable=True, iconSize=QSize(20, 20))
            for label in range(UNLABELLED, MOST_BUTTONS)
        }
        for label, each in self.buttons.items():
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            each.clicked.connect(lambda _, label=label: workspace.choose_label(label))
        self.more = having(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), text="…")
        self.more.setMenu(all_classes)
        describe(self.more, "All classes")
        self.setLayout(row(*self.buttons.values(), self.more, spacing=2))
        for signal in (workspace.tool_changed, workspace.theme_changed, workspace.document.changed):
            signal.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        workspace = self.workspace
        names = class_names(workspace.document.data.classes, max(LEAST_CLASSES, workspace.label + 1))
        if self._built_for != (names, workspace.theme):
            self._built_for = names, workspace.theme
            for label, each in self.buttons.items():
                each.setVisible(label < len(names))
                each.setIcon(class_icon(label, workspace.theme))
                if label < len(names):
                    name = "Unlabelled" if label == UNLABELLED else f"Class {names[label]}"
                    describe(each, name, f"{name} ({label + 1})")
            self.more.setVisible(len(names) > MOST_BUTTONS)
        for label, each in self.buttons.items():
            each.setChecked(label == workspace.label)


class Toolbar(QFrame):
    def __init__(self, workspace: Workspace, commands: Commands, menus: Mapping[str, QMenu], classes: QMenu) -> None:
        super().__init__()
        self.setObjectName("toolbar")
        self.workspace, self.commands = workspace, commands
        self.dataset = having(
            QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), objectName="outlined"
        )
        self.dataset.setMenu(menus["Data"])
        self._fitted_for: object = None
        self.tools = {name: button(commands[name]) for name in TOOLS if name not in MENU_ONLY}
        self.classes = ClassPicker(workspace, classes)
        self.value = Form({"value": Spec("number", 0, "Value", "The target of new points.", slider=False)}, inline=True)
        self.value.setFixedWidth(120)
        self.value.edited.connect(self._hold_value)
        self.value.refused.connect(workspace.said)
        self.buttons = {
            name: button(commands[name]) for name in ("new-class", "undo", "redo", "snap", "fit", "clear", "table")
        }
        new_class, undo, redo, *view = self.buttons.values()
        drawing = (*self.tools.values(), _divider(), self.classes, self.value, new_class)
        self.drawing = holding(row(*drawing, _divider(), undo, redo, _divider(), *view, spacing=2))
        self.buttons |= {name: button(commands[name], text=True) for name in ("ask", "lessons")}
        self.buttons["present"] = button(commands["present"], "primary", text=True)
        commands.set_icon("present", "presentation-play", on_accent=True)
        for title in ("Compare", "Export"):
            commands[title] = QAction(title, self)
            self.buttons[title] = having(
                button(commands[title]), popupMode=QToolButton.ToolButtonPopupMode.InstantPopup
            )
            self.buttons[title].setMenu(menus[title])
        commands.set_icon("Compare", "compare")
        commands.set_icon("Export", "export-variant")
        self.classroom = [self.buttons[name] for name in ("ask", "Compare", "lessons", "Export", "present")]
        self.setLayout(row(self.dataset, 4, self.drawing, STRETCH, *self.classroom, margins=(8, 4, 8, 4), spacing=2))
        self.layout().setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)  # type: ignore[union-attr]
        workspace.document.changed.connect(self.refresh)
        workspace.tool_changed.connect(self._fit)  # a new class has a button before it has a point
        self.refresh()

    def show_parts(self, data: bool, tools: bool) -> None:
        self.dataset.setVisible(data)
        self.drawing.setVisible(tools)
        self._fit()

    def refresh(self) -> None:
        data = self.workspace.document.data
        describe(self.dataset, "Dataset", data.credit or "Choose a dataset")
        by_value = self.workspace.paints_values
        self.commands["new-class"].setEnabled(len(data.classes) < MAX_CLASSES and not by_value)
        self.classes.setVisible(not by_value)
        self.value.setVisible(by_value)
        self.value.display(self.workspace)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def _fit(self) -> None:
        classes = self.classes.sizeHint().width(), self.classes.isHidden()
        if (needs := (self.width(), classes, self.drawing.isHidden())) != self._fitted_for:
            self._fitted_for = needs
            self._share_width()
        data, room = self.workspace.document.data, self.dataset.width() - 28
        with_size = f"{data.name} · {len(data):,} pts"
        fits = self.dataset.width() == DATASET_WIDTH and text_width(with_size, TEXT) <= room
        self.dataset.setText(literal(with_size if fits else elided(data.name, room, TEXT)))

    def _share_width(self) -> None:
        """Until all fits: the buttons on the right give up their words, the dataset narrows, and buttons go."""
        for name in SPARED:
            self.buttons[name].show()
        for each in self.classroom:
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        drawing = 0 if self.drawing.isHidden() else self.drawing.sizeHint().width()
        room = self.width() - DATASET_WIDTH - drawing - 40 - sum(each.sizeHint().width() for each in self.classroom)
        narrowing = min(max(-room, 0), DATASET_WIDTH - LEAST_DATASET_WIDTH)
        self.dataset.setFixedWidth(DATASET_WIDTH - narrowing)
        for name in SPARED[: math.ceil(max(-room - narrowing, 0) / ICON_BUTTON)]:
            self.buttons[name].hide()
        for each in reversed(self.classroom):
            room += each.sizeHint().width()
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            room -= each.sizeHint().width()
            if room < 0:
                each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _hold_value(self, text: str, values: dict[str, float], drag: object) -> None:
        self.workspace.value = values["value"]
        self.refresh()
