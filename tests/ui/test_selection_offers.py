"""From two columns to all of them, and from the choice back to the learner, by the buttons on the canvas."""

from playground.data import catalogue
from playground.engine.scene import Scene
from playground.scenes.bookmarks import Bookmark


def take(app, label):
    app.canvas.grab()
    button = next(rect for rect, offer in app.canvas.buttons if offer.label == label)
    app.click(app.canvas, (button.center() * app.canvas.magnification).toPoint())


def test_the_chosen_columns_become_the_canvas(launch):
    app = launch(Bookmark(Scene(catalogue.load("breast-cancer"), "decision-tree", {"max_depth": 2}, test_share=0.2)))
    app.choose("filter-selection")
    app.focus(app.canvas)
    app.press("Home")
    take(app, "Use all 30 features")
    app.press("End")
    app.until(lambda: app.frame.caption.startswith("With "))
    caption = app.frame.caption
    take(app, "Show and train on the choice")
    scene = app.document.scene
    assert (scene.algorithm, scene.parameters) == ("decision-tree", {"max_depth": 2})
    assert scene.data.features == scene.data.axes and all(name in caption for name in scene.data.axes)
