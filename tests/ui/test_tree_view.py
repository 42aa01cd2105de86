"""The tree diagram in a small space."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.charts import Tree, TreeNode
from playground.core.marks import Boxes
from playground.ui.paint.brush import Brush, text_width
from playground.ui.theme import THEMES
from playground.ui.views.tree import paint_tree
from tests.support import run_on

QUESTION = "flipper_length_mm ≤ 206.5"


def chain(leaves):
    """The deepest tree with so many leaves."""
    nodes, parent = [], -1
    for level in range(leaves):
        text = "a leaf" if level == leaves - 1 else f"bill_depth_mm ≤ {level}" if level else QUESTION
        nodes.append(TreeNode(parent, "no", text, np.array([3, 4]), ""))
        parent = len(nodes) - 1
        if level < leaves - 1:
            nodes.append(TreeNode(parent, "yes", "a leaf", np.array([3, 0]), ""))
    return Tree("Tree", nodes, Boxes(np.zeros((len(nodes), 2)), np.ones((len(nodes), 2))))


@pytest.mark.parametrize("leaves", [2, 5, 8, 20])
def test_the_roots_question_shows_whole_and_every_node_fits(leaves, qapp, monkeypatch):
    written, rect = {}, QRectF(0, 0, 340, 170)
    monkeypatch.setattr(Brush, "text", lambda self, place, text, *_, **__: written.update({text: place.width()}))
    image = QImage(340, 170, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        zones = paint_tree(Brush(painter, THEMES["light"]), rect, chain(leaves)).zones
    assert written[QUESTION] >= text_width(QUESTION)
    assert len(zones) == 2 * leaves - 1 and all(rect.contains(zone.rect.center()) for zone in zones)


@pytest.mark.parametrize("data", ["penguins", "wine", "spirals"])
def test_no_two_nodes_overlap(data, qapp):
    chart = run_on(data, "decision-tree", max_leaf_nodes=8)[-1].story.charts[0]
    image = QImage(340, 170, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        zones = paint_tree(Brush(painter, THEMES["light"]), QRectF(0, 0, 340, 170), chart).zones
    boxes = [zone.rect.adjusted(2, 2, -2, -2) for zone in zones]
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))
