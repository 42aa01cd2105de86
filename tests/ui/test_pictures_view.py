"""Pixel images: zoomed, copied and exported."""

import numpy as np
import pyqtgraph as pg

from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.ui.plotting.style import Style

VALUES = np.arange(100, 164).reshape(8, 8)
CHART = Pictures("Maps", [PictureRow("maps", [Picture(VALUES, f"map {index}") for index in range(6)])])


def test_a_zoom_brings_out_the_values_in_view(app, small_view, written):
    view, plot = small_view(app, CHART)
    assert not any(map(str.isdigit, written(view)))
    app.scroll(view, plot.zones[1].rect.center().toPoint(), 30)
    numbers = list(filter(str.isdigit, written(view)))
    assert "136" in numbers and len(numbers) < 64
    assert list(plot.rows())[2] == ("maps", "map 0", 2, *VALUES[1])


def test_each_pixel_is_a_block_in_a_vector_file(app, small_view):
    view, plot = small_view(app, CHART)
    plain = plot.shown(pg.ImageItem)[0].image
    view.board.display([CHART], Style(plot.look.theme, live=False, vector=True))
    np.testing.assert_array_equal(plot.shown(pg.ImageItem)[0].image, np.kron(plain, np.ones((16, 16, 1))))
