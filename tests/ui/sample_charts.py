"""One small chart of each kind that has numeric axes. Those that stand for rows stand for `ROWS`."""

import numpy as np

from playground.core.charts import Bars, Curve, Curves, Histogram, Threshold
from playground.core.charts.distributions import Balance, ClassHistograms, Divider, Frequencies, Silhouettes, Strips
from playground.core.charts.grids import HeatGrid, Pairwise, RateRow, Rates
from playground.core.charts.scatters import Embedding, PairPlot, PairPlots, Scatter
from playground.core.charts.series import Paths, Ribbons, Scree, Series, Sweep, Tradeoff

ROWS, NAMES = np.array([20, 11, 7, 3, 15, 9]), ("cat", "dog")
X, Y = np.array([0.1, 0.12, 0.4, 0.55, 0.7, 0.9]), np.array([0.5, -0.4, 0.2, -0.1, 0.8, -0.7])
GROUPS, XY, STEPS = np.array([0, 0, 1, 0, 1, 1]), np.column_stack([X, Y]), np.arange(6)
COUNTS = np.array([[1, 4], [2, 3]])
THRESHOLDS, HITS, ALARMS = np.array([1, 0.6, 0.5, 0.3, 0]), np.array([0, 2, 2, 3, 3]), np.array([0, 0, 1, 1, 3])

CHARTS = {
    type(chart).__name__: chart
    for chart in (
        Balance("T", ["win", "lunch"], np.array([1.5, -0.5]), "log-odds", NAMES, (0, 1), [1]),
        Bars("T", NAMES, [3, 3], "rows", [1], bins=GROUPS, data_rows=ROWS),
        ClassHistograms("T", X, GROUPS, NAMES, "x", data_rows=ROWS),
        Curves("T", [Curve("loss", X, X**2, leading=STEPS + 1)], "x", 0.5, log_y=True, data_rows=ROWS),
        Embedding("T", XY, ("PC1", "PC2"), GROUPS, NAMES, 2, data_rows=ROWS),
        Frequencies("T", np.array([0.25, 0.75]), np.array([0.3, 0.7]), "class", NAMES, bins=GROUPS, data_rows=ROWS),
        HeatGrid("T", ["1", "2", "3"], NAMES, X[:5], "k", "kind", "accuracy", True, best=4, steps=STEPS[:5]),
        Histogram("T", X, "score", Threshold(0.6, "threshold", "threshold"), data_rows=ROWS),
        PairPlots("T", [PairPlot(XY, "x", "y", GROUPS, data_rows=ROWS), PairPlot(XY, "", "given", test=X > 0.5)]),
        Pairwise("T", np.array([[2, -1.0], [-1, 0.5]]), NAMES),
        Paths("T", np.logspace(1, -4, 6), XY, NAMES, "α", "weight", log=True),
        Rates(
            "T",
            ("error", "recall"),
            [RateRow("cat", ROWS[:3], COUNTS, COUNTS[::-1]), RateRow("all", ROWS, total=True)],
            0,
        ),
        Ribbons("T", ("given", "decoded"), np.array([GROUPS, GROUPS[::-1]]), NAMES, "points", STEPS, data_rows=ROWS),
        Scatter("T", X, Y, "residual by x", 1, XY[[0, -1]], "next tree", data_rows=ROWS),
        Scree("T", np.array([0.6, 0.3, 0.1]), 2, 3, "component"),
        Silhouettes("T", Y, GROUPS, data_rows=ROWS),
        Strips("T", X, GROUPS, NAMES, "score", [Divider(0.5, "θ", -0.1, 0.1)], (0, 4), data_rows=ROWS),
        Sweep("T", list("123456"), [Series("test", X, X / 5)], "k", "RMSE", focus=2, best=0, steps=STEPS),
        Tradeoff(
            "T", X, GROUPS, 1, NAMES[::-1], "p", THRESHOLDS, HITS, ALARMS, STEPS[:5], 0.5, 3, "AUC", data_rows=ROWS
        ),
    )
}
