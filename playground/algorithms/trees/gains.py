"""The working behind a split of classes: its formulas, its place on the impurity curve, and the table of its rivals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playground.algorithms.trees.tree_models import TreeModel, stretches
from playground.core.charts import Table
from playground.core.charts.trees import Impurity
from playground.printing.arithmetic import tex_weighted_mean
from playground.printing.rounding import operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.information import entropy, gini, proportions
from playground.textbook.ties import SUMMED
from playground.textbook.trees import decision_tree as textbook
from playground.textbook.trees.growth import Candidate, Leaf
from playground.textbook.trees.splits import Rules, Splits, possible_splits
from playground.textbook.trees.tree import Path
from playground.wording import num, shortened, tex

MERITS = {"entropy": "information gain", "gain_ratio": "gain ratio", "gini": "Gini gain", "error": "error reduction"}
IMPURITIES = {"entropy": entropy, "gain_ratio": entropy, "gini": gini, "error": textbook.classification_error}


class Measure(NamedTuple):
    name: str
    short: str
    symbol: str


MEASURES: dict[Callable[[Array], Array], Measure] = {
    entropy: Measure("entropy", "entropy", "H"),
    gini: Measure("Gini impurity", "Gini", "G"),
    textbook.classification_error: Measure("classification error", "error", "E"),
}


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that the tree grows on, and how it chooses its splits."""

    X: Array
    Y: Array
    rules: Rules
    criterion: str

    def merit(self, candidate: Candidate) -> float:
        return textbook.gain_ratio(candidate) if self.criterion == "gain_ratio" else candidate.gain

    def splits_by_feature(self, leaf: Leaf) -> list[Splits]:
        Y, features = textbook.weighted(self.Y, leaf.sample), range(self.X.shape[1])
        return [splits for j in features for splits in possible_splits(self.X, leaf.sample.rows, Y, [j], self.rules)]

    def rivals(self, leaf: Leaf) -> list[Candidate]:
        """Each feature's best, the best of all first. With few features, some losing thresholds too."""
        assert leaf.best
        found, most = self.splits_by_feature(leaf), 3 if self.X.shape[1] <= 2 else 1
        tried = [textbook.least_impure(stretch, self.rules) for splits in found for stretch in stretches(splits, most)]
        merits = np.array(list(map(self.merit, tried)))
        # A lopsided threshold may have a higher ratio than its feature's best, but is never in the running.
        eligible = ties.at_most(merits, self.merit(leaf.best), SUMMED)
        return [tried[index] for index in ties.argsort(-merits, SUMMED) if eligible[index]]


def impurity_formula(counts: Array, rules: Rules) -> list[str]:
    result = f"= {figure(float(rules.impurity(counts)))}"
    if rules.impurity is textbook.classification_error:
        return [rf"E = 1 - \frac{{{tex(counts.max())}}}{{{tex(counts.sum())}}}", result]
    fractions = [rf"\frac{{{tex(size)}}}{{{tex(counts.sum())}}}" for size in counts if size]
    if rules.impurity is gini:
        start, terms = "G = 1 - ", [rf"\left({p}\right)^2" for p in fractions]
    else:
        start, terms = "H = -", [rf"{p} \log_2 {p}" for p in fractions]
    shown = shortened(terms, r"\cdots", most=3)
    return [start + " - ".join(shown[:2]), "".join(rf"-\ {term} " for term in shown[2:]) + result]


def gain_formula(best: Candidate, rules: Rules, by_ratio: bool = False) -> list[str]:
    """Worked back from its last line, so that each result has the digits that the next line needs."""
    gain, ratio = best.gain, []
    if by_ratio:
        gain, information = operands(textbook.gain_ratio(best), np.divide, gain, textbook.split_information(best))
        ratio = [rf"\text{{ratio}} = {tex(gain)} / {tex(information)} = {tex(textbook.gain_ratio(best))}"]
    known = best.sums.sum() / (best.sums.sum() + best.missing)
    known, before, after = operands(
        gain, lambda known, before, after: known * (before - after), known, best.before, best.after
    )
    difference = f"{tex(before)} - {tex(after)}"
    difference = rf"{tex(known)}\,({difference})" if best.missing else difference
    symbol = MEASURES[rules.impurity].symbol
    branches = tex_weighted_mean(best.sums.sum(axis=1), rules.impurity(best.sums), after)
    return [rf"{symbol}_{{\text{{after}}}} = {branches}", rf"\text{{gain}} = {difference} = {tex(gain)}", *ratio]


def figure(value: float) -> str:
    """Three decimals, which line up in a table, unless they would leave little of the number."""
    return num(value) if 0 < value < 0.01 else f"{value:.3f}"


def impurity_chart(
    model: TreeModel, rules: Rules, label: str, parent: Array, children: Sequence[Array], names: Sequence[str]
) -> Impurity:
    """From the class counts of a node, called `label`, and of the nodes that share its rows."""
    classes = model.data.classes
    shown = 1 if len(classes) == 2 else int(parent.argmax())
    others = max(int(np.count_nonzero(parent)) - 1, 1)
    p = np.sin(np.linspace(0, np.pi / 2, 81))[:, None] ** 2  # closer together where the curve is steep
    least = rules.impurity(np.hstack([p, 1 - p]))
    most = rules.impurity(np.hstack([p, np.tile((1 - p) / others, others)]))
    counts = np.array([parent, *children])
    nodes = np.column_stack([proportions(counts)[:, shown], rules.impurity(counts)])
    sizes = counts[1:].sum(axis=1)
    gain = max(ties.zeroed(nodes[0, 1] - proportions(sizes) @ nodes[1:, 1], SUMMED), 0) if len(sizes) else 0
    return Impurity(
        "Impurity",
        MEASURES[rules.impurity].name + " (bits)" * (rules.impurity is entropy),
        classes[shown],
        np.column_stack([p, least, most]),
        nodes[0],
        f"{label}: {figure(nodes[0, 1])}",
        nodes[1:],
        sizes,
        names,
        f"gain {figure(gain)}",
    )


def split_chart(model: TreeModel, best: Candidate, rules: Rules) -> Impurity:
    """Of the rows that have a value for the split's feature."""
    answers = [model.texts.answer(best.split, branch) for branch in range(len(best.sums))]
    label = "rows with a value" if best.missing else "parent"
    return impurity_chart(model, rules, label, best.sums.sum(axis=0), list(best.sums), answers)


def subtree_chart(model: TreeModel, path: Path, rules: Rules) -> Impurity:
    """A node, and any leaves below it."""
    top = model.root.at(path)
    leaves = [node.value for _, node in top.walk() if top.split and not node.split]
    label = "this node" if path else "root"
    chart = impurity_chart(model, rules, label, top.value, leaves, ["leaf"] * len(leaves))
    several_splits = sum(bool(node.split) for _, node in top.walk()) > 1
    return replace(chart, gain=f"total {chart.gain}") if several_splits else chart


def candidate_table(model: TreeModel, tried: list[Candidate], criterion: str) -> Table:
    # Beside plain gain, the ratio is worth its room only where it guards against many-way splits.
    many_ways = criterion == "entropy" and any(each.split.levels for each in tried)
    header = ["split", f"{MEASURES[IMPURITIES[criterion]].short} after", "gain"]
    if many_ways or criterion == "gain_ratio":
        header += ["split info", "ratio"]
    rows = []
    for each in tried:
        figures = each.after, each.gain, textbook.split_information(each), textbook.gain_ratio(each)
        rows.append([model.texts.question(each.split), *map(figure, figures)][: len(header)])
    return Table("Splits", header, rows, focus=[0])
