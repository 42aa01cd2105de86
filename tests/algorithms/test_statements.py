"""More of the contract: what any entry prints is true as it is printed, and a caption costs no picture."""

import re
from dataclasses import replace

import numpy as np
import pytest

from playground.core.charts import Chart, Table
from playground.core.models import Partition, Regressor, Scorer
from playground.core.plane import Plane
from playground.engine.timeline.run import Run
from playground.errors import InputError
from tests.calculator import false_in_formula, false_in_sentence
from tests.contract import VARIANTS, begun, small_scene, spread_over

# What each of the first two numeric columns becomes, in turn.
UNITS = {
    "as drawn": (lambda x: x, lambda x: x),
    "tenths": (lambda x: np.round(x) / 10, lambda x: np.round(x + 3) / 10),
    "years and latitudes": (lambda x: np.round(2005 + 3 * x), lambda x: np.round(47.6 + x / 100, 4)),
    "timestamps": (lambda x: np.round(1.7e9 + 3600 * x), lambda x: 1000 + x),
}
# On tenths, nothing that is summed by hand is so small without being 0.
ROUNDING_ERROR = re.compile(r"(?:e−|\{\\cdot\}10\^\{-)(?:1[5-9]|3[0-6])\b")
DENSITIES = re.compile(r"\d+/\d+( × [\d.e−]+)+ = [\d.e−]+")  # a prior times Gaussian densities, which are truly tiny


def in_units(scene, units):
    data = scene.data
    changed = [
        replace(data.column(name), values=convert(data.column(name).values))
        for name, convert in zip(data.axes, UNITS[units], strict=True)
        if data.column(name).kind == "numeric"
    ]
    by_name = {column.name: column for column in changed}
    return replace(scene, data=replace(data, columns=tuple(by_name.get(each.name, each) for each in data.columns)))


def printed(run, index):
    """A step's sentences, and its formula."""
    step, story = run[index], run[index].story
    cells = [str(cell) for chart in story.charts if isinstance(chart, Table) for row in chart.rows for cell in row]
    sentences = [story.caption, *cells]
    if isinstance(step.model, Partition | Regressor | Scorer):
        sentences.append(step.model.explain(run.training.prepared[run.training.usable][0]).caption)
    return sentences, story.formula


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_printed_arithmetic_holds_on_a_calculator(name, settings):
    false = []
    for units in ("tenths", "years and latitudes") if settings else UNITS:
        try:
            run = begun(in_units(small_scene(name, settings), units))
        except InputError:  # a variant for another kind of data
            continue
        for index in spread_over(run, 6 if settings else 30):
            sentences, formula = printed(run, index)
            found = false_in_formula(formula) + [each for text in sentences for each in false_in_sentence(text)]
            if units == "tenths":
                found += [text for text in (*sentences, *formula) if ROUNDING_ERROR.search(DENSITIES.sub("", text))]
            false += [f"{units}, step {index + 1}: {each}" for each in found]
    assert not false, "\n".join(false[:12])


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_a_caption_costs_no_picture(name, settings, monkeypatch):
    try:
        run = Run(small_scene(name, settings))
    except InputError as refusal:
        assert str(refusal).endswith(".")
        return
    drawn = []
    with monkeypatch.context() as patch:
        for kind in (Plane, *Chart.__subclasses__()):
            patch.setattr(kind, "__init__", noting(kind.__init__, drawn))
        run.advance(enough=lambda: len(run) >= 400)
        captions = {index: run[index].caption for index in spread_over(run, 20)}
    # One picture that all steps share may be made beforehand.
    assert len(drawn) <= 2, drawn
    assert captions == {index: run[index].story.caption for index in captions}


def noting(construct, drawn):
    def noted(self, *arguments, **keywords):
        drawn.append(type(self).__name__)
        construct(self, *arguments, **keywords)

    return noted
