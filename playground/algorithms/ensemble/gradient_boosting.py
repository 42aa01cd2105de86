"""Gradient boosting for regression: each new member is fitted to what the sum so far gets wrong.

For the squared error ½(y − F)², the residual y − F is minus the gradient with respect to the prediction F.
So adding η times a member that predicts the residuals is a step of gradient descent.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from playground.algorithms import find
from playground.algorithms.ensemble.committee import FAMILY, gallery
from playground.algorithms.ensemble.sums import RunningSums
from playground.algorithms.fitting import fit_regressor
from playground.algorithms.members import Member
from playground.algorithms.regress import regression_tree
from playground.algorithms.trees.value_drawing import ValueTree
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts.gallery import Gallery, Panel
from playground.core.charts.scatter import Scatter
from playground.core.marks import Mark, Rings, Segments, Sketch
from playground.core.models import Regressor
from playground.core.parameters import integer, learners, number, specs
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import MAX_MAGNITUDE, Array
from playground.wording import count, factor, num, tex

ROUND = 1
MOST_MARKED = 1_000


@dataclass(frozen=True)
class Parameters:
    n_estimators: int = integer(50, "Rounds", 1, 300, limits=(1, 1000), log=True)
    learning_rate: float = number(0.1, "η · learning rate", 0.01, 1, limits=(1e-6, 10), log=True)
    max_depth: int = integer(
        3, "Most depth", 1, 8, limits=(1, 30), help="Of each tree, unless the member is given a depth of its own."
    )
    estimator: tuple[Mapping[str, Any], ...] = learners([{"id": "regression-tree"}], "Member", several=False)


PSEUDOCODE = (
    "start with F = the mean of y",
    "find the residuals r = y − F(x)",
    "fit a member h to the residuals",
    "F ← F + η h, and repeat",
)


@dataclass(frozen=True, eq=False)
class Boosted(Regressor):
    """The mean, plus η times each of the first `size` members."""

    sums: RunningSums
    size: int

    def predict(self, X: Array) -> Array:
        return self.sums.upto(self.size, X)

    def edges(self, feature: int) -> Array | None:
        return self.sums.edges(self.size, feature)

    def explain(self, x: Array) -> Story:
        mean, value = self.sums.start, self.predict(x[None])[0]
        if not self.size:
            return Story(f"There is no member yet, so the prediction is the mean, {num(mean)}.")
        last = self.sums.members[self.size - 1].predict(x[None])[0]
        caption = (
            f"From the mean, {num(mean)}, {count(self.size, 'member adds', 'members add')} {num(value - mean)} to make "
            f"{num(value)}. The latest adds η × {num(last)} = {num(self.sums.rate * last)}."
        )
        return Story(caption, marks=[Segments([*x, mean], [*x, value], arrows=True, label="added", role="alert")])


@dataclass(frozen=True, eq=False)
class Round:
    """`before` is the sum so far, and `member` is fitted to its residuals."""

    data: Data
    before: Boosted
    planned: int
    noun: str

    @property
    def residuals(self) -> Array:
        return self.data.y - self.before.predict(self.data.X)

    @property
    def member(self) -> Regressor:
        return self.before.sums.members[self.before.size]


def gradient_boosting(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner, rate = member_of(parameters), parameters.learning_rate
    noun = "tree" if hasattr(learner.parameters, "max_depth") else "member"
    sums = RunningSums(float(data.y.mean()), rate)
    model, predicted = Boosted(sums, 0), np.full(len(data.y), sums.start)
    for size in range(1, parameters.n_estimators + 1):
        this = Round(data, model, parameters.n_estimators, noun)
        residuals = data.y - predicted
        member = fit_regressor(learner, replace(data, y=residuals, target="residual"), rng)
        if size == 1:  # only now, because a member may refuse the data
            yield Step(tell_start(this), 1, model, {"members": 0}, ROUND)
        sums.members.append(member)
        predicted = predicted + rate * member.predict(data.X)
        if not np.abs(data.y - predicted).max() <= min(
            1e6 * np.ptp(data.y) + 1e-9 * abs(sums.start), MAX_MAGNITUDE * 10
        ):
            yield Step(tell_divergence(this), 4, model, {"members": size - 1}, ROUND)
            return "diverged"
        yield Step(tell_residuals(this), 2, model, {"members": size - 1})
        yield Step(tell_member(this), 3, model, {"members": size - 1})
        model = Boosted(sums, size)
        yield Step(tell_sum(this, model), 4, model, {"members": size}, ROUND)
    return "finished"


def member_of(parameters: Parameters) -> Member:
    entry = parameters.estimator[0]
    has_depth = "max_depth" in specs(find(entry["id"]).parameters)
    return Member.of({"max_depth": parameters.max_depth, **entry} if has_depth else entry)


# What each step says and shows


@dataclass(frozen=True, eq=False)
class WholeCorrection(Regressor):
    """F + h: where the sum would go with η = 1."""

    round: Round

    def predict(self, X: Array) -> Array:
        return self.round.before.predict(X) + self.round.member.predict(X)

    def edges(self, feature: int) -> Array | None:
        return self.round.before.sums.edges(self.round.before.size + 1, feature)


def rmse(residuals: Array) -> float:
    return float(np.sqrt(np.mean(residuals**2)))


def residual_chart(this: Round, residuals: Array, with_member: bool = False) -> Scatter:
    """Against the one input, or else against the prediction. The scale stays, so that they are seen to shrink."""
    data, shown = this.data, slice(None, None, len(residuals) // MOST_MARKED + 1)
    reach = float(max(np.abs(data.y - data.y.mean()).max(), np.abs(residuals).max()))
    chart = Scatter("Residuals", (data.y - residuals)[shown], residuals[shown], "residual by prediction", reach)
    if len(data.features) > 1:
        guesses = this.member.predict(data.X[shown]) if with_member else chart.x
        return replace(chart, x=guesses, label=f"residual by the {this.noun}'s guess") if with_member else chart
    restore = data.scaler.restore if data.scaler else np.asarray
    name = data.features[0].name.removeprefix("scaled " if data.scaler else "")
    chart = replace(chart, x=restore(data.X)[shown, 0], label=f"residual by {name}")
    if not with_member or data.features[0].categorical:
        return chart
    xs = np.linspace(data.X.min(), data.X.max(), 500)[:, None]
    return replace(chart, line=np.column_stack([restore(xs), this.member.predict(xs)]), line_label=f"the {this.noun}")


def members_chart(this: Round, size: int) -> Gallery:
    def panel(index: int) -> Panel:
        return Panel(f"{this.noun} {index + 1}", this.before.sums.members[index])

    return replace(gallery("Members", size, this.planned, panel), centred=True)


@told_later
def tell_start(this: Round) -> Story:
    y = this.data.y
    caption = (
        f"Start with the simplest guess: the mean, {num(y.mean())}, everywhere. It misses by about {num(y.std())}."
    )
    formula = [rf"F_0 = \bar y = {tex(y.sum())} / {len(y)} = {tex(y.mean())}"]
    return Story(caption, formula, charts=[residual_chart(this, this.residuals)])


@told_later
def tell_residuals(this: Round) -> Story:
    data, residuals, size = this.data, this.residuals, this.before.size
    worst, rows = int(np.abs(residuals).argmax()), np.arange(0, len(residuals), len(residuals) // MOST_MARKED + 1)
    caption = (
        f"Round {size + 1}: a residual is what a point's prediction still lacks. "
        f"They are about {num(rmse(residuals))} in size. The largest is {num(residuals[worst])}."
    )
    guesses = data.y - residuals
    formula = ["r = y - F(x)", f"= {tex(data.y[worst])} - {factor(guesses[worst])} = {tex(residuals[worst])}"]
    marks: list[Mark] = [Rings(rows, np.abs(residuals[rows]), label="residual's size")]
    if len(data.features) == 1:
        marks = [Segments(np.column_stack([data.X, guesses])[rows], rows, label="residual", role="focus")]
    charts = [residual_chart(this, residuals), *([members_chart(this, size)] if size else [])]
    marks.append(Rings([worst], label="largest", role="alert"))
    return Story(caption, formula, marks, charts, values={"residual": residuals})


@told_later
def tell_member(this: Round) -> Story:
    data, member, residuals = this.data, this.member, this.residuals
    guesses, worst = member.predict(data.X), int(np.abs(residuals).argmax())
    kind = (
        f"A tree of {count(len(member.leaves), 'leaf', 'leaves')}" if isinstance(member, ValueTree) else "A new member"
    )
    caption = (
        f"{kind} is fitted to the residuals, not to {data.target or 'y'}. It proposes corrections from "
        f"{num(guesses.min())} to {num(guesses.max())}."
    )
    formula = [
        r"h(x) \approx r",
        rf"h(x_{{{data.rows[worst] + 1}}}) = {tex(guesses[worst])},\ r = {tex(residuals[worst])}",
    ]
    rows, chart = np.arange(0, len(guesses), len(guesses) // MOST_MARKED + 1), residual_chart(this, residuals, True)
    marks: list[Mark] = [Rings(rows, np.abs(guesses[rows]), label="correction's size", role="faint")]
    if len(data.features) == 1:
        marks = [Sketch(WholeCorrection(this), label=f"prediction + whole {this.noun}", role="alert")]
    if not isinstance(member, ValueTree):
        return Story(caption, formula, marks, [chart, members_chart(this, this.before.size + 1)], values={"h": guesses})
    if len(data.features) == 2:
        marks = member.leaf_marks([path for path, _ in member.leaves])
    charts = [chart, member.chart(None)][:: 1 if len(data.features) == 1 else -1]
    return Story(caption, formula, marks, charts, values={"h": guesses})


@told_later
def tell_sum(this: Round, model: Boosted) -> Story:
    data, before, rate = this.data, this.residuals, model.sums.rate
    after, worst = data.y - model.predict(data.X), int(np.abs(before).argmax())
    change = "falls" if rmse(after) < rmse(before) else "grows" if rmse(after) > rmse(before) else "goes"
    caption = (
        f"Add η = {num(rate)} times {this.noun} {model.size} to the sum. "
        f"The training error {change} from {num(rmse(before))} to {num(rmse(after))}."
    )
    caption += " That was the last round." if model.size == this.planned else ""
    old, guess = data.y[worst] - before[worst], this.member.predict(data.X[[worst]])[0]
    formula = [
        rf"F(x_{{{data.rows[worst] + 1}}}) \leftarrow F + \eta\,h",
        rf"= {tex(old)} + {tex(rate)} \cdot {factor(guess)}",
        f"= {tex(old + rate * guess)}",
    ]
    marks = [Sketch(this.before, label="before")] if len(data.features) == 1 else []
    return Story(caption, formula, marks, [members_chart(this, model.size), residual_chart(this, after)])


@told_later
def tell_divergence(this: Round) -> Story:
    caption = (
        f"Each {this.noun} overshoots by more than it corrects: with η = {num(this.before.sums.rate)} the error "
        f"has grown to {num(rmse(this.residuals))}, so the run stops. Try a smaller learning rate."
    )
    return Story(caption, charts=[residual_chart(this, this.residuals)])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    member = member_of(parameters)
    tree = regression_tree.twin(data, member.parameters, ()) if member.algorithm.id == "regression-tree" else None
    if tree is None:
        return None
    settings = {"n_estimators": parameters.n_estimators, "learning_rate": parameters.learning_rate}
    return Twin("sklearn.ensemble.GradientBoostingRegressor", settings | dict(tree.arguments), exact=tree.exact)


GRADIENT_BOOSTING = Algorithm(
    id="gradient-boosting",
    title="Gradient boosting",
    task=Task.REGRESS,
    family=FAMILY,
    parameters=Parameters,
    steps=gradient_boosting,
    pseudocode=PSEUDOCODE,
    grains=("part", "round"),
    metrics={"members": "members"},
    uses_distances=False,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        "sine",
        "Many small trees, each a poor model alone, add up to a curve of any shape.",
        {"max_depth": 2, "learning_rate": 0.3, "n_estimators": 20},
    ),
    fails=Example(
        "uneven-noise",
        "With big steps it soon fits the noise: the training error vanishes while the test error grows.",
        {"learning_rate": 0.5, "n_estimators": 30},
    ),
)
