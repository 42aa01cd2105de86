"""The two columns on the axes, and places on the canvas."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.core.algorithm import Data
from playground.data import catalogue
from playground.errors import InputError, Offer
from playground.textbook.arrays import Array

COLOURS = np.array([1, 2])  # of two vectors or regions; the points, drawn without their classes, take the first


@dataclass(frozen=True, eq=False)
class Axes:
    """`slots` are the features across and up. Any others are ignored."""

    data: Data
    slots: list[int]

    @cached_property
    def points(self) -> Array:
        return self.data.X[:, self.slots]

    def read(self, places: Sequence[Sequence[float]] | Array) -> Array:
        """(n, features) → (n, 2)."""
        return np.atleast_2d(np.asarray(places, float))[:, self.slots]

    def at(self, xy: Sequence[Sequence[float] | Array] | Array) -> Array:
        """(n, 2) → (n, features), as marks want their places."""
        spots = np.asarray(xy).reshape(-1, 2)
        places = np.zeros((len(spots), len(self.data.features)))
        places[:, self.slots] = spots
        return places


def axes_of(data: Data) -> Axes:
    across, up = slots_of(data)
    if across is None or up is None or across == up:
        raise InputError("This needs a different numeric column on each axis, neither the target.", sample_points())
    return Axes(data, [across, up])


def slots_of(data: Data) -> list[int | None]:
    """The numeric feature on each axis, if any. A stage such as scaling renames them in `data.features`."""
    table = data.table
    assert table is not None
    numeric = {name: slot for slot, name in enumerate(table.features) if not table.column(name).categorical}
    return [numeric.get(name) for name in table.axes]


def sample_points() -> Offer:
    return Offer("Open Blobs", {"data": catalogue.load("blobs")})
