"""Any tree as rules, a diagram and boxes on the canvas; and a tree of classes as a model."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate
from typing import Generic

import numpy as np

from playground.algorithms.trees.flat import FlatTree, box_sums
from playground.algorithms.trees.split_texts import SplitTexts
from playground.core.algorithm import Data
from playground.core.charts import Tree, TreeNode
from playground.core.marks import Boxes, Mark
from playground.core.models import Grid, Model, Partition
from playground.core.questions import WhereCut
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.textbook.trees.decision_tree import class_probabilities
from playground.textbook.trees.splits import Splits
from playground.textbook.trees.tree import Node, Path, Split, Value, destinations, route
from playground.wording import listing, num

MOST_DRAWN_NODES = 2000
MOST_WHILE_GROWING = 200  # each of the many steps with a node in focus must stay quick


@dataclass(frozen=True, eq=False)
class DrawnTree(Model, Generic[Value]):
    root: Node[Value]
    texts: SplitTexts

    @property
    def data(self) -> Data:
        return self.texts.data

    @cached_property
    def leaves(self) -> list[tuple[Path, Value]]:
        return [(path, node.value) for path, node in self.root.walk() if not node.split]

    @cached_property
    def _thresholds(self) -> list[tuple[int, float]]:
        splits = (node.split for _, node in self.root.walk() if node.split)
        return [(split.feature, split.threshold) for split in splits if split.threshold is not None]

    def edges(self, feature: int) -> Array:
        return np.array([threshold for own, threshold in self._thresholds if own == feature])

    def path_of(self, x: Array) -> Path:
        *_, (path, _, _) = route(self.root, x[None], np.zeros(1, int))
        return path

    def rule(self, path: Path, x: Array | None = None) -> str:
        return listing((self.texts.condition(split, branch, x) for split, branch in self._turns(path)), 6) or "All rows"

    def box(self, path: Path, label: str = "") -> Boxes:
        low, high = np.array(self._bounds(path))
        return Boxes(low, high, label=label, role="focus")

    def focus_marks(self, path: Path | None) -> list[Mark]:
        """The root needs no box."""
        return [self.box(path, "this node")] if path else []

    def corners(self, paths: Iterable[Path]) -> tuple[Array, Array]:
        """The low and the high corners of these nodes' boxes."""
        bounds = [self._bounds(path) for path in paths]
        return np.array([low for low, _ in bounds]), np.array([high for _, high in bounds])

    def contents(self, node: Node[Value]) -> tuple[str, Array, str, float | None]:
        """For the diagram: what it says if it is a leaf, its counts, its rows in words, and any shade."""
        raise NotImplementedError

    def chart(self, focus: Path | None) -> Tree:
        """As many whole levels as can be drawn."""
        everything = list(self.root.walk())
        totals = accumulate(Counter(len(path) for path, _ in everything).values())
        most = MOST_DRAWN_NODES if focus is None else MOST_WHILE_GROWING
        depth = max(1, sum(total <= most for total in totals) - 1)
        nodes: list[TreeNode] = []
        # Each node's place, its split, and the conditions that lead there.
        above: dict[Path, tuple[int, Split | None, list[str]]] = {}
        for path, node in everything:
            if len(path) > depth:
                continue
            parent, branch, conditions = -1, "", list[str]()
            if path:
                parent, fork, conditions = above[path[:-1]]
                assert fork
                branch = self.texts.answer(fork, path[-1])
                conditions = [*conditions, self.texts.condition(fork, path[-1])]
            above[path] = len(nodes), node.split, conditions
            text, counts, rows, shade = self.contents(node)
            if node.split:
                text = "…" if len(path) == depth else self.texts.question(node.split)
            description = f"{listing(conditions, 6) or 'All rows'}: {rows}"
            in_focus = focus is not None and path == focus[:depth]
            nodes.append(TreeNode(parent, branch, text, counts, description, in_focus, shade))
        places = {path: place for path, (place, _, _) in above.items()}
        return Tree("Tree", nodes, Boxes(*self.corners(above)), partial(self._ends, places, depth))

    def _ends(self, places: dict[Path, int], depth: int, X: Array) -> tuple[Array, Array]:
        """The rows of X, and the place of the last drawn node that each reaches."""
        ends = [(sample.rows, places[path]) for path, _, sample in destinations(self.root, X, depth)]
        rows, reached = zip((np.empty(0, int), 0), *ends, strict=True)
        return np.concatenate(rows), np.repeat(reached, list(map(len, rows)))

    def _bounds(self, path: Path) -> tuple[list[float], list[float]]:
        low, high = [-np.inf] * len(self.data.features), [np.inf] * len(self.data.features)
        for split, branch in self._turns(path):
            if split.threshold is None:
                low[split.feature], high[split.feature] = split.levels[branch] - 0.5, split.levels[branch] + 0.5
            else:
                (high, low)[branch][split.feature] = split.threshold
        return low, high

    def _turns(self, path: Path) -> list[tuple[Split, int]]:
        node, turns = self.root, []
        for branch in path:
            assert node.split
            turns.append((node.split, branch))
            node = node.children[branch]
        return turns


@dataclass(frozen=True, eq=False)
class TreeModel(DrawnTree[Array], Partition):
    @cached_property
    def flat(self) -> FlatTree | None:
        return FlatTree.of(self.root, len(self.data.features))

    def scores(self, X: Array) -> Array:
        if self.flat is None:
            return class_probabilities(self.root, X)
        scores, gaps = self.flat.proportions[self.flat.reached(X)], np.isnan(X).any(axis=1)
        if gaps.any():
            scores[gaps] = class_probabilities(self.root, X[gaps])
        return scores

    probabilities = scores

    def grid_scores(self, grid: Grid) -> Array:
        if flat := self.flat:
            leaves = flat.leaves
            reached = box_sums(grid, flat.low[leaves], flat.high[leaves], 0 * leaves, leaves, 1)
            if reached is not None:
                return flat.proportions[reached[..., 0].astype(int)]
        return super().grid_scores(grid)

    def explain(self, x: Array) -> Story:
        path, winner = self.path_of(x), self.data.classes[self.predict(x[None])[0]]
        tally = self.tally(self.root.at(path).value)
        caption = f"{self.rule(path, x)}: this leaf holds {tally}. So the class is {winner}."
        return Story(caption, marks=[self.box(path)])

    def tally(self, counts: Array) -> str:
        named = zip(self.data.classes, counts.tolist(), strict=True)
        return listing((f"{num(size)} {name}" for name, size in named if size), most=5)

    def contents(self, node: Node[Array]) -> tuple[str, Array, str, None]:
        return self.data.classes[node.value.argmax()], node.value, self.tally(node.value), None


def borders(split: Split) -> list[float]:
    """The values of the feature at which the branches meet."""
    return [level + 0.5 for level in split.levels[:-1]] if split.threshold is None else [split.threshold]


def stretches(splits: Splits, most: int) -> list[Splits]:
    """One feature's thresholds in runs of neighbours, so that a table can list the best of each."""
    parts = np.array_split(np.arange(len(splits.sums)), min(most, len(splits.sums)))
    return [Splits(splits.features[part], splits.sums[part], splits.values[part], splits.missing) for part in parts]


def where_cut(split: Split) -> WhereCut | None:
    return None if split.threshold is None else WhereCut("Where is the next split?", split.feature, split.threshold)
