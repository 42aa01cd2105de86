"""Where a tree's nodes go, and what of their text fits."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF

from playground.core.charts import TreeNode
from playground.textbook.arrays import Array
from playground.ui.paint.brush import elided, text_width

LINE, BAR = 14, 5
BARE_LEVEL, TEXT_LEVEL, ROOMY_LEVEL, TALLEST_LEVEL = 11, LINE + BAR + 9, 46, 84


class TreeLayout:
    """Of a tree in this rectangle. A zoom spreads the nodes out, and so makes room for their text."""

    def __init__(self, nodes: Sequence[TreeNode], rect: QRectF) -> None:
        self.nodes, self.rect = nodes, rect
        self.parents = np.array([node.parent for node in nodes])
        self.is_fork = np.isin(np.arange(len(nodes)), self.parents)
        self.depth, self.places = map(np.array, _spread(nodes))
        self.levels = np.array(_heights(self.depth.max() + 1, rect.height()))
        self.widest = max(text_width(node.text) for node in nodes) + 12

    @property
    def most_zooms(self) -> tuple[float, float]:
        """Across and up: enough for every node's text."""
        up = max(ROOMY_LEVEL / max(self.levels.min(), 0.1), 1.5)
        return max(1.5 * self.widest * (~self.is_fork).sum() / max(self.rect.width(), 1), up, 3), up

    def boxes(self, across: float, up: float) -> tuple[Array, list[list[str]]]:
        """At these zooms, each node's left, top, width and height, and the lines of text that fit it."""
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
        widths = np.minimum(widths + 10, room).clip(min=3)
        has_glyph = ~self.is_fork & (widths > 12) & (self.nodes[0].shade is None)
        heights = np.minimum(np.maximum(lines, has_glyph) * LINE + BAR + 4, level * 0.85)
        tops = 2 + up * (self.levels.cumsum() - self.levels)[self.depth]
        boxes = np.column_stack([x - widths / 2, tops, widths, heights])
        boxes[:, :2] += self._still_to_move(boxes, across, up)
        boxes[:, :2] = np.minimum(boxes[:, :2], [width, up * self.rect.height()] - boxes[:, 2:]).clip(min=0)
        return boxes, texts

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

    def _still_to_move(self, boxes: Array, across: float, up: float) -> Array:
        """Between two steps, nodes come from their places in the smaller tree, and new ones out of their parents."""
        share = min(node.grown for node in self.nodes)
        if share == 1:
            return np.zeros(2)
        kept = (index for index, node in enumerate(self.nodes) if node.grown == 1)
        old = {index: place for place, index in enumerate(kept)}
        smaller = [replace(self.nodes[index], parent=old.get(self.nodes[index].parent, -1)) for index in old]
        old_boxes, _ = TreeLayout(smaller, self.rect).boxes(across, up)
        origins: list[int] = []
        for index, node in enumerate(self.nodes):
            origins.append(old[index] if index in old else origins[node.parent])
        return (_middles(old_boxes)[origins] - _middles(boxes)) * (1 - share)


def _middles(boxes: Array) -> Array:
    return boxes[:, :2] + boxes[:, 2:] / 2


def _spread(nodes: Sequence[TreeNode]) -> tuple[list[int], list[float]]:
    """Each node's depth, and its place from 0 to 1: leaves evenly spread, parents over their children."""
    depth, children = [0] * len(nodes), defaultdict(list)
    for index, node in enumerate(nodes[1:], 1):
        depth[index] = depth[node.parent] + 1
        children[node.parent].append(index)
    leaves = [index for index in range(len(nodes)) if index not in children]
    x = {leaf: (order + 0.5) / len(leaves) for order, leaf in enumerate(leaves)}
    for index in sorted(children, reverse=True):
        x[index] = (x[children[index][0]] + x[children[index][-1]]) / 2
    return depth, [x[index] for index in range(len(nodes))]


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
