"""The table with a step's predictions, as CSV for a spreadsheet."""

import csv
import io
import re

import numpy as np

from playground.core.algorithm import Task
from playground.data.dataset import Array, Column, unique_names
from playground.engine.scene import Scene

_HEADINGS = {
    Task.CLASSIFY: "predicted",
    Task.REGRESS: "predicted",
    Task.CLUSTER: "cluster",
    Task.ANOMALY: "anomaly score",
    Task.REDUCE: "reconstruction error",
}
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]\d+(\.\d+)?")


def result_column(scene: Scene, results: Array | None) -> Column | None:
    """`results` as a run gives them. Clusters count from 1, as on screen, and noise is −1."""
    task = scene.task
    if results is None or task not in _HEADINGS or np.isnan(results).all():
        return None
    if task is Task.CLASSIFY:
        return Column(_HEADINGS[task], "nominal", results, scene.data.classes)
    return Column(_HEADINGS[task], "numeric", results + ((task is Task.CLUSTER) & (results >= 0)))


def as_csv(scene: Scene, results: Array | None) -> bytes:
    columns = list(scene.data.columns)
    if (test := scene.test_rows()).any():
        columns.append(Column("part", "nominal", test, ("train", "test")))
    if predicted := result_column(scene, results):
        columns.append(predicted)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(inert, unique_names(column.name for column in columns)))
    writer.writerows(zip(*map(_cells, columns), strict=True))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel assumes a Windows code page


def _cells(column: Column) -> list[str]:
    texts = [column.text(value) for value in column.values.tolist()]
    return list(map(inert, texts)) if column.categorical else texts


def inert(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text
