"""A mixture of experts: simple classifiers divide the space between them, and a gate learns which to trust where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from playground.algorithms.ensembles import heterogeneous
from playground.algorithms.ensembles.committee import FAMILY
from playground.algorithms.ensembles.examples import roof
from playground.algorithms.ensembles.heterogeneous import SUMMED_DECIMALS, Cached, mistakes
from playground.algorithms.members import Member
from playground.algorithms.shared.fitting import fit_weighted
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts.ensembles import Combination
from playground.core.charts.gallery import Gallery, Panel
from playground.core.marks import Labels, Mark, Rings, Sketch
from playground.core.models import Grid, Partition
from playground.core.parameters import choice, integer, learners, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Layer, Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import products
from playground.printing.figures import percents_apart
from playground.printing.rounding import apart, operands
from playground.textbook.arrays import Array
from playground.textbook.ensembles import mixture_of_experts as textbook
from playground.textbook.ensembles.gate import Gate
from playground.wording import count, listing, num, percent, shortened, tex, tex_vector

ROUND = 1


@dataclass(frozen=True)
class Parameters:
    estimators: tuple[Mapping[str, Any], ...] = learners([{"id": "logistic-regression"}] * 3, "Experts")
    combination: str = choice("weighted", "Predict by", {"weighted": "weighted experts", "best": "the best expert"})
    max_iter: int = integer(15, "Maximum iterations", 1, 100, limits=(1, 1000), log=True)
    tol: float = number(
        0.002,
        "Tolerance",
        0.0001,
        0.1,
        limits=(0, 1),
        log=True,
        help="The run stops when an iteration lowers the loss by less than this.",
    )


class Line(Pseudocode):
    START = "start with a random gate g"
    EXPERTS = "train each expert on rows weighted by r"
    RESPONSIBILITIES = "r ∝ g · P(the row's class | expert)"
    GATE = "train the gate to predict r"
    REPEAT = "repeat; predict by Σ g · P"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return Line.texts({Line.REPEAT: "repeat; ask the expert with most g"} if parameters.combination == "best" else {})


@dataclass(frozen=True, eq=False)
class GateRegions(Partition):
    gate: Gate
    affine = True

    def scores(self, X: Array) -> Array:
        return self.gate.scores(X)


@dataclass(frozen=True, eq=False)
class Mixture(Partition):
    gate: Gate
    experts: tuple[Cached, ...]
    weighted: bool
    classes: tuple[str, ...]
    sure_at = 1.0

    def scores(self, X: Array) -> Array:
        return self._combined(X, [expert.probabilities(X) for expert in self.experts])

    probabilities = scores

    def grid_scores(self, grid: Grid) -> Array:
        return heterogeneous.combined_on(grid, self.experts, self._combined)

    def loss(self, X: Array, y: Array) -> float:
        return textbook.mixture_loss(self.gate, self.experts, X, y)

    def explain(self, x: Array) -> Story:
        g, winner = self.gate.probabilities(x[None])[0], self.predict(x[None])[0]
        best, name = int(g.argmax()), self.classes[winner]
        caption = f"The gate trusts expert {best + 1} most here, at {percent(g[best])}. "
        if self.weighted:
            own = np.array([expert.probabilities(x[None])[0, winner] for expert in self.experts])
            total = self.scores(x[None])[0, winner]
            terms = map("·".join, products(g.round(SUMMED_DECIMALS), own.round(SUMMED_DECIMALS), total, num))
            caption += f"P({name}) = {' + '.join(shortened(terms))} = {num(total)}, so the class is {name}."
        else:
            caption += f"It alone is asked, and says {name}."
        return Story(caption, marks=[Sketch(self.experts[best], label=f"expert {best + 1}", role="focus")])

    def _combined(self, X: Array, opinions: Sequence[Array]) -> Array:
        combine = textbook.weighted_experts if self.weighted else textbook.best_expert
        return combine(self.gate.probabilities(X), opinions)


@dataclass(frozen=True, eq=False)
class State:
    """`r` is each expert's responsibility for each row, shape (rows, experts)."""

    data: Data
    members: list[Member]
    model: Mixture
    r: Array
    round: int = 0

    @property
    def complete(self) -> Mixture | None:
        return self.model if len(self.model.experts) == len(self.members) else None


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    members, settled = heterogeneous.checked_members(parameters.estimators, data), False

    def fit(member: Member, weights: Array) -> Cached:
        return Cached(fit_weighted(member, data, weights, rng))

    trainers = [partial(fit, member) for member in members]
    for event in textbook.mixture_of_experts(data.X, data.y, trainers, parameters.max_iter, parameters.tol, rng):
        match event:
            case textbook.Started(gate, r):
                state = State(data, members, Mixture(gate, (), parameters.combination == "weighted", data.classes), r)
                yield Step(tell_start(state), Line.START, grain=ROUND)
            case textbook.ExpertTrained(k, experts, fits):
                state = replace(state, model=replace(state.model, experts=experts))
                yield Step(tell_expert(state, k, fits), Line.EXPERTS, state.complete or experts[k])
            case textbook.Reassigned(r):
                state = replace(state, r=r)
                yield Step(tell_responsibilities(state), Line.RESPONSIBILITIES, state.model)
            case textbook.GateTrained(gate, loss):
                old_gate = state.model.gate
                state = replace(state, model=replace(state.model, gate=gate), round=state.round + 1)
                yield Step(tell_gate(state, old_gate, loss), Line.GATE, state.model, grain=ROUND)
            case textbook.Settled():
                settled = True
    yield Step(tell_end(state, settled), Line.REPEAT, state.model, grain=ROUND)
    return "converged" if settled else "out of rounds"


# What each step says and shows


def is_chosen(gate: Gate, k: int, X: Array) -> Array:
    return GateRegions(gate).predict(X) == k


def diagram(state: State, owners: Array, focus: int | None) -> Combination:
    """Each expert's thumbnail is grey where the gate prefers another, and its points are as large as its r."""
    data, experts, panels = state.data, state.model.experts, []
    for k, member in enumerate(state.members):
        rows, expert = np.flatnonzero(owners == k), experts[k] if k < len(experts) else None
        description = f"{member.algorithm.title}. The gate prefers it for {count(len(rows), 'row')}."
        in_use, note = partial(is_chosen, state.model.gate, k), f"{count(len(rows), 'point')} in its region"
        # Sizes count against their mean, so the floor keeps an expert's own points from swelling.
        sizes = state.r[:, k] + 0.15
        panels.append(Panel(f"expert {k + 1}", expert, description, Rings(rows), in_use, sizes, note=note))
    members = Gallery("Experts", panels, focus, len(panels), labels=data.y, outlined=True)
    result, shares = heterogeneous.scored_result(data, "mixture", state.complete), state.r.mean(axis=0).tolist()
    return Combination("Experts", members, "gate: which expert where", result, shares, classes=data.classes, alone=True)


def picture(
    state: State, caption: str, formula: list[str], *extra: Mark, focus: int | None = None, omits: Sequence[Layer] = ()
) -> Story:
    X, gate = state.data.X, state.model.gate
    owners = GateRegions(gate).predict(X)
    present = np.unique(owners).tolist()
    middles = np.array([X[owners == k].mean(axis=0) for k in present])
    marks = [
        Sketch(GateRegions(gate), label="gate's boundary", role="focus"),
        Labels(middles, [f"expert {k + 1}" for k in present], role="focus"),
        *extra,
    ]
    values = {f"r of expert {k + 1}": r for k, r in enumerate(state.r.T)}
    return Story(caption, formula, marks, [diagram(state, owners, focus)], values=values, omits=omits)


def rows_by_expert(state: State) -> str:
    owners = GateRegions(state.model.gate).predict(state.data.X)
    return listing(map(str, np.bincount(owners, minlength=len(state.members))))


@told_later
def tell_start(state: State) -> Telling:
    caption = (
        f"A gating network g decides which of {count(len(state.members), 'expert')} is responsible where. "
        f"It starts at random, giving them {rows_by_expert(state)} of the rows."
    )
    yield caption
    return picture(state, caption, [r"g(x) = \text{softmax}(V x)", "r = g(x)"])


@told_later
def tell_expert(state: State, k: int, fits: list[float]) -> Telling:
    data, weights, expert = state.data, state.r[:, k], state.model.experts[k]
    how = "weighted" if state.members[k].algorithm.accepts_weights else "resampled"
    right = 1 - weights[mistakes(expert, data)].sum() / (weights.sum() or 1)
    result = (
        f"It gets {percent(right)} of that weight right." if fits[0] >= fits[-1] else "No better: the old one stays."
    )
    caption = f"M-step: expert {k + 1} trains on the rows, {how} by its responsibility for them. {result}"
    yield caption
    new, *old = apart(*fits)
    formula = [rf"\sum_i r_{{i{k + 1}}} \ln P_{k + 1}(y_i) = {tex(new)}"]
    formula += [rf"\text{{before: }} {tex(fit)}" for fit in old]
    sketch = Sketch(expert, label="this expert", dashed=False)
    story = picture(state, caption, formula, sketch, focus=k, omits=("model", "mistakes"))
    return replace(story, sizes=weights, size_name="responsibility")


@told_later
def tell_responsibilities(after: State) -> Telling:
    data, model = after.data, after.model
    g, owners = model.gate.probabilities(data.X), after.r.argmax(axis=1)
    row, reassigned = int(np.abs(after.r - g).sum(axis=1).argmax()), np.flatnonzero(owners != g.argmax(axis=1))
    k = int((after.r - g)[row].argmax())
    was, now = percents_apart(g[row, k], after.r[row, k])
    caption = (
        f"E-step: responsibility shifts to the experts that get a row right. "
        f"{data.name(row).capitalize()} shifts most: expert {k + 1} goes from {was} to {now}."
    )
    yield caption
    own = np.array([textbook.likelihood(expert, data.X, data.y)[row] for expert in model.experts])
    trust, p, total = operands(after.r[row, k], lambda g, p, total: g * p / total, g[row, k], own[k], g[row] @ own)
    formula = [
        rf"g = {tex_vector(g[row].round(3))}",
        rf"P(y) = {tex_vector(own.round(3))}",
        rf"r_{k + 1} = {tex(trust)} \cdot {tex(p)} / {tex(total)} = {tex(after.r[row, k])}",
    ]
    marks = (
        Rings(reassigned, label="changes expert"),
        Rings([row], label="shifts most", role="focus"),
    )
    return picture(after, caption, formula, *marks, omits=("mistakes",))


@told_later
def tell_gate(state: State, old_gate: Gate, loss: float) -> Telling:
    data, model = state.data, state.model
    caption = (
        f"Iteration {state.round}: the gate's boundaries move to follow the responsibilities. "
        f"The experts now get {rows_by_expert(state)} of the rows, and the loss is {num(loss)}."
    )
    yield caption
    before = replace(model, gate=old_gate)
    was, now = apart(before.loss(data.X, data.y), loss)
    formula = [r"L = -\text{mean}\ \ln \sum_k g_k\,P_k(y)", rf"{tex(was)} \to {tex(now)}"]
    story = picture(state, caption, formula, Sketch(GateRegions(old_gate), label="before", role="faint"))
    predicted = model.predict(data.X)
    if changed := np.flatnonzero(predicted != before.predict(data.X)).tolist():
        text = "Once the gate has moved, which class does this point get?"
        return replace(story, question=WhichClass(text, changed[:1], int(predicted[changed[0]])))
    return story


@told_later
def tell_end(state: State, settled: bool) -> Telling:
    data, model = state.data, state.model
    alone = min(len(mistakes(expert, data)) for expert in model.experts)
    caption = (
        f"{'The loss has settled' if settled else 'The iterations are used up'}. Asked everywhere, the best "
        f"single expert would get {count(alone, 'row')} wrong. The mixture gets {len(mistakes(model, data))}."
    )
    yield caption
    formula = r"P(y) = \sum_k g_k(x)\,P_k(y)" if model.weighted else r"P(y) = P_k(y),\ k = \arg\max g(x)"
    return picture(state, caption, [formula])


MIXTURE_OF_EXPERTS = Algorithm(
    id="mixture-of-experts",
    title="Mixture of experts",
    task=Task.CLASSIFY,
    family=FAMILY,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.mixture_of_experts,),
    pseudocode=pseudocode,
    grains=("stage", "round"),
    grain_labels={"stage": "sub-step", "round": "iteration"},
    opening_grain=ROUND,
    setup_stops=1,
    main_picture="Experts",
    canvas_optional=True,
    uses_distances=False,
    works=Example(
        roof,
        "The boundary has two straight parts. "
        "Each linear expert learns one part, and the gate learns where to use each expert.",
        {"estimators": "logistic-regression; logistic-regression", "tol": 0.005},
        test_share=0,
    ),
    fails=Example(
        "spirals",
        "The classes are spirals. The gate and the three experts are all linear, so they cannot follow so many bends.",
    ),
)
