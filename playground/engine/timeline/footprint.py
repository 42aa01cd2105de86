"""Estimates a timeline's memory from its steps alone, so that a run is cut at the same step each time."""

import gc
from collections.abc import Iterable, Sequence
from types import FunctionType, ModuleType

import numpy as np

from playground.core.step import Step

OBJECT_BYTES = 80
WINDOW = 16


def bytes_a_step(steps: Sequence[Step]) -> float:
    """What each of the latest steps has added, on average, to all that it shares with those before."""
    count, seen = min(WINDOW, len(steps) // 2), set[int]()
    _newly_reached(steps[-2 * count : -count], seen)
    return _newly_reached(steps[-count:], seen) / count


def _newly_reached(roots: Iterable[object], seen: set[int]) -> int:
    total, waiting = 0, list(roots)
    while waiting:
        item = waiting.pop()
        if id(item) in seen or item is None or isinstance(item, type | ModuleType):
            continue
        seen.add(id(item))
        total += OBJECT_BYTES
        if isinstance(item, np.ndarray):
            total += item.nbytes if item.base is None else 0
            waiting.append(item.base)
        elif isinstance(item, FunctionType):  # its globals are not the step's
            waiting += item.__closure__ or ()
        else:
            waiting += gc.get_referents(item)
    return total
