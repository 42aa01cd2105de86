"""A picture of the space that a kernel lifts the points to, where the curved boundary is flat.

That space has too many dimensions to draw, so the picture keeps three, chosen so that nothing about the decision is
lost: a point is above the plane exactly when its score is positive.

A polynomial kernel's space has a coordinate for each product of features. The picture keeps x₁ and x₂, and as height
the learnt mix of all the higher products. The RBF kernel's space has endless dimensions, and x₁ and x₂ are not among
them. There the height is the one direction that decides, the score itself, and the floor only says where a point is.
"""

import math
from collections.abc import Sequence

import contourpy
import numpy as np

from playground.algorithms.classify.kernels import FAINT, Machine, rescaled_sums
from playground.algorithms.dot_products import FAITHFUL, printed_weights
from playground.core import ties
from playground.core.algorithm import Data
from playground.core.charts import Chart
from playground.core.charts.landscape import Landscape
from playground.core.charts.strips import Divider, Strips
from playground.data.dataset import Array
from playground.wording import num

RINGS, SPOKES = 12, 48


def lifted_space(data: Data, machine: Machine, scores: Array, focus: Sequence[int]) -> Chart:
    """`scores` are the machine's for the training rows. With other than two features only they can be drawn."""
    if data.X.shape[1] != 2:
        label = "f(x): the lifted direction that decides"
        return Strips(
            "Lifted",
            scores,
            data.y,
            data.classes,
            label,
            [Divider(0, "plane")],
            focus,
            data_rows=np.arange(len(data.X)),
        )
    flat, floor = flat_part(machine), disc_around(data.X)
    on_floor = machine.scores(floor.reshape(-1, 2)).reshape(floor.shape[:2])

    def raised(xy: Array, f: Array) -> Array:
        return np.concatenate([xy, (f - flat[0] - xy @ flat[1:])[..., None]], axis=-1)

    signed = on_floor
    if machine.kernel.name == "rbf" and len(machine.support) and np.abs(on_floor).min() < FAINT:
        signed = rescaled_sums([machine], floor.reshape(-1, 2)).reshape(on_floor.shape)
    boundary = contourpy.contour_generator(floor[..., 0], floor[..., 1], signed).lines(0)
    return Landscape(
        "Lifted",
        raised(data.X, scores),
        data.y,
        raised(floor, on_floor),
        -flat if len(machine.support) else None,
        [raised(np.asarray(line), np.zeros(len(line))) for line in boundary],
        (data.features[0].name, data.features[1].name),
        notes(machine),
        focus,
    )


def flat_part(machine: Machine) -> Array:
    """The weights of 1, x₁ and x₂: the first two terms of (c + γ xᵢ·x)ᵈ = cᵈ + d cᵈ⁻¹ γ xᵢ·x + …"""
    kernel, centres = machine.kernel, machine.X[machine.support]
    if kernel.name != "poly":
        return np.zeros(3)
    slope = kernel.degree * kernel.coef0 ** (kernel.degree - 1) * kernel.gamma
    return np.append(kernel.coef0**kernel.degree * machine.coefficients.sum(), slope * machine.coefficients @ centres)


def disc_around(X: Array) -> Array:
    """Shape (rings, spokes, 2): an oval mesh that just holds the points."""
    middle, reach = (X.min(axis=0) + X.max(axis=0)) / 2, np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0), 1)
    radius, angle = np.linalg.norm((X - middle) / reach, axis=1).max() or 1, np.linspace(0, 2 * np.pi, SPOKES + 1)
    rim = np.column_stack([np.cos(angle), np.sin(angle)]) * reach * radius
    return middle + np.linspace(0, 1, RINGS + 1)[:, None, None] * rim


def squares(X: Array) -> Array:
    """x₁², x₁x₂ and x₂²."""
    return X[:, [0, 0, 1]] * X[:, [0, 1, 1]]


def notes(machine: Machine) -> tuple[str, str]:
    kernel, centres = machine.kernel, machine.X[machine.support]
    if kernel.name == "rbf":
        return "height = f(x), and the plane is f = 0", "one lifted direction of infinitely many"
    dimensions = math.comb(kernel.degree + 2, 2) if kernel.coef0 else kernel.degree + 1
    seen = f"a 3D view of {dimensions} lifted dimensions"
    if kernel.degree == 1:
        return "height = 0", "degree 1 lifts nothing"
    if not len(centres):
        return "height = 0 until the first mistake", seen
    if kernel.degree > 2:
        return f"height = f's terms of degree 2 to {kernel.degree}", seen
    products = kernel.gamma**2 * squares(centres) * [1, 2, 1]
    weights = ties.zeroed(machine.coefficients @ products, np.abs(machine.coefficients) @ np.abs(products))
    terms = squares(machine.X)
    a, b, c = printed_weights(weights, np.abs(terms).max(axis=0), 10 * FAITHFUL * np.ptp(terms @ weights))
    return f"height = {num(a)} x₁² + {num(b)} x₁x₂ + {num(c)} x₂²".replace("+ −", "− "), seen
