"""Zero-R: ignore every feature and always say the most common class. Any real model has to beat it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.algorithms.trees.examples import rare_illness
from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars, Table
from playground.core.marks import Hull, Labels
from playground.core.models import Partition
from playground.core.pseudocode import Pseudocode
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.textbook.arrays import Array
from playground.textbook.trees.zero_r import Chosen, Counted, prior_probabilities, zero_r
from playground.wording import count, listing, percent, tex


class Line(Pseudocode):
    COUNT = "count the rows of each class"
    PREDICT = "always predict the majority class"


@dataclass(frozen=True)
class Parameters:
    """There is nothing to choose."""


@dataclass(frozen=True, eq=False)
class Majority(Partition):
    sizes: Array
    classes: tuple[str, ...]
    affine = True

    def scores(self, X: Array) -> Array:
        return prior_probabilities(self.sizes, X)

    probabilities = scores

    def edges(self, feature: int) -> Array:
        return np.empty(0)

    def explain(self, x: Array) -> Story:
        tally = listing((f"{size:,} {name}" for name, size in zip(self.classes, self.sizes, strict=True)), most=6)
        return Story(f"Training had {tally}. So the class is {self.classes[self.sizes.argmax()]}, here and everywhere.")


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    for event in zero_r(data.y):
        match event:
            case Counted(sizes):
                yield Step(tell_count(data, sizes), Line.COUNT)
            case Chosen(majority, sizes):
                yield Step(tell_majority(data, sizes, majority), Line.PREDICT, Majority(sizes, data.classes))
    return None


# What each step says and shows


def counts_chart(data: Data, sizes: Array, focus: int) -> Bars:
    """The classes that are still to be counted have no bar."""
    names, rows = data.classes[: data.y.max() + 1], np.arange(len(data.y))
    known = np.append(sizes, np.full(len(names) - len(sizes), np.nan))
    return Bars(
        "Counts", names, known, "training points", [focus], groups=range(len(names)), bins=data.y, data_rows=rows
    )


def scores_chart(data: Data, sizes: Array, best: int) -> Bars:
    present = np.flatnonzero(sizes).tolist()
    names = ["accuracy", *(f"recall of {data.classes[each]}" for each in present)]
    scores = [round(100 * sizes[best] / sizes.sum(), 1), *(100 * (each == best) for each in present)]
    return Bars("Recall", names, scores, f"% if it always says {data.classes[best]}", groups=[-1, *present])


def counts_table(data: Data, sizes: Array, focus: int) -> Table:
    rows = [[name, str(size), f"{size}/{len(data.y)}"] for name, size in zip(data.classes, sizes, strict=False)]
    return Table("Rows of each class", ["class", "rows", "share"], rows, [focus])


@told_later
def tell_count(data: Data, sizes: Array) -> Telling:
    c, n = len(sizes) - 1, len(data.y)
    caption = f"{data.classes[c]} has {sizes[c]:,} of the {count(n, 'training row')}: {percent(sizes[c] / n)}."
    yield caption
    rows, formula = np.flatnonzero(data.y == c), [f"P(c) = {sizes[c]} / {n} = {tex(sizes[c] / n)}"]
    marks = [Hull(rows, 12, groups=[c])] if len(rows) else []
    return Story(
        caption, formula, marks, [counts_chart(data, sizes, c)], working=lambda: [counts_table(data, sizes, c)]
    )


@told_later
def tell_majority(data: Data, sizes: Array, best: int) -> Telling:
    accuracy = sizes[best] / sizes.sum()
    why = "the first of the classes that tie" if (sizes == sizes[best]).sum() > 1 else "the majority class"
    caption = (
        f"Always predict {data.classes[best]}, {why}. That is {percent(accuracy)} accuracy without looking at any "
        "feature: the baseline to beat."
    )
    yield caption
    formula = [rf"\text{{accuracy}} = {sizes[best]} / {sizes.sum()} = {tex(accuracy)}"]
    question = WhichClass("Which class does Zero-R give this point?", [int(sizes[data.y].argmin())], best)
    complete = data.X[np.isfinite(data.X).all(axis=1)]
    aside = np.resize([0.75, 0.35], data.X.shape[1])  # of the way along each axis
    places = [complete.min(axis=0) + aside * np.ptp(complete, axis=0)] if len(complete) else []
    marks = [Labels(place, [f"always predict {data.classes[best]}"], role="focus") for place in places]
    charts = [counts_chart(data, sizes, best), scores_chart(data, sizes, best)]
    return Story(caption, formula, marks, charts, question=question, working=lambda: [counts_table(data, sizes, best)])


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    return Twin("sklearn.dummy.DummyClassifier", {"strategy": "prior"})


ZERO_R = Algorithm(
    id="zero-r",
    title="Zero-R",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=narrate,
    code=(zero_r,),
    pseudocode=Line.texts(),
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    twin=twin,
    works=Example(
        rare_illness,
        "Zero-R is a useful baseline. "
        "Here 90% of the patients are healthy, so a real model must score above 90% accuracy.",
        test_share=0,
    ),
    fails=Example(
        "blobs",
        "There are three classes of equal size. "
        "Zero-R ignores the features and always predicts one class, so only a third is correct.",
    ),
)
