from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from playground.bundled import DATASETS
from playground.data.readers import ReadOptions, read_dataset
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark
from playground.ui.canvas.message import MessageCard
from playground.ui.panels.table import TableView


def test_from_a_table_of_texts_to_a_typed_message_on_the_projector(launch):
    app = launch(Bookmark(Scene(read_dataset(DATASETS / "messages.csv", ReadOptions()).data, "naive-bayes")))
    card = app.window.panes.findChild(MessageCard)
    assert not card.isVisible()
    app.until(lambda: app.canvas.buttons)  # which are laid out by the first paint
    app.click(app.canvas, app.canvas.buttons[0][0].center().toPoint())
    assert card.isVisible() and len(app.data.features) == 225
    app.menu("undo")
    assert not card.isVisible() and app.data.names == ["class", "message"]
    app.window.findChild(TableView).fill_column_menu(menu := QMenu(app.window), 1)
    next(action for action in menu.actions() if action.text() == "Count its words").trigger()

    scene, message = app.document.scene, card.message
    app.type(card.field, "claim a free <b>prize</b>")
    assert message.verdict.text == "genuine, 60%" and app.canvas.hasFocus()  # only the priors so far
    app.press("End")
    assert message.verdict.group == 1 and message.verdict.unknown == ("b",) and app.document.scene is scene

    app.press("Home", "F5")
    field = app.presenter.panes.findChild(MessageCard).field
    app.focus(field)
    QTest.keyClicks(field, " now 2")
    app.press("PgDown")
    assert field.text() == card.field.text() == "claim a free <b>prize</b> now 2" and app.player.timeline.number == 2
    app.press("Esc")
    assert app.presenter and app.canvas.hasFocus()
