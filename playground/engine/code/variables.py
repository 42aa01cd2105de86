"""A function's variables in a line each."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from itertools import islice
from typing import Any

import numpy as np

from playground.textbook import ties
from playground.wording import num

MOST_ITEMS = 6
DEEPEST = 3
UNTOLD = ("_", "self", "rng", "scale", "scales")  # the last two are only for telling ties


@dataclass(frozen=True)
class Variable:
    name: str
    shape: str
    value: str


def described(values: Mapping[str, Any]) -> tuple[Variable, ...]:
    told = {name: value for name, value in values.items() if name not in UNTOLD and not name.endswith("_scale")}
    return tuple(
        Variable(name, _shape(value), _text(value))
        for name, value in told.items()
        if not (callable(value) or isinstance(value, Iterator | np.random.Generator))
    )


def _shape(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return str(value.shape) if value.ndim else ""
    return f"({len(value)},)" if isinstance(value, list | set | dict) and len(value) > MOST_ITEMS else ""


def _text(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray):
        corner = value[(slice(MOST_ITEMS + 1),) * value.ndim]
        if value.dtype.kind == "f" and np.isfinite(corner).all():
            corner = ties.zeroed(corner, np.abs(corner).max(initial=0))
        value, depth = corner.tolist(), 0
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return num(value)
    if isinstance(value, int | str | range) or value is None:
        return repr(value)[:80].replace("-", "−") if isinstance(value, int) else repr(value)[:80]
    if depth == DEEPEST:
        return "…"
    return _parts(value, depth + 1)


def _parts(value: Any, depth: int) -> str:
    """No object is asked for its own `repr`, which may be as long as a whole tree."""
    names = [each.name for each in fields(value)] if is_dataclass(value) else getattr(value, "_fields", ())
    if names:
        parts = (f"{name}={_text(getattr(value, name), depth)}" for name in names)
        return f"{type(value).__name__}({_joined(parts)})"
    if isinstance(value, Mapping):
        return f"{{{_joined(f'{_text(key, depth)}: {_text(each, depth)}' for key, each in value.items())}}}"
    if isinstance(value, Collection):
        opening, closing = "()" if isinstance(value, tuple) else "{}" if isinstance(value, set | frozenset) else "[]"
        return opening + _joined(_text(each, depth) for each in value) + closing
    return getattr(value, "__name__", type(value).__name__)


def _joined(parts: Iterator[str]) -> str:
    first = list(islice(parts, MOST_ITEMS + 1))
    return ", ".join(first[:MOST_ITEMS] + ["…"] * (len(first) > MOST_ITEMS))
