"""Binning: replace each number by the stretch of its column that it falls in."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.binning import Binner, bin_edges, printed_edges
from playground.core.charts import Bars, Histogram
from playground.core.marks import Cuts, Mark
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.preparation import BINNINGS
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.data.stages import bin_of
from playground.errors import InputError
from playground.printing import arithmetic
from playground.printing.figures import as_by_hand, to_scale
from playground.textbook.arrays import Array
from playground.wording import count, listing, num, tex

COLUMN = 1


@dataclass(frozen=True)
class Parameters:
    strategy: str = choice("uniform", "Method", BINNINGS)
    n_bins: int = integer(4, "Bins", 2, 12, limits=(2, 30))


def pseudocode(parameters: Parameters) -> tuple[str, ...]:
    placing = {
        "uniform": "cut it into equal widths",
        "quantile": "cut it into equal numbers of rows",
        "kmeans": "move each edge between two bins' means",
    }
    return "take a column's range", placing[parameters.strategy], "replace each value by its bin"


@dataclass(frozen=True, eq=False)
class Binned(Model):
    data: Data
    binner: Binner

    def explain(self, x: Array) -> Story:
        names = self.binner.names_by_feature
        places = (
            f"{self.data.features[column].name} is in “{names[column][bin_of(x[column], edges)]}”"
            for column, edges in self.binner.edges_by_feature.items()
        )
        return Story(f"{listing(places, 4) or 'No column is binned yet'}.")


def binning(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    columns = [index for index, feature in enumerate(data.features) if not feature.categorical]
    if not columns:
        raise InputError("Binning needs a numeric column. Put one on an axis.")
    model = Binned(data, Binner({}, {}))
    for column in columns:
        yield Step(tell_range(model, column), 1, model)
        before = None
        for moves, edges in enumerate(bin_edges(data.X[:, column], parameters.strategy, parameters.n_bins)):
            yield Step(tell_edges(model, column, before, edges, parameters, moves), 2, model)
            before = edges
        model = Binned(data, model.binner.with_feature(column, edges, data.X[:, column]))
        yield Step(tell_bins(model, column), 3, model, grain=COLUMN)
    return "binned"


# What each step says and shows


def settled(model: Binned) -> list[Mark]:
    return [Cuts(column, edges[1:-1], label="bin edge") for column, edges in model.binner.edges_by_feature.items()]


@told_later
def tell_range(model: Binned, column: int) -> Telling:
    values, name = model.data.X[:, column], model.data.features[column].name
    ends = [values.min(), values.max()]
    low, high = (num(to_scale(end, np.ptp(ends))) for end in ends)
    caption = f"{name} runs from {low} to {high}. That range will be cut into bins."
    yield caption
    marks = [*settled(model), Cuts(column, ends, [low, high], label="range", role="focus")]
    return Story(caption, (), marks, [Histogram("Column", values, name, data_rows=np.arange(len(values)))])


@told_later
def tell_edges(
    model: Binned, column: int, before: Array | None, edges: Array, parameters: Parameters, moves: int
) -> Telling:
    values, inner, bins = model.data.X[:, column], edges[1:-1], parameters.n_bins
    span = edges[-1] - edges[0]
    if parameters.strategy == "quantile":
        caption = f"Put an edge after every {num(len(values) / bins)} rows, in order of size."
    elif before is None:
        caption = f"{bins} bins of equal width are {num(span / bins)} wide each."
    else:
        caption = f"Round {moves}: each edge moves to halfway between the means of the bins either side."
    if len(inner) + 1 < bins:
        caption += f" Equal values or an empty bin leave only {count(len(inner) + 1, 'bin')}."
    yield caption

    marks, shown = settled(model), printed_edges(edges, values)[1:-1]
    if parameters.strategy == "quantile":
        formula = [f"n / k = {len(values)} / {bins} = {tex(len(values) / bins)}"]
    elif before is None:
        formula = [f"w = {arithmetic.quotient(span, bins, span / bins)}"]
    else:
        members = bin_of(values, before)
        means = [float(as_by_hand(values[members == each].mean(), values)) for each in np.unique(members)]
        formula = [r"e_1 = (\mu_1 + \mu_2) / 2"]
        formula += [f"= ({arithmetic.terms(means[:2], shown[0], 2)}) / 2", f"= {tex(shown[0])}"] if shown else []
        marks.append(Cuts(column, means, label="bin's mean", role="faint"))
    marks.append(Cuts(column, inner, list(map(num, shown)), label="new edge", role="focus"))
    return Story(
        caption,
        formula,
        marks,
        [Histogram("Column", values, model.data.features[column].name, guides=inner, data_rows=np.arange(len(values)))],
    )


@told_later
def tell_bins(model: Binned, column: int) -> Telling:
    edges, name = model.binner.edges_by_feature[column], model.data.features[column].name
    bins, names = bin_of(model.data.X[:, column], edges), model.binner.names_by_feature[column]
    sizes = np.bincount(bins, minlength=len(names))
    caption = f"Each {name} is replaced by its bin. The bins hold {listing(map(str, sizes))} rows."
    yield caption
    return Story(
        caption,
        (),
        settled(model),
        [Bars("Bins", names, sizes, "rows", bins=bins, data_rows=np.arange(len(bins)))],
        groups=bins,
        group_name="bin",
    )


BINNING = Algorithm(
    id="binning",
    title="Binning",
    task=Task.PREPARE,
    parameters=Parameters,
    steps=binning,
    pseudocode=pseudocode,
    grains=("step", "column"),
    uses_distances=False,
    accepts_nominal=True,
    works=Example(
        "blobs",
        "A learner that needs categories, when the edges fall in the gaps.",
        {"strategy": "kmeans", "n_bins": 3},
    ),
    fails=Example(
        "outliers", "Strays stretch equal widths, so most rows share a few bins. Within a bin all detail is lost."
    ),
)
