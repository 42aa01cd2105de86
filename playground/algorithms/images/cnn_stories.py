"""What is said and shown while the convolutional network trains."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from playground.algorithms.images.augmenting import Changes, at_their_limits
from playground.algorithms.images.layers import Weights
from playground.algorithms.images.placing import Atlas
from playground.algorithms.images.reading import ImageClassifier, layer_chart, squared
from playground.core.algorithm import Data
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Mark, Rings
from playground.core.plane import Plane
from playground.core.questions import WhichClass
from playground.core.step import Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.wording import count, num, percent, tex

if TYPE_CHECKING:
    from playground.algorithms.images.cnn import Batch, Parameters


@dataclass(frozen=True, eq=False)
class Stage:
    """What all of a run's stories share. `image` is that of the `followed` training row."""

    atlas: Atlas
    parameters: Parameters
    followed: int
    image: Array

    @property
    def data(self) -> Data:
        return self.atlas.data

    def placed(self, weights: Weights) -> tuple[Plane, list[Mark]]:
        place = self.atlas.by_pull if self.parameters.layout == "pull" else self.atlas.by_spread
        plane, marks = place(weights)
        return plane, [*marks, Rings(self.data.rows[[self.followed]], label="followed image", role="focus")]

    def chances(self, model: ImageClassifier) -> Array:
        return model.probabilities(self.data.X[[self.followed]])[0]


@told_later
def tell_features(stage: Stage, model: ImageClassifier) -> Telling:
    weights, chances, truth = model.weights, stage.chances(model), stage.data.y[stage.followed]
    caption = (
        f"The maps of {count(len(weights.filters), 'filter')} make {len(weights.dense)} features, and those score the "
        f"classes. Each point is an image. Untrained, the ringed {model.classes[truth]} gets a chance of "
        f"{percent(chances[truth])}."
    )
    yield caption
    plane, marks = stage.placed(weights)
    return Story(
        caption,
        formula=[
            rf"x = \text{{pixel}} / {tex(model.reader.full)}",
            rf"h = \max(0,\ W \cdot \text{{{weights.dense.shape[1]} pooled values}} + b)",
            r"P = \text{softmax}(V h + c)",
        ],
        marks=marks,
        charts=[layer_chart(weights, stage.image)],
        plane=plane,
    )


@told_later
def tell_augmenting(stage: Stage, model: ImageClassifier) -> Telling:
    changed = at_their_limits(stage.image, stage.parameters.changes)
    caption = (
        f"Augmentation: each time a training image is used it is {' and '.join(changed)} at random, at most "
        "this much. Its label stays the same."
    )
    yield caption
    plane, marks = stage.placed(model.weights)
    pictures = [Picture(image[..., 0], name, full=1) for name, image in {"stored": stage.image, **changed}.items()]
    return Story(
        caption,
        marks=marks,
        charts=[Pictures("Batch", [PictureRow("", pictures)]), layer_chart(model.weights, stage.image)],
        plane=plane,
    )


def _charts(stage: Stage, model: ImageClassifier, batch: Batch) -> list[Pictures]:
    """Augmentation and dropout show in the batch, which then comes first."""
    classes, each, rows = model.classes, range(batch.fed.shape[-1]), []
    truths = stage.data.y[batch.rows]
    fed = [
        Picture(
            batch.fed[..., index],
            classes[said],
            f"It is {classes[truth]}, and the network said {classes[said]}",
            full=1,
            alert=bool(said != truth),
        )
        for index, truth, said in zip(each, truths, batch.said, strict=False)
    ]
    if stage.parameters.changes != Changes():
        rows.append(PictureRow("as stored", [Picture(batch.stored[..., index], full=1) for index in each]))
    rows.append(PictureRow(f"{'as changed' if rows else 'from the batch'}, and what it said", fed))
    if batch.dropped is not None:
        features = [
            Picture(squared(batch.features[:, index]), marked=squared(batch.dropped[:, index])) for index in each
        ]
        rows.append(PictureRow("features, with the dropped ones outlined", features))
    charts = [layer_chart(model.weights, stage.image), Pictures("Batch", rows)]
    return charts[::-1] if len(rows) > 1 else charts


@told_later
def tell_batch(
    stage: Stage, model: ImageClassifier, batch: Batch, epoch: int, place: int, update: tuple[float, float]
) -> Telling:
    data = stage.data
    right = int((batch.said == data.y[batch.rows]).sum())
    caption = (
        f"Epoch {epoch}, batch {place}: {right} of {count(len(batch.rows), 'image')} right. The loss, 0 if all were "
        f"surely right, is {num(batch.loss)}. Every weight, in the filters too, moves to lower it."
    )
    yield caption
    plane, marks = stage.placed(model.weights)
    new, rate = float(model.weights.filters[0, 1, 1]), stage.parameters.learning_rate_init
    rate, old, direction = operands(new, lambda rate, old, direction: old - rate * direction, rate, *update)
    return Story(
        caption,
        formula=[
            r"\text{middle weight of filter 1:}",
            rf"w = {tex(old)} - {tex(rate)} \cdot ({tex(direction)})",
            f"= {tex(new)}",
        ],
        marks=[Rings(data.rows[batch.rows], label="batch", role="faint"), *marks],
        charts=_charts(stage, model, batch),
        plane=plane,
    )


@told_later
def tell_epoch(stage: Stage, model: ImageClassifier, batch: Batch, epoch: int, total: float) -> Telling:
    data, chances = stage.data, stage.chances(model)
    n, said, truth = len(data.y), int(chances.argmax()), data.y[stage.followed]
    verdict = "rightly" if said == truth else "wrongly"
    caption = (
        f"Epoch {epoch} has used all {n:,} images, with a mean loss of {num(total / n)}. The network {verdict} reads "
        f"the ringed image as {model.classes[said]}, at {percent(chances[said])}."
    )
    yield caption
    plane, marks = stage.placed(model.weights)
    [shown] = operands(total / n, lambda total: total / n, total)
    return Story(
        caption,
        formula=[
            r"\text{loss} = \text{mean of} -\ln P(\text{true class})",
            rf"= {tex(shown)}\ /\ {n} = {tex(total / n)}",
        ],
        marks=marks,
        charts=_charts(stage, model, batch),
        plane=plane,
        question=WhichClass("What will it take the ringed image for?", data.rows[[stage.followed]], said)
        if epoch <= 3
        else None,
    )
