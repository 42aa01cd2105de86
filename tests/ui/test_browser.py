"""The course in the lesson browser."""

from playground.data import catalogue
from playground.scenes import library
from playground.ui.classroom.browser import LessonBrowser


def opened(app):
    app.focus(app.window)
    app.press("Ctrl+B", settle=False)
    return next(browser for browser in app.window.findChildren(LessonBrowser) if browser.isVisible())


def test_the_browser_pictures_every_lesson_under_its_chapter_and_opens_one(launch):
    app = launch(catalogue.load("iris"))
    browser = opened(app)
    shelves = browser.list
    app.until(lambda: not browser.waiting)
    pictures = [card.icon().pixmap(96, 60).toImage() for card in shelves.cards.values()]
    assert len({bytes(picture.constBits()) for picture in pictures}) == len(library.outlines())
    floor = -1
    for heading, chapter in zip(shelves.headings, library.chapters(), strict=True):
        title, cards = (
            shelves.visualItemRect(heading),
            [shelves.visualItemRect(shelves.cards[n]) for n in chapter.lessons],
        )
        assert floor < title.top() and title.bottom() < min(card.top() for card in cards)
        floor = max(card.bottom() for card in cards)

    app.focus(shelves)
    app.press("Down")  # over the next heading
    assert browser.current in library.chapters()[1].lessons and browser.contents.currentRow() == 1
    last = browser.contents.item(browser.contents.count() - 1)
    app.click(browser.contents.viewport(), browser.contents.visualItemRect(last).center())
    app.click(shelves.viewport(), shelves.visualItemRect(shelves.cards["imbalance"]).center())
    app.click(shelves.viewport(), shelves.visualItemRect(shelves.headings[-1]).center())
    browser.accept()
    assert app.window.course.current.lesson is library.lesson("imbalance")

    again = opened(app)
    assert not again.waiting
    again.reject()
