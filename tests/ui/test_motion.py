"""Motion in the window: what starts it, what ends it, and the setting."""

import pytest
from PySide6.QtWidgets import QApplication

from playground.engine.timeline.run import Position
from playground.scenes.bookmarks import Bookmark
from tests.stock import stock_scene

FOR_EVER_MS = 600_000
SVM = Bookmark(stock_scene("svm"), Position(2, 1), chart="Progress")


@pytest.fixture
def app(launch):
    app = launch(SVM)
    app.workspace.open("Open", SVM)
    app.settle()
    app.focus(app.canvas)
    app.workspace.motion.duration_ms = FOR_EVER_MS
    return app


def step(app, key, time=None):
    """With the clock held at that share of its time."""
    app.press(key, settle=False)
    app.until(lambda: app.workspace.worker.idle)
    if time is not None:
        app.workspace.motion.clock.pause()
        app.workspace.motion.clock.setCurrentTime(round(time * FOR_EVER_MS))
    QApplication.processEvents()


def cursor(app):
    view = app.window.charts.view
    view.grab()
    return view.board.charts[0].cursor


def picture(app):
    return app.canvas.grab().toImage()


def test_canvas_and_chart_move_together_and_rest_on_the_exact_step(app):
    motion, before = app.workspace.motion, picture(app)
    step(app, "Right", 1 / 3)
    between = picture(app)
    assert motion.running and cursor(app) == pytest.approx(3.5)
    assert app.canvas.shown_frame().caption == app.frame.caption
    motion.clock.resume()
    motion.clock.setCurrentTime(FOR_EVER_MS - 20)
    app.until(lambda: not motion.running)
    rested = picture(app)
    assert motion.frame(app.player) is app.frame and cursor(app) == 4 and before != between != rested
    app.menu("animate")
    app.press("Left", "Right")
    assert picture(app) == rested


def test_a_key_never_waits_and_turning_back_starts_from_where_the_picture_is(app):
    step(app, "Right", 1 / 3)
    step(app, "Left", 0)
    assert app.player.timeline.number == 3 and cursor(app) == pytest.approx(3.5)
    step(app, "Right")
    step(app, "Right", 0)
    assert app.player.timeline.number == 5 and cursor(app) == 4


def test_the_setting_turns_motion_off_and_is_remembered(app, launch):
    assert app.window.commands["animate"].isChecked()
    app.menu("animate")
    step(app, "Right")
    assert not app.workspace.motion.running and cursor(app) == 4
    again = launch(SVM)
    assert not again.window.commands["animate"].isChecked() and not again.workspace.motion.enabled


def test_scrubbing_fast_play_and_edits_do_not_animate(app):
    motion, player, seen = app.workspace.motion, app.player, []
    step(app, "Right", 0.5)
    app.press("+", settle=False)
    assert not motion.running
    player.changed.connect(lambda: seen.append(motion.running))
    player.playback.scrub(True)
    step(app, "Right")
    player.playback.scrub(False)
    player.playback.set_speed(8)
    player.playback.play()
    app.until(lambda: player.timeline.number > 8)
    player.playback.pause()
    assert len(seen) > 3 and not any(seen)


def test_nothing_is_read_out_of_a_chart_on_the_move(app):
    view = app.window.charts.view
    app.hover(view, app.spot(view, 20, 0.9))
    assert view.readout.hovered()
    step(app, "Right", 0.5)
    view.grab()
    assert view.readout.hovered() is None
    app.settle()
    view.grab()
    assert view.readout.hovered()


def test_all_panes_move_and_stop_together(app):
    motion, panes = app.workspace.motion, app.workspace.panes
    panes.add()
    app.settle()
    step(app, "Right", 0.5)
    assert len(panes.players) == 2 and all(motion.frame(pane) is not pane.frame for pane in panes.players)
    motion.clock.setCurrentTime(FOR_EVER_MS)
    assert all(motion.frame(pane) is pane.frame for pane in panes.players)
