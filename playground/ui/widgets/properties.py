"""Qt's constructors take any property as a keyword, but their type stubs list few of the inherited ones."""

from typing import TypeVar

from PySide6.QtCore import QObject

Made = TypeVar("Made", bound=QObject)


def having(made: Made, **properties: object) -> Made:
    for name, value in properties.items():
        if not made.setProperty(name, value):
            raise AttributeError(f"{type(made).__name__} has no property {name} that takes {value!r}")
    return made
