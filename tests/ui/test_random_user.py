"""A seeded user who does anything, mostly while the worker is still busy. PLAYGROUND_ACTIONS sets how much."""

import os
import random

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QSlider

from playground.algorithms import registry
from playground.data import catalogue
from playground.data.generators import GENERATORS
from playground.engine.service import Service
from playground.scenes import library
from playground.ui.panels.widgets import Choice

KEYS = [
    *"PSXEMLQDO0123NFRAGVWBK[]+-",
    *("Right", "Left", "PgDown", "PgUp", "Home", "End", "Space", "Del", "Esc", "F5", "Ctrl+Z", "Ctrl+Y", "Ctrl+A"),
    *("Ctrl+D", "Ctrl+Shift+D", "Ctrl+Tab", "Ctrl+Return", "Ctrl+Right", "Ctrl+L", "Ctrl+T", "Ctrl+E"),
]
DATA = [*GENERATORS, *(name for name in catalogue.catalogue() if name not in ("digits", "seattle-weather"))]


def act(app, rng, path):
    window, document = app.window, app.document

    def spots(widget, count):
        return [(rng.uniform(0, widget.width()), rng.uniform(0, widget.height())) for _ in range(count)]

    def stroke(widget):
        first, *rest = spots(widget, rng.choice([1, 1, 3]))
        app.drag(widget, first, *rest, settle=False)

    def tune():
        controls = [each for kind in (QSlider, Choice) for each in window.centralWidget().findChildren(kind)]
        control = rng.choice([each for each in controls if each.isVisible()])
        if isinstance(control, Choice) and control.count():
            control.setCurrentIndex(rng.randrange(control.count()))
            control.activated.emit(control.currentIndex())
        elif control.accessibleName() not in ("Points", "Most epochs") and isinstance(control, QSlider):
            control.setValue(rng.choice([control.minimum(), control.maximum(), control.maximum() // 2]))

    def save_and_reopen():
        window.filing.save_to(path)
        window.filing.open(path)

    actions = {
        lambda: app.press(rng.choice(KEYS), settle=False): 10,
        lambda: stroke(rng.choice(list((app.presenter or window).panes.canvases.values()))): 5,
        lambda: stroke(window.charts.view): 1,
        lambda: app.hover(app.canvas, spots(app.canvas, 1)[0]): 1,
        lambda: document.choose_algorithm(rng.choice(list(registry()))): 3,
        lambda: window.commands[f"data:{rng.choice(DATA)}"].trigger(): 1,
        lambda: window.commands[rng.choice(["example:works", "example:fails", "clear"])].trigger(): 1,
        lambda: window.course.open(library.lesson(rng.choice(list(library.outlines())))): 0.3,
        tune: 3,
        save_and_reopen: 0.3,
    }
    rng.choices(list(actions), list(actions.values()))[0]()


def test_nothing_breaks_and_the_last_frame_is_the_scenes(app, tmp_path, caplog):
    rng = random.Random(int(os.environ.get("PLAYGROUND_SEED", 0)))
    for _ in range(int(os.environ.get("PLAYGROUND_ACTIONS", 250))):
        app.focus(app.canvas)
        act(app, rng, tmp_path / "scene.playground")
        QTest.qWait(rng.choice([0, 0, 5, 40]))
        QApplication.processEvents()
        assert app.frame.plane or len(app.frame.points.xy) == len(app.data)
        assert not caplog.records, caplog.text

    app.window.presenting.stop()
    app.workspace.rivals.end()
    app.document.choose_algorithm("kmeans")
    app.player.play(False)
    app.settle()
    player = app.player
    fresh = Service().show(app.document.scene, player.position, player.viewport, player.probe).frame
    assert (app.frame.caption, app.frame.problem is None) == (fresh.caption, fresh.problem is None)
    np.testing.assert_array_equal(app.frame.points.xy, fresh.points.xy)
