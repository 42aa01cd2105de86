"""Samples that fall as dots from a population, at the top of a plane, into the bins of a histogram below."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from playground.core.marks import Boxes, Dots, Mark, Outline, Rings, Segments
from playground.core.plane import Plane
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import num

BINS = 21
MOST_POPULATION = 400  # of a larger one, evenly spaced points are drawn
LEAST_ROOM = 6  # for the tallest bin, in dots
# Heights, where the tallest bin is 1.
CEILING, POPULATION, TOP, OUT_OF_SIGHT = 1.1, 1.17, 1.33, 2
GOLDEN = 0.6180339887


@dataclass(frozen=True, eq=False)
class DotHistogram:
    population: Array  # (n,)
    drawn: Array  # for each sample of the whole run, its place in the population
    name: str

    @cached_property
    def samples(self) -> Array:
        return self.population[self.drawn]

    @cached_property
    def edges(self) -> Array:
        pad = 0.08 * np.ptp(self.population) or abs(self.population[0]) / 2 or 1
        return np.linspace(self.population.min() - pad, self.population.max() + pad, BINS + 1)

    @cached_property
    def bins(self) -> Array:
        """Each sample's. A value on an edge is in the bin to its right."""
        return np.searchsorted(self.edges[1:-1] - ties.TOLERANCE * ties.magnitude(self.edges), self.samples, "right")

    @cached_property
    def stacked(self) -> Array:
        """For each sample, how many earlier ones lie in its bin."""
        return (self.bins[:, None] == np.arange(BINS)).cumsum(axis=0)[np.arange(len(self.bins)), self.bins] - 1

    @cached_property
    def names(self) -> list[str]:
        return [f"Observation {number}: {num(value)}" for number, value in enumerate(self.samples.tolist(), 1)]

    def room(self, seen: int) -> int:
        return max(int(self.stacked[:seen].max(initial=0)) + 1, LEAST_ROOM)

    def in_population(self, rows: Array) -> Array:
        return np.column_stack([self.population[rows], POPULATION + (TOP - POPULATION) * (rows * GOLDEN % 1)])

    def drawn_after(self, seen: int, latest: bool) -> tuple[Plane, list[Mark]]:
        """Samples still to come wait out of sight, above their points. The `latest` may be traced to its point."""
        edges, room = self.edges, self.room(seen)
        xy = np.column_stack([((edges[:-1] + edges[1:]) / 2)[self.bins], (self.stacked + 0.5) / room])
        xy[seen:] = np.column_stack([self.samples[seen:], np.full(len(xy) - seen, OUT_OF_SIGHT)])
        ticks = {dots / room: f"{dots:,}" for dots in range(0, room + 1, _tick_gap(room))}
        bounds = edges[0], edges[-1], 0, TOP
        plane = Plane((self.name, "count"), xy, bounds, self.names, classes=("sample",), ticks=(None, ticks))

        heights = np.bincount(self.bins[:seen], minlength=BINS) / room
        low, high = np.column_stack([edges[:-1], 0 * heights]), np.column_stack([edges[1:], heights])
        rows = np.arange(0, len(self.population), len(self.population) // MOST_POPULATION + 1)
        marks: list[Mark] = [
            Segments([edges[0], 0.0], [edges[-1], 0.0], role="faint"),
            Boxes(low, high, role="faint"),
            Dots(self.in_population(rows), label="population"),
        ]
        if latest:
            ends = np.vstack([self.in_population(self.drawn[seen - 1 : seen]), xy[seen - 1]])
            marks += [Segments(ends[0], ends[1], arrows=True), Rings(ends, label="latest draw", role="focus")]
        return plane, marks

    def curve(self, seen: int, density: Callable[[Array], Array], label: str) -> Outline:
        """The count that a bin should have under this density."""
        x = np.linspace(self.edges[0], self.edges[-1], 241)
        heights = (seen * (self.edges[1] - self.edges[0]) * density(x) / self.room(seen)).clip(max=CEILING)
        return Outline(np.column_stack([np.r_[x[0], x, x[-1]], np.r_[0, heights, 0]]), label=label, role="focus")

    def uprights(self, values: Sequence[float], texts: Sequence[str]) -> list[Mark]:
        """Dashed lines through the histogram, named at their tops."""
        feet, tops = (np.column_stack([values, np.full(len(values), height)]) for height in (0, CEILING))
        return [Segments(feet, tops, dashed=True, role="faint"), Segments(tops, tops, texts=texts)]


def _tick_gap(room: int) -> int:
    return next(gap * 10**power for power in range(4) for gap in (1, 2, 5) if room <= 6 * gap * 10**power)
