"""The stage that fills missing cells."""

from dataclasses import dataclass, replace

import numpy as np

from playground.data.stages import Features, Scaler, Stage, known, mode
from playground.printing.figures import as_by_hand
from playground.textbook import ties
from playground.textbook.arrays import Array

MISSING_LEVEL = "(missing)"
DONORS = 5
MAX_DONOR_POOL = 2_000
FAR = 1e300  # the distance of a row with no cell in common


@dataclass(frozen=True, eq=False)
class Imputer(Stage):
    """Fills missing cells from the training rows `X`."""

    X: Array
    features: Features
    method: str

    def rule(self, feature: int) -> str:
        """The method for one column: a category has no mean, and a quantity no category of its own."""
        if self.features[feature].categorical:
            return "mode" if self.method in ("mean", "median") else self.method
        return "median" if self.method == "category" else self.method

    def typical(self, feature: int) -> float:
        """The one value that fills this column; NaN if the training rows have none to learn from."""
        rule, values = self.rule(feature), known(self.X[:, feature])
        if rule == "category":
            return len(self.features[feature].levels)
        if not len(values):
            return np.nan
        if rule == "mode" or self.features[feature].categorical:
            return mode(values)
        return float(as_by_hand(np.median(values) if rule == "median" else values.mean(), values))

    def donors(self, rows: Array, feature: int) -> Array:
        """For each of `rows`, the nearest training rows that have this column, by the cells that both have.

        Quantities are compared in standard deviations, categories as equal or not. The earlier row wins a tie.
        Shape (len(rows), ≤ DONORS).
        """
        pool = np.flatnonzero(~np.isnan(self.X[:, feature]))[:MAX_DONOR_POOL]
        unit = Scaler.fit(self.X[pool], self.features, "z-score").unit
        total, shared = np.zeros((2, len(rows), len(pool)))
        for index, other in enumerate(self.features):
            gap = np.abs(rows[:, index, None] - self.X[pool, index]) / unit[index]
            total += np.nan_to_num(np.minimum(gap, 1) if other.categorical else gap**2)
            shared += ~np.isnan(gap)
        distance = np.divide(total, shared, out=np.full_like(total, FAR), where=shared > 0)
        varies = np.fmax.reduce(self.X[pool]) > np.fmin.reduce(self.X[pool])
        scale, nearest = ties.magnitude(1, self.X[pool][:, varies] / unit[varies]), []
        for _ in range(min(DONORS, len(pool))):
            nearest.append(ties.argmin(distance, scale))
            distance[np.arange(len(rows)), nearest[-1]] = np.inf
        return pool[np.column_stack(nearest)]

    def apply(self, X: Array) -> Array:
        filled = X.copy()
        absent = np.isnan(X)
        for feature in np.flatnonzero(absent.any(axis=0)).tolist():
            filled[absent[:, feature], feature] = typical = self.typical(feature)
            if self.method != "predicted" or np.isnan(typical):
                continue
            rows = np.flatnonzero(absent[:, feature] & ~absent.all(axis=1))
            for batch in np.array_split(rows, len(rows) // 1000 + 1):
                given = self.X[self.donors(X[batch], feature), feature]
                if self.features[feature].categorical:
                    filled[batch, feature] = list(map(mode, given))
                else:
                    filled[batch, feature] = as_by_hand(given.mean(axis=1), known(self.X[:, feature]))
        return filled

    def describe(self, features: Features) -> Features:
        return tuple(
            replace(feature, levels=(*feature.levels, MISSING_LEVEL)) if self.rule(index) == "category" else feature
            for index, feature in enumerate(features)
        )
