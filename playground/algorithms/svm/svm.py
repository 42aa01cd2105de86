"""The support vector machine's narrator: SMO, one pair at a time."""

import operator
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.shared.dot_products import LONGEST_WHOLE, score_strips
from playground.algorithms.shared.one_vs_rest import BinaryProblem, one_vs_rest, verdict
from playground.algorithms.svm import examples, machines, working
from playground.algorithms.svm.lifting import lifted_space
from playground.algorithms.svm.machines import KERNELS, Kernel, LazyGram, Machine, Machines, State
from playground.algorithms.svm.street import Separators, separating_lines, street
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars, Chart, Table
from playground.core.charts.distributions import Divider
from playground.core.marks import Contour, Labels, Mark, Rings, Segments
from playground.core.models import winners
from playground.core.parameters import choice, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhereTo
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.svm.smo import LEAST_GAP, MARGIN_SCALE, Optimised, Picked, smo
from playground.wording import count, factor, num, tex, vector

PAIR, MACHINE = 1, 2
NO_GAP = 1e-3  # a gap under this share of the points' reach counts as none
MOST_SLACK_LINES = 300
MOST_LISTED = 200


class Line(Pseudocode):
    START = "start with every α = 0"
    PICK = "pick the most violating pair i, j"
    OPTIMISE = "optimise αᵢ and αⱼ together"
    REPEAT = "repeat until no pair can improve"


@dataclass(frozen=True)
class Parameters:
    kernel: str = choice("rbf", "Kernel", KERNELS)
    margin: str = choice(
        "soft",
        "Margin",
        {"soft": "soft", "hard": "hard"},
        help="A hard margin allows no point inside the margin. A soft margin allows some, at a cost.",
    )
    C: float = number(1, "C · slack penalty", 0.01, 1000, limits=(1e-9, 1e9), log=True, when={"margin": ("soft",)})
    gamma: float | None = machines.gamma_parameter(
        off="scale",
        help="A larger γ makes each point's influence more local. “scale” is 1 / (features × variance).",
        when={"kernel": ("rbf", "poly")},
    )
    degree: int = machines.degree_parameter(3)
    coef0: float = machines.coef0_parameter()
    max_iter: int = integer(10_000, "Maximum iterations", 10, 20_000, limits=(1, 100_000), log=True)


@dataclass(frozen=True, eq=False, slots=True)
class Margins(Machines):
    largest_scale = MARGIN_SCALE

    @property
    def sure_at(self) -> float | None:
        """A straight margin is shaded, which needs flat colours under it."""
        return None if self.affine else 1.5

    @property
    def affine(self) -> bool:
        return self.machines[0].kernel.name == "linear"

    def explain(self, x: Array) -> Story:
        scores = self.scores(x[None])[0]
        column = 1 if len(scores) == 2 else int(winners(scores))
        machine, score = self.machines[column], scores[column]
        if self.affine:
            w, b = machine.normal(), machine.intercept()
            if len(w) <= LONGEST_WHOLE:
                w, x, b = operands(score, lambda w, x, b: w @ x + b, w, x, b)
            words = f"w·x + b = {vector(w)}·{vector(x)} {'−' if b < 0 else '+'} {num(abs(b))} = {num(score)}."
            return Story(f"{words} {verdict(scores, self.classes)}")
        strongest = machine.votes(x)[0][:3]
        total, b = operands(score, operator.add, score - machine.bias, machine.bias)
        words = f"The support vectors add up to {num(total)}; with b = {num(b)}, f = {num(score)}."
        marks = [Segments(x, strongest, dashed=True, label="largest terms", role="focus")]
        return Story(f"{words} {verdict(scores, self.classes)}", marks=marks)


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, hard = data.X, parameters.margin == "hard"
    C = np.inf if hard else parameters.C
    gamma = parameters.gamma or 1 / (X.shape[1] * X.var() or 1)
    kernel = Kernel(parameters.kernel, gamma, parameters.degree, parameters.coef0, X.mean(axis=0))
    K = LazyGram(kernel, X)
    reach = np.sqrt(max((K.diagonal()[0] + K.diagonal() - 2 * K[0]).max(), 1e-12 * (K.diagonal().max() or 1)))

    def train(problem: BinaryProblem, model: Machines) -> Generator[Step, None, tuple[Machines, str]]:
        state, drawn = State(data, problem, model), model.drawable
        metrics: dict[str, float] = {"support": 0, "objective": 0}
        yield Step(tell_start(state, C), Line.START, drawn, metrics, MACHINE)
        outcome, pairs, errors = "converged", 0, -problem.y
        for event in smo(K, problem.y, C):
            if isinstance(event, Picked):
                pair = event
                yield Step(tell_pair(state, C, pair, errors[pair.i]), Line.PICK, drawn, metrics)
                continue
            before, state = state, state.with_weights(event.alpha_y, event.b)
            drawn, metrics = state.model, metrics_of(event, problem.y)
            yield Step(tell_update(before, state, C, pair, event.shift), Line.OPTIMISE, drawn, metrics, PAIR)
            pairs, errors = pairs + 1, event.errors
            touching = hard and widest_gap(event.alpha_y, errors + problem.y) < NO_GAP * reach
            if touching or pairs == parameters.max_iter:
                outcome = "not separable" if touching else "out of pairs"
                break
        yield Step(tell_end(state, C, metrics, outcome), Line.REPEAT, state.model, metrics, MACHINE)
        return state.model, outcome

    untrained: Machines = Margins.untrained(kernel, data)
    return one_vs_rest(data, untrained, train)


def metrics_of(event: Optimised, y: Array) -> dict[str, float]:
    w_squared = float(event.alpha_y @ (event.errors + y))
    metrics = {"support": int(np.count_nonzero(event.alpha_y)), "objective": float(event.alpha_y @ y) - w_squared / 2}
    return metrics | {"margin": 2 / w_squared**0.5} if w_squared > 0 else metrics


def widest_gap(alpha_y: Array, unbiased_scores: Array) -> float:
    """2‖w‖ / Σα is the distance between two points of the classes' convex hulls, so no gap can be wider."""
    return float(2 * np.sqrt(np.maximum(alpha_y @ unbiased_scores, 0)) / np.abs(alpha_y).sum())


def scores_and_slack(state: State) -> tuple[Array, Array]:
    scores = state.scores
    slack = 1 - state.problem.y * scores
    return scores, np.where(slack < 2 * LEAST_GAP, 0, slack)


def is_straight(state: State) -> bool:
    """Whether the boundary is a line in the plane."""
    return state.machine.kernel.name == "linear" and state.data.X.shape[1] == 2


def rivals(state: State, C: float) -> Separators | None:
    """Other lines to compare with, if the optimum is sure to be a street that is free of points.

    No α of a hard margin is above ‖w‖²/2 = 2/width², so a C that large never binds.
    """
    lines = separating_lines(state.data.X, state.problem.y) if is_straight(state) else None
    return lines if lines and C * lines.widest**2 >= 2 else None


def clear_width(state: State) -> float:
    """Twice the distance from the boundary to the nearest point, or 0 if it does not separate the classes."""
    nearest = (state.problem.y * state.scores).min()
    if abs(nearest - 1) < 2 * LEAST_GAP:  # within the solver's tolerance
        nearest = 1
    return float(2 * nearest / np.linalg.norm(state.machine.normal())) if nearest > 0 else 0.0


def picture(
    state: State, C: float, caption: str, formula: list[str], *extra: Mark, pair: Picked | None = None
) -> Story:
    """On the way to a hard margin, 2/‖w‖ shrinks while the street that is free of points widens, so that is drawn."""
    data, machine, others = state.data, state.machine, rivals(state, C)
    scores, slack = scores_and_slack(state)
    marks, focus = list(extra), [pair.i, pair.j] if pair else []
    widening = others is not None and (bool(slack.any()) or pair is not None)
    if widening and (width := clear_width(state)):
        nearest = width * np.linalg.norm(machine.normal()) / 2
        marks += street(data.X, scores / nearest, machine.normal() / nearest, "margin")
    elif not widening and len(machine.support):
        if is_straight(state) and machine.normal().any():
            marks += street(data.X, scores, machine.normal())
        else:
            marks.append(Contour(state.model, state.problem.column, (-1, 1), label="margin"))
        marks += slack_lines(data.X, state.problem.y * slack, machine)
        marks.append(Rings(machine.support, label="support vector"))
    if pair:
        marks += [Rings(focus, label="pair i, j", role="focus"), Labels(focus, "ij", role="focus")]
    charts: list[Chart] = [lifted_space(state, scores, focus, (-1, 1)), support_table(state, slack)]
    if is_straight(state):  # nothing is lifted, so that picture comes last
        margin = score_strips(data, "Margin", scores, "score w·x + b", [Divider(0, "boundary", -1, 1)], focus)
        charts = [margin, *charts[::-1]]
    if others:
        fitted = {"SVM": clear_width(state)} if len(machine.support) else {}
        widths, lit = others.margins | fitted, [len(others.margins)] if fitted else []
        bars = Bars("Widths", list(widths), list(widths.values()), "margin width", lit, full=others.widest)
        charts = [bars, *charts]
    charts[1:] = [replace(chart, on_request=True) for chart in charts[1:]]
    values = {"α": machine.alpha, "slack ξ": slack}
    return Story(caption, formula, marks, charts, values=values, omits=["figures"] if widening else [])


def support_table(state: State, slack: Array) -> Table:
    """By α, then by slack, then in the table's order. Until there is a support vector, the first few points."""
    alpha, support = state.machine.alpha, state.machine.support
    if not len(support):
        support = np.arange(len(alpha))[:6]
    support = support[ties.argsort(-slack[support], MARGIN_SCALE)]
    support = support[ties.argsort(-alpha[support], MARGIN_SCALE * alpha.max())]
    rows = [(state.data.name(i), num(alpha[i]), num(slack[i])) for i in support[:MOST_LISTED].tolist()]
    return Table("Support", ("point", "α", "slack ξ"), rows)


def slack_lines(X: Array, shortfall: Array, machine: Machine) -> list[Mark]:
    """For a straight boundary, a line from each point with slack back to its own margin."""
    inside = np.flatnonzero(shortfall)
    if machine.kernel.name != "linear" or not 0 < len(inside) <= MOST_SLACK_LINES or not (w := machine.normal()) @ w:
        return []
    return [Segments(inside, X[inside] + np.outer(shortfall[inside], w) / (w @ w), label="slack", role="alert")]


@told_later
def tell_start(state: State, C: float) -> Telling:
    problem = state.problem
    lines = separating_lines(state.data.X, problem.y) if is_straight(state) else None
    opening = "Many lines separate these classes. Which is best?" if lines else "Where should the boundary go?"
    caption = f"{problem.heading}{opening} The SVM seeks the maximum margin: the widest street between the classes."
    yield caption
    formula = [r"\min\ \|w\|^2 / 2,\ \ y\,f(x) \ge 1", r"f(x) = \sum \alpha_i\, y_i\, K(x_i, x) + b = 0"]
    story = picture(state, C, caption, formula, *(lines.marks if lines else ()))
    return replace(story, working=partial(working.gram_tables, state))


@told_later
def tell_pair(state: State, C: float, pair: Picked, unbiased_error: float) -> Telling:
    error_i, error_j = (ties.zeroed(unbiased_error + state.machine.bias + gap, MARGIN_SCALE) for gap in (0, pair.gap))
    caption = state.problem.heading + (
        "Weights α change two at a time. Point i breaks the optimality conditions most, "
        "and j is the partner that improves the objective most."
    )
    yield caption
    error_i, error_j = operands(-pair.gap, operator.sub, error_i, error_j)
    formula = [
        r"E = f(x) - y",
        rf"E_i - E_j = {tex(error_i)} - {factor(error_j)} = {tex(-pair.gap)}",
        rf"\eta = K_{{ii}} + K_{{jj}} - 2K_{{ij}} = {tex(pair.eta)}",
    ]
    question = WhereTo("Which point is picked next, as i?", [pair.i])
    story = picture(state, C, caption, formula, pair=pair)
    return replace(story, question=question, working=partial(working.error_tables, state, pair[:2]))


@told_later
def tell_update(before: State, state: State, C: float, pair: Picked, shift: float) -> Telling:
    old_j, alpha_j = (each.machine.alpha[pair.j] for each in (before, state))
    tables = partial(working.machine_tables, state, pair[:2])
    if not pair.eta:
        caption = f"{state.problem.heading}The kernel cannot tell i from j, so only a bound could stop their α."
        yield caption
        story = picture(state, C, caption, [rf"\eta = 0,\ \ \alpha_j \leftarrow {tex(alpha_j)}"], pair=pair)
        return replace(story, working=tables)
    clipped = not ties.at_most(pair.gap / pair.eta, shift, MARGIN_SCALE * shift)
    violators = int(np.count_nonzero(scores_and_slack(state)[1]))
    standing = f"{count(violators, 'point is', 'points are')} inside the margin or on the wrong side"
    caption = (
        f"{state.problem.heading}Points i and j get new weights α{', up to a bound' * clipped}. "
        f"Now {standing if violators else 'no point is inside the margin'}."
    )
    if widening := rivals(state, C) is not None:
        caption = state.problem.heading + widening_words(clear_width(before), clear_width(state))
    yield caption
    pull = -state.problem.y[pair.j] * pair.gap
    unclipped = old_j + pull / pair.eta if clipped else alpha_j
    old, pull, eta = operands(unclipped, lambda old, pull, eta: old + pull / eta, old_j, pull, pair.eta)
    bounded = rf" \to {tex(alpha_j)}" if clipped else ""
    formula = [
        r"\alpha_j \leftarrow \alpha_j + \frac{y_j (E_i - E_j)}{\eta}",
        rf"= {tex(old)} + \frac{{{tex(pull)}}}{{{tex(eta)}}} = {tex(unclipped)}{bounded}",
    ]
    return replace(picture(state, C, caption, formula, pair=None if widening else pair), working=tables)


def widening_words(old: float, new: float) -> str:
    change = f"{'widens' if new > old else 'narrows'} from {num(old)} to {num(new)}"
    if not old or num(old) == num(new):
        change = f"{'stays' if old else 'is'} {num(new)} wide"
    result = f"Its margin, the street free of points, {change}." if new else "It does not separate the classes yet."
    return f"Two points get new weights α, which set the line. {result}"


@told_later
def tell_end(state: State, C: float, metrics: dict[str, float], outcome: str) -> Telling:
    best = "The maximum margin: no wider street is free of points."
    if scores_and_slack(state)[1].any():
        best = "The best soft margin: as wide as it can be for the slack that it costs."
    support = f"{int(metrics['support']):,} of the {count(len(state.data.X), 'point')}"
    ending = {
        "converged": f"{best} It rests on {support}: the support vectors, with α > 0.",
        "out of pairs": "The iterations ran out before the optimum. Allow more, lower C, or switch on scaling.",
        "not separable": "The classes overlap or all but touch, so the α would grow and grow. Use a soft margin.",
    }[outcome]
    yield (caption := state.problem.heading + ending)
    formula = [rf"\text{{dual objective}} = \Sigma \alpha - \|w\|^2 / 2 = {tex(metrics['objective'])}"]
    if "margin" in metrics:
        [length] = operands(metrics["margin"], lambda length: 2 / length, 2 / metrics["margin"])
        formula.append(rf"\text{{width}} = 2 / \|w\| = 2 / {tex(length)} = {tex(metrics['margin'])}")
    return replace(picture(state, C, caption, formula), working=partial(working.solution_tables, state, C))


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
    steps=narrate,
    code=(smo,),
    pseudocode=Line.texts(),
    grains=("half-step", "pair", "machine"),
    metrics={"support": "support vectors", "margin": "margin", "objective": "dual objective"},
    plotted_only=("objective",),
    grain_labels={"half-step": "step"},
    opening_grain=PAIR,
    row_limit=5_000,
    twin=twin,
    works=Example(
        examples.two_clumps,
        "A clear gap separates the two classes. The SVM finds the boundary with the widest margin between them.",
        {"kernel": "linear", "C": 10},
    ),
    fails=Example(
        "imbalanced",
        "γ and C are too high, so the SVM overfits. "
        "It draws small regions around single training points and does worse on new points.",
        {"C": 1000, "gamma": 30},
    ),
)
