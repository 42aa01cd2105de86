"""Binning: replace each number by the stretch of its column that it falls in."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from playground.algorithms.preprocessing.examples import incomes
from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.binning import STRATEGIES, Binner, bin_edges, printed_edges
from playground.core.charts import Table
from playground.core.charts.binnings import Binning, Binnings
from playground.core.marks import Cuts, Mark
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.preparation import BINNINGS
from playground.core.pseudocode import Pseudocode
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.errors import InputError
from playground.printing import arithmetic
from playground.printing.estimates import estimate
from playground.printing.exact import exact, exact_and_decimal
from playground.printing.figures import to_scale
from playground.textbook import ties
from playground.textbook.arrays import Array
from playground.textbook.preprocessing.binning import Binned, Cut, Spanned, bin_of, binning
from playground.textbook.preprocessing.decimals import as_by_hand
from playground.wording import count, listing, num, tex

COLUMN = 1


@dataclass(frozen=True)
class Parameters:
    strategy: str = choice("uniform", "Strategy", BINNINGS)
    n_bins: int = integer(4, "Bins", 2, 12, limits=(2, 30))


class Line(Pseudocode):
    RANGE = "take a feature's range"
    CUT = "cut it into equal widths"
    REPLACE = "replace each value by its bin"


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    cuts = {"quantile": "cut it at quantiles: equal counts", "kmeans": "move each edge between two bins' means"}
    return Line.texts({Line.CUT: cuts.get(parameters.strategy, Line.CUT.text)})


@dataclass(frozen=True, eq=False)
class Bins(Model):
    data: Data
    binner: Binner

    def explain(self, x: Array) -> Story:
        names = self.binner.names_by_feature
        places = (
            f"{self.data.features[column].name} is in “{names[column][bin_of(x[column], edges)]}”"
            for column, edges in self.binner.edges_by_feature.items()
        )
        return Story(f"{listing(places, 4) or 'No column is binned yet'}.")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    columns = [index for index, feature in enumerate(data.features) if not feature.categorical]
    if not columns:
        raise InputError("Binning needs a numeric column. Put one on an axis.")
    model = Bins(data, Binner({}, {}))
    for column in columns:
        cuts: list[Array] = []
        for event in binning(data.X[:, column], parameters.n_bins, STRATEGIES[parameters.strategy]):
            match event:
                case Spanned(low, high):
                    yield Step(tell_range(model, column, [low, high], parameters), Line.RANGE, model)
                case Cut(edges):
                    before = cuts[-1] if cuts else None
                    yield Step(tell_edges(model, column, before, edges, parameters, len(cuts)), Line.CUT, model)
                    cuts.append(edges)
                case Binned(bins):
                    model = Bins(data, model.binner.with_feature(column, cuts[-1], data.X[:, column]))
                    yield Step(tell_bins(model, column, bins, parameters), Line.REPLACE, model, grain=COLUMN)
    return "binned"


def edge_marks(model: Bins) -> list[Mark]:
    return [Cuts(column, edges[1:-1], label="bin edge") for column, edges in model.binner.edges_by_feature.items()]


def bin_means(values: Array, edges: Array) -> list[float]:
    members = bin_of(values, edges)
    return [float(as_by_hand(values[members == each].mean(), values)) for each in np.unique(members)]


def strategies(data: Data, column: int, parameters: Parameters, edges: Array | None, note: str = "") -> Binnings:
    """Once the chosen strategy has `edges`, the others stand beside it."""
    values = data.X[:, column]

    def lane(strategy: str) -> Binning:
        if edges is None:
            return Binning(BINNINGS[strategy])
        own = edges if strategy == parameters.strategy else list(bin_edges(values, strategy, parameters.n_bins))[-1]
        cut = Binning(BINNINGS[strategy], own, list(map(num, printed_edges(own, values)[1:-1])))
        if strategy == parameters.strategy == "kmeans":
            return replace(cut, means=bin_means(values, own), note=note)
        return cut

    lanes, focus = list(map(lane, BINNINGS)), list(BINNINGS).index(parameters.strategy)
    return Binnings(
        "Bins", values, data.features[column].name, lanes, focus, not data.classes, data_rows=np.arange(len(values))
    )


def edges_table(x: Array, edges: Array) -> Table:
    """A value on an edge is in the upper bin."""
    bins, ends = bin_of(x, edges), [*map(num, printed_edges(edges, x))]
    rows = []
    for index, (low, high) in enumerate(pairwise(ends * 2 if len(ends) == 1 else ends)):
        values, last = np.sort(x[bins == index]), index >= len(edges) - 2
        mean = exact_and_decimal(ties.zeroed(values.mean(), ties.magnitude(values))) if len(values) else "–"
        interval = f"[{low}, {high}{']' if last else ')'}"
        rows.append((str(index + 1), interval, ", ".join(map(num, values)), str(len(values)), mean))
    return Table("The bins", ("bin", "interval", "values, sorted", "count", "mean"), rows)


def bins_tables(data: Data, column: int, edges: Array) -> list[Table]:
    x = data.X[:, column]
    bins, rows = bin_of(x, edges), []
    for i in np.argsort(x, kind="stable").tolist():
        values = x[bins == bins[i]]
        ends, scale = np.array([values.min(), values.max()]), ties.magnitude(values)
        smoothed = ties.zeroed(np.array([values.mean(), np.median(values)]), scale)
        boundary = ends[ties.argmin(np.abs(ends - x[i]), scale)]
        rows.append((data.label(i), num(x[i]), str(bins[i] + 1), *map(exact, smoothed), num(boundary)))
    header = ("row", data.features[column].name, "bin", "bin mean", "bin median", "nearer boundary value")
    return [edges_table(x, edges), Table("Each value's bin, and what it would be smoothed to", header, rows)]


@told_later
def tell_range(model: Bins, column: int, ends: list[float], parameters: Parameters) -> Telling:
    name = model.data.features[column].name
    low, high = (num(to_scale(end, np.ptp(ends))) for end in ends)
    caption = f"Binning, or discretisation, cuts the range of {name}, {low} to {high}, into intervals called bins."
    yield caption
    return Story(caption, (), edge_marks(model), [strategies(model.data, column, parameters, None)])


@told_later
def tell_edges(
    model: Bins, column: int, before: Array | None, edges: Array, parameters: Parameters, moves: int
) -> Telling:
    values, inner, bins = model.data.X[:, column], edges[1:-1], parameters.n_bins
    span = edges[-1] - edges[0]
    if parameters.strategy == "quantile":
        caption = f"Equal frequency: cut at the quantiles, so that each bin gets about {num(len(values) / bins)} rows."
    elif before is None:
        caption = f"Equal width: cut the range into {bins} bins, each {num(estimate(span / bins))} wide."
        caption += " k-means starts from these." * (parameters.strategy == "kmeans")
    else:
        caption = f"k-means, iteration {moves}: each edge moves to halfway between two means, and the means follow."
    if len(inner) + 1 < bins:
        caption += f" Equal values or an empty bin leave only {count(len(inner) + 1, 'bin')}."
    yield caption

    marks, shown = edge_marks(model), printed_edges(edges, values)[1:-1]
    if parameters.strategy == "quantile":
        formula = [f"n / k = {len(values)} / {bins} = {tex(len(values) / bins)}"]
    elif before is None:
        formula = [f"w = {arithmetic.tex_quotient(span, bins, span / bins)}"]
    else:
        means = bin_means(values, before)
        formula = [r"e_1 = (\mu_1 + \mu_2) / 2"]
        formula += [f"= ({arithmetic.terms(means[:2], shown[0], 2)}) / 2", f"= {tex(shown[0])}"] if shown else []
    marks.append(Cuts(column, inner, label="new edge", role="focus"))
    note = f"iteration {moves}" if moves else "start: equal widths"
    chart = strategies(model.data, column, parameters, edges, note)
    return Story(caption, formula, marks, [chart], working=lambda: [edges_table(values, edges)])


@told_later
def tell_bins(model: Bins, column: int, bins: Array, parameters: Parameters) -> Telling:
    data, sizes = model.data, np.bincount(bins, minlength=len(model.binner.names_by_feature[column]))
    caption = (
        f"Each value of {data.features[column].name} is replaced by its bin. "
        f"With {BINNINGS[parameters.strategy]}, the bins hold {listing(map(str, sizes))} rows."
    )
    yield caption
    chart = strategies(data, column, parameters, model.binner.edges_by_feature[column], note="converged")
    groups = None if data.classes else bins  # classes keep their colours
    story = Story(caption, (), edge_marks(model), [chart], groups, {"bin": bins + 1}, group_name="bin")
    return replace(story, working=lambda: bins_tables(data, column, model.binner.edges_by_feature[column]))


BINNING = Algorithm(
    id="binning",
    title="Binning",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=narrate,
    code=(binning,),
    pseudocode=pseudocode,
    grains=("step", "column"),
    grain_labels={"column": "feature"},
    main_picture="Bins",
    canvas_optional=True,
    uses_distances=False,
    accepts_nominal=True,
    works=Example(
        incomes,
        "The values form clusters. "
        "k-means binning puts the bin edges in the gaps, so each bin is a meaningful category.",
        {"strategy": "kmeans"},
        test_share=0,
    ),
    fails=Example(
        "outliers",
        "Outliers stretch the range, so bins of equal width are too wide. "
        "Most rows fall into a few bins, and their differences are lost.",
    ),
)
