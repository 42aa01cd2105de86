"""The offer to keep what was changed while presenting. It stays until it is answered, and blocks nothing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from playground.ui.state.document import Document
from playground.ui.widgets.basic import label, push_button, row
from playground.ui.widgets.commands import Commands
from playground.wording import listing


class TemporaryBar(QFrame):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.document, self.text = document, label(wraps=True)
        by_tab = Qt.FocusPolicy.TabFocus
        self.keep = push_button("Keep them", commands["keep-temporary"].trigger, focusPolicy=by_tab)
        self.discard = push_button("Discard them", commands["discard-temporary"].trigger, focusPolicy=by_tab)
        self.setLayout(row((self.text, 1), self.keep, self.discard, margins=(12, 4, 8, 4)))
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        current = self.document.state.lesson
        numbers = [str(index + 1) for index in current.temporary] if current else []
        self.setVisible(bool(numbers) and not self.document.presenting)
        if numbers:
            scenes = f"scene{'s' * (len(numbers) > 1)} {listing(numbers)}"
            self.text.setText(f"You changed {scenes} while presenting. Those changes are not part of the lesson yet.")
