"""A decision tree. Leaves are split best first, so that a tree with a limited number spends them well."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.trees import gains
from playground.algorithms.trees.examples import exam_results
from playground.algorithms.trees.gains import IMPURITIES, MEASURES, MERITS, Problem, figure
from playground.algorithms.trees.split_texts import SplitTexts, has_many_way_splits
from playground.algorithms.trees.tree_models import TreeModel, borders, where_cut
from playground.algorithms.trees.working import impurity_table, leaf_table, split_working
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.marks import Cuts, Mark, Rings
from playground.core.parameters import choice, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Layer, Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing.arithmetic import tex_quotient
from playground.printing.rounding import apart
from playground.textbook.arrays import Array
from playground.textbook.information import proportions
from playground.textbook.trees.decision_tree import by_gain, by_gain_ratio, decision_tree
from playground.textbook.trees.growth import Candidate, Chosen, Divided, Leaf, Limits, Started, Stopped, chi_squared
from playground.textbook.trees.pruning import Compared, Pruned, reduced_error_pruning
from playground.textbook.trees.splits import Rules, largest_branch
from playground.textbook.trees.tree import Path
from playground.wording import count, num, shortened, tex

SPLIT = 1
MOST_CANDIDATES = 4  # on the canvas; the table has them all


@dataclass(frozen=True)
class Parameters:
    criterion: str = choice(
        "entropy",
        "Criterion",
        MERITS,
        unswept=("error",),
        help="ID3 uses information gain, C4.5 uses gain ratio, and CART uses Gini. "
        "Exercises on stumps often count errors.",
    )
    max_depth: int | None = integer(None, "Maximum depth", 1, 12, limits=(1, 1000), off="any")
    min_samples_leaf: int = integer(1, "Min. samples per leaf", 1, 30, limits=(1, 100_000))
    max_leaf_nodes: int | None = integer(None, "Maximum leaf nodes", 2, 40, limits=(2, 100_000), off="any")
    min_impurity_decrease: float = number(
        0,
        "Min. impurity decrease",
        0,
        0.3,
        limits=(0, 10),
        help="A node is split only if the gain, times the fraction of all rows in the node, is at least this.",
    )
    significance: float | None = number(
        None,
        "χ² significance level",
        0.001,
        0.5,
        limits=(0, 1),
        log=True,
        off="off",
        help="Split only if the p-value is at most this.",
    )
    missing: str = choice(
        "fractional",
        "Missing values",
        {"fractional": "fractional", "majority": "largest branch"},
        help="If a row is missing the value that a node tests, "
        "it is shared among the branches or follows the largest branch.",
    )
    pruning: str = choice("none", "Pruning", {"none": "off", "reduced-error": "reduced-error"})
    folds: int = integer(3, "Hold out one fold of", 2, 10, when={"pruning": ("reduced-error",)})


class Line(Pseudocode):
    START = "start with all rows in one leaf"
    SCORE = "find each split's gain"
    SPLIT = "split the leaf by the best one"
    REPEAT = "repeat while a leaf is impure and may split"
    PRUNE = "prune what the held-out fold rejects"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    lines = Line.texts({Line.SCORE: f"find each split's {MERITS[parameters.criterion]}"})
    return lines[:-1] if parameters.pruning == "none" else lines


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, Y, texts = data.X, np.eye(len(data.classes))[data.y], SplitTexts(data)
    if data.weights is not None:
        Y *= data.weights[:, None]
    impurity = IMPURITIES[parameters.criterion]
    if_missing = proportions if parameters.missing == "fractional" else largest_branch
    rules = Rules(impurity, parameters.min_samples_leaf, texts.kinds, if_missing)
    if parameters.pruning == "none":
        yield from grow(Problem(X, Y, rules, parameters.criterion), parameters, texts, np.empty(0, int))
        return "grown"

    folds = parameters.folds
    if len(X) < folds:
        raise InputError(f"Holding out one fold of {folds} needs at least {folds} training rows.")
    shuffled = rng.permutation(len(X))
    held_out = shuffled[np.argsort(data.y[shuffled], kind="stable")][folds - 1 :: folds]
    kept = np.delete(np.arange(len(X)), held_out)
    model = yield from grow(Problem(X[kept], Y[kept], rules, parameters.criterion), parameters, texts, held_out)
    yield from prune(model, Y, held_out, rules)
    return "pruned"


def grow(
    problem: Problem, parameters: Parameters, texts: SplitTexts, held_out: Array
) -> Generator[Step, None, TreeModel]:
    best_split = by_gain_ratio if parameters.criterion == "gain_ratio" else by_gain
    limits = Limits(
        parameters.max_depth, parameters.max_leaf_nodes, parameters.min_impurity_decrease, parameters.significance
    )
    for event in decision_tree(problem.X, problem.Y, best_split, problem.rules, limits):
        match event:
            case Started(tree):
                model, metrics = TreeModel(tree, texts), {"leaves": 1}
                yield Step(tell_start(model, problem.rules, held_out), Line.START, model, metrics)
            case Chosen(leaf) if leaf.best:
                yield Step(tell_candidates(model, leaf, problem), Line.SCORE, model, metrics)
            case Stopped():
                yield Step(tell_stop(model, event, problem.rules, parameters), Line.REPEAT, model, metrics, SPLIT)
            case Divided(leaf, tree, n_leaves):
                model, metrics = TreeModel(tree, texts), {"leaves": n_leaves}
                yield Step(tell_split(model, leaf, problem), Line.SPLIT, model, metrics, SPLIT)
    yield Step(tell_grown(model, problem.rules, parameters), Line.REPEAT, model, metrics, SPLIT)
    return model


def prune(model: TreeModel, Y: Array, held_out: Array, rules: Rules) -> Generator[Step, None, None]:
    leaves = len(model.leaves)
    for event in reduced_error_pruning(model.root, model.data.X, Y, held_out):
        match event:
            case Compared():
                yield Step(tell_trial(model, event, rules), Line.PRUNE, model, {"leaves": leaves})
            case Pruned(path, tree):
                leaves -= sum(not node.split for _, node in model.root.at(path).walk()) - 1
                model = replace(model, root=tree)
                yield Step(tell_pruning(model, path, rules), Line.PRUNE, model, {"leaves": leaves}, SPLIT)
    yield Step(tell_pruned(model, leaves, rules), Line.PRUNE, model, {"leaves": leaves}, SPLIT)


# What each step says and shows


def picture(
    model: TreeModel, rules: Rules, focus: Path | None, caption: str, formula: list[str], *extra: Mark
) -> Telling:
    yield caption
    marks = [*model.focus_marks(focus), *extra]
    charts = [model.chart(focus), gains.subtree_chart(model, focus or (), rules)]
    return Story(caption, formula, marks, charts, omits=left_out(model), working=lambda: [leaf_table(model)])


def split_picture(
    model: TreeModel, leaf: Leaf, problem: Problem, tried: list[Candidate], caption: str, cuts: list[Mark]
) -> Story:
    assert leaf.best
    ranking = gains.candidate_table(model, tried, problem.criterion)
    charts = [model.chart(leaf.path), gains.split_chart(model, leaf.best, problem.rules), ranking]
    formula = gains.gain_formula(leaf.best, problem.rules, problem.criterion == "gain_ratio")
    marks, working = [*model.focus_marks(leaf.path), *cuts], partial(split_working, model, leaf, problem, ranking)
    return Story(caption, formula, marks, charts, question=where_cut(leaf.best.split), working=working)


def left_out(model: TreeModel) -> tuple[Layer, ...]:
    """Before the first split, crosses would bury every class but one, and a tie would look like a decision."""
    counts = model.root.value
    if model.root.split:
        return ()
    return ("mistakes", "model") if (counts == counts.max()).sum() > 1 else ("mistakes",)


@told_later
def tell_start(model: TreeModel, rules: Rules, held_out: Array) -> Telling:
    counts = model.root.value
    caption = f"The root holds {model.tally(counts)}, and predicts {model.data.classes[counts.argmax()]}."
    if len(held_out):
        caption += f" The {count(len(held_out), 'ringed row waits', 'ringed rows wait')}, for pruning."
    else:
        (name, _, symbol), impurity = MEASURES[rules.impurity], figure(float(rules.impurity(counts)))
        caption += f" Its {name} {symbol}, {impurity}, measures how mixed it is: a pure node has 0."
    formula = gains.impurity_formula(counts, rules)
    story = yield from picture(model, rules, (), caption, formula, Rings(held_out, label="held-out fold"))
    return replace(story, working=lambda: [impurity_table(model.data.classes, counts, rules)])


@told_later
def tell_candidates(model: TreeModel, leaf: Leaf, problem: Problem) -> Telling:
    assert leaf.best
    caption = (
        f"This node mixes {model.tally(model.root.at(leaf.path).value)}. Of all its splits, "
        f"“{model.texts.question(leaf.best.split)}” has the highest {MERITS[problem.criterion]}: "
        f"{figure(problem.merit(leaf.best))}."
    )
    yield caption
    tried, box = problem.rivals(leaf), model.box(leaf.path, "this node")
    cuts: list[Mark] = []
    for rank, each in reversed(list(enumerate(tried[:MOST_CANDIDATES]))):
        split, texts = each.split, [figure(problem.merit(each))]
        label = "candidate" if rank else f"highest {MERITS[problem.criterion]}"
        cuts.append(Cuts(split.feature, borders(split), texts, box, label=label, role="faint" if rank else "focus"))
    return replace(split_picture(model, leaf, problem, tried, caption, cuts), omits=left_out(model) or ("mistakes",))


@told_later
def tell_split(model: TreeModel, leaf: Leaf, problem: Problem) -> Telling:
    assert leaf.best
    split = leaf.best.split
    branches = (
        f"{model.texts.answer(split, branch)} gets {model.tally(child.value)}"
        for branch, child in enumerate(model.root.at(leaf.path).children)
    )
    caption = f"Split on “{model.texts.question(split)}”: {'; '.join(shortened(branches, most=4))}."
    if leaf.best.missing:
        shared = problem.rules.if_missing is proportions
        fate = "shared among the branches" if shared else "sent down the largest branch"
        caption += f" Rows without a value ({num(leaf.best.missing)}) are {fate}."
    yield caption
    cut = Cuts(split.feature, borders(split), within=model.box(leaf.path, "this node"), label="new split", role="focus")
    return split_picture(model, leaf, problem, problem.rivals(leaf), caption, [cut])


def reason_to_stop(leaf: Leaf, limit: str, parameters: Parameters) -> str:
    if leaf.best is None:
        least = parameters.min_samples_leaf
        return "no split tells its rows apart" if least == 1 else f"no split leaves {least} rows in every branch"
    if limit == "gain":
        gain, needed = map(num, apart(leaf.gain, parameters.min_impurity_decrease))
        return f"its gain times its fraction of the rows is {gain}, under {needed}"
    if limit == "leaves":
        return f"its best split would make more than {parameters.max_leaf_nodes} leaves"
    statistic, p = chi_squared(leaf.best.sums)
    found, most = map(num, apart(p, parameters.significance or 0))
    return f"its best split could be chance: χ² = {num(statistic)}, and p = {found} is over {most}"


@told_later
def tell_stop(model: TreeModel, stopped: Stopped, rules: Rules, parameters: Parameters) -> Telling:
    path, reason = stopped.leaf.path, reason_to_stop(*stopped, parameters)
    caption = f"The leaf with {model.tally(model.root.at(path).value)} is not split: {reason}."
    return picture(model, rules, path, caption, [])


@told_later
def tell_grown(model: TreeModel, rules: Rules, parameters: Parameters) -> Telling:
    leaves = model.leaves
    depth = max(len(path) for path, _ in leaves)
    mixed = sum(bool(np.count_nonzero(counts) > 1) for _, counts in leaves)
    ending = f"{count(mixed, 'leaf stays', 'leaves stay')} impure" if mixed else "Every leaf is pure"
    limits = {
        "the depth limit": depth == parameters.max_depth,
        "the leaf limit": len(leaves) == parameters.max_leaf_nodes,
    }
    if mixed and any(limits.values()):
        ending += ", at " + " and ".join(name for name, reached in limits.items() if reached)
    caption = f"The tree is grown: {count(len(leaves), 'leaf', 'leaves')}, depth {depth}. {ending}."
    right, total = sum(counts.max() for _, counts in leaves), model.root.value.sum()
    formula = [r"\text{in their leaf's majority:}", tex_quotient(right, total)]
    return picture(model, rules, None, caption, formula)


@told_later
def tell_trial(model: TreeModel, trial: Compared, rules: Rules) -> Telling:
    as_subtree, as_leaf = apart(trial.subtree_errors, trial.leaf_errors)
    caption = (
        f"On the {count(len(trial.rows), 'held-out row')} here, this subtree makes {count(as_subtree, 'error')} "
        f"and a single leaf would make {num(as_leaf)}. {'It can go.' if as_leaf <= as_subtree else 'It stays.'}"
    )
    comparison = r"\le" if as_leaf <= as_subtree else ">"
    formula = [rf"E_{{\text{{leaf}}}} = {tex(as_leaf)} {comparison} {tex(as_subtree)} = E_{{\text{{subtree}}}}"]
    return picture(model, rules, trial.path, caption, formula, Rings(trial.rows, label="held-out fold"))


@told_later
def tell_pruning(model: TreeModel, path: Path, rules: Rules) -> Telling:
    counts = model.root.at(path).value
    majority = model.data.classes[counts.argmax()]
    caption = f"The subtree is pruned to a leaf, which holds {model.tally(counts)} and predicts {majority}."
    return picture(model, rules, path, caption, [])


@told_later
def tell_pruned(model: TreeModel, leaves: int, rules: Rules) -> Telling:
    caption = (
        f"Pruning leaves {count(leaves, 'leaf', 'leaves')}. Cutting any more would cost errors on the held-out fold."
    )
    return picture(model, rules, None, caption, [])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    has_criterion = parameters.criterion in ("entropy", "gini")
    if not has_criterion or has_many_way_splits(data) or parameters.pruning != "none" or parameters.significance:
        return None
    shared = ("criterion", "max_depth", "min_samples_leaf", "max_leaf_nodes", "min_impurity_decrease")
    settings = {name: getattr(parameters, name) for name in shared}
    return Twin("sklearn.tree.DecisionTreeClassifier", settings | {"random_state": 0}, exact=False)


DECISION_TREE = Algorithm(
    id="decision-tree",
    title="Decision tree",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(decision_tree, reduced_error_pruning),
    pseudocode=pseudocode,
    grains=("half-step", "split"),
    grain_labels={"half-step": "sub-step"},
    setup_stops=1,
    metrics={"leaves": "leaves"},
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    accepts_weights=True,
    twin=twin,
    works=Example(
        exam_results,
        "A few thresholds on the features separate the classes, "
        "so a small tree fits the data and its rules are easy to read.",
        test_share=0,
    ),
    fails=Example(
        "stretched",
        "The true boundaries are diagonal, but each split is parallel to an axis. "
        "The tree needs many splits and overfits.",
    ),
)
