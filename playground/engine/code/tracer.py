"""Watches an algorithm's own functions run, line by line."""

import inspect
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import CodeType, FrameType
from typing import Any, TypeVar

from playground import textbook
from playground.engine.code.variables import Variable, described

Result = TypeVar("Result")
TEXTBOOK = str(Path(textbook.__file__).parent)


@dataclass(frozen=True)
class Trace:
    """The function that had the last word, the lines of its file that ran, and its variables at that point."""

    function: CodeType
    lines: frozenset[int] = frozenset()
    variables: tuple[Variable, ...] = ()


class Tracer:
    """Follows the `roots`, and what they call in the textbook or their own file. An ensemble's members, which are
    trained through a function that it was handed, are not followed."""

    def __init__(self, roots: list[CodeType]) -> None:
        self._roots = roots
        self._files = {root.co_filename for root in roots}
        self._stack: list[FrameType] = []
        self._lines: dict[str, set[int]] = defaultdict(set)
        self._last: tuple[CodeType, dict[str, Any]] | None = None
        self._line_ran = False

    def watch(self, work: Callable[[], Result]) -> tuple[Result, Trace | None]:
        self._stack, self._last, self._line_ran = [], None, False
        self._lines.clear()
        debugger = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            result = work()
        finally:
            sys.settrace(debugger)
        if self._last is None:
            return result, None
        function, values = self._last
        return result, Trace(function, frozenset(self._lines[function.co_filename]), described(values))

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        function = frame.f_code
        if self._stack:
            own = function.co_filename in self._files or function.co_filename.startswith(TEXTBOOK)
            followed = own and frame.f_back is self._stack[-1]
        else:
            followed = function in self._roots
        if not followed:
            return None
        self._stack.append(frame)
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, argument: Any) -> Any:
        if not self._stack or frame is not self._stack[-1]:
            return None
        function = frame.f_code
        if event == "line" and function.co_name != "<lambda>":  # its line ran where it was made, not here
            self._lines[function.co_filename].add(frame.f_lineno)
            self._line_ran = True
        elif event == "return":  # or a yield
            self._stack.pop()
            # An event passes up through `yield from` with no line run, so its own generator is the one to stay.
            if self._line_ran and (not self._stack or _yields_events(function)):
                self._last, self._line_ran = (function, dict(frame.f_locals)), False
        return self._on_event


def _yields_events(function: CodeType) -> bool:
    return bool(function.co_flags & inspect.CO_GENERATOR) and function.co_name != "<genexpr>"
