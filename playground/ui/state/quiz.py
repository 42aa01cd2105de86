"""Asking the class: stop before a step that has a question, take a guess, then reveal the step."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from playground.core.questions import Question, WhichClass
from playground.engine.frame import Frame
from playground.engine.frames import guessing
from playground.engine.scene import Scene
from playground.engine.timeline.queries import Answer
from playground.engine.timeline.run import Position
from playground.engine.worker.requests import FindQuestion
from playground.textbook.arrays import Array
from playground.ui.player.player import Player


class Quiz(QObject):
    changed = Signal()
    said = Signal(str)

    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self.player = player
        self.question: Question | None = None
        self.guess, self.revealed = guessing.Guess(), False
        self._answer = 0  # the index of the step that answers it
        self._stands: tuple[Scene, Position] | None = None
        player.progressed.connect(self._check)

    @property
    def waiting(self) -> bool:
        return self.question is not None and not self.revealed

    def ask_or_reveal(self) -> None:
        if self.waiting:
            self.revealed = True
            self._go(self._answer)
        else:
            self.player.playback.pause()
            self.player.fetcher.ask(FindQuestion(self.player.timeline.position, self.player.camera.probe), self._pose)

    def end(self) -> None:
        self.question = None
        self.changed.emit()

    def point_at(self, start: Array, end: Array, before: guessing.Guess) -> None:
        if self.question and self.waiting:
            frame = self.player.frame
            view = frame.seen_through(self.player.viewport)
            self.guess = guessing.guessed(self.question, before, start, end, frame.points, view)
            self.changed.emit()

    def name_class(self, label: int) -> bool:
        """Whether it was taken as a guess."""
        if not (self.waiting and isinstance(self.question, WhichClass)):
            return False
        if 0 <= label < len(self.player.frame.points.classes):
            self.guess = guessing.Guess(label=label)
            self.changed.emit()
        return True

    def with_question(self, frame: Frame) -> Frame:
        if (question := self.question) is None:
            return frame
        if isinstance(question, WhichClass) and question.blind and not self.revealed:
            frame = replace(frame, background=None, marks=(), points=replace(frame.points, wrong=None))
        if isinstance(question, WhichClass) and not self.revealed:
            notes = tuple(note for note in frame.notes if not isinstance(note, Answer))
            frame = replace(frame, notes=notes, points=replace(frame.points, predicted=None))
        marks = (*frame.marks, *guessing.guess_marks(question, self.guess, frame.points.classes, self.revealed))
        if not self.revealed:
            caption = f"{question.text} {guessing.INSTRUCTIONS[type(question)]} Then step forward to see."
            return replace(frame, marks=marks, caption=caption, probe=None)
        verdict = guessing.verdict(question, self.guess, frame.points, frame.seen_through(self.player.viewport))
        return replace(frame, marks=marks, caption=f"{verdict} {frame.caption}".strip())

    def _pose(self, found: tuple[int, Question] | None) -> None:
        if found is None:
            self.said.emit("No step just ahead has a question. Step back, or probe a spot to ask for its class.")
            return
        (self._answer, self.question), self.guess, self.revealed = found, guessing.Guess(), False
        self._go(self._answer - 1)

    def _go(self, index: int) -> None:
        self._stands = None
        self.player.timeline.go(Position(index), self.player.timeline.grain)
        self._stands = self.player.scene, self.player.timeline.position
        self.changed.emit()

    def _check(self) -> None:
        """Any other move or edit ends it."""
        if self.question and self._stands and self._stands != (self.player.scene, self.player.timeline.position):
            self.end()
