"""Parameters as a person gives them, on the command line or in Python: each must count."""

from collections.abc import Mapping
from typing import Any

from playground.algorithms import find
from playground.core.parameters import build, specs
from playground.errors import InputError


def as_meant(declaration: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """With the choices that they imply, as `p` implies the Minkowski metric. One that cannot count is refused."""
    declared = specs(declaration)
    values: Any = build(declaration, given)
    meant = {name: getattr(values, name) for name in given}
    for name in given:
        for other, wanted in declared[name].when.items():
            if getattr(values, other) in wanted:
                continue
            if other not in given and len(wanted) == 1:
                return as_meant(declaration, {**given, other: wanted[0]})
            if other not in given or meant[name] != declared[name].default:
                choices = " or ".join(map(_spelt, wanted))
                raise InputError(
                    f"{name} has no effect with {other}={_spelt(getattr(values, other))}. "
                    f"Set {other} to {choices}, or leave {name} out."
                )
        if declared[name].kind == "learners":
            meant[name] = tuple(map(_learner, meant[name]))
    return meant


def _learner(entry: Mapping[str, Any]) -> dict[str, Any]:
    given = {name: value for name, value in entry.items() if name != "id"}
    return {"id": entry["id"], **as_meant(find(entry["id"]).parameters, given)}


def _spelt(value: Any) -> str:
    return str(value).lower()
