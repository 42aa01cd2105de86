"""A textbook file together with those that it imports, to paste into a notebook."""

import ast
from pathlib import Path

from playground import textbook

ROOT = Path(textbook.__file__).parent
PACKAGE = f"{textbook.__name__}."


def standalone(path: Path) -> str:
    parts: dict[Path, str] = {}
    _gather(path, parts)
    return "\n\n".join(f"# ---- {each.relative_to(ROOT).as_posix()}\n\n{text}" for each, text in parts.items())


def _gather(path: Path, parts: dict[Path, str]) -> None:
    """Each file comes after those that it needs, and without the lines that import them."""
    if path in parts:
        return
    source = path.read_text("utf-8")
    dropped: set[int] = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.ImportFrom) and node.module and node.module.startswith(PACKAGE):
            _gather(ROOT.joinpath(*node.module.removeprefix(PACKAGE).split(".")).with_suffix(".py"), parts)
            dropped.update(range(node.lineno, (node.end_lineno or node.lineno) + 1))
    parts[path] = "".join(line for number, line in enumerate(source.splitlines(True), 1) if number not in dropped)
