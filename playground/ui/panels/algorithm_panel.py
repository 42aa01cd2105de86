"""The left panel: the algorithms, and the parameters of the chosen one."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QPushButton, QSizePolicy

from playground.algorithms import find
from playground.algorithms.members import can_be_member
from playground.core.algorithm import Algorithm, Task
from playground.core.parameters import specs
from playground.core.preparation import OFF, SCALINGS, Preparation
from playground.data.distance_matrix import distance_matrix
from playground.engine.scene import VALIDATION, RunSettings
from playground.system import native_keys
from playground.ui.paint.brush import elided
from playground.ui.panels.algorithm_list import AlgorithmList, SearchField
from playground.ui.panels.compound_controls import CONTROLS
from playground.ui.panels.form import UNLABELLED_ROWS, Context, Form
from playground.ui.panels.tuning import equivalents, tune, values_in_force
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import STRETCH, Card, column, describe, holding, label, literal, push_button, scrolling
from playground.ui.widgets.properties import having

LIST_HEIGHT = 290  # above the parameters: the search field and eleven rows
HEIGHT_FOR_BOTH = 800


class AlgorithmPanel(Card):
    """Under the algorithm's name are its parameters or, after a click on the name, the list. A tall panel has both."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.document = workspace.document
        self._offers_list = self._offers_parameters = True
        self.name = having(QPushButton(autoDefault=True), objectName="algorithm", checkable=True)
        self.name.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        describe(self.name, "Algorithm", native_keys("Choose an algorithm (Ctrl+F)"))
        self.name.clicked.connect(lambda opened: self.open_list() if opened else self.close_list())
        self.list = AlgorithmList(workspace)
        self.list.chosen.connect(self._choose)
        self.list.lesson_chosen.connect(self.close_list)
        self.list.topic_chosen.connect(self.close_list)
        self.search = SearchField(self.list)
        self._chooser = holding(column(self.search, (self.list, 1), spacing=4))
        self._rule = having(QFrame(), objectName="rule")
        self._double_click = QTimer(self, singleShot=True, interval=QApplication.doubleClickInterval())
        self._double_click.timeout.connect(lambda: self._let_clicks_through(True))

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
        about = native_keys("With these parameters and stages (Ctrl+E).")
        self.validate = push_button("Cross-validate this", partial(self.document.choose_algorithm, VALIDATION), about)
        self.forms = column(self.parameters, self.split, self.validate, self.stages, STRETCH, margins=(2, 0, 6, 4))
        self.scroller = scrolling(holding(self.forms))
        self.setLayout(column(self.name, (self._chooser, 1), self._rule, (self.scroller, 1), margins=(8, 6, 4, 4)))
        self.document.changed.connect(self.refresh)
        workspace.catalogue.changed.connect(self._display_parameters)
        workspace.player.changed.connect(self._follow_frame)
        self.refresh()
        self._arrange()

    def show_parts(self, algorithms: bool, parameters: bool) -> None:
        self.setVisible(algorithms or parameters)
        self._offers_list, self._offers_parameters = algorithms, parameters
        self.name.setEnabled(algorithms and parameters)
        self._arrange()

    def open_list(self) -> None:
        if self._offers_list:
            self.name.setChecked(True)
            self._arrange()
            self.search.setFocus()
            self.search.selectAll()

    def close_list(self) -> None:
        for widget in (self.search, self.list):
            widget.clearFocus()  # or a parameter would get the keys that step the algorithm
        self.search.clear()
        self.name.setChecked(False)
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_name()
        self._arrange()

    def _arrange(self) -> None:
        list_alone = self._offers_list and (self.name.isChecked() or not self._offers_parameters)
        both = self._offers_list and not list_alone and self.height() >= HEIGHT_FOR_BOTH
        appears = self._chooser.isHidden() and (list_alone or both)
        self.scroller.setVisible(not list_alone)
        self._rule.setVisible(both)
        self._chooser.setMaximumHeight(LIST_HEIGHT if both else self.maximumHeight())
        self._chooser.setVisible(list_alone or both)
        if appears:
            self.list.reveal()

    def _choose(self, algorithm: str, variant: Mapping[str, str]) -> None:
        if self.name.isChecked():  # the second half of a double click would land on a parameter
            self._let_clicks_through(False)
            self._double_click.start()
        self.document.choose_algorithm(algorithm, variant)
        self.close_list()

    def _let_clicks_through(self, through: bool) -> None:
        self.scroller.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not through)

    def _show_name(self) -> None:
        title = find(self.document.scene.algorithm).title
        self.name.setText(literal(elided(title, self.width() - 48, TEXT, bold=True)))
        self.name.setAccessibleDescription(title)

    def refresh(self) -> None:
        scene, algorithm = self.document.scene, find(self.document.scene.algorithm)
        if algorithm is not self._built_for:
            self._built_for, old = algorithm, self.parameters
            self.parameters = Form(specs(algorithm.parameters), CONTROLS)
            self.parameters.edited.connect(partial(tune, self.workspace))
            self.parameters.refused.connect(self.workspace.said)
            self.forms.replaceWidget(old, self.parameters)
            self.forms.removeWidget(self.split)  # with few labels, how many are hidden is the first thing to set
            self.forms.insertWidget(0 if algorithm.uses_unlabelled else 1, self.split)
            old.hide()
            old.deleteLater()
            self.scroller.verticalScrollBar().setValue(0)
            self._show_name()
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
        takes_raw_table = algorithm.task is Task.PREPARE or algorithm.reads_table or distance_matrix(scene.data)
        self.stages.setVisible(not takes_raw_table)

    def _display_parameters(self) -> None:
        scene, data = self.document.scene, self.document.data
        present = tuple(data.classes[label] for label in np.unique(data.labels) if label >= 0)
        kinds = find(scene.algorithm).column_kinds
        columns = tuple(each.name for each in data.columns if each.kind in kinds and each.name != scene.table.target)
        tunable = specs(scene.learner.parameters).items() if scene.learner else ()
        settings = {name: spec.label for name, spec in tunable if spec.kind in ("number", "integer", "choice")}
        listed = tuple(self.workspace.catalogue.entries.values())
        context = Context(find(scene.algorithm).task, present, columns, settings, listed, equivalents(self.workspace))
        player, features = self.workspace.player, tuple(map(scene.table.column, scene.table.features))
        handles = player.frame.handles if player.up_to_date else None
        context = replace(context, table=scene.table, features=features, handles=handles)
        unlabelled = scene.table.target and scene.table.column(scene.table.target).missing
        hidden = ("metric",) * bool(distance_matrix(data)) + (UNLABELLED_ROWS,) * (not unlabelled)
        hidden += find(scene.algorithm).idle_parameters(scene.table)
        self.parameters.display(values_in_force(self.workspace), context, hidden)

    def _follow_frame(self) -> None:
        handles, declared = self.workspace.player.frame.handles, self.parameters.specs
        typed_too = handles and handles.parameter in declared and not (handles.rewinds and handles.also)
        changes_in_run = any(spec.timed or spec.overridden_by for spec in declared.values())
        is_current = self._built_for and self._built_for.id == self.workspace.player.scene.algorithm
        if is_current and (typed_too or changes_in_run):
            self._display_parameters()

    def _prepare(self, text: str, values: dict[str, Any], drag: object) -> None:
        self.document.change(text, drag, preparation=replace(self.document.scene.preparation, **values))
