"""What the narrators of Gaussian mixtures say and show alike."""

from collections.abc import Callable

import numpy as np

from playground.printing.arithmetic import tex_quotient
from playground.printing.digits import position
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.clustering.mixtures import Mixture
from playground.wording import Rounded, vector

HEADER = ("", "weight π", "mean μ", "SD σ")
DENSITY_FORMULA = r"p(x) = \sum_j \pi_j \, N(x \mid \mu_j, \Sigma_j)"


def deviations(mixture: Mixture) -> Array:
    """(k, d) standard deviations."""
    return np.sqrt(mixture.covariances.diagonal(axis1=1, axis2=2))


def written_mean(mixture: Mixture, j: int) -> list[Rounded]:
    spreads = deviations(mixture)[j]
    return position(ties.zeroed(mixture.means[j], spreads), spreads)


def table_rows(mixture: Mixture, written: Callable[[float], str]) -> list[tuple[str, ...]]:
    return [
        (str(j + 1), written(mixture.weights[j]), vector(written_mean(mixture, j)), vector(spreads))
        for j, spreads in enumerate(deviations(mixture))
    ]


def likelihood_formula(mean: float, n: int) -> list[str]:
    return [r"\text{mean log-likelihood} = \sum \ln p(x) \,/\, n", f"= {tex_quotient(mean * n, n, mean)}"]
