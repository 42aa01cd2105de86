"""The table that a command names."""

import argparse
from pathlib import Path

from playground.algorithms import plugins
from playground.data import catalogue
from playground.data.dataset import Dataset
from playground.data.readers import Imported, ReadOptions, read_dataset
from playground.data.synthetic.generators import GENERATORS
from playground.errors import InputError
from playground.scenes import files, library
from playground.scenes.bookmarks import Lesson


def reading_options(options: argparse.Namespace) -> ReadOptions:
    def says(given: str | None, answer: str) -> bool | None:
        return None if given is None else given == answer

    return ReadOptions(
        sheet=options.sheet,
        header=says(options.header, "yes"),
        decimal=options.decimal,
        day_first=says(options.dates, "day-first"),
        encoding=options.encoding,
        year_first=says(options.dates, "year-first"),
        century=options.century,
        percent_as_fraction=says(options.percent, "fraction"),
        na_is_missing=says(options.na, "missing"),
        comments=says(options.comments, "yes"),
        keep_totals=says(options.totals, "keep"),
    )


def is_file(name: str) -> bool:
    """A file wins over a built-in dataset of the same name."""
    return Path(name).is_file() or (name not in GENERATORS and name not in catalogue.catalogue() and "." in name)


def load_table(name: str, options: argparse.Namespace) -> Imported:
    if not is_file(name):
        return Imported(catalogue.load(name))
    if Path(name).suffix.lower() == files.SUFFIX:
        return Imported(files.first_bookmark(files.load(Path(name))).scene.data)
    imported = read_dataset(Path(name), reading_options(options))
    options.notes = imported.notes  # told only on success, so that a mistake stays one line
    return imported


def opening(options: argparse.Namespace) -> Path | Lesson | Dataset | None:
    """What the window starts on."""
    for path in options.plugins:
        plugins.read(path)
    if not (name := options.file):
        return None
    if is_file(name):
        if not Path(name).is_file():
            raise InputError(f"There is no file {name}.")
        return Path(name)
    return library.lesson(name) if name in library.outlines() and name not in GENERATORS else catalogue.load(name)
