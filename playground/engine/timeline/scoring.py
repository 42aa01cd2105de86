"""How well a step's model does on the training, validation and test rows."""

import operator
from typing import Protocol
from weakref import WeakKeyDictionary

import numpy as np

from playground.core.algorithm import Task
from playground.core.charts import Chart, Matrix, Table
from playground.core.evidence import evidence, evidence_for_any
from playground.core.models import Partition
from playground.core.step import Step
from playground.data.dataset import UNLABELLED, Array
from playground.data.edits import ANOMALY_KINDS
from playground.engine.scene import Scene
from playground.engine.timeline.training import Training
from playground.metrics.classification import averaged_aucs, averaged_scores, class_scores, confusion, roc_auc
from playground.metrics.regression import ERRORS, regression_errors
from playground.wording import num, percent

Scores = dict[str, dict[str, float]]  # by measure, then by part
AUC_ROWS = 3_000  # AUC asks the model about every row again, so beyond this many only the last step has it


class ScoredRun(Protocol):
    """What scoring needs of a `Run`."""

    scene: Scene
    training: Training

    @property
    def finished(self) -> bool: ...
    def __getitem__(self, index: int) -> Step: ...
    def results(self, step: Step) -> Array: ...
    def scored_rows(self, step: Step) -> dict[str, Array]: ...


_latest: WeakKeyDictionary[ScoredRun, tuple[tuple[object, ...], tuple[Matrix, ...]]] = WeakKeyDictionary()


def scores(run: ScoredRun, step: Step, brief: bool = False) -> Scores:
    """Accuracy or the regression errors, and the loss of a model that has one.

    The last step, which is the run's result, has all of a classifier's `report` too, unless they are to be `brief`.
    """
    if step.model is None or not run.scene.task.supervised:
        return {}
    found: Scores = {}
    results, training = run.results(step), run.training
    last = run.scene.task is Task.CLASSIFY and step is run[-1] and not brief
    reported = {matrix.title: matrix for matrix in matrices(run, step)} if last else {}
    for part, rows in run.scored_rows(step).items():
        truth = training.truth[rows]
        if run.scene.task is Task.CLASSIFY:
            measured = {"accuracy": float((results[rows] == truth).mean())}
            measured |= report(reported[part]) if part in reported else {}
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
    loss = [
        (num(value), f"{part} loss") for part, value in found.get("loss", {}).items() if part in ("validation", "test")
    ]
    if "accuracy" in found:
        return [
            (percent(value), f"{part.replace('hidden', 'unlabelled')} accuracy")
            for part, value in found["accuracy"].items()
        ] + loss
    fit = [(num(value), f"{part} R²") for part, value in found.get("r2", {}).items()]
    return [(num(value), f"{part} RMSE") for part, value in found.get("rmse", {}).items()] + fit[-1:]


def score_charts(run: ScoredRun, step: Step, found: Scores) -> tuple[Chart, ...]:
    """A classifier's confusion matrices, or a regressor's table of errors."""
    if not found:
        return ()
    if run.scene.task is Task.CLASSIFY:
        return matrices(run, step)
    parts = run.scored_rows(step)
    rows = [(label, *(num(found.get(name, {}).get(part, np.nan)) for part in parts)) for name, label in ERRORS.items()]
    return (Table("Errors", ("measure", *parts), rows),)


def matrices(run: ScoredRun, step: Step) -> tuple[Matrix, ...]:
    """One for each part. The latest are kept: a frame may ask twice, and steps often share their model."""
    wants_auc = len(run.scene.data) <= AUC_ROWS or (run.finished and step is run[-1])
    subject, latest = (step.model, step.parts, wants_auc), _latest.get(run)
    if latest and all(map(operator.is_, subject, latest[0])):
        return latest[1]
    results = run.results(step)
    parts = {part: rows[~np.isnan(results[rows])] for part, rows in run.scored_rows(step).items()}
    parts, ranked = {part: rows for part, rows in parts.items() if len(rows)}, None
    if parts and wants_auc and isinstance(step.model, Partition):
        rows = np.concatenate(list(parts.values()))
        ranked = np.zeros((len(results), len(run.training.class_ids)))
        ranked[rows] = evidence(step.model, run.training.prepared[rows])
    _latest[run] = subject, tuple(_matrix(run, step, part, rows, ranked) for part, rows in parts.items())
    return _latest[run][1]


def _matrix(run: ScoredRun, step: Step, part: str, rows: Array, ranked: Array | None) -> Matrix:
    """`ranked` is the model's evidence, for each row of the table and each class that it has learnt."""
    table, class_ids, results = run.scene.data, run.training.class_ids, run.results(step)
    truth, said = table.labels[rows].astype(int), results[rows].astype(int)
    present = np.flatnonzero(np.bincount(np.append(table.labels[table.labels != UNLABELLED], said)))
    anomalous = np.isin(table.classes, ANOMALY_KINDS)
    aucs, anomalies = None, {}
    if anomalous[present].any() and not anomalous[present].all():
        found = class_scores(confusion(anomalous[truth], anomalous[said], 2))
        anomalies = {measure: float(found[measure][1]) for measure in ("precision", "recall")}
    if ranked is not None and isinstance(step.model, Partition):
        each = ranked[rows]
        learnt = {group: roc_auc(truth == group, each[:, column]) for column, group in enumerate(class_ids.tolist())}
        aucs = np.array([learnt.get(group, np.nan) for group in present.tolist()])
        if anomalies and anomalous[class_ids].any():
            anomalies["auc"] = roc_auc(anomalous[truth], evidence_for_any(step.model, each, anomalous[class_ids]))
    counts = confusion(truth, said, len(table.classes))[np.ix_(present, present)]
    names, outcomes = [table.classes[index] for index in present], np.column_stack([rows, truth, said]).astype(np.int32)
    return Matrix(part, counts, names, present.tolist(), "true", "predicted", outcomes, aucs, anomalies)


def report(matrix: Matrix) -> dict[str, float]:
    """By names such as f1_macro, auc, recall[cat] and confusion[cat,dog], the cats called dog. NaN if undefined."""
    counts, names = matrix.counts, matrix.names
    each, averages = class_scores(counts), averaged_scores(counts)
    found = {f"{measure}_{name}": value for measure, values in averages.items() for name, value in values.items()}
    if matrix.aucs is not None:
        each["auc"], means = matrix.aucs, averaged_aucs(matrix.aucs, counts)
        found |= {"auc": means.get("macro", np.nan), "auc_weighted": means.get("weighted", np.nan)}
    found |= {f"anomaly_{measure}": value for measure, value in matrix.anomalies.items()}
    for index, name in enumerate(names):
        found |= {f"{measure}[{name}]": float(values[index]) for measure, values in each.items()}
    cells = zip(*counts.nonzero(), strict=True)
    return found | {f"confusion[{names[true]},{names[said]}]": float(counts[true, said]) for true, said in cells}
