"""What each step of self-training says and shows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from playground.algorithms.semi_supervised import labelling
from playground.algorithms.semi_supervised.labelling import hidden_accuracy, hidden_labels, originals
from playground.core.charts import Bars, Chart, Curve, Curves, Histogram, Threshold
from playground.core.marks import Labels, Mark, Rings, Segments, Sketch
from playground.core.models import Partition
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.data.dataset import UNLABELLED, Array
from playground.metrics.classification import probability_scale
from playground.printing.figures import percents_apart
from playground.printing.rounding import threshold
from playground.textbook import ties
from playground.wording import Rounded, count, num, percent, tex, tex_vector

if TYPE_CHECKING:
    from playground.algorithms.semi_supervised.self_training import State

MOST_BOLD_RINGS = 12


def confidence_chart(state: State, confidence: Array) -> Histogram:
    parameters, label = state.parameters, "confidence in the grey points"
    if parameters.criterion == "threshold":
        return Histogram(
            "Confidence",
            confidence,
            label,
            Threshold(parameters.threshold, "threshold", "sure above"),
            data_rows=state.unlabelled,
        )
    return Histogram(
        "Confidence",
        confidence,
        label,
        guides=np.sort(confidence)[-parameters.k_best :][:1],
        data_rows=state.unlabelled,
    )


def labels_chart(state: State) -> Chart:
    if not state.round:
        sizes = np.bincount(state.labels + 1, minlength=len(state.data.classes) + 1)
        return Bars(
            "Labels",
            ("unlabelled", *state.data.classes),
            sizes,
            "points",
            bins=state.labels + 1,
            data_rows=np.arange(len(state.labels)),
        )

    def total(rows: Array) -> Array:
        return np.bincount(state.rounds[rows], minlength=state.round + 1).cumsum()

    rounds = np.arange(state.round + 1)
    curves = [Curve("guessed", rounds, total(state.guessed))]
    if "wrong" in state.metrics:
        curves.append(Curve("wrong", rounds, total(state.wrong), dashed=True))
    return Curves("Labels", curves, "labels by round")


def picture(
    state: State, caption: str, formula: Sequence[str], confidence: Array | None, *extra: Mark, in_front: bool = True
) -> Story:
    """`confidence` is of the points that are still unlabelled; `in_front` is whether its chart comes first."""
    data, guessed = state.data, state.guessed
    marks = [
        Segments(state.sources[guessed], guessed, groups=state.labels[guessed], role="faint", label="from its nearest"),
        Rings(np.flatnonzero(data.y != UNLABELLED), label="given"),
        Rings(state.wrong, label="wrong guess", role="alert"),
        *extra,
    ]
    charts = [labels_chart(state)]
    if confidence is not None and len(confidence):
        charts.insert(0 if in_front else 1, confidence_chart(state, confidence))
    values = {"labelled in round": np.where(state.rounds > 0, state.rounds, np.nan)}
    if confidence is not None:
        values["confidence"] = np.full(len(data.y), np.nan)
        values["confidence"][state.unlabelled] = confidence
    return Story(caption, formula, marks, charts, values=values, labels=state.labels[originals(data)])


def confidence_of(state: State, model: Partition) -> Array:
    rest = state.unlabelled
    return model.probabilities(state.data.X[rest]).max(axis=1) if len(rest) else np.empty(0)


@told_later
def tell_start(state: State) -> Telling:
    grey = len(state.unlabelled)
    caption = (
        f"{count(len(state.labels) - grey, 'point has', 'points have')} a label, and {grey:,} "
        f"{'is' if grey == 1 else 'are'} grey. The learner will label the grey ones itself, the surest first."
    )
    yield caption
    return picture(state, caption, [], None)


@told_later
def tell_trained(state: State, model: Partition, before: Partition | None) -> Telling:
    guessed, given = len(state.guessed), int((state.data.y != UNLABELLED).sum())
    accuracy = hidden_accuracy(state.data, model)
    score = "" if accuracy is None else f" It gets {percent(accuracy)} of the hidden labels right."
    if before is None:
        caption = f"Train on the {given:,} given labels alone.{score}"
        yield caption
        return picture(state, caption, [], confidence_of(state, model))
    caption = f"Train again, on the {given:,} given labels and {count(guessed, 'guess', 'guesses')}, all alike.{score}"
    yield caption
    formula = [rf"n = {given} + {guessed} = {given + guessed}"]
    return picture(state, caption, formula, confidence_of(state, model), Sketch(before, label="boundary before"))


@told_later
def tell_picked(state: State, probabilities: Array, picked: Array) -> Telling:
    parameters, rest, confidence = state.parameters, state.unlabelled, probabilities.max(axis=1)
    # The nearest case to the line: the least sure that is picked, or else the surest that is not.
    edge = picked[confidence[picked].argmin()] if len(picked) else confidence.argmax()
    name, least, grey = state.data.name(rest[edge]), confidence[edge], count(len(rest), "grey point")
    line, test = Rounded(parameters.threshold), ""
    if parameters.criterion == "k_best":
        caption = f"Of {grey}, pick the {len(picked):,} surest. The least sure of those is {name}, at {num(least)}."
    elif not len(picked):
        least = threshold(least, [line]) if ties.below(least, line, probability_scale(least)) else line
        caption = f"No grey point is surer than {num(line)}. The nearest is {name}, at {num(least)}."
        test = rf" \le {tex(line)}"
    else:
        least = threshold(least, [line])
        caption = (
            f"Of {grey}, {count(len(picked), 'is', 'are')} surer than {num(line)}. "
            f"The least sure of those is {name}, at {num(least)}."
        )
        test = f" > {tex(line)}"
    caption = f"Round {state.round + 1}. {caption}"
    yield caption
    shares = [least if share == confidence[edge] else share for share in probabilities[edge]]
    formula = [rf"P = {tex_vector(shares)}", rf"\max P = {tex(least)}{test}"]
    rings = Rings(rest[picked], label="picked", role="focus" if len(picked) <= MOST_BOLD_RINGS else "faint")
    tag = Labels([rest[edge]], [num(least)], role="focus")
    return picture(state, caption, formula, confidence, rings, tag)


@told_later
def tell_labelled(state: State, rows: Array, probabilities: Array, model: Partition) -> Telling:
    wrong = np.intersect1d(rows, state.wrong)
    caught = int(np.isin(state.sources[wrong], state.wrong).sum())
    caption = f"{count(len(rows), 'point takes', 'points take')} the class that the model predicts."
    if len(wrong):
        caption += f" {count(len(wrong), 'guess is', 'guesses are')} wrong"
        caption += f"; {count(caught, 'lies', 'lie')} by an earlier mistake." if caught else ", but it cannot know."
    elif (hidden_labels(state.data)[rows] != UNLABELLED).all():
        caption += " The hidden labels agree."
    yield caption
    edge = probabilities.max(axis=1).argmin()
    row, guess = int(rows[edge]), int(state.labels[rows[edge]])
    formula = [rf"P = {tex_vector(probabilities[edge])}", rf"\hat y = \arg\max P = \text{{class }} {guess + 1}"]
    tag = Labels([row], [state.data.classes[guess]], role="focus")
    story = picture(state, caption, formula, confidence_of(state, model), tag, in_front=False)
    return replace(story, question=WhichClass("Which label will this point take?", [row], guess))


@told_later
def tell_end(state: State, model: Partition, first: Partition, outcome: str) -> Telling:
    parameters, left = state.parameters, len(state.unlabelled)
    caption = {
        "all labelled": f"After {count(state.round, 'round')} every point has a label.",
        "out of rounds": f"Round {state.round} was the last, with {count(left, 'point')} still grey.",
        "unsure": f"It stops, unsure of {count(left, 'point')}.",
    }[outcome]
    start, end = hidden_accuracy(state.data, first), hidden_accuracy(state.data, model)
    if not state.round:
        caption += " Nothing was learnt from them: lower the threshold, or label the k surest."
    elif start is not None and end is not None:
        was, now = percents_apart(start, end)
        change = f"stayed at {now}" if was == now else f"{'rose' if end > start else 'fell'} from {was} to {now}"
        caption += (
            f" Accuracy on the hidden labels {change}; {count(len(state.wrong), 'guess is', 'guesses are')} wrong."
        )
    yield caption
    alone = Sketch(first, label="given labels alone")
    story = picture(state, caption, [], confidence_of(state, model), alone, in_front=not state.round)
    if state.round:
        return story
    offer = labelling.setting("Label the k surest", parameters, criterion="k_best")
    return replace(story, offer=("No point was sure enough.", offer))
