import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QMenu, QSlider

from playground.data import catalogue
from playground.data.synthetic.generators import GENERATORS
from playground.ui.canvas.hover import describe_point
from playground.ui.theme import THEMES, mixed

CORNER = np.array([70, 90])


def positions(app):
    return app.data.matrix(app.data.axes)


def test_a_click_that_moves_a_few_pixels_is_still_a_click(app):
    view = app.player.viewport
    app.press("0")
    app.drag(app.canvas, CORNER, CORNER + 3)
    assert len(app.data) == 101 and app.data.labels[-1] == -1 and app.player.viewport == view
    np.testing.assert_allclose(app.pixel(positions(app)[-1]), CORNER, atol=1)


@pytest.mark.parametrize("tool", ["S", "E"])
def test_a_stroke_is_one_undo(app, tool):
    before = positions(app)
    app.press(tool)
    app.drag(app.canvas, *(app.pixel(xy) for xy in before[:6]))
    after = positions(app)
    assert abs(len(after) - len(before)) >= 6
    app.press("Ctrl+Z")
    np.testing.assert_array_equal(positions(app), before)
    app.press("Ctrl+Y")
    np.testing.assert_array_equal(positions(app), after)


def test_the_lasso_moves_relabels_and_deletes(app):
    before = positions(app)
    inside = np.flatnonzero((before[:, 0] < 0) & (before[:, 1] > 0.5))
    app.press("L")
    app.drag(app.canvas, *map(app.pixel, [(-1.5, 0.5), (0, 0.5), (0, 1.4), (-1.5, 1.4)]))
    assert app.document.selection.tolist() == inside.tolist()
    grip = app.pixel(before[inside[0]])
    app.drag(app.canvas, grip, grip - [0, 30])
    assert np.flatnonzero((positions(app) != before).any(axis=1)).tolist() == inside.tolist()
    app.press("3")
    assert app.data.classes == ("A", "B", "C") and (app.data.labels[inside] == 2).all()
    app.press("Del")
    np.testing.assert_array_equal(positions(app), np.delete(before, inside, axis=0))


def test_zoom_pan_and_fit(app):
    fitted, spot = app.player.viewport, QPointF(200, 150)
    under = fitted.from_pixels(np.array([200.0, 150]))
    app.scroll(app.canvas, spot.toPoint(), 3)
    assert (app.player.viewport.pixel < fitted.pixel).all()
    np.testing.assert_allclose(app.pixel(under), (200, 150))
    app.drag(app.canvas, (200, 150), (260, 190), button=Qt.MouseButton.RightButton)
    np.testing.assert_allclose(app.pixel(under), (260, 190))
    app.press("F")
    assert app.player.viewport == fitted and len(app.data) == 100


def test_hovering_and_probing_explain(app):
    app.press("End")
    plain = app.canvas.grab().toImage()
    app.hover(app.canvas, app.pixel(positions(app)[0]))
    assert app.canvas.grab().toImage() != plain
    assert f"→ predicted: {'AB'[app.data.labels[0]]} (right)" in describe_point(app.document.scene, app.frame, 0)
    app.press("Q")
    app.click(app.canvas, app.pixel((1, -0.5)))
    assert app.frame.probe.text.endswith("the class is B.")
    app.press("Esc")
    assert app.frame.probe is None


@pytest.mark.parametrize("theme", THEMES)
def test_the_pixels_under_a_spot_have_the_colour_of_its_class(app, theme):
    app.menu(f"theme:{theme}")
    app.choose("decision-tree")
    app.press("End")
    image, colours = app.canvas.grab().toImage(), THEMES[theme]
    for xy, label in (((0.1, 1.4), 0), ((1.9, -0.7), 1)):
        expected = mixed(colours.card, colours.group(label), colours.tint)
        assert np.allclose(QColor(image.pixel(*app.pixel(xy).astype(int))).getRgb(), expected.getRgb(), atol=2)


def test_generators_take_size_noise_and_seed(app):
    for name in GENERATORS:
        app.window.commands[f"data:{name}"].trigger()
        assert app.data.name == GENERATORS[name].title
    app.menu("data:circles")
    for setting, text in (("size", "250"), ("noise", "0.9"), ("seed", "7")):
        before = positions(app)
        app.type(app.window.data_bar.recipe.controls[setting].field, text)
        assert len(app.data) == 250 and not np.array_equal(positions(app), before)


def test_every_action_has_a_menu_entry_and_every_control_a_name(app):
    in_menus = {action for menu in app.window.findChildren(QMenu) for action in (*menu.actions(), menu.menuAction())}
    keys = [key.toString() for action in app.window.commands.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    for name, action in app.window.commands.items():
        assert action.toolTip() and (action in in_menus or name in app.window.menus.by_title), name
    for kind in (QAbstractButton, QComboBox, QSlider, QLineEdit):
        for widget in app.window.centralWidget().findChildren(kind):
            assert not widget.isVisible() or widget.accessibleName(), widget


def test_everything_fits_at_1280_by_720(launch):
    app = launch(catalogue.load("digits"))
    assert (app.window.width(), app.window.height()) == (1280, 700)
    for name in app.window.algorithms.list.items:
        app.document.choose_algorithm(name)
        QTest.qWait(20)
        scroller = app.window.algorithms.scroller
        assert scroller.widget().minimumSizeHint().width() <= scroller.viewport().width(), name
        for label in app.window.algorithms.findChildren(QLabel):
            assert not label.isVisible() or label.wordWrap() or label.width() >= label.sizeHint().width(), label.text()
        assert (app.window.width(), app.window.height()) == (1280, 700)


def test_the_ground_between_the_cards_follows_each_change_of_theme(app):
    for name in ("dark", "high-contrast", "light"):
        app.workspace.choose_theme(name)
        app.settle()
        picture = app.window.grab().toImage()
        corner = app.window.transport.mapTo(app.window, app.window.transport.rect().topLeft())
        for x in (corner.x() - 3, corner.x()):
            assert picture.pixelColor(x, corner.y()).name() == app.workspace.theme.window.lower()
