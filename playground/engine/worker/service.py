"""One run, and the work behind each request about it. Each is answered quickly, so that the next can follow."""

import math
from bisect import bisect_left
from dataclasses import replace
from functools import lru_cache

import numpy as np

from playground.algorithms import find, plugged_in
from playground.core.charts import Curves, Table
from playground.core.questions import Question
from playground.core.scorecard import scorecard
from playground.core.working import MOST_ROWS
from playground.engine.code.listing import Listing, listing_of
from playground.engine.code.replay import Replay, roots_of
from playground.engine.code.tracer import Trace
from playground.engine.fields.field_maker import Fields
from playground.engine.frame import Viewport
from playground.engine.frames.framing import OPENING_STEPS, Framer
from playground.engine.scene import Scene
from playground.engine.timeline.curves import CurveMaker
from playground.engine.timeline.run import LAST, Position, Run
from playground.engine.timeline.training import Note
from playground.engine.timeline.verdicts import Verdict, weigh
from playground.engine.worker.answers import Examined, Progress, Shown, problem_frame
from playground.engine.worker.maths import configured_ziamath
from playground.errors import InputError
from playground.labs import PREFIX
from playground.textbook.arrays import Array

# Long enough for most runs to end, so that a boundary follows a dragged point instead of starting over.
SEEK_SECONDS = 0.25
LAB_SECONDS = 0.5
SLICE_SECONDS = 0.008
REPLAY_SECONDS = 0.02
QUESTION_REACH = 400


class Service:
    _scene: Scene  # from the first request on

    def __init__(self) -> None:
        self._run: Run | None = None
        self._problem = Note("")
        self._framer: Framer | None = None
        self._curves: CurveMaker | None = None
        self._replay: Replay | None = None

    def show(
        self,
        scene: Scene | None,
        position: Position,
        viewport: Viewport,
        probe: tuple[float, float] | None,
        draft: bool = False,
    ) -> Shown:
        """A frame of `scene`, or of the last scene if it is None."""
        if scene is not None:
            self._begin(scene)
            if scene.algorithm.startswith(PREFIX):  # so that even the first step has the verdict on the whole run
                self._advance(LAB_SECONDS, Position(LAST))
            elif len(scene.data) <= MOST_ROWS and scene.algorithm not in plugged_in:  # which might fail at once
                self._advance(SLICE_SECONDS, Position(OPENING_STEPS - 1))  # to tell whether working follows
        self._advance(SEEK_SECONDS, position)
        if not self._run:
            return Shown(problem_frame(self._scene, self._problem), Progress(settled=True))
        if self._framer is None or self._framer.probe != probe:
            self._framer = Framer(self._run, probe)
        frame = self._framer.frame(self._run.index_of(position), viewport, draft)
        return Shown(frame, self._progress(), self._run.reached(position))

    def work(self, grain: int) -> Progress:
        """Compute ahead for a moment: first the steps, then their curves."""
        if not self._run or self._curves is None:
            return Progress(settled=True)
        if not self._run.finished:
            self._advance(SLICE_SECONDS, Position(LAST))
            return self._progress()
        settled = self._curves.work(grain, SLICE_SECONDS)
        return replace(self._progress(), curves=self._curves.curves(grain) if settled else None, settled=settled)

    def complete(self, scene: Scene) -> Progress:
        """Run a scene to its end in one go, for a caller that can wait."""
        self._begin(scene)
        self._advance(math.inf, Position(LAST))
        return self._progress()

    def curves(self, grain: int) -> tuple[Curves, ...]:
        if not self._run or self._curves is None:
            return ()
        grain = min(grain, len(self._run.stops) - 1)  # another pane's may be coarser than any of its own
        self._curves.work(grain, math.inf)
        return self._curves.curves(grain)

    def stop(self) -> Progress:
        if self._run and not self._run.finished:
            self._run.stop()
        return self._progress()

    def scores(self, index: int) -> Table:
        if not (run := self._run):
            return scorecard({}, None)
        return scorecard(run.cluster_scores(run[index]), run.clusters(run[index]))

    def code(self, index: int, grain: int, seconds: float = REPLAY_SECONDS) -> Listing | None:
        """None if the time runs out first. Where the scene cannot run, nothing is lit."""
        if not self._run:
            return listing_of(Trace(roots_of(find(self._scene.algorithm))[0]))
        self._replay = self._replay or Replay(self._run)
        stops = self._run.stops_at(grain)
        earlier = bisect_left(stops, index)
        trace = self._replay.trace(index, seconds, since=stops[earlier - 1] if earlier else None)
        return listing_of(trace) if trace else None

    def next_question(self, position: Position, probe: tuple[float, float] | None) -> tuple[int, Question] | None:
        """The first question after this step, and the index of the step that answers it. At the end, the probe's."""
        if not self._run:
            return None
        first = self._run.index_of(position) + 1
        self._advance(SEEK_SECONDS, Position(first + QUESTION_REACH))
        if not (run := self._run):
            return None
        framer = Framer(run, probe)
        ahead = [*range(first, min(first + QUESTION_REACH, len(run))), *([first - 1] if probe else [])]
        questions = ((index, framer.question(run[index])) for index in ahead)
        return next(((index, question) for index, question in questions if question), None)

    def examine(self, position: Position, raw_row: Array) -> Examined:
        """Ask this step's model about one row: a value for each training column, in the table's units."""
        run = self._run
        if not run or (model := run[run.index_of(position)].model) is None:
            return Examined("There is no model to ask at this step.")
        story = model.explain(run.training.pipeline.apply(np.array([raw_row], float))[0])
        view = Fields((self._framer or Framer(run)).projection, Viewport().fitted(self._scene))
        return Examined(story.caption, tuple(chart.on_canvas(view) for chart in story.charts))

    def weigh(self, position: Position, message: str) -> Verdict:
        """Ask this step's model about a typed message."""
        run = self._run
        return weigh(run, run[run.index_of(position)].model, message) if run else Verdict(self._problem.text)

    def typeset(self, lines: tuple[str, ...]) -> dict[str, str]:
        return {line: typeset(line) for line in lines}

    def _begin(self, scene: Scene) -> None:
        self._scene = scene
        self._run = self._framer = self._curves = self._replay = None
        try:
            self._run = Run(scene)
            self._curves = CurveMaker(self._run)
        except InputError as error:
            self._problem = Note(str(error), error.offer)

    def _advance(self, seconds: float, position: Position) -> None:
        try:
            if (run := self._run) and position.ordinal >= LAST:
                run.advance(seconds)
            elif run:
                run.advance(seconds, lambda: run.reached(position))
        except InputError as error:
            self._run, self._problem = None, Note(str(error), error.offer)

    def _progress(self) -> Progress:
        if not self._run:
            return Progress(settled=True)
        return Progress(tuple(np.array(stops, np.int32) for stops in self._run.stops), self._run.outcome)


@lru_cache(maxsize=32)
def typeset(latex: str) -> str:
    """One line of a formula as black SVG paths."""
    return str(configured_ziamath().Latex(latex, size=17).svg())
