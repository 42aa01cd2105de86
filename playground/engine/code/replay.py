"""A second run from the same seed, watched near the step that is wanted, so that the first runs at full speed."""

import inspect
import math
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import CodeType
from typing import Any

from playground.core.algorithm import Algorithm
from playground.core.step import Step
from playground.engine.code.tracer import Trace, Tracer
from playground.engine.timeline.run import Run
from playground.errors import InputError

REACH = 40  # steps before the wanted one that are watched too, so that stepping back need not start again


class Replay:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._roots = roots_of(run.algorithm)
        self._tracer = Tracer(self._roots)
        self._restart()

    def _restart(self) -> None:
        self._steps = self._run.replayed()
        self._taken = 0
        self._watched: dict[int, tuple[Step | None, Trace | None]] = {}

    def trace(self, index: int, seconds: float = math.inf, since: int | None = None) -> Trace | None:
        """What ran for a step, and for those after the stop `since`, if a coarse step size passed over some.

        None if the time ran out. Ask again, and it goes on from there.
        """
        serial = self._run.serial(index)
        first = serial if since is None else max(self._run.serial(since) + 1, serial - REACH)
        deadline = time.perf_counter() + seconds
        if first < self._taken and not (first in self._watched and self._knows_what_led_to(first)):
            self._restart()
        while self._taken <= serial:
            if time.perf_counter() > deadline:
                return None
            self._take(watched=self._taken >= first - REACH)
        trace = self._own(serial) or self._before(serial) or self._still_to_come(serial)
        passed = filter(None, (self._watched[each][1] for each in range(first, serial)))
        lines = (each.lines for each in passed if each.function.co_filename == trace.function.co_filename)
        return replace(trace, lines=trace.lines.union(*lines))

    def _knows_what_led_to(self, serial: int) -> bool:
        return bool(self._watched[serial][1] or self._before(serial)) or max(serial - REACH, 0) in self._watched

    def _take(self, watched: bool) -> None:
        take = partial(next, self._steps, None)
        if watched:
            self._watched[self._taken] = self._tracer.watch(take)
        else:
            take()
            self._watched.clear()
        self._watched.pop(self._taken - 10 * REACH, None)
        self._taken += 1

    def _own(self, serial: int) -> Trace | None:
        """Some steps put off their sums until they are shown."""
        step, trace = self._watched[serial]
        return trace or self._tracer.watch(lambda: step and step.story)[1]

    def _before(self, serial: int) -> Trace | None:
        """Several steps may tell of one event."""
        traces = (trace for earlier, (_, trace) in reversed(self._watched.items()) if earlier < serial)
        return next(filter(None, traces), None)

    def _still_to_come(self, serial: int) -> Trace:
        """Nothing has run yet, so nothing is lit in the function that will."""
        for later in range(serial + 1, serial + REACH):
            if later == self._taken:
                with suppress(InputError):  # a refusal that the run itself has not come to
                    self._take(watched=True)
            if later in self._watched and (trace := self._own(later)):
                return Trace(trace.function)
        return Trace(self._roots[0])


def roots_of(algorithm: Algorithm) -> list[CodeType]:
    return [_code_of(function) for function in algorithm.code or [algorithm.steps]]


def _code_of(function: Any) -> CodeType:
    """Of a function, or of what a plug-in may give in its place."""
    while isinstance(function := inspect.unwrap(function), partial):
        function = function.func
    routine: Any = function if inspect.isroutine(function) else type(function).__call__
    return routine.__code__
