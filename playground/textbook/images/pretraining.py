"""A network first learns to fill in masked pixels, which takes no labels. Then it is
fine-tuned on a few labels, beside a twin trained from scratch."""

from collections.abc import Generator, Iterator
from typing import NamedTuple

import numpy as np
import scipy

from playground.textbook.arrays import Array
from playground.textbook.images.cnn import Updated, descend, minibatches, train
from playground.textbook.images.network import (
    Weights,
    backward,
    forward,
    random_layer,
    random_weights,
)
from playground.textbook.neural.optimisers import Adam
from playground.textbook.ties import zeroed

FILTERS, FEATURES, BATCH_SIZE, UPDATES = 8, 96, 64, 100
RATE, HEAD_RATE = 0.005, 0.02
GENTLE_RATE = 0.0005  # so that a few labels do not wipe out what was pre-trained


class Initialised(NamedTuple):
    weights: Weights


class Pretrained(NamedTuple):
    weights: Weights
    epoch: int
    error: float


class Labelled(NamedTuple):
    rows: Array


class FineTuned(NamedTuple):
    weights: Weights
    twin: Weights
    updates: int


def pretrain_and_fine_tune(
    images: Array,
    y: Array,
    k: int,
    per_class: int,
    masked_share: float,
    epochs: int,
    rng: np.random.Generator,
) -> Iterator[Initialised | Pretrained | Labelled | FineTuned]:
    """images: (rows, columns, n). y: (n,) of k classes; few are read."""
    mean_image = images.mean(axis=2).reshape(-1, 1)
    start = random_weights(images, FILTERS, FEATURES, len(mean_image), rng)
    start = start._replace(head_bias=mean_image)
    yield Initialised(start)
    pretrained = yield from pretrain(start, images, masked_share, epochs, rng)

    classes = [rng.permutation(np.flatnonzero(y == c)) for c in range(k)]
    labelled = np.concatenate([rows[:per_class] for rows in classes])
    head = random_layer(k, FEATURES, rng, gain=0.1)
    yield Labelled(labelled)

    batches = [rng.permutation(labelled)[:BATCH_SIZE] for _ in range(UPDATES)]
    tuning = fine_tune(pretrained, head, images, y, batches, GENTLE_RATE)
    from_scratch = fine_tune(start, head, images, y, batches, RATE)
    for tuned, twin in zip(tuning, from_scratch, strict=True):
        yield FineTuned(tuned.weights, twin.weights, tuned.adam.updates)


def pretrain(
    weights: Weights, images: Array, share: float, epochs: int, rng: np.random.Generator
) -> Generator[Pretrained, None, Weights]:
    """The images are their own targets."""
    adam = Adam()
    for epoch in range(1, epochs + 1):
        errors = []
        for rows in minibatches(images.shape[2], BATCH_SIZE, 1, rng):
            whole = images[..., rows]
            masked = random_masks(whole, share, rng)
            layers = forward(weights, whole * ~masked)
            error, d_outputs = masked_error(layers.outputs, whole, masked)
            adam = adam.fed(backward(weights, layers, d_outputs))
            weights = descend(weights, adam, RATE)
            errors.append(error)
        yield Pretrained(weights, epoch, float(np.mean(errors)))
    return weights


def fine_tune(
    body: Weights, head: tuple, images: Array, y: Array, batches: list, rate: float
) -> Iterator[Updated]:
    """A new head, which scores classes, on old layers that learn at `rate`."""
    weights = body._replace(head=head[0], head_bias=head[1])
    return train(weights, images, y, batches, np.repeat([rate, HEAD_RATE], [4, 2]))


def random_masks(images: Array, share: float, rng: np.random.Generator) -> Array:
    """One patch an image. Single pixels could be copied from their neighbours."""
    *sizes, n = images.shape
    spans = []
    for size in sizes:
        side = int(np.clip(round(size * share**0.5), 1, size - 1))
        overhang = min(1, side - 1)  # or the border would hardly ever be hidden
        first = rng.integers(-overhang, size - side + overhang + 1, n)
        offsets = np.arange(size)[:, None] - first
        spans.append((offsets >= 0) & (offsets < side))
    return spans[0][:, None] & spans[1]


def masked_error(outputs: Array, images: Array, masked: Array) -> tuple[float, Array]:
    """The mean squared error of the masked pixels, and its gradient for the outputs."""
    errors = (outputs - images.reshape(outputs.shape)) * masked.reshape(outputs.shape)
    pixels = int(masked.sum()) or 1
    return float((errors**2).sum() / pixels), 2 * errors / pixels


def mean_and_margin(gains: Array) -> tuple[float, float]:
    """Of gains in percentage points. The margin is for 95%, by Student's t."""
    t = scipy.special.stdtrit(len(gains) - 1, 0.975)
    mean, deviation = zeroed(np.array([gains.mean(), gains.std(ddof=1)]), scale=100)
    return float(mean), float(t * deviation / np.sqrt(len(gains)))
