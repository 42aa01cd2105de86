"""Choosing the topics, size and format of homework."""

import random
from collections.abc import Callable
from pathlib import Path

from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QFormLayout, QLineEdit, QPushButton, QWidget

from playground.exercises.homework import COUNTS, SEEDS, Homework
from playground.exercises.topics import topics
from playground.ui.widgets.basic import STRETCH, Choice, column, describe, holding, label, literal, row, scrolling
from playground.ui.widgets.dialog import MARGINS, Dialog
from playground.ui.widgets.properties import having
from playground.wording import count

USUAL_COUNT = 10
NAMES = {".pdf": "PDF question sheets", ".html": "Practice web page", ".xml": "Moodle XML", ".json": "JSON"}
ABOUT = {
    ".pdf": "A sheet for each student, with one exercise on each topic. It holds no answers.",
    ".html": "One offline file that marks itself and plays the solutions, on a phone too. It holds the answers.",
    ".xml": "A question bank that Moodle marks, with a category for each topic. The solutions are its feedback.",
    ".json": "The data, questions and answers, for a grader of your own.",
}


class HomeworkDialog(Dialog):
    """It keeps its choices from one use to the next."""

    def __init__(self, window: QWidget, chosen: Callable[[], object]) -> None:
        super().__init__(window, "Set homework", (720, 500), kept=True)
        self.topics = {topic.id: QCheckBox(literal(topic.title)) for topic in topics().values()}
        self.all, self.none = QPushButton("&All", autoDefault=False), QPushButton("&None", autoDefault=False)
        self.count = _whole_number(USUAL_COUNT)
        describe(self.count, "Variants", "How many different exercises to make on each topic.")
        self.seed = _whole_number(random.choice(SEEDS))  # a student who guessed it could print the solutions
        describe(self.seed, "Seed", "The same seed gives the same variants, in every format.")
        self.format = Choice("Format", letters=18)
        self.format.offer(NAMES, ".pdf")
        self.solutions = having(QCheckBox("&Worked solutions, in a second file"), checked=True)
        self.about, self.total = label(wraps=True), label()
        self.buttons = self.button_box()
        self.save = self.buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.save.setDefault(True)
        self._lay_out()
        self.all.clicked.connect(lambda: self._check_all(True))
        self.none.clicked.connect(lambda: self._check_all(False))
        ticks = (box.toggled for box in self.topics.values())
        for changed in (*ticks, self.count.textChanged, self.seed.textChanged, self.format.currentIndexChanged):
            changed.connect(self._refresh)
        self.accepted.connect(chosen)
        self._refresh()

    @property
    def suffix(self) -> str:
        return str(self.format.currentData())

    def homework(self, output: Path) -> Homework:
        variants, seed = int(self.count.text()), int(self.seed.text())
        return Homework(self._chosen_topics(), variants, seed, self.solutions.isChecked(), output)

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow("&Variants", self.count)
        form.addRow("S&eed", self.seed)
        form.addRow("&Format", self.format)
        boxes = scrolling(holding(column(*self.topics.values(), STRETCH, spacing=2)))
        topics = column(label("Topics"), boxes, row(self.all, self.none, STRETCH))
        settings = column(form, self.about, self.solutions, STRETCH, spacing=10)
        body = row((topics, 1), (settings, 1), spacing=16)
        self.setLayout(column(body, row(self.total, self.buttons), margins=MARGINS, spacing=12))

    def _chosen_topics(self) -> tuple[str, ...]:
        return tuple(topic for topic, box in self.topics.items() if box.isChecked())

    def _check_all(self, checked: bool) -> None:
        for box in self.topics.values():
            box.setChecked(checked)

    def _problem(self) -> str:
        for name, field, allowed in (("number of variants", self.count, COUNTS), ("seed", self.seed, SEEDS)):
            if not field.text() or int(field.text()) not in allowed:
                return f"The {name} must be from {allowed[0]} to {allowed[-1]:,}."
        return "" if self._chosen_topics() else "Tick at least one topic."

    def _total(self) -> str:
        chosen, variants = len(self._chosen_topics()), int(self.count.text())
        return f"{count(chosen, 'topic')} × {count(variants, 'variant')} = {count(chosen * variants, 'exercise')}"

    def _refresh(self) -> None:
        problem = self._problem()
        self.total.setText(problem or self._total())
        self.about.setText(ABOUT[self.suffix])
        self.solutions.setVisible(self.suffix == ".pdf")
        self.save.setEnabled(not problem)


def _whole_number(value: int) -> QLineEdit:
    field = QLineEdit(str(value))
    field.setValidator(QRegularExpressionValidator("[0-9]{0,12}", field))
    return field
