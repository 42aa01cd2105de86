"""Zero-R: ignore every feature and always say the most common class. Any real model has to beat it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from playground.core.algorithm import Algorithm, Data, Example, Task, Twin
from playground.core.charts import Bars
from playground.core.marks import Rings
from playground.core.models import Partition
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.textbook.arrays import Array
from playground.wording import count, listing, percent, tex

PSEUDOCODE = ("count the rows of each class", "always say the most common")


@dataclass(frozen=True)
class Parameters:
    """There is nothing to choose."""


@dataclass(frozen=True, eq=False)
class Majority(Partition):
    sizes: Array
    classes: tuple[str, ...]
    affine = True

    def scores(self, X: Array) -> Array:
        return np.tile(self.sizes / self.sizes.sum(), (len(X), 1))

    def probabilities(self, X: Array) -> Array:
        return self.scores(X)

    def edges(self, feature: int) -> Array:
        return np.empty(0)

    def explain(self, x: Array) -> Story:
        tally = listing((f"{size:,} {name}" for name, size in zip(self.classes, self.sizes, strict=True)), most=6)
        return Story(f"Training had {tally}. So the class is {self.classes[self.sizes.argmax()]}, here and everywhere.")


def zero_r(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    sizes = np.bincount(data.y)
    for c in range(len(sizes)):
        yield Step(tell_count(data, sizes, c), 1)
    yield Step(tell_majority(data, sizes), 2, Majority(sizes, data.classes))
    return None


# What each step says and shows


@told_later
def tell_count(data: Data, sizes: Array, c: int) -> Telling:
    share = sizes[c] / sizes.sum()
    caption = f"{data.classes[c]} has {sizes[c]:,} of the {count(sizes.sum(), 'training row')}: {percent(share)}."
    yield caption
    rows = np.flatnonzero(data.y == c)
    return Story(
        caption,
        [f"P(c) = {sizes[c]} / {sizes.sum()} = {tex(share)}"],
        [Rings(rows, label="counted", groups=data.y[rows])],
        [
            Bars(
                "Counts",
                data.classes[: c + 1],
                sizes[: c + 1],
                "training rows",
                groups=range(c + 1),
                bins=data.y,
                data_rows=np.arange(len(data.X)),
            )
        ],
    )


@told_later
def tell_majority(data: Data, sizes: Array) -> Telling:
    best = int(sizes.argmax())
    share, tied = sizes[best] / sizes.sum(), (sizes == sizes[best]).sum() > 1
    why = "the first of the classes that tie" if tied else "the most common class"
    caption = (
        f"Always say {data.classes[best]}, {why}. That is {percent(share)} right without looking at any feature: "
        "the score to beat."
    )
    yield caption
    return Story(
        caption,
        [rf"\text{{accuracy}} = {sizes[best]} / {sizes.sum()} = {tex(share)}"],
        charts=[
            Bars(
                "Counts",
                data.classes,
                sizes,
                "training rows",
                [best],
                groups=range(len(sizes)),
                bins=data.y,
                data_rows=np.arange(len(data.X)),
            )
        ],
        question=WhichClass("Which class does Zero-R give this point?", [int(sizes[data.y].argmin())], best),
    )


def twin(data: Data, parameters: Parameters, steps: Sequence[Step]) -> Twin:
    return Twin("sklearn.dummy.DummyClassifier", {"strategy": "prior"})


ZERO_R = Algorithm(
    id="zero-r",
    title="Zero-R",
    task=Task.CLASSIFY,
    parameters=Parameters,
    steps=zero_r,
    pseudocode=PSEUDOCODE,
    uses_distances=False,
    accepts_nominal=True,
    accepts_missing=True,
    twin=twin,
    works=Example("imbalanced", "As a baseline. Here it is 90% right having learnt nothing, so 90% is no achievement."),
    fails=Example(
        "blobs", "As a classifier: with three equal classes it gets a third right, however far apart they are."
    ),
)
