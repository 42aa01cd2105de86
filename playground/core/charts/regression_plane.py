"""A regression on two features."""

from dataclasses import dataclass

from playground.core.charts.spatial import Spatial
from playground.data.dataset import Array


@dataclass(frozen=True, eq=False)
class RegressionPlane(Spatial):
    """Positions are (feature, feature, target), which `labels` name.

    fitted: the prediction for each of `points`.
    surface: (rows, columns, 3), the predictions over an even grid. For a polynomial it is curved.
    heights: the lowest and the highest in view.
    """

    points: Array
    fitted: Array
    surface: Array
    heights: Array
    labels: tuple[str, str, str]
