"""A convolutional neural network: small filters slide over the image, so a stroke is found wherever it lies.

First one image goes through the network, cell by cell (see `sliding`). Then all weights, the filters too, are
trained by backpropagation. The passes are in `layers`.
"""

from dataclasses import dataclass

import numpy as np

from playground.algorithms.images import cnn_stories as stories
from playground.algorithms.images import layers
from playground.algorithms.images.augmenting import Changes, augmented
from playground.algorithms.images.placing import Atlas
from playground.algorithms.images.reading import ImageClassifier, reader_for
from playground.algorithms.images.sliding import BATCH, EPOCH, walk, with_edge_filter
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.parameters import choice, flag, integer, number
from playground.core.step import Step, Steps
from playground.textbook.arrays import Array
from playground.textbook.neural.optimisers import Adam

FEATURES = 64
MOST_WEIGHTS_KEPT = 10_000_000  # over all the batches told; after that only epochs are steps
SHOWN = 6  # images of a batch


@dataclass(frozen=True)
class Parameters:
    n_filters: int = integer(8, "Filters", 1, 16)
    learning_rate_init: float = number(0.005, "η · learning rate", 0.0001, 0.3, limits=(1e-9, 1), log=True)
    batch_size: int = integer(64, "Batch size", 4, 256, limits=(1, 1000), log=True, help="Images behind each update.")
    max_iter: int = integer(20, "Epochs", 1, 200, log=True)
    dropout: float = number(
        0, "Dropout", 0, 0.8, percent=True, help="The share of features switched off for each image."
    )
    shift: float = number(0, "Shift, in pixels", 0, 2, help="Move each image up to this far.")
    rotation: float = number(0, "Rotate (°)", 0, 180, help="Turn each image up to this far, either way.")
    zoom: float = number(0, "Scale", 0, 0.5, percent=True, help="Grow or shrink each image.")
    flip: bool = flag(False, "Flip", help="Mirror half of the images, left to right.")
    blur: float = number(0, "Blur, in pixels", 0, 1.5, help="The largest σ of a Gaussian blur.")
    layout: str = choice(
        "pull",
        "Place images by",
        {"pull": "class scores", "pca": "PCA of features"},
        help="By how each class scores an image's learnt features, or in the plane where those vary most.",
    )

    @property
    def changes(self) -> Changes:
        return Changes(self.shift, self.rotation, self.zoom, self.flip, self.blur)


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
    stage = stories.Stage(Atlas(data, reader), parameters, followed, images[..., [followed]])

    yield from walk(model, stage.image)
    yield Step(stories.tell_features(stage, model), 3, model, grain=EPOCH)
    if parameters.changes != Changes():
        yield Step(stories.tell_augmenting(stage, model), 4, model, grain=EPOCH)

    adam, affordable = Adam(), MOST_WEIGHTS_KEPT // sum(part.size for part in weights)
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

            if place < len(batches) and adam.updates > affordable:
                continue
            model = ImageClassifier(weights, reader, classes)
            dropped = kept[:, :SHOWN] == 0 if isinstance(kept, np.ndarray) else None
            shown = images[..., rows[:SHOWN]], fed[..., :SHOWN].copy(), seen.features[:, :SHOWN].copy()
            batch = Batch(rows, *shown, dropped, seen.outputs.argmax(axis=0), loss)
            if place < len(batches):
                update = float(before.filters[0, 1, 1]), float(adam.direction(0)[0, 1, 1])
                yield Step(stories.tell_batch(stage, model, batch, epoch, place, update), 5, model, grain=BATCH)
        yield Step(stories.tell_epoch(stage, model, batch, epoch, total), 4, model, grain=EPOCH)
    return "trained"


CNN = Algorithm(
    id="cnn",
    title="Convolutional network",
    task=Task.CLASSIFY,
    family="Neural networks",
    parameters=Parameters,
    steps=cnn,
    pseudocode=PSEUDOCODE,
    grains=("cell", "batch", "epoch"),
    setup_stops=lambda parameters: 5 + (parameters.changes != Changes()),
    uses_distances=False,
    reads_table=True,
    reads_images=True,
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
