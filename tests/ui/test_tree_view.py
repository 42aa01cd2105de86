"""The tree diagram: in a small space, zoomed, and linked to the canvas."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from playground.core.charts import Tree, TreeNode
from playground.core.marks import Boxes
from playground.data import catalogue
from playground.data.dataset import Recipe
from playground.data.synthetic.generators import generate
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.scenes.bookmarks import Bookmark
from playground.ui.charts import tree
from playground.ui.charts.tree_layout import TreeLayout
from playground.ui.paint.brush import text_width
from tests.support import run_on

SMALL = QRectF(0, 0, 340, 170)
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
def test_the_roots_question_shows_whole_and_every_node_fits(leaves, qapp):
    boxes, texts = TreeLayout(chain(leaves).nodes, SMALL).boxes(1, 1)
    assert texts[0] == [QUESTION] and boxes[0, 2] >= text_width(QUESTION)
    assert len(boxes) == 2 * leaves - 1 and all(SMALL.contains(QRectF(*box).center()) for box in boxes)


@pytest.mark.parametrize("data", ["penguins", "wine", "spirals"])
def test_no_two_nodes_overlap(data, qapp):
    chart = run_on(data, "decision-tree", max_leaf_nodes=8)[-1].story.charts[0]
    boxes = [QRectF(*box) for box in TreeLayout(chart.nodes, SMALL).boxes(1, 1)[0]]
    assert not any(first.intersects(second) for first, second in combinations(boxes, 2))


@pytest.mark.parametrize("data", ["penguins", "wine"])
def test_each_node_holds_the_rows_that_it_counts_and_a_test_row_ends_where_it_is_predicted(data):
    run = Run(Scene(catalogue.load(data), "decision-tree", test_share=0.3)).advance()
    frame = Framer(run).frame(len(run) - 1, Viewport())
    chart, labels = frame.charts[0], frame.points.labels
    for index, node in enumerate(chart.nodes):
        assert np.bincount(labels[chart.rows_under(index)], minlength=3).tolist() == node.counts.tolist()
    tested = frame.points.test[chart.data_rows]
    said = [chart.nodes[leaf].counts.argmax() for leaf in chart.reached[tested]]
    assert len(said) > 50 and said == frame.results[chart.data_rows[tested]].tolist()


@pytest.fixture
def painted(monkeypatch):
    """For each node that a view paints whole: its box, and whether a selected point passes it."""
    nodes, paint = {}, tree._paint_node

    def record(brush, box, node, lines, is_leaf, passed):
        nodes[node] = box, passed
        paint(brush, box, node, lines, is_leaf, passed)

    def of(view):
        nodes.clear()
        view.grab()
        return dict(nodes)

    monkeypatch.setattr(tree, "_paint_node", record)
    return of


def test_a_large_tree_zooms_to_every_text_and_paints_what_is_in_view(launch, small_view, painted, written):
    app = launch(Bookmark(Scene(generate(Recipe("moons", 800, noise=1)), "decision-tree")))
    app.press("End")
    chart = app.frame.charts[0]
    view, plot = small_view(app, chart)
    layout = TreeLayout(chart.nodes, plot.rect())
    assert len(chart.nodes) > 250 and all(layout.boxes(*layout.most_zooms)[1])
    deep = int(np.flatnonzero(layout.is_fork & (layout.depth == 10))[0])
    left, top, width, _ = layout.boxes(1, 1)[0][deep]
    spot, node = (left + width / 2, top + 1), chart.nodes[deep]
    assert node.text not in written(view)
    app.scroll(view, spot, 16)
    assert node.text.split()[-1] in " ".join(written(view)) and node in painted(view) and len(painted(view)) < 40
    app.scroll(view, spot, -40)
    np.testing.assert_allclose(plot.box.viewRange(), plot.box.home, atol=1e-6)


def test_a_node_lights_and_selects_its_points_and_a_point_shows_its_path(launch, small_view, painted):
    app = launch(Bookmark(Scene(catalogue.load("iris"), "decision-tree", {"max_depth": 2}, test_share=0.2)))
    app.press("End")
    chart = app.frame.charts[0]
    view, _ = small_view(app, chart)
    root, setosa, fork, _, virginica = chart.nodes
    spot = painted(view)[setosa][0].center().toPoint()
    app.hover(view, spot)
    assert app.canvas.pointing.lit is not None
    app.click(view, spot)
    points = app.frame.points
    assert app.document.selection.tolist() == np.flatnonzero((points.labels == 0) & ~points.test).tolist()
    app.document.select(chart.rows_under(4)[:1])
    assert {node for node, (_, passed) in painted(view).items() if passed} == {root, fork, virginica}
