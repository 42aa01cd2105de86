"""A naive Bayes model as densities on the canvas and as tables beside it."""

from collections.abc import Sequence

import numpy as np

from playground.algorithms.bayes.factors import Factors
from playground.algorithms.bayes.gaussian_marks import ellipse
from playground.algorithms.bayes.likelihoods import Gaussian
from playground.algorithms.bayes.logarithms import from_log
from playground.core.charts import Table
from playground.core.marks import Labels, Mark, Rings
from playground.textbook.arrays import Array
from playground.wording import num, percent

MOST_PROFILES = 120
MOST_COLUMNS = 4  # classes in a table


def densities(model: Factors, current: int = -1) -> list[Mark]:
    """Of every feature learnt so far; the canvas shows those on its axes."""
    classes, learnt = range(len(model.sizes)), model.likelihoods[: model.used]
    few = len(learnt) * len(classes) <= MOST_PROFILES
    marks: list[Mark] = [
        each.profile(j, c, "plain") for j, each in enumerate(learnt) if few or j == current for c in classes
    ]
    bells = [each for each in learnt if isinstance(each, Gaussian)]
    if few and len(bells) == len(model.likelihoods):
        for c in classes:
            means, deviations = np.array([(each.mean[c], each.deviation[c]) for each in bells]).T
            marks += ellipse(c, means, np.diag(deviations**2), "faint")
    return marks


def table(title: str, model: Factors, rows: list[list[str]], shown: Sequence[int], focus: Sequence[int]) -> Table:
    """`rows` have a cell for every class; `shown` ranks the classes, for when there are too many."""
    kept = sorted(shown[:MOST_COLUMNS])
    rows = [["start" if model.complement else "prior", *map(model.prior, range(len(model.sizes)))], *rows]
    header = ["", *(model.data.classes[c] for c in kept)]
    return Table(title, header, [[row[0], *(row[c + 1] for c in kept)] for row in rows], focus)


def counts(model: Factors, features: Sequence[int], up_to: int | None = None) -> Table:
    """With `up_to`, the classes after it are still blank."""
    rows = [row for j in features[:30] for row in model.likelihoods[j].rows(model.data.features[j].name)]
    if up_to is not None:
        rows = [row[: up_to + 2] + [""] * (len(row) - up_to - 2) for row in rows]
    return table("Counts", model, rows, sorted(range(len(model.sizes)), key=lambda c: abs(c - (up_to or 0))), ())


def working(model: Factors, x: Array, finished: bool) -> Table:
    features, classes, joint = model.evidence(x), range(len(model.sizes)), model.log_joint(x[None])[0]
    columns = [model.factors(x, features[-12:], c, joint[c]) for c in classes]
    rows = [[model.setting(x, j), *cells] for j, *cells in zip(features[-12:], *columns, strict=True)]
    if len(features) > len(rows):
        rows.insert(0, [f"{len(features) - len(rows)} more", *("…" for _ in classes)])
    rows.append(["product", *map(from_log, joint)])
    if finished and not model.complement:
        rows.append(["posterior", *map(num, model.probabilities(x[None])[0])])
    return table("Product", model, rows, np.argsort(-joint, kind="stable").tolist(), [len(rows) - (not finished)])


def spotlight(model: Factors, row: int, most: int = 1) -> list[Mark]:
    """A ring round the row, with its likeliest classes."""
    shares, names = model.probabilities(model.data.X[[row]])[0], model.data.classes
    leading = np.argsort(-shares, kind="stable")[:most]
    text = names[leading[0]] if model.complement else ", ".join(f"{names[c]} {percent(shares[c])}" for c in leading)
    return [Rings([row], label="example", role="focus"), Labels([row], [text], role="focus")]
