"""What logistic regression shows of word counts: a weight for each word, and the messages pulled apart by them."""

from dataclasses import replace

import numpy as np

from playground.algorithms.shared.texts import MOST_BARS, Texts
from playground.core.marks import Labels, Rings
from playground.core.questions import WhichClass
from playground.core.step import Story
from playground.textbook.arrays import Array


def per_word(texts: Texts, theta: Array) -> tuple[float, Array]:
    """One row of θ, for the unscaled counts: the score of an empty message, and each word's weight."""
    empty = texts.prepared(np.zeros((1, len(texts.words))))[0]
    return float(theta[0] + theta[1:] @ empty), theta[1:] / (texts.data.scaler.unit if texts.data.scaler else 1)


def in_words(texts: Texts, story: Story, rows: Array, final: Array) -> Story:
    """`rows` hold the weights of each class's score, and `final` those that descent is heading for."""
    places, (messages, words) = texts.data.rows, texts.uses
    marks = [replace(mark, at=places[mark.at]) for mark in story.marks if isinstance(mark, Rings | Labels)]
    if isinstance(question := story.question, WhichClass):
        question = replace(question, at=places[question.at])
    start, weights = per_word(texts, rows[1] - rows[0])
    final_weights = per_word(texts, final[1] - final[0])[1]
    heaviest = np.argsort(-np.abs(weights) * np.sqrt(texts.spread), kind="stable")[:MOST_BARS]
    charts = [texts.balance(weights, heaviest, (0, 1)), story.charts[0]]
    story, times = replace(story, marks=marks, question=question, charts=charts), texts.counts[messages, words]
    if not weights.any():  # all messages would lie on one spot
        return texts.on_map(story)
    return texts.on_scales(story, start, weights[words] * times, final_weights[words] * times)
