"""The charts of `playground.core.charts`, painted."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QRectF

from playground.core.charts import Bars, Chart, Curves, Dendrogram, Histogram, Matrix, Table, Tree
from playground.core.charts.balance import Balance
from playground.core.charts.class_histograms import ClassHistograms
from playground.core.charts.diagram import Diagram
from playground.core.charts.embedding import Embedding
from playground.core.charts.folding import FoldingDendrogram
from playground.core.charts.frequencies import Frequencies
from playground.core.charts.gallery import Gallery
from playground.core.charts.heat_grid import HeatGrid
from playground.core.charts.landscape import Landscape
from playground.core.charts.loss_surface import LossSurface
from playground.core.charts.pair_plots import PairPlots
from playground.core.charts.pairwise import Pairwise
from playground.core.charts.paths import Paths
from playground.core.charts.pictures import Pictures
from playground.core.charts.rates import Rates
from playground.core.charts.ribbons import Ribbons
from playground.core.charts.scatter import Scatter
from playground.core.charts.scorecard import Scorecard
from playground.core.charts.scree import Scree
from playground.core.charts.silhouettes import Silhouettes
from playground.core.charts.strips import Strips
from playground.core.charts.sweep import Sweep
from playground.core.charts.tradeoff import Tradeoff
from playground.ui.paint.brush import Brush
from playground.ui.views import dendrogram, plots, tables, tree
from playground.ui.views.balance import paint_balance
from playground.ui.views.class_histograms import paint_class_histograms
from playground.ui.views.common import Touchable
from playground.ui.views.confusion import paint_matrix
from playground.ui.views.diagram import paint_diagram
from playground.ui.views.embedding import paint_embedding
from playground.ui.views.frequencies import paint_frequencies
from playground.ui.views.gallery import paint_gallery
from playground.ui.views.heat_grid import paint_heat_grid
from playground.ui.views.landscape import paint_landscape
from playground.ui.views.loss_surface import paint_loss_surface
from playground.ui.views.pair_plots import paint_pair_plots
from playground.ui.views.pairwise import paint_pairwise
from playground.ui.views.paths import paint_paths
from playground.ui.views.pictures import paint_pictures
from playground.ui.views.rates import paint_rates
from playground.ui.views.ribbons import paint_ribbons
from playground.ui.views.scatter import paint_scatter
from playground.ui.views.scorecard import paint_scorecard
from playground.ui.views.scree import paint_scree
from playground.ui.views.silhouettes import paint_silhouettes
from playground.ui.views.strips import paint_strips
from playground.ui.views.sweep import paint_sweep
from playground.ui.views.tradeoff import paint_tradeoff

PAINTERS: dict[type, Callable[[Brush, QRectF, Any], Touchable]] = {
    Curves: plots.paint_curves,
    Gallery: paint_gallery,
    Diagram: paint_diagram,
    Histogram: plots.paint_histogram,
    LossSurface: paint_loss_surface,
    Paths: paint_paths,
    Pictures: paint_pictures,
    PairPlots: paint_pair_plots,
    ClassHistograms: paint_class_histograms,
    Strips: paint_strips,
    Sweep: paint_sweep,
    HeatGrid: paint_heat_grid,
    Landscape: paint_landscape,
    Embedding: paint_embedding,
    Pairwise: paint_pairwise,
    Scree: paint_scree,
    Frequencies: paint_frequencies,
    Dendrogram: dendrogram.paint_dendrogram,
    FoldingDendrogram: dendrogram.paint_dendrogram,
    Silhouettes: paint_silhouettes,
    Scorecard: paint_scorecard,
    Rates: paint_rates,
    Ribbons: paint_ribbons,
    Scatter: paint_scatter,
    Table: tables.paint_table,
    Bars: tables.paint_bars,
    Balance: paint_balance,
    Matrix: paint_matrix,
    Tradeoff: paint_tradeoff,
    Tree: tree.paint_tree,
}


def paint_charts(brush: Brush, rect: QRectF, charts: Sequence[Chart]) -> Touchable:
    """Side by side, or one above the other in a tall space."""
    whole, tall = Touchable(), rect.height() > rect.width()
    for index, chart in enumerate(charts):
        width, height = (
            (rect.width(), rect.height() / len(charts)) if tall else (rect.width() / len(charts), rect.height())
        )
        part = QRectF(rect.left() + index * width * (not tall), rect.top() + index * height * tall, width, height)
        touchable = PAINTERS[type(chart)](brush, part, chart)
        whole = Touchable(whole.slider or touchable.slider, whole.zones + touchable.zones)
    return whole


def needed_height(chart: Chart) -> int:
    """To show every row."""
    rows = len(chart.rows) if isinstance(chart, Table) else len(chart.labels) if isinstance(chart, Bars) else 0
    return (rows + 1) * tables.ROW
