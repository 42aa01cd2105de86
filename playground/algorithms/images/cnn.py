"""A convolutional neural network: small filters slide over the image, so a stroke is found wherever it lies.

First one image goes through the network, cell by cell (see `sliding`). Then all weights, the filters too, are
trained by backpropagation. The passes are in `layers`.
"""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.images import layers
from playground.algorithms.images.augmenting import Changes, at_their_limits, augmented
from playground.algorithms.images.layers import Weights
from playground.algorithms.images.placing import Atlas
from playground.algorithms.images.reading import ImageClassifier, layer_chart, reader_for, squared
from playground.algorithms.images.sliding import BATCH, EPOCH, walk, with_edge_filter
from playground.algorithms.neural.optimisers import Adam
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Mark, Rings
from playground.core.parameters import choice, flag, integer, number
from playground.core.plane import Plane
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, told_later
from playground.data.dataset import Array
from playground.wording import count, listing, num, percent, tex

FEATURES = 64
MOST_BATCHES_TOLD = 1_000  # every step keeps its weights, so after these only epochs are steps
SHOWN = 6  # images of a batch


@dataclass(frozen=True)
class Parameters:
    n_filters: int = integer(8, "Filters", 1, 16)
    learning_rate_init: float = number(0.005, "η · learning rate", 0.0001, 0.3, limits=(1e-9, 1), log=True)
    batch_size: int = integer(64, "Batch size", 4, 256, limits=(1, 1000), log=True, help="Images behind each update.")
    max_iter: int = integer(20, "Epochs", 1, 200, log=True)
    dropout: float | None = number(
        None, "Dropout", 0.05, 0.8, percent=True, off="none", help="The share of features switched off for each image."
    )
    shift: float | None = number(None, "Shift, in pixels", 0.1, 2, off="none", help="Move each image up to this far.")
    rotation: float | None = number(None, "Rotate (°)", 1, 180, log=True, off="none", help="Up to this, either way.")
    zoom: float | None = number(None, "Scale", 0.05, 0.5, percent=True, off="none", help="Grow or shrink each image.")
    flip: bool = flag(False, "Flip", help="Mirror half of the images, left to right.")
    blur: float | None = number(None, "Blur, in pixels", 0.3, 1.5, off="none", help="The largest σ of a Gaussian blur.")
    layout: str = choice(
        "pull",
        "Place images by",
        {"pull": "class scores", "pca": "PCA of features"},
        help="By how each class scores an image's learnt features, or in the plane where those vary most.",
    )

    @property
    def changes(self) -> Changes:
        return Changes(self.shift or 0, self.rotation or 0, self.zoom or 0, self.flip, self.blur or 0)


PSEUDOCODE = (
    "slide each filter over the image",
    "apply ReLU, keep each 2×2 block's max",
    "maps → features → class scores",
    "for each batch: loss = −ln P(true)",
    "    w ← w − η · Adam(∂loss/∂w)",
)


@dataclass(frozen=True, eq=False)
class Batch:
    """Its first few images, as `stored` and as `fed` to the network, and what came of them before the update."""

    rows: Array
    stored: Array
    fed: Array
    features: Array
    dropped: Array | None
    said: Array
    loss: float


def cnn(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    reader, n = reader_for(data), len(data.y)
    images, classes = reader.images(data.X), data.classes
    weights = layers.random_weights(reader.grid.shape, parameters.n_filters, FEATURES, len(classes), rng)
    weights, followed = with_edge_filter(weights), int(rng.integers(n))
    model = ImageClassifier(weights, reader, classes, trained=False)
    stage = Stage(Atlas(data, reader), parameters, followed, images[..., [followed]])

    yield from walk(model, stage.image)
    yield Step(_features_story(stage, model), 3, model, grain=EPOCH)
    if parameters.changes != Changes():
        yield Step(_augmenting_story(stage, model), 4, model, grain=EPOCH)

    adam = Adam()
    for epoch in range(1, parameters.max_iter + 1):
        batches, total = layers.batches(n, parameters.batch_size, rng), 0.0
        for place, rows in enumerate(batches, 1):
            fed = augmented(images[..., rows], parameters.changes, rng)
            kept = layers.dropout_mask((FEATURES, len(rows)), parameters.dropout, rng) if parameters.dropout else 1.0
            seen = layers.forward(weights, fed, kept)
            loss, d_outputs = layers.cross_entropy(seen.outputs, data.y[rows])
            gradients = layers.backward(weights, seen, d_outputs, kept)
            before = weights
            weights, adam = layers.descend(weights, gradients, adam, parameters.learning_rate_init)
            total += loss * len(rows)

            if place < len(batches) and adam.updates > MOST_BATCHES_TOLD:
                continue
            model = ImageClassifier(weights, reader, classes)
            dropped = kept[:, :SHOWN] == 0 if isinstance(kept, np.ndarray) else None
            shown = images[..., rows[:SHOWN]], fed[..., :SHOWN].copy(), seen.features[:, :SHOWN].copy()
            batch = Batch(rows, *shown, dropped, seen.outputs.argmax(axis=0), loss)
            if place < len(batches):
                update = float(before.filters[0, 1, 1]), float(adam.direction(0)[0, 1, 1])
                yield Step(_batch_story(stage, model, batch, epoch, place, update), 5, model, grain=BATCH)
        yield Step(_epoch_story(stage, model, batch, epoch, total), 4, model, grain=EPOCH)
    return "trained"


# What each step says and shows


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
        return plane, [*marks, Rings(self.data.rows[[self.followed]], label="image in Maps", role="focus")]

    def chances(self, model: ImageClassifier) -> Array:
        return model.probabilities(self.data.X[[self.followed]])[0]


@told_later
def _features_story(stage: Stage, model: ImageClassifier) -> Story:
    weights, (plane, marks), chances = model.weights, stage.placed(model.weights), stage.chances(model)
    return Story(
        f"The maps of {count(len(weights.filters), 'filter')} make {FEATURES} features, which place each image here. "
        f"Untrained, it gives the ringed {model.classes[stage.data.y[stage.followed]]} "
        f"a chance of {percent(chances[stage.data.y[stage.followed]])}.",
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
def _augmenting_story(stage: Stage, model: ImageClassifier) -> Story:
    changed, (plane, marks) = at_their_limits(stage.image, stage.parameters.changes), stage.placed(model.weights)
    pictures = [Picture(image[..., 0], name, full=1) for name, image in {"stored": stage.image, **changed}.items()]
    return Story(
        f"Augmentation: each time a training image is used it is {listing(changed)} at random, at most this much. "
        "Its label stays the same.",
        marks=[*marks, Rings(stage.data.rows, label="will be changed", role="faint")],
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
def _batch_story(
    stage: Stage, model: ImageClassifier, batch: Batch, epoch: int, place: int, update: tuple[float, float]
) -> Story:
    data, (plane, marks), (old, direction) = stage.data, stage.placed(model.weights), update
    right, rate = int((batch.said == data.y[batch.rows]).sum()), stage.parameters.learning_rate_init
    return Story(
        f"Epoch {epoch}, batch {place}: {right} of {count(len(batch.rows), 'image')} right, with a loss of "
        f"{num(batch.loss)}. Every weight, in the filters too, takes a step to lower it.",
        formula=[
            r"\text{middle weight of filter 1:}",
            rf"w = {tex(old)} - {tex(rate)} \cdot ({tex(direction)})",
            f"= {tex(float(model.weights.filters[0, 1, 1]))}",
        ],
        marks=[Rings(data.rows[batch.rows], label="batch", role="faint"), *marks],
        charts=_charts(stage, model, batch),
        plane=plane,
    )


@told_later
def _epoch_story(stage: Stage, model: ImageClassifier, batch: Batch, epoch: int, total: float) -> Story:
    data, (plane, marks), chances = stage.data, stage.placed(model.weights), stage.chances(model)
    n, said, truth = len(data.y), int(chances.argmax()), data.y[stage.followed]
    verdict = "rightly" if said == truth else "wrongly"
    return Story(
        f"Epoch {epoch} has used all {n:,} images, with a mean loss of {num(total / n)}. It {verdict} reads the "
        f"ringed image as {model.classes[said]}, at {percent(chances[said])}.",
        formula=[
            r"\text{loss} = \text{mean of} -\ln P(\text{true class})",
            rf"= {tex(total)}\ /\ {n} = {tex(total / n)}",
        ],
        marks=marks,
        charts=_charts(stage, model, batch),
        plane=plane,
        question=WhichClass("What will it take the ringed image for?", data.rows[[stage.followed]], said)
        if epoch <= 3
        else None,
    )


CNN = Algorithm(
    id="cnn",
    title="Convolutional network",
    task=Task.CLASSIFY,
    family="Neural networks",
    parameters=Parameters,
    steps=cnn,
    pseudocode=PSEUDOCODE,
    grains=("cell", "batch", "epoch"),
    uses_distances=False,
    reads_table=True,
    row_limit=20_000,
    works=Example(
        "digits",
        "On images: a few small filters, shared by all positions, learn the strokes that tell the classes apart.",
        features=ALL,
    ),
    fails=Example(
        "digits",
        "Augmentation must leave the label true. Turned any way up, a 6 is a 9, and the network confuses them.",
        {"rotation": 180},
        features=ALL,
    ),
)
