"""A line that is dragged on a chart, and the slider that sets the same thing."""

import numpy as np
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
def test_the_slider_follows_a_dragged_cut_and_takes_it_back(launch, algorithm):
    app = cut_in_two(launch, algorithm)
    control = app.control("n_clusters")
    assert (control.field.text(), control.slider.value()) == ("2", 1)
    click_notch(app, control.slider, 2)
    assert len(set(app.frame.points.groups)) == 3
    assert (control.field.text(), app.control("distance_threshold").field.text()) == ("3", "auto")


def test_before_the_cut_is_known_a_click_on_the_sliders_own_notch_takes_over(launch):
    app = launch(Bookmark(Scene(catalogue.load("blobs"), "agglomerative", {"distance_threshold": 1})))
    app.press("Home")
    control = app.control("n_clusters")
    assert control.field.text() == "–"
    notch = control.slider.value()
    click_notch(app, control.slider, notch)
    app.press("End")
    assert len(set(app.frame.points.groups)) == notch + 1 == int(control.field.text())


def test_the_share_to_flag_follows_a_dragged_threshold(launch):
    app = launch(Bookmark(Scene(catalogue.load("outliers"), "knn-anomaly")))
    app.press("End")
    scores, control = app.frame.charts[0].values, app.control("contamination")
    app.drag_line(app.window.charts.view, np.quantile(scores, 0.8))
    share = (scores > app.frame.charts[0].threshold.value).mean()
    assert share > 0.1 and float(control.field.text().rstrip("%")) == pytest.approx(100 * share, abs=0.5)
    click_notch(app, control.slider, 10)
    assert (scores > app.frame.charts[0].threshold.value).mean() == pytest.approx(0.05, abs=0.01)
