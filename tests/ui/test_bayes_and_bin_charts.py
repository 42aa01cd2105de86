"""The charts of densities, factors and binnings read out, copy their data and answer for their rows."""

import numpy as np
import pytest

from playground.core.charts.binnings import Binning, Binnings
from playground.core.charts.densities import Densities
from playground.core.charts.factors import FactorRow, Factors
from playground.ui.motion.charts import chart_between
from tests.ui.test_chart_views import host, shown, spot_of  # noqa: F401

ROWS, X = np.array([7, 3, 9, 5]), np.linspace(0, 4, 5)
HEIGHTS = np.array([[0, 0.4, 0.2, 0.1, 0], [0, 0.1, 0.3, 0.5, 0]])


def densities(heights=HEIGHTS, threshold=1.5):
    values, groups, decided = np.array([0.5, 1, 3, 3.5]), np.array([0, 0, 1, 1]), np.array([0, 0, 1, 1, 1])
    return Densities("D", X, heights, ("cat", "dog"), "x", "p", values, groups, decided, [threshold], data_rows=ROWS)


LANES = [Binning("uncut"), Binning("halves", np.array([0.0, 2, 4]), ["2"])]
BINNINGS = Binnings("B", np.array([0, 1, 1.5, 4]), "x", LANES, 1, data_rows=ROWS)
STAGES = [FactorRow("prior", np.array([1, 0.5]), ["2/3", "1/3"]), FactorRow("product", np.empty(0), [])]
FACTORS = Factors("F", STAGES, ("cat", "dog"), (0, 1), 0)


@pytest.mark.parametrize(
    ("chart", "place", "text", "rows", "copied"),
    [
        (densities(), (3, 0.2), "At 3: dog 0.5, cat 0.1", None, (2, 0.2, 0.3)),
        (BINNINGS, (1, 1), "halves: 3 rows from 0 to 2", [7, 3, 9], ("halves", 2, 4, 1)),
        (FACTORS, (0.5, 0), "prior: cat 2/3, dog 1/3", None, ("prior", "2/3", "1/3")),
        (FACTORS, (0.5, 1), "product: still to come", None, ("product",)),
    ],
)
def test_it_reads_out_and_copies_its_data(host, chart, place, text, rows, copied):  # noqa: F811
    shown(host, chart)
    plot = host.item.plots[0]
    zone = host.item.zone_at(spot_of(plot, *place))
    assert zone.text == text and (zone.rows is None if rows is None else zone.rows.tolist() == rows)
    assert copied in map(tuple, plot.rows())


@pytest.mark.parametrize("chart", [densities(), BINNINGS])
def test_a_selected_row_shows_only_if_the_chart_has_it(host, chart):  # noqa: F811
    plain = shown(host, chart)
    assert shown(host, chart, [3]) != plain and shown(host, chart, [0]) == plain


def test_the_curves_and_the_threshold_glide():
    between = chart_between(densities(), densities(3 * HEIGHTS, 2.5), 0.5)
    np.testing.assert_allclose(between.heights, 2 * HEIGHTS)
    assert between.thresholds == [2]
