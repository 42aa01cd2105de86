"""What the entries that predict from the k nearest rows have in common."""

from dataclasses import dataclass
from typing import Any

from playground.algorithms.neighbours.distances import Metric
from playground.core.algorithm import Data, Twin
from playground.core.parameters import choice, flag, integer
from playground.textbook.arrays import Array
from playground.textbook.neighbours.weights import inverse_distance, inverse_square, triangular, uniform

ROW_LIMIT = 20_000  # the metrics that no tree can search compare every pair of rows
WEIGH = {"uniform": uniform, "distance": inverse_distance, "linear": triangular, "inverse-square": inverse_square}


def weighting(default: str) -> Any:
    return choice(
        default,
        "Weights",
        {"uniform": "uniform", "distance": "1 / d", "linear": "1 − d / d max"},
        help="d is a neighbour's distance, and d max is the farthest neighbour's. "
        "With 1 − d / d max, the farthest has weight 0.",
    )


@dataclass(frozen=True)
class NeighbourParameters:
    n_neighbors: int = integer(5, "k · neighbours", 1, 100, limits=(1, 1000), log=True)
    weights: str = weighting("uniform")
    inverse_square: bool = flag(False, "Square them: 1 / d²", when={"weights": ("distance",)})

    @property
    def weigh(self) -> str:
        """A key of `WEIGH`."""
        return "inverse-square" if self.inverse_square and self.weights == "distance" else self.weights


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """One query point's neighbours, nearest first."""

    spot: Array
    rows: Array
    distances: Array
    weights: Array

    @property
    def radius(self) -> float:
        return float(self.distances[-1])


def neighbours_twin(estimator: str, data: Data, parameters: Any) -> Twin | None:
    metric, weights = parameters.metric, list(parameters.feature_weights)
    categories = any(feature.kind == "nominal" for feature in data.features)
    if (
        parameters.weigh in ("linear", "inverse-square")
        or metric in ("jaccard", "ranks")
        or (categories and metric != "hamming")
    ):
        return None
    if weights and metric in ("cosine", "hamming"):
        return None
    settings = {"n_neighbors": min(parameters.n_neighbors, len(data.X)), "weights": parameters.weights}
    if weights or metric == "minkowski":
        settings |= {"p": Metric(data, parameters).p} | ({"metric_params": {"w": weights}} if weights else {})
    else:
        settings["metric"] = metric
    return Twin(f"sklearn.neighbors.{estimator}", settings, exact=metric != "hamming")
