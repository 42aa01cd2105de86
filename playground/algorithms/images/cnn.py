"""A convolutional neural network: small filters slide over the image, so a stroke is found wherever it lies.

First one image goes through the network, cell by cell. Then all the weights are trained.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import numpy as np

from playground.algorithms.images.layout import Layout
from playground.algorithms.images.reading import MAIN_PICTURE, ImageClassifier, architecture, reader_for, squared
from playground.algorithms.images.sliding import BATCH, EDGE_FILTER, EPOCH, KEY_STEP, Line, walk
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.charts import Chart
from playground.core.charts.image_layers import ImageLayer, ImageLayers
from playground.core.charts.pictures import Picture, PictureRow, Pictures
from playground.core.marks import Rings
from playground.core.parameters import choice, flag, integer, number
from playground.core.questions import WhichClass
from playground.core.step import Step, Steps, Story, Telling, told_later
from playground.printing.rounding import operands
from playground.textbook.arrays import Array
from playground.textbook.images.augmentation import Augmentation, augment, blur, flip, warp
from playground.textbook.images.cnn import Updated, dropout_mask, minibatches, train
from playground.textbook.images.convolution import convolve, max_pool, relu
from playground.textbook.images.network import forward, random_weights
from playground.wording import count, num, percent, tex

FEATURES = 64
MOST_WEIGHTS_KEPT = 10_000_000  # over all the batches told; after that only epochs are steps
SHOWN = 6  # images of a batch


@dataclass(frozen=True)
class Parameters:
    n_filters: int = integer(8, "Filters", 1, 16)
    learning_rate_init: float = number(0.005, "η · learning rate", 0.0001, 0.3, limits=(1e-9, 1), log=True)
    batch_size: int = integer(
        64, "Batch size", 4, 256, limits=(1, 1000), log=True, help="The number of images used for each update."
    )
    max_iter: int = integer(20, "Epochs", 1, 200, log=True)
    dropout: float = number(
        0, "Dropout", 0, 0.8, percent=True, help="The share of features switched off for each image."
    )
    shift: float = number(0, "Shift, in pixels", 0, 2, help="Move each image up to this far.")
    rotation: float = number(
        0, "Rotate (°)", 0, 180, help="Rotate each image by up to this angle, in either direction."
    )
    zoom: float = number(0, "Scale", 0, 0.5, percent=True, help="Enlarge or shrink each image by up to this much.")
    flip: bool = flag(False, "Flip", help="Mirror half of the images, left to right.")
    blur: float = number(0, "Blur, in pixels", 0, 1.5, help="The largest σ of a Gaussian blur.")
    layout: str = choice(
        "pull",
        "Place images by",
        {"pull": "class scores", "pca": "PCA of features"},
        help="Place each image by its class scores, or by the first two principal components of its learnt features.",
    )

    @property
    def augmentation(self) -> Augmentation:
        return Augmentation(self.shift, self.rotation, self.zoom, self.flip, self.blur)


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


@dataclass(frozen=True, eq=False)
class Context(Layout):
    """What all of a run's stories share. `image` is that of the `followed` training row."""

    parameters: Parameters
    followed: int
    image: Array

    def story(self, model: ImageClassifier, caption: str, formula: list[str], charts: Sequence[Chart]) -> Story:
        plane, marks = (self.by_scores if self.parameters.layout == "pull" else self.by_pca)(model.weights)
        ring = Rings(self.data.rows[[self.followed]], label="this image", role="focus")
        return Story(
            caption, formula, [*marks, ring], charts, plane=plane, omits=() if model.trained else ("mistakes",)
        )

    def probabilities(self, model: ImageClassifier) -> Array:
        return model.probabilities(self.data.X[[self.followed]])[0]

    def architecture(self, model: ImageClassifier) -> ImageLayers:
        return architecture(model, self.image, int(self.data.y[self.followed]))


def narrate(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    reader, n = reader_for(data), len(data.y)
    images, classes = reader.images(data.X), data.classes
    weights = random_weights(images, parameters.n_filters, FEATURES, len(classes), rng)
    weights.filters[0] = EDGE_FILTER  # one that a person can read; training changes it like any other
    model = ImageClassifier(weights, reader, classes, trained=False)
    followed = int(rng.integers(n))
    context = Context(data, reader, parameters, followed, images[..., [followed]])

    yield from walk(model, context.image)
    yield Step(tell_features(context, model), Line.DENSE, model, grain=EPOCH)
    if any(parameters.augmentation):
        changed = at_their_limits(context.image, parameters.augmentation)
        yield Step(tell_augmenting(context, model, changed), Line.LOSS, model, grain=EPOCH)

    batches = minibatches(n, parameters.batch_size, parameters.max_iter, rng)
    augmented = partial(augment, most=parameters.augmentation, rng=rng)
    dropout = partial(dropout_mask, features=FEATURES, p=parameters.dropout, rng=rng) if parameters.dropout else None
    updates = train(weights, images, data.y, batches, parameters.learning_rate_init, augmented, dropout)
    affordable, per_epoch = MOST_WEIGHTS_KEPT // sum(part.size for part in weights), -(-n // parameters.batch_size)
    for epoch in range(1, parameters.max_iter + 1):
        total = 0.0
        for place, event in enumerate(islice(updates, per_epoch), 1):
            before, weights = weights, event.weights
            total += event.loss * len(event.rows)
            model = ImageClassifier(weights, reader, classes)
            if place < per_epoch and event.adam.updates <= affordable:
                update = float(before.filters[0, 1, 1]), float(event.adam.direction(0)[0, 1, 1])
                told = tell_batch(context, model, excerpt(images, event), epoch, place, update)
                yield Step(told, Line.UPDATE, model, grain=BATCH)
        yield Step(tell_epoch(context, model, excerpt(images, event), epoch, total), Line.LOSS, model, grain=EPOCH)
    return "trained"


def excerpt(images: Array, event: Updated) -> Batch:
    """Copies, so that the whole batch's arrays can be freed."""
    dropped = event.kept[:, :SHOWN] == 0 if isinstance(event.kept, np.ndarray) else None
    shown = images[..., event.rows[:SHOWN]], event.batch[..., :SHOWN].copy(), event.layers.features[:, :SHOWN].copy()
    return Batch(event.rows, *shown, dropped, event.layers.outputs.argmax(axis=0), event.loss)


def at_their_limits(image: Array, limits: Augmentation) -> dict[str, Array]:
    """One (rows, columns, 1) image under each change that is switched on, alone and in full."""
    zero, one = np.zeros(1), np.ones(1)
    shown = {
        "shifted": limits.shift and warp(image, (zero, limits.shift * one), zero, one),
        "rotated": limits.rotation and warp(image, (zero, zero), limits.rotation * one, one),
        "scaled": limits.zoom and warp(image, (zero, zero), zero, one - limits.zoom),
        "flipped": limits.flip and flip(image),
        "blurred": limits.blur and blur(image, limits.blur * one),
    }
    return {name: changed for name, changed in shown.items() if isinstance(changed, np.ndarray)}


@told_later
def tell_features(context: Context, model: ImageClassifier) -> Telling:
    weights, P, truth = model.weights, context.probabilities(model), context.data.y[context.followed]
    caption = (
        f"A dense layer reads the pooled maps of all {count(len(weights.filters), 'filter')}, and softmax gives each "
        f"class a probability. Untrained, the true class, {model.classes[truth]}, gets {percent(P[truth])}."
    )
    yield caption
    formula = [
        rf"x = \text{{pixel}} / {tex(model.reader.full)}",
        rf"h = \max(0,\ W \cdot \text{{{weights.dense.shape[1]} pooled values}} + b)",
        r"P = \text{softmax}(V h + c)",
    ]
    return context.story(model, caption, formula, [context.architecture(model)])


@told_later
def tell_augmenting(context: Context, model: ImageClassifier, changed: dict[str, Array]) -> Telling:
    caption = (
        f"Augmentation: each time a training image is used it is {' and '.join(changed)} at random, at most "
        "this much. Its label stays the same."
    )
    yield caption
    layers = [
        ImageLayer("image", "as stored", [Picture(context.image[..., 0], full=1)]),
        ImageLayer("augmented", "", [Picture(image[..., 0], name, full=1) for name, image in changed.items()]),
    ]
    return context.story(model, caption, [], [ImageLayers(MAIN_PICTURE, layers, alone=True)])


def batch_charts(context: Context, model: ImageClassifier, batch: Batch) -> list[Chart]:
    """Augmentation and dropout show in the batch."""
    classes, each, rows = model.classes, range(batch.fed.shape[-1]), []
    truths = context.data.y[batch.rows]
    fed = []
    for index, truth, said in zip(each, truths, batch.said, strict=False):
        verdict = f"It is {classes[truth]}, and the network predicted {classes[said]}"
        fed.append(Picture(batch.fed[..., index], classes[said], verdict, full=1, alert=bool(said != truth)))
    if any(context.parameters.augmentation):
        rows.append(PictureRow("as stored", [Picture(batch.stored[..., index], full=1) for index in each]))
    rows.append(PictureRow(f"{'augmented' if rows else 'from the batch'}, with predictions", fed))
    if batch.dropped is not None:
        features = [
            Picture(squared(batch.features[:, index]), marked=squared(batch.dropped[:, index])) for index in each
        ]
        rows.append(PictureRow("features, with the dropped ones outlined", features))
    return [context.architecture(model), Pictures("Batch", rows)]


@told_later
def tell_batch(
    context: Context, model: ImageClassifier, batch: Batch, epoch: int, place: int, update: tuple[float, float]
) -> Telling:
    data = context.data
    right = int((batch.said == data.y[batch.rows]).sum())
    caption = (
        f"Epoch {epoch}, batch {place}: {right} of {count(len(batch.rows), 'image')} right, with a cross-entropy "
        f"loss of {num(batch.loss)}. Backpropagation moves every weight, in the filters too."
    )
    yield caption
    new, rate = float(model.weights.filters[0, 1, 1]), context.parameters.learning_rate_init
    rate, old, direction = operands(new, lambda rate, old, direction: old - rate * direction, rate, *update)
    step = rf"w = {tex(old)} - {tex(rate)} \cdot ({tex(direction)})"
    formula = [r"\text{middle weight of filter 1:}", step, f"= {tex(new)}"]
    story = context.story(model, caption, formula, batch_charts(context, model, batch))
    return replace(story, marks=[Rings(data.rows[batch.rows], label="batch", role="faint"), *story.marks])


@told_later
def tell_epoch(context: Context, model: ImageClassifier, batch: Batch, epoch: int, total: float) -> Telling:
    data, P = context.data, context.probabilities(model)
    n, said, truth = len(data.y), int(P.argmax()), data.y[context.followed]
    verdict = "rightly" if said == truth else "wrongly"
    caption = (
        f"Epoch {epoch} of backpropagation, on {n:,} images, has a mean loss of {num(total / n)}. The network "
        f"{verdict} reads this image as {model.classes[said]}, at {percent(P[said])}."
    )
    yield caption
    [shown] = operands(total / n, lambda total: total / n, total)
    formula = [r"\text{loss} = \text{mean of} -\ln P(\text{true class})", rf"= {tex(shown)}\ /\ {n} = {tex(total / n)}"]
    question = WhichClass("What will it take the ringed image for?", data.rows[[context.followed]], said)
    story = context.story(model, caption, formula, batch_charts(context, model, batch))
    return replace(story, question=question if epoch <= 3 else None)


CNN = Algorithm(
    id="cnn",
    title="Convolutional network",
    task=Task.CLASSIFY,
    family="Neural networks",
    parameters=Parameters,
    steps=narrate,
    code=(train, forward, convolve, relu, max_pool, warp, flip, blur),
    pseudocode=Line.texts(),
    grains=("cell", "batch", "key step", "epoch"),
    opening_grain=KEY_STEP,
    main_picture=MAIN_PICTURE,
    canvas_optional=True,
    setup_stops=lambda parameters: 5 + any(parameters.augmentation),
    uses_distances=False,
    reads_table=True,
    reads_images=True,
    row_limit=20_000,
    works=Example(
        "digits",
        "The inputs are images of digits. "
        "Small filters, shared by all positions, learn the strokes that distinguish the digits.",
        {"n_filters": 4, "learning_rate_init": 0.003, "max_iter": 14},
        features=ALL,
        seed=22,
    ),
    fails=Example(
        "digits",
        "The training images are rotated by up to 180°. "
        "An upside-down 6 looks like a 9, so the network confuses the two digits.",
        {"rotation": 180},
        features=ALL,
    ),
)
