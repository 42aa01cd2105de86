"""The left panel: the algorithms, and the parameters of the chosen one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QTreeWidget, QTreeWidgetItem

from playground.algorithms import find
from playground.algorithms.members import can_be_member
from playground.core.algorithm import Algorithm, Task
from playground.core.charts import Threshold
from playground.core.parameters import specs
from playground.core.preparation import OFF, SCALINGS, Preparation
from playground.engine.run import LAST
from playground.engine.scene import VALIDATION, RunSettings
from playground.ui.paint.brush import font
from playground.ui.panels.compound import CONTROLS
from playground.ui.panels.form import Context, Form
from playground.ui.panels.widgets import STRETCH, Card, Field, column, describe, holding, label, scrolling, tip
from playground.ui.properties import having
from playground.ui.theme import TEXT
from playground.ui.workspace import Workspace

_ID = Qt.ItemDataRole.UserRole
MOST_ROWS, ROW = 10, 22


class AlgorithmList(QTreeWidget):
    """Grouped by task, with one group open at a time to leave room for the parameters."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        having(self, headerHidden=True, indentation=16, expandsOnDoubleClick=False, accessibleName="Algorithms")
        self.document, self.listing = workspace.document, workspace.listing
        self.items: dict[str, QTreeWidgetItem] = {}
        self.groups: list[QTreeWidgetItem] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(MOST_ROWS * ROW + 2)
        self.listing.changed.connect(self.fill)
        self.itemClicked.connect(self._clicked)
        self.itemActivated.connect(self._chosen)
        self.itemExpanded.connect(self._fit)
        self.itemCollapsed.connect(self._fit)

    def fill(self) -> None:
        self.clear()
        self.items, groups = {}, {}
        for algorithm in self.listing.entries.values():
            if algorithm.heading not in groups:
                groups[algorithm.heading] = group = QTreeWidgetItem(self, [algorithm.heading])
                group.setFont(0, font(TEXT, bold=True))
                group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.items[algorithm.id] = item = QTreeWidgetItem(groups[algorithm.heading], [algorithm.title])
            item.setData(0, _ID, algorithm.id)
            item.setToolTip(0, tip(algorithm.hint))
        self.groups = list(groups.values())
        self.reveal()

    def reveal(self) -> None:
        if item := self.items.get(self.document.scene.algorithm):
            self._open(item.parent())
            self.setCurrentItem(item)
            self.scrollToItem(item)

    def search(self, text: str) -> None:
        for algorithm_id, item in self.items.items():
            item.setHidden(
                not all(word in f"{algorithm_id} {item.text(0)}".casefold() for word in text.casefold().split())
            )
        for group in self.groups:
            group.setHidden(all(item.isHidden() for item in self.items.values() if item.parent() is group))
            group.setExpanded(True)
        self._fit() if text else self.reveal()

    def choose_found(self, text: str) -> None:
        """A match of the whole name comes before one of its start, and that before any other."""

        def distance(algorithm_id: str) -> tuple[bool, bool]:
            names, wanted = (algorithm_id, self.items[algorithm_id].text(0).casefold()), text.casefold().strip()
            return wanted not in names, not any(name.startswith(wanted) for name in names)

        if found := [algorithm_id for algorithm_id, item in self.items.items() if not item.isHidden()]:
            self.document.choose_algorithm(min(found, key=distance))

    def _open(self, opened: QTreeWidgetItem | None) -> None:
        for group in self.groups:
            group.setExpanded(group is opened)
        self._fit()

    def _clicked(self, item: QTreeWidgetItem) -> None:
        self._chosen(item) if item.parent() else self._open(None if item.isExpanded() else item)

    def _chosen(self, item: QTreeWidgetItem) -> None:
        if algorithm := item.data(0, _ID):
            self.document.choose_algorithm(algorithm)

    def _fit(self) -> None:
        rows = sum(not group.isHidden() for group in self.groups)
        rows += sum(item.parent().isExpanded() and not item.isHidden() for item in self.items.values())  # type: ignore[union-attr]
        self.setFixedHeight(min(rows, MOST_ROWS) * ROW + 2)


class AlgorithmPanel(Card):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.workspace, self.document = workspace, workspace.document
        self.list = AlgorithmList(workspace)
        self.search = having(Field(placeholderText="Find an algorithm", clearButtonEnabled=True), objectName="search")
        describe(self.search, "Find an algorithm")
        self.search.textChanged.connect(self.list.search)
        self.search.returnPressed.connect(self._choose_found)

        self._built_for: Algorithm | None = None
        self.parameters = Form({})
        self.split = Form({name: spec for name, spec in specs(RunSettings).items() if name != "seed"})
        self.split.edited.connect(lambda text, values, drag: self.document.change(text, drag, **values))
        stages = specs(Preparation)
        self.preparation = Form(stages | {"scaling": replace(stages["scaling"], options=OFF | SCALINGS)})
        self.preparation.edited.connect(self._prepare)
        for form in (self.split, self.preparation):
            form.refused.connect(workspace.said)
        self.stages = holding(column(6, label("Prepare first", "heading"), self.preparation))
        self.validate = QPushButton("Cross-validate this")
        describe(self.validate, "Cross-validate this", "With these parameters and stages (Ctrl+E).")
        self.validate.clicked.connect(lambda: self.document.choose_algorithm(VALIDATION))
        self.forms = column(
            label("Parameters", "heading"),
            self.parameters,
            self.split,
            self.validate,
            self.stages,
            STRETCH,
            margins=(2, 0, 6, 4),
        )
        self.scroller = scrolling(holding(self.forms))
        self.setLayout(
            column(
                self.search, self.list, having(QFrame(), objectName="rule"), (self.scroller, 1), margins=(8, 8, 4, 4)
            )
        )
        self.document.changed.connect(self.refresh)
        workspace.listing.changed.connect(self._display_parameters)
        workspace.player.changed.connect(self._follow_frame)
        self.refresh()

    def show_parts(self, algorithms: bool, parameters: bool) -> None:
        self.setVisible(algorithms or parameters)
        for widget in (self.search, self.list):
            widget.setVisible(algorithms)
        self.scroller.widget().setVisible(parameters)  # type: ignore[union-attr]

    def refresh(self) -> None:
        scene, algorithm = self.document.scene, find(self.document.scene.algorithm)
        if algorithm is not self._built_for:
            self._built_for, old = algorithm, self.parameters
            self.parameters = Form(specs(algorithm.parameters), CONTROLS)
            self.parameters.edited.connect(self._tune)
            self.parameters.refused.connect(self.workspace.said)
            self.forms.replaceWidget(old, self.parameters)
            self.forms.removeWidget(self.split)  # with few labels, how many are hidden is the first thing to set
            self.forms.insertWidget(1 if algorithm.uses_unlabelled else 2, self.split)
            old.hide()
            old.deleteLater()
            self.scroller.verticalScrollBar().setValue(0)
            if not self.search.text():
                self.list.reveal()
        self._display_parameters()
        unneeded = {
            "test_share": not scene.task.supervised,
            "hidden_share": scene.task is not Task.CLASSIFY,
            "sample": scene.sample is None and len(scene.data) <= 1000,
        }
        self.split.display(scene, hidden=tuple(name for name, hide in unneeded.items() if hide))
        self.preparation.display(scene.stages(), hidden=() if scene.preparation.binning == "none" else ("scaling",))
        self.validate.setVisible(can_be_member(algorithm, Task.EVALUATE))
        self.stages.setVisible(algorithm.task is not Task.PREPARE and not algorithm.reads_table)

    def _display_parameters(self) -> None:
        scene, moment = self.document.scene, self.workspace.player.frame.moment
        values, data = scene.settings(), scene.data
        for name, spec in self.parameters.specs.items():
            for when, value in getattr(values, spec.timed) if spec.timed else ():
                values = replace(values, **{name: value}) if when <= moment else values
        present = tuple(data.classes[label] for label in np.unique(data.labels) if label >= 0)
        columns = tuple(
            each.name for each in data.columns if each.kind in ("nominal", "ordinal") and each.name != data.target
        )
        tunable = specs(scene.learner.parameters).items() if scene.learner else ()
        settings = {name: spec.label for name, spec in tunable if spec.kind in ("number", "integer", "choice")}
        listed = tuple(self.workspace.listing.entries.values())
        context = Context(find(scene.algorithm).task, present, columns, settings, listed, self._equivalents())
        self.parameters.display(values, context)

    def _equivalents(self) -> Mapping[str, float]:
        """What the line on the chart amounts to, as a cut does to a number of clusters."""
        for chart in self.workspace.player.frame.charts:
            if isinstance(line := getattr(chart, "cut", getattr(chart, "threshold", None)), Threshold):
                return line.equivalents
        return {}

    def _follow_frame(self) -> None:
        if self.workspace.player.scene.algorithm == getattr(self._built_for, "id", "") and any(
            spec.timed or spec.overridden_by for spec in self.parameters.specs.values()
        ):
            self._display_parameters()

    def _tune(self, text: str, values: dict[str, Any], drag: object) -> None:
        """In mid-run, a timed parameter changes from now on. At either end it changes for the whole run."""
        player, settings = self.workspace.player, self.document.scene.settings()
        moment = player.frame.moment if player.position.ordinal < LAST else 0
        for name in list(values):
            if timed := self.parameters.specs[name].timed:
                earlier = [change for change in getattr(settings, timed) if change[0] < moment]
                values[timed] = [*earlier, (moment, values.pop(name))] if moment else []
        self.document.set_parameters(text, values, drag)

    def _prepare(self, text: str, values: dict[str, Any], drag: object) -> None:
        self.document.change(text, drag, preparation=replace(self.document.scene.preparation, **values))

    def _choose_found(self) -> None:
        if self.search.text():
            self.list.choose_found(self.search.text())
            self.search.clear()
