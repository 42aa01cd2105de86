"""The scene that `playground run`'s options describe."""

import argparse
from dataclasses import asdict, replace
from typing import Any

from playground.algorithms import find
from playground.algorithms.given import as_meant
from playground.cli.reporting import with_remedy
from playground.cli.tables import load_table
from playground.core.algorithm import Task
from playground.core.parameters import build, specs
from playground.core.preparation import Preparation
from playground.data import words
from playground.data.dataset import Dataset, default_axes, why_no_classes
from playground.data.distance_matrix import distance_matrix
from playground.data.targets import is_quantity
from playground.engine.scene import RunSettings, Scene, example_scene
from playground.engine.timeline.givens import with_positions_as_meant
from playground.engine.timeline.run import Run
from playground.errors import InputError
from playground.wording import listing


def scene_of(options: argparse.Namespace) -> Scene:
    """Without --data, the options are laid over the entry's own example."""
    algorithm = find(options.algorithm)
    imported = None if options.data is None else load_table(options.data, options)
    start = Scene(imported.data, options.algorithm) if imported else _own_example(options.algorithm)
    stages = asdict(start.preparation) | as_meant(Preparation, assignments(options.prepare, "--prepare"))
    given = assignments(options.set, "--set")
    scene = replace(
        start,
        data=start.data.with_roles(target=options.target),
        parameters={**start.parameters, **as_meant(algorithm.parameters, given)},
        preparation=build(Preparation, stages),
        **{name: value for name in specs(RunSettings) if (value := getattr(options, name)) is not None},
    )
    if imported and imported.guessed and not options.target:
        scene = _without_guessed_quantity(scene)
    data = scene.data
    if not options.target and (imported or options.features):
        data = data.with_roles(target=implied_target(scene, bool(options.features)))
    if options.words is not None:
        if options.features:
            raise InputError("--words trains on the word counts, so it cannot be used with --features.")
        data = words.with_word_counts(data, options.words)
    if options.features:
        whole = options.features in data.names  # a name may have a comma in it
        named = [options.features] if whole else [name.strip() for name in options.features.split(",")]
        data = data.with_roles(data.trainable if named == ["all"] and not whole else named, options.target)
    if scene.task is Task.CLASSIFY and data.class_column is None and len(data) and not distance_matrix(data):
        raise InputError(_lack_of_classes(scene.algorithm, data))
    return with_positions_as_meant(replace(scene, data=data), given)


def _own_example(algorithm: str) -> Scene:
    """The window keeps a test share for the next algorithm. Here it would only earn a note that it is unused."""
    scene = example_scene(algorithm, find(algorithm).works)
    return scene if scene.task.supervised else replace(scene, test_share=0)


def _without_guessed_quantity(scene: Scene) -> Scene:
    """A quantity that was only guessed to be the target is a regressor's. To clustering it is one more feature."""
    data = scene.data
    if data.target is None or not is_quantity(data.column(data.target)) or scene.task is Task.REGRESS:
        return scene
    if scene.task is Task.CLASSIFY:
        raise InputError(_lack_of_classes(scene.algorithm, data))
    return replace(scene, data=replace(data, target=None, axes=default_axes(data.columns, None)))


def _lack_of_classes(algorithm: str, data: Dataset) -> str:
    others = [data.column(name) for name in data.trainable]
    fitting = [repr(each.name) for each in others if each.can_be_classes and not is_quantity(each)]
    example = f", such as {listing(fitting, most=4)}" if fitting else ""
    return f"{find(algorithm).title} needs classes, but {why_no_classes(data)}. Name a column with --target{example}."


def implied_target(scene: Scene, axes_will_move: bool) -> str | None:
    """What a regressor is to predict, where that cannot be left to the vertical axis."""
    data = scene.data
    if scene.task is not Task.REGRESS or scene.table.target == data.target:
        return None
    numeric = [column.name for column in data.columns if column.kind == "numeric" and column.name in data.trainable]
    if data.target is None and len(numeric) > 2:
        return numeric[-1]
    return scene.table.target if axes_will_move else None


def roles_of(result: Run) -> dict[str, Any]:
    """What a run predicts, if anything, and the columns that it learns from."""
    scene, table = result.scene, result.training.table
    if _learns_from_no_column(result):
        return {"target": None, "features": []}
    whole = result.algorithm.reads_table and not table.chosen_features
    return {
        "target": table.target if scene.task.supervised else None,
        "features": table.names if whole else list(table.features),
    }


def _learns_from_no_column(result: Run) -> bool:
    """A distance matrix has no features, and a demonstration that reads the table for itself is handed none."""
    demonstration = result.algorithm.task is Task.FOUNDATIONS and result.algorithm.reads_table
    return demonstration or result.training.data.distances is not None


def _judges_a_column(result: Run) -> bool:
    """Whether it works from given scores or posteriors, so that nothing is trained."""
    parameter = result.algorithm.given_column
    return bool(parameter and getattr(result.scene.settings(), parameter))


def notes_on(result: Run, options: argparse.Namespace) -> list[str]:
    scene, table, roles = result.scene, result.training.table, roles_of(result)
    notes = [with_remedy(note.text, note.offer) for note in result.training.notes]
    if options.data is None:
        notes.insert(0, f"This is its own example, on {scene.data.name}. Give other data with --data.")
    if _learns_from_no_column(result):
        return notes
    if roles["target"]:
        unasked = not (options.target or scene.data.recipe)
        role = "The classes are in" if _judges_a_column(result) else "Predicting"
        notes.append(f"{role} {roles['target']}." + " Choose another column with --target." * unasked)
    elif table.target and table.target not in roles["features"]:
        notes.append(f"The target is {table.target}, which is not a feature.")
    if _judges_a_column(result):
        return notes
    features = roles["features"]
    named = " and ".join(features) if len(features) < 3 else listing(features)
    chosen = options.features or scene.data.recipe or words.are_counts(map(table.column, table.features))
    if not (chosen or result.algorithm.reads_table) and len(table.trainable) > len(table.features):
        notes.append(f"Trained on {named} alone. Choose other columns with --features.")
    else:
        notes.append(f"Trained on {named}." if len(features) < 3 else f"Trained on {len(features):,} columns: {named}.")
    return notes


def assignments(given: list[str], flag: str) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise InputError(f"{flag} takes NAME=VALUE, not {text!r}.")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in given)}
