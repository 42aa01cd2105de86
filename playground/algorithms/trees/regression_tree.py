"""A regression tree: ask the question that most reduces the spread of the target, then do the same in each branch.

Each leaf predicts the mean of its rows. Leaves are split best first. The measures are in `trees/values.py`.
"""

import heapq
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.trees.nodes import Path, Waiting
from playground.algorithms.trees.value_drawing import ValueTree
from playground.algorithms.trees.values import Fit, Scan, ValueNode, best_scan, divided, scans
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Cuts, Mark, Profile, Sketch
from playground.core.parameters import choice, integer, number
from playground.core.questions import WhereCut
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import average, tex_quotient, tex_weighted_mean
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.wording import count, num, shortened, tex

SPLIT = 1
SPREADS = {"squared_error": "variance", "deviation": "standard deviation"}
MOST_PROFILE_POINTS = 400


@dataclass(frozen=True)
class Parameters:
    criterion: str = choice("squared_error", "Reduce the", SPREADS, help="CART uses the variance, M5 the deviation.")
    max_depth: int | None = integer(3, "Most depth", 1, 12, limits=(1, 1000), off="any")
    min_samples_leaf: int | None = integer(1, "Least rows in a leaf", 1, 30, limits=(1, 100_000))
    max_leaf_nodes: int | None = integer(None, "Most leaves", 2, 40, limits=(2, 100_000), off="any")
    min_impurity_decrease: float = number(
        0, "Least reduction", 0, 0.3, limits=(0, 1e30), help="Times the share of all rows that reach the leaf."
    )


def pseudocode(parameters: Parameters, fit: str = "mean") -> tuple[str, ...]:
    return (
        f"start with one leaf, and its {fit}",
        f"find each split's drop in {SPREADS[parameters.criterion].split()[-1]}",
        f"split; each new leaf gets its {fit}",
        "repeat while a leaf may split",
    )


@dataclass(frozen=True, eq=False)
class Leaf(Waiting):
    rows: Array
    best: Scan
    splits: int  # how many were tried


def mean_of(data: Data, rows: Array) -> Fit:
    return Fit(float(average(data.y[rows])), data.X[rows].mean(axis=0))


def regression_tree(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    return grow(data, parameters, mean_of)


def grow(data: Data, parameters: Parameters, fit_to: Callable[[Data, Array], Fit]) -> Steps:
    waiting: list[Leaf] = []

    def new_leaf(path: Path, rows: Array) -> ValueNode:
        fit = fit_to(data, rows)
        may_split = len(path) != parameters.max_depth
        if may_split and misses(fit, data, rows).any() and (found := tried(data, rows, parameters)):
            best, share = best_scan(found), len(rows) / len(data.X)
            gain, splits = float(best.reductions[best.best]) * share, sum(len(scan.reductions) for scan in found)
            heapq.heappush(waiting, Leaf(gain, best.scale * share, path, rows, best, splits))
        return ValueNode(np.array([len(rows)]), fit=fit)

    model, leaves = ValueTree(new_leaf((), np.arange(len(data.X))), data), 1
    yield Step(tell_start(model, parameters), 1, model, {"leaves": leaves}, SPLIT)
    while waiting and leaves != parameters.max_leaf_nodes:
        leaf = heapq.heappop(waiting)
        yield Step(tell_candidates(model, leaf, parameters), 2, model, {"leaves": leaves})
        if reason := reason_to_stop(leaf, leaves, parameters):
            yield Step(tell_stop(model, leaf, parameters, reason), 4, model, {"leaves": leaves}, SPLIT)
            continue
        split = leaf.best.best_split
        parts = enumerate(divided(leaf.rows, split, data.X))
        children = tuple(new_leaf((*leaf.path, branch), rows) for branch, rows in parts)
        node = replace(model.root.at(leaf.path), split=split, children=children)
        before, model = model, ValueTree(model.root.with_node(leaf.path, node), data)
        leaves += len(children) - 1
        yield Step(tell_split(before, model, leaf, parameters), 3, model, {"leaves": leaves}, SPLIT)
    yield Step(tell_grown(model, parameters), 4, model, {"leaves": leaves}, SPLIT)
    return "grown"


def misses(fit: Fit | ValueTree, data: Data, rows: Array) -> Array:
    """y less its prediction, which is exactly 0 where the fit is exact by hand."""
    X, y = data.X[rows], data.y[rows]
    return ties.zeroed(y - fit.predict(X), 10 * ties.magnitude(y) + fit.scale)


def tried(data: Data, rows: Array, parameters: Parameters) -> list[Scan]:
    return scans(data, rows, parameters.criterion, parameters.min_samples_leaf or 1)


def reason_to_stop(leaf: Leaf, leaves: int, parameters: Parameters) -> str:
    if ties.below(leaf.gain, parameters.min_impurity_decrease, leaf.scale):
        gain, least = map(num, apart(leaf.gain, parameters.min_impurity_decrease))
        return f"its best reduction times its share of the rows is {gain}, under {least}"
    if parameters.max_leaf_nodes and leaves + len(leaf.best.sizes) - 1 > parameters.max_leaf_nodes:
        return f"its best split would make more than {parameters.max_leaf_nodes} leaves"
    return ""


# What each step says and shows


def variance_of(y: Array) -> float:
    return float((y - y[0]).var())  # exactly 0 if all are the same


def this_leaf(model: ValueTree, leaf: Leaf) -> list[Mark]:
    return [model.outline.box(leaf.path, "this node")] if leaf.path else []


def cut(model: ValueTree, leaf: Leaf, label: str, texts: Sequence[str] = ()) -> Cuts:
    split = leaf.best.best_split
    return Cuts(split.feature, split.borders, texts, model.outline.box(leaf.path), label=label, role="focus")


def where_cut(leaf: Leaf) -> WhereCut | None:
    split = leaf.best.best_split
    return None if split.threshold is None else WhereCut("Where is the next split?", split.feature, split.threshold)


def reduction_formula(scan: Scan, parameters: Parameters) -> list[str]:
    symbol = r"\sigma" if parameters.criterion == "deviation" else r"\sigma^2"
    sizes, spreads, reduction = scan.sizes[:, scan.best], scan.spreads[:, scan.best], scan.reductions[scan.best]
    before, after = operands(reduction, np.subtract, scan.before, scan.after(scan.best))
    return [
        rf"{symbol}_{{\text{{after}}}} = {tex_weighted_mean(sizes, spreads, after)}",
        rf"\text{{drop}} = {tex(before)} - {tex(after)} = {tex(reduction)}",
    ]


def candidate_table(model: ValueTree, found: list[Scan]) -> Table:
    """With few features there is room for the best of each stretch of thresholds."""
    stretches = max(6 // len(model.data.features), 1)
    listed = [
        (scan, part[ties.argmax(scan.reductions[part], scan.scale)])
        for scan in found
        for part in np.array_split(np.arange(len(scan.reductions)), stretches)
        if len(part)
    ]
    ranks = ties.argsort(-np.array([scan.reductions[index] for scan, index in listed]), found[0].scale)
    rows = [
        (scan.split(index).question(model.data.features), num(scan.after(index)), num(scan.reductions[index]))
        for scan, index in (listed[rank] for rank in ranks)
    ]
    return Table("Splits", ("split", "left over", "drop"), rows, focus=[0])


@told_later
def tell_start(model: ValueTree, parameters: Parameters) -> Telling:
    y, deviation = model.data.y, parameters.criterion == "deviation"
    variance = variance_of(y)
    caption = (
        f"One leaf holds all {count(len(y), 'row')}, and predicts {model.says(model.root.fit)}. "
        f"Their values have a {SPREADS[parameters.criterion]} of {num(variance**0.5 if deviation else variance)}."
    )
    yield caption
    [shown] = operands(variance**0.5, np.sqrt, variance) if deviation else [variance]
    formula = [r"\sigma^2 = \Sigma\,(y - \bar y)^2 / n", f"= {tex_quotient(variance * len(y), len(y), shown)}"]
    formula += [rf"\sigma = {tex(variance**0.5)}"] if deviation else []
    return Story(caption, formula, model.leaf_marks([()]), [model.chart(())])


@told_later
def tell_candidates(model: ValueTree, leaf: Leaf, parameters: Parameters) -> Telling:
    best, spread = leaf.best, SPREADS[parameters.criterion]
    reduction, question = best.reductions[best.best], best.best_split.question(model.data.features)
    before, after = map(num, apart(best.before, best.after(best.best)))
    caption = f"Of this leaf's {count(leaf.splits, 'possible split')}, "
    if reduction:
        caption += f"“{question}” cuts the {spread} most: from {before} to {after}."
    else:
        caption += f"none cuts the {spread} of {before}. The first is “{question}”."
    yield caption
    found = tried(model.data, leaf.rows, parameters)
    marks = [*model.leaf_marks([]), *this_leaf(model, leaf), cut(model, leaf, "best split", [num(reduction)])]
    for scan in found:
        if scan.gaps is not None and len(scan.reductions) > 1:
            shown = slice(None, None, len(scan.reductions) // MOST_PROFILE_POINTS + 1)
            thresholds, heights = scan.gaps[:, shown].mean(axis=0), scan.reductions[shown] / (reduction or 1)
            marks.append(Profile(scan.feature, thresholds, heights, label="drop at each cut", role="focus"))
    charts = [candidate_table(model, found), model.chart(leaf.path)]
    return Story(caption, reduction_formula(best, parameters), marks, charts, question=where_cut(leaf))


@told_later
def tell_split(before: ValueTree, model: ValueTree, leaf: Leaf, parameters: Parameters) -> Telling:
    split, features = leaf.best.best_split, model.data.features
    paths = [(*leaf.path, branch) for branch in range(len(split.shares))]
    branches = (
        f"{split.answer(path[-1], features)} gets {count(node.size, 'row')} and {model.says(node.fit)}"
        for path, node in zip(paths, map(model.root.at, paths), strict=True)
    )
    caption = f"Split on “{split.question(features)}”: {'; '.join(shortened(branches, most=3))}."
    yield caption
    marks = [*model.leaf_marks(paths), *this_leaf(model, leaf), Sketch(before, label="before")]
    charts = [model.chart(leaf.path), candidate_table(model, tried(model.data, leaf.rows, parameters))]
    return Story(caption, reduction_formula(leaf.best, parameters), marks, charts, question=where_cut(leaf))


@told_later
def tell_stop(model: ValueTree, leaf: Leaf, parameters: Parameters, reason: str) -> Telling:
    caption = f"The leaf with {count(len(leaf.rows), 'row')} stays whole: {reason}."
    yield caption
    marks = [*model.leaf_marks([leaf.path]), *this_leaf(model, leaf)]
    return Story(caption, reduction_formula(leaf.best, parameters), marks, [model.chart(leaf.path)])


@told_later
def tell_grown(model: ValueTree, parameters: Parameters) -> Telling:
    data, paths = model.data, [path for path, _ in model.leaves]
    depth, errors = max(map(len, paths)), misses(model, data, np.arange(len(data.y)))
    if len(paths) == parameters.max_leaf_nodes or depth == parameters.max_depth:
        ending = f"It has reached the {'leaf' if len(paths) == parameters.max_leaf_nodes else 'depth'} limit"
    else:
        ending = "No leaf can usefully be split"
    caption = (
        f"The tree is grown: {count(len(paths), 'leaf', 'leaves')}, depth {depth}. {ending}. "
        f"The mean squared error is {num(np.mean(errors**2))}, against {num(variance_of(data.y))} "
        "for always saying the mean."
    )
    yield caption
    formula = [rf"\text{{MSE}} = {tex_quotient(float(errors @ errors), len(errors))}"]
    brief = len(data.features) <= 2 and (model.root.fit.slopes is None or len(paths) <= 4)
    return Story(caption, formula, model.leaf_marks(paths if brief else []), [model.chart(None)])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if parameters.criterion == "deviation" or any(len(f.levels) > 2 for f in data.features if f.kind == "nominal"):
        return None
    shared = ("max_depth", "min_samples_leaf", "max_leaf_nodes", "min_impurity_decrease")
    settings = {name: getattr(parameters, name) for name in shared} | {"random_state": 0}
    return Twin("sklearn.tree.DecisionTreeRegressor", settings, exact=len(data.features) == 1)


REGRESSION_TREE = Algorithm(
    id="regression-tree",
    title="Regression tree",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=regression_tree,
    pseudocode=pseudocode,
    grains=("half-step", "split"),
    setup_stops=1,
    metrics={"leaves": "leaves"},
    uses_distances=False,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        "steps", "Values that jump between levels, in any units. Its rules can be read.", {"max_leaf_nodes": 4}
    ),
    fails=Example("line", "Even a straight line becomes a staircase, which is flat beyond the last point."),
)
