"""ML Playground: draw points, pick an algorithm, and step through it forwards and backwards.

`__all__` is the whole public API. Its names load on first use, so that the launcher can import
`playground.system` before any dependency is installed.
"""

import importlib
from typing import Any

_HOMES = {
    "show": "api",
    "run": "api",
    "InputError": "errors",
    "Algorithm": "core.algorithm",
    "Data": "core.algorithm",
    "Example": "core.algorithm",
    "Task": "core.algorithm",
    "Step": "core.step",
    "Story": "core.step",
    "told_later": "core.step",
    "Model": "core.models",
    "Partition": "core.models",
    "Regressor": "core.models",
    "Scorer": "core.models",
}
_MODULES = {
    "parameters": "core.parameters",
    "marks": "core.marks",
    "charts": "core.charts",
    "questions": "core.questions",
}

__all__ = [*_HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _MODULES:
        return importlib.import_module(f"playground.{_MODULES[name]}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"playground.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'playground' has no attribute {name!r}")
