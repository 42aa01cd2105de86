"""The file that a student starts from."""

from inspect import cleandoc
from pathlib import Path
from textwrap import indent

from playground.errors import InputError
from playground.labs.lab import Function, Lab

HEADER = '''"""Lab: {title}

Write the functions below, and keep their names and arguments. Arrays are numpy's;
you may return lists. n counts points and d features. Indices count from 0.

Watch them run:  Exercises ▸ Open a lab, which reloads this file when you save it
Check them:      playground check FILE.py
"""

import numpy as np

LAB = "{id}"
'''


def starter(lab: Lab, title: str) -> str:
    return "\n\n".join([HEADER.format(title=title, id=lab.id), *map(_blank, lab.functions)])


def _blank(function: Function) -> str:
    body = f'"""{cleandoc(function.doc)}\n"""\nraise NotImplementedError\n'
    return f"def {function.signature}:\n{indent(body, '    ')}"


def write_starter(lab: Lab, title: str, path: Path) -> None:
    if path.suffix.lower() != ".py":
        raise InputError(f"A starter is a Python file, so its name must end in .py, and {path.name} does not.")
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(starter(lab, title))
    except FileExistsError:
        raise InputError(f"{path} already exists, and may hold your work. Choose another name.") from None
    except OSError as error:
        raise InputError(f"Cannot save {path}: {error.strerror or error}.") from error
