"""Where a tree's nodes go, and what of their text fits."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts import TreeNode
from playground.textbook.arrays import Array
from playground.ui.paint.brush import elided, text_width
from playground.wording import num

LINE, BAR = 14, 5
BARE_LEVEL, TEXT_LEVEL, ROOMY_LEVEL, TALLEST_LEVEL = 11, LINE + BAR + 9, 70, 96
COUNTED_LEVEL = 3 * LINE + BAR + 6  # has room for a line of text, one of counts, and a branch's label
SWATCH, MOST_COUNTED_CLASSES = 15, 5
PITCHES, WIDEST_PILE = (11, 9, 7, 5), 120  # in pixels; the former from one point of a pile to the next


class TreeLayout:
    """Of a tree in this rectangle. A zoom spreads the nodes out, and so makes room for their text."""

    def __init__(self, nodes: Sequence[TreeNode], rect: QRectF) -> None:
        self.nodes, self.rect = nodes, rect
        self.parents = np.array([node.parent for node in nodes])
        self.is_fork = np.isin(np.arange(len(nodes)), self.parents)
        self.depth, self.places = map(np.array, spread(self.parents.tolist()))
        self.pitch, self.pile_columns, pile_height = self._pile_shape()
        self.levels = np.array(_heights(self.depth.max() + 1, rect.height() - pile_height))
        self.grown = min(node.grown for node in nodes)
        self.widest = max(text_width(node.text) for node in nodes) + 12

    @property
    def most_zooms(self) -> tuple[float, float]:
        """Across and up: enough for every node's text."""
        up = max(ROOMY_LEVEL / max(self.levels.min(), 0.1), 1.5)
        return max(1.5 * self.widest * (~self.is_fork).sum() / max(self.rect.width(), 1), up, 3), up

    def boxes(self, across: float, up: float) -> tuple[Array, list[list[str]]]:
        """At these zooms, each node's left, top, width and height, and the lines of text that fit it.

        A box that is one line taller than its text has room for the node's counts.
        """
        width, x = across * self.rect.width(), across * self.rect.width() * self.places
        level = up * self.levels[self.depth]
        fitting = ((level - BAR - 9) // LINE).astype(int).tolist()
        needs = np.array([_need(node.text, most) for node, most in zip(self.nodes, fitting, strict=True)])
        room = self._room(x, needs, width)
        texts: list[list[str]] = [[] for _ in self.nodes]
        widths, lines = np.full(len(x), 12.0), np.zeros(len(x))
        for index in np.flatnonzero(room > 7).tolist():
            fit = _question if self.is_fork[index] else _answer
            if text := fit(self.nodes[index].text, float(room[index]), fitting[index]):
                texts[index], widths[index], lines[index] = text, max(map(text_width, text)), len(text)
                counted = level[index] >= COUNTED_LEVEL + LINE * (len(text) - 1)
                if counted and (counts := tally_width(self.nodes[index])) + 2 <= room[index]:
                    widths[index] = max(widths[index], counts)
                    lines[index] += 1
        widths = np.minimum(widths + 10, room).clip(min=3)
        has_glyph = ~self.is_fork & (widths > 12) & (self.nodes[0].shade is None)
        heights = np.minimum(np.maximum(lines, has_glyph) * LINE + BAR + 4, level * 0.85)
        tops = 2 + up * (self.levels.cumsum() - self.levels)[self.depth]
        boxes = np.column_stack([x - widths / 2, tops, widths, heights])
        boxes[:, :2] += self._still_to_move(boxes, across, up)
        boxes[:, :2] = np.minimum(boxes[:, :2], [width, up * self.rect.height()] - boxes[:, 2:]).clip(min=0)
        return boxes, texts

    def piles(self, across: float, up: float) -> tuple[Array, Array]:
        """The rows as points in a pile below each leaf, if they fit: their places, (rows, 2), and classes, in order.

        Between two steps, each point is on its way from its pile in the smaller tree.
        """
        if not self.pitch:
            return np.empty((0, 2)), np.empty(0, int)
        top = up * self.levels[:-1].sum() + COUNTED_LEVEL - LINE + 5 + self.pitch / 2
        places, classes = [], []
        for leaf in np.flatnonzero(~self.is_fork).tolist():
            counts = self.nodes[leaf].counts.astype(int)
            row, column = np.divmod(np.arange(counts.sum()), self.pile_columns)
            x = across * self.rect.width() * self.places[leaf] + self.pitch * (column - column.max() / 2)
            places.append(np.column_stack([x, top + self.pitch * row]))
            classes.append(np.repeat(np.arange(len(counts)), counts))
        order = np.concatenate(classes).argsort(kind="stable")
        spots = np.vstack(places)[order]
        if self.grown < 1 and (before := self._smaller.piles(across, up)[0]).shape == spots.shape:
            spots = before + self.grown * (spots - before)
        return spots, np.concatenate(classes)[order]

    def _pile_shape(self) -> tuple[int, int, float]:
        """The largest pitch that leaves the nodes their counts, the points in a row, and the height. Else zeros."""
        counts = np.array([self.nodes[leaf].counts for leaf in np.flatnonzero(~self.is_fork).tolist()])
        if self.nodes[0].shade is None and not (counts % 1).any():
            width = min(self.rect.width() / len(counts) - 10, WIDEST_PILE)
            for pitch in PITCHES:
                columns = int(width // pitch)
                height = pitch * np.ceil(counts.sum(axis=1).max() / max(columns, 1)) + 4
                if columns > 2 and self.rect.height() - height >= COUNTED_LEVEL * (self.depth.max() + 0.8):
                    return pitch, columns, height
        return 0, 0, 0

    def _room(self, x: Array, needs: Array, width: float) -> Array:
        """How wide each node may be. Neighbours share a gap by their needs; if it is too small, a question is first."""
        room = np.where(np.bincount(self.depth)[self.depth] == 1, width, 2 * np.minimum(x, width - x))
        order = np.argsort(self.depth, kind="stable")
        beside = np.diff(self.depth[order]) == 0
        left, right = order[:-1][beside], order[1:][beside]
        gap, needed = x[right] - x[left] - 3, needs[left] + needs[right]
        for own, other in ((left, right), (right, left)):
            by_rank = 1 + 0.4 * (self.is_fork[own].astype(int) - self.is_fork[other])
            room[own] = np.minimum(room[own], gap * np.where(needed <= 2 * gap, 2 * needs[own] / needed, by_rank))
        return room

    @cached_property
    def _kept(self) -> dict[int, int]:
        """Between two steps: the nodes that the smaller tree has too, and their places in it."""
        kept = (index for index, node in enumerate(self.nodes) if node.grown == 1)
        return {index: place for place, index in enumerate(kept)}

    @cached_property
    def _smaller(self) -> "TreeLayout":
        nodes = (self.nodes[index] for index in self._kept)
        return TreeLayout([replace(node, parent=self._kept.get(node.parent, -1)) for node in nodes], self.rect)

    def _still_to_move(self, boxes: Array, across: float, up: float) -> Array:
        """Between two steps, nodes come from their places in the smaller tree, and new ones out of their parents."""
        if self.grown == 1:
            return np.zeros(2)
        old_boxes, _ = self._smaller.boxes(across, up)
        origins: list[int] = []
        for index, node in enumerate(self.nodes):
            origins.append(self._kept[index] if index in self._kept else origins[node.parent])
        return (_middles(old_boxes)[origins] - _middles(boxes)) * (1 - self.grown)


@lru_cache(maxsize=256)
def tally(node: TreeNode) -> list[tuple[int, str]]:
    """Each class's count; of many classes, those that it has. A node of values, or of too many, has its total as -1."""
    counts = list(enumerate(node.counts.round(1).tolist()))
    counts = counts if len(counts) <= 2 else [(group, size) for group, size in counts if size]
    if node.shade is not None or len(counts) > MOST_COUNTED_CLASSES:
        return [(-1, f"n = {num(round(node.counts.sum(), 1))}")]
    return [(group, num(size)) for group, size in counts]


def tally_width(node: TreeNode) -> float:
    return sum(text_width(text) + SWATCH * (group >= 0) for group, text in tally(node))


def _middles(boxes: Array) -> Array:
    return boxes[:, :2] + boxes[:, 2:] / 2


def spread(parents: Sequence[int]) -> tuple[list[int], list[float]]:
    """Each node's depth, and its place from 0 to 1: leaves evenly spread, parents over their children."""
    depth, children = [0] * len(parents), defaultdict(list)
    for index, parent in enumerate(parents[1:], 1):
        depth[index] = depth[parent] + 1
        children[parent].append(index)
    leaves = [index for index in range(len(parents)) if index not in children]
    x = {leaf: (order + 0.5) / len(leaves) for order, leaf in enumerate(leaves)}
    for index in sorted(children, reverse=True):
        x[index] = (x[children[index][0]] + x[children[index][-1]]) / 2
    return depth, [x[index] for index in range(len(parents))]


def _heights(levels: int, height: float) -> list[float]:
    """Equal, unless that leaves no room for text: then the upper levels, which matter most, take it from the lower."""
    even = min(height / (levels - 0.2), TALLEST_LEVEL)
    if even >= TEXT_LEVEL:
        return [even] * levels
    readable = int(np.clip((height - 2 - levels * BARE_LEVEL) // (TEXT_LEVEL - BARE_LEVEL), 1, levels))
    rest = max(height - 2 - readable * TEXT_LEVEL, 0) / max(levels - readable, 1)
    return [TEXT_LEVEL] * readable + [rest] * (levels - readable)


def _broken(text: str, most: int) -> list[str]:
    """Before each comparison or term of a sum, if that many lines fit."""
    lines = re.split(" (?=[≤+−] )", text)
    return lines if len(lines) <= most else [text]


@lru_cache(maxsize=8192)
def _need(text: str, most: int) -> float:
    return max(map(text_width, _broken(text, most))) + 8


def _question(text: str, room: float, most: int) -> list[str]:
    """A long name is shortened before the value is."""
    name, mark, value = text.rpartition(" ≤ ")
    if most < 1 or room < 44:
        return []
    if text_width(text) + 6 <= room or not mark:
        return [text]
    if most > 1 and text_width(f"≤ {value}") + 6 <= room:
        return [name, f"≤ {value}"]
    spare = room - text_width(mark + value) - 8
    return [elided(name, spare) + mark + value] if spare >= 30 else []


def _answer(text: str, room: float, most: int) -> list[str]:
    """Whole or not at all."""
    for lines in ([text], _broken(text, most)):
        if len(lines) <= most and max(map(text_width, lines)) + 1 <= room:
            return lines
    return []
