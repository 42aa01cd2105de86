"""An exercise on screen: what is set, the canvas, the question and the step's working."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMenu, QSplitter, QWidget

from playground.algorithms import find
from playground.exercises.pictures import network_among
from playground.ui.canvas.widget import Canvas
from playground.ui.panels.chart_view import ChartView
from playground.ui.practice.attempt import Attempt
from playground.ui.practice.question_card import QuestionCard
from playground.ui.practice.solution_card import SolutionCard
from playground.ui.practice.statement import Statement
from playground.ui.practice.step_bar import StepBar
from playground.ui.practice.workspace import ExerciseWorkspace
from playground.ui.widgets.basic import ENTER, Card, column
from playground.ui.widgets.commands import Commands

GAP = 5
LEAST_CANVAS, LEAST_RIGHT = 240, 310
SHARES = (0.26, 0.37, 0.37)
LEAST_SOLUTION = 80


def _is_on_a_sequence(attempt: Attempt) -> bool:
    """Then the trellis, which starts empty, takes the place of the canvas."""
    return find(attempt.exercise.scene.algorithm).reads_order


class ExercisePage(QWidget):
    def __init__(self, workspace: ExerciseWorkspace, commands: Commands, step_menu: QMenu) -> None:
        super().__init__()
        self.workspace = workspace
        self.statement = Statement()
        self.canvas = Canvas(workspace, workspace.player)
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a click on a point leaves the keys with the answer
        self.canvas.installEventFilter(self)
        self.network = ChartView(workspace)
        self.network.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.network.hide()
        self.question = QuestionCard(workspace)
        self.solution = SolutionCard(workspace)
        self.steps = StepBar(workspace, commands, step_menu)
        left, centre, right = Card(workspace), Card(workspace), QWidget()
        left.setLayout(column(self.statement, margins=(6, 3, 3, 3)))
        centre.setLayout(column(self.canvas, self.network, margins=(3, 3, 3, 3)))
        right.setLayout(column((self.question, 100), (self.solution, 1), spacing=GAP))
        self._columns = QSplitter(handleWidth=GAP, childrenCollapsible=False)
        centre.setMinimumWidth(LEAST_CANVAS)
        right.setMinimumWidth(LEAST_RIGHT)
        for part in (left, centre, right):
            self._columns.addWidget(part)
        self._columns.setSizes([round(2000 * share) for share in SHARES])
        self.setLayout(column((self._columns, 1), self.steps, spacing=GAP))
        self._columns.splitterMoved.connect(self._share_right)
        self.question.resized.connect(self._share_right)
        workspace.theme_changed.connect(self._restate)
        workspace.player.changed.connect(self._describe_canvas)
        workspace.frames_changed.connect(self._describe_canvas)
        workspace.frames_changed.connect(self._show_network)

    def begin(self, attempt: Attempt) -> None:
        charted = attempt.exercise.network is not None or _is_on_a_sequence(attempt)
        self.canvas.setVisible(not charted)
        self.network.setVisible(charted)
        self.workspace.begin(attempt)
        self.solution.start_over()
        self.question.begin(attempt)
        self._restate()
        attempt.changed.connect(self._follow)

    def _follow(self) -> None:
        attempt = self.question.attempt
        if not attempt.waiting:
            self.workspace.play_to(attempt.step)
        elif attempt.verdict is None:  # a new question, which does not wait for the last one's steps
            self.workspace.go(attempt.step)
        self._restate()

    def _restate(self) -> None:
        if attempt := self.workspace.quiz.attempt:
            self.statement.display(attempt, self.workspace.theme)

    def _show_network(self) -> None:
        quiz, frame = self.workspace.quiz, self.workspace.player.frame
        if quiz.attempt and (given := quiz.attempt.exercise.network):
            self.network.display([given if quiz.hides(frame) or not frame.charts else network_among(frame.charts)])
        elif quiz.attempt and _is_on_a_sequence(quiz.attempt):
            self.network.display([] if quiz.hides(frame) else frame.charts[:1])

    def _describe_canvas(self) -> None:
        """A screen reader is told no more than the screen shows."""
        self.canvas.setAccessibleDescription(self.steps.caption.text)

    def _share_right(self) -> None:
        room = self.height() - self.steps.height() - 2 * GAP - LEAST_SOLUTION
        self.question.setMaximumHeight(max(min(self.question.wanted_height(), room), 0))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.canvas.claim_viewport()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_right()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER and not event.isAutoRepeat():
            self.question.proceed()
        elif event.key() == Qt.Key.Key_Escape:
            self.workspace.player.camera.place_probe(None)
