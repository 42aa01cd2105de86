"""Writes the first, a middle and the last frame of algorithms, or every stop of lessons, to one picture to look at.

python -m tests.contact_sheet [ID…] [--fails] [--data NAME] [--set NAME=VALUE] [--steps 1,2,9] [--chart TITLE]
"""

import argparse
from dataclasses import replace

from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from playground.algorithms import registry
from playground.engine.run import LAST, Position
from playground.engine.scene import example_scene
from playground.scenes import library
from playground.scenes.bookmarks import Bookmark, Slide
from playground.ui.export.shots import Look, Reel, headless_application
from playground.ui.theme import THEMES


def shots(name, options, look):
    if name in library.outlines():
        for slide in library.lesson(name).slides:
            reel = Reel(slide, look)
            yield from map(reel.shot, reel.key_steps(99) if slide.stops else [slide.bookmark.position])
        return
    algorithm = registry()[name]
    example = algorithm.fails if options.fails else algorithm.works
    if options.data:
        example = replace(example, data=options.data, features=(), target=None, parameters={})
    settings = dict(text.split("=", 1) for text in options.set)
    scene = example_scene(name, replace(example, parameters={**example.parameters, **settings}))
    probe = tuple(map(float, options.probe.split(","))) if options.probe else None
    reel = Reel(Slide(Bookmark(scene, probe=probe, chart=options.chart), algorithm.title), look)
    ordinals = [int(step) - 1 for step in options.steps.split(",")] if options.steps else [0, reel.total(0) // 2, LAST]
    yield from (reel.shot(Position(ordinal)) for ordinal in ordinals)


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ids", nargs="*", help="algorithms or lessons; by default every algorithm")
    parser.add_argument("-o", "--output", default="contact-sheet.png")
    parser.add_argument("--fails", action="store_true", help="on the data where each fails")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--theme", choices=THEMES, default="light")
    parser.add_argument("--columns", type=int, default=3)
    for option in ("--data", "--steps", "--chart", "--probe"):
        parser.add_argument(option, default="")
    options = parser.parse_args(arguments)

    headless_application()
    look, columns = Look(1024, 576, THEMES[options.theme]), options.columns
    images = [look.image(shot) for name in options.ids or registry() for shot in shots(name, options, look)]
    width, height = look.width + 8, look.height + 8
    sheet = QImage(columns * width, -(-len(images) // columns) * height, QImage.Format.Format_RGB32)
    sheet.fill("gray")
    with QPainter(sheet) as painter:
        for index, image in enumerate(images):
            painter.drawImage(QRect(index % columns * width + 4, index // columns * height + 4, 1024, 576), image)
    assert sheet.save(options.output), f"cannot write {options.output}"


if __name__ == "__main__":
    main()
