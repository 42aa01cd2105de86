"""Five laws of chance, each fitted by maximum likelihood."""

from dataclasses import dataclass
from math import factorial, prod

import numpy as np

from playground.core.marks import Cuts
from playground.core.models import Model
from playground.core.step import Story
from playground.printing.digits import resolved
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, num


@dataclass(frozen=True, eq=False)
class Normal(Model):
    """The bell curve over one feature."""

    feature: int
    mean: float
    deviation: float

    @staticmethod
    def fit(feature: int, values: Array) -> "Normal":
        mean = ties.zeroed(values.sum(), np.abs(values).sum()) / len(values)
        variance = ((values - mean) ** 2).sum() / len(values) if np.ptp(values) else 0
        return Normal(feature, float(mean), float(np.sqrt(variance)))

    @property
    def written_mean(self) -> Rounded:
        return resolved(self.mean, self.deviation)

    def density(self, values: Array) -> Array:
        z = (values - self.mean) / self.deviation
        return np.exp(-(z**2) / 2) / (self.deviation * np.sqrt(2 * np.pi))

    def explain(self, x: Array) -> Story:
        value = x[self.feature]
        if not self.deviation:
            return Story("The samples so far are all alike, so the bell has no width yet.")
        deviations = ties.zeroed(abs(value - self.mean), abs(value)) / self.deviation
        return Story(
            f"{num(resolved(value, self.deviation))} is {num(deviations)} standard deviations from the mean. "
            f"The density there is {num(float(self.density(value)))}.",
            marks=[Cuts(self.feature, [value], role="focus")],
        )


@dataclass(frozen=True, eq=False)
class Multinomial(Model):
    """How often each outcome comes up in some independent trials, where outcome j has the chance `p[j]`.

    With one trial it is the categorical law, with two outcomes the binomial, and with both the Bernoulli.
    """

    p: Array

    @staticmethod
    def fit(counts: Array) -> "Multinomial":
        """`counts` has a row for each sample, and a column for each outcome."""
        return Multinomial(counts.sum(axis=0) / counts.sum())

    def probability(self, counts: Array) -> float:
        return orders(counts) * float(np.prod(self.p**counts))

    def explain(self, x: Array) -> Story:
        return Story("This law is about the class of a point drawn at random, wherever on the canvas it lies.")


def orders(counts: Array) -> int:
    """In how many orders the trials can give these counts."""
    return factorial(int(counts.sum())) // prod(factorial(int(each)) for each in counts)
