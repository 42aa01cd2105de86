"""The tables that a student would write for a round of AdaBoost."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.ensembles.committee import Committee
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.textbook.arrays import Array
from playground.wording import num, subscript

MOST_ROUNDS, MOST_LEARNERS, MOST_CLASSES = 30, 5, 4
LARGEST_DENOMINATOR = 1000  # the weights of a third round are fractions such as 7/66 and 11/108


def weight_text(weight: float) -> str:
    return exact_and_decimal(weight, LARGEST_DENOMINATOR)


def mistakes_table(data: Data, weights: Array, predicted: Array | None = None) -> Table:
    """With what a learner has `predicted`, its mistakes are lit and their weights added up."""
    rows = [[data.label(i), data.classes[c], weight_text(weights[i])] for i, c in enumerate(data.y)]
    if predicted is None:
        return Table("Row weights", ["row", "class", "weight"], rows)
    wrong = predicted != data.y
    for i, row in enumerate(rows):
        row += [data.classes[predicted[i]], exact(weights[i], LARGEST_DENOMINATOR) if wrong[i] else ""]
    rows.append(["ε", "", "", "", weight_text(weights[wrong].sum())])
    header = ["row", "class", "weight", "predicted", "if wrong"]
    return Table("The weighted error", header, rows, np.flatnonzero(wrong).tolist())


def rounds_table(errors: Sequence[float], alphas: Sequence[float]) -> Table:
    rows = [
        [str(index + 1), weight_text(error), exact((1 - error) / error) if error else "∞", num(alpha)]
        for index, (error, alpha) in list(enumerate(zip(errors, alphas, strict=True)))[-MOST_ROUNDS:]
    ]
    return Table("Each learner's weight", ["round", "ε", "(1 − ε)/ε", "α"], rows, [len(rows) - 1])


def weights_table(data: Data, before: Array, wrong: Array, factors: Array, after: Array) -> Table:
    products = before * factors
    rows = [
        [data.label(i), exact(before[i], LARGEST_DENOMINATOR), exact(factors[i]), exact(products[i]), weight_text(new)]
        for i, new in enumerate(after)
    ]
    rows.append(["sum", "1", "", f"Z = {exact(products.sum())}", "1"])
    return Table("The new row weights", ["row", "weight", "factor", "product", "product / Z"], rows, wrong.tolist())


def vote_table(data: Data, committee: Committee) -> Table:
    """The rows that the vote gets wrong are lit."""
    learners = committee.counter.models[: committee.size] if committee.size <= MOST_LEARNERS else []
    said, votes = [learner.predict(data.X) for learner in learners], committee.votes(data.X)
    counted = range(len(data.classes)) if len(data.classes) <= MOST_CLASSES else range(0)
    winners = committee.predict(data.X)
    rows = []
    for i, own in enumerate(data.y):
        picks = [data.classes[each[i]] for each in said]
        rows.append([data.label(i), *picks, *map(num, votes[i, counted]), data.classes[winners[i]], data.classes[own]])
    names = [subscript("h", index + 1) for index in range(len(said))]
    header = ["row", *names, *(f"Σα for {data.classes[c]}" for c in counted), "vote", "class"]
    return Table("The weighted vote", header, rows, np.flatnonzero(winners != data.y).tolist())
