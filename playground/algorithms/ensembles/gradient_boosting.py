"""Gradient boosting for regression, over any regressor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms import find
from playground.algorithms.ensembles.committee import FAMILY, Tried, gallery
from playground.algorithms.ensembles.sums import Boosted, RunningSums
from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import fit_regressor
from playground.algorithms.trees import regression_tree
from playground.algorithms.trees.split_texts import unscaled_column
from playground.algorithms.trees.value_tree import ValueTree
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Chart, Table
from playground.core.charts.gallery import MOST_PANELS, Gallery, Panel
from playground.core.charts.scatters import Scatter
from playground.core.marks import Mark, Rings, Segments, Sketch
from playground.core.models import Regressor
from playground.core.parameters import integer, learners, number, specs
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.dataset import MAX_MAGNITUDE, Array, Recipe
from playground.printing.arithmetic import tex_quotient
from playground.printing.estimates import estimate
from playground.printing.exact import exact
from playground.printing.rounding import apart, operands, to_within
from playground.textbook import ties
from playground.textbook.ensembles import gradient_boosting as textbook
from playground.wording import count, factor, num, tex

ROUND = 1
MOST_MARKED = 1_000


@dataclass(frozen=True)
class Parameters:
    n_estimators: int = integer(50, "Rounds", 1, 300, limits=(1, 1000), log=True)
    learning_rate: float = number(0.1, "η · learning rate", 0.01, 1, limits=(1e-6, 10), log=True)
    max_depth: int = integer(
        3,
        "Maximum depth",
        1,
        8,
        limits=(1, 30),
        help="The maximum depth of each tree, unless the base learner sets its own.",
    )
    estimator: tuple[Mapping[str, Any], ...] = learners([{"id": "regression-tree"}], "Base learner", several=False)


class Line(Pseudocode):
    START = "start with F = the mean of y"
    RESIDUALS = "find the residuals r = y − F(x)"
    FIT = "fit a member h to the residuals"
    ADD = "F ← F + η h, and repeat"


@dataclass(frozen=True, eq=False)
class Round:
    """`before` is the sum so far, `error` its RMSE, and `member` is fitted to its residuals."""

    data: Data
    before: Boosted
    planned: int
    noun: str
    error: float
    worst: int  # the row with the largest residual
    largest: float

    @property
    def residuals(self) -> Array:
        return textbook.negative_gradient(self.data.y, self.before.predict(self.data.X))

    @property
    def member(self) -> Regressor:
        return self.before.sums.members[self.before.size]

    @property
    def marked(self) -> Array:
        """The rows that are drawn one by one."""
        return np.arange(0, len(self.data.y), len(self.data.y) // MOST_MARKED + 1)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    learner, rate = member_of(parameters), parameters.learning_rate
    noun = "tree" if hasattr(learner.parameters, "max_depth") else "member"

    def fit(residuals: Array) -> Tried:
        member = fit_regressor(learner, replace(data, y=residuals, target="residual"), rng)
        return Tried(member, data.X, member.predict(data.X))

    def round_from(model: Boosted, residuals: Array) -> Round:
        worst = int(ties.argmax(np.abs(residuals), model.sums.scale))
        return Round(data, model, parameters.n_estimators, noun, rmse(residuals), worst, residuals[worst])

    # A member may refuse the data or diverge, so each is fitted before its round is told, and handed over when due.
    ahead: list[Tried] = []
    for event in textbook.gradient_boosting(data.X, data.y, lambda _: ahead.pop(), parameters.n_estimators, rate):
        match event:
            case textbook.Started(mean):
                model = Boosted(RunningSums(mean, rate, ties.magnitude(data.y)), 0)
                residuals = textbook.negative_gradient(data.y, np.full(len(data.y), mean))
                ahead.append(fit(residuals))
                told = tell_start(round_from(model, residuals), unused_depth(parameters))
                yield Step(told, Line.START, model, {"members": 0}, ROUND)
            case textbook.Compared(residuals):
                this, metrics = round_from(model, residuals), {"members": model.size}
                if not ahead:
                    ahead.append(fit(residuals))
                largest = np.abs(residuals - rate * ahead[0].predicted).max()
                if not largest <= min(1e6 * np.ptp(data.y) + 1e-9 * abs(mean), MAX_MAGNITUDE * 10):
                    yield Step(tell_divergence(this), Line.ADD, model, metrics, ROUND)
                    return "diverged"
                yield Step(tell_residuals(this), Line.RESIDUALS, model, metrics)
            case textbook.Fitted(h):
                model.sums.members.append(h.model)
                yield Step(tell_member(this, h.predicted.min(), h.predicted.max()), Line.FIT, model, metrics)
            case textbook.Added(F):
                model, error = Boosted(model.sums, model.size + 1), rmse(textbook.negative_gradient(data.y, F))
                yield Step(tell_sum(this, model, error), Line.ADD, model, {"members": model.size}, ROUND)
    return "finished"


def member_of(parameters: Parameters) -> Member:
    entry = parameters.estimator[0]
    has_depth = "max_depth" in specs(find(entry["id"]).parameters)
    return Member.of({"max_depth": parameters.max_depth, **entry} if has_depth else entry)


# What each step says and shows


def unused_depth(parameters: Parameters) -> str:
    """A remark, if a depth was asked for that the member does not take."""
    depth = getattr(member_of(parameters).parameters, "max_depth", 0)
    if parameters.max_depth in (Parameters.max_depth, depth):
        return ""
    return f" The depth of {parameters.max_depth} is not used: the member has {'none' if depth == 0 else 'its own'}."


def rmse(residuals: Array) -> float:
    return float(np.sqrt(np.mean(residuals**2)))


def residual_chart(this: Round, residuals: Array, with_member: bool = False) -> Scatter:
    """Against the one input, or else against the prediction. The scale stays, so that they are seen to shrink."""
    data, shown = this.data, this.marked
    reach = float(max(np.abs(data.y - data.y.mean()).max(), np.abs(residuals).max()))
    F = data.y - residuals
    chart = Scatter("Residuals", F[shown], residuals[shown], "residual by prediction", reach, data_rows=shown)
    if len(data.features) > 1:
        label = f"residual by the {this.noun}'s prediction"
        return replace(chart, x=this.member.predict(data.X[shown]), label=label) if with_member else chart
    restore = data.scaler.restore if data.scaler else np.asarray
    name = unscaled_column(data, 0).name
    chart = replace(chart, x=restore(data.X)[shown, 0], label=f"residual by {name}")
    if not with_member or data.features[0].categorical:
        return chart
    xs = np.linspace(data.X.min(), data.X.max(), 500)[:, None]
    return replace(chart, line=np.column_stack([restore(xs), this.member.predict(xs)]), line_label=f"the {this.noun}")


def members_chart(this: Round, size: int) -> Gallery:
    def panel(index: int) -> Panel:
        return Panel(f"{num(this.before.sums.rate)}·{this.noun} {index + 1}", this.before.sums.members[index])

    awaited = [f"{this.noun} {number + 1}" for number in range(MOST_PANELS)]
    return replace(gallery("Members", size, this.planned, panel), centred=True, summed=True, awaited=awaited)


def working(this: Round, member: Regressor | None = None, after: Boosted | None = None) -> list[Table]:
    """It gains a column as the round goes on."""
    data = this.data
    columns = {"y": data.y, "F": this.before.predict(data.X), "r = y − F": this.residuals}
    columns |= {name: model.predict(data.X) for name, model in (("h", member), ("F + η h", after)) if model}
    values = ties.zeroed(np.column_stack(list(columns.values())), this.before.sums.scale)
    write = num if (data.y % 1).any() else exact  # nobody turns given decimals into fractions
    rows = [[data.label(i), *map(write, row)] for i, row in enumerate(values)]
    return [Table("Each row's residual", ["row", *columns], rows)]


@told_later
def tell_start(this: Round, remark: str) -> Telling:
    mean, size = this.before.sums.start, len(this.data.y)
    shown = estimate(mean, this.error / 100)
    caption = (
        f"Start with the simplest model: the mean, {num(shown)}, everywhere. Its RMSE is {num(this.error)}." + remark
    )
    yield caption
    formula = [rf"F_0 = \bar y = {tex_quotient(mean * size, size, shown)}"]
    charts = [residual_chart(this, this.residuals), members_chart(this, 0)]
    return Story(caption, formula, charts=charts, working=partial(working, this))


@told_later
def tell_residuals(this: Round) -> Telling:
    data, worst, size = this.data, this.worst, this.before.size
    caption = (
        f"Round {size + 1}: the residuals are what the prediction still lacks, and the negative gradient of the "
        f"squared error. The largest is {num(estimate(this.largest, this.error / 100))}."
    )
    yield caption
    residuals = this.residuals
    rows, guesses = this.marked, this.before.predict(data.X)
    actual, guess = operands(this.largest, np.subtract, data.y[worst], guesses[worst])
    formula = ["r = y - F(x)", f"= {tex(actual)} - {factor(guess)} = {tex(this.largest)}"]
    marks: list[Mark] = [Rings(rows, np.abs(residuals[rows]), label="residual's size")]
    if len(data.features) == 1:
        marks = [Segments(np.column_stack([data.X, guesses])[rows], rows, label="residual", role="focus")]
    charts = [residual_chart(this, residuals), members_chart(this, size)]
    marks.append(Rings([worst], label="largest", role="focus"))
    return Story(caption, formula, marks, charts, values={"residual": residuals}, working=partial(working, this))


@told_later
def tell_member(this: Round, least: float, most: float) -> Telling:
    data, member, worst = this.data, this.member, this.worst
    ends = ties.zeroed(np.array([least, most]), this.before.sums.scale)
    least, most = apart(*(estimate(end, np.ptp(ends) / 200) for end in ends)) if np.ptp(ends) else ends
    kind = (
        f"A tree of {count(len(member.leaves), 'leaf', 'leaves')}" if isinstance(member, ValueTree) else "A new member"
    )
    caption = (
        f"{kind} is fitted to the residuals, not to {data.target or 'y'}. It proposes corrections from "
        f"{num(least)} to {num(most)}."
    )
    yield caption
    residuals, guesses = this.residuals, this.before.sums.correction(this.before.size, data.X)
    formula = [
        r"h(x) \approx r",
        rf"h(x_{{{data.rows[worst] + 1}}}) = {tex(guesses[worst])},\ r = {tex(residuals[worst])}",
    ]
    rows, chart = this.marked, residual_chart(this, residuals, with_member=True)
    marks: list[Mark] = [Rings(rows, np.abs(guesses[rows]), label="correction's size", role="faint")]
    if len(data.features) == 1:
        after = replace(this.before, size=this.before.size + 1)
        marks = [Sketch(after, label=f"prediction + {num(this.before.sums.rate)}·{this.noun}", role="focus")]
    charts: list[Chart] = [chart, members_chart(this, this.before.size + 1)]
    if isinstance(member, ValueTree):
        charts.append(member.chart(None))
        marks = member.leaf_marks([path for path, _ in member.leaves]) if len(data.features) == 2 else marks
    return Story(caption, formula, marks, charts, values={"h": guesses}, working=partial(working, this, member))


@told_later
def tell_sum(this: Round, model: Boosted, error: float) -> Telling:
    data, worst, rate = this.data, this.worst, model.sums.rate
    was, now = map(num, apart(this.error, error))
    change = f"{'falls' if error < this.error else 'grows'} from {was} to {now}"
    if not ties.zeroed(error - this.error, model.sums.scale):
        change = f"stays at {num(error)}"
    caption = f"Add η = {num(rate)} times {this.noun} {model.size} to the sum. The training RMSE {change}."
    caption += " That was the last round." if model.size == this.planned else ""
    yield caption
    old, new = this.before.predict(data.X)[worst], model.predict(data.X)
    guess = model.sums.correction(this.before.size, data.X[[worst]])[0]
    result = to_within(new[worst], abs(rate * guess) / 2 or np.inf)  # so that the change shows
    old, rate, guess = operands(result, lambda old, rate, guess: old + rate * guess, old, rate, guess)
    formula = [
        rf"F(x_{{{data.rows[worst] + 1}}}) \leftarrow F + \eta\,h",
        rf"= {tex(old)} + {tex(rate)} \cdot {factor(guess)}",
        f"= {tex(result)}",
    ]
    marks = [Sketch(this.before, label=f"before {this.noun} {model.size}")] if len(data.features) == 1 else []
    charts = [residual_chart(this, textbook.negative_gradient(data.y, new)), members_chart(this, model.size)]
    return Story(caption, formula, marks, charts, working=partial(working, this, this.member, model))


@told_later
def tell_divergence(this: Round) -> Telling:
    caption = (
        f"Each {this.noun} overshoots by more than it corrects: with η = {num(this.before.sums.rate)} the error "
        f"has grown to {num(this.error)}, so the run stops. Try a smaller learning rate."
    )
    yield caption
    return Story(caption, charts=[residual_chart(this, this.residuals), members_chart(this, this.before.size)])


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
    steps=narrate,
    code=(textbook.gradient_boosting,),
    pseudocode=Line.texts(),
    grains=("part", "round"),
    grain_labels={"part": "sub-step"},
    setup_stops=1,
    metrics={"members": "rounds done"},
    uses_distances=False,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        Recipe("sine", 50),
        "The data follows a curve. "
        "Each small tree corrects the errors of the earlier trees, so their sum fits the curve well.",
        {"max_depth": 2, "learning_rate": 0.5, "n_estimators": 8},
        test_share=0,
    ),
    fails=Example(
        "uneven-noise",
        "The data is noisy and the learning rate is large, so the model overfits: "
        "the training error falls while the test error rises.",
        {"learning_rate": 0.5, "n_estimators": 30},
    ),
)
