"""`playground list`."""

import argparse
from collections.abc import Iterator
from typing import Any

from playground.algorithms import find, registry
from playground.cli.reporting import report
from playground.core.parameters import specs
from playground.data import catalogue
from playground.data.synthetic.generators import GENERATORS
from playground.exercises.topics import topics
from playground.labs.catalogue import LABS
from playground.scenes import library

Entries = Iterator[dict[str, Any]]


def act(options: argparse.Namespace) -> None:
    entries = list(LISTS[options.what]())
    report(options, entries, [f"{entry['id']:22}{entry['title']}" for entry in entries])


def algorithms() -> Entries:
    for each in registry().values():
        parameters = [
            {"name": name, "label": spec.label, "default": spec.default, "accepts": spec.expected()}
            for name, spec in specs(each.parameters).items()
        ]
        yield {"id": each.id, "title": each.title, "task": each.task.name.lower(), "parameters": parameters}


def datasets() -> Entries:
    for name, shape in GENERATORS.items():
        yield {"id": name, "title": shape.title, "generated": True}
    for name, entry in catalogue.catalogue().items():
        source = {"credit": entry["credit"], "licence": entry["licence"]}
        yield {"id": name, "title": entry["title"], "generated": False, **source}


def labs() -> Entries:
    for lab in LABS.values():
        yield {"id": lab.id, "title": find(lab.id).title, "functions": [each.signature for each in lab.functions]}


def exercises() -> Entries:
    for topic in topics().values():
        yield {"id": topic.id, "title": topic.title}


def lessons() -> Entries:
    for name, outline in library.outlines().items():
        yield {"id": name, "title": outline["title"], "summary": outline["summary"], "scenes": len(outline["slides"])}


LISTS = {each.__name__: each for each in (algorithms, datasets, labs, exercises, lessons)}
