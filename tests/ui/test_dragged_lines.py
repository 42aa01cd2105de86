"""A line that is dragged on a chart, and the slider that sets the same thing."""

import pytest
from PySide6.QtCore import QPoint

from playground.data import catalogue
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark


def click_notch(app, slider, notch):
    app.click(slider, QPoint(8 + round((slider.width() - 16) * notch / slider.maximum()), slider.height() // 2))


def cut_in_two(launch, algorithm):
    app = launch(Bookmark(Scene(catalogue.load("blobs"), algorithm)))
    app.press("End")
    app.drag_line(app.window.charts.view, app.frame.charts[0].links[-2:, 4].mean())
    assert len(set(app.frame.points.groups)) == 2
    return app


@pytest.mark.parametrize("algorithm", ["agglomerative", "divisive"])
def test_the_slider_takes_back_a_dragged_cut_even_at_its_old_notch(launch, algorithm):
    app = cut_in_two(launch, algorithm)
    control = app.control("n_clusters")
    assert control.field.text() != "3"
    click_notch(app, control.slider, 2)
    assert len(set(app.frame.points.groups)) == 3
    assert (control.field.text(), app.control("distance_threshold").field.text()) == ("3", "auto")
