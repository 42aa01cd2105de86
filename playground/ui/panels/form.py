"""Controls made from parameter declarations."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from playground.algorithms.listing import Listed
from playground.core.algorithm import Task
from playground.core.parameters import NAMES, Spec
from playground.data.column import Column
from playground.data.dataset import Dataset
from playground.engine.frame import Handles
from playground.errors import InputError
from playground.printing.exact import as_typed
from playground.ui.paint.brush import text_width
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import STRETCH, Choice, Field, Slider, column, describe, label, row
from playground.ui.widgets.properties import having

NOTCHES = 100
UNKNOWN = "–"
UNLABELLED_ROWS = "work_out_unlabelled"  # a parameter that is shown only where there are such rows
LONG = ("numbers", "grid", "text")  # the kinds that are typed on a line of their own
BESIDE = 172  # the pixels of text that a label and its choice have room for on one line


@dataclass(frozen=True)
class Context:
    """What some controls must know of the scene."""

    task: Task | None = None
    classes: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()  # the categorical ones
    settings: Mapping[str, str] = field(default_factory=dict)  # the labels of the learner's tunable parameters
    algorithms: tuple[Listed, ...] = ()
    equivalents: Mapping[str, float] = field(default_factory=dict)  # what overridden parameters now amount to
    features: tuple[Column, ...] = ()
    handles: Handles | None = None  # those on the canvas; a control is given only its own
    table: Dataset | None = None
    values: Any = None  # all the parameters of the control's form


class Control(QWidget):
    edited = Signal(object, object)  # the value, and the drag that it is part of
    refused = Signal(str)

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self.spec = spec

    def display(self, value: Any, context: Context) -> None:
        raise NotImplementedError


class Rebuilt(Control):
    """Its parts depend on its value, and are made anew whenever their `shape` changes."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.value: Any = None
        self._shape: object = None
        self._body = QWidget()
        self.title_line = row((label(spec.label, wraps=True), 1))
        self.box = column(self.title_line, self._body, spacing=3)
        self.setLayout(self.box)
        describe(self, spec.label, spec.help)

    def reshape(self, shape: object, make: Callable[[], QWidget]) -> None:
        if shape != self._shape:
            self._shape, old, self._body = shape, self._body, make()
            self.box.replaceWidget(old, self._body)
            self._body.show()  # at once, so that one of its fields can take the keyboard
            old.hide()
            old.deleteLater()


class ChoiceControl(Control):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.box = Choice(spec.label, spec.help, letters=1)
        self.box.activated.connect(lambda: self.edited.emit(self.box.currentData(), None))
        longest = max((text_width(option, TEXT) for option in spec.options.values()), default=BESIDE)
        if text_width(spec.label, TEXT) + longest <= BESIDE:
            self.setLayout(row(label(spec.label), (self.box, 1), spacing=8))
        else:
            self.setLayout(column(label(spec.label), self.box, spacing=2))

    def display(self, value: Any, context: Context) -> None:
        self.box.offer(dict(self.spec.options), value)


class NameControl(ChoiceControl):
    """One of the table's columns or classes, or of the learner's parameters."""

    def display(self, value: Any, context: Context) -> None:
        listed = context.columns if self.spec.kind == "column" else context.classes
        names = context.settings if self.spec.kind == "setting" else {name: name for name in listed}
        self.box.offer({None: self.spec.off, **names}, value)


class FlagControl(Control):
    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.box = QCheckBox(spec.label)
        describe(self.box, spec.label, spec.help)
        self.box.clicked.connect(lambda checked: self.edited.emit(checked, None))
        self.setLayout(row(self.box))

    def display(self, value: Any, context: Context) -> None:
        self.box.setChecked(value)


class TypedControl(Control):
    """A value to type."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.value: Any = None
        self._refused_beside: Any = None  # the value that stood when the text on show was refused
        self.field = having(Field(alignment=Qt.AlignmentFlag.AlignRight), focusPolicy=Qt.FocusPolicy.StrongFocus)
        describe(self.field, spec.label, f"{spec.help} Type {spec.expected()}.".strip())
        self.field.editingFinished.connect(self._typed)
        self.arrange()

    def arrange(self) -> None:
        self.field.setMinimumWidth(52)
        if self.spec.kind in LONG:
            self.field.setAlignment(Qt.AlignmentFlag.AlignLeft)
            self.setLayout(column(label(self.spec.label), self.field, spacing=2))
        else:
            self.setLayout(row(label(self.spec.label), (self.field, 1), spacing=8))

    def display(self, value: Any, context: Context) -> None:
        self.value = value
        if self._refused_beside is not None and self._refused_beside == value:
            return
        self._refused_beside = None
        if not self.field.isModified() and (text := self._text(value)) != self.field.text():
            self.field.setText(text)
            self.field.setCursorPosition(0)

    def _text(self, value: Any) -> str:
        if value is None:
            return self.spec.off or UNKNOWN
        if self.spec.kind == "text":
            return str(value)
        if self.spec.kind == "numbers":
            return ", ".join(map(as_typed, value))
        if self.spec.kind == "grid":
            return "; ".join(", ".join(map(as_typed, numbers)) for numbers in value)
        return f"{100 * value:g}%" if self.spec.percent else as_typed(value)

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        text, spec = self.field.text(), self.spec
        self.field.setModified(False)
        self._refused_beside = None
        try:
            self.edited.emit(spec.parse(spec.label, f"{text.strip('% ')}e-2" if spec.percent else text), None)
        except InputError as error:
            span = f"{spec.label} must be a percentage from {100 * spec.limits[0]:g} to {100 * spec.limits[1]:g}."
            self.refused.emit(span if spec.percent else str(error))
            if spec.kind in LONG:  # it stays, to be corrected
                self._refused_beside = self.value
                return
        self.display(self.value, Context())


class SliderControl(TypedControl):
    """A slider under its label and value. A parameter that can be off has one more notch, at the right."""

    def arrange(self) -> None:
        spec = self.spec
        self.notches = NOTCHES if spec.log or spec.kind == "number" else int(spec.high - spec.low)
        self._drag: object = None
        self.slider = Slider()
        self.slider.setRange(0, self.notches + (max(self.notches // 16, 1) if spec.off else 0))
        describe(self.slider, spec.label, spec.help)
        self.slider.sliderPressed.connect(self._pressed)
        self.slider.sliderReleased.connect(self._released)
        self.slider.valueChanged.connect(self._slid)
        self.field.setObjectName("value")
        self.field.setFixedWidth(52)
        self.place_parts()

    def place_parts(self) -> None:
        self.setLayout(column(row(label(self.spec.label), STRETCH, self.field, spacing=0), self.slider, spacing=0))

    def display(self, value: Any, context: Context) -> None:
        super().display(value, context)
        if value is None and not self.spec.off:
            return
        if not self.slider.isSliderDown() and value != self._value_at(self.slider.value()):
            with QSignalBlocker(self.slider):
                self.slider.setValue(self.slider.maximum() if value is None else self._notch_of(value))

    def _notch_of(self, value: float) -> int:
        scale = math.log if self.spec.log else float
        low, high = scale(self.spec.low), scale(self.spec.high)
        return round((scale(min(max(value, self.spec.low), self.spec.high)) - low) / (high - low) * self.notches)

    def _value_at(self, notch: int) -> float | None:
        spec, share = self.spec, notch / self.notches
        if share > 1:
            return None
        exact = spec.low * (spec.high / spec.low) ** share if spec.log else spec.low + share * (spec.high - spec.low)
        value = float(f"{exact:.2g}")
        return round(value) if spec.kind == "integer" else round(value, 2) if spec.percent else value

    def _pressed(self) -> None:
        self._drag = object()

    def _released(self) -> None:
        """An overridden slider takes over even at the notch where it already stands."""
        if self.value is None:
            self._slid(self.slider.value())

    def _slid(self, notch: int) -> None:
        if (value := self._value_at(notch)) != self.value:
            self.edited.emit(value, self._drag if self.slider.isSliderDown() else None)


class InlineSliderControl(SliderControl):
    def place_parts(self) -> None:
        self.field.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self.slider.setMinimumWidth(40)
        self.setLayout(row(label(self.spec.label), (self.slider, 1), self.field))


def _control(spec: Spec, inline: bool) -> Control:
    if spec.kind in NAMES:
        return NameControl(spec)
    if spec.kind in ("choice", "flag"):
        return ChoiceControl(spec) if spec.kind == "choice" else FlagControl(spec)
    if spec.kind in LONG or not spec.slider:
        return TypedControl(spec)
    return InlineSliderControl(spec) if inline else SliderControl(spec)


class Form(QWidget):
    """A control for each parameter but those that are set in mid-run; down a panel, or `inline`."""

    edited = Signal(str, object, object)  # the label, the new values by name, the drag
    refused = Signal(str)

    def __init__(
        self,
        specs: Mapping[str, Spec],
        compound: Mapping[str, Callable[[Spec], Control]] | None = None,
        inline: bool = False,
    ) -> None:
        super().__init__()
        self.specs = specs
        self._handles: Handles | None = None
        self.controls = {
            name: compound[spec.kind](spec) if compound and spec.kind in compound else _control(spec, inline)
            for name, spec in specs.items()
            if spec.kind != "changes"
        }
        controls = self.controls.values()
        if inline:
            self.setLayout(row(*((control, 3 * control.spec.slider) for control in controls), spacing=8))
        else:
            self.setLayout(column(*controls))
        for name, control in self.controls.items():
            control.edited.connect(lambda value, drag, name=name: self._edited(name, value, drag))
            control.refused.connect(self.refused)

    def display(self, values: Any, context: Context | None = None, hidden: tuple[str, ...] = ()) -> None:
        context = replace(context or Context(), values=values)
        self._handles = handles = context.handles
        for name, control in self.controls.items():
            spec = control.spec
            overridden = spec.overridden_by and getattr(values, spec.overridden_by) is not None
            applies = spec.applies(values)
            control.setVisible((applies or bool(self._implied(name))) and name not in hidden)
            own = replace(context, handles=None) if handles and not (handles.parameter == name and applies) else context
            control.display(context.equivalents.get(name) if overridden else getattr(values, name), own)

    def _implied(self, name: str) -> dict[str, Any]:
        """Typing positions makes the choice that they belong to, as dragging them does: "placed by hand"."""
        spec = self.specs[name]
        choices = {other: wanted[0] for other, wanted in spec.when.items() if spec.kind == "positions"}
        return choices if all(name in self.specs[other].clears for other in choices) else {}

    def _edited(self, name: str, value: Any, drag: object) -> None:
        spec = self.specs[name]
        cleared = {other: self.specs[other].default for other in spec.clears}
        also = self._handles.also if self._handles and self._handles.parameter == name else {}
        counted = {spec.counted_by: len(value)} if spec.counted_by and value else {}
        changed = {**cleared, **also, **self._implied(name), **counted, name: value}
        self.edited.emit(f"Change {spec.label}", changed, drag)
