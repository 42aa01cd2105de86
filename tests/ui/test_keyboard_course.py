"""Lessons given from start to end with the keyboard alone: two chapters, or with PLAYGROUND_COURSE=all every one."""

import os

import pytest
from PySide6.QtWidgets import QApplication

from playground.data import catalogue
from playground.scenes import library
from playground.ui.classroom.browser import LessonBrowser

COURSE = [name for chapter in library.chapters() for name in chapter.lessons]
CHAPTERS = library.chapters()[: None if os.environ.get("PLAYGROUND_COURSE") == "all" else 2]


def open_from_the_browser(app, name):
    app.press("Ctrl+B", settle=False)
    (browser,) = (each for each in app.window.findChildren(LessonBrowser) if each.isVisible())
    app.until(lambda: QApplication.focusWidget() is browser.list)
    for key in ("Down", "Right"):
        while COURSE.index(browser.current) < COURSE.index(name):
            before = browser.current
            app.press(key, settle=False)
            if browser.current == before:
                break
        if COURSE.index(browser.current) > COURSE.index(name):
            app.press("Up", settle=False)
    app.press("Return", settle=False)
    app.focus(app.window)


def shown(app):
    players = app.workspace.panes.players
    app.until(lambda: all(player.up_to_date for player in players))
    assert all(player.frame.caption or player.frame.problem for player in players)
    return app.window.course.current.index, [player.frame.index for player in players]


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.lessons[0])
def test_each_press_of_the_clicker_shows_something_new_up_to_the_end(launch, chapter):
    app = launch(catalogue.load("iris"))
    for name in chapter.lessons:
        open_from_the_browser(app, name)
        lesson = app.window.course.current.lesson
        assert lesson is library.lesson(name)
        app.press("F5", settle=False)
        app.until(app.presenter.isActiveWindow)
        for index, slide in enumerate(lesson.slides):
            seen = [shown(app)]
            assert seen[0][0] == index, name
            for _ in (stop for stop in slide.stops if stop != slide.start):
                app.press("PgDown", settle=False)
                assert shown(app) not in seen and shown(app)[0] == index, (name, slide.title)
                seen.append(shown(app))
            if not slide.stops:
                app.press("End", settle=False)
                shown(app)
            app.press("PgDown", settle=False)
        app.press("Esc", settle=False)
        app.focus(app.window)
        assert app.presenter is None and app.window.course.current.index == len(lesson.slides) - 1
