"""Small tables in the panel, for typing what an exercise gives: positions, weights and variances."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QCompleter, QGridLayout, QLabel, QMenu, QPushButton, QSizePolicy, QWidget

from playground.core.parameters import Spec
from playground.data.column import Column
from playground.data.positions import coordinate, position_of_row
from playground.engine.frame import Handles
from playground.errors import InputError
from playground.printing.exact import as_typed
from playground.ui.paint.brush import elided, text_width
from playground.ui.panels.form import Context, Control, Rebuilt, TypedControl
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import ENTER, Field, describe, holding, label, literal, small_button

Place = tuple[int, int]
Shape = tuple[tuple[str, tuple[str, ...]], ...]  # each row's heading, and those of its cells
WIDTH, LEAST_CELL, BUTTON = 200, 38, 22  # in pixels
MOST_CELLS, FEW_CELLS = 80, 6


def _heading(text: str, width: float) -> QLabel:
    made = label(elided(text, width, TEXT), "muted")
    describe(made, text)
    return made


class _Cell(Field):
    clicked = Signal()
    leaving = Signal(bool)  # whether by Enter, and not by Tab

    def focusNextPrevChild(self, forwards: bool) -> bool:
        if forwards:
            self.leaving.emit(False)
        return forwards or super().focusNextPrevChild(forwards)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and self.text():
            self.leaving.emit(True)
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.clicked.emit()


class CellsControl(Rebuilt):
    """What is typed waits in `drafts` until it makes a whole value. A cell that is refused keeps its text."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.shape: Shape = ()
        self.fields: dict[Place, Field] = {}
        self.drafts: dict[Place, str] = {}
        self.texts: dict[Place, str] = {}
        self.context = Context()

    def take(self, place: Place) -> None:
        """Emits a value if the cells make one. Raises InputError if the cell at `place` is wrong."""
        raise NotImplementedError

    def categories(self, column: int) -> Sequence[str]:
        return ()

    def last_filled(self, place: Place, text: str) -> Place:
        """By typing `text` at `place`."""
        return place

    def ending(self, row: int) -> QWidget | None:
        """What stands at the end of a row."""
        return None

    def text(self, place: Place) -> str:
        return self.drafts.get(place, self.texts.get(place, ""))

    def show_cells(self, shape: Shape, texts: dict[Place, str]) -> None:
        if texts != self.texts:  # as after an undo
            self.drafts = {place: text for place, text in self.drafts.items() if place not in texts}
        focused = self._focused()
        self.shape, self.texts = shape, texts
        self.drafts = {
            (row, cell): text
            for (row, cell), text in self.drafts.items()
            if row < len(shape) and cell < len(shape[row][1])
        }
        self.reshape((shape, [self.categories(cell) for cell in range(len(shape[0][1]) if shape else 0)]), self._make)
        for place, field in self.fields.items():
            if not field.isModified() and field.text() != self.text(place):
                field.setText(self.text(place))
                field.setCursorPosition(0)
        if focused in self.fields and not self.fields[focused].hasFocus():
            self._focus(focused)

    def _make(self) -> QWidget:
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for field in self.fields.values():
            field.blockSignals(True)
        self.fields = {}
        side = min(max((text_width(title, TEXT) for title, _ in self.shape), default=0) + 2, WIDTH / 2.5)
        cells = max((len(headings) for _, headings in self.shape), default=1)
        room = (WIDTH - side - BUTTON * isinstance(self, PositionsControl)) / max(cells, 1)
        words = [heading for _, headings in self.shape for heading in headings]
        words += [level for cell in range(cells) for level in self.categories(cell)]
        if all(room >= max(text_width(word, TEXT), LEAST_CELL) for word in words):
            self._lay_out_across(grid, side, room)
        else:
            self._lay_out_down(grid)
        return holding(grid)

    def _lay_out_across(self, grid: QGridLayout, side: float, room: float) -> None:
        """The columns are headed again wherever their meaning changes, as from one layer to the next."""
        for row, (title, headings) in enumerate(self.shape):
            if any(headings) and (row == 0 or headings != self.shape[row - 1][1]):
                for cell, heading in enumerate(headings):
                    grid.addWidget(_heading(heading, room), 2 * row, cell + 1, Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(_heading(title, side), 2 * row + 1, 0)
            for cell in range(len(headings)):
                grid.addWidget(self._field((row, cell)), 2 * row + 1, cell + 1)
                grid.setColumnStretch(cell + 1, 1)
            if ending := self.ending(row):
                grid.addWidget(ending, 2 * row + 1, len(headings) + 1)

    def _lay_out_down(self, grid: QGridLayout) -> None:
        """A line for each cell, where a row is too wide for the panel."""
        grid.setColumnStretch(1, 1)
        for row, (title, headings) in enumerate(self.shape):
            line = grid.rowCount()
            if len(self.shape) > 1:
                grid.addWidget(label(elided(title, WIDTH - BUTTON, TEXT, bold=True), "heading"), line, 0, 1, 2)
            if ending := self.ending(row):
                grid.addWidget(ending, line, 1, Qt.AlignmentFlag.AlignRight)
            for cell, heading in enumerate(headings):
                room = WIDTH / 2 if self.categories(cell) else WIDTH - 1.5 * LEAST_CELL
                grid.addWidget(_heading(heading, room), line + 1 + cell, 0)
                grid.addWidget(self._field((row, cell)), line + 1 + cell, 1)

    def _field(self, place: Place) -> Field:
        self.fields[place] = field = _Cell(alignment=Qt.AlignmentFlag.AlignCenter)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        describe(field, self.title(place))
        field.editingFinished.connect(partial(self._typed, place))
        field.leaving.connect(partial(self._leave, place))
        if categories := self.categories(place[1]):
            completer = QCompleter(QStringListModel(list(categories), field), field)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
            field.setCompleter(completer)
            field.setPlaceholderText("choose")
            field.clicked.connect(partial(self._offer_categories, place))
        return field

    def title(self, place: Place) -> str:
        title, headings = self.shape[place[0]]
        return ", ".join(filter(None, (f"{self.spec.label} {title}".strip(), headings[place[1]])))

    def _typed(self, place: Place) -> bool:
        """Whether the cell is sound."""
        field = self.fields[place]
        field.setModified(False)
        if field.text().strip() == self.text(place) and place not in self.drafts:
            return True
        self.drafts[place] = field.text().strip()
        try:
            self.take(place)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        return True

    def _focused(self) -> Place | None:
        return next((place for place, field in self.fields.items() if field is QApplication.focusWidget()), None)

    def _focus(self, place: Place) -> None:
        self.fields[place].setFocus(Qt.FocusReason.TabFocusReason)

    def _offer_categories(self, place: Place) -> None:
        field = self.fields[place]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for category in self.categories(place[1]):
            menu.addAction(literal(category), partial(self._choose, place, category))
        menu.popup(field.mapToGlobal(field.rect().bottomLeft()))

    def _choose(self, place: Place, category: str) -> None:
        self.fields[place].setText(category)
        self._typed(place)

    def _leave(self, place: Place, by_enter: bool) -> None:
        """Tab goes to the next cell, which this one may only now bring about. So does Enter, if that one is empty."""
        reached = self.last_filled(place, self.fields[place].text().strip())
        if not self._typed(place):
            self.fields[place].selectAll()
            return
        following = min((other for other in self.fields if other > reached), default=None)
        if following and not (by_enter and self.text(following)):
            self._focus(following)
        elif place in self.fields:
            self.fields[place].clearFocus() if by_enter else self.focusNextChild()


class PositionsControl(CellsControl):
    """A row for each position, and an empty one for another. Until one is set, the rows are the canvas's handles."""

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self.rows: list[list[Any]] = []
        self._handles: Handles | None = None

    def display(self, value: Any, context: Context) -> None:
        features, names = context.features, tuple(feature.name for feature in context.features)
        if names != tuple(feature.name for feature in self.context.features):
            self._handles, self.drafts = None, {}
        self.context = context
        if context.handles:  # kept, since they may be on the canvas for some steps only
            self._handles = None if context.handles.wants_more else context.handles
        handles = self._handles.values.tolist() if self._handles and self.spec.applies(context.values) else []
        shown = value or [[float(f"{each:.6g}") for each in row] for row in handles]
        self.rows = [list(row) for row in shown if len(row) == len(features)]
        rows = len(self.rows) + (not (self._is_fixed and self.rows))
        if not features or rows * len(features) > MOST_CELLS:
            self.hide()
            return
        texts = {
            (row, cell): _written(features[cell], given)
            for row, position in enumerate(self.rows)
            for cell, given in enumerate(position)
        }
        self.show_cells(tuple((str(row + 1) if row < len(self.rows) else "+", names) for row in range(rows)), texts)

    @property
    def _is_fixed(self) -> bool:
        """Handles that are no starting places, such as the tips of two vectors, have a set number."""
        return self._handles is not None and not self._handles.rewinds

    def categories(self, column: int) -> Sequence[str]:
        return self.context.features[column].levels

    def ending(self, row: int) -> QWidget | None:
        removable = row < len(self.rows) and not self._is_fixed
        return small_button("✕", "Remove", partial(self._put, row, [])) if removable else None

    def take(self, place: Place) -> None:
        row, features = place[0], self.context.features
        if named := self._named(self.text(place)):
            self._put(row, [named])
            return
        if self.text(place):
            coordinate(features[place[1]], self.text(place))
        if row < len(self.rows) and not any(self.text((row, cell)) for cell in range(len(features))):
            self._put(row, [])
            return
        with suppress(InputError):  # another of its cells is still to be typed or corrected
            known = self.rows[row] if row < len(self.rows) else [""] * len(features)
            cells = [self.drafts.get((row, cell), given) for cell, given in enumerate(known)]
            self._put(row, [list(map(coordinate, features, cells))])

    def _named(self, text: str) -> list[float] | None:
        """A row's name, typed into any cell, stands for its whole position."""
        return position_of_row(self.context.table, text) if self.context.table else None

    def last_filled(self, place: Place, text: str) -> Place:
        return (place[0], len(self.context.features) - 1) if self._named(text) else place

    def _put(self, row: int, positions: list[list[float]]) -> None:
        self.drafts = {place: text for place, text in self.drafts.items() if place[0] != row}
        self._handles = self._handles if self._is_fixed else None
        self.edited.emit([*self.rows[:row], *positions, *self.rows[row + 1 :]], None)


def _written(feature: Column, given: float | str) -> str:
    if isinstance(given, str):
        return given
    is_category = feature.categorical and given in range(len(feature.levels))
    return feature.text(given) if is_category or feature.kind == "date" else as_typed(given)


class GridControl(CellsControl):
    """Under the headings that the parameter declares. It takes effect once every cell is filled, or none is.

    A large one stays folded while it is empty.
    """

    def __init__(self, spec: Spec) -> None:
        super().__init__(spec)
        self._unfolded = False
        self.unfold = QPushButton("Type…")
        self.unfold.clicked.connect(self._unfold)
        describe(self.unfold, f"Type the {spec.label.lower()}", spec.help)
        self.clear = small_button("✕", "Empty every cell", self.empty)
        self.hint = label(name="muted")
        self.title_line.addWidget(self.unfold)
        self.title_line.addWidget(self.clear)
        self.box.addWidget(self.hint)

    def display(self, value: Any, context: Context) -> None:
        assert self.spec.headings
        self.value, self.context, names = value, context, [feature.name for feature in context.features]
        classes = self.spec.categories(context.values, context.features) if self.spec.categories else context.classes
        titles, headings = self.spec.headings(context.values, names, classes)
        each_row = headings if self.spec.ragged else [headings] * len(titles)
        shape = tuple((title, tuple(cells)) for title, cells in zip(titles, each_row, strict=True))
        size = sum(len(cells) for _, cells in shape)
        folded = size > FEW_CELLS and not (value or self._unfolded)
        self.unfold.setVisible(folded)
        self.clear.setVisible(bool(value or self.drafts or self._unfolded))
        if folded or size > MOST_CELLS:
            self.show_cells((), {})
            self.hint.setText(f"Too many to type here: {size:,}.")
            self.hint.setVisible(not folded)
            return
        places = [(row, cell) for row, (_, cells) in enumerate(shape) for cell in range(len(cells))]
        given = dict(zip(places, value, strict=False))
        if self.spec.kind == "grid":
            given = {(row, cell): each for row, numbers in enumerate(value) for cell, each in enumerate(numbers)}
        self.show_cells(shape, {place: as_typed(each) for place, each in given.items()})
        self.hint.setText("Fill in every cell.")
        self.hint.setVisible(bool(self.drafts))

    def _unfold(self) -> None:
        self._unfolded = True
        self.display(self.value, self.context)
        if self.fields:
            self._focus((0, 0))

    def take(self, place: Place) -> None:
        number = replace(self.spec, kind="number")
        if self.text(place):
            number.parse(self.title(place), self.text(place))
        cells = [
            [self.text((row, cell)) for cell in range(len(headings))] for row, (_, headings) in enumerate(self.shape)
        ]
        flat = [text for row in cells for text in row]
        with suppress(InputError):  # another cell is still to be typed or corrected
            if not any(flat):
                self.empty()
            elif all(flat):
                value = self.spec.parse(self.spec.label, cells if self.spec.kind == "grid" else flat)
                self.drafts = {}
                self.edited.emit(value, None)
        self.display(self.value, self.context)

    def empty(self) -> None:
        self.drafts, self._unfolded = {}, False
        if self.value:
            self.edited.emit((), None)
        self.display(self.value, self.context)


def numbers_control(spec: Spec) -> Control:
    return GridControl(spec) if spec.headings else TypedControl(spec)
