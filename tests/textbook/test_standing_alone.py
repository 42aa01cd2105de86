"""Every textbook file can be copied out of the project and run."""

import ast
import sys
from pathlib import Path

import pytest

from playground import textbook
from playground.engine.code.notebook import standalone

ROOT = Path(textbook.__file__).parent
FILES = [path for path in sorted(ROOT.rglob("*.py")) if path.name != "__init__.py"]
ALLOWED = {"numpy", "scipy", *sys.stdlib_module_names}


def top_level_names(source):
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Assign):
            yield from (name.id for target in node.targets for name in ast.walk(target) if isinstance(name, ast.Name))


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(ROOT)))
def test_a_file_with_what_it_imports_runs_on_its_own(path):
    source = standalone(path)
    nodes = list(ast.walk(ast.parse(source)))
    imported = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    imported += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    assert {name.partition(".")[0] for name in imported} <= ALLOWED
    names = list(top_level_names(source))
    assert {name for name in names if names.count(name) > 1} == set(), "these would replace one another in a notebook"
    notebook = {"__name__": "__main__"}
    exec(source, notebook)
    renamed = [
        alias.asname
        for node in ast.parse(path.read_text("utf-8")).body
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    assert {*top_level_names(path.read_text("utf-8")), *filter(None, renamed)} <= set(notebook)


def test_a_copy_of_kmeans_clusters_in_a_notebook():
    notebook = {"__name__": "__main__"}
    exec(standalone(ROOT / "clustering" / "kmeans.py"), notebook)
    exec("X = np.array([[0.0], [1], [9], [10]])\n*_, last = kmeans(X, X[:2])", notebook)
    assert notebook["last"].clusters.tolist() == [0, 0, 1, 1]
