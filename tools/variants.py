"""The settings that the tests and the recorder run each entry with."""

import math
from typing import Any

from playground.core.parameters import specs


def variants(declaration: type) -> list[dict[str, Any]]:
    """The defaults, then every other option, flag and optional number, one at a time."""
    found: list[dict[str, Any]] = [{}]
    for name, spec in specs(declaration).items():
        others: list[Any] = [option for option in spec.options if option != spec.default]
        if spec.kind == "flag":
            others = [not spec.default]
        elif spec.off and spec.default is None and spec.kind in ("number", "integer"):
            middle = math.sqrt(spec.low * spec.high) if spec.log else (spec.low + spec.high) / 2
            others = [int(middle) if spec.kind == "integer" else middle]
        found += [{other: wanted[0] for other, wanted in spec.when.items()} | {name: value} for value in others]
    return found
