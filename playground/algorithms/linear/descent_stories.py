"""What any model trained by gradient descent says and shows: the map of its loss, its updates and its ending."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

import contourpy
import numpy as np

from playground.algorithms.linear.descent import Objective, Penalty, Stride
from playground.algorithms.linear.polynomial import Basis
from playground.core.charts.loss_surface import REACH, LossSurface, Starts, Terrain
from playground.core.parameters import When, numbers
from playground.data.stages import Scaler
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, num, shortened, tex, vector

LEVELS = 11
EVALUATIONS = 500_000  # of a point's error, for one map
LONGEST_PATH = 1_000
MOST_DOUBLINGS = 8
BRIEF = 4  # the longest vector that is printed whole
LOPSIDED = 6  # one column's size over the other's
START = ("coef_init", "intercept_init")  # which a change to the shape of θ clears


def starting_weights(when: When) -> Any:
    return numbers(
        "Starting weights",
        when=when,
        help="One for each term but the intercept, class after class if there are several, for the inputs as scaled. "
        "Empty is all 0. A click on the loss surface sets them.",
    )


def starting_intercept(when: When) -> Any:
    return numbers("Starting intercept", when=when, help="θ₀, or one for each class if there are several. Empty is 0.")


def start_line(parameters: Any) -> str:
    given = any(parameters.coef_init) or any(parameters.intercept_init)
    return "start with the given θ" if given else "start with θ = 0"


def start_words(theta: Array, basis: Basis) -> str:
    whose = f"{basis.data.classes[0]}'s θ" if len(theta) > 1 else "θ"
    scaled = " for the scaled inputs" if basis.data.scaler else ""
    return f"As chosen, {whose} starts at {vector(map(Rounded, theta[0]))}{scaled}"


@dataclass(frozen=True, eq=False)
class Atlas:
    """Maps of the loss over two weights of θ's first row, with any others held at their best values.

    A map is drawn when it is first shown, and a wider one when the path runs off it.
    """

    objective: Objective
    basis: Basis
    owner: str = ""  # of the first row, where there are several
    switches: Mapping[str, Any] = field(default_factory=dict)  # the parameters that make this a gradient descent
    _terrains: dict[int, Terrain] = field(default_factory=dict)

    @cached_property
    def pair(self) -> list[int]:
        """The intercept and the slope; with more inputs, the two weights that matter most."""
        effects = np.abs(self.objective.bottom[0, 1:]) * self.objective.X[:, 1:].std(axis=0)
        return [0, 1] if len(effects) == 1 else sorted((1 + np.argsort(-effects, kind="stable")[:2]).tolist())

    def chart(self, trail: Sequence[Array], heading: Array | None = None) -> LossSurface:
        kept = [*trail[: -1 : len(trail) // LONGEST_PATH + 1], trail[-1]]
        path = np.array([theta[0] for theta in kept])[:, self.pair]
        centre, radii = self._terrain(0).centre, self._terrain(0).radii
        room = np.abs(path[0] - centre).clip(radii, REACH * radii)  # a start that was chosen on a map keeps that map
        overrun = (np.abs(path - centre) / room).max()
        terrain = self._terrain(math.ceil(math.log2(min(max(overrun, 1), 2**MOST_DOUBLINGS))))
        note = "loss L" + (f" over {self.owner}'s weights" if self.owner else "")
        note += ", others at their best" if trail[0].size > 2 else ""
        return LossSurface(
            "Surface", terrain, path, note, self._starts, None if heading is None else heading[0, self.pair]
        )

    @cached_property
    def _starts(self) -> Starts:
        data = self.basis.data
        will_scale = self.switches and not data.scaler and data.preparation.scaling == "auto"
        scaler = Scaler.fit(data.X, data.features, "z-score") if will_scale else None
        return Starts(self.objective.bottom, self.pair, self.switches, scaler)

    def before(self, stride: Stride, arrow: bool = False) -> LossSurface:
        heading = stride.before - stride.rate * stride.gradient if arrow else None
        return self.chart(stride.trail[: stride.number], heading)

    def after(self, stride: Stride) -> LossSurface:
        return self.chart(stride.trail[: stride.number + 1])

    def _terrain(self, doublings: int) -> Terrain:
        if doublings not in self._terrains:
            lowest = self.objective.bottom[0, self.pair]
            centre, radii = 0.65 * lowest, self._radii(lowest) * 2**doublings
            evenly = np.linspace(-1, 1, int(np.clip(math.sqrt(EVALUATIONS / len(self.objective.X)), 23, 61)) | 1)
            spaced = 0.35 * evenly + 0.65 * evenly**3  # finest near the bottom, where contours are tightest
            xs, ys = (
                lowest[axis] + spaced * (REACH[axis] * radii[axis] + abs(lowest[axis] - centre[axis]))
                for axis in (0, 1)
            )
            losses = self.losses(xs, ys)
            # In a round bowl the root of the height grows with distance, so these contours are evenly spaced.
            heights = np.sqrt(np.nan_to_num(losses - losses.min(), posinf=1e300))
            tracer = contourpy.contour_generator(xs, ys, heights, fill_type="OuterOffset")
            basins = [_outlines(tracer, level) for level in np.quantile(heights, 0.85) * np.linspace(1, 0.07, LEVELS)]
            across, up = map(self.basis.symbol, self.pair)
            goal = None if self.objective.bottomless else lowest
            self._terrains[doublings] = Terrain(centre, radii, xs, ys, losses, basins, goal, (across, up))
        return self._terrains[doublings]

    def _radii(self, lowest: Array) -> Array:
        """Equal, so that steepest descent crosses the contours squarely, unless that leaves the valley a hairline."""
        sizes = self.objective.column_sizes[self.pair]
        sizes = sizes if sizes.max() > LOPSIDED * sizes.min() > 0 else np.ones(2)
        return np.maximum((0.85 * np.abs(lowest * sizes).max() or 1) / sizes, 1e-100)

    def losses(self, xs: Array, ys: Array) -> Array:
        """(len(ys), len(xs))."""
        objective, best = self.objective, self.objective.bottom
        weights, held = np.stack(np.meshgrid(xs, ys), axis=2), best.copy()
        held[0, self.pair] = 0
        with np.errstate(over="ignore", invalid="ignore"):
            errors = objective.errors_around(best, self.pair, xs - best[0, self.pair[0]], ys - best[0, self.pair[1]])
            costs = objective.penalty.each(weights) @ (np.array(self.pair) > 0) + objective.penalty.cost(held)
            return np.nan_to_num(errors + costs, nan=1e300, posinf=1e300)


def _outlines(tracer: contourpy.ContourGenerator, level: float) -> list[Array]:
    filled: Any = tracer.filled(-1, level)
    return [ring for points, starts in zip(*filled, strict=True) for ring in (points[a:b] for a, b in pairwise(starts))]


def brief(values: Iterable[float]) -> str:
    """A vector short enough for its formula to stay large."""
    return "(" + r",\ ".join(shortened(map(tex, values), r"\ldots", most=BRIEF)) + ")"


def batch_words(stride: Stride, total: int) -> str:
    return f"all {count(total, 'point')}" if isinstance(stride.rows, slice) else f"a batch of {len(stride.rows):,}"


def update_caption(stride: Stride) -> str:
    before, after = stride.losses
    whole = isinstance(stride.rows, slice)
    opening = f"Epoch {stride.epoch}: a step against the gradient, with η = {num(stride.rate)},"
    loss = "the loss" if whole else "this batch's loss"
    if not math.isfinite(after):
        return f"{opening} would make {loss} too large for a computer to hold, so it is not taken."
    if not ties.zeroed(before - after, 1000 * before):
        return f"{opening} leaves {loss} at {num(after)}."
    if num(before) == num(after):
        change = f"{'lowers' if after <= before else 'raises'} {loss} by only {num(abs(before - after))}"
        return f"{opening} {change}. It is still about {num(after)}."
    if after > before:
        return f"{opening} overshoots the valley: {loss} rises from {num(before)} to {num(after)}."
    return f"{opening} lowers {loss} from {num(before)} to {num(after)}."


def update_formula(stride: Stride, objective: Objective) -> list[str]:
    def stepped(theta: Array, rate: float, gradient: Array, pull: float) -> Array:
        return Penalty(l1=pull).shrink((theta - rate * gradient)[None], 1)[0]

    shown: Sequence[Any] = stride.before[0], stride.rate, stride.gradient[0], stride.rate * objective.penalty.l1
    if len(stride.before[0]) <= BRIEF:
        shown = operands(stride.after[0], stepped, *shown)
    theta, rate, gradient, pull = shown
    result = rf"\text{{pull }} {tex(pull)} \to" if pull else "="
    return [
        rf"\theta - \eta\,\nabla L = {brief(theta)}",
        rf"-\ {tex(rate)} \cdot {brief(gradient)}",
        rf"{result} {brief(stride.after[0])}",
    ][: 3 if math.isfinite(stride.losses[1]) else 2]


def gradient_formula(stride: Stride, objective: Objective, term: str) -> list[str]:
    """`term` is one point's share of the gradient."""
    size, l2 = len(objective.X[stride.rows]), objective.penalty.l2
    decay = rf" + {tex(2 * l2)}\,(0,\ \theta_1,\ \ldots)" if l2 else ""
    return [rf"\nabla L = \frac{{1}}{{{size}}} \sum {term}{decay}", rf"= {brief(stride.gradient[0])}"]


def ending(stride: Stride, objective: Objective) -> str:
    assert stride.loss is not None
    epochs, loss, rate = count(stride.epoch, "epoch"), num(stride.loss), num(stride.rate)
    if stride.outcome == "converged":
        zeros, weights = int((stride.after[:, 1:] == 0).sum()), stride.after[:, 1:].size
        sparse = f" The penalty holds {zeros:,} of {count(weights, 'weight')} at 0." if objective.penalty.l1 else ""
        return f"After {epochs} the ground is flat: no step can lower the loss, {loss}, any further.{sparse}"
    if stride.outcome == "diverged":
        return (
            f"Diverged: with η = {rate} the steps overshoot the valley and land higher than they began. "
            f"Lower the learning rate: {num(objective.safe_rate)} is safe here."
        )
    if stride.outcome == "bouncing":
        return f"After {epochs} the weights still jump across the valley, at a loss of {loss}. η = {rate} is too large."
    if stride.outcome == "stalled":
        return f"After {epochs} the valley is too narrow for any step to lower the loss, {loss}. Scaling widens it."
    if not isinstance(stride.rows, slice):
        return f"Stopped after {epochs} at a loss of {loss}. Each batch pulls its own way, so the weights never rest."
    return f"Stopped after {epochs} with the loss at {loss} and still falling: the bottom is not reached yet."
