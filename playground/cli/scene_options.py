"""The scene that `playground run`'s options describe."""

import argparse
from dataclasses import replace

from playground.algorithms import find
from playground.algorithms.given import as_meant
from playground.cli.reporting import with_remedy
from playground.cli.tables import load_data
from playground.core.algorithm import Task
from playground.core.parameters import build
from playground.core.preparation import Preparation
from playground.data import words
from playground.engine.run import Run
from playground.engine.scene import Scene
from playground.errors import InputError


def scene_of(options: argparse.Namespace) -> Scene:
    parameters = as_meant(find(options.algorithm).parameters, assignments(options.set, "--set"))
    scene = Scene(
        load_data(options.data, options).with_roles(target=options.target),
        options.algorithm,
        parameters,
        build(Preparation, as_meant(Preparation, assignments(options.prepare, "--prepare"))),
        options.test_share,
        options.sample,
        options.seed,
        options.hidden_share,
    )
    data = scene.data.with_roles(target=None if options.target else implied_target(scene, bool(options.features)))
    if options.words is not None:
        if options.features:
            raise InputError("--words trains on the word counts, so it cannot be used with --features.")
        data = words.with_word_counts(data, options.words)
    if options.features:
        whole = options.features in data.names  # a name may have a comma in it
        named = [options.features] if whole else [name.strip() for name in options.features.split(",")]
        data = data.with_roles(data.trainable if named == ["all"] and not whole else named, options.target)
    return replace(scene, data=data)


def implied_target(scene: Scene, axes_will_move: bool) -> str | None:
    """What a regressor is to predict, where that cannot be left to the vertical axis."""
    data = scene.data
    if scene.task is not Task.REGRESS or scene.table.target == data.target:
        return None
    numeric = [column.name for column in data.columns if column.kind == "numeric"]
    if data.target is None and len(numeric) > 2:
        return numeric[-1]
    return scene.table.target if axes_will_move else None


def notes_on(result: Run, options: argparse.Namespace) -> list[str]:
    scene, table = result.scene, result.scene.table
    notes = [with_remedy(note.text, note.offer) for note in result.training.notes]
    if scene.quantity and not (options.target or scene.data.recipe):
        notes.append(f"Predicting {scene.quantity.name}. Choose another column with --target.")
    chosen = options.features or scene.data.recipe or words.are_counts(map(table.column, table.features))
    if not (chosen or result.algorithm.reads_table) and len(table.trainable) > len(table.features):
        notes.append(f"Trained on {' and '.join(table.features)} alone. Choose other columns with --features.")
    return notes


def assignments(given: list[str], flag: str) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise InputError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in given)}
