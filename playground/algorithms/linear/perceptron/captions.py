"""What each step of the perceptron says and shows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from playground.algorithms.linear.perceptron import working
from playground.algorithms.linear.perceptron.arrows import starts_at_origin, weight_arrows
from playground.algorithms.linear.perceptron.model import State
from playground.algorithms.shared import dot_products
from playground.core.charts import Curve, Curves, Table
from playground.core.charts.distributions import Divider
from playground.core.marks import Contour, Labels, Mark, Rings, Segments
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.estimates import estimate
from playground.textbook.linear import perceptron as textbook
from playground.wording import Rounded, count, factor, num, tex, tex_tuple, tex_vector


def printed_theta(state: State) -> list[Rounded]:
    """With enough digits to give every point its score, and so its side."""
    return dot_products.printed_hyperplane(state.theta, state.data.X, dot_products.harmless_error(state.scores))


def picture(state: State, caption: str, formula: list[str], *extra: Mark, focus: Sequence[int] = ()) -> Story:
    data, problem, marks = state.data, state.problem, list(extra)
    if state.theta[1:].any() and not problem.alone:
        marks.append(Contour(state.model, problem.column, (0,), label="this perceptron", role="focus"))
    scores, names = state.scores, ["bias", *(feature.name for feature in data.features)]
    epochs = Curve("mistakes", np.arange(state.epochs) + 1, np.array(state.mistakes[: state.epochs]))
    charts = [
        dot_products.score_strips(data, "Sides", scores, "score θ·x", [Divider(0, "boundary")], focus),
        Table("Weights", ("input", "θ"), list(zip(names, map(num, printed_theta(state)), strict=True))),
        Curves("Epochs", [epochs] if state.epochs else [], "epoch", y_label="mistakes"),
    ]
    return Story(caption, formula, marks, charts, values={"θ·x": scores})


def arrows(state: State, before: State | None = None, term: str = "", group: int | None = None) -> list[Mark]:
    """Of the weights, without the bias."""
    return weight_arrows(state.data.X, state.theta[1:], before.theta[1:] if before else None, term, group)


@told_later
def tell_start(state: State) -> Telling:
    problem, low = state.problem, num(state.parameters.label(False))
    start = "Find a line that separates the classes. The weights θ start at 0."
    if state.theta.any():
        start = "Start from the given weights."
    caption = f"{problem.heading}{start} y is 1 for {problem.positive} and {low} for {problem.negative}."
    yield caption
    inputs = tex_tuple(["1", *(f"x_{{{j}}}" for j in range(1, len(state.theta)))])
    return picture(state, caption, [rf"\theta = {tex_vector(printed_theta(state))}", f"x = {inputs}"], *arrows(state))


def tell_score(state: State, i: int, score: float, wrong: bool) -> Telling:
    """Nearly every step is one of these, and `partial` is quicker than `told_later`."""
    y, score = state.problem.y[i], estimate(score)
    side = f"on the {'wrong' if wrong else 'correct'} side"
    if not score:
        side = "exactly on the line" if state.theta.any() else "which is on neither side"
    if not score and state.parameters.includes_zero:
        side = "which counts as positive"
    caption = state.problem.heading + (
        f"{state.data.subject(i)} belongs to {state.problem.side(y)} and scores {num(score)}, {side}: "
        + ("a mistake." if wrong else "nothing changes.")
    )
    yield caption
    comparison = r"\le" if wrong else ">"
    check = rf"y\,(\theta \cdot x) = {tex(y * score)} {comparison} 0"
    positive = state.parameters.says_positive(score)
    if state.parameters.rule != "sign":
        check = rf"\hat y = {tex(state.parameters.label(positive))},\ y = {tex(state.parameters.label(y > 0))}"
    theta, x = dot_products.dot_operands(score, state.theta, np.append(1, state.data.X[i]))
    formula = [*dot_products.dot_lines(r"\theta \cdot x", tex(score), theta, x), check]
    ring = Rings([i], label="this point", role="alert" if wrong else "focus")
    story = picture(state, caption, formula, *arrows(state), ring, focus=[i])
    question = WhichClass("Which class does the line give this point?", [i], int(positive))
    tables = partial(working.epoch_tables, state, i, state.epochs + 1, not wrong)
    return replace(story, question=question if state.problem.alone else None, working=tables)


def rule_term(state: State) -> str:
    term = r"y\,x" if state.parameters.rule == "sign" else r"(y - \hat y)\,x"
    return rf"\sum {term}" if state.parameters.mode == "batch" else term


@told_later
def tell_update(before: State, after: State, cause: textbook.Scored | textbook.Summed) -> Telling:
    problem, focus = after.problem, list[int]()
    term = "2ηx" if after.parameters.rule == "plus-minus" else "ηx"
    if isinstance(cause, textbook.Summed):
        x, y, tables = cause.total, 1, partial(working.correction_tables, before, cause)
        caption = f"{problem.heading}The corrections for all the mistakes are summed, and added to θ at once."
    else:
        x, y, focus = np.append(1, after.data.X[cause.i]), problem.y[cause.i], [cause.i]
        tables = partial(working.epoch_tables, after, cause.i, after.epochs + 1)
        action = f"add {term} to θ. That raises" if y > 0 else f"subtract {term} from θ. That lowers"
        caption = (
            f"{problem.heading}{after.data.subject(cause.i)} ({problem.side(y)}) was misclassified, "
            f"so {action} its score θ·x, and moves the decision boundary."
        )
    if not after.parameters.train_bias:
        caption, x = f"{caption} The bias is fixed.", np.append(0, x[1:])
    yield caption
    theta, multiple, x = dot_products.step_operands(after.theta, before.theta, after.parameters.step * y, x)
    formula = [
        rf"\theta \leftarrow {tex_vector(theta)} + \eta\,{rule_term(after)}",
        rf"\eta\,{rule_term(after)} = {factor(multiple)} \cdot {tex_vector(x)}",
        rf"\theta = {tex_vector(after.theta)}",
    ]
    marks = arrows(after, before, "+ηΣ")
    if focus:
        marks = arrows(after, before, f"+{term}" if y > 0 else f"−{term}", int(after.data.y[focus[0]]))
        marks += [Segments(np.zeros(len(x) - 1), focus, role="faint")] * starts_at_origin(after.data.X)
        marks += [Rings(focus, label="was wrong", role="focus"), Labels(focus, ["x"], role="focus")]
    if before.theta[1:].any():
        marks.insert(0, Contour(before.model, problem.column, (0,), label="boundary before", role="faint"))
    return replace(picture(after, caption, formula, *marks, focus=focus), working=tables)


@told_later
def tell_mistakes(state: State, summed: textbook.Summed) -> Telling:
    mistakes = count(summed.wrong.sum(), "is a mistake", "are mistakes")
    yield (caption := f"{state.problem.heading}With θ held still, every point is scored: {mistakes}.")
    formula = [f"{rule_term(state)} = {tex_vector(summed.total * (state.parameters.step / state.parameters.eta0))}"]
    rings = Rings(np.flatnonzero(summed.wrong), label="mistake", role="alert")
    story = picture(state, caption, formula, *arrows(state), rings)
    return replace(story, working=partial(working.correction_tables, state, summed))


@told_later
def tell_epoch(state: State, outcome: str) -> Telling:
    mistakes = count(state.mistakes[state.epochs - 1], "mistake")
    ending = {
        "": f" had {mistakes}, so start another epoch: one more pass through all the points.",
        "converged": " had no mistake: it has converged. The line separates the classes, at a right angle to θ.",
        "out of epochs": f", the last, still had {mistakes}. A separating line exists: allow more epochs.",
        "not separable": f", the last, still had {mistakes}. These points are not linearly separable.",
    }[outcome]
    if outcome == "not separable" and not state.parameters.train_bias:
        ending = f", the last, still had {mistakes}. No line with this bias separates the points."
    yield (caption := f"{state.problem.heading}Epoch {state.epochs}{ending}")
    story = picture(state, caption, [rf"\theta = {tex_vector(printed_theta(state))}"], *arrows(state))
    if not state.visits:
        return replace(story, working=partial(working.score_tables, state))
    return replace(story, working=partial(working.epoch_tables, state, None, state.epochs))
