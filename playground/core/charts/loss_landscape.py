"""A loss surface in three dimensions."""

from dataclasses import dataclass, replace

from playground.core.charts.loss_surface import LossSurface
from playground.core.charts.spatial import Spatial


@dataclass(frozen=True, eq=False)
class LossLandscape(LossSurface, Spatial):
    elevation = 30

    @staticmethod
    def of(contours: LossSurface) -> "LossLandscape":
        return replace(LossLandscape(**vars(contours)), title=f"{contours.title} 3D")
