"""Self-supervised pre-training: a network first learns to fill in hidden pixels, which takes no labels.

Then it is fine-tuned on a few labels, beside a twin that starts from nothing. One such race proves little, so it is
run again from several seeds: other starting weights, other masks and other labelled images.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from playground.algorithms.images import layers
from playground.algorithms.images import pretraining_stories as stories
from playground.algorithms.images.layers import Weights
from playground.algorithms.images.placing import Atlas
from playground.algorithms.images.reading import ImageClassifier, outputs_of, reader_for
from playground.core.algorithm import ALL, Algorithm, Data, Example, Task
from playground.core.parameters import integer, number
from playground.core.step import Step, Steps
from playground.data.dataset import UNLABELLED, Array
from playground.errors import InputError, Offer
from playground.textbook import ties
from playground.textbook.neural.optimisers import Adam

FILTERS, FEATURES, BATCH_SIZE = 8, 96, 64
RATE, HEAD_RATE = 0.005, 0.02
GENTLE_RATE = 0.0005  # for pre-trained layers, so that a few labels do not wipe out what they have learnt
ROUNDS = (1, 2, 3, 5, 8, 12, 20, 35, 60, 100)  # the updates after which each ends; most is learnt in the first few
ROUND, STAGE = range(2)
SHOWN = 6


@dataclass(frozen=True)
class Parameters:
    labels_per_class: int = integer(
        1, "Labels per class", 1, 150, limits=(1, 5000), log=True, help="The labels of all other images go unused."
    )
    masked_share: float = number(0.25, "Pixels masked", 0.05, 0.8, percent=True, help="The area of the hidden patch.")
    max_iter: int = integer(20, "Pre-training epochs", 1, 100, log=True)
    n_seeds: int = integer(8, "Seeds", 2, 20, help="How often the whole comparison is run.")


PSEUDOCODE = (
    "for each seed:",
    "    learn to fill in masked pixels",
    "    pick a few labels; add a class layer",
    "    train it, and a twin from nothing",
    "compare them on unseen images",
)


@dataclass(frozen=True, eq=False)
class Study:
    """`unseen` are the table's labelled rows that take no part in training, not even without their labels."""

    atlas: Atlas
    parameters: Parameters
    images: Array
    unseen: Array
    unseen_y: Array
    rounds = ROUNDS

    @property
    def data(self) -> Data:
        return self.atlas.data

    def accuracy(self, weights: Weights) -> float:
        return float((outputs_of(weights, self.atlas.images[..., self.unseen]).argmax(axis=1) == self.unseen_y).mean())

    def classifier(self, weights: Weights) -> ImageClassifier:
        return ImageClassifier(weights, self.atlas.reader, self.data.classes)


def masks(shape: tuple[int, ...], share: float, rng: np.random.Generator) -> Array:
    """One patch for each image. Single pixels could be copied from their neighbours; a patch needs the whole shape."""
    spans = []
    for size in shape[:2]:
        side = int(np.clip(round(size * share**0.5), 1, size - 1))
        overhang = min(1, side - 1)  # or the border would hardly ever be hidden
        offsets = np.arange(size)[:, None] - rng.integers(-overhang, size - side + overhang + 1, shape[2])
        spans.append((offsets >= 0) & (offsets < side))
    return spans[0][:, None] & spans[1]


def pretrain(
    weights: Weights, images: Array, share: float, rng: np.random.Generator
) -> Iterator[tuple[Weights, float]]:
    """The weights and the mean error after each epoch. The images are their own targets."""
    adam = Adam()
    while True:
        errors = []
        for rows in layers.batches(images.shape[-1], BATCH_SIZE, rng):
            whole = images[..., rows]
            masked = masks(whole.shape, share, rng)
            seen = layers.forward(weights, whole * ~masked)
            error, d_outputs = layers.masked_error(seen.outputs, whole, masked)
            weights, adam = layers.descend(weights, layers.backward(weights, seen, d_outputs), adam, RATE)
            errors.append(error)
        yield weights, float(np.mean(errors))


def fine_tune(weights: Weights, images: Array, y: Array, batches: Sequence[Array], rate: float) -> Iterator[Weights]:
    """The weights after each round. `rate` is for the layers under the new head."""
    adam = Adam()
    for update, rows in enumerate(batches, 1):
        seen = layers.forward(weights, images[..., rows])
        gradients = layers.backward(weights, seen, layers.cross_entropy(seen.outputs, y[rows])[1])
        weights, adam = layers.descend(weights, gradients, adam, rate, HEAD_RATE)
        if update in ROUNDS:
            yield weights


def gain_and_margin(results: Array) -> tuple[float, float]:
    """Of (seeds, 2) accuracies: the mean gain in points, and the half-width of its 95% interval (Student's t)."""
    gains = 100 * (results[:, 0] - results[:, 1])
    t = scipy.special.stdtrit(len(gains) - 1, 0.975)
    mean, deviation = ties.zeroed(np.array([gains.mean(), gains.std(ddof=1)]), 100)
    return float(mean), float(t * deviation / np.sqrt(len(gains)))


def pretraining(data: Data, parameters: Parameters, rng: np.random.Generator) -> Steps:
    study, results = _study(data, parameters), list[tuple[float, float]]()
    images = study.images
    sample = images[..., rng.permutation(len(data.y))[:SHOWN]]
    puzzle = sample, masks(sample.shape, parameters.masked_share, rng)

    for seed, draw in enumerate(rng.spawn(parameters.n_seeds), 1):
        in_detail = seed == 1
        start = layers.random_weights(images.shape, FILTERS, FEATURES, images[..., 0].size, draw)
        start = start._replace(head_bias=images.mean(axis=2).reshape(-1, 1))  # its first guess is the mean image
        if in_detail:
            yield Step(stories.tell_masking(study, start, puzzle), 1, grain=STAGE)

        epochs = pretrain(start, images, parameters.masked_share, draw)
        for epoch in range(1, parameters.max_iter + 1):
            learnt, error = next(epochs)
            last = epoch == parameters.max_iter
            if in_detail or last or epoch % 10 == 0:
                told = stories.tell_filling(study, learnt, puzzle, seed, epoch, error)
                yield Step(told, 2, metrics={"error": error}, grain=STAGE if last and in_detail else ROUND)

        # The twins get the same labels, the same new head and the same batches.
        of_class = (draw.permutation(np.flatnonzero(data.y == k)) for k in range(len(data.classes)))
        labelled = np.concatenate([rows[: parameters.labels_per_class] for rows in of_class])
        head, head_bias = layers.random_head(len(data.classes), FEATURES, draw)
        tuned, scratch = (each._replace(head=head, head_bias=head_bias) for each in (learnt, start))
        batches = [draw.permutation(labelled)[:BATCH_SIZE] for _ in range(ROUNDS[-1])]
        race: list[tuple[float, float]] = []
        if in_detail:
            yield Step(stories.tell_labels(study, learnt, labelled), 3, grain=STAGE)

        rivals = fine_tune(scratch, images, data.y, batches, RATE)
        for weights, rival in zip(fine_tune(tuned, images, data.y, batches, GENTLE_RATE), rivals, strict=True):
            race.append((study.accuracy(weights), study.accuracy(rival)))
            model = study.classifier(weights)
            if in_detail and len(race) < len(ROUNDS):
                yield Step(stories.tell_tuning(study, weights, labelled, np.array(race)), 4, model)
        results.append(race[-1])
        gain = {"gain": 100 * (race[-1][0] - race[-1][1])}
        told = stories.tell_seed(study, weights, labelled, np.array(race), np.array(results))
        yield Step(told, 5, model, gain, STAGE)

    mean, margin = gain_and_margin(np.array(results))
    yield Step(stories.tell_verdict(study, weights, np.array(results), mean, margin), 5, model, {"gain": mean}, STAGE)
    return "compared"


def _study(data: Data, parameters: Parameters) -> Study:
    reader = reader_for(data)
    assert data.table is not None  # it uses unlabelled rows, so it is never a member of an ensemble
    unseen = np.setdiff1d(np.flatnonzero(data.table.labels != UNLABELLED), data.rows)
    if not len(unseen):
        offer = Offer("Hold out 20%", {"test_share": 0.2})
        raise InputError("The two networks are compared on images that neither has seen, so hold some out.", offer)
    return Study(Atlas(data, reader), parameters, reader.images(data.X), unseen, data.table.labels[unseen])


PRETRAINING = Algorithm(
    id="pretraining",
    title="Pre-training",
    task=Task.CLASSIFY,
    family="Neural networks",
    parameters=Parameters,
    steps=pretraining,
    pseudocode=PSEUDOCODE,
    grains=("round", "stage"),
    metrics={"error": "fill-in error", "gain": "gain"},
    uses_distances=False,
    uses_unlabelled=True,
    reads_table=True,
    reads_images=True,
    row_limit=5_000,
    works=Example(
        "digits",
        "With many images and very few labels: filling in patches teaches shapes that the labels could not.",
        features=ALL,
    ),
    fails=Example(
        "digits",
        "With plenty of labels, a network finds the same features by itself, and pre-training gains next to nothing.",
        {"labels_per_class": 100, "n_seeds": 4},
        features=ALL,
    ),
)
