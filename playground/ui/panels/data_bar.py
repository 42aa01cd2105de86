"""The strip above the canvas: a generator's settings, or a table's axes, target and training columns."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu

from playground.algorithms import find
from playground.core.parameters import integer, number, specs
from playground.data.dataset import Dataset, default_axes
from playground.data.distance_matrix import distance_matrix
from playground.data.synthetic.generators import MAX_SIZE, generate
from playground.data.words import counted_word
from playground.ui.panels.form import Form, SliderControl
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import Choice, holding, label, row
from playground.ui.widgets.menus import add_checkable, menu_button, refilled
from playground.wording import count

LEAST_WIDTH = 384
NARROW = 500  # below this the columns take two lines, and the number of points has no slider


@dataclass(frozen=True)
class RecipeSettings:
    size: int = integer(100, "Points", 10, MAX_SIZE, limits=(1, MAX_SIZE), log=True, help="Generates the points anew.")
    noise: float = number(0.3, "Noise", 0, 1, help="Generates the points anew.")
    seed: int = integer(0, "Data seed", 0, 2**31 - 1, slider=False, help="Another sample of the same shape.")


def _features_text(table: Dataset) -> str:
    """Words go uncounted, because each split's training rows give their own vocabulary."""
    others = sum(not counted_word(table.column(name)) for name in table.features)
    if others == len(table.features):
        return f"{others:,}"
    return f"words + {others:,}" if others else "words"


class DataBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("bar")
        self.document = workspace.document
        self.recipe = Form(specs(RecipeSettings), inline=True)
        self.recipe.controls["seed"].setMaximumWidth(130)
        self._slider("noise").field.setFixedWidth(40)
        self.recipe.edited.connect(self._regenerate)
        self.recipe.refused.connect(workspace.said)
        self.across, self.up = Choice("Horizontal axis", letters=4), Choice("Vertical axis", letters=4)
        self.target = Choice("Target", "The column to predict, which gives each point its class.", letters=4)
        self.across.activated.connect(self._choose_axes)
        self.up.activated.connect(self._choose_axes)
        self.target.activated.connect(self._choose_target)
        columns, about = refilled(QMenu(self), self._list_features), "The columns that the model learns from."
        self.features = menu_button(columns, "Training columns", about, objectName="outlined")
        axes = row(label("x"), (self.across, 1), label("y"), (self.up, 1), spacing=5)
        learning = row(label("target"), (self.target, 1), self.features, spacing=5)
        self._lines = row((axes, 8), (learning, 7), spacing=5)
        self.roles = holding(self._lines)
        self.matrix = label("")
        self.setLayout(row(self.recipe, self.roles, self.matrix, margins=(8, 4, 6, 4)))
        self.setMinimumWidth(LEAST_WIDTH)
        self.document.changed.connect(self.refresh)
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _slider(self, name: str) -> SliderControl:
        control = self.recipe.controls[name]
        assert isinstance(control, SliderControl)
        return control

    def _arrange(self) -> None:
        narrow, size = self.width() < NARROW, self._slider("size")
        size.slider.setVisible(not narrow)
        size.setMaximumWidth(size.minimumSizeHint().width() if narrow else self.maximumWidth())
        self._lines.setDirection(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)
        self.setFixedHeight(62 if narrow and not self.roles.isHidden() else 36)

    def refresh(self) -> None:
        data = self.document.data
        generated = data.recipe is not None and len(data.columns) == 3
        matrix = distance_matrix(data)
        self.matrix.setText(f"A {matrix.kind} of {len(data):,} points" if matrix else "")
        self.matrix.setVisible(matrix is not None)
        has_roles = not (generated or matrix)
        if (self.roles.isHidden(), self.recipe.isHidden()) != (not has_roles, not generated):
            self.roles.setVisible(has_roles)
            self.recipe.setVisible(generated)
            self._arrange()
        if generated:
            self.recipe.display(data.recipe)
            return
        names = {name: name for name in data.names}
        unchosen = "Train on all" if find(self.document.scene.algorithm).reads_table else "Train on axes"
        self.across.offer(names, data.axes[0])
        self.up.offer(names, data.axes[1])
        self.target.offer({None: "none", **names}, data.target)
        table = self.document.scene.table
        self.features.setText(f"Train on {_features_text(table)}" if table.chosen_features else unchosen)

    def _regenerate(self, text: str, values: dict[str, Any], drag: object) -> None:
        assert self.document.data.recipe
        data = generate(replace(self.document.data.recipe, **values))
        self.document.load_scene(text, replace(self.document.scene, data=data), gesture=drag)

    def _choose_axes(self) -> None:
        self.document.edit("Choose axes", partial(replace, axes=(self.across.currentData(), self.up.currentData())))

    def _choose_target(self) -> None:
        data, target = self.document.data, self.target.currentData()
        axes = default_axes(data.columns, target) if target in data.axes else data.axes
        self.document.edit("Choose target", partial(replace, target=target, axes=axes))
        self.refresh()  # also after a refusal

    def _list_features(self, menu: QMenu) -> None:
        data = self.document.data
        menu.addAction("The columns on the axes", lambda: self._train_on([]))
        menu.addAction(f"All {count(len(data.trainable), 'column')}", lambda: self._train_on(data.trainable))
        menu.addSeparator()
        offered = [column.name for column in data.columns if column.kind != "text" and column.name != data.target]
        for name in offered:
            toggled = [other for other in offered if (other in data.features) != (other == name)]
            text = name + " (id)" * (name in data.identifiers)
            add_checkable(menu, text, partial(self._train_on, toggled), name in data.features)

    def _train_on(self, names: list[str]) -> None:
        self.document.edit("Choose training columns", lambda data: replace(data, chosen_features=tuple(names) or None))
