"""The support vector machine, trained by sequential minimal optimisation (SMO).

The dual problem gives each point a weight 0 ≤ α ≤ C, with Σαy = 0, and maximises Σα − ½‖w‖². One α cannot move
alone without breaking the sum, so SMO moves two at a time. The pair is chosen as by Fan, Chen and Lin (2005).
"""

import operator
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.shared.dot_products import LONGEST_WHOLE, from_to
from playground.algorithms.shared.one_vs_rest import Duel, duels, verdict
from playground.algorithms.svm.kernels import KERNELS, MARGIN_SCALE, Kernel, Machine, Machines
from playground.algorithms.svm.lifting import lifted_space
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Contour, Labels, Mark, Rings, Segments
from playground.core.models import winners
from playground.core.parameters import choice, integer, number
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, factor, num, tex, vector

PSEUDOCODE = (
    "start with every α = 0",
    "pick the worst pair i, j",
    "optimise αᵢ and αⱼ together",
    "repeat until no pair can improve",
)
PAIR, MACHINE = 1, 2
TOLERANCE = 5e-4
NO_GAP = 1e-3  # a gap under this share of the points' reach counts as none
MOST_SLACK_LINES = 300


@dataclass(frozen=True)
class Parameters:
    kernel: str = choice("rbf", "Kernel", KERNELS)
    margin: str = choice("soft", "Margin", {"soft": "soft", "hard": "hard"}, help="A hard margin lets no point inside.")
    C: float = number(
        1, "C · cost of a violation", 0.01, 1000, limits=(1e-9, 1e9), log=True, when={"margin": ("soft",)}
    )
    gamma: float | None = number(
        None,
        "γ · kernel sharpness",
        0.01,
        100,
        limits=(1e-20, 1e20),
        log=True,
        off="scale",
        help="The larger, the shorter each point's reach. “scale” is 1 / (features × variance).",
        when={"kernel": ("rbf", "poly")},
    )
    degree: int = integer(3, "Degree", 1, 6, limits=(1, 10), when={"kernel": ("poly",)})
    coef0: float = number(1, "Constant term", 0, 5, limits=(0, 1e6), when={"kernel": ("poly",)})
    max_iter: int = integer(10_000, "Most pairs", 10, 20_000, limits=(1, 100_000), log=True)


@dataclass(frozen=True, eq=False, slots=True)
class Margins(Machines):
    sure_at = 1.5
    largest_scale = MARGIN_SCALE

    @property
    def affine(self) -> bool:
        return self.machines[0].kernel.name == "linear"

    def explain(self, x: Array) -> Story:
        scores = self.scores(x[None])[0]
        column = 1 if len(scores) == 2 else int(winners(scores))
        machine, score = self.machines[column], scores[column]
        if self.affine:
            w, origin = machine.normal(), machine.kernel.origin
            b = ties.zeroed(machine.bias - w @ origin, min(100 * (1 + np.abs(w) @ np.abs(origin)), MARGIN_SCALE))
            if len(w) <= LONGEST_WHOLE:
                w, x, b = operands(score, lambda w, x, b: w @ x + b, w, x, b)
            working = f"w·x + b = {vector(w)}·{vector(x)} {'−' if b < 0 else '+'} {num(abs(b))} = {num(score)}."
            return Story(f"{working} {verdict(scores, self.classes)}")
        pulls = np.abs(machine.coefficients * machine.kernel(x[None], machine.X[machine.support])[0])
        strongest = machine.support[np.argsort(-pulls)[:3]]
        total, b = operands(score, operator.add, score - machine.bias, machine.bias)
        working = f"The support vectors add up to {num(total)}; with b = {num(b)}, f = {num(score)}."
        marks = [Segments(x, strongest, dashed=True, label="strongest pull", role="focus")]
        return Story(f"{working} {verdict(scores, self.classes)}", marks=marks)


@dataclass(frozen=True, eq=False, slots=True)
class State:
    data: Data
    duel: Duel
    model: Margins
    metrics: dict[str, float]


@dataclass(frozen=True, slots=True)
class Pair:
    """One SMO update. `gap` is Eⱼ − Eᵢ, `eta` the objective's curvature, and `shift` the clipped size of the move."""

    i: int
    j: int
    alpha_i: float
    alpha_j: float
    gap: float
    eta: float
    shift: float
    error_i: float  # with the bias


def svm(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X = data.X
    gamma = parameters.gamma or 1 / (X.shape[1] * X.var() or 1)
    kernel = Kernel(parameters.kernel, gamma, parameters.degree, parameters.coef0, X.mean(axis=0))
    model, outcomes = Margins.untrained(kernel, data), []
    for duel in duels(data):
        model, outcome = yield from smo(State(data, duel, model, {"support": 0, "objective": 0}), kernel, parameters)
        outcomes.append(outcome)
    return max(outcomes, key=["converged", "out of pairs", "not separable"].index)


def smo(state: State, kernel: Kernel, parameters: Parameters) -> Generator[Step, None, tuple[Margins, str]]:
    X, y = state.data.X, state.duel.y
    C = parameters.C if parameters.margin == "soft" else np.inf
    K, K_self = kernel.rows(X), kernel.diagonal(X)
    least_eta = 1e-12 * (K_self.max() or 1)
    reach = np.sqrt(max((K_self[0] + K_self - 2 * K(0)).max(), least_eta))

    # Working with αy spares every formula a case for each class: it lies in [0, C] or in [−C, 0].
    alpha_y, low, high = np.zeros(len(X)), np.minimum(0, y * C), np.maximum(0, y * C)
    can_rise, can_fall = alpha_y < high, alpha_y > low
    errors = -y  # E = f(x) − y, without the bias
    yield Step(tell_start(state), 1, state.model.drawable, state.metrics, MACHINE)

    outcome = "out of pairs"
    for _ in range(parameters.max_iter):
        i = int(ties.argmin(np.where(can_rise, errors, np.inf), MARGIN_SCALE))
        gaps = np.maximum(errors - errors[i], 0) * can_fall
        if gaps.max() < TOLERANCE:
            outcome = "converged"
            break
        etas = np.maximum(K_self[i] + K_self - 2 * K(i), least_eta)
        gains = gaps**2 / etas
        j = int(ties.at_most(best := gains.max(), gains, MARGIN_SCALE * best).argmax())  # the partner that helps most
        room_i, room_j = high[i] - alpha_y[i], alpha_y[j] - low[j]
        shift = min(gaps[j] / etas[j], room_i, room_j)
        eta = etas[j] if etas[j] > least_eta else 0
        error_i = errors[i] + state.model.machines[state.duel.column].bias
        pair = Pair(i, j, abs(alpha_y[i]), abs(alpha_y[j]), gaps[j], eta, shift, error_i)
        yield Step(tell_pair(state, pair), 2, state.model.drawable, state.metrics)

        alpha_y[i] = high[i] if fills(shift, room_i) else alpha_y[i] + shift
        alpha_y[j] = low[j] if fills(shift, room_j) else alpha_y[j] - shift
        errors = errors + shift * (K(i) - K(j))
        for k in (i, j):
            can_rise[k], can_fall[k] = alpha_y[k] < high[k], alpha_y[k] > low[k]
        state = solved(state, kernel, alpha_y, errors, bias(errors, can_rise, can_fall))
        yield Step(tell_update(state, pair, abs(alpha_y[i]), abs(alpha_y[j])), 3, state.model, state.metrics, PAIR)
        if np.inf == C and widest_gap(alpha_y, errors + y) < NO_GAP * reach:
            outcome = "not separable"
            break
    yield Step(tell_end(state, outcome), 4, state.model, state.metrics, MACHINE)
    return state.model, outcome


def fills(shift: float, room: float) -> bool:
    """Else an α that lands on its bound by hand could stop a hair short, and count as a support vector."""
    return bool(ties.at_most(room, shift, MARGIN_SCALE * shift))


def bias(errors: Array, can_rise: Array, can_fall: Array) -> float:
    """Points with 0 < α < C lie on the margin, which fixes b. Without any, take the middle of what is allowed."""
    free = errors[can_rise & can_fall]
    b = float(-free.sum() / len(free) if len(free) else -(errors[can_rise].min() + errors[can_fall].max()) / 2)
    return float(ties.zeroed(b, MARGIN_SCALE / 100))


def solved(state: State, kernel: Kernel, alpha_y: Array, errors: Array, b: float) -> State:
    support = (alpha_y != 0).nonzero()[0]
    w_squared = float(alpha_y @ (errors + state.duel.y))
    metrics = {"support": len(support), "objective": float(alpha_y @ state.duel.y) - w_squared / 2}
    if w_squared > 0:
        metrics["margin"] = 2 / w_squared**0.5
    machine = Machine(kernel, state.data.X, support.astype(np.int16), alpha_y[support], b)
    return State(state.data, state.duel, state.model.with_machine(state.duel.column, machine), metrics)


def widest_gap(alpha_y: Array, unbiased_scores: Array) -> float:
    """2‖w‖ / Σα is the distance between two points of the classes' convex hulls, so no gap can be wider."""
    return float(2 * np.sqrt(np.maximum(alpha_y @ unbiased_scores, 0)) / np.abs(alpha_y).sum())


# What each step says and shows


def picture(state: State, caption: str, formula: list[str], pair: Pair | None = None) -> Story:
    data, y, machine = state.data, state.duel.y, state.model.machines[state.duel.column]
    alpha = np.zeros(len(y))
    alpha[machine.support] = np.abs(machine.coefficients)
    scores = state.model.scores_of(state.duel.column, data.X)
    slack = 1 - y * scores
    slack[slack < 2 * TOLERANCE] = 0
    marks: list[Mark] = []
    if len(machine.support):
        marks.append(Contour(state.model, state.duel.column, (-1, 1), label="margin ±1"))
        marks += slack_lines(data.X, y * slack, machine)
        marks.append(Rings(machine.support, label="support vector"))
    if pair:
        marks += [Rings([pair.i, pair.j], role="focus"), Labels([pair.i, pair.j], "ij", role="focus")]
    heaviest = machine.support[np.lexsort((-slack[machine.support], -alpha[machine.support]))[:200]].tolist()
    table = Table(
        "Support", ("vector", "α", "slack ξ"), [(data.name(i), num(alpha[i]), num(slack[i])) for i in heaviest]
    )
    lifted = lifted_space(data, state.duel, machine, scores, [pair.i, pair.j] if pair else [], (-1, 1))
    return Story(caption, formula, marks, [table, lifted], values={"α": alpha, "slack ξ": slack}, chart_first=False)


def slack_lines(X: Array, shortfall: Array, machine: Machine) -> list[Mark]:
    """For a straight boundary, a line from each support vector back to its own margin."""
    inside = machine.support[shortfall[machine.support] != 0]
    if machine.kernel.name != "linear" or not 0 < len(inside) <= MOST_SLACK_LINES or not (w := machine.normal()) @ w:
        return []
    return [Segments(inside, X[inside] + np.outer(shortfall[inside], w) / (w @ w), label="slack", role="alert")]


@told_later
def tell_start(state: State) -> Telling:
    duel = state.duel
    caption = duel.heading + (
        "Each point has a weight α, its say in the score f. All start at 0, so there is no boundary yet. "
        f"f should reach y = 1 for {duel.positive} and −1 for {duel.negative}."
    )
    yield caption
    return picture(state, caption, [r"f(x) = \sum \alpha_i\, y_i\, K(x_i, x) + b = 0"])


@told_later
def tell_pair(state: State, pair: Pair) -> Telling:
    error_i, error_j = (ties.zeroed(pair.error_i + gap, MARGIN_SCALE) for gap in (0, pair.gap))
    caption = state.duel.heading + (
        f"Of the points whose α can raise f, i has the lowest error f − y: {num(error_i)}. "
        f"Weights move in pairs, and j, with error {num(error_j)}, is the partner that helps most."
    )
    yield caption
    error_i, error_j = operands(-pair.gap, operator.sub, error_i, error_j)
    formula = [
        r"E = f(x) - y",
        rf"E_i - E_j = {tex(error_i)} - {factor(error_j)} = {tex(-pair.gap)}",
        rf"\eta = K_{{ii}} + K_{{jj}} - 2K_{{ij}} = {tex(pair.eta)}",
    ]
    return replace(
        picture(state, caption, formula, pair), question=WhereTo("Which point is picked next, as i?", [pair.i])
    )


@told_later
def tell_update(state: State, pair: Pair, alpha_i: float, alpha_j: float) -> Telling:
    if not pair.eta:
        caption = f"{state.duel.heading}The kernel cannot tell i from j, so only a bound could stop their α."
        yield caption
        return picture(state, caption, [rf"\eta = 0,\ \ \alpha_j \leftarrow {tex(alpha_j)}"], pair)
    clipped = not fills(pair.shift, pair.gap / pair.eta)
    caption = f"{state.duel.heading}αᵢ goes {from_to(pair.alpha_i, alpha_i)} and αⱼ {from_to(pair.alpha_j, alpha_j)}"
    caption += ", as far as their bounds allow." if clipped else ", which makes their errors equal."
    yield caption
    pull = -state.duel.y[pair.j] * pair.gap
    unclipped = pair.alpha_j + pull / pair.eta if clipped else alpha_j
    old, pull, eta = operands(unclipped, lambda old, pull, eta: old + pull / eta, pair.alpha_j, pull, pair.eta)
    bounded = rf" \to {tex(alpha_j)}" if clipped else ""
    formula = [
        r"\alpha_j \leftarrow \alpha_j + \frac{y_j (E_i - E_j)}{\eta}",
        rf"= {tex(old)} + \frac{{{tex(pull)}}}{{{tex(eta)}}} = {tex(unclipped)}{bounded}",
    ]
    return picture(state, caption, formula, pair)


@told_later
def tell_end(state: State, outcome: str) -> Telling:
    metrics = state.metrics
    caption = (
        state.duel.heading
        + {
            "converged": (
                "No pair can improve, so the margin is the best. "
                f"It rests on the {count(metrics['support'], 'ringed point')} with α > 0: the support vectors."
            ),
            "out of pairs": (
                "The limit of pairs came before the best margin. Allow more, lower C, or switch on scaling."
            ),
            "not separable": "The classes overlap or all but touch, so the α would grow and grow. Use a soft margin.",
        }[outcome]
    )
    yield caption
    formula = [rf"\text{{dual objective}} = \Sigma \alpha - \|w\|^2 / 2 = {tex(metrics['objective'])}"]
    if "margin" in metrics:
        [length] = operands(metrics["margin"], lambda length: 2 / length, 2 / metrics["margin"])
        formula.append(rf"\text{{width}} = 2 / \|w\| = 2 / {tex(length)} = {tex(metrics['margin'])}")
    return picture(state, caption, formula)


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    settings = {"kernel": parameters.kernel, "C": parameters.C if parameters.margin == "soft" else 1e9}
    if parameters.kernel != "linear":
        settings["gamma"] = parameters.gamma or "scale"
    if parameters.kernel == "poly":
        settings |= {"degree": parameters.degree, "coef0": parameters.coef0}
    if parameters.margin == "hard":
        settings["max_iter"] = 1_000_000  # on overlapping classes it would never end
    machine = Twin("sklearn.svm.SVC", settings)
    return machine if len(data.classes) == 2 else Twin("sklearn.multiclass.OneVsRestClassifier", {"estimator": machine})


SVM = Algorithm(
    id="svm",
    title="Support vector machine",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=svm,
    pseudocode=PSEUDOCODE,
    grains=("half-step", "pair", "machine"),
    metrics={"support": "support", "margin": "margin", "objective": "objective"},
    row_limit=5_000,
    twin=twin,
    works=Example("moons", "Classes with a gap between them, straight or, with a kernel, curved.", {"C": 10}),
    fails=Example(
        "imbalanced",
        "A sharp kernel with a high C draws an island round each stray point: right in training, wrong on new points.",
        {"C": 1000, "gamma": 30},
    ),
)
