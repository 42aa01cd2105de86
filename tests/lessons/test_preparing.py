"""What the lessons on preparing claim, held to their computed runs."""

from dataclasses import replace

import pytest

from playground.engine.timeline.run import Run
from tests.support import accuracy, all_lesson_runs


def test_preparing():
    scaling, raw, scaled, filled, widths, counts, bootstrap = all_lesson_runs("preparing")
    variances = scaling.training.data.X.var(axis=0)
    assert variances[1] / variances.sum() > 0.99 and "every column has the same part" in scaling[-1].caption
    assert accuracy(raw, scaled) == [88, 96]
    assert filled.scene.table.column("age").missing > 200 and filled.metrics["missing"] == 0
    assert "3, 51, 45, 1 rows" in widths[-1].caption and "25, 25, 25, 25 rows" in counts[-1].caption
    assert "leaves out 38 of the 100" in bootstrap[-1].caption


def test_local_fits():
    window, means, lines, network = all_lesson_runs("local-fits")
    straight = Run(replace(window.scene, algorithm="linear-regression", parameters={})).advance()
    assert window.metrics["test_rmse"] / straight.metrics["test_rmse"] == pytest.approx(1 / 3, abs=0.02)
    assert [run.metrics["test_rmse"] for run in (lines, means)] == pytest.approx([0.37, 0.51], abs=0.0055)
    assert network.metrics["test_r2"] > 0.85
