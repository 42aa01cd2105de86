"""What the Code view shows for one step, as plain data."""

import ast
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from playground.algorithms import plugins
from playground.engine.code.notebook import ROOT, standalone
from playground.engine.code.syntax import Span, coloured
from playground.engine.code.tracer import Trace
from playground.engine.code.variables import Variable


@dataclass(frozen=True, eq=False)
class Listing:
    """Lines count from 1.

    function: the lines of the function that the step came from.
    lit: those that have just run, anywhere in the file.
    written, read: the variables that the function's lit lines set and use.
    notebook: the file together with those that it imports.
    """

    title: str
    lines: tuple[tuple[Span, ...], ...]
    function: range
    lit: frozenset[int]
    variables: tuple[Variable, ...]
    written: frozenset[str]
    read: frozenset[str]
    notebook: str

    def unlit(self) -> "Listing":
        return replace(self, lit=frozenset(), variables=())

    def main_variables(self, most: int) -> list[Variable]:
        """Those that the step had most to do with, in the function's own order."""
        ranked = sorted(self.variables, key=lambda each: (each.name not in self.written, each.name not in self.read))
        return [each for each in self.variables if each in ranked[:most]]


def listing_of(trace: Trace) -> Listing:
    path = trace.function.co_filename
    title, source, notebook = _file(path, plugins.sources.get(path))
    node = _definition(source, trace.function.co_firstlineno)
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name) and each.lineno in trace.lines]
    return Listing(
        title,
        coloured(source),
        range(trace.function.co_firstlineno, (node.end_lineno or node.lineno) + 1),
        trace.lines,
        trace.variables,
        frozenset(_changed_in_place(node, trace.lines))
        | {each.id for each in names if isinstance(each.ctx, ast.Store)},
        frozenset(each.id for each in names),
        notebook,
    )


@lru_cache(maxsize=16)
def _file(name: str, plugin_source: str | None) -> tuple[str, str, str]:
    """Its title, its source, and what to copy."""
    path = Path(name)
    source = path.read_text("utf-8") if plugin_source is None else plugin_source
    if path.is_relative_to(ROOT):
        return path.relative_to(ROOT.parent).as_posix(), source, standalone(path)
    return path.name, source.expandtabs(4), source


@lru_cache(maxsize=16)
def _definition(source: str, first_line: int) -> ast.FunctionDef | ast.Lambda:
    """A decorated function's code begins at its decorator, above the `def`."""
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef | ast.Lambda))
    return min((node for node in functions if node.lineno >= first_line), key=lambda node: node.lineno)


def _changed_in_place(function: ast.AST, lit: frozenset[int]) -> list[str]:
    targets = (node for node in ast.walk(function) if isinstance(node, ast.Subscript) and node.lineno in lit)
    return [node.value.id for node in targets if isinstance(node.ctx, ast.Store) and isinstance(node.value, ast.Name)]
