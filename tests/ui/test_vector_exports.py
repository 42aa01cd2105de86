"""SVG and PDF, rasterised by other programs, show what the PNG shows."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image, ImageFilter

from playground.engine.timeline.run import Position
from playground.scenes import files
from playground.scenes.bookmarks import Bookmark, Slide
from playground.ui.export import stills
from playground.ui.export.slides import ExportStyle, SlideMaker
from playground.ui.theme import THEMES
from tests.contract import ALGORITHMS, small_scene
from tests.ui.sample_charts import CHARTS

pytestmark = pytest.mark.usefixtures("qapp")

# Of 255, after a blur that hides how each program smooths edges. A faint point for a solid one differs by over 90.
MOST_DIFFERENCE = 45


def rasterised(shot, look):
    page = pypdfium2.PdfDocument(stills.pdf([shot], look, ""))[0]
    svg = resvg_py.svg_to_bytes(svg_string=stills.svg([shot], look, "").decode(), dpi=96)
    return {
        "png": Image.open(io.BytesIO(stills.png([shot], look, ""))),
        "svg": Image.open(io.BytesIO(bytes(svg))),
        "pdf": page.render(scale=look.width / page.get_width(), optimize_mode="print").to_pil(),
    }


def check_alike(shot, look, folder):
    pictures = rasterised(shot, look)
    blurred = {
        ending: np.asarray(picture.convert("RGB").filter(ImageFilter.GaussianBlur(3)), int)[: look.height, : look.width]
        for ending, picture in pictures.items()
    }
    for ending in ("svg", "pdf"):
        difference = np.abs(blurred[ending] - blurred["png"]).max(axis=2)
        if difference.max() > MOST_DIFFERENCE:
            for name, picture in pictures.items():
                picture.save(folder / f"{name}.png")
            y, x = np.unravel_index(difference.argmax(), difference.shape)
            pytest.fail(f"The {ending} differs by {difference.max()} at {x}, {y}. See {folder}.")


@pytest.mark.parametrize("name", ALGORITHMS)
def test_every_entry(name, tmp_path):
    look = ExportStyle(1024, 576, list(THEMES.values())[len(name) % len(THEMES)])
    reel = SlideMaker(Slide(Bookmark(small_scene(name, {}))), look)
    check_alike(reel.shot(Position(2 * reel.total(0) // 3)), look, tmp_path)


@pytest.fixture(scope="module")
def slide():
    look = ExportStyle(800, 450)
    return SlideMaker(Slide(Bookmark(small_scene("zero-r", {}))), look).shot(Position(0)), look


@pytest.mark.parametrize("kind", CHARTS)
def test_every_kind_of_chart_with_numeric_axes(slide, kind, tmp_path):
    shot, look = slide
    check_alike(replace(shot, charts=[CHARTS[kind]]), look, tmp_path)


@pytest.mark.parametrize("name", ["decision-tree", "bagging", "linear-regression", "svm"])
def test_the_other_charts_behind_an_entrys_tabs(name, tmp_path):
    look = ExportStyle(800, 450)
    reel = SlideMaker(Slide(Bookmark(small_scene(name, {}))), look)
    shot = reel.shot(Position(reel.total(0) - 1))
    charts = {type(chart).__name__: chart for chart in (*shot.frame.charts, *shot.frame.score_charts)}
    assert charts.keys() - CHARTS.keys()
    for kind in charts.keys() - CHARTS.keys():
        check_alike(replace(shot, charts=[charts[kind]]), look, tmp_path)


def test_unused_rows_leave_the_training_points_solid(tmp_path):
    slide = files.load(Path(__file__).parent / "cases" / "overfit.playground").slides[2]
    look = ExportStyle()
    check_alike(SlideMaker(slide, look).shot(replace(slide.start, ordinal=5)), look, tmp_path)
