"""A picture of the space that a kernel lifts the points to, where the curved boundary is flat.

That space has too many dimensions to draw, so the picture keeps three, chosen so that nothing about the decision is
lost: a point is above the plane exactly when its score is positive.

The paraboloid kernel needs only three, so its bowl is the space itself, and only the plane moves.

A polynomial kernel's space has a coordinate for each product of features. The picture keeps x₁ and x₂, and as height
the learnt mix of all the higher products. The RBF kernel's space has endless dimensions, and x₁ and x₂ are not among
them. There the height is the one direction that decides, the score itself, and the floor only says where a point is.
The linear kernel lifts nothing, so its height is the score too, which is a tilted plane.
"""

import math
from collections.abc import Sequence

import numpy as np

from playground.algorithms.shared.dot_products import FAITHFUL, score_strips
from playground.algorithms.svm.machines import FAINT, Machine, State, rescaled_sums
from playground.core.charts import Chart
from playground.core.charts.distributions import Divider
from playground.core.charts.surfaces import Landscape, floor_around, steady_range
from playground.core.models import Grid
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, num


def lifted_space(state: State, scores: Array, focus: Sequence[int], margins: Sequence[int] = ()) -> Chart:
    """`scores` are the state's. With other than two features only they can be drawn."""
    data, problem, machine = state.data, state.problem, state.machine
    if data.X.shape[1] != 2:
        label, plane = "f(x): the lifted direction that decides", Divider(0, "plane", *margins)
        return score_strips(data, "Lifted", scores, label, [plane], focus)
    if machine.kernel.name == "paraboloid":
        return bowl(state, focus)
    flat, floor = flat_part(machine), floor_around(data.X)

    def raised(xy: Array, f: Array) -> Array:
        return np.concatenate([xy, (f - flat[0] - xy @ flat[1:])[..., None]], axis=-1)

    points = raised(data.X, scores)
    on_plane = points[:, 2] - scores
    unit = [-1, 1] if margins or not len(machine.support) else []
    return Landscape(
        "Lifted",
        points,
        data.y,
        raised(floor, scores_over(floor, machine)),
        -flat if len(machine.support) else None,
        steady_range(np.concatenate([points[:, 2], on_plane, on_plane.mean() + unit])),
        (data.features[0].name, data.features[1].name),
        notes(machine),
        (0 if problem.alone else -1, problem.column),
        focus,
        margins,
        data_rows=np.arange(len(points)),
    )


def bowl(state: State, focus: Sequence[int]) -> Landscape:
    """f = Σc + γ Σc xᵢ·x + γ² Σc‖xᵢ‖² · height, with c = α y. If the last weight is 0, the plane stands upright."""
    data, problem, machine = state.data, state.problem, state.machine

    def raised(xy: Array) -> Array:
        return np.concatenate([xy, (xy**2).sum(axis=-1, keepdims=True)], axis=-1)

    points, c, gamma = raised(data.X), machine.coefficients, machine.kernel.gamma
    centres, top = points[machine.support], points[:, 2].max()
    upward = gamma**2 * ties.zeroed(c @ centres[:, 2], np.abs(c) @ centres[:, 2])
    plane = -np.append(c.sum(), gamma * c @ centres[:, :2]) / upward if upward else None
    rest = 0 if problem.alone else -1
    around_origin = (data.X.min(axis=0) < 0).all() and (data.X.max(axis=0) > 0).all()
    rim = np.sqrt(top) * np.array([[-1, -1], [1, 1]])
    note = "the plane is upright, and not drawn" if len(c) and not upward else ""
    return Landscape(
        "Lifted",
        points,
        data.y,
        raised(floor_around(rim if around_origin else data.X)),
        plane,
        top * np.array([-0.25, 1.08]) if around_origin else steady_range(points[:, 2]),
        (data.features[0].name, data.features[1].name),
        ("x₁² + x₂²", note) if note else ("x₁² + x₂²",),
        (rest, problem.column) if upward >= 0 else (problem.column, rest),
        focus,
        data_rows=np.arange(len(points)),
    )


def scores_over(floor: Array, machine: Machine) -> Array:
    """Where an RBF's votes all but round to 0, the score keeps its sign."""
    scores = machine.grid_scores(Grid(floor[0], floor[:, 0], np.array([False, True])))
    faint = np.abs(scores) < FAINT
    if machine.kernel.name == "rbf" and len(machine.support) and not machine.bias and faint.any():
        scores[faint] = FAINT**2 * rescaled_sums([machine], floor[faint])[:, 0]
    return scores


def flat_part(machine: Machine) -> Array:
    """The weights of 1, x₁ and x₂: the bias, and the first two terms of (c + γ xᵢ·x)ᵈ = cᵈ + d cᵈ⁻¹ γ xᵢ·x + …"""
    kernel, centres = machine.kernel, machine.X[machine.support]
    if kernel.name != "poly":
        return np.zeros(3)
    constant = machine.bias + kernel.coef0**kernel.degree * machine.coefficients.sum()
    slope = kernel.degree * kernel.coef0 ** (kernel.degree - 1) * kernel.gamma
    return np.append(constant, slope * machine.coefficients @ centres)


def squares(X: Array) -> Array:
    """x₁², x₁x₂ and x₂²."""
    return X[:, [0, 0, 1]] * X[:, [0, 1, 1]]


def notes(machine: Machine) -> tuple[str, str]:
    kernel, centres = machine.kernel, machine.X[machine.support]
    if kernel.name == "linear":
        return "height = f(x), and the plane is f = 0", "a linear kernel lifts nothing, so f is flat"
    if kernel.name == "rbf":
        return "height = f(x), and the plane is f = 0", "one lifted direction of infinitely many"
    dimensions = math.comb(kernel.degree + 2, 2) if kernel.coef0 else kernel.degree + 1
    seen = f"(a 3D view of {dimensions} dimensions)"
    if kernel.degree == 1:
        return "height = 0", "degree 1 lifts nothing"
    if not len(centres):
        return "height = 0 while every α is 0", seen
    if kernel.degree > 2:
        return f"height = f's terms of degree 2 to {kernel.degree}", seen
    products = kernel.gamma**2 * squares(centres) * [1, 2, 1]
    weights = ties.zeroed(machine.coefficients @ products, np.abs(machine.coefficients) @ np.abs(products))
    terms = squares(machine.X)
    for digits in range(4, 18):  # as few as give the heights, since there is one short line for them
        a, b, c = shown = [Rounded(f"{weight:.{digits}g}") for weight in weights]
        if np.abs(terms @ (shown - weights)).max() <= 10 * FAITHFUL * np.ptp(terms @ weights):
            break
    return f"height = {num(a)} x₁² + {num(b)} x₁x₂ + {num(c)} x₂²".replace("+ −", "− "), seen
