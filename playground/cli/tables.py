"""The table that a command names."""

import argparse
from pathlib import Path

from playground.algorithms import plugins
from playground.data import catalogue
from playground.data.dataset import Dataset
from playground.data.generators import GENERATORS
from playground.data.readers import ReadOptions, read_dataset
from playground.errors import InputError
from playground.scenes import files, library
from playground.scenes.bookmarks import Lesson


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
