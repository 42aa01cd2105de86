"""The algorithms to choose from, and the field that searches them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from playground.ui.paint.brush import font
from playground.ui.state.workspace import Workspace
from playground.ui.theme import TEXT
from playground.ui.widgets.basic import Field, describe, tip
from playground.ui.widgets.properties import having

_ID = Qt.ItemDataRole.UserRole


class AlgorithmList(QTreeWidget):
    """Grouped by task, with one group open at a time so that the other groups stay near."""

    chosen = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        having(self, headerHidden=True, indentation=16, expandsOnDoubleClick=False, accessibleName="Algorithms")
        self.document, self.listing = workspace.document, workspace.catalogue
        self.items: dict[str, QTreeWidgetItem] = {}
        self.groups: list[QTreeWidgetItem] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.listing.changed.connect(self.fill)
        self.itemClicked.connect(self._take)

    def fill(self) -> None:
        self.clear()
        self.items, groups = {}, {}
        for algorithm in self.listing.entries.values():
            if algorithm.heading not in groups:
                groups[algorithm.heading] = group = QTreeWidgetItem(self, [algorithm.heading])
                group.setFont(0, font(TEXT, bold=True))
                group.setFlags(Qt.ItemFlag.ItemIsEnabled)
            self.items[algorithm.id] = item = QTreeWidgetItem(groups[algorithm.heading], [algorithm.title])
            item.setData(0, _ID, algorithm.id)
            item.setToolTip(0, tip(algorithm.hint))
        self.groups = list(groups.values())
        self.reveal()

    def reveal(self) -> None:
        if item := self.items.get(self.document.scene.algorithm):
            self._open(item.parent())
            self.setCurrentItem(item)
            self.scrollToItem(item.parent() or item)
            self.scrollToItem(item)

    def search(self, text: str) -> None:
        for algorithm_id, item in self.items.items():
            item.setHidden(
                not all(word in f"{algorithm_id} {item.text(0)}".casefold() for word in text.casefold().split())
            )
        for group in self.groups:
            group.setHidden(all(item.isHidden() for item in self.items.values() if item.parent() is group))
            group.setExpanded(True)
        if best := self._best_match(text):
            self.setCurrentItem(self.items[best])
        elif not text:
            self.reveal()

    def choose_found(self, text: str) -> None:
        if best := self._best_match(text) if text else self.document.scene.algorithm:
            self.chosen.emit(best)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and (item := self.currentItem()):
            self._take(item)
        else:
            super().keyPressEvent(event)

    def _best_match(self, text: str) -> str:
        """A match of the whole name comes before one of its start, and that before any other."""

        def distance(algorithm_id: str) -> tuple[bool, bool]:
            names, wanted = (algorithm_id, self.items[algorithm_id].text(0).casefold()), text.casefold().strip()
            return wanted not in names, not any(name.startswith(wanted) for name in names)

        found = [algorithm_id for algorithm_id, item in self.items.items() if text and not item.isHidden()]
        return min(found, key=distance, default="")

    def _open(self, opened: QTreeWidgetItem | None) -> None:
        for group in self.groups:
            group.setExpanded(group is opened)

    def _take(self, item: QTreeWidgetItem) -> None:
        if item.parent():
            self.chosen.emit(item.data(0, _ID))
        elif item.isExpanded():
            self._open(None)
        else:
            self._open(item)
            self.scrollToItem(item.child(item.childCount() - 1) or item)
            self.scrollToItem(item)


class SearchField(Field):
    """Enter takes the best match, and Down goes on to the list."""

    def __init__(self, algorithms: AlgorithmList) -> None:
        super().__init__(placeholderText="Find an algorithm", clearButtonEnabled=True)
        self.setObjectName("search")
        describe(self, "Find an algorithm")
        self.list = algorithms
        self.textChanged.connect(algorithms.search)
        self.returnPressed.connect(lambda: algorithms.choose_found(self.text()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.list.setFocus()
        else:
            super().keyPressEvent(event)
