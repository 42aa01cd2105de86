"""`playground export`."""

import argparse
from dataclasses import replace
from pathlib import Path

from playground.algorithms import find
from playground.cli.outputs import check_output
from playground.cli.parsers import SUFFIXES
from playground.cli.reporting import Progress
from playground.engine.frames.framing import Framer
from playground.engine.frames.views import CODE
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.scenes import atomic, files, library, predictions
from playground.scenes.bookmarks import Bookmark, Lesson, Slide
from playground.system import check_painting
from playground.wording import listing

SIDES = range(200, 8001)
SOLUTION_SUFFIXES = (".pdf", ".html")


def act(options: argparse.Namespace) -> None:
    suffix = options.output.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"Cannot export as {suffix or options.output.name!r}. The output must end in {listing(SUFFIXES)}."
        )
    check_output(options.output, [Path(options.scene), *options.plugins])
    width, _, height = options.size.lower().replace("×", "x").partition("x")
    if not all(side.isdecimal() and len(side) < 6 and int(side) in SIDES for side in (width, height)):
        raise InputError(f"--size must be like 1280x720, each from {SIDES[0]} to {SIDES[-1]}, not {options.size!r}.")
    if options.solution:
        atomic.write(options.output, solution(options, suffix))
        return
    opened, one = load(options.scene), options.step is not None or suffix in (".png", ".svg", ".py", ".csv")
    title, slides = chosen_slides(opened, options, one)
    if suffix == files.SUFFIX:
        chosen = replace(opened, slides=slides) if isinstance(opened, Lesson) else slides[0].bookmark
        files.save(options.output, files.for_students(chosen))
        return
    if suffix == ".csv":
        result = Run(slides[0].bookmark.scene).advance()
        step = result[result.index_of(slides[0].start)]
        content = predictions.as_csv(result.scene, result.results(step), Framer(result).points(step))
    else:
        check_painting()
        from playground.ui.export.job import Job  # Qt only when a picture is wanted
        from playground.ui.export.slides import ExportStyle
        from playground.ui.theme import THEMES

        look = ExportStyle(int(width), int(height), THEMES[options.theme])
        job = Job(slides, title, suffix, look, still=options.step is not None, lesson=isinstance(opened, Lesson))
        with Progress() as progress:
            content = job.produce(lambda share: progress.show(f"{share:.0%}"))
    atomic.write(options.output, content)


def solution(options: argparse.Namespace, suffix: str) -> bytes:
    """One for each scene of a lesson, and each pane of a comparison."""
    if suffix not in SOLUTION_SUFFIXES:
        raise InputError(f"A worked solution is a .pdf or .html file, so it cannot be {options.output.name!r}.")
    if options.step is not None or options.code:
        raise InputError("A worked solution has the whole run and no code, so it takes neither --step nor --code.")
    title, slides = chosen_slides(load(options.scene), options, one=False)
    bookmarks = [slide.bookmark for slide in slides if slide.has_scene]
    if not bookmarks:
        raise InputError("A title, text or picture slide has no run to work through.")
    check_painting()
    from playground.ui.export.solutions import SolutionJob  # Qt only when it is wanted

    scenes = tuple(scene for bookmark in bookmarks for scene in bookmark.comparison.scenes(bookmark.scene))
    with Progress() as progress:
        return SolutionJob(scenes, title, suffix).produce(lambda share: progress.show(f"{share:.0%}"))


def load(name: str) -> Bookmark | Lesson:
    return library.lesson(name) if name in library.outlines() and not Path(name).is_file() else files.load(Path(name))


def chosen_slides(content: Bookmark | Lesson, options: argparse.Namespace, one: bool) -> tuple[str, tuple[Slide, ...]]:
    if isinstance(content, Bookmark):
        content = Lesson(f"{find(content.scene.algorithm).title} on {content.scene.data.name}", (Slide(content),))
    slides = content.slides
    if options.code:
        slides = tuple(replace(slide, bookmark=replace(slide.bookmark, chart=CODE)) for slide in slides)
    if options.slide is not None or one:
        needs_scene = options.step is not None or options.output.suffix.lower() in (".py", ".csv")
        first = (content.nearest_scene(0) or 0) if needs_scene else 0
        index = first if options.slide is None else counted("--scene", options.slide, len(slides))
        if needs_scene and not slides[index].has_scene:
            raise InputError(f"Slide {index + 1} is a {slides[index].kind} slide, which has no steps, model or table.")
        slides = (slides[index],)
    if options.step is not None:
        bookmark = slides[0].bookmark
        runs = [Run(scene).advance() for scene in bookmark.comparison.scenes(bookmark.scene)]
        total = max(len(each.stops_at(bookmark.position.grain)) for each in runs)
        position = replace(bookmark.position, ordinal=counted("--step", options.step, total))
        together = replace(bookmark.comparison, together=True)
        slides = (replace(slides[0], bookmark=replace(bookmark, position=position, comparison=together)),)
    return content.title, slides


def counted(flag: str, number: int, total: int) -> int:
    if not 1 <= number <= total:
        raise InputError(f"{flag} must be from 1 to {total}, not {number}.")
    return number - 1
