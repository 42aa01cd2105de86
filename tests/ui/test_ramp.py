"""The fading between two classes that a straight line parts."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QColor, QImage, QPainter

from playground.engine.fields.polygons import flat_regions
from playground.engine.frame import Frame, Sampled, Viewport, plain_points
from playground.ui.motion.frames import Transition
from playground.ui.motion.grids import morph
from playground.ui.paint.brush import Brush
from playground.ui.paint.fields import paint_regions
from playground.ui.theme import THEMES
from tests.stock import stock_scene

VIEW, THEME = Viewport(-4, 4, -3, 3, 400, 300), THEMES["light"]
CORNERS = np.array([[-4, -3], [4, -3], [4, 3], [-4, 3]])


def field(weights, bias, sure_at=3.0):
    return flat_regions(VIEW, np.column_stack([np.zeros(4), CORNERS @ weights + bias]), sure_at=sure_at)


@pytest.mark.parametrize("view", [VIEW, Viewport(-1, 3, -2, 1, 400, 300)], ids=["own view", "zoomed in"])
@pytest.mark.parametrize(
    ("weights", "bias"),
    [((1, -0.5), 0.3), ((0, 9), -2), ((-2e15, 1e15), 1e15), ((1e-9, 0), 1.5), ((0, 0), 0), ((0.1, 0.2), -50)],
)
def test_the_tint_grows_with_the_lead_until_the_model_is_sure(qapp, weights, bias, view):
    image = QImage(view.width, view.height, QImage.Format.Format_RGB32)
    image.fill(QColor("black"))
    with QPainter(image) as painter:
        paint_regions(Brush(painter, THEME), field(weights, bias), view)
    pixels = np.mgrid[1 : view.width : 13, 1 : view.height : 11].reshape(2, -1).T
    leads = view.from_pixels(pixels + 0.5) @ weights + bias
    clear = np.abs(leads) >= 4 * view.pixel[0] * np.hypot(*weights)  # of the boundary's line
    card, first, second = (np.array(QColor(name).getRgb()) for name in (THEME.card, *THEME.groups[:2]))
    wanted = card + THEME.tint * np.abs(leads / 3).clip(0, 1)[:, None] * (
        np.where(leads[:, None] > 0, second, first) - card
    )
    painted = np.array([image.pixelColor(x, y).getRgb() for x, y in pixels.tolist()])
    assert clear.mean() > 0.9
    np.testing.assert_allclose(painted[clear], wanted[clear], atol=2)


@pytest.mark.parametrize("share", [0, 1])
def test_a_glide_starts_and_ends_with_the_steps_own_fading(share):
    ends = field((1, 0), 0.5), field((20, 30), -4)
    frames = (Frame(plain_points(stock_scene()), background=end) for end in ends)
    glided = Transition(*frames, ends[0].viewport).at(share).background
    np.testing.assert_allclose(glided.corner_scores / glided.sure_at, ends[share].corner_scores / 3)


def curved(regions):
    """The same, as a model that is not linear would give them."""
    sides = np.array([0.0, VIEW.width]), np.array([0.0, VIEW.height])
    scores = Sampled.of_scores(VIEW, *sides, regions.corner_scores[[[0, 1], [3, 2]]])
    return replace(regions, corner_scores=None, scores=scores)


def test_a_second_region_grows_out_of_a_canvas_that_was_all_one():
    whole, halved = flat_regions(VIEW, np.zeros((4, 1))), field([1, 0], 0)
    assert [group for group, _ in morph(whole, curved(halved))(0.5).regions] == [0, 1]
    assert morph(whole, curved(whole)) is None
