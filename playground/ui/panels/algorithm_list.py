"""The algorithms to choose from, and the field that searches them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from playground.reference.search import MOST_TERMS, find_entries, find_lessons, find_terms, find_topics
from playground.scenes import library
from playground.ui.paint.brush import font
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import ENTER, Field, describe, tip
from playground.ui.widgets.properties import having

TWO_LINES = 38
_ACTION = Qt.ItemDataRole.UserRole


class AlgorithmList(QTreeWidget):
    """Grouped by task, with one group open at a time so that the others stay near. A search lists the best first."""

    chosen = Signal(str, object)  # an id, and the settings of its variant
    lesson_chosen = Signal(str)
    topic_chosen = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        having(self, headerHidden=True, indentation=16, expandsOnDoubleClick=False, accessibleName="Algorithms")
        self.workspace, self.listing = workspace, workspace.catalogue
        self.items: dict[str, QTreeWidgetItem] = {}
        self.groups: list[QTreeWidgetItem] = []
        self._query = ""
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.listing.changed.connect(lambda: self.search(self._query))
        self.itemClicked.connect(self._take)

    def search(self, text: str) -> None:
        self._query = text.strip()
        self.clear()
        self.items, self.groups = {}, []
        self._list_found() if self._query else self._list_all()

    def _list_all(self) -> None:
        for entry in self.listing.entries.values():
            choose = partial(self.chosen.emit, entry.id, {})
            self.items[entry.id] = self._add(entry.heading, entry.title, entry.hint, choose)
        self.reveal()

    def _list_found(self) -> None:
        from playground.exercises.topics import topics  # not at launch

        hits = find_entries(self._query, self.listing.entries)
        for hit in hits:
            title, choose = hit.entry.title, partial(self.chosen.emit, hit.entry.id, hit.parameters)
            text = f"{title}\n  › {hit.term.name}" if hit.term and hit.parameters else title
            self.items[hit.entry.id] = self._add("Algorithms", text, hit.entry.hint, choose)
        for name in find_lessons(self._query, hits[0] if hits else None):
            outline = library.outlines()[name]
            hint = f"{outline['title']}. {outline['summary']}"
            self._add("Lessons", outline["title"], hint, partial(self.lesson_chosen.emit, name))
        titles = {topic.id: topic.title for topic in topics().values()}
        for topic in find_topics(self._query, titles, hits[0] if hits else None):
            hint = f"Exercises on {titles[topic]}, to do by hand."
            self._add("Practice", titles[topic], hint, partial(self.topic_chosen.emit, topic))
        for term in find_terms(self._query)[:MOST_TERMS]:
            self._add("Glossary", term.title, term.meaning, partial(self.workspace.looked_up.emit, term))
        self.expandAll()
        if self.groups:
            self.setCurrentItem(self.groups[0].child(0) or self.groups[0])
        else:
            QTreeWidgetItem(self, ["Nothing found"]).setFlags(Qt.ItemFlag.NoItemFlags)

    def _add(self, heading: str, text: str, hint: str, action: Callable[[], object]) -> QTreeWidgetItem:
        if not (group := next((each for each in self.groups if each.text(0) == heading), None)):
            self.groups.append(group := QTreeWidgetItem(self, [heading]))
            group.setFont(0, font(TEXT, bold=True))
            group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        item = QTreeWidgetItem(group, [text])
        if "\n" in text:
            item.setSizeHint(0, QSize(0, TWO_LINES))
        item.setData(0, _ACTION, action)
        item.setToolTip(0, tip(hint))
        return item

    def reveal(self) -> None:
        if not self._query and (item := self.items.get(self.workspace.document.scene.algorithm)):
            self._open(item.parent())
            self.setCurrentItem(item)
            self.scrollToItem(item.parent() or item)
            self.scrollToItem(item)

    def take_current(self) -> None:
        if item := self.currentItem():
            self._take(item)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self.take_current()
        else:
            super().keyPressEvent(event)

    def _open(self, opened: QTreeWidgetItem | None) -> None:
        for group in self.groups:
            group.setExpanded(group is opened)

    def _take(self, item: QTreeWidgetItem) -> None:
        if action := item.data(0, _ACTION):
            action()
        elif item.isExpanded():
            item.setExpanded(False)
        else:
            self._open(item)
            self.scrollToItem(item.child(item.childCount() - 1) or item)
            self.scrollToItem(item)


class SearchField(Field):
    """Enter takes the best match, and Down goes on to the list."""

    def __init__(self, algorithms: AlgorithmList) -> None:
        super().__init__(placeholderText="Algorithm, term or lesson", clearButtonEnabled=True)
        self.setObjectName("search")
        describe(self, "Find an algorithm, a term or a lesson")
        self.list = algorithms
        self.textChanged.connect(algorithms.search)
        self.returnPressed.connect(algorithms.take_current)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.list.setFocus()
        else:
            super().keyPressEvent(event)
