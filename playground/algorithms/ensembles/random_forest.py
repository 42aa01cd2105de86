"""A random forest. Each tree has one vote, as in Breiman's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from playground.algorithms.ensembles import out_of_bag
from playground.algorithms.ensembles.committee import FAMILY
from playground.algorithms.ensembles.examples import patients_with_tests
from playground.algorithms.ensembles.forest_charts import forest_charts, new_case
from playground.algorithms.ensembles.out_of_bag import Bagged, Record, tell_bag, tell_member, tell_vote
from playground.algorithms.trees.gains import MERITS, figure, gain_formula
from playground.algorithms.trees.split_texts import SplitTexts, has_many_way_splits, unscaled_column
from playground.algorithms.trees.tree_models import TreeModel, borders, where_cut
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars
from playground.core.marks import Cuts, Dots, Mark, Sketch
from playground.core.parameters import choice, flag, integer
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Telling, told_later
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.ensembles.bagging import Drawn, Trained, Voted
from playground.textbook.ensembles.random_forest import Branched, Ranked, random_forest
from playground.textbook.information import entropy, gini
from playground.textbook.ties import SUMMED
from playground.textbook.trees.splits import Rules
from playground.wording import count, listing

STAGE, TREE = 1, 2


@dataclass(frozen=True)
class Parameters:
    n_estimators: int = integer(25, "Trees", 1, 200, limits=(1, 1000), log=True, help="An odd number makes ties rare.")
    max_features: str = choice(
        "sqrt",
        "Max features",
        {"sqrt": "√d of d", "log2": "log₂ d of d", "half": "half", "one": "one", "all": "all"},
        help="How many random features each split considers, rounded down. Using all of them is the same as bagging.",
    )
    criterion: str = choice("gini", "Criterion", {name: MERITS[name] for name in ("gini", "entropy")})
    max_depth: int | None = integer(None, "Maximum depth", 1, 12, limits=(1, 1000), off="any")
    min_samples_leaf: int = integer(1, "Min. samples per leaf", 1, 30, limits=(1, 100_000))
    bootstrap: bool = flag(True, "Bootstrap", help="If off, every tree gets all the rows.")


class Line(Pseudocode):
    DRAW = "draw a bootstrap sample of the rows"
    SPLIT = "draw a few features; split by the best"
    GROW = "repeat until the tree is grown"
    VOTE = "add its vote; score out-of-bag rows"
    REPEAT = "repeat, then predict by majority"


def features_per_split(rule: str, d: int) -> int:
    return max(1, int({"sqrt": math.sqrt(d), "log2": math.log2(d), "half": d / 2, "one": 1, "all": d}[rule]))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    X, Y, texts = data.X, np.eye(len(data.classes))[data.y], SplitTexts(data)
    rules = Rules(gini if parameters.criterion == "gini" else entropy, parameters.min_samples_leaf, texts.kinds)
    n_features = features_per_split(parameters.max_features, len(data.features))
    own_charts = partial(forest_charts, n_features, [])
    run = replace(Bagged.start(data, "Trees", "tree", parameters.n_estimators), own_charts=own_charts)
    if len(data.features) <= 2:  # a slice need not pass through the case
        run = replace(run, vote_marks=(Dots(new_case(data)[None], label="new case", role="focus"),))
    for event in random_forest(X, Y, run.planned, n_features, rules, rng, parameters.max_depth, parameters.bootstrap):
        match event:
            case Drawn():
                copies, so_far, metrics = event.copies.astype(np.int16), run.committee.if_any(), run.metrics
                draws = {}
                yield Step(tell_bag(run, copies, parameters.bootstrap), Line.DRAW, so_far, metrics, STAGE)
            case Branched():
                tree = TreeModel(event.tree, texts)
                draws[event.path] = event.features
                # Until there is a forest, the first tree stands for it.
                yield Step(tell_split(run, copies, tree, event, rules), Line.SPLIT, so_far or tree, metrics)
            case Trained(root, mistakes):
                tree = TreeModel(root, texts)
                run = run.joined_by(Record(copies, tree, mistakes, draws))
                yield Step(tell_member(run), Line.GROW, so_far or tree, metrics, STAGE)
            case Voted():
                run.votes.append(event)
                yield Step(tell_vote(run), Line.VOTE, run.committee, run.metrics, TREE)
            case Ranked(importances):
                yield Step(tell_end(run, importances), Line.REPEAT, run.committee, run.metrics, TREE)
    return "all trees grown"


# What each step says and shows; the rest is in `out_of_bag.py`


@told_later
def tell_split(run: Bagged, copies: Array, tree: TreeModel, event: Branched, rules: Rules) -> Telling:
    root, path, drawn, best = event
    features, split = tree.texts.columns, best.split
    names = listing(features[each].name for each in sorted(drawn))
    if len(drawn) == len(features):
        offer = f"tries {'every feature' if len(features) > 1 else 'the only feature'}"
    elif len(names) > 45:
        offer = f"may use only {len(drawn)} of the {len(features)} features, drawn at random"
    else:
        offer = f"may use only {names}, drawn at random"
    caption = (
        f"At a node of {count(round(root.at(path).value.sum()), 'row')}, tree {run.size + 1} {offer}. "
        f"The best split is “{tree.texts.question(split)}”, gaining {figure(best.gain)}."
    )
    yield caption
    box = tree.box(path, "this node")
    marks: list[Mark] = [
        Sketch(tree, dashed=False, label="this tree"),
        *([replace(box, role="faint")] if path else []),
        Cuts(split.feature, borders(split), within=box, label="new split", role="focus"),
    ]
    growing = replace(tree.chart(path), title="Growing")
    main, *others = out_of_bag.charts(run, drawn=copies)
    charts = [replace(growing, title=main.title, above=main.above, above_share=0.4, alone=True), growing, *others]
    story = out_of_bag.sample_story(caption, gain_formula(best, rules), marks, charts, copies)
    return replace(story, question=where_cut(split))


@told_later
def tell_end(run: Bagged, importances: Array) -> Telling:
    story = yield from out_of_bag.ending(run)
    ranked = ties.argsort(-importances, SUMMED)
    names = [unscaled_column(run.data, each).name for each in ranked]
    importance = Bars(
        "Importance", names, importances[ranked] / (importances.sum() or 1), "share of the impurity decrease"
    )
    return replace(story, charts=[*story.charts, importance])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin | None:
    if has_many_way_splits(data):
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
    steps=narrate,
    code=(random_forest,),
    pseudocode=Line.texts(),
    grains=("split", "stage", "tree"),
    grain_labels={"stage": "sub-step"},
    opening_grain=TREE,
    setup_stops=1,
    main_picture=out_of_bag.MAIN_PICTURE,
    slice_optional=True,
    metrics=out_of_bag.METRICS,
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    twin=twin,
    works=Example(
        patients_with_tests,
        "Each of the four features gives some information about the class. "
        "The trees make different errors, so their vote beats one tree.",
        {"max_depth": 2},
        test_share=0,
        seed=11,
    ),
    fails=Example(
        "stretched",
        "The true boundaries are diagonal, but every split is parallel to an axis. "
        "The forest can only approximate them with steps.",
    ),
)
