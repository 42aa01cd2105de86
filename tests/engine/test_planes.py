"""Steps that bring a canvas of their own."""

import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter

from playground.algorithms import plugged_in
from playground.core import marks
from playground.core.algorithm import Algorithm, Task
from playground.core.charts import Bars
from playground.core.plane import Plane
from playground.core.questions import WhereCut, WhereTo, WhichClass
from playground.core.step import Step, Story
from playground.data import catalogue
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.ui.canvas.picture import paint_plot
from playground.ui.paint.brush import Brush
from playground.ui.theme import THEMES

WORDS = Plane(("across", "up"), np.array([[0, 0], [4, 0], [2, 1]]), (0, 4, 0, 1), ["a", "b", "c"])
VIEW = Viewport(width=480, height=360)


@dataclass(frozen=True)
class NoParameters:
    pass


@pytest.fixture
def framed(monkeypatch, qapp):
    """The frame and the question of a story, after the journey from the worker and a painting."""

    def frame_of(story, probe=None):
        def steps(data, parameters, rng):
            yield Step(story, 1)

        entry = Algorithm("own", "Own", Task.PATTERNS, NoParameters, steps, ("show",), reads_table=True)
        monkeypatch.setitem(plugged_in, "own", entry)
        run = Run(Scene(catalogue.load("iris"), "own"))
        framer = Framer(run, probe)
        frame = pickle.loads(pickle.dumps(framer.frame(0, VIEW)))
        image = QImage(480, 360, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            paint_plot(Brush(painter, THEMES["light"]), frame, VIEW)
        return frame, framer.question(run[0])

    return frame_of


def test_marks_and_the_regions_of_charts_are_placed_on_the_plane(framed):
    drawn = [marks.Rings([2]), marks.Circle(1, 0.5), marks.Cuts(1, [0.5]), marks.Hull([0, 1, 2]), marks.Labels([], [])]
    bars = Bars("Bars", ["b"], [1], "count", regions=[marks.Rings([1])])
    frame, _ = framed(Story("Said.", marks=drawn, charts=[bars], plane=WORDS))
    rings, circle, cut, hull, labels = frame.marks
    assert rings.at.tolist() == [[2, 1]] and frame.charts[0].regions[0].at.tolist() == [[4, 0]]
    np.testing.assert_allclose(np.hypot(*(circle.at - [4, 0]).T), 0.5)
    assert (cut.start.tolist(), cut.end.tolist()) == ([[-np.inf, 0.5]], [[np.inf, 0.5]])
    assert {*map(tuple, hull.at)} == {*map(tuple, WORDS.xy)} and not len(labels.at)


def test_without_names_the_rows_keep_their_classes(framed):
    frame, _ = framed(Story("Said.", plane=Plane(("", ""), np.ones((150, 2)), (1, 1, 1, 1), ticks=({}, {}))))
    assert np.bincount(frame.points.labels).tolist() == [50, 50, 50] and (frame.points.xy == 1).all()


def test_an_empty_plane_explains_a_probe_that_was_left_behind(framed):
    frame, _ = framed(Story("Said.", plane=replace(WORDS, xy=np.empty((0, 2)), names=[])), probe=(5.0, 3.0))
    assert "Esc removes it" in frame.probe.text and not len(frame.points.xy)


@pytest.mark.parametrize("same_scale", [False, True])
def test_the_plane_fits_the_canvas(framed, same_scale):
    view = framed(Story("Said.", plane=replace(WORDS, same_scale=same_scale)))[0].seen_through(VIEW)
    pixels = view.to_pixels(WORDS.xy)
    assert (pixels > 30).all() and (pixels < [450, 330]).all() and np.isclose(*view.pixel) == same_scale


def test_questions_are_in_the_planes_terms(framed):
    def asked(question):
        return framed(Story("Said.", question=question, plane=WORDS))[1]

    assert asked(WhereTo("Where?", [2])).at.tolist() == [[2, 1]]
    assert asked(WhereCut("Where?", 1, 0.5)).value == 0.5
    assert asked(WhichClass("Which?", [0], 7)).answer == 7
