"""The question that is up: its controls, what is said of the answer, and the way on."""

from PySide6.QtCore import QTimer, Signal

from playground.errors import InputError
from playground.exercises.answers import answer_text
from playground.exercises.exercise import Question
from playground.exercises.marking import Verdict
from playground.ui.practice.answers import Answer, controls_for
from playground.ui.practice.attempt import Attempt, Outcome
from playground.ui.practice.statement import unbroken
from playground.ui.practice.workspace import ExerciseWorkspace
from playground.ui.widgets.basic import STRETCH, Card, column, holding, label, push_button, row, scrolling

SHARED_STEP = "The step plays after a later question."


def feedback_on(question: Question, verdict: Verdict) -> str:
    """For a wrong answer."""
    right, cells = sum(verdict.cells), len(verdict.cells)
    opening = f"Not yet: {right} of {cells} {'is' if right == 1 else 'are'} right." if right else "Not yet."
    return f"✗ {opening} {verdict.slip}".strip() + f"\nHint: {question.hint}"


class QuestionCard(Card):
    attempt: Attempt
    wants_another = Signal()
    resized = Signal()  # its contents

    def __init__(self, workspace: ExerciseWorkspace) -> None:
        super().__init__(workspace)
        self.quiz = workspace.quiz
        self.heading, self.text = label(name="heading"), label(name="question", wraps=True)
        self.instruction, self.feedback = label(name="aside", wraps=True), label(name="feedback", wraps=True)
        self.answer, self.score = Answer(), label(name="key", wraps=True)
        self.primary = push_button("", self.proceed, autoDefault=True, objectName="primary")
        self.show_me = push_button("&Show me", lambda: self.attempt.give_up(), autoDefault=True)
        self._parts = column(self.text, self.answer, self.instruction, self.feedback, STRETCH, margins=(0, 0, 6, 0))
        self.scroller = scrolling(holding(self._parts))
        buttons = row(self.primary, self.show_me, (self.score, 1))
        self.setLayout(column(self.heading, (self.scroller, 1), buttons, margins=(10, 6, 4, 7), spacing=5))
        self._asked: Question | None = None
        self.quiz.pointed.connect(lambda name: self.answer.point_at(name))

    def begin(self, attempt: Attempt) -> None:
        self.attempt = attempt
        attempt.changed.connect(self.refresh)
        self.refresh()

    def wanted_height(self) -> int:
        content = self._parts.totalHeightForWidth(self.scroller.width() - 8)
        return content + self.heading.sizeHint().height() + self.primary.sizeHint().height() + 28

    def proceed(self) -> None:
        attempt = self.attempt
        if attempt.finished:
            self.wants_another.emit()
        elif not attempt.waiting:
            attempt.go_on()
        else:
            try:
                given = self.answer.given()
            except InputError as error:  # it costs no attempt
                self._say(str(error), "")
            else:
                attempt.check(given)

    def take_keys(self) -> None:
        (self.answer if self.attempt.waiting else self.primary).setFocus()

    def refresh(self) -> None:
        attempt, question = self.attempt, self.attempt.question
        if question is not self._asked:
            self._ask(question)
        total, score = len(attempt.exercise.questions), attempt.outcomes.count(Outcome.FIRST_TIME)
        self.heading.setText(f"Question {attempt.number + 1} of {total}")
        self.score.setText(f"Score: {score} of {total} right first time" if attempt.finished else "")
        self.primary.setText("Check" if attempt.waiting else "Another" if attempt.finished else "Next question")
        if attempt.verdict:
            self.answer.show_verdict(attempt.verdict)
        if not attempt.waiting:
            self.take_keys()
            self.answer.settle()
            self.quiz.ring(())
        self.show_me.setVisible(attempt.waiting)
        self.instruction.setVisible(attempt.waiting and not attempt.verdict and bool(self.answer.instruction))
        if attempt.waiting:
            self._say(feedback_on(question, attempt.verdict) if attempt.verdict else "", "wrong")
        else:
            self._say(self._conclusion(), "" if attempt.outcomes[-1] is Outcome.SHOWN else "right")

    def _ask(self, question: Question) -> None:
        self._asked, exercise = question, self.attempt.exercise
        self.text.setText(unbroken(question.text))
        data, old = exercise.scene.data, self.answer
        self.answer = controls_for(question, [data.row_name(place) for place in range(len(data))])
        self.answer.setAccessibleDescription(question.text)
        self.answer.picked.connect(self.quiz.ring)
        self._parts.replaceWidget(old, self.answer)
        self.answer.show()
        self.answer.setFocus()
        old.hide()
        old.deleteLater()
        self.instruction.setText(self.answer.instruction)
        self.quiz.ring(())
        self._order_tabs()

    def _order_tabs(self) -> None:
        """New controls join the end of the window's chain, but the buttons should follow them."""
        last = self.answer.grid.itemAt(self.answer.grid.count() - 1)
        if last and (control := last.widget()):
            self.setTabOrder(control, self.primary)
            self.setTabOrder(self.primary, self.show_me)

    def _conclusion(self) -> str:
        attempt, question = self.attempt, self.attempt.question
        shown = attempt.outcomes[-1] is Outcome.SHOWN
        text = f"The answer is {answer_text(question)}.\n{question.hint}" if shown else "✓ Right."
        return f"{text} {SHARED_STEP}" if attempt.step < question.step else text

    def _say(self, text: str, state: str) -> None:
        self.feedback.setText(text)
        self.feedback.setVisible(bool(text))
        self.feedback.setProperty("marked", state)
        self.feedback.style().polish(self.feedback)
        self.resized.emit()
        QTimer.singleShot(0, self, self._scroll)

    def _scroll(self) -> None:
        bar = self.scroller.verticalScrollBar()
        bar.setValue(bar.maximum() if self.feedback.text() else 0)
