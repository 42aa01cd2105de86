"""What the charts in three dimensions share."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import ClassVar

from playground.core.charts import Chart

Turn = tuple[float, float]  # degrees of azimuth and of elevation


@dataclass(frozen=True, eq=False)
class Spatial(Chart):
    """`turn` is how far the reader has turned it from the angle at which it is first seen."""

    turn: Turn = field(default=(0, 0), kw_only=True)
    elevation: ClassVar[float] = 17

    def turned_further(self, turn: Turn, azimuth: float, elevation: float) -> Turn:
        """Anywhere from level with the floor to straight above it."""
        return (turn[0] + azimuth) % 360, min(max(turn[1] + elevation, -self.elevation), 90 - self.elevation)


def as_turned(chart: Chart, turns: Mapping[str, Turn]) -> Chart:
    """`turns` are by title."""
    return replace(chart, turn=turns[chart.title]) if isinstance(chart, Spatial) and chart.title in turns else chart
