"""k-means and fuzzy c-means, as they are worked by hand."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.clustering.distance_tables import compared, names_of, written
from playground.algorithms.clustering.spaces import Space
from playground.algorithms.shared.scales import column_scales
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neighbours.distances import minkowski
from playground.wording import num, vector

MOST_CENTRES = 6


def exact_errors(data: Data, centroids: Array, clusters: Array) -> Array:
    """‖x − μ‖² for each point, to show: 0 for one that is on its centroid."""
    return (ties.zeroed(data.X - centroids[clusters], column_scales(data)) ** 2).sum(axis=1)


def written_mean(values: Array) -> str:
    """(11/3, 9) ≈ (3.667, 9)."""
    if len(values) == 1:
        return exact_and_decimal(values[0])
    text = written(values)
    return f"{text} ≈ {vector(values)}" if "/" in text else text


def draw_table(data: Data, weights: Array, drawn: int) -> list[Table]:
    rows = [(data.label(i), exact(weight), exact(weight / weights.sum())) for i, weight in enumerate(weights)]
    return [Table("Probability of being drawn", ("point", "D², to the nearest centroid", "D² / Σ D²"), rows, [drawn])]


def assignment_table(space: Space, centroids: Array, clusters: Array, focus: Sequence[int] = ()) -> Table:
    data, scale = space.data, column_scales(space.data).sum()
    shown = min(len(centroids), MOST_CENTRES)
    header = [f"to μ{j + 1} = {written(centroids[j])}" if shown < 4 else f"to μ{j + 1}" for j in range(shown)]
    rows = [
        (data.label(i), written(x), *compared(minkowski(centroids, x, space.p), scale)[:shown], str(clusters[i] + 1))
        for i, x in enumerate(data.X)
    ]
    which = "each centroid" if shown == len(centroids) else f"the first {shown} centroids"
    return Table(f"{space.measure} to {which}", ("point", "x", *header, "cluster"), rows, focus)


def centroids_table(data: Data, centroids: Array, clusters: Array, focus: int) -> Table:
    rows = []
    for j, mean in enumerate(centroids):
        members = np.flatnonzero(clusters == j)
        total = written(mean * len(members)) if len(members) else "–"
        rows.append((str(j + 1), names_of(data, members) or "none", total, str(len(members)), written_mean(mean)))
    return Table("New centroids: the means", ("cluster", "points", "sum", "n", "mean = sum / n"), rows, [focus])


def errors_table(data: Data, errors: Array, clusters: Array) -> Table:
    rows = [(data.label(i), str(clusters[i] + 1), exact_and_decimal(error)) for i, error in enumerate(errors)]
    total = ("WCSS", "", exact_and_decimal(errors.sum()))
    return Table("Squared distance to the centroid", ("point", "cluster", "‖x − μ‖²"), [*rows, total])


def memberships_table(data: Data, centres: Array, u: Array, focus: Sequence[int] = ()) -> Table:
    shown = range(min(len(centres), MOST_CENTRES))
    squared = (ties.zeroed(data.X[:, None] - centres, column_scales(data)) ** 2).sum(axis=2)
    header = ("point", *(f"d² to c{j + 1}" for j in shown), *(f"u{j + 1}" for j in shown))
    rows = [
        (data.label(i), *(exact(squared[i, j]) for j in shown), *(num(ties.zeroed(u[i, j], 1)) for j in shown))
        for i in range(len(u))
    ]
    return Table("Squared distances and memberships", header, rows, focus)


def weighted_means_tables(data: Data, weights: Array, m: float, centres: Array, focus: int) -> list[Table]:
    shown, totals = range(min(len(centres), MOST_CENTRES)), weights.sum(axis=0)
    each = [
        (data.label(i), written(x), *(num(ties.zeroed(weights[i, j], 1)) for j in shown)) for i, x in enumerate(data.X)
    ]
    means = [(str(j + 1), written(c * totals[j]), num(totals[j]), written(c)) for j, c in enumerate(centres)]
    return [
        Table(f"Weights w = uᵐ, with m = {num(m)}", ("point", "x", *(f"w{j + 1}" for j in shown)), each),
        Table("New centres: the weighted means", ("cluster", "Σ w x", "Σ w", "centre"), means, [focus]),
    ]
