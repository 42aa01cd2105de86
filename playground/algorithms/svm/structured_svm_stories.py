"""What each step of the structured SVM says and shows."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.svm import cutting_planes as planes
from playground.algorithms.svm.cutting_planes import Round
from playground.algorithms.svm.viterbi import Chain, backward, forward
from playground.core.charts import Table
from playground.core.charts.series import Ribbons
from playground.core.marks import Labels, Mark, Rings, Segments, Sketch
from playground.core.questions import WhichClass
from playground.core.step import NO_GROUP, Story, Telling, told_later
from playground.data import catalogue
from playground.errors import Offer
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, factor, num, tex, tex_vector

if TYPE_CHECKING:
    from playground.algorithms.svm.structured_svm import Problem

MOST_SWITCHES_LISTED = 30


def switches_in(labels: Array) -> str:
    return count(int(np.count_nonzero(np.diff(labels))), "switch", "switches")


def line(points: Array, labels: Array, label: str) -> Segments:
    """Each point colours the line up to halfway to its neighbours."""
    middles = (points[:-1] + points[1:]) / 2
    ends, groups = np.vstack([points[:-1], points[1:]]), np.append(labels[:-1], labels[1:])
    return Segments(np.vstack([middles, middles]), ends, label=label, groups=groups, role="focus")


def picture(
    problem: Problem, chain: Chain, caption: str, formula: list[str], marks: list[Mark], **ribbons: Array
) -> Story:
    """`ribbons` label the whole stroke, and are shown below the truth."""
    data, names = problem.data, problem.data.classes
    marks = [*marks, Labels(problem.stroke[[0, -1]], ["start", "end"])]
    if problem.ordered and chain.alone.weights[:, 1:].any():
        marks.append(Sketch(chain.alone, label="each point alone"))
    ribbons = {"training labels": on_stroke(problem, data.y), **ribbons}
    pairs = [(a, b) for a in range(len(names)) for b in range(len(names)) if a != b and problem.ordered]
    weights = [(f"{names[a]} → {names[b]}", num(chain.switches[a, b])) for a, b in pairs[:MOST_SWITCHES_LISTED]]
    inputs = ["bias", *(feature.name for feature in data.features)]
    for name, row in zip(names, chain.alone.printed(data.X), strict=True):
        weights += [(f"{name}: {each}", num(weight)) for each, weight in zip(inputs, row, strict=True)]
    charts = [
        Ribbons(
            "Labels",
            list(ribbons),
            np.array(list(ribbons.values())),
            names,
            "points, in order",
            problem.places,
            data_rows=np.arange(len(data.X)),
        ),
        Table("Weights", ("for", "w"), weights),
    ]
    return Story(caption, formula, marks, charts, offer=order_warning(problem))


def on_stroke(problem: Problem, labels: Array) -> Array:
    """The training rows' labels, with gaps for the other points."""
    spread = np.full(len(problem.stroke), NO_GROUP)
    spread[problem.places] = labels
    return spread


def order_warning(problem: Problem) -> tuple[str, Offer] | None:
    y = problem.data.y
    switches, by_chance = np.count_nonzero(np.diff(y)), len(y) - (np.bincount(y) ** 2).sum() / len(y)
    if not problem.ordered or len(y) < 10 or switches < 0.7 * by_chance:
        return None
    offer = Offer("Open a noisy stroke", {"data": catalogue.load("noisy-stroke")})
    return "These rows form no runs of one class. Draw with the Stroke tool (T).", offer


def decoding(problem: Problem, chain: Chain, caption: str, formula: list[str], *extra: Mark) -> Story:
    marks = [line(problem.stroke, chain.decoded, "best labelling"), *extra]
    ribbons = {"alone": chain.alone.predict(problem.stroke)} | ({"decoded": chain.decoded} if problem.ordered else {})
    return picture(problem, chain, caption, formula, marks, **ribbons)


def lead_over(rival: planes.Cut, w: Array) -> float:
    """How far the truth outscores the labelling that this cut was made of."""
    return float(ties.zeroed(rival.pull @ w, 100 * np.abs(rival.pull) @ np.abs(w)))


@told_later
def tell_start(problem: Problem, chain: Chain) -> Telling:
    data, stroke = problem.data, problem.stroke
    caption = (
        f"The {len(data.y):,} training points form one stroke, in table order, with {switches_in(data.y)} of class. "
        "All weights start at 0, so every labelling ties."
    )
    yield caption
    score = r"\text{score}(y) = \Sigma\, w_{y_t} \cdot x_t" + (r" + \Sigma\, w_{\text{switch}}" * problem.ordered)
    formula = [score, rf"{len(data.classes)}^{{{len(data.y)}}}\ \text{{labellings}}"]
    return picture(problem, chain, caption, formula, [Segments(stroke[:-1], stroke[1:], label="stroke", role="faint")])


@told_later
def tell_violator(problem: Problem, chain: Chain, state: Round) -> Telling:
    mistakes = int(state.cut.demand)
    caption = (
        f"The true labelling should outscore any other by 1 for each mistake. The worst violator, ŷ, has "
        f"{count(mistakes, 'mistake')}, and the truth leads it by {num(lead_over(state.cut, state.w))}."
    )
    if not mistakes:
        caption = "The truth leads every other labelling by its number of mistakes. Smaller weights might do so too."
    yield caption
    X, y, rival = problem.data.X, problem.data.y, problem.most_violating(chain)
    wrong, scores = np.flatnonzero(rival != y), (chain.score(X, rival), chain.score(X, y))
    theirs, true = operands(state.slack, lambda theirs, true: mistakes + theirs - true, *scores)
    formula = [
        r"\xi = \text{mistakes} + \text{score}(\hat y) - \text{score}(y)",
        rf"= {mistakes} + {factor(theirs)} - {factor(true)} = {tex(state.slack)}",
    ]
    marks = [line(X, rival, "most violating ŷ"), Rings(wrong, label="wrong in ŷ", role="alert")]
    return picture(problem, chain, caption, formula, marks, violating=on_stroke(problem, rival), decoded=chain.decoded)


@told_later
def tell_refit(problem: Problem, chain: Chain, before: Round, state: Round) -> Telling:
    was, now = (num(lead_over(before.cut, each.w)) for each in (before, state))
    change = f"stays at about {now}" if was == now else f"goes from {was} to {now}"
    caption = f"Refit w to the {count(state.number, 'violator')} so far. The truth's lead over the latest {change}."
    if problem.ordered:
        k = len(chain.switches)
        total = ties.zeroed(chain.switches.sum(), planes.scale_of(chain.switches))
        caption += f" A switch of class now scores {num(total / (k * k - k))} on average."
    yield caption
    return decoding(problem, chain, caption, planes.objective_lines(state))


@told_later
def tell_trained(problem: Problem, chain: Chain, state: Round) -> Telling:
    result = "Now Viterbi labels the stroke." if problem.ordered else "Each point is labelled alone."
    yield (caption := planes.end_words(state, result))
    story = decoding(problem, chain, caption, planes.objective_lines(state))
    if not problem.ordered:
        return story
    return replace(story, marks=[line(problem.stroke, chain.alone.predict(problem.stroke), "alone"), *story.marks[1:]])


@told_later
def tell_viterbi(problem: Problem, chain: Chain, t: int) -> Telling:
    stroke, names, scores = problem.stroke, problem.data.classes, chain.alone.scores(problem.stroke)
    best, came_from = forward(scores[: t + 1], chain.switches)
    so_far, own = backward(best, came_from), int(scores[t].argmax())
    leader, runner_up = np.argsort(-best[t], kind="stable")[:2]
    source = came_from[t, leader]
    caption = (
        f"Viterbi keeps the best way to reach each class. Alone, this point is {names[own]}; the best way here ends "
        f"in {names[leader]}, {num(best[t, leader] - best[t, runner_up])} ahead of {names[runner_up]}."
    )
    yield caption
    terms = best[t - 1, source], chain.switches[source, leader], scores[t, leader]
    earlier, switch, here = operands(best[t, leader], lambda *terms: sum(terms), *terms)
    formula = [
        r"\text{best} = \text{before} + \text{switch} + w \cdot x",
        rf"= {tex(earlier)} + {factor(switch)} + {factor(here)}",
        rf"\text{{each class: }}{tex_vector(best[t])}",
    ]
    marks = [
        Segments(stroke[t:-1], stroke[t + 1 :], role="faint", label="still to come"),
        line(stroke[: t + 1], so_far, "best so far"),
        Rings(stroke[t], label="this point", role="focus"),
    ]
    decoded = np.append(so_far, np.full(len(stroke) - t - 1, NO_GROUP))
    story = picture(problem, chain, caption, formula, marks, alone=scores.argmax(axis=1), decoded=decoded)
    return replace(story, question=WhichClass("Which class leads when Viterbi gets here?", stroke[t], int(leader)))


@told_later
def tell_decoded(problem: Problem, chain: Chain, state: Round) -> Telling:
    alone = chain.alone.predict(problem.stroke)
    overruled = problem.stroke[alone != chain.decoded]
    caption = (
        f"Tracing back from the end gives the best labelling, with {switches_in(chain.decoded)} in place of "
        f"{np.count_nonzero(np.diff(alone))}: neighbours overrule {count(len(overruled), 'point')}."
    )
    if state.outcome != "converged":
        caption += " Training stopped short of the optimum."
    yield caption
    formula = [rf"\max_y\ \text{{score}}(y) = {tex(chain.score(problem.stroke, chain.decoded))}"]
    return decoding(problem, chain, caption, formula, Rings(overruled, label="overruled", role="focus"))
