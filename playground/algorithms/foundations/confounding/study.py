"""The two variables on the axes, the groups, and the lines fitted so far."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Data
from playground.core.models import Model
from playground.core.step import Story
from playground.data import catalogue
from playground.data.dataset import Column, Dataset
from playground.errors import InputError, Offer
from playground.textbook.arrays import Array
from playground.textbook.foundations.confounding import Fitted
from playground.wording import listing, num

MOST_GROUPS = 10
SETTINGS = (0.75, 0.625, 0.5, 0.375, 0.25)  # of x's range


@dataclass(frozen=True, eq=False)
class Study(Model):
    """`z` indexes `groups`, and `colours` has each group's index in its column. `rows` are the training rows used.

    `direct` is whether the assumed diagram has an arrow from x to y.
    """

    data: Data
    names: tuple[str, str, str]  # of x, y and z
    rows: Array
    x: Array
    y: Array
    z: Array
    groups: tuple[str, ...]
    colours: Array
    levels: tuple[str, ...]
    direct: bool
    pooled: Fitted | None = None
    within: tuple[Fitted, ...] = ()
    adjusted: Fitted | None = None

    @property
    def effect(self) -> float:
        """Of x on y, if the diagram is right."""
        return self.adjusted.slope if self.adjusted and self.direct else 0.0

    @property
    def settings(self) -> Array:
        """Round values for an intervention to set x to, the highest first."""
        span = np.ptp(self.x)
        return np.round(self.x.min() + span * np.array(SETTINGS), 2 - int(np.ceil(np.log10(span / 2))))

    @property
    def is_on_canvas(self) -> bool:
        """Whether positions in `Data.X` are x and y."""
        return np.array_equal(self.data.X[self.rows], np.column_stack([self.x, self.y]))

    def explain(self, x: Array) -> Story:
        if self.pooled is None or not self.is_on_canvas:
            return Story("The lines predict from the horizontal axis alone, once they are fitted to the raw values.")
        caption = f"At {self.names[0]} {num(x[0])}, the pooled line predicts {num(float(self.pooled.predict(x[0])))}."
        own = zip(self.groups, self.within, strict=False)
        said = listing(f"{name} {num(float(line.predict(x[0])))}" for name, line in own if line.sxx)
        return Story(caption + f" The groups' own lines predict: {said}." * bool(said))


def exercise(seed: int = 0) -> Dataset:
    """Older people exercise more and have more cholesterol, while at any age an hour's exercise lowers it by 0.2."""
    rng, age = np.random.default_rng(seed), np.arange(120) % 4
    hours = 2.8 + 2 * age + rng.normal(0, 1, 120)
    cholesterol = 4.6 + age - 0.2 * hours + rng.normal(0, 0.2, 120)
    axes = ("exercise", "cholesterol")
    columns = (
        Column(axes[0], "numeric", hours.clip(0).round(1)),
        Column(axes[1], "numeric", cholesterol.round(2)),
        Column("age", "nominal", age, ("20s", "30s", "40s", "50s")),
        Column("town", "nominal", np.arange(120) // 4 % 2, ("north", "south")),
    )
    return Dataset("Exercise", columns, axes, "age")


def example_offer(direct: bool) -> Offer:
    data = exercise() if direct else catalogue.load("ice-cream")
    return Offer("Use the example", {"data": data, "parameters": {"diagram": "simpson" if direct else "common-cause"}})


def group_column(table: Dataset, name: str | None) -> Column | None:
    """The chosen one, or the classes, or else the first that has a few categories."""
    columns = [table.column(name)] if name else [table.class_column, *(c for c in table.columns if c.categorical)]
    usable = (each.as_nominal() for each in columns if each and each.name not in table.axes)
    return next((each for each in usable if 2 <= len(each.distinct) <= MOST_GROUPS), None)


def study_of(data: Data, name: str | None, direct: bool) -> Study:
    table = data.table
    assert table is not None
    if table.axes[0] == table.axes[1] or any(table.column(axis).categorical for axis in table.axes):
        raise InputError("Confounding needs two different numeric columns on the axes.", example_offer(direct))
    if (column := group_column(table, name)) is None:
        needs = f"2 to {MOST_GROUPS} groups: the classes, or another column that is not on an axis"
        raise InputError(f"Confounding needs {needs}.", example_offer(direct))
    cells = np.column_stack([table.matrix(table.axes), column.values])[data.rows]
    rows = np.flatnonzero(~np.isnan(cells).any(axis=1))
    x, y, codes = cells[rows].T
    colours, z = np.unique(codes.astype(int), return_inverse=True)
    if len(colours) < 2 or len(x) < len(colours) + 2 or not any(np.ptp(x[z == each]) for each in np.unique(z)):
        needs = f"two groups of a few points each, with different values of {table.axes[0]!r} within a group"
        raise InputError(f"Confounding needs {needs}.", example_offer(direct))
    groups = tuple(column.levels[each] for each in colours)
    return Study(data, (*table.axes, column.name), rows, x, y, z, groups, colours, column.levels, direct)


def is_clear(line: Fitted, means: int) -> bool:
    """Whether its slope is over two standard errors from 0. `means` is how many were fitted beside it."""
    variance = ((line.y - line.predict(line.x)) ** 2).sum() / (len(line.x) - means - 1)
    return bool(line.slope**2 * line.sxx > 4 * variance)
