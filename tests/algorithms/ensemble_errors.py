"""For the tests of voting and stacking, and of their lesson."""

from playground.engine.frame import Viewport
from playground.engine.frames.framing import Framer


def held_out_errors(run):
    """The last frame's bars: each member's errors, and then the ensemble's."""
    return Framer(run).frame(len(run) - 1, Viewport(width=60, height=40), draft=True).charts[1].values
