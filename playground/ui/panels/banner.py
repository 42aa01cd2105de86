"""A message over the top of the canvas, which never takes the keyboard as a dialog would."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from playground.ui.widgets.basic import STRETCH, column, describe, label, row
from playground.ui.widgets.properties import having

MS_A_LETTER, LEAST_MS, MOST_LETTERS = 90, 6_000, 900
TOP = 42


class Banner(QFrame):
    def __init__(self, over: QWidget, below: QWidget | None = None) -> None:
        super().__init__(over)
        self.setObjectName("banner")
        self.over, self.below = over, below
        self.text = label(wraps=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        dismiss = having(QToolButton(), objectName="small", text="✕", focusPolicy=Qt.FocusPolicy.NoFocus)
        describe(dismiss, "Dismiss", "Dismiss (Esc)")
        dismiss.clicked.connect(self.hide)
        self.setLayout(row((self.text, 1), column(dismiss, STRETCH), margins=(12, 7, 6, 7)))
        self._expiry = QTimer(self, singleShot=True)
        self._expiry.timeout.connect(self.hide)
        over.installEventFilter(self)
        self.hide()

    def say(self, message: str) -> None:
        self.text.setText(message if len(message) <= MOST_LETTERS else f"{message[:MOST_LETTERS]}…")
        self._place()
        self.show()
        self.raise_()
        self._expiry.start(LEAST_MS + MS_A_LETTER * len(self.text.text()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        width = self.over.width() - 16
        top = self.below.height() + 6 if self.below and not self.below.isHidden() else TOP
        self.setGeometry(8, top, width, self.heightForWidth(width))
