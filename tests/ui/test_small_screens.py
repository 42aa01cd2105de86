"""A 1080p laptop at 125%, 150% and 200%."""

from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtWidgets import QAbstractButton, QComboBox, QDialog, QLabel, QLineEdit, QSlider

from playground.data import catalogue
from playground.scenes import library
from playground.ui.paint import step_text
from playground.ui.paint.brush import Brush, text_width
from playground.ui.theme import THEMES

LEAST = 940, 480


def shrink(app):
    app.window.resize(*LEAST)
    app.settle()
    app.settle()


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def assert_whole(panel):
    """No control is squeezed, cut off or on top of another."""
    kinds = QAbstractButton, QComboBox, QLabel, QLineEdit, QSlider
    controls = [each for kind in kinds for each in panel.findChildren(kind) if each.isVisible()]
    assert controls and panel.window().rect().contains(place(panel))
    for each in controls:
        name = each.accessibleName() or each.text()
        assert place(panel).contains(place(each)), name
        if isinstance(each, QAbstractButton | QLabel) and each.minimumWidth() == 0 and not wraps(each):
            assert each.width() >= each.sizeHint().width(), name
    for one, other in combinations(controls, 2):
        assert not place(one).intersects(place(other)), (one.accessibleName(), other.accessibleName())


def wraps(widget):
    return isinstance(widget, QLabel) and widget.wordWrap()


def assert_fits(window):
    needed = window.centralWidget().minimumSizeHint()
    assert window.size().toTuple() == LEAST and needed.boundedTo(window.centralWidget().size()) == needed
    for panel in (window.toolbar, window.data_bar, window.transport):
        assert_whole(panel)
    main = window.charts if window.workspace.swapped else window.canvas
    assert main.width() >= 380 and main.height() >= 150


def test_the_smallest_window_holds_generated_data_many_classes_and_a_lesson(app):
    window = app.window
    shrink(app)
    assert_fits(window)
    assert window.charts.view.height() >= 190
    app.choose("zero-r")
    app.document.load_data("Open", catalogue.load("digits"))
    app.settle()
    assert_fits(window)
    window.course.open(library.lesson("hidden-layers"))
    app.settle()
    assert_fits(window)
    tabs = window.charts.tabs
    assert tabs.count() == 4 and sum(tabs.tabSizeHint(index).width() for index in range(4)) <= tabs.width()
    app.present()
    assert window.speaker.isVisible() and window.speaker.height() >= window.speaker.minimumSizeHint().height()
    app.press("Esc")
    window.course.edit_scene("Type", text="A line of a long text.\n" * 20)
    app.settle()
    assert_fits(window)


def test_in_a_short_window_the_charts_the_pseudocode_and_the_table_take_turns(app):
    window = app.window
    parts = {"charts": window.charts, "working": window.working.working, "table": window.table}

    def showing():
        return {name for name, part in parts.items() if part.isVisible() and part.height() > 150}

    shrink(app)
    canvas, tabs = window.canvas.size(), window.working.tabs
    assert showing() == {"charts"}
    app.click(tabs, tabs.tabRect(1).center())
    assert showing() == {"working"}
    app.press("Ctrl+T")
    assert showing() == {"table"} and window.canvas.size() == canvas
    app.press("Ctrl+T")
    app.click(tabs, tabs.tabRect(0).center())
    assert showing() == {"charts"}
    app.press("Ctrl+T")
    window.resize(1280, 720)
    app.settle()
    assert showing() == set(parts) and not tabs.isTabVisible(0)
    assert all(button.isVisible() for button in window.toolbar.buttons.values())


def test_the_dialogs_fit_the_smallest_window(app, tmp_path):
    shrink(app)
    (tmp_path / "table.csv").write_text("a,b,kind\n1,2,x\n3,4,y\n")
    openers = (
        lambda: app.window.file_actions.open(tmp_path / "table.csv"),
        app.window.commands["lessons"].trigger,
    )
    for open_dialog in openers:
        open_dialog()
        app.until(lambda: any(each.isVisible() for each in app.window.findChildren(QDialog)))
        (dialog,) = (each for each in app.window.findChildren(QDialog) if each.isVisible())
        assert dialog.width() <= LEAST[0] and dialog.height() <= LEAST[1]
        assert dialog.layout().minimumSize().height() <= dialog.height()
        dialog.reject()
        app.settle()


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), image.width()).copy()


def test_a_caption_of_two_lines_keeps_clear_of_the_play_button(app):
    transport = app.window.transport
    app.player.fetcher.frame = replace(app.frame, caption="gypsy jogging " * 13)
    for size in ((1280, 720), LEAST):
        app.window.resize(*size)
        app.window.grab()
        caption = pixels(transport.caption.grab().toImage())
        inked = np.flatnonzero((caption != caption[0, -1]).any(axis=1))
        assert inked[-1] - inked[0] > 25
        assert place(transport.caption).top() + inked[-1] + 5 <= place(transport.buttons["play"]).top()


@pytest.mark.parametrize("ratio", [1.25, 1.5, 1.75, 2])
def test_a_scaled_card_has_no_seams(app, ratio):
    card = app.window.transport
    for child in card.children():
        if child.isWidgetType():
            child.hide()
    for offset in range(4):
        image = QImage(round((card.width() + 8) * ratio), round((card.height() + 8) * ratio), QImage.Format_RGB32)
        image.setDevicePixelRatio(ratio)
        image.fill("red")
        card.render(image, QPoint(offset, offset))
        left, right, bottom = (round((offset + each) * ratio) for each in (0, card.width(), card.height()))
        inside, edge, corner = pixels(image)[left:bottom, left:right], 4, round(8 * ratio)
        assert set(inside[corner:-corner, edge:-edge].flat) == {QColor(app.workspace.theme.card).rgb()}
        assert set(inside[edge:-edge, corner:-corner].flat) == {QColor(app.workspace.theme.card).rgb()}
        assert QColor("red").rgb() not in inside[1:-1, 1:-1]


def written(monkeypatch, paint, width, height, *arguments):
    """Each text that `paint` writes, once it is known to be whole and inside the rectangle."""
    texts, room = [], QRectF(0, 0, width, height)

    def note(brush, rect, text, ink="", size=12, bold=False):
        assert text_width(text, size, bold) <= rect.width() + 0.01, text
        rect = QRectF(rect.x(), rect.y(), text_width(text, size, bold), rect.height())
        assert room.adjusted(0, 0, 0.01, 0.01).contains(brush.painter.transform().mapRect(rect)), text
        texts.append(text)

    monkeypatch.setattr(Brush, "text", note)
    image = QImage(width, height, QImage.Format_RGB32)
    with QPainter(image) as painter:
        paint(Brush(painter, THEMES["light"]), room, *arguments)
    return texts


@pytest.mark.parametrize("width", [200, 268, 336, 600])
def test_figures_caption_and_pseudocode_are_never_cut(qapp, monkeypatch, width):
    stats = [("99.95%", "train"), ("80%", "test"), ("1,204", "support vectors"), ("0.0004113", "margin")]
    stats += [("−12,345.678", "objective")]
    for some in (stats[:1], stats[:3], stats):
        texts = written(monkeypatch, step_text.paint_stats, width, step_text.STATS_HEIGHT, some)
        assert texts == [text for figure in some for text in figure]

    caption = "The weight moves from 0.123456 to −12,345.678. " * (width // 110)
    assert " ".join(written(monkeypatch, step_text.paint_caption, width, 40, caption)) == caption.strip()

    code = ("for each row, find the nearest of the centroids",) * 7
    frame = SimpleNamespace(pseudocode=code, line=1)
    assert " ".join(written(monkeypatch, step_text.paint_working, width, 190, frame, ())).count("centroids") == 7
