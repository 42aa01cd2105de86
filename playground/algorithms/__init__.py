"""One algorithm a file. Every `Algorithm` declared below this package or `experiments` is found and registered."""

import importlib
import pkgutil
from functools import cache

from playground.core.algorithm import Algorithm, Task
from playground.errors import InputError


@cache
def registry() -> dict[str, Algorithm]:
    """By id, in the order of the algorithm panel."""
    packages = map(importlib.import_module, (__name__, "playground.experiments"))
    listed = (
        module for package in packages for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    )
    modules = (importlib.import_module(module.name) for module in listed)
    found = [value for module in modules for value in vars(module).values() if isinstance(value, Algorithm)]
    found.sort(key=_place)
    return {algorithm.id: algorithm for algorithm in found}


def _place(algorithm: Algorithm) -> tuple[int, str, int, str]:
    """The supervised families, such as ensembles, follow the plain classifiers and regressors."""
    tasks = list(Task)
    section = tasks.index(Task.CLASSIFY if algorithm.task.supervised else algorithm.task)
    return section, algorithm.family, tasks.index(algorithm.task), algorithm.title.casefold()


def find(algorithm_id: str) -> Algorithm:
    if algorithm_id not in registry():
        raise InputError(
            f"There is no algorithm {algorithm_id[:40]!r}. If it is a plug-in, start with --plugin and its file. "
            "`playground list` shows those that are built in."
        )
    return registry()[algorithm_id]
