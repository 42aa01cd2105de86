"""Each entry's own example is fit for a slide, and its words are the exam's."""

import re

import pytest

from playground.algorithms import find
from playground.core.charts import Table
from playground.core.parameters import specs
from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer
from playground.engine.scene import example_scene
from playground.engine.timeline.run import Run
from playground.ui.paint.legend import legend_entries
from playground.ui.theme import THEMES
from tests.contract import ALGORITHMS

CLICKS = range(3, 37)
MOST_KEYS = 7
HOME_MADE = re.compile(
    r"^(Most|Least) (?!squares)"
    r"|\b(bells?|strays?|supple|stiff|give or take|class by class|trust in the data|surprise)\b"
)
VAGUE_STEP_SIZES = {"part", "stretch", "stage", "phase", "detail", "doubling", "spot"}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_the_example_takes_a_few_uncluttered_clicks(qapp, name):
    algorithm = find(name)
    run = Run(example_scene(name, algorithm.works)).advance()
    stops = run.stops[algorithm.opening_grain]
    assert len(stops) in CLICKS
    framer, viewport = Framer(run), Viewport(width=300, height=200).fitted(run.scene)
    for index in {*stops[:3], *stops[::4], stops[-1]}:
        frame = framer.frame(index, viewport, draft=True)
        keys = list(dict(legend_entries(THEMES["light"], frame)))
        classes = [key for key in keys if key in frame.points.classes]
        assert len(keys) - max(len(classes) - 3, 0) <= MOST_KEYS, (index, keys)
        assert not HOME_MADE.search(frame.caption), frame.caption
        assert not any(type(chart) is Table and len(chart.rows) > 12 for chart in frame.charts[:1]), index


@pytest.mark.parametrize("name", ALGORITHMS)
def test_labels_use_the_standard_terms(name):
    algorithm = find(name)
    labels = [algorithm.title, *algorithm.metrics.values(), *algorithm.lines(algorithm.parameters())]
    for spec in specs(algorithm.parameters).values():
        labels += [spec.label, spec.help, *spec.options.values()]
    assert [label for label in labels if HOME_MADE.search(label)] == []
    assert VAGUE_STEP_SIZES.isdisjoint(map(algorithm.step_size, range(len(algorithm.grains))))
