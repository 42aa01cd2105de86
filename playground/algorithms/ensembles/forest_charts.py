"""The random forest's own charts: its trees in outline, and their vote on one new case."""

from dataclasses import replace
from typing import cast

import numpy as np

from playground.algorithms.ensembles.out_of_bag import MAIN_PICTURE, Bagged, Record
from playground.algorithms.trees.split_texts import unscaled_column
from playground.algorithms.trees.tree_models import TreeModel
from playground.core.algorithm import Data
from playground.core.charts import Chart
from playground.core.charts.forest_vote import ForestVote, VoteNode
from playground.core.charts.trees import Forest, Skeleton
from playground.textbook.arrays import Array
from playground.textbook.trees.tree import Node, Path
from playground.wording import count, listing

MOST_TREES, DRAWN_DEPTH = 15, 6
WHOLE_DEPTH, PATH_DEPTH = 2, 4  # to which all of the voting tree is drawn, and the case's path


def outline(tree: TreeModel, number: int) -> Skeleton:
    split = tree.root.split
    description = f"Tree {number} has {count(len(tree.leaves), 'leaf', 'leaves')}."
    description += f" Its root splits on “{tree.texts.question(split)}”." if split else ""
    root = tree.texts.columns[split.feature].name if split else "a leaf"
    nodes = {path: node for path, node in tree.root.walk() if len(path) <= DRAWN_DEPTH}
    places = {path: place for place, path in enumerate(nodes)}
    parents = [places[path[:-1]] if path else -1 for path in nodes]
    classes = [-1 if node.split else int(node.value.argmax()) for node in nodes.values()]
    return Skeleton(f"tree {number}", root, description, parents, classes)


def latest_trees(run: Bagged, focused: bool) -> Forest:
    latest = range(max(run.size - MOST_TREES, 0), run.size)
    trees = [outline(cast(TreeModel, run.records[index].model), index + 1) for index in latest]
    return Forest("Forest", trees, min(run.planned, MOST_TREES), len(trees) - 1 if focused else None)


def new_case(data: Data) -> Array:
    """Each feature's median, or its commonest category: in the middle of the data, where trees tend to disagree."""
    case = np.zeros(len(data.features))
    for feature, column in enumerate(data.features):
        known = np.sort(data.X[~np.isnan(data.X[:, feature]), feature])
        if len(known):
            case[feature] = np.bincount(known.astype(int)).argmax() if column.categorical else known[len(known) // 2]
    return case


def case_text(data: Data, case: Array) -> str:
    raw = data.scaler.restore(case) if data.scaler else case
    columns = [unscaled_column(data, feature) for feature in range(len(case))]
    values = (f"{column.name} = {column.text(value)}" for column, value in zip(columns, raw.tolist(), strict=True))
    return f"new case: {listing(values, 4)}"


def vote_nodes(record: Record, case: Array) -> list[VoteNode]:
    tree = cast(TreeModel, record.model)
    texts, taken = tree.texts, tree.path_of(case)

    def grow(node: Node[Array], path: Path, parent: int, answer: str) -> None:
        on_path, place = taken[: len(path)] == path, len(nodes)
        nodes.append(VoteNode(parent, answer, on_path, label=None if node.split else int(node.value.argmax())))
        if node.split and len(path) < (PATH_DEPTH if on_path else WHOLE_DEPTH):
            question = texts.question(node.split) if node.split.levels else texts.condition(node.split, 0, case)
            names = listing((texts.columns[each].name for each in sorted(record.draws[path])), 3)
            nodes[place] = nodes[place]._replace(question=f"{question}?", candidates=f"candidates: {names}")
            for branch, child in enumerate(node.children):
                grow(child, (*path, branch), place, texts.answer(node.split, branch))

    nodes: list[VoteNode] = []
    grow(tree.root, (), -1, "")
    return nodes


def forest_charts(
    n_drawn: int, asked: list[int], run: Bagged, shared: Chart, focused: bool, drawn: Array | None
) -> list[Chart]:
    """Samples and regions are bagging's picture, which stays where the canvas has all of the features.

    `asked` keeps the trees' votes on the case from step to step, so that each tree is asked once.
    """
    data, case = run.data, new_case(run.data)
    asked += [int(record.model.predict(case[None])[0]) for record in run.records[len(asked) : run.size]]
    tally = ForestVote(MAIN_PICTURE, case_text(data, case), data.classes, asked[: run.voters], run.planned, alone=True)
    offer = f"{count(n_drawn, 'random feature')} of {len(case)}" if n_drawn < len(case) else "every feature"
    chain = replace(tally, labels=data.y, offer=f"each split tries {offer}")
    main: Chart
    if focused:
        record = run.records[run.size - 1]
        main = replace(chain, tree=run.size - 1, copies=record.copies, nodes=vote_nodes(record, case))
    elif len(case) <= 2:
        main = shared
    elif drawn is not None:
        main = replace(chain, tree=run.size, copies=drawn)
    else:
        main = replace(shared, above=[tally], above_share=0.22)
    return [main, latest_trees(run, focused)]
