"""Search, the glossary and the sheet of keys, by keyboard and mouse."""

from PySide6.QtTest import QTest

from playground.scenes.bookmarks import Bookmark
from playground.ui.help.keys import KeySheet
from tests.stock import stock_scene


def search(app, text):
    app.press("Ctrl+F")
    QTest.keyClicks(app.window.algorithms.search, text)
    return {group.text(0): group for group in app.window.algorithms.list.groups}


def test_choosing_ridge_sets_the_variant_in_one_undoable_change(app):
    search(app, "ridge")
    app.press("Return")
    assert (app.document.scene.algorithm, app.document.scene.settings().penalty) == ("linear-regression", "ridge")
    search(app, "lasso")
    app.press("Return")
    assert app.document.scene.settings().penalty == "lasso"
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.document.scene.algorithm == "svm"


def test_a_search_opens_a_lesson_or_says_that_it_found_nothing(app):
    tree = app.window.algorithms.list
    assert search(app, "qqq") == {} and tree.topLevelItem(0).text(0) == "Nothing found"
    lesson = search(app, "backprop")["Lessons"].child(0)
    title = lesson.text(0)
    app.click(tree.viewport(), tree.visualItemRect(lesson).center())
    assert app.window.course.current.lesson.title == title


def test_a_term_in_the_caption_leads_to_its_meaning_and_its_example(launch):
    app = launch(Bookmark(stock_scene("kmeans")))
    caption = app.window.transport.caption
    rect = next(rect for rect, term in caption.links() if term.name == "centroid")
    app.click(caption, rect.center().toPoint())
    glossary = app.window.glossary
    assert glossary.isVisible() and glossary.meaning.text() == "The mean of a group of points."
    app.focus(glossary.field)
    QTest.keyClicks(glossary.field, "gini")
    app.click(glossary.buttons[0])
    assert app.document.scene.settings().criterion == "gini" and not glossary.isVisible()


def test_the_glossary_lists_the_terms_on_screen_first(app):
    app.press("F1")
    names = [app.window.glossary.list.item(row).text() for row in range(app.window.glossary.list.count())]
    assert names[0] == "On screen" and "Support vector machine" in names[: names.index("All terms")]
    app.window.glossary.close()


def test_the_sheet_has_each_key_of_the_menus_once(app):
    app.press("?")
    sheet = app.window.findChild(KeySheet)
    keys = [key for lines in sheet.keys.values() for key, _ in lines]
    assert len(keys) == len(set(keys)) > 50
    assert ("Space", "Play or pause") in sheet.keys["Step"] and ("Ctrl+U", "Code") in sheet.keys["View"]
    sheet.close()
