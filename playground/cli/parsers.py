"""The command line's options."""

import argparse
from pathlib import Path
from typing import NoReturn

from playground.errors import InputError
from playground.labs import RIGHTS

SUFFIXES = (".png", ".svg", ".pdf", ".gif", ".mp4", ".html", ".py", ".csv", ".playground")
COMMANDS = ("list", "describe", "run", "export", "exercises", "lab", "check")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def parse(arguments: list[str]) -> argparse.Namespace:
    """`command` names the module that acts on the options."""
    given, arguments = plugin_parser().parse_known_args(arguments)
    wants_window = not arguments or arguments[0] not in (*COMMANDS, "-h", "--help")
    options = (window_parser() if wants_window else command_parser()).parse_args(arguments)
    options.plugins = given.plugin
    return options


def plugin_parser() -> Parser:
    """Its option may stand before or after a command."""
    parser = Parser(prog="playground", add_help=False, allow_abbrev=False)
    parser.add_argument(
        "--plugin", action="append", default=[], type=Path, metavar="FILE.py", help="add your own algorithm, or a lab"
    )
    return parser


def window_parser() -> Parser:
    parser = Parser(prog="playground")
    parser.add_argument("file", nargs="?")
    parser.set_defaults(command="window")
    add_reading_options(parser)
    return parser


def command_parser() -> Parser:
    parser = Parser(
        prog="playground",
        usage="playground [--plugin FILE.py] [FILE | COMMAND ...]",
        parents=[plugin_parser()],
        description="Without a command, opens the window: on a table, scene or lesson, given by file or by name.",
    )
    commands = parser.add_subparsers(prog="playground", title="commands", dest="command", metavar="")

    lister = commands.add_parser("list", help="list what is built in")
    lister.add_argument(
        "what", nargs="?", choices=["algorithms", "datasets", "lessons", "exercises", "labs"], default="algorithms"
    )
    lister.set_defaults(command="listing")  # a module called `list` would hide the built-in

    describing = commands.add_parser("describe", help="show how a table is read")
    describing.add_argument("data", metavar="FILE")

    running = commands.add_parser("run", help="run an algorithm and print its steps")
    running.add_argument("algorithm")
    running.add_argument("--data", metavar="FILE|NAME", help="by default the algorithm's own example")
    running.add_argument(
        "--features", metavar="A,B,…", help="the columns to train on, or `all`; by default the two axes"
    )
    running.add_argument("--target", metavar="COLUMN")
    running.add_argument("--words", metavar="COLUMN", help="train on the counts of this text column's words")
    running.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a parameter")
    running.add_argument(
        "--prepare", action="append", default=[], metavar="STAGE=METHOD", help="such as scaling=z-score"
    )
    running.add_argument("--seed", metavar="N")
    running.add_argument("--test-share", metavar="F", help="the share held out for testing")
    running.add_argument("--hidden-share", metavar="F", help="the share of training labels to hide")
    running.add_argument("--sample", metavar="N", help="train on this many rows, picked by the seed")
    running.add_argument("--save", type=Path, metavar="SCENE")

    exporting = commands.add_parser(
        "export", help="write a scene or lesson as a picture, film, slides, page, script or table"
    )
    exporting.add_argument("scene", metavar="SCENE|LESSON")
    exporting.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help=f"ending in {', '.join(SUFFIXES)}"
    )
    exporting.add_argument("--step", type=int, metavar="N", help="counted from 1; by default the scene's own")
    exporting.add_argument("--scene", dest="slide", type=int, metavar="N", help="only this scene of a lesson")
    exporting.add_argument("--code", action="store_true", help="show the code beside the picture")
    exporting.add_argument("--solution", action="store_true", help="a worked solution, as .pdf or .html")
    exporting.add_argument("--size", default="1280x720", metavar="WxH")
    exporting.add_argument("--theme", choices=["light", "dark", "high-contrast"], default="light")

    setting = commands.add_parser("exercises", help="write homework: different variants of exercises to do by hand")
    setting.add_argument("topics", nargs="+", metavar="TOPIC", help="from `playground list exercises`, or `all`")
    setting.add_argument("--count", type=int, default=1, metavar="N", help="how many variants of each topic")
    setting.add_argument("--seed", type=int, default=0, metavar="S", help="the same seed gives the same variants")
    setting.add_argument("--solutions", action="store_true", help="for a PDF, also write OUT-solutions.pdf")
    setting.add_argument(
        "-o", "--output", type=Path, required=True, metavar="OUT", help="ending in .pdf, .html, .xml (Moodle) or .json"
    )

    starting = commands.add_parser("lab", help="write a starter: a few functions for a student to fill in")
    starting.add_argument("algorithm", help="from `playground list labs`")
    starting.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.py", help="a new file")

    checking = commands.add_parser(
        "check",
        help="mark lab files, by running them with your own rights",
        description=f"Marks lab files against the textbook code. {RIGHTS}: it can read, change or delete your files. "
        "There is no sandbox, so mark other people's files in a spare account or a virtual machine.",
        epilog="The status is 0 if all pass, 1 if any differs, and 2 on a mistake of use.",
    )
    checking.add_argument("files", nargs="+", type=Path, metavar="FILE.py|FOLDER")
    checking.add_argument("--timeout", type=float, default=30, metavar="SECONDS", help="for each file; by default 30")

    for command in (lister, describing, running, checking):
        command.add_argument("--json", action="store_true")
    for command in (describing, running):
        add_reading_options(command)
    return parser


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading a table, where the guess is wrong")
    group.add_argument("--sheet")
    group.add_argument("--header", choices=["yes", "no"])
    group.add_argument("--decimal", choices=[".", ","], metavar=".|,")
    group.add_argument("--dates", choices=["day-first", "month-first", "year-first"])
    group.add_argument("--century", type=int, choices=[1900, 2000], help="of a year with two digits")
    group.add_argument("--percent", choices=["number", "fraction"], help="whether 12%% is 12 or 0.12")
    group.add_argument("--na", choices=["missing", "category"], help="what NA means among words")
    group.add_argument("--comments", choices=["yes", "no"], help="whether a line that starts with # is a comment")
    group.add_argument("--totals", choices=["drop", "keep"], help="rows that sum up other rows")
    group.add_argument("--encoding", help="such as cp1250 or gbk")
