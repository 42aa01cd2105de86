"""The stage that fills missing cells."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from playground.data.stages import Features, Stage, known
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.imputation import mean, median, mode
from playground.textbook.preprocessing.knn_imputation import donors, from_donors

MISSING_LEVEL = "(missing)"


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

    @property
    def categorical(self) -> Array:
        return np.array([feature.categorical for feature in self.features])

    def statistic(self, feature: int) -> Callable[[Array], float]:
        """What gives the one value that fills this column, from its known values."""
        if self.rule(feature) == "category":
            return lambda _: len(self.features[feature].levels)
        return {"mean": mean, "median": median, "mode": mode}[self.rule(feature)]

    def donors(self, rows: Array, feature: int) -> Array:
        return donors(rows, self.X, feature, self.categorical)

    def apply(self, X: Array) -> Array:
        """A column stays empty if the training rows have no value to learn from."""
        filled, absent = X.copy(), np.isnan(X)
        for feature in np.flatnonzero(absent.any(axis=0)).tolist():
            rows, values = absent[:, feature], known(self.X[:, feature])
            if self.method == "predicted" and len(values):
                filled[rows, feature] = from_donors(X[rows], self.X, feature, self.categorical)
            elif len(values) or self.rule(feature) == "category":
                filled[rows, feature] = self.statistic(feature)(values)
        return filled

    def describe(self, features: Features) -> Features:
        return tuple(
            replace(feature, levels=(*feature.levels, MISSING_LEVEL)) if self.rule(index) == "category" else feature
            for index, feature in enumerate(features)
        )
