"""The real datasets listed in `datasets/catalogue.toml`, and lookup of any data by name."""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Any

from playground.bundled import DATASETS
from playground.data.dataset import Dataset, Recipe
from playground.data.edits import rename_column
from playground.data.readers import ReadOptions, interpret, read_table
from playground.data.readers.table import Declaration
from playground.data.synthetic.generators import GENERATORS, generate
from playground.data.words import with_word_counts
from playground.errors import InputError


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    return tomllib.loads((DATASETS / "catalogue.toml").read_text(encoding="utf-8"))


def load(name: str | Recipe) -> Dataset:
    """A real dataset, or a generator's sample."""
    if isinstance(name, Recipe):
        return generate(name)
    if name in GENERATORS:
        return generate(Recipe(name))
    if name not in catalogue():
        raise InputError(f"There is no file or dataset called {name!r}. `playground list datasets` shows the names.")
    entry = catalogue()[name]
    kinds = {column: Declaration("nominal") for column in entry.get("nominal", ())}
    kinds |= {column: Declaration("ordinal", tuple(order)) for column, order in entry.get("ordinal", {}).items()}
    data = interpret(read_table(DATASETS / f"{name}.csv", ReadOptions(encoding="utf-8")), kinds).data
    data = replace(
        data,
        name=entry["title"],
        axes=tuple(entry.get("axes", data.axes)),
        target=entry["target"],
        chosen_features=tuple(entry.get("features", ())) or None,
        credit=f"{entry['credit']} Licence: {entry['licence']}.",
    )
    return with_word_counts(data, entry["words"]) if "words" in entry else data


def with_plain_names(data: Dataset, source: object) -> Dataset:
    """A built-in table as a slide should name it. Commands keep the file's names, which are easier to type."""
    if not isinstance(source, str) or source not in catalogue() or source == "digits":  # its names give its shape
        return data
    entry = catalogue()[source]
    if "classes" in entry:
        data = data.with_columns(replace(data.column(entry["target"]), levels=tuple(entry["classes"])))
    for name in data.names:
        if (plain := entry.get("names", {}).get(name, name.replace("_", " "))) != name:
            data = rename_column(data, name, plain)
    return data
