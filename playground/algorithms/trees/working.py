"""The tables that a student would write for a tree of classes, and for One-R."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from playground.algorithms.trees.gains import MEASURES, Problem, figure
from playground.algorithms.trees.rules import RuleModel
from playground.algorithms.trees.tree_models import TreeModel, stretches
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.textbook.arrays import Array
from playground.textbook.information import entropy, gini, proportions
from playground.textbook.trees.decision_tree import least_impure
from playground.textbook.trees.growth import Candidate, Leaf
from playground.textbook.trees.splits import Rules, Splits
from playground.wording import listing

MOST_SPLITS, MOST_CLASSES, MOST_GROUPED = 40, 4, 4
MOST_RULES = 12


class Group(NamedTuple):
    """Rows of a table that belong together, such as a split's branches."""

    name: str
    rows: list[list[str]]
    totals: list[str]
    lit: bool = False


def grouped_table(title: str, header: Sequence[str], groups: Iterable[Group]) -> Table:
    """A group's name and totals stand beside its first row."""
    rows: list[list[str]] = []
    focus: list[int] = []
    for name, (first, *others), totals, lit in groups:
        if lit:
            focus += range(len(rows), len(rows) + 1 + len(others))
        rows.append([name, *first, *totals])
        rows += [["", *row] + [""] * len(totals) for row in others]
    return Table(title, header, rows, focus)


def class_headings(classes: Sequence[str]) -> list[str]:
    return list(classes) if len(classes) <= MOST_CLASSES else ["classes"]


def class_cells(classes: Sequence[str], counts: Array) -> list[str]:
    """Many classes share one cell."""
    if len(classes) <= MOST_CLASSES:
        return list(map(exact, counts))
    return [listing((f"{exact(size)} {name}" for name, size in zip(classes, counts, strict=True) if size), 4)]


def impurity_table(classes: Sequence[str], counts: Array, rules: Rules) -> Table:
    name, shares = MEASURES[rules.impurity].name, proportions(counts)
    header = ["class", "rows", "p"]
    rows = [[classes[c], exact(counts[c]), exact(shares[c])] for c in np.flatnonzero(counts).tolist()]
    present, result = shares[counts > 0], figure(float(rules.impurity(counts)))
    if rules.impurity is entropy:
        header.append("−p log₂ p")
        rows = [[*row, figure(0.0 - p * np.log2(p))] for row, p in zip(rows, present, strict=True)]
        rows.append([f"{name}: the sum", "", "", result])
    elif rules.impurity is gini:
        header.append("p²")
        rows = [[*row, exact_and_decimal(p**2)] for row, p in zip(rows, present, strict=True)]
        rows.append([f"{name}: 1 − the sum", "", "", result])
    else:
        rows.append([f"{name}: 1 − the largest", "", result])
    return Table(f"The node's {name}", header, rows, [len(rows) - 1])


def one_by_one(found: Sequence[Splits]) -> list[Splits]:
    """Every split. Of very many, the same number of stretches of each feature, which each have a best."""
    found = found[:MOST_SPLITS]
    few = sum(len(splits.sums) for splits in found) <= MOST_SPLITS
    return [each for splits in found for each in stretches(splits, MOST_SPLITS if few else MOST_SPLITS // len(found))]


def candidates_title(listed: int, found: Sequence[Splits]) -> str:
    total = sum(len(splits.sums) for splits in found)
    return "Each candidate split" if listed == total else f"{listed} of the {total} candidate splits"


def is_same_split(one: Candidate, other: Candidate) -> bool:
    return (one.split.feature, one.split.gap) == (other.split.feature, other.split.gap)


def split_working(model: TreeModel, leaf: Leaf, problem: Problem, ranking: Table) -> list[Table]:
    assert leaf.best
    classes, rules, texts = model.data.classes, problem.rules, model.texts
    found, groups = problem.splits_by_feature(leaf), []
    for splits in one_by_one(found):
        each = least_impure(splits, rules)
        answers = [texts.answer(each.split, branch) for branch in range(len(each.sums))]
        group = split_group(classes, texts.question(each.split), answers, each, rules)
        groups.append(group._replace(lit=is_same_split(each, leaf.best)))
    header = ["split", "branch", *class_headings(classes), MEASURES[rules.impurity].short, "weighted", "gain"]
    node = impurity_table(classes, model.root.at(leaf.path).value, rules)
    tables = [node, grouped_table(candidates_title(len(groups), found), header, groups), ranking]
    if rules.impurity is gini and (two_way := list(two_way_splits(model, found[:MOST_SPLITS], rules))):
        tables.append(grouped_table("CART's two-way splits, for comparison", header, two_way))
    return tables


def split_group(classes: Sequence[str], question: str, answers: Sequence[str], split: Candidate, rules: Rules) -> Group:
    rows = [
        [answer, *class_cells(classes, counts), figure(float(rules.impurity(counts)))]
        for answer, counts in zip(answers, split.sums, strict=True)
    ]
    return Group(question, rows, [figure(split.after), figure(split.gain)])


def two_way_splits(model: TreeModel, found: Sequence[Splits], rules: Rules) -> Iterator[Group]:
    """The tree gives each category a branch, but Gini exercises often ask for the two-way splits."""
    for splits in found:
        sums, feature = splits.sums[0], model.data.features[splits.features[0]]
        if not 2 < len(sums) <= MOST_GROUPED:
            continue
        names = [feature.text(level) for level in splits.values[0]]
        for size in range(len(sums) - 1):
            for others in combinations(range(1, len(sums)), size):
                left = np.isin(range(len(sums)), (0, *others))
                sides = np.array([[sums[left].sum(axis=0), sums[~left].sum(axis=0)]])
                grouping = least_impure(splits._replace(sums=sides, values=splits.values[:, :2]), rules)
                answers = [", ".join(np.compress(side, names)) for side in (left, ~left)]
                yield split_group(model.data.classes, feature.name, answers, grouping, rules)


def leaf_table(model: TreeModel) -> Table:
    classes = model.data.classes
    rows = [
        [model.rule(path), *class_cells(classes, counts), classes[counts.argmax()]] for path, counts in model.leaves
    ]
    return Table("Each leaf as a rule", ["if", *class_headings(classes), "predict"], rows)


def rules_table(rules: Sequence[RuleModel], focus: RuleModel) -> Table:
    """One-R's rules so far, with the errors of each."""
    classes, groups = focus.data.classes, []
    for rule in rules if len(rules) <= MOST_RULES else [focus]:
        rows = [
            [rule.name(value), *class_cells(classes, rule.counts[value]), rule.says(value), rule.error_rate(value)]
            for value in rule.seen
        ]
        groups.append(Group(rule.column.name, rows, [f"{rule.errors.sum()}/{rule.counts.sum()}"], rule is focus))
    header = ["feature", "value", *class_headings(classes), "predict", "errors", "total"]
    return grouped_table("Each feature's rule", header, groups)
