"""The topics to practise, with the student's progress in each."""

from collections.abc import Mapping

from PySide6.QtCore import QRegularExpression, Qt, Signal
from PySide6.QtGui import QKeyEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QHeaderView, QLineEdit, QMessageBox, QPushButton, QTreeWidget, QTreeWidgetItem

from playground.exercises.progress import Tally
from playground.exercises.topics import topics
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import ENTER, STRETCH, Card, column, describe, label, push_button, row
from playground.ui.widgets.properties import having
from playground.wording import percent

COLUMNS = ("Topic", "Questions attempted", "Right first time", "Streak")
INTRODUCTION = "Do each step by hand. It is marked, and then it plays. Your own work waits as you left it."


class TopicList(Card):
    chosen = Signal(str, object)  # a topic's id, and a seed or None
    wants_reset = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.tree = having(QTreeWidget(), rootIsDecorated=False, allColumnsShowFocus=True, accessibleName="Topics")
        self.tree.setHeaderLabels(COLUMNS)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setDefaultSectionSize(150)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.items = {topic.id: QTreeWidgetItem(self.tree, [topic.title]) for topic in topics().values()}
        self.tree.setCurrentItem(next(iter(self.items.values())))
        self.tree.itemDoubleClicked.connect(self._start)
        self.seed = having(QLineEdit(placeholderText="any"), maximumWidth=100)
        self.seed.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9]{0,10}"), self))
        describe(self.seed, "Seed", "The same topic and seed always give the same exercise.")
        self.start = push_button("Start", self._start, autoDefault=True, objectName="primary")
        self.resume = QPushButton("Resume the exercise", autoDefault=True)
        self.reset = push_button("Reset progress…", self._ask_to_reset, autoDefault=True)
        buttons = row(self.start, 6, label("Seed"), self.seed, 6, self.resume, STRETCH, self.reset)
        self.setLayout(column(label(INTRODUCTION, wraps=True), (self.tree, 1), buttons, margins=(12, 8, 12, 8)))
        self.setFocusProxy(self.tree)

    def display(self, tallies: Mapping[str, Tally], current: str) -> None:
        for topic, item in self.items.items():
            texts = ("", "", "")
            if (tally := tallies.get(topic)) and tally.attempted:
                share = percent(tally.right_first_time / tally.attempted)
                texts = (str(tally.attempted), f"{tally.right_first_time} ({share})", str(tally.streak))
            for place, text in enumerate(texts, 1):
                item.setText(place, text)
        if current in self.items:
            self.tree.setCurrentItem(self.items[current])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._start()

    def _start(self) -> None:
        topic = next(topic for topic, item in self.items.items() if item is self.tree.currentItem())
        seed = int(self.seed.text()) if self.seed.text() else None
        self.seed.clear()
        self.chosen.emit(topic, seed)

    def _ask_to_reset(self) -> None:
        buttons = QMessageBox.StandardButton
        text = "Forget your progress in every topic? This cannot be undone."
        box = QMessageBox(QMessageBox.Icon.Warning, "Reset progress?", text, buttons.Reset | buttons.Cancel, self)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setDefaultButton(buttons.Cancel)
        box.button(buttons.Reset).clicked.connect(self.wants_reset)
        box.open()
