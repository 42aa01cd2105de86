"""A decision tree: ask the question that best unmixes the classes, then do the same in each branch.

Leaves are split best first, so that a tree with a limited number of leaves spends them well.
The measures of a split are in `trees/splits.py`.
"""

import heapq
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.trees.drawing import TreeModel
from playground.algorithms.trees.nodes import Node, Path, Sample, Split, Waiting
from playground.algorithms.trees.splits import Candidate, Rules, best_candidate, candidates, weights_of
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Table
from playground.core.marks import Cuts, Mark, Rings
from playground.core.parameters import choice, integer, number
from playground.core.questions import WhereCut
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.arithmetic import tex_quotient, tex_weighted_mean
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED
from playground.wording import count, listing, num, shortened, tex

SPLIT = 1
MERITS = {"entropy": "information gain", "gain_ratio": "gain ratio", "gini": "Gini gain"}


@dataclass(frozen=True)
class Parameters:
    criterion: str = choice(
        "entropy", "Split by", MERITS, help="ID3 uses information gain, C4.5 gain ratio, CART Gini."
    )
    max_depth: int | None = integer(None, "Most depth", 1, 12, limits=(1, 1000), off="any")
    min_samples_leaf: int = integer(1, "Least rows in a leaf", 1, 30, limits=(1, 100_000))
    max_leaf_nodes: int | None = integer(None, "Most leaves", 2, 40, limits=(2, 100_000), off="any")
    min_impurity_decrease: float = number(
        0, "Least gain", 0, 0.3, limits=(0, 10), help="The gain times the share of all rows that reach the leaf."
    )
    significance: float | None = number(
        None,
        "χ² stop at p",
        0.001,
        0.5,
        limits=(0, 1),
        log=True,
        off="off",
        help="Split only if the p-value is at most this.",
    )
    missing: str = choice(
        "fractional",
        "If missing",
        {"fractional": "share the row", "majority": "biggest branch"},
        help="Where a row goes when it lacks the value that a node asks for.",
    )
    pruning: str = choice("none", "Pruning", {"none": "off", "reduced-error": "held-out fold"})
    folds: int = integer(3, "Hold out one fold of", 2, 10, when={"pruning": ("reduced-error",)})


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    return (
        "start with all rows in one leaf",
        f"find each split's {MERITS[parameters.criterion]}",
        "split the leaf by the best one",
        "repeat while a leaf is mixed and may split",
        *(["prune what the held-out fold rejects"] if parameters.pruning != "none" else []),
    )


@dataclass(frozen=True, eq=False)
class Leaf(Waiting):
    sample: Sample
    best: Candidate | None


def decision_tree(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    rows = np.arange(len(data.X))
    held_out = rows[:0]
    if parameters.pruning != "none":
        if len(rows) < parameters.folds:
            raise InputError(
                f"Holding out one fold of {parameters.folds} needs at least {parameters.folds} training rows."
            )
        shuffled = rng.permutation(rows)
        held_out = shuffled[np.argsort(data.y[shuffled], kind="stable")][parameters.folds - 1 :: parameters.folds]
    model = yield from grow(data, parameters, np.delete(rows, held_out), held_out)
    if len(held_out):
        model = yield from prune(model, held_out)
    return "pruned" if len(held_out) else "grown"


def grow(data: Data, parameters: Parameters, rows: Array, held_out: Array) -> Generator[Step, None, TreeModel]:
    rules = Rules(parameters.criterion, parameters.min_samples_leaf, parameters.missing)
    waiting: list[Leaf] = []
    total = weights_of(data, Sample.whole(rows)).sum()

    def new_leaf(path: Path, sample: Sample) -> Node:
        node = Node.of(data.y[sample.rows], weights_of(data, sample), len(data.classes))
        divisible = np.count_nonzero(node.counts) > 1 and ties.at_most(2, sample.weights.sum(), SUMMED)
        if divisible and len(path) != parameters.max_depth:
            best, share = best_candidate(data, sample, rules), float(node.counts.sum() / total)
            heapq.heappush(waiting, Leaf(best.gain * share if best else 0, SUMMED * share, path, sample, best))
        return node

    model, leaves = TreeModel(new_leaf((), Sample.whole(rows)), data), 1
    yield Step(tell_start(model, rules, held_out), 1, model, {"leaves": leaves})
    while waiting and leaves != parameters.max_leaf_nodes:
        leaf = heapq.heappop(waiting)
        if leaf.best:
            yield Step(tell_candidates(model, leaf, rules), 2, model, {"leaves": leaves})
        if reason := reason_to_stop(leaf, leaves, parameters):
            yield Step(tell_stop(model, leaf.path, reason), 4, model, {"leaves": leaves}, SPLIT)
            continue
        assert leaf.best
        parts = leaf.sample.divided(leaf.best.split, data.X)
        children = tuple(new_leaf((*leaf.path, branch), part) for branch, part in enumerate(parts))
        node = Node(model.root.at(leaf.path).counts, leaf.best.split, children)
        model, leaves = TreeModel(model.root.with_node(leaf.path, node), data), leaves + len(children) - 1
        yield Step(tell_split(model, leaf, rules), 3, model, {"leaves": leaves}, SPLIT)
    yield Step(tell_grown(model, parameters), 4, model, {"leaves": leaves}, SPLIT)
    return model


def reason_to_stop(leaf: Leaf, leaves: int, parameters: Parameters) -> str:
    if leaf.best is None:
        least = parameters.min_samples_leaf
        return "no question tells its rows apart" if least == 1 else f"no split leaves {least} rows in every branch"
    if ties.below(leaf.gain, parameters.min_impurity_decrease, leaf.scale):
        gain, needed = map(num, apart(leaf.gain, parameters.min_impurity_decrease))
        return f"its gain times its share of the rows is {gain}, under {needed}"
    if parameters.max_leaf_nodes and leaves + len(leaf.best.table) - 1 > parameters.max_leaf_nodes:
        return f"its best split would make more than {parameters.max_leaf_nodes} leaves"
    if parameters.significance is not None:
        statistic, p = leaf.best.chi_squared()
        if p > parameters.significance:
            found, most = map(num, apart(p, parameters.significance))
            return f"its best split could be chance: χ² = {num(statistic)}, and p = {found} is over {most}"
    return ""


def prune(model: TreeModel, held_out: Array) -> Generator[Step, None, TreeModel]:
    """Reduced-error pruning: from the bottom up, a subtree becomes a leaf unless that costs held-out errors."""
    X, y = model.data.X, model.data.y
    reaching = {path: sample for path, _, sample in model.root.route(X, Sample.whole(held_out))}
    leaves = count_leaves(model.root)
    for path in reversed([path for path, node in model.root.walk() if node.split]):
        subtree, sample = model.root.at(path), reaching.get(path, Sample.whole(held_out[:0]))
        weights = weights_of(model.data, sample)
        as_subtree, as_leaf = (
            float(weights @ (node.proportions(X[sample.rows]).argmax(axis=1) != y[sample.rows]))
            for node in (subtree, Node(subtree.counts))
        )
        if not ties.zeroed(as_leaf - as_subtree, SUMMED * weights.sum()):
            as_leaf = as_subtree
        yield Step(tell_trial(model, path, sample, as_subtree, as_leaf), 5, model, {"leaves": leaves})
        if as_leaf <= as_subtree:
            model = TreeModel(model.root.with_node(path, Node(subtree.counts)), model.data)
            leaves -= count_leaves(subtree) - 1
            yield Step(tell_pruning(model, path), 5, model, {"leaves": leaves}, SPLIT)
    yield Step(tell_pruned(model), 5, model, {"leaves": leaves}, SPLIT)
    return model


def count_leaves(root: Node) -> int:
    return sum(not node.split for _, node in root.walk())


# What each step says and shows


def picture(model: TreeModel, focus: Path | None, caption: str, formula: list[str], *marks: Mark) -> Story:
    box = [model.box(focus, "this node")] if focus else []
    return Story(caption, formula, [*box, *marks], [model.chart(focus)])


def where_cut(split: Split) -> WhereCut | None:
    return None if split.threshold is None else WhereCut("Where is the next split?", split.feature, split.threshold)


def impurity_formula(counts: Array, rules: Rules) -> list[str]:
    shares = [rf"\frac{{{tex(size)}}}{{{tex(counts.sum())}}}" for size in counts if size]
    if rules.criterion == "gini":
        start, terms = "G = 1 - ", [rf"\left({share}\right)^2" for share in shares]
    else:
        start, terms = "H = -", [rf"{share} \log_2 {share}" for share in shares]
    shown = shortened(terms, r"\cdots", most=3)
    return [
        start + " - ".join(shown[:2]),
        "".join(rf"-\ {term} " for term in shown[2:]) + f"= {figure(float(rules.impurity(counts)))}",
    ]


def gain_formula(best: Candidate, rules: Rules) -> list[str]:
    """Worked back from its last line, so that each result has the digits that the next line needs."""
    gain, ratio = best.gain, []
    if best.by_ratio:
        gain, information = operands(best.merit, np.divide, gain, best.split_information)
        ratio = [rf"\text{{ratio}} = {tex(gain)} / {tex(information)} = {tex(best.merit)}"]
    known, before, after = operands(
        gain, lambda known, before, after: known * (before - after), best.known_share, best.before, best.after
    )
    difference = f"{tex(before)} - {tex(after)}"
    difference = rf"{tex(known)}\,({difference})" if best.unknown else difference
    symbol = "G" if rules.criterion == "gini" else "H"
    branches = tex_weighted_mean(best.table.sum(axis=1), rules.impurity(best.table), after)
    return [
        rf"{symbol}_{{\text{{after}}}} = {branches}",
        rf"\text{{gain}} = {difference} = {tex(gain)}",
        *ratio,
    ]


def figure(value: float) -> str:
    """Three decimals, which line up in a table, unless they would leave little of the number."""
    return num(value) if 0 < value < 0.01 else f"{value:.3f}"


def candidate_table(model: TreeModel, tried: list[Candidate], rules: Rules) -> Table:
    # Beside plain gain, the ratio is worth its room only where it guards against many-way splits.
    many_ways = rules.criterion == "entropy" and any(each.split.threshold is None for each in tried)
    header = ["split", "left over", "gain"] + ["split info", "ratio"] * (many_ways or rules.criterion == "gain_ratio")
    rows = []
    for each in tried:
        figures = each.after, each.gain, each.split_information, each.gain / each.split_information
        rows.append([each.split.question(model.data.features), *map(figure, figures)][: len(header)])
    return Table("Splits", header, rows, focus=[0])


def shown_candidates(model: TreeModel, leaf: Leaf, rules: Rules) -> list[Candidate]:
    """With few features there is room for some losing thresholds too."""
    tried = candidates(model.data, leaf.sample, rules, stretches=3 if len(model.data.features) <= 2 else 1)
    # A lopsided threshold may have a higher ratio than its feature's best, but is never in the running.
    assert leaf.best
    return [each for each in tried if ties.at_most(each.merit, leaf.best.merit, SUMMED)]


@told_later
def tell_start(model: TreeModel, rules: Rules, held_out: Array) -> Telling:
    counts = model.root.counts
    caption = f"One leaf holds {model.tally(counts)}, so it says {model.data.classes[counts.argmax()]} everywhere."
    if not len(held_out):
        measure = "Gini impurity G" if rules.criterion == "gini" else "entropy H"
        caption += f" Its {measure}, {figure(float(rules.impurity(counts)))}, says how mixed it is: a pure leaf has 0."
    else:
        caption += f" The {count(len(held_out), 'ringed row waits', 'ringed rows wait')}, for pruning."
    yield caption
    return picture(model, (), caption, impurity_formula(counts, rules), Rings(held_out, label="held-out fold"))


@told_later
def tell_candidates(model: TreeModel, leaf: Leaf, rules: Rules) -> Telling:
    assert leaf.best
    caption = (
        f"This leaf mixes {model.tally(model.root.at(leaf.path).counts)}. Of all its splits, "
        f"“{leaf.best.split.question(model.data.features)}” has the highest {MERITS[rules.criterion]}: "
        f"{figure(leaf.best.merit)}."
    )
    yield caption
    tried, box = shown_candidates(model, leaf, rules), model.box(leaf.path, "this node")
    marks: list[Mark] = [box] if leaf.path else []
    for rank, each in reversed(list(enumerate(tried[:12]))):
        split, texts = each.split, [figure(each.merit)]
        label = "candidate" if rank else "best candidate"
        marks.append(Cuts(split.feature, split.borders, texts, box, label=label, role="plain" if rank else "focus"))
    charts = [candidate_table(model, tried, rules), model.chart(leaf.path)]
    return Story(caption, gain_formula(leaf.best, rules), marks, charts, question=where_cut(leaf.best.split))


@told_later
def tell_split(model: TreeModel, leaf: Leaf, rules: Rules) -> Telling:
    assert leaf.best
    split, features = leaf.best.split, model.data.features
    branches = (
        f"{split.answer(branch, features)} gets {model.tally(child.counts)}"
        for branch, child in enumerate(model.root.at(leaf.path).children)
    )
    caption = f"Split on “{split.question(features)}”: {'; '.join(shortened(branches, most=4))}."
    if leaf.best.unknown:
        fate = "shared among the branches" if rules.missing == "fractional" else "sent down the biggest branch"
        caption += f" Rows without a value ({num(leaf.best.unknown)}) are {fate}."
    yield caption
    charts = [model.chart(leaf.path), candidate_table(model, shown_candidates(model, leaf, rules), rules)]
    box = model.box(leaf.path, "this node")
    cut = Cuts(split.feature, split.borders, within=box, label="new split", role="focus")
    marks = [box, cut] if leaf.path else [cut]
    return Story(caption, gain_formula(leaf.best, rules), marks, charts, question=where_cut(split))


@told_later
def tell_stop(model: TreeModel, path: Path, reason: str) -> Telling:
    caption = f"The leaf with {model.tally(model.root.at(path).counts)} stays whole: {reason}."
    yield caption
    return picture(model, path, caption, [])


@told_later
def tell_grown(model: TreeModel, parameters: Parameters) -> Telling:
    leaves = [
        (len(path), bool(np.count_nonzero(node.counts) > 1)) for path, node in model.root.walk() if not node.split
    ]
    depth, mixed = max(depth for depth, _ in leaves), sum(is_mixed for _, is_mixed in leaves)
    limits = {
        "the depth limit": depth == parameters.max_depth,
        "the leaf limit": len(leaves) == parameters.max_leaf_nodes,
    }
    cause = listing(name for name, reached in limits.items() if reached).replace(",", " and")
    ending = (
        f"{count(mixed, 'leaf stays', 'leaves stay')} mixed{cause and ', at '}{cause}"
        if mixed
        else "Every leaf is pure"
    )
    caption = f"The tree is grown: {count(len(leaves), 'leaf', 'leaves')}, {count(depth, 'question')} deep. {ending}."
    yield caption
    right, total = sum(node.counts.max() for _, node in model.root.walk() if not node.split), model.root.counts.sum()
    formula = [r"\text{in their leaf's majority:}", tex_quotient(right, total)]
    return picture(model, None, caption, formula)


@told_later
def tell_trial(model: TreeModel, path: Path, sample: Sample, as_subtree: float, as_leaf: float) -> Telling:
    as_subtree, as_leaf = apart(as_subtree, as_leaf)
    caption = (
        f"On the {count(len(sample.rows), 'held-out row')} here, this subtree makes {count(as_subtree, 'error')} "
        f"and a single leaf would make {num(as_leaf)}. {'It can go.' if as_leaf <= as_subtree else 'It stays.'}"
    )
    yield caption
    comparison = r"\le" if as_leaf <= as_subtree else ">"
    formula = [rf"E_{{\text{{leaf}}}} = {tex(as_leaf)} {comparison} {tex(as_subtree)} = E_{{\text{{subtree}}}}"]
    return picture(model, path, caption, formula, Rings(sample.rows, label="held-out fold"))


@told_later
def tell_pruning(model: TreeModel, path: Path) -> Telling:
    counts = model.root.at(path).counts
    caption = (
        f"The subtree becomes one leaf. It holds {model.tally(counts)}, and says {model.data.classes[counts.argmax()]}."
    )
    yield caption
    return picture(model, path, caption, [])


@told_later
def tell_pruned(model: TreeModel) -> Telling:
    leaves = count(count_leaves(model.root), "leaf", "leaves")
    caption = f"Pruning leaves {leaves}. Cutting any more would cost errors on the held-out fold."
    yield caption
    return picture(model, None, caption, [])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    nominal = any(feature.kind == "nominal" and len(feature.levels) > 2 for feature in data.features)
    if nominal or parameters.criterion == "gain_ratio" or parameters.pruning != "none" or parameters.significance:
        return None
    shared = ("criterion", "max_depth", "min_samples_leaf", "max_leaf_nodes", "min_impurity_decrease")
    settings = {name: getattr(parameters, name) for name in shared}
    return Twin("sklearn.tree.DecisionTreeClassifier", settings | {"random_state": 0}, exact=False)


DECISION_TREE = Algorithm(
    id="decision-tree",
    title="Decision tree",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=decision_tree,
    pseudocode=pseudocode,
    grains=("half-step", "split"),
    setup_stops=1,
    metrics={"leaves": "leaves"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    accepts_weights=True,
    twin=twin,
    works=Example(
        "penguins",
        "Classes that a few thresholds or categories tell apart, in any units. Its rules can be read.",
        {"max_depth": 3},
    ),
    fails=Example(
        "stretched", "A slanted border needs a staircase of splits, and an unpruned tree also learns the noise."
    ),
)
