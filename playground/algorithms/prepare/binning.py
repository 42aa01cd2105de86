"""Binning: replace each number by the stretch of its column that it falls in."""

from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task
from playground.core.charts import Bars, Histogram
from playground.core.marks import Cuts, Mark
from playground.core.models import Model
from playground.core.parameters import choice, integer
from playground.core.preparation import BINNINGS
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.data.stages import Binner, bin_edges, bin_names, bin_of
from playground.errors import InputError
from playground.wording import count, listing, num, tex, tex_sum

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
        places = (
            f"{self.data.features[column].name} is in “{bin_names(edges)[bin_of(x[column], edges)]}”"
            for column, edges in self.binner.edges_by_feature.items()
        )
        return Story(f"{listing(places, 4) or 'No column is binned yet'}.")


def binning(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    columns = [index for index, feature in enumerate(data.features) if not feature.categorical]
    if not columns:
        raise InputError("Binning needs a numeric column. Put one on an axis.")
    model = Binned(data, Binner({}))
    for column in columns:
        yield Step(tell_range(model, column), 1, model)
        before = None
        for moves, edges in enumerate(bin_edges(data.X[:, column], parameters.strategy, parameters.n_bins)):
            yield Step(tell_edges(model, column, before, edges, parameters, moves), 2, model)
            before = edges
        model = Binned(data, Binner(model.binner.edges_by_feature | {column: edges}))
        yield Step(tell_bins(model, column), 3, model, grain=COLUMN)
    return "binned"


# What each step says and shows


def settled(model: Binned) -> list[Mark]:
    return [Cuts(column, edges[1:-1], label="bin edge") for column, edges in model.binner.edges_by_feature.items()]


@told_later
def tell_range(model: Binned, column: int) -> Story:
    values, name = model.data.X[:, column], model.data.features[column].name
    ends = [values.min(), values.max()]
    marks = [*settled(model), Cuts(column, ends, list(map(num, ends)), label="range", role="focus")]
    caption = f"{name} runs from {num(ends[0])} to {num(ends[1])}. That range will be cut into bins."
    return Story(caption, (), marks, [Histogram("Column", values, name)])


@told_later
def tell_edges(
    model: Binned, column: int, before: Array | None, edges: Array, parameters: Parameters, moves: int
) -> Story:
    values, inner, bins = model.data.X[:, column], edges[1:-1], parameters.n_bins
    width = np.ptp(values) / bins
    caption = f"{bins} bins of equal width are {num(width)} wide each."
    formula, marks = [rf"w = {tex(np.ptp(values))} / {bins} = {tex(width)}"], settled(model)
    if parameters.strategy == "quantile":
        caption = f"Put an edge after every {num(len(values) / bins)} rows, in order of size."
        formula = [f"n / k = {len(values)} / {bins} = {tex(len(values) / bins)}"]
    elif before is not None:
        members = bin_of(values, before)
        means = [values[members == each].mean() for each in np.unique(members)]
        caption = f"Round {moves}: each edge moves to halfway between the means of the bins either side."
        formula = [r"e_1 = (\mu_1 + \mu_2) / 2"]
        formula += [f"= ({tex_sum(means[:2])}) / 2 = {tex(inner[0])}"] if len(inner) else []
        marks.append(Cuts(column, means, label="bin's mean", role="faint"))
    if len(inner) + 1 < bins:
        caption += f" Equal values or an empty bin leave only {count(len(inner) + 1, 'bin')}."
    marks.append(Cuts(column, inner, list(map(num, inner)), label="new edge", role="focus"))
    return Story(caption, formula, marks, [Histogram("Column", values, model.data.features[column].name, guides=inner)])


@told_later
def tell_bins(model: Binned, column: int) -> Story:
    edges, name = model.binner.edges_by_feature[column], model.data.features[column].name
    bins, names = bin_of(model.data.X[:, column], edges), bin_names(edges)
    sizes = np.bincount(bins, minlength=len(names))
    caption = f"Each {name} is replaced by its bin. The bins hold {listing(map(str, sizes))} rows."
    return Story(caption, (), settled(model), [Bars("Bins", names, sizes, "rows")], groups=bins, group_name="bin")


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
