"""The kernel perceptron's narrator: each point with α > 0 votes for its own class."""

import operator
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.shared.one_vs_rest import BinaryProblem, one_vs_rest, verdict
from playground.algorithms.shared.refining import refined_scores
from playground.algorithms.svm import examples, machines, working
from playground.algorithms.svm.lifting import lifted_space
from playground.algorithms.svm.machines import FAINT, KERNELS, Kernel, LazyGram, Machine, Machines, State, rescaled_sums
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars
from playground.core.marks import Contour, Labels, Mark, Rings, Segments
from playground.core.models import Grid, winners
from playground.core.parameters import choice, flag, integer
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.estimates import estimate
from playground.printing.rounding import operands, rounded
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.linear.perceptron import EpochEnded, Scored
from playground.textbook.svm.kernel_perceptron import Pocketed, Reweighted, kernel_perceptron
from playground.wording import count, factor, num, tex, tex_sum

UPDATE, EPOCH = 1, 2
SHARPNESS = 4  # with the automatic γ, an RBF falls to 1/e at half the points' spread


class Line(Pseudocode):
    START = "start with every α = 0"
    SCORE = "for each point, f = Σ αᵢ yᵢ K(xᵢ, x)"
    UPDATE = "if y f ≤ 0: its α ← α + 1"
    REPEAT = "repeat until an epoch has no mistake"


@dataclass(frozen=True)
class Parameters:
    kernel: str = choice(
        "rbf",
        "Kernel",
        {"paraboloid": "paraboloid", "poly": KERNELS["poly"], "rbf": KERNELS["rbf"]},
        help="The paraboloid kernel adds one feature, ‖x‖², so its boundaries are circles.",
    )
    gamma: float | None = machines.gamma_parameter(
        off="fitted", help="“fitted” is 4 / (sum of the variances) for RBF, and 1 / (mean ‖x‖²) for the others."
    )
    degree: int = machines.degree_parameter(2)
    coef0: float = machines.coef0_parameter()
    max_iter: int = integer(10, "Maximum epochs", 1, 200, limits=(1, 1000), log=True)
    shuffle: bool = flag(True, "Shuffle each epoch")
    pocket: bool = flag(
        True,
        "Pocket algorithm",
        help="If it has not converged by the last epoch, keep the α that made the fewest errors.",
    )


@dataclass(frozen=True, eq=False, slots=True)
class KernelSums(Machines):
    """Far from every weighted point an RBF's votes all round to 0, but they still have a winner."""

    def scores(self, X: Array) -> Array:
        scores = Machines.scores(self, X)
        if len(faint := np.flatnonzero(self._faint(scores))):
            scores[faint] = FAINT**2 * rescaled_sums(self.machines, X[faint])
        return scores

    def grid_scores(self, grid: Grid) -> Array:
        scores = Machines.grid_scores(self, grid)
        return refined_scores(grid, partial(rescaled_sums, self.machines)) if self._faint(scores).any() else scores

    def _faint(self, scores: Array) -> Array:
        fades = self.machines[0].kernel.name == "rbf" and self.drawable is not None
        return fades & (np.einsum("...c->...", np.abs(scores)) < FAINT)

    def explain(self, x: Array) -> Story:
        scores = self.scores(x[None])[0]
        if scores.any() and self._faint(Machines.scores(self, x[None]))[0]:
            winner = self.classes[winners(scores)]
            return Story(f"Every vote has all but faded out here. What is left of them makes the class {winner}.")
        column = 1 if len(scores) == 2 else int(winners(scores))
        machine = self.machines[column]
        terms = machine.votes(x)[1]
        plus, minus = operands(scores[column], operator.sub, terms[terms > 0].sum(), -terms[terms < 0].sum())
        words = (
            f"The votes for and against {self.classes[column]} give {num(plus)} − {num(minus)} = {num(scores[column])}."
        )
        return Story(f"{words} {verdict(scores, self.classes)}", marks=vote_lines(machine, x))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X = data.X
    spread = X.var(axis=0).sum() / SHARPNESS if parameters.kernel == "rbf" else (X**2).sum(axis=1).mean()
    gamma = parameters.gamma or 1 / (spread or 1)
    kernel = Kernel(parameters.kernel, gamma, parameters.degree, parameters.coef0, X.mean(axis=0))
    K = LazyGram(kernel, X)
    lengths, magnification = np.sqrt(K.diagonal()), kernel.magnification(X)
    order = (lambda n: rng.permutation(n).tolist()) if parameters.shuffle else range

    def row_scale(i: int) -> Array:
        return K[i] * magnification if kernel.name == "rbf" else lengths[i] * lengths

    def train(problem: BinaryProblem, model: Machines) -> Generator[Step, None, tuple[Machines, str]]:
        state, drawn = State(data, problem, model), model.drawable
        epoch, errors = 1, len(X)
        metrics = {"mistakes": 0, "support": 0}
        yield Step(tell_start(state), Line.START, drawn, metrics, EPOCH)
        for event in kernel_perceptron(K, problem.y, parameters.max_iter, order, row_scale):
            match event:
                case Scored():
                    scored = event
                    yield Step(tell_score(state, event), Line.SCORE, drawn, metrics)
                case Reweighted():
                    before, state = state, state.with_weights(event.alpha * problem.y)
                    drawn, errors = state.model, event.errors
                    metrics = {"mistakes": metrics["mistakes"] + 1, "support": len(state.machine.support)}
                    told = tell_update(before, state, scored, event.f[scored.i])
                    yield Step(told, Line.UPDATE, drawn, metrics, UPDATE)
                case EpochEnded():
                    told = tell_epoch(state, epoch, event.mistakes, epoch == parameters.max_iter, errors)
                    yield Step(told, Line.REPEAT, state.model, metrics, EPOCH)
                    if epoch < parameters.max_iter:
                        epoch, metrics = epoch + 1, metrics | {"mistakes": 0}
                case Pocketed() if parameters.pocket:
                    before, state = state, state.with_weights(event.best.alpha * problem.y)
                    told, errors = tell_pocket(before, state, errors, event.best.errors), event.best.errors
                    metrics = metrics | {"support": len(state.machine.support)}
                    yield Step(told, Line.REPEAT, state.model, metrics, EPOCH)
        return state.model, "out of epochs" if errors else "converged"

    untrained: Machines = KernelSums.untrained(kernel, data)
    return one_vs_rest(data, untrained, train)


def picture(state: State, caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()) -> Story:
    data, problem, machine, alpha = state.data, state.problem, state.machine, state.machine.alpha
    scores, marks = state.scores, list(extra)
    if len(machine.support) and not problem.alone:
        marks.append(Contour(state.model, problem.column, (0,), label="f = 0", role="focus"))
    heaviest = sorted(machine.support.tolist(), key=lambda i: -alpha[i])[:100] or list(range(len(alpha)))[:6]
    lit = [place for place, i in enumerate(heaviest) if i in focus]
    names = [data.name(i) for i in heaviest]
    weights = Bars(
        "Weights", names, alpha[heaviest], "α: mistakes so far", lit, data_rows=np.array(heaviest), on_request=True
    )
    charts = [lifted_space(state, scores, focus), weights]
    values = {"α": alpha, "f(x)": scores}
    story = Story(caption, formula, marks, charts, values=values, sizes=1 + 2 * alpha, size_name="weight α")
    return replace(story, working=partial(working.alpha_tables, state, focus))


def vote_lines(machine: Machine, x: Array) -> list[Mark]:
    rows, terms = (strongest[:3] for strongest in machine.votes(x))
    heard = np.abs(terms) > 0.01 * np.abs(terms).max(initial=0)
    rows, terms = rows[heard], terms[heard]
    # The text on a short line would cover the point itself, so those lines come last and go without.
    lengths = np.linalg.norm(machine.X[rows] - x, axis=1)
    order = ties.argsort(-lengths, ties.magnitude(machine.X, x))
    roomy = (lengths > 0.15 * np.ptp(machine.X, axis=0).max()).sum()
    rows, texts = rows[order], [f"{'+' * (term > 0)}{num(term)}" for term in terms[order][:roomy].tolist()]
    return [Segments(x, rows.astype(int), dashed=True, texts=texts, label="top votes")] if len(rows) else []


@told_later
def tell_start(state: State) -> Telling:
    problem, kernel = state.problem, state.machine.kernel
    caption = (
        f"{problem.heading}The kernel lifts the points into a feature space, where a flat plane may separate "
        f"{problem.positive} from {problem.negative}. Each point's weight α starts at 0."
    )
    yield caption
    gamma = tex(rounded(kernel.gamma, extra=3))  # every vote is worked out from it
    rule = rf"\exp(-{gamma}\,\|a - b\|^2)"
    if kernel.name == "paraboloid":
        dot, heights = ("", "") if kernel.gamma == 1 else (rf"{gamma}\ ", rf"{gamma}^2\ ")
        rule = rf"1 + {dot}a \cdot b + {heights}\|a\|^2 \|b\|^2"
    if kernel.name == "poly":
        scale = "" if kernel.gamma == 1 else rf"{gamma}\ "
        rule = rf"({scale}a \cdot b + {tex(kernel.coef0)})^{{{kernel.degree}}}"
    story = picture(state, caption, [rf"K(a, b) = {rule}", r"f(x) = \Sigma\,\alpha_i\, y_i\, K(x_i, x) = 0"])
    return replace(story, working=partial(working.gram_tables, state))


@told_later
def tell_score(state: State, scored: Scored) -> Telling:
    i, score, wrong = scored
    data, y, score = state.data, state.problem.y[i], estimate(score)
    weighted = len(state.machine.support)
    voters = f"The votes of {count(weighted, 'weighted point')} give"
    result = ("the wrong sign: a mistake" if score else "neither side: a mistake") if wrong else "the correct sign"
    caption = f"{voters} {data.name(i)} ({state.problem.side(y)}) the score {num(score)}, {result}."
    if not weighted:
        caption = f"No point has any weight yet, so {data.name(i)} ({state.problem.side(y)}) scores 0, {result}."
    caption = state.problem.heading + caption
    yield caption
    terms = state.machine.votes(data.X[i])[1]
    terms = ties.zeroed(terms, ties.magnitude(terms) * (state.machine.kernel.name != "rbf"))
    rest = ties.zeroed(terms[2:].sum(), np.abs(terms[2:]).sum())
    [shown] = operands(score, np.sum, terms if weighted <= 3 else [*terms[:2], rest])
    formula = [
        r"f = \Sigma\,\alpha_i\, y_i\, K(x_i, x)",
        rf"= {tex_sum(shown) or 0}" + r"_{\text{ rest}}" * (weighted > 3),
        rf"y\,f = {factor(y)} \cdot {factor(score)} " + (r"\le 0" if wrong else "> 0"),
    ]
    ring = Rings([i], label="this point", role="alert" if wrong else "focus")
    story = picture(state, caption, formula, *vote_lines(state.machine, data.X[i]), ring, focus=[i])
    question = WhichClass("Which class do the votes give this point?", [i], int(score > 0))
    tables = partial(working.vote_tables, state, i, scored.score)
    return replace(story, question=question if state.problem.alone and score else None, working=tables)


@told_later
def tell_update(before: State, after: State, scored: Scored, new: float) -> Telling:
    i, old, _ = scored
    y, alpha = after.problem.y[i], int(after.machine.alpha[i])
    caption = after.problem.heading + (
        f"{after.data.subject(i)} was misclassified, so its weight α grows to {alpha}. "
        f"It now votes more for {after.problem.side(y)}, wherever the kernel finds points like it."
    )
    yield caption
    own = after.machine.kernel.diagonal(after.data.X[i : i + 1])[0]
    old, own = operands(new, lambda score, vote: score + y * vote, old, own)
    formula = [
        rf"\alpha \leftarrow {alpha - 1} + 1 = {alpha}",
        r"f \leftarrow f + y\,K(x, x)",
        rf"= {tex(old)} + {factor(y)} \cdot {tex(own)} = {tex(new)}",
    ]
    marks: list[Mark] = [Rings([i], role="focus"), Labels([i], [f"α = {alpha}"], role="focus")]
    if len(before.machine.support):
        marks.append(Contour(before.model, before.problem.column, (0,), label="boundary before"))
    return replace(picture(after, caption, formula, *marks, focus=[i]), working=partial(working.count_tables, after, i))


@told_later
def tell_epoch(state: State, epoch: int, mistakes: int, last: bool, errors: int) -> Telling:
    used = len(state.machine.support)
    caption = f"Epoch {epoch} had {count(mistakes, 'mistake')}"
    if not mistakes:
        caption = f"Epoch {epoch} had no mistake: a flat plane separates the lifted points. {used:,} of them define it."
    elif not last:
        caption += ", so go through the points again."
    elif errors:
        caption += ", and it was the last. Allow more epochs, or try a higher degree or γ."
    else:
        caption += ". It was the last, and it has left every point right."
    caption = state.problem.heading + caption
    yield caption
    return picture(state, caption, [rf"\text{{all mistakes}} = \Sigma\,\alpha = {tex(state.machine.alpha.sum())}"])


@told_later
def tell_pocket(last: State, best: State, errors: int, fewest: int) -> Telling:
    caption = last.problem.heading + (
        f"The epochs ran out with {count(errors, 'point')} wrong. "
        f"Go back to the best α on the way, which had {fewest:,} wrong."
    )
    yield caption
    return picture(best, caption, [], Contour(last.model, last.problem.column, (0,), label="last"))


KERNEL_PERCEPTRON = Algorithm(
    id="kernel-perceptron",
    title="Kernel perceptron",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(kernel_perceptron,),
    pseudocode=Line.texts(),
    grains=("point", "update", "epoch"),
    setup_stops=1,
    metrics={"mistakes": "mistakes", "support": "points with α > 0"},
    plotted_only=("mistakes",),
    opening_grain=UPDATE,
    main_picture="Lifted",
    row_limit=5_000,
    works=Example(
        examples.ring_and_core,
        "One class surrounds the other. "
        "The kernel maps the points into three dimensions, where a flat plane separates the classes.",
        {"kernel": "paraboloid", "gamma": 1},
        test_share=0,
    ),
    fails=Example(
        "spirals",
        "A polynomial kernel of degree 2 is too simple to separate spirals. "
        "The perceptron keeps making mistakes and never converges.",
        {"kernel": "poly", "gamma": 1, "max_iter": 5},
    ),
)
