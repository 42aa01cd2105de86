"""Starting and ending a presentation, on whichever screen."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QMenu, QWidget

from playground.ui.classroom.presenter import Presenter
from playground.ui.state.workspace import Workspace
from playground.ui.widgets.basic import literal
from playground.ui.widgets.commands import Commands

ZOOMS = (0.8, 0.9, 1.0, 1.15, 1.3, 1.5, 1.75)


class Presentation(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, commands: Commands) -> None:
        super().__init__(window)
        self.window, self.workspace, self.commands = window, workspace, commands
        self.presenter: Presenter | None = None
        self.classes = QMenu(window)
        self._screen: QScreen | None = None
        self._zoom = ZOOMS.index(1.0)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.screenRemoved.connect(self._unplugged)

    def toggle(self) -> None:
        self.stop() if self.presenter else self.start()

    def start(self, screen: QScreen | None = None) -> None:
        """By default on the screen chosen last, or else on one that the window is not on."""
        self.stop()
        screens, settings = QGuiApplication.screens(), self.workspace.settings
        if screen:
            settings.setValue("projector", screen.name())
        last, own = settings.value("projector"), self.window.screen()
        self._screen = screen = screen or min(screens, key=lambda each: (each.name() != last, each is own))
        self.presenter = presenter = Presenter(self.workspace, self.commands, self.classes, ZOOMS[self._zoom])
        presenter.closed.connect(self._ended)
        self.changed.emit()  # first, so that the window's own canvas lets go of the view
        presenter.setScreen(screen)
        presenter.setGeometry(screen.geometry())
        presenter.showFullScreen()
        presenter.activateWindow()
        presenter.panes.canvas.setFocus()

    def stop(self) -> None:
        if self.presenter:
            self.presenter.close()

    def blank(self, blank: bool | None = None) -> bool:
        """Toggles by default. Returns whether it was blank."""
        was = self.presenter is not None and self.presenter.cover.isVisible()
        if self.presenter:
            self.presenter.cover.setVisible(not was if blank is None else blank)
        return was

    def zoom(self, by: int) -> None:
        self._zoom = min(max(self._zoom + by, 0), len(ZOOMS) - 1)
        if self.presenter:
            self.presenter.zoom = ZOOMS[self._zoom]
            self.presenter.refresh()

    def list_screens(self, menu: QMenu) -> None:
        for number, screen in enumerate(QGuiApplication.screens(), 1):
            size = f"{screen.size().width()}×{screen.size().height()}"
            menu.addAction(literal(f"Screen {number}  {screen.name()}  {size}"), partial(self.start, screen))

    def _ended(self) -> None:
        assert self.presenter
        self.presenter.hide()
        self.presenter = self._screen = None
        self.changed.emit()
        self.window.activateWindow()

    def _unplugged(self, screen: QScreen) -> None:
        if screen is self._screen:
            self.stop()
            self.workspace.said.emit("The projector has gone. All is as you left it, and F5 presents again.")
