"""The code that the Code view shows is the textbook's, and it is what runs."""

import pytest

from playground.core.pseudocode import Pseudocode
from playground.engine.code.replay import Replay
from playground.engine.code.tracer import TEXTBOOK
from tests.contract import VARIANTS, begun, small_scene

MOST_STEPS = 25


@pytest.mark.parametrize(("name", "settings"), VARIANTS)
def test_steps_name_their_pseudocode_and_light_the_textbook(name, settings):
    run = begun(small_scene(name, settings))
    assert all(isinstance(step.line, Pseudocode) for step in run)
    replay = Replay(run)
    traces = [replay.trace(index) for index in range(min(len(run), MOST_STEPS))]
    assert all(trace.function.co_filename.startswith(TEXTBOOK) for trace in traces)
    if not (run.outcome or "").startswith("waiting"):
        assert traces[-1].lines and traces[-1].variables
