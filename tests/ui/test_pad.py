"""The drawing pad and the picture on hover, through the real window."""

from dataclasses import replace

import numpy as np

from playground.data.pixels import image_of, scanned
from playground.engine.frame import Frame, plain_points
from playground.engine.timeline.run import LAST, Position
from playground.scenes.bookmarks import Bookmark
from playground.ui.canvas import hover
from playground.ui.canvas.pad import CLEAR, PAPER, UNAVAILABLE
from tests.stock import stock_scene

DIGITS = stock_scene("cnn")


def arc(x, y, across, down, start, end):
    """Angles run anticlockwise from the right, on a square of side 1 whose y runs down."""
    angles = np.radians(np.linspace(start, end, 12))
    return np.column_stack([x + across * np.cos(angles), y - down * np.sin(angles)]).tolist()


STROKES = {
    "0": [arc(0.5, 0.5, 0.3, 0.5, 90, 450)],
    "1": [[(0.52, 0), (0.48, 1)]],
    "2": [[*arc(0.5, 0.27, 0.28, 0.27, 160, -35), (0.2, 1), (0.85, 1)]],
    "3": [[*arc(0.45, 0.24, 0.28, 0.24, 150, -90), *arc(0.45, 0.74, 0.33, 0.26, 90, -150)]],
    "4": [[(0.5, 0), (0.15, 0.65), (0.85, 0.65)], [(0.65, 0.3), (0.6, 1)]],
    "5": [[(0.8, 0), (0.27, 0), (0.22, 0.45), *arc(0.45, 0.7, 0.33, 0.3, 120, -140)]],
    "6": [[(0.65, 0), (0.38, 0.2), *arc(0.5, 0.73, 0.28, 0.27, 170, 530)]],
    "7": [[(0.15, 0), (0.8, 0), (0.4, 1)], [(0.3, 0.52), (0.85, 0.52)]],  # crossed, as the dataset's are
    "8": [arc(0.5, 0.23, 0.25, 0.23, -90, 270), arc(0.5, 0.73, 0.29, 0.27, 90, 450)],
    "9": [[*arc(0.48, 0.26, 0.28, 0.26, 0, 360), (0.76, 0.7), (0.6, 0.97), (0.28, 1)]],
}


def draw(app, pad, digit, size=0.8, corner=(0.1, 0.1), **options):
    app.click(pad, np.array(CLEAR.center().toTuple()) * pad.scale)
    assert pad.answer is None
    for stroke in STROKES[digit]:
        spots = PAPER.topLeft().toTuple() + PAPER.width() * (corner + size * np.array(stroke))
        app.drag(pad, *(spots * pad.scale), **options)
    return pad.answer.caption


def test_drawn_digits_are_read_live_by_the_step_on_screen(launch):
    app = launch(Bookmark(DIGITS))
    app.press("End")
    pad, scene = app.window.panes.pad, app.document.scene
    app.click(pad)
    for digit in STROKES:
        assert draw(app, pad, digit).startswith(f"It says {digit} (")
    assert draw(app, pad, "3", size=0.3, corner=(0.65, 0.05)).startswith("It says 3 (")
    assert len(pad.answer.charts[0].rows[0].pictures) == 1 + 8

    on_the_way = set()
    draw(app, pad, "2", on_the_way=lambda: (app.settle(), on_the_way.add(pad.answer.caption)))
    assert len(on_the_way) > 3
    app.press("Home")
    assert "not been trained" in pad.answer.caption
    assert app.document.scene is scene

    app.press("End")
    app.menu("present")
    app.menu("pad")
    assert draw(app, app.presenter.panes.pad, "6").startswith("It says 6 (")
    app.menu("present")

    app.menu("data:moons")
    app.menu("pad")
    assert not pad.isVisible() and app.said[-1] == UNAVAILABLE


def test_hovering_shows_the_image_and_any_classifier_gets_a_pad(launch, monkeypatch):
    app = launch(Bookmark(replace(DIGITS, algorithm="nearest-centroid"), Position(LAST)))
    shown, paint = [], hover.paint_picture
    monkeypatch.setattr(hover, "paint_picture", lambda *given: (shown.append(given[2].values), paint(*given)))
    xy = app.frame.points.xy
    app.hover(app.canvas, app.pixel(xy[5]))
    app.canvas.grab()
    on_that_spot = app.data.matrix(app.data.features)[(xy == xy[5]).all(axis=1)]
    assert (on_that_spot == shown[-1].ravel()).all(axis=1).any()
    app.press("I")
    assert draw(app, app.window.panes.pad, "0")


def test_a_hidden_label_stays_hidden_on_hover():
    scene = replace(DIGITS, hidden_share=0.5)
    frame, hidden = Frame(plain_points(scene), results=scene.data.labels.astype(float)), scene.hidden_rows()
    secret, known = (hover.describe_point(scene, frame, int(rows.argmax())) for rows in (hidden, ~hidden))
    assert "digit: hidden" in secret and not any("(right)" in line for line in secret)
    assert "digit: hidden" not in known and known[-1].endswith("(right)")


def test_a_drawing_is_centred_and_inked_like_the_digits():
    real = np.array([image_of(DIGITS.data, row) for row in range(100)]) / 16
    drawn = np.array([scanned([np.array(each) for each in strokes], 8, 8) for strokes in STROKES.values()])
    assert abs(drawn.mean() / real.mean() - 1) < 0.2 and drawn[:, [0, -1]].any(axis=2).all()
    np.testing.assert_allclose(drawn.sum(axis=1) @ np.arange(8) / drawn.sum(axis=(1, 2)), 3.5, atol=0.25)
    assert scanned([np.array([[3.0, 4.0]])], 8, 8).any()  # a single click
