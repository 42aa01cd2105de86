"""A regression tree. Each leaf predicts the mean of its rows, and leaves are split best first."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from playground.algorithms.trees.examples import four_levels
from playground.algorithms.trees.regression_working import leaf_table, split_working, spread_table
from playground.algorithms.trees.split_texts import SplitTexts, has_many_way_splits
from playground.algorithms.trees.tree_models import borders, stretches, where_cut
from playground.algorithms.trees.value_tree import ValueTree
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Chart, Curve, Curves, Table
from playground.core.marks import Cuts, Mark, Profile, Sketch
from playground.core.parameters import choice, integer, number
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.arithmetic import tex_quotient, tex_weighted_mean
from playground.printing.estimates import estimate
from playground.printing.rounding import apart, operands
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.bayes.gaussian import variance_of
from playground.textbook.trees import regression_tree as textbook
from playground.textbook.trees.growth import Chosen, Divided, Leaf, Limits, Started, Stopped
from playground.textbook.trees.leaf_fits import Fit, fit_mean, leaf_residuals
from playground.textbook.trees.splits import Rules, Splits
from playground.textbook.trees.tree import Path
from playground.wording import count, num, shortened, tex

SPLIT = 1
SPREADS = {"squared_error": "variance", "deviation": "standard deviation"}
MOST_PROFILE_POINTS = 400


@dataclass(frozen=True)
class Parameters:
    criterion: str = choice(
        "squared_error", "Criterion", SPREADS, help="CART uses the variance, M5 the standard deviation."
    )
    max_depth: int | None = integer(3, "Maximum depth", 1, 12, limits=(1, 1000), off="any")
    min_samples_leaf: int | None = integer(1, "Min. samples per leaf", 1, 30, limits=(1, 100_000))
    max_leaf_nodes: int | None = integer(None, "Maximum leaf nodes", 2, 40, limits=(2, 100_000), off="any")
    min_impurity_decrease: float = number(
        0,
        "Min. impurity decrease",
        0,
        0.3,
        limits=(0, 1e30),
        help="A node is split only if the impurity decrease, "
        "times the fraction of all rows in the node, is at least this.",
    )


class Line(Pseudocode):
    START = "start with one leaf, and its {fit}"
    SCORE = "find each split's {spread} reduction"
    SPLIT = "split; each new leaf gets its {fit}"
    REPEAT = "repeat while a leaf may split"


def pseudocode(parameters: Parameters, fit: str = "mean") -> tuple[str, ...]:
    spread = "SD" if parameters.criterion == "deviation" else "variance"
    return tuple(text.format(fit=fit, spread=spread) for text in Line.texts())


@dataclass(frozen=True, eq=False)
class Progress:
    """All the steps of a run share it. `splits` only grows: it has the number of leaves after each, and its gain."""

    parameters: Parameters
    rules: Rules
    splits: list[tuple[int, float]]


def narrate(
    data: Data, parameters: Parameters, rng: np.random.Generator, fit: Callable[[Array, Array], Fit] = fit_mean
) -> Steps:
    texts = SplitTexts(data)
    impurity = textbook.deviation if parameters.criterion == "deviation" else textbook.variance
    rules = Rules(impurity, parameters.min_samples_leaf or 1, texts.kinds)
    limits = Limits(parameters.max_depth, parameters.max_leaf_nodes, parameters.min_impurity_decrease)
    progress = Progress(parameters, rules, [])
    for event in textbook.regression_tree(data.X, data.y, fit, rules, limits):
        match event:
            case Started(tree):
                model, metrics = ValueTree(tree, texts), {"leaves": 1}
                yield Step(tell_start(model, progress), Line.START, model, metrics, SPLIT)
            case Chosen(leaf):
                yield Step(tell_candidates(model, progress, leaf), Line.SCORE, model, metrics)
            case Stopped():
                yield Step(tell_stop(model, progress, event), Line.REPEAT, model, metrics, SPLIT)
            case Divided(leaf, tree, n_leaves):
                before, model = model, ValueTree(tree, texts)
                metrics = {"leaves": n_leaves}
                progress.splits.append((n_leaves, leaf.gain))
                yield Step(tell_split(before, model, progress, leaf), Line.SPLIT, model, metrics, SPLIT)
    yield Step(tell_grown(model, progress), Line.REPEAT, model, metrics, SPLIT)
    return "grown"


# What each step says and shows


def charts(model: ValueTree, focus: Path | None, progress: Progress) -> list[Chart]:
    parameters = progress.parameters
    start = variance_of(model.data.y) ** (0.5 if parameters.criterion == "deviation" else 1)
    so_far = [(n_leaves, gain) for n_leaves, gain in progress.splits if n_leaves <= len(model.leaves)]
    leaves, gains = np.transpose([(1, 0), *so_far])
    curve = Curve("", leaves, (start - gains.cumsum()).clip(min=0))
    label = f"{SPREADS[parameters.criterion]} within the leaves"
    span = (1, parameters.max_leaf_nodes) if parameters.max_leaf_nodes else None
    return [model.chart(focus), Curves("Impurity", [curve], "leaves", y_label=label, x_range=span, on_request=True)]


def reduction_formula(leaf: Leaf, rules: Rules) -> list[str]:
    assert leaf.best
    best, symbol = leaf.best, r"\sigma" if rules.impurity is textbook.deviation else r"\sigma^2"
    before, after = operands(best.gain, np.subtract, best.before, best.after)
    return [
        rf"{symbol}_{{\text{{after}}}} = {tex_weighted_mean(best.sums[:, 0], rules.impurity(best.sums), after)}",
        rf"\text{{reduction}} = {tex(before)} - {tex(after)} = {tex(best.gain)}",
    ]


def splits_by_feature(data: Data, leaf: Leaf, rules: Rules) -> list[Splits]:
    features = range(len(data.features))
    return [splits for j in features for splits in textbook.value_splits(data.X, data.y, leaf.sample.rows, [j], rules)]


def candidate_table(model: ValueTree, leaf: Leaf, found: list[Splits], rules: Rules) -> Table:
    """With few features there is room for the best of each stretch of thresholds."""
    y, most = model.data.y[leaf.sample.rows], max(6 // len(model.data.features), 1)
    listed = [textbook.least_spread(stretch, y, rules) for splits in found for stretch in stretches(splits, most)]
    ranked = [listed[rank] for rank in ties.argsort(-np.array([each.gain for each in listed]), listed[0].scale)]
    rows = [(model.texts.question(each.split), num(each.after), num(each.gain)) for each in ranked]
    header = "split", "SD after" if rules.impurity is textbook.deviation else "variance after", "reduction"
    return Table("Splits", header, rows, focus=[0], on_request=True)


def split_picture(
    model: ValueTree, progress: Progress, leaf: Leaf, found: list[Splits], caption: str, marks: list[Mark]
) -> Story:
    assert leaf.best
    formula, table = reduction_formula(leaf, progress.rules), candidate_table(model, leaf, found, progress.rules)
    shown = [*charts(model, leaf.path, progress), table]
    working = partial(split_working, model, leaf, found, progress.rules, table)
    return Story(caption, formula, marks, shown, question=where_cut(leaf.best.split), working=working)


@told_later
def tell_start(model: ValueTree, progress: Progress) -> Telling:
    y, criterion = model.data.y, progress.parameters.criterion
    spread, rooted = variance_of(y), criterion == "deviation"
    caption = (
        f"The root holds all {count(len(y), 'row')}, and predicts {model.says(model.root.value)}. "
        f"Their values have a {SPREADS[criterion]} of {num(estimate(spread**0.5 if rooted else spread))}."
    )
    yield caption
    [shown] = operands(spread**0.5, np.sqrt, spread) if rooted else [spread]
    formula = [r"\sigma^2 = \Sigma\,(y - \bar y)^2 / n", f"= {tex_quotient(spread * len(y), len(y), shown)}"]
    formula += [rf"\sigma = {tex(spread**0.5)}"] if rooted else []
    marks, shown_charts = model.leaf_marks([()]), charts(model, (), progress)
    return Story(caption, formula, marks, shown_charts, working=lambda: [spread_table(model.data, np.arange(len(y)))])


@told_later
def tell_candidates(model: ValueTree, progress: Progress, leaf: Leaf) -> Telling:
    assert leaf.best
    best, found = leaf.best, splits_by_feature(model.data, leaf, progress.rules)
    split, spread = best.split, SPREADS[progress.parameters.criterion]
    before, after = (num(estimate(each, best.gain / 3 or np.inf)) for each in (best.before, best.after))
    caption = f"Of this node's {count(sum(len(splits.sums) for splits in found), 'possible split')}, "
    if best.gain:
        caption += f"“{model.texts.question(split)}” reduces the {spread} most: from {before} to {after}."
    else:
        caption += f"none reduces the {spread} of {before}. The first is “{model.texts.question(split)}”."
    yield caption
    cut = Cuts(split.feature, borders(split), within=model.box(leaf.path), label="best split", role="focus")
    marks = [*model.leaf_marks([]), *model.focus_marks(leaf.path), cut]
    for splits in found:
        if len(splits.sums) > 1:
            whole, left_over, _ = textbook.spreads(splits, model.data.y[leaf.sample.rows], progress.rules)
            shown = slice(None, None, len(left_over) // MOST_PROFILE_POINTS + 1)
            thresholds, heights = splits.values[shown].mean(axis=1), (whole - left_over[shown]) / (best.gain or 1)
            feature = int(splits.features[0])
            marks.append(Profile(feature, thresholds, heights, label=f"{spread} reduction", role="focus"))
    return split_picture(model, progress, leaf, found, caption, marks)


@told_later
def tell_split(before: ValueTree, model: ValueTree, progress: Progress, leaf: Leaf) -> Telling:
    _, split, children = model.root.at(leaf.path)
    assert split
    branches = (
        f"{model.texts.answer(split, branch)} gets {count(child.value.size, 'row')} and {model.says(child.value)}"
        for branch, child in enumerate(children)
    )
    caption = f"Split on “{model.texts.question(split)}”: {'; '.join(shortened(branches, most=3))}."
    yield caption
    paths = [(*leaf.path, branch) for branch in range(len(children))]
    marks = [*model.leaf_marks(paths), *model.focus_marks(leaf.path), Sketch(before, label="before this split")]
    return split_picture(model, progress, leaf, splits_by_feature(model.data, leaf, progress.rules), caption, marks)


@told_later
def tell_stop(model: ValueTree, progress: Progress, stopped: Stopped) -> Telling:
    leaf, parameters = stopped.leaf, progress.parameters
    reason = f"its best split would make more than {parameters.max_leaf_nodes} leaves"
    if stopped.limit == "gain":
        gain, least = map(num, apart(leaf.gain, parameters.min_impurity_decrease))
        reason = f"its best reduction times its fraction of the rows is {gain}, under {least}"
    caption = f"The leaf with {count(len(leaf.sample.rows), 'row')} is not split: {reason}."
    yield caption
    marks = [*model.leaf_marks([leaf.path]), *model.focus_marks(leaf.path)]
    return Story(caption, reduction_formula(leaf, progress.rules), marks, charts(model, leaf.path, progress))


@told_later
def tell_grown(model: ValueTree, progress: Progress) -> Telling:
    data, parameters, paths = model.data, progress.parameters, [path for path, _ in model.leaves]
    depth, errors = max(map(len, paths)), leaf_residuals(data.y, model.predict(data.X), model.scale)
    if len(paths) == parameters.max_leaf_nodes or depth == parameters.max_depth:
        ending = f"It has reached the {'leaf' if len(paths) == parameters.max_leaf_nodes else 'depth'} limit"
    else:
        ending = "No leaf can usefully be split"
    mse, baseline = estimate(np.mean(errors**2)), estimate(variance_of(data.y))
    caption = (
        f"The tree is grown: {count(len(paths), 'leaf', 'leaves')}, depth {depth}. {ending}. "
        f"Its MSE is {num(mse)}, against {num(baseline)} for predicting the mean."
    )
    yield caption
    formula = [rf"\text{{MSE}} = {tex_quotient(float(errors @ errors), len(errors))}"]
    brief = len(data.features) <= 2 and (model.root.value.slopes is None or len(paths) <= 4)
    marks, shown_charts = model.leaf_marks(paths if brief else []), charts(model, None, progress)
    return Story(caption, formula, marks, shown_charts, working=lambda: [leaf_table(model)])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if parameters.criterion == "deviation" or has_many_way_splits(data):
        return None
    shared = ("max_depth", "min_samples_leaf", "max_leaf_nodes", "min_impurity_decrease")
    settings = {name: getattr(parameters, name) for name in shared} | {"random_state": 0}
    return Twin("sklearn.tree.DecisionTreeRegressor", settings, exact=len(data.features) == 1)


REGRESSION_TREE = Algorithm(
    id="regression-tree",
    title="Regression tree",
    task=Task.REGRESS,
    parameters=Parameters,
    steps=narrate,
    code=(textbook.regression_tree,),
    pseudocode=pseudocode,
    grains=("half-step", "split"),
    grain_labels={"half-step": "sub-step"},
    setup_stops=1,
    metrics={"leaves": "leaves"},
    uses_distances=False,
    accepts_nominal=True,
    twin=twin,
    works=Example(
        four_levels,
        "The target jumps between four constant levels. "
        "Each leaf predicts a constant, so four leaves fit the data well.",
        {"max_leaf_nodes": 4},
        test_share=0,
    ),
    fails=Example(
        "line",
        "The data follows a straight line, but each leaf predicts a constant. "
        "The prediction is a staircase and is flat beyond the data.",
    ),
)
