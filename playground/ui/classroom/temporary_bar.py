"""The offer to keep what was changed while presenting. It stays until it is answered, and blocks nothing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from playground.ui.state.document import Document
from playground.ui.widgets.basic import label, row
from playground.ui.widgets.commands import Commands
from playground.ui.widgets.properties import having
from playground.wording import listing


class TemporaryBar(QFrame):
    def __init__(self, document: Document, commands: Commands) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.document, self.text = document, label(wraps=True)
        self.keep, self.discard = (
            having(QPushButton(text), focusPolicy=Qt.FocusPolicy.TabFocus) for text in ("Keep them", "Discard them")
        )
        self.keep.clicked.connect(commands["keep-temporary"].trigger)
        self.discard.clicked.connect(commands["discard-temporary"].trigger)
        self.setLayout(row((self.text, 1), self.keep, self.discard, margins=(12, 4, 8, 4)))
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        current = self.document.state.lesson
        numbers = [str(index + 1) for index in current.temporary] if current else []
        self.setVisible(bool(numbers) and not self.document.presenting)
        if numbers:
            scenes = f"scene{'s' * (len(numbers) > 1)} {listing(numbers)}"
            self.text.setText(f"You changed {scenes} while presenting. Those changes are not part of the lesson yet.")
