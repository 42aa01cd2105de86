"""Parameters are dataclass fields. One declaration gives the control, the validation and the saved form."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Literal, TypeVar

import numpy as np

from playground.data.cells import fraction
from playground.data.dataset import MAX_MAGNITUDE
from playground.errors import InputError
from playground.wording import listing

MOST_MEMBERS = 8
LONGEST_TEXT = 300
NAMES = ("column", "setting", "class")  # the kinds whose choices depend on the scene
P = TypeVar("P")
When = Mapping[str, tuple[Any, ...]]
# From the parameters, the features' names and the classes' names: the headings of a table's rows and of its columns.
# A ragged grid has a list of column headings for each row.
Headings = Callable[[Any, Sequence[str], Sequence[str]], tuple[Sequence[str], Sequence[Any]]]


@dataclass(frozen=True)
class Spec:
    """A parameter.

    `low` and `high` bound the slider, and `limits` the values that may be typed. With `off`, None is allowed
    too and shown as that word. `when` names the values of other parameters under which this one matters.
    Moving its control resets the parameters in `clears`. With `timed`, the name of a `changes` parameter, moving it
    in mid-run records a change there instead of starting over. With `headings`, numbers are typed into a table.
    """

    kind: Literal[
        "number",
        "integer",
        "choice",
        "flag",
        "text",
        "numbers",
        "positions",
        "grid",
        "matrix",
        "widths",
        "learners",
        "changes",
        "column",
        "setting",
        "class",
    ]
    default: Any
    label: str
    help: str = ""
    low: float = 0
    high: float = 1
    limits: tuple[float, float] = (-MAX_MAGNITUDE, MAX_MAGNITUDE)
    log: bool = False
    percent: bool = False
    slider: bool = True
    off: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    when: When = field(default_factory=dict)
    clears: tuple[str, ...] = ()
    overridden_by: str = ""  # one of `clears`, which decides in this parameter's place while it is set
    timed: str = ""
    aliases: Mapping[Any, str] = field(default_factory=dict)  # other names for options, such as scikit-learn's
    headings: Headings | None = None
    # From the parameters and the features' columns: the names that `headings` gets in place of the classes'.
    categories: Callable[[Any, Sequence[Any]], Sequence[str]] | None = None
    ragged: bool = False  # whether a grid's rows may differ in length
    counted_by: str = ""  # the parameter that says how many positions there are, and follows those that are typed
    unswept: tuple[str, ...] = ()  # options that only match a book's convention, which experiments do not try unasked

    def swept(self, chosen: str) -> list[str]:
        """The options that an experiment tries on a learner that is set to `chosen`."""
        return [option for option in self.options if option == chosen or option not in self.unswept]

    def applies(self, values: Any) -> bool:
        return all(getattr(values, name) in wanted for name, wanted in self.when.items())

    def parse(self, name: str, given: Any) -> Any:
        """A valid value from a Python value or from typed text."""
        try:
            return self._convert(given.strip() if isinstance(given, str) else given)
        except (ValueError, TypeError, OverflowError):
            raise InputError(f"{name} must be {self.expected()}, not {str(given)[:40]!r}.") from None

    def expected(self) -> str:
        span = f"from {self.limits[0]:g} to {self.limits[1]:g}" if self.limits[0] > -MAX_MAGNITUDE else "of any size"
        return {
            "number": f"a number {span}",
            "integer": f"a whole number {span}",
            "choice": f"one of {listing(self.options)}",
            "flag": "true or false",
            "text": f"plain text of up to {LONGEST_TEXT} characters",
            "class": "the name of a class",
            "column": "the name of a column",
            "setting": "the name of one of the learner's parameters",
            "numbers": "numbers separated by commas",
            "positions": "positions such as 0,1;2,3, with a category by its name",
            "grid": f"rows of numbers {span}, such as 0.1,0.2;0.3,0.4",
            "matrix": f"rows of numbers {span}, such as 0,1;5,0",
            "changes": f"rows of numbers ({span}), such as 10,0.1;20,0.01",
            "widths": f"up to {self.high:g} whole numbers {span}, separated by commas",
            "learners": ("a learner" if self.high == 1 else f"up to {self.high:g} learners, separated by semicolons,")
            + " such as: decision-tree max_depth=2",
        }[self.kind] + (f", or {self.off}" if self.off else "")

    def _convert(self, given: Any) -> Any:
        word = given.lower() if isinstance(given, str) else given
        if self.off and (given is None or (isinstance(word, str) and word in ("", "none", self.off))):
            return None
        if self.kind == "choice":
            word = "none" if word is None else self.aliases.get(word, word)
            return list(self.options)[list(self.options).index(word)]
        if self.kind == "flag":
            return bool([False, True, "false", "true", "0", "1", "no", "yes"].index(word) % 2)
        if self.kind == "text":
            line = " ".join(str.split(given))
            if len(line) > LONGEST_TEXT or not line.isprintable():
                raise ValueError
            return line
        if self.kind == "numbers":  # an array of any shape is read row by row
            return self._numbers(np.asarray(given).ravel() if isinstance(given, np.ndarray | Real) else given)
        if self.kind in NAMES:
            return str.strip(str(given) if isinstance(given, int) else given)
        if self.kind == "widths":
            widths = self._numbers([given] if isinstance(given, Real) else given)
            if len(widths) > self.high or any(width % 1 for width in widths):
                raise ValueError
            return tuple(map(int, widths))
        if self.kind == "learners":
            return self._learners(given)
        if self.kind in ("positions", "grid", "matrix", "changes"):
            rows = tuple(map(self._position if self.kind == "positions" else self._numbers, _rows(given)))
            if len(set(map(len, rows))) > 1 and not self.ragged:
                raise ValueError
            return rows
        value = self._number(given)
        if self.kind == "integer" and value != int(value):
            raise ValueError
        return int(value) if self.kind == "integer" else value

    def _learners(self, given: Any) -> tuple[dict[str, Any], ...]:
        listed = given.split(";") if isinstance(given, str) else [given] if isinstance(given, Mapping) else given
        entries = []
        for entry in listed:
            if isinstance(entry, str):
                algorithm, *settings = entry.split()
                entry = {"id": algorithm} | dict(setting.split("=", 1) for setting in settings)
            entries.append({name: _as_tuples(value) for name, value in dict(entry).items()})
        if not 1 <= len(entries) <= self.high or not all(isinstance(entry.get("id"), str) for entry in entries):
            raise ValueError
        return tuple(entries)

    def _position(self, given: Any) -> tuple[float | str, ...]:
        """One with a category's name in it stays text, to be read when the features are known."""
        cells = given.strip("()[] ").split(",") if isinstance(given, str) else list(given)
        words = " ".join(map(str, cells)).split()
        if all(fraction(word) is not None for word in words):
            return self._numbers(given if isinstance(given, str) else cells)
        if not all(isinstance(cell, str | Real | np.bool_) for cell in cells):
            raise TypeError
        return tuple(str(cell).strip() for cell in cells)

    def _numbers(self, given: Any) -> tuple[float, ...]:
        return tuple(
            map(self._number, given.strip("()[] ").replace(",", " ").split() if isinstance(given, str) else given)
        )

    def _number(self, given: Any) -> float:
        if isinstance(given, bool | np.bool_) or not isinstance(given, Real | str):
            raise TypeError
        value = fraction(given) if isinstance(given, str) else float(given)
        if value is None or math.isnan(value) or not self.limits[0] <= value <= self.limits[1]:
            raise ValueError
        return value


def _rows(given: Any) -> list[Any]:
    """Text has a semicolon between rows. A flat list is one row."""
    if isinstance(given, str):
        return [row for row in given.split(";") if row.strip()]
    rows = [given] if isinstance(given, Real) else list(given)
    words = [row for row in rows if isinstance(row, str) and "," not in row and row[:1].isalpha()]
    return [rows] if words or any(isinstance(row, Real) for row in rows) else rows


def _as_tuples(value: Any, depth: int = 2) -> Any:
    """A file has lists where the panel has tuples. No parameter nests deeper than rows of numbers."""
    return tuple(_as_tuples(each, depth - 1) for each in value) if depth and isinstance(value, list) else value


def _declare(spec: Spec) -> Any:
    return field(default=spec.default, metadata={"spec": spec})


def number(default: float | None, label: str, low: float, high: float, **details: Any) -> Any:
    """A real number with a slider from `low` to `high`. `details` are fields of `Spec`."""
    default = None if default is None else float(default)
    return _declare(Spec("number", default, label, low=low, high=high, **{"limits": (low, high), **details}))


def integer(default: int | None, label: str, low: int, high: int, **details: Any) -> Any:
    return _declare(Spec("integer", default, label, low=low, high=high, **{"limits": (low, high), **details}))


def choice(default: str, label: str, options: Mapping[str, str], **details: Any) -> Any:
    """One of the keys of `options`, whose values are the words on screen."""
    return _declare(Spec("choice", default, label, options=options, **details))


def flag(default: bool, label: str, **details: Any) -> Any:
    return _declare(Spec("flag", default, label, **details))


def text(label: str, **details: Any) -> Any:
    """A line of words to type in; empty by default. Other data clears it."""
    return _declare(Spec("text", "", label, slider=False, **details))


def numbers(label: str, **details: Any) -> Any:
    """A list of numbers to type in; empty by default."""
    return _declare(Spec("numbers", (), label, **details))


def positions(label: str, **details: Any) -> Any:
    """Places dragged on the canvas or typed. They are stored in the data's units and reach the algorithm prepared."""
    return _declare(Spec("positions", (), label, **details))


def grid(label: str, **details: Any) -> Any:
    """Rows of numbers to type in, such as weights; empty by default. The algorithm checks their shape."""
    return _declare(Spec("grid", (), label, **details))


def matrix(label: str, **details: Any) -> Any:
    """A cost for each true class (row) and decision (column). Empty stands for 0 on the diagonal and 1 elsewhere."""
    return _declare(Spec("matrix", (), label, **{"limits": (0, 1e9), **details}))


def widths(default: tuple[int, ...], label: str, most_layers: int, widest: int, **details: Any) -> Any:
    return _declare(Spec("widths", default, label, high=most_layers, limits=(1, widest), **details))


def learners(default: Sequence[Mapping[str, Any]], label: str, several: bool = True, **details: Any) -> Any:
    """Other algorithms of the same task. Each entry holds an "id" and that algorithm's parameters."""
    return _declare(Spec("learners", tuple(default), label, high=MOST_MEMBERS if several else 1, **details))


def column(label: str, **details: Any) -> Any:
    """The name of one of the table's categorical columns; None until one is chosen."""
    return _declare(Spec("column", None, label, **{"off": "auto", "slider": False, **details}))


def class_name(label: str, **details: Any) -> Any:
    return _declare(Spec("class", None, label, **{"off": "auto", "slider": False, **details}))


def setting(label: str, **details: Any) -> Any:
    """The name of a numeric or choice parameter of the `learner`; None until one is chosen."""
    return _declare(Spec("setting", None, label, **{"off": "auto", **details}))


def changes(label: str, **details: Any) -> Any:
    """What the user changed in mid-run, in order. Each row starts with a `Step.moment` and ends with the value."""
    return _declare(Spec("changes", (), label, **details))


def level(label: str, **details: Any) -> Any:
    """A threshold that is dragged on a chart or typed; None until it is."""
    return _declare(Spec("number", None, label, slider=False, off="auto", **details))


def specs(declaration: Any) -> dict[str, Spec]:
    return {item.name: item.metadata["spec"] for item in fields(declaration)}


def build(declaration: type[P], given: Mapping[str, Any]) -> P:
    known = specs(declaration)
    for name in given:
        if name not in known:
            raise InputError(f"There is no parameter {name!r}. The parameters are: {listing(known, 30)}.")
    return declaration(**{name: known[name].parse(name, value) for name, value in given.items()})
