"""The kernel perceptron (Aizerman, Braverman and Rozonoer, 1964): a perceptron in a lifted space that it never visits.

A perceptron's weights are a sum of the points that it got wrong: w = Σ α y φ(x), where α counts a point's mistakes.
So a score w·φ(x) needs only inner products φ(xᵢ)·φ(x), and a kernel K(xᵢ, x) gives those without working out φ.
"""

import operator
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.shared.dot_products import from_to
from playground.algorithms.shared.one_vs_rest import Duel, duels, verdict
from playground.algorithms.shared.refining import refined_scores
from playground.algorithms.svm.kernels import FAINT, KERNELS, Kernel, Machine, Machines, rescaled_sums
from playground.algorithms.svm.lifting import lifted_space
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars
from playground.core.marks import Contour, Labels, Mark, Rings, Segments
from playground.core.models import Grid, winners
from playground.core.parameters import choice, flag, integer, number
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands, rounded
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, factor, num, tex, tex_sum

PSEUDOCODE = (
    "start with every α = 0",
    "for each point, f = Σ αᵢ yᵢ K(xᵢ, x)",
    "if y f ≤ 0: its α ← α + 1",
    "repeat until an epoch has no mistake",
)
UPDATE, EPOCH = 1, 2
MOST_RINGS = 40  # more would hide the points, whose sizes show α anyway
SHARPNESS = 4  # with the automatic γ, an RBF falls to 1/e at half the points' spread


@dataclass(frozen=True)
class Parameters:
    kernel: str = choice("rbf", "Kernel", {name: KERNELS[name] for name in ("poly", "rbf")})
    gamma: float | None = number(
        None,
        "γ · kernel sharpness",
        0.01,
        100,
        limits=(1e-20, 1e20),
        log=True,
        off="fitted",
        help="“fitted” is 4 / (sum of the variances) for RBF, and 1 / (mean ‖x‖²) for a polynomial.",
    )
    degree: int = integer(2, "Degree", 1, 6, limits=(1, 10), when={"kernel": ("poly",)})
    coef0: float = number(1, "Constant term", 0, 5, limits=(0, 1e6), when={"kernel": ("poly",)})
    max_iter: int = integer(10, "Most epochs", 1, 200, limits=(1, 1000), log=True)
    shuffle: bool = flag(True, "Shuffle each epoch")
    pocket: bool = flag(True, "Keep the best α", help="If the epochs run out, go back to the α with fewest errors.")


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
        terms = votes(machine, x)[1]
        plus, minus = operands(scores[column], operator.sub, terms[terms > 0].sum(), -terms[terms < 0].sum())
        working = (
            f"The votes for and against {self.classes[column]} give {num(plus)} − {num(minus)} = {num(scores[column])}."
        )
        return Story(f"{working} {verdict(scores, self.classes)}", marks=vote_lines(machine, x))


def votes(machine: Machine, x: Array) -> tuple[Array, Array]:
    """The rows with α > 0 and their terms α y K(xᵢ, x), the strongest first."""
    terms = machine.coefficients * machine.kernel(x[None], machine.X[machine.support])[0]
    order = np.argsort(-np.abs(terms), kind="stable")
    return machine.support[order], terms[order]


@dataclass(frozen=True, eq=False, slots=True)
class Learner:
    """One perceptron's state. `errors` counts the training points that it has wrong now."""

    data: Data
    duel: Duel
    model: KernelSums
    errors: int

    @property
    def machine(self) -> Machine:
        return self.model.machines[self.duel.column]

    @property
    def alpha(self) -> Array:
        return np.bincount(self.machine.support, np.abs(self.machine.coefficients), len(self.duel.y))

    def with_alpha(self, alpha: Array, errors: int) -> "Learner":
        support = np.flatnonzero(alpha).astype(np.int16)
        machine = replace(self.machine, support=support, coefficients=(alpha * self.duel.y)[support])
        return Learner(self.data, self.duel, self.model.with_machine(self.duel.column, machine), errors)


def kernel_perceptron(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X = data.X
    spread = X.var(axis=0).sum() / SHARPNESS if parameters.kernel == "rbf" else (X**2).sum(axis=1).mean()
    gamma = parameters.gamma or 1 / (spread or 1)
    kernel = Kernel(parameters.kernel, gamma, parameters.degree, parameters.coef0, X.mean(axis=0))
    model, outcome = KernelSums.untrained(kernel, data), "converged"
    for duel in duels(data):
        learner = yield from train(Learner(data, duel, model, len(X)), kernel, parameters, rng)
        model, outcome = learner.model, "out of epochs" if learner.errors else outcome
    return outcome


def train(
    learner: Learner, kernel: Kernel, parameters: Parameters, rng: np.random.Generator
) -> Generator[Step, None, Learner]:
    X, y = learner.data.X, learner.duel.y
    alpha, best, K = np.zeros(len(X)), learner, kernel.rows(X)
    f, scale = np.zeros(len(X)), np.zeros(len(X))  # every point's score, and the scale of its rounding error
    lengths, magnification = np.sqrt(kernel.diagonal(X)), kernel.magnification(X)
    yield Step(tell_start(learner), 1, learner.model.drawable, {"mistakes": 0, "support": 0}, EPOCH)

    for epoch in range(1, parameters.max_iter + 1):
        mistakes = 0
        metrics = {"mistakes": mistakes, "support": len(learner.machine.support)}
        for i in (rng.permutation(len(X)) if parameters.shuffle else np.arange(len(X))).tolist():
            score = f.item(i)
            yield Step(tell_score(learner, i, score), 2, learner.model.drawable, metrics)
            if y.item(i) * score <= 0:
                alpha[i] += 1
                scale += K(i) * magnification if kernel.name == "rbf" else lengths[i] * lengths
                f = ties.zeroed(f + y[i] * K(i), scale)
                before, learner = learner, learner.with_alpha(alpha, int((y * f <= 0).sum()))
                best, mistakes = learner if learner.errors <= best.errors else best, mistakes + 1
                metrics = {"mistakes": mistakes, "support": len(learner.machine.support)}
                yield Step(
                    tell_update(before, learner, i, int(alpha[i]), score, f.item(i)), 3, learner.model, metrics, UPDATE
                )
        last = epoch == parameters.max_iter
        yield Step(tell_epoch(learner, epoch, mistakes, last), 4, learner.model, metrics, EPOCH)
        if not mistakes:
            break
    if parameters.pocket and best.errors < learner.errors:
        yield Step(tell_pocket(learner, best), 4, best.model, metrics | {"support": len(best.machine.support)}, EPOCH)
        return best
    return learner


# What each step says and shows


def picture(learner: Learner, caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()) -> Story:
    data, duel, machine, alpha = learner.data, learner.duel, learner.machine, learner.alpha
    scores, marks = learner.model.scores_of(duel.column, data.X), list(extra)
    if 0 < len(machine.support) <= MOST_RINGS:
        marks.insert(0, Rings(machine.support, label="α > 0"))
    if len(machine.support) and not duel.alone:
        marks.append(Contour(learner.model, duel.column, (0,), label="f = 0", role="focus"))
    heaviest = sorted(machine.support.tolist(), key=lambda i: -alpha[i])[:100] or list(range(len(alpha)))[:6]
    lit = [place for place, i in enumerate(heaviest) if i in focus]
    charts = [
        lifted_space(data, duel, machine, scores, focus),
        Bars(
            "Weights",
            [data.name(i) for i in heaviest],
            alpha[heaviest],
            "α: mistakes so far",
            lit,
            data_rows=np.array(heaviest),
        ),
    ]
    values = {"α": alpha, "f(x)": scores}
    return Story(caption, formula, marks, charts, values=values, sizes=1 + 2 * alpha, size_name="α")


def vote_lines(machine: Machine, x: Array) -> list[Mark]:
    rows, terms = (strongest[:3] for strongest in votes(machine, x))
    heard = np.abs(terms) > 0.01 * np.abs(terms).max(initial=0)
    rows, terms = rows[heard], terms[heard]
    # The text on a short line would cover the point itself, so those lines come last and go without.
    lengths = np.linalg.norm(machine.X[rows] - x, axis=1)
    order, roomy = np.argsort(-lengths), (lengths > 0.15 * np.ptp(machine.X, axis=0).max()).sum()
    rows, texts = rows[order], [f"{'+' * (term > 0)}{num(term)}" for term in terms[order][:roomy].tolist()]
    return [Segments(x, rows.astype(int), dashed=True, texts=texts, label="top votes")] if len(rows) else []


@told_later
def tell_start(learner: Learner) -> Telling:
    duel, kernel = learner.duel, learner.machine.kernel
    caption = f"{duel.heading}Each point has a weight α that counts its mistakes, 0 so far. "
    caption += f"y is 1 for {duel.positive} and −1 for {duel.negative}."
    yield caption
    gamma = tex(rounded(kernel.gamma, extra=3))  # every vote is worked out from it
    rule = rf"\exp(-{gamma}\,\|a - b\|^2)"
    if kernel.name == "poly":
        scale = "" if kernel.gamma == 1 else rf"{gamma}\ "
        rule = rf"({scale}a \cdot b + {tex(kernel.coef0)})^{{{kernel.degree}}}"
    return picture(learner, caption, [rf"K(a, b) = {rule}", r"f(x) = \Sigma\,\alpha_i\, y_i\, K(x_i, x) = 0"])


@told_later
def tell_score(learner: Learner, i: int, score: float) -> Telling:
    data, y = learner.data, learner.duel.y[i]
    weighted, wrong = len(learner.machine.support), y * score <= 0
    voters = f"The votes of {count(weighted, 'weighted point')} give"
    result = ("the wrong sign: a mistake" if score else "neither side: a mistake") if wrong else "the correct sign"
    caption = f"{voters} {data.name(i)} ({learner.duel.side(y)}) the score {num(score)}, {result}."
    if not weighted:
        caption = f"No point has any weight yet, so {data.name(i)} ({learner.duel.side(y)}) scores 0, {result}."
    caption = learner.duel.heading + caption
    yield caption
    terms = votes(learner.machine, data.X[i])[1]
    terms = ties.zeroed(terms, ties.magnitude(terms) * (learner.machine.kernel.name == "poly"))
    rest = ties.zeroed(terms[2:].sum(), np.abs(terms[2:]).sum())
    [shown] = operands(score, np.sum, terms if weighted <= 3 else [*terms[:2], rest])
    formula = [
        r"f = \Sigma\,\alpha_i\, y_i\, K(x_i, x)",
        rf"= {tex_sum(shown) or 0}" + r"_{\text{ rest}}" * (weighted > 3),
        rf"y\,f = {factor(y)} \cdot {factor(score)} " + (r"\le 0" if wrong else "> 0"),
    ]
    ring = Rings([i], label="this point", role="alert" if wrong else "focus")
    story = picture(learner, caption, formula, *vote_lines(learner.machine, data.X[i]), ring, focus=[i])
    question = WhichClass("Which class do the votes give this point?", [i], int(score > 0))
    return replace(story, question=question if learner.duel.alone and score else None)


@told_later
def tell_update(before: Learner, after: Learner, i: int, alpha: int, old: float, new: float) -> Telling:
    y = after.duel.y[i]
    caption = after.duel.heading + (
        f"{after.data.name(i).capitalize()} was wrong, so its α grows to {alpha}. Its vote for {after.duel.side(y)} "
        f"takes its own score {from_to(old, new)}."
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
        marks.append(Contour(before.model, before.duel.column, (0,), label="before"))
    return picture(after, caption, formula, *marks, focus=[i])


@told_later
def tell_epoch(learner: Learner, epoch: int, mistakes: int, last: bool) -> Telling:
    used = len(learner.machine.support)
    caption = f"Epoch {epoch} had {count(mistakes, 'mistake')}"
    if not mistakes:
        caption = f"Epoch {epoch} had no mistake: a flat plane parts the lifted points. {used:,} of them define it."
    elif not last:
        caption += ", so go through the points again."
    elif learner.errors:
        caption += ", and it was the last. Allow more epochs, or try a higher degree or γ."
    else:
        caption += ". It was the last, and it has left every point right."
    caption = learner.duel.heading + caption
    yield caption
    return picture(learner, caption, [rf"\text{{all mistakes}} = \Sigma\,\alpha = {tex(learner.alpha.sum())}"])


@told_later
def tell_pocket(last: Learner, best: Learner) -> Telling:
    caption = last.duel.heading + (
        f"The epochs ran out with {count(last.errors, 'point')} wrong. "
        f"Go back to the best α on the way, which had {best.errors:,} wrong."
    )
    yield caption
    return picture(best, caption, [], Contour(last.model, last.duel.column, (0,), label="last"))


KERNEL_PERCEPTRON = Algorithm(
    id="kernel-perceptron",
    title="Kernel perceptron",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=kernel_perceptron,
    pseudocode=PSEUDOCODE,
    grains=("point", "update", "epoch"),
    setup_stops=1,
    metrics={"mistakes": "mistakes", "support": "α > 0"},
    row_limit=5_000,
    works=Example(
        "circles",
        "Classes that a curve can separate: once the points are lifted, a flat plane does it.",
        {"kernel": "poly", "gamma": 1},
    ),
    fails=Example(
        "spirals",
        "A kernel too simple for the shape. Degree 2 draws only conics, so the α grow without end.",
        {"kernel": "poly", "gamma": 1, "max_iter": 5},
    ),
)
