"""The working that several entries share: distances to compare, a distance matrix, and silhouettes."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.clustering.spaces import Space
from playground.algorithms.shared.scales import equalised
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.printing.rounding import apart, rounded
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.scores import silhouette
from playground.wording import listing, num, shortened

WIDEST = 12  # points in a distance matrix


def compared(values: Array, scale: float) -> list[str]:
    """They read alike only if they tie."""
    values = equalised(ties.zeroed(values, scale), scale + values)
    pairs = zip(values, apart(*values), strict=True)
    return [exact_and_decimal(value) if rounded(value) == shown else num(shown) for value, shown in pairs]


def written(x: Array) -> str:
    """(11/3, 9), or on a line 11/3."""
    return exact(x[0]) if len(x) == 1 else f"({', '.join(shortened(map(exact, x)))})"


def names_of(data: Data, rows: Array) -> str:
    return listing(map(data.label, rows), WIDEST)


def matrix_table(title: str, names: Sequence[str], distances: Array, scale: float, focus: Sequence[int] = ()) -> Table:
    """Of too many to fit, the closest pairs."""
    first, second = np.triu_indices(len(names), 1)
    if len(names) > WIDEST:
        closest = ties.argsort(distances[first, second], scale + distances[first, second].min())[:WIDEST]
        first, second = first[closest], second[closest]
    texts = compared(distances[first, second], scale)
    if len(names) > WIDEST:
        pairs = [(names[a], names[b], text) for a, b, text in zip(first.tolist(), second.tolist(), texts, strict=True)]
        return Table(f"{title}: the closest pairs", ("from", "to", "distance"), pairs)
    cells = np.full(distances.shape, "0", object)
    cells[first, second] = cells[second, first] = texts
    return Table(title, ("", *names), [(name, *row) for name, row in zip(names, cells, strict=True)], focus)


def point_distances(title: str, space: Space, rows: Array, focus: Sequence[int] = ()) -> list[Table]:
    """None between too many points to fit."""
    if len(rows) > WIDEST:
        return []
    return [matrix_table(title, [*map(space.data.label, rows)], space.between(rows, rows), space.scale, focus)]


def silhouettes(space: Space, clusters: Array) -> list[Table]:
    if not 1 < len(np.unique(clusters)) < len(clusters):
        return []
    s, a, b, _ = silhouette(space.points, clusters, space.scale, space.metric)
    a, b = ties.zeroed(np.array([a, b]), space.scale)
    alone = np.bincount(clusters)[clusters] == 1
    rows = [
        (space.data.label(i), str(cluster + 1), "alone" if alone[i] else exact(a[i]), exact(b[i]), num(s[i]))
        for i, cluster in enumerate(clusters.tolist())
    ]
    header = ("point", "cluster", "a: mean to its own", "b: mean to the next", "s = (b − a) / max(a, b)")
    mean = ("mean", "", "", "", num(ties.zeroed(s.mean(), 1)))
    return [Table(f"Silhouettes, by {space.measure}", header, [*rows, mean])]
