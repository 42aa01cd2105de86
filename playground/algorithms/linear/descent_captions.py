"""What any model trained by gradient descent says of its start, its updates and its ending."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from playground.algorithms.linear.descent import GradientStep
from playground.algorithms.linear.objective import Objective
from playground.algorithms.linear.polynomial import Basis
from playground.core.algorithm import Data
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.penalties import Penalty
from playground.wording import Rounded, count, num, tex, tex_vector, vector

BRIEF = 4  # the longest vector that is printed whole
NEARLY = 1.01  # times the least loss


def first_row(theta: Array) -> Array:
    return np.atleast_2d(theta)[0]


def start_words(theta: Array, basis: Basis) -> str:
    whose = f"{basis.data.classes[0]}'s θ" if theta.size > len(basis.terms) else "θ"
    scaled = " for the scaled inputs" if basis.data.scaler else ""
    return f"As chosen, {whose} starts at {vector(map(Rounded, first_row(theta)))}{scaled}"


def update_caption(step: GradientStep, data: Data) -> str:
    before, after = step.losses
    whole = isinstance(step.rows, slice)
    opening = f"Epoch {step.epoch}: a step of gradient descent, with learning rate η = {num(step.rate)},"
    loss = "the loss" if whole else "this batch's loss"
    if not isinstance(step.rows, slice) and len(step.rows) == 1:
        loss = f"the loss at {data.name(step.rows[0])}"
    if not math.isfinite(after):
        return f"{opening} would make {loss} too large for a computer to hold, so it is not taken."
    if not ties.zeroed(before - after, 1000 * before):
        return f"{opening} leaves {loss} at {num(after)}."
    if num(before) == num(after):
        change = f"{'lowers' if after <= before else 'raises'} {loss} by only {num(abs(before - after))}"
        return f"{opening} {change}. It is still about {num(after)}."
    if after > before:
        return f"{opening} overshoots the minimum: {loss} rises from {num(before)} to {num(after)}."
    return f"{opening} lowers {loss} from {num(before)} to {num(after)}."


def update_formula(step: GradientStep, objective: Objective) -> list[str]:
    def stepped(theta: Array, rate: float, gradient: Array, pull: float) -> Array:
        return Penalty(l1=pull).shrink(theta - rate * gradient, 1)

    before, after = first_row(step.before), first_row(step.after)
    shown: Sequence[Any] = before, step.rate, first_row(step.gradient), step.rate * objective.penalty.l1
    if len(before) <= BRIEF:
        shown = operands(after, stepped, *shown)
    theta, rate, gradient, pull = shown
    result = rf"\text{{pull }} {tex(pull)} \to" if pull else "="
    start, slope, end = (tex_vector(each, BRIEF) for each in (theta, gradient, after))
    lines = [rf"\theta - \eta\,\nabla L = {start}", rf"-\ {tex(rate)} \cdot {slope}"]
    return [*lines, f"{result} {end}"] if math.isfinite(step.losses[1]) else lines


def gradient_formula(step: GradientStep, objective: Objective, term: str) -> list[str]:
    """`term` is one point's share of the gradient."""
    size, l2 = len(objective.X[step.rows]), objective.penalty.l2
    decay = rf" + {tex(2 * l2)}\,(0,\ \theta_1,\ \ldots)" if l2 else ""
    held = "" if objective.trains_intercept else r",\ \text{with 0 for } \theta_0"
    divisor = objective.divisor(size)
    share = "" if objective.reduction == "sum" else rf"\frac{{1}}{{{divisor}}} "
    return [rf"\nabla L = {share}\sum {term}{decay}{held}", rf"= {tex_vector(first_row(step.gradient), BRIEF)}"]


def ending(step: GradientStep, objective: Objective) -> str:
    assert step.loss is not None
    epochs, loss, rate = count(step.epoch, "epoch"), num(step.loss), num(step.rate)
    if step.outcome == "converged" and not objective.trains_intercept:
        return f"After {epochs} gradient descent has converged: the loss, {loss}, is the least for this intercept."
    if step.outcome == "converged":
        zeros, weights = int((step.after[..., 1:] == 0).sum()), step.after[..., 1:].size
        sparse = f" The penalty holds {zeros:,} of {count(weights, 'weight')} at 0." if objective.penalty.l1 else ""
        return (
            f"After {epochs} gradient descent has converged: the gradient is 0 and the loss, {loss}, minimal.{sparse}"
        )
    if step.outcome == "diverged":
        return (
            f"Diverged: with η = {rate} the steps overshoot the minimum and land higher than they began. "
            f"Lower the learning rate: {num(objective.safe_rate)} is safe here."
        )
    if step.outcome == "bouncing":
        return f"After {epochs} θ still oscillates about the minimum, at a loss of {loss}. η = {rate} is too large."
    if step.outcome == "stalled":
        return f"After {epochs} the valley is too narrow for any step to lower the loss, {loss}. Scaling widens it."
    if not isinstance(step.rows, slice):
        each = "point" if len(objective.X) * step.epoch == step.number else "mini-batch"
        return f"Stopped after {epochs} at a loss of {loss}. Each {each} has its own gradient, so θ never rests."
    if step.loss <= NEARLY * objective.loss(objective.bottom):
        return f"After {epochs} of gradient descent the loss, {loss}, is within 1% of its minimum."
    return f"Stopped after {epochs} with the loss at {loss} and still falling: the minimum is not reached yet."
