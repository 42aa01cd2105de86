"""The tables that a student would write for a regression tree."""

from collections.abc import Sequence

from playground.algorithms.trees.value_tree import ValueTree
from playground.algorithms.trees.working import Group, candidates_title, grouped_table, is_same_split, one_by_one
from playground.core.algorithm import Data
from playground.core.charts import Table
from playground.printing.exact import exact, exact_and_decimal
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.trees.growth import Leaf
from playground.textbook.trees.regression_tree import deviation, least_spread
from playground.textbook.trees.splits import Rules, Splits
from playground.wording import num


def spread_table(data: Data, rows: Array) -> Table:
    y, target = data.y[rows], data.target or "y"
    scale = ties.magnitude(y)
    gaps = ties.zeroed(y - y.mean(), scale)
    cells = [
        [data.label(row), num(value), exact(gap), exact(gap**2)] for row, value, gap in zip(rows, y, gaps, strict=True)
    ]
    cells.append(["sum", num(ties.zeroed(y.sum(), scale)), "0", exact(gaps @ gaps)])
    cells.append(["mean", exact(ties.zeroed(y.mean(), scale)), "0", exact_and_decimal(gaps @ gaps / len(y))])
    return Table("The node's mean and variance", ["row", target, "deviation", "squared"], cells, [len(cells) - 1])


def split_working(model: ValueTree, leaf: Leaf, found: Sequence[Splits], rules: Rules, ranking: Table) -> list[Table]:
    assert leaf.best
    y, texts = model.data.y[leaf.sample.rows], model.texts
    groups = []
    for splits in one_by_one(found):
        each = least_spread(splits, y, rules)
        sizes, centred_sums, _ = each.sums.T
        means = ties.zeroed(y.mean() + centred_sums / sizes, ties.magnitude(y))
        rows = [
            [texts.answer(each.split, branch), num(sizes[branch]), exact(means[branch]), exact(spread)]
            for branch, spread in enumerate(rules.impurity(each.sums))
        ]
        totals = [num(each.after), num(each.gain)]
        groups.append(Group(texts.question(each.split), rows, totals, is_same_split(each, leaf.best)))
    measure = "SD" if rules.impurity is deviation else "variance"
    header = ["split", "branch", "rows", "mean", measure, "weighted", "reduction"]
    candidates = grouped_table(candidates_title(len(groups), found), header, groups)
    return [spread_table(model.data, leaf.sample.rows), candidates, ranking]


def leaf_table(model: ValueTree) -> Table:
    rows = [
        [model.rule(path), num(fit.size), exact_and_decimal(fit.mean) if fit.slopes is None else model.text(fit)]
        for path, fit in model.leaves
    ]
    return Table("Each leaf as a rule", ["if", "rows", "predict"], rows)
