import psutil
import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from playground.engine.scene import opening_scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.app import application
from tests.ui.driver import Driver


@pytest.fixture
def launch(qtbot):
    """Opens windows. Afterwards no process and no window of theirs may be left."""
    application()
    before, drivers = set(psutil.Process().children()), []

    def opened(*arguments, **options):
        drivers.append(Driver(qtbot, *arguments, **options))
        return drivers[-1]

    yield opened
    for driver in drivers:
        driver.window.close()
        driver.window.close()  # the first may have been refused, to keep unsaved work
        driver.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert set(psutil.Process().children()) <= before
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def app(launch):
    """On the two moons, with the support vector machine."""
    return launch(Bookmark(opening_scene()))
