"""How well a step's model does on the training and test rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from playground.core.algorithm import Task
from playground.core.charts import Chart, Matrix, Table
from playground.core.metrics import ERRORS, confusion, regression_errors
from playground.core.step import Step
from playground.data.dataset import UNLABELLED
from playground.wording import num, percent

if TYPE_CHECKING:
    from playground.engine.run import Run

Scores = dict[str, dict[str, float]]  # by measure, then by part


def scores(run: Run, step: Step) -> Scores:
    """Accuracy or the regression errors, and the loss of a model that has one."""
    if step.model is None or not run.scene.task.supervised:
        return {}
    found: Scores = {}
    results, training = run.results(step), run.training
    for part, rows in run.scored_rows(step).items():
        truth = training.truth[rows]
        if run.scene.task is Task.CLASSIFY:
            measured = {"accuracy": float((results[rows] == truth).mean())}
            rows = rows[np.isin(truth, training.class_ids)]  # a class never trained on has no loss
            truth = np.searchsorted(training.class_ids, training.truth[rows])
        else:
            measured = regression_errors(truth, results[rows])
        if len(rows) and (loss := step.model.loss(training.prepared[rows], truth)) is not None:
            measured["loss"] = float(loss)
        for measure, value in measured.items():
            if np.isfinite(value):
                found.setdefault(measure, {})[part] = value
    return found


def headline(found: Scores) -> list[tuple[str, str]]:
    """Figures and their labels."""
    loss = [(num(value), f"{part} loss") for part, value in found.get("loss", {}).items() if part == "test"]
    if "accuracy" in found:
        return [(percent(value), part) for part, value in found["accuracy"].items()] + loss
    fit = [(num(value), f"{part} R²") for part, value in found.get("r2", {}).items()]
    return [(num(value), f"{part} RMSE") for part, value in found.get("rmse", {}).items()] + fit[-1:]


def score_charts(run: Run, step: Step, found: Scores) -> tuple[Chart, ...]:
    """A classifier's confusion matrices, or a regressor's table of errors."""
    if not found:
        return ()
    table, parts = run.scene.data, run.scored_rows(step)
    if run.scene.task is Task.REGRESS:
        cells = [
            (label, *(num(found.get(name, {}).get(part, np.nan)) for part in parts)) for name, label in ERRORS.items()
        ]
        return (Table("Errors", ("measure", *parts), cells),)
    present = np.unique(table.labels[table.labels != UNLABELLED])
    names, results = [table.classes[index] for index in present], run.results(step)
    counts = {part: confusion(table.labels[rows], results[rows], len(table.classes)) for part, rows in parts.items()}
    kept = np.ix_(present, present)
    return tuple(Matrix(part, counts[part][kept], names, present.tolist(), "true", "predicted") for part in parts)
