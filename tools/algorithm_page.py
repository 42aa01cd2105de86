"""Writes docs/algorithms.md from the declarations: python -m tools.algorithm_page"""

from itertools import groupby
from pathlib import Path

from playground.algorithms import registry
from playground.core.parameters import specs
from playground.data.column import exact_text
from playground.data.dataset import MAX_ROWS

PAGE = Path(__file__).parent.parent / "docs" / "algorithms.md"
INTRODUCTION = f"""\
# Algorithms

This page lists every algorithm and experiment, in the same order as the window. Each heading is an algorithm's id,
and the bold text below it is its name in the window. "Works" and "Fails" describe its two examples in the *When it
works* tab.

The command line, Python and saved files use the ids and the names in the Parameter column. The window shows the
names in the Label column. If a slider does not reach a value that is accepted, type the value. An algorithm accepts
up to {MAX_ROWS:,} training rows, unless a lower limit is given.

`python -m tools.algorithm_page` generates this page from the source, so do not edit it by hand."""


def built_in():
    """Without the plug-ins that a test may have loaded."""
    return [each for each in registry().values() if each.steps.__module__.startswith("playground.")]


def written(value):
    """As it can be typed on the command line."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return exact_text(value)
    if isinstance(value, dict):
        settings = (f"{name}={written(each)}" for name, each in value.items() if name != "id")
        return " ".join([value["id"], *settings])
    if isinstance(value, tuple | list):
        return (";" if value and isinstance(value[0], tuple | list | dict) else ",").join(map(written, value))
    return str(value)


def default(spec):
    text = spec.off if spec.default is None else written(spec.default)
    return f"`{text}`" if text else "empty"


def accepted(spec):
    if spec.kind != "choice":
        return spec.expected()
    options = [f"`{key}`" + f" ({words})" * (words.casefold() != key) for key, words in spec.options.items()]
    return ", ".join(options + [spec.off] * bool(spec.off))


def notes(spec):
    needs = [
        f"`{name}` is {' or '.join(f'`{written(each)}`' for each in wanted)}" for name, wanted in spec.when.items()
    ]
    return f"{spec.help} Applies only if {' and '.join(needs)}.".strip() if needs else spec.help


def table(header, rows):
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(
        "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def section(algorithm):
    facts = [f"Works: {algorithm.works.text}", f"Fails: {algorithm.fails.text}"]
    if algorithm.row_limit < MAX_ROWS:
        facts.append(f"Limit: {algorithm.row_limit:,} training rows.")
    rows = [
        (f"`{name}`", spec.label, default(spec), accepted(spec), notes(spec))
        for name, spec in specs(algorithm.parameters).items()
    ]
    return [
        f"### {algorithm.id}",
        f"**{algorithm.title}**",
        "\n".join(f"- {fact}" for fact in facts),
        table(("Parameter", "Label", "Default", "Accepts", "Notes"), rows) if rows else "It has no parameters.",
    ]


def page():
    families = [(heading, list(entries)) for heading, entries in groupby(built_in(), lambda each: each.heading)]
    contents = [(heading, ", ".join(f"[{each.id}](#{each.id})" for each in entries)) for heading, entries in families]
    blocks = [INTRODUCTION, table(("Family", "Algorithms"), contents)]
    for heading, entries in families:
        blocks += [f"## {heading}", *(block for entry in entries for block in section(entry))]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
