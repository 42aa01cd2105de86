"""The small multiples show what their models say."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from playground.core.charts.gallery import MOST_PANELS, Gallery, Panel
from playground.core.models import Regressor
from playground.engine.fields.field_maker import Fields
from playground.engine.fields.projection import Projection
from playground.engine.frame import Viewport
from playground.ui.charts.board import paint_charts
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES
from tests.support import run_on

pytestmark = pytest.mark.usefixtures("qapp")


@dataclass(frozen=True, eq=False)
class Slope(Regressor):
    slope: float

    def predict(self, X):
        return self.slope * X[:, 0]


def view_of(run, curved=False):
    projection = Projection(run)
    projection.curved = curved
    return Fields(projection, Viewport(-2, 2, -4, 4))


def zones(chart, width=340, height=170):
    image = QImage(width, height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        return paint_charts(Brush(painter, THEMES["dark"]), QRectF(0, 0, width, height), [chart]).zones


@pytest.mark.parametrize("size", [(340, 170), (330, 430)])
def test_a_long_list_shows_the_panels_up_to_the_focus(size):
    run = run_on("moons", "decision-tree")
    view, model = view_of(run), run[-1].model
    chart = Gallery("Members", [Panel(str(each), model) for each in range(30)], focus=20).on_canvas(view)
    assert [each.label for each in chart.thumbnails] == [str(each) for each in range(21 - MOST_PANELS, 21)]
    assert chart.thumbnails[chart.focus].label == "20" and chart.total == 30
    groups = chart.thumbnails[0].groups
    np.testing.assert_array_equal(groups.ravel(), model.predict(view.grid(*groups.shape[::-1]).points()))
    assert b"TreeModel" not in pickle.dumps(chart)
    drawn = [zone.rect for zone in zones(chart, *size)]
    assert len(drawn) == MOST_PANELS and all(QRectF(0, 0, *size).contains(rect) for rect in drawn)
    assert not any(one.intersects(other) for index, one in enumerate(drawn) for other in drawn[:index])


def test_regressors_share_one_scale():
    run, panels = run_on("moons", "decision-tree"), [Panel("1", Slope(1)), Panel("2", Slope(0))]
    curves = Gallery("Members", panels).on_canvas(view_of(run, curved=True))
    np.testing.assert_allclose(curves.thumbnails[0].shares[[0, -1]], [0.25, 0.75], atol=0.01)
    fields = Gallery("Members", panels, centred=True).on_canvas(view_of(run))
    assert fields.thumbnails[1].shares.ndim == 2 and (fields.thumbnails[1].shares == 0.5).all()
    assert len(zones(curves)) == len(zones(fields)) == 2
