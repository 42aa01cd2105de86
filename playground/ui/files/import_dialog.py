"""The import preview: how a table was read, and the means to correct it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QTableView, QWidget

from playground.data.column import Kind
from playground.data.dataset import Dataset, default_axes
from playground.data.readers import Imported, ReadOptions, Table, interpret
from playground.data.readers.table import Declaration, options_in_doubt
from playground.errors import InputError
from playground.ui.files.background import Background
from playground.ui.panels.order_dialog import ask_for_order
from playground.ui.panels.table import Role, TableModel
from playground.ui.widgets.basic import STRETCH, Choice, column, holding, label, row
from playground.ui.widgets.dialog import MARGINS, Button, Dialog
from playground.ui.widgets.properties import having
from playground.wording import count

Reader = Callable[[ReadOptions], Table]
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Mac Roman",
}
_OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "header": ("Header", {True: "yes", False: "no"}),
    "decimal": ("Decimals", {".": "1.5", ",": "1,5"}),
    "day_first": ("Dates", {True: "day first", False: "month first"}),
    "encoding": ("Encoding", _ENCODINGS),
}
# Shown once a file has raised the question.
_RARE_OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "century": ("Century", {1900: "1900s", 2000: "2000s"}),
    "year_first": ("Year", {True: "first", False: "last"}),
    "percent_as_fraction": ("12% is", {False: "12", True: "0.12"}),
    "na_is_missing": ("NA is", {True: "missing", False: "a category"}),
    "comments": ("# starts", {True: "a comment", False: "a row"}),
    "keep_totals": ("Totals", {False: "drop", True: "keep"}),
}
_WORTH_ASKING = {"day_first", "year_first", "century", "percent_as_fraction", "na_is_missing"}
_FLAG = re.compile(r" \(--[^()]*\)(?=\.$)")  # the command line's name for a choice


class Preview(TableModel):
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            shown = self.table.columns[section]
            kind = "id" if shown.name in self.table.identifiers and shown.name != self.table.target else shown.kind
            return f"{shown.name}\n{kind}" + (f" · {shown.missing:,} missing" if shown.missing else "")
        return super().headerData(section, orientation, role)


class ImportDialog(Dialog):
    """With `trusting`, it accepts by itself if the first reading succeeds and leaves nothing to ask."""

    imported = Signal(object)

    def __init__(self, parent: QWidget, name: str, read: Reader, options: ReadOptions, trusting: bool = False) -> None:
        super().__init__(parent, f"Import {name}", (900, 560))
        self.read, self.options, self.trusting = read, options, trusting
        self.corrections: dict[str, Declaration] = {}
        self.table: Table | None = None
        self.result_so_far: Imported | None = None
        self._chosen: dict[str, Any] = {}  # the target and axes, once the user has had a say
        self.background = Background(self)

        self.sheet = Choice("Sheet", letters=10)
        self.sheet.activated.connect(lambda: self._reread(sheet=self.sheet.currentData()))
        self.sheets = holding(row(label("Sheet"), self.sheet))
        self.sheets.hide()
        self.choices: dict[str, Choice] = {}
        self.questions: dict[str, QWidget] = {}
        for option, (title, answers) in (_OPTIONS | _RARE_OPTIONS).items():
            self.choices[option] = box = Choice(title, letters=7)
            given = getattr(options, option)
            box.offer({None: "guess", **answers} | ({} if given in (None, *answers) else {given: given}), given)
            box.activated.connect(lambda _, option=option, box=box: self._reread(**{option: box.currentData()}))
            self.questions[option] = holding(row(label(title), (box, 1)))
        rare = [self.questions[option] for option in _RARE_OPTIONS]
        reading = column(
            row(self.sheets, *((self.questions[option], 1) for option in _OPTIONS)),
            row(*rare[:3], STRETCH),
            row(*rare[3:], STRETCH),
        )
        for option in _RARE_OPTIONS:
            if getattr(options, option) is None:
                self.questions[option].hide()

        self.view = having(
            QTableView(wordWrap=False), accessibleName="Preview", selectionMode=QTableView.SelectionMode.SingleSelection
        )
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectColumns)
        self.view.verticalHeader().setDefaultSectionSize(22)
        self.view.horizontalHeader().setResizeContentsPrecision(20)
        self.column = Choice("Column", letters=12)
        self.kind = Choice("Kind", "Choose ordinal to order the categories.", letters=8)
        self.column.activated.connect(self.view.selectColumn)
        self.kind.activated.connect(self._change_kind)
        self.target, self.across, self.up = Choice("Target"), Choice("Horizontal axis"), Choice("Vertical axis")
        self.target.activated.connect(lambda: self._choose(target=self.target.currentData()))
        for axis in (self.across, self.up):
            axis.activated.connect(lambda: self._choose(axes=(self.across.currentData(), self.up.currentData())))
        roles = row(label("Target"), (self.target, 1), label("x"), (self.across, 1), label("y"), (self.up, 1))
        self.editing = holding(column(row(label("Column"), self.column, label("is"), self.kind, STRETCH), roles))

        self.notes = having(QPlainTextEdit(readOnly=True), accessibleName="Notes", maximumHeight=92)
        self.status = label()
        self.progress = having(QProgressBar(maximum=0, textVisible=False), maximumWidth=160, maximumHeight=8)
        self.buttons = self.button_box(Button.Open)
        self.open_button = self.buttons.button(Button.Open)
        self.finished.connect(lambda: self.background.close(wait=False))
        self.accepted.connect(lambda: self.imported.emit(self.result_so_far))
        footer = row(self.status, self.progress, STRETCH, self.buttons)
        self.setLayout(column(reading, (self.view, 1), self.editing, self.notes, footer, margins=MARGINS, spacing=8))
        self._reread()

    def _reread(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self._wait("Reading…")
        self.background.start(partial(self.read, self.options), self._interpret, self._refuse)

    def _interpret(self, table: Table) -> None:
        self.table = table
        self.sheet.offer({name: name for name in table.sheets}, table.options.sheet)
        self.sheets.setVisible(len(table.sheets) > 1)
        self._wait(f"Working out the columns of {count(len(table.lines), 'row')}…")
        self.background.start(partial(interpret, table, dict(self.corrections)), self._show, self._refuse)

    def _wait(self, doing: str) -> None:
        self.status.setText(doing)
        self.progress.show()
        self.editing.setEnabled(False)
        self.open_button.setEnabled(False)

    def _refuse(self, reason: str) -> None:
        self.trusting, self.result_so_far = False, None
        self.status.setText("This cannot be opened as it is.")
        self._show_notes([reason])
        self.progress.hide()
        self.view.setModel(None)

    def _show(self, imported: Imported) -> None:
        data = imported.data
        try:
            data = replace(data, **self._chosen)
        except InputError:  # another sheet or header has other columns
            self._chosen = {}
        self.result_so_far = replace(imported, data=data)
        self.trusting = self.trusting and not options_in_doubt(imported.notes) & _WORTH_ASKING
        if self.trusting:
            self.accept()
            return
        current = self.column.currentData()
        self._preview = Preview(data)
        self.view.setModel(self._preview)
        self.view.selectionModel().currentColumnChanged.connect(lambda index: self._show_kind(index.column()))
        for section in range(min(len(data.columns), 60)):
            self.view.resizeColumnToContents(section)
        self._show_kind(data.names.index(current) if current in data.names else 0)
        self._show_roles(data)
        self._show_notes(imported.notes)
        self.status.setText(f"{count(len(data), 'row')}, {count(len(data.columns), 'column')}")
        self.progress.setVisible(self.background.pending > 0)
        self.editing.setEnabled(True)
        self.open_button.setEnabled(self.background.pending == 0)
        self.open_button.setFocus()

    def _show_notes(self, notes: Sequence[str]) -> None:
        """Each choice that a note asks for is shown, in bold."""
        self.notes.setPlainText("\n".join(_FLAG.sub("", note) for note in notes))
        self.notes.setVisible(bool(notes))
        doubts = options_in_doubt(notes)
        for option, question in self.questions.items():
            question.setStyleSheet("QLabel { font-weight: bold; }" if option in doubts else "")
            if option in doubts:
                question.show()

    def _show_roles(self, data: Dataset) -> None:
        names = {name: name for name in data.names}
        self.target.offer({None: "none", **names}, data.target)
        self.across.offer(names, data.axes[0])
        self.up.offer(names, data.axes[1])

    def _show_kind(self, section: int) -> None:
        data = self._preview.table
        self.column.offer({name: name for name in data.names}, data.names[section])
        self.kind.offer({kind: kind for kind in get_args(Kind)}, data.columns[section].kind)

    def _change_kind(self) -> None:
        name, kind = self.column.currentData(), self.kind.currentData()

        def correct(order: tuple[str, ...]) -> None:
            assert self.table
            self.corrections[name] = Declaration(kind, order)
            self._interpret(self.table)

        self._show_kind(self.column.currentIndex())  # until the change has been made
        ask_for_order(self, self._preview.table.column(name), kind, correct)

    def _choose(self, **roles: Any) -> None:
        assert self.result_so_far
        data = self.result_so_far.data
        if roles.get("target") in data.axes:
            roles["axes"] = default_axes(data.columns, roles["target"])
        try:
            data = replace(data, **roles)
        except InputError as error:
            self._show_notes([str(error), *self.result_so_far.notes])
        self._chosen = {"target": data.target, "axes": data.axes}
        self.result_so_far = replace(self.result_so_far, data=data)
        self._show_roles(data)
