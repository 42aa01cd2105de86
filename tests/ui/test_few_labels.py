"""Hiding labels, and answering a run's questions."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from playground.data import catalogue
from playground.data.dataset import UNLABELLED
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark


@pytest.fixture
def asking(launch):
    """Three classes, and a question that waits."""
    parameters = {"oracle": "user", "n_random_runs": 1}
    scene = Scene(catalogue.load("stretched"), "active-learning", parameters, hidden_share=0.99)
    app = launch(Bookmark(scene))
    app.press("End")
    return app


def answers(app):
    return [(int(row_id), int(label)) for _, row_id, label in app.document.scene.settings().answers]


def question(app):
    return int(app.data.ids[app.frame.prompt.row])


def shown_as(app, row_id):
    return app.frame.points.labels[app.data.ids == row_id][0]


def lonely(app, rows):
    """The one of these rows that is furthest from any other point, and its pixel."""
    pixels = app.pixel(app.frame.points.xy)
    gaps = np.sort(np.linalg.norm(pixels[rows, None] - pixels, axis=2), axis=1)[:, 1]
    return rows[gaps.argmax()], pixels[rows[gaps.argmax()]]


def having(app, label):
    return np.flatnonzero(app.frame.points.labels == label)


def take_offer(app, label):
    app.canvas.grab()
    app.click(app.canvas, next(rect for rect, offer in app.canvas.buttons if offer.label == label).center().toPoint())


def test_hidden_labels_are_grey_and_come_back(launch):
    app = launch(Bookmark(Scene(catalogue.load("blobs"), "nearest-centroid")))
    control = app.window.algorithms.split.controls["hidden_share"]
    app.type(control.field, "90")
    assert len(having(app, UNLABELLED)) == 91 and (app.data.labels != UNLABELLED).all()
    row, pixel = lonely(app, having(app, UNLABELLED))

    def colour():
        return app.canvas.grab().toImage().pixelColor(*pixel.round().astype(int))

    assert colour() == QColor(app.workspace.theme.group(UNLABELLED))
    app.focus(app.canvas)
    app.press("End")
    assert "unlabelled accuracy" in [label for _, label in app.frame.stats]
    app.focus(control.slider)
    app.drag(control.slider, (0.88 * control.slider.width(), 8), (40, 8), (0, 8))
    assert not len(having(app, UNLABELLED)) and colour() == QColor(app.workspace.theme.group(app.data.labels[row]))


def test_the_offers_lead_from_labelled_data_to_a_question(app):
    app.choose("self-training")
    take_offer(app, "Hide most labels")
    grey = len(having(app, UNLABELLED))
    app.focus(app.canvas)
    app.press("End")
    assert grey > 70 and len(having(app, UNLABELLED)) < grey / 2
    app.choose("active-learning")
    take_offer(app, "I will answer")
    app.focus(app.canvas)
    app.press("End")
    app.press("2")
    assert len(answers(app)) == 1
    take_offer(app, "Forget the answers")
    assert not answers(app) and app.frame.prompt


def test_a_key_a_button_and_a_labelled_point_all_answer(asking):
    app, given = asking, []
    for label, answer in (
        (1, lambda: app.press("2")),
        (2, lambda: app.click(app.window.toolbar.classes.buttons[2])),
        (0, lambda: app.click(app.canvas, lonely(app, having(app, 0))[1])),
    ):
        given.append((question(app), label))
        answer()
        assert answers(app) == given and shown_as(app, given[-1][0]) == label
        assert app.frame.caption.startswith(f"Query {len(given) + 1}.")
    assert len(app.data) == 100 and app.workspace.label == 0 and not app.window.toolbar.classes.buttons[2].isChecked()
    app.press("Ctrl+Z")
    assert answers(app) == given[:2] and question(app) == given[2][0]


def test_no_class_is_no_answer_but_a_new_class_is(asking):
    app, first = asking, question(asking)
    app.click(app.canvas, lonely(app, having(app, UNLABELLED))[1])
    app.press("0", "9")
    assert not answers(app) and len(app.said) == 3 and "one of the classes" in app.said[-1]
    app.press("N")
    assert app.data.classes == ("A", "B", "C", "D") and shown_as(app, first) == 3
    app.press("Ctrl+Z")
    assert len(app.data.classes) == 3 and question(app) == first


def test_a_second_key_does_not_answer_a_question_that_nobody_saw(asking):
    first = question(asking)
    asking.workspace.choose_label(0)
    asking.workspace.choose_label(1)
    asking.settle()
    assert answers(asking) == [(first, 0)]


def test_answers_rewind_replay_and_can_be_changed(asking):
    app = asking
    for key in "123":
        app.press(key)
    given, last = answers(app), app.frame.caption
    app.press("Home")
    assert [shown_as(app, row_id) for row_id, _ in given] == [UNLABELLED] * 3
    app.press(*["Right"] * 5)
    assert question(app) == given[1][0] and "You said B" in app.frame.caption
    app.press("2")
    assert answers(app) == given and app.frame.caption.startswith("The oracle says B")
    app.press(*["Right"] * 5)
    assert app.frame.caption == last
    app.press(*["Left"] * 6)
    app.press("3")
    assert answers(app) == [given[0], (given[1][0], 2)] and app.frame.caption.startswith("Query 3.")


def test_answers_survive_erasing_and_saving(asking, launch, tmp_path):
    app = asking
    for key in "321":
        app.press(key)
    given = answers(app)
    earlier = having(app, UNLABELLED)
    app.press("E")
    app.click(app.canvas, lonely(app, earlier[earlier < max(given)[0]])[1])  # so that the rows' numbers shift
    assert len(app.data) < 100
    given.append((question(app), 1))
    app.press("2")
    assert [(row_id, shown_as(app, row_id)) for row_id, _ in given] == given == answers(app)
    app.press("Ctrl+S", settle=False)
    app.answer_file_dialog(tmp_path / "asked.playground")
    other = launch(tmp_path / "asked.playground")
    assert other.frame.caption == app.frame.caption and question(other) == question(app)
    np.testing.assert_array_equal(other.frame.points.labels, app.frame.points.labels)


def test_the_lasso_relabels_while_a_question_waits(asking):
    app = asking
    row, pixel = lonely(app, having(app, 0))
    app.press("L")
    app.click(app.canvas, pixel)
    app.press("2")
    assert app.data.labels[row] == 1 and not answers(app)


def test_the_class_can_answer_while_presenting(asking):
    app = asking
    app.press("F5", settle=False)
    app.focus(app.canvas)
    app.settle()
    app.press("3")
    app.click(app.canvas, lonely(app, having(app, 1))[1])
    app.hover(app.presenter, (300, app.presenter.height() - 20))
    app.click(app.presenter.tools.findChild(type(app.window.toolbar.classes)).buttons[0])
    assert [label for _, label in answers(app)] == [2, 1, 0] and app.frame.caption.startswith("Query 4.")
