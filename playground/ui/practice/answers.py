"""The controls that take an answer: a grid of numbers, or options to pick from."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QGridLayout, QLineEdit, QRadioButton, QWidget

from playground.errors import InputError
from playground.exercises.answers import written
from playground.exercises.exercise import Choice, Numbers, Question, Selection
from playground.exercises.marking import LONGEST, Verdict, parse_number
from playground.ui.paint.brush import text_width
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import ENTER, label, literal
from playground.ui.widgets.properties import having
from playground.wording import num

ROOM = 260  # that the narrowest card has
MOST_ABREAST = 4
BOX, LEAST_FIELD, WIDEST_FIELD = 36, 40, 130
MOVING_KEYS = (Qt.Key.Key_Left, Qt.Key.Key_Right)


class Answer(QWidget):
    picked = Signal(object)  # the options that are now chosen

    def __init__(self) -> None:
        super().__init__()
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(4)
        self.instruction = ""

    def given(self) -> Any:
        """Raises InputError if it is not an answer yet."""

    def show_verdict(self, verdict: Verdict) -> None: ...
    def settle(self) -> None: ...
    def point_at(self, name: str) -> None: ...


class NumberGrid(Answer):
    def __init__(self, question: Numbers) -> None:
        super().__init__()
        self.question = question
        self.instruction = f"To within {num(question.tolerance)}. A fraction will do." if question.tolerance else ""
        rows, columns = question.rows, question.columns
        too_wide = sum(max(text_width(name, TEXT), LEAST_FIELD) + 4 for name in columns) > ROOM
        if not rows and too_wide:
            rows, columns = columns, ()
        for place, name in enumerate(columns, 1):
            self.grid.addWidget(label(name, wraps=True), 0, place)
            self.grid.setColumnStretch(place, 100)
        for place, name in enumerate(rows, 1):
            self.grid.addWidget(label(name, wraps=text_width(name, TEXT) > ROOM / 2), place, 0)
        self.fields: list[QLineEdit] = []
        for (down, row), (across, column) in product(enumerate(rows or [""], 1), enumerate(columns or [""], 1)):
            field = having(QLineEdit(maxLength=LONGEST), minimumWidth=LEAST_FIELD, maximumWidth=WIDEST_FIELD)
            field.setAccessibleName(", ".join(filter(None, (row, column))) or "Answer")
            field.textEdited.connect(lambda _, field=field: _set_state(field, ""))
            self.grid.addWidget(field, down, across)
            self.fields.append(field)
        self.grid.setColumnStretch(self.grid.columnCount(), 1)
        self.setFocusProxy(self.fields[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes on to a field that is still empty, or still as it was when it was marked wrong."""
        due = next((field for field in self.fields if _is_due(field)), None)
        if due and not due.hasFocus() and event.key() in ENTER:
            _select(due)
        else:
            event.ignore()

    def given(self) -> list[float]:
        values = []
        for field in self.fields:
            try:
                values.append(parse_number(field.text()))
            except InputError:
                _select(field)
                raise
        return values

    def show_verdict(self, verdict: Verdict) -> None:
        for field, right in zip(self.fields, verdict.cells, strict=True):
            _set_state(field, "right" if right else "wrong")
        if not verdict.right:
            _select(self.fields[verdict.cells.index(False)])

    def settle(self) -> None:
        for field, value in zip(self.fields, np.ravel(self.question.answer), strict=True):
            if field.property("marked") != "right":
                field.setText(written(value, self.question.tolerance))
                _set_state(field, "")
            field.deselect()
            field.setReadOnly(True)
            field.setFocusPolicy(Qt.FocusPolicy.NoFocus)


def _is_due(field: QLineEdit) -> bool:
    return not field.text().strip() or field.property("marked") == "wrong"


def _select(field: QLineEdit) -> None:
    field.setFocus()
    field.selectAll()


def _set_state(field: QLineEdit, state: str) -> None:
    field.setProperty("marked", state)
    field.setAccessibleDescription(state)
    field.style().polish(field)


class OptionList(Answer):
    """An option that is one letter is picked by typing it."""

    def __init__(self, question: Choice | Selection, names: Sequence[str]) -> None:
        super().__init__()
        self.question = question
        self.several = isinstance(question, Selection)
        self.instruction = "Tick all that apply" if self.several else "Pick one"
        self.instruction += ", here or on the canvas." if set(question.options) & set(names) else "."
        widest = max(text_width(option, TEXT) for option in question.options) + BOX
        abreast = int(np.clip(ROOM // widest, 1, MOST_ABREAST))
        self.buttons: dict[str, QAbstractButton] = {}
        for place, option in enumerate(question.options):
            self.buttons[option] = button = (QCheckBox if self.several else QRadioButton)()
            button.setAccessibleName(option)
            button.toggled.connect(lambda: self.picked.emit(self.chosen))
            if widest > ROOM:  # a button's own text does not wrap
                text = label(option, wraps=True)
                text.mousePressEvent = lambda _, option=option: self.point_at(option)  # type: ignore[method-assign, misc]
                self.grid.addWidget(text, place, 1)
                self.grid.setColumnStretch(1, 1)
            else:
                button.setText(literal(option))
            self.grid.addWidget(button, *divmod(place, abreast))
        self.setFocusProxy(self.buttons[question.options[0]])
        self._settled = False

    @property
    def chosen(self) -> list[str]:
        return [option for option, button in self.buttons.items() if button.isChecked()]

    def given(self) -> str | list[str]:
        if not self.chosen:
            raise InputError("Tick at least one first." if self.several else "Pick one first.")
        return self.chosen if self.several else self.chosen[0]

    def point_at(self, name: str) -> None:
        if name in self.buttons and not self._settled:
            self.buttons[name].setFocus()
            self.buttons[name].click()

    def settle(self) -> None:
        self._settled = True
        right = self.question.answer if self.several else [self.question.answer]
        for option, button in self.buttons.items():
            button.setChecked(option in right)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def event(self, event: QEvent) -> bool:
        """The arrows move among the options, and not along the timeline."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and event.key() in MOVING_KEYS:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if typed := next((option for option in self.buttons if option.casefold() == event.text().casefold()), None):
            self.point_at(typed)
        else:
            event.ignore()


def controls_for(question: Question, names: Sequence[str]) -> Answer:
    """`names` are those of the rows on the canvas."""
    if isinstance(question, Numbers):
        return NumberGrid(question)
    assert isinstance(question, Choice | Selection)
    return OptionList(question, names)
