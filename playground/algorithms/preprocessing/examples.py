"""The small tables on which the stages of preparation open."""

from dataclasses import replace

import numpy as np

from playground.algorithms.reduction.examples import numeric_table
from playground.data.dataset import Dataset, drawn


def leaves() -> Dataset:
    """Only the width tells the species apart, and the length varies far more."""
    rng, species = np.random.default_rng(4), np.arange(36) % 2
    length = rng.permutation(np.linspace(4, 17, 36)).round(1)
    width = (np.where(species, 2.0, 1.2) + rng.normal(0, 0.14, 36)).round(2)
    return drawn(
        "Leaves", np.column_stack([length, width]), species, ("willow", "olive"), ("length (cm)", "width (cm)")
    )


def patients() -> Dataset:
    """A quarter of the weights are missing, at heights of every kind."""
    rng = np.random.default_rng(1)
    height = np.linspace(148, 202, 32).round()
    weight = (0.45 * height - 6 + rng.uniform(-6, 6, 32)).round()
    weight[2::4] = np.nan
    return numeric_table("Patients", ("height (cm)", "weight (kg)"), np.column_stack([height, weight]))


def incomes() -> Dataset:
    """Skewed and in clusters, so that the three strategies disagree."""
    rng = np.random.default_rng(0)
    clusters = (10, 26, 18), (36, 52, 12), (66, 82, 6), (112, 130, 4)
    income = np.concatenate([np.linspace(*cluster) for cluster in clusters]).round(1)
    savings = (0.5 * income + rng.uniform(0, 130, 40)).round()
    table = numeric_table("Incomes", ("income (£1,000)", "savings (£1,000)"), np.column_stack([income, savings]))
    return replace(table, chosen_features=table.axes[:1])


def few_points() -> Dataset:
    """One level cut happens to part the classes, and grazes half of the points."""
    below = np.array([[0.8, 1.2], [2.0, 1.5], [3.2, 1.2], [4.2, 2.9], [5.2, 2.8], [6.2, 2.9]])
    above = np.array([[0.4, 3.1], [1.4, 3.2], [2.4, 3.1], [3.4, 4.8], [4.6, 4.5], [5.8, 4.8]])
    return drawn("Few points", np.stack([below, above], axis=1).reshape(-1, 2), np.arange(12) % 2)
