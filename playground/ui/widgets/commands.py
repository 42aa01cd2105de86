"""Actions by name. Each has a menu entry, a tooltip and, if it is frequent, a key."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QMenu, QWidget

from playground.ui.theme import Theme
from playground.ui.widgets.icons import icon

Key = str | QKeySequence.StandardKey


def finish_typing() -> None:
    """A field or a cell hands over its text only on losing the keyboard, which a shortcut does not take."""
    QGuiApplication.inputMethod().commit()
    field = QApplication.focusWidget()
    if isinstance(field, QLineEdit) and field.isModified():
        field.clearFocus()
        if field.isVisible():
            field.setFocus()


class Commands(dict[str, QAction]):
    def __init__(self, window: QWidget, theme: Theme) -> None:
        super().__init__()
        self.window, self.theme = window, theme
        self._icons: dict[str, tuple[str, bool]] = {}

    def add(
        self,
        menu: QMenu,
        name: str,
        text: str,
        run: Callable[[], object] | None,
        keys: Key | Sequence[Key] = (),
        icon: str = "",
        help: str = "",
        checkable: bool = False,
    ) -> QAction:
        """One with nothing to `run` acts on the window's widgets, which are made later and `handle` it."""
        self[name] = action = QAction(text, self.window, checkable=checkable, iconVisibleInMenu=False)
        action.setObjectName(name)
        # Left to guess, macOS would move "About this data" to the application's menu.
        action.setMenuRole(QAction.MenuRole.QuitRole if name == "quit" else QAction.MenuRole.NoRole)
        listed = [keys] if isinstance(keys, str | QKeySequence.StandardKey) else keys
        sequences: list[QKeySequence] = []
        for key in listed:
            sequences += [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key)
        action.setShortcuts(list({sequence.toString(): sequence for sequence in sequences}.values()))
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{action.iconText()}{f' ({shortcut})' if shortcut else ''}{f': {help}' if help else ''}")
        action.triggered.connect(finish_typing)
        if run:
            self.handle(name, run)
        menu.addAction(action)
        menu.setToolTipsVisible(True)
        if icon:
            self.set_icon(name, icon)
        return action

    def handle(self, name: str, run: Callable[[], object]) -> None:
        self[name].triggered.connect(lambda: run())

    def set_icon(self, name: str, glyph: str, on_accent: bool = False) -> None:
        if self._icons.get(name) != (glyph, on_accent):
            self._icons[name] = glyph, on_accent
            self[name].setIcon(icon(glyph, self.theme.on_accent if on_accent else self.theme.ink, self.theme.neutral))

    def restyle(self, theme: Theme) -> None:
        self.theme, icons, self._icons = theme, self._icons, {}
        for name, (glyph, on_accent) in icons.items():
            self.set_icon(name, glyph, on_accent)
