"""The glossary: a term's meaning, and the way to the entries that show it."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QPushButton, QWidget

from playground.core.parameters import specs
from playground.reference.glossary import Term, Variant, mentions, terms
from playground.reference.search import find_terms
from playground.scenes.bookmarks import variant_bookmark
from playground.ui.paint.brush import font
from playground.ui.state.workspace import Workspace
from playground.ui.theme import FIGURE, TEXT
from playground.ui.widgets.basic import STRETCH, column, describe, holding, label, literal, push_button, row, scrolling
from playground.ui.widgets.dialog import MARGINS, Dialog
from playground.ui.widgets.properties import having

_TERM = Qt.ItemDataRole.UserRole


def terms_on_screen(workspace: Workspace) -> list[Term]:
    return list(dict.fromkeys(mention.term for text in _texts(workspace) for mention in mentions(text)))


def _texts(workspace: Workspace) -> Iterator[str]:
    frame, algorithm, lesson = workspace.player.frame, workspace.player.algorithm, workspace.document.state.lesson
    yield from (frame.caption, algorithm.title, *frame.pseudocode)
    yield from (lesson.slide.title, lesson.slide.text) if lesson else ()
    yield from (name for _, name in frame.stats)
    yield from (mark.label for mark in frame.marks)
    yield from (chart.title for chart in frame.charts)
    settings = workspace.player.scene.settings()
    for name, spec in specs(algorithm.parameters).items():
        if spec.applies(settings):
            yield from (spec.label, spec.options[getattr(settings, name)] if spec.kind == "choice" else "")


class Glossary(Dialog):
    """The terms that are on screen come first."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window, "Glossary", (720, 440), kept=True)
        self.workspace = workspace
        self.field = QLineEdit(placeholderText="Find a term", clearButtonEnabled=True)
        describe(self.field, "Find a term")
        self.list = having(QListWidget(), accessibleName="Terms")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.name, self.also, self.meaning = label(wraps=True), label(wraps=True), label(wraps=True)
        self.name.setStyleSheet(f"font-size: {FIGURE + 3}px; font-weight: bold")
        self.meaning.setStyleSheet(f"font-size: {FIGURE}px")
        self.meaning.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons: list[QPushButton] = []
        self._see, self._examples = label("See it run", "heading"), column(spacing=4)
        page = column(self.name, self.also, self.meaning, 10, self._see, self._examples, STRETCH, margins=(8, 0, 8, 0))
        self.setLayout(row((column(self.field, (self.list, 1)), 2), (scrolling(holding(page)), 3), margins=MARGINS))
        self.field.textChanged.connect(self._fill)
        self.list.currentItemChanged.connect(lambda item: self._explain(item.data(_TERM) if item else None))

    def look_up(self, term: Term | None = None) -> None:
        self.field.clear()
        self._fill()
        items = map(self.list.item, range(self.list.count()))
        if wanted := next((item for item in items if term and item.data(_TERM) is term), None):
            self.list.setCurrentItem(wanted)
        self.show()
        self.activateWindow()
        self.field.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self.field.hasFocus():
            self.list.keyPressEvent(event)
        else:
            super().keyPressEvent(event)

    def _fill(self) -> None:
        query = self.field.text().strip()
        shown = {"On screen": terms_on_screen(self.workspace), "All terms": list(terms())}
        self.list.clear()
        for heading, listed in ({"Found": find_terms(query)} if query else shown).items():
            if listed:
                item = QListWidgetItem(heading, self.list)
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setFont(font(TEXT, bold=True))
            for term in listed:
                QListWidgetItem(term.title, self.list).setData(_TERM, term)
        self.list.setCurrentRow(1)
        if not self.list.count():
            self._explain(None)

    def _explain(self, term: Term | None) -> None:
        self.name.setText(term.title if term else "")
        self.also.setText(f"Also: {', '.join(term.also)}" if term and term.also else "")
        self.also.setVisible(bool(self.also.text()))
        self.meaning.setText(term.meaning if term else "No term has that name.")
        for button in self.buttons:
            button.hide()
            button.deleteLater()
        entries = self.workspace.catalogue.entries
        variants = [variant for variant in (term.see if term else ()) if variant.algorithm in entries]
        self._see.setVisible(bool(variants))
        self.buttons = []
        for variant in variants:
            title, about = entries[variant.algorithm].title, "Open its example. Undo brings your points back."
            self.buttons.append(push_button(literal(title), partial(self._open, variant), about, autoDefault=False))
            self._examples.addWidget(self.buttons[-1], alignment=Qt.AlignmentFlag.AlignLeft)

    def _open(self, variant: Variant) -> None:
        self.workspace.open("Open example", variant_bookmark(variant.algorithm, variant.parameters))
        self.close()
