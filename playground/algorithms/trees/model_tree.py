"""A model tree, as in Quinlan's M5: a regression tree whose leaves each hold a least-squares line.

It grows exactly as `regression_tree.py` does. So splits are chosen by the spread of the target, not by how well
the lines will fit. M5's pruning and smoothing are left out.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.trees import regression_tree
from playground.algorithms.trees.values import Fit
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.parameters import choice, integer
from playground.core.step import Steps
from playground.printing.arithmetic import average
from playground.textbook import ties
from playground.textbook.arrays import Array

ROWS_PER_COEFFICIENT = 4


@dataclass(frozen=True)
class Parameters(regression_tree.Parameters):
    criterion: str = choice(
        "deviation", "Reduce the", regression_tree.SPREADS, help="CART uses the variance, M5 the deviation."
    )
    min_samples_leaf: int | None = integer(
        None,
        "Least rows in a leaf",
        1,
        50,
        limits=(1, 100_000),
        off="auto",
        help=f"Auto is {ROWS_PER_COEFFICIENT} for each coefficient of a line. With fewer, the lines go wild.",
    )


def sloping(data: Data) -> Array:
    """Three or more categories without an order can split a leaf, but a line cannot run along them."""
    return np.array([feature.kind != "nominal" or len(feature.levels) <= 2 for feature in data.features])


def line_of(data: Data, rows: Array) -> Fit:
    X, y = data.X[rows], data.y[rows]
    centre, spans, slopes = X.mean(axis=0), np.ptp(X, axis=0), np.zeros(X.shape[1])
    used = sloping(data) & (spans > 0)
    # In units of each column's span, so that no column is too small to count.
    rises = np.linalg.lstsq((X - centre)[:, used] / spans[used], y - y.mean(), rcond=1e-9)[0]
    scale = ties.magnitude(y) + np.ptp(y) * (np.abs(centre[used]) / spans[used]).sum()
    slopes[used] = ties.zeroed(rises, scale) / spans[used]
    heights = X @ slopes
    return Fit(float(average(y)), centre, slopes if used.any() else None, X[[heights.argmin(), heights.argmax()]])


def model_tree(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    least = parameters.min_samples_leaf or ROWS_PER_COEFFICIENT * (1 + int(sloping(data).sum()))
    return regression_tree.grow(data, replace(parameters, min_samples_leaf=least), line_of)


MODEL_TREE = Algorithm(
    id="model-tree",
    title="Model tree",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=model_tree,
    pseudocode=partial(regression_tree.pseudocode, fit="line"),
    grains=("half-step", "split"),
    setup_stops=1,
    metrics={"leaves": "leaves"},
    uses_distances=False,
    accepts_nominal=True,
    works=Example(
        "auto-mpg",
        "A curve that is nearly straight piece by piece: here three lines predict better than eight means.",
        {"max_leaf_nodes": 3},
        ("weight",),
        "mpg",
    ),
    fails=Example(
        "uneven-noise",
        "Small leaves fit their lines to the noise, and the lines do not meet.",
        {"max_depth": 5, "min_samples_leaf": 3},
    ),
)
