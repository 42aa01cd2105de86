"""What the lessons on preparing claim, held to their computed runs."""

import numpy as np

from tests.support import accuracy, all_lesson_runs


def test_preparing():
    scaling, raw, scaled, mean, nearest, filled, binning, jitter, bootstrap = all_lesson_runs("preparing")
    assert [scaling[index].story.charts[1].values.tolist() for index in (0, -1)] == [[1, 4], [5, 0]]
    assert "99%" in scaling[0].caption and "every feature has the same part" in scaling[-1].caption
    assert accuracy(raw, scaled) == [88, 96]

    gaps = np.isnan(mean.training.data.X[:, 1])
    flat, sloping = (run[-1].story.filled[gaps] for run in (mean, nearest))
    assert len(flat) == 8 and np.ptp(flat[:, 1]) == 0 and np.corrcoef(sloping.T)[0, 1] > 0.95
    assert filled.scene.table.column("age").missing > 200 and filled.metrics["missing"] == 0

    chart = binning[-1].story.charts[0]
    counts = [np.histogram(chart.values, lane.edges)[0].tolist() for lane in chart.lanes]
    assert counts == [[21, 11, 4, 4], [10, 10, 10, 10], [18, 12, 6, 4]]
    assert "from 11% to 2%" in jitter[-1].caption
    assert "leaves out 38 of the 100" in bootstrap[-1].caption
