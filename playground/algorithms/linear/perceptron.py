"""Rosenblatt's perceptron: after each mistake, tilt the line towards the point that it got wrong.

Every point gets a leading 1, so that the first weight, θ₀, is the bias.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import scipy

from playground.algorithms.shared import dot_products
from playground.algorithms.shared.one_vs_rest import Duel, duels, verdict
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Curve, Curves, Table
from playground.core.marks import Contour, Mark, Rings, Segments
from playground.core.models import Grid, Partition
from playground.core.parameters import choice, flag, integer, number, numbers
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import Rounded, count, factor, num, shortened, tex, tex_vector, vector

UPDATE, EPOCH = 1, 2
USUAL_EPOCHS, HOPELESS_EPOCHS = 30, 12
TOUCHING = 1e-9  # in standard deviations
ROUNDINGS = 50  # so many updates add about as much error as a tie forgives
Number = TypeVar("Number", float, Array)


@dataclass(frozen=True)
class Parameters:
    rule: str = choice(
        "sign",
        "Rule",
        {"sign": "y = ±1", "zero-one": "y = 0 or 1"},
        help="θ ← θ + ηyx when y(θ·x) ≤ 0, or θ ← θ + η(y − ŷ)x with ŷ = 1 when θ·x > 0.",
    )
    mode: str = choice("online", "Update", {"online": "after each point", "batch": "once an epoch"})
    eta0: float = number(1, "η · learning rate", 0.01, 10, limits=(1e-9, 1e6), log=True)
    max_iter: int | None = integer(
        None,
        "Most epochs",
        1,
        1000,
        limits=(1, 10_000),
        log=True,
        off="auto",
        help=f"“auto” is {USUAL_EPOCHS}, or {HOPELESS_EPOCHS} if no line separates the classes.",
    )
    weights: tuple[float, ...] = numbers(
        "Starting θ", help="The bias, then one weight a feature: 0, 1, -1. Empty is all 0."
    )
    shuffle: bool = flag(False, "Shuffle each epoch", when={"mode": ("online",)})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    sign = parameters.rule == "sign"
    test, term = ("y(θ·x) ≤ 0", "y x") if sign else ("ŷ ≠ y", "(y − ŷ) x")
    if parameters.mode == "batch":
        return (
            "start with weights θ",
            f"find all points with {test}",
            f"θ ← θ + η Σ {term}",
            "repeat until there are none",
        )
    score = "for each point, find its score θ·x" if sign else "for each point, ŷ = 1 if θ·x > 0"
    return "start with weights θ", score, f"if {test}: θ ← θ + η {term}", "repeat until an epoch has no mistake"


@dataclass(frozen=True, eq=False)
class Hyperplanes(Partition):
    theta: Array  # (classes, 1 + d); with two classes the first row stays 0
    classes: tuple[str, ...]
    sizes: Array  # (1 + d,): the scale of each weight's rounding error
    ties_met: int = 0  # in training: scores of 0 after the very first
    affine = True

    def scores(self, X: Array) -> Array:
        sizes = self.sizes * self.theta.any(axis=0)
        scale = sizes[0] + np.abs(X) @ sizes[1:, None]
        return ties.settled(self.theta[:, 0] + X @ self.theta[:, 1:].T, scale)

    def grid_scores(self, grid: Grid) -> Array:
        return (self.theta[:, 0] + grid.points() @ self.theta[:, 1:].T).reshape(*grid.shape, -1)

    @property
    def drawable(self) -> "Hyperplanes | None":
        """While every weight is 0, there is no model to speak of."""
        return self if self.theta.any() else None

    def with_row(self, column: int, theta: Array) -> "Hyperplanes":
        rows = self.theta.copy()
        rows[column] = theta
        return Hyperplanes(rows, self.classes, self.sizes, self.ties_met)

    def explain(self, x: Array) -> Story:
        scores, working = self.scores(x[None])[0], ""
        if len(scores) == 2:
            working = f"θ·x = {dot_products.dot_words(scores[1], self.theta[1], np.append(1, x))}. "
        return Story(working + verdict(scores, self.classes))


@dataclass(frozen=True, eq=False)
class Learner:
    """One perceptron's state: its problem, the model so far, and the mistakes in each finished epoch."""

    data: Data
    parameters: Parameters
    duel: Duel
    model: Hyperplanes
    epochs: int = 0
    mistakes: list[int] = field(default_factory=list)  # shared by all of this perceptron's steps, and so may run ahead

    @property
    def history(self) -> list[int]:
        return self.mistakes[: self.epochs]

    @property
    def theta(self) -> Array:
        return self.model.theta[self.duel.column]

    def with_theta(self, theta: Array) -> "Learner":
        model = self.model.with_row(self.duel.column, theta)
        return Learner(self.data, self.parameters, self.duel, model, self.epochs, self.mistakes)

    def scores(self, X: Array) -> Array:
        """θ·x for rows that start with a 1. It is exactly 0 wherever it is by hand."""
        return ties.zeroed(X @ self.theta, np.abs(X) @ (self.model.sizes * (self.theta != 0)))

    def ready_for_epoch(self, input_sizes: Array) -> "Learner":
        """With a bound on the rounding error that the weights can have gathered by its end."""
        points, batch = len(self.duel.y), self.parameters.mode == "batch"
        largest_update = self.parameters.eta0 * input_sizes * (points if batch else 1)
        updates = self.epochs if batch else sum(self.history) + points
        sizes = (np.abs(self.theta) + largest_update) * (1 + updates / ROUNDINGS)
        return replace(self, model=replace(self.model, sizes=np.maximum(sizes, self.model.sizes)))


def perceptron(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X = np.column_stack([np.ones(len(data.X)), data.X])
    start = np.array(parameters.weights or np.zeros(X.shape[1]))
    if len(start) != X.shape[1]:
        raise InputError(f"The starting θ needs {X.shape[1]} numbers: the bias, then one weight for each feature.")
    model = Hyperplanes(np.zeros((len(data.classes), len(start))), data.classes, np.abs(start))
    input_sizes, outcomes = np.append(1, dot_products.input_sizes(data)), []

    for duel in duels(data):
        learner = Learner(data, parameters, duel, model).with_theta(start)
        yield Step(tell_start(learner), 1, learner.model.drawable, grain=EPOCH)
        outcome = ""
        while not outcome:
            learner = learner.ready_for_epoch(input_sizes)
            epoch = online_epoch(learner, X, rng) if parameters.mode == "online" else batch_epoch(learner, X)
            learner, mistakes = yield from epoch
            learner.mistakes.append(mistakes)
            learner = replace(learner, epochs=learner.epochs + 1)
            if mistakes == 0:
                outcome = "converged"
            elif is_last(learner):
                outcome = "out of epochs" if separable(data.X, duel.y) else "not separable"
            yield Step(tell_epoch(learner, outcome), 4, learner.model, {"mistakes": mistakes}, EPOCH)
        model = learner.model
        outcomes.append(outcome)
    return max(outcomes, key=["converged", "out of epochs", "not separable"].index)


def is_last(learner: Learner) -> bool:
    if learner.parameters.max_iter:
        return learner.epochs == learner.parameters.max_iter
    hopeless = learner.epochs == HOPELESS_EPOCHS and not separable(learner.data.X, learner.duel.y)
    return hopeless or learner.epochs == USUAL_EPOCHS


def correction(rule: str, y: Number, score: Number) -> Number:
    """The multiple of ηx to add to θ; 0 for a point that is right. The rules differ only for a score of exactly 0."""
    if rule == "sign":
        return y * (y * score <= 0)
    return (y + 1) / 2 - (score > 0)


def online_epoch(learner: Learner, X: Array, rng: np.random.Generator) -> Generator[Step, None, tuple[Learner, int]]:
    parameters, theta, drawn = learner.parameters, learner.theta, learner.model.drawable
    order = rng.permutation(len(X)) if parameters.shuffle else np.arange(len(X))
    metrics = {"mistakes": 0}
    rows, labels, rule = X[order], learner.duel.y[order], parameters.rule
    moves, dust = parameters.eta0 * labels[:, None] * rows, ties.TOLERANCE * learner.model.sizes
    doubt = float(np.abs(X).max(axis=0) @ dust)  # only a score this small can be a 0 in disguise
    for place, (i, x, y) in enumerate(zip(order.tolist(), rows, labels.tolist(), strict=True)):
        score = float(x.dot(theta))
        if -doubt <= score <= doubt:
            score = float(learner.scores(x))
            if not score and (learner.epochs or place):
                learner = replace(learner, model=replace(learner.model, ties_met=learner.model.ties_met + 1))
        wrong = bool(correction(rule, y, score))
        if wrong:
            metrics = {"mistakes": metrics["mistakes"] + 1}
        yield Step(tell_score(learner, i, score, wrong), 2, drawn, metrics)
        if wrong:
            theta = theta + moves[place]  # for a mistake, both rules add ηyx
            theta[np.abs(theta) <= dust] = 0
            before, learner = learner, learner.with_theta(theta)
            drawn = learner.model
            yield Step(tell_update(before, learner, i, score), 3, drawn, metrics, UPDATE)
    return learner, metrics["mistakes"]


def batch_epoch(learner: Learner, X: Array) -> Generator[Step, None, tuple[Learner, int]]:
    directions = correction(learner.parameters.rule, learner.duel.y, learner.scores(X))
    wrong = np.flatnonzero(directions)
    if len(wrong):
        metrics, eta, sizes = {"mistakes": len(wrong)}, learner.parameters.eta0, learner.model.sizes
        total = ties.zeroed(directions @ X, np.abs(directions) @ np.abs(X))
        yield Step(tell_mistakes(learner, wrong, total), 2, learner.model.drawable, metrics)
        before, learner = learner, learner.with_theta(ties.zeroed(learner.theta + eta * total, sizes))
        yield Step(tell_batch_update(before, learner, total), 3, learner.model, metrics, UPDATE)
    return learner, len(wrong)


def separable(X: Array, y: Array) -> bool:
    """The perceptron cannot tell, but by Gordan's theorem a line exists unless some average of the y x is 0."""
    standard = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    terms = np.vstack([np.ones(len(X)), y, y * standard.T])  # the first row makes the shares add up to 1
    _, miss = scipy.optimize.nnls(terms, np.eye(1, len(terms))[0], maxiter=100 * sum(terms.shape))
    return bool(miss > TOUCHING)


# What each step says and shows


def printed_theta(learner: Learner) -> list[Rounded]:
    """With enough digits to give every point its score, and so its side."""
    scores = learner.model.scores(learner.data.X)[:, learner.duel.column]
    return dot_products.printed_hyperplane(learner.theta, learner.data.X, dot_products.harmless_error(scores))


def inputs_of(data: Data, i: int) -> Array:
    return np.array([1, *data.X[i].tolist()])


def picture(learner: Learner, caption: str, formula: list[str], *extra: Mark) -> Story:
    data, duel, theta = learner.data, learner.duel, learner.theta
    marks = list(extra)
    if length := np.linalg.norm(theta[1:]):
        normal, middle = theta[1:] / length, data.X.mean(axis=0)
        foot = middle - normal * (theta[0] + theta[1:] @ middle) / length
        reach = 0.7 * (data.X @ normal).std()
        marks.append(Segments(foot, foot + reach * normal, arrows=True, label="direction of θ", role="focus"))
        if not duel.alone:
            marks.append(Contour(learner.model, duel.column, (0,), label="this perceptron's line", role="focus"))
    names = ["bias", *(feature.name for feature in data.features)]
    epochs = Curve("mistakes", np.arange(len(learner.history)) + 1, np.array(learner.history))
    charts = [
        Table("Weights", ("input", "θ"), list(zip(names, map(num, printed_theta(learner)), strict=True))),
        Curves("Epochs", [epochs] if learner.history else [], "mistakes by epoch"),
    ]
    scores = learner.model.scores(data.X)[:, duel.column]
    return Story(caption, formula, marks, charts[:: -1 if learner.epochs > 1 else 1], values={"θ·x": scores})


@told_later
def tell_start(learner: Learner) -> Telling:
    duel, low = learner.duel, "−1" if learner.parameters.rule == "sign" else "0"
    start = (
        "Start from the weights that you typed."
        if learner.theta.any()
        else "All weights start at 0: there is no line yet."
    )
    caption = f"{duel.heading}{start} y is 1 for {duel.positive} and {low} for {duel.negative}."
    yield caption
    inputs = r",\ ".join(shortened(["1", *(f"x_{{{j}}}" for j in range(1, len(learner.theta)))], r"\ldots"))
    return picture(learner, caption, [rf"\theta = {tex_vector(printed_theta(learner))}", f"x = ({inputs})"])


@told_later
def tell_score(learner: Learner, i: int, score: float, wrong: bool) -> Telling:
    y = learner.duel.y[i]
    side = f"on the {'wrong' if wrong else 'correct'} side"
    if not score:
        side = "exactly on the line" if learner.theta.any() else "which is on neither side"
    caption = learner.duel.heading + (
        f"{learner.data.name(i).capitalize()} belongs to {learner.duel.side(y)} and scores {num(score)}, {side}: "
        + ("a mistake." if wrong else "nothing changes.")
    )
    yield caption
    comparison = r"\le" if wrong else ">"
    check = rf"y\,(\theta \cdot x) = {tex(y * score)} {comparison} 0"
    if learner.parameters.rule == "zero-one":
        check = rf"\hat y = {int(score > 0)},\ y = {int(y > 0)}"
    theta, x = dot_products.dot_operands(score, learner.theta, inputs_of(learner.data, i))
    formula = [*dot_products.dot_lines(r"\theta \cdot x", tex(score), theta, x), check]
    story = picture(learner, caption, formula, Rings([i], label="this point", role="alert" if wrong else "focus"))
    question = WhichClass("Which class does the line give this point?", [i], int(score > 0))
    return replace(story, question=question if learner.duel.alone else None)


def ghost(before: Learner) -> list[Mark]:
    return [Contour(before.model, before.duel.column, (0,), label="line before")] if before.theta[1:].any() else []


def update_formula(before: Learner, after: Learner, term: str, multiple: float, x: Array) -> list[str]:
    theta, multiple, x = dot_products.step_operands(after.theta, before.theta, multiple, x)
    return [
        rf"\theta \leftarrow {tex_vector(theta)} + \eta\,{term}",
        rf"\eta\,{term} = {factor(multiple)} \cdot {tex_vector(x)}",
        rf"\theta = {tex_vector(after.theta)}",
    ]


def rule_term(learner: Learner) -> str:
    return r"y\,x" if learner.parameters.rule == "sign" else r"(y - \hat y)\,x"


@told_later
def tell_update(before: Learner, after: Learner, i: int, score: float) -> Telling:
    x, y = inputs_of(before.data, i), before.duel.y[i]
    caption = before.duel.heading + (
        f"{'Adding' if y > 0 else 'Subtracting'} η times {before.data.name(i)} moves the line, "
        f"and takes its score {dot_products.from_to(score, float(after.scores(x)))}."
    )
    yield caption
    formula = update_formula(before, after, rule_term(before), before.parameters.eta0 * y, x)
    return picture(after, caption, formula, *ghost(before), Rings([i], label="this point", role="focus"))


@told_later
def tell_mistakes(learner: Learner, wrong: Array, total: Array) -> Telling:
    mistakes = count(len(wrong), "is a mistake", "are mistakes")
    caption = f"{learner.duel.heading}With θ held still, every point is scored: {mistakes}."
    yield caption
    formula = [rf"\sum {rule_term(learner)} = {tex_vector(total)}"]
    return picture(learner, caption, formula, Rings(wrong, label="mistake", role="alert"))


@told_later
def tell_batch_update(before: Learner, after: Learner, total: Array) -> Telling:
    caption = f"{after.duel.heading}All the corrections are added at once, which makes θ = {vector(after.theta)}."
    yield caption
    formula = update_formula(before, after, rf"\sum {rule_term(before)}", before.parameters.eta0, total)
    return picture(after, caption, formula, *ghost(before))


@told_later
def tell_epoch(learner: Learner, outcome: str) -> Telling:
    epoch, mistakes = len(learner.history), count(learner.history[-1], "mistake")
    caption = (
        learner.duel.heading
        + {
            "": f"Epoch {epoch} had {mistakes}, so start another epoch: one more pass through all the points.",
            "converged": f"Epoch {epoch} had no mistake: the line separates the classes, and the perceptron stops.",
            "out of epochs": (
                f"Epoch {epoch}, the last, still had {mistakes}. A separating line exists: allow more epochs."
            ),
            "not separable": (
                f"Epoch {epoch}, the last, still had {mistakes}. No line separates these points: it would never stop."
            ),
        }[outcome]
    )
    yield caption
    return picture(learner, caption, [rf"\theta = {tex_vector(printed_theta(learner))}"])


def may_round_a_tie(data: Data, parameters: Parameters, steps: Sequence[Step]) -> bool:
    """Whether a score is 0 by hand, from numbers such as 0.1 that plain floats cannot hold."""
    if not (np.append(data.X, parameters.eta0) * 2**10 % 1).any():
        return False
    last = steps[-1].model
    if not isinstance(last, Hyperplanes):
        return False
    runner_up, top = np.sort(last.scores(data.X))[:, -2:].T
    return bool(last.ties_met or (runner_up == top).any())


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if parameters.mode == "batch" or parameters.rule != "sign" or any(parameters.weights):
        return None
    usual = {USUAL_EPOCHS if separable(data.X, duel.y) else HOPELESS_EPOCHS for duel in duels(data)}
    epochs = {parameters.max_iter} if parameters.max_iter else usual  # scikit-learn has one limit for all classes
    settings = {"eta0": parameters.eta0, "max_iter": min(epochs), "shuffle": parameters.shuffle, "tol": None}
    exact = not parameters.shuffle and len(epochs) == 1 and not may_round_a_tie(data, parameters, steps)
    return Twin("sklearn.linear_model.Perceptron", settings, exact=exact)


PERCEPTRON = Algorithm(
    id="perceptron",
    title="Perceptron",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=perceptron,
    pseudocode=pseudocode,
    grains=("point", "update", "epoch"),
    setup_stops=1,
    metrics={"mistakes": "mistakes"},
    twin=twin,
    works=Example("separable", "If a line can separate the classes, it finds one. The wider the gap, the sooner."),
    fails=Example("xor", "If no line can, as with XOR, it never settles, and its last line need not be a good one."),
)
