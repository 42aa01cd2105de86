"""What PCA and the autoencoder share: each turns a point into a few numbers, and rebuilds the point from them."""

import re
from dataclasses import replace

import numpy as np

from playground.core.algorithm import Data
from playground.core.charts.scatters import Embedding
from playground.core.marks import Dots, Mark, Segments
from playground.core.models import Projector
from playground.core.step import Story
from playground.errors import InputError, Offer
from playground.printing.arithmetic import tex_quotient
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, num, vector

MOST_LINES, MOST_CROSSING_LINES = 400, 45
_PROJECTED = re.compile(r"(PC|code)\d+( \(\d+\))?")  # the name of a column that an earlier projection added


class Rebuilder(Projector):
    def decode(self, Z: Array) -> Array:
        """The points that these numbers stand for."""
        raise NotImplementedError

    def rebuild(self, X: Array) -> Array:
        return self.decode(self.embed(X))

    def predict(self, X: Array) -> Array:
        """Each row's reconstruction error, ‖x − x′‖²."""
        return ((X - self.rebuild(X)) ** 2).sum(axis=1)

    def explain(self, x: Array) -> Story:
        z, rebuilt = (ties.zeroed(each[0], np.abs(x).max()) for each in (self.embed(x[None]), self.rebuild(x[None])))
        error, shown = squared_error(x, rebuilt)
        return Story(
            f"x = {vector(shown[0])} becomes z = {written(z)}, and is reconstructed as x′ = {vector(shown[1])}. "
            f"The squared error is {num(error)}.",
            marks=[Segments(x, rebuilt, arrows=True, label="probe to its x′", role="focus")],
        )


def squared_error(x: Array, rebuilt: Array) -> tuple[float, list[list[Rounded]]]:
    """‖x − x′‖², and the two with the digits that give it."""
    error = float((ties.zeroed(x - rebuilt, np.abs(x).max()) ** 2).sum())
    return error, operands(error, lambda x, rebuilt: ((x - rebuilt) ** 2).sum(), x, rebuilt if error else x)


def numbers_to_keep(data: Data, wanted: int | None) -> int:
    """Left to itself, as many as can be drawn while still dropping one. Refuses data with nothing to reduce."""
    columns, offer = data.X.shape[1], all_columns(data)
    if columns < 2:
        raise InputError("One column cannot be reduced any further. Train on two or more.", offer and offer[1])
    if not np.ptp(data.X, axis=0).any():
        raise InputError(
            "The points are all in one place, so there is no variance to keep. Add some, or choose other columns.",
            offer and offer[1],
        )
    return min(2, columns - 1) if wanted is None else min(wanted, columns)


def all_columns(data: Data) -> tuple[str, Offer] | None:
    """An offer to train on the whole of a wider table, of which only the axes train now."""
    table = data.table
    if table is None or not set(table.features) <= set(table.axes):
        return None
    if any(map(_PROJECTED.fullmatch, table.axes)):
        return None
    numeric = (name for name in table.trainable if table.column(name).kind == "numeric")
    names = tuple(name for name in numeric if not _PROJECTED.fullmatch(name))
    if len(names) <= len(table.features):
        return None
    return (
        f"It sees only {len(table.features)} of the {len(names)} numeric columns.",
        Offer("Train on all", {"data": replace(table, chosen_features=names)}),
    )


def column_names(data: Data) -> list[str]:
    return [feature.name.removeprefix("scaled ") if data.scaler else feature.name for feature in data.features]


def written(z: Array) -> str:
    return vector(z) if len(z) > 1 else num(z[0])


def shadows(data: Data, rebuilt: Array, label: str = "reconstruction x′") -> list[Mark]:
    """Each point's reconstruction, and the line to it. In a crowd only some are drawn, to keep the rest in sight."""
    most = MOST_LINES if rebuilt.shape[1] == 2 else MOST_CROSSING_LINES  # seen from the side, they point every way
    rows = np.arange(0, len(rebuilt), -(-len(rebuilt) // most))
    if len(rows) < len(rebuilt):
        label += " (some)"
    return [
        Segments(rows, rebuilt[rows], label="error", role="faint"),
        Dots(rebuilt[rows], label=label, groups=data.y[rows] if data.classes else None),
    ]


def projection_chart(data: Data, model: Rebuilder, focus: int | None = None) -> Embedding:
    Z = model.embed(data.X)[:, :2]
    names = [f"{model.prefix}{index + 1}" for index in range(Z.shape[1])]
    return Embedding("Projection", Z, names, data.y, data.classes, focus, data_rows=np.arange(len(Z)))


def mean_error_formula(errors: Array) -> list[str]:
    return [
        r"E = \sum \|x - x'\|^2 / n",
        f"= {tex_quotient(errors.sum(), len(errors), errors.mean())}",
    ]
