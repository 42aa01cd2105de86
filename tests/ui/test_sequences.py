"""Drawing a stroke and opening a text file, through the window."""

import numpy as np

from playground.data import catalogue
from playground.data.dataset import blank
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.canvas.tools import STROKE_SPACING


def test_a_stroke_is_even_and_in_order_and_a_text_file_opens_as_sentences(launch, tmp_path):
    app = launch(Bookmark(Scene(blank(), "structured-svm")))
    app.press("1", "T")
    app.drag(app.canvas, (100, 200), (109, 200), (112, 200), (270, 200), (305, 200))
    first = len(app.data)
    pixels = app.pixel(app.data.matrix(app.data.axes))
    np.testing.assert_allclose(pixels, [(x, 200) for x in range(100, 306, STROKE_SPACING)], atol=1)
    app.press("2", "T")
    app.drag(app.canvas, (310, 210), (350, 300), (450, 300))
    assert app.data.labels.tolist() == [0] * first + [1] * (len(app.data) - first)
    app.press("End")
    assert app.marks("best path") and not app.frame.points.wrong.any()
    app.press("Ctrl+Z")
    assert len(app.data) == first

    path = tmp_path / "story.txt"
    path.write_text("The rain fell, and we stayed in. The sun shone, and we went out. The wind blew all day long.")
    app.choose("masked-words")
    app.window.file_actions.open(path, trusting=True)
    app.until(lambda: app.frame.plane)
    assert app.data.names == ["sentence"] and "rain" in app.frame.plane.names

    app.document.load_data("Open dataset", catalogue.load("digits"))  # with a button for as many classes as can be
    app.settle()
    assert app.window.toolbar.layout().sizeHint().width() <= 1280
