"""The code that the Code view shows is the textbook's, and it is what runs."""

from dataclasses import replace

import pytest

from playground.core.pseudocode import Pseudocode
from playground.data import catalogue
from playground.engine.code.replay import Replay
from playground.engine.code.tracer import TEXTBOOK
from tests.contract import VARIANTS, begun, small_scene

MOST_STEPS = 25


def suitable_scene(name, settings):
    """A few variants refuse plain blobs."""
    scene = small_scene(name, settings)
    if settings.get("plain_inputs") is False:
        return replace(scene, parameters={**settings, "squares": True})
    if settings.get("likelihood") in ("multinomial", "complement"):
        return replace(scene, data=catalogue.load("iris"))
    return replace(scene, data=catalogue.load("global-anomalies")) if settings.get("fit_on") == "normal" else scene


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_steps_name_their_pseudocode_and_light_the_textbook(name, settings):
    run = begun(suitable_scene(name, settings))
    assert all(isinstance(step.line, Pseudocode) for step in run)
    replay = Replay(run)
    traces = [replay.trace(index) for index in range(min(len(run), MOST_STEPS))]
    assert all(trace.function.co_filename.startswith(TEXTBOOK) for trace in traces)
    if not (run.outcome or "").startswith("waiting"):
        assert traces[-1].lines and traces[-1].variables
