"""The points stay live while their gaps are filled."""

import numpy as np
import pytest

from playground.algorithms import find
from playground.engine.scene import example_scene
from playground.scenes.bookmarks import Bookmark


@pytest.mark.parametrize("row", [0, 2], ids=["observed", "imputed"])
def test_a_point_can_be_dragged(launch, row):
    app = launch(Bookmark(example_scene("imputation", find("imputation").works)))
    app.focus(app.canvas)
    app.press("End")
    x, y = before = app.frame.points.xy[row]
    [pixel] = app.workspace.player.viewport.to_pixels(before[None])
    app.drag(app.canvas, pixel, pixel - [0, 30], pixel - [0, 60])
    after = app.data.matrix(app.data.axes)
    assert len(after) == 32 and after[row, 1] > y + 1 and np.isclose(after[row, 0], x, atol=0.2)
