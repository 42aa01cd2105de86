"""One export, from its slides to the bytes of its file.

The window runs `serve` as a process, so that a long export blocks nothing and can be ended at any moment.
"""

import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from playground.algorithms import plugins
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.scenes.bookmarks import Slide
from playground.scenes.script import as_script
from playground.ui.export import movies, stills, web_page
from playground.ui.export.slides import ExportStyle, SlideMaker, headless_application
from playground.ui.slide import SlideContent

Writer = Callable[[Iterable[SlideContent], ExportStyle, str], bytes]
# Each format's writer, and how many steps of one scene it takes before the run is thinned.
FORMATS: dict[str, tuple[Writer, int]] = {
    ".png": (stills.png, 1),
    ".svg": (stills.svg, 1),
    ".pdf": (stills.pdf, 24),
    ".gif": (movies.gif, 60),
    ".mp4": (movies.mp4, 150),
    ".html": (web_page.html, 150),
}
SCRIPT = ".py"


@dataclass(frozen=True, eq=False)
class Job:
    """A `still` is each slide at its own step. A movie that is `animated` has the motion between steps."""

    slides: tuple[Slide, ...]
    title: str
    suffix: str
    look: ExportStyle = field(default_factory=ExportStyle)
    still: bool = False
    animated: bool = True

    def produce(self, report: Callable[[float], object] = lambda share: None) -> bytes:
        if self.suffix == SCRIPT:
            return as_script(Run(self.slides[0].bookmark.scene)).encode()
        headless_application()
        writer, most = FORMATS[self.suffix]
        # A lesson shares its budget among its scenes.
        most = 1 if self.still or most == 1 else max(most // len(self.slides), min(most // 3, 20))
        return writer(self._shots(most, report), self.look, self.title)

    def _shots(self, most: int, report: Callable[[float], object]) -> Iterator[SlideContent]:
        for done, slide in enumerate(self.slides):
            reel = SlideMaker(slide, self.look)
            positions = reel.key_steps(most) if most > 1 else [slide.start]
            pictures = movies.pictures_between(self.suffix, len(positions) * len(self.slides)) if self.animated else 0
            before = None
            for number, position in enumerate(positions, 1):
                shot = reel.shot(position)
                if before and pictures:
                    yield from movies.shots_between(before, shot, pictures)
                yield (before := shot)
                report((done + number / len(positions)) / len(self.slides))


def serve() -> None:
    """Reads the plug-ins and the job from its private pipe. Prints percentages, or a refusal after "!"."""
    report, sys.stdout = sys.stdout, sys.stderr  # a plug-in may print
    try:
        for path, source in pickle.load(sys.stdin.buffer):
            plugins.load(path, source)
        job = pickle.load(sys.stdin.buffer)
        with plugins.blamed():
            content = job.produce(lambda share: print(round(100 * share), file=report, flush=True))
        Path(sys.argv[1]).write_bytes(content)
    except (InputError, OSError) as error:
        report.buffer.write(f"!{' '.join(str(error).splitlines())}\n".encode())
        sys.exit(2)
