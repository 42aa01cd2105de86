"""The points in the units reached so far, on axes of equal scale, with one point's nearest neighbours."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from playground.core.algorithm import Data
from playground.core.charts import Bars
from playground.core.marks import Circle, Cuts, Mark, Rings, Segments
from playground.core.plane import Plane
from playground.data.dataset import UNLABELLED
from playground.data.stages import Scaler
from playground.printing.rounding import to_within
from playground.textbook.arrays import Array
from playground.textbook.neighbours.knn import k_smallest
from playground.textbook.preprocessing.scaling import parts_in_distance
from playground.wording import num

NEIGHBOURS = 5
CANDIDATES = 40
UNIT = re.compile(r" \([^()]*\)$")  # at the end of a name; a scaled value has none
TO_SCALE_UP_TO = 5  # between the axes' ranges; beyond it the table's canvas stretches one
HALF_SIZE = np.array([1.6, 1.0])  # of the plane, whose own units stay put so that the points glide


@dataclass(frozen=True, eq=False)
class Cloud:
    """`columns` are the numeric features, and `final` is their finished scaling."""

    data: Data
    columns: list[int]
    final: Scaler

    @cached_property
    def raw(self) -> Scaler:
        return Scaler(np.zeros(len(self.data.features)), np.ones(len(self.data.features)))

    @property
    def table_is_to_scale(self) -> bool:
        """Or it is a drawing, which must stay open to more points."""
        assert self.data.table is not None
        ranges = np.ptp(self.data.X[:, self._shown(None)], axis=0)
        return self.data.table.axes == ("x1", "x2") or bool(ranges.max() <= TO_SCALE_UP_TO * ranges.min())

    def scaled(self, scaler: Scaler) -> Array:
        return scaler.apply(self.data.X)[:, self.columns]

    def neighbours(self, scaler: Scaler) -> tuple[Array, float]:
        return _nearest(self.scaled(scaler), self.row)

    @cached_property
    def row(self) -> int:
        """The one that scaling brings the most neighbours of its own class, or else the most new ones."""
        y, before, after = self.data.y, self.scaled(self.raw), self.scaled(self.final)

        def change(row: int) -> tuple[int, int, float]:
            (old, _), (new, radius) = _nearest(before, row), _nearest(after, row)
            gained = int((y[new] == y[row]).sum() - (y[old] == y[row]).sum())
            return gained, len({*new} - {*old}), -radius

        size = min(len(y), CANDIDATES, 2_000_000 // self.data.X.size + 1)
        return max(np.linspace(0, len(y) - 1, size).astype(int).tolist(), key=change)

    def charts(self, scaler: Scaler) -> list[Bars]:
        data, (nearest, _) = self.data, self.neighbours(scaler)
        names = [data.features[column].name for column in self.columns]
        parts = 100 * parts_in_distance(self.scaled(scaler))
        charts = [Bars("Distances", names, parts.round(1), "% of the squared distances", full=100)]
        if len(labelled := nearest[data.y[nearest] != UNLABELLED]):
            classes = np.unique(data.y[labelled]) if len(data.classes) > NEIGHBOURS else np.arange(len(data.classes))
            sizes = np.bincount(data.y[labelled], minlength=len(data.classes))[classes]
            names = [data.classes[c] for c in classes]
            charts.append(
                Bars("Neighbours", names, sizes, "nearest neighbours", groups=classes.tolist(), full=len(nearest))
            )
        return charts

    def marks_on_table(self) -> list[Mark]:
        nearest, radius = self.neighbours(self.raw)
        return self._neighbourhood([self.row], nearest, radius)

    def _neighbourhood(self, centre: list[int] | Array, neighbours: Array, radius: float) -> list[Mark]:
        marks: list[Mark] = [
            Segments(centre, neighbours),
            Rings(centre, label="query point", role="focus"),
        ]
        if len(self.columns) == len(self.data.features) == 2:  # else the picture does not show the whole distance
            marks.insert(0, Circle(centre, radius, label="neighbourhood", role="faint"))
        return marks

    def on_plane(self, scaler: Scaler, column: int | None = None) -> tuple[Plane, list[Mark]]:
        """With the `column` that is being scaled on an axis. Without one, the neighbours before scaling are shown."""
        data, shown = self.data, self._shown(column)
        assert data.table is not None
        values = scaler.apply(data.X)[:, shown]
        middle, zoom = _view(values)
        places = (values - middle) / zoom
        if len(shown) == 1:
            places = np.column_stack([places, np.zeros(len(places))])
        xy = np.full((len(data.table), 2), np.nan)
        xy[data.rows] = places
        across, up = [*(self._axis_name(scaler, each) for each in shown), ""][:2]
        across_ticks, up_ticks = [
            *(_ticks(each, zoom, least) for each, least in zip(middle, values.min(axis=0), strict=True)),
            {},
        ][:2]
        width, height = HALF_SIZE.tolist()
        plane = Plane(
            (across, up), xy, (-width, width, -height, height), ticks=(across_ticks, up_ticks), same_scale=True
        )

        marks: list[Mark] = [Cuts(axis, [-each / zoom], role="faint") for axis, each in enumerate(middle)]
        nearest, radius = self.neighbours(scaler)
        marks += self._neighbourhood(places[self.row], places[nearest], radius / zoom)
        if column is None:
            lost = np.setdiff1d(self.neighbours(self.raw)[0], nearest)
            marks.append(Rings(places[lost], label="former neighbour", role="alert"))
        return plane, marks

    def _shown(self, column: int | None) -> list[int]:
        assert self.data.table is not None
        axes, features = self.data.table.axes, self.data.features
        places = {name: place for place, name in enumerate(axes)}
        shown = sorted(self.columns, key=lambda each: places.get(features[each].name, len(axes)))[:2]
        return shown if column is None or column in shown else [shown[0], column]

    def _axis_name(self, scaler: Scaler, column: int) -> str:
        name, origin = self.data.features[column].name, scaler.origin[column]
        if scaler.unit[column] != 1:
            return f"scaled {UNIT.sub('', name)}"
        return name + (", shifted" if origin == self.data.X[:, column].min() else ", centred") if origin else name


def _nearest(X: Array, row: int) -> tuple[Array, float]:
    """The nearest other rows, and the distance to the last of them."""
    [distances] = scipy.spatial.distance.cdist(X[[row]], X)
    nearest = k_smallest(distances, NEIGHBOURS + 1)
    nearest = nearest[nearest != row][:NEIGHBOURS]
    return nearest, float(distances[nearest].max(initial=0))


def _view(values: Array) -> tuple[Array, float]:
    """The middle of the view, and one unit of the plane. The origin is in view if it is near, so that a shift shows."""
    low, high, half_size = values.min(axis=0), values.max(axis=0), HALF_SIZE[: values.shape[1]]
    near = np.maximum(low, -high) <= (high - low).max()
    low, high = np.where(near, np.minimum(low, 0), low), np.where(near, np.maximum(high, 0), high)
    return (low + high) / 2, 1.06 * float(((high - low) / 2 / half_size).max()) or 1


def _ticks(middle: float, zoom: float, least: float) -> dict[float, str]:
    """None is negative, unless the `least` value is."""
    decade = 10 ** np.floor(np.log10(zoom / 3))
    step = next(each * decade for each in (1, 2, 5, 10) if each * decade >= zoom / 3)
    values = (np.round(middle / step) + np.arange(-12, 13)) * step
    return {
        (value - middle) / zoom: num(to_within(value, step / 10))
        for value in values.tolist()
        if value >= 0 or least < 0
    }
