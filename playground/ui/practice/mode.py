"""The practice mode: its list of topics or an exercise, with menus of its own in place of the window's."""

import random
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from playground.exercises.progress import Progress
from playground.exercises.topics import topics
from playground.ui.panels.banner import Banner
from playground.ui.practice.attempt import Attempt
from playground.ui.practice.exercise_page import GAP, ExercisePage
from playground.ui.practice.topic_list import TopicList
from playground.ui.practice.workspace import ExerciseWorkspace
from playground.ui.settings import data_folder
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import STRETCH, button, column, holding, label, row
from playground.ui.widgets.commands import Commands

SEEDS = 100_000  # short enough to tell a friend
ZOOM = 1.4


class Practice(QWidget):
    left = Signal()

    def __init__(self, main: Workspace, shared: Commands) -> None:
        super().__init__()
        self.workspace = workspace = ExerciseWorkspace(main)
        self.progress = Progress(data_folder() / "progress.json")
        self.commands = Commands(self, workspace.theme)
        self.menus = [QMenu(title, self) for title in ("&Practice", "S&tep", "&View")]
        practice_menu, step_menu, view_menu = self.menus
        self._fill_practice(practice_menu, shared)
        self._fill_view(view_menu, shared)
        self.topics = TopicList(workspace)
        self.page = ExercisePage(workspace, self.commands, step_menu)
        self.title, self.seed = label(name="title"), label(name="aside")
        names = ("another", "topics", "leave")
        self.buttons = {name: button(self.commands[name], "outlined", text=True) for name in names}
        bar = holding(row(self.title, 6, self.seed, STRETCH, *self.buttons.values(), margins=(12, 3, 6, 3)), "toolbar")
        pages = column((self.topics, 1), (self.page, 1), margins=(GAP, GAP, GAP, GAP))
        self.setLayout(column(bar, (pages, 1), spacing=0))
        for each in self.findChildren(QToolButton):  # they have keys of their own, and Enter should always go on
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.banner = Banner(self)
        self.topics.chosen.connect(self.start)
        self.topics.resume.clicked.connect(lambda: self._turn(to_exercise=True))
        self.topics.wants_reset.connect(self._reset)
        self.page.question.wants_another.connect(self.another)
        workspace.said.connect(self.banner.say)
        workspace.looked_up.connect(main.looked_up)
        workspace.theme_changed.connect(lambda: self.commands.restyle(workspace.theme))
        shared["animate"].toggled.connect(workspace.motion.enable)

    @property
    def attempt(self) -> Attempt | None:
        return self.workspace.quiz.attempt

    def _fill_practice(self, menu: QMenu, shared: Commands) -> None:
        add = partial(self.commands.add, menu)
        add("another", "Another", self.another, QKeySequence.StandardKey.New, help="on this topic, with new numbers")
        add("topics", "Topics", self.list_topics, QKeySequence.StandardKey.Find, help="and your progress in each")
        add("leave", "Back to my work", self.left.emit, "Ctrl+W", help="it is as you left it")
        menu.addSeparator()
        menu.addActions([shared["glossary"], shared["quit"]])

    def _fill_view(self, menu: QMenu, shared: Commands) -> None:
        add, camera = partial(self.commands.add, menu), self.workspace.player.camera
        add("zoom-in", "Zoom in", partial(camera.zoom, ZOOM), ["+", "="])
        add("zoom-out", "Zoom out", partial(camera.zoom, 1 / ZOOM), "-")
        add("fit", "Fit the points", camera.look_at)
        menu.addSeparator()
        menu.addAction(shared["animate"])
        menu.addMenu("Theme").addActions([action for name, action in shared.items() if name.startswith("theme:")])

    def list_topics(self, current: str = "") -> None:
        tallies = {}
        with self.workspace.saying_refusals():
            tallies = self.progress.read()
        self.topics.display(tallies, current)
        self.topics.resume.setVisible(self.attempt is not None and not self.attempt.finished)
        self._turn(to_exercise=False)

    def start(self, topic: str, seed: int | None = None) -> None:
        attempt = Attempt(topics()[topic], random.randrange(SEEDS) if seed is None else seed)
        attempt.tried.connect(partial(self._record, topic))
        self.page.begin(attempt)
        self._turn(to_exercise=True)

    def another(self) -> None:
        if self.attempt:
            self.start(self.attempt.topic.id)

    def _turn(self, to_exercise: bool) -> None:
        attempt = self.attempt if to_exercise else None
        self.workspace.player.playback.pause()
        self.page.setVisible(to_exercise)
        self.topics.setVisible(not to_exercise)
        self.menus[1].menuAction().setEnabled(to_exercise)
        for name in ("another", "topics"):
            self.commands[name].setEnabled(to_exercise)
            self.buttons[name].setVisible(to_exercise)
        self.title.setText(attempt.topic.title if attempt else "Practice")
        self.seed.setText(f"Seed {attempt.seed}" if attempt else "")
        self.page.question.take_keys() if attempt else self.topics.setFocus()

    def _record(self, topic: str, right: bool) -> None:
        with self.workspace.saying_refusals():
            self.progress.record(topic, right)

    def _reset(self) -> None:
        with self.workspace.saying_refusals():
            self.progress.reset()
        self.list_topics()
