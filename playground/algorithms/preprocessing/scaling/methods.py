"""The ways to scale a column, and the words for their parts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.data.stages import Scaler
from playground.textbook.arrays import Array
from playground.textbook.preprocessing import scaling as textbook


@dataclass(frozen=True)
class Method:
    """`origin` and `unit` name what is subtracted, if anything, and what it is divided by. `rule` is LaTeX."""

    title: str
    steps: Callable[[Array], Iterator[textbook.Shifted | textbook.Divided]]
    origin: str
    unit: str
    rule: str
    ddof: int | None = None  # if the unit is a standard deviation

    def fit(self, X: Array, columns: list[int]) -> Scaler:
        origin, unit = np.zeros(X.shape[1]), np.ones(X.shape[1])
        for column in columns:
            (origin[column],), (unit[column],) = self.steps(X[:, column])
        return Scaler(origin, unit)


METHODS = {
    "z-score": Method("z-score", textbook.z_score, "mean", "standard deviation", r"(x - \mu) / \sigma", ddof=0),
    "min-max": Method("min-max", textbook.min_max, "minimum", "range", r"(x - \min) / (\max - \min)"),
    "mean-deviation": Method(
        "z-score by mean deviation", textbook.mean_deviation, "mean", "mean absolute deviation", r"(x - \mu) / s"
    ),
    "decimal": Method("decimal scaling", textbook.decimal_scaling, "", "power of ten", "(x - 0) / 10^j"),
}


def chosen_method(name: str, ddof: int) -> Method:
    if name != "z-score" or not ddof:
        return METHODS[name]
    sample = partial(textbook.z_score, ddof=ddof)
    return replace(METHODS[name], steps=sample, unit="sample standard deviation", rule=r"(x - \mu) / s", ddof=ddof)
