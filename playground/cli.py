"""The `playground` command. A user's mistake is one line on standard error and exit status 2."""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from playground.algorithms import find, registry
from playground.core.parameters import build, specs
from playground.core.preparation import Preparation
from playground.data import catalogue
from playground.data.dataset import Dataset
from playground.data.generators import GENERATORS
from playground.data.readers import ReadOptions, read_dataset
from playground.engine.run import LAST, Position, Run
from playground.engine.scene import Scene
from playground.errors import InputError
from playground.scenes import atomic, files, predictions
from playground.scenes.bookmarks import Bookmark
from playground.system import check_display
from playground.wording import count, num

COMMANDS = ("list", "describe", "run", "export")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # captions have Greek letters, and some consoles do not
    try:
        wants_window = not arguments or arguments[0] not in (*COMMANDS, "-h", "--help")
        options = (window_parser() if wants_window else command_parser()).parse_args(arguments)
        options.act(options)
        sys.stdout.flush()
    except InputError as error:
        sample = error.offer and error.offer.changes.get("sample")
        tell(f"{error} Add --sample {sample}." if sample else str(error))
        return 2
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except KeyboardInterrupt:
        return 130
    return 0


def tell(message: str) -> None:
    print("playground:", " ".join(message.splitlines()), file=sys.stderr)


def window_parser() -> Parser:
    parser = Parser(prog="playground")
    parser.add_argument("file", nargs="?")
    parser.set_defaults(act=open_window)
    add_reading_options(parser)
    return parser


def command_parser() -> Parser:
    parser = Parser(
        prog="playground",
        usage="playground [FILE | COMMAND ...]",
        description="Without a command, opens the window: on FILE, if a table, a scene or a dataset's name is given.",
    )
    commands = parser.add_subparsers(prog="playground", title="commands", metavar="")

    listing = commands.add_parser("list", help="list what is built in")
    listing.add_argument("what", nargs="?", choices=["algorithms", "datasets", "lessons"], default="algorithms")
    listing.set_defaults(act=list_entries)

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
    running.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter")
    running.add_argument(
        "--prepare", action="append", default=[], metavar="STAGE=METHOD", help="such as scaling=z-score"
    )
    running.add_argument("--seed", default=0, metavar="N")
    running.add_argument("--test-share", default=0, metavar="F", help="the share held out for testing")
    running.add_argument("--sample", metavar="N", help="train on this many rows, picked by the seed")
    running.add_argument("--save", type=Path, metavar="SCENE")
    running.set_defaults(act=run)

    exporting = commands.add_parser("export", help="write a scene's table and predictions as CSV")
    exporting.add_argument("scene", type=Path)
    exporting.add_argument("-o", "--output", type=Path, required=True, metavar="OUT")
    exporting.add_argument("--step", type=int, metavar="N", help="counted from 1; by default the scene's own")
    exporting.set_defaults(act=export)

    for command in (listing, describing, running):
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
    start = None if not name else Path(name) if is_file(name) else catalogue.load(name)
    check_display()
    from playground.ui.app import launch  # Qt only when a window is wanted

    launch(start, reading_options(options))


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
    report(options, entries, [f"{entry['id']:20}{entry['title']}" for entry in entries])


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
    scene = Scene(data, options.algorithm, parameters, preparation, options.test_share, options.sample, options.seed)
    result = Run(scene).advance()
    if options.save:
        files.save(options.save, Bookmark(scene, Position(LAST)))
    steps = [
        {"caption": step.caption, "metrics": {name: float(value) for name, value in step.metrics.items()}}
        for step in result
    ]
    metrics = {name: float(value) for name, value in result.metrics.items()}
    lines = [f"{number:>5}  {step['caption']}" for number, step in enumerate(steps, 1)]
    lines += [f"outcome: {result.outcome}", *(f"{name}: {num(value)}" for name, value in metrics.items())]
    content = {"steps": steps, "outcome": result.outcome, "metrics": metrics, "predictions": result.predictions}
    notes = [note.text for note in result.training.notes]
    if not options.features and len(scene.table.trainable) > len(scene.table.features) and not data.recipe:
        notes.append(f"Trained on {' and '.join(scene.table.features)} alone. Choose other columns with --features.")
    report(options, content, lines, notes)


def export(options: argparse.Namespace) -> None:
    if options.output.suffix.lower() != ".csv":
        raise InputError(
            f"Cannot export as {options.output.suffix or options.output.name!r}: the output must end in .csv."
        )
    bookmark = files.first_bookmark(files.load(options.scene))
    result, position = Run(bookmark.scene).advance(), bookmark.position
    if options.step is not None:
        total = len(result.stops[position.grain])
        if not 1 <= options.step <= total:
            raise InputError(f"--step must be from 1 to {total}, not {options.step}.")
        position = replace(position, ordinal=options.step - 1)
    atomic.write(options.output, predictions.as_csv(bookmark.scene, result.results(result[result.index_of(position)])))
