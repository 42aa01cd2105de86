"""Slides without a scene, sliders, the docked editor, and handouts."""

import re
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import av
import pytest
from PIL import Image, ImageSequence
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

from playground.cli import main
from playground.engine.frames.views import WORKING
from playground.engine.timeline.run import LAST, Position
from playground.scenes import files, pictures
from playground.scenes.bookmarks import Bookmark, Lesson, Slide, empty_bookmark
from playground.scenes.sliders import slidable
from playground.ui.export import job
from playground.ui.export.slides import ExportStyle, SlideMaker
from tests.stock import stock_scene
from tests.ui.driver import LEFT
from tests.ui.test_export import MARKED, page_texts
from tests.ui.test_small_screens import LEAST, place

KINDS = Path(__file__).parents[1] / "scenes" / "frozen" / "slides-2.playground"
OVERFIT = Path(__file__).parent / "cases" / "overfit.playground"


def middle_colour(widget):
    return QColor(widget.grab().toImage().pixel(widget.rect().center())).name()


def choose(app, button, text):
    menu = button.menu()
    menu.popup(button.mapToGlobal(button.rect().center()))
    app.click(menu, menu.actionGeometry(next(each for each in menu.actions() if text in each.text())).center())
    app.focus(app.window)


def exported(source, path, *options):
    assert main(["export", str(source), "-o", str(path), *options]) == 0
    return path


def test_the_bar_sets_maths_as_it_is_typed_unless_the_text_is_plain(app):
    app.press("Ctrl+K")
    editor, text = app.window.editor, app.window.lesson_bar.text
    typed = "**Slack** $\\xi_i$ costs $5 or $\\frac{$"
    app.type(editor.texts["text"], typed)
    assert text.laid_out(900).document.toPlainText() == "Slack \ufffc costs $5 or $\\frac{$"
    app.click(editor.markdown, (8, editor.markdown.height() // 2))
    assert text.laid_out(900).document.toPlainText() == typed


def test_the_clicker_passes_through_every_kind_of_slide(launch):
    app = launch(KINDS)
    window, speaker = app.window, app.window.speaker
    assert window.preview.isVisible() and not (window.canvas.isVisible() or window.transport.isVisible())
    app.press("R")
    assert "no scene" in app.said[-1] and not app.document.modified
    app.present()
    app.press("PgDown")
    assert speaker.notes.toPlainText() == "Private" and speaker.next_slide.kind == "picture"
    app.press("Right")
    assert middle_colour(app.presenter) == "#c81e3c" and not app.presenter.panes.isVisible()
    app.press("PgDown")
    assert app.presenter.panes.isVisible() and app.frame.caption and speaker.now.isVisible()
    app.press("PgUp", "PgUp", "PgUp", "PgUp", "Esc")
    assert window.course.current.index == 0
    app.menu("close-lesson")
    assert window.canvas.isVisible() and len(app.data) == len(files.first_bookmark(files.load(KINDS)).scene.data)


def test_pictures_are_chosen_pasted_and_dropped_and_come_back_after_a_quit(app, launch, tmp_path):
    window, editor = app.window, app.window.editor
    for name in ("red", "blue"):
        Image.new("RGB", (40, 30), name).save(tmp_path / f"{name}.png")
    (tmp_path / "torn.png").write_bytes((tmp_path / "red.png").read_bytes()[:50])
    app.press("Ctrl+K")
    choose(app, editor.buttons["Add a slide"], "title")
    choose(app, editor.buttons["Add a slide"], "picture")
    for name in ("red", "torn"):
        app.click(editor.buttons["Choose a picture…"])
        app.answer_file_dialog(tmp_path / f"{name}.png")
        assert middle_colour(window.preview) == "#ff0000"
    assert "torn.png is damaged" in app.said[-1]

    copied = QImage(40, 30, QImage.Format.Format_RGB32)
    copied.fill(QColor("lime"))
    QApplication.clipboard().setImage(copied)
    app.focus(window.preview)
    app.press("Ctrl+V")
    QApplication.clipboard().clear()
    assert middle_colour(window.preview) == "#00ff00"
    app.press("Ctrl+Z")
    assert middle_colour(window.preview) == "#ff0000"

    app.press("Ctrl+Right")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(tmp_path / "blue.png")])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier))
    app.settle()
    window.close()
    slides = launch().window.course.current.lesson.slides
    assert [slide.kind for slide in slides] == ["title", "picture", "scene", "picture"]
    assert [pictures.pixels(slide.picture).getpixel((0, 0)) for slide in slides[1::2]] == [(255, 0, 0), (0, 0, 255)]


def test_a_chosen_slider_is_on_the_slide_and_its_changes_are_temporary(app):
    app.press("Ctrl+K")
    choose(app, app.window.editor.buttons["Sliders"], app.control("C").spec.label)
    app.focus(app.canvas)
    app.present()
    presenter = app.presenter
    slider = presenter.sliders.controls["C"].slider
    assert slider.isVisible() and slider.height() >= 0.03 * presenter.height()
    assert not any(
        presenter.sliders.geometry().intersects(part.geometry()) for part in (presenter.panes, presenter.view)
    )
    edits = app.document.history.count()
    app.drag(slider, (slider.width() // 2, 10), (slider.width() // 3, 10), (0, 10))
    lowest = app.control("C").spec.low
    assert lowest == app.document.scene.settings().C and app.document.history.count() == edits + 1
    app.press("PgDown", "Right")
    assert app.player.timeline.number == 3 and lowest == app.document.scene.settings().C
    app.press("Esc")
    stored = app.window.course.current.slide.bookmark
    assert (stored.scene.settings().C, stored.sliders) == (10, ("C",)) and app.window.temporary_bar.isVisible()


def test_a_single_scene_gets_a_slider_in_mid_presentation(app):
    app.present()
    choose(app, app.presenter.slider_chooser, app.control("C").spec.label)
    assert app.presenter.sliders.controls["C"].isVisible()
    assert files.decode(files.encode(app.window.file_actions.content()), "scene").sliders == ("C",)


@pytest.mark.parametrize("size", [(1280, 720), LEAST])
def test_the_editor_covers_nothing(app, size):
    window = app.window
    window.resize(*size)
    app.press("Ctrl+K")
    parts = [window.editor, window.canvas, window.charts, window.transport, window.lesson_bar]
    assert all(part.isVisible() and window.rect().contains(place(part)) for part in parts)
    assert not any(place(one).intersects(place(other)) for one, other in combinations(parts, 2))
    assert window.canvas.width() >= 380
    buttons = [each for each in window.editor.buttons.values() if each.isVisible()]
    assert all(place(each).right() < place(window.editor).right() for each in buttons)
    if size == LEAST:
        app.click(window.dock.tabs, window.dock.tabs.tabRect(1).center())
    assert app.control("C").isVisible()
    app.click(window.lesson_bar.buttons["edit-lesson"])
    assert not window.editor.isVisible() and window.algorithms.width() < 260


def test_a_handout_has_the_stops_of_the_clicker_and_no_others(launch, tmp_path):
    lesson = files.load(OVERFIT)
    stops = Position(LAST), Position(0), Position(1, 1), Position(6), Position(10**6)  # out of order, early, repeated
    marked = Slide(Bookmark(stock_scene(), Position(2)), "Marked", stops=stops)
    unmarked = Slide(Bookmark(MARKED, Position(1)), "Every step from the second")
    lesson = replace(lesson, slides=(lesson.slides[1], unmarked, lesson.slides[4], marked))
    app, seen = launch(lesson), []
    app.present()
    while True:
        app.until(lambda: app.player.timeline.finished)
        if (here := (app.window.course.current.slide.title, app.frame.caption)) in seen[-1:]:
            break
        seen.append(here)
        app.press("PgDown")
    reels = [SlideMaker(slide, ExportStyle()) for slide in lesson.slides]
    assert [
        (reel.slide.title, reel.shot(stop).frame.caption) for reel in reels for stop in reel.clicker_stops()
    ] == seen
    files.save(tmp_path / "lesson.playground", lesson)
    pages = page_texts(exported(tmp_path / "lesson.playground", tmp_path / "out.pdf"))
    assert len(pages) == len(seen)
    for number, (page, (title, _)) in enumerate(zip(pages, seen, strict=True), 1):
        assert title in page and page.endswith(f"Page {number}")


def test_a_handout_has_the_pseudocode_where_it_was_shown(qapp, tmp_path):
    last = Bookmark(stock_scene(), Position(LAST))
    slides = (
        Slide(last, text="A **margin** of $2/\\lVert w\\rVert$ wide"),
        Slide(replace(last, sliders=("C",)), hidden=("working",)),
        Slide(replace(last, chart=WORKING)),
    )
    files.save(source := tmp_path / "lesson.playground", Lesson("Margins", slides))
    line = SlideMaker(slides[0], ExportStyle()).shot(last.position).frame.pseudocode[0]
    pages = page_texts(exported(source, tmp_path / "out.pdf"))
    assert [page.count(line) for page in pages] == [1, 0, 1]
    assert f"{slidable(last.scene)['C'].label}: 10" in pages[1]
    assert "margin" in pages[0] and not re.search(r"[*$\\]", pages[0])
    assert not PdfReader(tmp_path / "out.pdf").pages[0].images
    figures = exported(source, tmp_path / "out.html").read_text(encoding="utf-8").split("<figure")[1:]
    assert [f"<li>{line}</li>" in figure for figure in figures] == [True, False, False]
    assert "<strong>margin</strong>" in figures[0] and 'class="maths" alt="2/\\lVert w\\rVert"' in figures[0]


def test_a_scene_with_too_many_stops_is_refused_and_not_thinned(qapp, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(job, "MOST_PAGES", 3)
    files.save(tmp_path / "in.playground", Lesson("Long", (Slide(Bookmark(stock_scene()), "Margins"),)))
    assert main(["export", str(tmp_path / "in.playground"), "-o", str(tmp_path / "out.pdf")]) == 2
    assert "“Margins” stops at" in capsys.readouterr().err


def test_slides_without_a_scene_reach_every_export(qapp, tmp_path, capsys):
    lesson = files.load(KINDS)
    torn = Slide(empty_bookmark(), "Torn", kind="picture", picture=lesson.slides[2].picture[:50])
    files.save(source := tmp_path / "in.playground", replace(lesson, slides=(*lesson.slides[:3], torn)))

    def made(suffix, *options):
        return exported(source, tmp_path / f"out.{suffix}", "--size", "400x224", *options)

    pages, page = page_texts(made("pdf")), made("html").read_text(encoding="utf-8")
    assert (
        [text.split()[0] for text in pages] == re.findall("<h2>(.*?)</h2>", page) == ["Trees", "Entropy", "Red", "Torn"]
    )
    assert "damaged" in pages[3] and "damaged" in page and "Private" not in page + "".join(pages)
    assert Image.open(made("png", "--scene", "3")).getpixel((200, 112)) == (200, 30, 60)
    assert ">Entropy<" in made("svg", "--scene", "2").read_text(encoding="utf-8")
    durations = [picture.info["duration"] for picture in ImageSequence.Iterator(Image.open(made("gif")))]
    assert len(durations) == 4 and min(durations) >= 2400
    with av.open(made("mp4")) as film:
        assert max(frame.time for frame in film.decode(video=0)) == pytest.approx(sum(durations) / 1000, abs=0.2)
    assert main(["export", str(source), "-o", str(tmp_path / "out.csv")]) == 2
    assert "is a title slide" in capsys.readouterr().err
