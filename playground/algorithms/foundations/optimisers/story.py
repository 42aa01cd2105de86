"""What is said of a race, with the arithmetic of each update."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.foundations.optimisers.pictures import ADAM, GD, MOMENTUM, SGD, Standing, picture
from playground.core.charts import Table
from playground.core.step import Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.neural.optimisers import Adam, Momentum
from playground.wording import count, num, tex, tex_vector, vector

RULES = {
    GD: "Gradient descent steps against the gradient g, by η times its length.",
    SGD: "Stochastic gradient descent (SGD) steps against a noisy estimate of the gradient.",
    MOMENTUM: "Momentum adds the gradient to μ times its last velocity v: steady slopes add up, and zigzags cancel.",
    ADAM: "For each weight, Adam divides a running mean m of the gradient by √v, its running root mean square.",
}
NEAR = 0.3  # to a landmark, in the weights' units


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


@told_later
def tell_start(now: Standing) -> Telling:
    loss = now.surface.loss(now.start)
    caption = (
        f"The optimisers start together, where the loss is {num(loss)}. "
        "Which will get closest to a minimum? Click the surface to start elsewhere."
    )
    yield caption
    return picture(now, caption, [now.surface.formula, rf"\theta = {tex_vector(now.start)},\quad L = {tex(loss)}"])


@told_later
def tell_update(now: Standing, name: str) -> Telling:
    yield RULES[name]
    story = picture(now, RULES[name], _update_lines(now, name), name)
    return replace(story, working=partial(_working, now, [name]))


@told_later
def tell_standings(now: Standing, losses: dict[str, float]) -> Telling:
    caption = _result(now, losses) if now.iteration == now.iterations or not losses else _progress(now, losses)
    yield caption
    # There is room for one update's arithmetic. The working has them all.
    shown = MOMENTUM if MOMENTUM in losses else next(reversed(losses), None)
    formula = [now.surface.formula]
    if shown:
        theta, eta, direction, after = _move(now, shown)
        formula = [
            rf"\text{{{shown}: }} {tex_vector(theta)}",
            rf"-\ {tex(eta)} \cdot {tex_vector(direction)} = {tex_vector(after)}",
        ]
    story = picture(now, caption, formula)
    return replace(story, working=partial(_working, now, list(losses)))


def _progress(now: Standing, losses: dict[str, float]) -> str:
    leader = min(losses, key=losses.__getitem__)
    tied = sum(loss == losses[leader] for loss in losses.values()) > 1
    lead = f"The lowest loss is {num(losses[leader])}" + ("." if tied else f", with {leader}.")
    remarks = [f"{_capitalised(name)} {remark}." for name in (GD, MOMENTUM) if (remark := _remark(now, name))]
    return " ".join([f"Iteration {now.iteration}.", *remarks, lead])


def _remark(now: Standing, name: str) -> str:
    """On its last step, if there is anything to say."""
    if not now.made.get(name):
        return ""
    if now.has_diverged(name):
        return "has diverged"
    path = now.path(name)[-4:]
    steps, before, after = np.diff(path, axis=0), now.surface.loss(path[-2]), now.surface.loss(path[-1])
    if after > before:
        return "overshoots, and climbs"
    reversals = (steps[1:] * steps[:-1]).sum(axis=1) < 0
    if reversals[-1:].any():
        return "zigzags" if reversals.all() else "turns back"
    if any(mark == "saddle point" and np.hypot(*(path[-1] - at)) < NEAR for mark, at in now.surface.landmarks):
        return "is near the saddle point, where the gradient is small"
    if name == GD and np.hypot(*steps[-1]) < 0.03 * _distance_left(now, name):
        return "creeps along a gentle slope"
    return "gathers speed" if len(steps) > 1 and np.hypot(*steps[-1]) > np.hypot(*steps[-2]) else ""


def _distance_left(now: Standing, name: str) -> float:
    theta = now.latest(name).theta
    return min(float(np.hypot(*(theta - place))) for mark, place in now.surface.landmarks if mark == "minimum")


def _result(now: Standing, losses: dict[str, float]) -> str:
    ranked = ", ".join(f"{name} {num(losses[name])}" for name in sorted(losses, key=losses.__getitem__))
    sentences = [f"Loss after {count(now.iteration, 'iteration')}: {ranked}."] if losses else []
    if diverged := [name for name in now.entrants if name not in losses]:
        sentences.append(f"{_capitalised(_joined(diverged))} diverged: the learning rate is too large here.")
    elif near := [name for name in losses if _distance_left(now, name) < NEAR]:
        who = "All" if len(near) == len(losses) else f"Only {_joined(near)}"
        sentences.append(f"{who} ended near a minimum.")
    return " ".join(sentences)


def _joined(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _move(now: Standing, name: str) -> list[Any]:
    """θ, η and the direction as they are printed, and what θ − η · direction comes to."""
    update, before = now.latest(name), now.path(name)[-2]
    after, direction = ties.zeroed(update.theta, np.abs(before)), update.optimiser.direction(0)
    direction = ties.zeroed(direction, np.abs(update.optimiser.gradients[0]))
    return [*operands(after, lambda t, e, d: t - e * d, before, now.entrants[name].eta, direction), after]


def _update_lines(now: Standing, name: str) -> list[str]:
    """None has more than two vectors: a longer line would shrink them all."""
    optimiser = now.latest(name).optimiser
    gradient = optimiser.gradients[0]
    theta, eta, direction, after = _move(now, name)
    move = rf"\theta \leftarrow {tex_vector(theta)} - {tex(eta)}"
    if isinstance(optimiser, Momentum):
        earlier = now.history[name][now.made[name] - 2].optimiser.direction(0) if now.made[name] > 1 else np.zeros(2)
        g, mu, v = operands(direction, lambda g, mu, v: g + mu * v, gradient, optimiser.mu, earlier)
        velocity = rf"v \leftarrow {tex_vector(g)} + {tex(mu)} \cdot {tex_vector(v)}"
        return [velocity, f"= {tex_vector(direction)}", rf"{move}\,v = {tex_vector(after)}"]
    if isinstance(optimiser, Adam):
        m, v = optimiser.means(0)
        means = rf"\hat m = {tex_vector(m)},\quad \sqrt{{\hat v}} = {tex_vector(np.sqrt(v))}"
        return [means, rf"{move} \cdot {tex_vector(direction)}", f"= {tex_vector(after)}"]
    source = r"\text{estimate of } \nabla L" if name == SGD else r"\nabla L"
    return [f"g = {source} = {tex_vector(direction)}", rf"{move}\,g = {tex_vector(after)}"]


def _working(now: Standing, names: list[str]) -> list[Table]:
    rows = []
    for name in names:
        (before, after), optimiser = now.path(name)[-2:], now.latest(name).optimiser
        vectors = map(vector, (before, optimiser.gradients[0], optimiser.direction(0), after))
        rows.append((name, num(now.entrants[name].eta), *vectors, num(now.surface.loss(after))))
    header = "optimiser", "η", "θ", "gradient", "direction", "θ − η · direction", "loss"
    return [Table(f"Iteration {now.iteration}", header, rows)] if rows else []
