"""The algorithm list and the parameters take turns, unless there is room for both."""

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT


def showing(app):
    panel = app.window.algorithms
    return {name for name in ("list", "parameters") if getattr(panel, name).isVisible()}


def test_a_click_on_the_name_turns_from_all_the_parameters_to_a_long_list_and_back(app):
    panel = app.window.algorithms
    assert showing(app) == {"parameters"} and panel.name.text() == "Support vector machine"
    assert panel.scroller.verticalScrollBar().maximum() == 0
    app.click(panel.name)
    assert showing(app) == {"list"} and panel.name.isVisible()
    assert panel.list.height() >= 19 * panel.list.sizeHintForRow(0)
    assert panel.list.viewport().rect().contains(panel.list.visualItemRect(panel.list.items["svm"]))
    app.click(panel.name)
    assert showing(app) == {"parameters"}
    app.choose("kmeans")
    assert showing(app) == {"parameters"} and panel.name.text() == "k-means"


def test_the_keyboard_alone_searches_browses_and_backs_out(app):
    panel = app.window.algorithms
    app.press("Ctrl+F", "K", "Esc")
    assert showing(app) == {"parameters"} and app.document.scene.algorithm == "svm" and not panel.search.text()
    app.press("Ctrl+F", "Down", "Up")
    above = panel.list.currentItem()
    app.press("Return")
    assert showing(app) == {"parameters"} and panel.list.items[app.document.scene.algorithm] is above
    assert not panel.isAncestorOf(QApplication.focusWidget())

    app.focus(panel.name)
    app.press("Return", "Down")
    app.press(*["Up"] * 20, "Return", "Down", "Return")
    assert panel.list.items[app.document.scene.algorithm] is panel.list.groups[0].child(0)

    app.press("Ctrl+F", "Q", "Q", "Return")
    assert showing(app) == {"list"}  # nothing matched, so the search goes on


def test_a_double_click_in_the_list_changes_no_parameter(app):
    panel, window = app.window.algorithms, app.window
    slider = app.control("C").slider
    spot = slider.mapTo(window, QPoint(30, 8))
    app.click(panel.name)
    panel.list.chosen.emit("svm", {})
    QApplication.processEvents()
    QTest.mouseClick(window.windowHandle(), LEFT, pos=spot)
    assert app.document.history.count() == 0
    app.until(lambda: window.childAt(spot) is slider)
    QTest.mouseClick(window.windowHandle(), LEFT, pos=spot)
    assert app.document.history.count() == 1


def test_a_tall_window_shows_both_and_a_lesson_may_hide_either(app):
    panel = app.window.algorithms
    app.window.resize(1280, 1010)
    app.settle()
    assert showing(app) == {"list", "parameters"} and panel.scroller.verticalScrollBar().maximum() == 0
    app.window.resize(1280, 700)
    app.window.course.add_scene()
    for hidden, left in (("algorithms", "parameters"), ("parameters", "list")):
        app.window.course.edit_scene("Choose controls", hidden=(hidden,))
        for key in ("Ctrl+F", "Esc"):
            app.press(key)
            assert showing(app) == {left} and panel.name.isVisible()
    app.choose("kmeans")
    assert showing(app) == {"list"}
