"""The tables that a student would write to find a point's nearest neighbours, and what they say."""

import numpy as np

from playground.algorithms.neighbours.distances import Metric
from playground.algorithms.neighbours.drawing import describe
from playground.algorithms.neighbours.neighbourhoods import Neighbourhood
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.printing.rounding import apart
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.neighbours.knn import k_smallest
from playground.wording import num, shortened

MOST_SPELT = 4  # features


def distance_table(metric: Metric, spot: Array, k: int = 0) -> Table:
    """Every training row, in order. With `k`, they are ranked and the nearest are lit."""
    data = metric.data
    distances = metric.distances(data.X, spot, len(data.X))
    order, different = k_smallest(distances, len(distances)), np.unique(distances)
    shown = dict(zip(different, apart(*different), strict=True))  # they look equal only if they are
    columns = {"row": [data.label(i) for i in range(len(data.X))]}
    if len(spot) <= MOST_SPELT:
        columns["point"] = [describe(data, x) for x in data.X]
    if metric.name == "euclidean":
        # Rounded, so that a whole number stays whole.
        columns["squared"] = [exact(float(f"{distance**2:.14g}")) for distance in distances]
    columns["distance"] = [num(shown[distance]) for distance in distances]
    if k:
        columns["rank"] = [str(rank + 1) for rank in np.argsort(order)]
    if data.classes:
        columns["class"] = [data.classes[c] for c in data.y]
    else:
        columns["value"] = list(map(num, data.y))
    title = f"Distances from {describe(data, spot)}"
    return Table(title, list(columns), list(zip(*columns.values(), strict=True)), sorted(order[:k].tolist()))


def votes_table(data: Data, near: Neighbourhood, votes: Array) -> Table:
    rows, voted = [], np.unique(data.y[near.rows]).tolist()
    for c in voted:
        own = data.y[near.rows] == c
        voters = ", ".join(shortened(map(data.label, near.rows[own]), most=9))
        added = " + ".join(shortened(map(exact, near.weights[own]), most=9))
        rows.append([data.classes[c], voters, added, exact_and_decimal(votes[c])])
    return Table("Votes", ["class", "neighbours", "weights", "total"], rows, [voted.index(votes.argmax())])


def mean_table(data: Data, near: Neighbourhood, mean: float) -> Table:
    values, weights = data.y[near.rows], near.weights
    rows = [
        [data.label(row), exact(weight), num(value), exact(weight * value)]
        for row, weight, value in zip(near.rows, weights, values, strict=True)
    ]
    total = ties.zeroed(weights @ values, weights @ np.abs(values))
    rows.append(["sum", exact(weights.sum()), "", exact(total)])
    rows.append(["Σ w y / Σ w", "", "", exact_and_decimal(mean)])
    return Table("The neighbours' mean", ["neighbour", "w", "y", "w y"], rows, [len(rows) - 1])
