"""A neighbourhood on the canvas, in its metric's own shape, and a distance worked out."""

from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.neighbours.distances import MINKOWSKI, Metric
from playground.algorithms.neighbours.neighbourhoods import Neighbourhood
from playground.algorithms.shared.refining import refined_scores
from playground.algorithms.shared.scales import scaling_offset
from playground.core.algorithm import Data
from playground.core.marks import Boxes, Mark, Outline, Rings, Sketch
from playground.core.models import Grid, Partition
from playground.printing.figures import to_scale
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import factor, num, shortened, squared, tex

MOST_SIZED_RINGS = 10
SMALLEST_COSINE_GAP = 1e-5  # under this, 1 − cos θ needs more digits than a line holds
ANGLES = np.linspace(0, 2 * np.pi, 145)


@dataclass(frozen=True, eq=False)
class Ball(Partition):
    """Group 0 is every place within `radius` of the centre."""

    metric: Metric
    centre: Array
    radius: float

    def scores(self, X: Array) -> Array:
        spots, centre = self.metric.coordinates(X), self.metric.coordinates(self.centre[None])
        distances = self.metric.from_length(ties.zeroed(self.metric.lengths(spots, centre), self.metric.scales(spots)))
        return np.hstack([self.radius * (1 + 1e-6) - distances, np.zeros_like(distances)])

    def grid_scores(self, grid: Grid) -> Array:
        """The slice through the centre, whatever the canvas's own slice is."""
        on_an_axis = np.ptp(grid.across, axis=0) > 0
        across, up = (np.where(on_an_axis, lines, self.centre) for lines in (grid.across, grid.up))
        # With a safe score of infinity no coarse cell is trusted, which finds a small ball too.
        return refined_scores(replace(grid, across=across, up=up), self.scores, np.inf)

    def edges(self, feature: int) -> Array | None:
        if self.metric.counts_matches:
            return np.zeros(1)
        return np.empty(0) if all(each.categorical for each in self.metric.data.features) else None


def shape(metric: Metric, near: Neighbourhood, label: str) -> Mark:
    """All places that are no farther from the spot than its last neighbour is."""
    features, spot = metric.data.features, near.spot
    plain = metric.weights.all() and not any(feature.categorical for feature in features)
    if plain and metric.name == "cosine" and len(spot) == 2 and spot.any():
        return Outline(_wedge(metric, near), label=label, role="focus")
    if plain and metric.name in MINKOWSKI and len(spot) <= 2:
        reach = near.radius / metric.weights ** (1 / metric.p)
        if len(spot) == 1:
            return Boxes(spot - reach, spot + reach, label=label, role="focus")
        directions = np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
        rim = directions / np.linalg.norm(directions, metric.p, axis=1, keepdims=True)
        return Outline(spot + reach * rim, round=metric.p == 2, label=label, role="focus")
    return Sketch(Ball(metric, spot, near.radius), dashed=False, label=label, role="focus")


def _wedge(metric: Metric, near: Neighbourhood) -> Array:
    stretch = np.sqrt(metric.weights)
    x, y = near.spot * stretch
    angles = np.arctan2(y, x) + np.arccos(max(1 - near.radius, -1)) * np.linspace(-1, 1, 25)
    far = 20 * max(np.abs(metric.data.X * stretch).max(), abs(x), abs(y))
    return np.vstack([[0, 0], far * np.column_stack([np.cos(angles), np.sin(angles)]) / stretch])


def rings(near: Neighbourhood) -> Rings:
    if np.ptp(near.weights) == 0 or len(near.rows) > MOST_SIZED_RINGS:
        return Rings(near.rows, label="neighbour")
    return Rings(near.rows, near.weights, label="neighbour's weight")


def describe(data: Data, spot: Array) -> str:
    """As in (sunny, cool, 4.5)."""

    def cell(j: int) -> str:
        feature = data.features[j]
        if feature.categorical:
            return feature.text(spot[j])
        span = np.ptp(data.X[:, j])
        return num(to_scale(ties.zeroed(spot[j], span + scaling_offset(data, j)), span))

    cells = map(cell, range(len(spot))) if len(spot) <= 4 else (cell(0), cell(1), "…", cell(-1))
    return f"({', '.join(cells)})"


def distance_formula(metric: Metric, spot: Array, row: int, distance: float) -> list[str]:
    other, result = metric.data.X[row], f"= {tex(distance)}"
    if metric.name == "jaccard":
        sizes = [size.item() for size in metric.overlap(*map(metric.coordinates, (spot[None], other[None])))]
        if not sizes[1]:
            return [r"A = B = \emptyset", "d = 0"]
        shared, either = map(tex, operands(distance, lambda shared, either: 1 - shared / either, *sizes))
        return [r"d = 1 - \frac{|A \cap B|}{|A \cup B|}", rf"= 1 - \frac{{{shared}}}{{{either}}} {result}"]
    if metric.name == "cosine":
        a, b = metric.expanded(np.array([spot, other])) * np.sqrt(metric.column_weights)
        return _cosine_formula(a, b, distance)
    if len(spot) == 1 and metric.name in MINKOWSKI and metric.weights[0] == 1 and not metric.nominal[0]:
        a, b = operands(distance, lambda a, b: abs(a - b), *ties.zeroed(np.array([spot[0], other[0]]), distance))
        return [f"d = |{tex(a)} - {factor(b)}| {result}"]
    p, weights, gaps = metric.p, metric.weights, metric.gaps(spot, other)
    most = 6 if metric.name == "hamming" else 4
    if len(gaps) <= most:
        p, weights, gaps = operands(distance, lambda p, w, gaps: (w @ gaps**p) ** (1 / p), p, weights, gaps)
    power = "" if p == 1 else f"^{{{tex(p)}}}"
    terms = (
        ("" if weight == 1 else rf"{tex(weight)} \cdot ") + (f"({tex(gap)})" if "^" in tex(gap) else tex(gap)) + power
        for weight, gap in zip(weights, gaps, strict=True)
    )
    term = {"hamming": r"[a_j \ne b_j]", "ranks": r"|\text{rank}\,a_j - \text{rank}\,b_j|"}.get(
        metric.name, f"|a_j - b_j|{power}"
    )
    rule = r"\Sigma_j\," + (r"w_j\," if (metric.weights != 1).any() else "") + term
    total = " + ".join(shortened(terms, r"\cdots", most))
    if p != 1:
        rule, total = (rf"\sqrt{{{sum_}}}" if p == 2 else f"({sum_})^{{1/{tex(p)}}}" for sum_ in (rule, total))
    return [f"d = {rule}", f"= {total}", result]


def _cosine_formula(a: Array, b: Array, distance: float) -> list[str]:
    if not (a.any() and b.any()):
        return [r"\text{the origin has no direction, so}", f"d = {tex(distance)}"]
    if 0 < distance < SMALLEST_COSINE_GAP:
        [angle] = operands(distance, lambda angle: angle**2 / 2, np.sqrt(2 * distance))
        return [r"d = 1 - \cos\theta \approx \theta^2 / 2", f"= {squared(angle)} / 2", f"= {tex(distance)}"]
    if not distance:
        return [r"\text{the same direction, so}", r"d = 1 - \cos 0 = 0"]
    product = ties.zeroed(a @ b, np.abs(a) @ np.abs(b))
    product, first, second = operands(distance, lambda dot, a, b: 1 - dot / (a * b), product, *np.sqrt([a @ a, b @ b]))
    return [
        r"d = 1 - \frac{a \cdot b}{|a|\,|b|}",
        rf"= 1 - \frac{{{tex(product)}}}{{{tex(first)} \cdot {tex(second)}}} = {tex(distance)}",
    ]


def rounded(spots: Array, data: Data) -> Array:
    """To about a hundredth of each column's range, so that the numbers on screen are those computed with."""
    spread = np.where(np.ptp(data.X, axis=0) > 0, np.ptp(data.X, axis=0), 1)
    decimals = np.where((data.X % 1).any(axis=0), 2 - np.floor(np.log10(spread)), 0).astype(int)
    return np.column_stack(
        [column.round(places) for column, places in zip(spots.T, decimals.clip(max=30), strict=True)]
    )
