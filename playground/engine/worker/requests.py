"""What the window can ask of the worker. A new request is a dataclass here, whose `answer` runs in the worker."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from playground.algorithms import plugins, registry
from playground.algorithms.listing import Listed
from playground.core.charts import Table
from playground.core.questions import Question
from playground.engine.code.listing import Listing
from playground.engine.frame import Viewport
from playground.engine.scene import Scene
from playground.engine.timeline.run import Position
from playground.engine.timeline.verdicts import Verdict
from playground.engine.worker.answers import Examined, Progress, Shown
from playground.engine.worker.maths import Drawing, Formula, draw
from playground.errors import InputError
from playground.textbook.arrays import Array

if TYPE_CHECKING:  # the window imports none of the code that makes frames
    from playground.engine.worker.service import Service

Answer = TypeVar("Answer")


class Request(ABC, Generic[Answer]):
    @abstractmethod
    def answer(self, service: Service) -> Answer:
        """`service` holds the run of the player that asks."""


@dataclass(frozen=True)
class ShowFrame(Request[Shown]):
    """Of `scene`, or of the last scene if it is None."""

    scene: Scene | None
    position: Position
    viewport: Viewport
    probe: tuple[float, float] | None
    draft: bool = False
    with_code: bool = False

    def answer(self, service: Service) -> Shown:
        shown = service.show(self.scene, self.position, self.viewport, self.probe, self.draft)
        return replace(shown, code=service.code(shown.frame.index, self.position.grain)) if self.with_code else shown


@dataclass(frozen=True)
class TraceCode(Request[Listing | None]):
    """The answer is None until the replay has come as far as this step."""

    index: int
    grain: int

    def answer(self, service: Service) -> Listing | None:
        return service.code(self.index, self.grain)


@dataclass(frozen=True)
class ComputeAhead(Request[Progress]):
    grain: int

    def answer(self, service: Service) -> Progress:
        return service.work(self.grain)


@dataclass(frozen=True)
class StopRun(Request[Progress]):
    def answer(self, service: Service) -> Progress:
        return service.stop()


@dataclass(frozen=True)
class ScoreClusters(Request[Table]):
    index: int

    def answer(self, service: Service) -> Table:
        return service.scores(self.index)


@dataclass(frozen=True)
class FindQuestion(Request[tuple[int, Question] | None]):
    position: Position
    probe: tuple[float, float] | None

    def answer(self, service: Service) -> tuple[int, Question] | None:
        return service.next_question(self.position, self.probe)


@dataclass(frozen=True)
class ExamineRow(Request[Examined]):
    position: Position
    raw_row: Array

    def answer(self, service: Service) -> Examined:
        return service.examine(self.position, self.raw_row)


@dataclass(frozen=True)
class ClassifyMessage(Request[Verdict]):
    position: Position
    message: str

    def answer(self, service: Service) -> Verdict:
        return service.weigh(self.position, self.message)


@dataclass(frozen=True)
class Typeset(Request[dict[str, str]]):
    """The answer has each line of LaTeX as SVG."""

    lines: tuple[str, ...]

    def answer(self, service: Service) -> dict[str, str]:
        return service.typeset(self.lines)


@dataclass(frozen=True)
class DrawMaths(Request[Drawing | None]):
    formula: Formula

    def answer(self, service: Service) -> Drawing | None:
        return draw(self.formula)


@dataclass(frozen=True)
class ListAlgorithms(Request[list[Listed]]):
    def answer(self, service: Service) -> list[Listed]:
        return list(map(Listed.of, registry().values()))


@dataclass(frozen=True)
class LoadPlugin(Request[list[plugins.Outline] | str]):
    """The answer is the outlines of its algorithms, or what is wrong with it."""

    path: Path
    source: str

    def answer(self, service: Service) -> list[plugins.Outline] | str:
        try:
            with plugins.blamed():
                return list(map(plugins.Outline.of, plugins.load(self.path, self.source)))
        except InputError as error:
            return str(error)
