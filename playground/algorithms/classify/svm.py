"""The support vector machine, trained by sequential minimal optimisation (SMO).

The dual problem gives each point a weight 0 ≤ α ≤ C, with Σαy = 0, and maximises Σα − ½‖w‖². One α cannot move
alone without breaking the sum, so SMO moves two at a time. The pair is chosen as by Fan, Chen and Lin (2005).
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.classify.kernels import KERNELS, Kernel, Machine, Machines
from playground.algorithms.classify.one_vs_rest import Duel, duels, verdict
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Contour, Labels, Mark, Rings, Segments
from playground.core.parameters import choice, integer, number
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, num, tex, vector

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

    @property
    def affine(self) -> bool:
        return self.machines[0].kernel.name == "linear"

    def explain(self, x: Array) -> Story:
        scores = self.scores(x[None])[0]
        machine = self.machines[1 if len(scores) == 2 else int(scores.argmax())]
        score = machine.scores(x[None])[0]
        if self.affine:
            w = machine.normal()
            working = f"w·x + b = {vector(w)}·{vector(x)} + {num(score - w @ x)} = {num(score)}."
            return Story(f"{working} {verdict(scores, self.classes)}")
        pulls = np.abs(machine.coefficients * machine.kernel(x[None], machine.X[machine.support])[0])
        strongest = machine.support[np.argsort(-pulls)[:3]]
        working = (
            f"The support vectors add up to {num(score - machine.bias)}; with b = {num(machine.bias)}, "
            f"f = {num(score)}."
        )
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
        i = int(np.where(can_rise, errors, np.inf).argmin())
        gaps = np.maximum(errors - errors[i], 0) * can_fall
        if gaps.max() < TOLERANCE:
            outcome = "converged"
            break
        etas = np.maximum(K_self[i] + K_self - 2 * K(i), least_eta)
        j = int((gaps**2 / etas).argmax())  # the partner that raises the objective most
        room_i, room_j = high[i] - alpha_y[i], alpha_y[j] - low[j]
        shift = min(gaps[j] / etas[j], room_i, room_j)
        pair = Pair(i, j, abs(alpha_y[i]), abs(alpha_y[j]), gaps[j], etas[j], shift)
        yield Step(tell_pair(state, pair), 2, state.model.drawable, state.metrics)

        alpha_y[i] = high[i] if shift == room_i else alpha_y[i] + shift
        alpha_y[j] = low[j] if shift == room_j else alpha_y[j] - shift
        errors = errors + shift * (K(i) - K(j))
        can_rise, can_fall = alpha_y < high, alpha_y > low
        state = solved(state, kernel, alpha_y, errors, bias(errors, can_rise, can_fall))
        yield Step(tell_update(state, pair), 3, state.model, state.metrics, PAIR)
        if np.inf == C and widest_gap(alpha_y, errors + y) < NO_GAP * reach:
            outcome = "not separable"
            break
    yield Step(tell_end(state, outcome), 4, state.model, state.metrics, MACHINE)
    return state.model, outcome


def bias(errors: Array, can_rise: Array, can_fall: Array) -> float:
    """Points with 0 < α < C lie on the margin, which fixes b. Without any, take the middle of what is allowed."""
    free = errors[can_rise & can_fall]
    return float(-free.sum() / len(free) if len(free) else -(errors[can_rise].min() + errors[can_fall].max()) / 2)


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
    slack = 1 - y * machine.scores(data.X)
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
    return Story(
        state.duel.heading + caption, formula, marks, [table], values={"α": alpha, "slack ξ": slack}, chart_first=False
    )


def slack_lines(X: Array, shortfall: Array, machine: Machine) -> list[Mark]:
    """For a straight boundary, a line from each support vector back to its own margin."""
    inside = machine.support[shortfall[machine.support] != 0]
    if machine.kernel.name != "linear" or not 0 < len(inside) <= MOST_SLACK_LINES or not (w := machine.normal()) @ w:
        return []
    return [Segments(inside, X[inside] + np.outer(shortfall[inside], w) / (w @ w), label="slack", role="alert")]


@told_later
def tell_start(state: State) -> Story:
    duel = state.duel
    caption = (
        "Each point has a weight α, its say in the score f. All start at 0, so there is no boundary yet. "
        f"f should reach y = 1 for {duel.positive} and −1 for {duel.negative}."
    )
    return picture(state, caption, [r"f(x) = \sum \alpha_i\, y_i\, K(x_i, x) + b = 0"])


@told_later
def tell_pair(state: State, pair: Pair) -> Story:
    both = [pair.i, pair.j]
    error_i, error_j = state.model.machines[state.duel.column].scores(state.data.X[both]) - state.duel.y[both]
    caption = (
        f"Of the points whose α can raise f, i has the lowest error f − y: {num(error_i)}. "
        f"Weights move in pairs, and j, with error {num(error_j)}, is the partner that helps most."
    )
    formula = [
        rf"E = f(x) - y,\ \ E_i - E_j = {tex(-pair.gap)}",
        rf"\eta = K_{{ii}} + K_{{jj}} - 2K_{{ij}} = {tex(pair.eta)}",
    ]
    return replace(
        picture(state, caption, formula, pair), question=WhereTo("Which point is picked next, as i?", [pair.i])
    )


@told_later
def tell_update(state: State, pair: Pair) -> Story:
    y_i, y_j = state.duel.y[pair.i], state.duel.y[pair.j]
    alpha_i, alpha_j = pair.alpha_i + y_i * pair.shift, pair.alpha_j - y_j * pair.shift
    unclipped = pair.alpha_j - y_j * pair.gap / pair.eta
    clipped = rf" \to {tex(alpha_j)}" if pair.shift < pair.gap / pair.eta else ""
    caption = f"αᵢ goes from {num(pair.alpha_i)} to {num(alpha_i)} and αⱼ from {num(pair.alpha_j)} to {num(alpha_j)}"
    caption += ", as far as their bounds allow." if clipped else ", which makes their errors equal."
    formula = [
        r"\alpha_j \leftarrow \alpha_j + \frac{y_j (E_i - E_j)}{\eta}",
        rf"= {tex(pair.alpha_j)} + \frac{{{tex(-y_j * pair.gap)}}}{{{tex(pair.eta)}}} = {tex(unclipped)}{clipped}",
    ]
    return picture(state, caption, formula, pair)


@told_later
def tell_end(state: State, outcome: str) -> Story:
    metrics = state.metrics
    caption = {
        "converged": (
            "No pair can improve, so the margin is the best. "
            f"It rests on the {count(metrics['support'], 'ringed point')} with α > 0: the support vectors."
        ),
        "out of pairs": "The limit of pairs came before the best margin. Allow more, lower C, or switch on scaling.",
        "not separable": "The classes overlap or all but touch, so the α would grow and grow. Use a soft margin.",
    }[outcome]
    formula = [rf"\text{{dual objective}} = \Sigma \alpha - \|w\|^2 / 2 = {tex(metrics['objective'])}"]
    if "margin" in metrics:
        formula.append(rf"\text{{width}} = 2 / \|w\| = 2 / {tex(2 / metrics['margin'])} = {tex(metrics['margin'])}")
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
