"""A slide's Markdown, its maths and its picture, and their fields in a file."""

import io
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from playground.engine.worker.maths import Formula, draw
from playground.errors import InputError
from playground.scenes import files, pictures
from playground.scenes.markdown import parse

FROZEN = Path(__file__).parent / "frozen"


def html(text, markdown=True):
    return parse(text, markdown).html(lambda formula: f"[{formula.latex}]")


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def test_markdown_leaves_the_maths_whole():
    text = "**a** $x_1 * y_2 * z$ `$b$`\n\n$$\\sum_i i$$"
    assert html(text) == '<p><strong>a</strong> [x_1 * y_2 * z] <code>$b$</code></p>\n<p align="center">[\\sum_i i]</p>'
    assert [formula.display for formula in parse(text).formulas] == [False, True]


@pytest.mark.parametrize(
    "text", ["$5 and $10", "from $5-$10", "[a](file.txt)", "![a](picture.png)", "[a]: file.txt", "$ x $"]
)
def test_prices_links_and_images_stay_as_typed(text):
    assert html(text) == f"<p>{text}</p>"


def test_html_is_text_and_plain_text_is_not_parsed():
    assert html("<script>x</script> &lt;") == "<p>&lt;script&gt;x&lt;/script&gt; &amp;lt;</p>"
    assert ">**a** $x$ &lt;b&gt;<" in html("**a** $x$ <b>", markdown=False)


@pytest.mark.parametrize("latex", ["\\frac{", "x^", "\\nosuchcommand", "\\includegraphics{a.png}", "x" * 2000])
def test_bad_latex_has_no_drawing(latex):
    assert draw(Formula(latex)) is None


def test_a_drawing_knows_its_baseline():
    plain, lowered = draw(Formula("x")), draw(Formula("x_j"))
    assert plain.descent < 0.1 < lowered.descent and plain.ascent == pytest.approx(lowered.ascent)


def test_a_photograph_is_turned_upright_shrunk_and_stripped():
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (700, 2400, 3), np.uint8))
    tags = Image.Exif()
    tags[0x0112], tags[0x010F] = 6, "Some camera"  # a quarter turn, and the maker
    picture = pictures.embedded(encoded(noise, "JPEG", exif=tags), "a.jpg")
    assert pictures.pixels(picture).size == (560, 1920)
    assert len(picture) <= pictures.MOST_BYTES and b"Some camera" not in picture


def test_a_clear_background_becomes_white_and_deep_greys_stay_grey():
    for image, colour in ((Image.new("RGBA", (2, 2)), 255), (Image.new("I;16", (2, 2), 128 * 256), 128)):
        assert pictures.pixels(pictures.embedded(encoded(image), "a.png")).getpixel((0, 0)) == (colour,) * 3


def test_a_damaged_or_oversized_picture_is_refused():
    whole = encoded(Image.effect_noise((64, 64), 50))
    for source in (b"", b"<svg/>", whole[: len(whole) // 2]):
        with pytest.raises(InputError, match=r"a\.png is damaged"):
            pictures.embedded(source, "a.png")
    with pytest.raises(InputError, match="more than"):
        pictures.pixels(encoded(Image.new("1", (2000, 2000))))


def test_the_frozen_lesson_has_every_kind_of_slide():
    lesson = files.load(FROZEN / "slides-2.playground")
    assert [slide.kind for slide in lesson.slides] == ["title", "text", "picture", "scene"]
    assert all(slide.markdown for slide in lesson.slides) and lesson.slides[3].bookmark.sliders == ("max_depth",)
    assert files.first_bookmark(lesson) is lesson.slides[3].bookmark
    _, text, picture, _ = files.decode(files.encode(files.for_students(lesson)), "copy").slides
    assert pictures.pixels(picture.picture).getpixel((0, 0)) == (200, 30, 60)
    assert (lesson.slides[1].notes, text.notes) == ("Private", "")


@pytest.mark.parametrize("name", ["lesson-1", "lesson-2"])
def test_text_that_was_saved_earlier_stays_plain(name):
    lesson = files.load(FROZEN / f"{name}.playground")
    assert not any(slide.markdown for slide in (*lesson.slides, *files.decode(files.encode(lesson), name).slides))


@pytest.mark.parametrize(("index", "kind", "cause"), [(0, "scene", "must hold a scene"), (3, "text", "no scene")])
def test_only_a_scene_slide_holds_a_scene(index, kind, cause):
    whole = json.loads((FROZEN / "slides-2.playground").read_bytes())
    whole["lesson"]["slides"][index]["kind"] = kind
    with pytest.raises(InputError, match=cause):
        files.decode(json.dumps(whole).encode(), "lesson")
