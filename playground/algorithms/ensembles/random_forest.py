"""A random forest: bagged trees that may use only a few features, drawn afresh at every split.

Bagged trees all start with the strongest feature, so they make the same mistakes. Holding features back makes them
differ, and a vote gains most from members that differ. Each tree has one vote, as in Breiman's forests.
"""

import math
from collections import deque
from collections.abc import Generator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from playground.algorithms.ensembles import bags
from playground.algorithms.ensembles.bags import Bag, Bagged
from playground.algorithms.ensembles.committee import FAMILY
from playground.algorithms.trees.decision_tree import MERITS, figure, gain_formula, where_cut
from playground.algorithms.trees.drawing import TreeModel
from playground.algorithms.trees.midpoints import unscaled_column
from playground.algorithms.trees.nodes import Node, Path, Sample
from playground.algorithms.trees.splits import Candidate, Rules, best_candidate
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars
from playground.core.marks import Cuts, Mark, Sketch
from playground.core.parameters import choice, flag, integer
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ties import SUMMED
from playground.wording import count, listing

STAGE, TREE = 1, 2


@dataclass(frozen=True)
class Parameters:
    n_estimators: int = integer(25, "Trees", 1, 200, limits=(1, 1000), log=True, help="An odd number makes ties rare.")
    max_features: str = choice(
        "sqrt",
        "Features at a split",
        {"sqrt": "√d of d", "log2": "log₂ d of d", "half": "half", "one": "one", "all": "all"},
        help="How many are drawn for each split, rounded down. With all of them this is bagging.",
    )
    criterion: str = choice("gini", "Split by", {name: MERITS[name] for name in ("gini", "entropy")})
    max_depth: int | None = integer(None, "Most depth", 1, 12, limits=(1, 1000), off="any")
    min_samples_leaf: int = integer(1, "Least rows in a leaf", 1, 30, limits=(1, 100_000))
    bootstrap: bool = flag(True, "Bootstrap the rows", help="If off, every tree gets all the rows.")


PSEUDOCODE = (
    "draw a bootstrap sample of the rows",
    "draw a few features; split by the best",
    "repeat until the tree is grown",
    "add its vote; score out-of-bag rows",
    "repeat, then predict by majority",
)


def features_per_split(rule: str, d: int) -> int:
    return max(1, int({"sqrt": math.sqrt(d), "log2": math.log2(d), "half": d / 2, "one": 1, "all": d}[rule]))


def random_forest(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    rows = len(data.X)
    run, unseen_votes = Bagged.start(data, "tree", parameters.n_estimators), np.zeros((rows, len(data.classes)))
    impurity_removed = np.zeros(len(data.features))
    for _ in range(parameters.n_estimators):
        bag, so_far = Bag.draw(rows, 1, parameters.bootstrap, rng), run.committee.if_any()
        yield Step(bags.tell_bag(run, bag, parameters.bootstrap), 1, so_far, run.metrics, STAGE)
        tree, removed = yield from grow(run, bag, parameters, rng)
        impurity_removed += removed / (removed.sum() or 1)
        before, run = run, run.joined_by(tree, bag, unseen_votes)
        yield Step(bags.tell_member(run), 3, so_far or tree, before.metrics, STAGE)
        yield Step(bags.tell_vote(run), 4, run.committee, run.metrics, TREE)
    yield Step(tell_end(run, impurity_removed), 5, run.committee, run.metrics, TREE)
    return "all trees grown"


def grow(
    run: Bagged, bag: Bag, parameters: Parameters, rng: np.random.Generator
) -> Generator[Step, None, tuple[TreeModel, Array]]:
    """One tree, level by level. Also returns the impurity that each feature's splits removed."""
    data, rules = run.data, Rules(parameters.criterion, parameters.min_samples_leaf, "fractional")
    d, so_far, metrics = len(data.features), run.committee.if_any(), run.metrics
    few = features_per_split(parameters.max_features, d)

    def leaf(sample: Sample) -> Node:
        return Node.of(data.y[sample.rows], sample.weights, len(data.classes))

    everything = Sample.whole(bag.rows)
    root, removed = leaf(everything), np.zeros(d)
    waiting: deque[tuple[Path, Sample]] = deque([((), everything)])
    while waiting:
        path, sample = waiting.popleft()
        counts = root.at(path).counts
        if np.count_nonzero(counts) < 2 or ties.below(counts.sum(), 2, SUMMED) or len(path) == parameters.max_depth:
            continue
        shuffled = rng.permutation(d).tolist()
        # If none of the few can split these rows, more are drawn.
        for drawn in (shuffled[:size] for size in range(few, d + 1)):
            if best := best_candidate(data, sample, rules, drawn if len(drawn) == few else drawn[-1:]):
                parts = sample.divided(best.split, data.X)
                root = root.with_node(path, Node(counts, best.split, tuple(map(leaf, parts))))
                waiting += [((*path, branch), part) for branch, part in enumerate(parts)]
                removed[best.split.feature] += best.gain * counts.sum()
                shown = so_far or TreeModel(root, data)  # until there is a forest, the first tree stands for it
                yield Step(tell_split(run, bag, root, path, drawn, best, rules), 2, shown, metrics)
                break
    return TreeModel(root, data), removed


# What each step says and shows; the rest is in `bags.py`


@told_later
def tell_split(
    run: Bagged, bag: Bag, root: Node, path: Path, drawn: list[int], best: Candidate, rules: Rules
) -> Telling:
    features, split, tree = run.data.features, best.split, TreeModel(root, run.data)
    names = listing(unscaled_column(run.data, each).name for each in sorted(drawn))
    if len(drawn) == len(features):
        offer = f"tries {'every feature' if len(features) > 1 else 'the only feature'}"
    elif len(names) > 45:
        offer = f"may use only {len(drawn)} of the {len(features)} features, drawn at random"
    else:
        offer = f"may use only {names}, drawn at random"
    caption = (
        f"For a leaf of {count(round(root.at(path).counts.sum()), 'row')}, tree {run.size + 1} {offer}. "
        f"The best split is “{split.question(features)}”, gaining {figure(best.gain)}."
    )
    yield caption
    box = tree.box(path, "this node")
    marks: list[Mark] = [
        Sketch(tree, dashed=False, label="this tree", role="focus"),
        *([replace(box, role="plain")] if path else []),
        Cuts(split.feature, split.borders, within=box, label="new split", role="alert"),
    ]
    charts = [replace(tree.chart(path), title="Growing"), bags.members_chart(run, focused=False)]
    sizes = bag.copies.astype(float)
    return Story(
        caption, gain_formula(best, rules), marks, charts, sizes=sizes, size_name="copies", question=where_cut(split)
    )


@told_later
def tell_end(run: Bagged, impurity_removed: Array) -> Telling:
    story = yield from bags.ending(run)
    ranked = ties.argsort(-impurity_removed, SUMMED)
    names, shares = [unscaled_column(run.data, each).name for each in ranked], impurity_removed[ranked]
    importance = Bars("Importance", names, shares / (shares.sum() or 1), "share of the impurity removed")
    return replace(story, charts=[story.charts[0], importance])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if any(feature.kind == "nominal" and len(feature.levels) > 2 for feature in data.features):
        return None
    shared = ("n_estimators", "criterion", "max_depth", "min_samples_leaf", "bootstrap")
    settings = {name: getattr(parameters, name) for name in shared}
    settings["max_features"] = features_per_split(parameters.max_features, len(data.features))
    return Twin("sklearn.ensemble.RandomForestClassifier", settings | {"random_state": 0}, exact=False)


RANDOM_FOREST = Algorithm(
    id="random-forest",
    title="Random forest",
    task=Task.CLASSIFY,
    family=FAMILY,
    parameters=Parameters,
    steps=random_forest,
    pseudocode=PSEUDOCODE,
    grains=("split", "stage", "tree"),
    setup_stops=1,
    metrics=bags.METRICS,
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    twin=twin,
    works=Example("wine", "Tables of almost any kind, in any units, with little tuning. The vote beats a single tree."),
    fails=Example(
        "stretched", "Every cut is parallel to an axis, so a slanted border stays a staircase that a line would beat."
    ),
)
