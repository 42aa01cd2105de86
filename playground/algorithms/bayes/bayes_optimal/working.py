"""The tables that a student would write for the Bayes optimal classifier."""

import numpy as np

from playground.algorithms.bayes.bayes_optimal.model import FEW, Vote
from playground.core.charts import Table
from playground.textbook.arrays import Array
from playground.textbook.bayes.bayes_optimal import label_likelihoods
from playground.wording import num


def listed(model: Vote) -> tuple[Array, str]:
    """The most probable hypotheses, and what a title must add if there are others."""
    shown = np.sort(np.argsort(model.mistakes, kind="stable")[:FEW])
    return shown, f" (the top {FEW} of {len(model.mistakes):,})" * (len(shown) < len(model.mistakes))


def update_table(before: Vote, after: Vote, x: Array) -> Table:
    shown, remark = listed(after)
    right, wrong = label_likelihoods(len(after.classes), after.noise)
    likelihoods, said = np.where(after.mistakes == before.mistakes, right, wrong), after.hypotheses.predict(x[None])[0]
    columns = before.posterior, likelihoods, before.posterior * likelihoods, after.posterior
    rows = [[f"h{h + 1}", after.classes[said[h]], *(num(column[h]) for column in columns)] for h in shown]
    rows.append(["sum of all", "", "1", "", num(columns[2].sum()), "1"])
    return Table(f"Bayes' rule{remark}", ["h", "says", "prior", "P(y | x, h)", "product", "posterior"], rows)


def vote_table(model: Vote, query: Array) -> Table:
    shown, remark = listed(model)
    said, posterior = model.hypotheses.predict(query[None])[0], model.posterior
    votes = model.probabilities(query[None])[0]
    classes = np.sort(np.argsort(-votes, kind="stable")[:4])
    rows = [[f"h{h + 1}", num(posterior[h]), *(num(posterior[h] * (said[h] == c)) for c in classes)] for h in shown]
    rows.append(["sum of all", "1", *(num(votes[c]) for c in classes)])
    header = ["h", "P(h | D)", *(f"for {model.classes[c]}" for c in classes)]
    return Table(f"The vote at the query point{remark}", header, rows, [len(rows) - 1])
