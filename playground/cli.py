"""The `playground` command. A user's mistake is one line on standard error and exit status 2."""

import argparse
import io
import json
import os
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from playground.algorithms import find, plugins, registry
from playground.core.parameters import build, specs
from playground.core.preparation import Preparation
from playground.data import catalogue, words
from playground.data.dataset import Dataset
from playground.data.generators import GENERATORS
from playground.data.readers import ReadOptions, read_dataset
from playground.engine.run import LAST, Position, Run
from playground.engine.scene import Scene
from playground.errors import InputError, Offer
from playground.scenes import atomic, files, library, predictions
from playground.scenes.bookmarks import Bookmark, Lesson, Slide
from playground.system import check_display, check_painting
from playground.wording import count, listing, num

SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".mp4", ".html", ".py", ".csv")
SIDES = range(200, 8001)
COMMANDS = ("list", "describe", "run", "export")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # captions have Greek letters, and some consoles do not
    try:
        given, arguments = plugin_parser().parse_known_args(arguments)
        wants_window = not arguments or arguments[0] not in (*COMMANDS, "-h", "--help")
        options = (window_parser() if wants_window else command_parser()).parse_args(arguments)
        for path in given.plugin:
            source = plugins.read(path)
            if not wants_window:  # the window leaves that to its worker
                plugins.load(path.resolve(), source)
        options.plugins = [path.resolve() for path in given.plugin]
        with plugins.blamed():
            options.act(options)
        sys.stdout.flush()
    except InputError as error:
        sample = error.offer and error.offer.changes.get("sample")
        tell(f"{error} Add --sample {sample}." if sample else f"{error}{option_for_words(error.offer)}")
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def option_for_words(offer: Offer | None) -> str:
    changes = offer.changes if offer else None
    return f" Add --words {shlex.quote(changes.name)}." if isinstance(changes, words.Counting) else ""


def tell(message: str) -> None:
    print("playground:", " ".join(message.splitlines()), file=sys.stderr)


def plugin_parser() -> Parser:
    """Its option may stand before or after a command."""
    parser = Parser(prog="playground", add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--plugin", action="append", default=[], type=Path, metavar="FILE.py", help="add your own algorithm"
    )
    return parser


def window_parser() -> Parser:
    parser = Parser(prog="playground")
    parser.add_argument("file", nargs="?")
    parser.set_defaults(act=open_window)
    add_reading_options(parser)
    return parser


def command_parser() -> Parser:
    parser = Parser(
        prog="playground",
        usage="playground [--plugin FILE.py] [FILE | COMMAND ...]",
        parents=[plugin_parser()],
        description="Without a command, opens the window: on a table, scene or lesson, given by file or by name.",
    )
    commands = parser.add_subparsers(prog="playground", title="commands", metavar="")

    lister = commands.add_parser("list", help="list what is built in")
    lister.add_argument("what", nargs="?", choices=["algorithms", "datasets", "lessons"], default="algorithms")
    lister.set_defaults(act=list_entries)

    describing = commands.add_parser("describe", help="show how a table is read")
    describing.add_argument("data", metavar="FILE")
    describing.set_defaults(act=describe)

    running = commands.add_parser("run", help="run an algorithm and print its steps")
    running.add_argument("algorithm")
    running.add_argument("--data", required=True, metavar="FILE|NAME")
    running.add_argument(
        "--features", metavar="A,B,…", help="the columns to train on, or `all`; by default the two axes"
    )
    running.add_argument("--target", metavar="COLUMN")
    running.add_argument("--words", metavar="COLUMN", help="train on the counts of this text column's words")
    running.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter")
    running.add_argument(
        "--prepare", action="append", default=[], metavar="STAGE=METHOD", help="such as scaling=z-score"
    )
    running.add_argument("--seed", default=0, metavar="N")
    running.add_argument("--test-share", default=0, metavar="F", help="the share held out for testing")
    running.add_argument("--hidden-share", default=0, metavar="F", help="the share of training labels to hide")
    running.add_argument("--sample", metavar="N", help="train on this many rows, picked by the seed")
    running.add_argument("--save", type=Path, metavar="SCENE")
    running.set_defaults(act=run)

    exporting = commands.add_parser(
        "export", help="write a scene or lesson as a picture, film, slides, page, script or table"
    )
    exporting.add_argument("scene", metavar="SCENE|LESSON")
    exporting.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=f"ending in {', '.join(SUFFIXES)}"
    )
    exporting.add_argument("--step", type=int, metavar="N", help="counted from 1; by default the scene's own")
    exporting.add_argument("--scene", dest="slide", type=int, metavar="N", help="only this scene of a lesson")
    exporting.add_argument("--size", default="1280x720", metavar="WxH")
    exporting.add_argument("--theme", choices=["light", "dark", "high-contrast"], default="light")
    exporting.set_defaults(act=export)

    for command in (lister, describing, running):
        command.add_argument("--json", action="store_true")
    for command in (describing, running):
        add_reading_options(command)
    return parser


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table, where the guess is wrong")
    group.add_argument("--sheet")
    group.add_argument("--header", choices=["yes", "no"])
    group.add_argument("--decimal", choices=[".", ","], metavar=".|,")
    group.add_argument("--dates", choices=["day-first", "month-first"])
    group.add_argument("--encoding")


def reading_options(options: argparse.Namespace) -> ReadOptions:
    header, day_first = (
        None if given is None else given in ("yes", "day-first") for given in (options.header, options.dates)
    )
    return ReadOptions(options.sheet, header, options.decimal, day_first, options.encoding)


def is_file(name: str) -> bool:
    """A file wins over a built-in dataset of the same name."""
    return Path(name).is_file() or (name not in GENERATORS and name not in catalogue.catalogue() and "." in name)


def load_data(name: str, options: argparse.Namespace) -> Dataset:
    if not is_file(name):
        return catalogue.load(name)
    if Path(name).suffix.lower() == files.SUFFIX:
        return files.first_bookmark(files.load(Path(name))).scene.data
    imported = read_dataset(Path(name), reading_options(options))
    options.notes = imported.notes  # told only on success, so that a mistake stays one line
    return imported.data


def report(options: argparse.Namespace, content: Any, lines: Sequence[str], notes: Sequence[str] = ()) -> None:
    for note in (*getattr(options, "notes", ()), *notes):
        tell(note)
    print(json.dumps(content, allow_nan=False) if options.json else "\n".join(lines))


def open_window(options: argparse.Namespace) -> None:
    name = options.file
    if name and is_file(name) and not Path(name).is_file():
        raise InputError(f"There is no file {name}.")
    start: Path | Lesson | Dataset | None = None
    if name:
        lesson = name in library.outlines() and name not in GENERATORS
        start = Path(name) if is_file(name) else library.lesson(name) if lesson else catalogue.load(name)
    check_display()
    from playground.ui.app import launch  # Qt only when a window is wanted

    launch(start, reading_options(options), options.plugins)


def list_entries(options: argparse.Namespace) -> None:
    entries: list[dict[str, Any]] = []
    if options.what == "algorithms":
        for algorithm in registry().values():
            parameters = [
                {"name": name, "label": spec.label, "default": spec.default, "accepts": spec.expected()}
                for name, spec in specs(algorithm.parameters).items()
            ]
            entries.append(
                {
                    "id": algorithm.id,
                    "title": algorithm.title,
                    "task": algorithm.task.name.lower(),
                    "parameters": parameters,
                }
            )
    elif options.what == "datasets":
        entries += [{"id": name, "title": shape.title, "generated": True} for name, shape in GENERATORS.items()]
        entries += [
            {
                "id": name,
                "title": entry["title"],
                "generated": False,
                "credit": entry["credit"],
                "licence": entry["licence"],
            }
            for name, entry in catalogue.catalogue().items()
        ]
    else:
        entries += [
            {"id": name, "title": outline["title"], "summary": outline["summary"], "scenes": len(outline["slides"])}
            for name, outline in library.outlines().items()
        ]
    report(options, entries, [f"{entry['id']:22}{entry['title']}" for entry in entries])


def describe(options: argparse.Namespace) -> None:
    data = load_data(options.data, options)
    columns = [{"name": column.name, "kind": column.kind, "missing": column.missing} for column in data.columns]
    width = max(map(len, data.names)) + 2
    lines = [f"{count(len(data), 'row')}, {count(len(columns), 'column')}"]
    for column in data.columns:
        roles = " · target" * (column.name == data.target) + " · axis" * (column.name in data.axes)
        lines.append(f"{column.name:{width}}{column.kind:9}{column.missing:,} missing{roles}")
    report(options, {"rows": len(data), "columns": columns, "target": data.target, "axes": data.axes}, lines)


def assignments(given: list[str], flag: str) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise InputError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in given)}


def run(options: argparse.Namespace) -> None:
    find(options.algorithm)
    data = load_data(options.data, options).with_roles(target=options.target)
    if options.words is not None:
        if options.features:
            raise InputError("--words trains on the word counts, so it cannot be used with --features.")
        data = words.with_word_counts(data, options.words)
    if options.features:
        named = (
            [options.features]
            if options.features in data.names
            else [name.strip() for name in options.features.split(",")]
        )
        data = data.with_roles(
            data.trainable if named == ["all"] and "all" not in data.names else named, options.target
        )
    preparation = build(Preparation, assignments(options.prepare, "--prepare"))
    parameters = assignments(options.set, "--set")
    scene = Scene(
        data,
        options.algorithm,
        parameters,
        preparation,
        options.test_share,
        options.sample,
        options.seed,
        options.hidden_share,
    )
    result = Run(scene).advance()
    if options.save:
        files.save(options.save, Bookmark(scene, Position(LAST)))
    steps = [
        {"caption": step.caption, "metrics": {name: float(value) for name, value in step.metrics.items()}}
        for step in result
    ]
    metrics = {name: float(value) for name, value in result.metrics.items()}
    lines = [f"{number:>5}  {step['caption']}" for number, step in enumerate(steps, 1)]
    overall = {name: value for name, value in metrics.items() if "[" not in name}  # each class's are left to --json
    lines += [f"outcome: {result.outcome}", *(f"{name}: {num(value)}" for name, value in overall.items())]
    content = {"steps": steps, "outcome": result.outcome, "metrics": metrics, "predictions": result.predictions}
    notes = [note.text + option_for_words(note.offer) for note in result.training.notes]
    chosen = options.features or data.recipe or words.are_counts(map(data.column, scene.table.features))
    if not chosen and len(scene.table.trainable) > len(scene.table.features):
        notes.append(f"Trained on {' and '.join(scene.table.features)} alone. Choose other columns with --features.")
    report(options, content, lines, notes)


def export(options: argparse.Namespace) -> None:
    suffix = options.output.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(
            f"Cannot export as {suffix or options.output.name!r}. The output must end in {listing(SUFFIXES)}."
        )
    width, _, height = options.size.lower().replace("×", "x").partition("x")
    if not all(side.isdecimal() and len(side) < 6 and int(side) in SIDES for side in (width, height)):
        raise InputError(f"--size must be like 1280x720, each from {SIDES[0]} to {SIDES[-1]}, not {options.size!r}.")
    title, slides = chosen_slides(options, one=options.step is not None or suffix in (".png", ".svg", ".py", ".csv"))
    if suffix == ".csv":
        result = Run(slides[0].bookmark.scene).advance()
        content = predictions.as_csv(result.scene, result.results(result[result.index_of(slides[0].start)]))
    else:
        check_painting()
        from playground.ui.export.job import Job  # Qt only when a picture is wanted
        from playground.ui.export.shots import Look
        from playground.ui.theme import THEMES

        look = Look(int(width), int(height), THEMES[options.theme])
        content = Job(slides, title, suffix, look, still=options.step is not None).produce(show_progress)
    atomic.write(options.output, content)


def chosen_slides(options: argparse.Namespace, one: bool) -> tuple[str, tuple[Slide, ...]]:
    name = options.scene
    content = (
        library.lesson(name) if name in library.outlines() and not Path(name).is_file() else files.load(Path(name))
    )
    if isinstance(content, Bookmark):
        content = Lesson(f"{find(content.scene.algorithm).title} on {content.scene.data.name}", (Slide(content),))
    slides = content.slides
    if options.slide is not None or one:
        slides = (slides[counted("--scene", 1 if options.slide is None else options.slide, len(slides))],)
    if options.step is not None:
        bookmark = slides[0].bookmark
        runs = [Run(scene).advance() for scene in bookmark.comparison.scenes(bookmark.scene)]
        total = max(len(each.stops[min(bookmark.position.grain, len(each.stops) - 1)]) for each in runs)
        position = replace(bookmark.position, ordinal=counted("--step", options.step, total))
        together = replace(bookmark.comparison, together=True)
        slides = (replace(slides[0], bookmark=replace(bookmark, position=position, comparison=together)),)
    return content.title, slides


def counted(flag: str, number: int, total: int) -> int:
    if not 1 <= number <= total:
        raise InputError(f"{flag} must be from 1 to {total}, not {number}.")
    return number - 1


def show_progress(share: float) -> None:
    if sys.stderr.isatty():
        print(f"\r{share:4.0%}", end="\n" if share == 1 else "", file=sys.stderr, flush=True)
