"""Shared by the tests."""

import json
from contextlib import redirect_stdout
from io import StringIO

import numpy as np

from playground.data import catalogue
from playground.engine.scene import Scene
from playground.engine.timeline.run import Run
from playground.scenes import library
from playground.scenes.script import as_script


def arrays(name, features=None, target=None):
    """A dataset's complete rows, as X and y. A numeric `target` gives values, else class indices."""
    data = catalogue.load(name).with_roles(features, target)
    X, y = data.matrix(data.features), data.column(data.target).values
    complete = ~np.isnan(X).any(axis=1) & ~np.isnan(y)
    return X[complete], y[complete].astype(int) if data.column(data.target).categorical else y[complete]


def run_on(name, algorithm, features=None, target=None, **parameters):
    return Run(Scene(catalogue.load(name).with_roles(features, target), algorithm, parameters)).advance()


def lesson_runs(name, slide):
    """The finished run of each pane of a shipped lesson's slide, counted from 1."""
    bookmark = library.lesson(name).slides[slide - 1].bookmark
    return [Run(scene).advance() for scene in bookmark.comparison.scenes(bookmark.scene)]


def all_lesson_runs(name):
    """Every pane of every slide."""
    return [run for slide in range(len(library.lesson(name).slides)) for run in lesson_runs(name, slide + 1)]


def accuracy(*runs):
    return [round(100 * run.metrics["test_accuracy"]) for run in runs]


def script_predictions(run):
    """What the exported scikit-learn script prints."""
    with redirect_stdout(StringIO()) as printed:
        exec(as_script(run), {})
    return json.loads(printed.getvalue())
