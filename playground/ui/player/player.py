"""One scene's timeline in the window: where the user stands on it, and the latest frame from the worker."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from playground.algorithms import find
from playground.core.algorithm import Algorithm
from playground.core.charts import Curves, Table
from playground.engine.frame import Frame, Viewport, plain_points, true_scale
from playground.engine.frames.views import Views, views_of
from playground.engine.scene import Scene
from playground.engine.timeline.run import LAST, Position
from playground.engine.timeline.training import Note
from playground.engine.worker.answers import Progress, Shown, problem_frame
from playground.engine.worker.messages import Failure
from playground.ui.player.provisional import carried_over
from playground.ui.worker.client import Request, WorkerClient

STEPS_A_SECOND = 2
READABLE_SPEED = 3  # any faster, and formulas and glides would only hold the steps up
SLOW_MS = 400
DRAG_MS = 100  # edits that come quicker than this are one drag
MOST_FORMULAS = 128


class Player(QObject):
    """`position` keeps the grain at which it was reached, so that choosing another `grain` does not move it."""

    changed = Signal()  # the frame
    progressed = Signal()  # the position, the length of the run, its curves or the state of play
    annotated = Signal()  # the formula or the scores

    def __init__(self, worker: WorkerClient, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.worker = worker
        # A closed player's channel is taken over, and with that the worker lets go of its run.
        self.channel = next(free for free in count() if all(client.channel != free for client in worker.clients))
        self.scene, self.grain = scene, find(scene.algorithm).opening_grain
        self.position = Position(0, self.grain)
        self.viewport = Viewport().fitted(scene)
        self.probe: tuple[float, float] | None = None
        self.frame = Frame(plain_points(scene))
        self.progress = Progress()
        self.curves: tuple[Curves, ...] = ()
        self.scores: Table | None = None
        self.speed, self.scrubbing, self.wants_scores, self.looks_ahead = 1.0, False, False, True
        self.stepped = False  # whether the frame came from a move along the timeline alone
        self.slow = False

        self._chosen_view: Viewport | Scene = scene  # a scene means: fit to its points
        self._framed: tuple[Frame, Scene] | None = None
        self._sent: Scene | None = None
        self._measured: Scene | None = None  # the scene that `progress` is about
        self._outdated, self._waiting, self._settled, self._stopping = True, False, False, False
        self._deaths = self._least_total = 0
        self._drafted = self._in_hand = False
        self._inquiries: dict[str, Request] = {}
        self._typeset: dict[str, str] = {}
        self._ticks = QTimer(self)
        self._ticks.timeout.connect(self._tick)
        self._patience = QTimer(self, singleShot=True, interval=SLOW_MS)
        self._patience.timeout.connect(self._grow_impatient)
        self._dragged, self._calm = False, QTimer(self, singleShot=True, interval=DRAG_MS)
        self._calm.timeout.connect(worker.wake)
        worker.clients.append(self)
        self._refresh()

    def close(self) -> None:
        self._ticks.stop()
        self._patience.stop()
        self._calm.stop()
        self.worker.abandon(self)
        self.worker.clients.remove(self)

    # What is shown

    @property
    def algorithm(self) -> Algorithm:
        return find(self.scene.algorithm)

    @property
    def fits_its_points(self) -> bool:
        return isinstance(self._chosen_view, Scene) and self._chosen_view.data is self.scene.data

    @property
    def chosen_view(self) -> Viewport | None:
        """As it was before any resizing; None while the view is fitted to the points."""
        return self._chosen_view if isinstance(self._chosen_view, Viewport) else None

    @property
    def up_to_date(self) -> bool:
        return not (self._wants_frame or self._waiting)

    @property
    def _wants_frame(self) -> bool:
        """Frames in a hurry are drafts, and the last is made again in full."""
        return self._outdated or (self._drafted and not self.hurried)

    @property
    def finished(self) -> bool:
        return self._measured is self.scene and (self.progress.outcome is not None or self.frame.problem is not None)

    @property
    def playing(self) -> bool:
        return self._ticks.isActive()

    @property
    def hurried(self) -> bool:
        return self.scrubbing or self._in_hand or (self.playing and self.speed > READABLE_SPEED)

    @property
    def formula(self) -> list[str | None]:
        return [self._typeset.get(line) for line in self.frame.formula]

    @property
    def total(self) -> int:
        """The steps so far at the chosen grain."""
        return max(len(self._stops(self.grain)), self._least_total)

    @property
    def at_end(self) -> bool:
        return self.position.ordinal >= LAST or (self.finished and self.number >= self.total)

    def rank(self, position: Position) -> float:
        """For putting positions of any grain in order: the step's index, if it is known yet."""
        stops = self._stops(min(position.grain, len(self.algorithm.grains) - 1))
        if position.ordinal < len(stops) and self._measured is self.scene:
            return float(stops[position.ordinal])
        return float(stops[-1]) if self.finished and len(stops) else float(LAST + position.ordinal)

    @property
    def number(self) -> int:
        """The current step's, from 1. Between two stops of the grain it is the earlier's."""
        if self.position.grain == self.grain:
            return min(self.position.ordinal + 1, self.total)
        return int(np.searchsorted(self._stops(self.grain), self._index(), side="right"))

    def views(self, curve: str | None = None) -> Views:
        curves = sorted(self.curves, key=lambda chart: chart.title != curve)
        return views_of(self.frame, self.scene, curves, self.number, self.scores)

    def _stops(self, grain: int) -> np.ndarray:
        return self.progress.stops[grain] if grain < len(self.progress.stops) else np.empty(0, int)

    def _index(self) -> int:
        stops = self._stops(self.position.grain)
        return int(stops[min(self.position.ordinal, len(stops) - 1)]) if len(stops) else 0

    # What the user does

    def show(self, scene: Scene, refit: bool = False) -> None:
        """At the same step, or at the first of another algorithm. `refit` fits the view to its points."""
        if scene is self.scene:
            return
        if refit:
            self._chosen_view, self.viewport, self.probe = scene, self.viewport.fitted(scene), None
        elif isinstance(self._chosen_view, Scene) and true_scale(scene) != true_scale(self._chosen_view):
            self._chosen_view, self.viewport = scene, self.viewport.fitted(scene)
        if scene.algorithm != self.scene.algorithm:
            self.grain = find(scene.algorithm).opening_grain
            self.position, self.progress, self.curves = Position(0, self.grain), Progress(), ()
        new_data = scene.data is not self.scene.data
        self.scene, self.stepped, self._deaths, self._stopping = scene, False, 0, False
        self._inquiries.clear()
        self.worker.abandon(self)
        self.frame = carried_over(*self._framed, scene) if self._framed else Frame(plain_points(scene))
        self._refresh(at_once=new_data)
        self.changed.emit()

    def look_at(self, view: Viewport | Scene | None = None) -> None:
        """Without a view, fit the points."""
        self._chosen_view = view or self.scene
        self.resize(self.viewport.width, self.viewport.height)

    def resize(self, width: int, height: int) -> None:
        view = self._chosen_view
        viewport = (
            Viewport(width=width, height=height).fitted(view)
            if isinstance(view, Scene)
            else view.resized(width, height)
        )
        if viewport != self.viewport:
            self.viewport, self.stepped = viewport, False
            self._refresh()
            self.changed.emit()

    def place_probe(self, probe: tuple[float, float] | None) -> None:
        if probe != self.probe:
            self.probe = probe
            self._refresh()

    def go(self, position: Position) -> None:
        self.grain = min(position.grain, len(self.algorithm.grains) - 1)
        position = self._pinned(Position(max(position.ordinal, 0), self.grain))
        if position != self.position:
            self.position = position
            self._refresh()

    def _pinned(self, position: Position) -> Position:
        """Whoever reaches the end stays there through edits. A run of one step has no end to speak of."""
        total = max(len(self._stops(position.grain)), self._least_total)
        if self.finished and total > 1 and position.ordinal >= total - 1:
            return replace(position, ordinal=LAST)
        return (
            position if position.ordinal >= LAST or not (self.finished and total == 1) else replace(position, ordinal=0)
        )

    def after(self, steps: int) -> Position:
        ordinal = self.position.ordinal
        if self.position.grain != self.grain or (self.finished and ordinal >= self.total) or ordinal >= LAST:
            between = self._index() not in self._stops(self.grain)
            ordinal = self.number - 1 + (between and steps < 0)
        return Position(ordinal + steps, self.grain)

    def step(self, by: int) -> None:
        if not (self.position.ordinal >= LAST and by > 0):
            self.go(self.after(by))

    def stretch(self, total: int) -> None:
        """Make the timeline as long as another pane's; this one then waits at its last step."""
        if total != self._least_total:
            self._least_total = total
            self.progressed.emit()

    def share_view(self, other: "Player") -> None:
        self.scrubbing = other.hurried
        self._chosen_view = other.viewport
        if other.viewport != self.viewport:
            self.viewport, self.stepped = other.viewport, False
            self._refresh()
            self.changed.emit()

    def inquire(self, method: str, arguments: tuple[Any, ...], deliver: Callable[[Any], None]) -> None:
        """Ask the worker about this run, once the frame is up to date. An edit drops the question."""
        scene = self.scene
        self._inquiries[method] = Request(
            1, method, arguments, lambda answer: deliver(answer) if scene is self.scene else None
        )
        self.worker.wake()

    def first(self) -> None:
        self.go(Position(0, self.grain))

    def last(self) -> None:
        self.go(Position(LAST, self.grain))

    def choose_grain(self, grain: int) -> None:
        self.grain, self._settled = min(max(grain, 0), len(self.algorithm.grains) - 1), False
        self.worker.wake()
        self.progressed.emit()

    def play(self, playing: bool) -> None:
        if not (playing or self.playing):
            return
        if playing:
            self.first() if self.position.ordinal >= LAST else self.step(1)
            self._ticks.start(round(1000 / (STEPS_A_SECOND * self.speed)))
        else:
            self._ticks.stop()
        self.worker.wake()
        self.progressed.emit()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._ticks.setInterval(round(1000 / (STEPS_A_SECOND * speed)))
        self.worker.wake()
        self.progressed.emit()

    def scrub(self, scrubbing: bool) -> None:
        self.scrubbing = scrubbing
        self._ticks.stop()
        self.worker.wake()
        self.progressed.emit()

    def follow_hand(self, moving: bool) -> None:
        """Whether the mouse is dragging something on the canvas right now."""
        if moving != self._in_hand:
            self._in_hand = moving
            self.worker.wake()
            self.progressed.emit()

    def want_scores(self, wanted: bool) -> None:
        if wanted != self.wants_scores:
            self.wants_scores = wanted
            self.worker.wake()

    def stop(self) -> None:
        """End a long run where it is."""
        if not self.finished:
            self._stopping = True
            self.worker.abandon(self)
            self.play(False)
            self.worker.wake()

    def rerun(self) -> None:
        self.show(replace(self.scene))

    def _tick(self) -> None:
        if self.up_to_date:
            self.step(1)
        if self.position.ordinal >= LAST or (self.finished and self.total <= 1):
            self.play(False)

    def _refresh(self, at_once: bool = False) -> None:
        self._outdated = True
        if not self._patience.isActive():
            self._patience.start()
        self.worker.wake()
        if at_once:  # so that the worker computes while the panels catch up
            self.worker.flush()
        self.progressed.emit()

    def _grow_impatient(self) -> None:
        self.slow = not self.finished and self.looks_ahead
        self.progressed.emit()

    # The worker

    def next_request(self) -> Request | None:
        scene, frame, current = self.scene, self.frame, self._sent is self.scene

        def about_scene(deliver: Callable[..., None]) -> Callable[..., None]:
            return lambda answer: deliver(answer) if scene is self.scene else None

        if self._stopping and current:
            return Request(0, "stop", (), about_scene(self._stopped))
        if self._wants_frame:
            arguments = None if current else scene, self.position, self.viewport, self.probe, self.hurried
            # How long the last frame took says nothing of another algorithm's.
            familiar = self._framed is not None and self._framed[1].algorithm == scene.algorithm
            return Request(0, "show", arguments, partial(self._shown, scene), awaited=familiar and not self._in_hand)
        if frame.problem or not current:
            return None
        if self._inquiries:
            return next(iter(self._inquiries.values()))
        # In a drag the next frame must not find the worker busy with the last one's extras.
        extra = partial(Request, held=self._dragged and self._calm.isActive())
        if not self.hurried and (lines := [line for line in frame.formula if line not in self._typeset]):
            return extra(1, "typeset", (lines,), partial(self._typeset_arrived, lines))
        if not self._settled and self.looks_ahead:
            return extra(2, "work", (self.grain,), about_scene(partial(self._worked, self.grain)))
        if self.wants_scores and self.scores is None and not self.hurried:
            return extra(3, "scores", (frame.index,), about_scene(partial(self._scores_arrived, frame.index)))
        return None

    def sent(self, request: Request) -> None:
        if self._inquiries.get(request.method) is request:
            del self._inquiries[request.method]
        elif request.method == "show":
            if self._sent is not self.scene:
                self._dragged = self._calm.isActive()
                self._calm.start()
            self._settled &= self._sent is self.scene
            self._sent, self._outdated, self._waiting, self._drafted = self.scene, False, True, self.hurried

    def _shown(self, scene: Scene, shown: Shown) -> None:
        before, self._framed, self._waiting = self._framed, (shown.frame, scene), False
        self.stepped = before is not None and before[1] is scene is self.scene and before[0].index != shown.frame.index
        self.frame, self.scores = carried_over(shown.frame, scene, self.scene), None
        if scene is self.scene:
            self._outdated |= not shown.reached
            self._take(shown.progress)
        self.changed.emit()
        self.progressed.emit()

    def _take(self, progress: Progress) -> None:
        self.progress, self._measured = progress, self.scene
        if self.frame.problem:
            self.curves = ()
        elif progress.settled and not progress.stops:  # the run has just been refused, part of the way through
            self._refresh()
        if self.finished:
            self.slow = self._stopping = False
            self._patience.stop()

    def _worked(self, grain: int, progress: Progress) -> None:
        if grain == self.grain and progress.settled:
            self._settled, self.curves = True, progress.curves or ()
        self._take(progress)
        self.progressed.emit()

    def _stopped(self, progress: Progress) -> None:
        self._stopping, self._outdated = False, True
        self._take(progress)
        self.progressed.emit()

    def _typeset_arrived(self, lines: list[str], drawings: tuple[str, ...]) -> None:
        self._typeset.update(zip(lines, drawings, strict=True))
        for line in set(list(self._typeset)[:-MOST_FORMULAS]) - set(self.frame.formula):
            del self._typeset[line]
        self.annotated.emit()

    def _scores_arrived(self, index: int, scores: Table) -> None:
        if index == self.frame.index:
            self.scores = scores
            self.annotated.emit()

    def failed(self, failure: Failure) -> None:
        self._give_up(f"{self.algorithm.title} met an error. {failure.summary}")

    def worker_replaced(self, to_blame: bool) -> None:
        self._deaths += to_blame and self._sent is self.scene
        if self._stopping:
            self._give_up("Stopped. Change the points or a parameter to run again.")
        elif self._deaths > 1:
            self._give_up(f"{self.algorithm.title} ran out of time or memory. Try fewer rows or other parameters.")
        elif not self.frame.problem or not self.up_to_date:
            self._waiting = False
            self._refresh()
        self._sent = None

    def _give_up(self, reason: str) -> None:
        self._waiting = False
        if self._sent is self.scene or self._stopping:
            self._sent, self._outdated, self._drafted = None, False, False
            self._shown(self.scene, Shown(problem_frame(self.scene, Note(reason)), Progress(settled=True)))
