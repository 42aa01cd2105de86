"""The background of a model whose groups overlap."""

from dataclasses import dataclass, field

from playground.engine.frame import Regions
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Blend(Regions):
    """`shares`, (rows, columns, groups), are the memberships over the viewport, bottom row first."""

    shares: Array = field(kw_only=True)
