"""The tables of logistic regression by hand."""

import numpy as np

from playground.algorithms.linear.descent import GradientStep
from playground.algorithms.linear.descent_working import MOST_CLASSES, batch_of, input_columns, loss_table
from playground.algorithms.linear.logistic_regression.model import CrossEntropy
from playground.algorithms.linear.logistic_regression.odds import odds_of
from playground.core.charts import Table


def probability_table(objective: CrossEntropy, step: GradientStep) -> Table:
    classes, theta, rows = objective.data.classes, step.before, batch_of(objective, step)
    scores = objective.model(theta).sums(objective.X[rows]).T[-len(theta) :]
    P = objective.link(scores)
    if len(theta) > 1:
        shown = list(enumerate(classes[:MOST_CLASSES]))
        columns = {f"z({name})": scores[k] for k, name in shown} | {f"P({name})": P[k] for k, name in shown}
    else:
        odds = np.array(list(map(odds_of, scores[0])))
        columns = input_columns(objective, rows)
        columns |= {"y": objective.Y[0, rows], "log-odds θ·x": scores[0], "odds": odds, f"P({classes[1]})": P[0]}
    columns["cross-entropy"] = objective.point_losses(theta, rows)
    return loss_table("Probabilities and losses", objective, step, columns)
