from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from playground.exercises import answers
from playground.exercises.exercise import Choice, Exercise, Numbers, Topic
from playground.exercises.marking import mark, parse_number
from playground.exercises.progress import Tally
from playground.exercises.topics import generate, topics
from playground.ui.practice.workspace import NO_STEP_YET
from playground.ui.settings import data_folder

SEED = 7


def start(app, topic="kmeans", seed=SEED):
    app.menu("practise")
    practice = app.window.practice
    practice.topics.tree.setCurrentItem(practice.topics.items[topic])
    app.type(practice.topics.seed, str(seed))
    return practice, practice.page


def enter(app, *texts):
    for text in texts:
        field = QApplication.focusWidget()
        field.selectAll()
        QTest.keyClicks(field, text)
        app.press("Return")


def pixel_of(page, name):
    data = page.workspace.document.data
    row = [data.row_name(row) for row in range(len(data))].index(name)
    return page.workspace.player.viewport.to_pixels(data.matrix(data.axes)[row])


def test_an_exercise_is_done_by_keys_and_clicks(app):
    practice, page = start(app)
    card, player = page.question, practice.workspace.player
    distances, cluster, centroids = generate(topics()["kmeans"], SEED).questions
    assert "Run k-means" in page.statement.toPlainText()

    enter(app, "two", "1")
    assert "“two” is not a number" in card.feedback.text() and practice.progress.read() == {}
    card.answer.fields[1].clear()
    enter(app, *(f"{value**2:.0f}" for value in distances.answer))
    assert "squared distances" in card.feedback.text() and distances.hint in card.feedback.text()
    first, second = (f"sqrt({value**2:.0f})" for value in distances.answer)
    enter(app, first)
    assert "squared distances" in card.feedback.text() and card.answer.fields[1].hasFocus()  # not checked half mended
    enter(app, second)
    assert "Right" in card.feedback.text()
    app.press("Right", "End")
    assert player.frame.index == 0  # the next question is on the same step

    app.press("Return")
    assert page.canvas.shown_frame().background is None
    first, *others = cluster.answer
    for name in (*others, first, first):
        app.click(page.canvas, pixel_of(page, name))
    assert card.answer.chosen == others
    app.press(first)
    (rings,) = [each for each in page.canvas.shown_frame().marks if each.label == "your answer"]
    assert len(rings.at) == len(cluster.answer)
    app.press("Return", settle=False)
    app.until(lambda: practice.workspace.motion.running)
    assert player.frame.index == cluster.step and "Code" not in page.solution.tabs.titles

    app.press("Return")
    enter(app, *(f"{value:.2f}".replace(".", ",") for value in np.ravel(centroids.answer)))
    assert "Score: 2 of 3" in card.score.text()
    assert practice.progress.read() == {"kmeans": Tally(3, 2, 2)}
    app.press("End")
    assert player.frame.index == player.timeline.total - 1 > centroids.step and "Code" in page.solution.tabs.titles

    app.click(page.solution.tabs, page.solution.tabs.tabRect(page.solution.tabs.titles.index("Code")).center())
    app.click(page.canvas)
    assert page.solution.code.listing and page.canvas.shown_frame().probe
    app.menu("theme:dark")
    assert practice.workspace.theme.name == "Dark"

    finished = practice.attempt
    app.press("Return")
    assert practice.attempt is not finished and player.frame.index == 0
    assert player.camera.probe is None and not page.solution.code.isVisible()
    app.press("Ctrl+F")
    assert practice.topics.items["kmeans"].text(2) == "2 (67%)"
    app.click(practice.topics.reset)
    app.answer("Reset")
    assert practice.progress.read() == {} and practice.topics.items["kmeans"].text(2) == ""


def test_the_users_work_is_out_of_reach_and_comes_back(app):
    app.click(app.canvas)
    app.press("Right", "Ctrl+A")
    before = app.document.state, app.document.history.index(), app.player.timeline.position, app.player.viewport
    practice, page = start(app)
    scene = practice.attempt.exercise.scene
    app.click(page.question.show_me)
    app.press("2", "Del", "R", "Ctrl+Z", "Ctrl+D", "Up", "F5", "Right", "Alt+E")
    assert not QApplication.activePopupWidget()
    app.drag(page.canvas, pixel_of(page, "A"), (100, 100))
    assert practice.workspace.document.data is scene.data and not app.presenter
    app.press("Ctrl+W")
    assert before == (
        app.document.state,
        app.document.history.index(),
        app.player.timeline.position,
        app.player.viewport,
    )
    app.press("Ctrl+Z")
    assert app.document.history.index() == before[1] - 1


def test_a_question_on_the_first_step_has_only_the_bare_points(app, monkeypatch, written):
    scene = generate(topics()["kmeans"], SEED).scene
    options = ["A", "B", "a long option, " * 6]
    questions = [
        Choice(name="first", text="Which?", hint="Think.", step=0, options=options, answer="B"),
        Numbers(name="second", text="How many?", hint="Count.", step=1, answer=1 / 3),
    ]
    monkeypatch.setitem(topics(), "bare", Topic("bare", "Bare", lambda rng: Exercise("<b>Text</b>", scene, questions)))
    practice, page = start(app, "bare")
    app.hover(page.canvas, pixel_of(page, "A"))
    assert not page.canvas.shown_frame().marks and page.canvas.pointing.row is None
    assert page.steps.caption.text == page.canvas.accessibleDescription() == NO_STEP_YET
    assert written(page.solution) == ["The working comes after your answer."]
    assert "<b>Text</b>" in page.statement.toPlainText()
    app.press("Return")
    assert page.question.feedback.text() == "Pick one first." and practice.attempt.verdict is None
    app.press("Down", "Space", "Return")
    assert page.canvas.shown_frame().marks and page.steps.caption.text != NO_STEP_YET
    app.press("Return", "Tab", "Tab", "Return")
    assert page.question.answer.fields[0].text() == "1/3" and practice.progress.read() == {"bare": Tally(2, 1, 0)}


def test_the_steps_on_the_way_to_an_answer_wait_for_it_and_then_play(app, monkeypatch):
    scene = generate(topics()["kmeans"], SEED).scene
    questions = [Numbers(name=str(step), text="How many?", hint="Count.", step=step, answer=1) for step in (2, 3)]
    monkeypatch.setitem(topics(), "far", Topic("far", "Far", lambda rng: Exercise("Text", scene, questions)))
    practice, _ = start(app, "far")
    player, seen = practice.workspace.player, []
    app.press("PgDown")
    assert player.frame.index == 0
    player.changed.connect(lambda: seen.append(player.frame.index))
    enter(app, "1")
    app.until(lambda: not player.playback.playing and player.up_to_date)
    assert list(dict.fromkeys(seen)) == [1, 2]


def test_a_centroid_beyond_the_points_is_brought_into_view(app, monkeypatch):
    exercise = generate(topics()["kmeans"], SEED)
    scene = replace(exercise.scene, parameters={**exercise.scene.parameters, "centroids": [[-20, 0], [5, 30]]})
    monkeypatch.setitem(topics(), "wide", Topic("wide", "Wide", lambda rng: replace(exercise, scene=scene)))
    practice, page = start(app, "wide")
    app.settle()
    for pixel in practice.workspace.player.viewport.to_pixels(np.array(scene.parameters["centroids"])):
        assert page.canvas.plot.box.geometry().contains(*pixel)


def test_backpropagation_shows_the_given_network_in_the_place_of_the_canvas(app):
    practice, page = start(app, "mlp")
    (shown,), given = page.network.charts, practice.attempt.exercise.network
    assert page.network.isVisible() and not page.canvas.isVisible() and not shown.parameter
    for ours, theirs in zip(shown.layers[1:], given.layers[1:], strict=True):
        assert np.allclose(ours.weights, theirs.weights) and not any(unit.note for unit in ours.units)
    practice.start("kmeans", SEED)
    assert page.canvas.isVisible() and not page.network.isVisible()


def test_search_starts_a_topic_and_a_damaged_file_does_not_stop_it(app):
    data_folder().mkdir(exist_ok=True)
    (data_folder() / "progress.json").write_text("{")
    app.press("Ctrl+F")
    QTest.keyClicks(app.window.algorithms.search, "lloyd")
    tree = app.window.algorithms.list
    (group,) = (each for each in tree.groups if each.text(0) == "Practice")
    tree.scrollToItem(group.child(0))
    app.click(tree.viewport(), tree.visualItemRect(group.child(0)).center())
    practice = app.window.practice
    assert practice.attempt.topic.id == "kmeans"
    app.click(practice.page.question.show_me)
    assert "damaged" in practice.banner.text.text() and not practice.attempt.waiting


def test_every_topic_fits_a_small_window_and_stands_before_its_answers(app):
    app.window.resize(960, 540)
    practice, page = start(app)
    card = page.question
    for name in topics():
        practice.start(name, SEED)
        for question in practice.attempt.exercise.questions:
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            assert practice.attempt.step < question.step, name
            assert card.scroller.widget().minimumSizeHint().width() <= card.scroller.viewport().width(), name
            assert not page.statement.horizontalScrollBar().maximum(), name
            assert all(card.rect().contains(each.geometry()) for each in card.findChildren(QPushButton)), name
            card.show_me.click()
            if not practice.attempt.finished:
                card.primary.click()
        app.until(lambda: practice.workspace.quiz.arrived)
        assert not practice.workspace.player.frame.problem, name
        assert app.window.size().toTuple() == (960, 540)


@pytest.mark.parametrize("name", topics())
def test_a_number_that_is_shown_would_be_marked_right(name):
    for question in generate(topics()[name], SEED).questions:
        if isinstance(question, Numbers):
            shown = [answers.written(value, question.tolerance) for value in np.ravel(question.answer)]
            assert mark(question, list(map(parse_number, shown))).right
