"""Rosenblatt's perceptron: after each mistake, tilt the line towards the point that it got wrong.

Every point gets a leading 1, so that the first weight, θ₀, is the bias.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

import numpy as np
import scipy

from playground.algorithms.classify.one_vs_rest import Duel, duels, verdict
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Curve, Curves, Table
from playground.core.marks import Contour, Mark, Rings, Segments
from playground.core.models import Partition
from playground.core.parameters import choice, flag, integer, number, numbers
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.errors import InputError
from playground.wording import count, factor, num, shortened, tex, tex_vector, vector

UPDATE, EPOCH = 1, 2
USUAL_EPOCHS, HOPELESS_EPOCHS = 30, 12
TOUCHING = 1e-9  # in standard deviations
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
    affine = True

    def scores(self, X: Array) -> Array:
        return self.theta[:, 0] + X @ self.theta[:, 1:].T

    @property
    def drawable(self) -> "Hyperplanes | None":
        """While every weight is 0, there is no model to speak of."""
        return self if self.theta.any() else None

    def with_row(self, column: int, theta: Array) -> "Hyperplanes":
        rows = self.theta.copy()
        rows[column] = theta
        return Hyperplanes(rows, self.classes)

    def explain(self, x: Array) -> Story:
        scores = self.scores(x[None])[0]
        working = f"θ·x = {vector(self.theta[1])}·{vector([1, *x])} = {num(scores[1])}. " if len(scores) == 2 else ""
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


def perceptron(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X = np.column_stack([np.ones(len(data.X)), data.X])
    start = np.array(parameters.weights or np.zeros(X.shape[1]))
    if len(start) != X.shape[1]:
        raise InputError(f"The starting θ needs {X.shape[1]} numbers: the bias, then one weight for each feature.")
    model, outcomes = Hyperplanes(np.zeros((len(data.classes), len(start))), data.classes), []

    for duel in duels(data):
        learner = Learner(data, parameters, duel, model).with_theta(start)
        yield Step(tell_start(learner), 1, learner.model.drawable, grain=EPOCH)
        outcome = ""
        while not outcome:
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
    for i, x, y in zip(order.tolist(), X[order], learner.duel.y[order].tolist(), strict=True):
        direction = correction(parameters.rule, y, float(x.dot(theta)))
        if direction:
            metrics = {"mistakes": metrics["mistakes"] + 1}
        yield Step(tell_score(learner, i, bool(direction)), 2, drawn, metrics)
        if direction:
            theta = theta + parameters.eta0 * direction * x
            before, learner = learner, learner.with_theta(theta)
            drawn = learner.model
            yield Step(tell_update(before, learner, i), 3, drawn, metrics, UPDATE)
    return learner, metrics["mistakes"]


def batch_epoch(learner: Learner, X: Array) -> Generator[Step, None, tuple[Learner, int]]:
    directions = correction(learner.parameters.rule, learner.duel.y, X @ learner.theta)
    wrong = np.flatnonzero(directions)
    if len(wrong):
        metrics, total = {"mistakes": len(wrong)}, directions @ X
        yield Step(tell_mistakes(learner, wrong, total), 2, learner.model.drawable, metrics)
        before, learner = learner, learner.with_theta(learner.theta + learner.parameters.eta0 * total)
        yield Step(tell_batch_update(before, learner, total), 3, learner.model, metrics, UPDATE)
    return learner, len(wrong)


def separable(X: Array, y: Array) -> bool:
    """The perceptron cannot tell, but by Gordan's theorem a line exists unless some average of the y x is 0."""
    standard = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    terms = np.vstack([np.ones(len(X)), y, y * standard.T])  # the first row makes the shares add up to 1
    _, miss = scipy.optimize.nnls(terms, np.eye(1, len(terms))[0], maxiter=100 * sum(terms.shape))
    return bool(miss > TOUCHING)


# What each step says and shows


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
        Table("Weights", ("input", "θ"), [(name, num(weight)) for name, weight in zip(names, theta, strict=True)]),
        Curves("Epochs", [epochs] if learner.history else [], "mistakes by epoch"),
    ]
    scores = learner.model.scores(data.X)[:, duel.column]
    return Story(
        duel.heading + caption, formula, marks, charts[:: -1 if learner.epochs > 1 else 1], values={"θ·x": scores}
    )


@told_later
def tell_start(learner: Learner) -> Story:
    duel, low = learner.duel, "−1" if learner.parameters.rule == "sign" else "0"
    start = (
        "Start from the weights that you typed."
        if learner.theta.any()
        else "All weights start at 0: there is no line yet."
    )
    caption = f"{start} y is 1 for {duel.positive} and {low} for {duel.negative}."
    inputs = r",\ ".join(shortened(["1", *(f"x_{{{j}}}" for j in range(1, len(learner.theta)))], r"\ldots"))
    return picture(learner, caption, [rf"\theta = {tex_vector(learner.theta)}", f"x = ({inputs})"])


@told_later
def tell_score(learner: Learner, i: int, wrong: bool) -> Story:
    x, y = np.append(1, learner.data.X[i]), learner.duel.y[i]
    score = x @ learner.theta
    side = f"on the {'wrong' if wrong else 'correct'} side"
    if not score:
        side = "exactly on the line" if learner.theta.any() else "which is on neither side"
    caption = (
        f"{learner.data.name(i).capitalize()} belongs to {learner.duel.side(y)} and scores {num(score)}, {side}: "
        + ("a mistake." if wrong else "nothing changes.")
    )
    comparison = r"\le" if wrong else ">"
    check = rf"y\,(\theta \cdot x) = {tex(y * score)} {comparison} 0"
    if learner.parameters.rule == "zero-one":
        check = rf"\hat y = {int(score > 0)},\ y = {int(y > 0)}"
    formula = [rf"\theta \cdot x = {tex_vector(learner.theta)}", rf"\cdot\ {tex_vector(x)} = {tex(score)}", check]
    story = picture(learner, caption, formula, Rings([i], label="this point", role="alert" if wrong else "focus"))
    question = WhichClass("Which class does the line give this point?", [i], int(score > 0))
    return replace(story, question=question if learner.duel.alone else None)


def ghost(before: Learner) -> list[Mark]:
    return [Contour(before.model, before.duel.column, (0,), label="line before")] if before.theta[1:].any() else []


def update_formula(before: Learner, after: Learner, term: str, multiple: float, x: Array) -> list[str]:
    return [
        rf"\theta \leftarrow {tex_vector(before.theta)} + \eta\,{term}",
        rf"\eta\,{term} = {factor(multiple)} \cdot {tex_vector(x)}",
        rf"\theta = {tex_vector(after.theta)}",
    ]


def rule_term(learner: Learner) -> str:
    return r"y\,x" if learner.parameters.rule == "sign" else r"(y - \hat y)\,x"


@told_later
def tell_update(before: Learner, after: Learner, i: int) -> Story:
    x, y = np.append(1, before.data.X[i]), before.duel.y[i]
    caption = (
        f"{'Adding' if y > 0 else 'Subtracting'} η times {before.data.name(i)} moves the line, "
        f"and takes its score from {num(x @ before.theta)} to {num(x @ after.theta)}."
    )
    formula = update_formula(before, after, rule_term(before), before.parameters.eta0 * y, x)
    return picture(after, caption, formula, *ghost(before), Rings([i], label="this point", role="focus"))


@told_later
def tell_mistakes(learner: Learner, wrong: Array, total: Array) -> Story:
    caption = f"With θ held still, every point is scored: {count(len(wrong), 'is a mistake', 'are mistakes')}."
    formula = [rf"\sum {rule_term(learner)} = {tex_vector(total)}"]
    return picture(learner, caption, formula, Rings(wrong, label="mistake", role="alert"))


@told_later
def tell_batch_update(before: Learner, after: Learner, total: Array) -> Story:
    caption = f"All the corrections are added at once, which makes θ = {vector(after.theta)}."
    formula = update_formula(before, after, rf"\sum {rule_term(before)}", before.parameters.eta0, total)
    return picture(after, caption, formula, *ghost(before))


@told_later
def tell_epoch(learner: Learner, outcome: str) -> Story:
    epoch, mistakes = len(learner.history), count(learner.history[-1], "mistake")
    caption = {
        "": f"Epoch {epoch} had {mistakes}, so start another epoch: one more pass through all the points.",
        "converged": f"Epoch {epoch} had no mistake: the line separates the classes, and the perceptron stops.",
        "out of epochs": f"Epoch {epoch}, the last, still had {mistakes}. A separating line exists: allow more epochs.",
        "not separable": (
            f"Epoch {epoch}, the last, still had {mistakes}. No line separates these points: it would never stop."
        ),
    }[outcome]
    return picture(learner, caption, [rf"\theta = {tex_vector(learner.theta)}"])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if parameters.mode == "batch" or parameters.rule != "sign" or any(parameters.weights):
        return None
    usual = {USUAL_EPOCHS if separable(data.X, duel.y) else HOPELESS_EPOCHS for duel in duels(data)}
    epochs = {parameters.max_iter} if parameters.max_iter else usual  # scikit-learn has one limit for all classes
    settings = {"eta0": parameters.eta0, "max_iter": min(epochs), "shuffle": parameters.shuffle, "tol": None}
    return Twin("sklearn.linear_model.Perceptron", settings, exact=not parameters.shuffle and len(epochs) == 1)


PERCEPTRON = Algorithm(
    id="perceptron",
    title="Perceptron",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=perceptron,
    pseudocode=pseudocode,
    grains=("point", "update", "epoch"),
    metrics={"mistakes": "mistakes"},
    twin=twin,
    works=Example("separable", "If a line can separate the classes, it finds one. The wider the gap, the sooner."),
    fails=Example("xor", "If no line can, as with XOR, it never settles, and its last line need not be a good one."),
)
