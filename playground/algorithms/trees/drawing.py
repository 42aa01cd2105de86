"""A tree as a model, a diagram, and boxes on the canvas."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import accumulate

import numpy as np

from playground.algorithms.trees.flat import FlatTree, box_sums
from playground.algorithms.trees.nodes import Node, Path, Sample, Split
from playground.core.algorithm import Data
from playground.core.charts import Tree, TreeNode
from playground.core.marks import Boxes
from playground.core.models import Grid, Partition
from playground.core.step import Story
from playground.textbook.arrays import Array
from playground.wording import listing, num

MOST_DRAWN_NODES = 2000
MOST_WHILE_GROWING = 200  # each of the many steps with a node in focus must stay quick


@dataclass(frozen=True, eq=False)
class TreeModel(Partition):
    root: Node
    data: Data

    @cached_property
    def flat(self) -> FlatTree | None:
        return FlatTree.of(self.root, len(self.data.features))

    def scores(self, X: Array) -> Array:
        if self.flat is None:
            return self.root.proportions(X)
        scores, gaps = self.flat.proportions[self.flat.reached(X)], np.isnan(X).any(axis=1)
        if gaps.any():
            scores[gaps] = self.root.proportions(X[gaps])
        return scores

    def probabilities(self, X: Array) -> Array:
        return self.scores(X)

    def grid_scores(self, grid: Grid) -> Array:
        if flat := self.flat:
            leaves = flat.leaves
            reached = box_sums(grid, flat.low[leaves], flat.high[leaves], 0 * leaves, leaves, 1)
            if reached is not None:
                return flat.proportions[reached[..., 0].astype(int)]
        return super().grid_scores(grid)

    def edges(self, feature: int) -> Array:
        splits = (node.split for _, node in self.root.walk() if node.split and node.split.feature == feature)
        return np.array([split.threshold for split in splits if split.threshold is not None])

    def explain(self, x: Array) -> Story:
        *_, (path, node, _) = self.root.route(x[None], Sample.whole(np.zeros(1, int)))
        winner = self.data.classes[self.predict(x[None])[0]]
        caption = f"{self.rule(path, x)}: here training had {self.tally(node.counts)}. So the class is {winner}."
        return Story(caption, marks=[self.box(path)])

    def tally(self, counts: Array) -> str:
        return listing(
            (f"{num(size)} {name}" for name, size in zip(self.data.classes, counts.tolist(), strict=True) if size),
            most=5,
        )

    def rule(self, path: Path, x: Array | None = None) -> str:
        conditions = (split.condition(branch, self.data.features, x) for split, branch in self._turns(path))
        return listing(conditions, 6) or "All rows"

    def box(self, path: Path, label: str = "") -> Boxes:
        low, high = np.array(self._bounds(path))
        return Boxes(low, high, label=label, role="focus")

    def corners(self, paths: Iterable[Path]) -> tuple[Array, Array]:
        """The low and the high corners of these nodes' boxes."""
        bounds = [self._bounds(path) for path in paths]
        return np.array([low for low, _ in bounds]), np.array([high for _, high in bounds])

    def chart(self, focus: Path | None) -> Tree:
        """As many whole levels as can be drawn."""
        everything = list(self.root.walk())
        totals = accumulate(Counter(len(path) for path, _ in everything).values())
        most = MOST_DRAWN_NODES if focus is None else MOST_WHILE_GROWING
        depth = max(1, sum(total <= most for total in totals) - 1)
        features, nodes = self.data.features, list[TreeNode]()
        above: dict[Path, tuple[int, Node, list[str]]] = {}  # a node's place, and the conditions that lead to it
        for path, node in everything:
            if len(path) > depth:
                continue
            parent, branch, conditions = -1, "", list[str]()
            if path:
                parent, fork, conditions = above[path[:-1]]
                assert fork.split
                branch = fork.split.answer(path[-1], features)
                conditions = [*conditions, fork.split.condition(path[-1], features)]
            above[path] = len(nodes), node, conditions
            text = node.split.question(features) if node.split else self.data.classes[node.counts.argmax()]
            nodes.append(
                TreeNode(
                    parent=parent,
                    branch=branch,
                    text="…" if node.split and len(path) == depth else text,
                    counts=node.counts,
                    description=f"{listing(conditions, 6) or 'All rows'}: {self.tally(node.counts)}",
                    focus=focus is not None and path == focus[:depth],
                )
            )
        drawn = {path: place for path, (place, _, _) in above.items()}
        return Tree("Tree", nodes, Boxes(*self.corners(above)), partial(self._ends, drawn))

    def _ends(self, drawn: dict[Path, int], X: Array) -> tuple[Array, Array]:
        """The rows of X, and the place of the last drawn node that each reaches."""
        ends = []
        waiting: list[tuple[Path, Node, Sample]] = [((), self.root, Sample.whole(np.arange(len(X))))]
        while waiting:
            path, node, sample = waiting.pop()
            if node.split and (*path, 0) in drawn:
                parts = enumerate(sample.divided(node.split, X))
                waiting += [((*path, branch), node.children[branch], part) for branch, part in parts]
                if node.split.threshold is None:  # a category that the node never saw goes no further
                    taken = node.split.portions(X[sample.rows, node.split.feature]).any(axis=0)
                    ends.append((sample.rows[~taken], drawn[path]))
            else:
                ends.append((sample.rows, drawn[path]))
        rows, places = zip(*ends, strict=True)
        return np.concatenate(rows), np.repeat(places, list(map(len, rows)))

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
