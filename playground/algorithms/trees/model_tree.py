"""A model tree, as in Quinlan's M5: a regression tree whose leaves each hold a least-squares line.

It grows exactly as `regression_tree.py` does. So splits are chosen by the spread of the target, not by how well
the lines will fit. M5's pruning and smoothing are left out.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.trees import regression_tree
from playground.algorithms.trees.examples import three_slopes
from playground.core.algorithm import Data, Example
from playground.core.parameters import choice, integer
from playground.core.step import Steps
from playground.textbook.trees.leaf_fits import fit_line

ROWS_PER_COEFFICIENT = 4


@dataclass(frozen=True)
class Parameters(regression_tree.Parameters):
    criterion: str = choice(
        "deviation", "Criterion", regression_tree.SPREADS, help="CART uses the variance, M5 the standard deviation."
    )
    min_samples_leaf: int | None = integer(
        None,
        "Min. samples per leaf",
        1,
        50,
        limits=(1, 100_000),
        off="auto",
        help=f"Auto is {ROWS_PER_COEFFICIENT} rows for each coefficient of a line. With fewer, the lines overfit.",
    )


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    # Three or more categories without an order can split a leaf, but a line cannot run along them.
    sloping = np.array([feature.kind != "nominal" or len(feature.levels) <= 2 for feature in data.features])
    least = parameters.min_samples_leaf or ROWS_PER_COEFFICIENT * (1 + int(sloping.sum()))
    fit = partial(fit_line, sloping=sloping)
    return regression_tree.narrate(data, replace(parameters, min_samples_leaf=least), rng, fit)


MODEL_TREE = replace(
    regression_tree.REGRESSION_TREE,
    id="model-tree",
    title="Model tree",
    parameters=Parameters,
    steps=narrate,
    pseudocode=partial(regression_tree.pseudocode, fit="line"),
    twin=None,
    works=Example(
        three_slopes,
        "The data has three straight sections. The tree fits one line in each leaf, so three leaves are enough.",
        {"max_leaf_nodes": 3},
        test_share=0,
    ),
    fails=Example(
        "uneven-noise",
        "The tree is deep and its leaves hold few points, so it overfits: the line in each leaf follows the noise.",
        {"max_depth": 5, "min_samples_leaf": 3},
    ),
)
