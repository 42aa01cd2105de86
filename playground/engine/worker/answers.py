"""What the service answers with. The window imports these, and none of the code that makes frames."""

from dataclasses import dataclass

from playground.algorithms import find
from playground.core.charts import Chart, Curves
from playground.engine.code.listing import Listing
from playground.engine.frame import Frame, plain_points
from playground.engine.scene import Scene
from playground.engine.timeline.training import Note
from playground.textbook.arrays import Array


@dataclass(frozen=True, eq=False)
class Progress:
    """`stops` lists, for each grain, the indices of its steps so far. `settled` means that all is computed."""

    stops: tuple[Array, ...] = ()
    outcome: str | None = None
    curves: tuple[Curves, ...] | None = None
    settled: bool = False


@dataclass(frozen=True, eq=False)
class Shown:
    """If the step asked for was not `reached` in time, the frame is the latest so far."""

    frame: Frame
    progress: Progress
    reached: bool = True
    code: Listing | None = None  # if it was asked for, and could be had at once


@dataclass(frozen=True, eq=False)
class Examined:
    """What a model says of a row that is not in the table."""

    caption: str
    charts: tuple[Chart, ...] = ()


def problem_frame(scene: Scene, problem: Note) -> Frame:
    lines = find(scene.algorithm).lines(scene.settings())
    return Frame(plain_points(scene), pseudocode=lines, problem=problem)
